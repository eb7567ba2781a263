//! A pod has a working node and does not come up. Podyard cannot mend that, but says where to look.

use podyard_engine::{Cluster, Containers, Pod, World};
use podyard_model::{Name, Ref};

use super::{Chain, Finding, FindingKind, Rule, Severity};
use crate::placed::why_not_ready;

pub(super) const RULE: Rule = Rule {
    name: "pod-not-ready",
    title: "Placed, but not ready",
    severity: Severity::Remark,
    spoils_a_fix: false,
    find,
    trace,
    remedy: None,
};

/// The reason for which a container of a dump's pod waits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Root(Option<Name>);

pub(super) fn is_down(cluster: &Cluster, pod: &Pod) -> bool {
    let is_crashing = matches!(pod.containers, Containers::BackingOff { .. });
    // The descheduler's own exits have a finding that says more.
    pod.is_active()
        && (is_crashing || pod.never_gets_ready())
        && pod.spec().descheduler.is_none()
        && !is_batch_at_work(pod)
        && pod.node.is_some_and(|node| cluster.node(node).spec.is_ready())
}

/// A pod that is meant to end need never be ready.
fn is_batch_at_work(pod: &Pod) -> bool {
    let ends_well = pod.template.life.exit.is_some_and(|exit| !exit.fails);
    ends_well && pod.restarts == 0 && matches!(pod.containers, Containers::Running { .. })
}

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let families = cluster.families().filter(|(_, family)| family.ready < family.size());
    let owned = families.flat_map(|(_, family)| cluster.resolve(&family.active));
    let mut found = Vec::new();
    for pod in owned.chain(cluster.ownerless_pods()).filter(|pod| is_down(cluster, pod)) {
        if world.volume_wait(pod).is_some() {
            continue;
        }
        let state = state(pod);
        let summary =
            format!("Pod {} {state}. It has a node, so scheduling is not its problem.", pod.key);
        found.push(Finding::of_pod(FindingKind::PodNotReady, cluster, pod, pod.bound, summary));
    }
    found
}

/// "is in CrashLoopBackOff".
pub(super) fn state(pod: &Pod) -> String {
    match waiting(pod) {
        Some(waiting) => format!("is in {}", waiting.reason),
        None if pod.restarts > 0 => "keeps exiting".into(),
        None => "is not ready".into(),
    }
}

/// A container that waits, in the status that the pod was loaded with.
struct Waiting<'a> {
    reason: Name,
    message: &'a str,
}

fn waiting(pod: &Pod) -> Option<Waiting<'_>> {
    let lists = ["initContainerStatuses", "containerStatuses"];
    let statuses = lists.into_iter().flat_map(|list| pod.recorded[list].items());
    let mut states = statuses.map(|status| status.at("state.waiting"));
    let state = states.find(|it| pod.containers == Containers::Recorded && it.has("reason"))?;
    Some(Waiting { reason: state["reason"].name(), message: state["message"].text() })
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    if let Some(pod) = world.cluster().pod_named(&finding.subject.key) {
        trace_pod(world, pod, chain);
    }
}

pub(super) fn trace_pod(world: &World, pod: &Pod, chain: &mut Chain) {
    let node = world.cluster().node_name_of(pod).map(|name| Ref::node(name));
    if let Some(text) = why_not_ready(world, pod) {
        chain.say(text).about([pod.reference()]).about(node.filter(|id| world.exists(id)));
    }
    let waiting = waiting(pod);
    if let Some(Waiting { message, .. }) = waiting.as_ref().filter(|it| !it.message.is_empty()) {
        chain.say(format!("The kubelet said: {message}"));
    }
    let reason = waiting.map(|waiting| waiting.reason);
    chain.say(advice(reason.as_deref(), pod.restarts));
    chain.blame(Root(reason));
}

fn advice(reason: Option<&str>, restarts: i64) -> &'static str {
    match reason {
        Some("ImagePullBackOff" | "ErrImagePull" | "InvalidImageName" | "ErrImageNeverPull") => {
            "The node cannot get its image. Check the name and tag, the pull secret, and that the \
             node reaches the registry."
        }
        Some("CreateContainerConfigError") => {
            "Most often a ConfigMap or a Secret that it names is missing, or a key in one."
        }
        Some("ContainerCreating" | "PodInitializing") => {
            "It may only be starting. If it stays so, its events tell whether a volume, the \
             network or an init container holds it up."
        }
        _ if restarts > 0 || reason == Some("CrashLoopBackOff") => {
            "Its program exits or is killed. On a cluster, kubectl logs --previous shows its last \
             words, and kubectl describe pod how it ended, such as OOMKilled."
        }
        _ => "On a cluster, its events and its readiness probe tell why.",
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_dumps_waiting_reason_says_where_to_look() {
        for (reason, advice) in
            [("ImagePullBackOff", "cannot get its image"), ("CrashLoopBackOff", "--previous")]
        {
            let pod = format!(
                "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: a}}, spec: {}, status: \
                 {{phase: Running, containerStatuses: [{{name: main, ready: false, \
                 state: {{waiting: {{reason: {reason}}}}}}}]}}}}",
                pod_spec("1", "nodeName: node-1")
            );
            let player = play(&(nodes(1) + &pod));
            assert_eq!(kinds(&player), [""; 0]);
            let causes = causes_of(&player, "pod-not-ready");
            assert_has(&causes, &[reason, "scheduling is not its problem", advice]);
        }
    }
}
