//! Before queueing hints, the kind of a change decided whether a parked pod was tried again, and
//! the queue made a few checks of its own.

use podyard_model::{Effect, Feature, NodeSpec};

use super::plugins::{Filtering, inter_pod_affinity};
use super::retry::{Change, Event, NodeChange, Parked};
use crate::{Pod, fit};

impl Parked<'_> {
    pub(super) fn is_woken_without_hints(&self, filtering: &Filtering, change: Change) -> bool {
        let hears = |event| filtering.retry_on.contains(&event);
        let hears_of_any_pod = hears(Event::NeighbourChanged);
        match change {
            Change::Own { .. } => true,
            Change::Node(node) => bears_on_scheduling(node) && self.passes_first_look(node.after),
            Change::PodLeft(left) => {
                let kinds =
                    [Event::PodLeft, Event::PodWithHostPortsLeft, Event::PodWithVolumesLeft];
                left.id != self.pod.id && (hears_of_any_pod || kinds.into_iter().any(hears))
            }
            Change::Neighbour(change) => {
                let Some(neighbour) = change.after else { return false };
                // Of the filters that hear of neighbours, only the spread hears of own labels.
                let is_spread = hears(Event::OwnLabelsChanged);
                let wakes_spread = is_spread && self.hears_of_spread(neighbour);
                let attracts =
                    || inter_pod_affinity::is_drawn_to(self.cluster, self.pod, neighbour);
                hears_of_any_pod && (wakes_spread || attracts())
            }
            Change::NodeRemoved(_) | Change::Storage => filtering.hears_of(change),
        }
    }

    fn hears_of_spread(&self, neighbour: &Pod) -> bool {
        self.cluster.release().has(Feature::NewPodsWakeSpread)
            && neighbour.key.namespace == self.pod.key.namespace
    }

    /// Whether the node as it is has room, the labels and the ports, and no taint in the way.
    fn passes_first_look(&self, seen: &NodeSpec) -> bool {
        let Some(node) = self.cluster.node_named(&seen.name) else { return false };
        let spec = self.pod.spec();
        fit::has_room(&spec.demand.requests, &node.requested, &node.size)
            && spec.node_rule.matches(seen)
            && fit::host_ports(self.cluster, spec, node).is_none()
            && !seen.untolerated(&spec.tolerations).any(|it| it.effect == Effect::NoSchedule)
    }
}

fn bears_on_scheduling(NodeChange { before, after }: NodeChange) -> bool {
    let Some(before) = before else { return true };
    before.unschedulable && !after.unschedulable
        || before.allocatable != after.allocatable
        || before.labels != after.labels
        || before.taints != after.taints
        || before.ready != after.ready
        || before.conditions != after.conditions
}
