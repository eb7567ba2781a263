//! The panels under the timeline.

use std::rc::Rc;

use podyard_view::{Document, Panel, Tab};
use yew::prelude::*;

use super::controls::{Choice, IconButton};
use super::icons::Icon;
use super::terminal::{self, Terminal};
use super::text::badge;
use super::{Dispatch, document, on};
use crate::state::{Action, Shown, State};

#[derive(Properties, PartialEq)]
pub struct Props {
    tabs: Vec<Tab>,
    open: Option<Panel>,
    is_tall: bool,
    document: Rc<Document>,
    terminal: terminal::Props,
    dispatch: Dispatch,
}

impl Props {
    pub fn of(state: &State, shown: &Shown, dispatch: &Dispatch) -> Props {
        let mut tabs = shown.tabs.to_vec();
        if let Some(embed) = &state.embed {
            tabs.retain(|tab| embed.panels.contains(&tab.panel));
        }
        Props {
            tabs,
            open: state.focus.panel,
            is_tall: state.is_panel_tall,
            document: shown.panel.clone(),
            terminal: terminal::Props::of(state, shown, dispatch),
            dispatch: dispatch.clone(),
        }
    }
}

#[component]
pub fn Dock(props: &Props) -> Html {
    let content = match props.open {
        None => Html::default(),
        Some(Panel::Terminal) => html! { <Terminal ..props.terminal.clone() /> },
        Some(panel) => html! {
            <div key={panel.title()} class="scroll document" tabindex="0">
                { document::blocks(&props.document, &props.dispatch.reform(Action::Follow)) }
            </div>
        },
    };
    let class =
        classes!("dock", props.open.is_some().then_some("open"), props.is_tall.then_some("tall"));
    html! {
        <section {class} aria-label="Panels" tabindex="-1">
            <div class="dock-bar">
                <div class="tabs">{ for props.tabs.iter().map(|each| tab(each, props)) }</div>
                if props.open.is_some() { { sizing(props) } }
            </div>
            { content }
        </section>
    }
}

fn tab(tab: &Tab, props: &Props) -> Html {
    let chosen = props.open == Some(tab.panel);
    let next = if chosen { None } else { Some(tab.panel) };
    html! {
        <span key={tab.panel.title()}>
            <Choice {chosen} onclick={on(&props.dispatch, Action::Panel(next))}>
                { tab.panel.title() }
                if tab.count > 0 { { badge(tab.tone, &tab.count.to_string()) } }
            </Choice>
        </span>
    }
}

fn sizing(Props { is_tall, dispatch, .. }: &Props) -> Html {
    let icon = if *is_tall { Icon::Down } else { Icon::Up };
    let label = if *is_tall { "Make the panel smaller" } else { "Make the panel taller" };
    html! {
        <>
            <IconButton {icon} {label} onclick={on(dispatch, Action::TallPanel(!is_tall))} />
            <IconButton icon={Icon::Close} label="Hide the panel"
                onclick={on(dispatch, Action::Panel(None))} />
        </>
    }
}
