//! `delete`.

use podyard_engine::{Cascade, Deletion};
use podyard_model::{Feature, Ref, Release};

use super::common_flags::{
    ALL_NAMESPACES, CHOICE, DRY_RUN, FIELD_SELECTOR, FILES, GRACE_PERIOD, OUTPUT, TIMEOUT,
};
use super::operands;
use super::spec::{Effect, Export, Spec};
use crate::context::{Context, DryRun};
use crate::failure::{Outcome, bail};
use crate::flags::{Args, Flag};
use crate::meaning::Meaning;
use crate::print::{Format, resource_name};
use crate::select::{Bare, select};
use crate::tasks::wait::Wait;
use crate::tasks::{Deadline, Task};

pub(super) static DELETE: Spec = Spec {
    path: "delete",
    usage: "TYPE [NAME...]",
    summary: "Delete objects",
    flags: &[
        FILES,
        CHOICE,
        &[
            ALL_NAMESPACES,
            FIELD_SELECTOR,
            OUTPUT,
            DRY_RUN,
            Flag::optional_text("cascade").means(Meaning::SETTING),
            Flag::switch("force"),
            GRACE_PERIOD,
            Flag::switch("now"),
            Flag::switch("ignore-not-found"),
            Flag::switch("wait"),
            TIMEOUT,
        ],
    ],
    operands: operands::type_and_names,
    effect: Effect::Changes,
    export: Export::AsIs,
    run: delete,
};

fn delete(cx: &mut Context) -> Outcome {
    let how = Deletion { cascade: cascade(cx.args)?, grace_seconds: grace_seconds(cx.args) };
    let is_forced = how.grace_seconds == Some(0);
    let selection = select(cx, &cx.args.words, Bare::IsRefused)?;
    if is_forced {
        cx.out.warn(
            "Warning: Immediate deletion does not wait for confirmation that the running \
             resource has been terminated. The resource may continue to run on the cluster \
             indefinitely.",
        );
    }
    if !selection.is_by_name && selection.found.is_empty() {
        cx.out.say("No resources found");
    }
    let done = if is_forced { "force deleted" } else { "deleted" };
    let mut deleted = Vec::new();
    for id in &selection.found {
        // An earlier object of this command may have taken this one with it.
        if cx.dry_run != DryRun::Client && cx.world.exists(id) {
            if let Err(refusal) = cx.world.delete(id, how) {
                cx.out.fail(refusal.into());
                continue;
            }
            deleted.push(id.clone());
        }
        if matches!(cx.format, Format::Name) {
            cx.out.say(resource_name(id.kind, &id.key.name));
        } else {
            cx.out.say(sentence(id, done, cx.world.release()) + cx.dry_run.suffix());
        }
    }
    selection.report_missing(cx);
    if !cx.args.off("wait") {
        let deadline = Deadline::of(cx);
        cx.task = Some(Task::Wait(Wait::until_gone(cx.world, deleted, deadline)));
    }
    Ok(())
}

fn cascade(args: &Args) -> Outcome<Cascade> {
    match args.text("cascade") {
        "" | "background" | "true" => Ok(Cascade::Background),
        "foreground" => Ok(Cascade::Foreground),
        "orphan" | "false" => Ok(Cascade::Orphan),
        other => bail!(
            "invalid cascade value ({other}). \
             Must be \"background\", \"foreground\", or \"orphan\""
        ),
    }
}

/// Only `--force` can make it zero.
fn grace_seconds(args: &Args) -> Option<i64> {
    match args.count("grace-period") {
        None | Some(0) if args.on("force") => Some(0),
        Some(0) => Some(1),
        None if args.on("now") => Some(1),
        given => given,
    }
}

/// `pod "web" deleted from default namespace`.
pub(super) fn sentence(id: &Ref, done: &str, release: Release) -> String {
    let kind = id.kind.qualified(&id.kind.name().to_lowercase());
    let place = if id.kind.is_namespaced() && release.has(Feature::DeleteNamesNamespace) {
        format!(" from {} namespace", id.key.namespace)
    } else {
        String::new()
    };
    format!("{kind} \"{}\" {done}{place}", id.key.name)
}
