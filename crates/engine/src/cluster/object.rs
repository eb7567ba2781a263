//! Stored objects other than pods.

use podyard_model::{Json, Kind, Labels, Millis, Parsed, Ref, View, Workload, obj};

/// Any stored object but a pod. Its `json` lacks the status that is computed on request.
#[derive(Clone, Debug)]
pub struct Object {
    pub id: Ref,
    pub json: Json,
    pub labels: Labels,
    pub owner: Option<Ref>,
    pub created: Millis,
    is_deleted: bool,
    /// Rises in the order of creation.
    pub serial: u64,
    /// What logic reads of it.
    pub view: View,
}

impl Object {
    pub(crate) fn parse(kind: Kind, json: Json, created: Millis, serial: u64) -> Parsed<Object> {
        let metadata = &json["metadata"];
        Ok(Object {
            id: Ref::new(kind, metadata["namespace"].text(), metadata["name"].text()),
            labels: Labels::of(&metadata["labels"]),
            owner: controller_of(metadata, metadata["namespace"].text()),
            is_deleted: metadata.has("deletionTimestamp"),
            view: View::parse(kind, &json)?,
            json,
            created,
            serial,
        })
    }

    pub fn name(&self) -> &str {
        &self.id.key.name
    }

    pub fn annotation(&self, key: &str) -> &Json {
        &self.json["metadata"]["annotations"][key]
    }

    pub fn generation(&self) -> i64 {
        self.json.at("metadata.generation").int().unwrap_or(1)
    }

    pub fn workload(&self) -> Option<&Workload> {
        self.view.workload()
    }

    pub fn replicas(&self) -> i64 {
        self.workload().map_or(0, |workload| workload.replicas)
    }

    /// Whether it is a ReplicaSet or a ReplicationController.
    pub(crate) fn is_replica_set(&self) -> bool {
        matches!(self.id.kind, Kind::ReplicaSet | Kind::ReplicationController)
    }

    /// A workload's pod template as it is stored, from which its pods are made.
    pub(crate) fn template_json(&self) -> &Json {
        self.json.at(self.id.kind.template_path())
    }

    pub(crate) fn has_controller(&self) -> bool {
        has_controller(&self.json["metadata"])
    }

    /// Whether it was deleted, and waits for something before it goes.
    pub(crate) fn is_terminating(&self) -> bool {
        self.is_deleted
    }

    /// The `ownerReferences` of what this object controls.
    pub(crate) fn as_owner(&self) -> Json {
        Json::list([obj! {
            "apiVersion" => self.id.kind.api_version(),
            "kind" => self.id.kind.name(),
            "name" => self.name(),
            "uid" => self.json.at("metadata.uid"),
            "controller" => true,
            "blockOwnerDeletion" => true,
        }])
    }
}

pub(super) fn controller_reference(metadata: &Json) -> Option<&Json> {
    metadata["ownerReferences"].items().iter().find(|reference| reference["controller"].is_true())
}

/// Owners are known by kind and name, since hand-written files have no matching UIDs.
pub(crate) fn controller_of(metadata: &Json, namespace: &str) -> Option<Ref> {
    let reference = controller_reference(metadata)?;
    Some(Ref::new(Kind::of(reference)?, namespace, reference["name"].text()))
}

/// Whether anything controls the object, be it of a kind that is not modelled.
pub(super) fn has_controller(metadata: &Json) -> bool {
    controller_reference(metadata).is_some()
}
