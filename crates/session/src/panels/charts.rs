//! Pods, evictions and node use, from the start to the present.

use podyard_model::Kind;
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
    let mut charts = scaling(&samples, scene);
    charts.extend([
        samples.chart("Pods", "", pods),
        samples.chart("Failures and evictions", "", losses),
        samples.chart("Requested of the nodes", "%", usage),
    ]);
    vec![Block::Columns(charts.into_iter().map(|chart| vec![chart]).collect())]
}

/// Demand is in replicas, so that one scale serves both.
fn scaling(samples: &Samples, scene: &Scene) -> Vec<Block> {
    let mut charts = Vec::new();
    if scene.world.has_node_autoscaler() {
        let nodes = samples.series("Nodes", Tone::Good, |sample| sample.nodes);
        let booting = samples.series("Booting", Tone::Info, |sample| sample.booting);
        charts.push(samples.chart("Nodes", "", vec![nodes, booting]));
    }
    if scene.cluster.objects(Kind::HorizontalPodAutoscaler).next().is_some() {
        let replicas = samples.series("Replicas", Tone::Good, |sample| sample.replicas);
        let demand = samples.series("Demand", Tone::Warning, |sample| sample.demand);
        charts.push(samples.chart("Autoscaled replicas", "", vec![replicas, demand]));
    }
    charts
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
