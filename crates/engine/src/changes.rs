//! Every write goes through here, and wakes the components that watch what it changed.

use std::sync::Arc;

use podyard_model::{Json, Kind, Parsed, Ref};

use crate::{Body, Object, Pod, PodId, World};

impl World {
    pub(crate) fn insert_pod(&mut self, pod: Pod) {
        self.swap_pod(None, Some(Arc::new(pod)));
    }

    pub(crate) fn update_pod(&mut self, id: PodId, change: impl FnOnce(&mut Pod)) {
        if let Some(old) = self.cluster.pod(id).cloned() {
            let mut new = Pod::clone(&old);
            change(&mut new);
            self.swap_pod(Some(old), Some(Arc::new(new)));
        }
    }

    pub(crate) fn remove_pod(&mut self, id: PodId) {
        if let Some(old) = self.cluster.pod(id).cloned() {
            self.swap_pod(Some(old), None);
        }
    }

    fn swap_pod(&mut self, old: Option<Arc<Pod>>, new: Option<Arc<Pod>>) {
        self.cluster.swap_pod(old.as_ref(), new.as_ref());
        let (old, new) = (old.as_deref(), new.as_deref());
        self.scheduler_sees_pod(old, new);
        self.kubelet_sees_pod(old, new);
        self.controllers_see_pod(old, new);
    }

    /// Stores an object that is already normalised and admitted.
    pub(crate) fn put(&mut self, kind: Kind, json: Json) -> Parsed<Ref> {
        let created = self.moment(json.at("metadata.creationTimestamp")).unwrap_or(self.now);
        let object = Object::parse(kind, json, created, self.cluster.next_serial())?;
        let id = object.id.clone();
        self.swap_object(&id, Some(object));
        Ok(id)
    }

    /// A controller's own change to an object, which cannot make it invalid.
    pub(crate) fn edit(&mut self, id: &Ref, change: impl FnOnce(&mut Json)) {
        if let Some(mut json) = self.cluster.object(id).map(|object| object.json.clone()) {
            change(&mut json);
            self.put_edited(id, json);
        }
    }

    fn put_edited(&mut self, id: &Ref, mut json: Json) {
        let Some(old) = self.cluster.object(id).filter(|old| old.json != json) else { return };
        if id.kind.is_workload() && old.json["spec"] != json["spec"] {
            json.set("metadata.generation", old.generation().saturating_add(1));
        }
        if let Err(error) = self.put(id.kind, json) {
            self.notice(format!("{id} could not be updated: {error}"));
        }
    }

    pub(crate) fn swap_object(&mut self, id: &Ref, new: Option<Object>) {
        let old_node =
            self.cluster.node_named(&id.key.name).filter(|_| id.kind == Kind::Node).cloned();
        let (old, new) = self.cluster.swap_object(id, new);
        self.controllers_see_object(id, old.as_deref(), new.as_deref());
        match (id.kind, old.as_ref().or(new.as_ref()).map(|object| &object.body)) {
            (Kind::Node, Some(Body::Node(spec))) => {
                let node = self.cluster.node_slot(&spec.name);
                self.scheduler_sees_node(old_node.as_ref(), node);
                self.kubelet_sees_node(old_node.as_ref(), node);
                self.controllers_see_node(old_node.as_ref(), node);
            }
            _ => self.scheduler_sees_object(id.kind),
        }
    }
}
