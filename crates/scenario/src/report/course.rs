//! What happened on the way to the end: failed steps, passing troubles and each workload's fate.

use podyard_explain::uptime::{Fate, fates};
use podyard_explain::words::{counted, listed, time};
use podyard_model::text::shortened;

use super::markdown::escaped;
use crate::{Episode, Played, Player};

/// Rows past this many are only counted in the reports that people read.
const SHOWN_WORKLOADS: usize = 40;
const LONGEST_COMMAND: usize = 80;

impl Episode {
    /// "From 5s to 1m5s: …".
    pub fn in_words(&self) -> String {
        let (since, until) = (time(self.finding.since), time(self.until.unwrap_or_default()));
        format!("From {since} to {until}: {}", self.finding.summary)
    }
}

impl Played {
    fn first_words(&self) -> String {
        shortened(self.run.lines().next().unwrap_or(""), LONGEST_COMMAND)
    }
}

impl Player {
    /// "Step 3 failed (kubectl drain node-1)."
    pub fn failed_steps_in_words(&self) -> Option<String> {
        let numbered = self.played().iter().zip(1..);
        let failed: Vec<_> = numbered.filter(|(played, _)| played.output.exit_code != 0).collect();
        let (first, number) = failed.first()?;
        let command = first.first_words();
        if failed.len() == 1 {
            return Some(format!("Step {number} failed ({command})."));
        }
        let numbers = listed(failed.iter().map(|(_, number)| number));
        Some(format!("Steps {numbers} failed (the first: {command})."))
    }

    /// It is an all-clear only if the way here was smooth.
    pub(super) fn no_findings(&self) -> &'static str {
        let was_smooth = self.failed_steps_in_words().is_none()
            && self.passed_troubles().is_empty()
            && !fates(self.world()).iter().any(|fate| fate.is_short() || fate.fell_to_zero());
        if was_smooth { "No findings." } else { "Nothing is stuck at the end." }
    }

    /// "1 trouble came and went (Blocked drain: web)."
    pub(super) fn passed_troubles_in_words(&self) -> Option<String> {
        let passed = self.passed_troubles();
        if passed.is_empty() {
            return None;
        }
        let headlines = listed(passed.iter().map(|episode| episode.finding.headline()));
        Some(format!("{} came and went ({headlines}).", counted(passed.len(), "trouble")))
    }
}

fn the_rest(fates: &[Fate]) -> String {
    match fates.len().saturating_sub(SHOWN_WORKLOADS) {
        0 => String::new(),
        more => format!("And {more} more, which -o json lists.\n"),
    }
}

/// Empty if there are none.
pub fn fates_as_text(fates: &[Fate]) -> String {
    if fates.is_empty() {
        return String::new();
    }
    let [title, headings @ ..] = Fate::HEADINGS.map(String::from);
    let shown = fates.iter().take(SHOWN_WORKLOADS);
    let mut rows = vec![(title, headings)];
    rows.extend(shown.map(|fate| (fate.workload.to_string(), fate.cells())));
    let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let mut text = String::from("\nReady pods:\n");
    for (name, [before, lowest, at_zero, after]) in rows {
        text += &format!("  {name:width$}  {before:>6}  {lowest:>6}  {at_zero:>9}  {after}\n");
    }
    text + &the_rest(fates)
}

/// Empty if there are none.
pub fn fates_as_markdown(fates: &[Fate]) -> String {
    if fates.is_empty() {
        return String::new();
    }
    let headings = Fate::HEADINGS.join(" | ");
    let mut text = format!("**Ready pods**\n\n| {headings} |\n|---|--:|--:|--:|--:|\n");
    for fate in fates.iter().take(SHOWN_WORKLOADS) {
        let cells = fate.cells().map(|cell| escaped(&cell)).join(" | ");
        text += &format!("| {} | {cells} |\n", escaped(&fate.workload.to_string()));
    }
    format!("{text}\n{}", the_rest(fates))
}
