//! The store: every object, with the indexes that spare components from scanning it.

mod budgets;
mod family;
mod groups;
mod node;
mod object;
mod pod;
mod services;
mod storage;
mod usage;

use std::sync::Arc;

pub use budgets::BudgetStatus;
pub use family::Family;
pub use node::{Node, NodeId};
pub use object::{Body, Object};
pub(crate) use object::{controller_of, has_controller};
pub use pod::{Containers, Phase, Pod, PodId, Unplaced};
use podyard_model::{Key, Kind, Labels, Name, Ref, Selector, SortedMap, SortedSet};
use rustc_hash::FxHashMap;
pub(crate) use storage::ClassRules;
pub(crate) use usage::Scope;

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

impl Census {
    pub fn live(&self) -> usize {
        self.unscheduled + self.starting + self.running
    }

    fn slot(&mut self, pod: &Pod) -> &mut usize {
        match pod.phase {
            Phase::Pending if pod.node.is_none() => &mut self.unscheduled,
            Phase::Pending => &mut self.starting,
            Phase::Running | Phase::Unknown => &mut self.running,
            Phase::Succeeded => &mut self.succeeded,
            Phase::Failed => &mut self.failed,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Cluster {
    objects: SortedMap<Ref, Arc<Object>>,
    /// (owner, object) for everything but pods.
    children: SortedSet<(Ref, Ref)>,
    nodes: node::Nodes,
    pods: FxHashMap<PodId, Arc<Pod>>,
    pod_ids: SortedMap<Key, PodId>,
    unscheduled: SortedSet<PodId>,
    nominees: SortedSet<PodId>,
    ended: SortedSet<PodId>,
    families: SortedMap<Ref, Arc<Family>>,
    pub(crate) groups: groups::Groups,
    pub(crate) usage: usage::Usage,
    services: services::Services,
    storage: storage::Storage,
    census: Census,
    serial: u64,
}

impl Cluster {
    pub(crate) fn new(hides_cordons: bool) -> Cluster {
        let mut cluster = Cluster::default();
        cluster.hide_cordons(hides_cordons);
        cluster
    }

    pub(crate) fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// Any object but a pod.
    pub fn object(&self, id: &Ref) -> Option<&Arc<Object>> {
        self.objects.get(id)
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
        parent.filter(|parent| self.objects.contains_key(parent)).unwrap_or(owner)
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

    /// Replaces or removes an object, and returns it as it was and as it is.
    pub(crate) fn swap_object(
        &mut self,
        id: &Ref,
        new: Option<Object>,
    ) -> (Option<Arc<Object>>, Option<Arc<Object>>) {
        let old = self.objects.remove(id);
        let new = new.map(|new| {
            let serial = old.as_ref().map_or(new.serial, |old| old.serial);
            Arc::new(Object { serial, ..new })
        });
        if let Some(owner) = old.as_ref().and_then(|old| old.owner.clone()) {
            self.children.remove(&(owner, id.clone()));
        }
        if let Some(new) = &new {
            self.children.extend(new.owner.clone().map(|owner| (owner, id.clone())));
            self.objects.insert(id.clone(), new.clone());
        }
        for (object, exists) in [(&old, false), (&new, true)] {
            object.iter().for_each(|object| self.services.index(&id.key, &object.body, exists));
        }
        let body = new.as_ref().map(|new| &new.body);
        match id.kind {
            Kind::Node => self.index_node(&id.key.name, body),
            _ => self.storage.index_object(id, body),
        }
        (old, new)
    }

    pub(crate) fn swap_pod(&mut self, old: Option<&Arc<Pod>>, new: Option<&Arc<Pod>>) {
        match (old, new) {
            (_, Some(pod)) => _ = self.pods.insert(pod.id, pod.clone()),
            (Some(pod), None) => _ = (self.pods.remove(&pod.id), self.pod_ids.remove(&pod.key)),
            (None, None) => {}
        }
        if let (None, Some(pod)) = (old, new) {
            self.pod_ids.insert(pod.key.clone(), pod.id);
        }
        let both = old.zip(new);
        let same_template =
            both.is_some_and(|(old, new)| Arc::ptr_eq(&old.template, &new.template));
        let same_place = same_template && both.is_some_and(|(old, new)| old.place() == new.place());
        let same_standing = both.is_some_and(|(old, new)| old.standing() == new.standing());
        for (pod, delta) in [(old, -1), (new, 1)] {
            let Some(pod) = pod else { continue };
            let counted = self.census.slot(pod);
            *counted = counted.wrapping_add_signed(delta as isize);
            if !same_template {
                self.groups.index_member(pod, delta);
            }
            if !same_place {
                self.index_place(pod, delta);
            }
            if !same_standing {
                self.index_family(pod, delta);
            }
        }
    }

    fn index_place(&mut self, pod: &Pod, delta: i64) {
        self.nodes.index_pod(pod, delta);
        self.usage.index(pod, delta);
        if pod.has_ended() {
            return self.ended.keep_if(pod.id, delta > 0);
        }
        if pod.nominated.is_some() {
            self.nominees.keep_if(pod.id, delta > 0);
        }

        self.storage.index_pod(pod, delta);
        match pod.node {
            Some(node) => self.groups.index_placement(pod, node, delta),
            None => self.unscheduled.keep_if(pod.id, delta > 0),
        }
    }

    /// The name of the node that a pod is bound to.
    pub fn node_name_of(&self, pod: &Pod) -> Option<&Name> {
        pod.node.map(|node| &self.node(node).spec.name)
    }
}
