//! A workload has fewer ready pods than it wants, and they are not simply on their way.

use podyard_engine::{Object, Pod, World};
use podyard_model::{Ref, SortedSet};

use super::{Chain, Finding, FindingKind, Rule, Severity, pod_not_ready, pod_on_lost_node};
use crate::pods::{is_on_lost_node, pods_of};
use crate::words::counted;
use crate::workloads::{Readiness, is_batch, readiness_on_live_nodes};

pub(super) const RULE: Rule = Rule {
    name: "workload-short",
    title: "Short of replicas",
    severity: Severity::Error,
    spoils_a_fix: false,
    find,
    trace,
    remedy: None,
};

/// What keeps a pod from being ready. Whatever else may do so has a finding of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    NodeIsLost,
    LeavesALostNode,
    KubeletIsSilent,
    DoesNotComeUp,
    Gated,
}

fn root(world: &World, pod: &Pod) -> Option<Root> {
    if pod.is_terminating() && !pod.has_ended() && !pod.is_daemon() {
        return is_on_lost_node(world.cluster(), pod).then_some(Root::LeavesALostNode);
    }
    if !pod.is_active() || pod.is_ready() {
        return None;
    }
    let Some(node) = pod.node else {
        return (!pod.spec().gates.is_empty()).then_some(Root::Gated);
    };
    if is_on_lost_node(world.cluster(), pod) {
        // A daemon serves its own node alone.
        return (!pod.is_daemon()).then_some(Root::NodeIsLost);
    }
    if !world.kubelet_is_up(node) {
        return Some(Root::KubeletIsSilent);
    }
    pod_not_ready::is_down(world.cluster(), pod).then_some(Root::DoesNotComeUp)
}

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let mut suspects = SortedSet::new();
    let unwell =
        cluster.families().filter(|(_, it)| it.ready < it.size() || !it.terminating.is_empty());
    for (owner, family) in unwell {
        let pods = family.terminating.iter().chain(&family.active);
        if cluster.resolve(pods).any(|pod| root(world, pod).is_some()) {
            suspects.insert(cluster.top_owner(owner));
        }
    }
    let workloads = suspects.iter().filter_map(|id| cluster.object(id));
    workloads.filter_map(|workload| shortfall(world, workload)).collect()
}

fn shortfall(world: &World, workload: &Object) -> Option<Finding> {
    let id = &workload.id;
    let Readiness { ready, wanted } = readiness_on_live_nodes(world, workload);
    if is_batch(id.kind) || ready >= wanted {
        return None;
    }
    let (state, severity) =
        if ready == 0 { ("down", Severity::Error) } else { ("short", Severity::Warning) };
    let summary = format!("{id} is {state}: {ready} of {} ready.", counted(wanted, "pod"));
    let since = world.uptimes().get(id).map_or(0, |uptime| uptime.changed_at);
    let finding = Finding::of_workload(FindingKind::WorkloadShort, id, since, summary);
    Some(Finding { severity, ..finding })
}

/// Tells of one pod for each reason.
fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let cluster = world.cluster();
    let mut told = Vec::new();
    for pod in pods_of(cluster, &finding.subject) {
        let Some(root) = root(world, pod).filter(|root| !told.contains(root)) else { continue };
        told.push(root);
        chain.blame(root);
        let node = cluster.node_name_of(pod).map_or("", |name| name);
        let state = match root {
            Root::NodeIsLost => format!("is on {node}, which is not Ready"),
            Root::LeavesALostNode => {
                format!("was deleted from {node}, which is not Ready and cannot confirm its end")
            }
            Root::KubeletIsSilent => format!("is on {node}, whose kubelet has stopped"),
            Root::DoesNotComeUp => pod_not_ready::state(pod),
            Root::Gated => "has scheduling gates, so the scheduler leaves it alone".into(),
        };
        let node = Some(Ref::node(node)).filter(|id| world.exists(id));
        let cause = chain.say(format!("Its pod {} {state}.", pod.key.name));
        cause.about([pod.reference()]).about(node).at(finding.since);
        match root {
            Root::NodeIsLost => pod_on_lost_node::trace_pod(world, pod, finding.since, chain),
            Root::DoesNotComeUp => pod_not_ready::trace_pod(world, pod, chain),
            Root::LeavesALostNode | Root::KubeletIsSilent | Root::Gated => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    const KIND: &str = "workload-short";

    fn lose_node(workloads: &str) -> podyard_scenario::Player {
        let steps = "steps: [kubectl uncordon spare, {run: kubelet stop node-1, wait: 2m}]";
        play(&(story(steps) + &nodes(1) + &node("spare", "", "unschedulable: true") + workloads))
    }

    #[test]
    fn a_workload_that_waits_out_its_toleration_is_down() {
        let player = lose_node(&workload("Deployment", "web", 1, "1", ""));
        assert_eq!(kinds(&player), [KIND]);
        let causes = causes_of(&player, KIND);
        assert_has(&causes, &["is down: 0 of 1 pod ready", "node-1, which is not Ready", "3 min"]);
    }

    #[test]
    fn a_daemon_is_not_missed_on_a_lost_node() {
        let agent = daemon_set("agent", "tolerations: [{operator: Exists}]");
        assert_eq!(kinds(&lose_node(&agent)), [""; 0]);
    }

    #[test]
    fn a_stateful_set_has_a_finding_at_every_moment_after_its_node_is_lost() {
        let mut player = lose_node(&workload("StatefulSet", "db", 1, "1", ""));
        for _ in 0..60 {
            player.advance(player.now() + 10_000, u64::MAX);
            assert_eq!(kinds(&player).len(), 1, "at {}", player.now());
        }
    }

    #[test]
    fn a_workload_with_another_finding_gets_no_second() {
        let stays = "tolerations: [{operator: Exists}], nodeName: node-1";
        let player = lose_node(&workload("Deployment", "web", 1, "1", stays));
        assert_eq!(kinds(&player), ["pod-on-lost-node"]);
    }
}
