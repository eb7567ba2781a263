//! What the whole window listens for: shortcuts, pasted text, dropped files and a new address.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::{document, window};
use podyard_view::Request;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, DragEvent, Element, Event, KeyboardEvent, MouseEvent, StorageEvent};
use yew::html::Scope;

use super::host::read_call;
use super::{App, Input};
use crate::browser::{self, files_of, is_typing};
use crate::drafts;
use crate::state::{Action, Slide};

pub fn for_any_page(app: &Scope<App>) -> Vec<EventListener> {
    vec![
        // Unlike `hashchange`, it also tells of a move between two drafts, whose address is one.
        listen(app, "popstate", |_| Some(Input::Action(Action::FollowAddress))),
        drop_second_clicks(),
        listen(app, "visibilitychange", |_| Some(Input::SightChanged)),
        listen(app, "podyard-sight", |_| Some(Input::SightChanged)),
        listen(app, "keydown", key_pressed),
        listen(app, "click", clicked),
        listen(app, "podyard-call", |event| Some(Input::Action(Action::Called(read_call(event)?)))),
    ]
}

/// An embed takes no files and keeps no drafts.
pub fn for_whole_page(app: &Scope<App>) -> Vec<EventListener> {
    vec![
        listen(app, "paste", pasted),
        listen(app, "storage", stored_elsewhere),
        listen(app, "dragover", allow_dropping),
        listen(app, "drop", dropped),
    ]
}

/// Has the browser ask before a reload, or before the tab closes.
pub fn warn_before_leaving() -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "beforeunload", options, Event::prevent_default)
}

fn listen(
    app: &Scope<App>,
    name: &'static str,
    read: fn(&Event) -> Option<Input>,
) -> EventListener {
    let app = app.clone();
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), name, options, move |event| {
        if let Some(input) = read(event) {
            app.send_message(input);
        }
    })
}

/// Applying takes its button away, and the rest of a double click would land on what comes there.
fn drop_second_clicks() -> EventListener {
    const APPLYING: &str = ".foot button, .callout .edits";
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let mut has_applied = false;
    EventListener::new_with_options(&window(), "click", options, move |event| {
        let count = event.dyn_ref::<MouseEvent>().map_or(0, |click| click.detail());
        if count <= 1 {
            has_applied = around_target(event, APPLYING).is_some();
        } else if has_applied {
            event.prevent_default();
            event.stop_propagation();
        }
    })
}

fn around_target(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

fn open_menu() -> Option<Element> {
    document().query_selector("details.menu[open]").ok()?
}

fn key_pressed(event: &Event) -> Option<Input> {
    let key = event.dyn_ref::<KeyboardEvent>()?;
    let is_escape = key.key() == "Escape";
    if is_escape && let Some(menu) = open_menu() {
        browser::focus("details.menu[open] > summary");
        let _ = menu.remove_attribute("open");
        return None;
    }
    if is_typing(event) {
        return None;
    }
    if is_escape {
        return Some(Input::Action(Action::Escape));
    }
    if (key.ctrl_key() || key.meta_key()) && key.key().eq_ignore_ascii_case("z") {
        event.prevent_default();
        let request = if key.shift_key() { Request::Redo } else { Request::Undo };
        return Some(Input::Action(Action::Shortcut(request)));
    }
    presenters_key(key).map(Input::Action)
}

fn presenters_key(key: &KeyboardEvent) -> Option<Action> {
    // A list picks an option by its letter, and a knob has its own use for the arrows.
    let is_taken = around_target(key, "select, .knob").is_some() && !key.key().starts_with("Page");
    if key.ctrl_key() || key.meta_key() || key.alt_key() || is_taken {
        return None;
    }
    let slide = match key.key().as_str() {
        "p" | "P" => return Some(Action::TogglePresenting),
        " " | "ArrowRight" | "ArrowDown" | "PageDown" => Slide::Next,
        "ArrowLeft" | "ArrowUp" | "PageUp" => Slide::Previous,
        "Home" => Slide::First,
        _ => return None,
    };
    browser::find(".presentation")?;
    key.prevent_default();
    Some(Action::Slide(slide))
}

/// Closes the open menu. Its own title does that itself, and tidying the drafts leaves it open.
fn clicked(event: &Event) -> Option<Input> {
    let menu = open_menu()?;
    // The path is as it was at the click, although the button may be gone by now.
    let mut path = event.composed_path().into_iter().filter_map(|it| it.dyn_into::<Element>().ok());
    let is_tidying = path.any(|element| element.has_attribute("data-keeps-menu"));
    if !is_tidying && owner_of_clicked_title(event).as_ref() != Some(&menu) {
        if menu.matches(":focus-within") == Ok(true) {
            browser::focus("details.menu[open] > summary");
        }
        let _ = menu.remove_attribute("open");
    }
    None
}

fn owner_of_clicked_title(event: &Event) -> Option<Element> {
    around_target(event, "summary")?.parent_element()
}

fn pasted(event: &Event) -> Option<Input> {
    let text = event.dyn_ref::<ClipboardEvent>()?.clipboard_data()?.get_data("text/plain").ok()?;
    if is_typing(event) || text.trim().is_empty() {
        return None;
    }
    event.prevent_default();
    Some(Input::Action(Action::Import { text, add: false }))
}

fn stored_elsewhere(event: &Event) -> Option<Input> {
    let key = event.dyn_ref::<StorageEvent>()?.key()?;
    Some(Input::DraftChanged(drafts::id_in_key(&key)?.into()))
}

fn allow_dropping(event: &Event) -> Option<Input> {
    event.prevent_default();
    None
}

fn dropped(event: &Event) -> Option<Input> {
    let files = files_of(event.dyn_ref::<DragEvent>()?.data_transfer()?.files());
    if files.is_empty() {
        return None;
    }
    event.prevent_default();
    Some(Input::Action(Action::Pick(files)))
}
