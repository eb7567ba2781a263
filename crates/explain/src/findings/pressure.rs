//! What the findings about a node under pressure share.

use podyard_engine::Node;
use podyard_model::pod::PodSpec;
use podyard_model::{Condition, Effect, Kind, Ref, Taint};

use super::Chain;
use crate::fixes::{Change, relieve_pressure};

/// What a node is short of, as the `pressure` command names it.
pub(super) fn scarce(condition: Condition) -> Option<&'static str> {
    match condition {
        Condition::MemoryPressure => Some("memory"),
        Condition::DiskPressure => Some("disk"),
        Condition::PIDPressure => Some("pid"),
        Condition::NetworkUnavailable => None,
    }
}

pub(super) fn on(node: &Node) -> Option<Condition> {
    let mut conditions = node.spec.conditions.iter().copied();
    conditions.find(|condition| node.exists && scarce(*condition).is_some())
}

pub(super) fn reliefs(node: &Node) -> Vec<Change> {
    let resources = node.spec.conditions.iter().filter_map(|condition| scarce(*condition));
    resources.map(|resource| relieve_pressure(&node.spec.name, resource)).collect()
}

/// Says why the taint of a node under pressure does not keep a workload's pods away, if that is so.
pub(super) fn tell_why_pods_come(
    node: &Node,
    workload: &Ref,
    spec: &PodSpec,
    chain: &mut Chain,
) -> bool {
    let Some(condition) = on(node) else { return false };
    let taint = Taint::new(condition.taint_key(), Effect::NoSchedule);
    let who = if workload.kind == Kind::DaemonSet {
        "every DaemonSet's pods"
    } else if taint.is_tolerated_by(&spec.tolerations) {
        "these pods"
    } else {
        return false;
    };
    let name = &node.spec.name;
    let text = format!(
        "{name} reports {}. Its taint {} keeps other pods away, but {who} tolerate it. So they \
         keep coming, and the kubelet turns them away for as long as the pressure lasts.",
        condition.name(),
        taint.key
    );
    chain.say(text).about([Ref::node(name)]);
    true
}
