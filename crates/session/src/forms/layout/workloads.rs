//! Pods, and the kinds that make them.

use podyard_model::{Json, obj};

use super::pod::template;
use super::{Layout, name, namespace, object, storage};
use crate::forms::slot::*;

fn pod_spec(container: &str, image: &str, requests: Json) -> Json {
    let resources = obj! {"requests" => requests};
    let container = obj! {"name" => container, "image" => image, "resources" => resources};
    obj! {"containers" => vec![container]}
}

fn web_server() -> Json {
    pod_spec("app", "nginx", obj! {"cpu" => "500m", "memory" => "512Mi"})
}

pub fn pod() -> Layout {
    let mut slots = vec![name(), namespace()];
    slots.extend(template());
    Layout { intro: "", slots, blueprint: object("pod", web_server()) }
}

pub fn replicated(first_name: &str) -> Layout {
    let mut slots = vec![name(), namespace(), integer("spec.replicas", "Replicas").example("1")];
    slots.extend(below("spec.template", template()));
    let spec = obj! {"replicas" => 3, "template" => obj! {"spec" => web_server()}};
    Layout { intro: "", slots, blueprint: object(first_name, spec) }
}

fn pace() -> Vec<Slot> {
    vec![
        count_or_percent("maxSurge", "Most extra pods").example("1, or 25%"),
        count_or_percent("maxUnavailable", "Most unavailable").example("1, or 25%"),
    ]
}

pub fn deployment() -> Layout {
    let mut rollout = below("spec.strategy.rollingUpdate", pace());
    rollout.extend([
        integer("spec.minReadySeconds", "Seconds ready to count").example("0"),
        integer("spec.progressDeadlineSeconds", "Deadline in seconds").example("600"),
        toggle("spec.paused", "Paused"),
    ]);
    let mut layout = replicated("web");
    layout.slots.push(group("Rollout", rollout));
    layout
}

pub fn stateful_set() -> Layout {
    let mut claim = vec![text("metadata.name", "Name").example("data")];
    claim.extend(storage::claim_fields());
    let claims = List::of("claim", claim).starting_from(object("data", storage::claim_spec()));
    let order_and_claims = vec![
        choice("spec.podManagementPolicy", "Pods start", &[DEFAULT, "OrderedReady", "Parallel"]),
        list("spec.volumeClaimTemplates", "A claim for each pod", claims),
    ];
    let mut layout = replicated("db");
    layout.slots.push(group("Order and claims", order_and_claims).only_for_new());
    layout
}

pub fn daemon_set() -> Layout {
    let mut slots = vec![name(), namespace()];
    slots.extend(below("spec.template", template()));
    slots.push(group("Rollout", below("spec.updateStrategy.rollingUpdate", pace())));
    let agent = pod_spec("agent", "busybox", obj! {"cpu" => "100m", "memory" => "128Mi"});
    let spec = obj! {"template" => obj! {"spec" => agent}};
    Layout { intro: "", slots, blueprint: object("agent", spec) }
}

fn job_spec() -> Json {
    let mut spec = pod_spec("job", "busybox", obj! {"cpu" => "500m"});
    spec.set("restartPolicy", "Never");
    let metadata = obj! {"annotations" => obj! {"podyard/runs-for" => "30s"}};
    obj! {"template" => obj! {"metadata" => metadata, "spec" => spec}}
}

pub fn job() -> Layout {
    let mut slots = vec![
        name(),
        namespace(),
        integer("spec.parallelism", "At a time").example("1"),
        integer("spec.completions", "Completions").example("1").only_for_new(),
        toggle("spec.suspend", "Suspended"),
    ];
    slots.extend(below("spec.template", template()));
    Layout { intro: "", slots, blueprint: object("batch", job_spec()) }
}

pub fn cron_job() -> Layout {
    let mut slots = vec![
        name(),
        namespace(),
        text("spec.schedule", "Schedule").example("*/5 * * * *"),
        toggle("spec.suspend", "Suspended"),
    ];
    slots.extend(below("spec.jobTemplate.spec.template", template()));
    let spec = obj! {"schedule" => "*/1 * * * *", "jobTemplate" => obj! {"spec" => job_spec()}};
    Layout { intro: "", slots, blueprint: object("report", spec) }
}
