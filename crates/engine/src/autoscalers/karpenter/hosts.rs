//! The nodes that are there or on their way, as places for pods.

use std::sync::Arc;

use podyard_model::autoscaling::Constraints;
use podyard_model::pod::HostPort;
use podyard_model::{NodeSpec, Order, Resources};

use super::wishes::Wishes;
use crate::autoscalers::cloud::Cloud;
use crate::controllers::Daemon;
use crate::{Cluster, Node, NodeId, fit};

#[derive(Clone)]
pub(super) struct Host {
    /// `None` for one that is on its way.
    pub id: Option<NodeId>,
    pub node: Arc<NodeSpec>,
    /// With what its DaemonSets are still to take.
    requested: Resources,
    ports: Vec<HostPort>,
}

impl Host {
    /// Those that are up come first, and then by name.
    pub fn all(daemons: &[Daemon], cloud: &Cloud, cluster: &Cluster) -> Vec<Host> {
        let up = cluster.nodes().filter(|node| cloud.arrival(&node.spec.name).is_none());
        let mut hosts: Vec<Host> = up
            .map(|node| Host::new(Some(node.id), &node.spec, Some(node), daemons, cluster))
            .collect();
        hosts.order_by(|a, b| a.node.name.cmp(&b.node.name));
        for arrival in cloud.arrivals() {
            let registered = cluster.node_named(&arrival.node.name);
            hosts.push(Host::new(None, &arrival.node, registered, daemons, cluster));
        }
        hosts
    }

    fn new(
        id: Option<NodeId>,
        spec: &Arc<NodeSpec>,
        node: Option<&Node>,
        daemons: &[Daemon],
        cluster: &Cluster,
    ) -> Host {
        let mut of_daemons = Resources::default();
        for daemon in daemons.iter().filter(|daemon| daemon.runs_on(spec)) {
            of_daemons.add(&daemon.pod.spec().demand.requests, 1);
        }
        let mut of_running_daemons = Resources::default();
        let mut requested = Resources::default();
        for pod in node.into_iter().flat_map(|node| cluster.resolve(&node.pods)) {
            let sum = if pod.is_daemon() { &mut of_running_daemons } else { &mut requested };
            sum.add(&pod.spec().demand.requests, 1);
        }
        of_daemons.raise_to(&of_running_daemons);
        requested.add(&of_daemons, 1);
        let ports =
            node.into_iter().flat_map(|node| &node.host_ports).map(|(port, _)| port.clone());
        Host { id, node: spec.clone(), requested, ports: ports.collect() }
    }

    #[inline]
    pub fn has_room_for(&self, requests: &Resources) -> bool {
        fit::has_room(requests, &self.requested, &self.node.allocatable)
    }

    /// All but the rules about other pods.
    pub fn suits(&self, wishes: &Wishes) -> bool {
        let holds = |constraints: &Constraints| constraints.hold_for(&self.node.labels);
        self.has_room_for(wishes.requests())
            && self.node.taints.iter().all(|taint| wishes.tolerates(taint))
            && taken_port(wishes, &self.ports).is_none()
            && holds(&wishes.wanted)
            && wishes.volume_places.iter().any(holds)
    }

    pub fn take(&mut self, wishes: &Wishes) {
        self.requested.add(wishes.requests(), 1);
        self.ports.extend_from_slice(&wishes.pod.spec().host_ports);
    }
}

pub(super) fn taken_port<'a>(wishes: &'a Wishes, taken: &[HostPort]) -> Option<&'a HostPort> {
    wishes
        .pod
        .spec()
        .host_ports
        .iter()
        .find(|port| taken.iter().any(|other| port.conflicts_with(other)))
}
