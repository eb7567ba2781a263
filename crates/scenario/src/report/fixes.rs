//! The proven fixes, in each form of report.

use podyard_model::{Json, SortedSet, obj};

use super::grouped_findings;
use super::markdown::{escaped, fenced};
use crate::{Finding, Fix, FixSearch, Player};

/// For how many workloads the reports that people read have fixes.
const SHOWN_WORKLOADS: usize = 5;
/// How many searches a JSON report may cost.
const MOST_SEARCHES: usize = 20;

/// What the search for one finding's fixes came to.
pub(super) struct Cure {
    finding: Finding,
    fixes: Vec<Fix>,
    passes_by_itself: bool,
}

impl Cure {
    fn of(player: &Player, finding: Finding) -> Cure {
        let mut search = FixSearch::new(player, &finding);
        search.work(u64::MAX);
        Cure { finding, fixes: search.fixes(), passes_by_itself: search.passes_by_itself() }
    }

    /// Findings of one kind and workload share their fixes.
    pub fn is_for(&self, finding: &Finding) -> bool {
        finding.kind == self.finding.kind && finding.owner() == self.finding.owner()
    }

    /// The fields that it adds to a finding.
    pub fn to_json(&self) -> Json {
        let fixes = self.fixes.iter().map(fix_as_json);
        obj! {"fixes" => Json::list(fixes), "passesByItself" => self.passes_by_itself}
    }

    fn why_none(&self) -> Option<&'static str> {
        if self.passes_by_itself {
            Some("None is needed: it passes by itself.")
        } else if self.fixes.is_empty() {
            Some("None was proven: nothing that was tried cures it.")
        } else {
            None
        }
    }
}

pub fn fix_as_json(fix: &Fix) -> Json {
    obj! {
        "title" => &fix.title,
        "commands" => Json::list(fix.commands.iter().map(|command| command.for_shell())),
        "effects" => Json::list(&fix.effects),
    }
}

fn script(fix: &Fix) -> String {
    fix.commands.iter().map(|command| command.for_shell() + "\n").collect()
}

/// For a terminal: comments and then commands, so that all of it can be pasted.
pub fn fix_as_text(fix: &Fix, lead: &str) -> String {
    let title = comment(&format!("{lead} {}", fix.title));
    format!("\n{title}{}{}", comment(&fix.effects.join(" ")), script(fix))
}

pub fn fix_as_markdown(fix: &Fix, heading: &str) -> String {
    let (title, effects) = (escaped(&fix.title), escaped(&fix.effects.join(" ")));
    format!("\n*{heading}: {title}.* {effects}\n\n{}", fenced("sh", &script(fix)))
}

/// A shell's comment, which a line break in a user's text must not end.
fn comment(text: &str) -> String {
    format!("# {}\n", text.replace(char::is_control, " "))
}

impl Player {
    pub(super) fn cures_of_each_kind(&self) -> Vec<Cure> {
        let mut cures = Vec::new();
        let mut searches = 0;
        for (finding, _) in grouped_findings(self) {
            searches += usize::from(finding.kind.has_fixes());
            if searches > MOST_SEARCHES {
                break;
            }
            cures.push(Cure::of(self, finding));
        }
        cures
    }

    /// A workload's first finding explains its others, so only that is cured.
    fn cures_of_each_workload(&self) -> Vec<Cure> {
        let mut owners = SortedSet::new();
        let standing = grouped_findings(self).into_iter().map(|(finding, _)| finding);
        let fixable =
            standing.filter(|it| it.kind.has_fixes() && owners.insert(it.owner().clone()));
        fixable.take(SHOWN_WORKLOADS).map(|finding| Cure::of(self, finding)).collect()
    }

    /// The proven fixes for the first few findings, as commands to paste.
    pub fn fixes_as_text(&self) -> String {
        let mut text = String::new();
        for cure in self.cures_of_each_workload() {
            let finding = &cure.finding;
            text += &format!("\nFixes for {} ({}):\n", finding.owner(), finding.kind.name());
            if let Some(why) = cure.why_none() {
                text += &format!("  {why}\n");
            }
            for (fix, number) in cure.fixes.iter().zip(1..) {
                text += &fix_as_text(fix, &format!("{number}."));
            }
        }
        text
    }

    pub(super) fn fixes_as_markdown(&self) -> String {
        let mut text = String::new();
        for cure in self.cures_of_each_workload() {
            let owner = escaped(&cure.finding.owner().to_string());
            text += &format!("\n**Fixes for {owner}** (`{}`)\n", cure.finding.kind.name());
            if let Some(why) = cure.why_none() {
                text += &format!("\n{why}\n");
            }
            for (fix, number) in cure.fixes.iter().zip(1..) {
                text += &fix_as_markdown(fix, &format!("Fix {number}"));
            }
        }
        text
    }
}
