//! What the JavaScript library returns. Its TypeScript types are generated from these, and the
//! tests read real reports into them, refusing unknown fields, so that the two cannot drift apart.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// What a command printed.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
}

macro_rules! report_types {
    ($($item:item)*) => {$(
        #[derive(Deserialize, Tsify)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        #[tsify(missing_as_null, hashmap_as_object)]
        $item
    )*};
}

report_types! {
    /// As `podyard run -o json` prints it. Times are simulated seconds, and pods `namespace/name`.
    pub struct Report {
        pub seconds: f64,
        /// Whether the story has reached its end.
        pub finished: bool,
        pub totals: Totals,
        /// Of Kubernetes, such as `1.36`.
        pub release: String,
        /// As `kubectl get -o json` gives them, less their secrets.
        #[tsify(type = "Record<string, any>[]")]
        pub objects: Vec<IgnoredAny>,
        pub steps: Vec<Step>,
        /// Scheduling attempts, oldest first.
        pub decisions: Vec<Decision>,
        pub evictions: Vec<Eviction>,
        pub findings: Vec<Finding>,
        /// The troubles that came and went, oldest first.
        pub passed: Vec<Finding>,
        /// Those that were touched.
        pub workloads: Vec<Workload>,
        /// The node groups, the NodePools and the HorizontalPodAutoscalers.
        pub autoscalers: Vec<Autoscaler>,
        pub expectations: Vec<Expectation>,
        pub notices: Vec<Notice>,
    }

    pub struct Autoscaler {
        pub subject: String,
        pub subject_kind: String,
        pub summary: String,
        /// Why each of a group's nodes stays, or the steps to a count of replicas.
        pub reasons: Vec<String>,
    }

    /// Exact, though the lists keep only their newest entries.
    pub struct Totals {
        pub decisions: u64,
        pub evictions: u64,
    }

    pub struct Step {
        pub run: String,
        pub at: f64,
        pub exit_code: i32,
        pub stdout: String,
        pub stderr: String,
    }

    pub struct Decision {
        pub at: f64,
        pub pod: String,
        /// Null if no node fits; `message` then has the scheduler's text.
        pub node: Option<String>,
        pub message: Option<String>,
        pub nominated_node: Option<String>,
        pub victims: Vec<String>,
        /// May be left out above 100 nodes.
        #[tsify(optional)]
        pub nodes: Option<BTreeMap<String, Verdict>>,
    }

    /// A node was skipped, rejected or scored.
    pub struct Verdict {
        #[tsify(optional)]
        pub skipped: Option<bool>,
        #[tsify(optional)]
        pub rejected_by: Option<String>,
        #[tsify(optional)]
        pub reasons: Option<Vec<String>>,
        /// Weighted, by plugin.
        #[tsify(optional)]
        pub scores: Option<BTreeMap<String, i64>>,
        #[tsify(optional)]
        pub total: Option<i64>,
    }

    pub struct Eviction {
        pub at: f64,
        pub pod: String,
        pub node: String,
        pub by: String,
        #[tsify(optional)]
        pub plugin: Option<String>,
    }

    pub struct Finding {
        pub kind: String,
        /// `error`, `warning`, or `remark` for what may well be meant.
        pub level: String,
        pub subject: String,
        pub subject_kind: String,
        pub summary: String,
        pub since: f64,
        /// Only in `passed`.
        #[tsify(optional)]
        pub until: Option<f64>,
        /// From the symptom to the root cause.
        #[tsify(optional)]
        pub causes: Option<Vec<Cause>>,
        /// Only from `reportWithFixes`. The best is first.
        #[tsify(optional)]
        pub fixes: Option<Vec<Fix>>,
        /// Whether it soon goes away with nothing done, in which case `fixes` is empty.
        #[tsify(optional)]
        pub passes_by_itself: Option<bool>,
    }

    /// Its ready pods over the run.
    pub struct Workload {
        pub name: String,
        pub kind: String,
        pub before: i64,
        pub lowest: i64,
        pub seconds_at_zero: f64,
        pub after: i64,
        pub wanted: i64,
    }

    /// A change that cured the finding on a copy of the cluster.
    pub struct Fix {
        pub title: String,
        /// To be run in order, in a shell or by `run`. Input comes as a heredoc.
        pub commands: Vec<String>,
        /// What it assumes or gives up, and what else moved.
        pub effects: Vec<String>,
    }

    pub struct Cause {
        pub text: String,
        pub objects: Vec<String>,
        #[tsify(optional)]
        pub at: Option<f64>,
    }

    pub struct Expectation {
        pub holds: bool,
        pub wanted: String,
        pub actual: String,
        #[tsify(optional)]
        pub step: Option<usize>,
    }

    pub struct Notice {
        pub message: String,
    }
}
