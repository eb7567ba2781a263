//! A profile's filters, prepared for one pod and run together.

use podyard_model::Order;

use super::attempt::Attempt;
use super::plugins::Filter;
use super::topology::Topology;
use super::{Failure, Plugin};
use crate::{Cluster, Node, NodeId, Pod, Reason};

/// In the profile's order, without those that pass every node.
#[derive(Default)]
pub(super) struct Filters<'a>(Vec<Active<'a>>);

struct Active<'a> {
    plugin: Plugin,
    filter: Box<dyn Filter + 'a>,
}

impl<'a> Filters<'a> {
    /// The error is a pre-filter's refusal, which holds for every node.
    pub fn prepare(attempt: &Attempt<'a>, topology: &mut Topology) -> Result<Filters<'a>, Failure> {
        let profile = attempt.profile;
        let others = profile.filters.iter().filter(|plugin| !profile.pre_filters.contains(plugin));
        let mut active = Vec::new();
        for &plugin in profile.pre_filters.iter().chain(others) {
            let Some(filtering) = &plugin.definition().filter else { continue };
            if !plugin.is_in(attempt.release()) {
                continue;
            }
            let prepared = (filtering.prepare)(attempt, topology)
                .map_err(|reason| Failure { plugin, reasons: vec![reason] })?;
            if let Some(filter) = prepared
                && profile.filters.contains(&plugin)
            {
                active.push(Active { plugin, filter });
            }
        }
        active.order_by_key(|it| profile.filters.iter().position(|listed| *listed == it.plugin));
        Ok(Filters(active))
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
        if node.nominated.is_empty() {
            self.check(node, reasons)
        } else {
            self.check_with_nominees(attempt, node, reasons)
        }
    }

    /// The pod must fit both with and without the nominees that it does not outrank.
    fn check_with_nominees(
        &mut self,
        attempt: &Attempt,
        node: &Node,
        reasons: &mut Vec<Reason>,
    ) -> Option<Plugin> {
        let pod = attempt.pod;
        let mut nominees: Vec<_> = attempt.nominees_on(node).collect();
        nominees.retain(|other| other.id != pod.id && other.priority() >= pod.priority());
        let mut trial = node.clone();
        for nominee in &nominees {
            self.add_pod(nominee, &mut trial);
        }
        let failed = self.check(&trial, reasons);
        for nominee in &nominees {
            self.remove_pod(nominee, &mut trial);
        }
        failed.or_else(|| self.check(node, reasons))
    }

    #[inline]
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) -> Option<Plugin> {
        for active in &self.0 {
            active.filter.check(node, reasons);
            if !reasons.is_empty() {
                return Some(active.plugin);
            }
        }
        None
    }

    /// Keeps the nodes that pass every filter. None of them may have a nominated pod.
    pub fn sift(&self, cluster: &Cluster, nodes: &mut Vec<NodeId>) {
        for active in &self.0 {
            active.filter.sift(cluster, nodes);
        }
    }

    /// Every plugin that rejects the node.
    pub fn failures(&self, node: &Node) -> Vec<Failure> {
        let mut failures = Vec::new();
        for active in &self.0 {
            let mut reasons = Vec::new();
            active.filter.check(node, &mut reasons);
            if !reasons.is_empty() {
                failures.push(Failure { plugin: active.plugin, reasons });
            }
        }
        failures
    }

    /// Supposes a pod onto a copy of a node.
    pub fn add_pod(&mut self, pod: &Pod, trial: &mut Node) {
        self.account(pod, trial, 1);
    }

    /// Supposes a pod off a copy of a node.
    pub fn remove_pod(&mut self, pod: &Pod, trial: &mut Node) {
        self.account(pod, trial, -1);
    }

    fn account(&mut self, pod: &Pod, trial: &mut Node, delta: i64) {
        trial.account(pod, delta);
        for active in &mut self.0 {
            active.filter.account(pod, trial, delta);
        }
    }
}
