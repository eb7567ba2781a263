//! The inspector with nothing selected: what is wrong, what runs, and how the components are set.

use podyard_explain::words::{counted, listed};
use podyard_model::text::shortened;
use podyard_model::{Kind, Ref};
use podyard_picture::Scene;
use podyard_view::{Block, Document, Section, Span};

use super::warnings::warnings;
use super::{course, findings, scaling, settings, workloads};
use crate::desk::Desk;
use crate::doc::{ROWS, bullets, first_links, folded, heading, hint, link, quiet, rest, spans};

const LONGEST_NOTICE: usize = 600;

pub fn draw(scene: &Scene, desk: &Desk) -> Document {
    let mut document = warnings(scene, desk);
    document.push(heading("Findings"));
    document.extend(standing_findings(scene));
    // Of a paste there is always much to say, and the answer comes before it.
    let notices_at = if desk.draft.scenario.is_pasted { document.len() } else { 0 };
    document.splice(notices_at..notices_at, notices(desk));
    document.extend(desk.draft.why_this_release().map(hint));
    document.extend(course::so_far(desk.run.present()));
    let mut list = vec![heading("Workloads")];
    list.extend(workloads::list(scene));
    let mut document =
        vec![Block::Section(Section::Findings, document), Block::Section(Section::Workloads, list)];
    document.push(heading("Settings"));
    document.push(settings::scheduler(scene.world));
    document.push(settings::descheduler(scene.world));
    let autoscalers = scaling::settings(scene.world, desk.draft.scenario.is_dump());
    document
        .extend(autoscalers.map(|(state, body)| settings::section("Node groups", &state, body)));
    document.push(settings::release(scene.world));
    document.extend(other_objects(scene));
    document
}

fn notices(desk: &Desk) -> Option<Block> {
    let mut notices = desk.run.present().notices();
    // Those have a warning of their own.
    notices.retain(|notice| !desk.draft.scenario.losses.contains(notice));
    if notices.is_empty() {
        return None;
    }
    let shown = notices.iter().take(ROWS);
    let lines = shown.map(|notice| spans![shortened(&notice.to_string(), LONGEST_NOTICE)]);
    let mut body = vec![bullets(lines.collect())];
    body.extend(rest(notices.len(), ROWS));
    if desk.draft.scenario.is_pasted {
        let summary = vec![Span::Strong("What was read, supposed and skipped".to_owned())];
        return Some(Block::Details { summary, open: true, body });
    }
    let title = format!("{}: what was ignored or assumed", counted(notices.len(), "notice"));
    Some(folded(title, body))
}

fn standing_findings(scene: &Scene) -> Document {
    let shown = scene.findings.iter().filter(|finding| scene.in_namespace(&finding.subject.key));
    let mut summary = findings::summary(shown);
    summary.extend(findings::remarks(scene));
    let lost = scene
        .cluster
        .nodes()
        .filter(|node| !scene.world.kubelet_is_up(node.id) || !node.spec.is_ready());
    let lost: Vec<&str> = lost.map(|node| node.spec.name.as_str()).collect();
    if summary.is_empty() && !lost.is_empty() {
        return vec![hint(format!("No pod is stuck right now. Out of service: {}.", listed(lost)))];
    }
    if summary.is_empty() {
        return vec![hint(
            "Nothing is wrong right now. Select a pod to see why it is where it is, or a node to \
             change it.",
        )];
    }
    summary
}

/// Everything that has no place in the picture, so that it can be selected.
fn other_objects(scene: &Scene) -> Option<Block> {
    let mut rows = Document::new();
    for &kind in Kind::ALL.iter() {
        if !kind.is_supporting() {
            continue;
        }
        let mut ids: Vec<&Ref> = scene.cluster.objects(kind).map(|object| &object.id).collect();
        ids.retain(|id| scene.shows(&id.key) && !is_built_in(id));
        if !ids.is_empty() {
            let mut line = vec![quiet(format!("{kind} "))];
            line.extend(first_links(&ids, |id| link(id)));
            rows.push(Block::Paragraph(line));
        }
    }
    if rows.is_empty() { None } else { Some(folded("Other objects", rows)) }
}

fn is_built_in(id: &Ref) -> bool {
    id.kind == Kind::PriorityClass && id.key.name.starts_with("system-")
}
