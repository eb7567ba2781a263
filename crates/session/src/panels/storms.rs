//! Workloads whose pods kubelets reject: how many, how fast, and why.

use podyard_engine::Storm;
use podyard_model::Order;
use podyard_model::clock::MINUTE;
use podyard_scenario::FindingKind;
use podyard_view::{Block, Document, Intent, Span, Stat, Tone};

use crate::doc::{
    action, badge, hint, link, moment, node_link, para, quotation, rest, spans, stat, subject,
};
use crate::inspector::findings::causes;
use crate::scene::Scene;

const STORMS_SHOWN: usize = 5;

pub fn draw(scene: &Scene) -> Document {
    let mut storms = scene.world.storms();
    storms.retain(|storm| scene.shows(&storm.owner.key));
    storms.order_by_key(|storm| std::cmp::Reverse(storm.in_last_minute));
    if storms.is_empty() {
        return vec![hint(
            "No kubelet has rejected a pod. A storm starts when the scheduler keeps sending pods to a node that refuses them.",
        )];
    }
    storms
        .iter()
        .take(STORMS_SHOWN)
        .map(|storm| account(scene, storm))
        .chain(rest(storms.len(), STORMS_SHOWN))
        .collect()
}

fn account(scene: &Scene, storm: &Storm) -> Block {
    let (now, latest) = (scene.world.now(), &storm.latest);
    let (tone, state) = match storm.is_raging() {
        true if storm.lull(now).is_none() => (Tone::Bad, "Raging"),
        true => (Tone::Warning, "Dying down"),
        false => (Tone::Plain, "Quiet"),
    };
    let rate =
        storm.in_last_minute as f64 * 1000.0 / (now - storm.since).clamp(1000, MINUTE) as f64;
    let figures = vec![
        stat("Rejected", storm.total as i64, tone),
        stat("Last minute", storm.in_last_minute as i64, tone),
        Stat {
            label: "Avg. per second".into(),
            value: format!("{}", (rate * 10.0).round() / 10.0),
            tone,
        },
    ];
    let title = spans![
        link(&storm.owner),
        " ",
        badge(tone, state),
        " since ",
        moment(storm.since, Some(&storm.owner))
    ];
    let source = format!("The latest rejection: {}", latest.reason);
    let finding = scene
        .findings
        .iter()
        .find(|finding| finding.kind == FindingKind::RetryStorm && finding.subject == storm.owner);
    let cause = match finding {
        Some(finding) => {
            let cure = action("What would fix it", Intent::Select(subject(&storm.owner)));
            vec![causes(scene, finding), Block::Actions(vec![cure])]
        }
        None => vec![
            Block::Paragraph(vec![Span::from("On "), node_link(&latest.node), ":".into()]),
            para(latest.explanation()),
        ],
    };
    Block::Columns(vec![
        vec![Block::Paragraph(title), Block::Stats(figures), quotation(&source, &latest.message)],
        cause,
    ])
}
