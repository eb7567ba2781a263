//! What keeps a deleted object from going.

use podyard_model::{Feature, Json, Key, Kind, Name, Ref, SortedSet};

use super::object::controller_reference;
use super::{Cluster, Filing, Object, Pod, PodId};

pub(crate) const FOREGROUND: &str = "foregroundDeletion";
pub(crate) const ORPHAN: &str = "orphan";
pub(crate) const JOB_TRACKING: &str = "batch.kubernetes.io/job-tracking";
pub(crate) const CLAIM_PROTECTION: &str = "kubernetes.io/pvc-protection";
pub(crate) const VOLUME_PROTECTION: &str = "kubernetes.io/pv-protection";

/// Kubernetes' own controllers and storage sidecars remove these once they have tidied up outside
/// the cluster, which takes no time here.
const PASSING: [&str; 7] = [
    "external-provisioner.volume.kubernetes.io/finalizer",
    "kubernetes",
    "kubernetes.io/pv-controller",
    "provisioner.storage.kubernetes.io/cloning-protection",
    "service.kubernetes.io/load-balancer-cleanup",
    "snapshot.storage.kubernetes.io/pvc-as-source-protection",
    ORPHAN,
];
/// The driver's name follows.
const ATTACHER: &str = "external-attacher/";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hold {
    /// No part of Kubernetes removes this finalizer.
    Finalizer(Name),
    /// The pod's Job counts it only once it has ended.
    JobTracking,
    /// The pod is on a node that is not Ready, so nothing reports that it has stopped.
    Kubelet,
    /// A pod with a node names the claim, even if that pod has ended.
    Mounted,
    /// The volume is bound to this claim.
    Bound(Key),
    /// It was deleted in the foreground, and some of what it owns is still there.
    Dependents,
    /// The namespace is not empty.
    Contents,
    /// A dump's namespace has this condition, for a cause that is not in the file.
    Reported(Name),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Leavers {
    objects: SortedSet<Ref>,
    /// The pods that had finalizers when they were deleted.
    pods: SortedSet<PodId>,
    /// The storage index has the live pods that name each claim.
    ended_claim_users: SortedSet<(Key, PodId)>,
}

impl Leavers {
    pub fn index_object(&mut self, object: &Object, filing: Filing) {
        if object.is_terminating() {
            self.objects.keep_if(object.id.clone(), filing.adds());
        }
    }

    pub fn index_pod(&mut self, pod: &Pod, filing: Filing) {
        if pod.is_terminating() {
            self.pods.keep_if(pod.id, filing.adds() && !pod.finalizers().is_empty());
        }
        if pod.has_ended() && pod.node.is_some() {
            for claim in pod.spec().volumes.claims_of(&pod.key.name) {
                self.ended_claim_users.keep_if((pod.key.sibling(&claim), pod.id), filing.adds());
            }
        }
    }
}

impl Pod {
    pub fn finalizers(&self) -> &[Json] {
        self.metadata["finalizers"].items()
    }

    /// Null if there is no other.
    pub(crate) fn finalizers_without(&self, name: &str) -> Json {
        let others = self.finalizers().iter().filter(|listed| listed.text() != name);
        Json::list(others.cloned()).or_null()
    }
}

impl Object {
    pub fn finalizers(&self) -> &[Json] {
        self.json.at("metadata.finalizers").items()
    }

    pub(crate) fn has_finalizer(&self, name: &str) -> bool {
        self.json.at("metadata.finalizers").lists(name)
    }
}

impl Cluster {
    /// The objects other than pods that were deleted and are still there.
    pub fn terminating_objects(&self) -> impl Iterator<Item = &Object> {
        self.leavers.objects.iter().filter_map(|id| Some(&**self.object(id)?))
    }

    pub fn is_terminating(&self, id: &Ref) -> bool {
        self.leavers.objects.contains(id)
    }

    pub(crate) fn has_terminating_objects(&self) -> bool {
        !self.leavers.objects.is_empty()
    }

    /// The pods that had finalizers when they were deleted, and are still there.
    pub fn finalizing_pods(&self) -> impl Iterator<Item = &Pod> {
        self.resolve(&self.leavers.pods).map(|pod| &**pod)
    }

    /// What would keep the pod once its containers have stopped.
    pub fn pod_holds(&self, pod: &Pod) -> Vec<Hold> {
        let hold_by = |finalizer: &Json| match finalizer.text() {
            JOB_TRACKING => self.job_awaits(pod).then_some(Hold::JobTracking),
            other => foreign(other),
        };
        pod.finalizers().iter().filter_map(hold_by).collect()
    }

    fn job_awaits(&self, pod: &Pod) -> bool {
        let Some(owner) = pod.owner.as_ref().and_then(|owner| self.object(owner)) else {
            return false;
        };
        let awaits_ends = owner.view.job().is_some_and(|job| job.awaits_ends_of_pods());
        awaits_ends && !owner.is_terminating() && !pod.has_ended()
    }

    /// What keeps an object that was deleted.
    pub fn holds(&self, object: &Object) -> Vec<Hold> {
        let finalizers = object.finalizers().iter();
        let mut holds: Vec<Hold> =
            finalizers.filter_map(|finalizer| self.hold_by(finalizer.text(), object)).collect();
        holds.extend(self.namespace_holds(object));
        holds
    }

    /// `None` if the finalizer's controller would remove it now.
    pub(crate) fn hold_by(&self, finalizer: &str, object: &Object) -> Option<Hold> {
        match finalizer {
            FOREGROUND => self.blocking_dependents(&object.id).next().map(|_| Hold::Dependents),
            CLAIM_PROTECTION => self.claim_holders(&object.id.key).next().map(|_| Hold::Mounted),
            VOLUME_PROTECTION => self.bound_claim(object).map(Hold::Bound),
            other => foreign(other),
        }
    }

    pub(crate) fn namespace_holds(&self, object: &Object) -> Vec<Hold> {
        if object.id.kind != Kind::Namespace {
            return Vec::new();
        }
        let mut holds = Vec::from_iter(self.contents(object.name()).next().map(|_| Hold::Contents));
        for condition in object.json.at("status.conditions").items() {
            if condition["status"].text() == "True" {
                holds.push(Hold::Reported(condition["type"].name()));
            }
        }
        holds
    }

    /// Whether a terminating namespace keeps all else until its pods have gone.
    pub(crate) fn namespace_waits_for_pods(&self, namespace: &str) -> bool {
        self.release().has(Feature::NamespacesLosePodsFirst)
            && self.pods_in(namespace).next().is_some()
    }

    /// All that is in a namespace, its pods first.
    pub fn contents<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = Ref> + 'a {
        let kinds = Kind::ALL.iter().rev().filter(|kind| kind.is_namespaced());
        let objects = kinds.flat_map(move |kind| self.objects_in(*kind, namespace));
        let pods = self.pods_in(namespace).map(|pod| pod.reference());
        pods.chain(objects.map(|object| object.id.clone()))
    }

    /// What a deletion in the foreground waits for.
    pub fn blocking_dependents<'a>(&'a self, owner: &'a Ref) -> impl Iterator<Item = Ref> + 'a {
        let objects = self.children(owner).filter(|child| blocks_owner(&child.json["metadata"]));
        let pods = self.pods_of(owner).filter(|pod| blocks_owner(&pod.metadata));
        objects.map(|child| child.id.clone()).chain(pods.map(|pod| pod.reference()))
    }

    /// The pods that keep a claim from being deleted.
    pub fn claim_holders<'a>(&'a self, claim: &'a Key) -> impl Iterator<Item = &'a Pod> {
        let all_pods = (claim.clone(), PodId(0))..=(claim.clone(), PodId(u64::MAX));
        let ended = self.leavers.ended_claim_users.range(all_pods).map(|(_, pod)| pod);
        let live = self.claim_users(claim).filter(|pod| pod.node.is_some());
        live.chain(self.resolve(ended).map(|pod| &**pod))
    }

    fn bound_claim(&self, volume: &Object) -> Option<Key> {
        let key = volume.view.persistent_volume()?.claim.as_ref()?;
        let claim = self.claim(key)?;
        let is_bound = claim.is_bound && claim.volume.as_ref() == Some(&volume.id.key.name);
        is_bound.then(|| key.clone())
    }
}

fn foreign(finalizer: &str) -> Option<Hold> {
    let is_of_another_kind =
        [FOREGROUND, JOB_TRACKING, CLAIM_PROTECTION, VOLUME_PROTECTION].contains(&finalizer);
    if is_of_another_kind || PASSING.contains(&finalizer) || finalizer.starts_with(ATTACHER) {
        return None;
    }
    Some(Hold::Finalizer(finalizer.into()))
}

fn blocks_owner(metadata: &Json) -> bool {
    controller_reference(metadata).is_some_and(|owner| owner["blockOwnerDeletion"].is_true())
}
