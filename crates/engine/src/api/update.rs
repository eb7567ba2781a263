//! Replacing an object, within what the API server lets change.

use podyard_model::{Invalid, Json, Kind, Parsed, Ref};

use super::pods::{Templates, split};
use crate::cluster::controller_of;
use crate::{ApiError, Object, World};

/// Metadata that the server owns.
const SERVER_FIELDS: [&str; 6] = [
    "uid",
    "creationTimestamp",
    "generation",
    "resourceVersion",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
];

impl World {
    /// Creates an object for a client. What was copied from a stored one is dropped, but for a node's status.
    pub fn create_afresh(&mut self, kind: Kind, mut json: Json) -> Result<Ref, ApiError> {
        if json["metadata"]
            .entries()
            .iter()
            .any(|(field, _)| SERVER_FIELDS.contains(&field.as_str()))
        {
            keep_server_fields(&mut json["metadata"], &Json::Null);
        }
        if kind != Kind::Node {
            json.remove("status");
        }
        self.create(kind, json)
    }

    /// Stores a new version of an object, and says whether anything changed.
    ///
    /// A node's status is taken too, since no real kubelet reports its size here.
    pub fn replace(&mut self, kind: Kind, json: Json) -> Result<bool, ApiError> {
        let mut json = self.normalized(kind, json)?;
        let id =
            Ref::new(kind, json.at("metadata.namespace").text(), json.at("metadata.name").text());
        let invalid = |cause| ApiError::invalid(kind, &id.key.name, cause);
        if kind == Kind::Pod {
            return self.replace_pod(&id, json);
        }
        let old = self.cluster.object(&id).ok_or_else(|| ApiError::NotFound(id.clone()))?.clone();
        keep_server_fields(&mut json["metadata"], &old.json["metadata"]);
        let asks_for_rollout = kind == Kind::DeploymentConfig
            && json.at("status.latestVersion").int() > Some(self.latest_revision(&id));
        if kind != Kind::Node && !asks_for_rollout {
            json.set("status", &old.json["status"]);
        }
        if json == old.json {
            return Ok(false);
        }
        Object::parse_body(kind, &json)
            .and_then(|_| check_immutable(kind, &old.json, &json))
            .map_err(invalid)?;
        if old.json.at("metadata.generation").int().is_some() && old.json["spec"] != json["spec"] {
            json.set("metadata.generation", old.generation().saturating_add(1));
        }
        let mut notices = Vec::new();
        self.store(kind, json, &mut notices).map_err(invalid)?;
        self.pass_on(id.to_string(), notices);
        Ok(true)
    }

    fn replace_pod(&mut self, id: &Ref, json: Json) -> Result<bool, ApiError> {
        let old =
            self.cluster.pod_named(&id.key).ok_or_else(|| ApiError::NotFound(id.clone()))?.clone();
        let invalid = |cause| ApiError::invalid(Kind::Pod, &id.key.name, cause);
        let moves =
            json.at("spec.nodeName").some_name().as_ref() != self.cluster.node_name_of(&old);
        let (shared, mut metadata) = split(json);
        keep_server_fields(&mut metadata, &old.metadata);
        check_pod_update(&old.spec().json, &shared["spec"], moves).map_err(invalid)?;
        let template = Templates::default().parse(&shared).map_err(invalid)?;
        let is_same = template.labels == *old.labels()
            && template.annotations.entries() == old.template.annotations.entries()
            && template.spec.json == old.spec().json
            && metadata.entries() == old.metadata.entries();
        if !is_same {
            self.update_pod(old.id, |pod| {
                pod.owner = controller_of(&metadata, &id.key.namespace);
                (pod.template, pod.metadata) = (template, metadata);
            });
        }
        Ok(!is_same)
    }
}

fn keep_server_fields(metadata: &mut Json, old: &Json) {
    SERVER_FIELDS.iter().for_each(|field| metadata.set(field, &old[*field]));
}

fn check_immutable(kind: Kind, old: &Json, new: &Json) -> Parsed<()> {
    if kind == Kind::Job && old.at("spec.completions") != new.at("spec.completions") {
        if old.at("spec.completionMode").text() != "Indexed" {
            return new.invalid("spec.completions", "field is immutable");
        }
        if new.at("spec.completions") != new.at("spec.parallelism") {
            return new.invalid(
                "spec.completions",
                "can only be modified in tandem with spec.parallelism",
            );
        }
    }
    let strategy = new.at("spec.strategy");
    if strategy["type"].text() == "Recreate" && strategy.has("rollingUpdate") {
        let why = "Forbidden: may not be specified when strategy `type` is 'Recreate'";
        return Err(Invalid::new(why).within("spec.strategy.rollingUpdate"));
    }
    let fixed: &[&str] = match kind {
        Kind::Deployment | Kind::ReplicaSet | Kind::DaemonSet => &["spec.selector"],
        Kind::Job if old.at("spec.suspend").is_true() => &["spec.selector"],
        Kind::Job => &["spec.selector", "spec.template", "spec.completionMode"],
        Kind::PriorityClass => &["value", "preemptionPolicy"],
        Kind::StorageClass => &["provisioner", "volumeBindingMode"],
        Kind::PersistentVolumeClaim => &["spec.accessModes", "spec.selector", "spec.volumeMode"],
        Kind::StatefulSet => &[
            "spec.selector",
            "spec.serviceName",
            "spec.podManagementPolicy",
            "spec.volumeClaimTemplates",
        ],
        _ => &[],
    };
    match fixed.iter().find(|path| old.at(path) != new.at(path)) {
        None => Ok(()),
        Some(_) if kind == Kind::StatefulSet => Err(Invalid::new(
            "Forbidden: updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', \
             'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and \
             'minReadySeconds' are forbidden",
        )
        .within("spec")),
        Some(path) => new.invalid(path, "field is immutable"),
    }
}

fn check_pod_update(old: &Json, new: &Json, moves: bool) -> Parsed<()> {
    let forbid =
        |path: &str, why: &str| Err(Invalid::new(format!("Forbidden: {why}")).within(path));
    let is_gated = !old["schedulingGates"].is_empty();
    let without_seconds = |toleration: &Json| {
        let mut toleration = toleration.clone();
        toleration.remove("tolerationSeconds");
        toleration
    };
    let kept: Vec<Json> = new["tolerations"].items().iter().map(without_seconds).collect();
    if old["tolerations"]
        .items()
        .iter()
        .any(|toleration| !kept.contains(&without_seconds(toleration)))
    {
        return forbid(
            "spec.tolerations",
            "existing toleration can not be modified except its tolerationSeconds",
        );
    }
    if new["schedulingGates"]
        .items()
        .iter()
        .any(|gate| !old["schedulingGates"].items().contains(gate))
    {
        return forbid(
            "spec.schedulingGates",
            "only deletion is allowed, but found new scheduling gate",
        );
    }
    let fixed_part = |spec: &Json| {
        let mut spec = spec.clone();
        for field in [
            "tolerations",
            "schedulingGates",
            "activeDeadlineSeconds",
            "terminationGracePeriodSeconds",
        ] {
            spec.remove(field);
        }
        for field in ["nodeSelector", "affinity"].into_iter().filter(|_| is_gated) {
            spec.remove(field);
        }
        for list in ["containers", "initContainers"] {
            spec.each_mut(list).iter_mut().for_each(|container| _ = container.remove("image"));
        }
        spec
    };
    if moves || fixed_part(old) != fixed_part(new) {
        return forbid(
            "spec",
            "pod updates may not change fields other than `spec.containers[*].image`,\
             `spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions \
             to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it \
             was previously negative)",
        );
    }
    Ok(())
}
