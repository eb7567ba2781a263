//! The checks that the scheduler, the kubelet, the DaemonSet controller and the descheduler share.

use std::sync::Arc;

use podyard_model::pod::PodSpec;
use podyard_model::{Effect, Name, NodeSpec, Resources, Taint};

use crate::{Cluster, Node, Reason};

pub(crate) fn tolerates_cordon(pod: &PodSpec) -> bool {
    Taint::new(Taint::UNSCHEDULABLE, Effect::NoSchedule).is_tolerated_by(&pod.tolerations)
}

#[inline]
pub(crate) fn node_rule(pod: &Arc<PodSpec>, node: &Arc<NodeSpec>) -> Option<Reason> {
    if pod.node_rule.matches(node) {
        return None;
    }
    Some(Reason::NodeRule { pod: pod.clone(), node: node.clone() })
}

#[inline]
pub(crate) fn taints(pod: &PodSpec, node: &NodeSpec) -> Option<Reason> {
    node.repelling(&pod.tolerations).cloned().map(Reason::Taint)
}

/// Only the taints that also drive out running pods.
pub(crate) fn no_execute_taints(pod: &PodSpec, node: &NodeSpec) -> Option<Reason> {
    node.untolerated(&pod.tolerations)
        .find(|taint| taint.effect == Effect::NoExecute)
        .cloned()
        .map(Reason::Taint)
}

pub(crate) fn host_ports(cluster: &Cluster, pod: &PodSpec, node: &Node) -> Option<Reason> {
    let is_wanted = |taken| pod.host_ports.iter().any(|wanted| wanted.conflicts_with(taken));
    let (port, holder) = node.host_ports.iter().find(|(taken, _)| is_wanted(taken))?;
    Some(Reason::HostPort { port: port.clone(), holder: cluster.pod(*holder)?.key.clone() })
}

fn is_short(requested: i64, used: i64, capacity: i64) -> bool {
    requested > 0 && requested > capacity.wrapping_sub(used)
}

/// Whether [`resources`] would find nothing.
pub(crate) fn has_room(requests: &Resources, used: &Resources, allocatable: &Resources) -> bool {
    let lacks_basics = is_short(requests.pods, used.pods, allocatable.pods)
        || is_short(requests.cpu, used.cpu, allocatable.cpu)
        || is_short(requests.memory, used.memory, allocatable.memory)
        || is_short(requests.ephemeral, used.ephemeral, allocatable.ephemeral);
    let mut extended = requests.other.iter();
    !lacks_basics
        && !extended.any(|(name, amount)| is_short(*amount, used.get(name), allocatable.get(name)))
}

/// Adds a reason for each resource that the node is short of.
pub(crate) fn resources(
    requests: &Resources,
    used: &Resources,
    allocatable: &Resources,
    reasons: &mut Vec<Reason>,
) {
    let mut check = |resource: &Name, requested: i64, used: i64, capacity: i64| {
        if is_short(requested, used, capacity) {
            let resource = resource.clone();
            reasons.push(Reason::Insufficient { resource, requested, used, capacity });
        }
    };
    let [pods, cpu, memory, ephemeral] = &BASICS;
    check(pods, requests.pods, used.pods, allocatable.pods);
    check(cpu, requests.cpu, used.cpu, allocatable.cpu);
    check(memory, requests.memory, used.memory, allocatable.memory);
    check(ephemeral, requests.ephemeral, used.ephemeral, allocatable.ephemeral);
    for (name, requested) in &requests.other {
        check(name, *requested, used.get(name), allocatable.get(name));
    }
}

static BASICS: [Name; 4] = [
    Name::new_inline("pods"),
    Name::new_inline("cpu"),
    Name::new_inline("memory"),
    Name::new_inline("ephemeral-storage"),
];
