//! NodeResourcesBalancedAllocation: the closer the resources' used shares are, the better.

use podyard_model::{Feature, Invalid, Json, Parsed};

use super::allocation::{
    Amounts, Usage, WeightedResource, columns, cpu_and_memory, fill_by_load, parse_resources,
};
use super::{Arguments, Attempt, Definition, MAX_SCORE, Point, Scored, Scoring, Topology};
use crate::NodeId;

pub(super) const DEFINITION: Definition = Definition {
    name: "NodeResourcesBalancedAllocation",
    summary: "Prefers nodes where CPU and memory would be equally used.",
    is_default: true,
    points: &[Point::PreScore, Point::Score],
    arguments: Arguments::Read { schema: "NodeResourcesBalancedAllocationArgs", read },
    filter: None,
    post_filter: None,
    score: Some(Scoring { score, default_weight: 1, needs_pre_score: false }),
};

#[derive(Clone, Debug)]
pub(in crate::scheduler) struct Args {
    resources: Vec<WeightedResource>,
}

impl Default for Args {
    fn default() -> Args {
        Args { resources: cpu_and_memory() }
    }
}

fn read(json: &Json, args: &mut super::Args) -> Parsed<Vec<Invalid>> {
    args.node_resources_balanced_allocation = Args { resources: parse_resources(json)? };
    Ok(Vec::new())
}

fn score(attempt: &Attempt, _: &mut Topology, nodes: &[NodeId], scores: &mut [i64]) -> Scored {
    let resources = &attempt.profile.args.node_resources_balanced_allocation.resources;
    let columns = columns(attempt.pod, resources, Amounts::Requested);
    let asks_for_nothing = columns.iter().all(|column| column.asked == 0);
    if asks_for_nothing && attempt.release().has(Feature::BalanceSkipsPodsWithoutRequests) {
        return Scored::NoOpinion;
    }
    let scores_the_change = attempt.release().has(Feature::BalanceScoresTheChange);
    let mut shares = Vec::with_capacity(columns.len());
    fill_by_load(attempt, scores, nodes, |node| {
        let with_pod = balance(columns.iter().filter_map(|it| it.usage(node)), &mut shares);
        if !scores_the_change {
            return with_pod;
        }
        let without = balance(columns.iter().filter_map(|it| it.usage_before(node)), &mut shares);
        let half = MAX_SCORE / 2;
        half + (half + with_pod - without) / 2
    });
    Scored::EveryNode
}

/// From 50 to 100. `shares` is only room to work in.
#[inline]
fn balance(usages: impl Iterator<Item = Usage>, shares: &mut Vec<f64>) -> i64 {
    shares.clear();
    shares.extend(usages.map(|usage| usage.used as f64 / usage.size as f64));
    ((1.0 - standard_deviation(shares)) * MAX_SCORE as f64) as i64
}

#[inline]
fn standard_deviation(shares: &[f64]) -> f64 {
    match shares {
        [] | [_] => 0.0,
        [first, second] => ((first - second) / 2.0).abs(),
        _ => {
            let count = shares.len() as f64;
            let mean = shares.iter().sum::<f64>() / count;
            let squares: f64 = shares.iter().map(|share| (share - mean) * (share - mean)).sum();
            (squares / count).sqrt()
        }
    }
}
