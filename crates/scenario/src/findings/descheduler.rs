//! `eviction-loop`, `protected-pod-evicted` and `violation-not-evicted`.

use podyard_engine::descheduler::{Outcome, Round, Strategy, Verdict};
use podyard_engine::scheduler::Verdict as NodeVerdict;
use podyard_engine::{Evictor, World};
use podyard_model::{Kind, Ref, SortedMap, SortedSet};

use super::{Chain, Finding, FindingKind, node_ref, policy_ref};

const LOOP_ROUNDS: usize = 3;
/// Nodes and pods. Findings are read for every frame, and a larger cluster's round takes too long.
const MOST_RECHECKED: usize = 500;

fn pod_ref(verdict: &Verdict) -> Ref {
    Ref { kind: Kind::Pod, key: verdict.pod.clone() }
}

fn evicted_owners(round: &Round) -> SortedSet<&Ref> {
    let evicted = round.verdicts().filter(|(_, verdict)| verdict.outcome.is_eviction());
    evicted.filter_map(|(_, verdict)| verdict.workload.as_ref()).collect()
}

pub(super) fn means(evictor: Evictor) -> String {
    match evictor {
        Evictor::Descheduler(strategy) => format!("the descheduler's {strategy}"),
        Evictor::Drain => "a drain".into(),
        Evictor::Preemption => "preemption".into(),
        Evictor::Taint => "a NoExecute taint".into(),
        Evictor::Kubelet => "node pressure".into(),
    }
}

pub(super) fn find(world: &World, all: &mut Vec<Finding>) {
    let rounds = &world.logs().rounds;
    let of_verdict = |kind, verdict: &Verdict, since, summary| Finding {
        kind,
        subject: pod_ref(verdict),
        workload: verdict.workload.clone(),
        summary,
        since,
    };
    for (at, strategy, verdict) in world.protected_evictions() {
        let summary = format!(
            "{} evicted the pod {}, which the descheduler should have protected.",
            strategy.name(),
            verdict.pod
        );
        all.push(of_verdict(FindingKind::ProtectedPodEvicted, verdict, at, summary));
    }
    let Some(last) = rounds.last().filter(|_| world.descheduler().is_running()) else { return };
    let mut streaks: SortedMap<&Ref, (usize, i64)> =
        evicted_owners(last).into_iter().map(|owner| (owner, (1, last.at))).collect();
    for (depth, round) in rounds.iter().rev().enumerate().skip(1) {
        if !streaks.values().any(|(length, _)| *length == depth) {
            break;
        }
        for owner in evicted_owners(round) {
            if let Some(streak) = streaks.get_mut(&owner).filter(|streak| streak.0 == depth) {
                *streak = (depth + 1, round.at);
            }
        }
    }
    for (owner, (length, since)) in
        streaks.into_iter().filter(|(_, (length, _))| *length >= LOOP_ROUNDS)
    {
        let summary =
            format!("The descheduler evicted pods of {owner} in each of its last {length} rounds.");
        all.push(Finding::of_workload(FindingKind::EvictionLoop, owner, since, summary));
    }
    let mut seen = SortedSet::new();
    let is_still_there = |verdict: &Verdict| {
        world.cluster().pod(verdict.id).is_some_and(|pod| !pod.is_terminating())
    };
    let mut left = last.violations_left();
    left.retain(|(_, verdict)| is_still_there(verdict));
    keep_standing(world, &mut left);
    for (strategy, verdict) in left.into_iter().filter(|(_, verdict)| seen.insert(verdict.id)) {
        let summary = format!(
            "Pod {} breaks the rule of {}, and the last round left it ({}).",
            verdict.pod,
            strategy.name(),
            verdict.outcome.label()
        );
        all.push(of_verdict(FindingKind::ViolationNotEvicted, verdict, last.at, summary));
    }
}

/// Drops the violations that were mended since the round, by running another on a copy.
fn keep_standing(world: &World, left: &mut Vec<(Strategy, &Verdict)>) {
    let cluster = world.cluster();
    if left.is_empty() || cluster.node_count() + cluster.census().live() > MOST_RECHECKED {
        return;
    }
    let mut copy = world.clone();
    let verdicts = copy.deschedule().into_iter().flat_map(Round::verdicts);
    let standing: SortedSet<_> =
        verdicts.map(|(strategy, verdict)| (strategy.name(), verdict.id)).collect();
    left.retain(|(strategy, verdict)| standing.contains(&(strategy.name(), verdict.id)));
}

pub(super) fn explain(world: &World, finding: &Finding, chain: &mut Chain) {
    let last = world.logs().rounds.last();
    let in_last = |wanted: &dyn Fn(&Verdict) -> bool| {
        let (strategy, verdict): (Strategy, &Verdict) =
            last?.verdicts().find(|(_, verdict)| wanted(verdict))?;
        Some((last?.at, strategy, verdict))
    };
    let found = match finding.kind {
        FindingKind::ProtectedPodEvicted => {
            world.protected_evictions().find(|(.., verdict)| verdict.pod == finding.subject.key)
        }
        FindingKind::EvictionLoop => in_last(&|verdict| {
            verdict.outcome.is_eviction() && verdict.workload == finding.workload
        }),
        _ => in_last(&|verdict| verdict.is_left() && verdict.pod == finding.subject.key),
    };
    let Some((at, strategy, verdict)) = found else { return };
    let policy = policy_ref(world.cluster(), [Kind::DeschedulerPolicy, Kind::KubeDescheduler]);
    chain.reason(format!("{} {}", strategy.name(), verdict.outcome.label()));
    let objection = format!(
        "{} objects to {} on {}: {}",
        strategy.name(),
        verdict.pod.name,
        verdict.node,
        verdict.violation.explanation()
    );
    chain.add(
        objection,
        [pod_ref(verdict), node_ref(&verdict.node)].into_iter().filter(|id| world.exists(id)),
        Some(at),
    );
    match &verdict.outcome {
        _ if finding.kind == FindingKind::EvictionLoop => explain_return(world, finding, chain),
        Outcome::EvictedDespite(_) => {
            chain.add(verdict.outcome.explanation(), policy, Some(at));
            chain.add("Descheduler 0.20 evicted its choice first, and asked whether it might only when that failed.", [], None);
        }
        outcome => {
            chain.reason(format!("{:?}", std::mem::discriminant(outcome)));
            chain.add(outcome.explanation(), policy, Some(at));
        }
    }
}

/// Where the scheduler put the last replacement, and why there.
fn explain_return(world: &World, finding: &Finding, chain: &mut Chain) {
    let (cluster, logs) = (world.cluster(), world.logs());
    let is_own = |owner: &Ref| cluster.top_owner(owner) == finding.owner();
    let placed =
        logs.decisions.iter().rev().find(|decision| {
            decision.node.is_some() && decision.owner.as_ref().is_some_and(is_own)
        });
    if let Some((decision, node)) =
        placed.and_then(|decision| Some((decision, decision.node.as_ref()?)))
    {
        let left = logs
            .evictions
            .iter()
            .rev()
            .find(|eviction| Some(&eviction.pod.name) == decision.replaces.as_ref());
        let place =
            if left.is_some_and(|eviction| eviction.node == *node) { "back on" } else { "on" };
        let why = if decision.feasible == 1 {
            "the only node that fits"
        } else {
            "which has the top score"
        };
        chain.add(
            format!("The scheduler put the replacement {place} {node}, {why}."),
            [node_ref(node)],
            Some(decision.at),
        );
        let refusals = decision.nodes.iter().filter_map(|entry| match &entry.verdict {
            NodeVerdict::Rejected(failures) => {
                Some((&entry.node, failures.first()?.reasons.first()?))
            }
            _ => None,
        });
        for (other, reason) in refusals.take(2) {
            chain.add(
                format!("{other} does not take it: {}", reason.explanation()),
                [node_ref(other)],
                Some(decision.at),
            );
        }
    }
    let policy = policy_ref(cluster, [Kind::DeschedulerPolicy, Kind::KubeDescheduler]);
    chain.add("The descheduler only evicts. It has no say in where the replacement goes, so the next round finds the same fault.", policy, None);
}
