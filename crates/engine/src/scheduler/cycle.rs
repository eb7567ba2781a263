//! One scheduling attempt: filter the nodes, score those that pass, and choose.

use std::borrow::Cow;
use std::sync::Arc;

use podyard_model::{Millis, Order};

use super::plugins::{self, Filters};
use super::topology::Topology;
use super::{Decision, Failure, NodeVerdict, Plugin, Profile, Verdict, preemption};
use crate::chance::Chance;
use crate::{Cluster, Node, NodeId, Pod, PodId, Reason};

/// Below this many nodes all are looked at, and above it at least this many are kept.
const FEWEST_FEASIBLE: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub cluster: &'a Cluster,
    pub profile: &'a Profile,
    pub pod: &'a Pod,
    pub now: Millis,
    pub start: usize,
    pub chance: Chance,
    pub is_detailed: bool,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub decision: Decision,
    pub node: Option<NodeId>,
    pub nominated: Option<NodeId>,
    pub victims: Vec<PodId>,
    pub rejectors: Vec<Plugin>,
    pub next_start: usize,
    pub work: u64,
}

/// How many nodes gave each reason.
#[derive(Default)]
pub(super) struct Histogram(Vec<(Cow<'static, str>, usize)>);

impl Histogram {
    pub fn add(&mut self, message: Cow<'static, str>, nodes: usize) {
        match self.0.iter_mut().find(|(known, _)| *known == message) {
            Some((_, count)) => *count += nodes,
            None if nodes > 0 => self.0.push((message, nodes)),
            None => {}
        }
    }

    /// Upstream sorts the finished phrases as text, so "10 …" comes before "2 …".
    pub fn summary(&self, nodes: usize) -> String {
        let mut phrases: Vec<String> =
            self.0.iter().map(|(message, count)| format!("{count} {message}")).collect();
        phrases.order();
        format!("0/{nodes} nodes are available: {}.", phrases.join(", "))
    }
}

#[derive(Default)]
struct Search {
    feasible: Vec<NodeId>,
    reasons: Histogram,
    rejectors: Vec<Plugin>,
    /// Rejected nodes where evictions might help.
    hopeful: Vec<NodeId>,
    looked_at: usize,
    /// By node, in a detailed attempt.
    verdicts: Vec<Verdict>,
}

impl Search {
    fn blame(&mut self, plugin: Plugin) {
        if !self.rejectors.contains(&plugin) {
            self.rejectors.push(plugin);
        }
    }
}

impl Attempt<'_> {
    pub fn run(self, topology: &mut Topology) -> Outcome {
        let pod = self.pod;
        let decision = Decision {
            at: self.now,
            pod: pod.key.clone(),
            owner: pod.owner.clone(),
            replaces: pod.replaces.clone(),
            profile: self.profile.name.clone(),
            ..Decision::default()
        };
        let work = topology.refresh(self.cluster);
        let mut outcome = Outcome {
            decision,
            work,
            nominated: pod.nominated,
            next_start: self.start,
            ..Outcome::default()
        };
        let order = topology.order.clone();
        let mut search = Search::default();
        if self.is_detailed {
            search.verdicts = vec![Verdict::Skipped; self.cluster.node_slots().len()];
            outcome.decision.spread = plugins::spread::describe(&self, topology);
        }
        match Filters::prepare(&self, topology) {
            _ if order.is_empty() => {
                search.blame(Plugin::NodeName);
                outcome.decision.message = Some("no nodes available to schedule pods".into());
            }
            Err(refusal) => self.refuse_everywhere(refusal, &mut search, &mut outcome),
            Ok(mut filters) => {
                self.search(&mut filters, &order, &mut search);
                outcome.next_start = (self.start + search.looked_at) % order.len();
                if search.feasible.is_empty() {
                    self.give_up(&mut filters, &search, &mut outcome);
                } else {
                    self.choose(topology, &mut search, &mut outcome);
                }
            }
        }
        outcome.work += search.looked_at as u64 * if self.is_detailed { 5 } else { 1 };
        outcome.rejectors = search.rejectors;
        for node in order.iter().filter(|_| self.is_detailed) {
            let verdict = std::mem::replace(&mut search.verdicts[node.index()], Verdict::Skipped);
            outcome
                .decision
                .nodes
                .push(NodeVerdict { node: self.cluster.node(*node).spec.name.clone(), verdict });
        }
        outcome
    }

    fn refuse_everywhere(&self, refusal: Failure, search: &mut Search, outcome: &mut Outcome) {
        let nodes = self.cluster.node_count();
        // DynamicResources looks for the state of a pre-filter that never ran, and says so.
        let remark = if self.profile.post_filters.contains(&Plugin::DynamicResources) {
            outcome.nominated = None;
            " not found".into()
        } else {
            self.post_filter(&mut Filters::default(), &[], outcome)
        };
        let reasons: Vec<_> = refusal.reasons.iter().map(Reason::message).collect();
        outcome.decision.message =
            Some(format!("0/{nodes} nodes are available: {}.{remark}", reasons.join(", ")).into());
        search.blame(refusal.plugin);
        search.verdicts.fill(Verdict::Rejected(vec![refusal]));
    }

    fn search(&self, filters: &mut Filters, order: &[NodeId], search: &mut Search) {
        let mut reasons = Vec::new();
        let nominated =
            self.pod.nominated.map(|node| self.cluster.node(node)).filter(|node| node.exists);
        if let Some(node) =
            nominated.filter(|node| filters.first_failure(self, node, &mut reasons).is_none())
        {
            return search.feasible.push(node.id);
        }
        let named = self.named_nodes(order, search);
        let nodes = named.as_deref().unwrap_or(order);
        let wanted = self.nodes_to_find(nodes.len());
        let (behind, ahead) = nodes.split_at(self.start % nodes.len().max(1));
        search.feasible.reserve(wanted);
        if !self.is_detailed
            && self.cluster.nominees().next().is_none()
            && self.sift([ahead, behind], wanted, filters, search)
        {
            return;
        }

        for node in ahead.iter().chain(behind).map(|node| self.cluster.node(*node)) {
            if search.feasible.len() == wanted {
                break;
            }
            search.looked_at += 1;
            match filters.first_failure(self, node, &mut reasons) {
                None => search.feasible.push(node.id),
                Some(plugin) => self.reject(node, plugin, &reasons, filters, search),
            }
        }
    }

    /// The same search without the reasons, which only an attempt that finds no node needs.
    fn sift(
        &self,
        stretches: [&[NodeId]; 2],
        wanted: usize,
        filters: &Filters,
        search: &mut Search,
    ) -> bool {
        let mut batch = Vec::with_capacity(wanted);
        for mut stretch in stretches {
            while !stretch.is_empty() && search.feasible.len() < wanted {
                // No larger than what is still wanted, so the search ends on the same node.
                let (next, rest) =
                    stretch.split_at(stretch.len().min(wanted - search.feasible.len()));
                batch.extend(next.iter().map(|node| self.cluster.node(*node)));
                filters.sift(&mut batch);
                search.feasible.extend(batch.drain(..).map(|node| node.id));
                search.looked_at += next.len();
                stretch = rest;
            }
        }
        if search.feasible.is_empty() {
            search.looked_at = 0;
        }
        !search.feasible.is_empty()
    }

    fn reject(
        &self,
        node: &Node,
        plugin: Plugin,
        reasons: &[Reason],
        filters: &Filters,
        search: &mut Search,
    ) {
        search.blame(plugin);
        reasons.iter().for_each(|reason| search.reasons.add(reason.message(), 1));
        if reasons.iter().all(Reason::yields_to_preemption) {
            search.hopeful.push(node.id);
        }
        if self.is_detailed {
            let first = Failure { plugin, reasons: reasons.to_vec() };
            let others = filters.failures(node).filter(|other| other.plugin != plugin);
            search.verdicts[node.id.index()] =
                Verdict::Rejected([first].into_iter().chain(others).collect());
        }
    }

    /// Where the pod's affinity names its nodes, as a DaemonSet's pods do, only those are searched.
    fn named_nodes(&self, order: &[NodeId], search: &mut Search) -> Option<Vec<NodeId>> {
        let terms = self.pod.spec().node_rule.affinity.as_ref();
        let names: Arc<[_]> = terms
            .filter(|_| self.profile.pre_filters.contains(&Plugin::NodeAffinity))?
            .named_nodes()?
            .into();
        let nodes: Vec<NodeId> =
            names.iter().filter_map(|name| Some(self.cluster.node_named(name)?.id)).collect();
        let reason = Reason::NotNamed(names);
        search.reasons.add(reason.message(), order.len() - nodes.len());
        search.blame(Plugin::NodeAffinity);
        search.verdicts.fill(Verdict::Rejected(vec![Failure {
            plugin: Plugin::NodeAffinity,
            reasons: vec![reason],
        }]));
        for node in nodes.iter().filter(|_| self.is_detailed) {
            search.verdicts[node.index()] = Verdict::Skipped;
        }
        Some(nodes)
    }

    fn nodes_to_find(&self, nodes: usize) -> usize {
        // Before profiles, a scheduler with no priorities still drew lots among all the nodes.
        if self.profile.scores.is_empty() && !self.profile.is_legacy {
            return 1;
        }
        let adaptive = 50usize.saturating_sub(nodes / 125).max(5);
        let percentage =
            Some(self.profile.percentage).filter(|percentage| *percentage > 0).unwrap_or(adaptive);
        (nodes * percentage / 100).max(FEWEST_FEASIBLE).min(nodes)
    }

    fn choose(&self, topology: &mut Topology, search: &mut Search, outcome: &mut Outcome) {
        let nodes: Vec<&Node> =
            search.feasible.iter().map(|node| self.cluster.node(*node)).collect();
        let (mut totals, mut scores) = (vec![0i64; nodes.len()], vec![0; nodes.len()]);
        let mut by_node = vec![Vec::new(); if self.is_detailed { nodes.len() } else { 0 }];
        for (plugin, weight) in self.profile.scores.iter().filter(|_| nodes.len() > 1) {
            if plugins::score(*plugin, self, topology, &nodes, &mut scores) {
                outcome.decision.scorers.push((*plugin, *weight));
                totals.iter_mut().zip(&scores).for_each(|(total, score)| *total += score * weight);
                by_node.iter_mut().zip(&scores).for_each(|(list, score)| list.push(score * weight));
            }
        }
        for (node, scores) in nodes.iter().zip(by_node) {
            search.verdicts[node.id.index()] = Verdict::Feasible(scores);
        }
        let top = totals.iter().copied().max().unwrap_or(0);
        let (mut winner, mut best_lot, mut tied) = (0, 0, 0);
        for (place, (node, total)) in nodes.iter().zip(&totals).enumerate() {
            // Without a branch on the total, which no processor can predict.
            let lot = (self.chance.number(node.name_hash).value() | 1) * u64::from(*total == top);
            tied += usize::from(*total == top);
            if lot > best_lot {
                (winner, best_lot) = (place, lot);
            }
        }
        let winner = nodes.get(winner);
        outcome.decision.tied = tied;
        outcome.node = winner.map(|node| node.id);
        outcome.decision.node = winner.map(|node| node.spec.name.clone());
        outcome.decision.feasible = nodes.len();
    }

    fn give_up(&self, filters: &mut Filters, search: &Search, outcome: &mut Outcome) {
        let summary = search.reasons.summary(self.cluster.node_count());
        let remark = self.post_filter(filters, &search.hopeful, outcome);
        outcome.decision.message = Some(format!("{summary}{remark}").into());
    }

    /// Tries to make room, and returns what the post-filters add to the message.
    fn post_filter(
        &self,
        filters: &mut Filters,
        hopeful: &[NodeId],
        outcome: &mut Outcome,
    ) -> String {
        let mut remarks = Vec::new();
        for plugin in &self.profile.post_filters {
            if *plugin == Plugin::DynamicResources {
                remarks.push("no new claims to deallocate".into());
                continue;
            }
            match preemption::try_to_preempt(self, filters, hopeful, outcome) {
                Ok(()) => return String::new(),
                Err(why) => remarks.push(format!("preemption: {why}")),
            }
        }
        if remarks.is_empty() { String::new() } else { format!(" {}", remarks.join(", ")) }
    }
}
