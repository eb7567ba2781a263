//! Claims, volumes and classes, as the volume controller and the scheduler both look them up.

use podyard_model::{
    ClaimSpec, Json, Key, Kind, Name, NodeSpec, Order, Ref, SortedSet, VolumeSpec,
};

use super::{Body, Cluster, Pod, PodId};

#[derive(Clone, Debug, Default)]
pub(super) struct Storage {
    free_volumes: SortedSet<Name>,
    pending_claims: SortedSet<Key>,
    users: SortedSet<(Key, PodId)>,
}

impl Storage {
    pub fn index_object(&mut self, id: &Ref, body: Option<&Body>) {
        if id.kind == Kind::PersistentVolumeClaim {
            let is_pending = matches!(body, Some(Body::Claim(claim)) if !claim.is_bound);
            self.pending_claims.keep_if(id.key.clone(), is_pending);
        } else if id.kind == Kind::PersistentVolume {
            let is_free = matches!(body, Some(Body::Volume(volume)) if volume.is_available);
            self.free_volumes.keep_if(id.key.name.clone(), is_free);
        }
    }

    pub fn index_pod(&mut self, pod: &Pod, delta: i64) {
        for claim in pod.spec().volumes.claims_of(&pod.key.name) {
            self.users.keep_if((pod.key.sibling(&claim), pod.id), delta > 0);
        }
    }
}

/// What a claim's storage class does for it.
#[derive(Clone, Debug)]
pub(crate) struct ClassRules {
    /// The file lacks the class, and a zonal one that waits for a pod stands in.
    pub is_assumed: bool,
    pub waits_for_pod: bool,
    pub provisioner: Option<Name>,
    pub reclaim_policy: Name,
    topologies: Json,
}

impl ClassRules {
    pub fn provisions_for(&self, node: &NodeSpec) -> bool {
        let allows = |term: &Json| {
            term["matchLabelExpressions"].items().iter().all(|wanted| {
                node.labels
                    .get(wanted["key"].text())
                    .is_some_and(|value| wanted["values"].lists(value))
            })
        };
        self.provisioner.is_some()
            && (self.topologies.is_empty() || self.topologies.items().iter().any(allows))
    }
}

impl Cluster {
    pub fn claim(&self, key: &Key) -> Option<&ClaimSpec> {
        match &self.find(Kind::PersistentVolumeClaim, &key.namespace, &key.name)?.body {
            Body::Claim(claim) => Some(claim),
            _ => None,
        }
    }

    pub fn volume(&self, name: &str) -> Option<&VolumeSpec> {
        match &self.find(Kind::PersistentVolume, "", name)?.body {
            Body::Volume(volume) => Some(volume),
            _ => None,
        }
    }

    /// The live pods that mount a claim.
    pub fn claim_users(&self, claim: &Key) -> impl Iterator<Item = &Pod> {
        let users =
            self.storage.users.range((claim.clone(), PodId(0))..=(claim.clone(), PodId(u64::MAX)));
        self.resolve(users.map(|(_, pod)| pod)).map(|pod| &**pod)
    }

    pub(crate) fn pending_claims(&self) -> impl Iterator<Item = &Key> {
        self.storage.pending_claims.iter()
    }

    /// The free volumes that could serve a claim: one reserved for it first, then by size.
    pub(crate) fn volumes_for(&self, key: &Key, claim: &ClaimSpec) -> Vec<(&Name, &VolumeSpec)> {
        let free =
            self.storage.free_volumes.iter().filter_map(|name| Some((name, self.volume(name)?)));
        let mut fitting: Vec<_> = free.filter(|(_, volume)| volume.can_serve(key, claim)).collect();
        fitting.order_by_key(|(_, volume)| (volume.claim.is_none(), volume.shape.bytes));
        fitting
    }

    pub(crate) fn class_rules(&self, claim: &ClaimSpec) -> ClassRules {
        let class =
            self.find(Kind::StorageClass, "", &claim.shape.class).map(|class| class.json.clone());
        let is_assumed = class.is_none() && !claim.refuses_class;
        let class = class.unwrap_or_default();
        let provisioner =
            class["provisioner"].some_name().filter(|name| name != "kubernetes.io/no-provisioner");
        ClassRules {
            is_assumed,
            waits_for_pod: is_assumed
                || class["volumeBindingMode"].text() == "WaitForFirstConsumer",
            provisioner: provisioner.or(is_assumed.then(|| "zonal.podyard".into())),
            reclaim_policy: class["reclaimPolicy"].some_name().unwrap_or("Delete".into()),
            topologies: class["allowedTopologies"].clone(),
        }
    }
}
