//! Why one scheduling attempt ruled nodes out.

use std::cmp::Reverse;

use podyard_engine::scheduler::{Decision, Verdict};
use podyard_engine::{Cluster, Pod, Reason};
use podyard_model::{Kind, Name, Order, Taint, show_amount};

use crate::gist::culprit;
use crate::pods::is_filler;
use crate::{InWords, Phrase, headline};

/// So many of an obstacle's nodes are asked whether they all say the same.
const COMPARED_NODES: usize = 40;
const SHOWN_HOLDERS: usize = 3;

/// Every reason against a node, starting with the one that the scheduler counts.
pub fn reasons_against(verdict: &Verdict) -> Vec<&Reason> {
    let Verdict::Rejected(failures) = verdict else { return Vec::new() };
    let mut reasons: Vec<&Reason> = failures.iter().flat_map(|failure| &failure.reasons).collect();
    // A cordon brings its own taint along, which is no second reason.
    if reasons.iter().any(|reason| matches!(reason, Reason::Cordoned)) {
        reasons
            .retain(|it| !matches!(it, Reason::Taint(taint) if taint.key == Taint::UNSCHEDULABLE));
    }
    reasons
}

/// One kind of reason, and the nodes that have it.
pub struct Obstacle<'a> {
    pub headline: String,
    /// There is at least one.
    pub misses: Vec<Miss<'a>>,
}

#[derive(Clone, Copy)]
pub struct Miss<'a> {
    pub node: &'a Name,
    pub reason: &'a Reason,
    /// Nothing else stands against the node.
    is_alone: bool,
}

/// The commonest first.
pub fn obstacles(decision: &Decision) -> Vec<Obstacle<'_>> {
    let mut obstacles: Vec<Obstacle> = Vec::new();
    for entry in &decision.nodes {
        let against = reasons_against(&entry.verdict);
        for &reason in &against {
            let headline = headline(reason);
            let miss = Miss { node: &entry.node, reason, is_alone: against.len() == 1 };
            match obstacles.iter_mut().find(|known| known.headline == headline) {
                Some(known) => known.misses.push(miss),
                None => obstacles.push(Obstacle { headline, misses: vec![miss] }),
            }
        }
    }
    obstacles.order_by_key(|obstacle| Reverse(obstacle.misses.len()));
    obstacles
}

impl Miss<'_> {
    /// What the node has free, where it is room that it lacks.
    fn free(&self) -> i64 {
        let Reason::Insufficient { used, capacity, .. } = self.reason else { return 0 };
        capacity.saturating_sub(*used)
    }
}

impl Obstacle<'_> {
    fn nearest_miss(&self) -> Miss<'_> {
        let mut nearest = self.misses[0];
        for miss in &self.misses {
            if (miss.is_alone, miss.free()) > (nearest.is_alone, nearest.free()) {
                nearest = *miss;
            }
        }
        nearest
    }

    /// What stands in the way on the node that came nearest. It starts with a space, or is empty.
    /// `cluster` must be the one that the decision was made on.
    pub fn culprits(&self, cluster: &Cluster) -> Phrase {
        let Miss { node, reason, .. } = self.nearest_miss();
        if let Reason::Insufficient { resource, requested, capacity, .. } = reason
            && requested <= capacity
            && resource != "pods"
        {
            return holders(cluster, node, resource);
        }
        // The pod's own claims are listed with what it asks for.
        match culprit("", reason).filter(|id| id.kind != Kind::PersistentVolumeClaim) {
            Some(id) => Phrase::new(" See ").object(id).text("."),
            None => Phrase::default(),
        }
    }
}

/// The nearest miss, whose node is named unless the others say the same.
impl InWords for Obstacle<'_> {
    fn in_words(&self) -> String {
        let nearest = self.nearest_miss();
        let text = nearest.reason.in_words();
        if self.misses.iter().take(COMPARED_NODES).all(|miss| miss.reason.in_words() == text) {
            return text;
        }
        format!("On {}: {text}", nearest.node)
    }
}

/// The pods that request the most of a resource on a node.
fn holders(cluster: &Cluster, node: &str, resource: &str) -> Phrase {
    let Some(stored) = cluster.node_named(node) else { return Phrase::default() };
    let amount = |pod: &Pod| pod.spec().demand.requests.get(resource);
    let mut holders: Vec<_> = cluster.resolve(&stored.pods).filter(|pod| amount(pod) > 0).collect();
    if holders.is_empty() {
        return Phrase::default();
    }
    holders.order_by_key(|pod| Reverse(amount(pod)));
    let unit = if resource == "cpu" { " CPU" } else { "" };
    let mut phrase = Phrase::new(format!(" On {node} it is held by "));
    for (index, pod) in holders.iter().take(SHOWN_HOLDERS).enumerate() {
        if index > 0 {
            phrase = phrase.text(", ");
        }
        let held = show_amount(resource, amount(pod));
        phrase = if is_filler(pod) { phrase.text("other pods") } else { phrase.pod(&pod.key) };
        phrase = phrase.text(format!(" ({held}{unit})"));
    }
    if holders.len() > SHOWN_HOLDERS {
        phrase = phrase.text(format!(" and {} more", holders.len() - SHOWN_HOLDERS));
    }
    phrase.text(".")
}
