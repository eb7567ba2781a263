//! A batch of pending pods becomes nodes, nominations and events.

use std::sync::Arc;

use podyard_model::autoscaling::{Constraints, is_of_instance_type};
use podyard_model::clock::SECOND;
use podyard_model::{Millis, Name, Ref, SortedMap};

use super::candidates::is_reschedulable;
use super::offerings::Pool;
use super::solver::{Board, Solution};
use super::{Karpenter, PoolRefusal, SOURCE};
use crate::autoscalers::cloud::Cloud;
use crate::autoscalers::{Growth, wants_a_node};
use crate::store::Store;
use crate::{NodeId, Pod};

/// For so long a node is not disrupted after a pod was meant for it.
const NOMINATION: Millis = 20 * SECOND;
const MOST_ASKED: usize = 50;

impl Karpenter {
    pub fn provision(&mut self, cloud: &mut Cloud, store: &mut Store) {
        let now = store.now();
        if !self.batch_plan.take(now) {
            return;
        }
        if self.batch.take_if(|batch| batch.closes <= now).is_none() {
            return self.plan_batch(store);
        }
        if self.stopped_home(store).is_some() {
            return self.refusals.clear();
        }
        let cluster = store.cluster();
        let mut pods: Vec<Arc<Pod>> =
            cluster.unscheduled_pods().filter(|pod| wants_a_node(pod)).cloned().collect();
        pods.extend(self.pods_on_the_move(store));
        if self.note_asked_types(&pods) {
            self.pools = Pool::all(cluster, &self.asked, &cloud.lost_zones);
        }
        let solution = if pods.is_empty() {
            Solution::default()
        } else {
            Board::new(self, cloud, store).solve(&pods, &[])
        };
        store.charge(solution.work);
        self.report_refusals(&solution, cloud, store);
        for (pod, host) in &solution.hosted {
            self.nominate(host.id, now);
            announce(pod, &host.node.name, cloud, store);
        }
        let room = podyard_model::limits::NODES
            .saturating_sub(store.cluster().node_count() + cloud.arrivals().count());
        for claim in solution.claims.iter().take(room) {
            let Some(node) = claim.launch(cloud, store) else { continue };
            cloud.note_served(&claim.pool.id, &claim.pods, store);
            for pod in &claim.pods {
                announce(pod, &node, cloud, store);
            }
        }
    }

    /// Says whether any pod asks something new of instance types.
    fn note_asked_types(&mut self, pods: &[Arc<Pod>]) -> bool {
        let known = self.asked.len();
        for rule in pods.iter().map(|pod| &pod.spec().node_rule) {
            let mut asked = Constraints::default();
            asked.add_labels(&rule.selector);
            let first_term = rule.affinity.as_ref().and_then(|terms| terms.0.first());
            asked.add_rules(first_term.map_or(&[], |term| &term.labels));
            let is_of_types = asked.iter().any(|(key, _)| is_of_instance_type(key));
            if is_of_types && self.asked.len() < MOST_ASKED && !self.asked.contains(&asked) {
                self.asked.push(asked);
            }
        }
        self.asked.len() > known
    }

    /// Those on nodes that are going, for which room is made beforehand.
    pub(super) fn pods_on_the_move(&self, store: &Store) -> Vec<Arc<Pod>> {
        let cluster = store.cluster();
        let pods =
            self.terminations.nodes().flat_map(|node| cluster.resolve(&cluster.node(node).pods));
        pods.filter(|pod| is_reschedulable(pod) && !super::candidates::is_pinned(pod, store))
            .cloned()
            .collect()
    }

    pub(super) fn nominate(&mut self, node: Option<NodeId>, now: Millis) {
        if let Some(managed) = node.and_then(|node| self.managed.get_mut(&node)) {
            managed.nominated_until = now + NOMINATION;
        }
    }

    fn report_refusals(&mut self, solution: &Solution, cloud: &mut Cloud, store: &mut Store) {
        let earlier = std::mem::replace(&mut self.refusals, SortedMap::new());
        for (pod, refusals) in &solution.refused {
            let message: Arc<str> = format!("Failed to schedule pod, {}", joined(refusals)).into();
            if earlier.get(&pod.id) != Some(&message) {
                store.warning(pod.reference(), SOURCE, "FailedScheduling", message.to_string());
            }
            cloud.forget_expectation(pod.id);
            self.refusals.insert(pod.id, message);
        }
    }

    /// What the pools say of a pod by itself. A limit is named only where it is all that is amiss.
    pub fn growths_for(&self, pod: &Pod, cloud: &Cloud, store: &Store) -> Vec<(Ref, Growth)> {
        if !self.is_on() {
            return Vec::new();
        }
        let pods = [Arc::new(pod.clone())];
        let mut board = Board::new(self, cloud, store);
        let mut solution = board.solve(&pods, &[]);
        let Some((_, refusals)) = solution.refused.pop() else {
            return solution.claims.iter().map(|it| (it.pool.id.clone(), Growth::Would)).collect();
        };
        board.heeds_limits = false;
        let deeper = board.solve(&pods, &[]).refused.pop().map(|(_, refusals)| refusals);
        let refusals = deeper.unwrap_or(refusals).into_iter();
        refusals.map(|(pool, refusal)| (pool, Growth::Refused(refusal))).collect()
    }
}

fn announce(pod: &Pod, node: &Name, cloud: &mut Cloud, store: &mut Store) {
    if pod.node.is_none() && cloud.expect(pod.id, node) {
        store.event(
            pod.reference(),
            SOURCE,
            "Nominated",
            format!("Pod should schedule on: nodeclaim/{node}"),
        );
    }
}

/// A pool that can launch nothing is not asked, unless there is no other.
fn joined(refusals: &[(Ref, PoolRefusal)]) -> String {
    let is_asked = |refusal: &&PoolRefusal| {
        !matches!(refusal, PoolRefusal::NoTypes(_) | PoolRefusal::NotReady(_))
    };
    let all = refusals.iter().map(|(_, refusal)| refusal);
    let asked: Vec<&PoolRefusal> = all.clone().filter(is_asked).collect();
    let told = match asked[..] {
        [] | [PoolRefusal::Claim(_), ..] => all.take(1).collect(),
        _ => asked,
    };
    told.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}
