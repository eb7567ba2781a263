//! The versions that a workload's template has had.

use podyard_model::{Json, Kind, Name, Order, Ref, SortedSet, obj};

use super::replica_sets::{plain_template, revision_of};
use crate::{Object, Pod, World};

pub(super) const CHANGE_CAUSE: &str = "kubernetes.io/change-cause";
pub(super) const GENERATION_LABEL: &str = "pod-template-generation";
pub(super) const REVISION_LABEL: &str = "controller-revision-hash";

#[derive(Clone, Debug)]
pub struct Revision {
    pub number: i64,
    pub template: Json,
    pub change_cause: Option<Name>,
    /// The ReplicaSet, ReplicationController or ControllerRevision that keeps it.
    pub object: Ref,
}

/// A DaemonSet's or StatefulSet's revisions, each by the label that its pods carry.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    pub latest: Name,
    /// The last one that a StatefulSet rolled out whole.
    pub current: Name,
    /// The one that pods with no label have, as in a file written by hand.
    first: Name,
    /// A new DaemonSet still has its first template. Upstream then takes any pod of a first
    /// template for up to date, even one that it adopted from a predecessor.
    is_first_generation: bool,
}

impl History {
    pub fn of<'a>(&'a self, pod: &'a Pod) -> &'a Name {
        pod.labels().get(REVISION_LABEL).unwrap_or(&self.first)
    }

    pub fn is_updated(&self, pod: &Pod) -> bool {
        *self.of(pod) == self.latest
            || self.is_first_generation
                && pod.labels().get(GENERATION_LABEL).is_some_and(|number| number == "1")
    }
}

pub(super) fn template_in(revision: &Object) -> Json {
    let mut template = revision.json.at("data.spec.template").clone();
    template.remove("$patch");
    template
}

/// Whether two templates make the same pods.
pub(super) fn is_same_template(a: &Json, b: &Json) -> bool {
    a["spec"] == b["spec"]
        && ["metadata.labels", "metadata.annotations"]
            .iter()
            .all(|path| a.at(path).entries() == b.at(path).entries())
}

/// A StatefulSet labels its pods with the revision's whole name, a DaemonSet with the hash alone.
pub(super) fn label_of(owner: &Object, revision: &str) -> Name {
    let hash = revision.strip_prefix(owner.name()).and_then(|rest| rest.strip_prefix('-'));
    hash.filter(|_| owner.id.kind == Kind::DaemonSet).unwrap_or(revision).into()
}

impl World {
    /// Oldest first.
    pub fn revisions(&self, owner: &Ref) -> Vec<Revision> {
        let revisions = self.cluster.children(owner).filter_map(|child| {
            let (number, template) = match child.id.kind {
                Kind::ControllerRevision => {
                    (child.json["revision"].int().unwrap_or(0), template_in(child))
                }
                Kind::ReplicaSet | Kind::ReplicationController => {
                    (revision_of(child), plain_template(child))
                }
                _ => return None,
            };
            Some(Revision {
                number,
                template,
                change_cause: child.annotation(CHANGE_CAUSE).some_name(),
                object: child.id.clone(),
            })
        });
        let mut revisions: Vec<Revision> = revisions.collect();
        revisions.order_by_key(|revision| revision.number);
        revisions
    }

    pub fn latest_revision(&self, owner: &Ref) -> i64 {
        self.revisions(owner).last().map_or(0, |revision| revision.number)
    }

    /// Keyed on the revision's number and not on the template, so that neither a new default nor
    /// redacting a link renames pods.
    pub(super) fn template_hash(&self, owner: &Object, kind: Kind, revision: i64) -> String {
        let chance =
            self.chance.text(&owner.id.key.namespace).text(owner.name()).number(revision as u64);
        let is_free = |hash: &String| {
            self.cluster
                .find(kind, &owner.id.key.namespace, &format!("{}-{hash}", owner.name()))
                .is_none()
        };
        (0..)
            .map(|collisions| chance.number(collisions).suffix(10))
            .find(is_free)
            .unwrap_or_default()
    }

    /// Makes sure that the latest ControllerRevision holds the owner's template.
    pub(super) fn record_revision(&mut self, owner: &Object) {
        let revisions = self.revisions(&owner.id);
        let next = revisions.last().map_or(1, |last| last.number.saturating_add(1));
        let same = revisions
            .iter()
            .rfind(|revision| is_same_template(&revision.template, owner.json.at("spec.template")));
        let name = match same {
            Some(same) => {
                if same.number.saturating_add(1) < next {
                    self.edit(&same.object, |json| json.set("revision", next));
                }
                same.object.key.name.clone()
            }
            None => {
                let hash = self.template_hash(owner, Kind::ControllerRevision, next);
                self.store_revision(owner, &hash, next)
            }
        };
        let history = &mut self.controllers.memory(&owner.id).history;
        let before = std::mem::replace(&mut history.latest, label_of(owner, &name));
        history.is_first_generation = if before.is_empty() {
            owner.id.kind == Kind::DaemonSet
                && owner.generation() == 1
                && owner.json["status"].is_empty()
        } else {
            history.is_first_generation && before == history.latest
        };
        for unset in
            [&mut history.first, &mut history.current].into_iter().filter(|name| name.is_empty())
        {
            *unset = history.latest.clone();
        }
        let history = history.clone();
        let pods = self.cluster.resolve(self.cluster.family(&owner.id).all());
        let live: SortedSet<Name> = pods
            .map(|pod| history.of(pod))
            .chain([&history.latest, &history.current])
            .cloned()
            .collect();
        let spent = revisions
            .iter()
            .rev()
            .filter(|revision| !live.contains(&label_of(owner, &revision.object.key.name)));
        let kept = owner
            .json
            .at("spec.revisionHistoryLimit")
            .int()
            .and_then(|limit| usize::try_from(limit).ok());
        spent
            .skip(kept.unwrap_or(usize::MAX))
            .for_each(|revision| self.delete_object(&revision.object, false));
    }

    pub(super) fn store_revision(&mut self, owner: &Object, hash: &str, number: i64) -> Name {
        let id = Ref::new(
            Kind::ControllerRevision,
            &owner.id.key.namespace,
            &format!("{}-{hash}", owner.name()),
        );
        let mut template = owner.json.at("spec.template").clone();
        template["$patch"] = "replace".into();
        let mut labels = template.at("metadata.labels").clone();
        labels[if owner.id.kind == Kind::DaemonSet {
            REVISION_LABEL
        } else {
            "controller.kubernetes.io/hash"
        }] = hash.into();
        let metadata = obj! {
            "name" => &id.key.name, "namespace" => &id.key.namespace, "labels" => labels, "ownerReferences" => owner.as_owner(),
            "annotations" => owner.annotation(CHANGE_CAUSE).some_name().map(|cause| obj! {CHANGE_CAUSE => cause}),
        };
        let mut json = obj! {
            "apiVersion" => id.kind.api_version(), "kind" => id.kind.name(), "metadata" => metadata,
            "revision" => number, "data" => obj! {"spec" => obj! {"template" => template}},
        };
        self.stamp(&id, &mut json);
        if let Err(error) = self.put(id.kind, json) {
            self.notice(format!("{id} could not be stored: {error}"));
        }
        id.key.name
    }
}
