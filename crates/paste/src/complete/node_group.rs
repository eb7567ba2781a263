//! The node group that an event says is full.

use podyard_model::{HOSTNAME, Json, Kind, Labels, obj};

use super::scene::Scene;
use crate::thing::Thing;

/// It has the nodes without taints that have the labels which the pod asks for, as would its next.
pub(super) fn suppose_full_one(scene: &mut Scene) {
    let waiting = scene.ids_where(&Thing::is_unschedulable);
    let has_groups = scene.all().any(|(_, it)| it.kind.moves_nodes());
    let (Some(pod), false) = (waiting.first(), has_groups) else { return };
    let wanted = Labels::of(scene[*pod].json.at("spec.nodeSelector"));
    let is_worker = |it: &Thing| it.kind == Kind::Node && it.json.at("spec.taints").is_empty();
    let mut workers = scene.ids_where(&is_worker);
    if workers.iter().any(|worker| wanted.all_in(&scene[*worker].labels())) {
        workers.retain(|worker| wanted.all_in(&scene[*worker].labels()));
    }
    let Some(worker) = workers.first() else { return };
    let mut template = Json::Null;
    template.set("metadata.labels", scene[*pod].json.at("spec.nodeSelector"));
    template.set("status.allocatable", scene[*worker].json.at("status.allocatable"));
    let names = Json::list(workers.iter().map(|worker| scene[*worker].name()));
    let of_workers = obj! {"key" => HOSTNAME, "operator" => "In", "values" => names};
    let spec = obj! {
        "min" => workers.len(),
        "max" => workers.len(),
        "selector" => obj! {"matchExpressions" => vec![of_workers]},
        "template" => template,
    };
    let group = scene.need(Kind::NodeGroup, None, "supposed-group");
    scene[group].json.set("spec", spec);
    scene.suppose(
        "The nodes that suit the pod are supposed to be one node group, which is at its maximum.",
    );
}
