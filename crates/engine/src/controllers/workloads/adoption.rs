//! Controllers take over the orphans that their selectors match, and release what no longer does.

use podyard_model::{Kind, Ref, SortedSet, Workload};

use crate::store::Store;
use crate::{Object, Pod, PodId};

/// What one controller is given to adopt with.
pub(crate) struct Adoption<'a> {
    pub owner: &'a Object,
    pub workload: &'a Workload,
    orphan_sets: &'a SortedSet<Ref>,
    store: &'a mut Store,
}

impl<'a> Adoption<'a> {
    pub(super) fn new(
        owner: &'a Object,
        workload: &'a Workload,
        orphan_sets: &'a SortedSet<Ref>,
        store: &'a mut Store,
    ) -> Self {
        Adoption { owner, workload, orphan_sets, store }
    }

    /// Releases the pods that the selector does not match, and adopts the orphans that it does
    /// match and that are `wanted`.
    pub fn claim_pods(&mut self, wanted: impl Fn(&Pod) -> bool) {
        let cluster = self.store.cluster();
        let id = &self.owner.id;
        let selector = &self.workload.selector;
        let strays = cluster.active_pods_of(id).filter(|pod| !selector.matches(pod.labels()));
        let strays: Vec<PodId> = strays.map(|pod| pod.id).collect();

        let mut looked_at = cluster.family(id).active.len();
        let mut orphans = Vec::new();
        for pod in cluster.pods_matching(&id.key.namespace, selector) {
            looked_at += 1;
            if !pod.has_controller() && !pod.is_terminating() && wanted(pod) {
                orphans.push(pod.id);
            }
        }
        self.store.charge(looked_at);
        for pod in strays {
            self.store.set_pod_owner(pod, None);
        }
        for pod in orphans {
            self.store.set_pod_owner(pod, Some(self.owner));
        }
    }

    /// With its revisions, an owner that is made again knows that its adopted pods are up to date.
    pub fn claim_revisions(&mut self) {
        let cluster = self.store.cluster();
        let kind = Kind::ControllerRevision;
        if cluster.children(&self.owner.id).any(|child| child.id.kind == kind) {
            return;
        }
        let candidates = self.of_own_namespace(&cluster.orphan_revisions, kind);
        let selector = &self.workload.selector;
        self.claim_objects(candidates, |it| selector.matches(&it.labels));
    }

    /// Adopts the orphaned ReplicaSets or ReplicationControllers that are `wanted`.
    pub fn claim_sets(&mut self, kind: Kind, wanted: impl Fn(&Object) -> bool) {
        self.claim_objects(self.of_own_namespace(self.orphan_sets, kind), wanted);
    }

    fn of_own_namespace(&self, orphans: &SortedSet<Ref>, kind: Kind) -> Vec<Ref> {
        let namespace = &self.owner.id.key.namespace;
        let from_here = orphans.range(Ref::new(kind, namespace, "")..);
        let here = from_here.take_while(|id| id.kind == kind && id.key.namespace == *namespace);
        here.cloned().collect()
    }

    fn claim_objects(&mut self, candidates: Vec<Ref>, wanted: impl Fn(&Object) -> bool) {
        self.store.charge(candidates.len());
        for id in candidates {
            if self.store.cluster().object(&id).is_some_and(|object| wanted(object)) {
                let references = self.owner.as_owner();
                self.store.edit(&id, |json| json.set("metadata.ownerReferences", references));
            }
        }
    }
}
