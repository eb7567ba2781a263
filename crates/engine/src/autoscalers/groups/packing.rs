//! How many new nodes of one group the waiting pods need, with the largest placed first.

use std::sync::Arc;

use podyard_model::autoscaling::node_from;
use podyard_model::{HOSTNAME, Order, Resources, SortedSet};

use crate::autoscalers::Blueprint;
use crate::scheduler::Trial;
use crate::{NodeId, Pod, Reason};

pub(super) struct Packing<'a> {
    pub trial: Trial,
    blueprint: &'a Blueprint,
    most_nodes: usize,
    new_nodes: Vec<NodeId>,
    /// The nodes that got a pod.
    pub used: SortedSet<NodeId>,
    pub helped: Vec<Arc<Pod>>,
}

impl<'a> Packing<'a> {
    pub fn new(trial: &Trial, blueprint: &'a Blueprint, most_nodes: usize) -> Packing<'a> {
        let trial = Trial::clone(trial);
        Packing {
            trial,
            blueprint,
            most_nodes,
            new_nodes: Vec::new(),
            used: SortedSet::new(),
            helped: Vec::new(),
        }
    }

    /// Each item holds pods that are alike.
    pub fn pack(&mut self, mut kinds: Vec<&[Arc<Pod>]>) {
        let room = &self.blueprint.node.allocatable;
        kinds.order_by(|a, b| bulk(&b[0], room).total_cmp(&bulk(&a[0], room)));
        for pods in kinds {
            let started = self.new_nodes.clone();
            let fitted = pods.iter().take_while(|pod| self.place(pod, &started)).count();
            for pod in &pods[fitted..] {
                if !(self.place_on_latest(pod) || self.place_on_fresh(pod)) {
                    break;
                }
            }
        }
    }

    fn place(&mut self, pod: &Arc<Pod>, nodes: &[NodeId]) -> bool {
        let Some(node) = self.trial.place_among(pod, nodes) else { return false };
        self.used.insert(node);
        self.helped.push(pod.clone());
        true
    }

    /// A pod that is spread over hosts may fit any other node, once the latest has enough of them.
    fn place_on_latest(&mut self, pod: &Arc<Pod>) -> bool {
        let Some(&latest) = self.new_nodes.last() else { return false };
        let Some(failure) = self.trial.failure(pod, latest) else {
            return self.place(pod, &[latest]);
        };
        let is_skewed = matches!(failure.reasons[..], [Reason::Skew { .. }]);
        if !is_skewed || pod.spec().spread.iter().all(|rule| rule.topology_key != HOSTNAME) {
            return false;
        }
        let others: Vec<NodeId> = self.trial.cluster().nodes().map(|node| node.id).collect();
        self.place(pod, &others)
    }

    fn place_on_fresh(&mut self, pod: &Arc<Pod>) -> bool {
        let has_unused = self.new_nodes.last().is_some_and(|latest| !self.used.contains(latest));
        if has_unused || self.new_nodes.len() >= self.most_nodes {
            return false;
        }
        let name = format!("{}-{}", self.new_nodes.len(), self.blueprint.node.name);
        let Some(node) =
            self.trial.add_node(node_from(&self.blueprint.json, &name), &self.blueprint.residents)
        else {
            return false;
        };
        self.new_nodes.push(node);
        self.place(pod, &[node])
    }
}

/// The pod's share of a node's CPU, plus its share of the memory.
fn bulk(pod: &Pod, room: &Resources) -> f64 {
    let requests = &pod.spec().demand.requests;
    requests.cpu as f64 / room.cpu.max(1) as f64
        + requests.memory as f64 / room.memory.max(1) as f64
}
