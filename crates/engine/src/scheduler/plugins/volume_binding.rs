//! VolumeBinding: bound volumes must be reachable, and waiting claims must find or get a volume.

use podyard_model::{ClaimSpec, Key, Kind, Name, NodeSpec, Order, VolumeSpec};

use super::{Attempt, Node, Pod, Prepared, Reason};
use crate::Cluster;
use crate::cluster::ClassRules;

/// A claim that is bound only once its pod has a node.
struct Waiting<'a> {
    key: Key,
    claim: &'a ClaimSpec,
    class: ClassRules,
    volumes: Vec<(&'a Name, &'a VolumeSpec)>,
}

/// The pod's waiting claims, smallest first.
fn waiting_claims<'a>(cluster: &'a Cluster, pod: &Pod) -> Vec<Waiting<'a>> {
    let mut names: Vec<Name> = pod.spec().volumes.claims_of(&pod.key.name).collect();
    names.order();
    names.dedup();
    let claims = names.iter().filter_map(|name| {
        let key = pod.key.sibling(name);
        let claim = cluster.claim(&key).filter(|claim| claim.volume.is_none())?;
        Some(Waiting {
            volumes: cluster.volumes_for(&key, claim),
            class: cluster.class_rules(claim),
            key,
            claim,
        })
    });
    let mut waiting: Vec<Waiting> = claims.filter(|waiting| waiting.class.waits_for_pod).collect();
    waiting.order_by_key(|waiting| waiting.claim.shape.bytes);
    waiting
}

/// For each claim, the volume that it would get on this node, or `None` for a new one.
fn assign(claims: &[Waiting], node: &NodeSpec) -> Result<Vec<Option<Name>>, Reason> {
    let mut chosen: Vec<Option<Name>> = Vec::new();
    for Waiting { key, claim, class, volumes } in claims {
        let is_reserved = volumes.first().is_some_and(|(_, volume)| volume.claim.is_some());
        let mut usable = volumes.iter().take(if is_reserved { 1 } else { volumes.len() });
        let found = usable.find(|(name, volume)| {
            volume.is_reachable_from(node) && !chosen.contains(&Some((*name).clone()))
        });
        if found.is_none() && !class.provisions_for(node) {
            let shape = &claim.shape;
            return Err(Reason::NoVolumeToBind {
                claim: key.name.clone(),
                bytes: shape.bytes,
                class: shape.class.clone(),
            });
        }
        chosen.push(found.map(|(name, _)| (*name).clone()));
    }
    Ok(chosen)
}

/// What to bind when the pod goes to this node.
pub(in crate::scheduler) fn plan(
    cluster: &Cluster,
    pod: &Pod,
    node: &NodeSpec,
) -> Vec<(Key, Option<Name>)> {
    let claims = waiting_claims(cluster, pod);
    let chosen = assign(&claims, node).unwrap_or_default();
    claims.into_iter().map(|waiting| waiting.key).zip(chosen).collect()
}

pub(super) fn prepare<'a>(attempt: &Attempt<'a>) -> Prepared<'a> {
    let (cluster, pod) = (attempt.cluster, attempt.pod);
    let mut bound = Vec::new();
    let mut unbound = None;
    for name in pod.spec().volumes.claims_of(&pod.key.name) {
        let key = pod.key.sibling(&name);
        let Some(claim) = cluster.claim(&key) else { return Err(Reason::ClaimMissing(name)) };
        let object = cluster.find(Kind::PersistentVolumeClaim, &key.namespace, &name);
        match claim.volume.clone() {
            Some(volume) if claim.is_lost => return Err(Reason::ClaimLost { claim: name, volume }),
            _ if object.is_some_and(|o| o.json["metadata"].has("deletionTimestamp")) => {
                return Err(Reason::ClaimDeleted(name));
            }
            Some(volume) if claim.is_bound => bound.push((name, cluster.volume(&volume), volume)),
            None if cluster.class_rules(claim).waits_for_pod => {}
            _ => unbound = unbound.or(Some(name)),
        }
    }
    if let Some(name) = unbound {
        return Err(Reason::ClaimUnbound(name));
    }
    let waiting = waiting_claims(cluster, pod);
    if bound.is_empty() && waiting.is_empty() {
        return Ok(None);
    }
    Ok(Some(Box::new(move |node: &Node, reasons: &mut Vec<Reason>| {
        reasons.extend(bound.iter().find_map(|(claim, found, volume)| match found {
            None => Some(Reason::VolumeMissing { claim: claim.clone(), volume: volume.clone() }),
            Some(found) if found.is_reachable_from(&node.seen) => None,
            Some(found) => {
                Some(Reason::VolumeNodes { volume: volume.clone(), nodes: found.nodes.clone()? })
            }
        }));
        reasons.extend(assign(&waiting, &node.seen).err());
    })))
}
