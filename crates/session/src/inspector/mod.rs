//! The pane that explains the selection.

pub mod decision;
mod demands;
mod dump;
pub mod findings;
pub mod history;
mod node;
mod object;
mod overview;
mod pending;
mod pod;
mod settings;
mod workload;

use podyard_model::Kind;
use podyard_view::Document;

use crate::desk::Desk;
use crate::doc::hint;
use crate::scene::Scene;

pub fn explain(scene: &Scene, desk: &Desk) -> Document {
    if scene.focus.selection.is_none() {
        return overview::explain(scene, desk);
    }
    let found = scene.selected.as_ref().and_then(|id| match id.kind {
        Kind::Pod => Some(match scene.cluster.pod_named(&id.key) {
            Some(pod) => pod::explain(
                scene,
                pod,
                desk.recorded
                    .iter()
                    .find(|(key, _)| *key == id.key)
                    .map(|(_, message)| message)
                    .filter(|_| pod.node.is_none() || pod.bound == 0),
            ),
            None => pod::gone(scene, &id.key),
        }),
        Kind::Node => Some(node::explain(scene, scene.cluster.node_named(&id.key.name)?)),
        kind if kind.is_workload() => Some(workload::explain(scene, scene.cluster.object(id)?)),
        _ => Some(object::explain(scene, scene.cluster.object(id)?)),
    });
    found.unwrap_or_else(|| vec![hint("It does not exist at this moment.")])
}
