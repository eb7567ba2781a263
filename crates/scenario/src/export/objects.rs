//! Makes a scenario's objects fit to be created on a real cluster.

use podyard_model::yaml::documents;
use podyard_model::{Json, Kind, Name, Order, Release, SortedSet, normalize, obj};

use crate::{Object, Scenario};

/// KWOK plays the kubelet of nodes with this annotation, and the script knows fake nodes by it.
const FAKE: &str = "kwok.x-k8s.io/node";

/// What a server assigns. Owners adopt their pods anew, since the uids will differ.
const ASSIGNED: [&str; 7] = [
    "metadata.uid",
    "metadata.resourceVersion",
    "metadata.generation",
    "metadata.creationTimestamp",
    "metadata.deletionTimestamp",
    "metadata.ownerReferences",
    "spec.claimRef.uid",
];

/// A cluster drops the status of what is created, so such a pod or Job would run again.
pub fn has_ended(object: &Object) -> bool {
    let status = &object.json["status"];
    let is_final = |condition: &Json| {
        matches!(condition["type"].text(), "Complete" | "Failed")
            && condition["status"].text() == "True"
    };
    match object.kind {
        Kind::Pod => {
            matches!(status["phase"].text(), "Succeeded" | "Failed")
                || object.json["metadata"].has("deletionTimestamp")
        }
        Kind::Job => status["conditions"].items().iter().any(is_final),
        _ => false,
    }
}

/// In the order of creation: what is referred to, bound pods, then the rest as the file has it.
pub fn for_cluster(scenario: &Scenario) -> Vec<(Kind, Json)> {
    let mut objects: Vec<(Kind, Json)> = scenario
        .objects
        .iter()
        .filter(|object| !has_ended(object))
        .map(|object| (object.kind, fit(object.kind, &object.json)))
        .collect();
    // Every cluster has these of its own, and none knows a Veto.
    objects.retain(|(kind, json)| match kind {
        Kind::PriorityClass => !json.at("metadata.name").text().starts_with("system-"),
        Kind::Veto => false,
        Kind::Service => json.at("metadata.name").text() != "kubernetes",
        other => !other.is_for_node_autoscaler(),
    });
    for name in undeclared_namespaces(&objects) {
        let metadata = obj! {"name" => name};
        let namespace = obj! {"apiVersion" => "v1", "kind" => "Namespace", "metadata" => metadata};
        objects.push((Kind::Namespace, namespace));
    }
    objects.order_by_key(|(kind, json)| {
        let is_unbound = kind.runs_pods() && !json["spec"].has("nodeName");
        ((*kind).min(Kind::Pod), is_unbound)
    });
    objects
}

fn undeclared_namespaces(objects: &[(Kind, Json)]) -> SortedSet<Name> {
    let mut used = SortedSet::new();
    for (_, json) in objects.iter().filter(|(kind, _)| kind.is_namespaced()) {
        used.insert(json.at("metadata.namespace").name());
    }
    used.remove("default");
    for (_, json) in objects.iter().filter(|(kind, _)| *kind == Kind::Namespace) {
        used.remove(json.at("metadata.name").text());
    }
    used
}

fn fit(kind: Kind, written: &Json) -> Json {
    if kind.is_policy() {
        return written.clone();
    }
    let mut json = normalize(kind, written.clone(), Release::default())
        .map_or_else(|_| written.clone(), |normalized| normalized.json);
    for path in ASSIGNED {
        json.set(path, Json::Null);
    }
    if kind != Kind::Node {
        json.remove("status");
    }
    if kind == Kind::Job {
        leave_out_completions(&mut json, written.at("status.succeeded").int().unwrap_or(0));
    }
    match kind {
        Kind::Node => json.at_mut("metadata.annotations")[FAKE] = "fake".into(),
        Kind::Service if json.at("spec.clusterIP").text() != "None" => {
            json.set("spec.clusterIP", Json::Null);
            json.set("spec.clusterIPs", Json::Null);
        }
        Kind::Job if json["spec"].has("selector") => json.set("spec.manualSelector", true),
        _ => {}
    }
    json
}

/// A Job that is under way does only what it had left to do.
fn leave_out_completions(job: &mut Json, succeeded: i64) {
    if let Some(completions) = job.at("spec.completions").int() {
        job.set("spec.completions", completions.saturating_sub(succeeded.max(0)).max(0));
    }
}

/// A step's input. Its nodes get the size that Podyard gives them, and no cluster takes a
/// component's file.
pub fn prepare_input(text: &str) -> Result<String, String> {
    let objects = documents(text).unwrap_or_default();
    let kinds: Vec<Option<Kind>> = objects.iter().map(Kind::of).collect();
    let is_file = |kind: &&Kind| {
        matches!(kind, Kind::KubeSchedulerConfiguration | Kind::Policy | Kind::DeschedulerPolicy)
    };
    if let Some(kind) = kinds.iter().flatten().find(is_file) {
        return Err(format!("a {kind} takes a restart of its component"));
    }
    if kinds.contains(&Some(Kind::Veto)) {
        return Err("a Veto stands for a webhook of your own".into());
    }
    if kinds.iter().flatten().any(|kind| kind.is_for_node_autoscaler()) {
        return Err("fake nodes have no autoscaler".into());
    }
    if !kinds.contains(&Some(Kind::Node)) {
        return Ok(text.into());
    }
    let fitted = objects
        .into_iter()
        .zip(kinds)
        .map(|(json, kind)| if kind == Some(Kind::Node) { fit(Kind::Node, &json) } else { json });
    Ok(super::as_documents(&fitted.collect::<Vec<_>>()))
}
