//! A copy of the cluster in which nodes and pods are supposed, under the default profile's filters.

use std::sync::Arc;

use podyard_model::{Json, Key, Kind, Millis, Ref};

use super::attempt::Attempt;
use super::filters::Filters;
use super::topology::Topology;
use super::{Config, Failure};
use crate::chance::Chance;
use crate::store::Store;
use crate::{Cluster, NodeId, Object, Pod, PodId};

#[derive(Clone)]
pub(crate) struct Trial {
    cluster: Cluster,
    config: Arc<Config>,
    topology: Topology,
    now: Millis,
    chance: Chance,
    /// Each search goes on after the node that the last one found.
    next: usize,
    /// In the units of the store's.
    pub work: usize,
}

impl Trial {
    /// A pod that waits for a preemption counts as on its node.
    pub fn new(store: &Store) -> Trial {
        let cluster = store.cluster();
        let mut trial = Trial {
            cluster: cluster.clone(),
            config: Arc::default(),
            topology: Topology::default(),
            now: store.now(),
            chance: store.chance(),
            next: 0,
            work: cluster.node_count(),
        };
        for pod in cluster.nominees() {
            trial.put(pod.id, pod.nominated);
        }
        trial
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// Adds a node with copies of the pods that it would start with.
    pub fn add_node(&mut self, json: Json, residents: &[Arc<Pod>]) -> Option<NodeId> {
        let object = Object::parse(Kind::Node, json, self.now, 0).ok()?;
        let id = object.id.clone();
        self.cluster.swap_object(&id, Some(object));
        let node = self.cluster.node_id(&id.key.name)?;
        for resident in residents {
            let serial = self.cluster.next_serial();
            let key = Key::new(&resident.key.namespace, &format!("{}@{serial}", resident.key.name));
            let mut copy = Pod::new(PodId(serial), key, resident.template.clone(), self.now);
            copy.node = Some(node);
            self.cluster.insert_pod(&Arc::new(copy));
        }
        self.work += self.cluster.node_count();
        Some(node)
    }

    /// With the pods that are on it.
    pub fn remove_node(&mut self, id: NodeId) {
        let node = self.cluster.node(id).clone();
        for pod in node.pods {
            self.remove_pod(pod);
        }
        self.cluster.swap_object(&Ref::node(&node.spec.name), None);
        self.work += self.cluster.node_count();
    }

    pub fn remove_pod(&mut self, id: PodId) {
        self.cluster.remove_pod(id);
    }

    /// Moves a pod to a node, or takes it off its own.
    pub fn put(&mut self, id: PodId, node: Option<NodeId>) {
        let Some(old) = self.cluster.pod(id).cloned() else { return };
        let new = Pod { node, nominated: None, ..Pod::clone(&old) };
        self.cluster.replace_pod(&old, &Arc::new(new));
    }

    /// The first filter that keeps the pod off the node.
    pub fn failure(&mut self, pod: &Pod, node: NodeId) -> Option<Failure> {
        let attempt = attempt(&self.cluster, &self.config, pod, self.now, self.chance)?;
        self.topology.refresh(&self.cluster);
        self.work += 1;
        match Filters::prepare(&attempt, &mut self.topology) {
            Ok(filters) => filters.failures(self.cluster.node(node)).into_iter().next(),
            Err(refusal) => Some(refusal),
        }
    }

    /// Puts the pod on the first of the nodes that it fits.
    pub fn place_among(&mut self, pod: &Pod, nodes: &[NodeId]) -> Option<NodeId> {
        let attempt = attempt(&self.cluster, &self.config, pod, self.now, self.chance)?;
        self.topology.refresh(&self.cluster);
        let mut filters = Filters::prepare(&attempt, &mut self.topology).ok()?;
        let mut reasons = Vec::new();
        let mut places = (0..nodes.len()).map(|step| (self.next + step) % nodes.len());
        let place = places.find(|place| {
            self.work += 1;
            filters
                .first_failure(&attempt, self.cluster.node(nodes[*place]), &mut reasons)
                .is_none()
        })?;
        drop(filters);
        self.next = place + 1;
        self.put(pod.id, Some(nodes[place]));
        Some(nodes[place])
    }
}

fn attempt<'a>(
    cluster: &'a Cluster,
    config: &'a Config,
    pod: &'a Pod,
    now: Millis,
    chance: Chance,
) -> Option<Attempt<'a>> {
    let profile = config.profile(podyard_model::pod::DEFAULT_SCHEDULER)?;
    Some(Attempt {
        cluster,
        config,
        profile,
        pod,
        now,
        start: 0,
        past: 0,
        chance,
        is_detailed: false,
    })
}
