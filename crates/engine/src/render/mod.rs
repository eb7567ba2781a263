//! Objects as `kubectl get -o json` gives them. Status is computed here, when someone asks.

mod pod;
mod workload;

use podyard_model::{Json, Kind, Millis, Ref, obj};

use crate::{Object, World};

impl World {
    pub fn get(&self, id: &Ref) -> Option<Json> {
        match id.kind {
            Kind::Pod => self.cluster.pod_named(&id.key).map(|pod| self.render_pod(pod)),
            _ => self.cluster.object(id).map(|object| self.render_object(object)),
        }
    }

    pub fn render_object(&self, object: &Object) -> Json {
        let status = match object.id.kind {
            Kind::PodDisruptionBudget => self.budget_json(object),
            Kind::ResourceQuota => {
                obj! {"hard" => object.json.at("spec.hard"), "used" => self.cluster.quota_used(object)}
            }
            kind if kind.is_workload() => self.workload_status(object),
            _ => return object.json.clone(),
        };
        let mut json = object.json.clone();
        json.set("status", status);
        json
    }

    fn budget_json(&self, object: &Object) -> Json {
        let status = self.cluster.budget_status(object);
        let reason = match &status.failure {
            Some(_) => "SyncFailed",
            None if status.allowed > 0 => "SufficientPods",
            None => "InsufficientPods",
        };
        let mut condition = self.condition("DisruptionAllowed", status.allowed > 0, object.created);
        condition.extend(&obj! {"reason" => reason, "message" => status.failure.unwrap_or_default(), "observedGeneration" => object.generation()});
        obj! {
            "conditions" => vec![condition], "observedGeneration" => object.generation(),
            "currentHealthy" => status.healthy, "desiredHealthy" => status.desired,
            "disruptionsAllowed" => status.allowed, "expectedPods" => status.expected,
        }
    }

    fn condition(&self, kind: &str, holds: bool, since: Millis) -> Json {
        obj! {"type" => kind, "status" => if holds { "True" } else { "False" }, "lastTransitionTime" => self.timestamp(since)}
    }

    fn explained(
        &self,
        kind: &str,
        holds: bool,
        since: Millis,
        reason: &str,
        message: &str,
    ) -> Json {
        let mut condition = self.condition(kind, holds, since);
        condition.extend(&obj! {"reason" => reason, "message" => Some(message).filter(|message| !message.is_empty())});
        condition
    }
}
