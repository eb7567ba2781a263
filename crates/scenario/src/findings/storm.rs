//! `retry-storm`.

use podyard_engine::scheduler::Plugin;
use podyard_engine::{Reason, Storm, World};
use podyard_model::Kind;

use super::{Chain, Finding, FindingKind, node_ref, policy_ref};
use crate::words::time;

pub(super) fn find(world: &World, all: &mut Vec<Finding>) {
    for storm in world.storms().into_iter().filter(Storm::is_raging) {
        let Storm { owner, total, in_last_minute, latest, .. } = &storm;
        let lull = match storm.lull(world.now()) {
            Some(lull) => format!(" It has paused: the last was {} ago.", time(lull / 1000 * 1000)),
            None => String::new(),
        };
        let summary = format!(
            "Kubelets rejected {in_last_minute} pods of {owner} in the last minute ({total} in all), with the reason {}.{lull}",
            latest.reason
        );
        all.push(Finding::of_workload(FindingKind::RetryStorm, owner, storm.since, summary));
    }
}

pub(crate) fn storm_of(world: &World, finding: &Finding) -> Option<Storm> {
    world.storms().into_iter().find(|storm| storm.owner == finding.subject)
}

/// The scheduler's plugin, and the legacy predicate, that make the same check as the kubelet.
pub(crate) fn filter_for(reason: &Reason) -> Option<(Plugin, &'static str)> {
    Some(match reason {
        Reason::HostPort { .. } => (Plugin::NodePorts, "PodFitsPorts"),
        Reason::Insufficient { .. } => (Plugin::NodeResourcesFit, "PodFitsResources"),
        Reason::NodeRule { .. } => (Plugin::NodeAffinity, "MatchNodeSelector"),
        Reason::Taint(_) => (Plugin::TaintToleration, "PodToleratesNodeTaints"),
        _ => return None,
    })
}

pub(super) fn explain(world: &World, finding: &Finding, chain: &mut Chain) {
    let cluster = world.cluster();
    let Some(Storm { owner, latest, since, .. }) = storm_of(world, finding) else { return };
    chain.reason(latest.reason.clone());
    chain.add(
        "A failed pod does not count as a replica, so the controller creates another.",
        [owner.clone()],
        Some(since),
    );
    let culprit = latest
        .cause
        .as_ref()
        .and_then(|cause| super::pending::culprit(&owner.key.namespace, cause));
    let rejection = format!(
        "The kubelet on {} failed the latest, {}: {}",
        latest.node,
        latest.pod.name,
        latest.explanation().trim_end()
    );
    chain.add(rejection, [node_ref(&latest.node)].into_iter().chain(culprit), Some(latest.at));
    let Some(spec) = cluster
        .object(&owner)
        .and_then(|object| object.workload())
        .map(|workload| &workload.template.spec)
    else {
        return;
    };
    let profile = world.scheduler_config().profile(&spec.scheduler);
    let filter = latest.cause.as_ref().and_then(filter_for);
    let policy = policy_ref(cluster, [Kind::Policy, Kind::KubeSchedulerConfiguration]);
    let (text, object) = match filter
        .zip(profile)
        .filter(|((plugin, _), profile)| !profile.filters.contains(plugin))
    {
        _ if spec.json.has("nodeName") => (
            "The template sets nodeName, so each pod skips the scheduler and its checks.".into(),
            Some(owner),
        ),
        Some(((_, predicate), profile)) if profile.is_legacy => (
            format!("The scheduler does not make that check: its Policy lacks {predicate}."),
            policy,
        ),
        Some(((plugin, _), _)) => (
            format!(
                "The scheduler does not make that check: its {} filter is turned off.",
                plugin.name()
            ),
            policy,
        ),
        None if filter.is_some() => (
            "The scheduler makes that check too, so its settings or the node have changed since it placed this pod.".into(),
            None,
        ),
        None => (
            "The scheduler had no objection to the node: only the kubelet refuses this pod.".into(),
            None,
        ),
    };
    chain.reason(text.clone());
    chain.add(text, object, None);
}
