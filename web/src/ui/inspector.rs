//! The right pane: a form, or all about the selection, or the overview.

use std::rc::Rc;

use podyard_view::{Block, FormId, Inspector, Intent, Subject};
use yew::prelude::*;

use super::controls::{PaneHead, button};
use super::form::FormView;
use super::{Dispatch, document, on};
use crate::browser;
use crate::state::{Action, Fixes, OpenForm, Shown, State};

#[derive(PartialEq)]
enum Content {
    Form(OpenForm),
    Explanation { inspector: Rc<Inspector>, fixes: Option<Rc<Fixes>> },
}

/// A half-filled form that is not on screen.
#[derive(PartialEq)]
struct Unfinished {
    id: FormId,
    title: String,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    content: Content,
    unfinished: Vec<Unfinished>,
    /// The name of what was selected behind the form on screen.
    hidden_selection: Option<String>,
    dispatch: Dispatch,
}

impl Props {
    pub fn of(state: &State, shown: &Shown, dispatch: &Dispatch) -> Props {
        let content = match &state.forms.shown {
            Some(open) => Content::Form(open.clone()),
            None => Content::Explanation {
                inspector: shown.inspector.clone(),
                fixes: state.fixes.clone(),
            },
        };
        let hidden_selection = match (&state.forms.shown, &state.focus.selection) {
            (Some(open), Some(subject)) if open.hides_selection => Some(subject.name.clone()),
            _ => None,
        };
        let unfinished = state
            .forms
            .waiting
            .iter()
            .map(|open| Unfinished { id: open.form.id.clone(), title: open.form.title.clone() });
        let unfinished = unfinished.collect();
        Props { content, unfinished, hidden_selection, dispatch: dispatch.clone() }
    }
}

#[component]
pub fn InspectorPane(props: &Props) -> Html {
    let dispatch = &props.dispatch;
    let subject = match &props.content {
        Content::Form(_) => None,
        Content::Explanation { inspector, .. } => inspector.subject.clone(),
    };
    use_effect_with(subject, |subject| {
        if subject.is_some() {
            browser::keep_selection_above_sheet();
        }
    });
    // The key gives each form and each subject a fresh scroll position.
    let content = match &props.content {
        Content::Form(open) => html! {
            <div class="scroll" tabindex="0" key={open.form.title.as_str()}>
                <FormView open={open.clone()} {dispatch} />
            </div>
        },
        Content::Explanation { inspector, fixes } => {
            let key = inspector.subject.as_ref().map(Subject::path).unwrap_or_default();
            html! {
                <div class="scroll" tabindex="0" {key}>
                    { inspector.subject.as_ref().map(|subject| head(subject, dispatch)) }
                    { explanation(&inspector.body, fixes.as_deref(), dispatch) }
                </div>
            }
        }
    };
    html! {
        <aside class="inspector" aria-label="Inspector" tabindex="-1">
            { ways_back(props) }
            { content }
        </aside>
    }
}

fn head(Subject { kind, namespace, name }: &Subject, dispatch: &Dispatch) -> Html {
    let kicker = if namespace.is_empty() { kind.clone() } else { format!("{kind} in {namespace}") };
    let on_close = on(dispatch, Action::Select(None));
    html! { <PaneHead {kicker} title={name.clone()} {on_close} /> }
}

fn explanation(body: &[Block], fixes: Option<&Fixes>, dispatch: &Dispatch) -> Html {
    let follow = dispatch.reform(Action::Follow);
    let dispatch = dispatch.clone();
    // A fix may take a whole rollout to work, so applying one starts the clock.
    let apply_fix = Callback::from(move |intent| {
        dispatch.emit(Action::Follow(intent));
        dispatch.emit(Action::Play(true));
    });
    let block = |block: &Block| match (block, fixes) {
        (Block::Fixes(..), Some(fixes)) => document::blocks(&fixes.document, &apply_fix),
        _ => document::block(block, &follow),
    };
    html! { <div class="document">{ for body.iter().map(block) }</div> }
}

/// The way between half-filled forms and what else the inspector could show.
fn ways_back(Props { unfinished, hidden_selection, dispatch, .. }: &Props) -> Html {
    let resume = |id: &FormId| on(dispatch, Action::Follow(Intent::Edit(id.clone())));
    html! {
        <>
            if let Some(name) = hidden_selection {
                <p class="unfinished">
                    <span>{ format!("{name} is selected. This form can wait.") }</span>
                    { button("small", "Show it", on(dispatch, Action::SetFormAside)) }
                </p>
            }
            for form in unfinished {
                <p class="unfinished">
                    <span>{ format!("Unfinished: {}", form.title) }</span>
                    { button("small", "Continue", resume(&form.id)) }
                </p>
            }
        </>
    }
}
