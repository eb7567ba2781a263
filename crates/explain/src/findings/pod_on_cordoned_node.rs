//! A pod was put on a node after that node was cordoned.

use podyard_engine::scheduler::Plugin;
use podyard_engine::{Pod, World};
use podyard_model::Kind;
use podyard_model::{Feature, Ref};

use super::{Chain, Finding, FindingKind, Rule, Severity};
use crate::pods::policy_ref;

pub(super) const RULE: Rule = Rule {
    name: "pod-on-cordoned-node",
    title: "Pod on a cordoned node",
    severity: Severity::Error,
    spoils_a_fix: false,
    find,
    trace,
    remedy: None,
};

/// How the pod got past the cordon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    NodeNameSet,
    CordonMissed,
    FilterOff,
}

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let mut found = Vec::new();
    for node in cluster.nodes().filter(|node| node.spec.unschedulable) {
        for pod in cluster.resolve(&node.pods) {
            if pod.bound_past_cordon && pod.is_active() {
                let summary = format!(
                    "Pod {} was put on {} after that node was cordoned.",
                    pod.key, node.spec.name
                );
                let kind = FindingKind::PodOnCordonedNode;
                found.push(Finding::of_pod(kind, cluster, pod, pod.bound, summary));
            }
        }
    }
    found
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let cluster = world.cluster();
    let Some(pod) = cluster.pod_named(&finding.subject.key) else { return };
    chain
        .say("Only the scheduler heeds a cordon. The kubelet runs whatever is bound to its node.")
        .about(cluster.node_name_of(pod).map(|name| Ref::node(name)))
        .at(pod.bound);
    let root = root(world, pod);
    chain.blame(root);
    match root {
        Root::NodeNameSet => chain
            .say("The pod came with its nodeName set, so the scheduler never saw it.")
            .about([cluster.workload_or_pod(pod)]),
        Root::CordonMissed => chain.say(
            "The scheduler's node cache never heard of the cordon. That is the quirk \
             scheduler-misses-cordons, a hypothesis.",
        ),
        Root::FilterOff => chain
            .say("The scheduler's profile has the NodeUnschedulable filter turned off.")
            .about(policy_ref(cluster, [Kind::KubeSchedulerConfiguration, Kind::Policy])),
    };
}

fn root(world: &World, pod: &Pod) -> Root {
    let mut decisions = world.logs().decisions.iter().rev();
    if !decisions.any(|decision| decision.pod == pod.key && decision.node.is_some()) {
        return Root::NodeNameSet;
    }
    let profile = world.scheduler_profile(&pod.spec().scheduler);
    let filters = profile.is_some_and(|it| it.filters.contains(&Plugin::NodeUnschedulable));
    if filters || world.release().has(Feature::SchedulerMissesCordons) {
        Root::CordonMissed
    } else {
        Root::FilterOff
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn the_chain_ends_at_the_quirk() {
        let cause = root_cause(&play_example("cordoned-node-gets-pods"));
        assert_has(&cause, &["scheduler-misses-cordons"]);
    }

    #[test]
    fn a_pod_with_a_node_name_passes_a_cordon() {
        let text = node("closed", "", "unschedulable: true") + &pod("web", "1", "nodeName: closed");
        let report = play(&text).transcript();
        assert_has(&report, &["pod-on-cordoned-node", "came with its nodeName set"]);
    }

    #[test]
    fn it_passes_with_the_cordon() {
        assert_passes_after("cordoned-node-gets-pods", "kubectl uncordon node-1");
    }
}
