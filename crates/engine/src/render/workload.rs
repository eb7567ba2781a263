use podyard_model::{Json, Kind, Millis, Ref, obj};

use crate::controllers::{Headway, Memory};
use crate::{JobEnd, Object, Pod, World};

/// The API leaves out most counters when they are zero.
fn some(count: i64) -> Option<i64> {
    (count != 0).then_some(count)
}

fn some_list(items: Vec<Json>) -> Option<Vec<Json>> {
    (!items.is_empty()).then_some(items)
}

impl World {
    pub(super) fn workload_status(&self, object: &Object) -> Json {
        let Some(memory) = self.controllers.recall(&object.id) else { return obj! {} };
        let mut status = match object.id.kind {
            Kind::Job => return self.job_status(object, memory),
            Kind::CronJob => return self.cron_job_status(object, memory),
            Kind::Deployment | Kind::DeploymentConfig => self.deployment_status(object, memory),
            Kind::DaemonSet => self.daemon_set_status(&object.id),
            Kind::StatefulSet => self.stateful_set_status(object, memory),
            _ => self.replica_set_status(&object.id),
        };
        let is_behind = memory.progress.headway == Headway::Refused;
        let observed =
            if is_behind { memory.progress.observed_generation } else { Some(object.generation()) };
        status.set("observedGeneration", observed);
        status
    }

    fn replica_failure(&self, set: &Ref) -> Option<Json> {
        let refusal = self.refusal_of(set)?;
        Some(self.explained(
            "ReplicaFailure",
            true,
            refusal.since,
            "FailedCreate",
            &refusal.error.to_string(),
        ))
    }

    fn replica_set_status(&self, id: &Ref) -> Json {
        let family = self.cluster.family(id);
        obj! {
            "replicas" => family.size(), "fullyLabeledReplicas" => some(family.size()),
            "readyReplicas" => some(family.ready), "availableReplicas" => some(family.available),
            "conditions" => self.replica_failure(id).map(|failure| vec![failure]),
        }
    }

    fn deployment_status(&self, object: &Object, memory: &Memory) -> Json {
        let (sets, progress) = (self.sets_of(object), &memory.progress);
        // A sync that cannot create the new set ends before it counts the pods.
        let stale = progress.seen.filter(|_| progress.headway == Headway::Refused);
        let (tally, is_native) =
            (stale.unwrap_or_else(|| self.tally(&sets)), object.id.kind == Kind::Deployment);
        let updated = |mut condition: Json, at: Millis| {
            condition.set("lastUpdateTime", self.timestamp(at));
            condition
        };
        let (is_available, since) = progress.availability;
        let (reason, verb) = if is_available {
            ("MinimumReplicasAvailable", "has")
        } else {
            ("MinimumReplicasUnavailable", "does not have")
        };
        let available = self.explained(
            "Available",
            is_available,
            since,
            reason,
            &format!("Deployment {verb} minimum availability."),
        );
        let subject = sets.new.as_deref().unwrap_or(object);
        let named = format!("{} \"{}\"", subject.id.kind, subject.name());
        let message = match progress.headway {
            Headway::Created => format!("Created new replica set \"{}\"", subject.name()),
            Headway::Moving => format!("{named} is progressing."),
            Headway::Complete => format!("{named} has successfully progressed."),
            Headway::TimedOut => format!("{named} has timed out progressing."),
            Headway::Paused => "Deployment is paused".into(),
            Headway::Resumed => "Deployment is resumed".into(),
            Headway::Refused => {
                let why = self.refusal_of(&object.id).map(|refusal| refusal.error.to_string());
                format!("Failed to create new replica set: {}", why.unwrap_or_default())
            }
        };
        let (status, reason) = progress.headway.condition();
        let reason = if is_native {
            reason.into()
        } else {
            reason.replace("ReplicaSet", "ReplicationController")
        };
        let mut progressing =
            self.explained("Progressing", true, progress.turned_at, &reason, &message);
        progressing.set("status", status);
        let mut conditions =
            vec![updated(available, since), updated(progressing, progress.updated_at)];
        conditions
            .extend(sets.new.iter().chain(&sets.old).find_map(|set| self.replica_failure(&set.id)));
        let count = |count: i64| if is_native { some(count) } else { Some(count) };
        obj! {
            "replicas" => count(tally.total), "updatedReplicas" => count(tally.updated), "readyReplicas" => some(tally.ready),
            "availableReplicas" => count(tally.available), "unavailableReplicas" => count((sets.asked() - tally.available).max(0)),
            "latestVersion" => (!is_native).then(|| self.latest_revision(&object.id)), "conditions" => conditions,
        }
    }

    fn daemon_set_status(&self, id: &Ref) -> Json {
        let counts = self.daemon_counts(id);
        obj! {
            "desiredNumberScheduled" => counts.desired, "currentNumberScheduled" => counts.current,
            "numberMisscheduled" => counts.misscheduled, "numberReady" => counts.ready,
            "numberAvailable" => some(counts.available), "numberUnavailable" => some(counts.desired - counts.available),
            "updatedNumberScheduled" => some(counts.updated),
        }
    }

    fn stateful_set_status(&self, object: &Object, memory: &Memory) -> Json {
        let history = &memory.history;
        // Until its controller first runs, a set from a dump has the status that it came with.
        if history.latest.is_empty() && object.json["status"].has("updateRevision") {
            return object.json["status"].clone();
        }
        let count = |counts: &dyn Fn(&Pod) -> bool| {
            self.cluster
                .resolve(self.cluster.family(&object.id).all())
                .filter(|pod| counts(pod))
                .count() as i64
        };
        let at = |revision: &str| {
            some(count(&|pod| !pod.is_terminating() && history.of(pod) == revision))
        };
        obj! {
            "replicas" => count(&|_| true), "readyReplicas" => some(count(&Pod::is_ready)), "availableReplicas" => count(&|pod| pod.is_available),
            "currentReplicas" => at(&history.current), "updatedReplicas" => at(&history.latest),
            "currentRevision" => &history.current, "updateRevision" => &history.latest, "collisionCount" => 0,
        }
    }

    fn job_status(&self, object: &Object, memory: &Memory) -> Json {
        let (job, family) = (&memory.job, self.cluster.family(&object.id));
        let conditions = match job.ended {
            Some((at, end)) => {
                let kinds = if end == JobEnd::Complete {
                    ["SuccessCriteriaMet", "Complete"]
                } else {
                    ["FailureTarget", "Failed"]
                };
                kinds
                    .map(|kind| self.explained(kind, true, at, end.words().0, end.words().1))
                    .to_vec()
            }
            None if object.json.at("spec.suspend").is_true() => vec![self.explained(
                "Suspended",
                true,
                object.created,
                "JobSuspended",
                "Job suspended",
            )],
            None => Vec::new(),
        };
        obj! {
            "active" => some(family.size()), "ready" => family.ready, "terminating" => family.terminating.len(),
            "succeeded" => some(job.succeeded), "failed" => some(job.failed), "uncountedTerminatedPods" => obj! {},
            "completedIndexes" => job.completed_indexes(),
            "startTime" => job.started.map(|at| self.timestamp(at)), "conditions" => some_list(conditions),
            "completionTime" => job.ended.filter(|(_, end)| *end == JobEnd::Complete).map(|(at, _)| self.timestamp(at)),
        }
    }

    fn cron_job_status(&self, object: &Object, memory: &Memory) -> Json {
        let jobs = self.jobs_of(&object.id);
        let running = jobs.iter().filter(|(_, ended)| ended.is_none());
        let active = running.map(|(job, _)| obj! {"apiVersion" => "batch/v1", "kind" => "Job", "namespace" => &job.key.namespace, "name" => &job.key.name});
        let successes =
            jobs.iter().filter_map(|(_, ended)| ended.filter(|(_, end)| *end == JobEnd::Complete));
        obj! {
            "active" => some_list(active.collect()),
            "lastScheduleTime" => memory.last_scheduled.map(|at| self.timestamp(at)),
            "lastSuccessfulTime" => successes.map(|(at, _)| at).max().map(|at| self.timestamp(at)),
        }
    }
}
