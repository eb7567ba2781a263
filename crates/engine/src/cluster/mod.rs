//! Every object, with the indexes that spare components from scanning it.

mod budget_index;
mod budgets;
mod classes;
mod family;
mod filing;
mod free_volumes;
mod groups;
pub(crate) mod holds;
mod loads;
mod node;
mod object;
mod platform;
mod pod;
pub(crate) mod revisions;
mod services;
mod storage;
mod usage;

use std::sync::Arc;

pub use budgets::BudgetStatus;
pub use classes::Unbound;
pub(crate) use classes::{ClassRules, Evidence, SUPPOSED_DRIVER};
pub use family::Family;
use filing::Filing;
pub(crate) use free_volumes::Offer;
pub use holds::Hold;
pub use node::{Node, NodeId};
pub use object::Object;
pub(crate) use object::controller_of;
use object::has_controller;
pub use pod::{Containers, Deleted, Phase, Pod, PodFailure, PodId, Unplaced};
use podyard_model::{
    Feature, Key, Kind, Labels, Millis, Name, Ref, Release, Selector, SortedMap, SortedSet,
};
pub use revisions::Revision;
pub(crate) use usage::Totals;

use crate::sharded::ShardedMap;

/// How many pods there are in each state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Census {
    /// Pending, with no node yet.
    pub unscheduled: usize,
    /// Pending on a node.
    pub starting: usize,
    pub running: usize,
    pub succeeded: usize,
    pub failed: usize,
}

/// Which namespaces take new objects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum NamespaceRule {
    /// All, while a file is loaded: its objects are there already.
    #[default]
    Any,
    /// The file has no Namespace, so any that is not terminating.
    OnFirstUse,
    Listed,
}

impl Census {
    pub fn live(&self) -> usize {
        self.unscheduled + self.starting + self.running
    }

    fn count(&mut self, pod: &Pod, filing: Filing) {
        let counter = match pod.phase {
            Phase::Pending if pod.node.is_none() => &mut self.unscheduled,
            Phase::Pending => &mut self.starting,
            Phase::Running | Phase::Unknown => &mut self.running,
            Phase::Succeeded => &mut self.succeeded,
            Phase::Failed => &mut self.failed,
        };
        *counter = counter.wrapping_add_signed(filing.delta() as isize);
    }
}

#[derive(Clone, Debug, Default)]
pub struct Cluster {
    release: Release,
    objects: SortedMap<Ref, Arc<Object>>,
    /// The same, for finding one.
    objects_by_id: ShardedMap<Ref, Arc<Object>>,
    /// (owner, object) for everything but pods.
    children: SortedSet<(Ref, Ref)>,
    /// The ControllerRevisions that nothing controls.
    pub(crate) orphan_revisions: SortedSet<Ref>,
    nodes: node::Nodes,
    pods: ShardedMap<PodId, Arc<Pod>>,
    pod_ids: SortedMap<Key, PodId>,
    unscheduled: SortedSet<PodId>,
    nominees: SortedSet<PodId>,
    ended: SortedSet<PodId>,
    families: SortedMap<Ref, Arc<Family>>,
    pub(crate) groups: groups::Groups,
    pub(crate) platform: platform::Platform,
    pub(crate) usage: usage::Usage,
    services: services::Services,
    storage: storage::Storage,
    free_volumes: free_volumes::FreeVolumes,
    budget_index: budget_index::BudgetIndex,
    leavers: holds::Leavers,
    absent_owners: budgets::AbsentOwners,
    pub(crate) namespace_rule: NamespaceRule,
    census: Census,
    serial: u64,
}

impl Cluster {
    #[inline]
    pub fn release(&self) -> Release {
        self.release
    }

    pub(crate) fn set_release(&mut self, release: Release) {
        let hides_cordons = release.has(Feature::SchedulerMissesCordons);
        if hides_cordons != self.release.has(Feature::SchedulerMissesCordons) {
            self.hide_cordons(hides_cordons);
        }
        self.release = release;
    }

    pub(crate) fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// Whether a pod or any other object exists.
    pub(crate) fn has(&self, id: &Ref) -> bool {
        if id.kind == Kind::Pod {
            self.pod_ids.contains_key(&id.key)
        } else {
            self.object(id).is_some()
        }
    }

    /// The pods or other objects of a kind, in one namespace or in all, by namespace and name.
    pub(crate) fn list(&self, kind: Kind, namespace: Option<&str>) -> Vec<Ref> {
        let id_of = |object: &Arc<Object>| object.id.clone();
        match (kind == Kind::Pod, namespace) {
            (true, None) => self.pods().map(|pod| pod.reference()).collect(),
            (true, Some(namespace)) => self.pods_in(namespace).map(|pod| pod.reference()).collect(),
            (false, None) => self.objects(kind).map(id_of).collect(),
            (false, Some(namespace)) => self.objects_in(kind, namespace).map(id_of).collect(),
        }
    }

    /// Any object but a pod.
    pub fn object(&self, id: &Ref) -> Option<&Arc<Object>> {
        self.objects_by_id.get(id)
    }

    pub fn find(&self, kind: Kind, namespace: &str, name: &str) -> Option<&Arc<Object>> {
        self.object(&Ref::new(kind, namespace, name))
    }

    /// The objects of a kind other than Pod, by namespace and name.
    pub fn objects(&self, kind: Kind) -> impl Iterator<Item = &Arc<Object>> {
        let from = self.objects.range(Ref::new(kind, "", "")..);
        from.take_while(move |(id, _)| id.kind == kind).map(|(_, object)| object)
    }

    pub fn objects_in<'a>(
        &'a self,
        kind: Kind,
        namespace: &'a str,
    ) -> impl Iterator<Item = &'a Arc<Object>> {
        let from = self.objects.range(Ref::new(kind, namespace, "")..);
        let belongs = move |id: &Ref| {
            id.kind == kind && (!kind.is_namespaced() || id.key.namespace == namespace)
        };
        from.take_while(move |(id, _)| belongs(id)).map(|(_, object)| object)
    }

    /// The objects, other than pods, that `owner` controls.
    pub fn children<'a>(&'a self, owner: &'a Ref) -> impl Iterator<Item = &'a Arc<Object>> {
        let from = self.children.range((owner.clone(), Ref::new(Kind::ALL[0], "", ""))..);
        from.take_while(move |(parent, _)| parent == owner).filter_map(|(_, id)| self.object(id))
    }

    /// The workload that users know a pod's owner by: the Deployment rather than its ReplicaSet.
    pub fn top_owner<'a>(&'a self, owner: &'a Ref) -> &'a Ref {
        let parent = self.object(owner).and_then(|object| object.owner.as_ref());
        parent.filter(|parent| self.object(parent).is_some()).unwrap_or(owner)
    }

    /// The workload at the top of the pod's owners, or else the pod itself.
    pub fn workload_or_pod(&self, pod: &Pod) -> Ref {
        pod.owner.as_ref().map_or_else(|| pod.reference(), |owner| self.top_owner(owner).clone())
    }

    /// The stored object of a node.
    pub fn node_object(&self, node: &Node) -> Option<&Arc<Object>> {
        self.find(Kind::Node, "", &node.spec.name)
    }

    pub fn namespace_labels(&self, namespace: &str) -> Labels {
        self.find(Kind::Namespace, "", namespace)
            .map(|found| found.labels.clone())
            .unwrap_or_default()
    }

    pub fn pod(&self, id: PodId) -> Option<&Arc<Pod>> {
        self.pods.get(&id)
    }

    pub fn pod_named(&self, key: &Key) -> Option<&Arc<Pod>> {
        self.pod(*self.pod_ids.get(key)?)
    }

    /// All pods, by namespace and name.
    pub fn pods(&self) -> impl Iterator<Item = &Arc<Pod>> {
        self.resolve(self.pod_ids.values())
    }

    pub fn pods_in<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = &'a Arc<Pod>> {
        let from = self.pod_ids.range(Key::new(namespace, "")..);
        self.resolve(from.take_while(move |(key, _)| key.namespace == namespace).map(|(_, id)| id))
    }

    pub fn pods_matching<'a>(
        &'a self,
        namespace: &'a str,
        selector: &'a Selector,
    ) -> impl Iterator<Item = &'a Arc<Pod>> {
        let groups = self.groups.matching(selector).filter(move |(space, _)| *space == namespace);
        self.resolve(groups.flat_map(|(_, group)| &group.members))
    }

    /// The pods that wait for a node, oldest first.
    pub fn unscheduled_pods(&self) -> impl Iterator<Item = &Arc<Pod>> {
        self.resolve(&self.unscheduled)
    }

    /// The pods that wait for a preemption.
    pub fn nominees(&self) -> impl Iterator<Item = &Arc<Pod>> {
        self.resolve(&self.nominees)
    }

    /// The Succeeded and Failed pods, oldest first.
    pub fn ended_pods(&self) -> impl Iterator<Item = &Arc<Pod>> {
        self.resolve(&self.ended)
    }

    pub fn resolve<'a>(
        &'a self,
        ids: impl IntoIterator<Item = &'a PodId>,
    ) -> impl Iterator<Item = &'a Arc<Pod>> {
        ids.into_iter().filter_map(|id| self.pod(*id))
    }

    pub fn census(&self) -> Census {
        self.census
    }

    /// How long a pod must be ready before its owner counts it as available.
    pub fn min_ready(&self, pod: &Pod) -> Millis {
        let owner = pod.owner.as_ref().and_then(|owner| self.object(owner)?.workload());
        owner.map_or(0, |workload| workload.min_ready)
    }

    /// The name of the node that a pod is bound to.
    pub fn node_name_of(&self, pod: &Pod) -> Option<&Name> {
        pod.node.map(|node| &self.node(node).spec.name)
    }
}
