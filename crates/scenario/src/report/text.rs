//! The run as a terminal would have shown it, and what came of it.

use podyard_explain::uptime::fates;
use podyard_explain::words::counted;

use super::course::fates_as_text;
use super::{SHOWN_FINDINGS, scaling, troubles_and_remarks, with_others};
use crate::{Check, Finding, Played, Player};

impl Played {
    pub(super) fn transcript(&self, output: &str) -> String {
        let mut text = format!("$ {}\n{output}", self.run);
        if !text.ends_with('\n') {
            text.push('\n');
        }
        match self.output.exit_code {
            _ if self.ended.is_none() => text += "[still running]\n",
            0 => {}
            code => text += &format!("[exit code {code}]\n"),
        }
        text
    }
}

impl Player {
    /// Each step and its output, then a summary, the findings, failed expectations and notices.
    pub fn transcript(&self) -> String {
        let mut text = String::new();
        for played in self.played() {
            text += &played.transcript(&played.output.text());
            text.push('\n');
        }
        text += &format!("{}\n", self.summary());
        text.extend(self.source().why_this_release().map(|why| why + "\n"));
        text += &self.findings_as_text();
        text += &scaling::as_text(self.world());
        text += &self.passed_as_text();
        text += &fates_as_text(&fates(self.world()));
        text += &self.checks_as_text();
        let notices = self.notices();
        if !notices.is_empty() {
            text += "\nNotices:\n";
        }
        for notice in notices {
            text += &format!("  {notice}\n");
        }
        text
    }

    fn findings_as_text(&self) -> String {
        let [troubles, remarks] = troubles_and_remarks(self);
        if troubles.is_empty() && remarks.is_empty() {
            return format!("{}\n", self.no_findings());
        }
        self.list_as_text("Findings", &troubles) + &self.list_as_text("Remarks", &remarks)
    }

    fn passed_as_text(&self) -> String {
        let passed = self.passed_troubles();
        if passed.is_empty() {
            return String::new();
        }
        let mut text = String::from("\nCame and went:\n");
        for episode in passed.iter().take(SHOWN_FINDINGS) {
            text += &format!("  {}: {}\n", episode.finding.kind.name(), episode.in_words());
        }
        text
    }

    fn list_as_text(&self, heading: &str, groups: &[(Finding, usize)]) -> String {
        if groups.is_empty() {
            return String::new();
        }
        let mut text = format!("\n{heading}:\n");
        for (finding, count) in groups.iter().take(SHOWN_FINDINGS) {
            text += &format!("  {}: {}\n", finding.kind.name(), with_others(finding, *count));
            for cause in finding.causes(self.world()) {
                text += &format!("    - {}\n", cause.text);
            }
        }
        let more = groups.len().saturating_sub(SHOWN_FINDINGS);
        if more > 0 {
            text += &format!("  And {more} more, which -o json lists.\n");
        }
        text
    }

    fn checks_as_text(&self) -> String {
        let checks = self.checks();
        if checks.is_empty() {
            return String::new();
        }
        let held = checks.iter().filter(|check| check.holds).count();
        let mut text = format!("\n{held} of {} held.\n", counted(checks.len(), "expectation"));
        for check in checks.iter().filter(|check| !check.holds) {
            let Check { wanted, actual, note, .. } = &**check;
            let when = match check.step {
                Some(index) => format!("after step {}", index + 1),
                None => "at the end".into(),
            };
            let line = format!("  FAILED {when}: expected {wanted}; found {actual}. {note}");
            text += line.trim_end();
            text.push('\n');
        }
        text
    }
}
