//! The rules that only a legacy Policy has.

use podyard_model::{Kind, Name, Order, yaml};

use super::spread::services;
use super::{Attempt, MAX_SCORE, Node, Pod, Prepared, Reason, fill, simple};

pub(super) fn prepare_labels<'a>(attempt: &Attempt<'a>) -> Prepared<'a> {
    let rules = &attempt.profile.args.required_labels;
    simple(true, |node| {
        let (label, is_wanted) =
            rules.iter().find(|(label, is_wanted)| node.seen.labels.has(label) != *is_wanted)?;
        Some(Reason::LabelPresence { label: label.clone(), is_wanted: *is_wanted })
    })
}

pub(super) fn score_labels(attempt: &Attempt, nodes: &[&Node], scores: &mut [i64]) -> bool {
    let rules = &attempt.profile.args.preferred_labels;
    let weights: i64 = rules.iter().map(|(.., weight)| weight).sum();
    fill(scores, nodes, |node| {
        let met =
            rules.iter().filter(|(label, is_wanted, _)| node.seen.labels.has(label) == *is_wanted);
        met.map(|(.., weight)| weight * MAX_SCORE).sum::<i64>() / weights.max(1)
    })
}

/// The nodes of the placed pods behind the pod's first Service, oldest pod first.
fn nodes_of_peers<'a>(attempt: &Attempt<'a>) -> Vec<&'a Node> {
    let cluster = attempt.cluster;
    let Some(selector) = services(cluster, attempt.pod).next() else { return Vec::new() };
    let groups = cluster
        .groups
        .matching(&selector)
        .filter(|(space, _)| **space == attempt.pod.key.namespace);
    let nodes = groups.flat_map(|(_, group)| &group.placed).map(|(node, _)| cluster.node(*node));
    let is_peer = |pod: &Pod| {
        pod.key.namespace == attempt.pod.key.namespace && selector.matches(pod.labels())
    };
    let residents = nodes.flat_map(|node| {
        cluster.resolve(&node.pods).filter(|pod| is_peer(pod)).map(move |pod| (pod.id, node))
    });
    let mut peers: Vec<_> = residents.collect();
    peers.order_by_key(|(pod, _)| *pod);
    peers.dedup_by_key(|(pod, _)| *pod);
    peers.into_iter().map(|(_, node)| node).collect()
}

pub(super) fn prepare_service_affinity<'a>(attempt: &Attempt<'a>) -> Prepared<'a> {
    let first_peer = nodes_of_peers(attempt).into_iter().next();
    let wanted = attempt.profile.args.service_affinity.iter().filter_map(|label| {
        let own = attempt.pod.spec().node_rule.selector.get(label);
        Some((
            label.clone(),
            own.or(first_peer.and_then(|node| node.seen.labels.get(label)))?.clone(),
        ))
    });
    let wanted: Vec<(Name, Name)> = wanted.collect();
    simple(!wanted.is_empty(), move |node| {
        let (label, value) =
            wanted.iter().find(|(label, value)| node.seen.labels.get(label) != Some(value))?;
        Some(Reason::ServiceAffinity { label: label.clone(), value: value.clone() })
    })
}

/// Scores in the Policy's ten steps, brought to today's scale.
pub(super) fn score_service_anti_affinity(
    attempt: &Attempt,
    nodes: &[&Node],
    scores: &mut [i64],
) -> bool {
    let rules = &attempt.profile.args.service_anti_affinity;
    let peers = nodes_of_peers(attempt);
    let on_candidates: Vec<_> =
        peers.iter().filter(|peer| nodes.iter().any(|node| node.id == peer.id)).collect();
    let weights: i64 = rules.iter().map(|(_, weight)| weight).sum();
    fill(scores, nodes, |node| {
        let by_rule = rules.iter().filter_map(|(label, weight)| {
            let value = node.seen.labels.get(label)?;
            let near = on_candidates
                .iter()
                .filter(|peer| peer.seen.labels.get(label) == Some(value))
                .count();
            let steps = (10 * (peers.len() - near)).checked_div(peers.len()).unwrap_or(10);
            Some(steps as i64 * 10 * weight)
        });
        by_rule.sum::<i64>() / weights.max(1)
    })
}

/// A node's annotation can name controllers whose pods it would rather not have.
pub(super) fn score_avoided_pods(attempt: &Attempt, nodes: &[&Node], scores: &mut [i64]) -> bool {
    let is_replicated = |kind| matches!(kind, Kind::ReplicaSet | Kind::ReplicationController);
    let owner = attempt.pod.owner.as_ref().filter(|owner| is_replicated(owner.kind));
    let avoids = |node: &Node| {
        let object = attempt.cluster.find(Kind::Node, "", &node.seen.name)?;
        let text = object.annotation("scheduler.alpha.kubernetes.io/preferAvoidPods").as_str()?;
        let (owner, wishes) = (owner?, yaml::documents(text).ok()?.pop()?);
        let mut named = wishes["preferAvoidPods"]
            .items()
            .iter()
            .map(|wish| wish.at("podSignature.podController"));
        Some(named.any(|it| {
            it["kind"].text() == owner.kind.name() && it["name"].text() == owner.key.name
        }))
    };
    fill(scores, nodes, |node| if avoids(node) == Some(true) { 0 } else { MAX_SCORE })
}
