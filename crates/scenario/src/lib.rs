//! Scenarios: from text to a [`Scenario`], through a [`Player`], to findings, reports and links.
//!
//! Jobs that replay a scenario many times ([`FixSearch`], [`Odds`], [`Minimizer`]) are plain
//! values that do a budget of work at a time, so the page can show progress and stay responsive.
//! This crate is internal to Podyard.

pub mod authoring;
mod budget;
mod chronicle;
mod control;
mod course;
mod examples;
mod expect;
pub mod export;
mod field_path;
mod fix_search;
mod lesson;
pub mod link;
mod load;
mod manuscript;
mod minimize;
mod odds;
mod outcome;
mod player;
mod problem;
mod release;
pub mod report;
mod scenario;
mod share;
mod tracing;
mod trial;
mod write;

pub use budget::{SLICE, work_budget};
pub use chronicle::Episode;
pub use control::{Control, ControlKind};
pub use course::{Course, CourseLesson};
pub use examples::{EXAMPLES, Example, LESSONS};
pub use expect::{Check, Expectation};
pub use fix_search::FixSearch;
pub use lesson::{FixesShown, Goal, Trial, review_lesson, review_part};
pub use load::{Source, clean_command};
pub use manuscript::{Manuscript, without_secret_data};
pub use minimize::{Minimizer, Target};
pub use odds::{Odds, Outcome};
pub use player::{Halt, Played, Player};
pub use podyard_explain::fixes::Fix;
pub use podyard_explain::{Finding, FindingKind, findings, findings_and_remarks};
pub use problem::{Problem, finding_named};
pub use scenario::{
    DEFAULT_WAIT, MadeWith, Object, ReleaseSource, Scenario, Script, Step, Variant,
};
pub use share::{PublicRun, ShareOptions, Shared, command_without_secret_data, redact, share};
pub use tracing::{Move, Place, Tracing, causes_of_change};
pub use trial::{LOAD_WORK, on_every_core};

pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
/// The releases whose behaviour is modelled.
pub fn modelled(release: podyard_model::Release) -> String {
    format!("Kubernetes {release} and descheduler 0.34")
}
