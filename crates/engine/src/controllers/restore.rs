//! What controllers take from a dump, so that they carry on where the real ones stood.

use podyard_model::{Json, Kind, Order, Ref, SortedMap, obj};

use super::Headway;
use super::replica_sets::plain_template;
use super::revisions::{REVISION_LABEL, is_same_template};
use crate::{Object, World};

impl World {
    /// Reads the status that a new workload came with.
    pub(super) fn recall_status(&mut self, object: &Object) {
        let (status, now) = (&object.json["status"], self.now);
        let condition = |kind: &str| {
            status["conditions"].items().iter().find(|condition| condition["type"].text() == kind)
        };
        let moment = |condition: Option<&Json>, field: &str| {
            condition.and_then(|condition| self.moment(&condition[field])).unwrap_or(now)
        };
        let (progressing, available) = (condition("Progressing"), condition("Available"));
        let mut progress = super::progress::Progress::default();
        let reason = progressing
            .map_or("", |condition| condition["reason"].text())
            .replace("ReplicationController", "ReplicaSet");
        progress.headway = Headway::ALL
            .into_iter()
            .find(|headway| headway.condition().1 == reason)
            .unwrap_or_default();
        progress.updated_at = moment(progressing, "lastUpdateTime");
        progress.turned_at = moment(progressing, "lastTransitionTime");
        progress.availability = (
            available.is_some_and(|found| found["status"].text() == "True"),
            moment(available, "lastTransitionTime"),
        );
        let (job, last_scheduled) =
            (self.recorded_job(status), self.moment(&status["lastScheduleTime"]));
        let memory = self.controllers.memory(&object.id);
        (memory.progress, memory.job, memory.last_scheduled) = (progress, job, last_scheduled);
        memory.history.current = status["currentRevision"].name();
    }

    /// Puts back the sets that stand between pods and a Deployment when a dump has only those two.
    /// `missing` has the owners that the file lacks, with the number of their active pods.
    pub(crate) fn restore_replica_sets(&mut self, missing: &SortedMap<Ref, i64>) {
        let newest_pod = |set: &Ref| {
            self.cluster
                .resolve(self.cluster.family(set).all())
                .max_by_key(|pod| (pod.is_active(), pod.created))
                .cloned()
        };
        let mut sets: Vec<_> = missing
            .iter()
            .filter_map(|(set, count)| Some((newest_pod(set)?, set, *count)))
            .collect();
        sets.order_by_key(|(pod, ..)| std::cmp::Reverse((pod.is_active(), pod.created)));
        for (pod, set, count) in sets {
            let kind = match set.kind {
                Kind::ReplicaSet => Kind::Deployment,
                Kind::ReplicationController => Kind::DeploymentConfig,
                _ => continue,
            };
            let Some((name, tag)) = set.key.name.rsplit_once('-') else { continue };
            let owner = self.cluster.find(kind, &set.key.namespace, name).cloned();
            let Some(owner) = owner.filter(|owner| {
                owner.workload().is_some_and(|it| it.selector.matches(pod.labels()))
            }) else {
                continue;
            };
            // The newest pods are taken to have the owner's template, and older ones their own.
            let is_newest = self.sets_of(&owner).new.is_none();
            let mut template = if is_newest {
                owner.json.at("spec.template").clone()
            } else {
                plain_template(&owner)
            };
            if !is_newest {
                template.set("spec", &pod.spec().json);
                template.set("metadata.labels", pod.labels().to_json());
            }
            let stated = owner
                .annotation("deployment.kubernetes.io/revision")
                .text()
                .parse::<i32>()
                .ok()
                .filter(|_| is_newest);
            let revision = if kind == Kind::Deployment { stated } else { tag.parse().ok() };
            let (kind, mut json) =
                World::set_manifest(&owner, template, revision.unwrap_or(0).into(), tag, count);
            // A set that asked for more than its pods carry would release them.
            let own = json
                .at(if kind == Kind::ReplicaSet {
                    "spec.selector.matchLabels"
                } else {
                    "spec.selector"
                })
                .entries();
            let carried =
                Json::map(own.iter().filter(|(key, _)| pod.labels().has(key)).cloned().collect());
            json.set(
                if kind == Kind::ReplicaSet {
                    "spec.selector.matchLabels"
                } else {
                    "spec.selector"
                },
                carried,
            );
            json.set("status", obj! {"replicas" => count});
            self.create_child(&owner, kind, json);
        }
    }

    /// A dump's ready pods count as available, unless their owner's status says that some are not yet.
    pub(crate) fn restore_availability(&mut self) {
        for kind in
            [Kind::ReplicaSet, Kind::ReplicationController, Kind::StatefulSet, Kind::DaemonSet]
        {
            for id in self.list(kind, None) {
                let Some(status) = self.cluster.object(&id).map(|owner| &owner.json["status"])
                else {
                    continue;
                };
                let count = |fields: [&str; 2]| {
                    fields.into_iter().find_map(|field| status[field].int()).unwrap_or(0)
                };
                let has_counts = status.has("observedGeneration");
                if has_counts
                    && count(["availableReplicas", "numberAvailable"])
                        < count(["readyReplicas", "numberReady"])
                {
                    self.review_availability(&id);
                }
            }
        }
    }

    /// Files a DaemonSet's or StatefulSet's template under the hash that its pods carry.
    pub(crate) fn restore_revision(&mut self, id: &Ref) {
        let Some(owner) = self.cluster.object(id).cloned() else { return };
        let revisions = self.revisions(id);
        let labelled = self
            .cluster
            .resolve(self.cluster.family(id).all())
            .filter(|pod| pod.labels().has(REVISION_LABEL));
        let carried = labelled
            .max_by_key(|pod| pod.created)
            .and_then(|pod| pod.labels().get(REVISION_LABEL))
            .cloned();
        let Some(label) = owner.json.at("status.updateRevision").some_name().or(carried) else {
            return;
        };
        if !revisions
            .iter()
            .any(|revision| is_same_template(&revision.template, owner.json.at("spec.template")))
        {
            let hash = label.strip_prefix(&format!("{}-", owner.name())).unwrap_or(&label);
            self.store_revision(&owner, hash, revisions.last().map_or(1, |last| last.number));
        }
    }
}
