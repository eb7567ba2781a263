//! PodTopologySpread: keeps matching pods even across the values of a node label.

use std::sync::Arc;

use podyard_model::pod::{PodSpec, Spread};
use podyard_model::{HOSTNAME, Kind, Name, NodeSpec, Selector};

use super::{Attempt, Filter, MAX_SCORE, Node, Pod, Prepared, Reason, Topology, fill};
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

/// One constraint, with its pods counted by domain.
struct Tally {
    rule: Arc<Spread>,
    domains: Arc<Domains>,
    scope: Arc<Scope>,
    counts: Vec<i32>,
}

impl Tally {
    /// With `needs_all_labels`, a node counts only if it has the label of every constraint.
    fn all(
        attempt: &Attempt,
        topology: &mut Topology,
        rules: Vec<Spread>,
        needs_all_labels: bool,
    ) -> Vec<Tally> {
        let needed: Vec<Name> = rules
            .iter()
            .filter(|_| needs_all_labels)
            .map(|rule| rule.topology_key.clone())
            .collect();
        let tallies = rules.into_iter().map(|rule| {
            let domains = topology.domains(attempt.cluster, &rule.topology_key);
            let scope = topology.scope(attempt.cluster, attempt.pod.spec(), &rule, &needed);
            let mut counts = domains.zeros();
            each_match(attempt, &rule, |node, pods| {
                if scope.counts(node) {
                    counts[domains.slot(node)] += pods;
                }
            });
            Tally { rule: Arc::new(rule), domains, scope, counts }
        });
        tallies.collect()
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
    let tallies = Tally::all(attempt, topology, rules, true).into_iter().map(|tally| {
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
    const IGNORED: i64 = -1;
    let rules = constraints(attempt.cluster, attempt.profile, attempt.pod, false);
    if rules.is_empty() {
        return false;
    }
    // The system's defaults must work in clusters that have no zones.
    let needs_all_labels =
        !attempt.pod.spec().spread.is_empty() || !attempt.profile.args.spreads_by_system_default;
    let tallies = Tally::all(attempt, topology, rules, needs_all_labels);
    let is_rated = |node: &Node| {
        !needs_all_labels || tallies.iter().all(|tally| tally.domains.of(node.id).is_some())
    };
    fill(scores, nodes, |node| if is_rated(node) { 0 } else { IGNORED });
    let mut crowding = vec![0.0; nodes.len()];
    for tally in &tallies {
        let rated = || {
            nodes
                .iter()
                .zip(&*scores)
                .filter(|(_, score)| **score != IGNORED)
                .map(|(node, _)| node.id)
        };
        let mut on_node = Vec::new();
        let size = if tally.rule.topology_key == HOSTNAME {
            on_node.resize(attempt.cluster.node_slots().len(), 0);
            each_match(attempt, &tally.rule, |node, pods| on_node[node.index()] += pods);
            rated().count()
        } else {
            let mut seen: Vec<bool> = tally.domains.zeros();
            rated().for_each(|node| seen[tally.domains.slot(node)] = true);
            seen.into_iter().filter(|is_seen| *is_seen).count()
        };
        let (weight, slack) = (libm::log(size as f64 + 2.0), (tally.rule.max_skew - 1) as f64);
        for (sum, node) in crowding.iter_mut().zip(nodes) {
            if let Some(domain) = tally.domains.of(node.id) {
                *sum += f64::from(*on_node.get(node.id.index()).unwrap_or(&tally.counts[domain]))
                    * weight
                    + slack;
            }
        }
    }
    let (mut lowest, mut highest) = (i64::MAX, 0);
    for (score, sum) in scores.iter_mut().zip(crowding).filter(|(score, _)| **score != IGNORED) {
        *score = (sum + 0.5) as i64;
        (lowest, highest) = (lowest.min(*score), highest.max(*score));
    }
    for score in scores {
        *score = match *score {
            IGNORED => 0,
            raw if raw == lowest => MAX_SCORE,
            raw => MAX_SCORE * (highest + lowest - raw) / highest,
        };
    }
    true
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
        described.extend(Tally::all(attempt, topology, rules, true).into_iter().map(|tally| {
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
