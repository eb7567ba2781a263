//! NodePreferAvoidPods: a node's annotation can name controllers whose pods it would rather not
//! have.

use podyard_model::{Json, Kind, Ref, yaml};

use super::{Arguments, Attempt, Definition, MAX_SCORE, Point, Scored, Scoring, Topology, fill};
use crate::{Cluster, Node, NodeId};

pub(super) const DEFINITION: Definition = Definition {
    name: "NodePreferAvoidPods",
    summary: "Avoids nodes whose annotation names the pod's controller.",
    is_default: false,
    points: &[Point::Score],
    arguments: Arguments::NotModelled,
    filter: None,
    post_filter: None,
    score: Some(Scoring { score, default_weight: 10000, needs_pre_score: false }),
};

const ANNOTATION: &str = "scheduler.alpha.kubernetes.io/preferAvoidPods";

fn score(attempt: &Attempt, _: &mut Topology, nodes: &[NodeId], scores: &mut [i64]) -> Scored {
    scores.fill(MAX_SCORE);
    if let Some(owner) = &attempt.pod.owner
        && matches!(owner.kind, Kind::ReplicaSet | Kind::ReplicationController)
    {
        fill(attempt, scores, nodes, |node| {
            if avoids(attempt.cluster, node, owner) { 0 } else { MAX_SCORE }
        });
    }
    Scored::EveryNode
}

fn avoids(cluster: &Cluster, node: &Node, owner: &Ref) -> bool {
    let Some(wishes) = parse_annotation(cluster, node) else { return false };
    wishes["preferAvoidPods"].items().iter().any(|wish| {
        let named = wish.at("podSignature.podController");
        named["kind"].text() == owner.kind.name() && named["name"].text() == owner.key.name
    })
}

fn parse_annotation(cluster: &Cluster, node: &Node) -> Option<Json> {
    let text = cluster.find(Kind::Node, "", &node.seen.name)?.annotation(ANNOTATION).as_str()?;
    yaml::documents(text).ok()?.pop()
}
