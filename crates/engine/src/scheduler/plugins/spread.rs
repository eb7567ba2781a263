//! PodTopologySpread: keeps matching pods even across the values of a node label.

use std::sync::Arc;

use podyard_model::pod::{PodSpec, Spread};
use podyard_model::{HOSTNAME, Kind, Name, NodeSpec, Selector};

use super::{Attempt, Filter, MAX_SCORE, Node, Pod, Prepared, Reason, Topology};
use crate::scheduler::topology::{Domains, Scope};
use crate::scheduler::{Profile, SpreadDomains};
use crate::{Cluster, NodeId};

/// The constraint's node inclusion policies.
pub(crate) fn admits_node(rule: &Spread, pod: &PodSpec, node: &NodeSpec) -> bool {
    (!rule.honors_affinity || pod.node_rule.matches(node))
        && (!rule.honors_taints || node.repelling(&pod.tolerations).is_none())
}

/// The pod's hard or soft constraints. A pod with none at all gets the profile's defaults.
pub(in crate::scheduler) fn constraints(
    cluster: &Cluster,
    profile: &Profile,
    pod: &Pod,
    is_hard: bool,
) -> Vec<Spread> {
    let own = &pod.spec().spread;
    if !own.is_empty() {
        return own
            .iter()
            .filter(|rule| rule.is_hard == is_hard)
            .map(|rule| rule.for_pod(pod.labels()))
            .collect();
    }
    let mut defaults: Vec<Spread> = profile
        .args
        .default_spread
        .iter()
        .filter(|rule| rule.is_hard == is_hard)
        .cloned()
        .collect();
    let selector = if defaults.is_empty() { Selector::default() } else { peers(cluster, pod) };
    defaults.retain(|_| !selector.is_everything());
    defaults.iter_mut().for_each(|rule| rule.selector = selector.clone());
    defaults
}

/// The selectors of the Services that a pod is behind.
pub(super) fn services<'a>(cluster: &'a Cluster, pod: &'a Pod) -> impl Iterator<Item = Selector> {
    cluster.services_of(pod).into_iter().map(Selector::of_labels)
}

/// Selects the pods that share this one's Services and its controller.
fn peers(cluster: &Cluster, pod: &Pod) -> Selector {
    let spreads =
        |kind| matches!(kind, Kind::ReplicaSet | Kind::ReplicationController | Kind::StatefulSet);
    let owner = pod
        .owner
        .as_ref()
        .filter(|owner| spreads(owner.kind))
        .and_then(|owner| cluster.object(owner)?.workload());
    let start = owner.map(|owner| owner.selector.clone()).unwrap_or_default();
    services(cluster, pod).fold(start, |all, service| all.and(service.requirements()))
}

/// Calls `count` with each node that has staying pods for the constraint, and how many.
fn each_match(attempt: &Attempt, rule: &Spread, mut count: impl FnMut(NodeId, i32)) {
    let groups =
        attempt.cluster.groups.matching(&rule.selector).filter(|_| !rule.selector.is_everything());
    for (_, group) in groups.filter(|(namespace, _)| **namespace == attempt.pod.key.namespace) {
        group.placed.iter().for_each(|(node, placed)| count(*node, placed.staying));
    }
}

fn topology_keys(rules: &[Spread]) -> Vec<Name> {
    rules.iter().map(|rule| rule.topology_key.clone()).collect()
}

/// One constraint, with its pods counted by domain.
struct Tally {
    rule: Arc<Spread>,
    domains: Arc<Domains>,
    scope: Arc<Scope>,
    counts: Vec<i32>,
}

impl Tally {
    /// A node counts only if it has all the `needed` labels.
    fn new(attempt: &Attempt, topology: &mut Topology, rule: Spread, needed: &[Name]) -> Tally {
        let domains = topology.domains(attempt.cluster, &rule.topology_key);
        let scope = topology.scope(attempt.cluster, attempt.pod.spec(), &rule, needed);
        let mut counts = domains.zeros();
        each_match(attempt, &rule, |node, pods| {
            if scope.counts(node) {
                counts[domains.slot(node)] += pods;
            }
        });
        Tally { rule: Arc::new(rule), domains, scope, counts }
    }

    /// Over the nodes that have the label of every constraint.
    fn all(attempt: &Attempt, topology: &mut Topology, rules: Vec<Spread>) -> Vec<Tally> {
        let needed = topology_keys(&rules);
        rules.into_iter().map(|rule| Tally::new(attempt, topology, rule, &needed)).collect()
    }

    fn least(&self) -> i32 {
        let mut least =
            if (self.scope.domains.len() as i64) < self.rule.min_domains { 0 } else { i32::MAX };
        for domain in &self.scope.domains {
            if least <= 0 {
                break;
            }
            least = least.min(self.counts[*domain]);
        }
        least
    }
}

struct Skews<'a> {
    pod: &'a Pod,
    /// Each tally with its least count, and whether the pod matches its own constraint.
    tallies: Vec<(Tally, i32, bool)>,
}

pub(super) fn prepare<'a>(attempt: &Attempt<'a>, topology: &mut Topology) -> Prepared<'a> {
    let pod = attempt.pod;
    let rules = constraints(attempt.cluster, attempt.profile, pod, true);
    if rules.is_empty() {
        return Ok(None);
    }
    let tallies = Tally::all(attempt, topology, rules).into_iter().map(|tally| {
        let (least, counts_itself) = (tally.least(), tally.rule.selector.matches(pod.labels()));
        (tally, least, counts_itself)
    });
    Ok(Some(Box::new(Skews { pod, tallies: tallies.collect() })))
}

impl Tally {
    #[inline]
    fn is_skewed(&self, domain: usize, least: i32, counts_itself: bool) -> bool {
        i64::from(self.counts[domain]) + i64::from(counts_itself) - i64::from(least)
            > self.rule.max_skew
    }
}

impl Filter for Skews<'_> {
    fn sift(&self, nodes: &mut Vec<&Node>) {
        for (tally, least, counts_itself) in &self.tallies {
            nodes.retain(|node| {
                tally
                    .domains
                    .of(node.id)
                    .is_some_and(|domain| !tally.is_skewed(domain, *least, *counts_itself))
            });
        }
    }

    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) {
        for (tally @ Tally { rule, domains, scope, counts }, least, counts_itself) in &self.tallies
        {
            let Some(domain) = domains.of(node.id) else {
                return reasons.push(Reason::SpreadLabelMissing(rule.topology_key.clone()));
            };
            if tally.is_skewed(domain, *least, *counts_itself) {
                return reasons.push(Reason::Skew {
                    rule: rule.clone(),
                    domain: domains.values[domain].clone(),
                    count: counts[domain].into(),
                    counts_itself: *counts_itself,
                    least: (*least).into(),
                    domains: scope.domains.len(),
                });
            }
        }
    }

    // As upstream, this also takes away a terminating pod, which was never counted.
    fn account(&mut self, other: &Pod, node: &Node, delta: i64) {
        for (tally, least, _) in
            self.tallies.iter_mut().filter(|_| other.key.namespace == self.pod.key.namespace)
        {
            if tally.scope.counts(node.id) && tally.rule.selector.matches(other.labels()) {
                tally.counts[tally.domains.slot(node.id)] += delta as i32;
                *least = tally.least();
            }
        }
    }
}

pub(super) fn score(
    attempt: &Attempt,
    topology: &mut Topology,
    nodes: &[&Node],
    scores: &mut [i64],
) -> bool {
    let cluster = attempt.cluster;
    let rules = constraints(cluster, attempt.profile, attempt.pod, false);
    if rules.is_empty() {
        return false;
    }
    // The system's defaults must work in clusters that have no zones.
    let needs_all_labels =
        !attempt.pod.spec().spread.is_empty() || !attempt.profile.args.spreads_by_system_default;
    let needed = if needs_all_labels { topology_keys(&rules) } else { Vec::new() };
    let labelled: Vec<_> = needed.iter().map(|key| topology.domains(cluster, key)).collect();
    let is_rated = |node: NodeId| labelled.iter().all(|domains| domains.of(node).is_some());
    let mut rated: Vec<NodeId> = nodes.iter().map(|node| node.id).collect();
    if needs_all_labels {
        rated.retain(|node| is_rated(*node));
    }

    let mut crowding = vec![0.0; rated.len()];
    for rule in rules {
        add_crowding(attempt, topology, rule, &needed, &rated, &mut crowding);
    }
    let (mut lowest, mut highest) = (i64::MAX, 0);
    for (score, sum) in scores.iter_mut().zip(crowding) {
        *score = (sum + 0.5) as i64;
        (lowest, highest) = (lowest.min(*score), highest.max(*score));
    }
    let mut last = (lowest, MAX_SCORE);
    for score in &mut scores[..rated.len()] {
        if *score != last.0 {
            last = (*score, MAX_SCORE * (highest + lowest - *score) / highest);
        }
        *score = last.1;
    }
    // The rated nodes' scores stand at the front, and move back to their own places.
    let mut left = rated.len();
    for place in (0..nodes.len()).rev().take_while(|_| rated.len() < nodes.len()) {
        let has_score = is_rated(nodes[place].id);
        left -= usize::from(has_score);
        scores[place] = if has_score { scores[left] } else { 0 };
    }
    true
}

/// Adds what one soft constraint holds against each node. Many domains make each pod weigh more.
fn add_crowding(
    attempt: &Attempt,
    topology: &mut Topology,
    rule: Spread,
    needed: &[Name],
    nodes: &[NodeId],
    crowding: &mut [f64],
) {
    let weight = |domains: usize| libm::log(domains as f64 + 2.0);
    let slack = (rule.max_skew - 1) as f64;
    if rule.topology_key == HOSTNAME {
        let domains = topology.domains(attempt.cluster, &rule.topology_key);
        let mut on_node = vec![0; attempt.cluster.node_slots().len()];
        each_match(attempt, &rule, |node, pods| on_node[node.index()] += pods);
        let weight = weight(nodes.len());
        for (sum, node) in crowding.iter_mut().zip(nodes) {
            if domains.of(*node).is_some() {
                *sum += f64::from(on_node[node.index()]) * weight + slack;
            }
        }
        return;
    }
    let Tally { domains, counts, .. } = Tally::new(attempt, topology, rule, needed);
    let mut seen: Vec<bool> = domains.zeros();
    nodes.iter().for_each(|node| seen[domains.slot(*node)] = true);
    let weight = weight(seen.into_iter().filter(|is_seen| *is_seen).count());
    let mut penalties: Vec<f64> =
        counts.iter().map(|pods| f64::from(*pods) * weight + slack).collect();
    penalties[domains.values.len()] = 0.0;
    crowding.iter_mut().zip(nodes).for_each(|(sum, node)| *sum += penalties[domains.slot(*node)]);
}

/// The domains of every constraint that applies to the pod, for showing.
pub(in crate::scheduler) fn describe(
    attempt: &Attempt,
    topology: &mut Topology,
) -> Vec<SpreadDomains> {
    let is_system_default =
        attempt.pod.spec().spread.is_empty() && attempt.profile.args.spreads_by_system_default;
    let mut described = Vec::new();
    for is_hard in [true, false].into_iter().filter(|_| !is_system_default) {
        let rules = constraints(attempt.cluster, attempt.profile, attempt.pod, is_hard);
        described.extend(Tally::all(attempt, topology, rules).into_iter().map(|tally| {
            let row = |domain: &usize| {
                (tally.domains.values[*domain].clone(), tally.counts[*domain].into())
            };
            SpreadDomains {
                domains: tally.scope.domains.iter().map(row).collect(),
                rule: Spread::clone(&tally.rule),
            }
        }));
    }
    described
}
