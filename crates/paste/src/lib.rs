//! Reads what people paste from terminals and bug reports back into objects.
//!
//! [`Paste::read`] sorts a text into manifests, what `kubectl` printed, and what components
//! reported. [`Paste::complete`] merges those, and supposes what the text leaves out.
//!
//! This crate is internal to Podyard.

mod complete;
mod describe;
mod fragments;
mod manifests;
mod pod_name;
mod prompt;
mod reports;
mod scaling_events;
mod split;
mod table;
mod text;
mod thing;
mod utilization;

pub use complete::{Completed, needs_nodes_supposed};
pub use manifests::is_manifest;
use podyard_model::Json;
use reports::Report;
pub use text::{Stretch, without_margin};
use thing::Thing;

/// An autoscaler says one thing in several events.
const REPEATS_WITHIN: usize = 10;

/// What one text or several hold.
#[derive(Default)]
pub struct Paste {
    /// YAML that parses and holds whole objects.
    pub manifests: Vec<Stretch>,
    pub skipped: Vec<Skipped>,
    /// The commands that did more than print, each with its line.
    pub unrun: Vec<(usize, String)>,
    /// How many separate stretches of YAML there are, whether or not they parse.
    pub yaml_blocks: usize,
    /// Whether there are fences, prompts or prose.
    pub has_surroundings: bool,
    /// Whether the author's own words name a trouble, and whether that is a Pending pod.
    pub complains: bool,
    complains_of_pending: bool,
    /// An autoscaler has said that a node group is at its maximum.
    has_full_group: bool,
    things: Vec<Thing>,
    /// Parts of a pod that belong to no named one.
    fragments: Vec<Json>,
    reports: Vec<Report>,
}

/// Lines that look as if they matter, and were not used.
#[derive(Clone, Debug)]
pub struct Skipped {
    /// Counted from 1.
    pub line: usize,
    pub lines: usize,
    pub why: Why,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Why {
    NotUnderstood,
    /// The line and the error, which may quote the text.
    Broken(usize, String),
    /// The same for a Scenario, which is nothing to go on without.
    BrokenStory(usize, String),
    /// It shows a trouble that is not a matter of placement, by this event's reason or this status.
    OtherTrouble(String),
    /// It shows a symptom, which counts only if nothing in the text gives a cause.
    Symptom(String),
    /// It is an autoscaler's event, which means this.
    Autoscaler(String),
    /// It shows that a trouble is over, which this sentence tells.
    Passed(&'static str),
}

impl Why {
    pub fn is_trouble(&self) -> bool {
        matches!(self, Why::OtherTrouble(_) | Why::Symptom(_) | Why::Autoscaler(_) | Why::Passed(_))
    }

    /// For a pod that has a node and is not well.
    fn of_status(status: &str) -> Why {
        let word: String = status.chars().take_while(char::is_ascii_alphabetic).take(40).collect();
        match word.as_str() {
            "Running" => Why::Symptom("a pod that is not ready".into()),
            "ContainerCreating" | "Init" | "PodInitializing" | "Pending" | "Terminating" => {
                Why::Symptom(word)
            }
            _ => Why::OtherTrouble(word),
        }
    }
}

impl Paste {
    pub fn read(text: &str) -> Paste {
        split::read(text)
    }

    /// Whether it has anything besides manifests.
    pub fn has_output(&self) -> bool {
        !(self.things.is_empty() && self.fragments.is_empty() && self.reports.is_empty())
    }

    pub fn shows_trouble(&self) -> bool {
        self.skipped.iter().any(|skipped| skipped.why.is_trouble())
    }

    /// Takes in another text's output.
    pub fn join(&mut self, other: Paste) {
        self.complains |= other.complains;
        self.complains_of_pending |= other.complains_of_pending;
        self.has_full_group |= other.has_full_group;
        self.things.extend(other.things);
        self.fragments.extend(other.fragments);
        self.reports.extend(other.reports);
    }

    fn skip(&mut self, line: usize, lines: usize, why: Why) {
        let mut latest = self.skipped.iter().rev().take(REPEATS_WITHIN);
        if matches!(why, Why::Autoscaler(_)) && latest.any(|earlier| earlier.why == why) {
            return;
        }
        match self.skipped.last_mut() {
            Some(last @ Skipped { why: Why::NotUnderstood, .. })
                if matches!(why, Why::NotUnderstood) && last.line + last.lines + 1 >= line =>
            {
                last.lines = line + lines - last.line;
            }
            _ => self.skipped.push(Skipped { line, lines, why }),
        }
    }
}
