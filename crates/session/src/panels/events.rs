//! Events, newest first: those of the selection, or all.

use podyard_engine::Event;
use podyard_view::{Document, Tone};

use crate::doc::{ROWS, badge, hint, link, moment, quiet, shortened, spans, table};
use crate::scene::Scene;

pub fn draw(scene: &Scene) -> Document {
    let log = &scene.world.logs().events;
    let is_selected = |event: &Event| scene.selected.as_ref() == Some(&event.subject);
    let is_narrowed = log.iter().any(is_selected);
    let wanted = log.iter().rev().filter(|event| {
        if is_narrowed { is_selected(event) } else { scene.shows(&event.subject.key) }
    });
    let mut folded: Vec<(&Event, usize)> = Vec::new();
    for event in wanted {
        let is_repeat =
            |later: &Event| (&later.subject, &later.message) == (&event.subject, &event.message);
        match folded.iter().position(|(later, _)| is_repeat(later)) {
            Some(place) => folded[place].1 += 1,
            None if folded.len() == ROWS => break,
            None => folded.push((event, 1)),
        }
    }
    if folded.is_empty() {
        return vec![hint("No events yet. Press play, or change something.")];
    }
    let rows = folded.into_iter().map(|(event, count)| {
        let mut message = spans![shortened(&event.message, 600)];
        message.extend((count > 1).then(|| quiet(format!(" ×{count}"))));
        let reason =
            badge(if event.is_warning { Tone::Warning } else { Tone::Plain }, &event.reason);
        vec![
            vec![moment(event.at, Some(&event.subject))],
            vec![link(&event.subject)],
            vec![reason],
            message,
        ]
    });
    let note = is_narrowed.then(|| hint("Only the events of the selection are shown."));
    note.into_iter()
        .chain([table(&["At", "Object", "Reason", "Message"], rows.collect())])
        .collect()
}
