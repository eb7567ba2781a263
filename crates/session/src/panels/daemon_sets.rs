//! DaemonSets: their counters, and each node's part in them.

use podyard_engine::DaemonNode;
use podyard_explain::workloads::DaemonStanding;
use podyard_model::{Kind, Order, Ref};
use podyard_picture::{Scene, daemon_verdict, why_daemon_is_pending};
use podyard_view::{Block, Document, Line, Span, Tone, Verdict};

use crate::doc::{badge, hint, link, node_link, pod_link, rest, spans, stat, table};

const SETS_SHOWN: usize = 6;
const NODES_SHOWN: usize = 15;
const PODS_SHOWN: usize = 2;

pub fn draw(scene: &Scene) -> Document {
    let all = scene.cluster.objects(Kind::DaemonSet).map(|set| &set.id);
    let mut sets: Vec<&Ref> = all.filter(|id| scene.shows(&id.key)).collect();
    if sets.is_empty() {
        return vec![hint("There is no DaemonSet here. Add one to see which nodes it counts.")];
    }
    // Those with a finding come first.
    sets.order_by_key(|id| !scene.findings.iter().any(|finding| finding.owner() == *id));
    let mut document = Document::new();
    for id in sets.iter().take(SETS_SHOWN) {
        let title =
            spans![Span::Swatch(scene.colour(id)), link(id), format!(" in {}", id.key.namespace)];
        let summary = vec![Block::Paragraph(title), counters(scene, id)];
        document.push(Block::Columns(vec![summary, nodes(scene, id)]));
    }
    document.extend(rest(sets.len(), SETS_SHOWN));
    document
}

pub fn counters(scene: &Scene, id: &Ref) -> Block {
    let counts = scene.world.daemon_counts(id);
    Block::Stats(vec![
        stat("Desired", counts.desired, Tone::Plain),
        stat("Current", counts.current, Tone::Plain),
        stat("Ready", counts.ready, Tone::Good),
        stat("Up to date", counts.updated, Tone::Plain),
        stat("Unavailable", counts.desired - counts.available, Tone::Bad),
        stat("Misscheduled", counts.misscheduled, Tone::Warning),
    ])
}

/// The nodes that need a second look come first.
pub fn nodes(scene: &Scene, id: &Ref) -> Document {
    let cluster = scene.cluster;
    let mut nodes = scene.world.daemon_nodes(id);
    nodes.order_by_key(|node| {
        (DaemonStanding::of(cluster, node).is_as_it_should_be(), node.fit.is_desired())
    });
    let rows = nodes.iter().take(NODES_SHOWN).map(|node| row(scene, node));
    let mut document = vec![table(&["Node", "How it counts"], rows.collect())];
    document.extend(rest(nodes.len(), NODES_SHOWN));
    document
}

fn row(scene: &Scene, node: &DaemonNode) -> Vec<Line> {
    let cluster = scene.cluster;
    let Verdict { tone, headline, reasons } = daemon_verdict(cluster, node);
    let mut how = spans![badge(tone, &headline), " "];
    for pod in cluster.resolve(&node.pods).take(PODS_SHOWN) {
        how.extend(spans![pod_link(&pod.key), " "]);
    }
    if reasons.is_empty() {
        how.extend(why_daemon_is_pending(scene, node).map(Span::Text));
    }
    how.extend(reasons.into_iter().map(Span::Text));
    vec![vec![node_link(&cluster.node(node.node).spec.name)], how]
}
