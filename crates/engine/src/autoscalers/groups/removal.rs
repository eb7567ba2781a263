//! Taking a node away: the taint, the evictions, the wait, and the way back if that fails.

use std::sync::Arc;

use podyard_model::autoscaling::{Settings, TO_BE_DELETED};
use podyard_model::clock::{MINUTE, SECOND, seconds};
use podyard_model::{Effect, Json, Key, Millis, Name, Ref, SortedMap, Taint};

use super::SOURCE;
use super::hindrances::{goes_with_node, is_left_behind};
use crate::autoscalers::cloud::Cloud;
use crate::autoscalers::nodes::{add_taint, remove_taint};
use crate::autoscalers::{Alarm, Cause, Hindrance, Plan, Stay, passes_for_daemon};
use crate::store::Store;
use crate::{Cluster, Evictor, NodeId, Pod};

/// For how long it tries again to evict a pod.
const EVICTION_TIME: Millis = 2 * MINUTE;
/// How long beyond the longest grace period it waits for pods to stop.
const STOP_HEADROOM: Millis = 30 * SECOND;
const POLL: Millis = 5 * SECOND;

#[derive(Clone, Debug, Default)]
pub(super) struct Removals {
    under_way: SortedMap<NodeId, Removal>,
    plan: Plan,
}

#[derive(Clone, Debug)]
struct Removal {
    group: Ref,
    cause: Cause,
    evicts_from: Millis,
    next_step: Millis,
    /// It was open before, so a failure opens it again.
    was_cordoned_for_it: bool,
    held_by: Option<(Key, Hindrance)>,
}

#[derive(Default)]
pub(super) struct Progress {
    pub has_failed: bool,
}

/// Its value is the time, in seconds since 1970.
pub(super) fn dated_taint(key: &'static str, effect: Effect, store: &Store) -> Taint {
    let value = (store.clock().unix_time(store.now()) / SECOND).to_string().into();
    Taint { value, ..Taint::new(key, effect) }
}

impl Removals {
    pub fn has(&self, node: NodeId) -> bool {
        self.under_way.contains_key(&node)
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.under_way.keys().copied()
    }

    pub fn count_in(&self, group: &Ref) -> usize {
        self.under_way.values().filter(|removal| removal.group == *group).count()
    }

    pub fn has_room(&self, is_empty: bool, settings: &Settings) -> bool {
        let drains = self.under_way.values().filter(|it| it.cause != Cause::Empty).count();
        self.under_way.len() < settings.max_removals && (is_empty || drains < settings.max_drains)
    }

    pub fn stay(&self, node: NodeId) -> Option<Stay> {
        self.under_way
            .get(&node)
            .map(|it| Stay::Leaving { cause: it.cause, held_by: it.held_by.clone() })
    }

    /// The pods that are still to be evicted, and will then need a place.
    pub fn pods_to_move<'a>(&'a self, cluster: &'a Cluster) -> impl Iterator<Item = &'a Arc<Pod>> {
        let pods = self.nodes().flat_map(|node| cluster.resolve(&cluster.node(node).pods));
        pods.filter(|pod| pod.is_active() && !goes_with_node(pod))
    }

    pub fn start(
        &mut self,
        id: NodeId,
        group: &Ref,
        cause: Cause,
        settings: &Settings,
        store: &mut Store,
    ) {
        let node = store.cluster().node(id).spec.clone();
        let cordons = settings.cordons && !node.unschedulable;
        add_taint(&node.name, &dated_taint(TO_BE_DELETED, Effect::NoSchedule, store), store);
        if cordons {
            store.edit(&Ref::node(&node.name), |json| json.set("spec.unschedulable", true));
        }
        let message = "marked the node as toBeDeleted/unschedulable";
        store.event(Ref::node(&node.name), SOURCE, "ScaleDown", message.into());
        let evicts_from = store.now() + settings.delay_after_taint;
        let removal = Removal {
            group: group.clone(),
            cause,
            evicts_from,
            next_step: evicts_from,
            was_cordoned_for_it: cordons,
            held_by: None,
        };
        self.under_way.insert(id, removal);
        self.plan.no_later_than(evicts_from, Alarm::Removal, store);
    }

    pub fn go_on(&mut self, settings: &Settings, cloud: &mut Cloud, store: &mut Store) -> Progress {
        let now = store.now();
        let mut progress = Progress::default();
        if !self.plan.take(now) {
            return progress;
        }
        self.under_way.retain(|node, _| store.cluster().node(*node).exists);
        for (id, removal) in self.under_way.clone().iter().filter(|(_, it)| it.next_step <= now) {
            let name = store.cluster().node(*id).spec.name.clone();
            let mut removal = Removal { next_step: now + POLL, ..removal.clone() };
            removal.held_by = removal.evict_from(*id, settings, cloud, store);
            self.under_way.remove(id);
            if removal.held_by.is_none() {
                store.event(
                    Ref::node(&name),
                    SOURCE,
                    "ScaleDown",
                    "nodes removed by cluster autoscaler".into(),
                );
                cloud.remove(&name, &removal.group, removal.cause, store);
            } else if now >= removal.deadline(settings) {
                removal.give_up(&name, store);
                progress.has_failed = true;
            } else {
                self.under_way.insert(*id, removal);
            }
        }
        if let Some(next) = self.under_way.values().map(|it| it.next_step).min() {
            self.plan.no_later_than(next, Alarm::Removal, store);
        }
        progress
    }
}

impl Removal {
    /// Returns the pod that it must wait for. DaemonSet pods are evicted too, and not waited for.
    /// Expendable ones end with the node.
    fn evict_from(
        &self,
        node: NodeId,
        settings: &Settings,
        cloud: &mut Cloud,
        store: &mut Store,
    ) -> Option<(Key, Hindrance)> {
        let now = store.now();
        let pods: Vec<Arc<Pod>> =
            store.cluster().resolve(&store.cluster().node(node).pods).cloned().collect();
        let evicts_daemons = self.cause != Cause::Empty && now == self.evicts_from;
        let mut held_by = None;
        for pod in pods.into_iter().filter(|pod| pod.priority() >= settings.priority_cutoff) {
            let is_awaited = !is_left_behind(&pod, now);
            let mut hindrance = None;
            if !pod.is_terminating() && (is_awaited || (evicts_daemons && passes_for_daemon(&pod)))
            {
                let grace = pod.spec().grace_seconds.min(settings.max_grace_seconds);
                hindrance =
                    cloud.evict(&pod, Evictor::ClusterAutoscaler, self.cause, Some(grace), store);
                if hindrance.is_none() || now == self.evicts_from {
                    store.event(
                        pod.reference(),
                        SOURCE,
                        "ScaleDown",
                        "deleting pod for node scale down".into(),
                    );
                }
            }
            if is_awaited && (hindrance.is_some() || held_by.is_none()) {
                held_by = Some((pod.key.clone(), hindrance.unwrap_or(Hindrance::Stopping)));
            }
        }
        held_by
    }

    fn deadline(&self, settings: &Settings) -> Millis {
        match self.held_by {
            Some((_, Hindrance::Stopping)) => {
                self.evicts_from + seconds(settings.max_grace_seconds) + STOP_HEADROOM
            }
            _ => self.evicts_from + EVICTION_TIME,
        }
    }

    fn give_up(&self, node: &Name, store: &mut Store) {
        remove_taint(node, TO_BE_DELETED, store);
        if self.was_cordoned_for_it {
            store.edit(&Ref::node(node), |json| json.set("spec.unschedulable", Json::Null));
        }
        let message = format!("failed to drain and delete node: Failed to drain node /{node}");
        store.warning(Ref::node(node), SOURCE, "ScaleDownFailed", message);
    }
}
