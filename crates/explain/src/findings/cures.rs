//! What the remedies of several findings share: commands, and ways to tell that a fix worked.

use podyard_engine::{Pod, RolloutState, World};
use podyard_model::{Kind, Ref};

use super::{Finding, FindingKind};
use crate::fixes::Command;
use crate::words::joined;

/// A command that names more is no longer one to read and paste.
pub(super) const MOST_PODS_NAMED: usize = 20;

/// Its workload has no finding of the kind left. A trouble may have become a remark.
pub(super) fn is_gone(finding: &Finding, _start: &World, end: &World) -> bool {
    let mut standing = (finding.kind.rule().find)(end).into_iter();
    !standing.any(|it| it.owner() == finding.owner() && (finding.is_remark() || !it.is_remark()))
}

/// It is gone, and not because pods wait for a node or a rollout has yet to end.
pub(super) fn is_gone_with_pods_placed(finding: &Finding, start: &World, end: &World) -> bool {
    let rollout = end.rollout(finding.owner());
    is_gone(finding, start, end)
        && leaves_none_waiting(start, end)
        && rollout.is_none_or(|rollout| rollout.state == RolloutState::Complete)
}

/// Evicted pods found a node, and are not evicted over and over.
pub(super) fn evictions_did_no_harm(start: &World, end: &World) -> bool {
    let loops = |world| (FindingKind::EvictionLoop.rule().find)(world).len();
    leaves_none_waiting(start, end) && loops(end) <= loops(start)
}

pub(super) fn leaves_none_waiting(start: &World, end: &World) -> bool {
    end.cluster().census().unscheduled <= start.cluster().census().unscheduled
}

/// The pods are of one namespace. `None` for none, or too many.
pub(super) fn delete_pods(pods: &[&Pod]) -> Option<Command> {
    if pods.len() > MOST_PODS_NAMED {
        return None;
    }
    let first = pods.first()?;
    let names = joined(pods.iter().map(|pod| &pod.key.name), " ");
    Some(Command::new(format!("kubectl delete pod {names} -n {}", first.key.namespace)))
}

/// Whether the workload's revisions can be told apart by the label `pod-template-hash`.
pub(super) fn has_template_hash(workload: &Ref) -> bool {
    workload.kind == Kind::Deployment
}

pub(super) const TEMPLATE_HASH: &str = "pod-template-hash";
