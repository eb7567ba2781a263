//! All that a client can do to a world.

use podyard_model::{Condition, Feature, Json, Key, Kind, Ref};

use super::{LoadError, LoadNotice, Setup, load, policies};
use crate::descheduler::Round;
use crate::store::{Templates, drop_server_fields};
use crate::{ApiError, Deletion, DrainHindrance, EvictionRefusal, Evictor, PodId, World};

impl World {
    /// The world at second 0, before any component has run, and what was ignored on the way.
    pub fn load(
        setup: &Setup,
        objects: &[(Kind, Json)],
    ) -> Result<(World, Vec<LoadNotice>), LoadError> {
        load::load(setup, objects)
    }

    /// Creates an object of a kind that [`Kind::of`] knows. A policy replaces the one in force.
    pub fn create(&mut self, kind: Kind, json: Json) -> Result<Ref, ApiError> {
        self.act(|components, store| {
            let json = store.normalized(kind, json)?;
            let mut remarks = Vec::new();
            let templates = &mut Templates::default();
            let created = policies::create(kind, json, templates, &mut remarks, components, store);
            match &created {
                Ok(id) => store.pass_on(&id.to_string(), remarks),
                Err(_) => store.pass_on(kind.name(), remarks),
            }
            created
        })
    }

    /// As `create`, but what was copied from a stored object is dropped, save a node's status.
    /// Its namespace must exist.
    pub fn create_afresh(&mut self, kind: Kind, mut json: Json) -> Result<Ref, ApiError> {
        drop_server_fields(kind, &mut json);
        if kind.is_namespaced() {
            let metadata = &json["metadata"];
            let id = Ref::new(kind, metadata["namespace"].text(), metadata["name"].text());
            self.cluster().check_namespace(&id)?;
        }
        self.create(kind, json)
    }

    /// Stores a new version of an object, and says whether anything changed.
    pub fn replace(&mut self, kind: Kind, json: Json) -> Result<bool, ApiError> {
        self.has_edited_nodes |= kind == Kind::Node;
        self.act(|components, store| {
            let json = store.normalized(kind, json)?;
            let metadata = &json["metadata"];
            let id = Ref::new(kind, metadata["namespace"].text(), metadata["name"].text());
            if kind == Kind::Pod {
                return store.replace_pod(&id, json);
            }
            let Some(json) = store.admit_update(&id, json)? else { return Ok(false) };
            let mut remarks = Vec::new();
            policies::put(kind, json, &mut remarks, components, store)
                .map_err(|cause| ApiError::invalid(kind, &id.key.name, cause))?;
            store.pass_on(&id.to_string(), remarks);
            Ok(true)
        })
    }

    pub fn delete(&mut self, id: &Ref, how: Deletion) -> Result<(), ApiError> {
        self.store.check_deletion(id)?;
        self.act(|_, store| store.delete(id, how));
        Ok(())
    }

    /// Evicting a pod that is gone or already terminating succeeds, and at most shortens its grace.
    pub fn evict(
        &mut self,
        id: PodId,
        by: Evictor,
        grace_seconds: Option<i64>,
    ) -> Result<(), EvictionRefusal> {
        self.act(|_, store| store.evict(id, by, grace_seconds))
    }

    /// A drain tells what it made of a pod, so that a finding can say why it gave up.
    pub fn note_drain_hindrance(&mut self, pod: PodId, hindrance: Option<DrainHindrance>) {
        self.store.note_drain_hindrance(pod, hindrance);
    }

    /// The node goes silent. Its pods stay as they are until the control plane notices.
    pub fn stop_kubelet(&mut self, node: &str) -> Result<(), ApiError> {
        self.has_edited_nodes = true;
        self.act(|components, store| components.kubelets.stop(store, node))
    }

    /// Starts a kubelet that is down, and leaves one that is up alone.
    pub fn start_kubelet(&mut self, node: &str) -> Result<(), ApiError> {
        self.act(|components, store| components.kubelets.start(store, node))
    }

    /// A kubelet that starts admits its pods anew, so rules ignored during execution bite.
    pub fn restart_kubelet(&mut self, node: &str) -> Result<(), ApiError> {
        self.act(|components, store| components.kubelets.restart(store, node))
    }

    pub fn set_pressure(
        &mut self,
        node: &str,
        condition: Condition,
        on: bool,
    ) -> Result<(), ApiError> {
        self.act(|components, store| components.kubelets.set_pressure(store, node, condition, on))
    }

    /// Runs one round of the descheduler now. `None` without a policy.
    pub fn deschedule(&mut self) -> Option<&Round> {
        let round = self.act(|components, store| components.descheduler.run(store))?;
        self.logs.add_round(round);
        self.logs.rounds.last()
    }

    /// Starts a descheduler that has no pods anew, with the policy that it has.
    pub fn restart_descheduler(&mut self) {
        self.act(|components, store| components.descheduler.restart(store));
    }

    /// Keeps every node's verdict in this pod's decisions from now on, however large the cluster.
    /// The decisions themselves do not change.
    pub fn watch_pod(&mut self, pod: Option<Key>) {
        self.components.scheduler.watch_pod(pod);
    }

    pub fn set_quirk(&mut self, quirk: Feature, on: bool) {
        let old = self.store.release();
        let new = old.with(quirk, on);
        let switches = |feature| old.has(feature) != new.has(feature);
        self.act(|components, store| {
            store.set_release(new);
            if switches(Feature::SchedulerMissesCordons) {
                components.scheduler.restart(store.cluster()).report_to(store);
            }
            if switches(Feature::DaemonSetCountsExcludedNodes) {
                components.workloads.review_node_watchers(None, store);
            }
        });
    }

    /// Pods that are created from now on take lifelike times to start and, in a Job, to end.
    pub fn make_lifelike(&mut self) {
        self.store.is_lifelike = true;
    }

    /// The cluster is up. From now on a new pod or spec touches a workload, as a loss always does.
    pub fn note_set_up(&mut self) {
        self.store.note_set_up();
    }

    /// No workload counts as touched, until it is again.
    pub fn forget_uptimes(&mut self) {
        self.store.forget_uptimes();
    }

    /// Counts work that is done outside the loop, such as printing a table.
    pub fn charge(&mut self, work: usize) {
        self.store.charge(work);
    }

    /// Says in the report that something was ignored or assumed.
    pub fn notice(&mut self, message: String) {
        self.logs.notice(message);
    }
}
