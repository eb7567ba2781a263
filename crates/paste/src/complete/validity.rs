//! Gives objects what the API server demands and output does not show.

use podyard_model::pod::CONTAINER_LISTS;
use podyard_model::{Invalid, Json, Kind, Parsed, Release, View, normalize, obj};

use super::scene::Scene;
use crate::thing::{Aspect, Source, Thing};

/// A supposed volume is of a driver that Podyard knows to reach every node.
pub(super) const ANYWHERE: &str = "driver.longhorn.io";

pub(super) fn check(kind: Kind, json: &Json) -> Parsed<()> {
    View::parse(kind, &normalize(kind, json.clone(), Release::default())?.json).map(drop)
}

pub(crate) fn is_valid_spec(spec: Json) -> bool {
    let mut pod = Thing::named(Kind::Pod, None, "any");
    pod.json.set("spec", spec);
    check(Kind::Pod, &filled_in(&pod)).is_ok()
}

/// Gives those that are of no use, even with the gaps of an excerpt filled.
pub(super) fn take_manifests(
    manifests: &[(Kind, Json)],
    scene: &mut Scene,
) -> Vec<(usize, Invalid)> {
    let mut invalid = Vec::new();
    for (place, (kind, json)) in manifests.iter().enumerate() {
        let mut thing = Thing::whole(*kind, json.clone());
        if let Err(fault) = check(*kind, json) {
            thing.json = filled_in(&thing);
            if check(*kind, &thing.json).is_err() {
                invalid.push((place, fault));
                continue;
            }
            scene.suppose(format!("The manifest of a {kind} is not whole, and is filled in."));
            [Aspect::Requests, Aspect::Rules, Aspect::Affinity]
                .into_iter()
                .for_each(|it| thing.forget(it));
        }
        thing.forget(Aspect::Load);
        thing.source = Source::Manifest(place);
        scene.push(thing);
    }
    invalid
}

pub(super) fn filled_in(thing: &Thing) -> Json {
    let mut json = thing.json.clone();
    if !thing.kind.is_policy() && !json["metadata"].has("generateName") {
        json.set_default("metadata.name", "pasted");
    }
    match thing.kind {
        Kind::Pod => fill_pod_spec(&mut json["spec"]),
        Kind::PersistentVolumeClaim => {
            json.set_default("spec.accessModes", Json::list(["ReadWriteOnce"]));
            json.set_default("spec.resources.requests.storage", "1Gi");
        }
        Kind::PersistentVolume => {
            json.set_default("spec.accessModes", Json::list(["ReadWriteOnce"]));
            json.set_default("spec.capacity.storage", "1Gi");
        }
        kind if kind.is_workload() => fill_workload(kind, &mut json),
        _ => {}
    }
    json
}

fn fill_pod_spec(spec: &mut Json) {
    spec.set_default("containers", vec![obj! {"name" => "main"}]);
    for list in CONTAINER_LISTS {
        for container in spec.each_mut(list) {
            container.set_default("image", "unknown");
        }
    }
}

fn fill_workload(kind: Kind, json: &mut Json) {
    let by_name = obj! {"app" => json.at("metadata.name")};
    let wanted = json.at("spec.selector.matchLabels").clone();
    let template = json.at_mut(kind.template_path());
    fill_pod_spec(&mut template["spec"]);
    if matches!(kind, Kind::Job | Kind::CronJob) {
        return template.set_default("spec.restartPolicy", "Never");
    }
    template.set_default("metadata.labels", if wanted.is_empty() { by_name } else { wanted });
    let labels = template.at("metadata.labels").clone();
    if !matches!(kind, Kind::ReplicationController | Kind::DeploymentConfig) {
        json.set_default("spec.selector", obj! {"matchLabels" => labels});
    }
}
