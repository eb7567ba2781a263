//! The bar at the top: what to open, which variant, and how to get it out again.

use podyard_view::{FormId, Intent, Request, Source, Story};
use yew::prelude::*;

use super::icons::Icon;
use super::{Acts, button, choice, icon_button, menu, on};
use crate::state::{Act, ShareOptions, State};
use crate::{address, browser};

pub fn header(state: &State, act: &Acts) -> Html {
    let share =
        ShareOptions { base: address::base(), at_this_moment: state.now() > 0, anonymise: false };
    let ask = |request| on(act, Act::Ask(request));
    let frame = state.frame.as_ref();
    let tools = html! {
        <>
            { button("", "Run 100 seeds", ask(Request::Odds)) }
            { button("", "Fork into a variant", ask(Request::Fork)) }
            { button("", "Edit title and description", on(act, Act::Intent(Intent::Edit(FormId::Story)))) }
            { button("", "Switch light and dark", Callback::from(|_| browser::switch_theme())) }
        </>
    };
    html! {
        <header class="top">
            <h1><span class="logo" />{ "Podyard" }</h1>
            if !state.embed { { examples(state, act) } }
            { frame.map(|frame| variants(state, &frame.story, act)) }
            <div class="top-actions">
                { icon_button(Icon::Undo, "Undo", frame.is_some_and(|frame| frame.can_undo), ask(Request::Undo)) }
                { icon_button(Icon::Redo, "Redo", frame.is_some_and(|frame| frame.can_redo), ask(Request::Redo)) }
                if !state.embed {
                    { button("import", "Why is my pod pending?", on(act, Act::Import { text: String::new(), add: false })) }
                    { button("", "Import", on(act, Act::Import { text: String::new(), add: false })) }
                    { menu("right", html! { <>{ Icon::More.html() }<span class="unseen">{ "More" }</span></> }, tools) }
                }
                { button("primary", "Share", on(act, Act::Share(share))) }
            </div>
        </header>
    }
}

fn examples(state: &State, act: &Acts) -> Html {
    let open = |source| on(act, Act::Ask(Request::Open { source, variant: None, at: None }));
    let items = html! {
        <>
            { button("", "New cluster", open(Source::Starter)) }
            if !state.drafts.is_empty() { <p class="kicker">{ "Your drafts" }</p> }
            for draft in &state.drafts {
                <div class="draft">
                    <button type="button" onclick={on(act, Act::OpenDraft(draft.id.clone()))}>
                        { &draft.title }<small>{ written(draft.written) }</small>
                    </button>
                    { icon_button(Icon::Close, "Delete this draft", true, on(act, Act::RemoveDraft(draft.id.clone()))) }
                </div>
            }
            <p class="kicker">{ "Examples" }</p>
            for example in &state.examples {
                { button("", &example.title, open(Source::Example(example.name.clone()))) }
            }
        </>
    };
    menu("examples", html! { <>{ "Examples" }{ Icon::Down.html() }</> }, items)
}

fn written(at: f64) -> String {
    js_sys::Date::new(&at.into())
        .to_locale_string("default", &wasm_bindgen::JsValue::UNDEFINED)
        .into()
}

fn variants(state: &State, story: &Story, act: &Acts) -> Html {
    let is_current = |name: &String| story.variant.as_ref() == Some(name);
    let Some(other) = story.variants.iter().find(|name| !is_current(name)) else {
        return Html::default();
    };
    let comparing = state.focus.compare.is_some();
    html! {
        <div class="variants">
            <div class="segments" role="group" aria-label="Variant">
                for name in &story.variants {
                    { choice(name.into(), is_current(name), on(act, Act::Ask(Request::Variant(name.clone())))) }
                }
            </div>
            { choice("Compare".into(), comparing, on(act, Act::Compare((!comparing).then(|| other.clone())))) }
        </div>
    }
}
