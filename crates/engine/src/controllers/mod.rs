//! kube-controller-manager. Each controller sleeps until something that it watches changes.
//!
//! A sync makes the next write that its object needs and says so, and is run until it has none.

mod adoption;
mod cron_job;
mod daemon_set;
mod daemon_status;
mod deployment;
mod garbage;
mod job;
mod node_lifecycle;
mod pod_control;
mod progress;
mod queue;
mod replica_set;
mod replica_sets;
mod restore;
mod revisions;
mod rollout;
mod stateful_set;
mod taint_eviction;
mod volumes;
mod watch;

use std::collections::VecDeque;
use std::sync::Arc;

pub use daemon_status::{DaemonCounts, DaemonFit, DaemonNode};
pub use job::{JobEnd, JobProgress};
pub use pod_control::Refusal;
use podyard_model::{Key, Kind, Millis, Name, Ref, SortedMap, SortedSet};
pub(crate) use progress::Headway;
pub use revisions::Revision;
pub use rollout::{Rollout, RolloutState};

use crate::timers::Timer;
use crate::{NodeId, PodId, World};

/// Whether a sync wrote something, and so must run again.
type Wrote = bool;

#[derive(Clone, Debug, Default)]
pub(crate) struct Controllers {
    queues: queue::Queues,
    memories: SortedMap<Ref, Arc<Memory>>,
    /// How many names each `generateName` has had.
    ordinals: SortedMap<Key, u64>,
    refusals: SortedMap<Ref, Refusal>,
    /// Rises when admission might answer otherwise, which outdates the admitted templates.
    admission_epoch: u64,
    orphan_sets: SortedSet<Ref>,
    garbage: garbage::Garbage,
    lifecycle: node_lifecycle::Lifecycle,
    /// When each pod's toleration of a NoExecute taint runs out.
    tolerating_until: SortedMap<PodId, Millis>,
    /// When a drain was first refused each pod.
    pub refused_drains: SortedMap<PodId, Millis>,
}

/// What a controller keeps about one workload.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    /// The object or the pods' labels changed, so what was derived from them is stale.
    must_review: bool,
    alarm: Option<Millis>,
    admitted: Option<pod_control::Admitted>,
    /// The pods that left and have no successor yet, each with its node.
    vacancies: VecDeque<(Option<NodeId>, Name)>,
    /// The pods to delete next in a scale-down, last first.
    condemned: Vec<PodId>,
    /// Until when a large set keeps that list, though its `replicas` change.
    condemned_until: Option<Millis>,
    daemons: daemon_set::Daemons,
    roster: stateful_set::Roster,
    pub history: revisions::History,
    pub progress: progress::Progress,
    pub job: JobProgress,
    pub last_scheduled: Option<Millis>,
    /// The latest scheduled time that has passed with no Job.
    overdue: Option<Millis>,
}

impl Controllers {
    pub fn next_due(&self) -> Option<Millis> {
        self.queues.next_due()
    }

    pub fn next_ordinal(&mut self, prefix: &Key) -> u64 {
        let count = self.ordinals.entry(prefix.clone()).or_default();
        *count += 1;
        *count - 1
    }

    pub fn recall(&self, owner: &Ref) -> Option<&Memory> {
        self.memories.get(owner).map(Arc::as_ref)
    }

    fn memory(&mut self, owner: &Ref) -> &mut Memory {
        Arc::make_mut(self.memories.entry(owner.clone()).or_default())
    }

    fn wake(&mut self, id: &Ref) {
        self.queues.add(id);
    }

    fn review(&mut self, owner: &Ref) {
        self.memory(owner).must_review = true;
        self.wake(owner);
    }
}

impl World {
    /// Runs one sync, and says whether any was due.
    pub(crate) fn run_a_controller(&mut self) -> bool {
        let Some(id) = self.controllers.queues.first(self.now) else { return false };
        let wrote = match id.kind {
            Kind::Pod => self.collect_garbage(),
            Kind::Namespace => self.offer_orphans(&id.key.name),
            Kind::Node => self.sync_node_taints(&id),
            Kind::PersistentVolume => self.sync_volume(&id),
            Kind::PersistentVolumeClaim => self.sync_claim(&id),
            _ => self.sync_workload(&id),
        };
        self.controllers.queues.done(&id, wrote, self.now);
        true
    }

    fn sync_workload(&mut self, id: &Ref) -> Wrote {
        let Some(object) = self.cluster.object(id).cloned() else { return false };
        let Some(workload) = object.workload() else { return false };
        if object.json["metadata"].has("deletionTimestamp") {
            return false;
        }
        let is_review = self.controllers.recall(id).is_some_and(|memory| memory.must_review);
        if is_review {
            self.claim_dependents(&object, workload);
            self.controllers.memory(id).must_review = false;
        }
        let refusals = self.controllers.refusals.get(id).map(|refusal| refusal.count);
        let wrote = match id.kind {
            Kind::Deployment | Kind::DeploymentConfig => self.sync_deployment(&object, workload),
            Kind::DaemonSet => self.sync_daemon_set(&object, workload, is_review),
            Kind::StatefulSet => self.sync_stateful_set(&object, workload, is_review),
            Kind::Job => self.sync_job(&object, workload, is_review),
            Kind::CronJob => self.sync_cron_job(&object, workload, is_review),
            _ => self.sync_replica_set(&object, workload),
        };
        if refusals.is_some()
            && refusals == self.controllers.refusals.get(id).map(|refusal| refusal.count)
        {
            self.controllers.refusals.remove(id);
        }
        wrote
    }

    /// Wakes a workload's controller at a later moment, unless an earlier alarm is set.
    fn set_alarm(&mut self, owner: &Ref, at: Millis) {
        let now = self.now;
        let alarm = &mut self.controllers.memory(owner).alarm;
        if alarm.is_none_or(|set| set <= now || at < set) {
            *alarm = Some(at);
            self.timers.set(at, Timer::Wake(owner.clone()));
        }
    }

    pub(crate) fn alarm_rings(&mut self, owner: &Ref) {
        self.controllers.wake(owner);
    }
}

/// The name under which a kind's controller writes events.
fn source(kind: Kind) -> &'static str {
    match kind {
        Kind::ReplicaSet => "replicaset-controller",
        Kind::ReplicationController => "replication-controller",
        Kind::Deployment => "deployment-controller",
        Kind::DeploymentConfig => "deploymentconfig-controller",
        Kind::StatefulSet => "statefulset-controller",
        Kind::DaemonSet => "daemonset-controller",
        Kind::Job => "job-controller",
        Kind::CronJob => "cronjob-controller",
        _ => "persistentvolume-controller",
    }
}
