//! What a client can ask about the autoscalers.

use podyard_model::autoscaling::Settings;
use podyard_model::{Key, Ref};

use crate::autoscalers::{Arrival, Fleet, PoolRefusal, Prospect, Reckoning, Relapse, Stay, Turn};
use crate::{Log, Node, Pod, World};

impl World {
    /// The latest sync of a HorizontalPodAutoscaler.
    pub fn reckoning(&self, autoscaler: &Key) -> Option<&Reckoning> {
        self.components.autoscalers.pods.reckoning(autoscaler)
    }

    /// The HorizontalPodAutoscalers that name this workload.
    pub fn autoscalers_of(&self, workload: &Ref) -> &[Key] {
        self.components.autoscalers.pods.of_workload(workload)
    }

    pub fn has_node_autoscaler(&self) -> bool {
        self.components.autoscalers.moves_nodes()
    }

    /// The node groups, and then the NodePools.
    pub fn fleets(&self) -> Vec<Fleet> {
        self.components.autoscalers.fleets(&self.store)
    }

    /// The nodes that were ordered and take no pods yet, by name.
    pub fn arrivals(&self) -> impl Iterator<Item = &Arrival> {
        self.components.autoscalers.cloud.arrivals()
    }

    /// The node on its way that a pod is expected to get.
    pub fn arrival_for(&self, pod: &Pod) -> Option<&Arrival> {
        self.components.autoscalers.cloud.meant_for(pod)
    }

    /// Whether the autoscalers have looked at a pod, and bring no node for it.
    pub fn is_refused_a_node(&self, pod: &Pod) -> bool {
        self.components.autoscalers.has_refused(pod)
    }

    /// The pods that a dump has had as Pending for long, and the fleet that grew for each at once.
    pub fn pods_served_against_the_record(&self) -> impl Iterator<Item = (&Pod, &Ref)> {
        let doubted = self.components.autoscalers.cloud.doubted.iter();
        doubted.filter_map(|(id, fleet)| Some((&**self.cluster().pod(*id)?, fleet)))
    }

    /// What keeps a NodePool from launching a node for any pod.
    pub fn pool_fault(&self, pool: &Ref) -> Option<PoolRefusal> {
        self.components.autoscalers.pool_fault(pool)
    }

    /// The Deployment whose command line has the Cluster Autoscaler's flags.
    pub fn cluster_autoscaler_host(&self) -> Option<&Ref> {
        self.components.autoscalers.groups.host()
    }

    /// No machine starts in a zone that is down.
    pub fn set_zone_down(&mut self, zone: &str, is_down: bool) {
        self.components.autoscalers.cloud.lost_zones.keep_if(zone.into(), is_down);
        self.act(|components, store| components.autoscalers.reconsider(store));
    }

    /// Lets the node autoscalers remove nodes, or stops them from starting to.
    pub fn allow_scale_down(&mut self, is_allowed: bool) {
        self.components.autoscalers.cloud.keeps_nodes = !is_allowed;
        self.act(|components, store| components.autoscalers.reconsider(store));
    }

    /// Whether a node will come for a pod that has none. `None` without a node autoscaler.
    pub fn prospect(&self, pod: &Pod) -> Option<Prospect> {
        self.components.autoscalers.prospect(pod, &self.store)
    }

    /// Why an autoscaler has not removed a node. `None` for a node that none looks after.
    pub fn stay(&self, node: &Node) -> Option<Stay> {
        self.components.autoscalers.stay(node, &self.store)
    }

    /// As [`World::stay`], for each node that has an answer.
    pub fn stays(&self) -> Vec<(&Node, Stay)> {
        if !self.has_node_autoscaler() {
            return Vec::new();
        }
        self.cluster().nodes().filter_map(|node| Some((node, self.stay(node)?))).collect()
    }

    /// The nodes that were ordered and removed.
    pub fn turns(&self) -> &Log<Turn> {
        &self.components.autoscalers.cloud.turns
    }

    /// The orders that undid a removal.
    pub fn relapses(&self) -> &Log<Relapse> {
        &self.components.autoscalers.cloud.relapses
    }

    pub fn cluster_autoscaler_settings(&self) -> &Settings {
        &self.components.autoscalers.groups.settings
    }

    /// Whether an autoscaler is about to bring a node.
    pub fn nodes_are_in_motion(&self) -> bool {
        self.components.autoscalers.is_in_motion(&self.store)
    }
}
