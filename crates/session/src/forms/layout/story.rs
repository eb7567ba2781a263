//! The story and its steps.

use crate::forms::slot::*;
use crate::lesson::Claim;

pub fn step() -> Vec<Slot> {
    vec![
        prose("run", "Command"),
        prose("stdin", "Its input").help("What `-f -` reads."),
        text("wait", "Seconds that pass afterwards").example("as the scenario says"),
        prose("note", "Note").help("Markdown, shown beside the step."),
    ]
}

pub fn story() -> Vec<Slot> {
    vec![
        text("title", "Title"),
        prose("description", "Description").help("Markdown."),
        integer("seed", "Seed")
            .example("0")
            .help("It breaks ties between nodes and names the pods."),
        toggle("guided", "Pause before each step")
            .help("For talking an audience through the story."),
        toggle("saveView", "Open with the present grouping, panel and selection"),
    ]
}

/// In the order of `FixesShown::ALL`.
pub const FIXES_SHOWN: &[&str] = &["after the last hint", "from the start", "never"];

pub fn lesson() -> Vec<Slot> {
    vec![
        text("title", "Title"),
        prose("description", "The task").help("Markdown."),
        list("hints", "Hints", List::of("hint", vec![prose("text", "Hint")])),
        choice("fixes", "Show ready-made fixes", FIXES_SHOWN),
    ]
}

pub fn goal(claims: &[Claim]) -> Vec<Slot> {
    let options: Vec<&str> = claims.iter().map(|claim| claim.words()).collect();
    vec![
        choice("claim", "The goal is met when it", &options),
        integer("count", "How many").help("For the goals that count."),
        toggle("throughout", "It must hold all the time")
            .help("Once it holds, a moment in which it does not fails the lesson."),
        text("note", "Its line in the checklist").example("made from the above"),
    ]
}
