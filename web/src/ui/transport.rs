//! Play, pause, speed, and the timeline.

use podyard_view::{Frame, Mark, MarkKind, Millis, Moment, Request, clock_text};
use yew::prelude::*;

use super::icons::Icon;
use super::{Acts, icon_button, on, select};
use crate::browser::value_of;
use crate::state::{Act, SPEEDS, State};

pub fn transport(state: &State, frame: &Frame, act: &Acts) -> Html {
    let timeline = &frame.timeline;
    let now = state.scrubbing.unwrap_or(timeline.now);
    let end = timeline.end.max(1);
    let ask = |request| on(act, Act::Ask(request));
    let (icon, label) = if state.playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
    let speeds = SPEEDS.iter().map(|speed| (speed.to_string(), format!("{speed}×"))).collect();
    let place = |at: Millis| format!("--at:calc({at} * 100% / {end})");
    let mark = |mark: &Mark| {
        let class = match mark.kind {
            MarkKind::Step => "mark step",
            MarkKind::Eviction => "mark eviction",
            MarkKind::Finding => "mark finding",
            MarkKind::Round => "mark round",
        };
        let title = format!("{} {}", clock_text(mark.at), mark.label);
        html! { <span {class} style={place(mark.at)} {title} onclick={on(act, Act::Scrub(mark.at))} /> }
    };
    // The slider counts tenths of a second; arrow keys go by whole seconds.
    let scrub = act.reform(move |event: InputEvent| {
        Act::Scrub((value_of(&event).parse::<Millis>().unwrap_or(0) * 100).min(end))
    });
    let nudged = act.clone();
    let nudge = move |event: KeyboardEvent| {
        if let Some((_, by)) =
            [("ArrowLeft", -1000), ("ArrowRight", 1000)].iter().find(|(key, _)| event.key() == *key)
        {
            event.prevent_default();
            nudged.emit(Act::Scrub((now + by).max(0)));
        }
    };
    html! {
        <section class="transport" aria-label="Time">
            <div class="transport-buttons">
                { icon_button(Icon::Start, "Go to the start", true, ask(Request::Seek(Moment::At(0)))) }
                { icon_button(Icon::Back, "Step back", true, ask(Request::Skip { forward: false })) }
                <span class="play">{ icon_button(icon, label, true, on(act, Act::Play(!state.playing))) }</span>
                { icon_button(Icon::Forward, "Step forward", true, ask(Request::Skip { forward: true })) }
                { icon_button(Icon::End, "Go to the end of the story", true, ask(Request::Seek(Moment::End))) }
            </div>
            { select("Speed", &state.speed.to_string(), speeds, act.reform(|speed: String| Act::Speed(speed.parse().unwrap_or(1)))) }
            <span class="clock" data-now={timeline.now.to_string()}>{ clock_text(now) }</span>
            <div class="timeline" style={place(now)}>
                <div class="marks">{ for timeline.marks.iter().map(mark) }</div>
                <Slider value={now / 100} max={(end + 99) / 100} text={clock_text(now)} {scrub} {nudge} />
            </div>
            <span class="quiet end">{ clock_text(end) }</span>
            if let Some(reason) = &timeline.stopped { <p class="problem" role="alert">{ reason }</p> }
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct SliderProps {
    value: Millis,
    max: Millis,
    text: AttrValue,
    scrub: Callback<InputEvent>,
    nudge: Callback<KeyboardEvent>,
}

/// Sets its value after its maximum; the other way round, the browser would clamp it to the old one.
#[component]
fn Slider(props: &SliderProps) -> Html {
    let input = use_node_ref();
    use_effect_with((input.clone(), props.value, props.max), |(input, value, _)| {
        if let Some(input) = input.cast::<web_sys::HtmlInputElement>() {
            input.set_value(&value.to_string());
        }
    });
    html! {
        <input ref={input} type="range" aria-label="Timeline" aria-valuetext={&props.text} max={props.max.to_string()}
            oninput={&props.scrub} onkeydown={&props.nudge} />
    }
}
