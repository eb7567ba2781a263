//! ImageLocality: nodes that already have the pod's images, the more so the more nodes have them.

use podyard_model::Feature;

use super::{Arguments, Attempt, Definition, MAX_SCORE, Point, Scored, Scoring, Topology, fill};
use crate::NodeId;
use crate::scheduler::topology::Image;

pub(super) const DEFINITION: Definition = Definition {
    name: "ImageLocality",
    summary: "Prefers nodes that already have the pod's images.",
    is_default: true,
    points: &[Point::Score],
    arguments: Arguments::NotModelled,
    filter: None,
    post_filter: None,
    score: Some(Scoring { score, default_weight: 1, needs_pre_score: false }),
};

const MEBIBYTE: i64 = 1 << 20;
const SMALLEST: i64 = 23 * MEBIBYTE;
const LARGEST_PER_CONTAINER: i64 = 1000 * MEBIBYTE;

fn score(
    attempt: &Attempt,
    topology: &mut Topology,
    nodes: &[NodeId],
    scores: &mut [i64],
) -> Scored {
    let spec = attempt.pod.spec();
    let mut of_containers = &spec.images[..];
    if !attempt.release().has(Feature::InitImagesCount) {
        of_containers = &of_containers[spec.init_containers().count()..];
    }
    let counts_volumes = attempt.release().has(Feature::ImageVolumesCount);
    let of_volumes = if counts_volumes { &spec.volume_images[..] } else { &[] };
    let names = of_containers.iter().chain(of_volumes);
    let images: Vec<&Image> = names.filter_map(|name| topology.images.get(name)).collect();
    if images.is_empty() {
        return Scored::AllAlike(0);
    }
    let largest = LARGEST_PER_CONTAINER * of_containers.len() as i64;
    let all_nodes = topology.order.len() as f64;
    fill(attempt, scores, nodes, |node| {
        let mut bytes: i64 = 0;
        for image in &images {
            if image.holders.binary_search(&node.id).is_ok() {
                let share_of_nodes = image.holders.len() as f64 / all_nodes;
                bytes = bytes.saturating_add((image.bytes as f64 * share_of_nodes) as i64);
            }
        }
        MAX_SCORE * (bytes.clamp(SMALLEST, largest) - SMALLEST) / (largest - SMALLEST)
    });
    Scored::EveryNode
}
