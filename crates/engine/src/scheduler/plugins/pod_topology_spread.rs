//! PodTopologySpread: keeps matching pods even across the values of a node label.

use std::sync::Arc;

use podyard_model::pod::Spread;
use podyard_model::{HOSTNAME, Invalid, Json, Kind, Name, NodeSpec, Parsed, Selector, ZONE};

use super::{
    Arguments, Attempt, Change, Definition, Event, Filter, Filtering, MAX_SCORE, Parked, Point,
    Prepared, Scored, Scoring, Topology,
};
use crate::scheduler::retry::NodeChange;
use crate::scheduler::topology::{Domains, Scope};
use crate::scheduler::{Profile, SpreadDomains};
use crate::{Cluster, Node, NodeId, Pod, Reason};

pub(super) const DEFINITION: Definition = Definition {
    name: "PodTopologySpread",
    summary: "Spreads related pods over zones and nodes.",
    is_default: true,
    points: &[Point::PreFilter, Point::Filter, Point::PreScore, Point::Score],
    arguments: Arguments::Read { schema: "PodTopologySpreadArgs", read },
    filter: Some(Filtering {
        prepare,
        needs_pre_filter: true,
        retry_on: &[
            Event::NeighbourChanged,
            Event::OwnLabelsChanged,
            Event::OwnTolerationsChanged,
            Event::NodeAdded,
            Event::NodeRemoved,
            Event::NodeLabelsChanged,
            Event::NodeTaintsChanged,
        ],
        could_help,
    }),
    post_filter: None,
    score: Some(Scoring { score, default_weight: 2, needs_pre_score: true }),
};

const COMMON_CROWDINGS: usize = 32;

#[derive(Clone, Debug)]
pub(in crate::scheduler) struct Args {
    /// For pods that have no constraints of their own.
    defaults: Vec<Spread>,
    /// `defaultingType: System`.
    are_system_defaults: bool,
}

impl Default for Args {
    fn default() -> Args {
        let soft = |key: &str, max_skew| Spread {
            max_skew,
            topology_key: key.into(),
            is_hard: false,
            selector: Selector::Nothing,
            match_label_keys: Vec::new(),
            min_domains: 1,
            honors_affinity: true,
            honors_taints: false,
        };
        Args { defaults: vec![soft(HOSTNAME, 3), soft(ZONE, 5)], are_system_defaults: true }
    }
}

impl Profile {
    /// Whether it spreads a workload's pods although they ask for nothing.
    pub fn spreads_by_default(&self) -> bool {
        let scores = self.scores.iter().any(|(it, _)| *it == super::Plugin::PodTopologySpread);
        scores && !self.args.pod_topology_spread.defaults.is_empty()
    }
}

fn read(json: &Json, args: &mut super::Args) -> Parsed<Vec<Invalid>> {
    const TYPES: [&str; 2] = ["System", "List"];
    let defaults = json.field("defaultConstraints", Spread::parse_all)?;
    if TYPES[json.choice("defaultingType", &TYPES)?] == "List" {
        args.pod_topology_spread = Args { defaults, are_system_defaults: false };
    } else if !defaults.is_empty() {
        let why = "must be List when defaultConstraints are not empty";
        return Err(Invalid::value(&"System".into(), why).within("defaultingType"));
    }
    Ok(Vec::new())
}

/// A constraint's `whenUnsatisfiable`.
#[derive(Clone, Copy, PartialEq)]
enum Force {
    DoNotSchedule,
    ScheduleAnyway,
}

/// The pod's constraints of one force. A pod with none at all gets the profile's defaults.
fn constraints(cluster: &Cluster, profile: &Profile, pod: &Pod, force: Force) -> Vec<Spread> {
    let has_force = |rule: &&Spread| rule.is_hard == (force == Force::DoNotSchedule);
    let own = &pod.spec().spread;
    if !own.is_empty() {
        return own.iter().filter(has_force).map(|rule| rule.for_pod(pod.labels())).collect();
    }
    let mut defaults =
        profile.args.pod_topology_spread.defaults.iter().filter(has_force).peekable();
    if defaults.peek().is_none() {
        return Vec::new();
    }
    let selector = selector_of_peers(cluster, pod);
    if selector.is_everything() {
        return Vec::new();
    }
    defaults.map(|rule| Spread { selector: selector.clone(), ..rule.clone() }).collect()
}

/// Selects the pods that share this one's Services and its controller.
fn selector_of_peers(cluster: &Cluster, pod: &Pod) -> Selector {
    let mut selector = Selector::default();
    if let Some(owner) = &pod.owner
        && matches!(owner.kind, Kind::ReplicaSet | Kind::ReplicationController | Kind::StatefulSet)
        && let Some(workload) = cluster.object(owner).and_then(|object| object.workload())
    {
        selector = workload.selector.clone();
    }
    for service in cluster.services_of(pod) {
        selector = selector.and(Selector::of_labels(service).requirements());
    }
    selector
}

fn has_system_defaults(attempt: &Attempt) -> bool {
    attempt.pod.spec().spread.is_empty()
        && attempt.profile.args.pod_topology_spread.are_system_defaults
}

fn topology_keys(rules: &[Spread]) -> Vec<Name> {
    rules.iter().map(|rule| rule.topology_key.clone()).collect()
}

/// Calls `count` with each node that has staying pods for the constraint, and how many.
fn count_matches(attempt: &Attempt, rule: &Spread, mut count: impl FnMut(NodeId, i32)) {
    if rule.selector.is_everything() {
        return;
    }
    for (namespace, group) in attempt.cluster.groups.matching(&rule.selector) {
        if *namespace == attempt.pod.key.namespace {
            for (node, placed) in &group.placed {
                count(*node, placed.staying);
            }
        }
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
    /// A node counts only if it has all the `needed` labels.
    fn new(attempt: &Attempt, topology: &mut Topology, rule: Spread, needed: &[Name]) -> Tally {
        let domains = topology.domains(attempt.cluster, &rule.topology_key);
        let scope = topology.scope(attempt.cluster, attempt.pod.spec(), &rule, needed);
        let mut counts = domains.zeros();
        count_matches(attempt, &rule, |node, pods| {
            if scope.counts(node) {
                counts[domains.slot(node)] += pods;
            }
        });
        Tally { rule: Arc::new(rule), domains, scope, counts }
    }

    /// For each constraint of one force, over the nodes that have the labels of all of them.
    fn all(attempt: &Attempt, topology: &mut Topology, force: Force) -> Vec<Tally> {
        let rules = constraints(attempt.cluster, attempt.profile, attempt.pod, force);
        let needed = topology_keys(&rules);
        rules.into_iter().map(|rule| Tally::new(attempt, topology, rule, &needed)).collect()
    }

    /// The count of the emptiest domain.
    fn least(&self) -> i32 {
        if (self.scope.domains.len() as i64) < self.rule.min_domains {
            return 0;
        }
        let mut least = i32::MAX;
        for domain in &self.scope.domains {
            least = least.min(self.counts[*domain]);
            if least <= 0 {
                break;
            }
        }
        least
    }
}

/// A DoNotSchedule constraint.
struct Limit {
    tally: Tally,
    least: i32,
    /// Whether the pod matches its own constraint.
    counts_itself: bool,
}

impl Limit {
    #[inline]
    fn allows(&self, domain: usize) -> bool {
        let with_pod = i64::from(self.tally.counts[domain]) + i64::from(self.counts_itself);
        with_pod - i64::from(self.least) <= self.tally.rule.max_skew
    }

    fn objection(&self, node: NodeId) -> Option<Reason> {
        let Tally { rule, domains, scope, counts } = &self.tally;
        let Some(domain) = domains.of(node) else {
            return Some(Reason::SpreadLabelMissing(rule.topology_key.clone()));
        };
        if self.allows(domain) {
            return None;
        }
        Some(Reason::Skew {
            rule: rule.clone(),
            domain: domains.values[domain].clone(),
            count: counts[domain].into(),
            counts_itself: self.counts_itself,
            least: self.least.into(),
            domains: scope.domains.len(),
        })
    }
}

struct Limits<'a> {
    pod: &'a Pod,
    limits: Vec<Limit>,
}

fn prepare<'a>(attempt: &Attempt<'a>, topology: &mut Topology) -> Prepared<'a> {
    let pod = attempt.pod;
    let mut limits = Vec::new();
    for tally in Tally::all(attempt, topology, Force::DoNotSchedule) {
        let counts_itself = tally.rule.selector.matches(pod.labels());
        limits.push(Limit { least: tally.least(), counts_itself, tally });
    }
    if limits.is_empty() {
        return Ok(None);
    }
    Ok(Some(Box::new(Limits { pod, limits })))
}

impl Filter for Limits<'_> {
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) {
        reasons.extend(self.limits.iter().find_map(|limit| limit.objection(node.id)));
    }

    fn sift(&self, _: &Cluster, nodes: &mut Vec<NodeId>) {
        for limit in &self.limits {
            let domains = &limit.tally.domains;
            nodes.retain(|node| domains.of(*node).is_some_and(|domain| limit.allows(domain)));
        }
    }

    // As upstream, this also takes away a terminating pod, which was never counted.
    fn account(&mut self, other: &Pod, node: &Node, delta: i64) {
        if other.key.namespace != self.pod.key.namespace {
            return;
        }
        for Limit { tally, least, .. } in &mut self.limits {
            if tally.scope.counts(node.id) && tally.rule.selector.matches(other.labels()) {
                tally.counts[tally.domains.slot(node.id)] += delta as i32;
                *least = tally.least();
            }
        }
    }
}

fn could_help(change: Change, parked: &Parked) -> bool {
    let Parked { cluster, profile, pod } = *parked;
    if matches!(change, Change::Neighbour(other) if other.pod.key.namespace != pod.key.namespace) {
        return false;
    }
    let rules = constraints(cluster, profile, pod, Force::DoNotSchedule);
    let has_keys =
        |node: &NodeSpec| rules.iter().all(|it| node.labels.get(&it.topology_key).is_some());
    match change {
        Change::Neighbour(neighbour) => rules.iter().any(|rule| {
            neighbour.was_selected_by(&rule.selector) != neighbour.is_selected_by(&rule.selector)
        }),
        Change::Own { before, after } => rules.iter().any(|rule| {
            let tolerates_more = before.spec().tolerations.len() != after.spec().tolerations.len();
            (rule.honors_taints && tolerates_more)
                || rule.selector.matches(before.labels()) != rule.selector.matches(after.labels())
        }),
        Change::Node(NodeChange { before: Some(before), after }) => {
            let moves = |rule: &Spread| {
                before.labels.get(&rule.topology_key) != after.labels.get(&rule.topology_key)
            };
            (has_keys(before) || has_keys(after))
                && (before.taints != after.taints || rules.iter().any(moves))
        }
        Change::Node(NodeChange { before: None, after: node }) | Change::NodeRemoved(node) => {
            has_keys(node)
        }
        _ => false,
    }
}

/// The least crowded node scores 100. A node that lacks a needed label scores 0.
fn score(
    attempt: &Attempt,
    topology: &mut Topology,
    nodes: &[NodeId],
    scores: &mut [i64],
) -> Scored {
    let rules = constraints(attempt.cluster, attempt.profile, attempt.pod, Force::ScheduleAnyway);
    if rules.is_empty() {
        return Scored::NoOpinion;
    }
    // The system's defaults must work in clusters that have no zones.
    let needed = if has_system_defaults(attempt) { Vec::new() } else { topology_keys(&rules) };
    let mut rated = nodes.to_vec();
    for key in &needed {
        let domains = topology.domains(attempt.cluster, key);
        rated.retain(|node| domains.of(*node).is_some());
    }
    let mut crowdings = vec![0.0; rated.len()];
    for rule in rules {
        if rule.topology_key == HOSTNAME {
            add_crowding_by_node(attempt, topology, &rule, &rated, &mut crowdings);
        } else {
            let tally = Tally::new(attempt, topology, rule, &needed);
            add_crowding_by_domain(&tally, &rated, &mut crowdings);
        }
    }
    write_scores(&crowdings, &mut scores[..rated.len()]);
    if rated.len() < nodes.len() {
        insert_zeros(&rated, nodes, scores);
    }
    Scored::EveryNode
}

/// `scores` starts with those of the `rated` nodes. Each moves to its node's place among all.
fn insert_zeros(rated: &[NodeId], all: &[NodeId], scores: &mut [i64]) {
    let mut earned = rated.iter().zip(scores.to_vec()).peekable();
    for (node, score) in all.iter().zip(scores) {
        *score = earned.next_if(|(rated, _)| *rated == node).map_or(0, |(_, earned)| earned);
    }
}

/// What each matching pod weighs. Many domains make it weigh more.
fn weight_of_pod(domains: usize) -> f64 {
    libm::log(domains as f64 + 2.0)
}

#[inline]
fn crowding(rule: &Spread, pods: i32, weight: f64) -> f64 {
    f64::from(pods) * weight + (rule.max_skew - 1) as f64
}

/// For the hostname label, each node is a domain of its own, whatever its value.
fn add_crowding_by_node(
    attempt: &Attempt,
    topology: &mut Topology,
    rule: &Spread,
    nodes: &[NodeId],
    crowdings: &mut [f64],
) {
    let domains = topology.domains(attempt.cluster, &rule.topology_key);
    let mut on_node = vec![0; attempt.cluster.node_slots().len()];
    count_matches(attempt, rule, |node, pods| on_node[node.index()] += pods);
    let weight = weight_of_pod(nodes.len());
    for (node, sum) in nodes.iter().zip(crowdings) {
        if domains.of(*node).is_some() {
            *sum += crowding(rule, on_node[node.index()], weight);
        }
    }
}

fn add_crowding_by_domain(tally: &Tally, nodes: &[NodeId], crowdings: &mut [f64]) {
    let Tally { rule, domains, counts, .. } = tally;
    let weight = weight_of_pod(domains.count_slots_of(nodes));
    let mut by_domain: Vec<f64> = counts.iter().map(|pods| crowding(rule, *pods, weight)).collect();
    by_domain[domains.unlabelled_slot()] = 0.0;
    for (node, sum) in nodes.iter().zip(crowdings) {
        *sum += by_domain[domains.slot(*node)];
    }
}

fn write_scores(crowdings: &[f64], scores: &mut [i64]) {
    let (mut lowest, mut highest) = (i64::MAX, 0);
    for (crowding, rounded) in crowdings.iter().zip(&mut *scores) {
        *rounded = (crowding + 0.5) as i64;
        lowest = lowest.min(*rounded);
        highest = highest.max(*rounded);
    }
    let score_of = |crowding: i64| match highest {
        0 => MAX_SCORE,
        _ => MAX_SCORE * (highest + lowest - crowding) / highest,
    };
    // Most nodes are nearly as crowded as the best, and a division is slow.
    let common: Vec<i64> = (lowest..=highest).take(COMMON_CROWDINGS).map(score_of).collect();
    for score in scores {
        let known = usize::try_from(*score - lowest).ok().and_then(|above| common.get(above));
        *score = known.copied().unwrap_or_else(|| score_of(*score));
    }
}

/// The domains of every constraint that applies to the pod, for showing.
pub(in crate::scheduler) fn describe(
    attempt: &Attempt,
    topology: &mut Topology,
) -> Vec<SpreadDomains> {
    if has_system_defaults(attempt) {
        return Vec::new();
    }
    let mut tallies = Tally::all(attempt, topology, Force::DoNotSchedule);
    tallies.extend(Tally::all(attempt, topology, Force::ScheduleAnyway));
    let mut described = Vec::new();
    for Tally { rule, domains, scope, counts } in tallies {
        let rows = scope.domains.iter().map(|it| (domains.values[*it].clone(), counts[*it].into()));
        described.push(SpreadDomains { rule: Arc::unwrap_or_clone(rule), domains: rows.collect() });
    }
    described
}
