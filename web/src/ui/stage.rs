//! The centre of the page: the toolbar, and one picture of the cluster or two side by side.

use std::rc::Rc;

use podyard_view::{Cluster, Comparison, Focus, FormId, Intent, Knob, Request};
use yew::prelude::*;

use super::cluster::{Gesture, Picture};
use super::controls::{Menu, Select, SelectOption, button};
use super::icons::Icon;
use super::knobs::knobs;
use super::view_menu::ViewMenu;
use super::{Dispatch, document, on, use_action};
use crate::browser::value_of;
use crate::state::{Action, Shown, State};

/// What the Add menu offers, under its headings.
const KINDS: [(&str, &[&str]); 5] = [
    ("Cluster", &["Node", "Namespace"]),
    (
        "Workloads",
        &["Pod", "Deployment", "DaemonSet", "StatefulSet", "Job", "ReplicationController"],
    ),
    (
        "Rules",
        &[
            "PodDisruptionBudget",
            "PriorityClass",
            "ResourceQuota",
            "LimitRange",
            "RuntimeClass",
            "Service",
        ],
    ),
    ("Storage", &["PersistentVolumeClaim", "PersistentVolume", "StorageClass"]),
    ("Autoscalers", &["HorizontalPodAutoscaler", "NodeGroup", "NodePool"]),
];

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    cluster: Rc<Cluster>,
    comparison: Option<Rc<Comparison>>,
    knobs: Vec<Knob>,
    variant: Option<String>,
    variants: Vec<String>,
    focus: Focus,
    is_embed: bool,
    dispatch: Dispatch,
}

impl Props {
    pub fn of(state: &State, shown: &Shown, dispatch: &Dispatch) -> Props {
        Props {
            cluster: shown.cluster.clone(),
            comparison: shown.comparison.clone(),
            knobs: shown.outcome.knobs.clone(),
            variant: shown.story.variant.clone(),
            variants: shown.story.variants.clone(),
            focus: state.focus.clone(),
            is_embed: state.embed.is_some(),
            dispatch: dispatch.clone(),
        }
    }
}

fn create(kind: &str) -> Action {
    Action::Follow(Intent::Edit(FormId::Create(kind.into())))
}

fn meaning(gesture: Gesture) -> Action {
    match gesture {
        Gesture::Select(subject) => Action::Select(subject),
        Gesture::TurnToPage(page) => Action::Page(page),
        Gesture::ClearSearch => Action::Search(String::new()),
        Gesture::AddNode => create("Node"),
    }
}

#[component]
pub fn Stage(props: &Props) -> Html {
    let on_gesture = use_action(&props.dispatch, meaning);
    let selection = props.focus.selection.clone();
    let picture = html! { <Picture cluster={props.cluster.clone()} {selection} {on_gesture} /> };
    html! {
        <section class="stage" aria-label="Cluster" tabindex="-1">
            <div>{ toolbar(props) }{ knobs(&props.knobs, &props.dispatch) }</div>
            <div class="scroll" tabindex="0">
                if let Some(comparison) = &props.comparison {
                    { side_by_side(picture, comparison, props) }
                } else {
                    { picture }
                }
            </div>
        </section>
    }
}

fn side_by_side(ours: Html, comparison: &Rc<Comparison>, props: &Props) -> Html {
    let dispatch = &props.dispatch;
    let others = props.variants.iter().filter(|name| props.variant.as_ref() != Some(name));
    let options: Vec<_> = others.map(|name| SelectOption::new(name, name)).collect();
    let value = props.focus.compare.clone().unwrap_or(comparison.variant.clone());
    let on_change = dispatch.reform(|name| Action::Compare(Some(name)));
    html! {
        <>
            <div class="differences document">
                { document::blocks(&comparison.differences, &dispatch.reform(Action::Follow)) }
            </div>
            <div class="pair">
                <div><h2>{ props.variant.clone() }</h2>{ ours }</div>
                <div>
                    <h2><Select label="Compared variant" {value} {options} {on_change} /></h2>
                    <OtherVariant comparison={comparison.clone()} dispatch={dispatch.clone()} />
                </div>
            </div>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct OtherProps {
    comparison: Rc<Comparison>,
    dispatch: Dispatch,
}

/// Only the variant on the left can be inspected, so selecting in this one swaps the two.
#[component]
fn OtherVariant(OtherProps { comparison, dispatch }: &OtherProps) -> Html {
    let needs = (comparison.variant.clone(), dispatch.clone());
    let on_gesture = use_callback(needs, |gesture, (variant, dispatch)| {
        if matches!(gesture, Gesture::Select(_) | Gesture::AddNode) {
            dispatch.emit(Action::Ask(Request::Variant(variant.clone())));
        }
        dispatch.emit(meaning(gesture));
    });
    let cluster = Rc::new(comparison.cluster.clone());
    html! { <div class="other"><Picture {cluster} {on_gesture} /></div> }
}

fn toolbar(props: &Props) -> Html {
    let Props { cluster, focus, is_embed, dispatch, .. } = props;
    let mut census = cluster.census();
    if *is_embed {
        census += " · Select one to see more";
    }
    let search = dispatch.reform(|event: InputEvent| Action::Search(value_of(&event)));
    html! {
        <div class="toolbar">
            <AddMenu dispatch={dispatch.clone()} />
            <span class="quiet census">{ cluster.caption.clone().unwrap_or(census) }</span>
            <input type="search" aria-label="Search nodes and pods" placeholder="Search"
                value={focus.search.clone()} oninput={search} />
            <ViewMenu focus={focus.clone()} namespaces={cluster.namespaces.clone()}
                group_keys={cluster.group_keys.clone()} resources={cluster.resources.clone()}
                dispatch={dispatch.clone()} />
        </div>
    }
}

#[derive(Properties, PartialEq)]
struct AddMenuProps {
    dispatch: Dispatch,
}

#[component]
fn AddMenu(AddMenuProps { dispatch }: &AddMenuProps) -> Html {
    html! {
        <Menu class="add" title={html! { <>{ Icon::Plus.html() }{ "Add" }</> }}>
            for (heading, kinds) in KINDS {
                <div>
                    <p class="kicker">{ heading }</p>
                    for kind in kinds { { button("", kind, on(dispatch, create(kind))) } }
                </div>
            }
        </Menu>
    }
}
