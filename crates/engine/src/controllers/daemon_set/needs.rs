//! A DaemonSet's nodes, filed by what each needs.

use std::sync::Arc;

use podyard_model::kinds::daemon_set::DaemonSet;
use podyard_model::kinds::rollout::UpdateStrategy;
use podyard_model::{Feature, Order, Release, SortedMap, SortedSet};

use super::DaemonFit;
use super::rules::seniority;
use crate::controllers::workloads::History;
use crate::{NodeId, Pod, PodId};

#[derive(Clone, Debug, Default)]
pub(super) struct Needs {
    desired: SortedSet<NodeId>,
    /// The nodes that are to get a pod now.
    lacking: SortedSet<NodeId>,
    /// The nodes that count against `maxUnavailable`, or against `maxSurge` where that is set.
    in_flux: SortedSet<NodeId>,
    /// Those whose old pod was down already, until the update has done all that it can at once.
    down_before: SortedSet<NodeId>,
    /// The available pods of older revisions that wait for their turn.
    outdated: SortedMap<NodeId, PodId>,
    /// Those that a surge cannot replace, since a taint keeps new pods off their nodes.
    irreplaceable: SortedMap<NodeId, PodId>,
    /// The nodes with an available pod.
    served: SortedSet<NodeId>,
}

/// One node, with the DaemonSet's pods that are bound or pinned to it.
pub(super) struct Site {
    node: NodeId,
    /// `None` if the node does not exist.
    fit: Option<DaemonFit>,
    /// Those that are not terminating, the most senior first.
    pods: Vec<Arc<Pod>>,
    /// Whether it has any pod, be it still stopping.
    is_taken: bool,
}

impl Site {
    pub fn new(node: NodeId, fit: Option<DaemonFit>, mut pods: Vec<Arc<Pod>>) -> Site {
        let is_taken = pods.iter().any(|pod| !pod.is_only_a_record());
        pods.retain(|pod| !pod.is_terminating());
        pods.order_by_key(|pod| seniority(pod));
        Site { node, fit, pods, is_taken }
    }

    fn is_desired(&self) -> bool {
        self.fit.as_ref().is_some_and(DaemonFit::is_desired)
    }

    fn live_pods(&self) -> impl Iterator<Item = &Pod> {
        self.pods.iter().map(|pod| &**pod).filter(|pod| !pod.has_ended())
    }
}

/// A pod that must go from its node.
pub(super) enum Unwanted {
    Now(PodId),
    /// It has ended, and goes once any backoff is over.
    Ended(Arc<Pod>),
}

pub(super) enum Step {
    Create(NodeId),
    Delete(PodId),
}

impl Needs {
    /// Files a node anew.
    pub fn file(&mut self, site: &Site, set: &DaemonSet, history: &History) -> Option<Unwanted> {
        let node = site.node;
        let is_served = site.fit.is_some() && site.pods.iter().any(|pod| pod.is_available);
        self.desired.keep_if(node, site.is_desired());
        self.served.keep_if(node, is_served);
        self.lacking.remove(&node);
        self.in_flux.remove(&node);
        self.outdated.remove(&node);
        self.irreplaceable.remove(&node);
        let misplaced = match &site.fit {
            // Pods that are bound to a missing node are the pod collector's.
            None => site.pods.iter().find(|pod| pod.node.is_none()),
            Some(DaemonFit::OutsideProject { is_counted: true, .. }) => None,
            Some(DaemonFit::OutsideProject { .. } | DaemonFit::Excluded(_)) => site.pods.first(),
            Some(DaemonFit::Fits | DaemonFit::Repelled(_)) => {
                if let Some(pod) = self.file_by_pods(site, set, history) {
                    return Some(Unwanted::Now(pod));
                }
                let ended = site.pods.iter().find(|pod| pod.has_ended());
                return ended.cloned().map(Unwanted::Ended);
            }
        };
        misplaced.map(|pod| Unwanted::Now(pod.id))
    }

    /// Files a node that may keep its pods, unless one of them must go first.
    fn file_by_pods(&mut self, site: &Site, set: &DaemonSet, history: &History) -> Option<PodId> {
        let node = site.node;
        let is_rolling = set.strategy == UpdateStrategy::RollingUpdate;
        let surges = is_rolling && set.pace.max_surge.rounded_up(1) > 0;
        let mut new = None;
        let mut old = None;
        // A node keeps one pod, or with a surge one that is up to date and one that is not.
        for (rank, pod) in site.live_pods().enumerate() {
            let place = if history.is_updated(pod) { &mut new } else { &mut old };
            if place.is_some() || (rank > 0 && !surges) {
                return Some(pod.id);
            }
            *place = Some(pod);
        }
        if let Some(old) = old
            && is_rolling
        {
            return self.file_outdated(site, old, new, surges);
        }
        let is_up = new.is_some_and(|new| new.is_available);
        if !surges && !is_up && (site.is_desired() || site.is_taken) {
            self.in_flux.insert(node);
        }
        let is_free = if surges { site.pods.is_empty() } else { !site.is_taken };
        if is_free && site.is_desired() {
            self.lacking.insert(node);
        }
        None
    }

    fn file_outdated(
        &mut self,
        site: &Site,
        old: &Pod,
        new: Option<&Pod>,
        surges: bool,
    ) -> Option<PodId> {
        let node = site.node;
        if let Some(new) = new {
            if new.is_available || !old.is_ready() {
                return Some(old.id);
            }
            self.in_flux.insert(node);
        } else if !old.is_available {
            if !surges || !site.is_desired() {
                self.down_before.keep_if(node, !surges);
                return Some(old.id);
            }
            self.lacking.insert(node);
        } else if surges && !site.is_desired() {
            self.irreplaceable.insert(node, old.id);
        } else {
            self.outdated.insert(node, old.id);
        }
        None
    }

    /// An outdated pod that cannot be replaced, and that the set can do without.
    pub fn spare_pod(&self) -> Option<PodId> {
        let (_, pod) = self.irreplaceable.first_key_value()?;
        (self.served.len() > self.desired.len()).then_some(*pod)
    }

    /// Nodes with no pod come first, and then the update at its pace.
    pub fn next_step(&mut self, set: &DaemonSet, release: Release) -> Option<Step> {
        if release.has(Feature::DaemonUpdateCountsUnavailable) {
            self.down_before = SortedSet::new();
        }
        let step = self.step_within_pace(set);
        if step.is_none() {
            self.down_before = SortedSet::new();
        }
        step
    }

    fn step_within_pace(&self, set: &DaemonSet) -> Option<Step> {
        if let Some(node) = self.lacking.first() {
            return Some(Step::Create(*node));
        }
        let (node, pod) = self.outdated.first_key_value()?;
        let desired = self.desired.len() as i64;
        let uncounted = self.down_before.iter().filter(|node| self.in_flux.contains(node)).count();
        let in_flux = (self.in_flux.len() - uncounted) as i64;
        let surge = set.pace.max_surge.rounded_up(desired);
        if surge > 0 {
            return (in_flux < surge).then_some(Step::Create(*node));
        }
        let unavailable = set.pace.max_unavailable.rounded_up(desired).max(1);
        (in_flux < unavailable).then_some(Step::Delete(*pod))
    }
}
