//! The kubelet's own checks of a pod, and upstream's words for each that fails.

use podyard_model::pod::Qos;
use podyard_model::{Condition, Effect, Feature, Name, NodeSpec, OS, Release, Taint};

use crate::{Cluster, Node, Pod, Reason, fit};

pub(super) struct Objection {
    /// For `status.reason`.
    pub reason: Name,
    pub text: String,
    /// The rule that failed, where the scheduler has it too.
    pub cause: Option<Box<Reason>>,
}

#[derive(Clone, Copy)]
pub(super) enum Style {
    Current,
    /// Kubernetes 1.0 had other words, and checked in another order.
    Legacy,
}

impl Style {
    pub fn of(release: Release) -> Style {
        if release.has(Feature::KubeletLegacyReasons) { Style::Legacy } else { Style::Current }
    }
}

pub(super) fn pressure(pod: &Pod, node: &NodeSpec) -> Option<Objection> {
    let mut pressures = node.conditions.clone();
    pressures.retain(|condition| *condition != Condition::NetworkUnavailable);
    if pressures.is_empty() || pod.is_critical() {
        return None;
    }
    if pressures == [Condition::MemoryPressure] && bears_memory_pressure(pod) {
        return None;
    }
    let names: Vec<&str> = pressures.iter().map(|condition| condition.name()).collect();
    let text = format!("The node had condition: [{}]. ", names.join(" "));
    Some(Objection { reason: "Evicted".into(), text, cause: None })
}

fn bears_memory_pressure(pod: &Pod) -> bool {
    let taint = Taint::new(Condition::MemoryPressure.taint_key(), Effect::NoSchedule);
    pod.spec().demand.qos != Qos::BestEffort || taint.is_tolerated_by(&pod.spec().tolerations)
}

pub(super) fn operating_system<'a>(pod: &Pod, actual: impl Fn() -> &'a str) -> Option<Objection> {
    let mismatch = |reason: &str, what: &str| Objection {
        reason: reason.into(),
        text: format!("Failed to admit pod as {what}"),
        cause: None,
    };
    if pod.labels().get(OS).is_some_and(|wanted| wanted != actual()) {
        let what = "the `kubernetes.io/os` label doesn't match node label";
        return Some(mismatch("PodOSSelectorNodeLabelDoesNotMatch", what));
    }
    if pod.spec().os.as_ref().is_some_and(|wanted| wanted != actual()) {
        return Some(mismatch("PodOSNotSupported", "the OS field doesn't match node OS"));
    }
    None
}

pub(super) fn out_of(shortage: &Reason) -> Option<Objection> {
    let Reason::Insufficient { resource, requested, used, capacity } = shortage else {
        return None;
    };
    let text = format!(
        "Node didn't have enough resource: {resource}, requested: {requested}, used: {used}, \
         capacity: {capacity}"
    );
    let reason = format!("OutOf{resource}").into();
    Some(Objection { reason, text, cause: Some(Box::new(shortage.clone())) })
}

/// The checks that come after those of resources, and that no preemption helps with.
pub(super) fn placement(cluster: &Cluster, pod: &Pod, node: &Node) -> Option<Objection> {
    let release = cluster.release();
    if let Some(cause) = fit::node_rule(pod.spec(), &node.spec) {
        return Some(failed_predicate("NodeAffinity", &cause.message(release), cause, release));
    }
    if let Some(cause) = fit::host_ports(cluster, pod.spec(), node) {
        return Some(failed_predicate("NodePorts", &cause.message(release), cause, release));
    }
    taints(pod, &node.spec, cluster.release())
}

pub(super) fn legacy(
    cluster: &Cluster,
    pod: &Pod,
    node: &Node,
    shortages: Vec<Reason>,
) -> Option<Objection> {
    let cannot_start = |reason: &str, why: &str, cause| Objection {
        reason: reason.into(),
        text: format!("Pod cannot be started due to {why}"),
        cause: Some(Box::new(cause)),
    };
    if let Some(cause) = fit::host_ports(cluster, pod.spec(), node) {
        return Some(cannot_start("HostPortConflict", "host port conflict", cause));
    }
    if let Some(cause) = fit::node_rule(pod.spec(), &node.spec) {
        return Some(cannot_start("NodeSelectorMismatching", "node selector mismatch", cause));
    }
    if let Some(cause) = shortages.into_iter().next() {
        return Some(cannot_start("CapacityExceeded", "exceeded capacity", cause));
    }
    taints(pod, &node.spec, cluster.release())
}

fn taints(pod: &Pod, node: &NodeSpec, release: Release) -> Option<Objection> {
    let cause = fit::no_execute_taints(pod.spec(), node)?;
    if pod.runs_from_file() {
        return None;
    }
    let why = "node(s) had taints that the pod didn't tolerate";
    Some(failed_predicate("TaintToleration", why, cause, release))
}

fn failed_predicate(plugin: &str, why: &str, cause: Reason, release: Release) -> Objection {
    let mut text = format!("Predicate {plugin} failed");
    if release.has(Feature::KubeletSaysWhyPredicateFailed) {
        text += &format!(": {why}");
    }
    Objection { reason: plugin.into(), text, cause: Some(Box::new(cause)) }
}

pub(super) fn shortages(pod: &Pod, node: &Node) -> Vec<Reason> {
    let allocatable = &node.spec.allocatable;
    let mut requests = pod.spec().demand.requests.clone();
    // An extended resource that the node does not know may be cluster-wide, so it is let through.
    requests.other.retain(|(name, _)| {
        !name.contains('/') || allocatable.other.iter().any(|(known, _)| known == name)
    });
    let mut shortages = Vec::new();
    fit::resources(&requests, &node.requested, allocatable, &mut shortages);
    shortages
}
