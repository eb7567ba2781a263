//! A Job's status.

use podyard_model::kinds::job::Job;
use podyard_model::{Feature, Json, Release, obj};

use super::JobController;
use super::indexes::show_indexes;
use crate::controllers::workloads::StatusContext;
use crate::render::{Condition, unless_empty, unless_zero};

impl JobController {
    pub(super) fn counted_status(&self, job: &Job, cx: &StatusContext) -> Json {
        let progress = &self.progress;
        let indexes = &progress.indexes;
        let family = cx.family();
        let completed = self.ending().filter(|ending| ending.how.is_success());
        let conditions =
            self.conditions(cx.store.release()).into_iter().map(|it| it.to_json(cx.store.clock()));
        obj! {
            "active" => unless_zero(family.size()),
            "ready" => family.ready,
            "terminating" => self.terminating(cx),
            "succeeded" => unless_zero(progress.succeeded),
            "failed" => unless_zero(progress.failed),
            "uncountedTerminatedPods" => obj! {},
            "completedIndexes" => (!indexes.done.is_empty()).then(|| show_indexes(&indexes.done)),
            "failedIndexes" => job.backoff_limit_per_index.map(|_| show_indexes(&indexes.failed)),
            "startTime" => progress.started.map(|at| cx.timestamp(at)),
            "completionTime" => completed.map(|ending| cx.timestamp(ending.at)),
            "conditions" => unless_empty(conditions.collect()),
        }
    }

    /// A Job that ends in one step is never counted again.
    fn terminating(&self, cx: &StatusContext) -> usize {
        let ends_at_once = !cx.store.release().has(Feature::JobsEndInTwoSteps);
        match &self.progress.fate {
            Some(fate) if ends_at_once => fate.already_stopping.unwrap_or(0),
            _ => cx.family().terminating.len(),
        }
    }

    fn conditions(&self, release: Release) -> Vec<Condition<'_>> {
        let mut conditions = Vec::new();
        if let Some(suspension) = self.suspension {
            let condition = Condition::new("Suspended", suspension.holds, suspension.since);
            conditions.push(if suspension.holds {
                condition.because("JobSuspended", "Job suspended")
            } else {
                condition.because("JobResumed", "Job resumed")
            });
        }
        if let Some(fate) = &self.progress.fate {
            conditions.extend(fate.conditions(release));
        }
        conditions
    }
}
