//! Pods, evictions and node use, from the start to the present.

use podyard_view::{Block, Chart, Document, Series, Tone};

use crate::record::{Record, Sample};
use crate::scene::Scene;

type Line = (&'static str, Tone, fn(&Sample) -> u64);

pub fn draw(scene: &Scene, record: &Record) -> Document {
    let present = Sample::of(scene.world);
    let samples: Vec<&Sample> =
        record.samples.iter().filter(|sample| sample.at < present.at).chain([&present]).collect();
    let chart = |title: &str, unit: &str, lines: &[Line]| {
        let series = lines.iter().map(|(name, tone, value)| Series {
            name: (*name).into(),
            tone: *tone,
            values: samples.iter().map(|sample| value(sample)).collect(),
        });
        let times = samples.iter().map(|sample| sample.at).collect();
        vec![Block::Chart(Chart {
            title: title.into(),
            unit: unit.into(),
            times,
            series: series.collect(),
        })]
    };
    let pods: [Line; 2] = [
        ("Running", Tone::Good, |sample| sample.census.running as u64),
        ("Pending", Tone::Warning, |sample| sample.census.unscheduled as u64),
    ];
    let losses: [Line; 2] = [
        ("Failed", Tone::Bad, |sample| sample.census.failed as u64),
        ("Evicted", Tone::Info, |sample| sample.evictions),
    ];
    let usage: [Line; 3] = [
        ("CPU", Tone::Info, |sample| sample.usage[0]),
        ("Memory", Tone::Good, |sample| sample.usage[1]),
        ("Fullest node's CPU", Tone::Warning, |sample| sample.usage[2]),
    ];
    vec![Block::Columns(vec![
        chart("Pods", "", &pods),
        chart("Failures and evictions", "", &losses),
        chart("Requested of the nodes", "%", &usage),
    ])]
}
