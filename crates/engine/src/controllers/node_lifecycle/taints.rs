//! The taints that follow from a node's conditions and its cordon.

use podyard_model::{Condition, Effect, Json, NodeSpec, Ref, Taint};

use crate::store::Store;

/// Whether a failed node has a NoExecute taint beside its NoSchedule one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FailedNode {
    KeepsPods,
    DrivesPodsOut,
}

impl FailedNode {
    pub fn of(node: &NodeSpec) -> FailedNode {
        let drives_out = |taint: &Taint| taint.effect == Effect::NoExecute && is_own(taint);
        if node.taints.iter().any(drives_out) {
            FailedNode::DrivesPodsOut
        } else {
            FailedNode::KeepsPods
        }
    }
}

fn failure_key(node: &NodeSpec) -> Option<&'static str> {
    match node.ready {
        Some(true) => None,
        Some(false) => Some(Taint::NOT_READY),
        None => Some(Taint::UNREACHABLE),
    }
}

/// Whether this controller adds and removes the taint.
fn is_own(taint: &Taint) -> bool {
    let is_for_failure = taint.key == Taint::NOT_READY || taint.key == Taint::UNREACHABLE;
    match taint.effect {
        Effect::NoSchedule => {
            is_for_failure
                || taint.key == Taint::UNSCHEDULABLE
                || Condition::ALL.iter().any(|condition| condition.taint_key() == taint.key)
        }
        Effect::NoExecute => is_for_failure,
        Effect::PreferNoSchedule => false,
    }
}

/// The node's taints once the controller has added and removed its own. Only a pass decides that a
/// node drives its pods out.
pub(super) fn settled_taints(node: &NodeSpec) -> Vec<Taint> {
    taints_for(node, FailedNode::of(node))
}

pub(super) fn taints_for(node: &NodeSpec, if_failed: FailedNode) -> Vec<Taint> {
    let mut wanted = Vec::new();
    for condition in &node.conditions {
        wanted.push(Taint::new(condition.taint_key(), Effect::NoSchedule));
    }
    if let Some(key) = failure_key(node) {
        wanted.push(Taint::new(key, Effect::NoSchedule));
    }
    if node.unschedulable {
        wanted.push(Taint::new(Taint::UNSCHEDULABLE, Effect::NoSchedule));
    }
    if let Some(key) = failure_key(node)
        && if_failed == FailedNode::DrivesPodsOut
    {
        wanted.push(Taint::new(key, Effect::NoExecute));
    }
    let kept = node.taints.iter().filter(|taint| !is_own(taint) || is_among(taint, &wanted));
    let added = wanted.iter().filter(|taint| !is_among(taint, &node.taints));
    kept.chain(added).cloned().collect()
}

fn is_among(taint: &Taint, taints: &[Taint]) -> bool {
    taints.iter().any(|other| other.key == taint.key && other.effect == taint.effect)
}

/// Says whether the node changed.
pub(super) fn write_taints(node: &NodeSpec, taints: &[Taint], store: &mut Store) -> bool {
    let now = store.clock().timestamp_now();
    store.edit(&Ref::node(&node.name), |json| {
        let mut entries = Vec::new();
        for taint in taints {
            match node.taints.iter().position(|old| old == taint) {
                Some(position) => entries.push(json.at("spec.taints").items()[position].clone()),
                None => {
                    let mut added = taint.to_json();
                    added.set("timeAdded", &now);
                    entries.push(added);
                }
            }
        }
        json.set("spec.taints", if entries.is_empty() { Json::Null } else { entries.into() });
    })
}
