//! TaintToleration's score: the fewer untolerated PreferNoSchedule taints, the better.

use super::{Attempt, MAX_SCORE, Node, Topology, fill, normalize};

pub(super) fn score(
    attempt: &Attempt,
    topology: &Topology,
    nodes: &[&Node],
    scores: &mut [i64],
) -> bool {
    if !topology.has_taints {
        scores.fill(MAX_SCORE);
        return true;
    }
    let tolerations = &attempt.pod.spec().tolerations;
    fill(scores, nodes, |node| {
        node.seen.untolerated(tolerations).filter(|taint| !taint.effect.is_hard()).count() as i64
    });
    normalize(scores);
    scores.iter_mut().for_each(|score| *score = MAX_SCORE - *score);
    true
}
