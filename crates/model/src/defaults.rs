//! The values that the API server fills in.

use crate::pod::{DEFAULT_SCHEDULER, Demand};
use crate::{HOSTNAME, Json, Kind, obj, show_amount};

/// The size of a node that states none.
const NODE_SIZE: [(&str, &str); 3] = [("cpu", "4"), ("memory", "8Gi"), ("pods", "110")];

pub(crate) fn apply(kind: Kind, json: &mut Json) {
    match kind {
        Kind::Pod => pod(&mut json["spec"]),
        Kind::Node => node(json),
        Kind::Namespace => {
            json.at_mut("metadata.labels")["kubernetes.io/metadata.name"] =
                json.at("metadata.name").clone();
            json.set_default("spec.finalizers", Json::list(["kubernetes"]));
            json.set_default("status.phase", "Active");
        }
        Kind::PriorityClass => {
            json.set_default("value", 0);
            json.set_default("preemptionPolicy", "PreemptLowerPriority");
        }
        Kind::StorageClass => {
            json.set_default("reclaimPolicy", "Delete");
            json.set_default("volumeBindingMode", "Immediate");
        }
        Kind::PersistentVolume => {
            json.set_default("spec.persistentVolumeReclaimPolicy", "Retain");
            json.set_default("spec.volumeMode", "Filesystem");
            json.set_default("status.phase", "Available");
        }
        Kind::PersistentVolumeClaim => {
            json.set_default("spec.volumeMode", "Filesystem");
            json.set_default("status.phase", "Pending");
        }
        Kind::Service => {
            json.set_default("spec.type", "ClusterIP");
            json.set_default("spec.sessionAffinity", "None");
            for port in json["spec"].each_mut("ports") {
                port.set_default("protocol", "TCP");
                port.set_default("targetPort", port["port"].clone());
            }
        }
        Kind::LimitRange => json["spec"].each_mut("limits").iter_mut().for_each(limit),
        _ if kind.is_workload() => workload(kind, json),
        _ => {}
    }
}

/// Copies the entries of the map at `from` that the map at `to` lacks.
fn fill(json: &mut Json, to: &str, from: &str) {
    let mut filled = json.at(from).clone();
    filled.extend(json.at(to));
    if !filled.is_empty() {
        json.set(to, filled);
    }
}

fn limit(item: &mut Json) {
    if item["type"].text() == "Container" {
        fill(item, "default", "max");
        fill(item, "defaultRequest", "default");
        fill(item, "defaultRequest", "min");
    }
}

fn node(json: &mut Json) {
    if !json.at("metadata.labels").has(HOSTNAME) {
        let name = json.at("metadata.name").name();
        let short: String = name.chars().take(63).collect();
        json.at_mut("metadata.labels")[HOSTNAME] = short.trim_end_matches(['-', '.']).into();
    }
    json.set_default("spec", obj! {});
    let status = &mut json["status"];
    fill(status, "capacity", "allocatable");
    for (resource, amount) in NODE_SIZE {
        status["capacity"].set_default(resource, amount);
    }
    fill(status, "allocatable", "capacity");
    if !status["conditions"].items().iter().any(|condition| condition["type"].text() == "Ready") {
        status["conditions"].items_mut().push(obj! {"type" => "Ready", "status" => "True"});
    }
}

fn pod_spec(spec: &mut Json) {
    spec.set_default("dnsPolicy", "ClusterFirst");
    spec.set_default("restartPolicy", "Always");
    spec.set_default("schedulerName", DEFAULT_SCHEDULER);
    spec.set_default("securityContext", obj! {});
    spec.set_default("terminationGracePeriodSeconds", 30);
    for list in ["initContainers", "containers"] {
        for container in spec.each_mut(list) {
            let image = container["image"].text();
            let is_pinned = image.rfind(':') > image.rfind('/') && !image.ends_with(":latest");
            container
                .set_default("imagePullPolicy", if is_pinned { "IfNotPresent" } else { "Always" });
            container.set_default("resources", obj! {});
            container.set_default("terminationMessagePath", "/dev/termination-log");
            container.set_default("terminationMessagePolicy", "File");
            container.each_mut("ports").iter_mut().for_each(|p| p.set_default("protocol", "TCP"));
        }
    }
}

/// What a pod gets beyond its template's defaults.
fn pod(spec: &mut Json) {
    pod_spec(spec);
    spec.set_default("enableServiceLinks", true);
    let on_host_network = spec["hostNetwork"].is_true();
    for list in ["initContainers", "containers"] {
        for container in spec.each_mut(list) {
            fill(container, "resources.requests", "resources.limits");
            for port in container.each_mut("ports").iter_mut().filter(|_| on_host_network) {
                port.set_default("hostPort", port["containerPort"].clone());
            }
        }
    }
    if !spec.at("resources.limits").is_empty() {
        let containers = Demand::of_containers(spec, "requests", &[]);
        for (name, amount) in
            containers.iter().filter(|(name, _)| matches!(*name, "cpu" | "memory"))
        {
            spec.at_mut("resources.requests").set_default(name, show_amount(name, amount));
        }
        fill(spec, "resources.requests", "resources.limits");
    }
}

fn workload(kind: Kind, json: &mut Json) {
    if json.at(kind.template_path()).has("spec") {
        pod_spec(&mut json.at_mut(kind.template_path())["spec"]);
    }
    let labels = json.at("spec.template.metadata.labels").clone();
    if matches!(kind, Kind::ReplicationController | Kind::DeploymentConfig) {
        if json.at("spec.selector").is_empty() {
            json.set("spec.selector", &labels);
        }
        if kind == Kind::ReplicationController {
            json.set_default("metadata.labels", labels);
        }
    }
    let spec = &mut json["spec"];
    if !matches!(kind, Kind::DaemonSet | Kind::Job | Kind::CronJob) {
        spec.set_default("replicas", 1);
    }
    if (Kind::Deployment..=Kind::DaemonSet).contains(&kind) {
        spec.set_default("revisionHistoryLimit", 10);
    }
    let quarters = || obj! {"maxSurge" => "25%", "maxUnavailable" => "25%"};
    match kind {
        Kind::Deployment => {
            spec.set_default("progressDeadlineSeconds", 600);
            rolling(&mut spec["strategy"], "RollingUpdate", "rollingUpdate", quarters());
        }
        Kind::DeploymentConfig => {
            spec.set_default("triggers", vec![obj! {"type" => "ConfigChange"}]);
            rolling(&mut spec["strategy"], "Rolling", "rollingParams", quarters());
        }
        Kind::DaemonSet => {
            let surges = spec.at("updateStrategy.rollingUpdate").has("maxSurge")
                && spec.at("updateStrategy.rollingUpdate.maxSurge").int() != Some(0);
            let pace = obj! {"maxSurge" => 0, "maxUnavailable" => i64::from(!surges)};
            rolling(&mut spec["updateStrategy"], "RollingUpdate", "rollingUpdate", pace);
        }
        Kind::StatefulSet => {
            spec.set_default("podManagementPolicy", "OrderedReady");
            spec.set_default("persistentVolumeClaimRetentionPolicy.whenDeleted", "Retain");
            spec.set_default("persistentVolumeClaimRetentionPolicy.whenScaled", "Retain");
            let pace = obj! {"partition" => 0};
            rolling(&mut spec["updateStrategy"], "RollingUpdate", "rollingUpdate", pace);
        }
        Kind::Job => {
            if !spec.has("parallelism") {
                spec.set_default("completions", 1);
            }
            spec.set_default("parallelism", 1);
            spec.set_default("backoffLimit", 6);
            spec.set_default("completionMode", "NonIndexed");
            spec.set_default("manualSelector", false);
            spec.set_default("podReplacementPolicy", "TerminatingOrFailed");
            spec.set_default("suspend", false);
        }
        Kind::CronJob => {
            spec.set_default("concurrencyPolicy", "Allow");
            spec.set_default("failedJobsHistoryLimit", 1);
            spec.set_default("successfulJobsHistoryLimit", 3);
            spec.set_default("suspend", false);
        }
        _ => {}
    }
}

fn rolling(strategy: &mut Json, rolling_type: &str, field: &str, mut pace: Json) {
    strategy.set_default("type", rolling_type);
    if strategy["type"].text() == rolling_type {
        pace.extend(&strategy[field]);
        strategy.set(field, pace);
    }
}
