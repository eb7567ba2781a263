//! NodeAffinity: the pod's node selector and affinity, and what the profile adds to them.

use std::sync::Arc;

use podyard_model::pod::node_affinity;
use podyard_model::{Invalid, Json, NodeTerms, Parsed, PreferredNodes};

use super::{
    Arguments, Attempt, Change, Definition, Event, Filtering, Parked, Point, Prepared, Scored,
    Scoring, Topology, fill, normalize, per_node,
};
use crate::{NodeId, Reason, fit};

pub(super) const DEFINITION: Definition = Definition {
    name: "NodeAffinity",
    summary: "Follows the pod's node selector and node affinity.",
    is_default: true,
    points: &[Point::PreFilter, Point::Filter, Point::PreScore, Point::Score],
    arguments: Arguments::Read { schema: "NodeAffinityArgs", read },
    filter: Some(Filtering {
        prepare,
        needs_pre_filter: false,
        retry_on: &[Event::NodeAdded, Event::NodeLabelsChanged],
        could_help,
    }),
    post_filter: None,
    score: Some(Scoring { score, default_weight: 2, needs_pre_score: false }),
};

/// The profile's `addedAffinity`.
#[derive(Clone, Debug, Default)]
pub(in crate::scheduler) struct Args {
    required: Option<Arc<NodeTerms>>,
    preferred: PreferredNodes,
}

fn read(json: &Json, args: &mut super::Args) -> Parsed<Vec<Invalid>> {
    let (required, preferred) = json.field("addedAffinity", node_affinity)?;
    args.node_affinity = Args { required: required.map(Arc::new), preferred };
    Ok(Vec::new())
}

fn prepare<'a>(attempt: &Attempt<'a>, _: &mut Topology) -> Prepared<'a> {
    let spec = attempt.pod.spec();
    let added = attempt.profile.args.node_affinity.required.as_ref();
    let named = spec.node_rule.affinity.as_ref().and_then(|terms| terms.named_nodes());
    if named.is_some_and(|names| names.is_empty()) {
        return Err(Reason::NamesConflict);
    }
    if added.is_none() && spec.node_rule.is_empty() {
        return Ok(None);
    }
    per_node(move |node| {
        if let Some(terms) = added
            && !terms.matches(&node.seen)
        {
            return Some(Reason::ProfileAffinity(terms.clone()));
        }
        fit::node_rule(spec, &node.seen)
    })
}

fn could_help(change: Change, parked: &Parked) -> bool {
    let Change::Node(node) = change else { return false };
    let own = &parked.pod.spec().node_rule;
    let added = parked.profile.args.node_affinity.required.as_ref();
    node.newly_passes(|node| own.matches(node) && added.is_none_or(|terms| terms.matches(node)))
}

fn score(attempt: &Attempt, _: &mut Topology, nodes: &[NodeId], scores: &mut [i64]) -> Scored {
    let own = &attempt.pod.spec().preferred_nodes;
    let added = &attempt.profile.args.node_affinity.preferred;
    if own.0.is_empty() && added.0.is_empty() {
        return Scored::NoOpinion;
    }
    fill(attempt, scores, nodes, |node| own.weight_of(&node.seen) + added.weight_of(&node.seen));
    normalize(scores);
    Scored::EveryNode
}
