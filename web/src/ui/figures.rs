//! Stacked bars and line charts.

use podyard_view::{Bar, Chart, WORKLOAD_COLOURS, clock_text};
use yew::prelude::*;

use super::{Acts, document, tone_class};

fn colour(index: usize) -> String {
    format!("colour-{}", index % usize::from(WORKLOAD_COLOURS))
}

pub fn bars(legend: &[String], bars: &[Bar], act: &Acts) -> Html {
    let longest = bars.iter().map(|bar| bar.parts.iter().sum()).fold(1, i64::max);
    let part = |(index, (name, value)): (usize, (&String, &i64))| {
        let style = format!("width:calc({value} * 100% / {longest})");
        html! { <span class={colour(index)} {style} title={format!("{name}: {value}")} /> }
    };
    html! {
        <div class="bars">
            for bar in bars {
                <div class="bar">
                    <span>{ document::line(&bar.label, act) }</span>
                    <span class="stack">{ for legend.iter().zip(&bar.parts).enumerate().map(part) }</span>
                    <span>{ &bar.text }</span>
                </div>
            }
            if legend.len() > 1 {
                <p class="legend">
                    for (index, name) in legend.iter().enumerate() {
                        <span><span class={classes!("swatch", colour(index))} />{ name }</span>
                    }
                </p>
            }
        </div>
    }
}

pub fn chart(chart: &Chart) -> Html {
    let top =
        chart.series.iter().flat_map(|series| &series.values).fold(1, |top, &value| value.max(top));
    let end = chart.times.last().map_or(1, |&end| end.max(1));
    // A value holds until the next sample, so the line goes in steps.
    let path = |values: &[u64]| {
        let mut path = String::new();
        for (at, value) in chart.times.iter().zip(values) {
            let (x, y) = (at * 1000 / end, 100 - value * 100 / top);
            path += &if path.is_empty() { format!("M{x} {y}") } else { format!("H{x}V{y}") };
        }
        path
    };
    html! {
        <figure class="chart">
            <figcaption>{ &chart.title }</figcaption>
            <div class="plot">
                <span>{ format!("{top}{}", chart.unit) }</span>
                <svg viewBox="0 -3 1000 106" preserveAspectRatio="none" aria-hidden="true">
                    for (index, series) in chart.series.iter().enumerate() {
                        <path class={classes!(tone_class(series.tone), format!("dash-{index}"))} d={path(&series.values)} />
                    }
                </svg>
                <span class="axis"><span>{ "0:00" }</span><span>{ clock_text(end) }</span></span>
            </div>
            <p class="legend">
                for (index, series) in chart.series.iter().enumerate() {
                    <span>
                        <span class={classes!("stroke", tone_class(series.tone), format!("dash-{index}"))} />
                        { format!("{} {}{}", series.name, series.values.last().unwrap_or(&0), chart.unit) }
                    </span>
                }
            </p>
        </figure>
    }
}
