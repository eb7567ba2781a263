//! What the inspector shows of any object, and of the kinds that only steer others.

use podyard_engine::Object;
use podyard_explain::demands::{self, Demand};
use podyard_kubectl::quote;
use podyard_model::pod::PodSpec;
use podyard_model::yaml::to_yaml;
use podyard_model::{ClaimSpec, Key, Kind, Labels, Ref, obj};
use podyard_picture::Scene;
use podyard_view::{Action, Block, Document, FormId, Span, Tone};

use super::{findings, scaling};
use crate::doc::{
    ROWS, edit, first_links, heading, link, long_code, para, pod_link, quiet, run, spans, stat,
    subject, target,
};
use crate::forms;

pub fn draw(scene: &Scene, object: &Object) -> Document {
    let mut document = findings::about(scene, &object.id);
    document.extend(findings::fixes(scene, &object.id));
    if object.id.kind == Kind::PodDisruptionBudget {
        document.extend(budget(scene, object));
    }
    if let Some(spec) = object.view.persistent_volume_claim() {
        document.extend(claim(scene, &object.id.key, spec));
    }
    if object.id.kind == Kind::HorizontalPodAutoscaler {
        document.push(scaling::of_pod_autoscaler(scene, object));
    }
    document.extend(scaling::of_fleet(scene.world, &object.id));
    document.push(Block::Actions(actions(&object.id)));
    document.push(contents(scene, &object.id));
    document
}

fn budget(scene: &Scene, budget: &Object) -> Document {
    let status = scene.cluster.budget_status(budget);
    let mut document = vec![Block::Stats(vec![
        stat("Healthy", status.healthy, Tone::Plain),
        stat("Needed", status.desired, Tone::Plain),
        stat("May be evicted", status.allowed, Tone::Good),
    ])];
    document.extend(status.failure.map(para));
    document
}

fn claim(scene: &Scene, key: &Key, spec: &ClaimSpec) -> Document {
    let mut document = vec![match &spec.volume {
        Some(volume) => {
            let volume = link(&Ref::new(Kind::PersistentVolume, "", volume));
            Block::Paragraph(spans!["Its volume is ", volume, "."])
        }
        None => para("It has no volume yet."),
    }];
    let users: Vec<_> = scene.cluster.claim_users(key).collect();
    if !users.is_empty() {
        let mut line = spans!["It is mounted by "];
        line.extend(first_links(&users, |pod| pod_link(&pod.key)));
        document.push(Block::Paragraph(line));
    }
    document
}

/// Its YAML, without what the pane's title says.
fn contents(scene: &Scene, id: &Ref) -> Block {
    let mut json = scene.world.get(id).unwrap_or_default();
    json.remove("apiVersion");
    json.remove("kind");
    let metadata = json.remove("metadata");
    if id.kind == Kind::Namespace {
        json = obj! {"labels" => &metadata["labels"], "annotations" => &metadata["annotations"]};
    }
    long_code(&to_yaml(&json))
}

/// Edit, YAML and Delete.
pub fn actions(id: &Ref) -> Vec<Action> {
    let mut actions = Vec::new();
    if forms::exists_for(id.kind) {
        actions.push(edit("Edit", FormId::Edit(subject(id))));
    }
    actions.extend(yaml_and_delete(id));
    actions
}

pub fn yaml_and_delete(id: &Ref) -> [Action; 2] {
    let wait = if id.kind.runs_pods() { " --wait=false" } else { "" };
    let delete = run("Delete", format!("kubectl delete {}{wait}", target(id)));
    [edit("YAML", FormId::Yaml(subject(id))), delete]
}

pub fn labels(id: &Ref, labels: &Labels) -> Document {
    let tags = labels.pairs().iter().take(ROWS).map(|(key, value)| {
        let removal = format!("kubectl label {} {}", target(id), quote(&format!("{key}-")));
        Span::Tag(format!("{key}={value}"), run(format!("Remove the label {key}"), removal))
    });
    vec![heading("Labels"), tag_row(tags, edit("Add label", FormId::Label(subject(id))))]
}

/// Tags, and the button that adds one more.
pub fn tag_row(tags: impl Iterator<Item = Span>, add: Action) -> Block {
    let mut line = Vec::new();
    for tag in tags {
        line.extend(spans![tag, " "]);
    }
    line.extend(spans![add, " "]);
    Block::Paragraph(line)
}

/// What a pod, or the pods of a workload, ask for.
pub fn demands(spec: &PodSpec, key: &Key) -> Block {
    let mut rows = Vec::new();
    for Demand { name, text } in demands::demands(spec) {
        rows.push((vec![quiet(name)], spans![text]));
    }
    for claim in spec.volumes.claims_of(&key.name) {
        let claim = Ref::new(Kind::PersistentVolumeClaim, &key.namespace, &claim);
        rows.push((vec![quiet("Claim")], vec![link(&claim)]));
    }
    Block::Rows(rows)
}
