//! The status of a Deployment or DeploymentConfig.

use podyard_model::{Json, Kind, obj};

use super::progress::{Headway, Progress};
use super::sets::Sets;
use crate::controllers::replica_set::{replica_failure, terminating_replicas};
use crate::controllers::workloads::StatusContext;
use crate::render::{Condition, unless_zero};

pub(super) fn status(progress: &Progress, cx: &StatusContext) -> Json {
    let sets = Sets::of(cx.object, cx.cluster());
    let mut tally = sets.tally(cx.cluster());
    let mut observed_generation = Some(cx.object.generation());
    // A sync that cannot create the new set ends before it counts the pods.
    if progress.headway == Headway::Refused {
        tally = progress.seen.unwrap_or(tally);
        observed_generation = progress.observed_generation;
    }
    let mut conditions = vec![available(progress, cx), progressing(progress, &sets, cx)];
    let mut new_first = sets.new.iter().chain(&sets.old);
    if let Some(failure) = new_first.find_map(|set| replica_failure(&set.id, cx)) {
        conditions.push(failure);
    }
    let all_sets = sets.new.iter().chain(&sets.old).map(|set| &set.id);
    let is_config = cx.object.id.kind == Kind::DeploymentConfig;
    let counter = |count: i64| if is_config { Some(count) } else { unless_zero(count) };
    obj! {
        "replicas" => counter(tally.total),
        "updatedReplicas" => counter(tally.updated),
        "readyReplicas" => unless_zero(tally.ready),
        "availableReplicas" => counter(tally.available),
        "unavailableReplicas" => counter((sets.asked() - tally.available).max(0)),
        "terminatingReplicas" => terminating_replicas(all_sets, cx),
        "latestVersion" => is_config.then(|| cx.cluster().latest_revision(&cx.object.id)),
        "conditions" => conditions,
        "observedGeneration" => observed_generation,
    }
}

fn available(progress: &Progress, cx: &StatusContext) -> Json {
    let since = progress.availability_turned_at;
    let condition = Condition::new("Available", progress.is_available, since);
    let condition = if progress.is_available {
        condition.because("MinimumReplicasAvailable", "Deployment has minimum availability.")
    } else {
        let message = "Deployment does not have minimum availability.";
        condition.because("MinimumReplicasUnavailable", message)
    };
    let mut json = condition.to_json(cx.store.clock());
    json.set("lastUpdateTime", cx.timestamp(since));
    json
}

fn progressing(progress: &Progress, sets: &Sets, cx: &StatusContext) -> Json {
    let subject = sets.new.as_deref().unwrap_or(cx.object);
    let named = format!("{} \"{}\"", subject.id.kind, subject.name());
    let message = match progress.headway {
        Headway::Created => format!("Created new replica set \"{}\"", subject.name()),
        Headway::Moving => format!("{named} is progressing."),
        Headway::Complete => format!("{named} has successfully progressed."),
        Headway::TimedOut => format!("{named} has timed out progressing."),
        Headway::Paused => "Deployment is paused".into(),
        Headway::Resumed => "Deployment is resumed".into(),
        Headway::Refused => {
            let why = cx.refusal_of(&cx.object.id).map(|refusal| refusal.error.to_string());
            format!("Failed to create new replica set: {}", why.unwrap_or_default())
        }
    };
    let mut reason = progress.headway.reason().to_string();
    if cx.object.id.kind == Kind::DeploymentConfig {
        reason = reason.replace("ReplicaSet", "ReplicationController");
    }
    obj! {
        "type" => "Progressing",
        "status" => progress.headway.status(),
        "reason" => reason,
        "message" => message,
        "lastTransitionTime" => cx.timestamp(progress.turned_at),
        "lastUpdateTime" => cx.timestamp(progress.updated_at),
    }
}
