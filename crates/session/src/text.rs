//! The scenario as text: showing it, taking an edited one, and what is saved of it.

use podyard_explain::words::counted;
use podyard_model::text::shortened;
use podyard_scenario::{
    Manuscript, Player, Scenario, Source, Step, command_without_secret_data, without_secret_data,
};
use podyard_view::{Notice, Saved, Text, Tone, Unapplied};

use crate::Refusal;
use crate::desk::Desk;
use crate::doc::ROWS;
use crate::story;

const SECRET_NOTICE: &str =
    "A Secret's data is not stored in this browser, so it is blank after a reload.";
/// Reading a longer text again after each command would hold the page up.
const LONGEST_REREAD: usize = 1 << 20;

impl Desk {
    pub fn text(&self) -> Text {
        let text = self.draft.manuscript.text();
        // Lines move as steps are written in, so the notices come from the text as it is now.
        let reread = if text.len() <= LONGEST_REREAD { Scenario::parse(&text).ok() } else { None };
        let mut notices = match &reread {
            Some(scenario) => notices_of_all_variants(scenario),
            None => notices(&self.draft.scenario, self.run.present()),
        };
        notices.truncate(ROWS);
        if without_secret_data(&text) != text {
            notices.push(Notice { tone: Tone::Info, message: SECRET_NOTICE.into(), line: None });
        }
        Text { text, notices }
    }

    pub fn take_changes(&mut self) -> Option<Saved> {
        if !std::mem::take(&mut self.is_unsaved) {
            return None;
        }
        Some(Saved {
            title: story::title(&self.draft.scenario),
            summary: summary(&self.run.present().script().steps),
            text: self.course.with_work(self.draft.manuscript.text_without_secret_data()),
            variant: self.draft.variant.clone(),
            unapplied: self.unapplied.clone(),
        })
    }

    pub fn keep_unapplied(&mut self, unapplied: Option<Unapplied>) {
        self.unapplied = unapplied.map(|Unapplied { text, base }| Unapplied {
            text: without_secret_data(&text),
            base: without_secret_data(&base),
        });
        self.is_unsaved = true;
    }

    /// What clicks and commands have changed since the editing began is carried over.
    pub fn rewrite(&mut self, Unapplied { text, base }: Unapplied) -> Result<String, Refusal> {
        let edited = Scenario::parse(&text)?;
        for variant in &edited.variants {
            Player::new(&edited, Some(&variant.name)).map_err(|mut problem| {
                problem.message = format!("in the variant {}: {}", variant.name, problem.message);
                problem
            })?;
        }
        let mut manuscript = Manuscript::new(vec![Source::new("", &text)]);
        let mut scenario = edited.clone();
        if base != self.draft.manuscript.text() {
            let base = Scenario::parse(&base).unwrap_or_default();
            scenario = edited.with_changes(&base, &self.draft.scenario)?;
            manuscript = manuscript.revised(&edited, &scenario);
        }
        let change = match steps_lacking(&scenario, &edited) {
            0 => "Applied the YAML.".into(),
            kept => format!("Applied the YAML, and kept the {} made since.", counted(kept, "step")),
        };
        let change = self.replace(scenario, manuscript, self.same_place(), change)?;
        self.unapplied = None;
        self.course.revise(&self.draft.scenario);
        Ok(change)
    }
}

/// How many steps of one scenario the other lacks, in the variant that lacks the most.
pub fn steps_lacking(all: &Scenario, other: &Scenario) -> usize {
    let steps_of = |scenario: &Scenario, variant: Option<&str>| {
        let variant = scenario.variant(variant).unwrap_or(scenario.variants.first());
        variant.and_then(|variant| variant.steps.clone()).unwrap_or_else(|| scenario.steps.clone())
    };
    let names = all.variants.iter().map(|variant| Some(variant.name.as_str()));
    let lacking = |name| missing_steps(&steps_of(all, name), &steps_of(other, name));
    names.chain([None]).map(lacking).max().unwrap_or(0)
}

pub fn missing_steps(all: &[Step], other: &[Step]) -> usize {
    let mut missing: Vec<&Step> = all.iter().collect();
    for step in other {
        let is_it = |old: &&Step| old.run == step.run && old.stdin == step.stdin;
        if let Some(place) = missing.iter().position(is_it) {
            missing.remove(place);
        }
    }
    missing.len()
}

/// Tells apart the drafts that began as one scenario.
fn summary(steps: &[Step]) -> String {
    let Some(last) = steps.last() else { return "No steps".into() };
    let command = command_without_secret_data(&last.run);
    let command = shortened(command.lines().next().unwrap_or(""), 60);
    format!("{}, ending in {command}", counted(steps.len(), "step"))
}

fn notice(tone: Tone, problem: &podyard_scenario::Problem) -> Notice {
    Notice { tone, message: shortened(&problem.to_string(), 600), line: problem.line }
}

fn notices(scenario: &Scenario, player: &Player) -> Vec<Notice> {
    let tone = |problem: &podyard_scenario::Problem| match problem.line {
        _ if scenario.losses.contains(problem) => Tone::Bad,
        Some(_) => Tone::Warning,
        None => Tone::Info,
    };
    player.notices().iter().map(|problem| notice(tone(problem), problem)).collect()
}

fn notices_of_all_variants(scenario: &Scenario) -> Vec<Notice> {
    let names = scenario.variants.iter().skip(1).map(|variant| Some(variant.name.as_str()));
    let mut all = Vec::new();
    for name in [None].into_iter().chain(names).take(ROWS) {
        let found = match Player::new(scenario, name) {
            Ok(player) => notices(scenario, &player),
            Err(problem) => vec![notice(Tone::Bad, &problem)],
        };
        for notice in found {
            if !all.contains(&notice) {
                all.push(notice);
            }
        }
    }
    all
}
