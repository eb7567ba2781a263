//! Claims and volumes, as the volume controller and the scheduler both look them up.

use std::sync::Arc;

use podyard_model::{ClaimSpec, Key, Kind, Ref, SortedSet, View, VolumeSpec};

use super::{Cluster, Evidence, Filing, Pod, PodId};

#[derive(Clone, Debug, Default)]
pub(super) struct Storage {
    pending_claims: SortedSet<Key>,
    users: SortedSet<(Key, PodId)>,
    /// From then on, no class is supposed.
    pub has_had_class: bool,
    pub evidence: Arc<Evidence>,
}

impl Storage {
    pub fn index_object(&mut self, id: &Ref, view: Option<&View>) {
        if id.kind == Kind::PersistentVolumeClaim {
            let claim = view.and_then(View::persistent_volume_claim);
            let is_pending = claim.is_some_and(|claim| !claim.is_bound);
            self.pending_claims.keep_if(id.key.clone(), is_pending);
        } else if id.kind == Kind::StorageClass {
            self.has_had_class = true;
        }
    }

    pub fn index_pod(&mut self, pod: &Pod, filing: Filing) {
        for claim in pod.spec().volumes.claims_of(&pod.key.name) {
            self.users.keep_if((pod.key.sibling(&claim), pod.id), filing.adds());
        }
    }
}

impl Cluster {
    pub fn claim(&self, key: &Key) -> Option<&ClaimSpec> {
        let object = self.find(Kind::PersistentVolumeClaim, &key.namespace, &key.name)?;
        object.view.persistent_volume_claim()
    }

    pub fn volume(&self, name: &str) -> Option<&VolumeSpec> {
        self.find(Kind::PersistentVolume, "", name)?.view.persistent_volume()
    }

    /// The live pods that mount a claim.
    pub fn claim_users(&self, claim: &Key) -> impl Iterator<Item = &Pod> {
        let users =
            self.storage.users.range((claim.clone(), PodId(0))..=(claim.clone(), PodId(u64::MAX)));
        self.resolve(users.map(|(_, pod)| pod)).map(|pod| &**pod)
    }

    /// Whether a pod on a node uses the claim, which keeps it from being deleted.
    pub(crate) fn claim_is_mounted(&self, claim: &Key) -> bool {
        self.claim_users(claim).any(|pod| pod.node.is_some())
    }

    pub(crate) fn pending_claims(&self) -> impl Iterator<Item = &Key> {
        self.storage.pending_claims.iter()
    }
}
