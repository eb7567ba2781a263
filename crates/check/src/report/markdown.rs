//! For a pull request. All that comes from the input stays text in it.

use podyard_model::Release;
use podyard_scenario::report::{escaped, fates_as_markdown, fix_as_markdown, hyperlink};
use podyard_scenario::{RELEASE, modelled};

use super::{Report, SHOWN, the_rest};
use crate::inquiry::Account;

/// A comment on GitHub holds 65,536 characters. Past this many, accounts are left out.
const ROOM: usize = 45_000;

impl Report<'_> {
    pub fn to_markdown(&self) -> String {
        let verdict = self.verdict;
        let (title, headline) = (escaped(&verdict.title()), escaped(&verdict.headline()));
        let mut text = format!("### {title}\n\n**{headline}**\n\n");
        if let Some(fit) = &verdict.fit {
            text += &list("What stops the next one", &fit.limits);
        }
        text += &fates_as_markdown(&self.shown_fates());
        text += &self.spots_as_markdown();
        let old = self.old_troubles.iter().map(|it| it.summary.clone());
        text += &list("There before", &old.collect::<Vec<_>>());
        text += &list("Notices", &self.notices);
        text + &signature(self.release)
    }

    fn spots_as_markdown(&self) -> String {
        if self.verdict.spots.is_empty() {
            return String::new();
        }
        let mut text = format!("**{}**\n\n", self.spots_heading());
        for (spot, account) in self.spots().take(self.shown_spots()) {
            let (harm, summary) = (spot.trouble.harm.name(), escaped(&spot.trouble.summary));
            text += &format!("`{harm}`: {summary} {}\n\n", escaped(&self.verdict.when(spot)));
            match account.map(Account::to_markdown) {
                Some(more) if text.len() + more.len() <= ROOM => text += &more,
                Some(_) => text += "Its causes are left out for length; -o json has them.\n\n",
                None => {}
            }
        }
        text.extend(self.omissions().map(|omissions| format!("{omissions}\n\n")));
        text
    }
}

pub(super) fn signature(release: Release) -> String {
    format!("Simulated by Podyard {RELEASE} as {}.\n", modelled(release))
}

fn bullets(lines: &[String]) -> String {
    let shown = lines.iter().take(SHOWN).cloned().chain(the_rest(lines.len()));
    shown.map(|line| format!("- {}\n", escaped(&line))).collect()
}

pub(super) fn list(heading: &str, lines: &[String]) -> String {
    if lines.is_empty() { String::new() } else { format!("**{heading}**\n\n{}\n", bullets(lines)) }
}

impl Account {
    fn to_markdown(&self) -> String {
        let mut body = bullets(&self.causes);
        let link = self.short_link().map(|link| hyperlink("Replay it in Podyard", link));
        match link {
            Ok(link) => body.extend(link.map(|link| format!("\n{link}\n"))),
            Err(why) if !self.causes.is_empty() => body += &format!("\n{why}\n"),
            Err(_) => {}
        }
        for fix in &self.fixes {
            body += &fix_as_markdown(fix, self.fixes_heading());
        }
        if body.is_empty() {
            return body;
        }
        format!("<details><summary>Why, and what would fix it</summary>\n\n{body}\n</details>\n\n")
    }
}
