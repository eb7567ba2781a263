//! The left pane: the story and its steps, or the same as YAML.

use std::rc::Rc;

use podyard_view::{FormId, Intent, Request, Step, StepChange, StepState, Story, Tone, clock_text};
use yew::prelude::*;

use super::controls::{Checkbox, Choice, IconButton, button};
use super::icons::Icon;
use super::release_menu::release_menu;
use super::text::badge;
use super::yaml::YamlTab;
use super::{Dispatch, document, on};
use crate::browser;
use crate::state::{Action, Shown, State, YamlPane};

/// More than the four lines that a step gets.
const SHOWN_WORDS: usize = 60;

const NO_STEPS: &str = "None yet. Each change that you make becomes a kubectl command here.";

#[derive(Properties, PartialEq)]
pub struct Props {
    story: Rc<Story>,
    /// The step that a guided story has stopped for.
    held_step: Option<usize>,
    playing: bool,
    shows_yaml: bool,
    yaml: Option<Rc<YamlPane>>,
    scenarios_opened: u32,
    dispatch: Dispatch,
}

impl Props {
    pub fn of(state: &State, shown: &Shown, dispatch: &Dispatch) -> Props {
        Props {
            story: shown.story.clone(),
            held_step: shown.timeline.paused_before_step,
            playing: state.playing,
            shows_yaml: state.shows_yaml,
            yaml: state.yaml.clone(),
            scenarios_opened: state.scenarios_opened,
            dispatch: dispatch.clone(),
        }
    }

    /// The one that is held, or else the last that has started, or else the first.
    fn current_step(&self) -> Option<usize> {
        let steps = &self.story.steps;
        let started = steps.iter().rfind(|step| step.state != StepState::Ahead);
        self.held_step.or(started.or(steps.first()).map(|step| step.index))
    }
}

#[component]
pub fn StoryPane(props: &Props) -> Html {
    let Props { shows_yaml, yaml, dispatch, .. } = props;
    let place = (props.current_step(), props.held_step, props.scenarios_opened, *shows_yaml);
    use_effect_with(place, |_| browser::show_step(".steps > [aria-current]"));
    let content = match yaml {
        _ if !shows_yaml => story(props),
        Some(pane) => html! {
            <YamlTab key={props.scenarios_opened} pane={pane.clone()} {dispatch} />
        },
        None => Html::default(),
    };
    html! {
        <section class="story" aria-label="Story" tabindex="-1">
            <div class="tabs">
                <Choice chosen={!shows_yaml} onclick={on(dispatch, Action::ShowYaml(false))}>
                    { "Story" }
                </Choice>
                <Choice chosen={*shows_yaml} onclick={on(dispatch, Action::ShowYaml(true))}>
                    { "YAML" }
                    if yaml.as_ref().is_some_and(|pane| pane.is_edited()) {
                        { badge(Tone::Warning, "Not applied") }
                    }
                </Choice>
            </div>
            { release_menu(&props.story.releases, dispatch) }
            { content }
        </section>
    }
}

#[derive(Properties, PartialEq)]
pub struct HeadlineProps {
    title: String,
    /// The command that a guided story has stopped for.
    held: Option<String>,
    dispatch: Dispatch,
}

impl HeadlineProps {
    pub fn of(shown: &Shown, dispatch: &Dispatch) -> HeadlineProps {
        let is_held = |step: &&Step| shown.timeline.paused_before_step == Some(step.index);
        HeadlineProps {
            title: shown.story.title.clone(),
            held: shown.story.steps.iter().find(is_held).map(|step| step.run.clone()),
            dispatch: dispatch.clone(),
        }
    }
}

/// Stands for the story where a narrow screen has it out of sight.
#[component]
pub fn Headline(HeadlineProps { title, held, dispatch }: &HeadlineProps) -> Html {
    let read = Callback::from(|_| browser::focus(".story .tabs button"));
    html! {
        <p class="headline">
            if let Some(command) = held {
                <code>{ command }</code>{ run_button("Run this step", dispatch) }
            } else {
                <b>{ title }</b>{ button("jump", "Read more", read) }
            }
        </p>
    }
}

fn run_button(label: &str, dispatch: &Dispatch) -> Html {
    button("small primary", label, on(dispatch, Action::Play(true)))
}

/// The steps scroll by themselves, so that following them never moves the text being read.
fn story(props: &Props) -> Html {
    let Props { story, dispatch, .. } = props;
    let guide = dispatch.reform(|on| Action::Ask(Request::Guide(on)));
    html! {
        <>
            <div class="scroll" tabindex="0">
                <h2 key="title">{ &story.title }</h2>
                <div class="document" key={props.scenarios_opened}>
                    { document::blocks(&story.description, &dispatch.reform(Action::Follow)) }
                </div>
            </div>
            <div class="steps-part">
                <div class="steps-head">
                    <h3>{ "Steps" }</h3>
                    if !story.steps.is_empty() {
                        <Checkbox label="Pause before each" checked={story.guided}
                            on_change={guide} />
                    }
                </div>
                { steps(props) }
            </div>
        </>
    }
}

fn steps(props: &Props) -> Html {
    let Props { story, held_step, playing, dispatch, .. } = props;
    let current = props.current_step();
    html! {
        <div class="scroll" tabindex="0">
            if story.steps.is_empty() { <p class="hint">{ NO_STEPS }</p> }
            <ol class="steps">
                for step in &story.steps {
                    <StepView key={step.index} step={step.clone()} {dispatch}
                        is_last={step.index + 1 == story.step_count}
                        is_current={current == Some(step.index)}
                        is_held={*held_step == Some(step.index)}
                        is_paused={!playing && step.state == StepState::Running} />
                }
            </ol>
            if story.steps.len() < story.step_count {
                <p class="hint">
                    { format!("{} of {} steps are shown.", story.steps.len(), story.step_count) }
                </p>
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct StepProps {
    step: Step,
    is_last: bool,
    is_current: bool,
    is_held: bool,
    /// It runs, and the clock does not.
    is_paused: bool,
    dispatch: Dispatch,
}

#[component]
fn StepView(props: &StepProps) -> Html {
    let StepProps { step, dispatch, .. } = props;
    let (class, icon, state) = match step.state {
        StepState::Ahead => ("ahead", Icon::Ring, "Not run yet"),
        StepState::Running => ("running", Icon::Hourglass, "Running"),
        StepState::Done => ("done", Icon::Check, "Done"),
        StepState::Failed => ("failed", Icon::Close, "Failed"),
    };
    // A browser would otherwise break the line inside a flag's dashes.
    let words =
        step.run.split_inclusive(char::is_whitespace).filter(|word| !word.trim().is_empty());
    let words = words.take(SHOWN_WORDS).map(|word| word.replace('\n', " "));
    html! {
        <li {class} aria-current={props.is_current.then_some("step")}>
            <span class="step-state" role="img" aria-label={state} title={state}>
                { icon.html() }
            </span>
            <div class="step-body">
                <code>for word in words { <span>{ word }</span> }</code>
                <div class="document">
                    { document::blocks(&step.note, &dispatch.reform(Action::Follow)) }
                </div>
                if !step.output.is_empty() {
                    <div class="document">
                        <details>
                            <summary>{ "Output" }</summary>
                            <pre tabindex="0">{ &step.output }</pre>
                        </details>
                    </div>
                }
                if props.is_held {
                    { run_button("Run this step", dispatch) }
                } else if props.is_paused {
                    { run_button("Run the clock to go on", dispatch) }
                }
                { step_foot(props) }
            </div>
        </li>
    }
}

fn step_foot(StepProps { step, is_last, dispatch, .. }: &StepProps) -> Html {
    let index = step.index;
    let label = |verb: &str| format!("{verb} step {}", index + 1);
    let follow = |intent| on::<MouseEvent>(dispatch, Action::Follow(intent));
    let change =
        |change| on::<MouseEvent>(dispatch, Action::Ask(Request::ChangeStep { index, change }));
    html! {
        <div class="step-foot">
            if let Some(at) = step.at {
                { button("jump", &clock_text(at), follow(Intent::Visit(at, None))) }
            }
            <span class="step-tools">
                <IconButton icon={Icon::Edit} label={label("Edit")}
                    onclick={follow(Intent::Edit(FormId::Step(index)))} />
                <IconButton icon={Icon::Up} label={label("Move up")} disabled={index == 0}
                    onclick={change(StepChange::Earlier)} />
                <IconButton icon={Icon::Down} label={label("Move down")} disabled={*is_last}
                    onclick={change(StepChange::Later)} />
                <IconButton icon={Icon::Close} label={label("Remove")}
                    onclick={change(StepChange::Remove)} />
            </span>
        </div>
    }
}
