//! A pod is on a node that is not Ready, and no eviction is coming soon to have it replaced.

use podyard_engine::{Node, Pod, World};
use podyard_model::clock::MINUTE;
use podyard_model::{Effect, Millis, Ref, Taint};

use super::{Chain, Finding, FindingKind, Rule, Severity, cures};
use crate::fixes::{Case, Change, Command, Plans, Proposal, Remedy, all_pods_are_placed, cost};
use crate::pods::{is_on_lost_node, pods_of};
use crate::words::duration;

pub(super) const RULE: Rule = Rule {
    name: "pod-on-lost-node",
    title: "Pod on a lost node",
    severity: Severity::Error,
    spoils_a_fix: false,
    find,
    trace,
    remedy: Some(Remedy { propose, is_cured, moves_other_pods: false, cost_if_nothing_runs: 0 }),
};

/// Why the pod is not evicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    Tolerates,
    ToleratesForLong,
    EveryNodeIsLost,
    ZoneIsHalted,
    /// It is on its way, and the finding is a remark.
    EvictionIsDue,
    /// The pod will be collected, and the finding is a remark.
    NodeIsGone,
}

/// What admission gives a pod that has no such toleration of its own.
const USUAL_TOLERATION: Millis = 5 * MINUTE;

const OF_ABSENT_NODE: &str = "No kubelet reports on it, so it keeps its last status and counts as \
    a replica. The pod garbage collector deletes it within about a minute, and then it is \
    replaced.";

fn eviction_taint(node: &Node) -> Option<&Taint> {
    node.spec
        .taints
        .iter()
        .find(|taint| taint.effect == Effect::NoExecute && is_of_loss(&taint.key))
}

fn is_of_loss(key: &str) -> bool {
    key == Taint::UNREACHABLE || key == Taint::NOT_READY
}

/// A daemon or a static pod has no other node to go to.
fn could_move(pod: &Pod) -> bool {
    pod.is_active() && !pod.is_daemon() && !pod.runs_from_file()
}

fn root(world: &World, node: &Node, pod: &Pod) -> Root {
    match world.toleration_deadline(pod.id) {
        Some(deadline) if deadline - world.now() > USUAL_TOLERATION => Root::ToleratesForLong,
        Some(_) => Root::EvictionIsDue,
        None if eviction_taint(node).is_some() => Root::Tolerates,
        None if world.evictions_are_halted(node.id) => Root::ZoneIsHalted,
        None => Root::EvictionIsDue,
    }
}

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let kind = FindingKind::PodOnLostNode;
    let mut found = Vec::new();
    for node in cluster.nodes().filter(|node| !node.spec.is_ready()) {
        let since = world.node_failed_at(node.id).unwrap_or(0);
        for pod in cluster.resolve(&node.pods).filter(|pod| could_move(pod)) {
            let place = format!("Pod {} is on {}, which is not Ready", pod.key, node.spec.name);
            if root(world, node, pod) == Root::EvictionIsDue {
                let summary = format!("{place}. It has yet to be evicted.");
                found.push(Finding::of_pod(kind, cluster, pod, since, summary).into_remark());
            } else {
                let summary = format!("{place}, and is not being evicted.");
                found.push(Finding::of_pod(kind, cluster, pod, since, summary));
            }
        }
    }
    for node in cluster.absent_nodes() {
        for pod in cluster.resolve(&node.pods).filter(|pod| could_move(pod)) {
            let summary =
                format!("Pod {} is on {}, which does not exist.", pod.key, node.spec.name);
            found.push(Finding::of_pod(kind, cluster, pod, 0, summary).into_remark());
        }
    }
    found
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    if let Some(pod) = world.cluster().pod_named(&finding.subject.key) {
        trace_pod(world, pod, finding.since, chain);
    }
}

pub(super) fn trace_pod(world: &World, pod: &Pod, since: Millis, chain: &mut Chain) {
    let cluster = world.cluster();
    let Some(node) = pod.node.map(|id| cluster.node(id)) else { return };
    if !node.exists {
        chain.blame(Root::NodeIsGone);
        chain.say(OF_ABSENT_NODE);
        return;
    }
    chain
        .say(
            "The pod is not Ready, though kubectl may still show it as Running. It counts as a \
             replica, so no other is made until it has been evicted.",
        )
        .about([pod.reference(), Ref::node(&node.spec.name)])
        .at(since);
    let mut root = root(world, node, pod);
    if root == Root::ZoneIsHalted && cluster.nodes().all(|node| !node.spec.is_ready()) {
        root = Root::EveryNodeIsLost;
    }
    chain.blame(root);
    let taint = eviction_taint(node).map_or(Taint::UNREACHABLE, |taint| &taint.key);
    let left = world.toleration_deadline(pod.id).map(|deadline| duration(deadline - world.now()));
    chain.say(match (root, left) {
        (_, Some(left)) => format!(
            "It tolerates the node's taint {taint} for another {left}. Its tolerationSeconds sets \
             that time, which is five minutes unless the pod says otherwise."
        ),
        (Root::EveryNodeIsLost, _) => "No node is Ready. The node controller then takes itself \
            for the one that is cut off, and evicts nothing until a node comes back."
            .into(),
        (Root::ZoneIsHalted, _) => "More than half of the nodes of its zone are not Ready. In a \
            zone of up to 50 nodes, the node controller then stops evicting."
            .into(),
        (Root::NodeIsGone, _) => OF_ABSENT_NODE.into(),
        (Root::EvictionIsDue, _) => {
            "The node controller takes one node every ten seconds, and this one waits its turn."
                .into()
        }
        (Root::Tolerates | Root::ToleratesForLong, None) => format!(
            "It tolerates the node's taint {taint} with no tolerationSeconds, and so for ever. A \
             toleration with operator Exists and no key does that too."
        ),
    });
}

fn is_cured(finding: &Finding, start: &World, end: &World) -> bool {
    let cluster = end.cluster();
    let is_stranded = |pod: &&Pod| could_move(pod) && is_on_lost_node(cluster, pod);
    !pods_of(cluster, finding.owner()).iter().any(is_stranded)
        && all_pods_are_placed(finding, start, end)
        && cures::leaves_none_waiting(start, end)
}

fn propose(case: &Case) -> Vec<Proposal> {
    let cluster = case.world.cluster();
    let Some(pod) = cluster.pod_named(&case.finding.subject.key) else { return Vec::new() };
    let Some(node) = pod.node.map(|id| cluster.node(id)) else { return Vec::new() };
    let mut plans = Plans::new(case);
    if matches!(root(case.world, node, pod), Root::Tolerates | Root::ToleratesForLong) {
        plans.try_each(pod, [narrow_tolerations()]);
    }
    let name = &node.spec.name;
    let start = Command::start_kubelet(name);
    let repair = Change::by_command("repair", format!("bring {name} back"), cost::CORDON, start);
    let title = format!("delete the node {name}, if it is off for certain");
    let delete = Command::delete(&Ref::node(name));
    plans.try_each(pod, [repair, Change::by_command("delete", title, cost::NODE_TAINT, delete)]);
    plans.into_proposals()
}

fn narrow_tolerations() -> Change {
    let title = "stop tolerating a lost node's taints, so that the usual five minutes apply";
    Change::of_spec("tolerations", title, cost::ROOT_CAUSE, |spec| {
        let tolerations = spec["tolerations"].items_mut();
        tolerations.retain(|it| !it["key"].text().is_empty() && !is_of_loss(it["key"].text()));
        if tolerations.is_empty() {
            spec.remove("tolerations");
        }
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    const KIND: &str = "pod-on-lost-node";

    fn lose_node(wait: &str, more: &str) -> podyard_scenario::Player {
        let steps =
            format!("steps: [kubectl uncordon spare, {{run: kubelet stop node-1, wait: {wait}}}]");
        let spare = node("spare", "", "unschedulable: true");
        play(&(story(&steps) + &nodes(1) + &spare + &workload("Deployment", "web", 2, "1", more)))
    }

    #[test]
    fn a_pod_that_tolerates_everything_stays_for_ever() {
        let player = lose_node("15m", "tolerations: [{operator: Exists}]");
        assert_eq!(kinds(&player), [KIND]);
        assert_has(&causes_of(&player, KIND), &["for ever"]);
        assert_has(&fix_titles(&player)[0], &["Stop tolerating"]);
    }

    #[test]
    fn the_usual_wait_is_a_remark_and_a_long_one_a_trouble() {
        assert!(remarks(&lose_node("2m", "")).contains(&KIND));
        assert!(!remarks(&lose_node("7m", "")).contains(&KIND));
        let patient = "tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, \
            effect: NoExecute, tolerationSeconds: 6000}]";
        assert_eq!(kinds(&lose_node("7m", patient)), [KIND; 2]);
    }

    #[test]
    fn with_every_node_lost_nothing_is_evicted() {
        let steps = story("steps: [{run: kubelet stop node-1, wait: 15m}]");
        let player = play(&(steps + &nodes(1) + &workload("Deployment", "web", 2, "1", "")));
        assert_has(&causes_of(&player, KIND), &["No node is Ready"]);
        assert_eq!(fix_titles(&player), ["Bring node-1 back"]);
    }
}
