//! The page as components. Each gets only its own part of the state, and renders when that changes.

mod cluster;
mod controls;
mod course;
mod dialogs;
mod dock;
mod document;
mod drafts;
mod editor;
mod field;
mod figure;
mod figures;
mod form;
mod header;
mod icons;
mod import;
mod inspector;
mod knobs;
mod messages;
mod present;
mod prompt;
mod release_menu;
mod share;
mod snippets;
mod stage;
mod story;
mod teaching;
mod terminal;
mod text;
mod transport;
mod view_menu;
mod yaml;

use yew::prelude::*;

use self::course::Banner;
use self::dock::Dock;
use self::drafts::StorageWarning;
use self::figure::Figure;
use self::header::Header;
use self::inspector::InspectorPane;
use self::messages::{Alert, Status};
use self::present::Presentation;
use self::stage::Stage;
use self::story::{Headline, StoryPane};
use self::transport::Transport;
use crate::state::{Action, Shown, State, Target};

pub type Dispatch = Callback<Action>;

pub fn selector_of(target: Target) -> &'static str {
    match target {
        Target::Inspector | Target::Findings => ".inspector",
        Target::Stage => ".stage",
        Target::Presentation => ".presentation",
        Target::Prompt => ".terminal textarea",
        Target::WrongField => ".edit [aria-invalid=true], .edit .field-error",
    }
}

pub fn page(state: &State, dispatch: &Dispatch) -> Html {
    if let (Some(presenting), Some(shown)) = (state.presenting, &state.shown) {
        let props = present::Props::of(state, shown, presenting.slide, dispatch);
        return html! { <Presentation ..props /> };
    }
    let story = state.shown.as_ref().map(|shown| &shown.story);
    let is_lesson = story.is_some_and(|story| story.lesson.is_some() || story.is_being_written);
    let is_figure = state.embed.as_ref().is_some_and(|embed| embed.is_figure);
    let layout = classes!(
        "app",
        if state.embed.is_some() { "embed" } else { "whole" },
        is_figure.then_some("as-figure"),
        state.is_read_only().then_some("read-only"),
        state.shows_yaml.then_some("with-yaml"),
        state.focus.compare.is_some().then_some("comparing"),
        is_lesson.then_some("in-lesson"),
        is_inspecting(state).then_some("inspecting"),
    );
    let header = header::Props::of(state, dispatch);
    let status = messages::StatusProps::of(state, dispatch);
    html! {
        <div class={layout}>
            if !is_figure { <Header ..header /> }
            if let Some(story) = story.filter(|_| state.embed.is_none()) {
                <Banner story={story.clone()} progress={state.progress()}
                    dispatch={dispatch.clone()} />
            }
            <div class="alerts">
                <StorageWarning unstored={state.unstored.clone()} />
                if let Some(message) = &state.alert {
                    <Alert message={message.clone()} dispatch={dispatch.clone()} />
                }
            </div>
            if let Some(shown) = &state.shown {
                { panes(state, shown, dispatch) }
            } else if state.alert.is_none() {
                <main class="loading"><p role="status">{ "Starting the cluster…" }</p></main>
            }
            if let Some(dialog) = &state.dialog {
                // What lies behind a modal dialog is out of reach, so the status moves into it.
                { dialogs::modal(dialog, state, html! { <Status ..status /> }, dispatch) }
            } else if state.shown.is_none() {
                <Status ..status />
            }
        </div>
    }
}

fn is_inspecting(state: &State) -> bool {
    state.forms.shown.is_some() || state.focus.selection.is_some()
}

fn panes(state: &State, shown: &Shown, dispatch: &Dispatch) -> Html {
    let embed = state.embed.as_ref();
    let figure = embed.filter(|embed| embed.is_figure);
    let has_inspector =
        embed.is_none_or(|embed| embed.inspector || (is_inspecting(state) && !embed.is_figure));
    html! {
        <main>
            if embed.is_none() {
                <Headline ..story::HeadlineProps::of(shown, dispatch) />
            }
            if embed.is_none_or(|embed| embed.story.unwrap_or(shown.story.lesson.is_some())) {
                <StoryPane ..story::Props::of(state, shown, dispatch) />
            }
            if let Some(embed) = figure {
                <Figure ..figure::Props::of(state, shown, embed, dispatch) />
            } else {
                <Stage ..stage::Props::of(state, shown, dispatch) />
            }
            if has_inspector {
                <InspectorPane ..inspector::Props::of(state, shown, dispatch) />
            }
            if embed.is_none_or(|embed| embed.clock) {
                <Transport ..transport::Props::of(state, shown, dispatch) />
            }
            if embed.is_none_or(|embed| !embed.panels.is_empty()) {
                <Dock ..dock::Props::of(state, shown, dispatch) />
            }
            if state.dialog.is_none() && figure.is_none() {
                <Status ..messages::StatusProps::of(state, dispatch) />
            }
        </main>
    }
}

/// A handler that sends this action, whatever the event.
fn on<E>(dispatch: &Dispatch, action: Action) -> Callback<E> {
    let dispatch = dispatch.clone();
    Callback::from(move |_| dispatch.emit(action.clone()))
}

/// Like `dispatch.reform(action)`, but the same callback in every render. A new one would make the
/// child that gets it render again.
#[hook]
fn use_action<T: 'static>(dispatch: &Dispatch, action: fn(T) -> Action) -> Callback<T> {
    use_callback(dispatch.clone(), move |value, dispatch| dispatch.emit(action(value)))
}

#[cfg(test)]
mod tests;
