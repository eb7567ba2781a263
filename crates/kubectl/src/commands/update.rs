//! `edit`, `patch` and `scale`.

use podyard_engine::ApiError;
use podyard_model::yaml::to_yaml;
use podyard_model::{Feature, Kind, Ref, Release};

use super::common_flags::{CHOICE, FILES, LOCAL, OUTPUT, TIMEOUT, WRITE};
use super::operands;
use super::spec::{Effect, Export, Spec};
use crate::EditRequest;
use crate::context::Context;
use crate::failure::{Failure, Outcome, bail, error};
use crate::flags::Flag;
use crate::meaning::{Meaning, Part};
use crate::patch::by_type;
use crate::select::{Bare, select, targets};

/// It only looks, since what the editor saves becomes a step of its own.
pub(super) static EDIT: Spec = Spec {
    path: "edit",
    usage: "TYPE NAME",
    summary: "Open an object in the editor",
    flags: &[FILES, &[OUTPUT]],
    operands: operands::type_and_names,
    effect: Effect::Looks,
    export: Export::Impossible("it is interactive"),
    run: edit,
};

fn edit(cx: &mut Context) -> Outcome {
    match &targets(cx, &cx.args.words)?[..] {
        [] => {}
        [id] => cx.out.edit = Some(EditRequest { id: id.clone(), text: to_yaml(&cx.fetch(id)?) }),
        _ => bail!("Podyard edits one object at a time"),
    }
    Ok(())
}

pub(super) static PATCH: Spec = Spec {
    path: "patch",
    usage: "TYPE NAME",
    summary: "Change fields of an object",
    flags: &[
        FILES,
        WRITE,
        &[
            Flag::text("patch").short('p').means(Meaning::Whole(Part::Patch)),
            Flag::text("patch-file").means(Meaning::Files),
            Flag::text("type").means(Meaning::SETTING),
            Flag::text("subresource").means(Meaning::SETTING),
            LOCAL,
        ],
    ],
    operands: operands::type_and_names,
    effect: Effect::Changes,
    export: Export::AsIs,
    run: patch,
};

fn patch(cx: &mut Context) -> Outcome {
    let text = match (cx.args.get("patch"), cx.args.get("patch-file")) {
        (Some(text), None) => text.to_owned(),
        (None, Some(path)) => cx.read(path)?.to_owned(),
        (None, None) => {
            bail!("must specify --patch or --patch-file containing the contents of the patch")
        }
        (Some(_), Some(_)) => bail!("cannot specify --patch and --patch-file together"),
    };
    for id in targets(cx, &cx.args.words)? {
        match cx.args.text("subresource") {
            "" | "scale" => {}
            "status" if id.kind == Kind::Node => {}
            other => bail!("Podyard cannot patch the {other} of a {}", id.kind),
        }
        let old = cx.fetch(&id)?;
        let new = by_type(id.kind, &old, cx.args.get("type").unwrap_or("strategic"), &text)?;
        let stored = cx.store(&id, &old, new)?;
        let done = if stored.differs { "patched" } else { "patched (no change)" };
        cx.report(id.kind, stored.json, done);
    }
    Ok(())
}

pub(super) static SCALE: Spec = Spec {
    path: "scale",
    usage: "TYPE [NAME...]",
    summary: "Set the number of replicas",
    flags: &[
        FILES,
        CHOICE,
        WRITE,
        &[Flag::integer("replicas"), Flag::integer("current-replicas"), TIMEOUT],
    ],
    operands: operands::type_and_names,
    effect: Effect::Changes,
    export: Export::AsIs,
    run: scale,
};

fn scale(cx: &mut Context) -> Outcome {
    cx.required("replicas")?;
    let Some(replicas) = cx.args.count("replicas") else {
        bail!(
            "The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0"
        );
    };
    let selection = select(cx, &cx.args.words, Bare::IsRefused)?;
    if selection.found.is_empty() {
        return Err(nothing_to_scale(selection.missing.first(), cx.world.release()));
    }
    let expected = cx.args.count("current-replicas");
    cx.change_each(&selection.found, &mut |_, json, _| {
        let Some(current) = json.at("spec.replicas").int() else {
            let why = "the server could not find the requested resource";
            return Err(Failure(format!("Error from server (NotFound): {why}")));
        };
        if let Some(expected) = expected
            && expected != current
        {
            bail!("Expected replicas to be {expected}, was {current}");
        }
        json.set("spec.replicas", replicas);
        Ok("scaled")
    });
    selection.report_missing(cx);
    Ok(())
}

fn nothing_to_scale(missing: Option<&Ref>, release: Release) -> Failure {
    match missing.cloned().map(ApiError::NotFound) {
        Some(not_found) if release.has(Feature::ScaleSaysNotFound) => not_found.into(),
        Some(not_found) if release.has(Feature::ScaleNamesWhatIsMissing) => {
            error(format!("no objects passed to scale {not_found}"))
        }
        _ => error("no objects passed to scale"),
    }
}
