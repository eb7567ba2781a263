//! Pod. Its view is in [`crate::pod`], since every workload's template shares it.

use std::sync::Arc;

use super::definition::{Definition, Role, Scope, fill};
use crate::pod::{
    CONTAINER_LISTS, Container, DEFAULT_SCHEDULER, Life, Side, Template, is_forbidden_root, peak,
};
use crate::{GUESSED, Invalid, Json, Parsed, Segment, Toleration, nearest, obj, show_amount};

pub(super) const DEFINITION: Definition = Definition {
    api_version: "v1",
    plural: "pods",
    short_names: &["po"],
    scope: Scope::Namespaced,
    role: Role::Pod,
    old_groups: &[],
    convert: None,
    set_defaults: Some(set_defaults),
    notices: Some(notices),
    check_update: Some(check_update),
};

pub(super) fn parse(json: &Json) -> Parsed<Arc<Template>> {
    Template::parse(json).map(Arc::new)
}

/// What both a pod's spec and a template's get.
pub(super) fn set_template_defaults(spec: &mut Json) {
    spec.set_default("dnsPolicy", "ClusterFirst");
    spec.set_default("restartPolicy", "Always");
    spec.set_default("schedulerName", DEFAULT_SCHEDULER);
    spec.set_default("securityContext", obj! {});
    spec.set_default("terminationGracePeriodSeconds", 30);
    for list in CONTAINER_LISTS {
        for container in spec.each_mut(list) {
            set_container_defaults(container);
        }
    }
}

fn set_container_defaults(container: &mut Json) {
    let image = container["image"].text();
    let is_pinned = image.rfind(':') > image.rfind('/') && !image.ends_with(":latest");
    let pull_policy = if is_pinned { "IfNotPresent" } else { "Always" };
    container.set_default("imagePullPolicy", pull_policy);
    container.set_default("resources", obj! {});
    container.set_default("terminationMessagePath", "/dev/termination-log");
    container.set_default("terminationMessagePolicy", "File");
    for port in container.each_mut("ports") {
        port.set_default("protocol", "TCP");
    }
}

fn set_defaults(json: &mut Json) {
    let spec = &mut json["spec"];
    set_template_defaults(spec);
    spec.set_default("enableServiceLinks", true);
    let on_host_network = spec["hostNetwork"].is_true();
    for list in CONTAINER_LISTS {
        for container in spec.each_mut(list) {
            fill(container, "resources.requests", "resources.limits");
            if on_host_network {
                for port in container.each_mut("ports") {
                    port.set_default("hostPort", port["containerPort"].clone());
                }
            }
        }
    }
    if !spec.at("resources.limits").is_empty() {
        set_pod_level_requests(spec);
    }
}

/// A pod with limits of its own requests what its containers do, or else its limits.
fn set_pod_level_requests(spec: &mut Json) {
    let requested = peak(&Container::all_of(spec), Side::Requests, &[]);
    for (name, amount) in requested.iter() {
        if matches!(name, "cpu" | "memory") {
            spec.at_mut("resources.requests").set_default(name, show_amount(name, amount));
        }
    }
    fill(spec, "resources.requests", "resources.limits");
}

/// For a pod or a pod template.
pub(super) fn notices(pod: &Json) -> Vec<Invalid> {
    let mut notices = Vec::from_iter(resize_notice(pod));
    notices.extend(root_notice(&pod["spec"]));
    for (index, toleration) in pod.at("spec.tolerations").items().iter().enumerate() {
        if Toleration::is_numeric(toleration) {
            let operator = &toleration["operator"];
            let why = format!(
                "the operator {operator} needs a feature gate that is off by default, so this \
                 tolerates nothing"
            );
            let notice = Invalid::new(why).within("operator").under(Segment::Index(index));
            notices.push(notice.within("spec.tolerations"));
        }
    }
    for (key, _) in pod.at("metadata.annotations").entries() {
        let is_known = key == GUESSED || Life::ANNOTATIONS.contains(&key.as_str());
        if key.starts_with("podyard/") && !is_known {
            let notice = unknown_annotation(key).under(Segment::Key(key.clone()));
            notices.push(notice.within("metadata.annotations"));
        }
    }
    notices
}

fn root_notice(spec: &Json) -> Option<Invalid> {
    let place = spec["containers"].items().iter().position(|it| is_forbidden_root(it, spec))?;
    let why = "it has runAsNonRoot and runAsUser: 0, so a real kubelet never starts it";
    Some(Invalid::new(why).under(Segment::Index(place)).within("spec.containers"))
}

fn resize_notice(pod: &Json) -> Option<Invalid> {
    const RESIZING: [&str; 2] = ["PodResizeInProgress", "PodResizePending"];
    let conditions = pod.at("status.conditions").items();
    let is_resizing = pod["status"].has("resize")
        || conditions.iter().any(|condition| RESIZING.contains(&condition["type"].text()));
    let why = "resizing in place is not modelled, so the pod holds what its spec requests";
    is_resizing.then(|| Invalid::new(why).within("status"))
}

fn unknown_annotation(key: &str) -> Invalid {
    Invalid::new(match nearest(key, Life::ANNOTATIONS) {
        Some(near) => format!("unknown annotation is ignored; did you mean \"{near}\"?"),
        None => "unknown annotation is ignored".into(),
    })
}

fn check_update(old: &Json, new: &Json) -> Parsed<()> {
    check_pod_update(&old["spec"], &new["spec"], false)
}

/// Checks a change from one pod spec to another. `moves` says that the pod's node changes, for
/// a caller that keeps `nodeName` apart from the spec.
pub fn check_pod_update(old: &Json, new: &Json, moves: bool) -> Parsed<()> {
    let kept: Vec<Json> = new["tolerations"].items().iter().map(without_seconds).collect();
    for toleration in old["tolerations"].items() {
        if !kept.contains(&without_seconds(toleration)) {
            let why = "existing toleration can not be modified except its tolerationSeconds";
            return Err(Invalid::forbidden(why).within("spec.tolerations"));
        }
    }
    let old_gates = old["schedulingGates"].items();
    let mut gates = new["schedulingGates"].items().iter().enumerate();
    if let Some((index, gate)) = gates.find(|(_, gate)| !old_gates.contains(gate)) {
        let name = gate["name"].text();
        let why = format!("only deletion is allowed, but found new scheduling gate '{name}'");
        let refusal = Invalid::forbidden(&why).within("name").under(Segment::Index(index));
        return Err(refusal.within("spec.schedulingGates"));
    }
    let is_gated = !old_gates.is_empty();
    if moves || fixed_part(old, is_gated) != fixed_part(new, is_gated) {
        let why = "pod updates may not change fields other than `spec.containers[*].image`,\
            `spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only \
            additions to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to \
            be set to 1 if it was previously negative)";
        return Err(Invalid::forbidden(why).within("spec"));
    }
    Ok(())
}

fn without_seconds(toleration: &Json) -> Json {
    let mut toleration = toleration.clone();
    toleration.remove("tolerationSeconds");
    toleration
}

/// A spec without the fields that an update may change.
fn fixed_part(spec: &Json, is_gated: bool) -> Json {
    let mut spec = spec.clone();
    spec.remove("tolerations");
    spec.remove("schedulingGates");
    spec.remove("activeDeadlineSeconds");
    spec.remove("terminationGracePeriodSeconds");
    if is_gated {
        spec.remove("nodeSelector");
        spec.remove("affinity");
    }
    for list in CONTAINER_LISTS {
        for container in spec.each_mut(list) {
            container.remove("image");
        }
    }
    spec
}
