//! Why a deleted object is still there.

use podyard_explain::deletion::{awaited, holds_of};
use podyard_explain::{FindingKind, InWords};
use podyard_model::Ref;
use podyard_picture::Scene;
use podyard_view::{Block, Document, Tone};

use crate::doc::{callout, first_links, link, para};

/// A deletion that is stuck has a finding, which says more.
pub fn waits(scene: &Scene, id: &Ref) -> Option<Block> {
    let holds = holds_of(scene.cluster, id);
    let mut stuck = scene.findings.iter().filter(|it| it.kind == FindingKind::StuckDeletion);
    if holds.is_empty() || stuck.any(|finding| finding.subject == *id) {
        return None;
    }
    let mut body = Document::new();
    for hold in holds {
        body.push(para(hold.in_words()));
        let others = awaited(scene.cluster, id, &hold);
        if !others.is_empty() {
            body.push(Block::Paragraph(first_links(&others, link)));
        }
    }
    Some(callout(Tone::Warning, "It was deleted, and waits", body))
}
