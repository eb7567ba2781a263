//! The Job controller: pods until enough have succeeded, or too many have failed.

mod ending;
mod indexes;
mod policies;
mod progress;
mod status;

pub(super) use ending::Ending;
use ending::{Fate, JobEnd};
use indexes::index_of;
use podyard_model::clock::SECOND;
use podyard_model::kinds::job::{CompletionMode, Job};
use podyard_model::pod::Restart;
use podyard_model::{Feature, Json, Millis, SortedSet, obj};
use progress::JobProgress;

use super::workloads::{
    Adoption, Controller, Instance, MemberChange, Ranking, ScaleDown, StatusContext, SyncContext,
    Update,
};
use super::{Task, Wrote};
use crate::clock::Clock;
use crate::cluster::holds::JOB_TRACKING;
use crate::{Cascade, Deletion, Phase, PodId};

/// Each indexed pod passes admission on its own, which costs more than a replica does.
const INDEXED_WORK: usize = 200;

#[derive(Clone, Debug, Default)]
pub(super) struct JobController {
    progress: JobProgress,
    has_caught_up: bool,
    /// `None` if it was never suspended.
    suspension: Option<Suspension>,
    scale_down: ScaleDown,
    /// The active pods whose index is past `completions`, which has shrunk.
    misfits: Vec<PodId>,
    /// The last pod that it deleted for having no use for it, which is no failure.
    dismissed: Option<PodId>,
    /// The terminating pods that are counted only when they have ended.
    awaited: SortedSet<PodId>,
}

#[derive(Clone, Copy, Debug)]
struct Suspension {
    holds: bool,
    since: Millis,
}

impl Controller for JobController {
    fn adopt(&self, adoption: &mut Adoption) {
        if adoption.owner.view.job().is_some_and(|job| !job.is_managed_elsewhere) {
            adoption.claim_pods(|pod| !pod.has_ended());
        }
    }

    fn review(&mut self, cx: &mut SyncContext) {
        let id = &cx.object.id;
        let Some(job) = cx.object.view.job().filter(|job| !job.is_managed_elsewhere) else {
            return;
        };
        if !std::mem::replace(&mut self.has_caught_up, true) {
            self.progress.catch_up(job, id, cx.store);
            if job.awaits_ends_of_pods() {
                self.awaited = cx.family().terminating.clone();
            }
        }
        if self.progress.fate.is_some() {
            return;
        }
        if let Some(completions) = job.completions
            && job.completion_mode == CompletionMode::Indexed
        {
            self.progress.resize(job, completions);
            let active = cx.cluster().active_pods_of(id);
            let misfits = active.filter(|pod| index_of(pod) >= Some(completions));
            self.misfits = misfits.map(|pod| pod.id).collect();
        }
        self.follow_suspension(job, cx);
    }

    fn sync(&mut self, cx: &mut SyncContext) -> Wrote {
        let Some(job) = cx.object.view.job() else { return false };
        if let Some(ending) = self.ending() {
            return clean_up(job, ending.at, cx);
        }
        if job.is_managed_elsewhere {
            return false;
        }
        if self.progress.fate.is_none() {
            self.progress.fate = self.due_fate(job, cx);
        }
        if self.progress.fate.is_some() {
            return self.wind_up(job, cx);
        }
        let active = cx.family().size();
        let wanted = self.wanted_pods(job, active);
        if let Some(pod) = self.next_to_dismiss(active - wanted, cx) {
            return self.dismiss(pod, cx);
        }
        self.fill_places(job, wanted - active, cx)
    }

    fn status(&self, cx: &StatusContext) -> Json {
        match cx.object.view.job() {
            Some(job) if !job.is_managed_elsewhere => self.counted_status(job, cx),
            _ if cx.object.json.has("status") => cx.object.json["status"].clone(),
            _ => obj! {},
        }
    }

    fn update(&self, _cx: &StatusContext) -> Option<Update> {
        None
    }

    fn member_changed(&mut self, change: &MemberChange) {
        let Some(job) = change.owner.view.job() else { return };
        let pod = change.pod;
        if change.joins() && pod.is_active() {
            self.progress.indexes.take(pod);
        }
        let is_over = pod.has_ended() || !change.is_member();
        if is_over || (change.deactivates && !job.awaits_ends_of_pods()) {
            self.progress.indexes.give_up(pod);
        }
        let was_awaited = is_over && self.awaited.remove(&pod.id);
        let is_excused = change.is_released() || self.dismissed == Some(pod.id);
        if is_excused || !(change.deactivates || was_awaited) {
            return;
        }
        if pod.phase == Phase::Succeeded {
            self.progress.count_success(job, pod);
        } else if !is_over && job.awaits_ends_of_pods() && self.progress.fate.is_none() {
            self.awaited.insert(pod.id);
        } else {
            self.progress.count_failure(job, pod, change.store);
        }
    }
}

impl JobController {
    pub fn new(status: &Json, clock: Clock) -> JobController {
        let suspension = status.condition("Suspended").map(|condition| Suspension {
            holds: condition["status"].text() == "True",
            since: clock.moment(&condition["lastTransitionTime"]).unwrap_or(clock.now),
        });
        let progress = JobProgress::recorded(status, clock);
        JobController { progress, suspension, ..JobController::default() }
    }

    pub fn ending(&self) -> Option<Ending> {
        self.progress.fate.as_ref()?.ending()
    }

    /// Resuming starts the deadline anew.
    fn follow_suspension(&mut self, job: &Job, cx: &mut SyncContext) {
        let holds = job.workload.is_paused;
        let changes = holds != self.suspension.is_some_and(|suspension| suspension.holds);
        if changes {
            self.suspension = Some(Suspension { holds, since: cx.now() });
            if holds {
                cx.event("Suspended", "Job suspended".into());
            } else {
                cx.event("Resumed", "Job resumed".into());
            }
        }
        if !holds && (changes || self.progress.started.is_none()) {
            self.progress.started = Some(cx.now());
        }
    }

    /// How the Job ends, if that is settled now. Otherwise it sets the alarm for its deadline.
    fn due_fate(&self, job: &Job, cx: &mut SyncContext) -> Option<Fate> {
        let progress = &self.progress;
        let now = cx.now();
        let limit = job.backoff_limit;
        if progress.failed > limit || restarts_in_place(cx) >= limit.max(1) {
            return Some(Fate::new(JobEnd::BackoffLimit, now));
        }
        if let Some(started) = progress.started
            && let Some(allowed) = job.active_deadline
            && !job.workload.is_paused
        {
            if started + allowed <= now {
                return Some(Fate::new(JobEnd::Deadline, now));
            }
            cx.set_alarm(started + allowed);
        }
        if let Some(fate) = progress.fate_by_indexes(job, now) {
            return Some(fate);
        }
        let has_enough = progress.succeeded >= job.completions.unwrap_or(1);
        (has_enough && cx.family().active.is_empty()).then(|| Fate::new(JobEnd::Completions, now))
    }

    /// Deletes the pods that still run, and finishes once they have stopped.
    fn wind_up(&mut self, job: &Job, cx: &mut SyncContext) -> Wrote {
        if let Some(fate) = &mut self.progress.fate {
            // Upstream gathers its pods' changes for a second, and so misses a quick stop.
            let stopping = cx.cluster().resolve(&cx.family().terminating);
            let slow = stopping.filter(|pod| pod.template.life.stops_after > SECOND);
            fate.already_stopping.get_or_insert_with(|| slow.count());
        }
        let fails = self.progress.fate.as_ref().is_some_and(|fate| !fate.how.is_success());
        while let Some(id) = self.awaited.pop_first() {
            if fails && let Some(pod) = cx.cluster().pod(id) {
                self.progress.count_failure(job, pod, cx.store);
            }
            stop_tracking(id, cx);
        }
        if let Some(pod) = cx.family().active.first().copied() {
            if !fails {
                return self.dismiss(pod, cx);
            }
            stop_tracking(pod, cx);
            return cx.delete_pod(pod);
        }
        let Some(fate) = &mut self.progress.fate else { return false };
        let waits_for_pods = cx.store.release().has(Feature::JobsEndInTwoSteps);
        if waits_for_pods && !cx.family().terminating.is_empty() {
            return false;
        }
        fate.finished = Some(cx.now());
        if fails {
            cx.warning(fate.how.reason(), fate.message.clone());
        } else {
            cx.event("Completed", "Job completed".into());
        }
        // A status is not stored, so no write tells the Job's owner.
        if let Some(parent) = cx.object.owner.as_ref().filter(|parent| parent.kind.is_workload()) {
            cx.store.wake(Task::Workload(parent.clone()));
        }
        true
    }

    fn wanted_pods(&self, job: &Job, active: i64) -> i64 {
        if job.workload.is_paused {
            return 0;
        }
        let parallelism = job.workload.replicas;
        let succeeded = self.progress.succeeded;
        match job.completions {
            Some(completions) => (completions - succeeded).clamp(0, parallelism),
            // In a work queue, the first success means that the work is running out.
            None if succeeded > 0 => active,
            None => parallelism,
        }
    }

    fn next_to_dismiss(&mut self, surplus: i64, cx: &mut SyncContext) -> Option<PodId> {
        while let Some(misfit) = self.misfits.pop() {
            if cx.cluster().pod(misfit).is_some_and(|pod| pod.is_active()) {
                return Some(misfit);
            }
        }
        if surplus > 0 { self.scale_down.next(surplus, Ranking::Job, cx) } else { None }
    }

    fn dismiss(&mut self, pod: PodId, cx: &mut SyncContext) -> Wrote {
        self.dismissed = Some(pod);
        stop_tracking(pod, cx);
        cx.delete_pod(pod)
    }

    /// An index that backs off keeps its place, and so does a pod whose end is awaited.
    fn fill_places(&mut self, job: &Job, places: i64, cx: &mut SyncContext) -> Wrote {
        if let Some(next_retry) = self.progress.indexes.end_backoffs(cx.now()) {
            cx.set_alarm(next_retry);
        }
        let mut kept = self.progress.indexes.count_backing_off();
        if job.awaits_ends_of_pods() {
            kept += cx.family().terminating.len() as i64;
        }
        if kept >= places {
            return false;
        }
        let backoff_ends = self.progress.backoff_ends(job);
        if cx.now() < backoff_ends {
            cx.set_alarm(backoff_ends);
            return false;
        }
        self.create_pod(job, cx)
    }

    fn create_pod(&mut self, job: &Job, cx: &mut SyncContext) -> Wrote {
        let mut template = cx.object.template_json().clone();
        // Only under this policy does the finalizer stay for longer than a moment.
        if job.awaits_ends_of_pods() {
            template.at_mut("metadata.finalizers").items_mut().push(JOB_TRACKING.into());
        }
        if job.completion_mode == CompletionMode::NonIndexed {
            return cx.create_pod(&template, Instance::Replica);
        }
        let indexes = &mut self.progress.indexes;
        let index = indexes.first_free();
        if Some(index) >= job.completions {
            return false;
        }
        indexes.mark(&mut template["metadata"], index, job.backoff_limit_per_index.is_some());
        cx.store.charge(INDEXED_WORK);
        cx.create_pod(&template, Instance::Indexed(index))
    }
}

fn stop_tracking(id: PodId, cx: &mut SyncContext) {
    if cx.cluster().pod(id).is_some_and(|pod| pod.metadata["finalizers"].lists(JOB_TRACKING)) {
        cx.store.update_pod(id, |pod| {
            let others = pod.finalizers_without(JOB_TRACKING);
            pod.metadata.set("finalizers", others);
        });
    }
}

/// With `restartPolicy: OnFailure`, restarts count against the backoff limit.
fn restarts_in_place(cx: &mut SyncContext) -> i64 {
    let template = &cx.workload.template;
    let crashes = template.life.exit.is_some_and(|exit| exit.fails);
    if !crashes || template.spec.restart != Restart::OnFailure {
        return 0;
    }
    cx.store.charge(cx.family().active.len());
    cx.cluster().active_pods_of(&cx.object.id).map(|pod| pod.restarts).sum()
}

/// A Job that has finished goes after its time to live, its pods first.
fn clean_up(job: &Job, finished: Millis, cx: &mut SyncContext) -> Wrote {
    let Some(time_to_live) = job.ttl_after_finished else { return false };
    let expiry = finished + time_to_live;
    if expiry > cx.now() {
        cx.set_alarm(expiry);
    } else {
        cx.store.delete(&cx.object.id, Deletion::with(Cascade::Foreground));
    }
    false
}
