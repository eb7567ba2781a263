//! Fills the gaps of a cluster dump, so that no controller replaces pods that are fine.

use podyard_model::{Kind, Name, Ref, SortedMap, SortedSet};

use crate::World;

impl World {
    pub(super) fn mend_dump(&mut self) {
        let mut missing_owners: SortedMap<Ref, i64> = SortedMap::new();
        let mut missing_nodes = SortedSet::new();
        for pod in self.cluster.pods() {
            if let Some(owner) =
                pod.owner.as_ref().filter(|owner| self.cluster.object(owner).is_none())
            {
                *missing_owners.entry(owner.clone()).or_default() += i64::from(pod.is_active());
            }
            let node = pod.node.map(|node| self.cluster.node(node));
            missing_nodes
                .extend(node.filter(|node| !node.exists).map(|node| node.spec.name.clone()));
        }
        self.restore_replica_sets(&missing_owners);
        for kind in [Kind::DaemonSet, Kind::StatefulSet] {
            for owner in self.list(kind, None) {
                self.restore_revision(&owner);
            }
        }
        self.restore_availability();
        if !missing_nodes.is_empty() {
            let first: Vec<Name> = missing_nodes.iter().take(5).cloned().collect();
            let more = if missing_nodes.len() > first.len() { " and others" } else { "" };
            self.notice(format!(
                "Pods are bound to nodes that the file lacks: {}{more}.",
                first.join(", ")
            ));
        }
    }
}
