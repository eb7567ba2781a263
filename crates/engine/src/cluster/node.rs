//! Nodes, with what their pods take up.

use std::sync::Arc;

use podyard_model::pod::{Compute, HostPort, PodSpec};
use podyard_model::{Labels, Name, NodeSpec, Resources, SortedMap, SortedSet, Taint};

use super::loads::{ByLoad, Loads};
use super::{Cluster, Filing, Pod, PodId};
use crate::chance::Chance;
use crate::fit;

/// Rises in the order that node names were first seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    pub(crate) const FIRST: NodeId = NodeId(0);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub id: NodeId,
    /// False for a node that was deleted, or that only a pod's `nodeName` mentions.
    pub exists: bool,
    /// The CPU and memory of `pods`, with the amounts that scoring assumes.
    pub(crate) accounted: Compute,
    /// The requests of `pods`.
    pub requested: Resources,
    /// A copy of `spec.allocatable`.
    pub(crate) size: Resources,
    pub spec: Arc<NodeSpec>,
    /// The node as the scheduler's cache has it.
    pub(crate) seen: Arc<NodeSpec>,
    /// The pods that are bound here and have not ended, oldest first.
    pub pods: Vec<PodId>,
    pub(crate) host_ports: Vec<(HostPort, PodId)>,
    /// The pods that wait for a preemption here.
    pub nominated: Vec<PodId>,
}

impl Node {
    pub fn is_control_plane(&self) -> bool {
        let roles = ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"];
        roles.into_iter().any(|role| {
            self.spec.labels.has(role) || self.spec.taints.iter().any(|taint| taint.key == role)
        })
    }

    /// Puts a pod on the node (1) or takes it off (-1).
    pub(crate) fn account(&mut self, pod: &Pod, delta: i64) {
        let spec = pod.spec();
        self.requested.add(&spec.demand.requests, delta);
        let placed = spec.demand.placed;
        let sum = &mut self.accounted;
        sum.cpu = sum.cpu.wrapping_add(placed.cpu.wrapping_mul(delta));
        sum.memory = sum.memory.wrapping_add(placed.memory.wrapping_mul(delta));
        toggle_sorted(&mut self.pods, pod.id, delta);
        if delta > 0 {
            self.host_ports.extend(spec.host_ports.iter().map(|port| (port.clone(), pod.id)));
        } else if !spec.host_ports.is_empty() {
            self.host_ports.retain(|(_, holder)| *holder != pod.id);
        }
    }

    /// For measuring a node that no cluster has yet. Its id is another's.
    pub fn unborn(spec: Arc<NodeSpec>) -> Node {
        Node::new(NodeId::FIRST, spec)
    }

    /// A copy with no pods on it.
    pub(crate) fn emptied(&self) -> Node {
        Node {
            exists: self.exists,
            seen: self.seen.clone(),
            ..Node::new(self.id, self.spec.clone())
        }
    }

    fn new(id: NodeId, spec: Arc<NodeSpec>) -> Node {
        Node {
            id,
            exists: false,
            size: spec.allocatable.clone(),
            seen: spec.clone(),
            spec,
            requested: Resources::default(),
            accounted: Compute::default(),
            pods: Vec::new(),
            host_ports: Vec::new(),
            nominated: Vec::new(),
        }
    }
}

fn toggle_sorted(list: &mut Vec<PodId>, pod: PodId, delta: i64) {
    match list.binary_search(&pod) {
        Err(index) if delta > 0 => list.insert(index, pod),
        Ok(index) if delta < 0 => {
            list.remove(index);
        }
        _ => {}
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Nodes {
    slots: Vec<Node>,
    /// Apart from the nodes, so that the scheduler's inner loops stay in the processor's cache.
    name_hashes: Vec<u64>,
    loads: Loads,
    ids: SortedMap<Name, NodeId>,
    ended_pods: SortedSet<(NodeId, PodId)>,
    count: usize,
    /// Rises whenever a node changes, which outdates the scheduler's caches.
    epoch: u64,
    hides_cordons: bool,
}

impl Nodes {
    pub fn index_pod(&mut self, pod: &Pod, filing: Filing) {
        if let Some(node) = pod.occupies() {
            let node = &mut self.slots[node.index()];
            node.account(pod, filing.delta());
            self.loads.note(node);
        } else if let Some(node) = pod.node {
            self.ended_pods.keep_if((node, pod.id), filing.adds());
        } else if let Some(node) = pod.nominated {
            toggle_sorted(&mut self.slots[node.index()].nominated, pod.id, filing.delta());
        }
    }
}

fn as_seen(spec: &Arc<NodeSpec>, hides_cordons: bool) -> Arc<NodeSpec> {
    if !hides_cordons {
        return spec.clone();
    }
    let mut seen = NodeSpec { unschedulable: false, ..NodeSpec::clone(spec) };
    seen.taints.retain(|taint| taint.key != Taint::UNSCHEDULABLE);
    Arc::new(seen)
}

impl Cluster {
    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes.slots[id.index()]
    }

    /// What chance knows each node by, indexed by its id.
    pub(crate) fn name_hashes(&self) -> &[u64] {
        &self.nodes.name_hashes
    }

    /// `ask` may read only a node's `size`, `requested` and `accounted`.
    pub(crate) fn by_load<T: Copy + Default, F: FnMut(&Node) -> T>(
        &self,
        ask: F,
    ) -> ByLoad<'_, T, F> {
        self.nodes.loads.remembering(&self.nodes.slots, ask)
    }

    pub fn node_named(&self, name: &str) -> Option<&Node> {
        self.nodes.ids.get(name).map(|id| self.node(*id)).filter(|node| node.exists)
    }

    /// The id of a node name that was ever seen.
    pub(crate) fn node_id(&self, name: &str) -> Option<NodeId> {
        self.nodes.ids.get(name).copied()
    }

    /// The nodes, in the order that they were added.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> + Clone {
        self.nodes.slots.iter().filter(|node| node.exists)
    }

    /// The nodes that pods are bound to, and that were deleted or never existed.
    pub fn absent_nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.slots.iter().filter(|node| !node.exists && !node.pods.is_empty())
    }

    pub fn node_count(&self) -> usize {
        self.nodes.count
    }

    /// The Succeeded and Failed pods that are bound to a node, oldest first.
    pub fn ended_pods_on(&self, node: NodeId) -> impl Iterator<Item = &Arc<Pod>> {
        let range = self.nodes.ended_pods.range((node, PodId(0))..=(node, PodId(u64::MAX)));
        self.resolve(range.map(|(_, pod)| pod))
    }

    /// All the pods that are bound to a node: those that hold room first.
    pub fn pods_on(&self, node: NodeId) -> impl Iterator<Item = &Arc<Pod>> {
        self.resolve(&self.node(node).pods).chain(self.ended_pods_on(node))
    }

    /// Every node that exists or was ever named, indexed by its id.
    pub(crate) fn node_slots(&self) -> &[Node] {
        &self.nodes.slots
    }

    pub(crate) fn node_epoch(&self) -> u64 {
        self.nodes.epoch
    }

    /// The id for a node name, whether or not the node exists.
    pub(crate) fn node_slot(&mut self, name: &Name) -> NodeId {
        if let Some(id) = self.node_id(name) {
            return id;
        }
        let unknown = NodeSpec {
            name: name.clone(),
            labels: Labels::default(),
            taints: Vec::new(),
            unschedulable: false,
            allocatable: Resources::default(),
            ready: None,
            conditions: Vec::new(),
            images: Vec::new(),
            declared_features: Vec::new(),
        };
        let id = NodeId(self.nodes.slots.len() as u32);
        let node = Node::new(id, Arc::new(unknown));
        self.nodes.loads.note(&node);
        self.nodes.slots.push(node);
        self.nodes.name_hashes.push(Chance::new(0).text(name).value());
        self.nodes.ids.insert(name.clone(), id);
        self.nodes.epoch += 1;
        id
    }

    pub(super) fn index_node(&mut self, name: &Name, spec: Option<&Arc<NodeSpec>>) {
        let id = self.node_slot(name);
        let nodes = &mut self.nodes;
        let node = &mut nodes.slots[id.index()];
        nodes.epoch += 1;
        nodes.count -= usize::from(node.exists);
        node.exists = spec.is_some();
        nodes.count += usize::from(node.exists);
        if let Some(spec) = spec {
            node.spec = spec.clone();
            node.seen = as_seen(spec, nodes.hides_cordons);
            node.size = spec.allocatable.clone();
            nodes.loads.note(node);
        }
    }

    /// The node that a pod is bound to, or that its affinity pins it to.
    pub(crate) fn intended_node(&self, pod: &Pod) -> Option<NodeId> {
        if pod.node.is_some() {
            return pod.node;
        }
        match pod.spec().node_rule.affinity.as_ref()?.named_nodes()?.as_slice() {
            [name] => self.node_id(name),
            _ => None,
        }
    }

    /// Whether the node is cordoned, and the pod does not tolerate that.
    pub(crate) fn breaks_cordon(&self, pod: &PodSpec, node: NodeId) -> bool {
        self.node(node).spec.unschedulable && !fit::tolerates_cordon(pod)
    }

    pub(crate) fn hide_cordons(&mut self, hidden: bool) {
        self.nodes.hides_cordons = hidden;
        self.nodes.epoch += 1;
        for node in &mut self.nodes.slots {
            node.seen = as_seen(&node.spec, hidden);
        }
    }
}
