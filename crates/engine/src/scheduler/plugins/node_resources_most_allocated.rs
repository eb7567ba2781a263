//! NodeResourcesMostAllocated: a plugin of its own before 1.22, and a Policy's MostRequested.

use podyard_model::{Invalid, Json, Parsed};

use super::allocation::{Curve, Strategy, parse_resources};
use super::{Arguments, Attempt, Definition, Point, Scored, Scoring, Topology};
use crate::NodeId;

pub(super) const DEFINITION: Definition = Definition {
    name: "NodeResourcesMostAllocated",
    summary: "Prefers fuller nodes.",
    is_default: false,
    points: &[Point::Score],
    // The schema is 1.34's, where only this type has the same fields.
    arguments: Arguments::Read { schema: "NodeResourcesBalancedAllocationArgs", read },
    filter: None,
    post_filter: None,
    score: Some(Scoring { score, default_weight: 1, needs_pre_score: false }),
};

#[derive(Clone, Debug)]
pub(in crate::scheduler) struct Args {
    strategy: Strategy,
}

impl Default for Args {
    fn default() -> Args {
        Args { strategy: Strategy::of_cpu_and_memory(Curve::Most) }
    }
}

fn read(json: &Json, args: &mut super::Args) -> Parsed<Vec<Invalid>> {
    args.node_resources_most_allocated.strategy.resources = parse_resources(json)?;
    Ok(Vec::new())
}

fn score(attempt: &Attempt, _: &mut Topology, nodes: &[NodeId], scores: &mut [i64]) -> Scored {
    attempt.profile.args.node_resources_most_allocated.strategy.score(attempt, nodes, scores)
}
