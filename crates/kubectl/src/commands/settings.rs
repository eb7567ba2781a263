//! Commands about the client and the server rather than about objects.

use podyard_model::Kind;

use super::operands;
use super::spec::{Effect, Export, Script, Spec};
use crate::context::Context;
use crate::failure::Outcome;
use crate::flags::Flag;
use crate::print::align;
use crate::quote;

const CONTEXT: &str = "podyard";

pub(super) static SET_CONTEXT: Spec = Spec {
    path: "config set-context",
    usage: "",
    summary: "Choose the namespace",
    flags: &[&[Flag::switch("current")]],
    operands: operands::none,
    effect: Effect::Changes,
    export: Export::ByArgs(|args| Ok(switch_namespace(args.get("namespace")))),
    run: set_context,
};

/// What makes a namespace the current one, or does nothing without one.
pub(super) fn switch_namespace(namespace: Option<&str>) -> Script {
    Script::Line(namespace.map_or("true".into(), switching_line))
}

pub(super) fn switching_line(namespace: &str) -> String {
    format!("kubectl config set-context --current {}", quote(&format!("--namespace={namespace}")))
}

fn set_context(cx: &mut Context) -> Outcome {
    let names_expected = if cx.args.on("current") { 0 } else { 1 };
    if cx.args.words.len() != names_expected {
        return Err(cx.usage("you must specify a non-empty context name or --current"));
    }
    cx.environment.namespace = cx.namespace();
    cx.out.say(format!("Context \"{CONTEXT}\" modified."));
    Ok(())
}

pub(super) static CURRENT_CONTEXT: Spec = Spec {
    path: "config current-context",
    usage: "",
    summary: "Name the context",
    flags: &[],
    operands: operands::none,
    effect: Effect::Looks,
    export: Export::AsIs,
    run: current_context,
};

fn current_context(cx: &mut Context) -> Outcome {
    cx.out.say(CONTEXT);
    Ok(())
}

pub(super) static API_RESOURCES: Spec = Spec {
    path: "api-resources",
    usage: "",
    summary: "List the kinds that Podyard models",
    flags: &[&[
        Flag::unsupported("namespaced"),
        Flag::unsupported("api-group"),
        Flag::unsupported("verbs"),
        Flag::unsupported("sort-by"),
        Flag::unsupported("output").short('o'),
    ]],
    operands: operands::none,
    effect: Effect::Looks,
    export: Export::AsIs,
    run: api_resources,
};

fn api_resources(cx: &mut Context) -> Outcome {
    let mut text = String::from("NAME\tSHORTNAMES\tAPIVERSION\tNAMESPACED\tKIND\n");
    for kind in Kind::ALL {
        text += &format!(
            "{}\t{}\t{}\t{}\t{kind}\n",
            kind.plural(),
            kind.short_names().join(","),
            kind.api_version(),
            kind.is_namespaced()
        );
    }
    cx.out.stdout += &align::table(&text);
    Ok(())
}

pub(super) static VERSION: Spec = Spec {
    path: "version",
    usage: "",
    summary: "Name the modelled release",
    flags: &[&[Flag::switch("client"), Flag::switch("short")]],
    operands: operands::none,
    effect: Effect::Looks,
    export: Export::AsIs,
    run: version,
};

fn version(cx: &mut Context) -> Outcome {
    cx.out.say(format!(
        "Podyard {}, which models Kubernetes v{} and descheduler v0.34",
        env!("CARGO_PKG_VERSION"),
        cx.world.release()
    ));
    Ok(())
}
