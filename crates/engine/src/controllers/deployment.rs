//! Deployments and DeploymentConfigs: moving replicas from old sets to the new one.

use std::cmp::Reverse;

use podyard_model::{Kind, Order, Workload};

use super::replica_sets::{
    DESIRED_REPLICAS, MAX_REPLICAS, PHASE, Sets, fenceposts, number_in, revision_of,
};
use super::{Headway, Wrote};
use crate::{Object, World};

impl World {
    pub(super) fn sync_deployment(&mut self, owner: &Object, workload: &Workload) -> Wrote {
        let sets = self.sets_of(owner);
        self.work += sets.old.len() as u64;
        let was_scaled = |set: &Object| {
            set.replicas() > 0
                && number_in(set, DESIRED_REPLICAS)
                    .is_some_and(|desired| desired != workload.replicas)
        };
        let refusals = |world: &World| world.refusal_of(&owner.id).map(|refusal| refusal.count);
        let refusals_before = refusals(self);
        let wrote = self.refresh_new_set(owner, &sets)
            || (workload.is_paused || sets.all().any(|set| was_scaled(set)))
                && self.scale_sets(owner, workload, &sets)
            || !workload.is_paused
                && if workload.is_rolling {
                    self.roll(owner, workload, &sets)
                } else {
                    self.recreate(owner, workload, &sets)
                };
        if wrote {
            return true;
        }
        if refusals(self) != refusals_before {
            self.note_headway(&owner.id, Headway::Refused);
            return false;
        }
        match self.track_progress(owner, workload, &sets) {
            Headway::Complete | Headway::Paused => self.prune_sets(owner, &sets),
            Headway::TimedOut => self.give_up(&sets),
            _ => false,
        }
    }

    fn roll(&mut self, owner: &Object, workload: &Workload, sets: &Sets) -> Wrote {
        let (surge, unavailable) = fenceposts(workload);
        let room = (workload.replicas + surge - sets.asked()).max(0);
        let Some(new) = &sets.new else {
            return self.create_set(owner, workload, sets, room.min(workload.replicas));
        };
        let grown = (new.replicas() + room).min(workload.replicas);
        if grown != new.replicas() {
            return self.scale_set(owner, workload, new, grown);
        }
        // A set's own controller may still be deleting, and those pods are as good as gone.
        let available = |set: &Object| self.cluster.family(&set.id).available.min(set.replicas());
        let least = workload.replicas - unavailable;
        let removable = sets.asked() - least - (new.replicas() - available(new));
        let spare = sets.all().map(|set| available(set)).sum::<i64>() - least;
        let unhealthy =
            sets.old.iter().map(|set| (set, removable.min(set.replicas() - available(set))));
        let healthy = sets.old.iter().map(|set| (set, removable.min(spare).min(set.replicas())));
        let cut = unhealthy.chain(healthy).find(|(_, cut)| *cut > 0);
        cut.is_some_and(|(set, cut)| self.scale_set(owner, workload, set, set.replicas() - cut))
    }

    fn recreate(&mut self, owner: &Object, workload: &Workload, sets: &Sets) -> Wrote {
        if let Some(old) = sets.old.iter().find(|set| set.replicas() > 0) {
            return self.scale_set(owner, workload, old, 0);
        }
        let mut families = sets.old.iter().map(|set| self.cluster.family(&set.id));
        if families.any(|family| !family.active.is_empty() || !family.terminating.is_empty()) {
            return false;
        }
        match &sets.new {
            Some(new) => {
                new.replicas() != workload.replicas
                    && self.scale_set(owner, workload, new, workload.replicas)
            }
            None => self.create_set(owner, workload, sets, workload.replicas),
        }
    }

    /// Follows a change of `replicas` without moving the rollout on: each set keeps its share.
    fn scale_sets(&mut self, owner: &Object, workload: &Workload, sets: &Sets) -> Wrote {
        let mut active: Vec<_> = sets.all().filter(|set| set.replicas() > 0).collect();
        let wanted = workload.replicas;
        if active.len() <= 1 {
            let only = active.pop().or(sets.all().last());
            return only.is_some_and(|set| self.scale_set(owner, workload, set, wanted));
        }
        let is_saturated = |new: &Object| {
            [
                Some(new.replicas()),
                number_in(new, DESIRED_REPLICAS),
                Some(self.cluster.family(&new.id).available),
            ] == [Some(wanted); 3]
        };
        if sets.new.as_deref().is_some_and(is_saturated) {
            return sets
                .old
                .iter()
                .any(|old| old.replicas() > 0 && self.scale_set(owner, workload, old, 0));
        }
        if !workload.is_rolling {
            return false;
        }
        let most = if wanted > 0 { wanted + fenceposts(workload).0 } else { 0 };
        let to_add = most - sets.asked();
        active.order_by_key(|set| {
            (
                Reverse(set.replicas()),
                set.created.saturating_mul(-to_add.signum()),
                set.serial as i64 * -to_add.signum(),
            )
        });
        let mut left = to_add;
        let mut sizes = Vec::new();
        for set in &active {
            let before =
                number_in(set, MAX_REPLICAS).filter(|most| *most > 0).unwrap_or(sets.asked());
            let fair = (2 * set.replicas() * most + before) / (2 * before) - set.replicas();
            let share = if left == 0 {
                0
            } else if to_add > 0 {
                fair.min(left)
            } else {
                fair.max(left)
            };
            left -= share;
            sizes.push(set.replicas() + share);
        }
        sizes[0] = (sizes[0] + left).max(0);
        let mut wrote = false;
        for (set, size) in active.into_iter().zip(sizes) {
            wrote |= self.scale_set(owner, workload, set, size);
        }
        wrote
    }

    fn prune_sets(&mut self, owner: &Object, sets: &Sets) -> Wrote {
        let kept = owner
            .json
            .at("spec.revisionHistoryLimit")
            .int()
            .and_then(|limit| usize::try_from(limit).ok());
        let mut old: Vec<_> = sets.old.iter().collect();
        old.order_by_key(|set| revision_of(set));
        old.truncate(old.len().saturating_sub(kept.unwrap_or(usize::MAX)));
        // A DeploymentConfig would deploy its failed version again if it forgot that controller.
        let is_needed = |set: &Object| revision_of(set) == sets.latest_revision();
        let spent = old.into_iter().find(|set| {
            set.replicas() == 0 && self.cluster.family(&set.id).size() == 0 && !is_needed(set)
        });
        spent.inspect(|set| self.delete_object(&set.id, false)).is_some()
    }

    /// A DeploymentConfig that runs out of time returns to its previous version.
    fn give_up(&mut self, sets: &Sets) -> Wrote {
        let is_latest = |new: &&std::sync::Arc<Object>| {
            revision_of(new) == sets.latest_revision() && !sets.old.is_empty()
        };
        let failing = sets.new.as_ref().filter(is_latest).filter(|new| {
            new.id.kind == Kind::ReplicationController && new.annotation(PHASE).text() != "Failed"
        });
        failing
            .inspect(|new| {
                self.edit(&new.id, |json| {
                    json.at_mut("metadata.annotations")[PHASE] = "Failed".into()
                })
            })
            .is_some()
    }
}
