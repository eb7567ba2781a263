//! The garbage collector and the pod collector.

use std::collections::VecDeque;

use podyard_model::clock::SECOND;
use podyard_model::{Kind, Millis, Ref, SortedSet, limits};

use super::Wrote;
use crate::timers::Timer;
use crate::{Containers, NodeId, Pod, PodId, World};

const PERIOD: Millis = 20 * SECOND;
/// How long a node must be missing before its pods are collected.
const QUARANTINE: Millis = 40 * SECOND;

#[derive(Clone, Debug, Default)]
pub(super) struct Garbage {
    ownerless: VecDeque<PodId>,
    watched_nodes: SortedSet<NodeId>,
    is_trim_planned: bool,
}

impl World {
    /// The pod's owner is deleted. It is cut loose at once, lest a new owner of that name count it.
    pub(crate) fn collect_garbage_later(&mut self, id: PodId) {
        self.update_pod(id, |pod| pod.owner = None);
        self.controllers.garbage.ownerless.push_back(id);
        self.controllers.wake(&Ref::new(Kind::Pod, "", ""));
    }

    pub(super) fn collect_garbage(&mut self) -> Wrote {
        self.controllers
            .garbage
            .ownerless
            .pop_front()
            .inspect(|pod| self.delete_pod(*pod, None, None))
            .is_some()
    }

    fn next_period(&self) -> Millis {
        (self.now / PERIOD + 1) * PERIOD
    }

    fn excess_ended_pods(&self) -> usize {
        let census = self.cluster.census();
        (census.failed + census.succeeded).saturating_sub(limits::TERMINATED_PODS)
    }

    pub(super) fn garbage_sees_pod(&mut self, old: Option<&Pod>, new: Option<&Pod>) {
        let Some(pod) = new else { return };
        if pod.has_ended()
            && !self.controllers.garbage.is_trim_planned
            && self.excess_ended_pods() > 0
        {
            self.controllers.garbage.is_trim_planned = true;
            self.timers.set(self.next_period(), Timer::TerminatedPods);
        }
        // A dump that lacks its nodes says nothing about whether they exist.
        let is_loaded = old.is_none() && pod.containers == Containers::Recorded;
        if let Some(node) = pod.node.filter(|_| !is_loaded) {
            self.watch_for_stranded_pods(node);
        }
    }

    pub(crate) fn collect_terminated_pods(&mut self) {
        self.controllers.garbage.is_trim_planned = false;
        let oldest: Vec<PodId> =
            self.cluster.ended_pods().take(self.excess_ended_pods()).map(|pod| pod.id).collect();
        self.work += 10 * oldest.len() as u64;
        oldest.into_iter().for_each(|pod| self.remove_pod(pod));
    }

    fn is_out_of_service(&self, id: NodeId) -> bool {
        let node = &self.cluster.node(id).spec;
        !node.is_ready()
            && node.taints.iter().any(|taint| taint.key == "node.kubernetes.io/out-of-service")
    }

    /// Plans a collection if no kubelet will ever finish the node's pods.
    pub(super) fn watch_for_stranded_pods(&mut self, id: NodeId) {
        let is_missing = !self.cluster.node(id).exists;
        if (is_missing || self.is_out_of_service(id))
            && self.controllers.garbage.watched_nodes.insert(id)
        {
            self.timers.set(
                self.next_period() + if is_missing { QUARANTINE } else { 0 },
                Timer::StrandedPods(id),
            );
        }
    }

    pub(crate) fn collect_stranded_pods(&mut self, id: NodeId) {
        self.controllers.garbage.watched_nodes.remove(&id);
        let (is_missing, is_out) = (!self.cluster.node(id).exists, self.is_out_of_service(id));
        let stranded =
            self.cluster.pods_on(id).filter(|pod| is_missing || is_out && pod.is_terminating());
        for pod in stranded.map(|pod| pod.id).collect::<Vec<_>>() {
            self.remove_pod(pod);
        }
    }
}
