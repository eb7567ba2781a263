//! What the picture shows, and in which order.

use podyard_view::{Arrangement, Focus, Intent};
use yew::prelude::*;

use super::Dispatch;
use super::controls::{Checkbox, Menu, Select, SelectOption};
use super::icons::Icon;
use crate::state::Action;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub focus: Focus,
    pub namespaces: Vec<String>,
    pub group_keys: Vec<String>,
    pub resources: Vec<String>,
    pub dispatch: Dispatch,
}

#[component]
pub fn ViewMenu(Props { focus, namespaces, group_keys, resources, dispatch }: &Props) -> Html {
    let arrange = dispatch.reform(|arrangement| Action::Follow(Intent::Arrange(arrangement)));
    let before = focus.arrangement.clone();
    let size_by = arrange.reform(move |resource| Arrangement { resource, ..before.clone() });
    let before = focus.arrangement.clone();
    let sort = arrange.reform(move |fullest_first| Arrangement { fullest_first, ..before.clone() });
    // A filter that is on must show while the menu is shut.
    let title = focus.namespace.as_ref().map_or("View".into(), |name| format!("View: {name}"));
    html! {
        <Menu class="view right" title={html! { <><span>{ title }</span>{ Icon::Down.html() }</> }}>
            <div data-keeps-menu="">
                { choice("Size pods by", "The tightest resource", resources,
                    &focus.arrangement.resource, size_by) }
                if !group_keys.is_empty() {
                    { choice("Group nodes by", "No grouping", group_keys, &focus.group_by,
                        dispatch.reform(Action::GroupBy)) }
                }
                if namespaces.len() > 1 || focus.namespace.is_some() {
                    { choice("Namespace", "All namespaces", namespaces, &focus.namespace,
                        dispatch.reform(Action::Namespace)) }
                }
                <Checkbox label="Fullest nodes first" checked={focus.arrangement.fullest_first}
                    on_change={sort} />
            </div>
        </Menu>
    }
}

/// One of the values, or none. The option for none has the empty value.
fn choice(
    label: &'static str,
    none: &str,
    values: &[String],
    chosen: &Option<String>,
    on_change: Callback<Option<String>>,
) -> Html {
    let mut options = vec![SelectOption::new("", none)];
    options.extend(values.iter().map(|value| SelectOption::new(value, value)));
    let on_change = on_change.reform(|value: String| (!value.is_empty()).then_some(value));
    html! {
        <>
            <p class="kicker">{ label }</p>
            <Select {label} value={chosen.clone().unwrap_or_default()} {options} {on_change} />
        </>
    }
}
