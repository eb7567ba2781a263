//! The search for feasible nodes, which stops once it has found enough.

use std::sync::Arc;

use podyard_model::{Feature, Name};

use super::attempt::Attempt;
use super::filters::Filters;
use super::histogram::Histogram;
use super::plugins::volume_binding;
use super::{Failure, NodeVerdict, Plugin, Verdict};
use crate::{Node, NodeId, Reason};

/// Below this many nodes all are looked at, and above it at least this many are kept.
const FEWEST_FEASIBLE: usize = 100;

pub(super) struct Search<'a> {
    attempt: &'a Attempt<'a>,
    pub feasible: Vec<NodeId>,
    pub reasons: Histogram,
    /// The plugins that rejected some node.
    pub rejectors: Vec<Plugin>,
    /// Rejected nodes where evictions might help.
    pub hopeful: Vec<NodeId>,
    pub looked_at: usize,
    /// By node. Empty unless the attempt is detailed.
    verdicts: Vec<Verdict>,
}

/// The nodes to search, from the place where the last search ended and around to it again.
#[derive(Clone, Copy)]
struct Route<'n> {
    ahead: &'n [NodeId],
    behind: &'n [NodeId],
    /// How many feasible nodes end the search.
    wanted: usize,
}

impl<'a> Search<'a> {
    pub fn new(attempt: &'a Attempt<'a>) -> Search<'a> {
        let slots = if attempt.is_detailed { attempt.cluster.node_slots().len() } else { 0 };
        Search {
            attempt,
            feasible: Vec::new(),
            reasons: Histogram::default(),
            rejectors: Vec::new(),
            hopeful: Vec::new(),
            looked_at: 0,
            verdicts: vec![Verdict::Skipped; slots],
        }
    }

    pub fn run(&mut self, filters: &mut Filters, order: &[NodeId]) {
        if let Some(node) = self.nominated_node_that_fits(filters) {
            self.feasible.push(node);
            return;
        }
        let named = self.narrow_to_named_nodes(order.len());
        if let Some(named) = &named
            && !self.attempt.release().has(Feature::UnnamedNodesAreNotHelpful)
        {
            self.hopeful.extend(order.iter().filter(|node| !named.contains(node)));
        }
        let nodes = named.as_deref().unwrap_or(order);
        let (behind, ahead) = nodes.split_at(self.attempt.start % nodes.len().max(1));
        // The search ends at the first feasible node too many, where the next one then starts.
        let enough = self.nodes_to_find(nodes.len());
        let route = Route { ahead, behind, wanted: enough + 1 };
        self.feasible.reserve(route.wanted);

        let has_nominees = self.attempt.cluster.nominees().next().is_some();
        if !self.attempt.is_detailed && !has_nominees {
            self.sift(route, filters);
        }
        if self.feasible.is_empty() {
            self.check_one_by_one(route, filters);
        }
        if self.feasible.len() > enough {
            self.feasible.pop();
            self.looked_at -= 1;
        }
    }

    fn nominated_node_that_fits(&self, filters: &mut Filters) -> Option<NodeId> {
        let node = self.attempt.cluster.node(self.attempt.pod.nominated?);
        let fits =
            node.exists && filters.first_failure(self.attempt, node, &mut Vec::new()).is_none();
        fits.then_some(node.id)
    }

    /// Where the pod's affinity names its nodes, as a DaemonSet's pods do, only those are searched.
    fn narrow_to_named_nodes(&mut self, node_count: usize) -> Option<Vec<NodeId>> {
        let Attempt { cluster, profile, pod, .. } = self.attempt;
        let terms = pod.spec().node_rule.affinity.as_ref()?;
        if !profile.pre_filters.contains(&Plugin::NodeAffinity) {
            return None;
        }
        let names: Arc<[Name]> = terms.named_nodes()?.into();
        let nodes: Vec<NodeId> =
            names.iter().filter_map(|name| cluster.node_named(name)).map(|node| node.id).collect();
        let reason = Reason::NotNamed(names);
        if cluster.release().has(Feature::UnnamedNodesAreCounted) {
            self.reasons.add(reason.message(cluster.release()), node_count - nodes.len());
        }
        self.reject_all(Failure { plugin: Plugin::NodeAffinity, reasons: vec![reason] });
        for node in &nodes {
            self.record(*node, Verdict::Skipped);
        }
        Some(nodes)
    }

    fn nodes_to_find(&self, nodes: usize) -> usize {
        let profile = self.attempt.profile;
        // Before profiles, a scheduler with no priorities still drew lots among all the nodes.
        if profile.scores.is_empty() && !profile.is_legacy {
            return 1;
        }
        let percentage = match profile.percentage {
            0 => 50usize.saturating_sub(nodes / 125).max(5),
            given => given,
        };
        (nodes * percentage / 100).max(FEWEST_FEASIBLE).min(nodes)
    }

    /// The fast search: whole batches through one filter at a time, and without the reasons, which
    /// only an attempt that finds no node needs.
    fn sift(&mut self, route: Route, filters: &Filters) {
        let cluster = self.attempt.cluster;
        let mut batch = Vec::with_capacity(route.wanted);
        for mut stretch in [route.ahead, route.behind] {
            while !stretch.is_empty() && self.feasible.len() < route.wanted {
                // No larger than what is still wanted, so both searches end on the same node.
                let size = stretch.len().min(route.wanted - self.feasible.len());
                let (next, rest) = stretch.split_at(size);
                batch.extend_from_slice(next);
                filters.sift(cluster, &mut batch);
                self.feasible.append(&mut batch);
                self.looked_at += size;
                stretch = rest;
            }
        }
    }

    fn check_one_by_one(&mut self, route: Route, filters: &mut Filters) {
        let mut reasons = Vec::new();
        self.looked_at = 0;
        for id in route.ahead.iter().chain(route.behind) {
            if self.feasible.len() == route.wanted {
                break;
            }
            self.looked_at += 1;
            let node = self.attempt.cluster.node(*id);
            match filters.first_failure(self.attempt, node, &mut reasons) {
                None => self.feasible.push(node.id),
                Some(plugin) => self.reject(node, plugin, &reasons, filters),
            }
        }
    }

    fn reject(&mut self, node: &Node, plugin: Plugin, reasons: &[Reason], filters: &Filters) {
        if self.is_passed_over_for_volume(node) {
            self.blame(Plugin::VolumeBinding);
            if !self.attempt.release().has(Feature::UnnamedNodesAreNotHelpful) {
                self.hopeful.push(node.id);
            }
        } else {
            self.count_rejection(node, plugin, reasons);
        }
        if self.attempt.is_detailed {
            let mut failures = filters.failures(node);
            failures.retain(|other| other.plugin != plugin);
            failures.insert(0, Failure { plugin, reasons: reasons.to_vec() });
            self.record(node.id, Verdict::Rejected(failures));
        }
    }

    /// Older schedulers never looked at such a node, so their message has no reason for it.
    fn is_passed_over_for_volume(&self, node: &Node) -> bool {
        !self.attempt.release().has(Feature::NodesBeyondVolumeAreCounted)
            && self.attempt.profile.pre_filters.contains(&Plugin::VolumeBinding)
            && volume_binding::names_other_hosts(self.attempt, node)
    }

    fn count_rejection(&mut self, node: &Node, plugin: Plugin, reasons: &[Reason]) {
        let release = self.attempt.release();
        self.blame(plugin);
        for reason in reasons {
            self.reasons.add(reason.message(release), 1);
        }
        if reasons.iter().all(|reason| reason.invites_preemption(release)) {
            self.hopeful.push(node.id);
        }
    }

    pub fn reject_all(&mut self, failure: Failure) {
        self.blame(failure.plugin);
        self.verdicts.fill(Verdict::Rejected(vec![failure]));
    }

    pub fn blame(&mut self, plugin: Plugin) {
        if !self.rejectors.contains(&plugin) {
            self.rejectors.push(plugin);
        }
    }

    /// Keeps a node's verdict, if the attempt is detailed.
    pub fn record(&mut self, node: NodeId, verdict: Verdict) {
        if self.attempt.is_detailed {
            self.verdicts[node.index()] = verdict;
        }
    }

    pub fn into_verdicts(mut self, order: &[NodeId]) -> Vec<NodeVerdict> {
        if !self.attempt.is_detailed {
            return Vec::new();
        }
        let mut verdicts = Vec::with_capacity(order.len());
        for node in order {
            verdicts.push(NodeVerdict {
                node: self.attempt.cluster.node(*node).spec.name.clone(),
                verdict: std::mem::replace(&mut self.verdicts[node.index()], Verdict::Skipped),
            });
        }
        verdicts
    }
}
