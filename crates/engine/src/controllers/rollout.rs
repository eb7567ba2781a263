//! How far a rollout has come, and what it waits for.

use podyard_model::{Kind, Ref};

use super::Headway;
use super::progress::Tally;
use crate::{Containers, Object, Pod, PodId, World};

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
    pub revision: i64,
    pub desired: i64,
    /// The active pods of every revision.
    pub total: i64,
    pub updated: i64,
    pub ready: i64,
    pub available: i64,
    /// Set when an update can take no step until one of these comes up, and none of them will.
    pub blockers: Vec<PodId>,
}

impl Rollout {
    pub fn is_stuck(&self) -> bool {
        !self.blockers.is_empty()
    }
}

/// Unschedulable, or never ready.
fn is_blocked(pod: &Pod) -> bool {
    let life = &pod.template.life;
    match pod.containers {
        _ if pod.node.is_none() => pod.unplaced.is_some() && pod.nominated.is_none(),
        Containers::Absent | Containers::Creating => false,
        Containers::Recorded => !pod.is_ready(),
        _ => life
            .ready_after
            .is_none_or(|ready| life.exits_after.is_some_and(|(runs, _)| runs < ready)),
    }
}

impl World {
    /// `None` for anything but a Deployment, DeploymentConfig, DaemonSet or StatefulSet.
    pub fn rollout(&self, id: &Ref) -> Option<Rollout> {
        let (owner, memory) = (self.cluster.object(id)?, self.controllers.recall(id)?);
        let workload = owner.workload()?;
        // `families` hold all the pods, and `awaited` those whose coming up lets the update go on.
        let (desired, tally, families, awaited, is_update) = match id.kind {
            Kind::Deployment | Kind::DeploymentConfig => {
                let sets = self.sets_of(owner);
                let is_update =
                    !sets.old.is_empty() && memory.progress.headway != Headway::Complete;
                let families: Vec<Ref> = sets.all().map(|set| set.id.clone()).collect();
                (
                    workload.replicas,
                    self.tally(&sets),
                    families,
                    sets.new.map(|new| new.id.clone()),
                    is_update,
                )
            }
            Kind::DaemonSet | Kind::StatefulSet => {
                let (desired, tally) = self.tally_members(owner);
                let history = &memory.history;
                let is_update = tally.updated < tally.total
                    || id.kind == Kind::StatefulSet && history.current != history.latest;
                (
                    desired,
                    tally,
                    vec![id.clone()],
                    Some(id.clone()),
                    is_update
                        && workload.is_rolling
                        && !(id.kind == Kind::StatefulSet && memory.roster.is_rolled_out(owner)),
                )
            }
            _ => return None,
        };
        let Tally { total, updated, ready, available } = tally;
        let state = match memory.progress.headway {
            Headway::TimedOut => RolloutState::TimedOut,
            _ if [total, updated, available] == [desired; 3] => RolloutState::Complete,
            _ if workload.is_paused => RolloutState::Paused,
            _ => RolloutState::Progressing,
        };
        let is_busy = |id: &Ref| {
            self.controllers.queues.has(id) || !self.cluster.family(id).terminating.is_empty()
        };
        let mut blockers = Vec::new();
        if let Some(awaited) = awaited.filter(|_| {
            is_update && !workload.is_paused && !families.iter().chain([id]).any(is_busy)
        }) {
            let waiting: Vec<_> = self
                .cluster
                .resolve(&self.cluster.family(&awaited).active)
                .filter(|pod| !pod.is_available)
                .collect();
            if waiting.iter().all(|pod| is_blocked(pod)) {
                blockers = waiting.into_iter().map(|pod| pod.id).collect();
            }
        }
        Some(Rollout {
            state,
            revision: self.latest_revision(id),
            desired,
            total,
            updated,
            ready,
            available,
            blockers,
        })
    }

    /// What a DaemonSet or StatefulSet wants, and its active pods.
    fn tally_members(&self, owner: &Object) -> (i64, Tally) {
        let family = self.cluster.family(&owner.id);
        let history = self.controllers.recall(&owner.id).map(|memory| &memory.history);
        let updated = self
            .cluster
            .resolve(&family.active)
            .filter(|pod| history.is_some_and(|history| history.is_updated(pod)))
            .count() as i64;
        let desired = if owner.id.kind == Kind::DaemonSet {
            self.daemon_counts(&owner.id).desired
        } else {
            owner.replicas()
        };
        (
            desired,
            Tally {
                total: family.size(),
                updated,
                ready: family.ready,
                available: family.available,
            },
        )
    }
}
