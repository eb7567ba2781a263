//! TaintToleration: hard taints bar a pod, and PreferNoSchedule ones lower a node's score.

use super::{
    Arguments, Attempt, Change, Definition, Event, Filtering, MAX_SCORE, Parked, Point, Prepared,
    Scored, Scoring, Topology, fill, normalize, per_node,
};
use crate::{NodeId, fit};

pub(super) const DEFINITION: Definition = Definition {
    name: "TaintToleration",
    summary: "Keeps pods off nodes whose taints they do not tolerate, and avoids \
              PreferNoSchedule ones.",
    is_default: true,
    points: &[Point::Filter, Point::PreScore, Point::Score],
    arguments: Arguments::NotModelled,
    filter: Some(Filtering {
        prepare,
        needs_pre_filter: false,
        retry_on: &[Event::NodeAdded, Event::NodeTaintsChanged, Event::OwnTolerationsChanged],
        could_help,
    }),
    post_filter: None,
    score: Some(Scoring { score, default_weight: 3, needs_pre_score: true }),
};

fn prepare<'a>(attempt: &Attempt<'a>, topology: &mut Topology) -> Prepared<'a> {
    if !topology.has_taints {
        return Ok(None);
    }
    let spec = attempt.pod.spec();
    per_node(|node| fit::taints(spec, &node.seen))
}

fn could_help(change: Change, parked: &Parked) -> bool {
    let Change::Node(node) = change else { return true };
    node.newly_passes(|node| fit::taints(parked.pod.spec(), node).is_none())
}

fn score(
    attempt: &Attempt,
    topology: &mut Topology,
    nodes: &[NodeId],
    scores: &mut [i64],
) -> Scored {
    if !topology.has_taints {
        return Scored::AllAlike(MAX_SCORE);
    }
    let tolerations = &attempt.pod.spec().tolerations;
    fill(attempt, scores, nodes, |node| {
        node.seen.untolerated(tolerations).filter(|taint| !taint.effect.is_hard()).count() as i64
    });
    normalize(scores);
    // The fewer, the better.
    for score in scores {
        *score = MAX_SCORE - *score;
    }
    Scored::EveryNode
}
