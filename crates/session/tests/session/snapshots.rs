//! All that Podyard says of every example, variant and lesson, word for word.
//!
//! After a change that is meant, run these with `INSTA_UPDATE=always` and read the diff of
//! `tests/snapshots/`.

use std::collections::BTreeSet;

use podyard_scenario::{EXAMPLES, LESSONS, Player, Scenario, work_budget};
use podyard_view::*;

use crate::user::*;

const PANELS: [Panel; 5] =
    [Panel::Decisions, Panel::Storms, Panel::DaemonSets, Panel::Descheduler, Panel::Events];

struct Run {
    name: String,
    scenario: Scenario,
    variant: Option<String>,
}

fn runs() -> Vec<Run> {
    let mut runs = Vec::new();
    for example in EXAMPLES.iter().chain(LESSONS) {
        let scenario = example.load().unwrap();
        let run = |suffix: &str, scenario: Scenario, variant: Option<String>| Run {
            name: format!("{}{suffix}", example.name),
            scenario,
            variant,
        };
        if scenario.variants.is_empty() {
            runs.push(run("", scenario.clone(), None));
        }
        for variant in &scenario.variants {
            let suffix = format!("--{}", variant.name.replace(|c: char| !c.is_alphanumeric(), "-"));
            runs.push(run(&suffix, scenario.clone(), Some(variant.name.clone())));
        }
        if scenario.is_lesson() {
            runs.push(run("--solved", scenario.solved(), None));
        }
    }
    runs
}

#[track_caller]
fn assert_pinned(folder: &str, name: &str, text: &str) {
    let settings = {
        let mut settings = insta::Settings::clone_current();
        settings.set_snapshot_path(format!("../../../../tests/snapshots/{folder}"));
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings
    };
    settings.bind(|| insta::assert_snapshot!(name, text));
}

fn played(run: &Run) -> Player {
    let mut player = Player::new(&run.scenario, run.variant.as_deref()).unwrap();
    player.finish(work_budget(&run.scenario));
    player
}

#[test]
fn text_reports_with_fixes() {
    for run in runs() {
        let player = played(&run);
        assert_pinned("text", &run.name, &(player.transcript() + &player.fixes_as_text()));
    }
}

#[test]
fn json_reports() {
    for run in runs() {
        let mut bytes = Vec::new();
        played(&run).write_report(&mut bytes).unwrap();
        assert_pinned("json", &run.name, &String::from_utf8(bytes).unwrap());
    }
}

#[test]
fn the_inspector_and_the_panels() {
    for run in runs() {
        let mut user = User::open(Source::Text(run.scenario.to_text()), run.variant.as_deref());
        let mut all = format!("===== Overview\n{}", user.overview());
        for subject in subjects(&user) {
            all += &explanation(&mut user, subject);
        }
        user.overview();
        for panel in PANELS {
            all += &format!("===== {}\n{}", panel.title(), user.panel(panel));
        }
        assert_pinned("inspector", &run.name, &all);
    }
}

/// What the overview links to, each node, and one pod of each workload in each state.
fn subjects(user: &User) -> BTreeSet<Subject> {
    let mut subjects = BTreeSet::new();
    for action in actions(&user.frame().inspector.body) {
        if let Intent::Select(subject) = action.intent {
            subjects.insert(subject);
        }
    }
    let nodes = user.nodes();
    subjects.extend(nodes.iter().map(|node| Subject::node(&node.name)));
    let chips = nodes.iter().flat_map(|node| &node.pods).chain(&user.frame().cluster.pending);
    let mut seen = BTreeSet::new();
    for chip in chips.filter(|chip| seen.insert((chip.colour, chip.state))) {
        subjects.insert(chip.pod.clone());
    }
    subjects
}

fn explanation(user: &mut User, subject: Subject) -> String {
    let mut all = format!("===== {}\n{}", subject.path(), user.select(subject));
    for node in user.nodes() {
        if let Some(Verdict { headline, reasons, .. }) = &node.verdict {
            all += &format!("On {}: {headline} {}\n", node.name, reasons.join(" "));
        }
    }
    all
}
