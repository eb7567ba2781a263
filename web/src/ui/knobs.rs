//! The author's sliders, switches, choices and buttons.

use podyard_view::{Knob, KnobKind, Request};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Dispatch;
use super::controls::{Choice, Select, SelectOption, button};
use crate::browser::value_of;
use crate::state::Action;

/// A choice whose options have more letters together is a list that drops down.
const LETTERS_SIDE_BY_SIDE: usize = 30;

pub fn knobs(knobs: &[Knob], dispatch: &Dispatch) -> Html {
    let each = knobs.iter().enumerate().map(|(place, knob)| {
        let turn = move |position| Action::Ask(Request::Turn { knob: place, position });
        self::knob(knob, dispatch.reform(turn))
    });
    html! { if !knobs.is_empty() { <div class="knobs">{ for each }</div> } }
}

fn knob(knob: &Knob, turn: Callback<usize>) -> Html {
    let label = &knob.label;
    match knob.kind {
        KnobKind::Slider => html! { <Slider knob={knob.clone()} {turn} /> },
        KnobKind::Switch => {
            let is_on = knob.position == Some(1);
            html! {
                <label class="knob">
                    <button type="button" class="switch" role="switch"
                        aria-checked={is_on.to_string()}
                        onclick={turn.reform(move |_| usize::from(!is_on))} />
                    { label }
                </label>
            }
        }
        KnobKind::Choice => html! {
            <div class="knob" role="group" aria-label={label.clone()}>
                <span>{ label }</span>{ choice(knob, turn) }
            </div>
        },
        KnobKind::Button => button("knob", label, turn.reform(|_| 0)),
    }
}

fn choice(knob: &Knob, turn: Callback<usize>) -> Html {
    let positions = knob.positions.iter().enumerate();
    if knob.positions.iter().map(String::len).sum::<usize>() <= LETTERS_SIDE_BY_SIDE {
        return html! {
            <div class="segments">
                for (place, text) in positions {
                    <Choice chosen={knob.position == Some(place)}
                        onclick={turn.reform(move |_| place)}>{ text.clone() }</Choice>
                }
            </div>
        };
    }
    let options: Vec<_> =
        positions.map(|(place, text)| SelectOption::new(place.to_string(), text)).collect();
    let value = knob.position.unwrap_or(0).to_string();
    let on_change = turn.reform(|place: String| place.parse().unwrap_or(0));
    html! { <Select label={knob.label.clone()} {value} {options} {on_change} /> }
}

#[derive(Properties, PartialEq)]
struct SliderProps {
    knob: Knob,
    turn: Callback<usize>,
}

#[component]
fn Slider(SliderProps { knob, turn }: &SliderProps) -> Html {
    let input = use_node_ref();
    // The value is set after the maximum, or the browser would clamp it to the old one.
    use_effect_with((input.clone(), knob.position), |(input, position)| {
        if let Some(input) = input.cast::<HtmlInputElement>() {
            input.set_value(&position.unwrap_or(0).to_string());
        }
    });
    let oninput = turn.reform(|event: InputEvent| value_of(&event).parse().unwrap_or(0));
    let widest = knob.positions.iter().map(String::len).max().unwrap_or(1);
    html! {
        <div class="knob slider">
            <span>{ &knob.label }</span>
            <input ref={input} type="range" aria-label={knob.label.clone()} {oninput}
                aria-valuetext={knob.value.clone()} max={(knob.positions.len() - 1).to_string()} />
            <b style={format!("min-width:{}ch", widest + 1)}>{ &knob.value }</b>
        </div>
    }
}
