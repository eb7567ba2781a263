//! A node's capacity, with the pods in it and what keeps others out.

use podyard_view::layout::Plan;
use podyard_view::{Ghost, Lid, LidState, Threshold, Tone};
use yew::prelude::*;

use super::card::Props;
use super::chip::{Shape, chip};
use super::room::length;
use crate::ui::icons::symbol;
use crate::ui::text::tone_class;

pub fn vessel(Props { node, plan, distance, on_gesture, .. }: &Props) -> Html {
    let stack = plan.stack(&node.pods);
    let pods = stack.iter().map(|placed| {
        let shape = Shape::Block { left: placed.left, bottom: placed.bottom, size: placed.size };
        chip(&node.pods[placed.index], shape, *distance, on_gesture)
    });
    html! {
        <div class="stand">
            <div class="vessel" style={format!("height:{}", length(plan.height_of(node.size)))}>
                // Yew matches children from the last, so those that come and go are first.
                { node.ghost.as_ref().map(|it| ghost(it, plan)) }
                { for node.thresholds.iter().map(|line| threshold(line, plan)) }
                <div class="lids">{ for node.lids.iter().map(lid) }</div>
                <div class="load">{ for pods }</div>
            </div>
        </div>
    }
}

fn threshold(Threshold { level, text }: &Threshold, plan: &Plan) -> Html {
    let style = format!("bottom:{}", length(plan.height_of(*level)));
    html! { <div class="threshold" {style}><span>{ text }</span></div> }
}

fn lid(Lid { text, in_full, state }: &Lid) -> Html {
    let class = match state {
        LidState::Shut => "lid shut",
        LidState::Ajar => "lid ajar",
        LidState::Open => "lid open",
    };
    html! {
        <div {class} title={in_full.clone()}>
            { symbol(state.symbol()) }
            <span>{ text }</span>
            if *state == LidState::Open { <small>{ "tolerated" }</small> }
        </div>
    }
}

fn ghost(ghost: &Ghost, plan: &Plan) -> Html {
    let (bottom, height) = plan.ghost(ghost);
    let tone = Tone::of(ghost.fits);
    let class = classes!("ghost", tone_class(tone), ghost.overflows().then_some("overflows"));
    let style = format!("bottom:{};height:{}", length(bottom), length(height));
    html! {
        <div {class} {style}>
            <p>{ symbol(tone.symbol()) }<span>{ &ghost.text }</span></p>
        </div>
    }
}
