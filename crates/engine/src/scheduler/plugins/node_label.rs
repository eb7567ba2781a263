//! NodeLabel: a Policy's `labelsPresence` and `labelPreference`.

use podyard_model::{Json, Name};

use super::{
    Arguments, Attempt, Definition, Event, Filtering, MAX_SCORE, Point, Prepared, Scored, Scoring,
    Topology, fill, per_node, retry,
};
use crate::{Node, NodeId, Reason};

pub(super) const DEFINITION: Definition = Definition {
    name: "NodeLabel",
    summary: "Needs or prefers nodes that have, or lack, certain labels.",
    is_default: false,
    points: &[Point::Filter, Point::Score],
    arguments: Arguments::NotModelled,
    filter: Some(Filtering {
        prepare,
        needs_pre_filter: false,
        retry_on: &[Event::NodeAdded, Event::NodeLabelsChanged],
        could_help: retry::always,
    }),
    post_filter: None,
    score: Some(Scoring { score, default_weight: 1, needs_pre_score: false }),
};

/// Only a Policy sets these.
#[derive(Clone, Debug, Default)]
pub(in crate::scheduler) struct Args {
    required: Vec<Presence>,
    preferred: Vec<Preference>,
}

/// A label that a node should have, or lack.
#[derive(Clone, Debug)]
struct Presence {
    label: Name,
    is_wanted: bool,
}

#[derive(Clone, Debug)]
struct Preference {
    presence: Presence,
    weight: i64,
}

impl Presence {
    fn holds_for(&self, node: &Node) -> bool {
        node.seen.labels.has(&self.label) == self.is_wanted
    }
}

impl Args {
    pub fn add_predicate(&mut self, json: &Json) {
        for label in json["labels"].names() {
            self.required.push(Presence { label, is_wanted: json["presence"].is_true() });
        }
    }

    pub fn add_priority(&mut self, json: &Json, weight: i64) {
        let presence =
            Presence { label: json["label"].name(), is_wanted: json["presence"].is_true() };
        self.preferred.push(Preference { presence, weight });
    }
}

fn prepare<'a>(attempt: &Attempt<'a>, _: &mut Topology) -> Prepared<'a> {
    let required = &attempt.profile.args.node_label.required;
    per_node(|node| {
        let unmet = required.iter().find(|presence| !presence.holds_for(node))?;
        Some(Reason::LabelPresence { label: unmet.label.clone(), is_wanted: unmet.is_wanted })
    })
}

fn score(attempt: &Attempt, _: &mut Topology, nodes: &[NodeId], scores: &mut [i64]) -> Scored {
    let preferred = &attempt.profile.args.node_label.preferred;
    let all_weights: i64 = preferred.iter().map(|preference| preference.weight).sum();
    fill(attempt, scores, nodes, |node| {
        let met = preferred.iter().filter(|preference| preference.presence.holds_for(node));
        let met_weights: i64 = met.map(|preference| preference.weight).sum();
        MAX_SCORE * met_weights / all_weights.max(1)
    });
    Scored::EveryNode
}
