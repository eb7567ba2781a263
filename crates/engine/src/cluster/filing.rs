//! Keeping the indexes in step with every write.

use std::sync::Arc;

use podyard_model::{Kind, Ref, View};

use super::{Cluster, Object, Pod, PodId};

/// Whether something goes into an index or comes out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Filing {
    Add,
    Remove,
}

impl Filing {
    pub fn adds(self) -> bool {
        self == Filing::Add
    }

    /// What a count changes by.
    pub fn delta(self) -> i64 {
        match self {
            Filing::Add => 1,
            Filing::Remove => -1,
        }
    }
}

/// The writes. Only the store calls them, since it also tells the watchers.
impl Cluster {
    /// Replaces or removes an object, and returns it as it was.
    pub(crate) fn swap_object(&mut self, id: &Ref, new: Option<Object>) -> Option<Arc<Object>> {
        let old = self.objects_by_id.remove(id);
        if let Some(old) = &old {
            self.objects.remove(id);
            self.file_object(old, Filing::Remove);
        }
        let view = new.as_ref().map(|new| &new.view);
        if id.kind == Kind::Node {
            self.index_node(&id.key.name, view.and_then(View::node));
        }
        self.storage.index_object(id, view);
        if let Some(mut new) = new {
            if let Some(old) = &old {
                new.serial = old.serial;
            }
            let new = Arc::new(new);
            self.file_object(&new, Filing::Add);
            self.objects.insert(id.clone(), new.clone());
            self.objects_by_id.insert(id.clone(), new);
        }
        old
    }

    fn file_object(&mut self, object: &Arc<Object>, filing: Filing) {
        if let Some(owner) = &object.owner {
            self.children.keep_if((owner.clone(), object.id.clone()), filing.adds());
        }
        if object.id.kind == Kind::ControllerRevision && !object.has_controller() {
            self.orphan_revisions.keep_if(object.id.clone(), filing.adds());
        }
        self.services.index(object, filing);
        self.free_volumes.index(object, filing);
        self.budget_index.index(object, filing);
        self.leavers.index_object(object, filing);
    }

    pub(crate) fn insert_pod(&mut self, pod: &Arc<Pod>) {
        self.pods.insert(pod.id, pod.clone());
        self.pod_ids.insert(pod.key.clone(), pod.id);
        self.file_pod(pod, Indexes::ALL, Filing::Add);
    }

    pub(crate) fn replace_pod(&mut self, old: &Pod, new: &Arc<Pod>) {
        self.pods.insert(new.id, new.clone());
        let has_new_template = !Arc::ptr_eq(&old.template, &new.template);
        let outdated = Indexes {
            labels: has_new_template,
            place: has_new_template || !old.has_place_of(new),
            family: !old.has_standing_of(new),
        };
        self.file_pod(old, outdated, Filing::Remove);
        self.file_pod(new, outdated, Filing::Add);
    }

    pub(crate) fn remove_pod(&mut self, id: PodId) -> Option<Arc<Pod>> {
        let pod = self.pods.remove(&id)?;
        self.pod_ids.remove(&pod.key);
        self.file_pod(&pod, Indexes::ALL, Filing::Remove);
        Some(pod)
    }

    fn file_pod(&mut self, pod: &Pod, indexes: Indexes, filing: Filing) {
        self.census.count(pod, filing);
        if indexes.labels {
            self.groups.index_member(pod, filing);
        }
        if indexes.place {
            self.index_place(pod, filing);
        }
        if indexes.family {
            self.index_family(pod, filing);
        }
    }

    fn index_place(&mut self, pod: &Pod, filing: Filing) {
        self.nodes.index_pod(pod, filing);
        self.leavers.index_pod(pod, filing);
        self.usage.index(pod, filing);
        if pod.has_ended() {
            self.ended.keep_if(pod.id, filing.adds());
            return;
        }
        if pod.nominated.is_some() {
            self.nominees.keep_if(pod.id, filing.adds());
        }
        self.storage.index_pod(pod, filing);
        match pod.node {
            Some(node) => self.groups.index_placement(pod, node, filing),
            None => self.unscheduled.keep_if(pod.id, filing.adds() && !pod.is_terminating()),
        }
    }
}

/// The indexes that a write to a pod concerns.
#[derive(Clone, Copy)]
struct Indexes {
    labels: bool,
    place: bool,
    family: bool,
}

impl Indexes {
    const ALL: Indexes = Indexes { labels: true, place: true, family: true };
}
