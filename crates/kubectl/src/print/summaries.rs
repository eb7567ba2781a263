//! Cells that sum up a whole object, such as a node's status or a Job's completions.

use podyard_model::{Json, Millis, Order};

use super::fill::{fill, filled};
use super::forms::join;
use super::pod_row;
use super::time::{human_duration, moment};

pub fn show(form: &str, object: &Json, now: Millis) -> String {
    match form {
        "pod-ready" => pod_row::ready(object),
        "pod-status" => pod_row::status(object),
        "pod-restarts" => pod_row::restarts(object, now),
        "pod-gates" => pod_row::gates(object),
        "node-status" => node_status(object),
        "roles" => roles(object),
        "internal-ip" => address(object, "InternalIP"),
        "external-ip" => address(object, "ExternalIP"),
        "job-status" => job_status(object).into(),
        "completions" => completions(object),
        "job-duration" => {
            let end = moment(object.at("status.completionTime")).unwrap_or(now);
            let start = moment(object.at("status.startTime"));
            start.map(|start| human_duration(end - start)).unwrap_or_default()
        }
        "quota-requests" => quota_use(object, false),
        "quota-limits" => quota_use(object, true),
        "phase" if object["metadata"].has("deletionTimestamp") => "Terminating".into(),
        "phase" => filled("{status.phase}", object),
        "default-class" if is_default_class(object) => " (default)".into(),
        "is-default-class" if is_default_class(object) => "Yes".into(),
        "service-ports" => join(object.at("spec.ports").items(), ",", |port| {
            ["{port}", "?:{nodePort}", "/{protocol|TCP}"].map(|part| filled(part, port)).concat()
        }),
        "triggers" => join(object.at("spec.triggers").items(), ",", |trigger| {
            trigger["type"].text().trim_end_matches("Change").to_lowercase()
        }),
        "event-age" => {
            let repeated = object["count"].int() > Some(1);
            let mut text = String::new();
            let span = "{age:lastTimestamp} (x{count} over {age:firstTimestamp})";
            fill(&mut text, if repeated { span } else { "{age:lastTimestamp}" }, object, now);
            text
        }
        "first-line" => {
            let text = object.text().trim();
            text.split_once('\n').map_or(text.into(), |(first, _)| format!("{first}..."))
        }
        _ => String::new(),
    }
}

/// The condition of this type, or null.
pub fn condition(object: &Json, name: &str) -> Json {
    let conditions = object.at("status.conditions").items();
    conditions.iter().find(|found| found["type"].text().eq_ignore_ascii_case(name)).into()
}

pub fn holds(object: &Json, name: &str) -> bool {
    condition(object, name)["status"].text() == "True"
}

fn node_status(node: &Json) -> String {
    let readiness = match condition(node, "Ready")["status"].text() {
        "" => "Unknown",
        "True" => "Ready",
        _ => "NotReady",
    };
    let cordon = if node.at("spec.unschedulable").is_true() { ",SchedulingDisabled" } else { "" };
    [readiness, cordon].concat()
}

fn roles(node: &Json) -> String {
    let labels = node.at("metadata.labels");
    let keys = labels.entries().iter();
    let named = keys.filter_map(|(key, _)| key.strip_prefix("node-role.kubernetes.io/"));
    let mut roles: Vec<&str> = named.chain(labels["kubernetes.io/role"].as_str()).collect();
    roles.order();
    roles.dedup();
    roles.join(",")
}

fn address(node: &Json, kind: &str) -> String {
    let found =
        node.at("status.addresses").items().iter().find(|entry| entry["type"].text() == kind);
    filled("{address}", &found.into())
}

fn job_status(job: &Json) -> &'static str {
    let first = |names: &[&'static str]| names.iter().copied().find(|name| holds(job, name));
    let leaving = job["metadata"].has("deletionTimestamp").then_some("Terminating");
    let ending = || first(&["Suspended", "FailureTarget", "SuccessCriteriaMet"]);
    first(&["Complete", "Failed"]).or(leaving).or_else(ending).unwrap_or("Running")
}

fn completions(job: &Json) -> String {
    let pool = !job["spec"].has("completions") && job.at("spec.parallelism").int() > Some(1);
    let width = if pool { filled(" of {spec.parallelism}", job) } else { String::new() };
    filled("{status.succeeded|0}/{spec.completions|1}", job) + &width
}

fn quota_use(quota: &Json, limits: bool) -> String {
    let status = &quota["status"];
    let chosen =
        status["hard"].entries().iter().filter(|(name, _)| name.starts_with("limits.") == limits);
    let shown = chosen.map(|(name, hard)| {
        format!("{name}: {}/{}", filled("{|0}", &status["used"][name]), hard.text())
    });
    shown.collect::<Vec<_>>().join(", ")
}

fn is_default_class(class: &Json) -> bool {
    let annotations = class.at("metadata.annotations");
    [
        "storageclass.kubernetes.io/is-default-class",
        "storageclass.beta.kubernetes.io/is-default-class",
    ]
    .iter()
    .any(|key| annotations[key].text() == "true")
}
