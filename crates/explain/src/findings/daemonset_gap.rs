//! A DaemonSet has no pod on a node that it counts, or has one on a node that it does not want.

use std::mem::discriminant;

use podyard_engine::{Cluster, DaemonFit, DaemonNode, Pod, PodFailure, Reason, World};
use podyard_model::{Kind, Millis, Name, Ref};

use super::{
    Chain, Finding, FindingKind, Rule, Severity, create_refused, cures, pressure, unschedulable,
};
use crate::InWords;
use crate::fixes::{Case, Change, Command, Plans, Proposal, Remedy, cost, tolerate};
use crate::pods::is_unschedulable;
use crate::words::{counted, listed};

pub(super) const RULE: Rule = Rule {
    name: "daemonset-gap",
    title: "DaemonSet gap",
    severity: Severity::Warning,
    spoils_a_fix: true,
    find,
    trace,
    remedy: Some(Remedy {
        propose,
        is_cured: cures::is_gone,
        moves_other_pods: false,
        cost_if_nothing_runs: 0,
    }),
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Root {
    Counted,
    /// With the pod's `status.reason`.
    Rejected(Name),
    Misscheduled,
}

/// What is wrong with a DaemonSet on one node.
struct Gap<'a> {
    node: &'a Name,
    fit: DaemonFit,
    fault: Fault<'a>,
}

enum Fault<'a> {
    /// The node counts as desired, and gets no pod.
    Counted,
    /// Admission refuses the DaemonSet's pods.
    Refused,
    Unschedulable(&'a Pod),
    /// The kubelet failed the pod.
    Rejected(&'a Pod),
    Misscheduled(&'a Pod),
}

impl Gap<'_> {
    fn since(&self) -> Millis {
        match self.fault {
            Fault::Unschedulable(pod) | Fault::Rejected(pod) => pod.created,
            Fault::Counted | Fault::Refused | Fault::Misscheduled(_) => 0,
        }
    }
}

fn gaps<'a>(world: &'a World, id: &Ref) -> Vec<Gap<'a>> {
    let cluster = world.cluster();
    let is_refused = world.refusals().any(|refusal| refusal.owner == *id);
    let mut gaps = Vec::new();
    for node in world.daemon_nodes(id) {
        if let Some(fault) = fault(cluster, &node, is_refused) {
            gaps.push(Gap { node: &cluster.node(node.node).spec.name, fit: node.fit, fault });
        }
    }
    gaps
}

fn fault<'a>(cluster: &'a Cluster, node: &DaemonNode, is_refused: bool) -> Option<Fault<'a>> {
    let pods = || node.pods.iter().filter_map(|id| cluster.pod(*id));
    if let Some(pod) = pods().find(|pod| pod.is_active()) {
        return if !node.fit.is_desired() {
            Some(Fault::Misscheduled(pod))
        } else if is_unschedulable(pod) {
            Some(Fault::Unschedulable(pod))
        } else {
            None
        };
    }
    match node.fit {
        DaemonFit::OutsideProject { is_counted, .. } => is_counted.then_some(Fault::Counted),
        DaemonFit::Fits if is_refused => Some(Fault::Refused),
        DaemonFit::Fits => Some(Fault::Rejected(pods().find(|pod| pod.failure.is_some())?)),
        DaemonFit::Repelled(_) | DaemonFit::Excluded(_) => None,
    }
}

fn find(world: &World) -> Vec<Finding> {
    let daemon_sets = world.cluster().objects(Kind::DaemonSet);
    daemon_sets.filter_map(|object| finding(world, &object.id)).collect()
}

fn finding(world: &World, id: &Ref) -> Option<Finding> {
    let gaps = gaps(world, id);
    let since = gaps.iter().map(Gap::since).min()?;
    let mut lacking = Vec::new();
    let mut stray = Vec::new();
    for gap in &gaps {
        if matches!(gap.fault, Fault::Misscheduled(_)) {
            stray.push(gap.node);
        } else {
            lacking.push(gap.node);
        }
    }
    let counts = world.daemon_counts(id);
    let mut summary =
        format!("{id} desires {} and has {} ready", counted(counts.desired, "pod"), counts.ready);
    if !lacking.is_empty() {
        summary += &format!("; none can run on {}", listed(lacking));
    }
    if !stray.is_empty() {
        summary += &format!("; misscheduled on {}", listed(stray));
    }
    Some(Finding::of_workload(FindingKind::DaemonSetGap, id, since, summary + "."))
}

/// Explains the first node with each sort of fault.
fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let mut seen = Vec::new();
    for gap in gaps(world, &finding.subject) {
        let sort = discriminant(&gap.fault);
        if !seen.contains(&sort) {
            seen.push(sort);
            trace_gap(world, &finding.subject, &gap, chain);
        }
    }
}

fn trace_gap(world: &World, id: &Ref, gap: &Gap, chain: &mut Chain) {
    let node = gap.node;
    match gap.fault {
        Fault::Counted => {
            chain.blame(Root::Counted);
            let project = Ref::new(Kind::Namespace, "", &id.key.namespace);
            chain.say(format!("{node}: {}", gap.fit.in_words())).about([Ref::node(node), project]);
            chain.say(
                "That is how OpenShift 3.10 counted: the quirk daemonset-counts-excluded-nodes. \
                 No pod is Pending and no event says so.",
            );
        }
        Fault::Refused => create_refused::trace_workload(world, id, chain),
        Fault::Unschedulable(pod) => {
            let text = format!(
                "The pod for {node}, {}, is pinned to that node and does not fit it.",
                pod.key.name
            );
            chain.say(text).about([Ref::node(node), pod.reference()]).at(pod.created);
            unschedulable::trace_pod(world, pod, chain);
        }
        Fault::Rejected(pod) => {
            let Some(PodFailure { reason, message }) = pod.failure.as_deref() else { return };
            chain.blame(Root::Rejected(reason.clone()));
            let text = format!("The kubelet on {node} failed the pod {}: {message}", pod.key.name);
            let cause = chain.say(text).about([Ref::node(node), pod.reference()]);
            if let Some(started) = pod.started {
                cause.at(started);
            }
            if let Some(node) = world.cluster().node_named(node) {
                pressure::tell_why_pods_come(node, id, pod.spec(), chain);
            }
        }
        Fault::Misscheduled(pod) => {
            chain.blame(Root::Misscheduled);
            let text = format!("{node} is no longer desired: {}", gap.fit.in_words());
            chain.say(text).about([Ref::node(node)]);
            let text = format!(
                "A NoSchedule taint drives no pod away, so {} stays and counts as misscheduled.",
                pod.key.name
            );
            chain.say(text).about([pod.reference()]);
        }
    }
}

/// The failed pods that hold their nodes until the controller's backoff ends. None for a workload
/// that is no DaemonSet.
pub(super) fn rejected_pods<'a>(world: &'a World, id: &Ref) -> Vec<&'a Pod> {
    let mut pods = Vec::new();
    if id.kind == Kind::DaemonSet {
        for gap in gaps(world, id) {
            if let Fault::Rejected(pod) = gap.fault {
                pods.push(pod);
            }
        }
    }
    pods
}

fn propose(case: &Case) -> Vec<Proposal> {
    let cluster = case.world.cluster();
    let id = &case.finding.subject;
    let mut plans = Plans::new(case);
    plans.try_placing_a_waiting_pod();
    for gap in gaps(case.world, id) {
        if let Fault::Misscheduled(pod) = gap.fault
            && let DaemonFit::Repelled(Reason::Taint(taint)) = gap.fit
        {
            plans.try_each(pod, [tolerate(&[taint])]);
            break;
        }
    }
    let mut proposals = plans.into_proposals();
    if gaps(case.world, id).iter().any(|gap| matches!(gap.fault, Fault::Counted)) {
        proposals.extend(Proposal::of_commands(&[open_project(&id.key.namespace)]));
    }
    let rejected = rejected_pods(case.world, id);
    let nodes = rejected.iter().filter_map(|pod| pod.node);
    let mut changes: Vec<Change> =
        nodes.flat_map(|id| pressure::reliefs(cluster.node(id))).collect();
    if let Some(delete) = cures::delete_pods(&rejected) {
        let title = "delete the failed pods, so that the DaemonSet tries again at once";
        changes.push(Change::by_command("retry", title, cost::SLIGHT, delete));
        proposals.extend(Proposal::of_commands(&changes));
    }
    proposals
}

fn open_project(namespace: &str) -> Change {
    let title = format!("let the pods of the project {namespace} onto every node");
    let line =
        format!("kubectl annotate namespace {namespace} openshift.io/node-selector= --overwrite");
    Change::by_command("project", title, cost::ROOT_CAUSE, Command::new(line))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn the_chain_ends_at_the_quirk() {
        let cause = root_cause(&play_example("daemonset-desired-count"));
        assert_has(&cause, &["daemonset-counts-excluded-nodes"]);
    }
}
