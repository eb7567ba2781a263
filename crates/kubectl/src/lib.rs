//! Command lines, as changes to a [`World`](podyard_engine::World) and the text that they print.
//!
//! A [`Shell`] runs one line at a time. A line that lets simulated time pass, such as a drain, is
//! plain data inside the shell, so a clone of shell and world is a checkpoint. This crate is
//! internal to Podyard.

mod commands;
mod complete;
mod context;
mod edit;
mod failure;
mod fields;
mod flags;
mod json_patch;
mod kinds;
mod listing;
mod manifests;
mod meaning;
mod output;
mod patch;
mod print;
mod select;
mod shell;
mod tasks;

pub use edit::{EditRequest, edit_as_patch};
pub use kinds::pod::status as pod_status;
pub use manifests::dedent;
pub use meaning::Part;
pub use output::{Output, Piece};
pub use patch::merge;
use podyard_model::Millis;
pub use print::LAST_APPLIED;
pub use shell::{Shell, Translator, heredoc_mark, is_unfinished, only_looks, quote, rewrite_line};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Done(Output),
    /// Advance the world to `until`, then call [`Shell::resume`]. Resuming earlier does nothing.
    Running {
        until: Millis,
    },
}
