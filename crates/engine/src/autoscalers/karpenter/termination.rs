//! Draining a node that is to go, once any replacement is up.

use std::sync::Arc;

use podyard_model::autoscaling::DISRUPTED;
use podyard_model::clock::{MINUTE, SECOND, seconds};
use podyard_model::{Effect, Key, Kind, Millis, Name, Ref, SortedMap, Taint};

use super::candidates::{is_drained, protection};
use super::{BATCH_IDLE, Karpenter, SOURCE};
use crate::autoscalers::cloud::Cloud;
use crate::autoscalers::nodes::add_taint;
use crate::autoscalers::{Alarm, Cause, Hindrance, Plan, Stay, next_beat};
use crate::store::Store;
use crate::{Evictor, NodeId, Pod};

/// A pod that is still there this long after its grace period is not waited for.
const STUCK: Millis = MINUTE;

pub(super) fn disrupted_taint() -> Taint {
    Taint::new(DISRUPTED, Effect::NoSchedule)
}

#[derive(Clone, Debug, Default)]
pub(super) struct Terminations {
    under_way: SortedMap<NodeId, Termination>,
    plan: Plan,
}

#[derive(Clone, Debug)]
struct Termination {
    pool: Ref,
    cause: Cause,
    /// The node that must be up before the drain begins.
    replacement: Option<Name>,
    grace: Option<Millis>,
    began: Option<Millis>,
    held_by: Option<(Key, Hindrance)>,
}

impl Terminations {
    pub fn has(&self, node: NodeId) -> bool {
        self.under_way.contains_key(&node)
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.under_way.keys().copied()
    }

    pub fn stay(&self, node: NodeId) -> Option<Stay> {
        self.under_way
            .get(&node)
            .map(|it| Stay::Leaving { cause: it.cause, held_by: it.held_by.clone() })
    }

    pub fn wake(&mut self, store: &mut Store) {
        if !self.under_way.is_empty() {
            self.plan.no_later_than(next_beat(store.now(), SECOND), Alarm::Termination, store);
        }
    }
}

impl Karpenter {
    pub(super) fn begin_termination(
        &mut self,
        id: NodeId,
        cause: Cause,
        replacement: Option<Name>,
        store: &mut Store,
    ) {
        let Some(managed) = self.managed.get(&id) else { return };
        let termination = Termination {
            pool: Ref::new(Kind::NodePool, "", &managed.pool),
            cause,
            replacement,
            grace: self.pool(&managed.pool).and_then(|pool| pool.spec.termination_grace),
            began: None,
            held_by: None,
        };
        self.terminations.under_way.insert(id, termination);
        add_taint(&store.cluster().node(id).spec.name.clone(), &disrupted_taint(), store);
        self.terminations.wake(store);
        if self.batch.is_none() {
            self.open_batch(BATCH_IDLE, store);
        }
    }

    pub fn go_on_terminating(&mut self, cloud: &mut Cloud, store: &mut Store) {
        if !self.terminations.plan.take(store.now()) || self.stopped_home(store).is_some() {
            return;
        }
        let terminations = &mut self.terminations;
        terminations.under_way.retain(|node, _| store.cluster().node(*node).exists);
        for (id, termination) in terminations.under_way.iter_mut() {
            if termination.replacement.as_ref().is_some_and(|node| cloud.arrival(node).is_some()) {
                continue;
            }
            if let Some(alarm) = termination.go_on(*id, cloud, store) {
                terminations.plan.no_later_than(alarm, Alarm::Termination, store);
            }
        }
    }
}

impl Termination {
    /// Returns when to look again, if nothing changes before.
    fn go_on(&mut self, id: NodeId, cloud: &mut Cloud, store: &mut Store) -> Option<Millis> {
        let now = store.now();
        let name = store.cluster().node(id).spec.name.clone();
        if self.began.is_none() && matches!(self.cause, Cause::Empty | Cause::Underutilized) {
            let reason = if self.cause == Cause::Empty { "Empty" } else { "Underutilized" };
            store.event(
                Ref::node(&name),
                SOURCE,
                "DisruptionTerminating",
                format!("Disrupting Node: {reason}"),
            );
        }
        let began = *self.began.get_or_insert(now);
        let deadline = self.grace.map(|grace| began + grace);
        let pods = next_tier(id, store);
        self.held_by = None;
        let mut alarms = vec![deadline];
        for pod in &pods {
            let last_call = deadline.map(|deadline| deadline - seconds(pod.spec().grace_seconds));
            let hindrance = self.drain(pod, last_call, cloud, store);
            alarms.extend([
                last_call,
                hindrance.ends(),
                pod.deleted.map(|it| it.deadline() + STUCK + 1),
            ]);
            if hindrance != Hindrance::Stopping || self.held_by.is_none() {
                self.held_by = Some((pod.key.clone(), hindrance));
            }
        }
        if pods.is_empty() || deadline.is_some_and(|deadline| deadline <= now) {
            cloud.remove(&name, &self.pool, self.cause, store);
            return None;
        }
        alarms.into_iter().flatten().filter(|at| *at > now).min()
    }

    /// After `last_call` nothing protects the pod.
    fn drain(
        &self,
        pod: &Pod,
        last_call: Option<Millis>,
        cloud: &mut Cloud,
        store: &mut Store,
    ) -> Hindrance {
        if pod.is_terminating() {
            return Hindrance::Stopping;
        }
        if last_call.is_some_and(|at| at <= store.now()) {
            store.remove_by_force(pod, Evictor::Karpenter, None, "EvictionByEvictionAPI");
            return Hindrance::Stopping;
        }
        let hindrance = protection(pod, store.now())
            .or_else(|| cloud.evict(pod, Evictor::Karpenter, self.cause, None, store));
        if hindrance.is_none() {
            store.event(pod.reference(), SOURCE, "Evicted", "Evicted pod".into());
        }
        hindrance.unwrap_or(Hindrance::Stopping)
    }
}

/// Ordinary pods go before DaemonSet pods, and both before critical ones.
fn next_tier(node: NodeId, store: &Store) -> Vec<Arc<Pod>> {
    let cluster = store.cluster();
    let is_stuck = |pod: &Pod| pod.deleted.is_some_and(|it| it.deadline() + STUCK < store.now());
    let awaited =
        cluster.resolve(&cluster.node(node).pods).filter(|pod| is_drained(pod) && !is_stuck(pod));
    let mut pods: Vec<Arc<Pod>> = awaited.cloned().collect();
    let tier = |pod: &Arc<Pod>| (pod.is_critical(), pod.is_daemon());
    let first = pods.iter().map(tier).min();
    pods.retain(|pod| Some(tier(pod)) == first);
    pods
}
