//! Which controller each change wakes.

use std::sync::Arc;

use podyard_model::{Kind, Millis, Ref};

use crate::cluster::has_controller;
use crate::timers::Timer;
use crate::{Node, NodeId, Object, Pod, PodId, World};

const REMEMBERED_VACANCIES: usize = 500;

impl World {
    pub(crate) fn controllers_see_pod(&mut self, old: Option<&Pod>, new: Option<&Pod>) {
        let Some(pod) = new.or(old) else { return };
        let is_edited =
            old.zip(new).is_none_or(|(old, new)| !Arc::ptr_eq(&old.template, &new.template));
        if is_edited || old.and_then(Pod::occupies) != new.and_then(Pod::occupies) {
            self.review_tolerance(pod.id);
            self.volumes_see_pod(old, new);
        }
        self.garbage_sees_pod(old, new);
        if new.is_none() {
            self.controllers.refused_drains.remove(&pod.id);
        }
        let changes_hands = old.zip(new).is_some_and(|(old, new)| old.owner != new.owner);
        let is_orphan = new.is_some_and(|pod| !pod.has_controller() && !pod.labels().is_empty());
        if is_orphan && (is_edited || changes_hands) {
            self.controllers.wake(&Ref::new(Kind::Namespace, "", &pod.key.namespace));
        }
        if changes_hands {
            self.owner_sees_pod(old, None, false);
            self.owner_sees_pod(None, new, false);
        } else if is_edited
            || old.map(|pod| (pod.standing(), pod.restarts))
                != new.map(|pod| (pod.standing(), pod.restarts))
        {
            self.owner_sees_pod(old, new, true);
        }
    }

    fn owner_sees_pod(&mut self, old: Option<&Pod>, new: Option<&Pod>, keeps_owner: bool) {
        let Some(pod) = new.or(old) else { return };
        let Some(owner) = pod.owner.as_ref().and_then(|owner| self.cluster.object(owner)).cloned()
        else {
            return;
        };
        let Some(workload) = owner.workload() else { return };
        let id = &owner.id;
        let memory = self.controllers.memory(id);
        memory.must_review |= old.zip(new).is_some_and(|(old, new)| old.labels() != new.labels());
        if old.is_some_and(Pod::is_active) && !new.is_some_and(Pod::is_active) {
            if memory.vacancies.len() == REMEMBERED_VACANCIES {
                memory.vacancies.pop_front();
            }
            memory.vacancies.push_back((self.cluster.daemon_node(pod), pod.key.name.clone()));
        }
        match id.kind {
            Kind::DaemonSet => {
                memory.daemons.note(self.cluster.daemon_node(pod), pod.id, new.is_some())
            }
            Kind::StatefulSet => memory.roster.note(&owner, pod, new.is_some(), &memory.history),
            Kind::Job => memory.job.note(old, new, keeps_owner && !workload.is_paused, self.now),
            _ => {}
        }
        self.controllers.wake(id);
        let has_stopped = new.is_none() && pod.is_terminating();
        let notices = |parent: &&Ref| match parent.kind {
            Kind::CronJob => false,
            Kind::Deployment if has_stopped => self.hears_of_stopped_pod(parent),
            kind => kind.is_workload(),
        };
        if let Some(parent) = owner.owner.as_ref().filter(notices) {
            self.controllers.wake(parent);
        }
    }

    /// Under Recreate, upstream listens only for the last pod of all. So a Deployment that already has
    /// new pods does not scale up until something else wakes it, such as its progress deadline.
    fn hears_of_stopped_pod(&self, deployment: &Ref) -> bool {
        let workload = self.cluster.object(deployment).and_then(|object| object.workload());
        workload.is_some_and(|workload| workload.is_rolling)
            || self.cluster.children(deployment).all(|set| self.cluster.family(&set.id).size() == 0)
    }

    pub(crate) fn controllers_see_object(
        &mut self,
        id: &Ref,
        old: Option<&Object>,
        new: Option<&Object>,
    ) {
        match id.kind {
            Kind::Namespace | Kind::Scheduler => {
                self.admission_changes();
                self.review_daemon_sets((id.kind == Kind::Namespace).then_some(&id.key.name));
                if id.kind == Kind::Scheduler {
                    self.review_all_nodes();
                }
            }
            Kind::PriorityClass | Kind::RuntimeClass | Kind::LimitRange | Kind::ResourceQuota => {
                self.admission_changes()
            }
            Kind::StorageClass | Kind::PersistentVolume | Kind::PersistentVolumeClaim => {
                self.volumes_see_object(id, old, new)
            }
            _ if id.kind.is_workload() => self.workload_changes(id, old, new),
            _ => {}
        }
    }

    fn workload_changes(&mut self, id: &Ref, old: Option<&Object>, new: Option<&Object>) {
        let min_ready = |object: Option<&Object>| Some(object?.workload()?.min_ready);
        if min_ready(old).zip(min_ready(new)).is_some_and(|(old, new)| old != new) {
            self.review_availability(id);
        }
        let controllers = &mut self.controllers;
        let parents = [old, new].into_iter().filter_map(|object| object?.owner.as_ref());
        parents
            .filter(|parent| parent.kind.is_workload())
            .for_each(|parent| controllers.wake(parent));
        let was_orphan = controllers.orphan_sets.remove(id);
        let Some(new) = new else {
            controllers.memories.remove(id);
            controllers.refusals.remove(id);
            return;
        };
        if matches!(id.kind, Kind::ReplicaSet | Kind::ReplicationController) {
            if !has_controller(&new.json["metadata"]) {
                controllers.orphan_sets.insert(id.clone());
                if !was_orphan {
                    controllers.wake(&Ref::new(Kind::Namespace, "", &id.key.namespace));
                }
            }
            let memory = controllers.memory(id);
            if memory.condemned_until.is_none() {
                memory.condemned.clear();
            }
            // A rollout scales its sets many times, and none of that changes whose pods are whose.
            if old.is_some_and(|old| old.json.at("spec.selector") == new.json.at("spec.selector")) {
                return controllers.wake(id);
            }
        }
        controllers.review(id);
        if old.is_none() {
            self.recall_status(new);
        }
    }

    fn admission_changes(&mut self) {
        self.controllers.admission_epoch += 1;
        let controllers = &mut self.controllers;
        controllers.refusals.keys().for_each(|owner| controllers.queues.add(owner));
    }

    pub(crate) fn controllers_see_node(&mut self, old: Option<&Node>, id: NodeId) {
        let node = self.cluster.node(id);
        let is_same = old.is_some_and(|old| {
            node.exists
                && old.spec.labels == node.spec.labels
                && old.spec.taints == node.spec.taints
        });
        if !is_same {
            for daemon_set in self.cluster.objects(Kind::DaemonSet) {
                self.controllers.memory(&daemon_set.id).daemons.recheck(id);
                self.controllers.wake(&daemon_set.id);
                self.work += 1;
            }
            for pod in node.pods.clone() {
                self.review_tolerance(pod);
            }
            self.watch_for_stranded_pods(id);
        }
        self.lifecycle_sees_node(old, id);
    }

    /// Has the DaemonSets of one namespace, or of all, look at every node again.
    pub(crate) fn review_daemon_sets(&mut self, namespace: Option<&str>) {
        for id in self.list(Kind::DaemonSet, namespace) {
            self.controllers.review(&id);
        }
    }

    pub(crate) fn min_ready(&self, pod: &Pod) -> Millis {
        let owner = pod.owner.as_ref().and_then(|owner| self.cluster.object(owner)?.workload());
        owner.map_or(0, |workload| workload.min_ready)
    }

    pub(super) fn review_availability(&mut self, owner: &Ref) {
        for pod in &self.cluster.family(owner).active {
            self.timers.set(self.now, Timer::Available(*pod));
        }
    }

    pub(crate) fn check_availability(&mut self, id: PodId) {
        let Some(pod) = self.cluster.pod(id) else { return };
        let Some(due) = pod.ready_since.map(|since| since + self.min_ready(pod)) else { return };
        let is_available = due <= self.now;
        if is_available != pod.is_available {
            self.update_pod(id, |pod| pod.is_available = is_available);
        }
        if !is_available {
            self.timers.set(due, Timer::Available(id));
        }
    }
}
