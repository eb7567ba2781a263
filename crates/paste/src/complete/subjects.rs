//! Finds the pod that a message or a fragment is about, and supposes one if the text has none.

use podyard_explain::recorded::{self, Comparison};
use podyard_model::clock::SECOND;
use podyard_model::{Json, Kind, Selector, obj};

use super::scene::{Id, Scene};
use super::{families, labels};
use crate::reports::{Report, Subject, Trouble};
use crate::thing::{Aspect, Source, Thing};

pub(super) const SUPPOSED_POD: &str = "supposed-pod";

/// The pod of this name, which the text may have only in a message.
pub(super) fn pod_named(scene: &mut Scene, subject: &Subject) -> Id {
    let known = scene.find(Kind::Pod, subject.namespace.as_deref(), &subject.name);
    known.unwrap_or_else(|| {
        let pod = scene.need(Kind::Pod, subject.namespace.as_deref(), &subject.name);
        scene[pod].source = Source::Output;
        families::adopt(scene, pod);
        pod
    })
}

/// For a text that has nodes, and its Pending pod only in prose.
pub(super) fn suppose_plain_pod(scene: &mut Scene) {
    if scene.ids_where(&|it| it.kind.runs_pods()).is_empty() {
        scene.need(Kind::Pod, None, SUPPOSED_POD);
        scene.suppose("The text speaks of a Pending pod, so one with no rules is tried.");
    }
}

pub(super) fn tell_evicted(reports: &[Report], scene: &mut Scene) {
    let evicted = scene.ids_where(&|pod| pod.json.at("status.reason").text() == "Evicted");
    let mut messages = reports.iter().filter_map(|report| match &report.trouble {
        Trouble::Evicted(message) => Some((message, report.subject.as_ref())),
        _ => None,
    });
    let Some((message, subject)) = messages.next() else { return };
    for pod in evicted.iter().copied() {
        scene[pod].json.set_default("status.message", message);
    }
    if evicted.is_empty() {
        let pod = match subject.filter(|subject| subject.kind == Kind::Pod) {
            Some(subject) => pod_named(scene, subject),
            None => scene.need(Kind::Pod, None, SUPPOSED_POD),
        };
        scene[pod]
            .json
            .set("status", obj! {"phase" => "Failed", "reason" => "Evicted", "message" => message});
    }
}

/// Events are in order of time, so of a pod's messages the last counts.
pub(super) fn tell_unschedulable(reports: &[Report], scene: &mut Scene) {
    const MOST_CLAUSES: usize = 50;
    let mut unclaimed = None;
    let mut clauses: Vec<&str> = Vec::new();
    for Report { trouble, subject, .. } in reports {
        match (trouble, subject) {
            (Trouble::Unschedulable(message), Some(subject)) if subject.kind == Kind::Pod => {
                let pod = pod_named(scene, subject);
                // A pod that has a node since has left the message behind.
                if scene[pod].node().is_none() && matches!(scene[pod].phase(), "" | "Pending") {
                    scene[pod].set_unschedulable(Some(message));
                }
            }
            (Trouble::Unschedulable(message), _) => {
                unclaimed = Some((message.clone(), subject.as_ref()))
            }
            (Trouble::Clause(clause), _)
                if clauses.len() < MOST_CLAUSES && !clauses.contains(&clause.as_str()) =>
            {
                clauses.push(clause)
            }
            _ => {}
        }
    }
    let is_told = scene.all().any(|(_, pod)| pod.refusal().is_some());
    let has_whole =
        reports.iter().any(|report| matches!(report.trouble, Trouble::Unschedulable(_)));
    if !is_told && !has_whole && !clauses.is_empty() {
        unclaimed = Some((format!("{}.", clauses.join(", ")), None));
    }
    if let Some((message, subject)) = unclaimed {
        for pod in pods_for(&message, subject, is_told, scene) {
            scene[pod].set_unschedulable(Some(&message));
        }
    }
    tell_siblings(scene);
}

/// The Pending siblings of a pod with a message wait for the same reason.
fn tell_siblings(scene: &mut Scene) {
    const MOST_TOLD: usize = 50;
    for pod in scene.ids_where(&|pod| pod.refusal().is_some()).into_iter().take(MOST_TOLD) {
        let message = scene[pod].refusal();
        for sibling in families::siblings(scene, pod) {
            if scene[sibling].is_unschedulable() && scene[sibling].refusal().is_none() {
                scene[sibling].set_unschedulable(message.as_deref());
            }
        }
    }
}

/// The pods for a message that names none.
fn pods_for(message: &str, subject: Option<&Subject>, is_told: bool, scene: &mut Scene) -> Vec<Id> {
    let waiting = scene.ids_where(&|pod| pod.is_unschedulable() && pod.refusal().is_none());
    // Prose often quotes the message that a description has.
    if is_told || !waiting.is_empty() {
        return waiting;
    }
    let is_new_pod =
        |it: &Thing| it.kind == Kind::Pod && it.phase().is_empty() && it.node().is_none();
    if let Some(pod) = scene.ids_where(&is_new_pod).last() {
        return vec![*pod];
    }
    if comes_about_by_itself(message, scene) {
        return Vec::new();
    }
    let named = subject.and_then(|it| scene.find(it.kind, it.namespace.as_deref(), &it.name));
    let workloads = scene.ids_where(&|thing| thing.kind.is_workload() && thing.has_template());
    let pod = match named.filter(|id| scene[*id].kind.is_workload()).or(workloads.first().copied())
    {
        Some(workload) => add_pending_member(scene, workload),
        None => scene.need(Kind::Pod, None, SUPPOSED_POD),
    };
    vec![pod]
}

fn add_pending_member(scene: &mut Scene, workload: Id) -> Id {
    let family = scene[workload].id();
    let members = scene.ids_where(&|pod| pod.family.as_ref() == Some(&family));
    let is_full = scene[workload].json.at("spec.replicas").as_usize().unwrap_or(1) <= members.len();
    let running =
        members.first().filter(|_| !is_full).map(|pod| families::revision_of(&scene[*pod]));
    families::add_member(scene, &family, running.as_deref().unwrap_or(families::CURRENT), 0)
}

/// Whether the manifests and nodes of the text give this message as they are.
fn comes_about_by_itself(message: &str, scene: &Scene) -> bool {
    const WORK: u64 = 10_000_000;
    let Some(mut world) = scene.world() else { return false };
    world.advance(5 * SECOND, WORK);
    let agrees = |decision| {
        recorded::compare(message, &decision, world.cluster().node_count()) == Comparison::Agrees
    };
    world.cluster().unscheduled_pods().take(10).filter_map(|pod| world.explain(pod)).any(agrees)
}

/// A fragment is of the pod in trouble, unless the text has more of that. Beside a whole object it
/// is more likely somebody's proposal.
pub(super) fn apply_fragments(fragments: &[Json], scene: &mut Scene) {
    let Some(whole) = joined(fragments) else { return };
    let mut pods = scene.ids_where(&Thing::is_unschedulable);
    pods.extend(scene.ids_where(&|it| it.kind == Kind::Pod && it.source == Source::Output));
    let has_workload = scene.all().any(|(_, it)| it.kind.runs_pods() && it.is_manifest());
    match pods.first().copied() {
        Some(pod) if !scene[pod].knows(Aspect::Rules) => give_to_pod(&whole, pod, scene),
        Some(pod) if !scene[pod].knows(Aspect::Affinity) && whole["spec"].has("affinity") => {
            families::edit_specs(scene, pod, &|spec| {
                spec.set("affinity", whole.at("spec.affinity"))
            });
        }
        None if !has_workload => make_workload(&whole, scene),
        _ => scene.suppose("A part of a pod's spec is left out, since the text has a whole one."),
    }
}

/// With the labels that its own rules select, which are mostly meant for itself.
fn joined(fragments: &[Json]) -> Option<Json> {
    let mut whole = fragments.first()?.clone();
    for fragment in fragments {
        for (field, value) in fragment["spec"].entries() {
            whole["spec"].set_default(field, value);
        }
    }
    let spread = whole.at("spec.topologySpreadConstraints").items();
    let apart = whole
        .at("spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution")
        .items();
    let own: Vec<Selector> = spread
        .iter()
        .chain(apart)
        .filter_map(|it| Selector::parse(&it["labelSelector"]).ok())
        .collect();
    for selector in own {
        labels::satisfy(whole.at_mut("metadata.labels"), selector.requirements());
    }
    Some(whole)
}

fn give_to_pod(whole: &Json, pod: Id, scene: &mut Scene) {
    families::edit_specs(scene, pod, &|spec| spec.extend(&whole["spec"]));
    for sibling in families::siblings(scene, pod) {
        scene[sibling].json.at_mut("metadata.labels").extend(whole.at("metadata.labels"));
    }
    scene.suppose(format!("A part of a pod's spec is taken to be of {}.", scene[pod].name()));
}

fn make_workload(whole: &Json, scene: &mut Scene) {
    const NAME: &str = "pasted";
    const ENOUGH_TO_SPREAD: i64 = 3;
    let is_about_siblings =
        whole["spec"].has("topologySpreadConstraints") || whole["spec"].has("affinity");
    let replicas =
        whole["replicas"].int().unwrap_or(if is_about_siblings { ENOUGH_TO_SPREAD } else { 1 });
    let workload = scene.need(Kind::Deployment, None, NAME);
    let metadata = obj! {"labels" => whole.at("metadata.labels").clone().or_null()};
    let template = obj! {"metadata" => metadata, "spec" => &whole["spec"]};
    scene[workload].json.set("spec", obj! {"replicas" => replicas, "template" => template});
    scene.suppose(format!("A part of a pod's spec has become the Deployment {NAME}."));
}
