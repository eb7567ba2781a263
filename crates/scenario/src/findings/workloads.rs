//! `stuck-rollout`, `create-refused` and `daemonset-gap`.

use podyard_engine::{
    ApiError, Containers, DaemonFit, DaemonNode, Pod, Refusal, RolloutState, World,
};
use podyard_model::{Kind, Name, Ref};

use super::pending::{explain_pod, is_unschedulable};
use super::{Chain, Finding, FindingKind, node_ref};
use crate::words::{counted, listed};

pub(super) fn find(world: &World, all: &mut Vec<Finding>) {
    let cluster = world.cluster();
    let rolling = [Kind::Deployment, Kind::DeploymentConfig, Kind::StatefulSet, Kind::DaemonSet];
    for object in rolling.into_iter().flat_map(|kind| cluster.objects(kind)) {
        let id = &object.id;
        let owners = || cluster.children(id).map(|child| &child.id).chain([id]);
        let has_waiting_pod = owners()
            .map(|owner| cluster.family(owner))
            .any(|family| family.available < family.size());
        if let Some(rollout) = has_waiting_pod
            .then(|| world.rollout(id))
            .flatten()
            .filter(|rollout| rollout.is_stuck())
        {
            let since =
                cluster.resolve(&rollout.blockers).map(|pod| pod.created).max().unwrap_or(0);
            let deadline =
                if rollout.state == RolloutState::TimedOut { ", past its deadline" } else { "" };
            let summary = format!(
                "The rollout of {id} is stuck{deadline}: with {} of {} updated, it waits for one that does not come up.",
                rollout.updated,
                counted(rollout.total, "pod")
            );
            all.push(Finding::of_workload(FindingKind::StuckRollout, id, since, summary));
        }
        if id.kind == Kind::DaemonSet {
            all.extend(daemon_gap(world, id));
        }
    }
    for refusal in world.refusals().filter(|refusal| is_admission(refusal)) {
        let owner = cluster.top_owner(&refusal.owner);
        if !all
            .iter()
            .rev()
            .take_while(|found| found.kind == FindingKind::CreateRefused)
            .any(|found| found.subject == *owner)
        {
            let summary = format!("{owner} cannot create its pods: {}", why(refusal));
            all.push(Finding::of_workload(
                FindingKind::CreateRefused,
                owner,
                refusal.since,
                summary,
            ));
        }
    }
}

fn is_admission(refusal: &Refusal) -> bool {
    !matches!(refusal.error, ApiError::AlreadyExists(_) | ApiError::NotFound(_))
}

fn why(refusal: &Refusal) -> String {
    match &refusal.error {
        ApiError::Forbidden { why, .. } => why.clone(),
        other => other.to_string(),
    }
}

/// What is wrong with a DaemonSet on one node.
enum Gap<'a> {
    /// The node counts as desired, and gets no pod.
    Counted,
    Refused,
    Unschedulable(&'a Pod),
    Rejected(&'a Pod),
    Misscheduled(&'a Pod),
}

fn gaps<'a>(world: &'a World, id: &Ref) -> Vec<(&'a Name, DaemonFit, Gap<'a>)> {
    let cluster = world.cluster();
    let is_refused = world.refusals().any(|refusal| refusal.owner == *id);
    let gaps = world.daemon_nodes(id).into_iter().filter_map(|DaemonNode { node, fit, pods }| {
        let mut pods = pods.into_iter().filter_map(|pod| cluster.pod(pod));
        let active = pods.clone().find(|pod| pod.is_active());
        let gap = match (&fit, active) {
            (_, Some(pod)) if !fit.is_desired() => Gap::Misscheduled(pod),
            (_, Some(pod)) if is_unschedulable(pod) => Gap::Unschedulable(pod),
            (DaemonFit::OutsideProject { is_counted: true, .. }, None) => Gap::Counted,
            (DaemonFit::Fits, None) if is_refused => Gap::Refused,
            (DaemonFit::Fits, None) => Gap::Rejected(pods.find(|pod| pod.failure.is_some())?),
            _ => return None,
        };
        Some((&cluster.node(node).spec.name, fit, gap))
    });
    gaps.collect()
}

fn daemon_gap(world: &World, id: &Ref) -> Option<Finding> {
    let gaps = gaps(world, id);
    let since =
        gaps.iter()
            .map(|(.., gap)| {
                if let Gap::Unschedulable(pod) | Gap::Rejected(pod) = gap { pod.created } else { 0 }
            })
            .min()?;
    let counts = world.daemon_counts(id);
    let mut summary =
        format!("{id} desires {} and has {} ready", counted(counts.desired, "pod"), counts.ready);
    for (is_stray, phrase) in [(false, "none can run on"), (true, "misscheduled on")] {
        let nodes = listed(
            gaps.iter()
                .filter(|(.., gap)| matches!(gap, Gap::Misscheduled(_)) == is_stray)
                .map(|(node, ..)| node),
        );
        if !nodes.is_empty() {
            summary += &format!("; {phrase} {nodes}");
        }
    }
    Some(Finding::of_workload(FindingKind::DaemonSetGap, id, since, summary + "."))
}

pub(super) fn explain(world: &World, finding: &Finding, chain: &mut Chain) {
    match finding.kind {
        FindingKind::StuckRollout => explain_rollout(world, &finding.subject, chain),
        FindingKind::CreateRefused => explain_refusal(world, &finding.subject, chain),
        _ => explain_gaps(world, &finding.subject, chain),
    }
}

fn explain_rollout(world: &World, id: &Ref, chain: &mut Chain) {
    let cluster = world.cluster();
    let Some((rollout, workload)) =
        world.rollout(id).zip(cluster.object(id).and_then(|object| object.workload()))
    else {
        return;
    };
    let Some(pod) = cluster.resolve(&rollout.blockers).next() else { return };
    let rule = match id.kind {
        Kind::StatefulSet => {
            "A StatefulSet goes on to its next pod only when the last one is ready.".into()
        }
        _ if !workload.is_rolling => {
            "The old pods are gone, and the rollout ends only when the new ones are ready.".into()
        }
        _ => format!(
            "It wants {} and has {} available. Its maxUnavailable lets no more old pods go, and its maxSurge no more new ones come.",
            counted(rollout.desired, "pod"),
            rollout.available
        ),
    };
    chain.add(rule, [id.clone()], None);
    let state = match pod.containers {
        _ if pod.node.is_none() => "fits no node",
        Containers::Recorded => {
            "was not ready when the cluster was dumped. It has a node, so scheduling is not its problem"
        }
        _ if pod.restarts > 0 || pod.template.life.exits_after.is_some() => {
            "keeps crashing. It has a node, so scheduling is not its problem"
        }
        _ => "never becomes ready. It has a node, so scheduling is not its problem",
    };
    chain.reason(state);
    chain.add(
        format!("The pod that it waits for, {}, {state}.", pod.key.name),
        [pod.reference()],
        Some(pod.created),
    );
    if pod.node.is_none() {
        explain_pod(world, pod, chain);
    }
}

fn explain_refusal(world: &World, id: &Ref, chain: &mut Chain) {
    let cluster = world.cluster();
    let Some(refusal) = world.refusals().find(|refusal| cluster.top_owner(&refusal.owner) == id)
    else {
        return;
    };
    let text = format!(
        "A refused pod never exists, so nothing is Pending. Only the events of {} show the {}.",
        refusal.owner,
        counted(refusal.count, "attempt")
    );
    chain.add(text, [refusal.owner.clone()], Some(refusal.since));
    let why = why(refusal);
    let namespace = &id.key.namespace;
    let (plugin, kind) = match &why {
        _ if why.contains("quota") => ("A ResourceQuota", Some(Kind::ResourceQuota)),
        _ if why.contains(" per Container") || why.contains(" per Pod") => {
            ("A LimitRange", Some(Kind::LimitRange))
        }
        _ if why.contains("node label selector") => {
            ("The namespace's node selector", Some(Kind::Namespace))
        }
        _ => ("The API server", None),
    };
    let objects = kind.into_iter().flat_map(|kind| cluster.objects_in(kind, namespace));
    let objects =
        objects.filter(|object| object.id.kind != Kind::Namespace || object.name() == namespace);
    chain.reason(
        why.split([':', ',']).next().unwrap_or("").replace(|c: char| c.is_ascii_digit(), ""),
    );
    chain.add(
        format!("{plugin} refuses each: {why}"),
        objects.map(|object| object.id.clone()),
        Some(refusal.at),
    );
}

/// Explains the first node with each sort of gap.
fn explain_gaps(world: &World, id: &Ref, chain: &mut Chain) {
    let mut gaps = gaps(world, id);
    let mut seen = Vec::new();
    gaps.retain(|(.., gap)| {
        let sort = std::mem::discriminant(gap);
        !seen.contains(&sort) && {
            seen.push(sort);
            true
        }
    });
    for (node, fit, gap) in gaps {
        let with_node = |other: Ref| [node_ref(node), other];
        match gap {
            Gap::Counted => {
                chain.reason("counted");
                chain.add(
                    format!("{node}: {}", fit.explanation()),
                    with_node(Ref::new(Kind::Namespace, "", &id.key.namespace)),
                    None,
                );
                chain.add("That is how OpenShift 3.10 counted: the quirk daemonset-counts-excluded-nodes. No pod is Pending and no event says so.", [], None);
            }
            Gap::Refused => explain_refusal(world, id, chain),
            Gap::Unschedulable(pod) => {
                chain.add(
                    format!(
                        "The pod for {node}, {}, is pinned to that node and does not fit it.",
                        pod.key.name
                    ),
                    with_node(pod.reference()),
                    Some(pod.created),
                );
                explain_pod(world, pod, chain);
            }
            Gap::Rejected(pod) => {
                let (reason, message) = pod.failure.as_deref().cloned().unwrap_or_default();
                chain.reason(reason);
                chain.add(
                    format!("The kubelet on {node} failed the pod {}: {message}", pod.key.name),
                    with_node(pod.reference()),
                    pod.started,
                );
            }
            Gap::Misscheduled(pod) => {
                chain.reason("misscheduled");
                chain.add(
                    format!("{node} is no longer desired: {}", fit.explanation()),
                    [node_ref(node)],
                    None,
                );
                chain.add(format!("A NoSchedule taint drives no pod away, so {} stays and counts as misscheduled.", pod.key.name), [pod.reference()], None);
            }
        }
    }
}
