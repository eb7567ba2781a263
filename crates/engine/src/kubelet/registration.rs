//! Registration: a kubelet creates its Node if that is missing, and keeps up some of its labels.

use podyard_model::clock::SECOND;
use podyard_model::{HOSTNAME, Json, Kind, Millis, Name, OS, Ref, SYSTEM_LABELS, SortedMap};

use super::{KubeletTimer, node_ref};
use crate::store::{Store, drop_server_fields};
use crate::timers::Timer;
use crate::{ApiError, NodeId};

/// `nodeStatusUpdateFrequency`.
const REPORT_PERIOD: Millis = 10 * SECOND;
/// Taints that start so tell a node's state, and are no setting of its kubelet.
const STATE_TAINTS: &str = "node.kubernetes.io/";

/// Each node as it was first stored, which stands for its kubelet's settings.
#[derive(Clone, Debug, Default)]
pub(super) struct Registrations(SortedMap<NodeId, Json>);

impl Registrations {
    pub fn remember(&mut self, store: &Store, id: NodeId) {
        if let Some(object) = store.cluster().object(&node_ref(store, id)) {
            self.0.insert(id, object.json.clone());
        }
    }

    /// A kubelet outlives its Node.
    pub fn find(&self, store: &Store, name: &str) -> Result<NodeId, ApiError> {
        let known = store.cluster().node_id(name).filter(|id| self.0.contains_key(id));
        known.ok_or_else(|| ApiError::NotFound(Ref::node(name)))
    }

    /// What the kubelet runs on, whatever the node's label says by now.
    pub fn operating_system(&self, id: NodeId) -> &str {
        self.label(id, OS).unwrap_or("linux")
    }

    fn label(&self, id: NodeId, key: &str) -> Option<&str> {
        self.0.get(&id)?.at("metadata.labels")[key].as_str()
    }

    /// What a kubelet does about its Node as it starts.
    pub fn register(&self, store: &mut Store, id: NodeId) -> Result<(), ApiError> {
        if store.cluster().node(id).exists {
            self.restore_label(store, id, HOSTNAME);
            self.restore_system_labels(store, id);
        } else if let Some(first) = self.0.get(&id) {
            store.create(Kind::Node, without_state(first.clone()))?;
        }
        Ok(())
    }

    pub fn watch_labels(&self, store: &mut Store, id: NodeId) {
        if SYSTEM_LABELS.iter().any(|label| self.lost_value(store, id, label.key).is_some()) {
            store.set_timer(store.now() + REPORT_PERIOD, Timer::Kubelet(KubeletTimer::Labels(id)));
        }
    }

    pub fn restore_system_labels(&self, store: &mut Store, id: NodeId) {
        for label in SYSTEM_LABELS {
            self.restore_label(store, id, label.key);
        }
    }

    fn restore_label(&self, store: &mut Store, id: NodeId, key: &str) {
        let Some(value) = self.lost_value(store, id, key) else { return };
        let node = node_ref(store, id);
        store.edit(&node, |json| json.at_mut("metadata.labels")[key] = value.into());
        store.notice(format!(
            "The kubelet of {} put back its own label {key}={value}. To give a node another value, \
             create it with that.",
            node.key.name
        ));
    }

    /// The kubelet's value for a label that the node no longer has so.
    fn lost_value(&self, store: &Store, id: NodeId, key: &str) -> Option<&str> {
        let current = store.cluster().node(id).spec.labels.get(key).map(Name::as_str);
        self.label(id, key).filter(|own| Some(*own) != current)
    }
}

fn without_state(mut node: Json) -> Json {
    drop_server_fields(Kind::Node, &mut node);
    node.set("status.conditions", Json::Null);
    node.set("spec.unschedulable", Json::Null);
    let mut taints = node.at("spec.taints").items().to_vec();
    taints.retain(|taint| !taint["key"].text().starts_with(STATE_TAINTS));
    node.set("spec.taints", Json::list(taints).or_null());
    node
}
