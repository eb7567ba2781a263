//! Why a pod has no node.

use podyard_engine::Pod;
use podyard_kubectl::quote;
use podyard_view::{Block, Document, Tone};

use super::{decision, findings};
use crate::doc::{callout, duration, folded, hint, node_link, para, run, spans, target};
use crate::scene::Scene;

pub fn why_pending(scene: &Scene, pod: &Pod) -> Document {
    let (spec, id) = (pod.spec(), pod.reference());
    let Some(forecast) = &scene.decision else {
        if scene.world.scheduler_config().profile(&spec.scheduler).is_none() {
            let text = format!(
                "It asks for the scheduler \"{}\", and no profile has that name. A real cluster shows no event for this.",
                spec.scheduler
            );
            return vec![callout(Tone::Bad, "No scheduler looks at this pod", vec![para(text)])];
        }
        let patch = r#"{"spec":{"schedulingGates":null}}"#;
        let lift = run(
            "Remove the gates",
            format!("kubectl patch {} --type=merge -p {}", target(&id), quote(patch)),
        );
        let text = format!(
            "The scheduler leaves it alone until these are removed: {}.",
            spec.gates.join(", ")
        );
        return vec![callout(
            Tone::Warning,
            "Its scheduling gates hold it back",
            vec![para(text), Block::Actions(vec![lift])],
        )];
    };
    if let Some(node) = pod.nominated.map(|node| &scene.cluster.node(node).spec.name) {
        let text = spans![
            "Pods of lower priority are leaving ",
            node_link(node),
            ". It is tried again when they are gone."
        ];
        return vec![callout(
            Tone::Info,
            "Room is being made for it",
            vec![Block::Paragraph(text)],
        )];
    }
    if let Some(node) = &forecast.node {
        let text = match pod.unplaced {
            Some(_) => {
                ". It waits out its backoff, or for a change that makes the scheduler try it again."
            }
            None => ". It waits for its turn in the scheduler's queue.",
        };
        return vec![callout(
            Tone::Info,
            "It fits now",
            vec![Block::Paragraph(spans!["It would go to ", node_link(node), text])],
        )];
    }
    let mut body = decision::obstacles(forecast, Some(scene.cluster));
    let title = match scene.cluster.node_count() {
        0 => "The cluster has no nodes".into(),
        1 => "The one node cannot take it".into(),
        count => format!("None of the {count} nodes can take it"),
    };
    let why_no_preemption = match forecast.nomination() {
        Some(chosen) => format!("At its next try it will preempt pods on {}.", chosen.node),
        None if !spec.may_preempt => "It may not preempt: its preemptionPolicy is Never.".into(),
        None => format!("Its priority is {}, and preemption makes no room for it.", spec.priority),
    };
    let waited = pod.unplaced.as_ref().map_or(0, |unplaced| scene.world.now() - unplaced.since);
    let waited = if waited >= 1000 {
        format!(" It has waited {}.", duration(waited))
    } else {
        String::new()
    };
    let retry = "It is tried again after a change that could help, or in five minutes.";
    body.push(hint(format!("{why_no_preemption}{waited} {retry}")));
    vec![callout(Tone::Bad, title, body)]
}

/// The scheduler's figures, for those who want more than the plain words.
pub fn workings(scene: &Scene, pod: &Pod) -> Document {
    let mut document = last_preemption(scene, pod);
    if let Some(forecast) = &scene.decision {
        document.extend(decision::spread(forecast));
        document.push(folded(
            "Every node",
            [decision::scores(forecast), decision::unscored_nodes(forecast)].concat(),
        ));
    }
    document.extend(findings::chain(scene, &pod.reference()));
    document
}

pub fn last_preemption(scene: &Scene, pod: &Pod) -> Document {
    let own =
        scene.world.logs().decisions.iter().rev().take_while(|decision| decision.at >= pod.created);
    let found = { own }.find(|decision| decision.preemption.is_some() && decision.pod == pod.key);
    found.map(decision::preemption).unwrap_or_default()
}
