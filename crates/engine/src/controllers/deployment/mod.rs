//! Deployments and DeploymentConfigs: moving replicas from old sets to the new one.

mod new_set;
mod progress;
mod restore;
mod scaling;
mod sets;
mod status;

use podyard_model::{Feature, Json, Kind, Order, Ref};
use progress::{Headway, Progress};
pub(super) use restore::restore_sets;
use scaling::{Bounds, scale_set};
use sets::Sets;

use super::Wrote;
use super::workloads::{Adoption, Controller, MemberChange, StatusContext, SyncContext, Update};
use crate::clock::Clock;
use crate::cluster::revisions::CONFIG_NAME;
use crate::{Deletion, Object};

#[derive(Clone, Debug)]
pub(super) struct DeploymentController {
    progress: Progress,
}

impl Controller for DeploymentController {
    fn adopt(&self, adoption: &mut Adoption) {
        let owner = adoption.owner;
        if owner.id.kind == Kind::Deployment {
            let selector = &adoption.workload.selector;
            adoption.claim_sets(Kind::ReplicaSet, |set| selector.matches(&set.labels));
        } else {
            adoption.claim_sets(Kind::ReplicationController, |set| {
                set.labels.get(CONFIG_NAME) == Some(&owner.id.key.name)
            });
        }
    }

    fn review(&mut self, _cx: &mut SyncContext) {}

    fn sync(&mut self, cx: &mut SyncContext) -> Wrote {
        let Some(rollout) = cx.object.view.rollout() else { return false };
        let sets = Sets::of(cx.object, cx.cluster());
        cx.store.charge(sets.old.len());
        if self.take_step(&sets, cx) {
            return true;
        }
        if cx.was_refused() {
            self.progress.note(Headway::Refused, cx.now());
            return false;
        }
        self.progress.track(&sets, rollout.deadline, cx);
        match self.progress.headway {
            Headway::Complete | Headway::Paused => prune_sets(&sets, rollout.history_limit, cx),
            Headway::TimedOut => give_up(&sets, cx),
            Headway::Created | Headway::Moving | Headway::Resumed | Headway::Refused => false,
        }
    }

    fn status(&self, cx: &StatusContext) -> Json {
        status::status(&self.progress, cx)
    }

    fn update(&self, cx: &StatusContext) -> Option<Update> {
        let sets = Sets::of(cx.object, cx.cluster());
        let is_updating = !sets.old.is_empty() && self.progress.headway != Headway::Complete;
        let new_set = sets.new.as_ref().map(|new| new.id.clone());
        Some(Update {
            desired: cx.object.replicas(),
            tally: sets.tally(cx.cluster()),
            has_timed_out: self.progress.headway == Headway::TimedOut,
            sets: sets.all().map(|set| set.id.clone()).collect(),
            awaited: if is_updating { new_set } else { None },
        })
    }

    /// Under Recreate, upstream listens only for the last pod of all to stop. So a Deployment that
    /// already has new pods does not scale up until something else wakes it, such as its progress
    /// deadline.
    fn watches_grandchild(&self, own_id: &Ref, change: &MemberChange) -> bool {
        let has_stopped = !change.is_member() && change.pod.is_terminating();
        let hears_through_status = change.store.release().has(Feature::TerminatingReplicas);
        if !has_stopped || hears_through_status || own_id.kind != Kind::Deployment {
            return true;
        }
        let cluster = change.store.cluster();
        cluster.object(own_id).is_some_and(|owner| owner.view.is_rolling())
            || cluster.children(own_id).all(|set| cluster.family(&set.id).size() == 0)
    }
}

impl DeploymentController {
    pub fn new(status: &Json, clock: Clock) -> DeploymentController {
        DeploymentController { progress: Progress::recorded(status, clock) }
    }

    fn take_step(&mut self, sets: &Sets, cx: &mut SyncContext) -> Wrote {
        if new_set::refresh(sets, cx) {
            return true;
        }
        let is_paused = cx.workload.is_paused;
        let was_scaled = scaling::was_scaled(sets, cx.workload.replicas);
        if (is_paused || was_scaled) && scaling::follow_replicas(sets, cx) {
            return true;
        }
        if is_paused {
            false
        } else if cx.object.view.is_rolling() {
            self.roll(sets, cx)
        } else {
            self.recreate(sets, cx)
        }
    }

    fn roll(&mut self, sets: &Sets, cx: &mut SyncContext) -> Wrote {
        let wanted = cx.workload.replicas;
        let bounds = Bounds::of(cx.object);
        let room = (bounds.most - sets.asked()).max(0);
        let Some(new) = &sets.new else {
            return self.create_set(sets, room.min(wanted), cx);
        };
        let grown = (new.replicas() + room).min(wanted);
        if grown != new.replicas() {
            return scale_set(new, grown, cx);
        }
        shrink_old_set(sets, new, bounds, cx)
    }

    fn recreate(&mut self, sets: &Sets, cx: &mut SyncContext) -> Wrote {
        if let Some(old) = sets.old.iter().find(|set| set.replicas() > 0) {
            return scale_set(old, 0, cx);
        }
        for old in &sets.old {
            let family = cx.cluster().family(&old.id);
            if !family.active.is_empty() || !family.terminating.is_empty() {
                return false;
            }
        }
        let wanted = cx.workload.replicas;
        match &sets.new {
            Some(new) if new.replicas() == wanted => false,
            Some(new) => scale_set(new, wanted, cx),
            None => self.create_set(sets, wanted, cx),
        }
    }

    fn create_set(&mut self, sets: &Sets, replicas: i64, cx: &mut SyncContext) -> Wrote {
        let wrote = new_set::create(sets, replicas, cx);
        if wrote {
            self.progress.note(Headway::Created, cx.now());
        }
        wrote
    }
}

/// Takes replicas from one old set: first those that are not available anyway.
fn shrink_old_set(sets: &Sets, new: &Object, bounds: Bounds, cx: &mut SyncContext) -> Wrote {
    let cluster = cx.cluster();
    // A set's own controller may still be deleting, and those pods are as good as gone.
    let available = |set: &Object| cluster.family(&set.id).available.min(set.replicas());
    let unavailable = |set: &Object| set.replicas() - available(set);
    let removable = sets.asked() - bounds.least_available - unavailable(new);
    for set in &sets.old {
        let cut = removable.min(unavailable(set));
        if cut > 0 {
            return scale_set(set, set.replicas() - cut, cx);
        }
    }
    let spare = sets.all().map(|set| available(set)).sum::<i64>() - bounds.least_available;
    for set in &sets.old {
        let cut = removable.min(spare).min(set.replicas());
        if cut > 0 {
            return scale_set(set, set.replicas() - cut, cx);
        }
    }
    false
}

/// Deletes one empty set that is past the history limit.
fn prune_sets(sets: &Sets, limit: Option<usize>, cx: &mut SyncContext) -> Wrote {
    let Some(limit) = limit else { return false };
    let mut old: Vec<_> = sets.old.iter().filter(|set| !set.is_terminating()).collect();
    old.order_by_key(|set| set.revision());
    old.truncate(old.len().saturating_sub(limit));
    for set in old {
        let is_empty = set.replicas() == 0 && cx.cluster().family(&set.id).size() == 0;
        // A DeploymentConfig would deploy its failed version again if it forgot that controller.
        if is_empty && set.revision() != sets.latest_revision() {
            cx.store.delete(&set.id, Deletion::default());
            return true;
        }
    }
    false
}

/// A DeploymentConfig that runs out of time returns to its previous version.
fn give_up(sets: &Sets, cx: &mut SyncContext) -> Wrote {
    let Some(new) = &sets.new else { return false };
    let gives_up = new.id.kind == Kind::ReplicationController
        && new.revision() == sets.latest_revision()
        && !sets.old.is_empty()
        && !sets::has_failed(new);
    if gives_up {
        cx.store.edit(&new.id, sets::mark_failed);
    }
    gives_up
}
