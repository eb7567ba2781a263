//! The scheduler's latest attempts, and one of them node by node.

use podyard_engine::scheduler::Decision;
use podyard_explain::decision::choice_in_short;
use podyard_explain::{Finding, FindingKind};
use podyard_model::{Kind, Ref};
use podyard_picture::Scene;
use podyard_view::{Block, Document, Line, Tone, clock_text};

use crate::doc::{badge, heading, hint, link, moment, node_link, quiet, quotation, spans, table};
use crate::inspector::decision::{scores, unscored_nodes};

const DECISIONS_SHOWN: usize = 20;

pub fn draw(scene: &Scene) -> Document {
    let newest_first = scene.world.logs().decisions.iter().rev();
    let latest: Vec<&Decision> =
        newest_first.filter(|decision| scene.shows(&decision.pod)).take(DECISIONS_SHOWN).collect();
    let Some(detailed) = scene.decision.as_ref().or(latest.first().copied()) else {
        let text = "The scheduler has not placed a pod yet. Add a workload, or press play.";
        return vec![hint(text)];
    };
    let list = table(&["At", "Pod", "Goes to"], latest.iter().map(|it| row(scene, it)).collect());
    let mut document = Document::from_iter(ignored_cordon(scene));
    document.push(Block::Columns(vec![vec![list], detail(detailed)]));
    document
}

fn past_cordons<'a>(scene: &'a Scene) -> impl Iterator<Item = &'a Finding> {
    scene.findings.iter().filter(|finding| finding.kind == FindingKind::PodOnCordonedNode)
}

/// The scores cannot show this cause: the scheduler did not see it.
fn ignored_cordon(scene: &Scene) -> Option<Block> {
    let finding = past_cordons(scene).find(|finding| scene.shows(&finding.subject.key))?;
    let cause = finding.causes(scene.world).pop()?;
    Some(Block::Paragraph(spans![badge(Tone::Bad, "Cordon ignored"), " ", cause.text]))
}

fn row(scene: &Scene, decision: &Decision) -> Vec<Line> {
    let pod = Ref { kind: Kind::Pod, key: decision.pod.clone() };
    let outcome = if let Some(node) = &decision.node {
        if past_cordons(scene).any(|it| it.subject == pod && it.since == decision.at) {
            spans![node_link(node), " ", badge(Tone::Bad, "Cordoned")]
        } else {
            vec![node_link(node), quiet(format!(" {}", choice_in_short(decision)))]
        }
    } else if let Some(chosen) = decision.nomination() {
        spans![badge(Tone::Info, "Preempts"), " on ", node_link(&chosen.node)]
    } else {
        vec![badge(Tone::Bad, "Fits nowhere")]
    };
    vec![vec![moment(decision.at, Some(&pod))], vec![link(&pod)], outcome]
}

fn detail(decision: &Decision) -> Document {
    let title = format!("{} at {}", decision.pod.name, clock_text(decision.at));
    let mut document = vec![heading(&title)];
    if decision.nodes.is_empty() {
        document.push(hint("Select a pod to see every node's verdict."));
    } else {
        document.extend(scores(decision));
        document.extend(unscored_nodes(decision));
    }
    if let Some(message) = &decision.message {
        document.push(quotation("The scheduler's message", message));
    }
    document
}
