//! Replacing an object, within what the API server lets change.

use podyard_model::kinds::pod::check_pod_update;
use podyard_model::{Invalid, Json, Kind, Parsed, Ref, View};

use super::pods::{PodParts, Templates};
use super::{ApiError, Store, admission};
use crate::cluster::controller_of;

/// Metadata that the server owns.
const SERVER_FIELDS: [&str; 6] = [
    "uid",
    "creationTimestamp",
    "generation",
    "resourceVersion",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
];

/// Drops what a client has copied from a stored object, but for a node's status.
pub(crate) fn drop_server_fields(kind: Kind, json: &mut Json) {
    let metadata = json["metadata"].entries();
    if metadata.iter().any(|(field, _)| SERVER_FIELDS.contains(&field.as_str())) {
        keep_server_fields(&mut json["metadata"], &Json::Null);
    }
    if kind != Kind::Node {
        json.remove("status");
    }
}

fn keep_server_fields(metadata: &mut Json, old: &Json) {
    for field in SERVER_FIELDS {
        metadata.set(field, &old[field]);
    }
}

/// For an object that was deleted.
fn forbid_new_finalizers(old: &[Json], metadata: &Json) -> Parsed<()> {
    let added = metadata["finalizers"].items().iter().filter(|name| !old.contains(name));
    let added: Vec<String> = added.map(Json::to_string).collect();
    if added.is_empty() {
        return Ok(());
    }
    let why = format!(
        "no new finalizers can be added if the object is being deleted, found new finalizers \
         []string{{{}}}",
        added.join(", ")
    );
    Err(Invalid::forbidden(&why).within("metadata.finalizers"))
}

impl Store {
    /// What to store for a client's new version of an object other than a pod. `None` if nothing
    /// would change.
    pub fn admit_update(&self, id: &Ref, mut json: Json) -> Result<Option<Json>, ApiError> {
        let invalid = |cause| ApiError::invalid(id.kind, &id.key.name, cause);
        let old = self.cluster.object(id).ok_or_else(|| ApiError::NotFound(id.clone()))?;
        keep_server_fields(&mut json["metadata"], &old.json["metadata"]);
        if !self.takes_status(id, &json) {
            json.set("status", &old.json["status"]);
        }
        if json == old.json {
            return Ok(None);
        }
        if old.is_terminating() {
            forbid_new_finalizers(old.finalizers(), &json["metadata"]).map_err(invalid)?;
        }
        View::parse(id.kind, &json).map_err(invalid)?;
        id.kind.check_update(&old.json, &json).map_err(invalid)?;
        admission::check_change(&self.cluster, old, &json)
            .map_err(|denial| ApiError::forbidden(id.kind, &id.key.name, denial))?;
        let has_generation = old.json.at("metadata.generation").int().is_some();
        if has_generation && old.json["spec"] != json["spec"] {
            json.set("metadata.generation", old.generation().saturating_add(1));
        }
        Ok(Some(json))
    }

    /// A node's status is taken, since no real kubelet reports its size here. So is that of a
    /// DeploymentConfig which asks for a rollout by raising its version.
    fn takes_status(&self, id: &Ref, json: &Json) -> bool {
        let asks_for_rollout = id.kind == Kind::DeploymentConfig
            && json.at("status.latestVersion").int() > Some(self.cluster.latest_revision(id));
        id.kind == Kind::Node || asks_for_rollout
    }

    /// Stores a client's new version of a pod, and says whether anything changed.
    pub fn replace_pod(&mut self, id: &Ref, json: Json) -> Result<bool, ApiError> {
        let invalid = |cause| ApiError::invalid(Kind::Pod, &id.key.name, cause);
        let old = self.cluster.pod_named(&id.key).ok_or_else(|| ApiError::NotFound(id.clone()))?;
        let PodParts { template, mut metadata, node, .. } = PodParts::of(json);
        keep_server_fields(&mut metadata, &old.metadata);
        if old.is_terminating() {
            forbid_new_finalizers(old.finalizers(), &metadata).map_err(invalid)?;
        }
        let moves = node.as_ref() != self.cluster.node_name_of(old);
        check_pod_update(&old.spec().json, &template["spec"], moves).map_err(invalid)?;
        let template = Templates::default().parse(&template, self.release()).map_err(invalid)?;
        let is_same = template.labels == *old.labels()
            && template.annotations.entries() == old.template.annotations.entries()
            && template.spec.json == old.spec().json
            && metadata.entries() == old.metadata.entries();
        if is_same {
            return Ok(false);
        }
        admission::check_pod_change(&self.cluster, old, &template)
            .map_err(|denial| ApiError::forbidden(Kind::Pod, &id.key.name, denial))?;
        self.update_pod(old.id, |pod| {
            pod.owner = controller_of(&metadata, &id.key.namespace);
            pod.template = template;
            pod.metadata = metadata;
        });
        Ok(true)
    }
}
