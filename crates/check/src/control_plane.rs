//! Whether etcd would keep its majority. The simulation's own control plane runs on no node, and so
//! goes on regardless.

use podyard_engine::{Cluster, Node, World};
use podyard_explain::words::counted;

use crate::{Act, Question, Upgrade};

/// A sentence for each way in which the majority is lost.
pub(crate) fn losses(start: &World, end: &World, question: &Question) -> Vec<String> {
    let mut losses = Vec::from_iter(lasting_loss(start.cluster(), end.cluster()));
    for act in &question.acts {
        if let Act::Upgrade(upgrade) = act {
            losses.extend(passing_loss(start.cluster(), upgrade));
        }
    }
    losses
}

fn members(cluster: &Cluster) -> impl Iterator<Item = &Node> {
    cluster.nodes().filter(|node| node.is_control_plane())
}

fn lasting_loss(start: &Cluster, end: &Cluster) -> Option<String> {
    let ready = |cluster| members(cluster).filter(|node| node.spec.is_ready()).count();
    let all = members(start).count();
    let left = ready(end);
    if left >= ready(start) || 2 * left > all {
        return None;
    }
    Some(format!(
        "The control plane keeps {left} of {}. If etcd runs there it has no majority, and no pod \
         is replaced at all.",
        counted(all, "node")
    ))
}

/// One at a time is the best that can be done, even where that is the only one.
fn passing_loss(cluster: &Cluster, upgrade: &Upgrade) -> Option<String> {
    let all = members(cluster).count();
    let away = upgrade.most_away(cluster, Node::is_control_plane);
    if away <= 1 || 2 * away < all {
        return None;
    }
    Some(format!(
        "{away} of the control plane's {all} nodes are away at once. If etcd runs there it has no \
         majority until they return."
    ))
}
