//! A pod's containers as the descheduler reads them.

use std::borrow::Cow;

use podyard_model::pod::PodSpec;
use podyard_model::{Json, Resources};

use super::config::StatusSources;
use crate::{Containers, Pod};

/// The descheduler does its own sum: a sidecar counts as any init container, and pod-level
/// resources not at all.
pub(super) fn requests(spec: &PodSpec) -> Cow<'_, Resources> {
    if spec.sidecars().next().is_none() && !spec.json.has("resources") {
        return Cow::Borrowed(&spec.demand.requests);
    }
    let amounts = |list: &Json| Resources::parse(list).unwrap_or_default();
    let mut total = Resources { pods: 1, ..Resources::default() };
    for container in spec.containers() {
        total.add(&amounts(container.at("resources.requests")), 1);
    }
    for container in spec.json["initContainers"].items() {
        total.raise_to(&amounts(container.at("resources.requests")));
    }
    total.add(&amounts(&spec.json["overhead"]), 1);
    Cow::Owned(total)
}

/// The loaded container statuses, while they still hold.
fn recorded(pod: &Pod, sources: StatusSources) -> impl Iterator<Item = &Json> {
    let lists = [
        ("containerStatuses", true),
        ("initContainerStatuses", sources.init),
        ("ephemeralContainerStatuses", sources.ephemeral),
    ];
    let wanted = lists
        .into_iter()
        .filter(|(_, is_wanted)| *is_wanted && pod.containers == Containers::Recorded);
    wanted.flat_map(|(list, _)| pod.recorded[list].items())
}

pub(super) fn restarts(pod: &Pod, sources: StatusSources) -> i64 {
    // A simulated pod's containers all restart together, and a loaded pod has their sum.
    let containers =
        if pod.containers == Containers::Recorded { 1 } else { pod.spec().containers().len() };
    let own = pod.restarts.saturating_mul(containers as i64);
    let of_init = pod.recorded["initContainerStatuses"].items().iter().filter(|_| sources.init);
    of_init.filter_map(|status| status["restartCount"].int()).fold(own, i64::saturating_add)
}

pub(super) fn waiting_reasons(pod: &Pod, sources: StatusSources) -> impl Iterator<Item = &str> {
    let simulated = match pod.containers {
        Containers::Creating => Some("ContainerCreating"),
        Containers::BackingOff { .. } => Some("CrashLoopBackOff"),
        _ => None,
    };
    recorded(pod, sources)
        .filter_map(|status| status.at("state.waiting.reason").as_str())
        .chain(simulated)
}

/// The reason and exit code of each container that has terminated.
pub(super) fn exits(pod: &Pod, sources: StatusSources) -> impl Iterator<Item = (&str, i64)> {
    let simulated = match pod.containers {
        Containers::Exited { exit_code: 0, .. } => Some(("Completed", 0)),
        Containers::Exited { exit_code, .. } => Some(("Error", exit_code.into())),
        _ => None,
    };
    let ends = recorded(pod, sources)
        .map(|status| status.at("state.terminated"))
        .filter(|end| end.is_map());
    ends.map(|end| (end["reason"].text(), end["exitCode"].int().unwrap_or(0))).chain(simulated)
}
