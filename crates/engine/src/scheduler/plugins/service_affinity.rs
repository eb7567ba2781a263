//! ServiceAffinity: a Policy's `serviceAffinity` and `serviceAntiAffinity`.

use podyard_model::{Json, Name, Order, Selector};

use super::{
    Arguments, Attempt, Change, Definition, Event, Filtering, Parked, Point, Prepared, Scored,
    Scoring, Topology, fill, per_node,
};
use crate::{Node, NodeId, PodId, Reason};

pub(super) const DEFINITION: Definition = Definition {
    name: "ServiceAffinity",
    summary: "Keeps a Service's pods in one region, or spreads them over zones.",
    is_default: false,
    points: &[Point::PreFilter, Point::Filter, Point::Score],
    arguments: Arguments::NotModelled,
    filter: Some(Filtering {
        prepare,
        needs_pre_filter: false,
        retry_on: &[Event::NodeAdded, Event::NodeLabelsChanged, Event::NeighbourChanged],
        could_help,
    }),
    post_filter: None,
    score: Some(Scoring { score, default_weight: 1, needs_pre_score: false }),
};

/// A Policy scores in this many steps, each worth ten of today's points.
const STEPS: usize = 10;

/// Only a Policy sets these.
#[derive(Clone, Debug, Default)]
pub(in crate::scheduler) struct Args {
    /// The node labels whose values a Service's pods must share.
    together_by: Vec<Name>,
    apart_by: Vec<Spreading>,
}

#[derive(Clone, Debug)]
struct Spreading {
    label: Name,
    weight: i64,
}

impl Args {
    pub fn add_predicate(&mut self, json: &Json) {
        self.together_by.extend(json["labels"].names());
    }

    pub fn add_priority(&mut self, json: &Json, weight: i64) {
        self.apart_by.push(Spreading { label: json["label"].name(), weight });
    }
}

/// A placed pod behind the same Service.
struct Peer<'a> {
    pod: PodId,
    node: &'a Node,
}

/// By the pod's first Service, oldest first.
fn peers<'a>(attempt: &Attempt<'a>) -> Vec<Peer<'a>> {
    let cluster = attempt.cluster;
    let services = cluster.services_of(attempt.pod);
    let Some(labels) = services.first() else { return Vec::new() };
    let selector = Selector::of_labels(labels);
    let mut peers = Vec::new();
    for pod in cluster.pods_matching(&attempt.pod.key.namespace, &selector) {
        if let Some(node) = pod.occupies() {
            peers.push(Peer { pod: pod.id, node: cluster.node(node) });
        }
    }
    peers.order_by_key(|peer| peer.pod);
    peers
}

/// The pod's own node selector gives a label's value, or else the node of its oldest peer does.
fn prepare<'a>(attempt: &Attempt<'a>, _: &mut Topology) -> Prepared<'a> {
    let peers = peers(attempt);
    let mut wanted = Vec::new();
    for label in &attempt.profile.args.service_affinity.together_by {
        let own = attempt.pod.spec().node_rule.selector.get(label);
        let of_peer = peers.first().and_then(|peer| peer.node.seen.labels.get(label));
        if let Some(value) = own.or(of_peer) {
            wanted.push((label.clone(), value.clone()));
        }
    }
    if wanted.is_empty() {
        return Ok(None);
    }
    per_node(move |node| {
        for (label, value) in &wanted {
            if node.seen.labels.get(label) != Some(value) {
                return Some(Reason::ServiceAffinity {
                    label: label.clone(),
                    value: value.clone(),
                });
            }
        }
        None
    })
}

fn could_help(change: Change, parked: &Parked) -> bool {
    let Change::Neighbour(neighbour) = change else { return true };
    neighbour.pod.key.namespace == parked.pod.key.namespace
}

/// The smaller the share of the peers that a node's domain has, the better.
fn score(attempt: &Attempt, _: &mut Topology, nodes: &[NodeId], scores: &mut [i64]) -> Scored {
    let rules = &attempt.profile.args.service_affinity.apart_by;
    let all_weights: i64 = rules.iter().map(|rule| rule.weight).sum();
    let mut peers = peers(attempt);
    let all_peers = peers.len();
    peers.retain(|peer| nodes.contains(&peer.node.id));
    fill(attempt, scores, nodes, |node| {
        let mut sum = 0;
        for Spreading { label, weight } in rules {
            let Some(value) = node.seen.labels.get(label) else { continue };
            let near = peers.iter().filter(|peer| peer.node.seen.labels.get(label) == Some(value));
            let elsewhere = all_peers - near.count();
            let steps = (STEPS * elsewhere).checked_div(all_peers).unwrap_or(STEPS);
            sum += steps as i64 * 10 * weight;
        }
        sum / all_weights.max(1)
    });
    Scored::EveryNode
}
