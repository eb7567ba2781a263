//! InterPodAffinity: the pod's terms about other pods, and theirs about it.

use std::sync::Arc;

use podyard_model::pod::PodTerm;
use podyard_model::{Feature, Invalid, Json, Labels, Name, Parsed};

use super::{
    Arguments, Attempt, Change, Definition, Event, Filter, Filtering, MAX_SCORE, Parked, Point,
    Prepared, Scored, Scoring, Topology,
};
use crate::scheduler::retry::{NeighbourChange, NodeChange};
use crate::scheduler::topology::Domains;
use crate::{Cluster, Node, NodeId, Pod, Reason};

pub(super) const DEFINITION: Definition = Definition {
    name: "InterPodAffinity",
    summary: "Draws pods together or keeps them apart, by their affinity terms.",
    is_default: true,
    points: &[Point::PreFilter, Point::Filter, Point::PreScore, Point::Score],
    arguments: Arguments::Read { schema: "InterPodAffinityArgs", read },
    filter: Some(Filtering {
        prepare,
        needs_pre_filter: true,
        retry_on: &[Event::NeighbourChanged, Event::NodeAdded, Event::NodeLabelsChanged],
        could_help,
    }),
    post_filter: None,
    score: Some(Scoring { score, default_weight: 2, needs_pre_score: true }),
};

#[derive(Clone, Debug)]
pub(in crate::scheduler) struct Args {
    /// What another pod's required affinity for this one adds to the score.
    pub hard_weight: i64,
    ignores_preferences_of_others: bool,
}

impl Default for Args {
    fn default() -> Args {
        Args { hard_weight: 1, ignores_preferences_of_others: false }
    }
}

fn read(json: &Json, args: &mut super::Args) -> Parsed<Vec<Invalid>> {
    args.inter_pod_affinity = Args {
        hard_weight: json.int_between("hardPodAffinityWeight", 0, 100)?.unwrap_or(1),
        ignores_preferences_of_others: json["ignorePreferredTermsOfExistingPods"].is_true(),
    };
    Ok(Vec::new())
}

/// A sum for each value of one node label.
struct Sums {
    key: Name,
    domains: Arc<Domains>,
    by_domain: Vec<i32>,
    total: i64,
}

impl Sums {
    fn new(cluster: &Cluster, topology: &mut Topology, key: &Name) -> Sums {
        let domains = topology.domains(cluster, key);
        Sums { key: key.clone(), by_domain: domains.zeros(), domains, total: 0 }
    }

    fn add(&mut self, node: NodeId, amount: i64) {
        if let Some(domain) = self.domains.of(node) {
            self.by_domain[domain] = self.by_domain[domain].wrapping_add(amount as i32);
            self.total += amount;
        }
    }

    /// Adds `worth` for each placed pod that all these terms of the attempt's pod select.
    fn add_selected(&mut self, attempt: &Attempt, terms: &[&PodTerm], worth: i64) {
        let cluster = attempt.cluster;
        let home = &attempt.pod.key.namespace;
        let Some(first) = terms.first() else { return };
        let selectors: Vec<_> = terms.iter().map(|term| &term.selector).collect();
        for (namespace, group) in cluster.groups.matching_for(&first.selector, &selectors) {
            if terms.iter().all(|term| own_selects(cluster, term, home, namespace, &group.labels)) {
                for (node, placed) in &group.placed {
                    self.add(*node, i64::from(placed.all) * worth);
                }
            }
        }
    }

    /// Zero for a node without the label.
    #[inline]
    fn at(&self, node: NodeId) -> i64 {
        self.by_domain[self.domains.slot(node)].into()
    }

    /// Whether a required affinity is met here. Even the first of a group needs the label.
    #[inline]
    fn has_company(&self, node: NodeId, is_first: bool) -> bool {
        self.domains.of(node).is_some() && (is_first || self.at(node) > 0)
    }

    fn domain(&self, node: NodeId) -> Option<Name> {
        self.domains.of(node).map(|domain| self.domains.values[domain].clone())
    }
}

/// The sums of several topology keys.
#[derive(Default)]
struct SumsByKey(Vec<Sums>);

impl SumsByKey {
    fn entry(&mut self, cluster: &Cluster, topology: &mut Topology, key: &Name) -> &mut Sums {
        let index = self.0.iter().position(|sums| sums.key == *key).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push(Sums::new(cluster, topology, key));
        }
        &mut self.0[index]
    }

    /// Adds the placed pods' terms that select the attempt's pod, each by its `worth`.
    fn add_terms_of_others(
        &mut self,
        attempt: &Attempt,
        topology: &mut Topology,
        worth: impl Fn(&PodTerm) -> i64,
    ) {
        let Attempt { cluster, pod, .. } = *attempt;
        for ((home, term), nodes) in cluster.groups.terms_selecting(pod.labels()) {
            let worth = worth(term);
            if worth != 0 && selects(cluster, term, home, &pod.key.namespace, pod.labels()) {
                let sums = self.entry(cluster, topology, &term.topology_key);
                for (node, pods) in nodes.iter() {
                    sums.add(*node, pods * worth);
                }
            }
        }
    }
}

/// Whether a term of a pod in `home` selects pods of this namespace and these labels.
fn selects(
    cluster: &Cluster,
    term: &PodTerm,
    home: &Name,
    namespace: &Name,
    labels: &Labels,
) -> bool {
    term.selector.matches(labels)
        && term.covers(home, namespace, &cluster.namespace_labels(namespace))
}

/// The same for a term of the pod that is being placed.
fn own_selects(
    cluster: &Cluster,
    term: &PodTerm,
    home: &Name,
    namespace: &Name,
    labels: &Labels,
) -> bool {
    if term.overreaches_in(cluster.release()) {
        return term.selector.matches(labels);
    }
    selects(cluster, term, home, namespace, labels)
}

fn own_selects_pod(cluster: &Cluster, term: &PodTerm, pod: &Pod, target: &Pod) -> bool {
    own_selects(cluster, term, &pod.key.namespace, &target.key.namespace, target.labels())
}

/// Whether some required affinity term of the pod selects the other.
pub(in crate::scheduler) fn is_drawn_to(cluster: &Cluster, pod: &Pod, other: &Pod) -> bool {
    let mut seeking = pod.spec().pod_terms.iter().filter(|it| it.is_required() && !it.repels);
    seeking.any(|term| selects_pod(cluster, term, pod, other))
}

fn selects_pod(cluster: &Cluster, term: &PodTerm, owner: &Pod, target: &Pod) -> bool {
    selects(cluster, term, &owner.key.namespace, &target.key.namespace, target.labels())
}

/// Whether it is a required anti-affinity term.
fn forbids(term: &PodTerm) -> bool {
    term.repels && term.is_required()
}

/// A required term of the pod, with the pods that it selects.
struct Required {
    term: Arc<PodTerm>,
    pods: Sums,
}

impl Required {
    /// Counts the pods that all of `selecting` select.
    fn new(
        attempt: &Attempt,
        topology: &mut Topology,
        term: &PodTerm,
        selecting: &[&PodTerm],
    ) -> Required {
        let mut pods = Sums::new(attempt.cluster, topology, &term.topology_key);
        pods.add_selected(attempt, selecting, 1);
        Required { term: Arc::new(term.clone()), pods }
    }
}

struct Neighbours<'a> {
    cluster: &'a Cluster,
    pod: &'a Pod,
    /// For each affinity term, the pods that match all such terms.
    wanted: Vec<Required>,
    matches_itself: bool,
    unwanted: Vec<Required>,
    /// The anti-affinity terms of others against this pod.
    repelling: SumsByKey,
}

fn prepare<'a>(attempt: &Attempt<'a>, topology: &mut Topology) -> Prepared<'a> {
    let Attempt { cluster, pod, .. } = *attempt;
    let terms = &pod.spec().pod_terms;
    let seeking: Vec<&PodTerm> = terms.iter().filter(|it| it.is_required() && !it.repels).collect();
    let mut wanted = Vec::new();
    for term in &seeking {
        wanted.push(Required::new(attempt, topology, term, &seeking));
    }
    let mut unwanted = Vec::new();
    for term in terms.iter().filter(|term| forbids(term)) {
        unwanted.push(Required::new(attempt, topology, term, &[term]));
    }
    let mut repelling = SumsByKey::default();
    repelling.add_terms_of_others(attempt, topology, |term| i64::from(forbids(term)));
    if wanted.is_empty() && unwanted.is_empty() && repelling.0.iter().all(|sums| sums.total == 0) {
        return Ok(None);
    }
    // Nominated pods are supposed onto their nodes later, and their terms need somewhere to count.
    for nominee in cluster.nominees() {
        for term in nominee.spec().pod_terms.iter().filter(|term| forbids(term)) {
            repelling.entry(cluster, topology, &term.topology_key);
        }
    }
    let matches_itself = seeking.iter().all(|term| own_selects_pod(cluster, term, pod, pod));
    Ok(Some(Box::new(Neighbours { cluster, pod, wanted, matches_itself, unwanted, repelling })))
}

impl Neighbours<'_> {
    /// The first pod of a group that wants its own kind may go anywhere.
    fn is_first(&self) -> bool {
        self.matches_itself && self.wanted.iter().all(|wanted| wanted.pods.total == 0)
    }

    fn objection(&self, node: NodeId) -> Option<Reason> {
        let is_first = self.is_first();
        for Required { term, pods } in &self.wanted {
            if !pods.has_company(node, is_first) {
                return Some(Reason::PodAffinity { term: term.clone(), domain: pods.domain(node) });
            }
        }
        for Required { term, pods } in &self.unwanted {
            let count = pods.at(node);
            if count > 0 {
                let domain = pods.domain(node).unwrap_or_default();
                return Some(Reason::PodAntiAffinity { term: term.clone(), domain, count });
            }
        }
        let terms = self.repelling.0.iter().find(|terms| terms.at(node) > 0)?;
        Some(Reason::Repelled {
            topology_key: terms.key.clone(),
            domain: terms.domain(node).unwrap_or_default(),
            count: terms.at(node),
        })
    }
}

impl Filter for Neighbours<'_> {
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) {
        reasons.extend(self.objection(node.id));
    }

    fn sift(&self, _: &Cluster, nodes: &mut Vec<NodeId>) {
        let is_first = self.is_first();
        for wanted in &self.wanted {
            nodes.retain(|node| wanted.pods.has_company(*node, is_first));
        }
        let unwanted = self.unwanted.iter().map(|unwanted| &unwanted.pods);
        for sums in unwanted.chain(&self.repelling.0) {
            nodes.retain(|node| sums.at(*node) <= 0);
        }
    }

    fn account(&mut self, other: &Pod, node: &Node, delta: i64) {
        let Neighbours { cluster, pod, .. } = *self;
        if self.wanted.iter().all(|wanted| own_selects_pod(cluster, &wanted.term, pod, other)) {
            for wanted in &mut self.wanted {
                wanted.pods.add(node.id, delta);
            }
        }
        for unwanted in &mut self.unwanted {
            if own_selects_pod(cluster, &unwanted.term, pod, other) {
                unwanted.pods.add(node.id, delta);
            }
        }
        for term in &other.spec().pod_terms {
            if forbids(term)
                && selects_pod(cluster, term, other, pod)
                && let Some(sums) =
                    self.repelling.0.iter_mut().find(|it| it.key == term.topology_key)
            {
                sums.add(node.id, delta);
            }
        }
    }
}

fn could_help(change: Change, parked: &Parked) -> bool {
    let pod = parked.pod;
    let required = pod.spec().pod_terms.iter().filter(|term| term.is_required());
    // The hints came long after the Policy, whose scheduler retried on every such event.
    if parked.profile.is_legacy {
        return true;
    }
    match change {
        Change::Neighbour(NeighbourChange { before, after, .. }) => {
            let attracting = required.clone().filter(|term| !term.repels);
            let repelling = required.filter(|term| term.repels);
            let attracts = |other| matches_all(attracting.clone(), pod, other);
            let repels = |other| matches_all(repelling.clone(), pod, other);
            let has_left = |other: &Pod| after.is_none() && frees_by_leaving(other, parked);
            (attracts(after) && !attracts(before))
                || (repels(before) && !repels(after))
                || before.is_some_and(has_left)
        }
        Change::Node(node) if !parked.cluster.release().has(Feature::AffinityWaitsForNewDomain) => {
            required.into_iter().any(|term| node.after.labels.has(&term.topology_key))
        }
        Change::Node(node) => required.into_iter().any(|term| opens_domain(node, term)),
        _ => false,
    }
}

fn frees_by_leaving(other: &Pod, parked: &Parked) -> bool {
    let repelling = other.spec().pod_terms.iter().filter(|term| forbids(term));
    parked.cluster.release().has(Feature::RepellerWakesPod)
        && matches_all(repelling, other, Some(parked.pod))
}

/// Upstream's hint asks for all terms at once, and reads no namespace's labels. So a pod can fit
/// and still wait for the flush.
fn matches_all<'a>(
    terms: impl Iterator<Item = &'a PodTerm>,
    pod: &Pod,
    other: Option<&Pod>,
) -> bool {
    let Some(other) = other else { return false };
    let mut terms = terms.peekable();
    terms.peek().is_some()
        && terms.all(|term| {
            term.covers(&pod.key.namespace, &other.key.namespace, &Labels::default())
                && term.selector.matches(other.labels())
        })
}

fn opens_domain(node: NodeChange, term: &PodTerm) -> bool {
    let after = node.after.labels.get(&term.topology_key);
    let Some(before) = node.before else { return term.repels || after.is_some() };
    let before = before.labels.get(&term.topology_key);
    before != after && if term.repels { before.is_some() } else { after.is_some() }
}

impl Args {
    /// What one match of a term adds to a domain's score.
    fn worth(&self, term: &PodTerm) -> i64 {
        match term.weight {
            Some(weight) if term.repels => -weight,
            Some(weight) => weight,
            None if term.repels => 0,
            None => self.hard_weight,
        }
    }
}

fn score(
    attempt: &Attempt,
    topology: &mut Topology,
    nodes: &[NodeId],
    scores: &mut [i64],
) -> Scored {
    let args = &attempt.profile.args.inter_pod_affinity;
    let mut all = SumsByKey::default();
    for term in attempt.pod.spec().pod_terms.iter().filter(|term| !term.is_required()) {
        let sums = all.entry(attempt.cluster, topology, &term.topology_key);
        sums.add_selected(attempt, &[term], args.worth(term));
    }
    let has_own_preferences = !all.0.is_empty();
    if has_own_preferences || !args.ignores_preferences_of_others {
        all.add_terms_of_others(attempt, topology, |term| args.worth(term));
    }
    if all.0.is_empty() {
        return Scored::NoOpinion;
    }
    for (score, node) in scores.iter_mut().zip(nodes) {
        *score = all.0.iter().map(|sums| sums.at(*node)).sum();
    }
    stretch(scores);
    Scored::EveryNode
}

/// Scales the scores so that the lowest is 0 and the highest 100.
fn stretch(scores: &mut [i64]) {
    let lowest = scores.iter().copied().min().unwrap_or(0);
    let highest = scores.iter().copied().max().unwrap_or(0);
    let range = (highest - lowest).max(1) as f64;
    for score in scores {
        *score = (MAX_SCORE as f64 * ((*score - lowest) as f64 / range)) as i64;
    }
}
