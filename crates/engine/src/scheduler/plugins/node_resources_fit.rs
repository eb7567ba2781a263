//! NodeResourcesFit: room for the pod's requests, and a score by how full the node would be.

use podyard_model::{Invalid, Json, Name, Parsed, Resources};

use super::allocation::{Curve, Strategy, parse_resources};
use super::{
    Arguments, Attempt, Change, Definition, Event, Filter, Filtering, Parked, Point, Prepared,
    Scored, Scoring, Topology, retry,
};
use crate::{Cluster, Node, NodeId, Pod, Reason, fit};

pub(super) const DEFINITION: Definition = Definition {
    name: "NodeResourcesFit",
    summary: "Needs room for the pod's requests, and by default prefers emptier nodes.",
    is_default: true,
    points: &[Point::PreFilter, Point::Filter, Point::PreScore, Point::Score],
    arguments: Arguments::Read { schema: "NodeResourcesFitArgs", read },
    filter: Some(Filtering {
        prepare,
        needs_pre_filter: true,
        retry_on: &[Event::NodeAdded, Event::NodeAllocatableChanged, Event::PodLeft],
        could_help,
    }),
    post_filter: None,
    score: Some(Scoring { score, default_weight: 1, needs_pre_score: false }),
};

#[derive(Clone, Debug)]
pub(in crate::scheduler) struct Args {
    pub strategy: Strategy,
    /// Extended resources, and groups of them, that the filter passes over.
    ignored: Vec<Name>,
}

impl Default for Args {
    fn default() -> Args {
        Args { strategy: Strategy::of_cpu_and_memory(Curve::Least), ignored: Vec::new() }
    }
}

impl Args {
    fn ignores(&self, resource: &Name) -> bool {
        let Some((group, _)) = resource.split_once('/') else { return false };
        self.ignored.iter().any(|entry| entry == resource || entry == group)
    }
}

fn read(json: &Json, args: &mut super::Args) -> Parsed<Vec<Invalid>> {
    let mut ignored = json["ignoredResources"].names();
    ignored.extend(json["ignoredResourceGroups"].names());
    let strategy = json.field("scoringStrategy", parse_strategy)?;
    args.node_resources_fit = Args { strategy, ignored };
    Ok(Vec::new())
}

fn parse_strategy(json: &Json) -> Parsed<Strategy> {
    const TYPES: [&str; 3] = ["LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"];
    let curve = match TYPES[json.choice("type", &TYPES)?] {
        "LeastAllocated" => Curve::Least,
        "MostAllocated" => Curve::Most,
        _ => json.field("requestedToCapacityRatio", Strategy::parse_ratio)?.curve,
    };
    Ok(Strategy { curve, resources: parse_resources(json)? })
}

struct Requests(Resources);

fn prepare<'a>(attempt: &Attempt<'a>, _: &mut Topology) -> Prepared<'a> {
    let args = &attempt.profile.args.node_resources_fit;
    let mut requests = attempt.pod.spec().demand.requests.clone();
    requests.other.retain(|(name, _)| !args.ignores(name));
    Ok(Some(Box::new(Requests(requests))))
}

impl Filter for Requests {
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) {
        fit::resources(&self.0, &node.requested, &node.size, reasons);
    }

    fn sift(&self, cluster: &Cluster, nodes: &mut Vec<NodeId>) {
        let mut has_room =
            cluster.by_load(|node| fit::has_room(&self.0, &node.requested, &node.size));
        nodes.retain(|node| has_room.of(*node));
    }

    // The node sums its pods' requests itself.
    fn account(&mut self, _: &Pod, _: &Node, _: i64) {}
}

fn could_help(change: Change, parked: &Parked) -> bool {
    let Change::Node(node) = change else { return retry::unless_itself_left(change, parked) };
    let requests = &parked.pod.spec().demand.requests;
    let room = &node.after.allocatable;
    let has_grown = node.before.is_none_or(|before| {
        requests
            .iter()
            .any(|(name, amount)| amount > 0 && room.get(name) > before.allocatable.get(name))
    });
    has_grown && requests.iter().all(|(name, amount)| amount <= room.get(name))
}

fn score(attempt: &Attempt, _: &mut Topology, nodes: &[NodeId], scores: &mut [i64]) -> Scored {
    attempt.profile.args.node_resources_fit.strategy.score(attempt, nodes, scores)
}
