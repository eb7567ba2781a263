//! What a DaemonSet makes of each node.

use podyard_engine::{Cluster, DaemonFit, DaemonNode, NodeId};
use podyard_explain::obstacles::reasons_against;
use podyard_explain::words::joined;
use podyard_explain::workloads::DaemonStanding;
use podyard_explain::{FindingKind, InWords};
use podyard_model::{Kind, Ref, SortedMap};
use podyard_view::{Distance, Tone, Verdict};

use crate::scene::Scene;

pub struct DaemonVerdicts<'a> {
    pub id: &'a Ref,
    pub by_node: SortedMap<NodeId, Verdict>,
}

impl<'a> DaemonVerdicts<'a> {
    pub fn of(scene: &'a Scene, distance: Distance) -> Option<DaemonVerdicts<'a>> {
        let id = daemon_set_in_question(scene, distance)?;
        let mut by_node = SortedMap::new();
        for node in scene.world.daemon_nodes(id) {
            let mut verdict = daemon_verdict(scene.cluster, &node);
            if distance == Distance::Close && verdict.reasons.is_empty() {
                verdict.reasons.extend(why_daemon_is_pending(scene, &node));
            }
            by_node.insert(node.node, verdict);
        }
        Some(DaemonVerdicts { id, by_node })
    }

    pub fn caption(&self) -> String {
        format!("Does {} want a pod on each node?", self.id.key.name)
    }
}

/// The selected one, or else one whose counts do not add up.
fn daemon_set_in_question<'a>(scene: &'a Scene, distance: Distance) -> Option<&'a Ref> {
    if scene.has_pods_selected() {
        let id = scene.selected.as_ref()?;
        return (id.kind == Kind::DaemonSet && scene.world.exists(id)).then_some(id);
    }
    let gap = scene.findings.iter().find(|finding| finding.kind == FindingKind::DaemonSetGap)?;
    (distance == Distance::Close).then_some(&gap.subject)
}

pub fn daemon_verdict(cluster: &Cluster, node: &DaemonNode) -> Verdict {
    let standing = DaemonStanding::of(cluster, node);
    let tone = match standing {
        DaemonStanding::Ready => Tone::Good,
        DaemonStanding::Pending | DaemonStanding::NoPod => Tone::Bad,
        DaemonStanding::NotReady => Tone::Info,
        DaemonStanding::Misscheduled => Tone::Warning,
        DaemonStanding::NotDesired => Tone::Plain,
    };
    let mut reasons = Vec::new();
    if !matches!(node.fit, DaemonFit::Fits) {
        reasons.push(node.fit.in_words());
    }
    Verdict { tone, headline: standing.headline().into(), reasons }
}

/// What the scheduler holds against the node, if the node's pod is pending.
pub fn why_daemon_is_pending(scene: &Scene, node: &DaemonNode) -> Option<String> {
    let pod = scene.cluster.resolve(&node.pods).next().filter(|pod| pod.node.is_none())?;
    let forecast = scene.world.explain(pod)?;
    let name = &scene.cluster.node(node.node).spec.name;
    let entry = forecast.nodes.iter().find(|entry| entry.node == *name)?;
    Some(joined(reasons_against(&entry.verdict).iter().map(|reason| reason.in_words()), " "))
}
