//! The story pane.

use podyard_kubectl::Output;
use podyard_model::text::shortened;
use podyard_model::yaml::documents;
use podyard_scenario::Scenario;
use podyard_view::{Block, Document, Focus, Step, StepState, Story, Tone};

use crate::desk::Desk;
use crate::doc::{ROWS, aside, callout};
use crate::markdown;
use crate::run::Run;

const STEPS_SHOWN: usize = 40;
const OUTPUT_LINES: usize = 15;
/// Of one command, its input or its output, in characters.
pub const LONGEST_TEXT: usize = 20_000;
const LONGEST_COMMAND: usize = 160;

pub fn title(scenario: &Scenario) -> String {
    if !scenario.title.is_empty() {
        shortened(&scenario.title, LONGEST_COMMAND)
    } else if !scenario.name.is_empty() {
        shortened(&scenario.name, LONGEST_COMMAND)
    } else {
        "Your cluster".into()
    }
}

fn opening_lines(output: &Output) -> String {
    let mut lines = output.lines();
    let mut shown: Vec<String> =
        lines.by_ref().take(OUTPUT_LINES).map(|line| shortened(line, 300)).collect();
    if lines.next().is_some() {
        shown.push("… (the terminal has the rest)".into());
    }
    shown.join("\n")
}

pub fn tell(desk: &Desk, focus: &Focus) -> Story {
    let scenario = &desk.draft.scenario;
    let player = desk.run.present();
    let mut description = markdown::render(&scenario.description);
    if let Ok(Some(variant)) = scenario.variant(desk.draft.variant.as_deref())
        && !variant.description.is_empty()
    {
        let title = format!("Variant: {}", variant.name);
        description.push(callout(Tone::Plain, title, markdown::render(&variant.description)));
    }
    let (lesson, goal) = desk.lesson(focus);
    // An author needs the desk in sight, and knows the text.
    let place = if desk.is_authoring() { 0 } else { description.len() };
    description.splice(place..place, goal);
    Story {
        title: title(scenario),
        description,
        variants: scenario.variants.iter().take(ROWS).map(|variant| variant.name.clone()).collect(),
        variant: desk.draft.variant.clone(),
        releases: crate::release::choices(player.world().release()),
        steps: steps_around_the_present(&desk.run),
        step_count: player.script().steps.len(),
        guided: desk.is_guided,
        lesson,
        course: desk.course.view(),
        is_being_written: desk.is_authoring(),
    }
}

fn steps_around_the_present(run: &Run) -> Vec<Step> {
    let player = run.present();
    let steps = &player.script().steps;
    let times = run.schedule();
    let centred = player.played().len().saturating_sub(STEPS_SHOWN / 2);
    let first = centred.min(steps.len().saturating_sub(STEPS_SHOWN));
    let mut shown = Vec::new();
    for (index, step) in steps.iter().enumerate().skip(first).take(STEPS_SHOWN) {
        let played = player.played().get(index);
        let state = match played {
            None => StepState::Ahead,
            Some(played) if played.ended.is_none() => StepState::Running,
            Some(played) if played.output.exit_code == 0 => StepState::Done,
            Some(_) => StepState::Failed,
        };
        shown.push(Step {
            index,
            output: played.map(|played| opening_lines(&played.output)).unwrap_or_default(),
            run: shortened(&step.run, LONGEST_COMMAND),
            note: note(step),
            at: times.get(index).copied(),
            state,
        });
    }
    shown
}

/// The author's note, and what does not fit into the step's one line.
fn note(step: &podyard_scenario::Step) -> Document {
    let folded_away =
        |label: &str, text| aside(label, vec![Block::Code(shortened(text, LONGEST_TEXT))]);
    let mut note = markdown::render(&step.note);
    if step.run.len() > LONGEST_COMMAND {
        note.push(folded_away("The whole command", &step.run));
    }
    if let Some(stdin) = &step.stdin {
        note.push(folded_away(&input_in_short(stdin), stdin));
    }
    note
}

/// Names what `-f -` is given: "Its input: Node node-4 and 2 more".
fn input_in_short(stdin: &str) -> String {
    let mut texts = stdin.trim_start_matches("---").split("\n---");
    let first = texts.next().filter(|text| text.len() <= LONGEST_TEXT);
    let object = first.and_then(|text| documents(text).ok()?.pop()).unwrap_or_default();
    let Some(kind) = object["kind"].as_str() else { return "Its input".into() };
    let named = format!("Its input: {kind} {}", object.at("metadata.name").text());
    let named = shortened(named.trim_end(), LONGEST_COMMAND);
    match texts.filter(|text| !text.trim().is_empty()).count() {
        0 => named,
        others => format!("{named} and {others} more"),
    }
}
