//! Runs a [`Controller`] for each workload object, and holds what those controllers share.

mod adoption;
mod context;
mod history;
mod pod_control;
mod registry;
mod rollout;
mod scale_down;
mod watch;

use std::sync::Arc;

pub(super) use adoption::Adoption;
pub use context::Refusal;
pub(super) use context::{StatusContext, SyncContext};
pub(super) use history::{GENERATION_LABEL, History, REVISION_LABEL, free_hash, restore_revision};
pub(super) use pod_control::Instance;
use pod_control::PodControl;
pub(crate) use pod_control::pinned;
use podyard_model::{Json, Kind, Millis, Ref, SortedMap, SortedSet, obj};
use registry::AnyController;
pub(super) use registry::Controller;
pub use rollout::{Rollout, RolloutState};
pub(super) use rollout::{Tally, Update};
pub(super) use scale_down::{Ranking, ScaleDown};
pub(super) use watch::MemberChange;

use super::job::Ending;
use super::{DaemonCounts, Task, WorkQueues, Wrote};
use crate::Object;
use crate::sharded::ShardedMap;
use crate::store::Store;

#[derive(Clone, Debug, Default)]
pub(crate) struct Workloads {
    /// One for each workload object.
    records: ShardedMap<Ref, Arc<Record>>,
    refusals: SortedMap<Ref, Refusal>,
    /// The ReplicaSets and ReplicationControllers that nothing controls.
    orphan_sets: SortedSet<Ref>,
    /// Those whose controllers watch nodes.
    node_watchers: SortedSet<Ref>,
}

#[derive(Clone, Debug)]
struct Record {
    controller: AnyController,
    source: &'static str,
    /// The object or the pods' labels changed, so what was derived from them is stale.
    needs_review: bool,
    alarm: Option<Millis>,
    pods: PodControl,
}

impl Workloads {
    fn controller(&self, id: &Ref) -> Option<&AnyController> {
        self.records.get(id).map(|record| &record.controller)
    }

    fn record_mut(&mut self, id: &Ref) -> Option<&mut Record> {
        self.records.get_mut(id).map(Arc::make_mut)
    }

    fn ask_for_review(&mut self, id: &Ref, store: &mut Store) {
        if let Some(record) = self.record_mut(id) {
            record.needs_review = true;
            store.wake(Task::Workload(id.clone()));
        }
    }

    /// Has the controllers that watch nodes, in one namespace or in all, look at every node again.
    pub fn review_node_watchers(&mut self, namespace: Option<&str>, store: &mut Store) {
        for id in self.node_watchers.clone() {
            if namespace.is_none_or(|namespace| id.key.namespace == namespace) {
                self.ask_for_review(&id, store);
            }
        }
    }

    /// An orphan has appeared in the namespace. A CronJob selects nothing, so it is not asked.
    pub fn offer_orphans(&mut self, namespace: &str, store: &mut Store) {
        for kind in Kind::ALL.iter().filter(|kind| kind.is_workload() && **kind != Kind::CronJob) {
            for id in store.cluster().list(*kind, Some(namespace)) {
                self.ask_for_review(&id, store);
            }
        }
    }

    /// The first half of a workload's turn. Its controller must hear of the outcome before `sync`.
    pub fn adopt(&self, id: &Ref, store: &mut Store) {
        let Some(record) = self.records.get(id).filter(|record| record.needs_review) else {
            return;
        };
        let Some(owner) = staying_object(id, store) else { return };
        let Some(workload) = owner.workload() else { return };
        let mut adoption = Adoption::new(&owner, workload, &self.orphan_sets, store);
        record.controller.get().adopt(&mut adoption);
    }

    pub fn sync(&mut self, id: &Ref, store: &mut Store) -> Wrote {
        let Some(object) = staying_object(id, store) else { return false };
        let wrote = self.take_turn(&object, store, |controller, cx| {
            if cx.take_review() {
                controller.review(cx);
            }
            let wrote = controller.sync(cx);
            cx.forget_past_refusal();
            wrote
        });
        wrote.unwrap_or(false)
    }

    /// Creates an object as its owner's controller would.
    pub(super) fn create_for(&mut self, owner: &Object, kind: Kind, json: Json, store: &mut Store) {
        self.take_turn(owner, store, |_, cx| cx.create_child(kind, json));
    }

    /// Lends out an object's controller together with its context.
    fn take_turn<T>(
        &mut self,
        object: &Object,
        store: &mut Store,
        turn: impl FnOnce(&mut dyn Controller, &mut SyncContext) -> T,
    ) -> Option<T> {
        let workload = object.workload()?;
        // The record is out of the map meanwhile, so that the context can read the others.
        let mut shared = self.records.remove(&object.id)?;
        let record = Arc::make_mut(&mut shared);
        let mut cx = SyncContext {
            store,
            object,
            workload,
            source: record.source,
            needs_review: &mut record.needs_review,
            alarm: &mut record.alarm,
            pods: &mut record.pods,
            others: self,
            was_refused: false,
        };
        let outcome = turn(record.controller.get_mut(), &mut cx);
        self.records.insert(object.id.clone(), shared);
        Some(outcome)
    }

    /// The controllers whose last attempt to create something was refused.
    pub fn refusals(&self) -> impl Iterator<Item = &Refusal> {
        self.refusals.values()
    }

    pub fn status(&self, object: &Object, store: &Store) -> Json {
        match self.controller(&object.id) {
            Some(controller) => controller.get().status(&StatusContext::new(object, store, self)),
            None => obj! {},
        }
    }

    pub fn rollout(&self, id: &Ref, store: &Store, queues: &WorkQueues) -> Option<Rollout> {
        let object = store.cluster().object(id)?;
        let update = self.controller(id)?.get().update(&StatusContext::new(object, store, self))?;
        Some(Rollout::of(object, update, store.cluster(), queues))
    }

    fn job_ending(&self, job: &Ref) -> Option<Ending> {
        let AnyController::Job(controller) = self.controller(job)? else { return None };
        controller.ending()
    }

    pub fn daemon_counts(&self, id: &Ref, store: &Store) -> DaemonCounts {
        match self.controller(id) {
            Some(AnyController::DaemonSet(controller)) => controller.counts(id, store),
            _ => DaemonCounts::default(),
        }
    }
}

/// An object that is being deleted gets no more care.
fn staying_object(id: &Ref, store: &Store) -> Option<Arc<Object>> {
    store.cluster().object(id).filter(|object| !object.is_terminating()).cloned()
}
