//! The commands that take whole objects: `apply`, `create -f` and `replace`.

use podyard_engine::{ApiError, Deletion};
use podyard_model::Json;
use podyard_model::schema::Type;
use podyard_model::yaml::documents;

use crate::context::{Context, DryRun};
use crate::failure::{Failure, Outcome, bail};
use crate::manifests::{self, Manifest};
use crate::patch;
use crate::print::LAST_APPLIED;

fn each(cx: &mut Context, act: fn(&mut Context, Manifest) -> Outcome) -> Outcome {
    if let Some(word) = cx.args.words.first() {
        return Err(cx.usage(&format!("Unexpected args: [{word}]")));
    }
    if cx.args.get("filename").is_none() {
        bail!("must specify one of -f and -k");
    }
    for manifest in manifests::read(cx)? {
        let outcome = act(cx, manifest);
        cx.out.check(outcome);
    }
    Ok(())
}

/// Keeps the object's own text in an annotation, from which the next `apply` learns what it drops.
fn remember(mut json: Json) -> Json {
    let annotations = json.at_mut("metadata.annotations");
    annotations.entries_mut().retain(|(key, _)| key != LAST_APPLIED);
    let text = format!("{json}\n");
    json.at_mut("metadata.annotations")[LAST_APPLIED] = text.into();
    json
}

fn create_one(cx: &mut Context, Manifest { source, id, json }: Manifest, done: &str) -> Outcome {
    let created = cx.create(id.kind, json).map_err(|refusal| match refusal {
        ApiError::Invalid { .. } => refusal.into(),
        _ => Failure(format!(
            "Error from server ({}): error when creating {source:?}: {refusal}",
            refusal.reason()
        )),
    })?;
    cx.report(id.kind, created, done);
    Ok(())
}

pub fn create(cx: &mut Context) -> Outcome {
    each(cx, |cx, mut manifest| {
        if cx.args.on("save-config") {
            manifest.json = remember(manifest.json);
        }
        create_one(cx, manifest, "created")
    })
}

pub fn apply(cx: &mut Context) -> Outcome {
    each(cx, |cx, mut manifest| {
        let id = manifest.id.clone();
        if id.kind.is_policy() {
            let done = if cx.world.exists(&id) { "configured" } else { "created" };
            return create_one(cx, manifest, done);
        }
        if let ("", Some(prefix)) =
            (id.key.name.as_str(), manifest.json.at("metadata.generateName").as_str())
        {
            bail!("from {prefix}: cannot use generate name with apply");
        }
        manifest.json = remember(manifest.json);
        let Ok(old) = cx.fetch(&id) else { return create_one(cx, manifest, "created") };
        let last = &old.at("metadata.annotations")[LAST_APPLIED];
        if last.is_null() && !cx.args.on("server-side") {
            cx.out.warn(format!(
                "Warning: resource {}/{} is missing the {LAST_APPLIED} annotation which is required by kubectl apply. \
                 kubectl apply should only be used on resources created declaratively by either kubectl create \
                 --save-config or kubectl apply. The missing annotation will be patched automatically.",
                id.kind.plural(),
                id.key.name
            ));
        }
        let last = documents(last.text()).ok().and_then(|mut all| all.pop()).unwrap_or_default();
        let mut new = old.clone();
        patch::three_way(&mut new, &last, &manifest.json, Type::named(id.kind.name()))
            .map_err(crate::failure::error)?;
        if !id.kind.is_namespaced() {
            new.set("metadata.namespace", Json::Null);
        }
        let (stored, differs) = cx.store(&id, &old, new)?;
        cx.report(id.kind, stored, if differs { "configured" } else { "unchanged" });
        Ok(())
    })
}

pub fn replace(cx: &mut Context) -> Outcome {
    each(cx, |cx, manifest| {
        let id = manifest.id.clone();
        if cx.args.on("force") && cx.dry_run != DryRun::Client {
            if cx
                .world
                .delete(&id, Deletion { grace_seconds: Some(0), ..Deletion::default() })
                .is_ok()
            {
                cx.out.say(super::delete::sentence(&id, "deleted"));
            }
            return create_one(cx, manifest, "replaced");
        }
        if id.kind.is_policy() {
            return create_one(cx, manifest, "replaced");
        }
        let Ok(old) = cx.fetch(&id) else {
            let (source, refusal) = (manifest.source, ApiError::NotFound(id));
            return Err(Failure(format!(
                "Error from server (NotFound): error when replacing {source:?}: {refusal}"
            )));
        };
        let (stored, _) = cx.store(&id, &old, manifest.json)?;
        cx.report(id.kind, stored, "replaced");
        Ok(())
    })
}
