//! VolumeBinding: bound volumes must be reachable, and waiting claims must find or get a volume.

use podyard_model::{
    ClaimSpec, HOSTNAME, Invalid, Json, Key, Kind, Name, NodeSpec, NodeTerms, Order, Parsed,
    VolumeSpec,
};

use super::{
    Args, Arguments, Attempt, Definition, Event, Filter, Filtering, Point, Prepared, Scored,
    Scoring, Topology, retry,
};
use crate::cluster::{ClassRules, Offer};
use crate::scheduler::ClaimBinding;
use crate::{Cluster, Node, NodeId, Pod, Reason, Unbound};

pub(super) const DEFINITION: Definition = Definition {
    name: "VolumeBinding",
    summary: "Needs the pod's volumes to be reachable from the node.",
    is_default: true,
    points: &[
        Point::PreFilter,
        Point::Filter,
        Point::Reserve,
        Point::PreBind,
        Point::PreScore,
        Point::Score,
    ],
    arguments: Arguments::Read { schema: "VolumeBindingArgs", read },
    filter: Some(Filtering {
        prepare,
        needs_pre_filter: true,
        retry_on: &[Event::NodeAdded, Event::NodeLabelsChanged, Event::StorageChanged],
        could_help: retry::always,
    }),
    post_filter: None,
    score: Some(Scoring { score, default_weight: 1, needs_pre_score: false }),
};

fn read(json: &Json, _: &mut Args) -> Parsed<Vec<Invalid>> {
    let mut notices = Vec::new();
    if json.has("shape") {
        let what = "scoring by storage capacity is off by default, and not modelled";
        notices.push(Invalid::new(what).within("shape"));
    }
    Ok(notices)
}

/// Upstream scores by storage capacity, behind a feature gate that is off.
fn score(_: &Attempt, _: &mut Topology, _: &[NodeId], _: &mut [i64]) -> Scored {
    Scored::NoOpinion
}

struct Claims<'a> {
    bound: Vec<BoundClaim<'a>>,
    waiting: Vec<WaitingClaim<'a>>,
}

fn prepare<'a>(attempt: &Attempt<'a>, _: &mut Topology) -> Prepared<'a> {
    let bound = bound_claims(attempt.cluster, attempt.pod)?;
    let waiting = waiting_claims(attempt.cluster, attempt.pod);
    if bound.is_empty() && waiting.is_empty() {
        return Ok(None);
    }
    Ok(Some(Box::new(Claims { bound, waiting })))
}

/// Whether one of the pod's bound volumes names its hosts, and not this one.
pub(in crate::scheduler) fn names_other_hosts(attempt: &Attempt, node: &Node) -> bool {
    let bound = bound_claims(attempt.cluster, attempt.pod).unwrap_or_default();
    let own = node.seen.labels.get(HOSTNAME);
    let terms = bound.iter().filter_map(|claim| claim.volume?.nodes.as_ref());
    terms
        .filter_map(NodeTerms::named_hosts)
        .any(|hosts| !own.is_some_and(|own| hosts.contains(own)))
}

impl Claims<'_> {
    fn out_of_reach(&self, node: &NodeSpec) -> Option<Reason> {
        self.bound.iter().find_map(|claim| claim.out_of_reach(node))
    }

    /// A lone claim, which most pods have, needs no list of what the others took.
    fn can_bind(&self, node: &NodeSpec) -> bool {
        match &self.waiting[..] {
            [only] if only.spec.selected_node.is_none() => {
                only.class.provisions_for(node) || only.volume_on(node, &[]).is_some()
            }
            all => assign(all, node).is_ok(),
        }
    }
}

impl Filter for Claims<'_> {
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) {
        reasons.extend(self.out_of_reach(&node.seen));
        reasons.extend(assign(&self.waiting, &node.seen).err());
    }

    fn sift(&self, cluster: &Cluster, nodes: &mut Vec<NodeId>) {
        nodes.retain(|node| {
            let seen = &cluster.node(*node).seen;
            self.out_of_reach(seen).is_none() && self.can_bind(seen)
        });
    }

    // Other pods on the node make no difference.
    fn account(&mut self, _: &Pod, _: &Node, _: i64) {}
}

struct BoundClaim<'a> {
    name: Name,
    volume_name: &'a Name,
    /// `None` where it does not exist.
    volume: Option<&'a VolumeSpec>,
}

impl BoundClaim<'_> {
    fn out_of_reach(&self, node: &NodeSpec) -> Option<Reason> {
        let Some(volume) = self.volume else {
            let volume = self.volume_name.clone();
            return Some(Reason::VolumeMissing { claim: self.name.clone(), volume });
        };
        if volume.is_reachable_from(node) {
            return None;
        }
        Some(Reason::VolumeNodes { volume: self.volume_name.clone(), nodes: volume.nodes.clone()? })
    }
}

/// The error is a claim that keeps the pod off every node.
fn bound_claims<'a>(cluster: &'a Cluster, pod: &Pod) -> Result<Vec<BoundClaim<'a>>, Reason> {
    let mut bound = Vec::new();
    let mut first_unbound = None;
    for name in pod.spec().volumes.claims_of(&pod.key.name) {
        let key = pod.key.sibling(&name);
        let Some(claim) = cluster.claim(&key) else {
            if pod.spec().volumes.claims.contains(&name) {
                return Err(Reason::ClaimMissing(name));
            }
            return Err(Reason::ClaimNotMade(name));
        };
        if let Some(volume) = &claim.volume
            && claim.is_lost
        {
            return Err(Reason::ClaimLost { claim: name, volume: volume.clone() });
        }
        if is_being_deleted(cluster, &key) {
            return Err(Reason::ClaimDeleted(name));
        }
        match &claim.volume {
            Some(volume_name) if claim.is_bound => {
                bound.push(BoundClaim { name, volume_name, volume: cluster.volume(volume_name) });
            }
            None if cluster.class_rules(claim).waits_for_pod => {}
            Some(_) | None if first_unbound.is_some() => {}
            Some(_) | None => {
                let why = cluster.why_unbound(&key, claim);
                first_unbound = Some(Reason::ClaimUnbound { claim: name, why });
            }
        }
    }
    first_unbound.map_or(Ok(bound), Err)
}

fn is_being_deleted(cluster: &Cluster, claim: &Key) -> bool {
    let object = cluster.find(Kind::PersistentVolumeClaim, &claim.namespace, &claim.name);
    object.is_some_and(|object| object.is_terminating())
}

/// A claim that is bound only once its pod has a node.
struct WaitingClaim<'a> {
    key: Key,
    spec: &'a ClaimSpec,
    class: ClassRules,
    cluster: &'a Cluster,
    reserved: Option<Offer<'a>>,
}

impl<'a> WaitingClaim<'a> {
    /// The best that is not `taken` by another claim of the pod.
    fn volume_on(&self, node: &NodeSpec, taken: &[Option<&Name>]) -> Option<&'a Name> {
        match self.reserved {
            _ if self.spec.selected_node.is_some() => None,
            Some(offer) => offer.volume.is_reachable_from(node).then_some(offer.name),
            None => Some(self.cluster.free_volume_on(node, &self.key, self.spec, taken)?.name),
        }
    }

    fn no_volume(&self, why: Option<Unbound>) -> Reason {
        Reason::NoVolumeToBind {
            claim: self.key.name.clone(),
            bytes: self.spec.shape.bytes,
            class: self.spec.shape.class.clone(),
            why,
        }
    }
}

/// The smallest first.
fn waiting_claims<'a>(cluster: &'a Cluster, pod: &Pod) -> Vec<WaitingClaim<'a>> {
    let mut names: Vec<Name> = pod.spec().volumes.claims_of(&pod.key.name).collect();
    names.order();
    names.dedup();
    let mut waiting = Vec::new();
    for name in names {
        let key = pod.key.sibling(&name);
        let Some(spec) = cluster.claim(&key).filter(|it| it.volume.is_none()) else { continue };
        let class = cluster.class_rules(spec);
        if !class.waits_for_pod {
            continue;
        }
        let reserved = cluster.reserved_volume(&key, spec);
        waiting.push(WaitingClaim { key, spec, class, cluster, reserved });
    }
    waiting.order_by_key(|claim| claim.spec.shape.bytes);
    waiting
}

/// For each claim, the volume that it would get on this node, or `None` for a new one.
fn assign<'a>(
    claims: &[WaitingClaim<'a>],
    node: &NodeSpec,
) -> Result<Vec<Option<&'a Name>>, Reason> {
    let mut chosen = Vec::new();
    for claim in claims {
        let free = claim.volume_on(node, &chosen);
        if let Some(selected) = claim.spec.selected_node.as_ref().filter(|it| **it != node.name) {
            return Err(claim.no_volume(Some(Unbound::SelectedNode(selected.clone()))));
        }
        if free.is_none() && !claim.class.provisions_for(node) {
            return Err(claim.no_volume(claim.class.provisioner.clone().err()));
        }
        chosen.push(free);
    }
    Ok(chosen)
}

/// What to bind when the pod goes to this node.
pub(in crate::scheduler) fn plan(
    cluster: &Cluster,
    pod: &Pod,
    node: &NodeSpec,
) -> Vec<ClaimBinding> {
    let claims = waiting_claims(cluster, pod);
    let volumes = assign(&claims, node).unwrap_or_default();
    let pairs = claims.into_iter().zip(volumes);
    pairs
        .map(|(claim, volume)| ClaimBinding { claim: claim.key, volume: volume.cloned() })
        .collect()
}
