//! What if: plays an operation on a cluster with several seeds, and says whether everything comes
//! back.
//!
//! A [`Question`] becomes ordinary steps, so every answer can be replayed as a scenario. A
//! [`Check`] plays them in slices and gives a [`Verdict`]. An [`Inquiry`] then finds causes, fixes
//! and links for the reports. This crate is internal to Podyard.

mod change;
mod check;
mod control_plane;
mod cron_jobs;
mod fit;
mod flaws;
mod inquiry;
mod judge;
mod moves;
mod naming;
mod play;
mod premises;
mod question;
mod release_change;
mod release_effect;
mod report;
mod rest;
mod run;
mod start;
mod trouble;
mod verdict;

pub use change::Change;
pub use check::{Check, Seeds};
pub use fit::Fit;
pub use inquiry::Inquiry;
pub use naming::{Nodes, workload_named, zones};
pub use play::Replay;
pub use premises::check_is_askable;
pub use question::{Act, Question, Upgrade};
pub use release_change::ReleaseChange;
pub use report::Report;
pub use trouble::{Harm, Trouble};
pub use verdict::{Answer, Spot, Verdict};
