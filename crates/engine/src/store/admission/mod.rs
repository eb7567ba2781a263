//! The API server's admission plugins, as far as they change or refuse what gets placed.

mod classes;
mod denial;
mod lifecycle;
mod limit_range;
mod node_selector;
mod pod_defaults;
mod pod_security;
mod quota;
mod tolerations;
mod veto;

use std::sync::Arc;

pub use denial::{
    Denial, LimitBreach, LimitFinding, LimitRule, QuotaExcess, SelectorSource, UnstatedAmount,
};
pub use pod_security::{SecurityCheck, Violation, harden};
use podyard_model::kinds::veto::Operation;
use podyard_model::pod::{PodSpec, Template};
use podyard_model::{Json, Key, Kind, Labels, Name, Ref, obj};
pub use veto::Vetoed;

use super::Templates;
use crate::{ApiError, Cluster, Object, Pod};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Arrival {
    New,
    /// It comes with a status, so some API server has admitted it. Gaps are filled, and nothing is
    /// refused.
    Recorded,
}

/// The kinds that admission reads before it lets a pod in.
const ADMISSION_KINDS: [Kind; 7] = [
    Kind::Namespace,
    Kind::Scheduler,
    Kind::PriorityClass,
    Kind::RuntimeClass,
    Kind::LimitRange,
    Kind::ResourceQuota,
    Kind::Veto,
];

/// Whether admission might answer otherwise once an object of this kind has changed.
pub(crate) fn bears_on_admission(kind: Kind) -> bool {
    ADMISSION_KINDS.contains(&kind)
}

/// Turns a pod's namespace, labels, annotations and spec into what would be stored.
///
/// `prefix` is given if the pod's name was generated. That happens between the plugins that change
/// a pod and those that check it, so a refusal by the former does not have the name yet.
pub(super) fn admit_pod(
    cluster: &Cluster,
    key: &Key,
    prefix: Option<&str>,
    mut pod: Json,
    arrival: Arrival,
    known: &mut Templates,
) -> Result<Arc<Template>, ApiError> {
    let labels = pod.at("metadata.labels").clone();
    if arrival == Arrival::New {
        mutate_pod(cluster, &key.namespace, &mut pod["spec"]).map_err(|denial| {
            let name = match prefix {
                Some(_) if matches!(denial, Denial::NodeSelectorConflict(_)) => "",
                Some(prefix) => prefix,
                None => &key.name,
            };
            ApiError::forbidden(Kind::Pod, name, denial)
        })?;
        pod_defaults::copy_unconfined_app_armor(&mut pod, cluster.release());
    } else {
        _ = classes::priority(cluster, &mut pod["spec"], arrival);
        _ = classes::runtime(cluster, &mut pod["spec"], arrival);
        pod_defaults::tolerate_failed_nodes(&mut pod["spec"]);
    }
    pod_defaults::resolve_label_keys(&mut pod["spec"], &labels, cluster.release());
    let invalid = |cause| ApiError::invalid(Kind::Pod, &key.name, cause);
    let template = known.parse(&pod, cluster.release()).map_err(invalid)?;
    if arrival == Arrival::New {
        template.spec.check_in(cluster.release()).map_err(|cause| invalid(cause.within("spec")))?;
        check_pod(cluster, key, &template)
            .map_err(|denial| ApiError::forbidden(Kind::Pod, &key.name, denial))?;
    }
    Ok(template)
}

/// In upstream's order of plugins, as is the next function.
fn mutate_pod(cluster: &Cluster, namespace: &str, spec: &mut Json) -> Result<(), Denial> {
    limit_range::fill_in(cluster, namespace, spec);
    node_selector::merge(cluster, namespace, spec)?;
    classes::priority(cluster, spec, Arrival::New)?;
    pod_defaults::tolerate_failed_nodes(spec);
    tolerations::add_defaults(cluster, namespace, spec);
    tolerations::check(cluster, namespace, spec)?;
    classes::runtime(cluster, spec, Arrival::New)
}

fn check_pod(cluster: &Cluster, key: &Key, pod: &Template) -> Result<(), Denial> {
    limit_range::check_pod(cluster, &key.namespace, &pod.spec)?;
    pod_security::check(cluster, &key.namespace, pod)?;
    // A RuntimeClass may have added some since the first look.
    tolerations::check(cluster, &key.namespace, &pod.spec.json)?;
    classes::check_overhead(cluster, &pod.spec.json)?;
    check_vetoes(cluster, &Ref { kind: Kind::Pod, key: key.clone() }, &pod.labels)
}

fn check_vetoes(cluster: &Cluster, id: &Ref, labels: &Labels) -> Result<(), Denial> {
    match cluster.veto(Operation::Create, id, labels) {
        Some(vetoed) => Err(Denial::Vetoed(vetoed)),
        None => Ok(()),
    }
}

/// Checks a client's new version of a pod.
pub(super) fn check_pod_change(cluster: &Cluster, old: &Pod, new: &Template) -> Result<(), Denial> {
    tolerations::check(cluster, &old.key.namespace, &new.spec.json)?;
    if pod_security::changes_an_image(&old.spec().json, &new.spec.json) {
        pod_security::check(cluster, &old.key.namespace, new)?;
    }
    Ok(())
}

/// The checks whose answer differs between pods of one template.
pub(super) fn admit_instance(
    cluster: &Cluster,
    key: &Key,
    spec: &PodSpec,
    node: Option<&Name>,
) -> Result<(), ApiError> {
    let forbidden = |denial| ApiError::forbidden(Kind::Pod, &key.name, denial);
    cluster.check_namespace_stays(&key.namespace).map_err(forbidden)?;
    if let Some(node) = node {
        node_selector::check_node(cluster, &key.namespace, node).map_err(forbidden)?;
    }
    quota::check_pod(cluster, &key.namespace, spec).map_err(forbidden)
}

/// Admits anything but a pod.
pub(super) fn admit_object(cluster: &Cluster, id: &Ref, json: &mut Json) -> Result<(), ApiError> {
    if id.kind == Kind::PersistentVolumeClaim {
        classes::storage(cluster, json);
    }
    if id.kind == Kind::Job {
        select_own_pods(&id.key.name, json);
    }
    // What a dump holds was admitted, even if its quota has shrunk since.
    let has_status = match id.kind {
        Kind::PersistentVolumeClaim => json.at("status.phase").text() != "Pending",
        _ => !json["status"].is_empty(),
    };
    if has_status || json["metadata"].has("resourceVersion") {
        return Ok(());
    }
    check_object(cluster, id, json)
        .map_err(|denial| ApiError::forbidden(id.kind, &id.key.name, denial))
}

fn check_object(cluster: &Cluster, id: &Ref, json: &Json) -> Result<(), Denial> {
    cluster.check_namespace_stays(&id.key.namespace)?;
    if id.kind == Kind::PriorityClass {
        classes::check_only_default(cluster, json)?;
    }
    if id.kind == Kind::PersistentVolumeClaim {
        limit_range::check_claim(cluster, &id.key.namespace, json)?;
    }
    check_vetoes(cluster, id, &Labels::of(json.at("metadata.labels")))?;
    quota::check_object(cluster, id, None, json)
}

/// Checks a client's new version of anything but a pod.
pub(super) fn check_change(cluster: &Cluster, old: &Object, new: &Json) -> Result<(), Denial> {
    if old.id.kind == Kind::PersistentVolumeClaim && !old.is_terminating() {
        limit_range::check_claim(cluster, &old.id.key.namespace, new)?;
        classes::check_expansion(cluster, old, new)?;
    }
    quota::check_object(cluster, &old.id, Some(old), new)
}

/// Gives a Job with no selector one that only its own pods match.
fn select_own_pods(name: &str, job: &mut Json) {
    if job.at("spec.manualSelector").is_true() || job["spec"].has("selector") {
        return;
    }
    let uid = job.at("metadata.uid").clone();
    let labels = job.at_mut("spec.template.metadata.labels");
    for prefix in ["", "batch.kubernetes.io/"] {
        labels[format!("{prefix}controller-uid").as_str()] = uid.clone();
        labels[format!("{prefix}job-name").as_str()] = name.into();
    }
    let labels = labels.clone();
    job.set_default("metadata.labels", labels);
    job.set("spec.selector.matchLabels", obj! {"batch.kubernetes.io/controller-uid" => uid});
}
