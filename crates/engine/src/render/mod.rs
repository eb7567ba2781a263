//! Objects as `kubectl get -o json` gives them. Status is computed when someone asks.
//!
//! A workload's status comes from its controller.

pub(crate) mod namespace;
mod pod;
mod pod_rows;

use podyard_model::{Json, Kind, Millis, obj};

pub(crate) use self::pod::pod;
pub use self::pod_rows::PodRows;
use crate::Object;
use crate::clock::Clock;
use crate::controllers::Workloads;
use crate::store::Store;

pub(crate) fn object(object: &Object, workloads: &Workloads, store: &Store) -> Json {
    let mut json = object.json.clone();
    if object.id.kind.is_workload() {
        json.set("status", workloads.status(object, store));
    } else if object.id.kind == Kind::PodDisruptionBudget {
        json.set("status", budget_status(object, store));
    } else if object.id.kind == Kind::Namespace && object.is_terminating() {
        json.set("status.conditions", namespace::conditions(object, store));
    } else if object.id.kind == Kind::ResourceQuota {
        let used = store.cluster().quota_used(object);
        json.set("status", obj! {"hard" => object.json.at("spec.hard"), "used" => used});
    }
    json
}

fn budget_status(object: &Object, store: &Store) -> Json {
    let status = store.cluster().budget_status(object);
    let allows_disruption = status.allowed > 0;
    let reason = match &status.failure {
        Some(_) => "SyncFailed",
        None if allows_disruption => "SufficientPods",
        None => "InsufficientPods",
    };
    let condition = Condition::new("DisruptionAllowed", allows_disruption, object.created);
    let mut condition = condition.because(reason, "").to_json(store.clock());
    condition.set("message", status.failure.unwrap_or_default());
    condition.set("observedGeneration", object.generation());
    obj! {
        "conditions" => vec![condition],
        "observedGeneration" => object.generation(),
        "currentHealthy" => status.healthy,
        "desiredHealthy" => status.desired,
        "disruptionsAllowed" => status.allowed,
        "expectedPods" => status.expected,
    }
}

/// An item of `status.conditions`.
pub(crate) struct Condition<'a> {
    kind: &'a str,
    holds: bool,
    since: Millis,
    reason: Option<&'a str>,
    message: Option<&'a str>,
}

impl<'a> Condition<'a> {
    pub fn new(kind: &'a str, holds: bool, since: Millis) -> Self {
        Condition { kind, holds, since, reason: None, message: None }
    }

    /// An empty message is left out.
    pub fn because(self, reason: &'a str, message: &'a str) -> Self {
        let message = if message.is_empty() { None } else { Some(message) };
        Condition { reason: Some(reason), message, ..self }
    }

    pub fn to_json(&self, clock: Clock) -> Json {
        obj! {
            "type" => self.kind,
            "status" => if self.holds { "True" } else { "False" },
            "lastTransitionTime" => clock.timestamp(self.since),
            "reason" => self.reason,
            "message" => self.message,
        }
    }
}

/// The API leaves out most counters when they are zero.
pub(crate) fn unless_zero(count: i64) -> Option<i64> {
    if count == 0 { None } else { Some(count) }
}

pub(crate) fn unless_empty(items: Vec<Json>) -> Option<Vec<Json>> {
    if items.is_empty() { None } else { Some(items) }
}
