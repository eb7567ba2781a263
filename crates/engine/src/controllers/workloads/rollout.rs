//! How far a rollout has come, and what it waits for.

use podyard_model::Ref;

use super::History;
use crate::controllers::{Task, WorkQueues};
use crate::{Cluster, Object, Pod, PodId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RolloutState {
    Complete,
    Progressing,
    Paused,
    /// Past its progress deadline.
    TimedOut,
}

#[derive(Clone, Debug)]
pub struct Rollout {
    pub state: RolloutState,
    pub desired: i64,
    /// The active pods of every revision.
    pub total: i64,
    pub updated: i64,
    pub available: i64,
    /// Set when an update can take no step until one of these comes up, and none of them will.
    pub blockers: Vec<PodId>,
}

/// A controller's own account of its rollout.
pub(crate) struct Update {
    pub desired: i64,
    pub tally: Tally,
    pub has_timed_out: bool,
    /// The sets that hold its pods, where it does not hold them itself.
    pub sets: Vec<Ref>,
    /// While an update is under way, the owner of the pods whose coming up lets it go on.
    pub awaited: Option<Ref>,
}

/// A workload's active pods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub total: i64,
    pub updated: i64,
    pub ready: i64,
    pub available: i64,
}

impl Tally {
    /// Of a DaemonSet or StatefulSet.
    pub fn of_members(owner: &Ref, history: &History, cluster: &Cluster) -> Tally {
        let family = cluster.family(owner);
        let updated = cluster.active_pods_of(owner).filter(|pod| history.is_updated(pod));
        Tally {
            total: family.size(),
            updated: updated.count() as i64,
            ready: family.ready,
            available: family.available,
        }
    }

    pub fn outdated(self) -> i64 {
        self.total - self.updated
    }

    /// Whether there are just the pods that are desired, all up to date and available.
    pub fn is_complete(self, desired: i64) -> bool {
        self.total == desired && self.updated == desired && self.available == desired
    }
}

impl Rollout {
    pub fn is_stuck(&self) -> bool {
        !self.blockers.is_empty()
    }

    pub(super) fn of(
        owner: &Object,
        update: Update,
        cluster: &Cluster,
        queues: &WorkQueues,
    ) -> Rollout {
        let is_paused = owner.workload().is_some_and(|workload| workload.is_paused);
        let state = if update.has_timed_out {
            RolloutState::TimedOut
        } else if update.tally.is_complete(update.desired) {
            RolloutState::Complete
        } else if is_paused {
            RolloutState::Paused
        } else {
            RolloutState::Progressing
        };
        let is_busy = |id: &Ref| {
            queues.has(&Task::Workload(id.clone())) || !cluster.family(id).terminating.is_empty()
        };
        let is_waiting = !is_paused && !is_busy(&owner.id) && !update.sets.iter().any(is_busy);
        let blockers = match &update.awaited {
            Some(awaited) if is_waiting => blockers_among(awaited, cluster),
            _ => Vec::new(),
        };
        let Tally { total, updated, available, .. } = update.tally;
        let desired = update.desired;
        Rollout { state, desired, total, updated, available, blockers }
    }
}

/// An owner's pods that are not available, if none of them ever will be.
fn blockers_among(owner: &Ref, cluster: &Cluster) -> Vec<PodId> {
    let mut blockers = Vec::new();
    for pod in cluster.active_pods_of(owner).filter(|pod| !pod.is_available) {
        if !is_blocked(pod) {
            return Vec::new();
        }
        blockers.push(pod.id);
    }
    blockers
}

/// Unschedulable, without its volume, or never ready.
fn is_blocked(pod: &Pod) -> bool {
    if pod.node.is_none() {
        return pod.unplaced.is_some() && pod.nominated.is_none();
    }
    pod.awaits_volume || pod.never_gets_ready()
}
