//! What a pod asks of its node. Karpenter holds to its preferences too, and drops them one by one.

use std::sync::Arc;

use podyard_model::autoscaling::Constraints;
use podyard_model::pod::{PodTerm, Spread};
use podyard_model::{Effect, Name, NodeTerm, Order, Requirement, Resources, Taint};

use crate::{Cluster, Pod};

#[derive(Clone)]
pub(super) struct Wishes {
    pub pod: Arc<Pod>,
    /// The alternatives of its required node affinity. Only the first counts, as in the next.
    required: Vec<NodeTerm>,
    /// The heaviest first, as in the next.
    preferred: Vec<NodeTerm>,
    pub terms: Vec<PodTerm>,
    pub spread: Vec<Spread>,
    accepts_soft_taints: bool,
    /// Where its volumes allow it to run: any one of these.
    pub volume_places: Vec<Constraints>,
    /// Without its preference, and with it.
    pub strict: Constraints,
    pub wanted: Constraints,
}

impl Wishes {
    /// The error is a claim that keeps Karpenter from planning for the pod.
    pub fn of(pod: &Arc<Pod>, cluster: &Cluster) -> Result<Wishes, Name> {
        let spec = pod.spec();
        let mut preferred = spec.preferred_nodes.0.clone();
        preferred.order_by_key(|(weight, _)| -weight);
        let mut terms = spec.pod_terms.clone();
        terms.order_by_key(|term| term.weight.map(|weight| (term.repels, -weight)));
        let mut wishes = Wishes {
            pod: pod.clone(),
            required: spec.node_rule.affinity.iter().flat_map(|terms| terms.0.clone()).collect(),
            preferred: preferred.into_iter().map(|(_, term)| term).collect(),
            terms,
            spread: spec.spread.iter().map(|rule| rule.for_pod(pod.labels())).collect(),
            accepts_soft_taints: false,
            volume_places: volume_places(pod, cluster)?,
            strict: Constraints::default(),
            wanted: Constraints::default(),
        };
        wishes.restate();
        Ok(wishes)
    }

    fn restate(&mut self) {
        self.strict = Constraints::default();
        self.strict.add_labels(&self.pod.spec().node_rule.selector);
        self.strict.add_rules(self.required.first().map_or(&[], |term| &term.labels));
        self.wanted = self.strict.clone();
        self.wanted.add_rules(self.preferred.first().map_or(&[], |term| &term.labels));
    }

    pub fn requests(&self) -> &Resources {
        &self.pod.spec().demand.requests
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        (self.accepts_soft_taints && taint.effect == Effect::PreferNoSchedule)
            || taint.is_tolerated_by(&self.pod.spec().tolerations)
    }

    /// Gives up one thing, and says whether there was any.
    pub fn relax(&mut self, pools_have_soft_taints: bool) -> bool {
        if self.required.len() > 1 {
            self.required.remove(0);
        } else if let Some(place) = self.terms.iter().position(|term| !term.is_required()) {
            self.terms.remove(place);
        } else if !self.preferred.is_empty() {
            self.preferred.remove(0);
        } else if let Some(place) = self.spread.iter().position(|rule| !rule.is_hard) {
            self.spread.swap_remove(place);
        } else if pools_have_soft_taints && !self.accepts_soft_taints {
            self.accepts_soft_taints = true;
        } else {
            return false;
        }
        self.restate();
        true
    }
}

/// Bounds the product of the alternatives of a pod's volumes.
const MOST_PLACES: usize = 64;

fn volume_places(pod: &Pod, cluster: &Cluster) -> Result<Vec<Constraints>, Name> {
    let mut places = vec![Constraints::default()];
    for claim in pod.spec().volumes.claims_of(&pod.key.name) {
        let terms = claim_terms(&claim, pod, cluster).ok_or(claim)?;
        if terms.is_empty() {
            continue;
        }
        let combined = places.iter().flat_map(|place| {
            terms.iter().map(|term| {
                let mut narrowed = place.clone();
                narrowed.add_rules(term);
                narrowed
            })
        });
        places = combined.take(MOST_PLACES).collect();
    }
    Ok(places)
}

/// The node affinity of the claim's volume, or the topologies of its class.
fn claim_terms(name: &str, pod: &Pod, cluster: &Cluster) -> Option<Vec<Vec<Requirement>>> {
    let claim = cluster.claim(&pod.key.sibling(name))?;
    if let Some(volume) = &claim.volume {
        let terms = cluster.volume(volume)?.nodes.iter().flat_map(|terms| &terms.0);
        return Some(terms.map(|term| term.labels.clone()).collect());
    }
    let rules = cluster.class_rules(claim);
    let topologies = rules.class().map(|class| class.allowed_topologies.clone());
    (rules.waits_for_pod && rules.provisioner.is_ok()).then(|| topologies.unwrap_or_default())
}
