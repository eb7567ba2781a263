//! `blocked-drain` and `pod-on-cordoned-node`.

use podyard_engine::scheduler::Plugin;
use podyard_engine::{Pod, Quirk, World};
use podyard_model::Kind;

use super::pending::{explain_pod, is_unschedulable};
use super::{Chain, Finding, FindingKind, node_ref, pods_of, policy_ref};

pub(super) fn find(world: &World, all: &mut Vec<Finding>) {
    let cluster = world.cluster();
    for pod in world.pods_blocking_drains() {
        let Some(node) = cluster.node_name_of(pod) else { continue };
        let summary = format!(
            "The drain of {node} was refused the eviction of {}, which is still there.",
            pod.key
        );
        all.push(Finding::of_pod(
            FindingKind::BlockedDrain,
            cluster,
            pod,
            world.drain_refused_at(pod.id).unwrap_or(0),
            summary,
        ));
    }
    for node in cluster.nodes().filter(|node| node.spec.unschedulable) {
        for pod in
            cluster.resolve(&node.pods).filter(|pod| pod.bound_past_cordon && pod.is_active())
        {
            let summary = format!(
                "Pod {} was put on {} after that node was cordoned.",
                pod.key, node.spec.name
            );
            all.push(Finding::of_pod(
                FindingKind::PodOnCordonedNode,
                cluster,
                pod,
                pod.bound,
                summary,
            ));
        }
    }
}

pub(super) fn explain(world: &World, finding: &Finding, chain: &mut Chain) {
    let Some(pod) = world.cluster().pod_named(&finding.subject.key) else { return };
    match finding.kind {
        FindingKind::BlockedDrain => explain_drain(world, finding, pod, chain),
        _ => explain_cordon(world, pod, chain),
    }
}

fn explain_drain(world: &World, finding: &Finding, pod: &Pod, chain: &mut Chain) {
    let cluster = world.cluster();
    let node = cluster.node_name_of(pod).map(|name| node_ref(name));
    chain.add(
        "A drain asks to evict each pod, and a disruption budget may refuse.",
        node.into_iter().chain([pod.reference()]),
        Some(finding.since),
    );
    let Some(refusal) = world.eviction_refusal(pod) else {
        return chain.add("The budget would allow it now: drain the node again.", [], None);
    };
    chain.reason(refusal.message());
    chain.add(
        refusal.explanation(),
        cluster.budgets_of(pod).map(|(object, _)| object.id.clone()),
        None,
    );
    match pods_of(cluster, finding.owner())
        .into_iter()
        .find(|sibling| sibling.is_active() && !sibling.is_ready() && sibling.id != pod.id)
    {
        Some(sibling) if is_unschedulable(sibling) => {
            chain.add(
                format!(
                    "The pod {} would make up the number, but it fits no node.",
                    sibling.key.name
                ),
                [sibling.reference()],
                Some(sibling.created),
            );
            explain_pod(world, sibling, chain);
        }
        Some(sibling) => {
            chain.reason("a sibling is not ready");
            chain.add(
                format!(
                    "The pod {} would make up the number, but it is not ready.",
                    sibling.key.name
                ),
                [sibling.reference()],
                None,
            );
        }
        None => chain.add(
            "A replacement is created only after the eviction, so waiting does not help.",
            finding.workload.clone(),
            None,
        ),
    }
}

fn explain_cordon(world: &World, pod: &Pod, chain: &mut Chain) {
    let cluster = world.cluster();
    let node = cluster.node_name_of(pod).map(|name| node_ref(name));
    chain.add(
        "Only the scheduler heeds a cordon. The kubelet runs whatever is bound to its node.",
        node,
        Some(pod.bound),
    );
    let was_scheduled = world
        .logs()
        .decisions
        .iter()
        .rev()
        .any(|decision| decision.pod == pod.key && decision.node.is_some());
    let checks = world
        .scheduler_config()
        .profile(&pod.spec().scheduler)
        .is_some_and(|profile| profile.filters.contains(&Plugin::NodeUnschedulable));
    let (text, object) = if !was_scheduled {
        (
            "The pod came with its nodeName set, so the scheduler never saw it.",
            Some(super::workload_of(cluster, pod)),
        )
    } else if checks || world.quirks().has(Quirk::SchedulerMissesCordons) {
        (
            "The scheduler's node cache never heard of the cordon. That is the quirk scheduler-misses-cordons, a hypothesis.",
            None,
        )
    } else {
        (
            "The scheduler's profile has the NodeUnschedulable filter turned off.",
            policy_ref(cluster, [Kind::KubeSchedulerConfiguration, Kind::Policy]),
        )
    };
    chain.reason(text);
    chain.add(text, object, None);
}
