//! The descheduler evicts a workload's pods round after round, and the scheduler undoes its work.

use podyard_engine::World;
use podyard_engine::descheduler::{Round, Strategy};
use podyard_engine::scheduler::{Decision, Verdict};
use podyard_model::{Millis, Ref, SortedMap, SortedSet};

use super::objection::{Objection, descheduler_policy};
use super::{Chain, Finding, FindingKind, Rule, Severity};
use crate::InWords;

pub(super) const RULE: Rule = Rule {
    name: "eviction-loop",
    title: "Eviction loop",
    severity: Severity::Error,
    spoils_a_fix: false,
    find,
    trace,
    remedy: None,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Root(Strategy);

/// So many rounds in a row make a loop.
const LOOP_ROUNDS: usize = 3;
const SHOWN_REFUSALS: usize = 2;

/// The rounds, up to the last, that each evicted a pod of one workload.
#[derive(Clone)]
struct Streak {
    rounds: usize,
    since: Millis,
}

fn find(world: &World) -> Vec<Finding> {
    if !world.descheduler().is_running() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (workload, Streak { rounds, since }) in streaks(world) {
        if rounds >= LOOP_ROUNDS {
            let summary = format!(
                "The descheduler evicted pods of {workload} in each of its last {rounds} rounds."
            );
            found.push(Finding::of_workload(FindingKind::EvictionLoop, workload, since, summary));
        }
    }
    found
}

fn streaks(world: &World) -> SortedMap<&Ref, Streak> {
    let mut streaks = SortedMap::new();
    let mut unbroken = Vec::new();
    for (depth, round) in world.logs().rounds.iter().rev().enumerate() {
        let evicted = evicted_workloads(round);
        if depth == 0 {
            unbroken.extend(evicted);
        } else {
            unbroken.retain(|workload| evicted.contains(workload));
        }
        if unbroken.is_empty() {
            break;
        }
        for workload in &unbroken {
            streaks.insert(*workload, Streak { rounds: depth + 1, since: round.at });
        }
    }
    streaks
}

fn evicted_workloads(round: &Round) -> SortedSet<&Ref> {
    let evicted = round.verdicts().filter(|(_, verdict)| verdict.outcome.is_eviction());
    evicted.filter_map(|(_, verdict)| verdict.workload.as_ref()).collect()
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let eviction = Objection::of_last_round(world).into_iter().find(|objection| {
        objection.verdict.outcome.is_eviction() && objection.verdict.workload == finding.workload
    });
    let Some(eviction) = eviction else { return };
    chain.blame(Root(eviction.strategy));
    eviction.tell(world, chain);
    if let Some(decision) = last_placement(world, finding.owner()) {
        tell_placement(world, decision, chain);
        tell_refusals(decision, chain);
    }
    let root = "The descheduler only evicts. It has no say in where the replacement goes, so the \
        next round finds the same fault.";
    chain.say(root).about(descheduler_policy(world));
}

fn last_placement<'a>(world: &'a World, workload: &Ref) -> Option<&'a Decision> {
    let is_own = |owner: &Ref| world.cluster().top_owner(owner) == workload;
    let mut newest_first = world.logs().decisions.iter().rev();
    newest_first
        .find(|decision| decision.node.is_some() && decision.owner.as_ref().is_some_and(is_own))
}

/// Where the scheduler put the replacement, and why there.
fn tell_placement(world: &World, decision: &Decision, chain: &mut Chain) {
    let Some(node) = &decision.node else { return };
    let mut evictions = world.logs().evictions.iter().rev();
    let eviction =
        evictions.find(|eviction| Some(&eviction.pod.name) == decision.replaces.as_ref());
    let came_back = eviction.is_some_and(|eviction| eviction.node == *node);
    let place = if came_back { "back on" } else { "on" };
    let why =
        if decision.feasible == 1 { "the only node that fits" } else { "which has the top score" };
    let text = format!("The scheduler put the replacement {place} {node}, {why}.");
    chain.say(text).about([Ref::node(node)]).at(decision.at);
}

fn tell_refusals(decision: &Decision, chain: &mut Chain) {
    let refusals = decision.nodes.iter().filter_map(|entry| {
        let Verdict::Rejected(failures) = &entry.verdict else { return None };
        Some((&entry.node, failures.first()?.reasons.first()?))
    });
    for (node, reason) in refusals.take(SHOWN_REFUSALS) {
        let text = format!("{node} does not take it: {}", reason.in_words());
        chain.say(text).about([Ref::node(node)]).at(decision.at);
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn it_passes_when_the_descheduler_stops() {
        assert_passes_after("large-pod-eviction-loop", "kubectl delete deschedulerpolicy cluster");
    }
}
