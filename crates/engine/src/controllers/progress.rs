//! Whether a Deployment's rollout is getting anywhere: its Progressing and Available conditions.

use podyard_model::clock::seconds;
use podyard_model::{Kind, Millis, Ref, Workload};

use super::replica_sets::{Sets, fenceposts, revision_of};
use crate::{Object, World};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Headway {
    #[default]
    Created,
    Moving,
    Complete,
    TimedOut,
    Paused,
    Resumed,
    /// Admission refuses the new set.
    Refused,
}

impl Headway {
    pub const ALL: [Headway; 7] = [
        Headway::Created,
        Headway::Moving,
        Headway::Complete,
        Headway::TimedOut,
        Headway::Paused,
        Headway::Resumed,
        Headway::Refused,
    ];

    /// The status and the reason of the Progressing condition.
    pub fn condition(self) -> (&'static str, &'static str) {
        match self {
            Headway::Created => ("True", "NewReplicaSetCreated"),
            Headway::Moving => ("True", "ReplicaSetUpdated"),
            Headway::Complete => ("True", "NewReplicaSetAvailable"),
            Headway::TimedOut => ("False", "ProgressDeadlineExceeded"),
            Headway::Paused => ("Unknown", "DeploymentPaused"),
            Headway::Resumed => ("Unknown", "DeploymentResumed"),
            Headway::Refused => ("False", "ReplicaSetCreateError"),
        }
    }
}

/// The active pods of all of an owner's sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally {
    pub total: i64,
    pub updated: i64,
    pub ready: i64,
    pub available: i64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    pub headway: Headway,
    pub updated_at: Millis,
    /// When the Progressing condition last changed its status.
    pub turned_at: Millis,
    /// Whether enough pods are available, and since when.
    pub availability: (bool, Millis),
    /// The pods and the generation at the last sync that went through.
    pub seen: Option<Tally>,
    pub observed_generation: Option<i64>,
}

impl World {
    pub(crate) fn tally(&self, sets: &Sets) -> Tally {
        let mut tally = Tally {
            updated: sets.new.as_ref().map_or(0, |new| self.cluster.family(&new.id).size()),
            ..Tally::default()
        };
        for family in sets.all().map(|set| self.cluster.family(&set.id)) {
            tally.total += family.size();
            tally.ready += family.ready;
            tally.available += family.available;
        }
        tally
    }

    pub(super) fn note_headway(&mut self, owner: &Ref, headway: Headway) {
        let progress = &mut self.controllers.memory(owner).progress;
        if progress.headway.condition().0 != headway.condition().0 {
            progress.turned_at = self.now;
        }
        (progress.headway, progress.updated_at) = (headway, self.now);
    }

    pub(super) fn track_progress(
        &mut self,
        owner: &Object,
        workload: &Workload,
        sets: &Sets,
    ) -> Headway {
        let (now, tally) = (self.now, self.tally(sets));
        let progress = &mut self.controllers.memory(&owner.id).progress;
        let is_available = tally.available >= workload.replicas - fenceposts(workload).1;
        if is_available != progress.availability.0 {
            progress.availability = (is_available, now);
        }
        progress.observed_generation = Some(owner.generation());
        let seen = progress.seen.replace(tally).unwrap_or(tally);
        let has_moved = tally.updated > seen.updated
            || tally.total - tally.updated < seen.total - seen.updated
            || tally.ready > seen.ready
            || tally.available > seen.available;
        let strategy = owner.json.at("spec.strategy");
        let timeout = [
            owner.json.at("spec.progressDeadlineSeconds"),
            strategy.at("rollingParams.timeoutSeconds"),
            strategy.at("recreateParams.timeoutSeconds"),
        ];
        let allowed = seconds(timeout.into_iter().find_map(|limit| limit.int()).unwrap_or(600));
        let has_fallen_back = owner.id.kind == Kind::DeploymentConfig
            && sets.new.as_ref().is_some_and(|new| revision_of(new) < sets.latest_revision());
        let before = progress.headway;
        let next = match before {
            _ if has_fallen_back => Some(Headway::TimedOut),
            Headway::TimedOut if workload.is_paused => None,
            _ if workload.is_paused => Some(Headway::Paused),
            // Once complete, later trouble is no rollout's.
            Headway::Complete if tally.total == tally.updated => None,
            _ if [tally.total, tally.updated, tally.available] == [workload.replicas; 3] => {
                Some(Headway::Complete)
            }
            Headway::Complete | Headway::Refused => Some(Headway::Moving),
            _ if has_moved => Some(Headway::Moving),
            Headway::Paused => Some(Headway::Resumed),
            _ => (now >= progress.updated_at + allowed).then_some(Headway::TimedOut),
        };
        if let Some(next) = next.filter(|next| *next != before || *next == Headway::Moving) {
            self.note_headway(&owner.id, next);
        }
        let Progress { headway, updated_at, .. } = self.controllers.memory(&owner.id).progress;
        if matches!(headway, Headway::Created | Headway::Moving | Headway::Resumed) {
            self.set_alarm(&owner.id, (updated_at + allowed).max(now + 1));
        }
        headway
    }
}
