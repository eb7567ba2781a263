//! A verdict with its causes, as text, as Markdown and as JSON.

mod json;
mod markdown;
mod release_change;
mod text;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use podyard_explain::uptime::Fate;
use podyard_explain::words::{counted, duration, listed};
use podyard_explain::{Finding, FindingKind, findings_and_remarks, grouped};
use podyard_model::Release;
use podyard_scenario::link::COMFORTABLE_LENGTH;
use podyard_scenario::{Player, Problem, Scenario, on_every_core};

use crate::inquiry::Account;
use crate::start::Start;
use crate::{Act, Inquiry, Spot, Verdict};

/// In the reports that people read, entries past this many are only counted.
const SHOWN: usize = 40;

pub struct Report<'a> {
    verdict: &'a Verdict,
    release: Release,
    /// For the first spots.
    accounts: Vec<Account>,
    /// What stood before the operation, one for each kind and workload.
    old_troubles: Vec<Finding>,
    /// What was ignored or assumed.
    notices: Vec<String>,
}

impl<'a> Inquiry<'a> {
    /// Explains the first `count` spots. `progress` is told the percentage.
    pub fn report(&self, count: usize, progress: fn(u8)) -> Result<Report<'a>, Problem> {
        let verdict = self.verdict;
        let spots = &verdict.spots[..count.min(verdict.spots.len())];
        let starts = self.starts(spots)?;
        let done = AtomicUsize::new(0);
        let cases = spots.iter().zip(self.ends(spots, &starts)).collect();
        let accounts = on_every_core(cases, self.threads, |(spot, end): (&Spot, Arc<Player>)| {
            progress((done.fetch_add(1, Ordering::Relaxed) * 100 / spots.len()) as u8);
            self.account(spot, &starts[&spot.trouble.replay.seed], &end)
        });
        let start = &starts[&self.scenario.seed];
        let mut standing = findings_and_remarks(start.world());
        standing.retain(|it| !it.is_remark() || it.kind == FindingKind::UnreadText);
        let old_troubles = grouped(&standing).iter().map(|alike| alike.first.clone()).collect();
        Ok(Report {
            verdict,
            release: self.scenario.release,
            accounts,
            old_troubles,
            notices: notices(verdict, self.scenario, start),
        })
    }
}

fn notices(verdict: &Verdict, scenario: &Scenario, start: &Start) -> Vec<String> {
    let acts = || verdict.answers.iter().flat_map(|answer| &answer.question.acts);
    let mut notices = verdict.premises(start.world().cluster());
    for act in acts() {
        if let Act::Apply(change) = act {
            notices.extend(change.notices.iter().cloned());
        } else if let Act::Upgrade(upgrade) = act {
            let pause = duration(upgrade.pause);
            notices.push(format!(
                "Each node is away for {pause} after its drain, and back for {pause} before the \
                 next drain. After a failed drain the upgrade goes on, where a real one would stop."
            ));
        }
    }
    if !start.restless.is_empty() {
        notices.push(format!(
            "Pods come and go with nothing done, so dips are not judged for {}.",
            listed(start.restless.iter())
        ));
    }
    notices.extend(scenario.why_this_release());
    notices.extend(start.player().notices().into_iter().map(|notice| notice.message));
    notices
}

impl Report<'_> {
    fn spots(&self) -> impl Iterator<Item = (&Spot, Option<&Account>)> {
        let spots = self.verdict.spots.iter().enumerate();
        spots.map(|(place, spot)| (spot, self.accounts.get(place)))
    }

    fn spots_heading(&self) -> &'static str {
        if self.verdict.answers.len() == 1 { "New troubles" } else { "Weak spots" }
    }

    /// With many questions every workload is touched, and only those in trouble are news.
    fn shown_fates(&self) -> Vec<Fate> {
        let is_news =
            |it: &Fate| self.verdict.answers.len() == 1 || it.is_short() || it.fell_to_zero();
        self.verdict.workloads.iter().map(|(fate, _)| fate.clone()).filter(is_news).collect()
    }

    /// What the reports that people read leave out of the spots.
    fn omissions(&self) -> Option<String> {
        let (all, explained) = (self.verdict.spots.len(), self.accounts.len());
        let shown = all.min(self.shown_spots());
        (explained < all).then(|| {
            let spots = counted(all, "trouble");
            format!("Of {spots}, this shows {shown} and explains {explained}; --explain sets that.")
        })
    }

    fn shown_spots(&self) -> usize {
        SHOWN.max(self.accounts.len())
    }
}

impl Account {
    fn fixes_heading(&self) -> &'static str {
        if self.fixes_prevent { "Fix beforehand" } else { "Fix" }
    }

    /// The link, or why there is none to show.
    fn short_link(&self) -> Result<&str, &'static str> {
        match self.link.as_deref() {
            Some(link) if link.len() <= COMFORTABLE_LENGTH => Ok(link),
            Some(_) => Err("The link is too long to show; -o json has it."),
            None => Err("No small scenario was found that replays it."),
        }
    }
}

fn the_rest(total: usize) -> Option<String> {
    (total > SHOWN).then(|| format!("And {} more, which -o json lists.", total - SHOWN))
}
