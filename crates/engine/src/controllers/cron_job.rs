//! The CronJob controller: a Job at each scheduled time.

use podyard_model::clock::{MINUTE, seconds};
use podyard_model::{Kind, Millis, Order, Ref, Workload, obj};

use super::{JobEnd, Wrote, source};
use crate::{Object, World};

impl World {
    /// A CronJob's Jobs, oldest first, each with how it ended.
    pub(crate) fn jobs_of(&self, owner: &Ref) -> Vec<(Ref, Option<(Millis, JobEnd)>)> {
        let mut jobs: Vec<_> =
            self.cluster.children(owner).filter(|child| child.id.kind == Kind::Job).collect();
        jobs.order_by_key(|job| (job.created, job.serial));
        jobs.into_iter()
            .map(|job| {
                (job.id.clone(), self.job_progress(&job.id).and_then(|progress| progress.ended))
            })
            .collect()
    }

    pub(super) fn sync_cron_job(
        &mut self,
        owner: &Object,
        workload: &Workload,
        is_review: bool,
    ) -> Wrote {
        if is_review {
            self.controllers.memory(&owner.id).overdue = None;
        }
        let (spec, jobs) = (&owner.json["spec"], self.jobs_of(&owner.id));
        self.work += 4 * jobs.len() as u64;
        for (limit, is_complete) in
            [("successfulJobsHistoryLimit", true), ("failedJobsHistoryLimit", false)]
        {
            let mut ended = jobs.iter().rev().filter(|(_, ended)| {
                ended.is_some_and(|(_, end)| (end == JobEnd::Complete) == is_complete)
            });
            if let Some((job, _)) =
                spec[limit].int().and_then(|kept| ended.nth(usize::try_from(kept).ok()?))
            {
                return self.delete_job(owner, job);
            }
        }
        let Some(due) = self.latest_due(owner, workload).filter(|_| !workload.is_paused) else {
            return false;
        };
        if spec["startingDeadlineSeconds"]
            .int()
            .is_some_and(|allowed| due + seconds(allowed) < self.now)
        {
            return false;
        }
        match (spec["concurrencyPolicy"].text(), jobs.iter().find(|(_, ended)| ended.is_none())) {
            ("Forbid", Some(_)) => return false,
            ("Replace", Some((running, _))) => return self.delete_job(owner, running),
            _ => {}
        }
        let name = format!("{}-{}", owner.name(), self.unix_time(due) / MINUTE);
        let model = &spec["jobTemplate"];
        let metadata = obj! {
            "name" => &name, "labels" => model.at("metadata.labels"), "annotations" => model.at("metadata.annotations"),
            "ownerReferences" => owner.as_owner(),
        };
        if self.cluster.find(Kind::Job, &owner.id.key.namespace, &name).is_none() {
            if self
                .create_child(
                    owner,
                    Kind::Job,
                    obj! {"metadata" => metadata, "spec" => &model["spec"]},
                )
                .is_none()
            {
                return false;
            }
            self.event(
                owner.id.clone(),
                source(Kind::CronJob),
                "SuccessfulCreate",
                format!("Created job {name}"),
            );
        }
        let memory = self.controllers.memory(&owner.id);
        (memory.last_scheduled, memory.overdue) = (Some(due), None);
        true
    }

    /// The last scheduled time that has passed with no Job. It also sets the alarm for the next one.
    fn latest_due(&mut self, owner: &Object, workload: &Workload) -> Option<Millis> {
        let memory = self.controllers.memory(&owner.id);
        let mut due = memory.overdue;
        // Times before a dump was taken were the real controller's to keep.
        let mut moment = due.or(memory.last_scheduled).unwrap_or(owner.created).max(0);
        while let Some(next) =
            workload.schedule?.next_after(self.unix_time(moment)).map(|unix| unix - self.start)
        {
            self.work += 10;
            if next > self.now || next <= moment {
                if !workload.is_paused && next > self.now {
                    self.set_alarm(&owner.id, next);
                }
                break;
            }
            (moment, due) = (next, Some(next));
        }
        self.controllers.memory(&owner.id).overdue = due;
        due
    }

    fn delete_job(&mut self, owner: &Object, job: &Ref) -> Wrote {
        self.event(
            owner.id.clone(),
            source(Kind::CronJob),
            "SuccessfulDelete",
            format!("Deleted job {}", job.key.name),
        );
        self.delete_object(job, false);
        true
    }
}
