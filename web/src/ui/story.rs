//! The left pane: the story and its steps, or the same as YAML.

use podyard_view::{FormId, Frame, Intent, Request, Step, StepChange, StepState, clock_text};
use yew::prelude::*;

use super::editor::Editor;
use super::icons::Icon;
use super::{Acts, button, checkbox, choice, document, icon_button, on, on_submit, problem};
use crate::state::{Act, State, YamlPane};

/// More than the four lines that a step gets.
const SHOWN_WORDS: usize = 60;

pub fn pane(state: &State, frame: &Frame, act: &Acts) -> Html {
    let yaml = state.shown_yaml();
    let is_edited = state.yaml.as_ref().is_some_and(|pane| pane.edited);
    html! {
        <section class="story" aria-label="Story">
            <div class="tabs">
                { choice("Story".into(), yaml.is_none(), on(act, Act::ShowYaml(false))) }
                { choice(html! { <>{ "YAML" }if is_edited { <span class="badge warning">{ "Not applied" }</span> }</> }, yaml.is_some(), on(act, Act::ShowYaml(true))) }
            </div>
            { yaml.map_or_else(|| story(frame, act), |pane| yaml_pane(pane, act)) }
        </section>
    }
}

/// Names the story where a narrow screen has it out of sight.
pub fn headline(frame: &Frame) -> Html {
    let read = Callback::from(|_| crate::browser::focus(".story .tabs button"));
    html! { <p class="headline"><b>{ &frame.story.title }</b>{ button("jump", "Read more", read) }</p> }
}

fn yaml_pane(pane: &YamlPane, act: &Acts) -> Html {
    html! {
        <form class="yaml" onsubmit={on_submit(act, Act::Ask(Request::Rewrite(pane.text.clone())))}>
            <Editor label="Scenario YAML" text={pane.text.clone()} problem={pane.problem.clone()}
                on_input={act.reform(Act::EditYaml)} />
            <div class="foot">
                { problem(pane.problem.as_ref()) }
                <div class="actions">
                    <button class="primary" disabled={!pane.edited}>{ "Apply" }</button>
                    if pane.edited { { button("", "Discard changes", on(act, Act::RevertYaml)) } }
                    <span class="quiet">{ "Ctrl+Enter applies; Ctrl+Space offers snippets" }</span>
                </div>
            </div>
        </form>
    }
}

fn story(frame: &Frame, act: &Acts) -> Html {
    let (story, held) = (&frame.story, frame.timeline.paused_before_step);
    html! {
        <div class="scroll" tabindex="0">
            <h2>{ &story.title }</h2>
            <div class="document">{ document::blocks(&story.description, act) }</div>
            <div class="steps-head">
                <h3>{ "Steps" }</h3>
                if !story.steps.is_empty() {
                    { checkbox("Pause before each", story.guided, act.reform(|on| Act::Ask(Request::Guide(on)))) }
                }
            </div>
            if story.steps.is_empty() {
                <p class="hint">{ "None yet. Each change that you make becomes a kubectl command here." }</p>
            }
            <ol class="steps">{ for story.steps.iter().map(|each| step(each, story.step_count, held == Some(each.index), act)) }</ol>
            if story.steps.len() < story.step_count {
                <p class="hint">{ format!("{} of {} steps are shown.", story.steps.len(), story.step_count) }</p>
            }
        </div>
    }
}

fn step(step: &Step, count: usize, is_held: bool, act: &Acts) -> Html {
    let index = step.index;
    let (class, icon, state) = match step.state {
        StepState::Ahead => ("ahead", Icon::Ring, "Not run yet"),
        StepState::Running => ("running", Icon::Hourglass, "Running"),
        StepState::Done => ("done", Icon::Check, "Done"),
        StepState::Failed => ("failed", Icon::Close, "Failed"),
    };
    let tool = |icon, label: &str, enabled, what| {
        icon_button(icon, &format!("{label} step {}", index + 1), enabled, on(act, what))
    };
    // A browser would otherwise break the line inside a flag's dashes.
    let word = |word: &str| html! { <span>{ word }</span> };
    let change = |change| Act::Ask(Request::ChangeStep { index, change });
    html! {
        <li {class}>
            <span class="step-state" role="img" aria-label={state} title={state}>{ icon.html() }</span>
            <div class="step-body">
                <code>{ for step.run.split_inclusive(' ').take(SHOWN_WORDS).map(word) }</code>
                <div class="document">{ document::blocks(&step.note, act) }</div>
                if !step.output.is_empty() {
                    <div class="document">
                        <details><summary>{ "Output" }</summary><pre tabindex="0">{ &step.output }</pre></details>
                    </div>
                }
                if is_held { { button("small primary", "Run this step", on(act, Act::Play(true))) } }
                <div class="step-foot">
                    if let Some(at) = step.at {
                        { button("jump", &clock_text(at), on(act, Act::Intent(Intent::Visit(at, None)))) }
                    }
                    <span class="step-tools">
                        { tool(Icon::Edit, "Edit", true, Act::Intent(Intent::Edit(FormId::Step(index)))) }
                        { tool(Icon::Up, "Move up", index > 0, change(StepChange::Earlier)) }
                        { tool(Icon::Down, "Move down", index + 1 < count, change(StepChange::Later)) }
                        { tool(Icon::Close, "Remove", true, change(StepChange::Remove)) }
                    </span>
                </div>
            </div>
        </li>
    }
}
