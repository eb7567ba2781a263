//! Events, newest first: those of the selection, or all.

use podyard_engine::Event;
use podyard_model::text::shortened;
use podyard_picture::Scene;
use podyard_view::{Document, Line, Tone};

use crate::doc::{ROWS, badge, hint, link, moment, quiet, spans, table};

const LONGEST_MESSAGE: usize = 600;

/// Events of one subject that say the same.
struct Repeats<'a> {
    latest: &'a Event,
    count: usize,
}

pub fn draw(scene: &Scene) -> Document {
    let log = &scene.world.logs().events;
    let is_selected = |event: &Event| scene.selected.as_ref() == Some(&event.subject);
    let is_narrowed = log.iter().any(is_selected);
    let wanted = log.iter().rev().filter(|event| {
        if is_narrowed { is_selected(event) } else { scene.shows(&event.subject.key) }
    });
    let rows: Vec<Vec<Line>> = fold_repeats(wanted).into_iter().map(row).collect();
    if rows.is_empty() {
        return vec![hint("No events yet. Press play, or change something.")];
    }
    let mut document = Document::new();
    if is_narrowed {
        document.push(hint("Only the events of the selection are shown."));
    }
    document.push(table(&["At", "Object", "Reason", "Message"], rows));
    document
}

/// Reads on until the table is full.
fn fold_repeats<'a>(newest_first: impl Iterator<Item = &'a Event>) -> Vec<Repeats<'a>> {
    let mut all: Vec<Repeats> = Vec::new();
    for event in newest_first {
        let known = all.iter_mut().find(|known| {
            known.latest.subject == event.subject && known.latest.message == event.message
        });
        if let Some(known) = known {
            known.count += 1;
        } else if all.len() < ROWS {
            all.push(Repeats { latest: event, count: 1 });
        } else {
            break;
        }
    }
    all
}

fn row(repeats: Repeats) -> Vec<Line> {
    let event = repeats.latest;
    let mut message = spans![shortened(&event.message, LONGEST_MESSAGE)];
    if repeats.count > 1 {
        message.push(quiet(format!(" ×{}", repeats.count)));
    }
    let tone = if event.is_warning { Tone::Warning } else { Tone::Plain };
    vec![
        vec![moment(event.at, Some(&event.subject))],
        vec![link(&event.subject)],
        vec![badge(tone, &event.reason)],
        message,
    ]
}
