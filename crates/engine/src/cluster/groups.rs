//! Pods grouped by namespace and labels, so that a selector is matched once for each group.

use std::sync::Arc;

use podyard_model::pod::PodTerm;
use podyard_model::{Labels, Name, Requirement, Selector, SortedMap, SortedSet};

use super::{Filing, NodeId, Pod, PodId};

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
        let shortlist = self.shortlist(selector);
        let everything = if shortlist.is_none() { Some(self.groups.iter()) } else { None };
        let keys = shortlist.unwrap_or_default().into_iter().flatten();
        let listed = keys.filter_map(|key| self.groups.get_key_value(key));
        listed
            .chain(everything.into_iter().flatten())
            .filter(|(_, group)| selector.matches(&group.labels))
            .map(|((namespace, _), group)| (namespace, &**group))
    }

    /// The groups that meet the selector's rarest demand for a label, if it makes any.
    fn shortlist(&self, selector: &Selector) -> Option<Vec<&SortedSet<GroupKey>>> {
        let demands = selector.requirements().iter().filter(|wanted| wanted.is_inclusion());
        let shortlists = demands.map(|demand| self.groups_meeting(demand));
        shortlists.min_by_key(|sets| sets.iter().map(|set| set.len()).sum::<usize>())
    }

    /// One set for each value that the demand allows.
    fn groups_meeting(&self, demand: &Requirement) -> Vec<&SortedSet<GroupKey>> {
        let values: SortedSet<&Name> = demand.values.iter().collect();
        let labels = values.into_iter().map(|value| (demand.key.clone(), value.clone()));
        labels.filter_map(|label| self.by_label.get(&label)).collect()
    }

    fn index_member(&mut self, key: GroupKey, pod: &Pod, filing: Filing) {
        let (_, labels) = &key;
        let group = Arc::make_mut(self.groups.entry(key.clone()).or_default());
        group.members.keep_if(pod.id, filing.adds());
        match filing {
            Filing::Add if group.members.len() == 1 => group.labels = labels.clone(),
            Filing::Remove if group.members.is_empty() => {
                self.groups.remove(&key);
            }
            Filing::Add | Filing::Remove => return,
        }
        // The group itself came or went.
        for label in labels.pairs() {
            let groups = self.by_label.entry(label.clone()).or_default();
            groups.keep_if(key.clone(), filing.adds());
            if groups.is_empty() {
                self.by_label.remove(label);
            }
        }
    }

    fn index_placement(&mut self, key: GroupKey, pod: &Pod, node: NodeId, filing: Filing) {
        let Some(group) = self.groups.get_mut(&key) else { return };
        let placed = &mut Arc::make_mut(group).placed;
        let position = match placed.binary_search_by_key(&node, |(node, _)| *node) {
            Ok(position) => position,
            Err(position) => {
                placed.insert(position, (node, Placed::default()));
                position
            }
        };
        let (_, here) = &mut placed[position];
        here.all += filing.delta() as i32;
        if !pod.is_terminating() {
            here.staying += filing.delta() as i32;
        }
        if here.all == 0 {
            placed.remove(position);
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

    /// Calls `file` with each index that holds the pod, and the pod's group there.
    fn in_each_index(&mut self, pod: &Pod, file: impl Fn(&mut Index, GroupKey)) {
        let namespace = &pod.key.namespace;
        let labels = pod.labels();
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

    /// The nodes on which a pod of this namespace has the term.
    pub fn holders_of(
        &self,
        namespace: &Name,
        term: &PodTerm,
    ) -> impl Iterator<Item = NodeId> + use<'_> {
        let terms = self.terms.get(&demanded_label(&term.selector));
        let nodes = terms.and_then(|terms| terms.get(&(namespace.clone(), term.clone())));
        nodes.into_iter().flat_map(|nodes| nodes.keys().copied())
    }

    /// Whether any placed pod could be a victim of a pod with this priority.
    pub fn has_priority_below(&self, priority: i64) -> bool {
        self.priorities.keys().next().is_some_and(|lowest| *lowest < priority)
    }

    pub(super) fn index_member(&mut self, pod: &Pod, filing: Filing) {
        self.in_each_index(pod, |index, key| index.index_member(key, pod, filing));
    }

    pub(super) fn index_placement(&mut self, pod: &Pod, node: NodeId, filing: Filing) {
        tally(&mut self.priorities, pod.priority(), filing);
        self.in_each_index(pod, |index, key| index.index_placement(key, pod, node, filing));
        for term in &pod.spec().pod_terms {
            let anchor = demanded_label(&term.selector);
            let terms = Arc::make_mut(self.terms.entry(anchor).or_default());
            let key = (pod.key.namespace.clone(), term.clone());
            let nodes = terms.entry(key.clone()).or_default();
            tally(nodes, node, filing);
            if nodes.is_empty() {
                terms.remove(&key);
            }
        }
    }
}

/// A label that every pod has which the selector matches.
fn demanded_label(selector: &Selector) -> Option<Label> {
    let mut requirements = selector.requirements().iter();
    let demand = requirements.find(|wanted| wanted.is_inclusion() && wanted.values.len() == 1)?;
    Some((demand.key.clone(), demand.values[0].clone()))
}

fn tally<K: Ord + Copy>(counts: &mut SortedMap<K, i64>, key: K, filing: Filing) {
    let count = counts.entry(key).or_default();
    *count += filing.delta();
    if *count == 0 {
        counts.remove(&key);
    }
}
