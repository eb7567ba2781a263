//! VolumeRestrictions: disks that two pods of a node cannot share, and claims for one pod only.

use podyard_model::Name;

use super::{
    Arguments, Attempt, Definition, Event, Filter, Filtering, Point, Prepared, Topology, retry,
};
use crate::{Cluster, Node, NodeId, Pod, Reason};

pub(super) const DEFINITION: Definition = Definition {
    name: "VolumeRestrictions",
    summary: "Keeps apart pods that cannot share a disk.",
    is_default: true,
    points: &[Point::PreFilter, Point::Filter],
    arguments: Arguments::NotModelled,
    filter: Some(Filtering {
        prepare,
        needs_pre_filter: true,
        retry_on: &[Event::NodeAdded, Event::PodWithVolumesLeft, Event::StorageChanged],
        could_help: retry::unless_itself_left,
    }),
    post_filter: None,
    score: None,
};

struct Restrictions<'a> {
    cluster: &'a Cluster,
    pod: &'a Pod,
    exclusive: Vec<ExclusiveClaim<'a>>,
}

/// A ReadWriteOncePod claim of the pod.
struct ExclusiveClaim<'a> {
    name: &'a Name,
    other_users: i64,
}

fn prepare<'a>(attempt: &Attempt<'a>, _: &mut Topology) -> Prepared<'a> {
    let Attempt { cluster, pod, .. } = *attempt;
    let volumes = &pod.spec().volumes;
    let mut exclusive = Vec::new();
    for name in &volumes.claims {
        let key = pod.key.sibling(name);
        let claim = cluster.claim(&key).ok_or_else(|| Reason::ClaimMissing(name.clone()))?;
        if claim.is_for_one_pod() {
            let is_in_use = cluster.claim_users(&key).any(|user| user.node.is_some());
            exclusive.push(ExclusiveClaim { name, other_users: i64::from(is_in_use) });
        }
    }
    let filter = Restrictions { cluster, pod, exclusive };
    if volumes.disks.is_empty() && filter.claim_in_use().is_none() {
        return Ok(None);
    }
    Ok(Some(Box::new(filter)))
}

impl Restrictions<'_> {
    fn disk_conflict(&self, node: &Node) -> Option<Reason> {
        for disk in &self.pod.spec().volumes.disks {
            for other in self.cluster.resolve(&node.pods) {
                if other.spec().volumes.disks.iter().any(|held| held.conflicts_with(disk)) {
                    let holder = other.key.clone();
                    return Some(Reason::DiskConflict { disk: disk.id.clone(), holder });
                }
            }
        }
        None
    }

    fn claim_in_use(&self) -> Option<Reason> {
        let claim = self.exclusive.iter().find(|claim| claim.other_users > 0)?;
        Some(Reason::ClaimInUse(claim.name.clone()))
    }

    fn objection(&self, node: &Node) -> Option<Reason> {
        self.disk_conflict(node).or_else(|| self.claim_in_use())
    }
}

impl Filter for Restrictions<'_> {
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) {
        reasons.extend(self.objection(node));
    }

    fn sift(&self, cluster: &Cluster, nodes: &mut Vec<NodeId>) {
        nodes.retain(|node| self.objection(cluster.node(*node)).is_none());
    }

    fn account(&mut self, other: &Pod, _: &Node, delta: i64) {
        for claim in &mut self.exclusive {
            if other.spec().volumes.claims.contains(claim.name) {
                claim.other_users += delta;
            }
        }
    }
}
