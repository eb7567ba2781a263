//! ImageLocality: nodes that already have the pod's images, the more so the more nodes have them.

use super::{Attempt, MAX_SCORE, Node, Topology, fill};

const SMALLEST: i64 = 23 << 20;
const LARGEST_PER_CONTAINER: i64 = 1000 << 20;

pub(super) fn score(
    attempt: &Attempt,
    topology: &Topology,
    nodes: &[&Node],
    scores: &mut [i64],
) -> bool {
    let images = &attempt.pod.spec().images;
    let known: Vec<_> = images.iter().filter_map(|image| topology.images.get(image)).collect();
    if known.is_empty() {
        scores.fill(0);
        return true;
    }
    let largest = LARGEST_PER_CONTAINER * images.len() as i64;
    let all_nodes = topology.order.len() as f64;
    fill(scores, nodes, |node| {
        let present = known.iter().filter(|(_, holders)| holders.binary_search(&node.id).is_ok());
        let sizes = present
            .map(|(size, holders)| (*size as f64 * (holders.len() as f64 / all_nodes)) as i64);
        MAX_SCORE * (sizes.fold(0, i64::saturating_add).clamp(SMALLEST, largest) - SMALLEST)
            / (largest - SMALLEST)
    })
}
