//! A pod's JSON, with the status that follows from its state.

use podyard_model::clock::{SECOND, format_duration};
use podyard_model::pod::Container;
use podyard_model::{Json, Millis, obj};

use super::{Condition, unless_empty};
use crate::clock::Clock;
use crate::cluster::holds::JOB_TRACKING;
use crate::kubelet::{PREEMPTING, TERMINATED};
use crate::scheduler::PREEMPTED;
use crate::store::Store;
use crate::{Containers, Phase, Pod, PodFailure};

pub(crate) fn pod(pod: &Pod, store: &Store) -> Json {
    let mut spec = pod.spec().json.clone();
    spec.set("nodeName", store.cluster().node_name_of(pod));
    obj! {
        "apiVersion" => "v1",
        "kind" => "Pod",
        "metadata" => metadata(pod, store),
        "spec" => spec,
        "status" => status(pod, store),
    }
}

fn metadata(pod: &Pod, store: &Store) -> Json {
    let clock = store.clock();
    let mut metadata = obj! {
        "creationTimestamp" => clock.timestamp(pod.created),
        "generation" => 1,
        "name" => &pod.key.name,
        "namespace" => &pod.key.namespace,
        "uid" => store.pod_uid(pod),
    };
    if !pod.template.annotations.is_empty() {
        metadata.set("annotations", &pod.template.annotations);
    }
    if !pod.labels().is_empty() {
        metadata.set("labels", pod.labels().to_json());
    }
    if let Some(deleted) = pod.deleted {
        metadata.set("deletionGracePeriodSeconds", deleted.grace / SECOND);
        metadata.set("deletionTimestamp", clock.timestamp(deleted.deadline()));
    }
    metadata.extend(&pod.metadata);
    // A Job takes its finalizer off a pod that it has counted.
    if pod.has_ended() {
        metadata.set("finalizers", pod.finalizers_without(JOB_TRACKING));
    }
    metadata
}

pub(super) fn status(pod: &Pod, store: &Store) -> Json {
    let clock = store.clock();
    let is_recorded = pod.containers == Containers::Recorded;
    let mut status = if is_recorded { pod.recorded.clone() } else { Json::Null };
    status.extend(&obj! {
        "conditions" => unless_empty(conditions(pod, clock)),
        "nominatedNodeName" => pod.nominated.map(|node| &store.cluster().node(node).spec.name),
        "phase" => pod.phase.name(),
        "qosClass" => pod.spec().demand.qos.name(),
        "startTime" => pod.started.map(|started| clock.timestamp(started)),
    });
    if pod.containers != Containers::Absent && !is_as_recorded(pod, "containerStatuses") {
        let containers = pod.spec().main_containers();
        let statuses = containers.map(|container| container_status(pod, container, store));
        status.set("containerStatuses", Json::list(statuses));
    }
    if let Some(PodFailure { reason, message }) = pod.failure.as_deref() {
        status.set("reason", reason);
        if !message.is_empty() {
            status.set("message", message);
        }
    }
    status
}

/// Whether the file's status decides this field. A pod that its kubelet rejected has a reason, and
/// neither conditions nor containers.
fn is_as_recorded(pod: &Pod, field: &str) -> bool {
    pod.containers == Containers::Recorded
        && (pod.recorded.has(field) || pod.recorded.has("reason"))
}

fn conditions(pod: &Pod, clock: Clock) -> Vec<Json> {
    let mut conditions = if is_as_recorded(pod, "conditions") {
        recorded_conditions(pod)
    } else if pod.node.is_none() {
        Vec::from_iter(unscheduled_condition(pod, clock))
    } else {
        conditions_on_node(pod, clock)
    };
    if let Some(reason) = pod.disruption
        && pod.recorded_condition("DisruptionTarget").is_none()
    {
        let since = pod.deleted.map_or(clock.now, |deleted| deleted.at);
        let message = disruption_message(pod, reason);
        let target = Condition::new("DisruptionTarget", true, since).because(reason, &message);
        conditions.insert(0, target.to_json(clock));
    }
    conditions
}

fn disruption_message(pod: &Pod, reason: &str) -> String {
    match (reason, pod.failure.as_deref()) {
        (TERMINATED, Some(failure)) if failure.reason == PREEMPTING => {
            "Pod was preempted by Kubelet to accommodate a critical pod.".into()
        }
        (TERMINATED, Some(failure)) => failure.message.clone(),
        (PREEMPTED, _) => {
            format!("{}: preempting to accommodate a higher priority pod", pod.spec().scheduler)
        }
        ("DeletionByTaintManager", _) => "Taint manager: deleting due to NoExecute taint".into(),
        ("EvictionByEvictionAPI", _) => "Eviction API: evicting".into(),
        _ => String::new(),
    }
}

/// As in the file, unless the node was lost since.
fn recorded_conditions(pod: &Pod) -> Vec<Json> {
    let mut conditions = pod.recorded["conditions"].items().to_vec();
    for condition in &mut conditions {
        if condition["type"].text() == "Ready" && !pod.is_ready() {
            condition.set("status", "False");
        }
    }
    conditions
}

fn unscheduled_condition(pod: &Pod, clock: Clock) -> Option<Json> {
    let unscheduled = |since| Condition::new("PodScheduled", false, since);
    if let Some(unplaced) = &pod.unplaced {
        let condition = unscheduled(unplaced.since).because("Unschedulable", &unplaced.message);
        return Some(condition.to_json(clock));
    }
    if !pod.spec().gates.is_empty() {
        let message = "Scheduling is blocked due to non-empty scheduling gates";
        return Some(unscheduled(pod.created).because("SchedulingGated", message).to_json(clock));
    }
    pod.recorded_condition("PodScheduled").cloned()
}

fn conditions_on_node(pod: &Pod, clock: Clock) -> Vec<Json> {
    let scheduled = Condition::new("PodScheduled", true, pod.bound).to_json(clock);
    if pod.containers == Containers::Absent {
        return if pod.has_ended() { Vec::new() } else { vec![scheduled] };
    }
    let started = pod.started.unwrap_or(pod.bound);
    let has_sandbox = pod.phase == Phase::Running;
    vec![
        Condition::new("PodReadyToStartContainers", has_sandbox, started).to_json(clock),
        Condition::new("Initialized", true, started).to_json(clock),
        readiness("Ready", pod, clock),
        readiness("ContainersReady", pod, clock),
        scheduled,
    ]
}

fn readiness(kind: &str, pod: &Pod, clock: Clock) -> Json {
    if let Some(since) = pod.ready_since {
        return Condition::new(kind, true, since).to_json(clock);
    }
    let started = pod.started.unwrap_or(pod.bound);
    if pod.seems_ready {
        return Condition::new(kind, kind != "Ready", started).to_json(clock);
    }
    if let Containers::Exited { at, exit_code, .. } = pod.containers {
        let reason = if exit_code == 0 { "PodCompleted" } else { "PodFailed" };
        return Condition::new(kind, false, at).because(reason, "").to_json(clock);
    }
    let names: Vec<&str> = pod.spec().main_containers().map(|it| it.name.as_str()).collect();
    let message = format!("containers with unready status: [{}]", names.join(" "));
    Condition::new(kind, false, started).because("ContainersNotReady", &message).to_json(clock)
}

fn container_status(pod: &Pod, container: &Container, store: &Store) -> Json {
    let clock = store.clock();
    let mut last_state = obj! {};
    let state = match pod.containers {
        Containers::Running { since } => running(since, clock),
        Containers::BackingOff { exit_code, since, at, delay } if delay > SECOND => {
            last_state = terminated(exit_code, since, at, clock);
            crash_loop(pod, container, delay, store)
        }
        Containers::BackingOff { exit_code, since, at, .. }
        | Containers::Exited { exit_code, since, at } => terminated(exit_code, since, at, clock),
        Containers::Absent | Containers::Creating | Containers::Recorded => {
            state_by_phase(pod, clock)
        }
    };
    obj! {
        "name" => &container.name,
        "image" => (!container.image.is_empty()).then_some(&container.image),
        "imageID" => "",
        "ready" => pod.is_ready() || pod.seems_ready,
        "restartCount" => pod.restarts,
        "started" => state.has("running"),
        "state" => state,
        "lastState" => last_state,
    }
}

fn state_by_phase(pod: &Pod, clock: Clock) -> Json {
    match pod.phase {
        Phase::Pending => obj! {"waiting" => obj! {"reason" => "ContainerCreating"}},
        Phase::Running | Phase::Unknown => running(pod.started.unwrap_or(pod.created), clock),
        Phase::Succeeded => terminated(0, pod.created, pod.created, clock),
        Phase::Failed => terminated(1, pod.created, pod.created, clock),
    }
}

fn running(since: Millis, clock: Clock) -> Json {
    obj! {"running" => obj! {"startedAt" => clock.timestamp(since)}}
}

fn terminated(exit_code: i32, since: Millis, at: Millis, clock: Clock) -> Json {
    let details = obj! {
        "exitCode" => exit_code,
        "reason" => if exit_code == 0 { "Completed" } else { "Error" },
        "startedAt" => clock.timestamp(since),
        "finishedAt" => clock.timestamp(at),
    };
    obj! {"terminated" => details}
}

fn crash_loop(pod: &Pod, container: &Container, delay: Millis, store: &Store) -> Json {
    let delay = format_duration(delay);
    let name = &container.name;
    let place = format!("{}_{}({})", pod.key.name, pod.key.namespace, store.pod_uid(pod));
    let message = format!("back-off {delay} restarting failed container={name} pod={place}");
    obj! {"waiting" => obj! {"reason" => "CrashLoopBackOff", "message" => message}}
}
