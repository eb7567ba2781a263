//! One scheduling attempt: filter the nodes, then choose among those that pass, or give up.

use std::sync::Arc;

use podyard_model::{Millis, Release};

use super::filters::Filters;
use super::plugins::{Relief, dynamic_resources, pod_topology_spread};
use super::ranking;
use super::search::Search;
use super::topology::Topology;
use super::{Config, Decision, Displacement, Failure, Plugin, Profile};
use crate::chance::Chance;
use crate::{Cluster, Node, NodeId, Pod};

/// Looking at a node costs this much more where all its verdicts are kept.
const DETAILED_NODE_WORK: u64 = 5;

/// All that a plugin may look at.
pub(super) struct Attempt<'a> {
    pub cluster: &'a Cluster,
    /// That of the scheduler which makes the attempt.
    pub config: &'a Config,
    pub profile: &'a Profile,
    pub pod: &'a Pod,
    pub now: Millis,
    /// The place in the order of nodes where the search starts.
    pub start: usize,
    /// Where ties go by order, which node comes first follows from all that a real scheduler did
    /// before. The seed stands for that. With 0 it has just started, and its threads never race.
    pub past: usize,
    /// Keyed by the pod.
    pub chance: Chance,
    /// Whether the decision keeps each node's verdict.
    pub is_detailed: bool,
}

pub(super) struct Report {
    pub conclusion: Conclusion,
    pub decision: Decision,
    pub next_start: usize,
    pub work: u64,
}

pub(super) enum Conclusion {
    Fits(NodeId),
    FitsNowhere(Setback),
}

pub(super) struct Setback {
    pub message: Arc<str>,
    /// The plugins that rejected some node.
    pub rejectors: Vec<Plugin>,
    pub nominated: Option<NodeId>,
    pub displacement: Option<Displacement>,
}

/// What the post-filters made of a pod that fits nowhere.
struct Aftermath {
    /// For the end of the message.
    remarks: Vec<String>,
    nominated: Option<NodeId>,
    displacement: Option<Displacement>,
}

/// An attempt under way.
struct Cycle<'a> {
    attempt: &'a Attempt<'a>,
    search: Search<'a>,
    decision: Decision,
    next_start: usize,
    work: u64,
}

impl<'a> Attempt<'a> {
    #[inline]
    pub fn release(&self) -> Release {
        self.cluster.release()
    }

    fn post_filters(&self) -> impl Iterator<Item = Plugin> {
        self.profile.post_filters.iter().copied().filter(|plugin| plugin.is_in(self.release()))
    }

    /// A scheduler knows only the nominations that it made itself.
    pub fn nominees_on(&self, node: &'a Node) -> impl Iterator<Item = &'a Arc<Pod>> {
        let nominees = self.cluster.resolve(&node.nominated);
        nominees.filter(|pod| self.config.profile(&pod.spec().scheduler).is_some())
    }

    pub fn run(&self, topology: &mut Topology) -> Report {
        let mut cycle = Cycle {
            attempt: self,
            search: Search::new(self),
            decision: Decision::about(self.pod, self.now),
            next_start: self.start,
            work: topology.refresh(self.cluster),
        };
        if self.is_detailed {
            cycle.decision.spread = pod_topology_spread::describe(self, topology);
        }
        let conclusion = cycle.conclude(topology);

        let node_work = if self.is_detailed { DETAILED_NODE_WORK } else { 1 };
        let work = cycle.work + cycle.search.looked_at as u64 * node_work;
        let mut decision = cycle.decision;
        decision.nodes = cycle.search.into_verdicts(&topology.order);
        Report { conclusion, decision, next_start: cycle.next_start, work }
    }
}

impl Cycle<'_> {
    fn conclude(&mut self, topology: &mut Topology) -> Conclusion {
        let attempt = self.attempt;
        if topology.order.is_empty() {
            return self.find_no_nodes();
        }
        let mut filters = match Filters::prepare(attempt, topology) {
            Ok(filters) => filters,
            Err(refusal) => return self.refuse_everywhere(refusal),
        };
        self.search.run(&mut filters, &topology.order);
        self.next_start = (attempt.start + self.search.looked_at) % topology.order.len();
        if !self.search.feasible.is_empty() {
            let winner = ranking::choose(attempt, topology, &mut self.search, &mut self.decision);
            return Conclusion::Fits(winner);
        }
        let summary = self.search.reasons.summary(attempt.cluster.node_count());
        let aftermath = self.run_post_filters(&mut filters);
        self.give_up(summary, aftermath)
    }

    fn find_no_nodes(&mut self) -> Conclusion {
        // No filter ran. NodeName stands in, since it retries its pods when a node is added.
        self.search.blame(Plugin::NodeName);
        self.decision.had_no_nodes = true;
        let aftermath = self.nothing_done();
        self.give_up("no nodes available to schedule pods".into(), aftermath)
    }

    /// A pre-filter's refusal holds for every node.
    fn refuse_everywhere(&mut self, refusal: Failure) -> Conclusion {
        let nodes = self.attempt.cluster.node_count();
        let release = self.attempt.release();
        let reasons: Vec<_> = refusal.reasons.iter().map(|it| it.message(release)).collect();
        let summary = format!("0/{nodes} nodes are available: {}.", reasons.join(", "));
        self.search.reject_all(refusal);
        let aftermath = if self.attempt.post_filters().any(|it| it == Plugin::DynamicResources) {
            let remarks = vec![dynamic_resources::ERROR_AFTER_REFUSAL.into()];
            Aftermath { remarks, nominated: None, displacement: None }
        } else {
            self.run_post_filters(&mut Filters::default())
        };
        self.give_up(summary, aftermath)
    }

    fn nothing_done(&self) -> Aftermath {
        Aftermath { remarks: Vec::new(), nominated: self.attempt.pod.nominated, displacement: None }
    }

    /// Asks each post-filter in turn, until one makes room.
    fn run_post_filters(&mut self, filters: &mut Filters) -> Aftermath {
        let mut aftermath = self.nothing_done();
        for plugin in self.attempt.post_filters() {
            let Some(post_filter) = plugin.definition().post_filter else { continue };
            match post_filter(self.attempt, filters, &self.search.hopeful, &mut self.work) {
                Relief::Preempts { displacement, record } => {
                    self.decision.preemption = Some(record);
                    return Aftermath {
                        remarks: Vec::new(),
                        nominated: Some(displacement.node),
                        displacement: Some(displacement),
                    };
                }
                Relief::DoesNotTry(remark) => aftermath.remarks.push(remark),
                Relief::FindsNoNode(remark) => {
                    aftermath.remarks.push(remark);
                    aftermath.nominated = None;
                }
            }
        }
        aftermath
    }

    fn give_up(&mut self, summary: String, aftermath: Aftermath) -> Conclusion {
        self.decision.summary_length = summary.len();
        let mut message = summary;
        if !aftermath.remarks.is_empty() {
            message.push(' ');
            message.push_str(&aftermath.remarks.join(", "));
        }
        let message: Arc<str> = message.into();
        self.decision.message = Some(message.clone());
        Conclusion::FitsNowhere(Setback {
            message,
            rejectors: std::mem::take(&mut self.search.rejectors),
            nominated: aftermath.nominated,
            displacement: aftermath.displacement,
        })
    }
}
