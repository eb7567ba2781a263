//! What finishes a deletion: the garbage collector, the namespace controller, the controllers
//! that protect claims and volumes, and the pod collector.

mod namespaces;
mod pod_collector;

use std::collections::VecDeque;

pub(crate) use pod_collector::GarbageTimer;
use pod_collector::PodCollector;
use podyard_model::{Kind, Ref, SortedSet};

use super::{Task, Wrote};
use crate::store::{NodeChange, ObjectChange, PodChange, Store, Watcher};
use crate::{Cascade, Deletion, Object, Pod, PodId};

#[derive(Clone, Debug, Default)]
pub(crate) struct Garbage {
    /// The pods to delete, at the collector's pace.
    doomed: VecDeque<PodId>,
    /// The terminating objects whose dependents or pods have been told to go.
    swept: SortedSet<Ref>,
    pod_collector: PodCollector,
}

impl Watcher for Garbage {
    fn pod_changed(&mut self, change: &PodChange, store: &mut Store) {
        self.pod_collector.pod_changed(change, store);
        if let Some(pod) = change.after()
            && is_let_go(pod, store)
        {
            self.collect_later(pod.id, store);
        }
        if store.cluster().has_terminating_objects()
            && let Some(old) = change.before()
            && change.after().is_none_or(|new| new.owner != old.owner)
        {
            look_again(held_by_pod(old), store);
        }
    }

    fn node_changed(&mut self, change: &NodeChange, store: &mut Store) {
        if change.touches_placement(store) {
            self.pod_collector.watch_for_stranded_pods(change.id, store);
        }
        if store.cluster().has_terminating_objects() {
            let name = &store.cluster().node(change.id).spec.name;
            look_again([Ref::node(name)], store);
        }
    }

    fn object_changed(&mut self, change: &ObjectChange, store: &mut Store) {
        if change.new.is_none() {
            self.swept.remove(&change.id);
        }
        if store.cluster().has_terminating_objects() {
            look_again([change.id.clone()], store);
            look_again(change.old.iter().flat_map(|old| held_by_object(old)), store);
        }
    }
}

impl Garbage {
    /// The pod's owner was deleted, or nothing holds the pod any more.
    pub fn collect_later(&mut self, pod: PodId, store: &mut Store) {
        self.doomed.push_back(pod);
        store.wake(Task::Garbage);
    }

    pub fn sync(&mut self, store: &mut Store) -> Wrote {
        let Some(pod) = self.doomed.pop_front() else { return false };
        store.delete_pod(pod, None, None);
        true
    }

    /// Takes the deletion of a terminating object as far as it can go now.
    pub fn finalize(&mut self, id: &Ref, store: &mut Store) {
        let Some(object) = store.cluster().object(id).filter(|it| it.is_terminating()) else {
            return;
        };
        let cascade = Cascade::of(object);
        if id.kind == Kind::Namespace {
            if self.swept.insert(id.clone()) {
                namespaces::delete_pods(id, store);
            }
            namespaces::delete_the_rest(id, store);
        } else if cascade == Cascade::Foreground && self.swept.insert(id.clone()) {
            self.delete_dependents(id, store);
        }
        store.delete(id, Deletion::with(cascade));
    }

    fn delete_dependents(&mut self, owner: &Ref, store: &mut Store) {
        let cluster = store.cluster();
        let children = cluster.children(owner).filter(|child| !child.is_terminating());
        let children: Vec<Ref> = children.map(|child| child.id.clone()).collect();
        let pods: Vec<PodId> = cluster.family(owner).all().copied().collect();
        store.charge(children.len() + pods.len());
        for child in children {
            store.delete(&child, Deletion::with(Cascade::Foreground));
        }
        for pod in pods {
            self.collect_later(pod, store);
        }
    }

    pub fn timer_fires(&mut self, timer: GarbageTimer, store: &mut Store) {
        self.pod_collector.timer_fires(timer, store);
    }
}

/// Whether a deleted pod is still there with no kubelet to wait for, and nothing that holds it.
fn is_let_go(pod: &Pod, store: &Store) -> bool {
    let cluster = store.cluster();
    let is_over = pod.is_past_grace() || pod.is_only_a_record();
    is_over && cluster.pod(pod.id).is_some() && cluster.pod_holds(pod).is_empty()
}

/// Wakes those of the objects that are terminating.
fn look_again(ids: impl IntoIterator<Item = Ref>, store: &mut Store) {
    for id in ids {
        if store.cluster().is_terminating(&id) {
            store.wake(Task::Finalize(id));
        }
    }
}

/// What may be waiting for the pod to go.
fn held_by_pod(pod: &Pod) -> Vec<Ref> {
    let namespace = &pod.key.namespace;
    let mut held = Vec::from_iter(pod.owner.clone());
    for claim in pod.spec().volumes.claims_of(&pod.key.name) {
        held.push(Ref::new(Kind::PersistentVolumeClaim, namespace, &claim));
    }
    held.push(Ref::new(Kind::Namespace, "", namespace));
    held
}

fn held_by_object(object: &Object) -> Vec<Ref> {
    let mut held = Vec::from_iter(object.owner.clone());
    if let Some(claim) = object.view.persistent_volume_claim()
        && let Some(volume) = &claim.volume
    {
        held.push(Ref::new(Kind::PersistentVolume, "", volume));
    }
    held.push(Ref::new(Kind::Namespace, "", &object.id.key.namespace));
    held
}
