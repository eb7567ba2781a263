//! DaemonSets: their counters, and each node's part in them.

use podyard_engine::{Cluster, DaemonFit, DaemonNode};
use podyard_model::{Kind, Order, Ref};
use podyard_view::{Block, Document, Span, Tone, Verdict};

use crate::doc::{badge, hint, link, node_link, pod_link, rest, spans, stat, table};
use crate::scene::Scene;

const SETS_SHOWN: usize = 6;
const NODES_SHOWN: usize = 15;

pub fn standing(cluster: &Cluster, node: &DaemonNode) -> Verdict {
    let pod = cluster.resolve(&node.pods).next();
    let (tone, headline) = match (node.fit.is_desired(), pod) {
        (true, Some(pod)) if pod.is_ready() => (Tone::Good, "Desired, ready"),
        (true, Some(pod)) if pod.node.is_none() => (Tone::Bad, "Desired, pending"),
        (true, Some(_)) => (Tone::Info, "Desired, not ready"),
        (true, None) => (Tone::Bad, "Desired, no pod"),
        (false, Some(_)) => (Tone::Warning, "Misscheduled"),
        (false, None) => (Tone::Plain, "Not desired"),
    };
    let why = (!matches!(node.fit, DaemonFit::Fits)).then(|| node.fit.explanation());
    Verdict { tone, headline: headline.into(), reasons: why.into_iter().collect() }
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
        let is_ready = cluster.resolve(&node.pods).next().map(|pod| pod.is_ready());
        (
            node.fit.is_desired() == is_ready.unwrap_or(false) && is_ready != Some(false),
            node.fit.is_desired(),
        )
    });
    let rows = nodes.iter().take(NODES_SHOWN).map(|node| {
        let Verdict { tone, headline, reasons } = standing(cluster, node);
        let mut what = spans![badge(tone, &headline), " "];
        what.extend(
            cluster.resolve(&node.pods).take(2).flat_map(|pod| spans![pod_link(&pod.key), " "]),
        );
        what.extend(reasons.into_iter().map(Span::Text));
        vec![vec![node_link(&cluster.node(node.node).spec.name)], what]
    });
    [table(&["Node", "How it counts"], rows.collect())]
        .into_iter()
        .chain(rest(nodes.len(), NODES_SHOWN))
        .collect()
}

pub fn draw(scene: &Scene) -> Document {
    let all = scene.cluster.objects(Kind::DaemonSet).map(|set| &set.id);
    let mut sets: Vec<&Ref> = all.filter(|id| scene.shows(&id.key)).collect();
    if sets.is_empty() {
        return vec![hint("There is no DaemonSet here. Add one to see which nodes it counts.")];
    }
    sets.order_by_key(|id| !scene.findings.iter().any(|finding| finding.owner() == *id));
    let accounts = sets.iter().take(SETS_SHOWN).map(|id| {
        let title =
            spans![Span::Swatch(scene.colour(id)), link(id), format!(" in {}", id.key.namespace)];
        Block::Columns(vec![vec![Block::Paragraph(title), counters(scene, id)], nodes(scene, id)])
    });
    accounts.chain(rest(sets.len(), SETS_SHOWN)).collect()
}
