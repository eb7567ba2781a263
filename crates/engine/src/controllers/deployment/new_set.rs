//! Making the set for a revision, and keeping the new set's number the highest.

use podyard_model::{Json, Kind, obj};

use super::scaling::{annotate_size, announce_scaling};
use super::sets::Sets;
use crate::Object;
use crate::cluster::revisions::{CHANGE_CAUSE, CONFIG_NAME, CONFIG_VERSION, HASH_LABEL, REVISION};
use crate::controllers::Wrote;
use crate::controllers::workloads::{SyncContext, free_hash};

/// Revisions stop where annotations do, or the controller would write a number that it cannot read
/// back.
const LAST_REVISION: i64 = i32::MAX as i64;

fn next_revision(revision: i64) -> i64 {
    (revision + 1).min(LAST_REVISION)
}

/// An owner's set for one revision.
pub(super) struct SetPlan<'a> {
    pub owner: &'a Object,
    pub template: Json,
    pub revision: i64,
    /// What follows the owner's name: a Deployment's template hash, or else the revision.
    pub tag: &'a str,
    pub replicas: i64,
}

pub(super) fn set_kind(owner: &Object) -> Kind {
    if owner.id.kind == Kind::Deployment { Kind::ReplicaSet } else { Kind::ReplicationController }
}

impl SetPlan<'_> {
    pub fn manifest(self) -> Json {
        let SetPlan { owner, mut template, revision, tag, replicas } = self;
        let name = format!("{}-{tag}", owner.name());
        let mut metadata = obj! {"name" => &name, "ownerReferences" => owner.as_owner()};
        let mut selector = owner.json.at("spec.selector").clone();
        let revision = revision.to_string();
        if owner.id.kind == Kind::Deployment {
            selector["matchLabels"][HASH_LABEL] = tag.into();
            template.at_mut("metadata.labels")[HASH_LABEL] = tag.into();
            metadata.set("labels", template.at("metadata.labels"));
            metadata.set("annotations", obj! {REVISION => revision});
        } else {
            let own = obj! {"deployment" => &name, "deploymentconfig" => owner.name()};
            selector.extend(&own);
            template.at_mut("metadata.labels").extend(&own);
            metadata.set("labels", owner.labels.to_json());
            metadata["labels"][CONFIG_NAME] = owner.name().into();
            let annotations = obj! {CONFIG_NAME => owner.name(), CONFIG_VERSION => revision};
            metadata.set("annotations", annotations);
        }
        let spec = obj! {
            "replicas" => replicas,
            "selector" => selector,
            "template" => template,
            "minReadySeconds" => owner.json.at("spec.minReadySeconds"),
        };
        obj! {"metadata" => metadata, "spec" => spec}
    }
}

pub(super) fn create(sets: &Sets, replicas: i64, cx: &mut SyncContext) -> Wrote {
    let owner = cx.object;
    let kind = set_kind(owner);
    let asked = owner.view.deployment_config().map_or(0, |config| config.latest_version);
    let revision = next_revision(sets.latest_revision()).max(asked.min(LAST_REVISION));
    let tag = if kind == Kind::ReplicaSet {
        free_hash(owner, kind, revision, cx.store)
    } else {
        revision.to_string()
    };
    let template = owner.template_json().clone();
    let mut json = SetPlan { owner, template, revision, tag: &tag, replicas }.manifest();
    copy_change_cause(&mut json, owner);
    annotate_size(&mut json, owner);
    let Some(set) = cx.create_child(kind, json) else { return false };
    if kind == Kind::ReplicationController {
        let name = &set.key.name;
        let message =
            format!("Created new replication controller \"{name}\" for version {revision}");
        cx.event("DeploymentCreated", message);
    } else if replicas > 0 {
        announce_scaling(&set, None, replicas, cx);
    }
    true
}

/// The ReplicaSet with the owner's template is the latest revision, whatever it was before.
pub(super) fn refresh(sets: &Sets, cx: &mut SyncContext) -> Wrote {
    let owner = cx.object;
    let Some(new) = sets.new.as_ref().filter(|new| new.id.kind == Kind::ReplicaSet) else {
        return false;
    };
    let latest_old = sets.old.iter().map(|set| set.revision()).max().unwrap_or(0);
    let revision = new.revision().max(next_revision(latest_old));
    let number = |json: &mut Json| {
        json.at_mut("metadata.annotations")[REVISION] = revision.to_string().into();
    };
    let min_ready = owner.json.at("spec.minReadySeconds");
    let cause = owner.annotation(CHANGE_CAUSE);
    let set_is_stale = revision != new.revision()
        || min_ready != new.json.at("spec.minReadySeconds")
        || (!cause.is_null() && cause != new.annotation(CHANGE_CAUSE));
    if set_is_stale {
        cx.store.edit(&new.id, |json| {
            json.set("spec.minReadySeconds", min_ready);
            number(json);
            copy_change_cause(json, owner);
        });
    }
    let owner_is_stale = owner.number_in(REVISION) != Some(revision);
    if owner_is_stale {
        cx.store.edit(&owner.id, number);
    }
    set_is_stale || owner_is_stale
}

fn copy_change_cause(set: &mut Json, owner: &Object) {
    let cause = obj! {CHANGE_CAUSE => owner.annotation(CHANGE_CAUSE)};
    set.at_mut("metadata.annotations").extend(&cause);
}
