//! The filter and score plugins, and the table that runs them.

mod image_locality;
mod legacy;
mod node_affinity;
mod pod_affinity;
mod resources;
pub(super) mod spread;
mod taints;
pub(super) mod volume_binding;
mod volume_limits;
mod volume_restrictions;
mod volume_zone;

use podyard_model::Order;

use super::cycle::Attempt;
use super::topology::Topology;
use super::{Failure, Plugin};
use crate::{Node, Pod, Reason, fit};

const MAX_SCORE: i64 = 100;

/// A plugin that has looked at the pod and the cluster, and can now judge nodes.
trait Filter {
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>);

    /// Keeps the nodes that pass, where nobody asks why the others do not.
    fn sift(&self, nodes: &mut Vec<&Node>) {
        let mut reasons = Vec::new();
        nodes.retain(|node| {
            reasons.clear();
            self.check(node, &mut reasons);
            reasons.is_empty()
        });
    }

    /// Supposes a pod onto a node (1) or off it (-1), for what the node itself does not record.
    fn account(&mut self, _pod: &Pod, _node: &Node, _delta: i64) {}
}

impl<F: Fn(&Node, &mut Vec<Reason>)> Filter for F {
    #[inline]
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) {
        self(node, reasons);
    }
}

/// A filter; `None` if every node passes; or the reason why no node can.
type Prepared<'a> = Result<Option<Box<dyn Filter + 'a>>, Reason>;

/// A filter with one reason at most, and only where it `applies`.
fn simple<'a>(applies: bool, check: impl Fn(&Node) -> Option<Reason> + 'a) -> Prepared<'a> {
    let filter = move |node: &Node, reasons: &mut Vec<Reason>| {
        if let Some(reason) = check(node) {
            reasons.push(reason);
        }
    };
    Ok(applies.then(|| Box::new(filter) as Box<dyn Filter>))
}

fn prepare<'a>(plugin: Plugin, attempt: &Attempt<'a>, topology: &mut Topology) -> Prepared<'a> {
    let (cluster, spec) = (attempt.cluster, attempt.pod.spec());
    match plugin {
        Plugin::NodeUnschedulable => {
            simple(topology.has_cordons && !fit::tolerates_cordon(spec), |node| {
                node.seen.unschedulable.then_some(Reason::Cordoned)
            })
        }
        Plugin::TaintToleration => {
            simple(topology.has_taints, |node| fit::taints(spec, &node.seen))
        }
        Plugin::NodeAffinity => node_affinity::prepare(attempt),
        Plugin::NodePorts => {
            simple(!spec.host_ports.is_empty(), |node| fit::host_ports(cluster, spec, node))
        }
        Plugin::NodeResourcesFit => resources::prepare(attempt),
        Plugin::VolumeRestrictions => volume_restrictions::prepare(attempt),
        Plugin::NodeVolumeLimits => volume_limits::prepare(attempt),
        Plugin::VolumeBinding => volume_binding::prepare(attempt),
        Plugin::VolumeZone => volume_zone::prepare(attempt),
        Plugin::PodTopologySpread => spread::prepare(attempt, topology),
        Plugin::InterPodAffinity => pod_affinity::prepare(attempt, topology),
        Plugin::NodeLabel => legacy::prepare_labels(attempt),
        Plugin::ServiceAffinity => legacy::prepare_service_affinity(attempt),
        // NodeName passes every pod that reaches the scheduler, since those name no node.
        _ => Ok(None),
    }
}

/// Writes each node's score from 0 to 100, or returns false where the plugin has no opinion.
pub(super) fn score(
    plugin: Plugin,
    attempt: &Attempt,
    topology: &mut Topology,
    nodes: &[&Node],
    scores: &mut [i64],
) -> bool {
    let args = &attempt.profile.args;
    match plugin {
        Plugin::TaintToleration => taints::score(attempt, topology, nodes, scores),
        Plugin::NodeAffinity => node_affinity::score(attempt, nodes, scores),
        Plugin::NodeResourcesFit => resources::score(attempt, &args.strategy, nodes, scores),
        Plugin::NodeResourcesMostAllocated => {
            resources::score(attempt, &args.most_allocated, nodes, scores)
        }
        Plugin::RequestedToCapacityRatio => resources::score(attempt, &args.ratio, nodes, scores),
        Plugin::NodeResourcesBalancedAllocation => resources::score_balance(attempt, nodes, scores),
        Plugin::PodTopologySpread => spread::score(attempt, topology, nodes, scores),
        Plugin::InterPodAffinity => pod_affinity::score(attempt, topology, nodes, scores),
        Plugin::ImageLocality => image_locality::score(attempt, topology, nodes, scores),
        Plugin::NodeLabel => legacy::score_labels(attempt, nodes, scores),
        Plugin::ServiceAffinity => legacy::score_service_anti_affinity(attempt, nodes, scores),
        Plugin::NodePreferAvoidPods => legacy::score_avoided_pods(attempt, nodes, scores),
        _ => false,
    }
}

#[inline]
fn fill(scores: &mut [i64], nodes: &[&Node], mut score: impl FnMut(&Node) -> i64) -> bool {
    scores.iter_mut().zip(nodes).for_each(|(slot, node)| *slot = score(node));
    true
}

/// Scales the scores so that the highest is 100.
fn normalize(scores: &mut [i64]) {
    if let Some(highest @ 1..) = scores.iter().copied().max() {
        scores.iter_mut().for_each(|score| *score = MAX_SCORE * *score / highest);
    }
}

/// A profile's filters, prepared for one pod.
#[derive(Default)]
pub(super) struct Filters<'a>(Vec<(Plugin, Box<dyn Filter + 'a>)>);

impl<'a> Filters<'a> {
    /// The error is a pre-filter's refusal, which holds for every node.
    pub fn prepare(attempt: &Attempt<'a>, topology: &mut Topology) -> Result<Filters<'a>, Failure> {
        let (early, filters) = (&attempt.profile.pre_filters, &attempt.profile.filters);
        let mut prepared = Vec::new();
        for plugin in
            early.iter().chain(filters.iter().filter(|plugin| !early.contains(plugin))).copied()
        {
            let filter = prepare(plugin, attempt, topology)
                .map_err(|why| Failure { plugin, reasons: vec![why] })?;
            prepared.extend(
                filter.filter(|_| filters.contains(&plugin)).map(|filter| (plugin, filter)),
            );
        }
        prepared.order_by_key(|(plugin, _)| filters.iter().position(|listed| listed == plugin));
        Ok(Filters(prepared))
    }

    /// The first plugin that rejects the node, with its reasons left in `reasons`.
    #[inline]
    pub fn first_failure(
        &mut self,
        attempt: &Attempt,
        node: &Node,
        reasons: &mut Vec<Reason>,
    ) -> Option<Plugin> {
        reasons.clear();
        if !node.nominated.is_empty() {
            return self.first_failure_with_nominees(attempt, node, reasons);
        }
        self.check(node, reasons)
    }

    /// The pod must fit both with and without the nominees that it does not outrank.
    fn first_failure_with_nominees(
        &mut self,
        attempt: &Attempt,
        node: &Node,
        reasons: &mut Vec<Reason>,
    ) -> Option<Plugin> {
        let pod = attempt.pod;
        let nominees = attempt.cluster.resolve(&node.nominated);
        let nominees: Vec<_> = nominees
            .filter(|other| other.id != pod.id && other.priority() >= pod.priority())
            .collect();
        let mut trial = node.clone();
        nominees.iter().for_each(|other| self.account(other, &mut trial, 1));
        let failed = self.check(&trial, reasons);
        nominees.iter().for_each(|other| self.account(other, &mut trial, -1));
        failed.or_else(|| self.check(node, reasons))
    }

    #[inline]
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) -> Option<Plugin> {
        self.0.iter().find_map(|(plugin, filter)| {
            filter.check(node, reasons);
            (!reasons.is_empty()).then_some(*plugin)
        })
    }

    /// Keeps the nodes that pass every filter. None of them may have a nominated pod.
    pub fn sift(&self, nodes: &mut Vec<&Node>) {
        self.0.iter().for_each(|(_, filter)| filter.sift(nodes));
    }

    /// Every plugin that rejects the node.
    pub fn failures(&self, node: &Node) -> impl Iterator<Item = Failure> {
        self.0.iter().filter_map(move |(plugin, filter)| {
            let mut reasons = Vec::new();
            filter.check(node, &mut reasons);
            (!reasons.is_empty()).then_some(Failure { plugin: *plugin, reasons })
        })
    }

    /// Supposes a pod onto a copy of a node (1) or off it (-1).
    pub fn account(&mut self, pod: &Pod, trial: &mut Node, delta: i64) {
        trial.account(pod, delta);
        self.0.iter_mut().for_each(|(_, filter)| filter.account(pod, trial, delta));
    }
}
