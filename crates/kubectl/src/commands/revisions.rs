//! `rollout history` and `rollout undo`.

use crate::LAST_APPLIED;
use podyard_engine::Revision;
use podyard_model::{Feature, Json, Kind, Ref};

use super::common_flags::{FILES, SELECTOR, WRITE};
use super::operands;
use super::rollout::{has_revisions, workloads};
use super::spec::{Effect, Export, Spec};
use crate::context::Context;
use crate::failure::{Outcome, bail};
use crate::flags::Flag;
use crate::print::{CHANGE_CAUSE, Sheet, align, pod_spec, resource_name};

pub(super) static HISTORY: Spec = Spec {
    path: "rollout history",
    usage: "TYPE NAME",
    summary: "List revisions",
    flags: &[FILES, &[SELECTOR, Flag::integer("revision")]],
    operands: operands::type_and_names,
    effect: Effect::Looks,
    export: Export::AsIs,
    run: history,
};

fn history(cx: &mut Context) -> Outcome {
    for id in workloads(cx)? {
        if !has_revisions(id.kind) {
            bail!("no history viewer has been implemented for {}", id.kind);
        }
        let revisions = cx.world.revisions(&id);
        let name = resource_name(id.kind, &id.key.name);
        let wanted = cx.args.int("revision").unwrap_or(0);
        if wanted <= 0 {
            cx.out.say(format!("{name} \n{}", revision_table(&revisions)));
            continue;
        }
        let Some(revision) = revisions.iter().find(|revision| revision.number == wanted) else {
            bail!("unable to find the specified revision");
        };
        let mut template = revision.template.clone();
        if id.kind == Kind::Deployment {
            template = cx.fetch(&revision.object)?.at("spec.template").clone();
        }
        if let Some(cause) = revision.change_cause.as_deref() {
            template.at_mut("metadata.annotations")[CHANGE_CAUSE] = cause.into();
        }
        // kubectl leaves the tabs in here.
        let mut sheet = Sheet::default();
        pod_spec::template(&mut sheet, &template);
        cx.out.say(format!("{name} with revision #{wanted}\n{}", sheet.text));
    }
    Ok(())
}

fn revision_table(revisions: &[Revision]) -> String {
    let mut text = String::from("REVISION\tCHANGE-CAUSE\n");
    for revision in revisions {
        let cause = revision.change_cause.as_deref().unwrap_or("<none>");
        text += &format!("{}\t{cause}\n", revision.number);
    }
    align::description(&text)
}

pub(super) static UNDO: Spec = Spec {
    path: "rollout undo",
    usage: "TYPE NAME",
    summary: "Go back to an earlier revision",
    flags: &[FILES, WRITE, &[SELECTOR, Flag::integer("to-revision")]],
    operands: operands::type_and_names,
    effect: Effect::Changes,
    export: Export::AsIs,
    run: undo,
};

fn undo(cx: &mut Context) -> Outcome {
    let wanted = cx.args.int("to-revision").unwrap_or(0);
    for id in workloads(cx)? {
        if !has_revisions(id.kind) {
            bail!("no rollbacker has been implemented for {}", id.kind);
        }
        let old = cx.fetch(&id)?;
        if cx.world.release().has(Feature::UndoWarnsOfApply)
            && old.at("metadata.annotations").has(LAST_APPLIED)
        {
            cx.out.warn(warning_of_apply(&id));
        }
        let revisions = cx.world.revisions(&id);
        let revision = target_revision(&id, &revisions, wanted)?;
        if old.at("spec.paused").is_true() {
            bail!(
                "you cannot rollback a paused deployment; resume it first with \
                 'kubectl rollout resume' and try again"
            );
        }
        if as_written(&revision.template) == as_written(old.at("spec.template")) {
            let done =
                format!("skipped rollback (current template already matches revision {wanted})");
            cx.report(id.kind, old, &done);
            continue;
        }
        let stored = cx.store(&id, &old, rolled_back(id.kind, &old, revision))?;
        cx.report(id.kind, stored.json, "rolled back");
    }
    Ok(())
}

fn warning_of_apply(id: &Ref) -> String {
    format!(
        "Warning: resource {}/{} was previously managed with 'kubectl apply'. Rolling back will \
         not update the {LAST_APPLIED} annotation, which may cause unexpected behavior on future \
         'kubectl apply' operations. Consider using 'kubectl apply' with your previous \
         configuration file instead.",
        id.kind.plural(),
        id.key.name
    )
}

/// Revision 0 stands for the one before the latest.
fn target_revision<'a>(id: &Ref, revisions: &'a [Revision], wanted: i64) -> Outcome<&'a Revision> {
    if let Some(revision) = revisions.iter().find(|revision| revision.number == wanted) {
        return Ok(revision);
    }
    if wanted != 0 {
        bail!("unable to find specified revision {wanted} in history");
    }
    if let [.., previous, _] = revisions {
        return Ok(previous);
    }
    if id.kind == Kind::Deployment {
        bail!("no rollout history found for deployment \"{}\"", id.key.name);
    }
    bail!("no last revision to roll back to")
}

fn rolled_back(kind: Kind, workload: &Json, revision: &Revision) -> Json {
    let selector = workload.at("spec.selector");
    let selected = if kind == Kind::DeploymentConfig { selector } else { &selector["matchLabels"] };
    let mut template = as_written(&revision.template);
    template.at_mut("metadata.labels").extend(selected);
    let mut new = workload.clone();
    new.set("spec.template", template);
    if kind == Kind::Deployment {
        let annotations = new.at_mut("metadata.annotations");
        if let Some(cause) = revision.change_cause.as_deref() {
            annotations[CHANGE_CAUSE] = cause.into();
        } else {
            annotations.remove(CHANGE_CAUSE);
        }
    }
    new
}

/// A revision's template without what its controller added.
fn as_written(template: &Json) -> Json {
    let mut template = template.clone();
    for label in ["pod-template-hash", "deployment", "deploymentconfig"] {
        if template.at("metadata.labels").has(label) {
            template.at_mut("metadata.labels").remove(label);
        }
    }
    template.remove("$patch");
    template
}
