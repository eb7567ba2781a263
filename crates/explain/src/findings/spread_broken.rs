//! Running pods are further apart than a topology spread constraint of theirs allows.

use podyard_engine::descheduler::Strategy;
use podyard_engine::scheduler::Verdict;
use podyard_engine::{Cluster, Pod, Reason, World};
use podyard_model::pod::Spread;
use podyard_model::{Json, Name, Order, SortedMap};

use super::cures::{self, TEMPLATE_HASH};
use super::flock::{Flock, is_open, joined_after};
use super::{Chain, Finding, FindingKind, Rule, Severity, policy_edit};
use crate::InWords;
use crate::fixes::{Case, Change, Plans, Proposal, Remedy, cost};
use crate::history::last_decision;
use crate::words::listed;
use crate::workloads::can_restart;

pub(super) const RULE: Rule = Rule {
    name: "spread-broken",
    title: "Uneven spread",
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    NodesCameLater,
    DomainWasClosed,
    OnlyPreferred,
    Rollout,
    ChangedSince,
}

/// Each constraint takes a look at every node and matching pod, and findings are read for every
/// frame. So the search ends after this many.
const MOST_LOOKS: usize = 200_000;

/// A constraint, with its pods counted by domain.
struct Tally<'a> {
    rule: Spread,
    /// The domains that have a pod or could take one.
    counts: SortedMap<&'a Name, i64>,
    /// Of those that could take one.
    emptiest: Option<(i64, &'a Name)>,
    looks: usize,
}

impl<'a> Tally<'a> {
    fn new(cluster: &'a Cluster, pod: &Pod, rule: &Spread) -> Tally<'a> {
        let rule = rule.for_pod(pod.labels());
        let spec = pod.spec();
        let mut counts: SortedMap<&Name, i64> = SortedMap::new();
        let mut looks = cluster.node_count();
        for other in cluster.pods_matching(&pod.key.namespace, &rule.selector) {
            looks += 1;
            if !other.is_active() {
                continue;
            }
            let Some(node) = other.node else { continue };
            let node = &cluster.node(node).spec;
            if let Some(domain) = node.labels.get(&rule.topology_key)
                && (!rule.honors_affinity || spec.node_rule.matches(node))
            {
                *counts.entry(domain).or_default() += 1;
            }
        }
        let open = cluster.nodes().filter(|node| is_open(node, spec));
        let domains = open.filter_map(|node| node.spec.labels.get(&rule.topology_key));
        let emptiest = domains.map(|domain| (*counts.entry(domain).or_default(), domain)).min();
        Tally { rule, counts, emptiest, looks }
    }

    fn skew(&self) -> i64 {
        let most = self.counts.values().copied().max().unwrap_or(0);
        self.emptiest.map_or(0, |(least, _)| most - least)
    }

    /// The scheduler counts no pods for an empty selector.
    fn is_broken(&self) -> bool {
        self.skew() > self.rule.max_skew && !self.rule.selector.is_everything()
    }
}

fn tallies<'a>(cluster: &'a Cluster, flock: &Flock<'a>) -> impl Iterator<Item = Tally<'a>> {
    let pod = flock.pods[0];
    pod.spec().spread.iter().map(move |rule| Tally::new(cluster, pod, rule))
}

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let mut found = Vec::new();
    let mut looks = 0;
    for flock in Flock::all(cluster, &|pod| !pod.spec().spread.is_empty()) {
        if looks > MOST_LOOKS {
            break;
        }
        let mut tallies = tallies(cluster, &flock).inspect(|tally| looks += tally.looks);
        let Some(tally) = tallies.find(Tally::is_broken) else { continue };
        let summary = format!(
            "The pods of {} are {} apart over {}, and their maxSkew is {}.",
            flock.name(),
            tally.skew(),
            tally.rule.topology_key,
            tally.rule.max_skew
        );
        found.push(flock.finding(FindingKind::SpreadBroken, cluster, summary));
    }
    found
}

fn root(world: &World, flock: &Flock, tally: &Tally) -> Root {
    let cluster = world.cluster();
    let rule = &tally.rule;
    let emptiest = tally.emptiest.map(|(_, domain)| domain);
    let mut nodes = cluster.nodes().filter(|it| it.spec.labels.get(&rule.topology_key) == emptiest);
    let has_rolled = flock
        .workload
        .is_some_and(|id| cures::has_template_hash(id) && world.latest_revision(id) > 1);
    if nodes.all(|node| joined_after(cluster, node, flock.last_placed())) {
        Root::NodesCameLater
    } else if refusal_of_emptiest(world, flock, tally).is_some() {
        Root::DomainWasClosed
    } else if !rule.is_hard {
        Root::OnlyPreferred
    } else if has_rolled && !rule.match_label_keys.iter().any(|key| key == TEMPLATE_HASH) {
        Root::Rollout
    } else {
        Root::ChangedSince
    }
}

/// Why the emptiest domain had no node for the pod that was placed last, the spread itself aside.
fn refusal_of_emptiest<'a>(world: &'a World, flock: &Flock, tally: &Tally) -> Option<&'a Reason> {
    let last = flock.pods.iter().max_by_key(|pod| pod.bound)?;
    let (_, emptiest) = tally.emptiest?;
    let mut reason = None;
    for entry in &last_decision(world, &last.key)?.nodes {
        let node = world.cluster().node_named(&entry.node);
        if node.and_then(|it| it.spec.labels.get(&tally.rule.topology_key)) == Some(emptiest) {
            let Verdict::Rejected(failures) = &entry.verdict else { return None };
            reason = failures.first().and_then(|failure| failure.reasons.first());
        }
    }
    reason.filter(|reason| !matches!(reason, Reason::Skew { .. }))
}

fn trace(world: &World, finding: &Finding, chain: &mut Chain) {
    let Some(flock) = Flock::of(world, finding) else { return };
    let Some(tally) = tallies(world.cluster(), &flock).find(Tally::is_broken) else { return };
    let Some((least, emptiest)) = tally.emptiest else { return };
    let mut others: Vec<_> = tally.counts.iter().filter(|(it, _)| **it != emptiest).collect();
    others.order_by_key(|(_, count)| -**count);
    let others = listed(others.iter().map(|(domain, count)| format!("{count} in {domain}")));
    let text = format!(
        "There are {others}, against {least} in {emptiest}. The scheduler checks a constraint only \
         as it places a pod, and never moves one."
    );
    chain.say(text).about([finding.subject.clone()]).at(finding.since);
    let root = root(world, &flock, &tally);
    chain.blame(root);
    chain.say(match root {
        Root::NodesCameLater => format!("{emptiest} had no node yet when the pods were placed."),
        Root::DomainWasClosed => format!(
            "When the last of them was placed, {emptiest} could not take it. {}",
            refusal_of_emptiest(world, &flock, &tally).map(InWords::in_words).unwrap_or_default()
        ),
        Root::OnlyPreferred => "The constraint is ScheduleAnyway, so it is one score among \
            several, and free room or another preference can outweigh it."
            .into(),
        Root::Rollout => format!(
            "These pods came in a rollout. The constraint counts old and new pods alike, since it \
             has no matchLabelKeys with {TEMPLATE_HASH}. So the spread can hold for both together, \
             and break as the old ones go."
        ),
        Root::ChangedSince => format!(
            "So things have changed since: pods were removed, as in a scale-down, which ignores \
             the constraint, or {emptiest} did not count when they were placed."
        ),
    });
}

fn propose(case: &Case) -> Vec<Proposal> {
    let world = case.world;
    let Some(flock) = Flock::of(world, case.finding) else { return Vec::new() };
    let Some(workload) = flock.workload.filter(|id| world.exists(id)) else { return Vec::new() };
    let Some(tally) = tallies(world.cluster(), &flock).find(Tally::is_broken) else {
        return Vec::new();
    };
    let root = root(world, &flock, &tally);
    let pod = flock.pods[0];
    let mut plans = Plans::new(case);
    let is_passing =
        matches!(root, Root::NodesCameLater | Root::DomainWasClosed | Root::ChangedSince);
    // After a rollout, another would be even only by luck.
    if is_passing && can_restart(workload.kind) {
        plans.try_each(pod, [Change::restart(workload, cost::SLIGHT)]);
    }
    let price = if is_passing { cost::POD } else { cost::ROOT_CAUSE };
    plans.try_each(pod, tighten(&tally.rule, cures::has_template_hash(workload), price));
    let mut proposals = plans.into_proposals();
    if tally.rule.is_hard {
        proposals.extend(policy_edit::enable(world, Strategy::TopologySpread));
    }
    proposals
}

/// Makes the constraint binding, and one for each revision. `None` if it is both.
fn tighten(rule: &Spread, has_hash: bool, price: u32) -> Option<Change> {
    let key = rule.topology_key.clone();
    let lacks_hash = has_hash && !rule.match_label_keys.iter().any(|key| key == TEMPLATE_HASH);
    let is_soft = !rule.is_hard;
    let title = if is_soft {
        format!("make the spread over {key} binding, so that a pod waits sooner than break it")
    } else if lacks_hash {
        format!("spread each revision by itself (matchLabelKeys: [{TEMPLATE_HASH}])")
    } else {
        return None;
    };
    Some(Change::of_spec("tighten", title, price, move |spec| {
        let rules = spec.each_mut("topologySpreadConstraints").iter_mut();
        for rule in rules.filter(|rule| rule["topologyKey"].text() == key) {
            if is_soft {
                rule.set("whenUnsatisfiable", "DoNotSchedule");
                rule.set("nodeTaintsPolicy", "Honor");
            }
            if lacks_hash {
                rule["matchLabelKeys"].items_mut().push(Json::from(TEMPLATE_HASH));
            }
        }
    }))
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    const KIND: &str = "spread-broken";

    fn web(replicas: usize) -> String {
        let rule = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, \
            whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]";
        workload("Deployment", "web", replicas, "100m", rule)
    }

    #[test]
    fn a_rollout_that_ends_uneven_is_cured_by_match_label_keys() {
        let mut uneven = 0;
        for seed in 0..8 {
            let steps = format!(
                "seed: {seed}, steps: [{{run: kubectl rollout restart deploy/web, wait: 60}}]"
            );
            let player = play(&(story(&steps) + &nodes(3) + &web(3)));
            let is_even = player.world().cluster().nodes().all(|node| node.pods.len() == 1);
            assert_eq!(remarks(&player).contains(&KIND), !is_even);
            if !is_even {
                uneven += 1;
                assert_has(&causes_of(&player, KIND), &["came in a rollout"]);
                assert_has(&fix_titles(&player)[0], &["matchLabelKeys"]);
            }
        }
        assert!(uneven > 0);
    }

    #[test]
    fn a_zone_that_was_closed_is_filled_by_a_binding_rule() {
        let player = play_example("zone-returns-empty");
        assert_has(&causes_of(&player, KIND), &["west could not take it"]);
        assert_has(&fix_titles(&player)[0], &["binding"]);
    }

    #[test]
    fn a_node_that_came_later_is_named_and_the_descheduler_fills_it() {
        let late = node("late", "", "");
        let steps = format!("steps: [{{run: kubectl apply -f -, stdin: {late:?}}}]");
        let player = play(&(story(&steps) + &nodes(2) + &web(6)));
        assert_has(&causes_of(&player, KIND), &["0 in late", "late had no node yet"]);
        assert_has(&fix_titles(&player).join("\n"), &["RemovePodsViolatingTopologySpread"]);
    }
}
