//! Pods grouped by namespace and labels, so that a selector is matched once for each group.

use std::sync::Arc;

use podyard_model::pod::PodTerm;
use podyard_model::{Labels, Name, Selector, SortedMap, SortedSet};

use super::{NodeId, Pod, PodId};

type GroupKey = (Name, Labels);
type Label = (Name, Name);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Placed {
    pub all: i32,
    /// Those that are not terminating.
    pub staying: i32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Group {
    pub labels: Labels,
    pub members: SortedSet<PodId>,
    /// By node. A list, since every scheduling attempt reads it whole.
    pub placed: Vec<(NodeId, Placed)>,
}

/// For each namespace and affinity term, how many pods on each node have it.
type Terms = SortedMap<(Name, PodTerm), SortedMap<NodeId, i64>>;

#[derive(Clone, Debug, Default)]
pub(crate) struct Groups {
    groups: SortedMap<GroupKey, Arc<Group>>,
    by_label: SortedMap<Label, SortedSet<GroupKey>>,
    /// Filed under a label that the term's selector demands, where it has one.
    terms: SortedMap<Option<Label>, Arc<Terms>>,
    /// How many placed pods have each priority.
    priorities: SortedMap<i64, i64>,
}

impl Groups {
    /// The groups whose labels match, each with its namespace.
    pub fn matching<'a>(
        &'a self,
        selector: &'a Selector,
    ) -> impl Iterator<Item = (&'a Name, &'a Group)> {
        let inclusions = selector.requirements().iter().filter(|wanted| wanted.is_inclusion());
        let shortlists = inclusions.map(|wanted| {
            let values: SortedSet<&Name> = wanted.values.iter().collect();
            let sets = values
                .into_iter()
                .filter_map(|v| self.by_label.get(&(wanted.key.clone(), v.clone())));
            sets.collect::<Vec<_>>()
        });
        let shortest =
            shortlists.min_by_key(|sets| sets.iter().map(|set| set.len()).sum::<usize>());
        let everything = shortest.is_none().then(|| self.groups.iter());
        let listed = shortest
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|key| self.groups.get_key_value(key));
        let found = listed.chain(everything.into_iter().flatten());
        found
            .filter(|((_, labels), _)| selector.matches(labels))
            .map(|((space, _), group)| (space, &**group))
    }

    /// The terms of placed pods whose selectors match `labels`, with their namespaces and nodes.
    pub fn terms_selecting<'a>(
        &'a self,
        labels: &'a Labels,
    ) -> impl Iterator<Item = (&'a (Name, PodTerm), &'a SortedMap<NodeId, i64>)> {
        let anchors = labels.pairs().iter().cloned().map(Some).chain([None]);
        let terms =
            anchors.filter_map(|anchor| self.terms.get(&anchor)).flat_map(|terms| terms.iter());
        terms.filter(|((_, term), _)| term.selector.matches(labels))
    }

    /// Whether any placed pod could be a victim of a pod with this priority.
    pub fn has_priority_below(&self, priority: i64) -> bool {
        self.priorities.keys().next().is_some_and(|lowest| *lowest < priority)
    }

    pub fn index_member(&mut self, pod: &Pod, delta: i64) {
        let key = (pod.key.namespace.clone(), pod.labels().clone());
        let group = Arc::make_mut(self.groups.entry(key.clone()).or_default());
        group.labels = key.1.clone();
        group.members.keep_if(pod.id, delta > 0);
        let is_new_or_gone = group.members.len() == usize::from(delta > 0);
        if group.members.is_empty() {
            self.groups.remove(&key);
        }
        for label in pod.labels().pairs().iter().filter(|_| is_new_or_gone) {
            let groups = self.by_label.entry(label.clone()).or_default();
            groups.keep_if(key.clone(), delta > 0);
            if groups.is_empty() {
                self.by_label.remove(label);
            }
        }
    }

    pub fn index_placement(&mut self, pod: &Pod, node: NodeId, delta: i64) {
        tally(&mut self.priorities, pod.priority(), delta);
        if let Some(group) = self.groups.get_mut(&(pod.key.namespace.clone(), pod.labels().clone()))
        {
            let placed = &mut Arc::make_mut(group).placed;
            let place =
                placed.binary_search_by_key(&node, |(node, _)| *node).unwrap_or_else(|place| {
                    placed.insert(place, (node, Placed::default()));
                    place
                });
            let here = &mut placed[place].1;
            here.all += delta as i32;
            here.staying += if pod.is_terminating() { 0 } else { delta as i32 };
            if here.all == 0 {
                placed.remove(place);
            }
        }
        for term in &pod.spec().pod_terms {
            let anchor = term
                .selector
                .requirements()
                .iter()
                .find(|r| r.is_inclusion() && r.values.len() == 1);
            let anchor = anchor.map(|wanted| (wanted.key.clone(), wanted.values[0].clone()));
            let terms = Arc::make_mut(self.terms.entry(anchor).or_default());
            let key = (pod.key.namespace.clone(), term.clone());
            let nodes = terms.entry(key.clone()).or_default();
            tally(nodes, node, delta);
            if nodes.is_empty() {
                terms.remove(&key);
            }
        }
    }
}

fn tally<K: Ord + Copy>(counts: &mut SortedMap<K, i64>, key: K, delta: i64) {
    *counts.entry(key).or_default() += delta;
    if counts[&key] == 0 {
        counts.remove(&key);
    }
}
