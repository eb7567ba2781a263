//! The bar at the top: the three ways in, which variant, and how to get it out again.

use std::rc::Rc;

use podyard_view::{Authoring, Example, FormId, Intent, Request, Source};
use yew::prelude::*;

use super::controls::{Choice, IconButton, Menu, button};
use super::drafts::DraftList;
use super::icons::Icon;
use super::{Dispatch, on};
use crate::drafts::Entry;
use crate::embed::Embed;
use crate::state::{Action, ShareOptions, State};
use crate::{address, browser};

#[derive(Properties, PartialEq)]
pub struct Props {
    embed: Option<Rc<Embed>>,
    title: String,
    examples: Rc<[Example]>,
    passed_lessons: Vec<String>,
    drafts: Rc<[Entry]>,
    variants: Vec<String>,
    variant: Option<String>,
    is_comparing: bool,
    can_undo: bool,
    can_redo: bool,
    dispatch: Dispatch,
}

impl Props {
    pub fn of(state: &State, dispatch: &Dispatch) -> Props {
        let shown = state.shown.as_ref();
        Props {
            embed: state.embed.clone(),
            title: shown.map_or("Podyard", |shown| &shown.story.title).into(),
            examples: state.examples.clone(),
            passed_lessons: state.passed_lessons.clone(),
            drafts: state.drafts.clone(),
            variants: shown.map(|shown| shown.story.variants.clone()).unwrap_or_default(),
            variant: state.variant(),
            is_comparing: state.focus.compare.is_some(),
            can_undo: shown.is_some_and(|shown| shown.can_undo),
            can_redo: shown.is_some_and(|shown| shown.can_redo),
            dispatch: dispatch.clone(),
        }
    }
}

#[component]
pub fn Header(props: &Props) -> Html {
    match &props.embed {
        None => html! {
            <header class="top">
                <h1><span class="logo" />{ "Podyard" }</h1>
                { ways_in(props) }
                { variants(props) }
                { page_actions(props) }
            </header>
        },
        Some(embed) => html! {
            <header class="top">
                <h1><span class="logo" />{ &props.title }</h1>
                { variants(props) }
                <div class="top-actions">
                    { button("", "Reset", on(&props.dispatch, Action::FollowAddress)) }
                    <a href={embed.full_address.clone()} target="_blank" rel="noopener">
                        { "Open in full" }
                    </a>
                </div>
            </header>
        },
    }
}

fn ways_in(props: &Props) -> Html {
    let what_if = Action::Ask(Request::Questions(Vec::new()));
    html! {
        <nav class="ways-in" aria-label="Start">
            { lessons(props) }
            { button("", "Paste my problem", on(&props.dispatch, Action::OpenImport)) }
            { button("", "What if…", on(&props.dispatch, what_if)) }
        </nav>
    }
}

fn page_actions(props: &Props) -> Html {
    let Props { can_undo, can_redo, dispatch, .. } = props;
    let ask = |request| on::<MouseEvent>(dispatch, Action::Ask(request));
    let edit_story = on(dispatch, Action::Follow(Intent::Edit(FormId::Story)));
    let share = dispatch.reform(|_| {
        Action::Share(ShareOptions { base: address::public_base(), ..ShareOptions::default() })
    });
    let more = html! { <>{ Icon::More.html() }<span class="unseen">{ "More" }</span></> };
    html! {
        <div class="top-actions">
            <IconButton icon={Icon::Undo} label="Undo" disabled={!can_undo}
                onclick={ask(Request::Undo)} />
            <IconButton icon={Icon::Redo} label="Redo" disabled={!can_redo}
                onclick={ask(Request::Redo)} />
            { examples(props) }
            <Menu class="right" title={more}>
                { button("", "Run 100 seeds", ask(Request::Odds)) }
                { button("", "Fork into a variant", ask(Request::Fork)) }
                { button("", "Edit title and description", edit_story) }
                { button("", "Present (P)", on(dispatch, Action::TogglePresenting)) }
                { button("", "Write a lesson", ask(Request::Author(Authoring::Begin))) }
                { button("", "Make a course", on(dispatch, Action::OpenSyllabus)) }
                { button("", "Switch light and dark", Callback::from(|_| browser::switch_theme())) }
                <a href="manual/index.html" target="_blank">{ "Manual" }</a>
            </Menu>
            { button("primary", "Share", share) }
        </div>
    }
}

fn open(dispatch: &Dispatch, source: Source) -> Callback<MouseEvent> {
    on(dispatch, Action::Ask(Request::Open { release: None, source, variant: None, at: None }))
}

fn open_example(dispatch: &Dispatch, example: &Example) -> Callback<MouseEvent> {
    open(dispatch, Source::Example(example.name.clone()))
}

fn examples(Props { examples, drafts, dispatch, .. }: &Props) -> Html {
    html! {
        <Menu class="examples right" title={html! { <>{ "Examples" }{ Icon::Down.html() }</> }}>
            { button("", "New cluster", open(dispatch, Source::Starter)) }
            <DraftList drafts={drafts.clone()} {dispatch} />
            <p class="kicker">{ "Examples" }</p>
            for example in examples.iter().filter(|example| !example.lesson) {
                { button("", &example.title, open_example(dispatch, example)) }
            }
        </Menu>
    }
}

fn lessons(Props { examples, passed_lessons, dispatch, .. }: &Props) -> Html {
    let lessons: Vec<_> = examples.iter().filter(|example| example.lesson).collect();
    let is_passed = |lesson: &Example| passed_lessons.contains(&lesson.name);
    let passed = lessons.iter().filter(|lesson| is_passed(lesson)).count();
    html! {
        <Menu class="lessons" title={html! { <>{ "Learn" }{ Icon::Down.html() }</> }}>
            <a href="manual/guide.html" target="_blank">{ "Read how pods are placed" }</a>
            <p class="kicker">{ format!("Lessons: {passed} of {} passed", lessons.len()) }</p>
            for lesson in lessons {
                <button type="button" class="lesson" onclick={open_example(dispatch, lesson)}>
                    if is_passed(lesson) {
                        <span class="passed" role="img" aria-label="Passed:">
                            { Icon::Check.html() }
                        </span>
                    } else {
                        <span>{ Icon::Ring.html() }</span>
                    }
                    { &lesson.title }
                </button>
            }
        </Menu>
    }
}

fn variants(Props { variants, variant, is_comparing, dispatch, .. }: &Props) -> Html {
    let is_current = |name: &String| variant.as_ref() == Some(name);
    let Some(other) = variants.iter().find(|name| !is_current(name)) else {
        return Html::default();
    };
    let compared_next = if *is_comparing { None } else { Some(other.clone()) };
    html! {
        <div class="variants">
            <div class="segments" role="group" aria-label="Variant">
                for name in variants {
                    <Choice chosen={is_current(name)}
                        onclick={on(dispatch, Action::Ask(Request::Variant(name.clone())))}>
                        { name.clone() }
                    </Choice>
                }
            </div>
            <Choice chosen={*is_comparing} onclick={on(dispatch, Action::Compare(compared_next))}>
                { "Compare" }
            </Choice>
        </div>
    }
}
