//! The view for a projector: the picture, and only the current step.

use std::rc::Rc;

use podyard_view::{Cluster, Millis, Outcome, Story, Subject, clock_text};
use yew::prelude::*;

use super::cluster::{Fitted, note};
use super::controls::IconButton;
use super::icons::Icon;
use super::knobs::knobs;
use super::{Dispatch, document, on};
use crate::state::{Action, Shown, Slide, State};

#[derive(Properties, PartialEq)]
pub struct Props {
    cluster: Rc<Cluster>,
    outcome: Rc<Outcome>,
    story: Rc<Story>,
    /// How many steps have been let run.
    slide: usize,
    now: Millis,
    selection: Option<Subject>,
    dispatch: Dispatch,
}

impl Props {
    pub fn of(state: &State, shown: &Shown, slide: usize, dispatch: &Dispatch) -> Props {
        Props {
            cluster: shown.cluster.clone(),
            outcome: shown.outcome.clone(),
            story: shown.story.clone(),
            slide,
            now: shown.timeline.now,
            selection: state.focus.selection.clone(),
            dispatch: dispatch.clone(),
        }
    }
}

#[component]
pub fn Presentation(props: &Props) -> Html {
    let Props { cluster, outcome, story, slide, now, selection, dispatch } = props;
    let cluster = Rc::new(Cluster::clone(cluster).for_a_figure(false));
    let go = |slide| on::<MouseEvent>(dispatch, Action::Slide(slide));
    html! {
        <main class="presentation" tabindex="-1">
            <Fitted {cluster} selection={selection.clone()}
                on_select={dispatch.reform(Action::Select)} />
            { knobs(&outcome.knobs, dispatch) }
            <footer>
                <div class="words" role="status">{ words(props) }</div>
                <nav aria-label="Steps">
                    <b>{ clock_text(*now) }</b>
                    <IconButton icon={Icon::Back} label="Previous step"
                        onclick={go(Slide::Previous)} />
                    <span>{ format!("{slide} / {}", story.step_count) }</span>
                    <IconButton icon={Icon::Forward} label="Next step" onclick={go(Slide::Next)} />
                    <IconButton icon={Icon::Close} label="Stop presenting"
                        onclick={on(dispatch, Action::TogglePresenting)} />
                </nav>
            </footer>
        </main>
    }
}

/// A step with no note gets the caption.
fn words(Props { outcome, story, slide, dispatch, .. }: &Props) -> Html {
    let Some(step) = story.steps.iter().find(|step| step.index + 1 == *slide) else {
        return html! { <><h1>{ &story.title }</h1>{ note(&outcome.caption) }</> };
    };
    let prose: Vec<_> = step.note.iter().filter(|block| !block.is_folded()).cloned().collect();
    html! {
        <>
            <h1><code>{ step.run.lines().next() }</code></h1>
            if prose.is_empty() {
                { note(&outcome.caption) }
            } else {
                { document::blocks(&prose, &dispatch.reform(Action::Follow)) }
            }
        </>
    }
}
