//! Which difference between two releases moved which pod, in words.

use podyard_explain::releases::difference_in_words;
use podyard_model::{Feature, Order};
use podyard_scenario::{Move, Place, Scenario, Tracing};
use podyard_view::{Block, Document, Line, Request, Span};

use crate::doc::{bullets, hint, pod_link, request, rest, spans};

const MOVES_SHOWN: usize = 3;

pub fn explain(tracing: &Tracing, scenario: &Scenario) -> Document {
    let (_, to) = tracing.releases();
    let mut document = list_moves(tracing);
    if scenario.is_dump() {
        let question = format!("What becomes of new pods on {to}?");
        let button = request(question, Request::ChangeOfRelease(to.to_string()));
        let text = "Running pods are not placed again, so they show no difference. ";
        document.push(Block::Paragraph(spans![text, button]));
    }
    document
}

fn list_moves(tracing: &Tracing) -> Document {
    let (from, to) = tracing.releases();
    let Some(moves) = tracing.moves() else {
        return vec![hint(format!("Looking for what differs between {from} and {to}…"))];
    };
    if moves.is_empty() {
        return vec![hint(format!("On {from} and on {to}, every pod ends in the same place."))];
    }
    let mut causes: Vec<Feature> = moves.iter().flat_map(|it| it.causes.clone()).collect();
    // A tie could have gone either way before, so it is the least news.
    causes.order_by_key(|cause| (*cause == Feature::TiesGoByOrder, *cause));
    causes.dedup();
    let mut document = Document::new();
    for cause in causes {
        let later = if to.has(cause) { to } else { from };
        document.push(Block::Paragraph(vec![Span::Strong(difference_in_words(cause, later))]));
        let mut own: Vec<&Move> = moves.iter().filter(|it| it.causes.contains(&cause)).collect();
        own.order_by_key(|it| matches!((&it.from, &it.to), (Place::On(_), Place::On(_))));
        let line = |it: &&Move| -> Line {
            let before = in_words(&it.from);
            let after = in_words(&it.to);
            let text = format!(": with {from} it {before}, and with {to} it {after}.");
            spans![pod_link(&it.pod), text]
        };
        document.push(bullets(own.iter().take(MOVES_SHOWN).map(line).collect()));
        document.extend(rest(own.len(), MOVES_SHOWN));
    }
    document
}

fn in_words(place: &Place) -> String {
    match place {
        Place::On(node) => format!("ends on {node}"),
        Place::Pending => "stays Pending".into(),
        Place::Absent => "is not there".into(),
    }
}
