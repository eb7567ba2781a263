//! For a terminal.

use podyard_scenario::report::{fates_as_text, fix_as_text};

use super::{Report, SHOWN, the_rest};
use crate::inquiry::Account;

/// After more lines than this, the answer has scrolled away and is said again.
const SCREENFUL: usize = 24;

impl Report<'_> {
    pub fn to_text(&self) -> String {
        let verdict = self.verdict;
        let mut text = format!("{}\n{}\n", verdict.title(), verdict.headline());
        if let Some(fit) = &verdict.fit {
            text += &list("What stops the next one", &fit.limits);
        }
        text += &fates_as_text(&self.shown_fates());
        if !verdict.spots.is_empty() {
            text += &format!("\n{}:\n", self.spots_heading());
        }
        for ((spot, account), number) in self.spots().take(self.shown_spots()).zip(1..) {
            let (harm, summary) = (spot.trouble.harm.name(), &spot.trouble.summary);
            text += &format!("\n{number}. {harm}: {summary}\n   {}\n", verdict.when(spot));
            text.extend(account.map(Account::to_text));
        }
        text.extend(self.omissions().map(|omissions| format!("\n{omissions}\n")));
        let old = self.old_troubles.iter().map(|it| format!("{}: {}", it.kind.name(), it.summary));
        text += &list("There before", &old.collect::<Vec<_>>());
        text += &list("Notices", &self.notices);
        if text.lines().count() > SCREENFUL {
            text += &format!("\n{}\n", verdict.headline());
        }
        text
    }
}

pub(super) fn list(heading: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let shown = lines.iter().take(SHOWN).cloned().chain(the_rest(lines.len()));
    format!("\n{heading}:\n{}", shown.map(|line| format!("  {line}\n")).collect::<String>())
}

impl Account {
    /// Commands start at the margin, so that a heredoc can be pasted.
    fn to_text(&self) -> String {
        let mut text: String = self.causes.iter().map(|it| format!("   - {it}\n")).collect();
        match self.short_link() {
            Ok(link) => text += &format!("   Replay: {link}\n"),
            Err(why) if !self.causes.is_empty() => text += &format!("   {why}\n"),
            Err(_) => {}
        }
        for fix in &self.fixes {
            text += &fix_as_text(fix, &format!("{}:", self.fixes_heading()));
        }
        text
    }
}
