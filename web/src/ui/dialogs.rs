//! The modal dialog, and what it can hold.

use podyard_view::Request;
use wasm_bindgen::JsCast;
use web_sys::{HtmlDialogElement, HtmlElement};
use yew::prelude::*;

use super::controls::{PaneHead, button};
use super::import::ImportView;
use super::share::{self, ShareView};
use super::{Dispatch, document, on, teaching};
use crate::state::{Action, Dialog, Job, State};

pub fn modal(dialog: &Dialog, state: &State, status: Html, dispatch: &Dispatch) -> Html {
    let title = match dialog {
        Dialog::Import(_) => "Paste my problem",
        Dialog::Share(_) => "Share",
        Dialog::Odds(_) | Dialog::Job(Job { request: Request::Odds, .. }) => "100 seeds",
        Dialog::WhatIf(_)
        | Dialog::Job(Job { request: Request::WhatIf(_) | Request::ChangeOfRelease(_), .. }) => {
            "What if"
        }
        Dialog::Job(_) => "Minimise",
        Dialog::HandIn(_) => "Hand in",
        Dialog::NewCourse(_) => "Make a course",
    };
    let body = match dialog {
        Dialog::Import(import) => html! { <ImportView import={import.clone()} {dispatch} /> },
        Dialog::Share(dialog) => {
            html! { <ShareView ..share::Props::of(state, dialog, dispatch) /> }
        }
        Dialog::Odds(blocks) | Dialog::WhatIf(blocks) => {
            document::blocks(blocks, &dispatch.reform(Action::Follow))
        }
        Dialog::HandIn(dialog) => teaching::hand_in(dialog, dispatch),
        Dialog::NewCourse(bundle) => teaching::new_course(state, bundle.as_ref(), dispatch),
        Dialog::Job(job) => progress(job, dispatch),
    };
    html! {
        <Modal {title} on_close={on(dispatch, Action::CloseDialog)}>
            <div class="document">{ body }</div>
            { status }
        </Modal>
    }
}

fn progress(job: &Job, dispatch: &Dispatch) -> Html {
    html! {
        <>
            <p>{ &job.text }</p>
            <progress class="job" aria-label="Progress" max="100" value={job.percent.to_string()} />
            <div class="actions">{ button("", "Stop", on(dispatch, Action::CloseDialog)) }</div>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct ModalProps {
    title: AttrValue,
    on_close: Callback<()>,
    children: Html,
}

/// Gives the keyboard back to what had it, once it is closed.
#[component]
fn Modal(ModalProps { title, on_close, children }: &ModalProps) -> Html {
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let opener = gloo::utils::document().active_element();
        if let Some(dialog) = node.cast::<HtmlDialogElement>() {
            let _ = dialog.show_modal();
        }
        move || {
            if let Some(opener) = opener {
                let _ = opener.unchecked_into::<HtmlElement>().focus();
            }
        }
    });
    html! {
        <dialog ref={node} aria-label={title} oncancel={on_close.reform(|_| ())}>
            <PaneHead {title} on_close={on_close.reform(|_| ())} />
            { children.clone() }
        </dialog>
    }
}
