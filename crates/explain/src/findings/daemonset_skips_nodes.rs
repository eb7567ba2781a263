//! A DaemonSet does not want some nodes, for a taint that someone put there, or wants none at all.
//!
//! It is ordinary to leave out a control plane, a node in trouble, or what a selector leaves out.

use podyard_engine::{DaemonFit, Node, Object, Reason, World};
use podyard_model::{Kind, Name, Ref, Taint};

use super::{Chain, Finding, FindingKind, Rule, Severity, cures};
use crate::InWords;
use crate::fixes::{Case, Proposal, Remedy, tolerate};
use crate::words::{counted, listed};

pub(super) const RULE: Rule = Rule {
    name: "daemonset-skips-nodes",
    title: "DaemonSet skips nodes",
    severity: Severity::Remark,
    spoils_a_fix: false,
    find,
    trace,
    remedy: Some(Remedy {
        propose,
        is_cured: cures::is_gone_with_pods_placed,
        moves_other_pods: false,
        cost_if_nothing_runs: 0,
    }),
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Root {
    /// With its key.
    Taint(Name),
    SelectsNoNode,
}

const SHOWN_TAINTS: usize = 4;

/// Whether a person set it, as against a controller that follows the node's state.
fn is_chosen(taint: &Taint) -> bool {
    let passing = ["node.kubernetes.io/", "node.cloudprovider.kubernetes.io/", "ToBeDeletedBy"];
    taint.effect.is_hard() && !passing.iter().any(|prefix| taint.key.starts_with(prefix))
}

fn tainted_workers(world: &World) -> Vec<&Node> {
    let nodes = world.cluster().nodes();
    nodes.filter(|it| it.spec.taints.iter().any(is_chosen) && !it.is_control_plane()).collect()
}

/// A node that the DaemonSet selects and has no pod on.
struct Skipped<'a> {
    node: &'a Name,
    taints: Vec<&'a Taint>,
}

fn skipped<'a>(world: &World, set: &'a Object, tainted: &[&'a Node]) -> Vec<Skipped<'a>> {
    let Some(workload) = set.workload() else { return Vec::new() };
    let spec = &workload.template.spec;
    let mut all = Vec::new();
    for node in tainted.iter().filter(|node| spec.node_rule.matches(&node.spec)) {
        let taints = node.spec.untolerated(&spec.tolerations).filter(|taint| is_chosen(taint));
        let taints: Vec<&Taint> = taints.collect();
        let mut pods = world.cluster().resolve(&node.pods);
        if !taints.is_empty() && !pods.any(|pod| pod.owner.as_ref() == Some(&set.id)) {
            all.push(Skipped { node: &node.spec.name, taints });
        }
    }
    all
}

/// Providers ship DaemonSets for hardware and systems that a cluster may not have.
fn selects_no_node(world: &World, set: &Object) -> bool {
    let mut nodes = world.cluster().nodes().peekable();
    let Some(workload) = set.workload() else { return false };
    nodes.peek().is_some()
        && set.id.key.namespace != "kube-system"
        && !nodes.any(|node| workload.template.spec.node_rule.matches(&node.spec))
}

fn find(world: &World) -> Vec<Finding> {
    let tainted = tainted_workers(world);
    let mut found = Vec::new();
    for set in world.cluster().objects(Kind::DaemonSet) {
        let skipped = skipped(world, set, &tainted);
        let summary = if !skipped.is_empty() {
            format!(
                "{} leaves out {} of {}, for a taint that it does not tolerate: {}.",
                set.id,
                skipped.len(),
                counted(world.cluster().node_count(), "node"),
                listed(skipped.iter().map(|it| it.node))
            )
        } else if selects_no_node(world, set) {
            format!("{} desires no pod, since it selects no node.", set.id)
        } else {
            continue;
        };
        found.push(Finding::of_workload(FindingKind::DaemonSetSkipsNodes, &set.id, 0, summary));
    }
    found
}

/// Each taint once, with the first node that has it.
fn taints_in_the_way<'a>(world: &'a World, set: &'a Object) -> Vec<(&'a Taint, &'a Name)> {
    let mut all: Vec<(&Taint, &Name)> = Vec::new();
    for Skipped { node, taints } in skipped(world, set, &tainted_workers(world)) {
        for taint in taints {
            if all.len() < cures::MOST_PODS_NAMED && all.iter().all(|(known, _)| *known != taint) {
                all.push((taint, node));
            }
        }
    }
    all
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let cluster = world.cluster();
    let id = &finding.subject;
    let Some(set) = cluster.object(id) else { return };
    let text = format!(
        "It desires {}. A node that it does not want is not counted, so no pod is Pending and no \
         event says so.",
        counted(world.daemon_counts(id).desired, "pod")
    );
    chain.say(text).about([id.clone()]);
    let taints = taints_in_the_way(world, set);
    for (taint, node) in taints.iter().take(SHOWN_TAINTS) {
        chain.blame(Root::Taint(taint.key.clone()));
        let reason = Reason::Taint((*taint).clone());
        chain.say(format!("{node}: {}", reason.in_words())).about([Ref::node(node)]);
    }
    if taints.is_empty()
        && let Some(first) = world.daemon_nodes(id).first()
        && let DaemonFit::Excluded(reason) = &first.fit
    {
        chain.blame(Root::SelectsNoNode);
        let node = &cluster.node(first.node).spec.name;
        chain.say(format!("{node}: {}", reason.in_words())).about([Ref::node(node)]);
    }
}

fn propose(case: &Case) -> Vec<Proposal> {
    let Some(set) = case.world.cluster().object(&case.finding.subject) else { return Vec::new() };
    let in_the_way = taints_in_the_way(case.world, set);
    let taints: Vec<Taint> = in_the_way.into_iter().map(|(taint, _)| taint.clone()).collect();
    if taints.is_empty() {
        return Vec::new();
    }
    Vec::from_iter(Proposal::for_workload(set, &[tolerate(&taints)]))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    const KIND: &str = "daemonset-skips-nodes";

    fn with_taint(key: &str, more: &str) -> podyard_scenario::Player {
        let tainted = node("odd", "", &format!("taints: [{{key: {key}, effect: NoSchedule}}]"));
        play(&(node("plain", "disk: ssd", "") + &tainted + &daemon_set("agent", more)))
    }

    #[test]
    fn a_taint_that_someone_set_is_named_and_tolerated() {
        let player = with_taint("dedicated", "");
        assert_has(&causes_of(&player, KIND), &["leaves out 1 of 2 nodes", "odd: ", "dedicated"]);
        assert_has(&fix_titles(&player)[0], &["Tolerate the taint dedicated"]);
    }

    #[test]
    fn a_control_plane_and_a_selector_are_ordinary_unless_no_node_is_left() {
        assert_eq!(remarks(&with_taint("node-role.kubernetes.io/control-plane", "")), [""; 0]);
        assert_eq!(remarks(&with_taint("dedicated", "nodeSelector: {disk: ssd}")), [""; 0]);
        let player = with_taint("dedicated", "nodeSelector: {disk: sdd}");
        assert_has(&causes_of(&player, KIND), &["selects no node", "disk=sdd"]);
    }
}
