use podyard_model::clock::{SECOND, format_duration};
use podyard_model::{Json, Millis, Name, obj};

use crate::{Containers, Phase, Pod, World};

impl World {
    pub fn pod_uid(&self, pod: &Pod) -> Name {
        let made = || {
            self.chance
                .text(&pod.key.namespace)
                .text(&pod.key.name)
                .number(pod.created as u64)
                .uid()
                .into()
        };
        pod.metadata["uid"].some_name().unwrap_or_else(made)
    }

    pub fn render_pod(&self, pod: &Pod) -> Json {
        let mut metadata = obj! {
            "annotations" => Some(&pod.template.annotations).filter(|annotations| !annotations.is_empty()),
            "creationTimestamp" => self.timestamp(pod.created),
            "deletionGracePeriodSeconds" => pod.deleted.map(|(_, grace)| grace / SECOND),
            "deletionTimestamp" => pod.deleted.map(|(since, grace)| self.timestamp(since + grace)),
            "generation" => 1,
            "labels" => (!pod.labels().is_empty()).then(|| pod.labels().to_json()),
            "name" => &pod.key.name,
            "namespace" => &pod.key.namespace,
            "uid" => self.pod_uid(pod),
        };
        metadata.extend(&pod.metadata);
        let mut spec = pod.spec().json.clone();
        spec.set("nodeName", self.cluster.node_name_of(pod));
        obj! {"apiVersion" => "v1", "kind" => "Pod", "metadata" => metadata, "spec" => spec, "status" => self.pod_status(pod)}
    }

    fn pod_status(&self, pod: &Pod) -> Json {
        // A pod that its kubelet rejected has a reason, and neither conditions nor containers.
        let was_recorded = |field: &str| {
            pod.containers == Containers::Recorded
                && (pod.recorded.has(field) || pod.recorded.has("reason"))
        };
        let is_as_recorded = was_recorded("conditions");
        let mut conditions =
            if is_as_recorded { self.recorded_conditions(pod) } else { self.pod_conditions(pod) };
        if let Some(reason) =
            pod.disruption.filter(|_| pod.recorded_condition("DisruptionTarget").is_none())
        {
            let since = pod.deleted.map_or(self.now, |(since, _)| since);
            conditions.insert(0, self.explained("DisruptionTarget", true, since, reason, ""));
        }
        let has_containers =
            pod.containers != Containers::Absent && !was_recorded("containerStatuses");
        let containers = || {
            pod.spec().containers().iter().map(|container| self.container_status(pod, container))
        };
        let mut status =
            if pod.containers == Containers::Recorded { pod.recorded.clone() } else { Json::Null };
        status.extend(&obj! {
            "conditions" => (!conditions.is_empty()).then_some(conditions),
            "containerStatuses" => has_containers.then(|| Json::list(containers())),
            "message" => pod.failure.as_ref().map(|failure| &failure.1).filter(|message| !message.is_empty()),
            "nominatedNodeName" => pod.nominated.map(|node| &self.cluster.node(node).spec.name),
            "phase" => pod.phase.name(),
            "qosClass" => pod.spec().demand.qos.name(),
            "reason" => pod.failure.as_ref().map(|failure| &failure.0),
            "startTime" => pod.started.map(|started| self.timestamp(started)),
        });
        status
    }

    /// As in the file, unless the node was lost since.
    fn recorded_conditions(&self, pod: &Pod) -> Vec<Json> {
        let mut conditions = pod.recorded["conditions"].items().to_vec();
        for ready in conditions
            .iter_mut()
            .filter(|condition| condition["type"].text() == "Ready" && !pod.is_ready())
        {
            ready.set("status", "False");
        }
        conditions
    }

    fn pod_conditions(&self, pod: &Pod) -> Vec<Json> {
        let unscheduled =
            |since, reason, message| self.explained("PodScheduled", false, since, reason, message);
        if pod.node.is_none() {
            let gated = (!pod.spec().gates.is_empty()).then(|| {
                unscheduled(
                    pod.created,
                    "SchedulingGated",
                    "Scheduling is blocked due to non-empty scheduling gates",
                )
            });
            let failed = pod
                .unplaced
                .as_ref()
                .map(|unplaced| unscheduled(unplaced.since, "Unschedulable", &unplaced.message));
            return failed
                .or(gated)
                .or_else(|| pod.recorded_condition("PodScheduled").cloned())
                .into_iter()
                .collect();
        }
        let scheduled = self.condition("PodScheduled", true, pod.bound);
        if pod.containers == Containers::Absent {
            return if pod.has_ended() { Vec::new() } else { vec![scheduled] };
        }
        let started = pod.started.unwrap_or(pod.bound);
        let readiness = |kind: &str| match (pod.ready_since, pod.containers) {
            (Some(since), _) => self.condition(kind, true, since),
            (None, _) if pod.seems_ready => self.condition(kind, kind != "Ready", started),
            (None, Containers::Exited { at, exit_code, .. }) => self.explained(
                kind,
                false,
                at,
                if exit_code == 0 { "PodCompleted" } else { "PodFailed" },
                "",
            ),
            (None, _) => {
                let names: Vec<&str> = pod
                    .spec()
                    .containers()
                    .iter()
                    .map(|container| container["name"].text())
                    .collect();
                self.explained(
                    kind,
                    false,
                    started,
                    "ContainersNotReady",
                    &format!("containers with unready status: [{}]", names.join(" ")),
                )
            }
        };
        let has_sandbox =
            self.condition("PodReadyToStartContainers", pod.phase == Phase::Running, started);
        vec![
            has_sandbox,
            self.condition("Initialized", true, started),
            readiness("Ready"),
            readiness("ContainersReady"),
            scheduled,
        ]
    }

    fn container_status(&self, pod: &Pod, container: &Json) -> Json {
        let running =
            |since: Millis| obj! {"running" => obj! {"startedAt" => self.timestamp(since)}};
        let waiting = |reason: &str, message: Option<String>| obj! {"waiting" => obj! {"reason" => reason, "message" => message}};
        let exited = |exit_code: i32, since: Millis, at: Millis| {
            let reason = if exit_code == 0 { "Completed" } else { "Error" };
            obj! {"terminated" => obj! {
                "exitCode" => exit_code, "reason" => reason, "startedAt" => self.timestamp(since), "finishedAt" => self.timestamp(at),
            }}
        };
        let (state, last_state) = match (pod.containers, pod.phase) {
            (Containers::Running { since }, _) => (running(since), obj! {}),
            (Containers::BackingOff { exit_code, since, at, delay }, _) if delay > SECOND => {
                let place =
                    format!("{}_{}({})", pod.key.name, pod.key.namespace, self.pod_uid(pod));
                let message = format!(
                    "back-off {} restarting failed container={} pod={place}",
                    format_duration(delay),
                    container["name"].text()
                );
                (waiting("CrashLoopBackOff", Some(message)), exited(exit_code, since, at))
            }
            (
                Containers::BackingOff { exit_code, since, at, .. }
                | Containers::Exited { exit_code, since, at },
                _,
            ) => (exited(exit_code, since, at), obj! {}),
            (_, Phase::Pending) => (waiting("ContainerCreating", None), obj! {}),
            (_, Phase::Running | Phase::Unknown) => {
                (running(pod.started.unwrap_or(pod.created)), obj! {})
            }
            (_, phase) => {
                (exited(i32::from(phase == Phase::Failed), pod.created, pod.created), obj! {})
            }
        };
        obj! {
            "image" => &container["image"], "imageID" => "", "lastState" => last_state, "name" => &container["name"],
            "ready" => pod.is_ready() || pod.seems_ready, "restartCount" => pod.restarts, "started" => state.has("running"), "state" => state,
        }
    }
}
