//! InterPodAffinity: the pod's terms about other pods, and theirs about it.

use std::sync::Arc;

use podyard_model::pod::PodTerm;
use podyard_model::{Labels, Name};

use super::{Attempt, Filter, MAX_SCORE, Node, Pod, Prepared, Reason, Topology, fill};
use crate::scheduler::topology::Domains;
use crate::{Cluster, NodeId};

/// A sum for each value of one node label.
struct Sums {
    key: Name,
    domains: Arc<Domains>,
    sums: Vec<i32>,
    total: i64,
}

impl Sums {
    fn new(cluster: &Cluster, topology: &mut Topology, key: &Name) -> Sums {
        let domains = topology.domains(cluster, key);
        Sums { key: key.clone(), sums: domains.zeros(), domains, total: 0 }
    }

    /// The sums for `key` in a list, added if they are not there.
    fn among<'l>(
        list: &'l mut Vec<Sums>,
        cluster: &Cluster,
        topology: &mut Topology,
        key: &Name,
    ) -> &'l mut Sums {
        let index = list.iter().position(|sums| sums.key == *key).unwrap_or(list.len());
        if index == list.len() {
            list.push(Sums::new(cluster, topology, key));
        }
        &mut list[index]
    }

    fn add(&mut self, node: NodeId, amount: i64) {
        if let Some(domain) = self.domains.of(node) {
            self.sums[domain] = self.sums[domain].wrapping_add(amount as i32);
            self.total += amount;
        }
    }

    /// Zero for a node without the label.
    #[inline]
    fn at(&self, node: NodeId) -> i64 {
        self.sums[self.domains.slot(node)].into()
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

/// Calls `count` with each node that has pods which all the terms select, and how many.
fn each_selected(attempt: &Attempt, terms: &[&PodTerm], mut count: impl FnMut(NodeId, i64)) {
    let (cluster, home) = (attempt.cluster, &attempt.pod.key.namespace);
    let Some(first) = terms.first() else { return };
    let selectors: Vec<_> = terms.iter().map(|term| &term.selector).collect();
    for (namespace, group) in cluster.groups.matching_for(&first.selector, &selectors) {
        if terms.iter().all(|term| selects(cluster, term, home, namespace, &group.labels)) {
            group.placed.iter().for_each(|(node, placed)| count(*node, placed.all.into()));
        }
    }
}

/// Sums the placed pods' terms that select this pod, each by its `worth`.
fn add_terms_of_others(
    attempt: &Attempt,
    topology: &mut Topology,
    list: &mut Vec<Sums>,
    worth: impl Fn(&PodTerm) -> i64,
) {
    let (cluster, pod) = (attempt.cluster, attempt.pod);
    for ((home, term), nodes) in cluster.groups.terms_selecting(pod.labels()) {
        if worth(term) != 0 && selects(cluster, term, home, &pod.key.namespace, pod.labels()) {
            let sums = Sums::among(list, cluster, topology, &term.topology_key);
            nodes.iter().for_each(|(node, pods)| sums.add(*node, pods * worth(term)));
        }
    }
}

fn forbids(term: &PodTerm) -> bool {
    term.repels && term.is_required()
}

struct Neighbours<'a> {
    cluster: &'a Cluster,
    pod: &'a Pod,
    /// For each required affinity term, the pods that match all such terms.
    wanted: Vec<(Arc<PodTerm>, Sums)>,
    /// The first pod of a group that wants its own kind may go anywhere.
    matches_itself: bool,
    unwanted: Vec<(Arc<PodTerm>, Sums)>,
    /// The anti-affinity terms of others against this pod.
    repelling: Vec<Sums>,
}

pub(super) fn prepare<'a>(attempt: &Attempt<'a>, topology: &mut Topology) -> Prepared<'a> {
    let (cluster, pod) = (attempt.cluster, attempt.pod);
    let required = pod.spec().pod_terms.iter().filter(|term| term.is_required());
    let (avoiding, seeking): (Vec<&PodTerm>, Vec<&PodTerm>) =
        required.partition(|term| term.repels);
    let mut counted = |term: &PodTerm, all: &[&PodTerm]| {
        let mut sums = Sums::new(cluster, topology, &term.topology_key);
        each_selected(attempt, all, |node, pods| sums.add(node, pods));
        (Arc::new(term.clone()), sums)
    };
    let home = &pod.key.namespace;
    let mut filter = Neighbours {
        cluster,
        pod,
        wanted: seeking.iter().map(|term| counted(term, &seeking)).collect(),
        matches_itself: seeking.iter().all(|term| selects(cluster, term, home, home, pod.labels())),
        unwanted: avoiding.iter().map(|term| counted(term, &[term])).collect(),
        repelling: Vec::new(),
    };
    add_terms_of_others(attempt, topology, &mut filter.repelling, |term| forbids(term).into());
    if seeking.is_empty()
        && avoiding.is_empty()
        && filter.repelling.iter().all(|sums| sums.total == 0)
    {
        return Ok(None);
    }
    // Nominated pods are supposed onto their nodes later, and their terms need somewhere to count.
    for term in
        cluster.nominees().flat_map(|other| &other.spec().pod_terms).filter(|term| forbids(term))
    {
        Sums::among(&mut filter.repelling, cluster, topology, &term.topology_key);
    }
    Ok(Some(Box::new(filter)))
}

impl Neighbours<'_> {
    fn is_first(&self) -> bool {
        self.matches_itself && self.wanted.iter().all(|(_, sums)| sums.total == 0)
    }
}

impl Filter for Neighbours<'_> {
    fn sift(&self, nodes: &mut Vec<&Node>) {
        let is_first = self.is_first();
        for (_, sums) in &self.wanted {
            nodes.retain(|node| sums.has_company(node.id, is_first));
        }
        for sums in self.unwanted.iter().map(|(_, sums)| sums).chain(&self.repelling) {
            nodes.retain(|node| sums.at(node.id) <= 0);
        }
    }

    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) {
        let (id, is_first) = (node.id, self.is_first());
        let unmet = self.wanted.iter().find(|(_, sums)| !sums.has_company(id, is_first));
        if let Some((term, sums)) = unmet {
            reasons.push(Reason::PodAffinity { term: term.clone(), domain: sums.domain(id) });
        } else if let Some((term, sums)) = self.unwanted.iter().find(|(_, sums)| sums.at(id) > 0) {
            let domain = sums.domain(id).unwrap_or_default();
            reasons.push(Reason::PodAntiAffinity {
                term: term.clone(),
                domain,
                count: sums.at(id),
            });
        } else if let Some(sums) = self.repelling.iter().find(|sums| sums.at(id) > 0) {
            let domain = sums.domain(id).unwrap_or_default();
            reasons.push(Reason::Repelled {
                topology_key: sums.key.clone(),
                domain,
                count: sums.at(id),
            });
        }
    }

    fn account(&mut self, other: &Pod, node: &Node, delta: i64) {
        let (cluster, pod) = (self.cluster, self.pod);
        let picks = |term: &PodTerm, of: &Pod, target: &Pod| {
            selects(cluster, term, &of.key.namespace, &target.key.namespace, target.labels())
        };
        if self.wanted.iter().all(|(term, _)| picks(term, pod, other)) {
            self.wanted.iter_mut().for_each(|(_, sums)| sums.add(node.id, delta));
        }
        for (_, sums) in self.unwanted.iter_mut().filter(|(term, _)| picks(term, pod, other)) {
            sums.add(node.id, delta);
        }
        for term in
            other.spec().pod_terms.iter().filter(|term| forbids(term) && picks(term, other, pod))
        {
            let same_key = self.repelling.iter_mut().filter(|sums| sums.key == term.topology_key);
            same_key.for_each(|sums| sums.add(node.id, delta));
        }
    }
}

pub(super) fn score(
    attempt: &Attempt,
    topology: &mut Topology,
    nodes: &[&Node],
    scores: &mut [i64],
) -> bool {
    let args = &attempt.profile.args;
    let worth = |term: &PodTerm| match (term.weight, term.repels) {
        (Some(weight), true) => -weight,
        (Some(weight), false) => weight,
        (None, true) => 0,
        (None, false) => args.hard_affinity_weight,
    };
    let mut list = Vec::new();
    for term in attempt.pod.spec().pod_terms.iter().filter(|term| !term.is_required()) {
        let sums = Sums::among(&mut list, attempt.cluster, topology, &term.topology_key);
        each_selected(attempt, &[term], |node, pods| sums.add(node, pods * worth(term)));
    }
    if !list.is_empty() || !args.ignores_preferences_of_others {
        add_terms_of_others(attempt, topology, &mut list, worth);
    }
    if list.is_empty() {
        return false;
    }
    fill(scores, nodes, |node| list.iter().map(|sums| sums.at(node.id)).sum());
    let (lowest, highest) =
        scores.iter().fold((i64::MAX, i64::MIN), |(low, high), s| (low.min(*s), high.max(*s)));
    let range = (highest - lowest).max(1) as f64;
    scores
        .iter_mut()
        .for_each(|score| *score = (MAX_SCORE as f64 * ((*score - lowest) as f64 / range)) as i64);
    true
}
