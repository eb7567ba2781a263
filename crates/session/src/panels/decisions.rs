//! The scheduler's latest attempts, and one of them node by node.

use podyard_engine::scheduler::Decision;
use podyard_model::{Kind, Ref};
use podyard_view::{Block, Document, Line, Tone, clock_text};

use crate::doc::{
    badge, heading, hint, moment, node_link, pod_link, quiet, quotation, spans, table,
};
use crate::inspector::decision::{scores, unscored_nodes};
use crate::scene::Scene;

const DECISIONS_SHOWN: usize = 20;

fn outcome(decision: &Decision) -> Line {
    match (&decision.node, decision.nomination()) {
        (Some(node), _) => {
            let how = match (decision.feasible, decision.tied) {
                (1, _) => " the one that fits".into(),
                (_, tied @ 2..) => format!(" a tie of {tied}"),
                (feasible, _) => format!(" best of {feasible}"),
            };
            spans![node_link(node), quiet(how)]
        }
        (None, Some(chosen)) => {
            spans![badge(Tone::Info, "Preempts"), " on ", node_link(&chosen.node)]
        }
        (None, None) => spans![badge(Tone::Bad, "Fits nowhere")],
    }
}

pub fn draw(scene: &Scene) -> Document {
    let newest_first = scene.world.logs().decisions.iter().rev();
    let latest: Vec<&Decision> =
        newest_first.filter(|decision| scene.shows(&decision.pod)).take(DECISIONS_SHOWN).collect();
    let Some(shown) = scene.decision.as_ref().or(latest.first().copied()) else {
        return vec![hint(
            "The scheduler has not placed a pod yet. Add a workload, or press play.",
        )];
    };
    let rows = latest.iter().map(|decision| {
        let pod = Ref { kind: Kind::Pod, key: decision.pod.clone() };
        vec![
            vec![moment(decision.at, Some(&pod))],
            vec![pod_link(&decision.pod)],
            outcome(decision),
        ]
    });
    let mut detail = vec![heading(&format!("{} at {}", shown.pod.name, clock_text(shown.at)))];
    if shown.nodes.is_empty() {
        detail.push(hint("Select a pod to see every node's verdict."));
    } else {
        detail.extend([scores(shown), unscored_nodes(shown)].concat());
    }
    detail.extend(
        shown.message.as_ref().map(|message| quotation("The scheduler's message", message)),
    );
    vec![Block::Columns(vec![vec![table(&["At", "Pod", "Goes to"], rows.collect())], detail])]
}
