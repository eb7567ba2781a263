//! Karpenter. It packs the waiting pods onto nodes that are yet to be chosen, launches the cheapest
//! that will do, and replaces or removes nodes where that saves money.

mod budgets;
mod candidates;
mod claim;
mod consolidation;
mod disruption;
mod hosts;
mod offerings;
mod provisioning;
mod refusal;
mod solver;
mod termination;
mod topology;
mod wishes;

use std::sync::Arc;

use disruption::Disruption;
use offerings::Pool;
use podyard_model::autoscaling::{Constraints, NODE_POOL};
use podyard_model::clock::SECOND;
use podyard_model::{Kind, Millis, Name, Ref, Resources, SortedMap};
pub use refusal::{PoolRefusal, TypeMiss};
use termination::Terminations;

use super::cloud::Cloud;
use super::home::Home;
use super::nodes::capacity_of;
use super::{Alarm, Bounds, Fleet, Plan, Stay, wants_a_node};
use crate::store::{PodChange, Store};
use crate::{NodeId, PodId};

const SOURCE: &str = "karpenter";
/// A batch of pending pods closes when none has come for the first, or after the second.
const BATCH_IDLE: Millis = SECOND;
const BATCH_LONGEST: Millis = 10 * SECOND;

#[derive(Clone, Debug, Default)]
pub(crate) struct Karpenter {
    /// In the order in which they are tried.
    pools: Vec<Arc<Pool>>,
    home: Option<Home>,
    /// What pods have asked of instance types, so that the built-in ones include those.
    asked: Vec<Constraints>,
    /// The nodes that have a pool's label.
    managed: SortedMap<NodeId, Managed>,
    batch: Option<Batch>,
    batch_plan: Plan,
    /// What each pod was last told of why it brings no node.
    refusals: SortedMap<PodId, Arc<str>>,
    disruption: Disruption,
    terminations: Terminations,
}

#[derive(Clone, Debug)]
struct Managed {
    pool: Name,
    capacity: Resources,
    created: Millis,
    /// When a pod last came or began to go.
    last_pod_event: Millis,
    /// A pending pod was meant for it, so it is left alone until then.
    nominated_until: Millis,
}

#[derive(Clone, Copy, Debug)]
struct Batch {
    opened: Millis,
    closes: Millis,
}

impl Karpenter {
    #[inline]
    pub fn is_on(&self) -> bool {
        !self.pools.is_empty()
    }

    pub fn has_refused(&self, pod: PodId) -> bool {
        self.refusals.contains_key(&pod)
    }

    pub fn has_open_batch(&self) -> bool {
        self.batch.is_some()
    }

    pub fn object_changed(&mut self, id: &Ref, cloud: &Cloud, store: &mut Store) {
        let is_home = id.kind == Kind::Deployment && id.key.name == SOURCE;
        if is_home || matches!(id.kind, Kind::NodePool | Kind::InstanceType) {
            self.read_pools(cloud, store);
        } else if self.is_on() {
            self.wake(store);
        }
    }

    pub fn stopped_home(&self, store: &Store) -> Option<&Ref> {
        self.home.as_ref().filter(|home| home.is_down(store.cluster())).map(|it| &it.deployment)
    }

    /// What keeps a pool from launching a node for any pod.
    pub fn fault_of(&self, pool: &Ref) -> Option<PoolRefusal> {
        self.pool(&pool.key.name)?.fault.clone()
    }

    pub fn read_pools(&mut self, cloud: &Cloud, store: &mut Store) {
        let cluster = store.cluster();
        let deployment = cluster.objects(Kind::Deployment).find(|it| it.name() == SOURCE);
        if self.home.as_ref().map(|home| &home.deployment) != deployment.map(|it| &it.id) {
            self.home = deployment.map(|it| Home::new(&it.id, cluster));
        }
        self.pools = Pool::all(cluster, &self.asked, &cloud.lost_zones);
        self.disruption.forget_verdicts();
        let nodes: Vec<NodeId> = store.cluster().nodes().map(|node| node.id).collect();
        for node in nodes {
            self.node_changed(node, store);
        }
        self.wake(store);
    }

    pub fn node_changed(&mut self, id: NodeId, store: &mut Store) {
        if !self.is_on() {
            return;
        }
        let cluster = store.cluster();
        let node = cluster.node(id);
        let known = self.managed.remove(&id);
        if let Some((object, pool)) = cluster.node_object(node).zip(node.spec.labels.get(NODE_POOL))
        {
            let latest_pod =
                cluster.resolve(&node.pods).filter(|pod| !pod.is_daemon()).map(|pod| pod.created);
            let managed = Managed {
                pool: pool.clone(),
                capacity: capacity_of(&object.json),
                created: object.created,
                last_pod_event: known.as_ref().map_or_else(
                    || latest_pod.fold(object.created, Millis::max),
                    |it| it.last_pod_event,
                ),
                nominated_until: known.map_or(Millis::MIN, |it| it.nominated_until),
            };
            self.managed.insert(id, managed);
        }
        self.wake(store);
    }

    pub fn pod_changed(&mut self, change: &PodChange, store: &mut Store) {
        if !self.is_on() {
            return;
        }
        let pod = change.pod();
        if let Some(home) = &mut self.home {
            home.note(pod, store.cluster());
        }
        let has_come = change.moves() && change.after().is_some_and(|it| it.occupies().is_some());
        if (has_come || change.deactivates())
            && !pod.is_daemon()
            && let Some(managed) = pod.node.and_then(|node| self.managed.get_mut(&node))
        {
            let at = if change.before().is_none() { pod.created } else { store.now() };
            managed.last_pod_event = managed.last_pod_event.max(at);
        }
        if wants_a_node(pod) {
            self.extend_batch(store);
        }
        self.wake(store);
    }

    /// The real one also tries its pending pods again every ten seconds.
    fn wake(&mut self, store: &mut Store) {
        if !self.is_on() {
            return;
        }
        if store.cluster().census().unscheduled > 0 && self.batch.is_none() {
            self.open_batch(BATCH_LONGEST, store);
        }
        self.disruption.look_after(store.now(), store);
        self.terminations.wake(store);
    }

    fn extend_batch(&mut self, store: &mut Store) {
        match &mut self.batch {
            Some(batch) => {
                batch.closes = (store.now() + BATCH_IDLE).min(batch.opened + BATCH_LONGEST)
            }
            None => return self.open_batch(BATCH_IDLE, store),
        }
        self.plan_batch(store);
    }

    fn open_batch(&mut self, wait: Millis, store: &mut Store) {
        self.batch = Some(Batch { opened: store.now(), closes: store.now() + wait });
        self.plan_batch(store);
    }

    fn plan_batch(&mut self, store: &mut Store) {
        if let Some(batch) = self.batch {
            self.batch_plan.no_later_than(batch.closes, Alarm::Batch, store);
        }
    }

    fn pool(&self, name: &str) -> Option<&Arc<Pool>> {
        self.pools.iter().find(|pool| pool.spec.name == name)
    }

    pub fn fleets(&self, cloud: &Cloud) -> Vec<Fleet> {
        let fleets = self.pools.iter().map(|pool| {
            let mut used = Resources::default();
            let mut nodes = Vec::new();
            for (id, node) in self.managed.iter().filter(|(_, node)| node.pool == pool.spec.name) {
                used.add(&node.capacity, 1);
                nodes.push(*id);
            }
            let unregistered: Vec<_> =
                cloud.arrivals_of(&pool.id).filter(|it| !it.is_registered).collect();
            for arrival in &unregistered {
                used.add(&arrival.capacity, 1);
            }
            *used.slot(offerings::NODES) = (nodes.len() + unregistered.len()) as i64;
            let bounds = Bounds::Limits { limits: pool.spec.limits.clone(), used };
            Fleet { id: pool.id.clone(), bounds, nodes, unregistered: unregistered.len() }
        });
        fleets.collect()
    }

    pub fn stay(&self, node: NodeId, store: &Store) -> Option<Stay> {
        self.pool(&self.managed.get(&node)?.pool)?;
        if self.stopped_home(store).is_some() {
            return Some(Stay::TurnedOff);
        }
        let verdict = self.terminations.stay(node).or_else(|| self.disruption.stay(node));
        Some(verdict.unwrap_or(Stay::Unseen))
    }
}
