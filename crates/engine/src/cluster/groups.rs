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

/// The labels that tell one member of a StatefulSet or Job from the next.
const IDENTITIES: [&str; 3] = [
    "apps.kubernetes.io/pod-index",
    "batch.kubernetes.io/job-completion-index",
    "statefulset.kubernetes.io/pod-name",
];

fn is_identity(key: &str) -> bool {
    IDENTITIES.contains(&key)
}

#[derive(Clone, Debug, Default)]
struct Index {
    groups: SortedMap<GroupKey, Arc<Group>>,
    by_label: SortedMap<Label, SortedSet<GroupKey>>,
}

impl Index {
    fn matching<'a>(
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

    fn index_member(&mut self, key: GroupKey, pod: &Pod, delta: i64) {
        let group = Arc::make_mut(self.groups.entry(key.clone()).or_default());
        group.members.keep_if(pod.id, delta > 0);
        if group.members.len() > usize::from(delta > 0) {
            return;
        }
        group.labels = key.1.clone();
        if delta < 0 {
            self.groups.remove(&key);
        }
        for label in key.1.pairs() {
            let groups = self.by_label.entry(label.clone()).or_default();
            groups.keep_if(key.clone(), delta > 0);
            if groups.is_empty() {
                self.by_label.remove(label);
            }
        }
    }

    fn index_placement(&mut self, key: GroupKey, pod: &Pod, node: NodeId, delta: i64) {
        let Some(group) = self.groups.get_mut(&key) else { return };
        let placed = &mut Arc::make_mut(group).placed;
        let place = placed.binary_search_by_key(&node, |(node, _)| *node).unwrap_or_else(|place| {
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
}

/// Few selectors ask about identities, and with those labels every member would be a group of one.
/// So such pods are filed twice, with and without them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Groups {
    anonymous: Index,
    identified: Index,
    without_identity: Index,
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
        self.matching_for(selector, &[selector])
    }

    /// The same, in groups that are fine enough for all of `judges` to be matched against.
    pub fn matching_for<'a>(
        &'a self,
        selector: &'a Selector,
        judges: &[&Selector],
    ) -> impl Iterator<Item = (&'a Name, &'a Group)> + use<'a> {
        let asks_identity = judges
            .iter()
            .flat_map(|judge| judge.requirements())
            .any(|wanted| is_identity(&wanted.key));
        let indexes = [
            &self.anonymous,
            if asks_identity { &self.identified } else { &self.without_identity },
        ];
        indexes
            .into_iter()
            .filter(|index| !index.groups.is_empty())
            .flat_map(|index| index.matching(selector))
    }

    fn for_each_filing(&mut self, pod: &Pod, file: &dyn Fn(&mut Index, GroupKey)) {
        let (namespace, labels) = (&pod.key.namespace, pod.labels());
        if labels.pairs().iter().any(|(key, _)| is_identity(key)) {
            file(&mut self.identified, (namespace.clone(), labels.clone()));
            file(&mut self.without_identity, (namespace.clone(), labels.without(is_identity)));
        } else {
            file(&mut self.anonymous, (namespace.clone(), labels.clone()));
        }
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
        self.for_each_filing(pod, &|index, key| index.index_member(key, pod, delta));
    }

    pub fn index_placement(&mut self, pod: &Pod, node: NodeId, delta: i64) {
        tally(&mut self.priorities, pod.priority(), delta);
        self.for_each_filing(pod, &|index, key| index.index_placement(key, pod, node, delta));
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
