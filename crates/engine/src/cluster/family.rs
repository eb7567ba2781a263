//! The pods of each owner, with their counts.

use std::sync::Arc;

use podyard_model::{Kind, Ref, SortedSet};

use super::{Cluster, Filing, Pod, PodId};

/// The pods that one owner controls.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Family {
    pub active: SortedSet<PodId>,
    pub terminating: SortedSet<PodId>,
    pub ended: SortedSet<PodId>,
    /// Of the active ones.
    pub ready: i64,
    pub available: i64,
}

static NOBODY: Family = Family {
    active: SortedSet::new(),
    terminating: SortedSet::new(),
    ended: SortedSet::new(),
    ready: 0,
    available: 0,
};

impl Family {
    pub fn all(&self) -> impl Iterator<Item = &PodId> {
        self.active.iter().chain(&self.terminating).chain(&self.ended)
    }

    /// The number of active pods.
    pub fn size(&self) -> i64 {
        self.active.len() as i64
    }
}

impl Cluster {
    pub fn family(&self, owner: &Ref) -> &Family {
        self.families.get(owner).map_or(&NOBODY, Arc::as_ref)
    }

    /// Of a workload with all its sets, or of one pod. Terminating pods do not count.
    pub fn ready_pods(&self, id: &Ref) -> i64 {
        if id.kind == Kind::Pod {
            let pod = self.pod_named(&id.key);
            return pod.is_some_and(|pod| pod.is_active() && pod.is_ready()).into();
        }
        let of_sets: i64 = self.children(id).map(|set| self.family(&set.id).ready).sum();
        of_sets + self.family(id).ready
    }

    /// Every owner that has a pod, whether it exists or not.
    pub fn families(&self) -> impl Iterator<Item = (&Ref, &Family)> {
        self.families.iter().map(|(owner, family)| (owner, &**family))
    }

    /// The pods that are in no family, by namespace and name.
    pub fn ownerless_pods(&self) -> impl Iterator<Item = &Arc<Pod>> {
        let sizes =
            self.families().map(|(_, it)| it.active.len() + it.terminating.len() + it.ended.len());
        // Most clusters have none, and are spared the search.
        let count = self.pods.len().saturating_sub(sizes.sum());
        self.pods().filter(|pod| pod.owner.is_none()).take(count)
    }

    /// Every pod of an owner, be it active, terminating or ended.
    pub(crate) fn pods_of(&self, owner: &Ref) -> impl Iterator<Item = &Arc<Pod>> + use<'_> {
        self.resolve(self.family(owner).all())
    }

    pub(crate) fn active_pods_of(&self, owner: &Ref) -> impl Iterator<Item = &Arc<Pod>> + use<'_> {
        self.resolve(&self.family(owner).active)
    }

    pub(super) fn index_family(&mut self, pod: &Pod, filing: Filing) {
        let Some(owner) = &pod.owner else { return };
        let family = Arc::make_mut(self.families.entry(owner.clone()).or_default());
        if pod.has_ended() {
            family.ended.keep_if(pod.id, filing.adds());
        } else if pod.is_terminating() {
            family.terminating.keep_if(pod.id, filing.adds());
        } else {
            family.active.keep_if(pod.id, filing.adds());
            family.ready += filing.delta() * i64::from(pod.is_ready());
            family.available += filing.delta() * i64::from(pod.is_available);
        }
        if filing == Filing::Remove && family.all().next().is_none() {
            self.families.remove(owner);
        }
    }
}
