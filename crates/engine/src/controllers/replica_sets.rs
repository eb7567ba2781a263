//! The sets that a Deployment or DeploymentConfig owns: finding, creating and scaling them.

use std::sync::Arc;

use podyard_model::{Json, Kind, Order, Ref, Workload, obj};

use super::{Headway, Wrote, source};
use crate::{Object, World};

pub(super) const HASH_LABEL: &str = "pod-template-hash";
pub(super) const CONFIG_NAME: &str = "openshift.io/deployment-config.name";
pub(super) const PHASE: &str = "openshift.io/deployment.phase";
const CONFIG_VERSION: &str = "openshift.io/deployment-config.latest-version";
const CONFIG_ANNOTATIONS: [&str; 3] = [CONFIG_NAME, CONFIG_VERSION, "openshift.io/deployment.name"];
const CONFIG_LABELS: [&str; 2] = ["deployment", "deploymentconfig"];
const REVISION: &str = "deployment.kubernetes.io/revision";
pub(super) const DESIRED_REPLICAS: &str = "deployment.kubernetes.io/desired-replicas";
pub(super) const MAX_REPLICAS: &str = "deployment.kubernetes.io/max-replicas";

pub(crate) struct Sets {
    /// The set with the owner's template, if there is one yet.
    pub new: Option<Arc<Object>>,
    /// Oldest first.
    pub old: Vec<Arc<Object>>,
}

impl Sets {
    pub fn all(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.old.iter().chain(&self.new)
    }

    /// The replicas that the sets ask for.
    pub fn asked(&self) -> i64 {
        self.all().map(|set| set.replicas()).sum()
    }

    pub(super) fn latest_revision(&self) -> i64 {
        self.all().map(|set| revision_of(set)).max().unwrap_or(0)
    }
}

pub(super) fn number_in(set: &Object, annotation: &str) -> Option<i64> {
    set.annotation(annotation).text().parse::<i32>().ok().map(i64::from)
}

pub(super) fn revision_of(set: &Object) -> i64 {
    number_in(set, if set.id.kind == Kind::ReplicaSet { REVISION } else { CONFIG_VERSION })
        .unwrap_or(0)
}

/// It stops where `number_in` does, or the controller would write a number that it cannot read back.
fn next_revision(revision: i64) -> i64 {
    (revision + 1).min(i32::MAX.into())
}

/// The labels and annotations that a controller adds to a template for each revision.
fn added_keys(object: &Object) -> [(&'static str, &'static [&'static str]); 2] {
    match object.id.kind {
        Kind::Deployment | Kind::ReplicaSet => [("labels", &[HASH_LABEL]), ("annotations", &[])],
        _ => [("labels", &CONFIG_LABELS), ("annotations", &CONFIG_ANNOTATIONS)],
    }
}

/// Whether the two have the same `plain_template`. Every sync asks, so it makes no copies.
fn has_template_of(set: &Object, owner: &Object) -> bool {
    let [ours, theirs] = [set, owner].map(|object| &object.json["spec"]["template"]);
    ours["spec"] == theirs["spec"]
        && added_keys(owner).into_iter().all(|(field, added)| {
            let [ours, theirs] = [ours, theirs].map(|template| {
                template["metadata"][field]
                    .entries()
                    .iter()
                    .filter(move |(key, _)| !added.contains(&key.as_str()))
            });
            ours.eq(theirs)
        })
}

/// A template without what its controller adds for each revision.
pub(super) fn plain_template(object: &Object) -> Json {
    let mut template = object.json.at("spec.template").clone();

    let mut metadata = Json::Null;
    for (field, keys) in added_keys(object) {
        let mut map = template["metadata"][field].clone();
        keys.iter().for_each(|key| _ = map.remove(key));
        metadata.set(field, Some(map).filter(|map| !map.is_empty()));
    }
    template.set("metadata", metadata);
    template
}

/// How far a rollout may go above and below `replicas`.
pub(crate) fn fenceposts(workload: &Workload) -> (i64, i64) {
    let (surge, unavailable) = (
        workload.max_surge.rounded_up(workload.replicas),
        workload.max_unavailable.rounded_down(workload.replicas),
    );
    match (workload.is_rolling, surge, unavailable) {
        (false, ..) => (0, 0),
        (_, 0, 0) => (0, workload.replicas.min(1)),
        _ => (surge, unavailable.min(workload.replicas)),
    }
}

impl World {
    pub(crate) fn sets_of(&self, owner: &Object) -> Sets {
        let children = self.cluster.children(&owner.id).filter(|child| {
            matches!(child.id.kind, Kind::ReplicaSet | Kind::ReplicationController)
        });
        let mut old: Vec<_> = children.cloned().collect();
        old.order_by_key(|set| (set.created, set.serial));
        let matches = |set: &Object| has_template_of(set, owner);
        let latest = |wanted: &dyn Fn(&Object) -> bool| {
            (0..old.len())
                .filter(|place| wanted(&old[*place]))
                .max_by_key(|place| revision_of(&old[*place]))
        };
        let place = if owner.id.kind == Kind::Deployment {
            latest(&matches)
        } else {
            // A DeploymentConfig never reuses a controller, and falls back on the last that did not fail.
            let triggers = owner.json.at("spec.triggers").items();
            let follows_template =
                triggers.iter().any(|trigger| trigger["type"].text() == "ConfigChange");
            let asked = owner.json.at("status.latestVersion").int().unwrap_or(0);
            let is_current = |place: &usize| {
                revision_of(&old[*place]) >= asked && (!follows_template || matches(&old[*place]))
            };
            let last = latest(&|_| true).filter(is_current);
            last.and_then(|last| {
                latest(&|set| set.annotation(PHASE).text() != "Failed").or(Some(last))
            })
        };
        Sets { new: place.map(|place| old.remove(place)), old }
    }

    /// The manifest of an owner's set for one revision. `tag` is a Deployment's template hash.
    pub(super) fn set_manifest(
        owner: &Object,
        mut template: Json,
        revision: i64,
        tag: &str,
        replicas: i64,
    ) -> (Kind, Json) {
        let name = format!("{}-{tag}", owner.name());
        let mut selector = owner.json.at("spec.selector").clone();
        let (kind, labels, annotations) = if owner.id.kind == Kind::Deployment {
            selector["matchLabels"][HASH_LABEL] = tag.into();
            template.at_mut("metadata.labels")[HASH_LABEL] = tag.into();
            (
                Kind::ReplicaSet,
                template.at("metadata.labels").clone(),
                obj! {REVISION => revision.to_string()},
            )
        } else {
            let own = obj! {CONFIG_LABELS[0] => &name, CONFIG_LABELS[1] => owner.name()};
            selector.extend(&own);
            template.at_mut("metadata.labels").extend(&own);
            let annotations =
                obj! {CONFIG_NAME => owner.name(), CONFIG_VERSION => revision.to_string()};
            let mut labels = owner.labels.to_json();
            labels[CONFIG_NAME] = owner.name().into();
            (Kind::ReplicationController, labels, annotations)
        };
        let metadata = obj! {"name" => name, "labels" => labels, "annotations" => annotations, "ownerReferences" => owner.as_owner()};
        let spec = obj! {
            "replicas" => replicas, "selector" => selector, "template" => template,
            "minReadySeconds" => owner.json.at("spec.minReadySeconds"),
        };
        (kind, obj! {"metadata" => metadata, "spec" => spec})
    }

    pub(super) fn create_set(
        &mut self,
        owner: &Object,
        workload: &Workload,
        sets: &Sets,
        replicas: i64,
    ) -> Wrote {
        let asked = owner.json.at("status.latestVersion").int().unwrap_or(0).min(i32::MAX.into());
        let revision = next_revision(sets.latest_revision()).max(asked);
        let tag = match owner.id.kind {
            Kind::Deployment => self.template_hash(owner, Kind::ReplicaSet, revision),
            _ => revision.to_string(),
        };
        let (kind, mut json) = World::set_manifest(
            owner,
            owner.json.at("spec.template").clone(),
            revision,
            &tag,
            replicas,
        );
        annotate(&mut json, owner, workload);
        let Some(set) = self.create_child(owner, kind, json) else { return false };
        self.note_headway(&owner.id, Headway::Created);
        if kind == Kind::ReplicationController {
            let message = format!(
                "Created new replication controller \"{}\" for version {revision}",
                set.key.name
            );
            self.event(owner.id.clone(), source(owner.id.kind), "DeploymentCreated", message);
        } else if replicas > 0 {
            self.announce_scaling(&owner.id, &set, 0, replicas);
        }
        true
    }

    /// The set with the owner's template is the latest revision, whatever it was before.
    pub(super) fn refresh_new_set(&mut self, owner: &Object, sets: &Sets) -> Wrote {
        let Some(new) = sets.new.as_ref().filter(|new| new.id.kind == Kind::ReplicaSet) else {
            return false;
        };
        let revision = revision_of(new)
            .max(next_revision(sets.old.iter().map(|set| revision_of(set)).max().unwrap_or(0)));
        let cause = owner.annotation(super::revisions::CHANGE_CAUSE);
        let is_stale = revision != revision_of(new)
            || new.json.at("spec.minReadySeconds") != owner.json.at("spec.minReadySeconds")
            || !cause.is_null() && cause != new.annotation(super::revisions::CHANGE_CAUSE);
        if is_stale {
            self.edit(&new.id, |json| {
                json.set("spec.minReadySeconds", owner.json.at("spec.minReadySeconds"));
                json.at_mut("metadata.annotations").extend(&obj! {REVISION => revision.to_string(), super::revisions::CHANGE_CAUSE => cause});
            });
        }
        if number_in(owner, REVISION) != Some(revision) {
            self.edit(&owner.id, |json| {
                json.at_mut("metadata.annotations")[REVISION] = revision.to_string().into()
            });
            return true;
        }
        is_stale
    }

    pub(super) fn scale_set(
        &mut self,
        owner: &Object,
        workload: &Workload,
        set: &Object,
        replicas: i64,
    ) -> Wrote {
        self.edit(&set.id, |json| {
            json.set("spec.replicas", replicas);
            annotate_sizes(json, owner, workload);
        });
        if replicas != set.replicas() {
            self.announce_scaling(&owner.id, &set.id, set.replicas(), replicas);
        }
        self.cluster.object(&set.id).is_some_and(|edited| edited.json != set.json)
    }

    fn announce_scaling(&mut self, owner: &Ref, set: &Ref, from: i64, to: i64) {
        let (name, direction) = (&set.key.name, if to > from { "up" } else { "down" });
        let (reason, message) = match set.kind {
            Kind::ReplicaSet => (
                "ScalingReplicaSet",
                format!("Scaled {direction} replica set {name} from {from} to {to}"),
            ),
            _ => (
                "ReplicationControllerScaled",
                format!("Scaled replication controller \"{name}\" from {from} to {to}"),
            ),
        };
        self.event(owner.clone(), source(owner.kind), reason, message);
    }
}

fn annotate(set: &mut Json, owner: &Object, workload: &Workload) {
    let cause = super::revisions::CHANGE_CAUSE;
    set.at_mut("metadata.annotations").extend(&obj! {cause => owner.annotation(cause)});
    annotate_sizes(set, owner, workload);
}

/// A set remembers its owner's size, by which the controller tells scaling from rolling.
fn annotate_sizes(set: &mut Json, owner: &Object, workload: &Workload) {
    if owner.id.kind == Kind::Deployment {
        let most = workload.replicas + fenceposts(workload).0;
        set.at_mut("metadata.annotations").extend(&obj! {DESIRED_REPLICAS => workload.replicas.to_string(), MAX_REPLICAS => most.to_string()});
    }
}
