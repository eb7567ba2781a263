//! Workloads whose pods kubelets reject: how many, how fast, and why.

use std::cmp::Reverse;

use podyard_engine::Storm;
use podyard_explain::workloads::{StormForce, rejections_per_second};
use podyard_explain::{FindingKind, InWords};
use podyard_model::{Millis, Order};
use podyard_picture::Scene;
use podyard_view::{Block, Document, Intent, Stat, Tone};

use crate::doc::{
    action, badge, hint, link, moment, node_link, para, quotation, rest, spans, stat, subject,
};
use crate::inspector::findings::causes;

const STORMS_SHOWN: usize = 5;

pub fn draw(scene: &Scene) -> Document {
    let mut storms = scene.world.storms();
    storms.retain(|storm| scene.shows(&storm.owner.key));
    if storms.is_empty() {
        return vec![hint(
            "No kubelet has rejected a pod. A storm starts when the scheduler keeps sending pods \
             to a node that refuses them.",
        )];
    }
    storms.order_by_key(|storm| Reverse(storm.in_last_minute));
    let mut document = Document::new();
    for storm in storms.iter().take(STORMS_SHOWN) {
        document.push(Block::Columns(vec![figures(storm, scene.world.now()), why(scene, storm)]));
    }
    document.extend(rest(storms.len(), STORMS_SHOWN));
    document
}

fn figures(storm: &Storm, now: Millis) -> Document {
    let force = StormForce::of(storm, now);
    let tone = match force {
        StormForce::Raging => Tone::Bad,
        StormForce::DyingDown => Tone::Warning,
        StormForce::Quiet => Tone::Plain,
    };
    let since = moment(storm.since, Some(&storm.owner));
    let title = spans![link(&storm.owner), " ", badge(tone, force.headline()), " since ", since];
    let rate = (rejections_per_second(storm, now) * 10.0).round() / 10.0;
    let stats = vec![
        stat("Rejected", storm.total as i64, tone),
        stat("Last minute", storm.in_last_minute as i64, tone),
        Stat { label: "Avg. per second".into(), value: rate.to_string(), tone },
    ];
    let source = format!("The latest rejection: {}", storm.latest.reason);
    vec![Block::Paragraph(title), Block::Stats(stats), quotation(&source, &storm.latest.message)]
}

fn why(scene: &Scene, storm: &Storm) -> Document {
    let mut findings = scene.findings.iter();
    let finding =
        findings.find(|it| it.kind == FindingKind::RetryStorm && it.subject == storm.owner);
    let Some(finding) = finding else {
        let place = spans!["On ", node_link(&storm.latest.node), ":"];
        return vec![Block::Paragraph(place), para(storm.latest.in_words())];
    };
    let cure = action("What would fix it", Intent::Select(subject(&storm.owner)));
    vec![causes(scene, finding), Block::Actions(vec![cure])]
}
