//! Which workload's controller each change wakes.

use std::sync::Arc;

use podyard_model::{Kind, Ref};

use super::registry::{Registration, register};
use super::{PodControl, Record, Workloads};
use crate::controllers::Task;
use crate::store::{NodeChange, ObjectChange, PodChange, Store, Watcher, bears_on_admission};
use crate::{Object, Pod};

/// A change to a pod, as the controller that has it or had it hears of it.
pub(crate) struct MemberChange<'a> {
    pub owner: &'a Object,
    pub store: &'a Store,
    /// As it is, or as it was if it is no member any more.
    pub pod: &'a Pod,
    pub membership: Membership,
    /// It stopped counting towards the owner's replicas.
    pub deactivates: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Membership {
    /// Created or adopted.
    Joins,
    Stays,
    Removed,
    /// It lives on, with another owner or none.
    Released,
}

impl MemberChange<'_> {
    pub fn is_member(&self) -> bool {
        matches!(self.membership, Membership::Joins | Membership::Stays)
    }

    pub fn joins(&self) -> bool {
        self.membership == Membership::Joins
    }

    pub fn is_released(&self) -> bool {
        self.membership == Membership::Released
    }
}

impl Watcher for Workloads {
    fn pod_changed(&mut self, change: &PodChange, store: &mut Store) {
        if brings_orphan(change) {
            store.wake(Task::Orphans(change.pod().key.namespace.clone()));
        }
        match change {
            PodChange::Created(pod) => self.tell_owner(pod, Membership::Joins, change, store),
            PodChange::Removed(pod) => self.tell_owner(pod, Membership::Removed, change, store),
            PodChange::Updated { old, new } if old.owner != new.owner => {
                self.tell_owner(old, Membership::Released, change, store);
                self.tell_owner(new, Membership::Joins, change, store);
            }
            PodChange::Updated { old, new } => {
                let counts_change = !old.has_standing_of(new) || old.restarts != new.restarts;
                if counts_change || change.touches_template() {
                    self.tell_owner(new, Membership::Stays, change, store);
                }
            }
        }
    }

    fn node_changed(&mut self, change: &NodeChange, store: &mut Store) {
        if !change.touches_placement(store) {
            return;
        }
        for id in &self.node_watchers {
            if let Some(record) = self.records.get_mut(id) {
                Arc::make_mut(record).controller.get_mut().node_changed(change.id);
                store.wake(Task::Workload(id.clone()));
                store.charge(1);
            }
        }
    }

    fn object_changed(&mut self, change: &ObjectChange, store: &mut Store) {
        let id = &change.id;
        if bears_on_admission(id.kind) {
            for owner in self.refusals.keys() {
                store.wake(Task::Workload(owner.clone()));
            }
        }
        if id.kind == Kind::Namespace {
            self.review_node_watchers(Some(&id.key.name), store);
        } else if id.kind == Kind::Scheduler {
            self.review_node_watchers(None, store);
        } else if id.kind == Kind::PersistentVolumeClaim && change.new.is_none() {
            self.claim_deleted(change, store);
        } else if id.kind.is_workload() {
            self.workload_changed(change, store);
        }
    }
}

/// Whether a pod that some selector could match has lost its controller, or changed without one.
fn brings_orphan(change: &PodChange) -> bool {
    let Some(pod) = change.after().filter(|pod| pod.owner.is_none()) else { return false };
    let changes_hands = change.before().is_some_and(|old| old.owner != pod.owner);
    (changes_hands || change.touches_template())
        && !pod.has_controller()
        && !pod.labels().is_empty()
}

impl Workloads {
    fn tell_owner(
        &mut self,
        pod: &Pod,
        membership: Membership,
        change: &PodChange,
        store: &mut Store,
    ) {
        let Some(id) = &pod.owner else { return };
        let Some(owner) = store.cluster().object(id) else { return };
        let Some(record) = self.record_mut(id) else { return };
        let deactivates = match membership {
            Membership::Joins => false,
            Membership::Stays | Membership::Removed => change.deactivates(),
            Membership::Released => pod.is_active(),
        };
        if membership == Membership::Stays {
            record.needs_review |= change.before().is_some_and(|old| old.labels() != pod.labels());
        }
        if deactivates {
            record.pods.note_vacancy(pod, store.cluster());
        }
        let member = MemberChange { owner, store, pod, membership, deactivates };
        record.controller.get_mut().member_changed(&member);

        let parent = owner.owner.as_ref().filter(|parent| self.parent_wakes(parent, &member));
        let parent = parent.cloned();
        store.wake(Task::Workload(id.clone()));
        if let Some(parent) = parent {
            store.wake(Task::Workload(parent));
        }
    }

    fn parent_wakes(&self, parent: &Ref, change: &MemberChange) -> bool {
        let controller = self.controller(parent);
        controller.is_some_and(|controller| controller.get().watches_grandchild(parent, change))
    }

    /// A StatefulSet makes the claim again for a pod that is pending, or that waited for it to go.
    fn claim_deleted(&mut self, change: &ObjectChange, store: &mut Store) {
        let claim = &change.id;
        if change.old.as_ref().is_some_and(|old| old.is_terminating()) {
            for set in store.cluster().list(Kind::StatefulSet, Some(&claim.key.namespace)) {
                if claim.key.name.contains(set.key.name.as_str()) {
                    store.wake(Task::Workload(set));
                }
            }
        }
        let users = store.cluster().claim_users(&claim.key);
        let owners: Vec<Ref> = users.filter_map(|pod| pod.owner.clone()).collect();
        for owner in owners {
            self.ask_for_review(&owner, store);
        }
    }

    fn workload_changed(&mut self, change: &ObjectChange, store: &mut Store) {
        let id = &change.id;
        for object in change.old.iter().chain(&change.new) {
            if let Some(parent) = object.owner.as_ref().filter(|parent| parent.kind.is_workload()) {
                store.wake(Task::Workload(parent.clone()));
            }
        }
        let Some(new) = &change.new else {
            self.forget(id);
            return;
        };
        if !new.is_replica_set() || new.has_controller() {
            self.orphan_sets.remove(id);
        } else if self.orphan_sets.insert(id.clone()) {
            store.wake(Task::Orphans(id.key.namespace.clone()));
        }
        match &change.old {
            None => self.start_controller(new, store),
            Some(old) => {
                if let Some(record) = self.record_mut(id) {
                    record.needs_review |= record.controller.get_mut().object_edited(old, new);
                }
            }
        }
        store.wake(Task::Workload(id.clone()));
    }

    fn start_controller(&mut self, object: &Object, store: &Store) {
        let Some(Registration { source, controller }) = register(object, store.clock()) else {
            return;
        };
        if controller.get().watches_nodes() {
            self.node_watchers.insert(object.id.clone());
        }
        let pods = PodControl::default();
        let record = Record { controller, source, needs_review: true, alarm: None, pods };
        self.records.insert(object.id.clone(), Arc::new(record));
    }

    fn forget(&mut self, id: &Ref) {
        self.records.remove(id);
        self.refusals.remove(id);
        self.orphan_sets.remove(id);
        self.node_watchers.remove(id);
    }
}
