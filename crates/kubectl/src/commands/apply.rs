//! The commands that take whole objects: `apply`, `replace` and `create -f`.

use podyard_engine::{ApiError, Deletion};
use podyard_model::schema::Type;
use podyard_model::yaml::documents;
use podyard_model::{Json, Order, Ref};

use super::common_flags::{FILES, WRITE};
use super::delete::sentence;
use super::operands;
use super::spec::{Effect, Export, Spec};
use crate::context::{Context, DryRun};
use crate::failure::{Failure, Outcome, bail, error, from_server};
use crate::flags::Flag;
use crate::manifests::{self, Manifest};
use crate::patch;
use crate::print::LAST_APPLIED;

pub(super) static APPLY: Spec = Spec {
    path: "apply",
    usage: "-f FILE",
    summary: "Create or update objects",
    flags: &[
        FILES,
        WRITE,
        &[
            Flag::switch("overwrite"),
            Flag::switch("server-side"),
            Flag::switch("force-conflicts"),
            Flag::switch("wait"),
            Flag::unsupported("selector").short('l'),
            Flag::unsupported("prune"),
            Flag::unsupported("force"),
        ],
    ],
    operands: operands::none,
    effect: Effect::Changes,
    export: Export::AsIs,
    run: |cx| each_manifest(cx, apply),
};

fn apply(cx: &mut Context, mut manifest: Manifest) -> Handled {
    let id = manifest.id.clone();
    if id.kind.is_policy() {
        let done = if cx.world.exists(&id) { "configured" } else { "created" };
        return create_reported(cx, manifest, done);
    }
    if id.key.name.is_empty()
        && let Some(prefix) = manifest.json.at("metadata.generateName").as_str()
    {
        return Err(error(format!("from {prefix}: cannot use generate name with apply")).into());
    }
    remember(&mut manifest.json);
    let Ok(old) = cx.fetch(&id) else {
        return create_reported(cx, manifest, "created");
    };
    let last = &old.at("metadata.annotations")[LAST_APPLIED];
    if last.is_null() && !cx.args.on("server-side") {
        cx.out.warn(never_applied(&id));
    }
    let last = documents(last.text()).unwrap_or_default().pop().unwrap_or_default();
    let mut new = old.clone();
    patch::three_way(&mut new, &last, &manifest.json, Type::named(id.kind.name()))
        .map_err(error)?;
    if !id.kind.is_namespaced() {
        new.set("metadata.namespace", Json::Null);
    }
    let stored = cx.store(&id, &old, new)?;
    cx.report(id.kind, stored.json, if stored.differs { "configured" } else { "unchanged" });
    Ok(())
}

fn never_applied(id: &Ref) -> String {
    format!(
        "Warning: resource {}/{} is missing the {LAST_APPLIED} annotation which is required by \
         kubectl apply. kubectl apply should only be used on resources created declaratively by \
         either kubectl create --save-config or kubectl apply. The missing annotation will be \
         patched automatically.",
        id.kind.plural(),
        id.key.name
    )
}

pub(super) static REPLACE: Spec = Spec {
    path: "replace",
    usage: "-f FILE",
    summary: "Replace objects",
    flags: &[FILES, WRITE, &[Flag::switch("force")]],
    operands: operands::none,
    effect: Effect::Changes,
    export: Export::AsIs,
    run: |cx| each_manifest(cx, replace),
};

fn replace(cx: &mut Context, manifest: Manifest) -> Handled {
    let id = manifest.id.clone();
    if cx.args.on("force") && cx.dry_run != DryRun::Client {
        let at_once = Deletion { grace_seconds: Some(0), ..Deletion::default() };
        if cx.world.delete(&id, at_once).is_ok() {
            cx.out.say(sentence(&id, "deleted", cx.world.release()));
        }
        return create_reported(cx, manifest, "replaced");
    }
    if id.kind.is_policy() {
        return create_reported(cx, manifest, "replaced");
    }
    let Ok(old) = cx.fetch(&id) else {
        return Err(refused("replacing", &manifest.source, &ApiError::NotFound(id)).into());
    };
    let stored = cx.store(&id, &old, manifest.json)?;
    cx.report(id.kind, stored.json, "replaced");
    Ok(())
}

pub(super) static CREATE: Spec = Spec {
    path: "create",
    usage: "-f FILE",
    summary: "Create objects",
    flags: &[FILES, WRITE, &[Flag::unsupported("selector").short('l'), Flag::unsupported("edit")]],
    operands: operands::none,
    effect: Effect::Changes,
    export: Export::AsIs,
    run: |cx| each_manifest(cx, create),
};

fn create(cx: &mut Context, mut manifest: Manifest) -> Handled {
    if cx.args.on("save-config") {
        remember(&mut manifest.json);
    }
    create_reported(cx, manifest, "created")
}

/// kubectl words the refusal of an invalid object otherwise if nothing else failed.
struct Setback {
    alone: Failure,
    among_others: Failure,
}

type Handled = Result<(), Setback>;

impl From<Failure> for Setback {
    fn from(failure: Failure) -> Setback {
        Setback { alone: failure.clone(), among_others: failure }
    }
}

/// A failure does not stop the other objects.
fn each_manifest(cx: &mut Context, act: fn(&mut Context, Manifest) -> Handled) -> Outcome {
    if let Some(word) = cx.args.words.first() {
        return Err(cx.usage(&format!("Unexpected args: [{word}]")));
    }
    if !cx.args.has("filename") {
        bail!("must specify one of -f and -k");
    }
    let mut setbacks = Vec::new();
    for manifest in manifests::read(cx)? {
        let handled = check_strictly(cx, &manifest).and_then(|()| act(cx, manifest));
        setbacks.extend(handled.err());
    }
    let is_alone = setbacks.len() == 1;
    for setback in setbacks {
        cx.out.check(Err(if is_alone { setback.alone } else { setback.among_others }));
    }
    Ok(())
}

/// The API server refuses a field that only later releases know, unless `--validate` says not to.
fn check_strictly(cx: &Context, Manifest { id, json, source }: &Manifest) -> Handled {
    let is_lenient = matches!(cx.args.text("validate"), "false" | "ignore" | "warn");
    if is_lenient || cx.dry_run == DryRun::Client {
        return Ok(());
    }
    let remarks = Type::named(id.kind.name()).conform_to(cx.world.release(), &mut json.clone());
    let later = remarks.map(|remarks| remarks.later_fields).unwrap_or_default();
    if later.is_empty() {
        return Ok(());
    }
    let mut fields: Vec<_> = later.iter().map(|path| format!("unknown field \"{path}\"")).collect();
    fields.order();
    let doing = if cx.world.exists(id) { "patching" } else { "creating" };
    let kind = id.kind;
    let version = id.kind.api_version().rsplit('/').next().unwrap_or("");
    let why = format!("{kind} in version {version:?} cannot be handled as a {kind}");
    Err(Setback::from(Failure(format!(
        "Error from server (BadRequest): error when {doing} {source:?}: {why}: strict decoding \
         error: {}",
        fields.join(", ")
    ))))
}

/// Keeps the object's own text in an annotation, from which the next `apply` learns what it drops.
fn remember(json: &mut Json) {
    json.at_mut("metadata.annotations").entries_mut().retain(|(key, _)| key != LAST_APPLIED);
    let text = format!("{json}\n");
    json.at_mut("metadata.annotations")[LAST_APPLIED] = text.into();
}

fn create_reported(cx: &mut Context, manifest: Manifest, done: &str) -> Handled {
    let kind = manifest.id.kind;
    match cx.create(kind, manifest.json) {
        Ok(created) => {
            cx.report(kind, created, done);
            Ok(())
        }
        Err(refusal) => {
            let among_others = refused("creating", &manifest.source, &refusal);
            let is_invalid = matches!(refusal, ApiError::Invalid { .. });
            let alone = if is_invalid { refusal.into() } else { among_others.clone() };
            Err(Setback { alone, among_others })
        }
    }
}

fn refused(doing: &str, source: &str, refusal: &ApiError) -> Failure {
    Failure(format!("{}: error when {doing} {source:?}: {refusal}", from_server(refusal)))
}
