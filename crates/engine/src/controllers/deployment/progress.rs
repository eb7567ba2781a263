//! Whether a rollout is getting anywhere: the Progressing and Available conditions.

use podyard_model::{Json, Kind, Millis};

use super::scaling::Bounds;
use super::sets::Sets;
use crate::clock::Clock;
use crate::controllers::workloads::{SyncContext, Tally};

/// The states of the Progressing condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Headway {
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
    const ALL: [Headway; 7] = [
        Headway::Created,
        Headway::Moving,
        Headway::Complete,
        Headway::TimedOut,
        Headway::Paused,
        Headway::Resumed,
        Headway::Refused,
    ];

    pub fn status(self) -> &'static str {
        match self {
            Headway::Created | Headway::Moving | Headway::Complete => "True",
            Headway::TimedOut | Headway::Refused => "False",
            Headway::Paused | Headway::Resumed => "Unknown",
        }
    }

    /// As a Deployment words it.
    pub fn reason(self) -> &'static str {
        match self {
            Headway::Created => "NewReplicaSetCreated",
            Headway::Moving => "ReplicaSetUpdated",
            Headway::Complete => "NewReplicaSetAvailable",
            Headway::TimedOut => "ProgressDeadlineExceeded",
            Headway::Paused => "DeploymentPaused",
            Headway::Resumed => "DeploymentResumed",
            Headway::Refused => "ReplicaSetCreateError",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Progress {
    pub headway: Headway,
    pub updated_at: Millis,
    /// When the Progressing condition last changed its status.
    pub turned_at: Millis,
    /// Whether enough pods are available.
    pub is_available: bool,
    pub availability_turned_at: Millis,
    /// The pods and the generation at the last sync that went through.
    pub seen: Option<Tally>,
    pub observed_generation: Option<i64>,
}

impl Progress {
    /// From the status that an owner came with, which may be null.
    pub fn recorded(status: &Json, clock: Clock) -> Progress {
        let condition = |kind: &str| status.condition(kind).cloned().unwrap_or_default();
        let moment = |timestamp: &Json| clock.moment(timestamp).unwrap_or(clock.now);
        let progressing = condition("Progressing");
        let available = condition("Available");
        let reason = progressing["reason"].text().replace("ReplicationController", "ReplicaSet");
        let headway = Headway::ALL.into_iter().find(|headway| headway.reason() == reason);
        Progress {
            headway: headway.unwrap_or(Headway::Created),
            updated_at: moment(&progressing["lastUpdateTime"]),
            turned_at: moment(&progressing["lastTransitionTime"]),
            is_available: available["status"].text() == "True",
            availability_turned_at: moment(&available["lastTransitionTime"]),
            seen: None,
            observed_generation: None,
        }
    }

    pub fn note(&mut self, headway: Headway, now: Millis) {
        if self.headway.status() != headway.status() {
            self.turned_at = now;
        }
        self.headway = headway;
        self.updated_at = now;
    }

    /// Brings the conditions up to date. A rollout times out after `deadline` with no progress.
    pub fn track(&mut self, sets: &Sets, deadline: Millis, cx: &mut SyncContext) {
        let now = cx.now();
        let tally = sets.tally(cx.cluster());
        let is_available = tally.available >= Bounds::of(cx.object).least_available;
        if is_available != self.is_available {
            self.is_available = is_available;
            self.availability_turned_at = now;
        }
        let next = if has_fallen_back(sets, cx) {
            Some(Headway::TimedOut)
        } else {
            self.next_headway(tally, deadline, cx)
        };
        self.seen = Some(tally);
        self.observed_generation = Some(cx.object.generation());
        if let Some(next) = next
            && (next != self.headway || next == Headway::Moving)
        {
            self.note(next, now);
        }
        if matches!(self.headway, Headway::Created | Headway::Moving | Headway::Resumed) {
            cx.set_alarm((self.updated_at + deadline).max(now + 1));
        }
    }

    /// `None` if there is nothing new to say.
    fn next_headway(&self, tally: Tally, deadline: Millis, cx: &SyncContext) -> Option<Headway> {
        let before = self.headway;
        if cx.workload.is_paused {
            return (before != Headway::TimedOut).then_some(Headway::Paused);
        }
        // Once complete, later trouble is no rollout's.
        if before == Headway::Complete && tally.outdated() == 0 {
            return None;
        }
        if tally.is_complete(cx.workload.replicas) {
            return Some(Headway::Complete);
        }
        let starts_anew = matches!(before, Headway::Complete | Headway::Refused);
        if starts_anew || self.seen.is_some_and(|seen| has_moved(seen, tally)) {
            return Some(Headway::Moving);
        }
        if before == Headway::Paused {
            return Some(Headway::Resumed);
        }
        (cx.now() >= self.updated_at + deadline).then_some(Headway::TimedOut)
    }
}

fn has_moved(before: Tally, after: Tally) -> bool {
    after.updated > before.updated
        || after.outdated() < before.outdated()
        || after.ready > before.ready
        || after.available > before.available
}

/// Whether a DeploymentConfig runs an earlier version than its last, which failed.
fn has_fallen_back(sets: &Sets, cx: &SyncContext) -> bool {
    cx.object.id.kind == Kind::DeploymentConfig
        && sets.new.as_ref().is_some_and(|new| new.revision() < sets.latest_revision())
}
