//! VolumeRestrictions: disks that two pods of a node cannot share, and claims for one pod only.

use podyard_model::Name;

use super::{Attempt, Filter, Node, Pod, Prepared, Reason};
use crate::Cluster;

struct Restrictions<'a> {
    cluster: &'a Cluster,
    pod: &'a Pod,
    /// The pod's ReadWriteOncePod claims, each with its number of other users.
    exclusive: Vec<(&'a Name, i64)>,
}

pub(super) fn prepare<'a>(attempt: &Attempt<'a>) -> Prepared<'a> {
    let (cluster, pod) = (attempt.cluster, attempt.pod);
    let volumes = &pod.spec().volumes;
    let mut exclusive = Vec::new();
    for name in &volumes.claims {
        let key = pod.key.sibling(name);
        if cluster.claim(&key).ok_or_else(|| Reason::ClaimMissing(name.clone()))?.is_for_one_pod() {
            exclusive
                .push((name, cluster.claim_users(&key).any(|user| user.node.is_some()).into()));
        }
    }
    let applies = !volumes.disks.is_empty() || exclusive.iter().any(|(_, users)| *users > 0);
    Ok(applies.then(|| Box::new(Restrictions { cluster, pod, exclusive }) as _))
}

impl Filter for Restrictions<'_> {
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) {
        let conflict = self.pod.spec().volumes.disks.iter().find_map(|disk| {
            let mut residents = self.cluster.resolve(&node.pods);
            let holder = residents
                .find(|other| other.spec().volumes.disks.iter().any(|d| d.conflicts_with(disk)))?;
            Some(Reason::DiskConflict { disk: disk.id.clone(), holder: holder.key.clone() })
        });
        let in_use = self.exclusive.iter().find(|(_, users)| *users > 0);
        reasons.extend(conflict.or(in_use.map(|(claim, _)| Reason::ClaimInUse((*claim).clone()))));
    }

    fn account(&mut self, other: &Pod, _: &Node, delta: i64) {
        for (claim, users) in &mut self.exclusive {
            *users += delta * i64::from(other.spec().volumes.claims.contains(claim));
        }
    }
}
