//! The Job controller: pods until enough have succeeded, or too many have failed.

use podyard_model::clock::{MINUTE, SECOND, seconds};
use podyard_model::pod::Restart;
use podyard_model::{Json, Millis, Ref, SortedSet, Workload, limits};

use super::pod_control::Instance;
use super::{Wrote, source};
use crate::{Object, Phase, Pod, PodId, World};

const INDEX: &str = "batch.kubernetes.io/job-completion-index";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobEnd {
    Complete,
    BackoffLimit,
    Deadline,
}

impl JobEnd {
    /// The reason and the message of its condition.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            JobEnd::Complete => ("CompletionsReached", "Reached expected number of succeeded pods"),
            JobEnd::BackoffLimit => {
                ("BackoffLimitExceeded", "Job has reached the specified backoff limit")
            }
            JobEnd::Deadline => {
                ("DeadlineExceeded", "Job was active longer than specified deadline")
            }
        }
    }
}

/// Counted as pods end, since they may be collected later.
#[derive(Clone, Debug, Default)]
pub struct JobProgress {
    pub succeeded: i64,
    pub failed: i64,
    pub started: Option<Millis>,
    pub ended: Option<(Millis, JobEnd)>,
    /// The failures since the last success, and the time of the latest.
    streak: (u32, Millis),
    /// The completion indexes that have succeeded or are running.
    taken: SortedSet<i64>,
    /// No index below this is free.
    lowest_free: i64,
    /// The completion indexes that have succeeded.
    done: SortedSet<i64>,
    /// The active pods whose index is past `completions`, which has shrunk.
    misfits: Vec<PodId>,
}

fn index_of(pod: &Pod) -> Option<i64> {
    pod.annotation(INDEX).text().parse().ok()
}

fn is_indexed(job: &Object) -> bool {
    job.json.at("spec.completionMode").text() == "Indexed"
}

impl JobProgress {
    /// `status.completedIndexes`, such as `0-2,5`.
    pub(crate) fn completed_indexes(&self) -> Option<String> {
        let mut spans: Vec<(i64, i64)> = Vec::new();
        for index in self.done.iter().copied() {
            match spans.last_mut().filter(|(_, last)| last.checked_add(1) == Some(index)) {
                Some((_, last)) => *last = index,
                None => spans.push((index, index)),
            }
        }
        let words = spans.iter().map(|(first, last)| match last.abs_diff(*first) {
            0 => first.to_string(),
            1 => format!("{first},{last}"),
            _ => format!("{first}-{last}"),
        });
        (!spans.is_empty()).then(|| words.collect::<Vec<_>>().join(","))
    }

    /// A pod that is deleted before it ends has failed, if `deletion_fails`.
    pub(super) fn note(
        &mut self,
        old: Option<&Pod>,
        new: Option<&Pod>,
        deletion_fails: bool,
        now: Millis,
    ) {
        let Some(pod) = new.or(old) else { return };
        if old.is_none() && pod.is_active() {
            self.taken.extend(index_of(pod));
        }
        if !old.is_some_and(Pod::is_active) || new.is_some_and(Pod::is_active) {
            return;
        }
        if pod.phase == Phase::Succeeded {
            (self.succeeded, self.streak) = (self.succeeded + 1, (0, now));
            self.done.extend(index_of(pod));
            return;
        }
        if let Some(index) = index_of(pod) {
            self.taken.remove(&index);
            self.lowest_free = self.lowest_free.min(index.max(0));
        }
        if pod.phase == Phase::Failed || deletion_fails {
            (self.failed, self.streak) = (self.failed + 1, (self.streak.0 + 1, now));
        }
    }

    fn backoff_ends(&self) -> Millis {
        let (failures, at) = self.streak;
        failures
            .checked_sub(1)
            .map_or(0, |doublings| at + ((10 * SECOND) << doublings.min(6)).min(10 * MINUTE))
    }
}

impl World {
    pub fn job_progress(&self, job: &Ref) -> Option<&JobProgress> {
        self.controllers.recall(job).map(|memory| &memory.job)
    }

    pub(super) fn recorded_job(&self, status: &Json) -> JobProgress {
        let ended = status["conditions"]
            .items()
            .iter()
            .filter(|condition| condition["status"].text() == "True")
            .find_map(|condition| {
                let end = match (condition["type"].text(), condition["reason"].text()) {
                    ("Complete", _) => JobEnd::Complete,
                    ("Failed", "DeadlineExceeded") => JobEnd::Deadline,
                    ("Failed", _) => JobEnd::BackoffLimit,
                    _ => return None,
                };
                Some((self.moment(&condition["lastTransitionTime"]).unwrap_or(self.now), end))
            });
        let count = |field: &str| status[field].int().unwrap_or(0).clamp(0, i32::MAX.into());
        let spans = status["completedIndexes"].text().split(',').filter_map(|span| {
            let (first, last) = span.split_once('-').unwrap_or((span, span));
            Some(first.parse::<i64>().ok()?..=last.parse().ok()?)
        });
        let done: SortedSet<i64> = spans.flatten().take(limits::LIVE_PODS).collect();
        JobProgress {
            succeeded: count("succeeded"),
            failed: count("failed"),
            started: self.moment(&status["startTime"]),
            ended,
            taken: done.clone(),
            done,
            ..JobProgress::default()
        }
    }

    pub(super) fn sync_job(&mut self, job: &Object, workload: &Workload, is_review: bool) -> Wrote {
        if is_review {
            self.review_job(job, workload);
        }
        let (spec, family) = (&job.json["spec"], self.cluster.family(&job.id));
        let (active, terminating, first) =
            (family.size(), family.terminating.len() as i64, family.active.first().copied());
        let progress = &self.controllers.memory(&job.id).job;
        let (succeeded, backoff_ends) = (progress.succeeded, progress.backoff_ends());
        if let Some((ended, _)) = progress.ended {
            return match first {
                Some(pod) => self.delete_pod_of(job, pod),
                None => self.expire_job(job, ended),
            };
        }
        if let Some(end) = self.job_end(job, workload) {
            return self.end_job(job, end);
        }
        let wanted = match spec["completions"].int() {
            _ if workload.is_paused => 0,
            Some(completions) => (completions - succeeded).clamp(0, workload.replicas),
            // In a work queue, the first success means that the work is running out.
            None if succeeded > 0 => active,
            None => workload.replicas,
        };
        let misfits = &mut self.controllers.memory(&job.id).job.misfits;
        let misfit = std::iter::from_fn(|| misfits.pop())
            .find(|pod| self.cluster.pod(*pod).is_some_and(|pod| pod.is_active()));
        if misfit.is_some() || active > wanted {
            // The controller's own deletions are no failures.
            let JobProgress { failed, streak, .. } = self.controllers.memory(&job.id).job;
            let wrote = match misfit {
                Some(pod) => self.delete_pod_of(job, pod),
                None => self.delete_least_wanted(job, (active - wanted) as usize),
            };
            let progress = &mut self.controllers.memory(&job.id).job;
            (progress.failed, progress.streak) = (failed, streak);
            return wrote;
        }
        let awaited = if spec["podReplacementPolicy"].text() == "Failed" { terminating } else { 0 };
        if active + awaited >= wanted {
            return false;
        }
        if self.now < backoff_ends {
            self.set_alarm(&job.id, backoff_ends);
            return false;
        }
        self.create_job_pod(job)
    }

    fn review_job(&mut self, job: &Object, workload: &Workload) {
        let (progress, family) =
            (&mut self.controllers.memory(&job.id).job, self.cluster.family(&job.id));
        let pods = || self.cluster.resolve(family.all());
        let in_phase = |phase| pods().filter(|pod| pod.phase == phase).count() as i64;
        (progress.succeeded, progress.failed) = (
            progress.succeeded.max(in_phase(Phase::Succeeded)),
            progress.failed.max(in_phase(Phase::Failed)),
        );
        progress.taken.extend(
            pods()
                .filter(|pod| pod.is_active() || pod.phase == Phase::Succeeded)
                .filter_map(|pod| index_of(pod)),
        );
        progress.done.extend(
            pods().filter(|pod| pod.phase == Phase::Succeeded).filter_map(|pod| index_of(pod)),
        );
        if let Some(completions) = job
            .json
            .at("spec.completions")
            .int()
            .filter(|_| is_indexed(job) && progress.ended.is_none())
        {
            for dropped in progress.done.range(completions..).copied().collect::<Vec<_>>() {
                progress.done.remove(&dropped);
                progress.taken.remove(&dropped);
            }
            (progress.succeeded, progress.lowest_free) = (progress.done.len() as i64, 0);
            let misfits =
                pods().filter(|pod| pod.is_active() && index_of(pod) >= Some(completions));
            progress.misfits = misfits.map(|pod| pod.id).collect();
        }
        if progress.ended.is_none() {
            progress.started = progress.started.or(Some(self.now)).filter(|_| !workload.is_paused);
        }
    }

    fn job_end(&mut self, job: &Object, workload: &Workload) -> Option<JobEnd> {
        let (spec, family) = (&job.json["spec"], self.cluster.family(&job.id));
        let progress = &self.controllers.recall(&job.id)?.job;
        let limit = spec["backoffLimit"].int().unwrap_or(6);
        let template = &workload.template;
        let restarts_in_place = template.spec.restart == Restart::OnFailure
            && template.life.exits_after.is_some_and(|(_, fails)| fails);
        let restarting = self
            .cluster
            .resolve(&family.active)
            .take_while(|_| restarts_in_place)
            .inspect(|_| self.work += 1);
        if progress.failed > limit
            || restarting.map(|pod| pod.restarts).sum::<i64>() >= limit.max(1)
        {
            return Some(JobEnd::BackoffLimit);
        }
        if progress.succeeded >= spec["completions"].int().unwrap_or(1) && family.active.is_empty()
        {
            return Some(JobEnd::Complete);
        }
        let deadline = progress.started? + seconds(spec["activeDeadlineSeconds"].int()?);
        if deadline > self.now {
            self.set_alarm(&job.id, deadline);
        }
        (deadline <= self.now).then_some(JobEnd::Deadline)
    }

    fn end_job(&mut self, job: &Object, end: JobEnd) -> Wrote {
        self.controllers.memory(&job.id).job.ended = Some((self.now, end));
        match end {
            JobEnd::Complete => {
                self.event(job.id.clone(), source(job.id.kind), "Completed", "Job completed".into())
            }
            _ => self.warning(
                job.id.clone(),
                source(job.id.kind),
                end.words().0,
                end.words().1.into(),
            ),
        }
        job.owner
            .iter()
            .filter(|parent| parent.kind.is_workload())
            .for_each(|parent| self.controllers.wake(parent));
        true
    }

    fn expire_job(&mut self, job: &Object, ended: Millis) -> Wrote {
        let Some(expiry) =
            job.json.at("spec.ttlSecondsAfterFinished").int().map(|ttl| ended + seconds(ttl))
        else {
            return false;
        };
        if expiry > self.now {
            self.set_alarm(&job.id, expiry);
        } else {
            self.delete_object(&job.id, false);
        }
        false
    }

    fn create_job_pod(&mut self, job: &Object) -> Wrote {
        let mut template = job.json.at("spec.template").clone();
        let mut infix = String::new();
        if is_indexed(job) {
            let progress = &mut self.controllers.memory(&job.id).job;
            while progress.taken.contains(&progress.lowest_free) {
                progress.lowest_free += 1;
            }
            let index = progress.lowest_free.to_string();
            for field in ["labels", "annotations"] {
                template["metadata"][field][INDEX] = (&index).into();
            }
            infix = index + "-";
            self.work += 200;
        }
        self.create_pod_for(job, &template, Instance { infix: &infix, ..Instance::default() })
    }
}
