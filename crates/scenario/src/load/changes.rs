//! Tells a running cluster's objects from the manifests that are given to change them.

use std::sync::Arc;

use podyard_engine::World;
use podyard_explain::words::joined;
use podyard_kubectl::{Shell, Status};
use podyard_model::yaml::to_yaml;
use podyard_model::{Invalid, Ref, SortedMap};
use rustc_hash::FxHashMap;

use super::{Remark, subject};
use crate::{Object, Scenario, Step};

const APPLY: &str = "kubectl apply -f -";

impl Object {
    /// Whether it has what only an API server writes.
    pub(crate) fn is_live(&self) -> bool {
        let marks = ["metadata.uid", "metadata.creationTimestamp", "status.observedGeneration"];
        !self.kind.is_policy() && marks.iter().any(|path| !self.json.at(path).is_empty())
    }

    /// A workload that was copied from the cluster and edited is a change too.
    pub(crate) fn changes(&self, live: &Object) -> bool {
        !self.is_live() || self.kind.is_workload() && self.json["spec"] != live.json["spec"]
    }
}

/// The objects that a cluster starts with, and the manifests that are then applied to live ones.
pub(crate) fn split(objects: &[Object]) -> (Vec<&Object>, Vec<&Object>) {
    let ids: Vec<Ref> = objects.iter().map(Object::id).collect();
    let mut live: FxHashMap<&Ref, &Object> = FxHashMap::default();
    for (id, object) in ids.iter().zip(objects) {
        if object.is_live() {
            live.entry(id).or_insert(object);
        }
    }
    let (mut given, mut changes) = (Vec::new(), Vec::new());
    for (id, object) in ids.iter().zip(objects) {
        match live.get(id) {
            Some(live) if object.changes(live) => changes.push(object),
            _ => given.push(object),
        }
    }
    (given, changes)
}

impl Scenario {
    /// Takes out the manifests that change live objects.
    pub fn take_changes(&mut self) -> Vec<Object> {
        let (given, changes) = split(&self.objects);
        let changes: Vec<Object> = changes.into_iter().cloned().collect();
        if !changes.is_empty() {
            self.objects = Arc::new(given.into_iter().cloned().collect());
        }
        changes
    }

    /// The same story, where a first step applies what changes live objects. It has no variants.
    pub(crate) fn with_changes_as_steps(mut self) -> Scenario {
        let changes = self.take_changes();
        if changes.is_empty() {
            return self;
        }
        let manifests = joined(changes.iter().map(|change| to_yaml(&change.json)), "---\n");
        self.steps.insert(0, Step { stdin: Some(manifests), ..Step::new(APPLY) });
        self
    }
}

/// Says what came of it.
pub(super) fn apply(change: &Object, world: &mut World) -> Remark {
    let status = Shell::new(SortedMap::new()).start(world, APPLY, &to_yaml(&change.json));
    let text = match status {
        Status::Done(output) if output.exit_code != 0 => {
            let refusal = output.stderr.lines().filter(|line| !line.starts_with("Warning: "));
            let refusal: Vec<&str> = refusal.collect();
            format!("left out, as kubectl apply would fail: {}", refusal.join(" "))
        }
        _ => "it is applied to the running object at second 0, as by kubectl apply".into(),
    };
    Remark::new(change.origin.as_ref(), subject(change.id()), Invalid::new(text))
}
