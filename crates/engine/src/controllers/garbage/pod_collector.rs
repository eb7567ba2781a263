//! The pod collector: it deletes the pods that no kubelet ever will, and ended ones in excess.

use podyard_model::clock::SECOND;
use podyard_model::{Millis, Order, SortedSet, Taint, limits};

use crate::store::{PodChange, Store};
use crate::timers::Timer;
use crate::{Cluster, Containers, Node, NodeId, Phase, Pod, PodId};

const PERIOD: Millis = 20 * SECOND;
/// How long a node must be missing before its pods are collected.
const QUARANTINE: Millis = 40 * SECOND;
const NODE_IS_GONE: &str = "DeletionByPodGC";

#[derive(Clone, Debug, Default)]
pub(super) struct PodCollector {
    /// The nodes for which a collection is planned.
    watched_nodes: SortedSet<NodeId>,
    is_trim_planned: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum GarbageTimer {
    /// Too many pods have ended.
    TrimEndedPods,
    /// No kubelet will ever finish this node's pods.
    StrandedPods(NodeId),
    /// The pod was deleted before it had a node, and a finalizer holds it.
    UnscheduledPod(PodId),
}

impl PodCollector {
    pub fn pod_changed(&mut self, change: &PodChange, store: &mut Store) {
        let Some(pod) = change.after() else { return };
        if pod.has_ended() && !self.is_trim_planned && excess_ended_pods(store.cluster()) > 0 {
            self.is_trim_planned = true;
            store.set_timer(next_period(store), Timer::Garbage(GarbageTimer::TrimEndedPods));
        }
        // A dump that lacks its nodes says nothing about whether they exist.
        let is_loaded = change.before().is_none() && pod.containers == Containers::Recorded;
        if let Some(node) = pod.node
            && !is_loaded
        {
            self.watch_for_stranded_pods(node, store);
        }
        if pod.node.is_none() && pod.is_terminating() && !pod.has_ended() {
            let timer = Timer::Garbage(GarbageTimer::UnscheduledPod(pod.id));
            store.set_timer(next_period(store), timer);
        }
    }

    pub fn timer_fires(&mut self, timer: GarbageTimer, store: &mut Store) {
        match timer {
            GarbageTimer::TrimEndedPods => self.trim_ended_pods(store),
            GarbageTimer::StrandedPods(node) => self.collect_stranded_pods(node, store),
            GarbageTimer::UnscheduledPod(pod) => collect(pod, None, store),
        }
    }

    /// Those that a kubelet evicted go first, and then the oldest.
    fn trim_ended_pods(&mut self, store: &mut Store) {
        self.is_trim_planned = false;
        let cluster = store.cluster();
        let mut ended: Vec<_> = cluster.ended_pods().collect();
        ended.order_by_cached_key(|pod| (!was_evicted(pod), pod.created));
        let spent = ended.iter().take(excess_ended_pods(cluster));
        let spent: Vec<PodId> = spent.map(|pod| pod.id).collect();
        store.charge(10 * spent.len());
        for pod in spent {
            collect(pod, None, store);
        }
    }

    pub fn watch_for_stranded_pods(&mut self, id: NodeId, store: &mut Store) {
        let node = store.cluster().node(id);
        let delay = if !node.exists {
            QUARANTINE
        } else if is_out_of_service(node) {
            0
        } else {
            return;
        };
        if self.watched_nodes.insert(id) {
            let timer = Timer::Garbage(GarbageTimer::StrandedPods(id));
            store.set_timer(next_period(store) + delay, timer);
        }
    }

    fn collect_stranded_pods(&mut self, id: NodeId, store: &mut Store) {
        self.watched_nodes.remove(&id);
        let node = store.cluster().node(id);
        let disruption = if node.exists { None } else { Some(NODE_IS_GONE) };
        let mut stranded = Vec::new();
        for pod in store.cluster().pods_on(id) {
            if !node.exists || (is_out_of_service(node) && pod.is_terminating()) {
                stranded.push(pod.id);
            }
        }
        for pod in stranded {
            collect(pod, disruption, store);
        }
    }
}

/// Only a pod with a finalizer is there long enough to show that it was marked as Failed.
fn collect(id: PodId, disruption: Option<&'static str>, store: &mut Store) {
    let Some(pod) = store.cluster().pod(id) else { return };
    if !pod.has_ended() && !pod.finalizers().is_empty() {
        store.update_pod(id, |pod| {
            pod.phase = Phase::Failed;
            pod.disruption = disruption.or(pod.disruption);
            pod.nominated = None;
            pod.lose_readiness();
        });
    }
    store.delete_pod(id, Some(0), None);
}

fn was_evicted(pod: &Pod) -> bool {
    pod.failure.as_ref().is_some_and(|failure| failure.reason == "Evicted")
}

fn next_period(store: &Store) -> Millis {
    (store.now() / PERIOD + 1) * PERIOD
}

fn excess_ended_pods(cluster: &Cluster) -> usize {
    let census = cluster.census();
    (census.failed + census.succeeded).saturating_sub(limits::TERMINATED_PODS)
}

fn is_out_of_service(node: &Node) -> bool {
    !node.spec.is_ready() && node.spec.taints.iter().any(|it| it.key == Taint::OUT_OF_SERVICE)
}
