//! One node: its vessel, the pods that take no room, and what is said of it.

use podyard_view::layout::Plan;
use podyard_view::{Distance, Meter, NodeCard, Subject, Tag, Tone, Verdict};
use yew::prelude::*;

use super::chip::{Shape, chip};
use super::vessel::vessel;
use super::{Gesture, note, on_click};
use crate::ui::icons::symbol;
use crate::ui::text::{badge, breakable, tone_class};

const FULL_PERCENT: u32 = 90;
/// A narrower node has a verdict's headline alone. The inspector has the rest.
const WIDTH_FOR_REASONS: f32 = 130.0;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub node: NodeCard,
    pub plan: Plan,
    pub distance: Distance,
    pub selected: bool,
    pub on_gesture: Callback<Gesture>,
}

#[component]
pub fn Card(props: &Props) -> Html {
    let Props { node, plan, distance, selected, on_gesture } = props;
    let class = classes!(
        "node",
        node.cordoned.then_some("cordoned"),
        node.is_in_transit.then_some("in-transit"),
        (!node.troubles.is_empty()).then_some("troubled"),
        selected.then_some("selected"),
        node.differs.then_some("differs"),
    );
    let next_selection = if *selected { None } else { Some(Subject::node(&node.name)) };
    let weightless = node.pods.iter().filter(|pod| pod.portion == 0);
    html! {
        <div {class} data-node={node.name.clone()}>
            <div class="base">
                <div class="node-head">
                    <button type="button" class="node-name" aria-pressed={selected.to_string()}
                        aria-label={node.name.clone()} title={summary(node)}
                        onclick={on_click(on_gesture, Gesture::Select(next_selection))}>
                        { &node.short_name }
                    </button>
                    if *distance == Distance::Close {
                        <span class="quiet roles">{ &node.roles }</span>
                    }
                    for trouble in &node.troubles { { badge(Tone::Bad, trouble) } }
                    if node.differs { { badge(Tone::Info, "Differs") } }
                </div>
                if *distance == Distance::Close { { in_full(node, plan) } } else { { brief(node) } }
            </div>
            { vessel(props) }
            <div class="shelf">
                { for weightless.map(|pod| chip(pod, Shape::Pill, *distance, on_gesture)) }
            </div>
        </div>
    }
}

/// For the tooltip, which a node that is seen from afar needs.
fn summary(node: &NodeCard) -> String {
    let mut lines = vec![node.name.as_str()];
    lines.extend(node.meters.iter().map(|meter| meter.text.as_str()));
    lines.extend(node.lids.iter().map(|lid| lid.in_full.as_str()));
    lines.extend(node.notes.iter().map(|note| note.text.as_str()));
    if let Some(verdict) = &node.verdict {
        lines.push(&verdict.headline);
        lines.extend(verdict.reasons.iter().map(String::as_str));
    }
    lines.join("\n")
}

fn in_full(node: &NodeCard, plan: &Plan) -> Html {
    let has_room = plan.vessel.width >= WIDTH_FOR_REASONS;
    html! {
        <>
            <p class="meters">{ for node.meters.iter().map(|it| meter(it, it.text.clone())) }</p>
            <div class="tags">{ for node.labels.iter().map(tag) }</div>
            { for node.notes.iter().map(note) }
            { node.verdict.as_ref().map(|it| verdict(it, has_room)) }
        </>
    }
}

fn brief(node: &NodeCard) -> Html {
    html! {
        <p class="meters">
            { node.meters.first().map(|it| meter(it, format!("{}%", it.percent))) }
            for each in &node.notes {
                <span class={classes!("sign", tone_class(each.tone))}>{ symbol(each.symbol) }</span>
            }
            if let Some(Verdict { tone, headline, .. }) = &node.verdict {
                <span class={classes!("sign", "verdict", tone_class(*tone))}>
                    { symbol(tone.symbol()) }<span class="unseen">{ headline }</span>
                </span>
            }
        </p>
    }
}

fn meter(meter: &Meter, text: String) -> Html {
    let class = match meter.percent {
        ..FULL_PERCENT => "meter",
        FULL_PERCENT..=100 => "meter full",
        101.. => "meter over",
    };
    html! { <span {class}>{ text }</span> }
}

fn tag(Tag { text, in_full, suits }: &Tag) -> Html {
    let tone = suits.map(Tone::of);
    html! {
        <span class={classes!("tag", tone.map(tone_class))} title={in_full.clone()}>
            { tone.map(|tone| symbol(tone.symbol())) }{ text }
        </span>
    }
}

fn verdict(verdict: &Verdict, with_reasons: bool) -> Html {
    html! {
        <div class={classes!("verdict", tone_class(verdict.tone))}>
            <strong>{ symbol(verdict.tone.symbol()) }{ &verdict.headline }</strong>
            if with_reasons {
                for reason in &verdict.reasons { <p>{ breakable(reason) }</p> }
            }
        </div>
    }
}
