//! What a dump's running pods have beyond their template. A webhook that adds a sidecar or sets
//! requests is not in the dump, and would do the same to their replacements.

use std::sync::Arc;

use podyard_model::pod::{CONTAINER_LISTS, PodSpec};
use podyard_model::{Json, Quantities, Ref, Resources, SortedMap, obj};

use super::Store;
use crate::{Object, Pod};

/// By the workload at the top of the pods' owners.
pub(super) type Injections = SortedMap<Ref, Arc<Injection>>;

#[derive(Debug)]
pub(super) struct Injection {
    /// The spec of a template, and that of a pod which was made from it.
    asked: Json,
    got: Json,
}

impl Injection {
    fn apply(&self, spec: &mut Json) {
        for list in CONTAINER_LISTS {
            for got in self.got[list].items() {
                let asked = named(self.asked[list].items(), got);
                let own = spec.each_mut(list).iter_mut().find(|it| it["name"] == got["name"]);
                match (asked, own) {
                    (None, None) => spec[list].items_mut().push(as_injected(got)),
                    (Some(asked), Some(own)) if is_overridden(own, asked, got) => {
                        own.set("resources", &got["resources"]);
                    }
                    _ => {}
                }
            }
        }
    }
}

/// What fills in missing requests leaves stated ones alone. What raises stated ones would raise
/// any that are lower.
fn is_overridden(own: &Json, asked: &Json, got: &Json) -> bool {
    if own["resources"] == asked["resources"] {
        return true;
    }
    let requests = |container: &Json| Quantities::of(container.at("resources.requests")).amounts();
    !asked.at("resources.requests").is_empty() && !exceeds(&requests(own), &requests(got))
}

fn exceeds(requests: &Resources, others: &Resources) -> bool {
    requests.iter().any(|(resource, amount)| amount > others.get(resource))
}

fn named<'a>(containers: &'a [Json], like: &Json) -> Option<&'a Json> {
    containers.iter().find(|container| container["name"] == like["name"])
}

/// Without its mounts, whose volumes the template lacks.
fn as_injected(container: &Json) -> Json {
    let field = |name| &container[name];
    obj! {
        "image" => field("image"),
        "name" => field("name"),
        "resources" => field("resources"),
        "restartPolicy" => field("restartPolicy"),
    }
}

fn requests_more(pod: &Pod, than: &PodSpec) -> bool {
    exceeds(&pod.spec().demand.requests, &than.demand.requests)
}

/// Whether its pods may be of an older template.
fn is_rolling_out(owner: &Object) -> bool {
    let status = &owner.json["status"];
    let updated = &status["updatedNumberScheduled"];
    owner.json.at("spec.updateStrategy.type").text() == "OnDelete"
        || status["currentRevision"] != status["updateRevision"]
        || !updated.is_null() && *updated != status["desiredNumberScheduled"]
}

impl Store {
    /// Returns the workloads that have one.
    pub fn learn_injections(&mut self) -> Vec<Ref> {
        let mut newest: SortedMap<&Ref, (&Object, &Pod)> = SortedMap::new();
        for (id, family) in self.cluster.families() {
            let Some(owner) = self.cluster.object(id) else { continue };
            let dumped = self.cluster.resolve(&family.active).filter(|pod| pod.is_from_dump());
            let Some(pod) = dumped.max_by_key(|pod| pod.created) else { continue };
            let known = newest.entry(self.cluster.top_owner(id)).or_insert((owner, pod));
            if known.1.created < pod.created {
                *known = (owner, pod);
            }
        }
        let mut injections = Injections::new();
        for (workload, (owner, pod)) in newest {
            if let Some(injection) = self.injection_into(pod, owner) {
                injections.insert(workload.clone(), Arc::new(injection));
            }
        }
        self.injections = injections;
        self.injections.keys().cloned().collect()
    }

    fn injection_into(&self, pod: &Pod, owner: &Object) -> Option<Injection> {
        if !requests_more(pod, &owner.workload()?.template.spec) || is_rolling_out(owner) {
            return None;
        }
        // What a LimitRange or a RuntimeClass of the input adds needs no supposing.
        let source = owner.template_json();
        let admitted = self.admit_template(&owner.id, &pod.key, None, source);
        if admitted.is_ok_and(|admitted| !requests_more(pod, &admitted.spec)) {
            return None;
        }
        Some(Injection { asked: source["spec"].clone(), got: pod.spec().json.clone() })
    }

    pub(super) fn inject(&self, owner: &Ref, spec: &mut Json) {
        if let Some(injection) = self.injections.get(self.cluster.top_owner(owner)) {
            injection.apply(spec);
        }
    }
}
