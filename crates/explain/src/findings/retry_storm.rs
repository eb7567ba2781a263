//! Kubelets keep rejecting a workload's pods, and its controller keeps making more.

use podyard_engine::scheduler::{Plugin, Point};
use podyard_engine::{Cluster, Reason, Storm, World};
use podyard_model::clock::SECOND;
use podyard_model::pod::{PodSpec, unsafe_sysctl};
use podyard_model::{Json, Kind, Name, Ref, obj};

use super::{Chain, Finding, FindingKind, Rule, Severity, daemonset_gap, findings, pressure};
use crate::InWords;
use crate::fixes::{
    Case, Change, Command, Misfit, Plans, Proposal, Remedy, cost, scale_to_what_runs,
};
use crate::gist::culprit;
use crate::pods::{pods_of, policy_ref};
use crate::words::time;

pub(super) const RULE: Rule = Rule {
    name: "retry-storm",
    title: "Retry storm",
    severity: Severity::Error,
    spoils_a_fix: true,
    find,
    trace,
    remedy: Some(Remedy { propose, is_cured, moves_other_pods: false, cost_if_nothing_runs: 30 }),
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Root {
    /// With the pods' `status.reason`.
    Rejected(Name),
    LetThrough(Lapse),
}

/// Why the scheduler did not keep the pod from a node whose kubelet rejects it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lapse {
    NodeNameSet,
    PredicateMissing(Check),
    FilterOff(Check),
    ChangedSince,
    KubeletsOwnRule,
}

/// The scheduler's plugin, and the legacy predicate, that make the same check as the kubelet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Check {
    plugin: Plugin,
    predicate: &'static str,
}

impl Check {
    /// A kubelet shares only these four rules with the scheduler.
    fn behind(storm: &Storm) -> Option<Check> {
        let reason = storm.latest.cause.as_ref()?;
        if matches!(reason, Reason::HostPort { .. }) {
            Some(Check { plugin: Plugin::NodePorts, predicate: "PodFitsPorts" })
        } else if matches!(reason, Reason::Insufficient { .. }) {
            Some(Check { plugin: Plugin::NodeResourcesFit, predicate: "PodFitsResources" })
        } else if matches!(reason, Reason::NodeRule { .. }) {
            Some(Check { plugin: Plugin::NodeAffinity, predicate: "MatchNodeSelector" })
        } else if matches!(reason, Reason::Taint(_)) {
            Some(Check { plugin: Plugin::TaintToleration, predicate: "PodToleratesNodeTaints" })
        } else {
            None
        }
    }
}

const SCHEDULER_CONFIGS: [Kind; 2] = [Kind::Policy, Kind::KubeSchedulerConfiguration];

fn find(world: &World) -> Vec<Finding> {
    let mut found = Vec::new();
    for storm in world.storms().into_iter().filter(Storm::is_raging) {
        let mut summary = format!(
            "Kubelets rejected {} pods of {} in the last minute ({} in all), with the reason {}.",
            storm.in_last_minute, storm.owner, storm.total, storm.latest.reason
        );
        if let Some(lull) = storm.lull(world.now()) {
            let lull = time(lull / SECOND * SECOND);
            summary += &format!(" It has paused: the last was {lull} ago.");
        }
        let kind = FindingKind::RetryStorm;
        found.push(Finding::of_workload(kind, &storm.owner, storm.since, summary));
    }
    found
}

fn storm_of(world: &World, finding: &Finding) -> Option<Storm> {
    world.storms().into_iter().find(|storm| storm.owner == finding.subject)
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let Some(storm) = storm_of(world, finding) else { return };
    let latest = &storm.latest;
    chain.blame(Root::Rejected(latest.reason.clone()));
    chain
        .say("A failed pod does not count as a replica, so the controller creates another.")
        .about([storm.owner.clone()])
        .at(storm.since);
    let rejection = format!(
        "The kubelet on {} failed the latest, {}: {}",
        latest.node,
        latest.pod.name,
        latest.in_words().trim_end()
    );
    let culprit = latest.cause.as_ref().and_then(|cause| culprit(&latest.pod.namespace, cause));
    chain.say(rejection).about([Ref::node(&latest.node)]).about(culprit).at(latest.at);

    let owner = world.cluster().object(&storm.owner);
    let Some(workload) = owner.and_then(|owner| owner.workload()) else { return };
    let lapse = lapse(world, &storm, &workload.template.spec);
    chain.blame(Root::LetThrough(lapse));
    if lapse == Lapse::KubeletsOwnRule
        && let Some(node) = world.cluster().node_named(&latest.node)
        && pressure::tell_why_pods_come(node, &storm.owner, &workload.template.spec, chain)
    {
        return;
    }
    let config = policy_ref(world.cluster(), SCHEDULER_CONFIGS);
    let no_check = "The scheduler does not make that check";
    match lapse {
        Lapse::NodeNameSet => chain
            .say("The template sets nodeName, so each pod skips the scheduler and its checks.")
            .about([storm.owner.clone()]),
        Lapse::PredicateMissing(check) => {
            chain.say(format!("{no_check}: its Policy lacks {}.", check.predicate)).about(config)
        }
        Lapse::FilterOff(check) => chain
            .say(format!("{no_check}: its {} filter is turned off.", check.plugin.name()))
            .about(config),
        Lapse::ChangedSince => chain.say(
            "The scheduler makes that check too, so its settings or the node have changed since \
             it placed this pod.",
        ),
        Lapse::KubeletsOwnRule => chain
            .say("The scheduler had no objection to the node: only the kubelet refuses this pod."),
    };
}

fn lapse(world: &World, storm: &Storm, spec: &PodSpec) -> Lapse {
    if spec.node_name().is_some() {
        return Lapse::NodeNameSet;
    }
    let Some(check) = Check::behind(storm) else { return Lapse::KubeletsOwnRule };
    let Some(profile) = world.scheduler_profile(&spec.scheduler) else {
        return Lapse::ChangedSince;
    };
    if profile.filters.contains(&check.plugin) {
        Lapse::ChangedSince
    } else if profile.is_legacy {
        Lapse::PredicateMissing(check)
    } else {
        Lapse::FilterOff(check)
    }
}

/// A pod that waits, with a message, is the right end of a storm. One that a controller's backoff
/// has only slowed is not over.
fn is_cured(finding: &Finding, _start: &World, end: &World) -> bool {
    let owner = finding.owner();
    let is_refused =
        |found: &Finding| found.owner() == owner && found.kind == FindingKind::CreateRefused;
    storm_of(end, finding).is_none_or(|storm| storm.in_last_minute == 0)
        && daemonset_gap::rejected_pods(end, owner).is_empty()
        && !findings(end).iter().any(is_refused)
}

fn propose(case: &Case) -> Vec<Proposal> {
    let world = case.world;
    let cluster = world.cluster();
    let Some(storm) = storm_of(world, case.finding) else { return Vec::new() };
    let Some(pod) = pods_of(cluster, case.finding.owner()).pop() else { return Vec::new() };
    let mut plans = Plans::new(case);
    if let Some(check) = Check::behind(&storm) {
        plans.try_each(pod, restore_check(cluster, check));
    }
    plans.try_each(pod, [drop_node_name()]);
    plans.try_each(pod, drop_unsafe_sysctls(pod.spec()));
    plans.try_each(pod, crate::fixes::match_os(pod));
    if let Some(node) = cluster.node_named(&storm.latest.node) {
        if let Some(reason) = &storm.latest.cause {
            plans.try_each(
                pod,
                Misfit { world, cluster, pod, node, decision: None }.changes(reason),
            );
        }
        plans.try_each(pod, pressure::reliefs(node));
    }
    plans.try_each(pod, scale_to_what_runs(cluster, pod));
    plans.try_mending_any_rollout();
    plans.into_proposals()
}

fn drop_node_name() -> Change {
    let title = "drop nodeName, so that the scheduler chooses";
    Change::of_spec("node name", title, cost::POD, |spec| {
        spec.remove("nodeName");
    })
}

fn drop_unsafe_sysctls(spec: &PodSpec) -> Option<Change> {
    if spec.unsafe_sysctls.is_empty() {
        return None;
    }
    let title = "drop the sysctls that kubelets do not allow by default";
    Some(Change::of_spec("sysctls", title, cost::POD, |spec| {
        let sysctls = spec.at_mut("securityContext.sysctls").items_mut();
        sysctls.retain(|entry| unsafe_sysctl(entry).is_none());
    }))
}

/// Has the scheduler make the check that the kubelet is failing pods on.
fn restore_check(cluster: &Cluster, check: Check) -> Option<Change> {
    let config = cluster.object(&policy_ref(cluster, SCHEDULER_CONFIGS)?)?;
    let mut json = config.json.clone();
    json.remove("metadata");
    let title = if config.id.kind == Kind::Policy {
        json["predicates"].items_mut().push(obj! {"name" => check.predicate});
        format!("add {} to the scheduler's Policy", check.predicate)
    } else {
        for profile in json.each_mut("profiles") {
            enable(profile, check.plugin);
        }
        format!("enable the scheduler's {} plugin", check.plugin.name())
    };
    Some(Change::by_command("filter", title, cost::ROOT_CAUSE, Command::apply(&[json])))
}

fn enable(profile: &mut Json, plugin: Plugin) {
    for (point, set) in profile["plugins"].entries_mut().iter_mut() {
        let is_its_point =
            point == "multiPoint" || Point::named(point).is_some_and(|it| plugin.has_part_at(it));
        if !is_its_point || !set.has("disabled") {
            continue;
        }
        set["disabled"].items_mut().retain(|entry| entry["name"].text() != plugin.name());
        if set["disabled"].items().iter().any(|entry| entry["name"].text() == "*") {
            set["enabled"].items_mut().push(obj! {"name" => plugin.name()});
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn a_missing_predicate_is_the_root_and_the_best_fix() {
        let player = play_example("host-port-retry-storm");
        assert_has(&root_cause(&player), &["its Policy lacks PodFitsPorts"]);
        assert_has(&fix_titles(&player)[0], &["Add PodFitsPorts"]);
    }

    #[test]
    fn a_node_name_is_the_root_and_the_best_fix() {
        let player = play_example("node-name-storm");
        assert_has(&root_cause(&player), &["sets nodeName"]);
        assert_has(&fix_titles(&player)[0], &["Drop nodeName"]);
    }

    #[test]
    fn an_unsafe_sysctl_is_the_root_and_dropping_it_the_best_fix() {
        let rules = "securityContext: {sysctls: [{name: net.core.somaxconn, value: '1024'}]}";
        let player = play(&(nodes(2) + &workload("Deployment", "web", 1, "1", rules)));
        assert_has(&root_cause(&player), &["only the kubelet refuses"]);
        assert_has(&fix_titles(&player)[0], &["Drop the sysctls"]);
    }

    #[test]
    fn a_storm_that_only_slows_down_does_not_pass_by_itself() {
        for (wait, kind) in [("60", "retry-storm"), ("20m", "daemonset-gap")] {
            let steps = story(&format!("steps: [{{run: pressure node-1 disk on, wait: {wait}}}]"));
            let player = play(&(steps + &nodes(2) + &daemon_set("logs", "")));
            assert_eq!(kinds(&player)[0], kind);
            assert_has(&root_cause(&player), &["DiskPressure", "DaemonSet's pods tolerate"]);
            assert_has(&fix_titles(&player)[0], &["Relieve the disk pressure on node-1"]);
        }
    }

    #[test]
    fn it_passes_when_every_replica_has_a_place() {
        assert_passes_after("host-port-retry-storm", "kubectl scale rc router --replicas=2");
    }

    #[test]
    fn ending_a_storm_with_no_pod_running_comes_last() {
        let rules = "nodeName: node-1, nodeSelector: {a: b}";
        let player = play(&(nodes(2) + &workload("Deployment", "web", 1, "1", rules)));
        assert_has(fix_titles(&player).last().unwrap(), &["Drop nodeName"]);
    }
}
