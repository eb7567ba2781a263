//! What a filter is, once it is prepared for a pod.

use crate::{Cluster, Node, NodeId, Pod, Reason};

/// A filter; `None` if every node passes; or the reason why no node can.
pub(in crate::scheduler) type Prepared<'a> = Result<Option<Box<dyn Filter + 'a>>, Reason>;

/// A plugin that has looked at the pod and the cluster, and can now judge nodes.
pub(in crate::scheduler) trait Filter {
    /// Adds the reasons why the pod does not fit the node, if there are any.
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>);

    /// Keeps the nodes that `check` would pass. This is the hot loop of a large cluster: it is
    /// called once for a whole batch, and nobody asks why the others fail.
    fn sift(&self, cluster: &Cluster, nodes: &mut Vec<NodeId>);

    /// Supposes a pod onto a node (1) or off it (-1), for what the node itself does not record.
    fn account(&mut self, other: &Pod, node: &Node, delta: i64);
}

/// A filter that gives one reason at most, and keeps no counts of its own.
pub(super) fn per_node<'a>(check: impl Fn(&Node) -> Option<Reason> + 'a) -> Prepared<'a> {
    Ok(Some(Box::new(PerNode(check))))
}

struct PerNode<F>(F);

impl<F: Fn(&Node) -> Option<Reason>> Filter for PerNode<F> {
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) {
        if let Some(reason) = self.0(node) {
            reasons.push(reason);
        }
    }

    fn sift(&self, cluster: &Cluster, nodes: &mut Vec<NodeId>) {
        nodes.retain(|node| self.0(cluster.node(*node)).is_none());
    }

    fn account(&mut self, _: &Pod, _: &Node, _: i64) {}
}
