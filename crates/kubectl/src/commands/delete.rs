//! `delete`.

use podyard_engine::Deletion;
use podyard_model::Ref;

use crate::context::{Context, DryRun};
use crate::failure::{Failure, Outcome, bail};
use crate::print::{Format, resource_name};
use crate::select::select;
use crate::tasks::{Deadline, wait};

/// `pod "web" deleted from default namespace`.
pub fn sentence(id: &Ref, done: &str) -> String {
    let kind = id.kind.qualified(&id.kind.name().to_lowercase());
    let place = if id.kind.is_namespaced() {
        format!(" from {} namespace", id.key.namespace)
    } else {
        String::new()
    };
    format!("{kind} \"{}\" {done}{place}", id.key.name)
}

pub fn delete(cx: &mut Context) -> Outcome {
    let orphans = match cx.args.text("cascade") {
        "" | "background" | "foreground" | "true" => false,
        "orphan" | "false" => true,
        other => bail!(
            "invalid cascade value ({other}). Must be \"background\", \"foreground\", or \"orphan\""
        ),
    };
    let grace_seconds =
        match (cx.args.int("grace-period").filter(|seconds| *seconds >= 0), cx.args.on("force")) {
            (None | Some(0), true) => Some(0),
            (Some(0), false) => Some(1),
            (given, _) => given.or(cx.args.on("now").then_some(1)),
        };
    let selection = select(cx, &cx.args.words, false)?;
    if grace_seconds == Some(0) {
        cx.out.warn(
            "Warning: Immediate deletion does not wait for confirmation that the running resource has been \
             terminated. The resource may continue to run on the cluster indefinitely.",
        );
    }
    if !selection.is_by_name && selection.found.is_empty() {
        cx.out.say("No resources found");
    }
    let mut deleted = Vec::new();
    for id in &selection.found {
        // An earlier object of this command may have taken this one with it.
        if cx.dry_run != DryRun::Client && cx.world.exists(id) {
            if let Err(refusal) = cx.world.delete(id, Deletion { orphans, grace_seconds }) {
                cx.out.check(Err(Failure::from(refusal)));
                continue;
            }
            deleted.push(id.clone());
        }
        let done = if grace_seconds == Some(0) { "force deleted" } else { "deleted" };
        cx.out.say(match cx.format {
            Format::Name => resource_name(id.kind, &id.key.name),
            _ => sentence(id, done) + cx.dry_run.suffix(),
        });
    }
    selection.report_missing(cx);
    if cx.args.switch("wait") != Some(false) {
        cx.task = Some(wait::until_gone(cx.world, deleted, Deadline::of(cx)));
    }
    Ok(())
}
