//! ReplicaSets and ReplicationControllers: as many active pods as `replicas` says.

use std::cmp::Reverse;

use podyard_model::clock::MINUTE;
use podyard_model::{Kind, Millis, Order, SortedMap, Workload};

use super::Wrote;
use super::pod_control::Instance;
use crate::{NodeId, Object, Pod, PodId, World};

/// Upstream ranks once for up to this many deletions.
const BURST_REPLICAS: usize = 500;
/// A larger set ranks ahead, since a rollout shrinks it a pod at a time and each ranking sorts them all.
const LARGE_SET: usize = 1000;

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
        let (memory, family) = (self.controllers.memory(&owner.id), self.cluster.family(&owner.id));
        let (size, has_unready) = (family.active.len(), family.ready < family.size());
        let is_outdated = |pod: &PodId| {
            let skips_unready =
                has_unready && self.cluster.pod(*pod).is_some_and(|pod| pod.is_ready());
            memory.condemned_until.is_some_and(|until| until < self.now || skips_unready)
        };
        let planned =
            std::iter::from_fn(|| memory.condemned.pop()).find(|pod| family.active.contains(pod));
        let planned = planned.filter(|pod| !is_outdated(pod));
        let next = planned.or_else(|| {
            let mut ranked = self.ranked_for_deletion(owner);
            self.work += 8 * ranked.len() as u64;
            let ahead = if size > LARGE_SET { size / 20 } else { 0 };
            ranked.truncate(surplus.min(BURST_REPLICAS).max(ahead));
            ranked.reverse();
            let first = ranked.pop();
            let memory = self.controllers.memory(&owner.id);
            (memory.condemned, memory.condemned_until) =
                (ranked, (ahead > 0).then_some(self.now + MINUTE));
            first
        });
        next.is_some_and(|pod| self.delete_pod_of(owner, pod))
    }

    /// The pods that are least far along go first, then the cheap, the crowded and the young.
    /// A Job knows neither costs nor crowds.
    fn ranked_for_deletion(&self, owner: &Object) -> Vec<PodId> {
        let cluster = &self.cluster;
        let mut crowds: SortedMap<Option<NodeId>, usize> = SortedMap::new();
        // Upstream only counts neighbours among the sets of one parent, so a lone set has no crowds.
        for sibling in owner
            .owner
            .iter()
            .filter(|_| owner.id.kind != Kind::Job)
            .flat_map(|parent| cluster.children(parent))
        {
            for pod in cluster.resolve(&cluster.family(&sibling.id).active) {
                *crowds.entry(pod.node).or_default() += 1;
            }
        }
        // Ages within a factor of two count as equal, and chance decides between those.
        let age = |since: Millis| {
            ((self.now - since).max(0) as u64).saturating_mul(1_000_000).checked_ilog2()
        };
        let progress = |pod: &Pod| (pod.node.is_some(), pod.phase, pod.is_ready());
        let mut pods: Vec<_> = cluster.resolve(&cluster.family(&owner.id).active).collect();
        if owner.id.kind == Kind::Job {
            pods.order_by_key(|pod| {
                (progress(pod), Reverse((pod.ready_since, pod.restarts, pod.id)))
            });
            return pods.into_iter().map(|pod| pod.id).collect();
        }
        pods.order_by_cached_key(|pod| {
            let cost = pod
                .annotation("controller.kubernetes.io/pod-deletion-cost")
                .text()
                .parse::<i32>()
                .unwrap_or(0);

            let youth = (pod.ready_since.map(age), Reverse(pod.restarts), age(pod.created));
            (
                progress(pod),
                cost,
                Reverse(crowds.get(&pod.node)),
                youth,
                self.chance.text(&pod.key.name).value(),
            )
        });
        pods.into_iter().map(|pod| pod.id).collect()
    }
}
