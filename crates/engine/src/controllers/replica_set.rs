//! ReplicaSets and ReplicationControllers: as many active pods as `replicas` says.

use std::cmp::Reverse;

use podyard_model::{Millis, Order, SortedMap, Workload};

use super::Wrote;
use super::pod_control::Instance;
use crate::{NodeId, Object, PodId, World};

/// Upstream ranks once for up to this many deletions.
const BURST_REPLICAS: usize = 500;

impl World {
    pub(super) fn sync_replica_set(&mut self, set: &Object, workload: &Workload) -> Wrote {
        let surplus = self.cluster.family(&set.id).size() - workload.replicas;
        if surplus < 0 {
            return self.create_pod_for(set, set.json.at("spec.template"), Instance::default());
        }
        self.controllers.memory(&set.id).vacancies.clear();
        surplus > 0 && self.delete_least_wanted(set, surplus as usize)
    }

    pub(super) fn delete_least_wanted(&mut self, owner: &Object, surplus: usize) -> Wrote {
        let condemned = &mut self.controllers.memory(&owner.id).condemned;
        let active = &self.cluster.family(&owner.id).active;
        let planned = std::iter::from_fn(|| condemned.pop()).find(|pod| active.contains(pod));
        let next = planned.or_else(|| {
            let mut ranked = self.ranked_for_deletion(owner);
            self.work += ranked.len() as u64;
            ranked.truncate(surplus.min(BURST_REPLICAS));
            ranked.reverse();
            let first = ranked.pop();
            self.controllers.memory(&owner.id).condemned = ranked;
            first
        });
        next.is_some_and(|pod| self.delete_pod_of(owner, pod))
    }

    /// The pods that are least far along go first, then the cheap, the crowded and the young.
    fn ranked_for_deletion(&self, owner: &Object) -> Vec<PodId> {
        let cluster = &self.cluster;
        let mut crowds: SortedMap<Option<NodeId>, usize> = SortedMap::new();
        // Upstream only counts neighbours among the sets of one parent, so a lone set has no crowds.
        for sibling in owner.owner.iter().flat_map(|parent| cluster.children(parent)) {
            for pod in cluster.resolve(&cluster.family(&sibling.id).active) {
                *crowds.entry(pod.node).or_default() += 1;
            }
        }
        // Ages within a factor of two count as equal, and chance decides between those.
        let age = |since: Millis| {
            ((self.now - since).max(0) as u64).saturating_mul(1_000_000).checked_ilog2()
        };
        let mut pods: Vec<_> = cluster.resolve(&cluster.family(&owner.id).active).collect();
        pods.order_by_cached_key(|pod| {
            let cost = pod
                .annotation("controller.kubernetes.io/pod-deletion-cost")
                .text()
                .parse::<i32>()
                .unwrap_or(0);
            let progress = (pod.node.is_some(), pod.phase, pod.is_ready());
            let youth = (pod.ready_since.map(age), Reverse(pod.restarts), age(pod.created));
            (
                progress,
                cost,
                Reverse(crowds.get(&pod.node)),
                youth,
                self.chance.text(&pod.key.name).value(),
            )
        });
        pods.into_iter().map(|pod| pod.id).collect()
    }
}
