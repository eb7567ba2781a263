//! Absent from a paste is not absent from the cluster: supposes the claims, volumes and classes that
//! pods name.

use podyard_explain::recorded::{Message, Obstacle};
use podyard_model::{Json, Kind, Name, SortedMap, SortedSet, obj};

use super::families;
use super::scene::{Id, Scene};
use super::subjects::SUPPOSED_POD;
use super::validity::ANYWHERE;
use crate::reports::{Report, Trouble};
use crate::thing::{Aspect, Thing};

const NO_PROVISIONER: &str = "kubernetes.io/no-provisioner";
const WAITS: &str = "WaitForFirstConsumer";
const SUPPOSED_VOLUME: &str = "supposed-volume";
/// A Deployment's pods share their volumes, so each one that is supposed is added to them all.
const MOST_SUPPOSED_VOLUMES: usize = 8;
/// For each pod that names no claim.
const MOST_CLAIMS_SEARCHED: usize = 1000;
const OF_VOLUMES: [Obstacle; 4] = [
    Obstacle::ClaimUnbound,
    Obstacle::NoVolumeToBind,
    Obstacle::VolumeElsewhere,
    Obstacle::VolumeCount,
];

pub(super) fn suppose(reports: &[Report], scene: &mut Scene) {
    let mut shown = scene.ids(Kind::PersistentVolumeClaim);
    shown.truncate(MOST_CLAIMS_SEARCHED);
    for pod in scene.ids_where(&|pod| pod.refusal().is_some()) {
        follow_message(pod, &shown, scene);
    }
    give_a_waiting_claim_a_user(scene);
    let volumes = volumes_by_claim(scene);
    for user in scene.ids_where(&|thing| thing.kind.runs_pods()) {
        suppose_classes_of_pod(user, scene);
        let message = Message::read(&scene[user].refusal().unwrap_or_default());
        let mut claims = claims_of(&scene[user]);
        claims.retain(|claim| !message.has(&Obstacle::ClaimMissing(claim.clone())));
        for claim in claims {
            suppose_bound(user, &claim, &volumes, scene);
        }
    }
    let is_reported = |trouble: &Trouble| reports.iter().any(|report| report.trouble == *trouble);
    let mut troubles = vec![Trouble::ClassMissing, Trouble::AwaitsConsumer];
    troubles.retain(is_reported);
    for claim in scene.ids(Kind::PersistentVolumeClaim) {
        suppose_backing(claim, &troubles, scene);
    }
}

pub(super) fn claims_of(user: &Thing) -> Vec<Name> {
    let volumes = user.pod_spec()["volumes"].items().iter();
    volumes.filter_map(|volume| volume.at("persistentVolumeClaim.claimName").some_name()).collect()
}

pub(super) fn mount(scene: &mut Scene, pod: Id, claim: &str) {
    let Some(name) = free_volume_name(&scene[pod]) else { return };
    let volume = obj! {"name" => name, "persistentVolumeClaim" => obj! {"claimName" => claim}};
    let is_shared =
        scene[pod].family.as_ref().is_some_and(|family| family.kind == Kind::Deployment);
    if is_shared {
        families::edit_specs(scene, pod, &|spec| spec["volumes"].items_mut().push(volume.clone()));
    } else {
        scene[pod].push("spec.volumes", volume);
    }
}

fn free_volume_name(pod: &Thing) -> Option<String> {
    let volumes = pod.pod_spec()["volumes"].items().iter();
    match volumes.filter(|volume| volume["name"].text().starts_with(SUPPOSED_VOLUME)).count() {
        0 => Some(SUPPOSED_VOLUME.into()),
        MOST_SUPPOSED_VOLUMES.. => None,
        count => Some(format!("{SUPPOSED_VOLUME}-{}", count + 1)),
    }
}

/// Gives the pod the claim that its message is about. `shown` are the claims of the text.
fn follow_message(pod: Id, shown: &[Id], scene: &mut Scene) {
    let message = Message::read(&scene[pod].refusal().unwrap_or_default());
    let mut own = claims_of(&scene[pod]);
    for clause in &message.clauses {
        if let Obstacle::ClaimMissing(claim) = &clause.obstacle
            && !own.contains(claim)
        {
            mount(scene, pod, claim);
        }
    }
    let Some(obstacle) = OF_VOLUMES.iter().find(|obstacle| message.has(obstacle)) else { return };
    let waits = matches!(obstacle, Obstacle::ClaimUnbound | Obstacle::NoVolumeToBind);
    if own.is_empty() && !scene[pod].knows(Aspect::Rules) {
        let mut pasted = shown.to_vec();
        pasted.retain(|id| (scene[*id].phase() != "Bound") == waits);
        let of_this_pod =
            pasted.iter().find(|id| scene[**id].name().ends_with(scene[pod].name().as_str()));
        let name =
            of_this_pod.or(pasted.first()).map_or("supposed-claim".into(), |id| scene[*id].name());
        mount(scene, pod, &name);
        own.push(name);
    }
    let namespace = scene[pod].namespace();
    let find = |scene: &Scene, name: &Name| {
        scene.find(Kind::PersistentVolumeClaim, Some(&namespace), name)
    };
    let is_shown =
        own.iter().filter_map(|name| find(scene, name)).any(|id| scene[id].phase() != "Bound");
    let absent = own.iter().find(|name| find(scene, name).is_none());
    if let Some(name) = absent.filter(|_| waits && !is_shown) {
        let claim = scene.need(Kind::PersistentVolumeClaim, Some(&namespace), name);
        let class =
            if *obstacle == Obstacle::NoVolumeToBind { Some("supposed-class") } else { None };
        scene[claim].json.set("spec.storageClassName", class);
        scene.suppose(format!("The claim {name} is supposed, with nothing that makes its volume."));
    }
    for claim in own.iter().filter_map(|name| find(scene, name)).collect::<Vec<Id>>() {
        if waits && scene[claim].phase() != "Bound" {
            scene[claim].json.set("status.phase", "Pending");
            let mode = if *obstacle == Obstacle::NoVolumeToBind { WAITS } else { "Immediate" };
            scene[claim].totals = obj! {"volumeBindingMode" => mode};
        }
    }
}

/// A claim's trouble shows only in a pod that waits for it.
fn give_a_waiting_claim_a_user(scene: &mut Scene) {
    let waiting =
        scene.ids_where(&|it| it.kind == Kind::PersistentVolumeClaim && it.phase() == "Pending");
    let names: SortedSet<Name> = waiting.iter().map(|id| scene[*id].name()).collect();
    let is_user = |it: &Thing| {
        claims_of(it).iter().any(|claim| names.contains(claim))
            || it.json["spec"].has("volumeClaimTemplates")
    };
    let Some(claim) = waiting.first().copied().filter(|_| !scene.all().any(|(_, it)| is_user(it)))
    else {
        return;
    };
    let name = scene[claim].name();
    let unexplained = scene.ids_where(&|pod| {
        pod.is_unschedulable() && pod.refusal().is_none() && !pod.knows(Aspect::Rules)
    });
    let pod = unexplained.first().copied().unwrap_or_else(|| {
        let user = scene[claim].totals.some_name().unwrap_or(SUPPOSED_POD.into());
        scene.need(Kind::Pod, Some(&scene[claim].namespace()), &user)
    });
    mount(scene, pod, &name);
    scene.suppose(format!("The pod {} is supposed to mount the claim {name}.", scene[pod].name()));
}

fn suppose_classes_of_pod(user: Id, scene: &mut Scene) {
    let spec = scene[user].pod_spec().clone();
    for (kind, field) in
        [(Kind::PriorityClass, "priorityClassName"), (Kind::RuntimeClass, "runtimeClassName")]
    {
        let Some(name) = spec[field].some_name().filter(|name| !name.starts_with("system-")) else {
            continue;
        };
        if scene.find(kind, None, &name).is_none() && scene.missing_class.as_ref() != Some(&name) {
            let class = scene.need(kind, None, &name);
            match kind {
                Kind::PriorityClass => {
                    scene[class].json.set("value", spec["priority"].int().unwrap_or(0))
                }
                _ => scene[class].json.set("handler", "runc"),
            }
            scene.suppose(format!("The {kind} {name} is taken to exist."));
        }
    }
}

/// The first volume that is held for each claim. One whose claim is not shown is under "".
fn volumes_by_claim(scene: &Scene) -> SortedMap<Name, Id> {
    let mut volumes = SortedMap::new();
    for volume in scene.ids(Kind::PersistentVolume).into_iter().rev() {
        let claim = scene[volume].json.at("spec.claimRef.name").name();
        if !claim.is_empty() || scene[volume].phase() != "Available" {
            volumes.insert(claim, volume);
        }
    }
    volumes
}

fn suppose_bound(user: Id, name: &str, volumes: &SortedMap<Name, Id>, scene: &mut Scene) {
    let namespace = scene[user].namespace();
    if scene.find(Kind::PersistentVolumeClaim, Some(&namespace), name).is_some() {
        return;
    }
    let claim = scene.need(Kind::PersistentVolumeClaim, Some(&namespace), name);
    let pasted = volumes.get(name).or(volumes.get("")).map(|id| scene[*id].name());
    let claim = &mut scene[claim].json;
    claim.set(
        "spec.volumeName",
        pasted.unwrap_or_else(|| format!("supposed-{namespace}-{name}").into()),
    );
    claim.set("spec.accessModes", Json::list(["ReadWriteMany"]));
    claim.set("status.phase", "Bound");
    scene.suppose(format!("The claim {name} is taken to exist and to be bound."));
}

/// The volume of a bound claim, or the class of one that is not.
fn suppose_backing(claim: Id, troubles: &[Trouble], scene: &mut Scene) {
    let Thing { json, totals, .. } = scene[claim].clone();
    if let Some(name) =
        json.at("spec.volumeName").some_name().filter(|_| scene[claim].phase() == "Bound")
    {
        let owner = obj! {"namespace" => scene[claim].namespace(), "name" => scene[claim].name()};
        let is_absent = scene.find(Kind::PersistentVolume, None, &name).is_none();
        let volume = scene.need(Kind::PersistentVolume, None, &name);
        let volume = &mut scene[volume].json;
        volume.set_default("spec.claimRef", owner);
        volume.set_default("spec.accessModes", json.at("spec.accessModes"));
        volume.set_default("spec.capacity.storage", json.at("spec.resources.requests.storage"));
        volume.set_default("spec.storageClassName", json.at("spec.storageClassName"));
        volume.set_default("status.phase", "Bound");
        if is_absent {
            volume.set("spec.csi", obj! {"driver" => ANYWHERE, "volumeHandle" => name});
        }
        return;
    }
    let Some(name) = json.at("spec.storageClassName").some_name() else { return };
    if scene[claim].phase() != "Pending"
        || troubles.contains(&Trouble::ClassMissing)
        || scene.find(Kind::StorageClass, None, &name).is_some()
    {
        return;
    }
    let mode = totals["volumeBindingMode"].some_name();
    let works = mode.is_none() && troubles.contains(&Trouble::AwaitsConsumer);
    let class = scene.need(Kind::StorageClass, None, &name);
    scene[class].json.set("provisioner", if works { ANYWHERE } else { NO_PROVISIONER });
    scene[class].json.set("volumeBindingMode", if works { Some(WAITS.into()) } else { mode });
    if !works {
        scene.suppose(format!(
            "The StorageClass {name} is supposed to make no volumes. It may as well be missing, or \
             its driver may not run."
        ));
    }
}
