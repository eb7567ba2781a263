//! Scaling an owner's sets, and following a change of its `replicas`.

use std::cmp::Reverse;

use podyard_model::{Feature, Json, Kind, Order, Ref, obj};

use super::sets::Sets;
use crate::Object;
use crate::controllers::Wrote;
use crate::controllers::workloads::SyncContext;

const DESIRED_REPLICAS: &str = "deployment.kubernetes.io/desired-replicas";
const MAX_REPLICAS: &str = "deployment.kubernetes.io/max-replicas";

/// How far a rollout may go above and below `replicas`.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub most: i64,
    pub least_available: i64,
}

impl Bounds {
    pub fn of(owner: &Object) -> Bounds {
        let replicas = owner.replicas();
        let pace = match owner.view.rollout() {
            Some(rollout) if owner.view.is_rolling() => &rollout.pace,
            _ => return Bounds { most: replicas, least_available: replicas },
        };
        let surge = pace.max_surge.rounded_up(replicas);
        let mut unavailable = pace.max_unavailable.rounded_down(replicas);
        // Rounding must not bring a rollout to a halt.
        if surge == 0 && unavailable == 0 {
            unavailable = 1;
        }
        Bounds { most: replicas + surge, least_available: (replicas - unavailable).max(0) }
    }
}

pub(super) fn scale_set(set: &Object, replicas: i64, cx: &mut SyncContext) -> Wrote {
    let wrote = cx.store.edit(&set.id, |json| {
        json.set("spec.replicas", replicas);
        annotate_size(json, cx.object);
    });
    if replicas != set.replicas() {
        announce_scaling(&set.id, Some(set.replicas()), replicas, cx);
    }
    wrote
}

/// `from` is `None` for a set that was just created.
pub(super) fn announce_scaling(set: &Ref, from: Option<i64>, to: i64, cx: &mut SyncContext) {
    let name = &set.key.name;
    if set.kind == Kind::ReplicaSet {
        let says_from_first = cx.store.release().has(Feature::ScalingSaysFromThenTo);
        let direction = if Some(to) > from { "up" } else { "down" };
        let sizes = match from {
            Some(from) if says_from_first => format!("from {from} to {to}"),
            None if says_from_first => format!("from 0 to {to}"),
            Some(from) => format!("to {to} from {from}"),
            None => format!("to {to}"),
        };
        cx.event("ScalingReplicaSet", format!("Scaled {direction} replica set {name} {sizes}"));
    } else {
        let from = from.unwrap_or(0);
        let message = format!("Scaled replication controller \"{name}\" from {from} to {to}");
        cx.event("ReplicationControllerScaled", message);
    }
}

/// A set remembers its owner's size, by which the controller tells scaling from rolling.
pub(super) fn annotate_size(set: &mut Json, owner: &Object) {
    if owner.id.kind == Kind::Deployment {
        set.at_mut("metadata.annotations").extend(&obj! {
            DESIRED_REPLICAS => owner.replicas().to_string(),
            MAX_REPLICAS => Bounds::of(owner).most.to_string(),
        });
    }
}

/// Whether the owner had another size when one of its active sets was last scaled.
pub(super) fn was_scaled(sets: &Sets, replicas: i64) -> bool {
    let mut active = sets.all().filter(|set| set.replicas() > 0);
    active.any(|set| set.number_in(DESIRED_REPLICAS).is_some_and(|desired| desired != replicas))
}

/// Follows a change of `replicas` without moving the rollout on.
pub(super) fn follow_replicas(sets: &Sets, cx: &mut SyncContext) -> Wrote {
    let wanted = cx.workload.replicas;
    let active = sets.all().map(|set| &**set).filter(|set| set.replicas() > 0);
    let active: Vec<&Object> = active.collect();
    if active.len() <= 1 {
        let newest = sets.all().last().map(|set| &**set);
        let Some(only) = active.first().copied().or(newest) else { return false };
        return scale_set(only, wanted, cx);
    }
    if sets.new.as_ref().is_some_and(|new| is_saturated(new, cx)) {
        for old in sets.old.iter().filter(|old| old.replicas() > 0) {
            if scale_set(old, 0, cx) {
                return true;
            }
        }
        return false;
    }
    cx.object.view.is_rolling() && scale_in_proportion(active, sets.asked(), cx)
}

/// Whether a set has all of its owner's replicas, and all of them available.
fn is_saturated(set: &Object, cx: &SyncContext) -> bool {
    let wanted = cx.workload.replicas;
    set.replicas() == wanted
        && set.number_in(DESIRED_REPLICAS) == Some(wanted)
        && cx.cluster().family(&set.id).available == wanted
}

/// Each set keeps its share, and the largest takes what rounding leaves.
fn scale_in_proportion(mut active: Vec<&Object>, asked: i64, cx: &mut SyncContext) -> Wrote {
    let most = if cx.workload.replicas > 0 { Bounds::of(cx.object).most } else { 0 };
    let to_add = most - asked;
    // Among sets of one size, the newer grow first and the older shrink first.
    let direction = -to_add.signum();
    active.order_by_key(|set| {
        let age = (set.created.saturating_mul(direction), set.serial as i64 * direction);
        (Reverse(set.replicas()), age)
    });
    let mut left = to_add;
    let mut sizes = Vec::new();
    for set in &active {
        let most_before = set.number_in(MAX_REPLICAS).filter(|most| *most > 0).unwrap_or(asked);
        let fair_size = (2 * set.replicas() * most + most_before) / (2 * most_before);
        let fair_share = fair_size - set.replicas();
        let share = if left == 0 {
            0
        } else if to_add > 0 {
            fair_share.min(left)
        } else {
            fair_share.max(left)
        };
        left -= share;
        sizes.push(set.replicas() + share);
    }
    sizes[0] = (sizes[0] + left).max(0);
    let mut wrote = false;
    for (set, size) in active.into_iter().zip(sizes) {
        wrote |= scale_set(set, size, cx);
    }
    wrote
}
