//! `unschedulable`.

use podyard_engine::scheduler::Verdict;
use podyard_engine::{Pod, Reason, World};
use podyard_model::{Json, Key, Kind, Name, Order, Quantity, Ref, SortedMap, amount_of};

use super::{Chain, Finding, FindingKind, node_ref};
use crate::words::listed;

const SHOWN_REASONS: usize = 6;
const LINKED_NODES: usize = 3;

pub(super) fn find(world: &World, all: &mut Vec<Finding>) {
    let cluster = world.cluster();
    for pod in cluster.unscheduled_pods().filter(|pod| is_unschedulable(pod)) {
        let Some(unplaced) = &pod.unplaced else { continue };
        let verdict = unplaced
            .message
            .split(" preemption: ")
            .next()
            .unwrap_or("")
            .trim_end_matches(" no new claims to deallocate,");
        let summary = format!("Pod {} fits no node: {verdict}", pod.key);
        all.push(Finding::of_pod(
            FindingKind::Unschedulable,
            cluster,
            pod,
            unplaced.since,
            summary,
        ));
    }
}

pub(super) fn is_unschedulable(pod: &Pod) -> bool {
    pod.unplaced.is_some() && pod.nominated.is_none() && pod.is_active()
}

pub(super) fn explain(world: &World, finding: &Finding, chain: &mut Chain) {
    if let Some(pod) = world.cluster().pod_named(&finding.subject.key) {
        explain_pod(world, pod, chain);
    }
}

/// A reason without what differs between nodes that are alike.
pub(crate) fn gist(reason: &Reason) -> String {
    let detail = match reason {
        Reason::Taint(taint) => taint.key.as_str(),
        Reason::Insufficient { capacity: 0, .. } => "the node has none",
        Reason::Insufficient { .. } if !reason.yields_to_preemption() => "the node is too small",
        _ => "",
    };
    format!("{} {detail}", reason.message())
}

pub(super) fn explain_pod(world: &World, pod: &Pod, chain: &mut Chain) {
    let Some(decision) = world.explain(pod) else { return };
    if let Some(node) = &decision.node {
        chain.reason("fits now");
        return chain.add(
            format!("It would fit {node} now, and waits for the scheduler's next attempt."),
            [node_ref(node)],
            None,
        );
    }
    if world.cluster().node_count() == 0 {
        chain.reason("no nodes");
        return chain.add("The cluster has no nodes.", [], None);
    }
    let mut groups: SortedMap<String, (&Reason, Vec<&Name>)> = SortedMap::new();
    for entry in &decision.nodes {
        let Verdict::Rejected(failures) = &entry.verdict else { continue };
        // As in the scheduler's message, a node counts for the first rule that it fails.
        for reason in failures.iter().take(1).flat_map(|failure| &failure.reasons) {
            groups.entry(gist(reason)).or_insert((reason, Vec::new())).1.push(&entry.node);
        }
    }
    chain.reasons.extend(groups.keys().cloned());
    let mut groups: Vec<_> = groups.into_values().collect();
    // A pod that names its node, as a daemon does, was never meant for the others.
    if groups.len() > 1 {
        groups.retain(|(reason, _)| !matches!(reason, Reason::NotNamed(_)));
    }
    groups.order_by_key(|(_, nodes)| std::cmp::Reverse(nodes.len()));
    for (reason, nodes) in groups.iter().take(SHOWN_REASONS) {
        let others = if nodes.len() > 1 {
            format!(" (and likewise {})", listed(&nodes[1..]))
        } else {
            String::new()
        };
        let objects = nodes
            .iter()
            .take(LINKED_NODES)
            .map(|node| node_ref(node))
            .chain(culprit(&pod.key.namespace, reason));
        chain.add(
            format!("{}{others}: {}", nodes[0], reason.explanation()),
            objects,
            pod.unplaced.as_ref().map(|last| last.at),
        );
    }
    for (reason, _) in &groups {
        if let Reason::Insufficient { resource, requested, .. } = reason {
            explain_request(pod, resource, *requested, chain);
        }
    }
    explain_origin(world, pod, chain);
    if let Some(theirs) = recorded_refusal(pod) {
        // Some releases name the taint.
        let counts = |message: &str| -> Vec<String> {
            let verdict = message.split(". ").next().unwrap_or("").trim_end_matches('.');
            verdict
                .split(", ")
                .map(|part| part.split(" taint").next().unwrap_or(part).into())
                .collect()
        };
        let agrees = counts(theirs) == counts(decision.message.as_deref().unwrap_or(""));
        let text = if agrees {
            "Your cluster said the same.".into()
        } else {
            format!("Your cluster said: {theirs} {DUMP_GAPS}")
        };
        chain.add(text, [], None);
    }
}

pub(crate) const DUMP_GAPS: &str = "The dump may lack nodes, the pods of other namespaces, volumes or the scheduler's \
    configuration, or the cluster may have changed since that message.";

/// What the real scheduler said about a pod that was dumped while it waited.
pub(crate) fn recorded_refusal(pod: &Pod) -> Option<&str> {
    let condition = pod.recorded_condition("PodScheduled")?;
    condition["message"].as_str().filter(|_| condition["reason"].text() == "Unschedulable")
}

/// Says so where the pod's request is an init container's, which few people expect.
fn explain_request(pod: &Pod, resource: &str, requested: i64, chain: &mut Chain) {
    let asks = |container: &&Json| {
        amount_of(resource, Quantity::of(&container.at("resources.requests")[resource]))
            == requested
    };
    let init = pod.spec().json["initContainers"].items().iter().find(asks);
    if let Some(init) = init.filter(|_| !pod.spec().containers().iter().any(|main| asks(&main))) {
        let name = init["name"].text();
        chain.add(format!("That {resource} request is the init container {name}'s. It counts for the pod's whole life."), [], None);
    }
}

/// The object beside the node that a reason blames.
pub(super) fn culprit(namespace: &str, reason: &Reason) -> Option<Ref> {
    use Reason::*;
    let own = |kind: Kind, name: &str| Some(Ref::new(kind, namespace, name));
    match reason {
        HostPort { holder, .. } | DiskConflict { holder, .. } => {
            Some(Ref { kind: Kind::Pod, key: holder.clone() })
        }
        VolumeNodes { volume, .. } | VolumeZone { volume, .. } => {
            own(Kind::PersistentVolume, volume)
        }
        ClaimInUse(claim) | ClaimUnbound(claim) | NoVolumeToBind { claim, .. } => {
            own(Kind::PersistentVolumeClaim, claim)
        }
        _ => None,
    }
}

/// Says so if the pod only exists because another was evicted.
fn explain_origin(world: &World, pod: &Pod, chain: &mut Chain) {
    let Some(earlier): Option<Key> = pod.replaces.as_ref().map(|name| pod.key.sibling(name)) else {
        return;
    };
    if let Some(eviction) =
        world.logs().evictions.iter().rev().find(|eviction| eviction.pod == earlier)
    {
        let text = format!(
            "It takes the place of {}, which left {} by {}.",
            earlier.name,
            eviction.node,
            super::descheduler::means(eviction.by)
        );
        chain.add(text, [node_ref(&eviction.node)], Some(eviction.at));
    }
}
