//! Static pods run from a file on their node. Deleting one only deletes its mirror in the API.

use std::sync::Arc;

use podyard_model::{Kind, SortedMap};

use super::KubeletTimer;
use crate::store::{Provenance, Store};
use crate::timers::Timer;
use crate::{NodeId, Pod};

/// The static pods that have no mirror, as each was last seen.
#[derive(Clone, Debug, Default)]
pub(super) struct Mirrors(SortedMap<NodeId, Vec<Arc<Pod>>>);

impl Mirrors {
    /// Timers come before the scheduler, so no other pod is given the room meanwhile.
    pub fn miss(&mut self, store: &mut Store, removed: &Arc<Pod>) {
        if let Some(node) = removed.occupies()
            && removed.is_mirror()
        {
            self.0.entry(node).or_default().push(removed.clone());
            store.set_timer(store.now(), Timer::Kubelet(KubeletTimer::Mirrors(node)));
        }
    }

    pub fn restore(&mut self, store: &mut Store, node: NodeId) {
        for last_seen in self.0.remove(&node).unwrap_or_default() {
            if let Some(mirror) = new_mirror(store, &last_seen) {
                store.insert_pod(mirror);
            }
        }
    }
}

/// A new object for the same containers. `None` if the API server would refuse it.
fn new_mirror(store: &mut Store, old: &Pod) -> Option<Pod> {
    let cluster = store.cluster();
    cluster.find(Kind::Namespace, "", &old.key.namespace)?;
    if cluster.pod_named(&old.key).is_some() {
        return None;
    }
    let node = cluster.node_name_of(old).cloned();
    let mut metadata = old.metadata.clone();
    metadata.remove("uid");
    let provenance = Provenance::of(metadata, &old.key.namespace);
    let new =
        store.new_pod(old.key.clone(), old.template.clone(), provenance, node.as_ref()).ok()?;
    Some(Pod {
        id: new.id,
        metadata: new.metadata,
        created: new.created,
        deleted: None,
        first_deletion: None,
        disruption: None,
        ..old.clone()
    })
}
