//! The HorizontalPodAutoscaler's controller, the Cluster Autoscaler and Karpenter.
//!
//! The real ones look at the cluster every few seconds. These keep the same beat, but sleep through
//! the beats at which nothing has changed and no timer runs out.

mod cloud;
mod groups;
mod home;
mod karpenter;
mod nodes;
mod pods;
mod verdicts;

pub use cloud::{Arrival, Relapse, RelapseKind, Turn};
pub use groups::groups_of_pools;
pub use karpenter::{PoolRefusal, TypeMiss};
pub use pods::{Bound, Course, MetricFault, MetricReading, Reckoning, Scaling, Sum, request_for};
use podyard_model::{Key, Kind, Millis, Name, Ref};
pub use verdicts::{
    Blueprint, Bounds, Cause, Fleet, Growth, Hindrance, Indifference, Prospect, Stay, Wait,
};

use crate::store::{NodeChange, ObjectChange, PodChange, Store, Watcher};
use crate::timers::Timer;
use crate::{Node, Pod};

#[derive(Clone, Debug, Default)]
pub(crate) struct Autoscalers {
    pub pods: pods::PodAutoscalers,
    pub groups: groups::ClusterAutoscaler,
    karpenter: karpenter::Karpenter,
    pub cloud: cloud::Cloud,
}

#[derive(Clone, Debug)]
pub(crate) enum Alarm {
    /// A HorizontalPodAutoscaler's sync.
    Sync(Key),
    /// A node that was ordered registers, or becomes ready for pods.
    Boot(Name),
    Scan,
    /// The Cluster Autoscaler's next step in removing nodes.
    Removal,
    /// Karpenter's batch of pending pods is complete.
    Batch,
    Disruption,
    /// Karpenter's next step in removing nodes.
    Termination,
}

/// When a loop runs next. Timers are never cancelled, so one that is not the planned one is stale.
#[derive(Clone, Copy, Debug, Default)]
struct Plan(Option<Millis>);

impl Plan {
    fn no_later_than(&mut self, at: Millis, alarm: Alarm, store: &mut Store) {
        if self.0.is_none_or(|planned| at < planned) {
            self.0 = Some(at);
            store.set_timer(at, Timer::Autoscaler(alarm));
        }
    }

    /// Says whether the loop is to run now, and if so forgets the plan.
    fn take(&mut self, now: Millis) -> bool {
        self.0.take_if(|planned| *planned <= now).is_some()
    }
}

/// The first multiple of `period` after `moment`.
fn next_beat(moment: Millis, period: Millis) -> Millis {
    (moment.div_euclid(period) + 1) * period
}

/// The scheduler's retries of a pod are no news.
fn bears_on_nodes(change: &PodChange) -> bool {
    let PodChange::Updated { old, new } = change else { return true };
    !old.has_standing_of(new)
        || change.moves()
        || change.touches_template()
        || old.nominated != new.nominated
        || old.unplaced.is_some() != new.unplaced.is_some()
}

/// Unlike a drain, the Cluster Autoscaler goes by the owner's kind alone, whatever its API group.
fn passes_for_daemon(pod: &Pod) -> bool {
    let controller = pod.owner_references().iter().find(|owner| owner["controller"].is_true());
    controller.is_some_and(|owner| owner["kind"].text() == Kind::DaemonSet.name())
}

/// Whether the scheduler has given up on the pod, and a new node could help it.
fn wants_a_node(pod: &Pod) -> bool {
    pod.unplaced.is_some() && pod.nominated.is_none() && !passes_for_daemon(pod)
}

impl Watcher for Autoscalers {
    fn pod_changed(&mut self, change: &PodChange, store: &mut Store) {
        self.pods.pod_changed(change, store);
        if self.moves_nodes() && bears_on_nodes(change) {
            self.cloud.pod_changed(change);
            self.groups.pod_changed(change.pod(), store);
            self.karpenter.pod_changed(change, store);
        }
    }

    fn node_changed(&mut self, change: &NodeChange, store: &mut Store) {
        self.groups.wake(store);
        self.karpenter.node_changed(change.id, store);
    }

    fn object_changed(&mut self, change: &ObjectChange, store: &mut Store) {
        self.pods.object_changed(change, store);
        self.groups.object_changed(change, store);
        self.karpenter.object_changed(&change.id, &self.cloud, store);
    }
}

impl Autoscalers {
    /// A file has been loaded.
    pub fn begin(&mut self, store: &mut Store) {
        self.groups.begin(store);
        if store.cluster().objects(Kind::NodePool).next().is_some() {
            self.karpenter.read_pools(&self.cloud, store);
        }
    }

    /// The cloud's own settings have changed.
    pub fn reconsider(&mut self, store: &mut Store) {
        self.groups.wake(store);
        self.karpenter.read_pools(&self.cloud, store);
    }

    pub fn pool_fault(&self, pool: &Ref) -> Option<PoolRefusal> {
        self.karpenter.fault_of(pool)
    }

    pub fn has_refused(&self, pod: &Pod) -> bool {
        let was_refused = self.groups.has_refused(pod.id) || self.karpenter.has_refused(pod.id);
        was_refused && self.moves_nodes() && self.cloud.meant_for(pod).is_none()
    }

    pub fn alarm_rings(&mut self, alarm: Alarm, store: &mut Store) {
        let cloud = &mut self.cloud;
        match alarm {
            Alarm::Sync(autoscaler) => self.pods.sync(&autoscaler, store),
            Alarm::Boot(node) => cloud.boot(&node, store),
            Alarm::Scan => self.groups.scan(cloud, store),
            Alarm::Removal => self.groups.go_on_removing(cloud, store),
            Alarm::Batch => self.karpenter.provision(cloud, store),
            Alarm::Disruption => self.karpenter.disrupt(cloud, store),
            Alarm::Termination => self.karpenter.go_on_terminating(cloud, store),
        }
    }

    pub fn moves_nodes(&self) -> bool {
        self.groups.is_on() || self.karpenter.is_on()
    }

    pub fn is_in_motion(&self, store: &Store) -> bool {
        let may_order = self.groups.is_about_to_scan(store) || self.karpenter.has_open_batch();
        let mut waiting = store.cluster().unscheduled_pods();
        self.cloud.arrivals().next().is_some() || may_order && waiting.any(|pod| wants_a_node(pod))
    }

    pub fn fleets(&self, store: &Store) -> Vec<Fleet> {
        let mut fleets = self.groups.fleets(&self.cloud, store);
        fleets.extend(self.karpenter.fleets(&self.cloud));
        fleets
    }

    pub fn prospect(&self, pod: &Pod, store: &Store) -> Option<Prospect> {
        if !self.moves_nodes() || pod.node.is_some() {
            return None;
        }
        if let Some(arrival) = self.cloud.meant_for(pod) {
            return Some(Prospect::Coming(Box::new(arrival.clone())));
        }
        let indifference = if passes_for_daemon(pod) {
            Some(Indifference::Daemon)
        } else if pod.nominated.is_some() {
            Some(Indifference::Preempting)
        } else if pod.unplaced.is_none() {
            Some(Indifference::Untried)
        } else if self.karpenter.is_on() {
            self.karpenter.stopped_home(store).cloned().map(Indifference::Stopped)
        } else {
            self.groups.indifference_to(pod, store)
        };
        if let Some(indifference) = indifference {
            return Some(Prospect::Ignored(indifference));
        }
        let mut growths = self.groups.growths_for(pod, &self.cloud, store);
        growths.extend(self.karpenter.growths_for(pod, &self.cloud, store));
        Some(Prospect::Weighed(growths))
    }

    pub fn stay(&self, node: &Node, store: &Store) -> Option<Stay> {
        if let Some(arrival) = self.cloud.arrival(&node.spec.name) {
            return Some(Stay::Booting { until: arrival.due });
        }
        let stay = self.groups.stay(node, store).or_else(|| self.karpenter.stay(node.id, store))?;
        let is_paused = self.cloud.keeps_nodes && !matches!(stay, Stay::Leaving { .. });
        Some(if is_paused { Stay::Paused } else { stay })
    }
}
