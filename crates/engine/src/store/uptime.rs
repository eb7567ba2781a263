//! How many pods of each workload have been ready, write by write.
//!
//! A dip may last no time at all, so no sampling would do.

use podyard_model::{Kind, Millis, Name, Ref, SortedMap};

use super::Store;
use crate::{Object, Phase, Pod};

/// The ready pods of a workload, or of a pod that has none, since it was first touched.
#[derive(Clone, Debug)]
pub struct Uptime {
    pub before: i64,
    pub lowest: i64,
    pub ready: i64,
    /// When `ready` last changed.
    pub changed_at: Millis,
    /// The loss that took it to its lowest.
    pub fall: Option<Loss>,
    /// Up to `changed_at`.
    at_zero: Millis,
}

/// A pod stopped being ready.
#[derive(Clone, Debug)]
pub struct Loss {
    pub at: Millis,
    pub pod: Name,
    pub node: Name,
    pub cause: LossCause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LossCause {
    NodeLost,
    /// By a drain, the descheduler, preemption, a taint or a kubelet.
    Evicted,
    Deleted,
    /// Its containers exited.
    Stopped,
}

impl Uptime {
    pub fn time_at_zero(&self, now: Millis) -> Millis {
        if self.ready == 0 { self.at_zero + now - self.changed_at } else { self.at_zero }
    }

    fn starting_at(ready: i64, now: Millis) -> Uptime {
        Uptime { before: ready, lowest: ready, ready, changed_at: now, fall: None, at_zero: 0 }
    }

    fn change_to(&mut self, ready: i64, now: Millis, loss: Option<Loss>) {
        self.at_zero = self.time_at_zero(now);
        self.ready = ready;
        self.changed_at = now;
        if ready < self.lowest {
            self.lowest = ready;
            self.fall = loss;
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Uptimes {
    touched: SortedMap<Ref, Uptime>,
    /// Until then the cluster is coming up, and only a loss touches a workload.
    is_set_up: bool,
}

fn serves(pod: &Pod) -> bool {
    pod.is_active() && pod.is_ready()
}

fn cause_of_loss(after: Option<&Pod>) -> LossCause {
    match after {
        Some(pod) if pod.seems_ready => LossCause::NodeLost,
        Some(pod) if pod.disruption.is_some() => LossCause::Evicted,
        Some(pod) if !pod.is_terminating() => LossCause::Stopped,
        _ => LossCause::Deleted,
    }
}

impl Store {
    pub fn uptimes(&self) -> &SortedMap<Ref, Uptime> {
        &self.uptimes.touched
    }

    pub fn note_set_up(&mut self) {
        self.uptimes.is_set_up = true;
    }

    pub fn forget_uptimes(&mut self) {
        self.uptimes.touched.clear();
    }

    /// Follows a write to a pod, which the cluster already shows.
    pub(super) fn count_pod(&mut self, before: Option<&Pod>, after: Option<&Pod>) {
        let Some(pod) = after.or(before) else { return };
        let gain = i64::from(after.is_some_and(serves)) - i64::from(before.is_some_and(serves));
        let is_new = before.is_none();
        if gain == 0 && !is_new {
            return;
        }
        let may_touch = gain < 0 || self.uptimes.is_set_up;
        if !may_touch && self.uptimes.touched.is_empty() {
            return;
        }
        let Some(workload) = self.counted_under(pod) else { return };
        if !may_touch && !self.uptimes.touched.contains_key(&workload) {
            return;
        }
        if gain == 0 && workload.kind != Kind::Pod && self.uptimes.touched.contains_key(&workload) {
            return;
        }
        if workload.kind == Kind::Pod && pod.phase == Phase::Succeeded && !pod.is_terminating() {
            self.uptimes.touched.remove(&workload);
            return;
        }
        let now = self.now();
        let ready = self.cluster.ready_pods(&workload);
        let loss = (gain < 0).then(|| Loss {
            at: now,
            pod: pod.key.name.clone(),
            node: self.cluster.node_name_of(pod).cloned().unwrap_or_default(),
            cause: cause_of_loss(after),
        });
        let uptime = self.uptimes.touched.entry(workload);
        let uptime = uptime.or_insert(Uptime::starting_at(ready - gain, now));
        if gain != 0 {
            uptime.change_to(ready, now, loss);
        }
    }

    /// `None` for a pod that is meant to end, or that goes with its deleted owner.
    fn counted_under(&self, pod: &Pod) -> Option<Ref> {
        match &pod.owner {
            _ if pod.runs_from_file() => Some(pod.reference()),
            Some(owner) if owner.kind == Kind::Job => None,
            Some(owner) => Some(self.cluster.top_owner(owner).clone()),
            None if pod.has_lost_its_owner() => None,
            None => Some(pod.reference()),
        }
    }

    /// A new spec touches a workload, though no pod may come of it.
    pub(super) fn count_workload(&mut self, id: &Ref, old: Option<&Object>, new: Option<&Object>) {
        let Some(new) = new else {
            self.uptimes.touched.remove(id);
            return;
        };
        let has_new_spec = old.is_none_or(|old| old.generation() != new.generation());
        let is_batch = matches!(id.kind, Kind::Job | Kind::CronJob);
        if self.uptimes.is_set_up && has_new_spec && !is_batch && self.cluster.top_owner(id) == id {
            let uptime = Uptime::starting_at(self.cluster.ready_pods(id), self.now());
            self.uptimes.touched.entry(id.clone()).or_insert(uptime);
        }
    }
}
