//! What the user should know before trusting the picture.

use podyard_model::Kind;
use podyard_picture::Scene;
use podyard_scenario::Player;
use podyard_view::{Block, Document, Line, Request, Tone};

use crate::desk::Desk;
use crate::doc::{ROWS, bullets, callout, create, para, quiet, request, spans};

pub fn warnings(scene: &Scene, desk: &Desk) -> Document {
    let mut document = Document::new();
    document.extend(losses(desk));
    document.extend(broken_rival(scene, desk));
    if let Some(text) = &desk.run.changed_outcome {
        document.push(callout(Tone::Warning, "The outcome has changed", vec![para(text)]));
    }
    if scene.cluster.node_count() == 0 && desk.draft.scenario.lacks_nodes() {
        document.push(no_nodes());
    }
    if scene.world.descheduler().is_dry_run() {
        document.push(dry_run(scene));
    }
    document.extend(failed_expectations(desk));
    document
}

fn losses(desk: &Desk) -> Option<Block> {
    let losses = &desk.draft.scenario.losses;
    if losses.is_empty() {
        return None;
    }
    let lines = losses.iter().take(ROWS).map(|loss| spans![loss.to_string()]);
    Some(callout(Tone::Bad, "Part of the text is lost", vec![bullets(lines.collect())]))
}

/// Why a comparison has no other side.
fn broken_rival(scene: &Scene, desk: &Desk) -> Option<Block> {
    if desk.rival.is_some() {
        return None;
    }
    let name = scene.focus.compare.as_deref()?;
    desk.draft.scenario.variant(Some(name)).ok()?;
    let problem = Player::new(&desk.draft.scenario, Some(name)).err()?;
    let title = format!("The variant {name} cannot run");
    Some(callout(Tone::Bad, title, vec![para(problem.to_string())]))
}

fn no_nodes() -> Block {
    let offer = Block::Actions(vec![request("Add a starter cluster", Request::AddStarterNodes)]);
    callout(Tone::Info, "These workloads have no nodes to run on", vec![offer])
}

fn dry_run(scene: &Scene) -> Block {
    let body = match scene.world.descheduler().workload() {
        Some(host) => vec![para(format!("It evicts nothing while {host} gives it --dry-run."))],
        None => vec![
            para("It evicts nothing. A KubeDescheduler does so only with mode: Automatic."),
            Block::Actions(vec![create("Change the mode", Kind::KubeDescheduler)]),
        ],
    };
    callout(Tone::Warning, "The descheduler is in a dry run", body)
}

fn failed_expectations(desk: &Desk) -> Option<Block> {
    let failed = desk.run.present().checks().iter().filter(|check| !check.holds);
    let lines: Vec<Line> = failed
        .take(ROWS)
        .map(|check| spans![check.wanted.as_str(), quiet(format!(" Found: {}", check.actual))])
        .collect();
    if lines.is_empty() {
        return None;
    }
    Some(callout(Tone::Warning, "The story expected something else", vec![bullets(lines)]))
}
