//! `rollout status`.

use std::collections::VecDeque;

use podyard_engine::World;
use podyard_model::{Json, Kind, Millis, Ref};

use super::{Deadline, Task, timed_out};
use crate::Output;
use crate::commands::{has_revisions, workloads};
use crate::context::{Context, fetch};
use crate::failure::{Outcome, bail};
use crate::print::condition;

#[derive(Clone, Debug)]
pub struct Watch {
    workloads: VecDeque<Ref>,
    deadline: Deadline,
    waits: bool,
    last_said: String,
}

/// A sentence on a rollout, and whether it is the last.
type Progress = (String, bool);

pub fn status(cx: &mut Context) -> Outcome {
    let workloads = workloads(cx)?;
    for id in &workloads {
        if !has_revisions(id.kind) {
            bail!(
                "no status viewer has been implemented for {}",
                id.kind.qualified(id.kind.name())
            );
        }
        let running = cx.world.latest_revision(id);
        if let Some(wanted) =
            cx.args.int("revision").filter(|wanted| *wanted > 0 && *wanted != running)
        {
            bail!("desired revision ({wanted}) is different from the running revision ({running})");
        }
    }
    let (deadline, waits) = (Deadline::of(cx), cx.args.switch("watch") != Some(false));
    cx.task = Some(Task::Rollout(Watch {
        workloads: workloads.into(),
        deadline,
        waits,
        last_said: String::new(),
    }));
    Ok(())
}

impl Watch {
    pub fn poll(&mut self, world: &mut World, out: &mut Output) -> Option<Millis> {
        // The controllers may not yet have seen a change made at this very moment.
        if world.now() == self.deadline.start && !self.workloads.is_empty() {
            return Some(world.now() + 1);
        }
        while let Some(id) = self.workloads.front() {
            let (sentence, is_done) = fetch(world, id)
                .and_then(|json| progress(id, &json))
                .map_err(|why| out.check(Err(why)))
                .ok()?;
            if sentence != self.last_said {
                out.say(&sentence);
                self.last_said = sentence;
            }
            if is_done || !self.waits {
                self.workloads.pop_front();
            } else if self.deadline.has_passed(world) {
                out.check(Err(timed_out("")));
                self.deadline.excuse(out);
                break;
            } else {
                return Some(self.deadline.next_look(world));
            }
        }
        None
    }
}

fn progress(id: &Ref, json: &Json) -> Outcome<Progress> {
    let name = &id.key.name;
    if json.at("spec.updateStrategy.type").text() == "OnDelete" {
        bail!("rollout status is only available for RollingUpdate strategy type");
    }
    let (subject, remaining) = match id.kind {
        Kind::StatefulSet => return Ok(stateful_set(json)),
        Kind::DaemonSet => (format!("daemon set \"{name}\""), daemon_set(json)),
        _ if json.at("status.observedGeneration").int() < json.at("metadata.generation").int() => {
            return Ok(("Waiting for deployment spec update to be observed...".into(), false));
        }
        _ if condition(json, "Progressing")["reason"].text() == "ProgressDeadlineExceeded" => {
            bail!("deployment \"{name}\" exceeded its progress deadline")
        }
        Kind::DeploymentConfig => (
            format!("replication controller \"{name}-{}\"", count(json, "latestVersion")),
            deployment(json),
        ),
        _ => (format!("deployment \"{name}\""), deployment(json)),
    };
    Ok(match remaining {
        Some(rest) if id.kind == Kind::DeploymentConfig => {
            (format!("Waiting for rollout to finish: {rest}..."), false)
        }
        Some(rest) => (format!("Waiting for {subject} rollout to finish: {rest}..."), false),
        None => (format!("{subject} successfully rolled out"), true),
    })
}

fn count(json: &Json, field: &str) -> i64 {
    json["status"][field].int().unwrap_or(0)
}

fn deployment(json: &Json) -> Option<String> {
    let desired = json.at("spec.replicas").int().unwrap_or(1);
    let [total, updated, available] =
        ["replicas", "updatedReplicas", "availableReplicas"].map(|field| count(json, field));
    if updated < desired {
        Some(format!("{updated} out of {desired} new replicas have been updated"))
    } else if total > updated {
        Some(format!("{} old replicas are pending termination", total - updated))
    } else {
        (available < updated)
            .then(|| format!("{available} of {updated} updated replicas are available"))
    }
}

fn daemon_set(json: &Json) -> Option<String> {
    let [desired, updated, available] =
        ["desiredNumberScheduled", "updatedNumberScheduled", "numberAvailable"]
            .map(|field| count(json, field));
    if updated < desired {
        Some(format!("{updated} out of {desired} new pods have been updated"))
    } else {
        (available < desired)
            .then(|| format!("{available} of {desired} updated pods are available"))
    }
}

fn stateful_set(json: &Json) -> Progress {
    let desired = json.at("spec.replicas").int().unwrap_or(1);
    let [ready, updated, current] =
        ["readyReplicas", "updatedReplicas", "currentReplicas"].map(|field| count(json, field));
    let revision = json.at("status.updateRevision").text();
    match json
        .at("spec.updateStrategy.rollingUpdate.partition")
        .int()
        .map(|partition| desired - partition)
    {
        _ if ready < desired => {
            (format!("Waiting for {} pods to be ready...", desired - ready), false)
        }
        Some(due) if updated < due => (
            format!(
                "Waiting for partitioned roll out to finish: {updated} out of {due} new pods have been updated..."
            ),
            false,
        ),
        Some(_) => (
            format!("partitioned roll out complete: {updated} new pods have been updated..."),
            true,
        ),
        None if revision != json.at("status.currentRevision").text() => (
            format!(
                "waiting for statefulset rolling update to complete {updated} pods at revision {revision}..."
            ),
            false,
        ),
        None => (
            format!("statefulset rolling update complete {current} pods at revision {revision}..."),
            true,
        ),
    }
}
