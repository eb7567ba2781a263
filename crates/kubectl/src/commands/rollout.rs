//! The `rollout` commands that return at once.

use podyard_model::{Json, Kind, Ref};

use crate::context::Context;
use crate::describe::pod_template;
use crate::failure::{Failure, Outcome, bail, error};
use crate::print::{align, resource_name};
use crate::select::select;

pub fn workloads(cx: &mut Context) -> Outcome<Vec<Ref>> {
    if cx.args.words.is_empty() && cx.args.get("filename").is_none() {
        bail!("required resource not specified");
    }
    let selection = select(cx, &cx.args.words, true)?;
    selection.report_missing(cx);
    selection.report_none(cx);
    Ok(selection.found)
}

pub fn has_revisions(kind: Kind) -> bool {
    matches!(kind, Kind::Deployment | Kind::DeploymentConfig | Kind::DaemonSet | Kind::StatefulSet)
}

fn refusal(id: &Ref, why: &str) -> Failure {
    error(format!("{} \"{}\" {why}", id.kind.qualified(id.kind.plural()), id.key.name))
}

pub fn pause(cx: &mut Context) -> Outcome {
    let pauses = cx.command.ends_with("pause");
    let ids = workloads(cx)?;
    cx.change_each(&ids, &mut |id, json, _| {
        if !matches!(id.kind, Kind::Deployment | Kind::DeploymentConfig) {
            return Err(refusal(
                id,
                if pauses { "pausing is not supported" } else { "resuming is not supported" },
            ));
        }
        if json.at("spec.paused").is_true() == pauses {
            return Err(refusal(id, if pauses { "is already paused" } else { "is not paused" }));
        }
        json.set("spec.paused", pauses.then_some(true));
        Ok(if pauses { "paused" } else { "resumed" })
    });
    Ok(())
}

pub fn restart(cx: &mut Context) -> Outcome {
    let now = cx.world.timestamp(cx.world.now());
    let ids = workloads(cx)?;
    cx.change_each(&ids, &mut |id, json, _| {
        if !has_revisions(id.kind) {
            return Err(refusal(id, "restarting is not supported"));
        }
        if json.at("spec.paused").is_true() {
            return Err(refusal(id, "can't restart paused deployment (run rollout resume first)"));
        }
        let stamp = &mut json.at_mut("spec.template.metadata.annotations")["kubectl.kubernetes.io/restartedAt"];
        if stamp.text() == now {
            bail!(
                "failed to create patch for {}: if restart has already been triggered within the past second, \
                 please wait before attempting to trigger another",
                id.key.name
            );
        }
        *stamp = now.as_str().into();
        Ok("restarted")
    });
    Ok(())
}

pub fn latest(cx: &mut Context) -> Outcome {
    let name = match &cx.args.words[..] {
        [name] | [_, name] => name.rsplit('/').next().unwrap_or(name),
        _ => bail!("one deployment config name is needed as argument."),
    };
    let id = Ref::new(Kind::DeploymentConfig, &cx.namespace(), name);
    cx.fetch(&id)?;
    let next = cx.world.latest_revision(&id).saturating_add(1);
    cx.change_each(&[id], &mut |_, json, _| {
        if json.at("spec.paused").is_true() {
            bail!("cannot deploy a paused deployment config");
        }
        json.set("status.latestVersion", next);
        Ok("rolled out")
    });
    Ok(())
}

pub fn history(cx: &mut Context) -> Outcome {
    for id in workloads(cx)? {
        if !has_revisions(id.kind) {
            bail!("no history viewer has been implemented for {}", id.kind);
        }
        let (revisions, name) = (cx.world.revisions(&id), resource_name(id.kind, &id.key.name));
        let Some(wanted @ 1..) = cx.args.int("revision") else {
            let rows = revisions.iter().map(|revision| {
                format!(
                    "{}\t{}\n",
                    revision.number,
                    revision.change_cause.as_deref().unwrap_or("<none>")
                )
            });
            let table = align::description(&format!(
                "REVISION\tCHANGE-CAUSE\n{}",
                rows.collect::<String>()
            ));
            cx.out.say(format!("{name} \n{table}"));
            continue;
        };
        let Some(revision) = revisions.iter().find(|revision| revision.number == wanted) else {
            bail!("unable to find the specified revision");
        };
        let mut template = revision.template.clone();
        if id.kind == Kind::Deployment {
            template = cx.fetch(&revision.object)?.at("spec.template").clone();
        }
        if let Some(cause) = revision.change_cause.as_deref() {
            template.at_mut("metadata.annotations")["kubernetes.io/change-cause"] = cause.into();
        }
        cx.out.say(format!("{name} with revision #{wanted}\n{}", pod_template(&template)));
    }
    Ok(())
}

/// A revision's template without what its controller added.
fn as_written(mut template: Json) -> Json {
    for label in ["pod-template-hash", "deployment", "deploymentconfig"] {
        if template.at("metadata.labels").has(label) {
            template.at_mut("metadata.labels").remove(label);
        }
    }
    template.remove("$patch");
    template
}

pub fn undo(cx: &mut Context) -> Outcome {
    for id in workloads(cx)? {
        if !has_revisions(id.kind) {
            bail!("no rollbacker has been implemented for {}", id.kind);
        }
        let (old, revisions) = (cx.fetch(&id)?, cx.world.revisions(&id));
        let wanted = cx.args.int("to-revision").unwrap_or(0);
        let revision = match revisions.iter().find(|revision| revision.number == wanted) {
            Some(revision) => revision,
            None if wanted != 0 => bail!("unable to find specified revision {wanted} in history"),
            None if revisions.len() > 1 => &revisions[revisions.len() - 2],
            None if id.kind == Kind::Deployment => {
                bail!("no rollout history found for deployment \"{}\"", id.key.name)
            }
            None => bail!("no last revision to roll back to"),
        };
        if old.at("spec.paused").is_true() {
            bail!(
                "you cannot rollback a paused deployment; resume it first with 'kubectl rollout resume' and try again"
            );
        }
        let mut template = as_written(revision.template.clone());
        if template == as_written(old.at("spec.template").clone()) {
            let done =
                format!("skipped rollback (current template already matches revision {wanted})");
            cx.report(id.kind, old, &done);
            continue;
        }
        let selector = old.at("spec.selector");
        template.at_mut("metadata.labels").extend(if id.kind == Kind::DeploymentConfig {
            selector
        } else {
            &selector["matchLabels"]
        });
        let mut new = old.clone();
        new.set("spec.template", template);
        if id.kind == Kind::Deployment {
            let annotations = new.at_mut("metadata.annotations");
            match revision.change_cause.as_deref() {
                Some(cause) => annotations["kubernetes.io/change-cause"] = cause.into(),
                None => _ = annotations.remove("kubernetes.io/change-cause"),
            }
        }
        let (stored, _) = cx.store(&id, &old, new)?;
        cx.report(id.kind, stored, "rolled back");
    }
    Ok(())
}
