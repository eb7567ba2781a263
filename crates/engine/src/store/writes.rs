//! Every write ends here: the cluster changes, and the journal gets the change.

use std::sync::Arc;

use podyard_model::{Json, Kind, Parsed, Ref};

use super::{Change, Entry, NodeChange, ObjectChange, PodChange, Store, bears_on_admission};
use crate::{Object, Pod, PodId};

impl Store {
    pub fn insert_pod(&mut self, pod: Pod) {
        let pod = Arc::new(pod);
        self.cluster.insert_pod(&pod);
        self.count_pod(None, Some(&pod));
        self.record(Change::Pod(PodChange::Created(pod)));
    }

    pub fn update_pod(&mut self, id: PodId, change: impl FnOnce(&mut Pod)) {
        let Some(old) = self.cluster.pod(id).cloned() else { return };
        let mut new = Pod::clone(&old);
        change(&mut new);
        let new = Arc::new(new);
        self.cluster.replace_pod(&old, &new);
        self.count_pod(Some(&old), Some(&new));
        self.record(Change::Pod(PodChange::Updated { old, new }));
    }

    /// Takes a pod out at once, with no grace period.
    pub fn remove_pod(&mut self, id: PodId) {
        let Some(old) = self.cluster.remove_pod(id) else { return };
        self.count_pod(Some(&old), None);
        self.refused_drains.remove(&id);
        self.hindered_drains.remove(&id);
        self.record(Change::Pod(PodChange::Removed(old)));
    }

    /// Makes `owner` the pod's controller, or leaves the pod with none.
    pub fn set_pod_owner(&mut self, id: PodId, owner: Option<&Object>) {
        self.update_pod(id, |pod| pod.set_controller(owner));
    }

    /// Stores an object that is already normalised and admitted.
    pub fn put(&mut self, kind: Kind, json: Json) -> Parsed<Ref> {
        let created = self.clock.moment(json.at("metadata.creationTimestamp"));
        let serial = self.cluster.next_serial();
        let object = Object::parse(kind, json, created.unwrap_or(self.now()), serial)?;
        let id = object.id.clone();
        if self.cluster.platform.learn_from(&object) {
            self.admission_epoch += 1;
        }
        self.swap_object(&id, Some(object));
        Ok(id)
    }

    /// A component's own change to an object. Says whether anything changed.
    pub fn edit(&mut self, id: &Ref, change: impl FnOnce(&mut Json)) -> bool {
        let Some(old) = self.cluster.object(id) else { return false };
        let mut json = old.json.clone();
        change(&mut json);
        if json == old.json {
            return false;
        }
        if id.kind.is_workload() && old.json["spec"] != json["spec"] {
            json.set("metadata.generation", old.generation().saturating_add(1));
        }
        let stored = self.put(id.kind, json);
        if let Err(error) = &stored {
            self.notice(format!("{id} could not be updated: {error}"));
        }
        stored.is_ok()
    }

    /// Takes an object out, and leaves what it owns.
    pub fn remove_object(&mut self, id: &Ref) {
        self.swap_object(id, None);
    }

    fn swap_object(&mut self, id: &Ref, new: Option<Object>) {
        if id.kind == Kind::Node {
            let old = self.cluster.node_named(&id.key.name).cloned().map(Box::new);
            self.cluster.swap_object(id, new);
            let id = self.cluster.node_slot(&id.key.name);
            self.record(Change::Node(NodeChange { id, old }));
            return;
        }
        if bears_on_admission(id.kind) {
            self.admission_epoch += 1;
        }
        let old = self.cluster.swap_object(id, new);
        let new = self.cluster.object(id).cloned();
        if id.kind.is_workload() {
            self.count_workload(id, old.as_deref(), new.as_deref());
        }
        self.record(Change::Object(ObjectChange { id: id.clone(), old, new }));
    }

    fn record(&mut self, change: Change) {
        self.journal.push(Entry::Change(change));
    }
}
