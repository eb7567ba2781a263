//! ReplicaSets and ReplicationControllers: as many active pods as `replicas` says.

use podyard_model::{Feature, Json, Kind, Ref, obj};

use super::Wrote;
use super::workloads::{
    Adoption, Controller, Instance, Ranking, ScaleDown, StatusContext, SyncContext, Update,
};
use crate::Object;
use crate::render::{Condition, unless_zero};

#[derive(Clone, Debug, Default)]
pub(super) struct ReplicaSetController {
    scale_down: ScaleDown,
}

impl Controller for ReplicaSetController {
    fn adopt(&self, adoption: &mut Adoption) {
        adoption.claim_pods(|pod| !pod.has_ended());
    }

    fn review(&mut self, _cx: &mut SyncContext) {}

    fn sync(&mut self, cx: &mut SyncContext) -> Wrote {
        let surplus = cx.family().size() - cx.workload.replicas;
        if surplus < 0 {
            return cx.create_pod(cx.object.template_json(), Instance::Replica);
        }
        cx.forget_vacancies();
        if surplus == 0 {
            return false;
        }
        match self.scale_down.next(surplus, Ranking::Replicas, cx) {
            Some(pod) => cx.delete_pod(pod),
            None => false,
        }
    }

    fn status(&self, cx: &StatusContext) -> Json {
        let family = cx.family();
        obj! {
            "replicas" => family.size(),
            "fullyLabeledReplicas" => unless_zero(family.size()),
            "readyReplicas" => unless_zero(family.ready),
            "availableReplicas" => unless_zero(family.available),
            "terminatingReplicas" => terminating_replicas([&cx.object.id], cx),
            "conditions" => replica_failure(&cx.object.id, cx).map(|failure| vec![failure]),
            "observedGeneration" => cx.object.generation(),
        }
    }

    fn update(&self, _cx: &StatusContext) -> Option<Update> {
        None
    }

    /// A rollout scales its sets many times, and none of that changes whose pods are whose.
    fn object_edited(&mut self, old: &Object, new: &Object) -> bool {
        self.scale_down.owner_edited();
        old.workload().map(|old| &old.selector) != new.workload().map(|new| &new.selector)
    }
}

/// The condition of a set whose pods are refused.
pub(super) fn replica_failure(set: &Ref, cx: &StatusContext) -> Option<Json> {
    let refusal = cx.refusal_of(set)?;
    let condition = Condition::new("ReplicaFailure", true, refusal.since);
    Some(condition.because("FailedCreate", &refusal.error.to_string()).to_json(cx.store.clock()))
}

/// `None` where the status has no such field.
pub(super) fn terminating_replicas<'a>(
    sets: impl IntoIterator<Item = &'a Ref>,
    cx: &StatusContext,
) -> Option<i64> {
    let has_field = matches!(cx.object.id.kind, Kind::Deployment | Kind::ReplicaSet)
        && cx.store.release().has(Feature::TerminatingReplicas);
    let of_set = |set| cx.cluster().family(set).terminating.len() as i64;
    has_field.then(|| sets.into_iter().map(of_set).sum())
}
