//! RequestedToCapacityRatio: a plugin of its own before 1.22, and a priority of a Policy.

use podyard_model::{Invalid, Json, Parsed};

use super::allocation::{Curve, ShapePoint, Strategy};
use super::{Arguments, Attempt, Definition, MAX_SCORE, Point, Scored, Scoring, Topology};
use crate::NodeId;

pub(super) const DEFINITION: Definition = Definition {
    name: "RequestedToCapacityRatio",
    summary: "Scores a node's use along a given curve.",
    is_default: false,
    points: &[Point::Score],
    arguments: Arguments::Read { schema: "RatioArgs", read },
    filter: None,
    post_filter: None,
    score: Some(Scoring { score, default_weight: 1, needs_pre_score: false }),
};

#[derive(Clone, Debug)]
pub(in crate::scheduler) struct Args {
    pub strategy: Strategy,
}

impl Default for Args {
    fn default() -> Args {
        let empty = ShapePoint { utilization: 0, score: MAX_SCORE };
        let full = ShapePoint { utilization: 100, score: 0 };
        Args { strategy: Strategy::of_cpu_and_memory(Curve::Shape(vec![empty, full])) }
    }
}

fn read(json: &Json, args: &mut super::Args) -> Parsed<Vec<Invalid>> {
    args.requested_to_capacity_ratio.strategy = Strategy::parse_ratio(json)?;
    Ok(Vec::new())
}

fn score(attempt: &Attempt, _: &mut Topology, nodes: &[NodeId], scores: &mut [i64]) -> Scored {
    attempt.profile.args.requested_to_capacity_ratio.strategy.score(attempt, nodes, scores)
}
