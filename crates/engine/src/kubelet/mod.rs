//! The kubelets: they admit, start and stop the pods of their nodes, and can fail.

mod admit;
mod life;
mod pressure;
mod storms;

use podyard_model::{Json, Kind, Millis, Ref, SortedMap, SortedSet, obj};
pub use storms::{Rejection, Storm};

use crate::timers::Timer;
use crate::{ApiError, Node, NodeId, World};

const SOURCE: &str = "kubelet";
/// `--node-monitor-grace-period`: how long a node may be silent before it counts as lost.
const GRACE_PERIOD: Millis = 50_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Kubelets {
    stopped_since: SortedMap<NodeId, Millis>,
    /// The nodes whose kubelet has its next eviction planned.
    evicting: SortedSet<NodeId>,
    rejections: SortedMap<Ref, storms::History>,
}

impl World {
    /// Whether a kubelet acts on the node's pods.
    pub fn kubelet_is_up(&self, id: NodeId) -> bool {
        let node = self.cluster.node(id);
        node.exists && node.spec.ready.is_some() && !self.kubelets.stopped_since.contains_key(&id)
    }

    /// The node goes silent. Its pods stay as they are until the control plane notices.
    pub fn stop_kubelet(&mut self, node: &str) -> Result<(), ApiError> {
        let id = self.existing_node(node)?;
        self.kubelets.stopped_since.entry(id).or_insert(self.now);
        self.timers.set(self.now + GRACE_PERIOD, Timer::NodeMonitor(id));
        Ok(())
    }

    /// Starts a kubelet that is down, and leaves one that is up alone.
    pub fn start_kubelet(&mut self, node: &str) -> Result<(), ApiError> {
        let id = self.existing_node(node)?;
        if self.kubelet_is_up(id) && self.cluster.node(id).spec.is_ready() {
            Ok(())
        } else {
            self.restart_kubelet(node)
        }
    }

    /// A kubelet that starts admits its pods anew, so rules that were ignored during execution bite.
    pub fn restart_kubelet(&mut self, node: &str) -> Result<(), ApiError> {
        let id = self.existing_node(node)?;
        self.kubelets.stopped_since.remove(&id);
        self.event(Ref::new(Kind::Node, "", node), SOURCE, "Starting", "Starting kubelet.".into());
        self.set_node_condition(
            id,
            ["Ready", "True", "KubeletReady", "kubelet is posting ready status"],
        );
        self.admit_again(id);
        self.resume_pods(id);
        Ok(())
    }

    pub(crate) fn check_heartbeat(&mut self, id: NodeId) {
        if self
            .kubelets
            .stopped_since
            .get(&id)
            .is_some_and(|since| since + GRACE_PERIOD <= self.now)
        {
            self.set_node_condition(
                id,
                ["Ready", "Unknown", "NodeStatusUnknown", "Kubelet stopped posting node status."],
            );
        }
    }

    pub(crate) fn kubelet_sees_node(&mut self, old: Option<&Node>, id: NodeId) {
        if !self.cluster.node(id).exists {
            self.kubelets.stopped_since.remove(&id);
        } else if old.is_none_or(|old| old.spec.ready != self.cluster.node(id).spec.ready) {
            self.resume_pods(id);
        }
    }

    fn existing_node(&self, name: &str) -> Result<NodeId, ApiError> {
        let node = self.cluster.node_named(name).map(|node| node.id);
        node.ok_or_else(|| ApiError::NotFound(Ref::new(Kind::Node, "", name)))
    }

    fn set_node_condition(&mut self, id: NodeId, [kind, status, reason, message]: [&str; 4]) {
        let now = self.timestamp(self.now);
        let node = Ref::new(Kind::Node, "", &self.cluster.node(id).spec.name);
        self.edit(&node, |json| {
            let conditions = json.at_mut("status.conditions").items_mut();
            let place = conditions
                .iter()
                .position(|condition| condition["type"].text() == kind)
                .unwrap_or_else(|| {
                    conditions.push(Json::Null);
                    conditions.len() - 1
                });
            if conditions[place]["status"].text() != status {
                conditions[place] = obj! {
                    "type" => kind, "status" => status, "reason" => reason, "message" => message,
                    "lastHeartbeatTime" => &now, "lastTransitionTime" => &now,
                };
            }
        });
    }
}
