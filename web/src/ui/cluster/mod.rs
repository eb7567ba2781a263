//! The picture of a cluster: nodes as vessels, and pods that take room in them.
//!
//! A [`Cluster`] and the selection go in, and [`Gesture`]s come out. It knows nothing else of the
//! page.

mod card;
mod chip;
mod fitted;
mod overview;
mod room;
mod rules;
mod tray;
mod vessel;

use std::rc::Rc;

use podyard_view::layout::{Plan, bands};
use podyard_view::{Cluster, Distance, Heading, NodeGroup, Note, Subject};
use yew::prelude::*;

use self::card::Card;
pub use self::fitted::Fitted;
use self::overview::overview;
use self::room::{length, use_room};
use super::controls::button;
use super::icons::symbol;
use super::text::tone_class;

/// Below this width of a node, its words are set tighter.
const NARROW: f32 = 115.0;

/// What the user can do in the picture.
#[derive(Clone)]
pub enum Gesture {
    Select(Option<Subject>),
    TurnToPage(usize),
    ClearSearch,
    AddNode,
}

#[derive(Properties, PartialEq)]
pub struct Props {
    pub cluster: Rc<Cluster>,
    #[prop_or_default]
    pub selection: Option<Subject>,
    pub on_gesture: Callback<Gesture>,
}

fn on_click(on_gesture: &Callback<Gesture>, gesture: Gesture) -> Callback<MouseEvent> {
    on_gesture.reform(move |_| gesture.clone())
}

#[component]
pub fn Picture(props: &Props) -> Html {
    let Props { cluster, on_gesture, .. } = props;
    let (probe, room) = use_room();
    let plan = Plan::new(cluster, room);
    let class = classes!(
        "cluster",
        if cluster.distance == Distance::Close { "close" } else { "middle" },
        (plan.vessel.width < NARROW).then_some("narrow"),
        (!cluster.shows_rims).then_some("rimless"),
    );
    let style = format!(
        "--width:{};--height:{};--headroom:{};--gap:{}",
        length(plan.vessel.width),
        length(plan.vessel.height),
        length(plan.headroom),
        length(plan.gap),
    );
    html! {
        <div {class} {style}>
            { rules::rules(&cluster.rules, on_gesture) }
            if cluster.page_count > 1 { { overview(cluster, on_gesture) } }
            <div class={classes!("yard", plan.is_tray_beside.then_some("beside"))}>
                { tray::tray(cluster, &plan, on_gesture) }
                <div class="bands">
                    { emptiness(cluster, on_gesture) }
                    for band in bands(&cluster.groups, plan.columns) {
                        <div class="band">for each in band { { group(each, plan, props) } }</div>
                    }
                </div>
            </div>
            <div class="room" ref={probe} />
        </div>
    }
}

fn emptiness(cluster: &Cluster, on_gesture: &Callback<Gesture>) -> Html {
    html! {
        if cluster.node_count == 0 && cluster.groups.is_empty() {
            <div class="empty">
                <p>{ "This cluster has no nodes." }</p>
                { button("primary", "Add a node", on_click(on_gesture, Gesture::AddNode)) }
            </div>
        } else if cluster.groups.is_empty() {
            <div class="empty">
                <p>{ "No node or pod on a node matches the search." }</p>
                { button("", "Clear the search", on_click(on_gesture, Gesture::ClearSearch)) }
            </div>
        }
    }
}

fn group(group: &NodeGroup, plan: Plan, Props { cluster, selection, on_gesture }: &Props) -> Html {
    let class = classes!("group", group.heading.is_some().then_some("titled"));
    let style = format!("--columns:{}", group.nodes.len().min(plan.columns));
    html! {
        <div {class} {style}>
            { group.heading.as_ref().map(heading) }
            <div class="nodes">
                for node in &group.nodes {
                    <Card key={node.name.as_str()} node={node.clone()} {plan} {on_gesture}
                        distance={cluster.distance}
                        selected={*selection == Some(Subject::node(&node.name))} />
                }
            </div>
        </div>
    }
}

fn heading(Heading { key, value, totals }: &Heading) -> Html {
    html! {
        <p class="group-title">
            <span title={format!("{key}{value}")}><span>{ key }</span><b><bdi>{ value }</bdi></b></span>
            <small>{ totals }</small>
        </p>
    }
}

pub fn note(note: &Note) -> Html {
    html! {
        <p class={classes!("note", tone_class(note.tone))}>
            { symbol(note.symbol) }<span>{ &note.text }</span>
        </p>
    }
}
