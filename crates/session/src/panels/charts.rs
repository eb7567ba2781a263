//! Pods, evictions and node use, from the start to the present.

use podyard_picture::Scene;
use podyard_view::{Block, Chart, Document, Series, Tone};

use crate::record::{Record, Sample};

pub fn draw(scene: &Scene, record: &Record) -> Document {
    let present = Sample::of(scene.world);
    let past = record.samples.iter().filter(|sample| sample.at < present.at);
    let samples = Samples(past.chain([&present]).collect());
    let pods = vec![
        samples.series("Running", Tone::Good, |sample| sample.census.running as u64),
        samples.series("Pending", Tone::Warning, |sample| sample.census.unscheduled as u64),
    ];
    let losses = vec![
        samples.series("Failed", Tone::Bad, |sample| sample.census.failed as u64),
        samples.series("Evicted", Tone::Info, |sample| sample.evictions),
    ];
    let usage = vec![
        samples.series("CPU", Tone::Info, |sample| sample.cpu),
        samples.series("Memory", Tone::Good, |sample| sample.memory),
        samples.series("Fullest node's CPU", Tone::Warning, |sample| sample.cpu_of_fullest_node),
    ];
    vec![Block::Columns(vec![
        vec![samples.chart("Pods", "", pods)],
        vec![samples.chart("Failures and evictions", "", losses)],
        vec![samples.chart("Requested of the nodes", "%", usage)],
    ])]
}

struct Samples<'a>(Vec<&'a Sample>);

impl Samples<'_> {
    fn series(&self, name: &str, tone: Tone, value: fn(&Sample) -> u64) -> Series {
        Series { name: name.into(), tone, values: self.0.iter().copied().map(value).collect() }
    }

    fn chart(&self, title: &str, unit: &str, series: Vec<Series>) -> Block {
        let times = self.0.iter().map(|sample| sample.at).collect();
        Block::Chart(Chart { title: title.into(), unit: unit.into(), times, series })
    }
}
