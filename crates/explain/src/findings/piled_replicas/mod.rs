//! All or nearly all of a workload's replicas are on one node, though they ask for no such thing.

mod causes;
mod fixes;
#[cfg(test)]
mod tests;

use podyard_engine::{Cluster, Node, NodeId, Pod, World};

use super::flock::Flock;
use super::{Finding, FindingKind, Rule, Severity, cures};
use crate::fixes::Remedy;

pub(super) const RULE: Rule = Rule {
    name: "piled-replicas",
    title: "Replicas on one node",
    severity: Severity::Remark,
    spoils_a_fix: false,
    find,
    trace: causes::trace,
    remedy: Some(Remedy {
        propose: fixes::propose,
        is_cured: cures::is_gone_with_pods_placed,
        moves_other_pods: false,
        cost_if_nothing_runs: 0,
    }),
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Root {
    OnlyOneFits,
    NodesCameLater,
    OthersWereClosed,
    KeyMissing,
    SoftRule,
    NoOwner,
    NoRequests,
}

const PERCENT_OF_A_PILE: usize = 80;
/// Each pile may take a look at every node, and findings are read for every frame.
const MOST_PILES: usize = 100;
/// Among more workloads than this, some pair shares a node by chance in any cluster.
const FEW_WORKLOADS: usize = 10;

struct Pile<'a> {
    flock: Flock<'a>,
    node: &'a Node,
    count: usize,
}

impl<'a> Pile<'a> {
    fn of(cluster: &'a Cluster, flock: Flock<'a>) -> Option<Pile<'a>> {
        let id = majority(&flock.pods)?;
        let count = flock.pods.iter().filter(|pod| pod.node == Some(id)).count();
        let is_pile = count * 100 >= flock.pods.len() * PERCENT_OF_A_PILE;
        is_pile.then(|| Pile { flock, node: cluster.node(id), count })
    }

    /// The other workers that the pods' own selector and affinity allow.
    fn other_nodes(&self, cluster: &'a Cluster) -> impl Iterator<Item = &'a Node> {
        let rule = &self.flock.pods[0].spec().node_rule;
        let others = cluster.nodes().filter(|node| node.id != self.node.id);
        others.filter(|node| rule.matches(&node.spec) && !node.is_control_plane())
    }

    /// Two pods that have no rule to keep them apart.
    fn is_mere_pair(&self) -> bool {
        let spec = self.flock.pods[0].spec();
        self.count == 2 && spec.spread.is_empty() && !spec.pod_terms.iter().any(|it| it.repels)
    }

    /// The pods ask to be together, or are a control plane's own.
    fn is_meant(&self, cluster: &'a Cluster) -> bool {
        let pod = self.flock.pods[0];
        let owner = pod.owner.as_ref().and_then(|owner| cluster.object(owner)?.workload());
        let terms = &pod.spec().pod_terms;
        owner.is_some_and(|owner| owner.template.spec.node_name().is_some())
            || terms.iter().any(|term| !term.repels && term.is_required())
            || self.node.is_control_plane() && pod.key.namespace == "kube-system"
            || self.other_nodes(cluster).next().is_none()
    }
}

/// The node that has more than half of the pods, if one has; otherwise any.
fn majority(pods: &[&Pod]) -> Option<NodeId> {
    let mut leader = None;
    let mut lead = 0;
    for pod in pods {
        if lead == 0 {
            leader = pod.node;
        }
        lead += if pod.node == leader { 1 } else { -1 };
    }
    leader
}

fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let flocks = Flock::all(cluster, &|_| true);
    let has_few = flocks.len() <= FEW_WORKLOADS;
    let piles = flocks.into_iter().filter_map(|flock| Pile::of(cluster, flock));
    let piles = piles.filter(|pile| has_few || !pile.is_mere_pair()).take(MOST_PILES);
    let mut found = Vec::new();
    for Pile { flock, node, count } in piles.filter(|pile| !pile.is_meant(cluster)) {
        let summary = format!(
            "{count} of the {} pods of {} are on {}, and would be lost with it.",
            flock.pods.len(),
            flock.name(),
            node.spec.name
        );
        found.push(flock.finding(FindingKind::PiledReplicas, cluster, summary));
    }
    found
}
