//! How the queue hears of changes. A parked pod is retried when a plugin that rejected it watches
//! the change, and finds that it could help that pod.

use std::sync::Arc;

use podyard_model::{Feature, Kind, NodeSpec, Selector};

use super::plugins::Filtering;
use super::{Plugin, Profile, Reaction, Scheduler};
use crate::{Cluster, Node, NodeId, Pod};

const STORAGE_KINDS: [Kind; 4] =
    [Kind::PersistentVolume, Kind::PersistentVolumeClaim, Kind::StorageClass, Kind::CSINode];

/// What a filter can ask to hear of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    /// A bound or nominated pod gave up its place.
    PodLeft,
    PodWithHostPortsLeft,
    PodWithVolumesLeft,
    /// A placed pod came, went or was relabelled.
    NeighbourChanged,
    /// The parked pod itself was relabelled.
    OwnLabelsChanged,
    OwnTolerationsChanged,
    NodeAdded,
    NodeRemoved,
    /// A node was uncordoned, or added without a cordon.
    NodeOpened,
    NodeLabelsChanged,
    NodeTaintsChanged,
    NodeAllocatableChanged,
    NodeFeaturesChanged,
    /// A volume, a claim, a storage class or a CSINode changed.
    StorageChanged,
}

/// What happened. One change can be several [`Event`]s.
#[derive(Clone, Copy)]
pub(super) enum Change<'a> {
    PodLeft(&'a Pod),
    Neighbour(NeighbourChange<'a>),
    /// The parked pod itself was edited.
    Own {
        before: &'a Pod,
        after: &'a Pod,
    },
    Node(NodeChange<'a>),
    NodeRemoved(&'a NodeSpec),
    Storage,
}

#[derive(Clone, Copy)]
pub(super) struct NeighbourChange<'a> {
    /// As it was, or as it is if it has just come.
    pub pod: &'a Pod,
    pub before: Option<&'a Pod>,
    pub after: Option<&'a Pod>,
}

impl NeighbourChange<'_> {
    pub fn was_selected_by(&self, selector: &Selector) -> bool {
        self.before.is_some_and(|pod| selector.matches(pod.labels()))
    }

    pub fn is_selected_by(&self, selector: &Selector) -> bool {
        self.after.is_some_and(|pod| selector.matches(pod.labels()))
    }
}

#[derive(Clone, Copy)]
pub(super) struct NodeChange<'a> {
    /// `None` for a new node.
    pub before: Option<&'a NodeSpec>,
    pub after: &'a NodeSpec,
}

impl NodeChange<'_> {
    /// Whether the node passes a check that it did not pass before.
    pub fn newly_passes(&self, check: impl Fn(&NodeSpec) -> bool) -> bool {
        check(self.after) && !self.before.is_some_and(check)
    }
}

impl Event {
    fn is_part_of(self, change: Change) -> bool {
        match self {
            Event::PodLeft => matches!(change, Change::PodLeft(_)),
            Event::PodWithHostPortsLeft => {
                matches!(change, Change::PodLeft(pod) if !pod.spec().host_ports.is_empty())
            }
            Event::PodWithVolumesLeft => {
                matches!(change, Change::PodLeft(pod) if pod.spec().json.has("volumes"))
            }
            Event::NeighbourChanged => matches!(change, Change::Neighbour(_)),
            Event::OwnLabelsChanged => {
                matches!(change, Change::Own { before, after } if before.labels() != after.labels())
            }
            Event::OwnTolerationsChanged => {
                let count = |pod: &Pod| pod.spec().tolerations.len();
                matches!(change, Change::Own { before, after } if count(before) != count(after))
            }
            Event::NodeAdded => matches!(change, Change::Node(node) if node.before.is_none()),
            Event::NodeRemoved => matches!(change, Change::NodeRemoved(_)),
            Event::NodeOpened => {
                matches!(change, Change::Node(node) if node.newly_passes(|it| !it.unschedulable))
            }
            Event::NodeLabelsChanged => change.alters_node(|node| &node.labels),
            Event::NodeTaintsChanged => change.alters_node(|node| &node.taints),
            Event::NodeAllocatableChanged => change.alters_node(|node| &node.allocatable),
            Event::NodeFeaturesChanged => change.alters_node(|node| &node.declared_features),
            Event::StorageChanged => matches!(change, Change::Storage),
        }
    }
}

impl Change<'_> {
    fn alters_node<T: PartialEq>(self, part: fn(&NodeSpec) -> &T) -> bool {
        let Change::Node(NodeChange { before: Some(before), after }) = self else { return false };
        part(before) != part(after)
    }
}

/// A pod that a plugin rejected, and that waits for a change.
pub(super) struct Parked<'a> {
    pub cluster: &'a Cluster,
    pub profile: &'a Profile,
    pub pod: &'a Pod,
}

impl Filtering {
    pub(super) fn hears_of(&self, change: Change) -> bool {
        self.retry_on.iter().any(|event| event.is_part_of(change))
    }
}

impl Parked<'_> {
    /// Whether a filter that rejected the pod wants it tried again.
    fn is_woken(&self, filtering: &Filtering, change: Change) -> bool {
        if !self.cluster.release().has(Feature::QueueingHints) && !self.profile.is_legacy {
            return self.is_woken_without_hints(filtering, change);
        }
        filtering.hears_of(change)
            && !is_beneath_notice(change, self.pod)
            && (filtering.could_help)(change, self)
    }
}

/// The `could_help` of a filter for which any of its events is worth a retry.
pub(super) fn always(_: Change, _: &Parked) -> bool {
    true
}

/// The same, except that a nominated pod gains nothing by giving up its own place.
pub(super) fn unless_itself_left(change: Change, parked: &Parked) -> bool {
    !matches!(change, Change::PodLeft(left) if left.id == parked.pod.id)
}

fn waits_for_node(pod: &Pod) -> bool {
    pod.node.is_none() && pod.is_active()
}

/// A nominated pod holds room as a bound one does, until its nomination ends in any way.
fn gives_up_room(old: &Pod, new: Option<&Pod>) -> bool {
    if old.occupies().is_some() {
        return new.and_then(Pod::occupies).is_none();
    }
    old.nominated.is_some() && old.nominated != new.and_then(|pod| pod.nominated)
}

/// A nomination holds no room against a pod of higher priority.
fn is_beneath_notice(change: Change, parked: &Pod) -> bool {
    matches!(change, Change::PodLeft(left) if left.node.is_none() && left.priority() < parked.priority())
}

impl Scheduler {
    pub fn see_pod(&mut self, cluster: &Cluster, old: Option<&Pod>, new: Option<&Pod>) -> Reaction {
        let mut reaction = Reaction::default();
        if let Some(pod) = new.filter(|pod| waits_for_node(pod)) {
            let is_new_or_edited = old.is_none_or(|old| !Arc::ptr_eq(&old.template, &pod.template));
            if is_new_or_edited {
                self.enqueue(pod, &mut reaction);
                if let Some(old) = old {
                    self.retry_edited(cluster, old, pod);
                }
            }
        } else if let Some(pod) = old.filter(|pod| waits_for_node(pod)) {
            self.queue.remove(pod.id);
        }
        if !self.queue.has_parked() {
            return reaction;
        }

        if let Some(left) = old.filter(|old| gives_up_room(old, new)) {
            reaction.work += self.retry_after(cluster, Change::PodLeft(left));
        }
        let before = old.filter(|pod| pod.occupies().is_some());
        let after = new.filter(|pod| pod.occupies().is_some());
        if let Some(pod) = before.or(after)
            && before.map(Pod::labels) != after.map(Pod::labels)
        {
            let change = Change::Neighbour(NeighbourChange { pod, before, after });
            reaction.work += self.retry_after(cluster, change);
        }
        reaction
    }

    pub fn see_node(&mut self, cluster: &Cluster, old: Option<&Node>, id: NodeId) -> Reaction {
        let node = cluster.node(id);
        let change = if node.exists {
            Change::Node(NodeChange { before: old.map(|old| &*old.seen), after: &node.seen })
        } else {
            Change::NodeRemoved(&node.seen)
        };
        Reaction { work: self.retry_after(cluster, change), ..Reaction::default() }
    }

    /// Hears of any object but a pod or a node.
    pub fn see_object(&mut self, cluster: &Cluster, kind: Kind) -> Reaction {
        let mut reaction = Reaction::default();
        if STORAGE_KINDS.contains(&kind) {
            reaction.work = self.retry_after(cluster, Change::Storage);
        }
        reaction
    }

    /// Most edits, such as an annotation, are no reason for a retry. Under a Policy all are.
    fn retry_edited(&mut self, cluster: &Cluster, before: &Pod, pod: &Pod) {
        let Some(profile) = self.profile(&pod.spec().scheduler) else { return };
        let change = Change::Own { before, after: pod };
        let rejectors = self.queue.rejectors(pod.id).iter();
        let mut filters = rejectors.filter_map(|plugin| plugin.definition().filter.as_ref());
        let parked = Parked { cluster, profile, pod };
        let could_help = filters.any(|filtering| parked.is_woken(filtering, change));
        if could_help || profile.is_legacy {
            self.queue.retry(pod.id);
        }
    }

    /// Retries the parked pods that a change could help, and returns the work that it took.
    fn retry_after(&mut self, cluster: &Cluster, change: Change) -> u64 {
        let has_hints = cluster.release().has(Feature::QueueingHints);
        let mut work = 0;
        for plugin in Plugin::all() {
            let Some(filtering) = &plugin.definition().filter else { continue };
            if has_hints && !filtering.hears_of(change) {
                continue;
            }
            let mut helped = Vec::new();
            for pod in cluster.resolve(self.queue.rejected_by(plugin)) {
                work += 1;
                let Some(profile) = self.profile(&pod.spec().scheduler) else { continue };
                if (Parked { cluster, profile, pod }).is_woken(filtering, change) {
                    helped.push(pod.id);
                }
            }
            for pod in helped {
                self.queue.retry(pod);
            }
        }
        work
    }
}
