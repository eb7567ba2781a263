//! An autoscaler removes a node, and soon has to add one for the same workload, time after time.

use podyard_engine::autoscalers::{Relapse, RelapseKind};
use podyard_engine::{Pod, World};
use podyard_model::autoscaling::{DO_NOT_DISRUPT, Flag, SAFE_TO_EVICT};
use podyard_model::clock::MINUTE;
use podyard_model::{Kind, Millis, Ref, SortedMap, obj};

use super::{Chain, Finding, FindingKind, Rule, Severity, cures, unschedulable};
use crate::fixes::{
    Case, Change, Command, Plans, Proposal, Remedy, annotate_pods, cost, set_autoscaler_flag,
};
use crate::pods::{is_unschedulable, pods_of};
use crate::scaling::stay::cause_in_words;
use crate::words::duration;

pub(super) const RULE: Rule = Rule {
    name: "node-loop",
    title: "Nodes come and go",
    severity: Severity::Warning,
    spoils_a_fix: true,
    find,
    trace,
    remedy: Some(Remedy { propose, is_cured, moves_other_pods: true, cost_if_nothing_runs: 0 }),
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Root(RelapseKind);

/// So many relapses within this time make a loop.
const LOOP_RELAPSES: usize = 2;
pub(crate) const LOOP_WINDOW: Millis = 90 * MINUTE;
/// Longer than any pause after which an order counts as a relapse.
const LONGER_WAIT: &str = "30m";

/// By workload, the latest first.
fn recent_relapses(world: &World) -> SortedMap<&Ref, Vec<&Relapse>> {
    let mut relapses: SortedMap<&Ref, Vec<&Relapse>> = SortedMap::new();
    for relapse in world.relapses().iter().rev().take_while(|it| it.at + LOOP_WINDOW > world.now())
    {
        relapses.entry(&relapse.workload).or_default().push(relapse);
    }
    relapses
}

fn latest<'a>(world: &'a World, finding: &Finding) -> Option<&'a Relapse> {
    world.relapses().iter().rev().find(|relapse| relapse.workload == finding.subject)
}

fn find(world: &World) -> Vec<Finding> {
    let mut found = Vec::new();
    for (workload, relapses) in recent_relapses(world) {
        if relapses.len() >= LOOP_RELAPSES && world.exists(workload) {
            let since = relapses[relapses.len() - 1].at;
            let summary = format!(
                "{} removed a node and then had to add one for {workload}, {} times in {}.",
                relapses[0].fleet,
                relapses.len(),
                duration(world.now() - since)
            );
            found.push(Finding::of_workload(FindingKind::NodeLoop, workload, since, summary));
        }
    }
    found
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let Some(relapse) = latest(world, finding) else { return };
    chain.blame(Root(relapse.kind));
    let turns = world.turns().iter().rev();
    let mut earlier = turns.filter(|turn| turn.fleet == relapse.fleet && turn.at <= relapse.at);
    if let Some((turn, cause)) = earlier.find_map(|turn| Some((turn, turn.removal?))) {
        chain.say(format!("{} was removed. {}", turn.node, cause_in_words(cause))).at(turn.at);
    }
    let sequel = match relapse.kind {
        RelapseKind::Returned => {
            "Then the workload had pods again, which waited for a new node to boot. Its pauses are \
             a little longer than the autoscaler waits before it removes a node."
        }
        RelapseKind::Evicted => {
            "Then the pod that replaced an evicted one found no place after all, and a new node \
             was ordered for it."
        }
        RelapseKind::Unused => {
            "That node had come for a pod which the scheduler then did not put there. The pod \
             still waits, so the next node was ordered."
        }
    };
    let fleet = Some(relapse.fleet.clone()).filter(|id| world.exists(id));
    chain.say(sequel).about(fleet).at(relapse.at);
    let pods = pods_of(world.cluster(), &finding.subject);
    if let Some(pod) = pods.into_iter().find(|pod| is_unschedulable(pod))
        && relapse.kind != RelapseKind::Returned
    {
        unschedulable::trace_pod(world, pod, chain);
    }
}

/// The node that went before the fix may have to come back once.
fn is_cured(finding: &Finding, start: &World, end: &World) -> bool {
    let later = end.relapses().iter().filter(|relapse| relapse.at > start.now());
    let is_quiet = later.filter(|it| it.workload == finding.subject).count() < LOOP_RELAPSES;
    let is_refused = |pod: &&Pod| end.is_refused_a_node(pod);
    let is_served = !pods_of(end.cluster(), &finding.subject).iter().any(is_refused);
    is_quiet && is_served && (is_cyclic(end, finding) || cures::leaves_none_waiting(start, end))
}

/// Its pods come and go by themselves, so some may wait at any moment.
fn is_cyclic(world: &World, finding: &Finding) -> bool {
    latest(world, finding).is_some_and(|relapse| relapse.kind == RelapseKind::Returned)
}

fn propose(case: &Case) -> Vec<Proposal> {
    let Some(relapse) = latest(case.world, case.finding) else { return Vec::new() };
    let change = match relapse.kind {
        RelapseKind::Returned => wait_longer(case.world, &relapse.fleet),
        RelapseKind::Evicted => pin_pods(case, &relapse.fleet),
        RelapseKind::Unused => None,
    };
    let mut plans = Plans::new(case);
    if relapse.kind != RelapseKind::Returned {
        plans.try_placing_a_waiting_pod();
    }
    let own = change.and_then(|change| Proposal::of_commands(&[change]));
    own.into_iter().chain(plans.into_proposals()).collect()
}

fn wait_longer(world: &World, fleet: &Ref) -> Option<Change> {
    let change = if fleet.kind == Kind::NodePool {
        let spec = obj! {"disruption" => obj! {"consolidateAfter" => LONGER_WAIT}};
        let title = format!("set consolidateAfter of {} to {LONGER_WAIT}", fleet.key.name);
        Change::by_command("wait", title, cost::SLIGHT, Command::patch_spec(fleet, spec))
    } else {
        set_autoscaler_flag(world, Flag::UnneededTime, LONGER_WAIT.into())?
    };
    Some(change.noting("An idle node is paid for that much longer."))
}

fn pin_pods(case: &Case, fleet: &Ref) -> Option<Change> {
    let cluster = case.world.cluster();
    let pod = pods_of(cluster, &case.finding.subject).into_iter().find(|pod| pod.is_active())?;
    let change = match fleet.kind {
        Kind::NodePool => annotate_pods(cluster, pod, DO_NOT_DISRUPT, Some("true")),
        _ => annotate_pods(cluster, pod, SAFE_TO_EVICT, Some("false")),
    };
    Some(change.noting("The nodes of these pods are then never removed."))
}
