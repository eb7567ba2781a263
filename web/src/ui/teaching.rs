//! Two dialogs: a learner's hand-in, and a trainer's new course.

use podyard_view::Bundle;
use yew::prelude::*;

use super::controls::{IconButton, Select, SelectOption, button};
use super::icons::Icon;
use super::share::{ONLY_HERE, link_to_copy};
use super::{Dispatch, document, on};
use crate::address;
use crate::browser::value_of;
use crate::state::{Action, HandInDialog, Part, State, Syllabus};

fn field(label: &'static str, value: &str, on_input: Callback<String>) -> Html {
    html! {
        <div class="field">
            <label>
                <span>{ label }</span>
                <input type="text" value={value.to_owned()}
                    oninput={on_input.reform(|event: InputEvent| value_of(&event))} />
            </label>
        </div>
    }
}

/// To the page that Share's links point to.
fn public_link(query: &str, fragment: &str, dispatch: &Dispatch) -> Html {
    let Ok(page) = address::public_page(&address::public_base()) else { return Html::default() };
    let link = address::link(&page, query, fragment);
    html! {
        <>
            <div class="copyable">{ link_to_copy(&link, dispatch) }</div>
            if address::is_loopback(&page) {
                <p class="caution">{ ONLY_HERE }{ " Share has a box for it." }</p>
            }
        </>
    }
}

pub fn hand_in(dialog: &HandInDialog, dispatch: &Dispatch) -> Html {
    html! {
        <>
            <p>
                { "The link holds your attempt at this lesson, the lessons that you have passed \
                   and how many hints you used. Nothing is uploaded: send it to your trainer." }
            </p>
            { field("Your name", &dialog.learner, dispatch.reform(Action::HandIn)) }
            if let Some(share) = &dialog.share {
                { public_link(&dialog.query, &share.fragment, dispatch) }
            } else {
                <p class="hint packing"><progress aria-label="Progress" />{ " Packing…" }</p>
            }
        </>
    }
}

pub fn new_course(state: &State, bundle: Option<&Bundle>, dispatch: &Dispatch) -> Html {
    let syllabus = &state.syllabus;
    let change = dispatch.reform(Action::PlanCourse);
    let before = syllabus.clone();
    let retitle = change.reform(move |title| Syllabus { title, ..before.clone() });
    let offered = state.parts_on_offer();
    let mut options = vec![SelectOption::new("", "Add a lesson or a demonstration…")];
    options.extend(
        offered
            .iter()
            .zip(0..)
            .map(|(part, place): (_, usize)| SelectOption::new(place.to_string(), &part.title)),
    );
    let before = syllabus.clone();
    let add = change.reform(move |place: String| {
        let mut longer = before.clone();
        longer
            .parts
            .extend(place.parse().ok().and_then(|place: usize| offered.get(place).cloned()));
        longer
    });
    html! {
        <>
            { field("Title", &syllabus.title, retitle) }
            <div class="rows">
                for (place, part) in syllabus.parts.iter().enumerate() {
                    { row(syllabus, place, part, &change) }
                }
            </div>
            <Select label="Add to the course" value="" {options} on_change={add} />
            if let Some(Bundle { checks, fragment }) = bundle {
                { document::blocks(checks, &dispatch.reform(Action::Follow)) }
                { fragment.as_ref().map(|fragment| public_link("", fragment, dispatch)) }
            } else if !syllabus.parts.is_empty() {
                <div class="actions">
                    { button("primary", "Check, and make the link",
                        on(dispatch, Action::BundleCourse)) }
                </div>
            }
        </>
    }
}

fn row(syllabus: &Syllabus, place: usize, part: &Part, change: &Callback<Syllabus>) -> Html {
    let edit = |apply: fn(&mut Vec<Part>, usize)| {
        let before = syllabus.clone();
        change.reform(move |_| {
            let mut after = before.clone();
            apply(&mut after.parts, place);
            after
        })
    };
    let label = |verb: &str| format!("{verb} part {}", place + 1);
    html! {
        <div class="row">
            <span>{ format!("{}. {}", place + 1, part.title) }</span>
            <span>
                <IconButton icon={Icon::Up} label={label("Move up")} disabled={place == 0}
                    onclick={edit(|parts, place| parts.swap(place - 1, place))} />
                <IconButton icon={Icon::Close} label={label("Remove")}
                    onclick={edit(|parts, place| drop(parts.remove(place)))} />
            </span>
        </div>
    }
}
