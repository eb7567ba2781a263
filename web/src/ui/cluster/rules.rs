//! Budgets and spread constraints: counts of pods, and a line at each limit.

use podyard_view::{Gauge, Rule};
use yew::prelude::*;

use super::{Gesture, note, on_click};
use crate::ui::text::tone_class;

pub fn rules(rules: &[Rule], on_gesture: &Callback<Gesture>) -> Html {
    html! {
        if !rules.is_empty() {
            <div class="rules">for each in rules { { rule(each, on_gesture) } }</div>
        }
    }
}

fn rule(rule: &Rule, on_gesture: &Callback<Gesture>) -> Html {
    let class = classes!("rule", rule.shows_each_pod().then_some("counted"));
    html! {
        <div {class} style={format!("--scale:{}", rule.scale())}>
            if rule.subject.is_some() {
                <button type="button" class="jump"
                    onclick={on_click(on_gesture, Gesture::Select(rule.subject.clone()))}>
                    { note(&rule.title) }
                </button>
            } else {
                { note(&rule.title) }
            }
            <div class="gauges">{ for rule.gauges.iter().map(gauge) }</div>
            <p class="quiet">{ &rule.remark }</p>
        </div>
    }
}

fn gauge(Gauge { label, count, limit, tone }: &Gauge) -> Html {
    let style = format!("--count:{count};--limit:{limit}");
    html! {
        <div class={classes!("gauge", tone_class(*tone))} {style}>
            <span>{ label }</span><span class="pips" /><b>{ count }</b>
        </div>
    }
}
