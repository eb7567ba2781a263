//! Turns the engine's typed reasons into plain words, findings and fixes, for the command line and
//! the page alike.
//!
//! All here is read from a [`World`](podyard_engine::World), and nothing is stored. No logic reads
//! a message's text, except in [`recorded`]. This crate is internal to Podyard.

pub mod decision;
pub mod deletion;
pub mod demands;
mod findings;
pub mod fixes;
mod gist;
pub mod history;
pub mod obstacles;
pub mod pending;
mod phrase;
pub mod placed;
mod plain;
pub mod pods;
pub mod provenance;
pub mod recorded;
pub mod releases;
pub mod scaling;
pub mod standing;
#[cfg(test)]
mod testing;
pub mod uptime;
pub mod words;
pub mod workloads;

pub use findings::{
    Alike, Cause, Finding, FindingKind, Roots, Severity, curable, findings, findings_and_remarks,
    grouped,
};
pub use phrase::{Phrase, Piece};
pub use plain::{InWords, headline};
