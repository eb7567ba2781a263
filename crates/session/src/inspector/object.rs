//! What the inspector shows of any object, and of the kinds that only steer others.

use podyard_engine::{Body, Object};
use podyard_kubectl::quote;
use podyard_model::yaml::to_yaml;
use podyard_model::{Kind, Labels, Ref};
use podyard_view::{Action, Block, Document, FormId, Span, Tone};

use super::findings;
use crate::doc::{
    ROWS, edit, heading, link, listed, para, pod_link, run, shortened, spans, stat, subject, target,
};
use crate::forms;
use crate::scene::Scene;

/// Edit, YAML and Delete.
pub fn actions(id: &Ref) -> Vec<Action> {
    let wait = if id.kind >= Kind::Pod { " --wait=false" } else { "" };
    let form = forms::exists_for(id.kind).then(|| edit("Edit", FormId::Edit(subject(id))));
    let delete = run("Delete", format!("kubectl delete {}{wait}", target(id)));
    form.into_iter().chain([edit("YAML", FormId::Yaml(subject(id))), delete]).collect()
}

pub fn labels(id: &Ref, labels: &Labels) -> Document {
    let tags = labels.pairs().iter().take(ROWS).map(|(key, value)| {
        let removal = format!("kubectl label {} {}", target(id), quote(&format!("{key}-")));
        Span::Tag(format!("{key}={value}"), run(format!("Remove the label {key}"), removal))
    });
    let add = Span::Button(edit("Add label", FormId::Label(subject(id))));
    vec![
        heading("Labels"),
        Block::Paragraph(tags.chain([add]).flat_map(|tag| spans![tag, " "]).collect()),
    ]
}

pub fn explain(scene: &Scene, object: &Object) -> Document {
    let (id, cluster) = (&object.id, scene.cluster);
    let mut document = findings::about(scene, id);
    match &object.body {
        Body::Budget(_) => {
            let status = cluster.budget_status(object);
            document.push(Block::Stats(vec![
                stat("Healthy", status.healthy, Tone::Plain),
                stat("Needed", status.desired, Tone::Plain),
                stat("May be evicted", status.allowed, Tone::Good),
            ]));
            document.extend(status.failure.map(para));
        }
        Body::Claim(_) => {
            document.push(match object.json.at("spec.volumeName").as_str() {
                Some(volume) => Block::Paragraph(spans![
                    "Its volume is ",
                    link(&Ref::new(Kind::PersistentVolume, "", volume)),
                    "."
                ]),
                None => para("It has no volume yet."),
            });
            let count = cluster.claim_users(&id.key).count();
            let users = listed(cluster.claim_users(&id.key).map(|pod| pod_link(&pod.key)), count);
            document.extend(
                (count > 0)
                    .then(|| Block::Paragraph([spans!["It is mounted by "], users].concat())),
            );
        }
        _ => {}
    }
    document.push(Block::Actions(actions(id)));
    let mut json = scene.world.get(id).unwrap_or_default();
    ["apiVersion", "kind"].into_iter().for_each(|field| _ = json.remove(field));
    let metadata = json.remove("metadata");
    if id.kind == Kind::Namespace {
        json = podyard_model::obj! {"labels" => &metadata["labels"], "annotations" => &metadata["annotations"]};
    }
    document.push(Block::Code(shortened(&to_yaml(&json), 4000)));
    document
}
