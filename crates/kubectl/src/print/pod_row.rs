//! The cells that sum up a pod, worked out from its status as the API server does.

use podyard_model::{Json, Millis};

use super::fill::filled;
use super::summaries::{condition, holds};
use super::time::{human_duration, moment};

fn is_sidecar(pod: &Json, name: &Json) -> bool {
    let mut init = pod.at("spec.initContainers").items().iter();
    init.any(|container| {
        container["name"] == *name && container["restartPolicy"].text() == "Always"
    })
}

/// The statuses of the containers that run for as long as the pod does.
fn lasting(pod: &Json) -> impl Iterator<Item = &Json> {
    let sidecars = pod
        .at("status.initContainerStatuses")
        .items()
        .iter()
        .filter(|status| is_sidecar(pod, &status["name"]));
    sidecars.chain(pod.at("status.containerStatuses").items())
}

pub fn ready(pod: &Json) -> String {
    let sidecars = pod
        .at("spec.initContainers")
        .items()
        .iter()
        .filter(|container| is_sidecar(pod, &container["name"]));
    let total = pod.at("spec.containers").items().len() + sidecars.count();
    format!("{}/{total}", lasting(pod).filter(|status| status["ready"].is_true()).count())
}

/// Why a container is not running, if its status says.
fn trouble(status: &Json) -> Option<String> {
    let state = &status["state"];
    let named =
        state.at("waiting.reason").some_name().or(state.at("terminated.reason").some_name());
    named
        .map(String::from)
        .or(state.has("terminated").then(|| filled("ExitCode:{terminated.exitCode|0}", state)))
}

fn initialization(pod: &Json) -> Option<String> {
    let is_done = |status: &Json| {
        status.at("state.terminated.exitCode").int() == Some(0)
            || (is_sidecar(pod, &status["name"]) && status["started"].is_true())
    };
    let statuses = pod.at("status.initContainerStatuses").items();
    let place = statuses
        .iter()
        .position(|status| !is_done(status))
        .filter(|_| !holds(pod, "Initialized"))?;
    let progress = || format!("{place}/{}", pod.at("spec.initContainers").items().len());
    Some(format!(
        "Init:{}",
        trouble(&statuses[place])
            .filter(|reason| reason != "PodInitializing")
            .unwrap_or_else(progress)
    ))
}

/// The STATUS column of `kubectl get pods`.
pub fn status(pod: &Json) -> String {
    let (phase, reason) = (pod.at("status.phase").text(), pod.at("status.reason").as_str());
    if pod["metadata"].has("deletionTimestamp") && !matches!(phase, "Succeeded" | "Failed") {
        return if reason == Some("NodeLost") { "Unknown" } else { "Terminating" }.into();
    }
    if condition(pod, "PodScheduled")["reason"].text() == "SchedulingGated" {
        return "SchedulingGated".into();
    }
    let containers = pod.at("status.containerStatuses").items();
    let is_serving =
        containers.iter().any(|status| status["ready"].is_true() && status["state"].has("running"));
    match initialization(pod).or_else(|| containers.iter().find_map(trouble)) {
        Some(found) if found == "Completed" && is_serving => {
            if holds(pod, "Ready") { "Running" } else { "NotReady" }.into()
        }
        Some(found) => found,
        None => reason.unwrap_or(phase).into(),
    }
}

pub fn restarts(pod: &Json, now: Millis) -> String {
    let statuses: Vec<&Json> = match initialization(pod) {
        Some(_) => pod.at("status.initContainerStatuses").items().iter().collect(),
        None => lasting(pod).collect(),
    };
    let count = statuses
        .iter()
        .filter_map(|status| status["restartCount"].int())
        .fold(0, i64::saturating_add);
    match statuses
        .iter()
        .filter_map(|status| moment(status.at("lastState.terminated.finishedAt")))
        .max()
    {
        Some(last) if count > 0 => format!("{count} ({} ago)", human_duration(now - last)),
        _ => count.to_string(),
    }
}

pub fn gates(pod: &Json) -> String {
    let gates = pod.at("spec.readinessGates").items();
    let passed = gates.iter().filter(|gate| holds(pod, gate["conditionType"].text())).count();
    if gates.is_empty() { String::new() } else { format!("{passed}/{}", gates.len()) }
}
