//! The pane that explains the selection. `podyard-explain` reasons, and this lays it out.

mod course;
pub mod decision;
mod deletion;
pub mod findings;
mod node;
mod object;
mod overview;
mod pending;
mod pod;
mod scaling;
mod settings;
mod warnings;
mod workload;
mod workloads;

use podyard_model::{Kind, Ref};
use podyard_picture::Scene;
use podyard_view::{Block, Document, FormId, Tone};

use crate::desk::Desk;
use crate::doc::{callout, edit, hint, subject};

pub fn explain(scene: &Scene, desk: &Desk) -> Document {
    if scene.focus.selection.is_none() {
        return overview::draw(scene, desk);
    }
    let document = scene.selected.as_ref().and_then(|id| draw(scene, desk, id));
    document.unwrap_or_else(|| vec![hint("It does not exist at this moment.")])
}

fn draw(scene: &Scene, desk: &Desk, id: &Ref) -> Option<Document> {
    let cluster = scene.cluster;
    let mut document = Document::from_iter(deletion::waits(scene, id));
    if desk.has_start() {
        let add_goal = edit("Add a goal", FormId::Goal(subject(id)));
        document
            .insert(0, callout(Tone::Info, "For the lesson", vec![Block::Actions(vec![add_goal])]));
    }
    document.extend(if id.kind == Kind::Pod {
        match cluster.pod_named(&id.key) {
            Some(pod) => pod::draw(scene, desk, pod),
            None => pod::draw_gone(scene, id),
        }
    } else if id.kind == Kind::Node {
        match cluster.node_named(&id.key.name) {
            Some(node) => node::draw(scene, node),
            None => {
                let arrival = scene.world.arrivals().find(|it| it.node.name == id.key.name)?;
                scaling::of_arrival(scene.world, arrival)
            }
        }
    } else if id.kind.is_workload() {
        workload::draw(scene, cluster.object(id)?)
    } else {
        object::draw(scene, cluster.object(id)?)
    });
    Some(document)
}
