//! What every score is written with.

use super::Attempt;
use crate::{Node, NodeId};

pub(super) const MAX_SCORE: i64 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::scheduler) enum Scored {
    EveryNode,
    /// Every node has this score, and none was written.
    AllAlike(i64),
    /// The plugin is left out of this decision, as upstream skips it.
    NoOpinion,
}

#[inline]
pub(super) fn fill(
    attempt: &Attempt,
    scores: &mut [i64],
    nodes: &[NodeId],
    mut score: impl FnMut(&Node) -> i64,
) {
    for (slot, node) in scores.iter_mut().zip(nodes) {
        *slot = score(attempt.cluster.node(*node));
    }
}

/// Scales the scores so that the highest is 100.
pub(super) fn normalize(scores: &mut [i64]) {
    let highest = scores.iter().copied().max().unwrap_or(0);
    if highest > 0 {
        for score in scores {
            *score = MAX_SCORE * *score / highest;
        }
    }
}
