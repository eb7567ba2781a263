//! One pod, or a pile of them.
//!
//! A chip is no component: it would join the document after its card, and motion.js would take
//! every pod of a new card for one that has just been scheduled.

use podyard_view::layout::{Lettering, Size};
use podyard_view::{Distance, PodChip, PodState, Symbol, Tone};
use yew::prelude::*;

use super::room::length;
use super::{Gesture, on_click};
use crate::ui::icons::symbol;
use crate::ui::text::tone_class;

#[derive(Clone, Copy)]
pub enum Shape {
    /// In a vessel, from its lower left corner.
    Block { left: f32, bottom: f32, size: Size },
    /// In the tray.
    Waiting { size: Size, is_cut: bool },
    /// It takes no room.
    Pill,
}

fn state_class(state: PodState) -> &'static str {
    match state {
        PodState::Running => "running",
        PodState::Starting => "starting",
        PodState::Crashing => "crashing",
        PodState::Pending => "pending",
        PodState::Terminating => "terminating",
        PodState::Succeeded => "succeeded",
        PodState::Failed => "failed",
        PodState::Absent => "absent",
    }
}

fn style(shape: Shape) -> Option<String> {
    match shape {
        Shape::Block { left, bottom, size } => Some(format!(
            "left:{};bottom:{};width:{};height:{}",
            length(left),
            length(bottom),
            length(size.width),
            length(size.height),
        )),
        Shape::Waiting { size, .. } => Some(format!("min-height:{}", length(size.height))),
        Shape::Pill => None,
    }
}

pub fn chip(pod: &PodChip, shape: Shape, distance: Distance, to: &Callback<Gesture>) -> Html {
    let state = state_class(pod.state);
    let is_one_of_a_kind = !pod.is_pile() && pod.colour.is_some();
    let key = if is_one_of_a_kind {
        pod.pod.path()
    } else {
        format!("{state} {} {} {}", pod.pod.namespace, pod.label, pod.status)
    };
    let is_refused =
        pod.mark.as_ref().is_some_and(|it| it.symbol == Symbol::Lock && it.tone == Tone::Bad);
    let class = classes!(
        "pod",
        state,
        pod.is_pile().then_some("pile"),
        is_refused.then_some("refused"),
        matches!(shape, Shape::Pill).then_some("pill"),
        matches!(shape, Shape::Waiting { is_cut: true, .. }).then_some("cut"),
        pod.colour.map(|colour| format!("colour-{colour}")),
    );
    let lettering = match shape {
        Shape::Block { size, .. } => Lettering::of(pod, size, distance),
        Shape::Waiting { size, .. } => Lettering::in_tray(pod, size, distance),
        Shape::Pill => Lettering::of_pill(distance),
    };
    // From afar there are hundreds, which the arrow keys reach from their nodes.
    let is_tab_stop = distance == Distance::Close || pod.state == PodState::Pending;
    let title = pod.description();
    html! {
        <button key={key.clone()} type="button" {class} style={style(shape)} data-pod={key}
            data-count={pod.is_pile().then(|| pod.count.to_string())}
            tabindex={(!is_tab_stop).then_some("-1")} aria-pressed={pod.selected.to_string()}
            aria-label={title.clone()} {title}
            onclick={on_click(to, Gesture::Select(Some(pod.pod.clone())))}>
            { face(pod, lettering) }
        </button>
    }
}

fn face(pod: &PodChip, lettering: Lettering) -> Html {
    html! {
        <>
            { pod.state.symbol().map(symbol) }
            if lettering.name {
                <span class="name">{ &pod.label }if lettering.suffix { { &pod.suffix } }</span>
                if pod.is_pile() { <b>{ format!("×{}", pod.count) }</b> }
            }
            if lettering.amount { <span class="amount">{ &pod.amount }</span> }
            if let Some(mark) = &pod.mark {
                <span class={classes!("sign", tone_class(mark.tone))}>{ symbol(mark.symbol) }</span>
            }
        </>
    }
}
