//! Changes for a pod whose claim does not exist.

use podyard_engine::{Denial, LimitRule, Pod, RefusedClaim, World};
use podyard_model::{Json, obj};

use super::admission::ways_past_rule;
use super::claim_templates::edit_ephemeral;
use super::command::manifest_of;
use super::{Change, Command, cost};

/// What a claim is given of which nothing is known.
const SUPPOSED_SIZE: &str = "1Gi";

pub(crate) fn ways_to_a_claim(world: &World, pod: &Pod, name: &str) -> Vec<Change> {
    // The claim of an ephemeral volume must be the pod's own, so one made by hand would not do.
    let is_ephemeral = !pod.spec().volumes.claims.iter().any(|claim| claim == name);
    let Some(refused) = world.refused_claim(&pod.key.sibling(name)) else {
        return if is_ephemeral { Vec::new() } else { vec![create(pod, name)] };
    };
    let mut changes = ways_past_rule(world, &pod.key.namespace, &refused.denial);
    if !is_ephemeral {
        let again = Command::apply(&[manifest_of(&refused.json, &refused.json["spec"])]);
        let title = format!("create the claim {name} again");
        let again = Change::by_command("claim", title, cost::ROOT_CAUSE, again);
        changes = changes.into_iter().map(|change| change.and(again.clone())).collect();
        changes.push(again);
    }
    let volume = if is_ephemeral { name.get(pod.key.name.len() + 1..) } else { None };
    changes.extend(resize(refused, volume));
    changes
}

/// Asks for the nearest size that the LimitRange allows.
fn resize(refused: &RefusedClaim, ephemeral_volume: Option<&str>) -> Option<Change> {
    let Denial::LimitRange { breaches, .. } = &refused.denial else { return None };
    let breach = breaches.first()?;
    let asked = refused.json.at("spec.resources.requests.storage").text();
    let how = format!("with {} in place of {asked}", breach.bound);
    let news =
        obj! {"resources" => obj! {"requests" => obj! {"storage" => breach.bound.to_string()}}};
    let mut change = match ephemeral_volume {
        Some(volume) => edit_ephemeral(volume, &how, &news),
        None => {
            let mut claim = manifest_of(&refused.json, &refused.json["spec"]);
            claim["spec"].extend(&news);
            let title = format!("create the claim {} {how}", claim.at("metadata.name").text());
            Change::by_command("resize", title, cost::SLIGHT, Command::apply(&[claim]))
        }
    };
    if breach.rule == LimitRule::Maximum {
        change.cost = cost::CUT;
        change = change.noting(format!("It assumes that the data fits in {}.", breach.bound));
    }
    Some(change)
}

fn create(pod: &Pod, name: &str) -> Change {
    let json = obj! {
        "apiVersion" => "v1",
        "kind" => "PersistentVolumeClaim",
        "metadata" => obj! {"name" => name, "namespace" => &pod.key.namespace},
        "spec" => obj! {
            "accessModes" => Json::list(["ReadWriteOnce"]),
            "resources" => obj! {"requests" => obj! {"storage" => SUPPOSED_SIZE}},
        },
    };
    let title = format!("create the claim {name}");
    Change::by_command("claim", title, cost::POD, Command::apply(&[json])).noting(format!(
        "It assumes {SUPPOSED_SIZE}, ReadWriteOnce and the default class, and the volume \
         starts empty."
    ))
}
