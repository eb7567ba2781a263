//! How a Job ends. Its fate is settled first, and it finishes once its last pod has stopped.

use podyard_model::{Feature, Json, Millis, Release};

use crate::clock::Clock;
use crate::render::Condition;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum JobEnd {
    Completions,
    SuccessPolicy,
    BackoffLimit,
    Deadline,
    PodFailurePolicy,
    MaxFailedIndexes,
    FailedIndexes,
}

impl JobEnd {
    const ALL: [JobEnd; 7] = [
        JobEnd::Completions,
        JobEnd::SuccessPolicy,
        JobEnd::BackoffLimit,
        JobEnd::Deadline,
        JobEnd::PodFailurePolicy,
        JobEnd::MaxFailedIndexes,
        JobEnd::FailedIndexes,
    ];

    pub fn is_success(self) -> bool {
        matches!(self, JobEnd::Completions | JobEnd::SuccessPolicy)
    }

    /// Of its conditions.
    pub fn reason(self) -> &'static str {
        match self {
            JobEnd::Completions => "CompletionsReached",
            JobEnd::SuccessPolicy => "SuccessPolicy",
            JobEnd::BackoffLimit => "BackoffLimitExceeded",
            JobEnd::Deadline => "DeadlineExceeded",
            JobEnd::PodFailurePolicy => "PodFailurePolicy",
            JobEnd::MaxFailedIndexes => "MaxFailedIndexesExceeded",
            JobEnd::FailedIndexes => "FailedIndexes",
        }
    }

    /// A policy's message names the rule that matched.
    fn fixed_message(self) -> &'static str {
        match self {
            JobEnd::Completions => "Reached expected number of succeeded pods",
            JobEnd::BackoffLimit => "Job has reached the specified backoff limit",
            JobEnd::Deadline => "Job was active longer than specified deadline",
            JobEnd::MaxFailedIndexes => {
                "Job has exceeded the specified maximal number of failed indexes"
            }
            JobEnd::FailedIndexes => "Job has failed indexes",
            JobEnd::SuccessPolicy | JobEnd::PodFailurePolicy => "",
        }
    }
}

/// Of a Job that has finished.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ending {
    pub at: Millis,
    pub how: JobEnd,
}

#[derive(Clone, Debug)]
pub(super) struct Fate {
    pub how: JobEnd,
    pub message: String,
    settled: Millis,
    pub finished: Option<Millis>,
    /// The pods that were stopping before the Job deleted the rest.
    pub already_stopping: Option<usize>,
}

impl Fate {
    pub fn new(how: JobEnd, now: Millis) -> Fate {
        Fate::by_rule(how, how.fixed_message().into(), now)
    }

    pub fn by_rule(how: JobEnd, message: String, now: Millis) -> Fate {
        Fate { how, message, settled: now, finished: None, already_stopping: None }
    }

    /// From the conditions that a Job came with.
    pub fn recorded(conditions: &[Json], clock: Clock) -> Option<Fate> {
        let holding = |kinds: [&str; 2]| {
            let mut held = conditions.iter().filter(|it| it["status"].text() == "True");
            held.find(|condition| kinds.contains(&condition["type"].text()))
        };
        let moment = |it: &Json| clock.moment(&it["lastTransitionTime"]).unwrap_or(clock.now);
        let last = holding(["Complete", "Failed"]);
        let first = holding(["SuccessCriteriaMet", "FailureTarget"]).or(last)?;
        let decisive = last.unwrap_or(first);
        let is_success = matches!(decisive["type"].text(), "Complete" | "SuccessCriteriaMet");
        let usual = if is_success { JobEnd::Completions } else { JobEnd::BackoffLimit };
        let mut alike = JobEnd::ALL.into_iter().filter(|how| how.is_success() == is_success);
        let how = alike.find(|how| how.reason() == decisive["reason"].text()).unwrap_or(usual);
        let message = decisive["message"].as_str().unwrap_or(how.fixed_message()).into();
        Some(Fate {
            how,
            message,
            settled: moment(first),
            finished: last.map(moment),
            already_stopping: None,
        })
    }

    pub fn ending(&self) -> Option<Ending> {
        Some(Ending { at: self.finished?, how: self.how })
    }

    pub fn conditions(&self, release: Release) -> Vec<Condition<'_>> {
        let [first, last] = if self.how.is_success() {
            ["SuccessCriteriaMet", "Complete"]
        } else {
            ["FailureTarget", "Failed"]
        };
        let condition =
            |kind, at| Condition::new(kind, true, at).because(self.how.reason(), &self.message);
        let has_two_steps =
            release.has(Feature::JobsEndInTwoSteps) || self.how == JobEnd::PodFailurePolicy;
        let mut conditions = Vec::from_iter(has_two_steps.then(|| condition(first, self.settled)));
        if let Some(at) = self.finished {
            let has_reason = has_two_steps || !self.how.is_success();
            conditions.push(if has_reason {
                condition(last, at)
            } else {
                Condition::new(last, true, at)
            });
        }
        conditions
    }
}
