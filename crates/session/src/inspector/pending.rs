//! Why a pod has no node.

use podyard_engine::Pod;
use podyard_explain::pending::Wait;
use podyard_kubectl::quote;
use podyard_picture::Scene;
use podyard_view::{Action, Block, Tone};

use super::decision;
use crate::doc::{callout, line, run, target};

pub fn why_pending(scene: &Scene, pod: &Pod) -> Block {
    let wait = Wait::of(scene.world, pod, scene.decision.as_ref());
    let title = wait.title(scene.world);
    let outlook = line(wait.outlook(scene.world, pod));
    match wait {
        Wait::NoScheduler | Wait::SchedulerIsDown(_) => {
            callout(Tone::Bad, title, vec![Block::Paragraph(outlook)])
        }
        Wait::Gated => {
            let body = vec![Block::Paragraph(outlook), Block::Actions(vec![remove_gates(pod)])];
            callout(Tone::Warning, title, body)
        }
        Wait::RoomIsBeingMade(_) | Wait::Fits(_) => {
            callout(Tone::Info, title, vec![Block::Paragraph(outlook)])
        }
        Wait::FitsNowhere(forecast) => {
            let mut body = Vec::from_iter(decision::obstacles(forecast, Some(scene.cluster)));
            body.push(Block::Hint(outlook));
            callout(Tone::Bad, title, body)
        }
    }
}

fn remove_gates(pod: &Pod) -> Action {
    let patch = quote(r#"{"spec":{"schedulingGates":null}}"#);
    let command = format!("kubectl patch {} --type=merge -p {patch}", target(&pod.reference()));
    run("Remove the gates", command)
}
