//! The commands that someone would type for a change to an object.

use podyard_engine::World;
use podyard_kubectl::{EditRequest, edit_as_patch, quote};
use podyard_model::yaml::to_yaml;
use podyard_model::{Json, Kind, Ref, Taint};
use podyard_view::Command;

use super::path::Path;
use crate::Refusal;
use crate::doc::{command, target};

pub fn create(yaml: String) -> Command {
    Command { run: "kubectl create -f -".into(), stdin: Some(yaml) }
}

pub fn apply(json: &Json) -> Command {
    Command { run: "kubectl apply -f -".into(), stdin: Some(to_yaml(&as_written(json))) }
}

/// Without what the server adds, which would only be noise in a step.
fn as_written(json: &Json) -> Json {
    let mut json = json.clone();
    json.remove("status");
    for field in ["uid", "creationTimestamp", "generation", "resourceVersion"] {
        json.set(&format!("metadata.{field}"), Json::Null);
    }
    json
}

/// Without the selector and the labels that the API server made for the old one.
pub fn as_new_job(job: &Json) -> Json {
    let mut job = as_written(job);
    if job.at("spec.manualSelector").is_true() {
        return job;
    }
    job.set("spec.selector", Json::Null);
    for labels in ["metadata.labels", "spec.template.metadata.labels"] {
        for key in ["controller-uid", "job-name"] {
            Path::from(labels).key(key).set(&mut job, Json::Null);
            Path::from(labels).key(&format!("batch.kubernetes.io/{key}")).set(&mut job, Json::Null);
        }
    }
    job
}

/// Verbs such as `label` and `scale` where there are some, and a patch for the rest.
pub fn for_edit(id: &Ref, old: &Json, new: &Json, world: &World) -> Result<Vec<Command>, Refusal> {
    if id.kind == Kind::Pod
        && old["spec"] != new["spec"]
        && world.clone().replace(id.kind, new.clone()).is_err()
    {
        return recreation(id, old, new, world);
    }
    if id.kind == Kind::Job && old.at("spec.template") != new.at("spec.template") {
        let delete = format!("kubectl delete {}", target(id));
        return Ok(vec![command(delete), create(to_yaml(&as_new_job(new)))]);
    }
    let mut lines = Vec::new();
    let mut after_verbs = old.clone();
    for verb in [Verb::Label, Verb::Taint, Verb::Cordon, Verb::Scale] {
        let path = verb.path();
        if old.at(path) != new.at(path) {
            lines.extend(verb.lines(id, old.at(path), new.at(path))?);
            after_verbs.set(path, new.at(path));
        }
    }
    let new = with_capacity(old, new);
    lines.extend(patch(id, &after_verbs, &new)?);
    // The scheduler acts between steps, and would place pods on a node that is half changed.
    if id.kind == Kind::Node && lines.len() > 1 {
        lines = Vec::from_iter(patch(id, old, &new)?);
    }
    Ok(lines.into_iter().map(command).collect())
}

#[derive(Clone, Copy)]
enum Verb {
    Label,
    Taint,
    Cordon,
    Scale,
}

impl Verb {
    /// The part of an object that it changes.
    fn path(self) -> &'static str {
        match self {
            Verb::Label => "metadata.labels",
            Verb::Taint => "spec.taints",
            Verb::Cordon => "spec.unschedulable",
            Verb::Scale => "spec.replicas",
        }
    }

    fn lines(self, id: &Ref, before: &Json, after: &Json) -> Result<Vec<String>, String> {
        let line = match self {
            Verb::Label => label_line(id, before, after),
            Verb::Taint => return taint_lines(id, before, after),
            Verb::Cordon if after.is_true() => format!("kubectl cordon {}", quote(&id.key.name)),
            Verb::Cordon => format!("kubectl uncordon {}", quote(&id.key.name)),
            Verb::Scale => {
                format!("kubectl scale {} --replicas={}", target(id), after.int().unwrap_or(1))
            }
        };
        Ok(vec![line])
    }
}

fn label_line(id: &Ref, before: &Json, after: &Json) -> String {
    let mut words = Vec::new();
    for (key, _) in before.entries() {
        if !after.has(key) {
            words.push(format!("{key}-"));
        }
    }
    let mut overwrites = false;
    for (key, value) in after.entries() {
        if before[key] != *value {
            words.push(format!("{key}={}", value.text()));
            overwrites |= before.has(key);
        }
    }
    let flag = if overwrites { " --overwrite" } else { "" };
    format!("kubectl label {} {}{flag}", target(id), quoted(&words))
}

fn taint_lines(id: &Ref, before: &Json, after: &Json) -> Result<Vec<String>, String> {
    let read = |list: &Json| list.read_items(Taint::parse).map_err(|why| format!("Taints{why}"));
    let before = read(before)?;
    let after = read(after)?;
    let gone = before.iter().filter(|taint| !after.contains(taint));
    let removals: Vec<String> = gone.map(|taint| format!("{taint}-")).collect();
    let added = after.iter().filter(|taint| !before.contains(taint));
    let additions: Vec<String> = added.map(Taint::to_string).collect();
    let mut lines = Vec::new();
    for words in [removals, additions] {
        if !words.is_empty() {
            lines.push(format!("kubectl taint {} {}", target(id), quoted(&words)));
        }
    }
    Ok(lines)
}

fn quoted(words: &[String]) -> String {
    words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ")
}

/// A node's size is its capacity too, or `describe` would show more allocatable than there is.
fn with_capacity(old: &Json, new: &Json) -> Json {
    let mut sized = new.clone();
    for (resource, amount) in new.at("status.allocatable").entries() {
        if old.at("status.allocatable")[resource] != *amount {
            sized.at_mut("status.capacity")[resource] = amount.clone();
        }
    }
    sized
}

fn patch(id: &Ref, old: &Json, new: &Json) -> Result<Option<String>, String> {
    edit_as_patch(&EditRequest { id: id.clone(), text: to_yaml(old) }, &to_yaml(new))
}

/// Most of a pod's spec cannot change, so a pod of the same name takes its place.
fn recreation(id: &Ref, old: &Json, new: &Json, world: &World) -> Result<Vec<Command>, Refusal> {
    if world.cluster().pod_named(&id.key).is_some_and(|pod| pod.has_controller()) {
        return Err("A pod's spec cannot change like this. Edit the workload that owns it.".into());
    }
    let mut json = as_written(new);
    for settled in ["spec.nodeName", "spec.priority", "spec.preemptionPolicy", "spec.overhead"] {
        if old.at(settled) == new.at(settled) {
            json.set(settled, Json::Null);
        }
    }
    let delete = format!("kubectl delete {} --force --grace-period=0", target(id));
    Ok(vec![command(delete), create(to_yaml(&json))])
}
