//! `wait`.

use podyard_model::clock::SECOND;
use podyard_model::limits;

use super::common_flags::{ALL_NAMESPACES, CHOICE, FIELD_SELECTOR, FILES, TIMEOUT};
use super::operands;
use super::spec::{Effect, Export, Spec};
use crate::context::Context;
use crate::failure::{Outcome, bail};
use crate::flags::Flag;
use crate::meaning::{Meaning, Part};
use crate::select::{Bare, select};
use crate::tasks::wait::{Goal, Wait};
use crate::tasks::{Deadline, Task};

pub(super) static WAIT: Spec = Spec {
    path: "wait",
    usage: "TYPE [NAME...]",
    summary: "Wait for a condition",
    flags: &[
        FILES,
        CHOICE,
        &[ALL_NAMESPACES, FIELD_SELECTOR, Flag::text("for").means(Meaning::ByText(goal)), TIMEOUT],
    ],
    operands: operands::type_and_names,
    effect: Effect::Looks,
    export: Export::AsIs,
    run: wait,
};

fn goal(text: &str) -> Meaning {
    let form = text.split('=').next().unwrap_or(text).to_lowercase();
    if matches!(form.as_str(), "condition" | "jsonpath" | "create" | "delete") {
        Meaning::Whole(Part::Goal)
    } else {
        Meaning::Private
    }
}

fn wait(cx: &mut Context) -> Outcome {
    let goal = Goal::parse(cx.args.text("for"), cx.world.release())?;
    let mut selection = select(cx, &cx.args.words, Bare::IsRefused)?;
    if selection.is_empty() && !matches!(goal, Goal::Deleted) {
        bail!("no matching resources found");
    }
    match goal {
        Goal::Deleted => {}
        Goal::Created => selection.found.append(&mut selection.missing),
        Goal::Condition { .. } | Goal::Field { .. } => selection.report_missing(cx),
    }
    let timeout = if cx.args.has("timeout") {
        // A negative timeout stands for a week.
        cx.args.duration("timeout").unwrap_or(limits::SIMULATED_TIME)
    } else {
        30 * SECOND
    };
    let deadline = Deadline::after(cx.world, timeout);
    cx.task = Some(Task::Wait(Wait::new(cx.world, goal, selection.found, deadline)));
    Ok(())
}
