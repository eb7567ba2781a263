//! `autoscale`, and Podyard's own steps for the autoscalers.

use podyard_engine::autoscalers::groups_of_pools;
use podyard_model::autoscaling::{LOAD, Load};
use podyard_model::{Feature, Json, Kind, Quantity, obj};

use super::common_flags::{FILES, WRITE};
use super::operands;
use super::own::{usage, words};
use super::spec::{Effect, Export, Spec};
use crate::context::Context;
use crate::failure::{Outcome, bail};
use crate::flags::{Args, Flag};
use crate::meaning::{Meaning, Part};
use crate::select::targets;

pub(super) static AUTOSCALE: Spec = Spec {
    path: "autoscale",
    usage: "TYPE NAME --max=N",
    summary: "Create a HorizontalPodAutoscaler",
    flags: &[
        FILES,
        WRITE,
        &[
            Flag::integer("min"),
            Flag::integer("max"),
            Flag::integer("cpu-percent"),
            Flag::text("cpu").means(Meaning::SETTING),
            Flag::text("memory").means(Meaning::SETTING),
            Flag::text("name").means(Meaning::NAME),
        ],
    ],
    operands: operands::type_and_names,
    effect: Effect::Changes,
    export: Export::AsIs,
    run: autoscale,
};

fn autoscale(cx: &mut Context) -> Outcome {
    check_flags(cx)?;
    let metrics = metrics(cx.args)?;
    for id in targets(cx, &cx.args.words)? {
        cx.fetch(&id)?;
        if !id.kind.is_scalable() {
            bail!("cannot autoscale a {}", id.kind.name());
        }
        let json = obj! {
            "metadata" => obj! {"name" => cx.args.get("name").unwrap_or(&id.key.name)},
            "spec" => obj! {
                "scaleTargetRef" => obj! {
                    "apiVersion" => id.kind.api_version(),
                    "kind" => id.kind.name(),
                    "name" => &id.key.name,
                },
                "minReplicas" => cx.args.int("min").filter(|min| *min > 0),
                "maxReplicas" => cx.args.int("max"),
                "metrics" => Json::list(&metrics).or_null(),
            },
            "status" => Json::map(vec![
                ("currentMetrics".into(), Json::Null),
                ("desiredReplicas".into(), 0.into()),
            ]),
        };
        let created = cx.create(Kind::HorizontalPodAutoscaler, json);
        // After any refusal it tries the old API, for which it fails to read its own flags.
        if created.is_err()
            && cx.world.release().has(Feature::AutoscaleTakesResources)
            && !cx.args.has("cpu")
        {
            bail!(
                "failed to create autoscaling/v2 HPA and the configuration is incompatible with \
                 autoscaling/v1: empty input"
            );
        }
        cx.report(Kind::HorizontalPodAutoscaler, created?, "autoscaled");
    }
    Ok(())
}

fn check_flags(cx: &mut Context) -> Outcome {
    let args = cx.args;
    if !cx.world.release().has(Feature::AutoscaleTakesResources) {
        if let Some(flag) = ["cpu", "memory"].into_iter().find(|flag| args.has(flag)) {
            bail!("unknown flag: --{flag}");
        }
    } else if args.has("cpu-percent") {
        cx.out.warn(
            "Flag --cpu-percent has been deprecated, Use --cpu with percentage or resource \
             quantity \
             format (e.g., '70%' for utilization or '500m' for milliCPU).",
        );
    }
    let Some(max) = args.int("max") else { bail!("required flag(s) \"max\" not set") };
    let min = args.int("min").unwrap_or(-1);
    if max < 1 {
        bail!("--max=MAXPODS is required and must be at least 1, max: {max}");
    }
    if max < min {
        bail!("--max=MAXPODS must be larger or equal to --min=MINPODS, max: {max}, min: {min}");
    }
    if args.has("cpu") && args.has("cpu-percent") {
        bail!("--cpu-percent and --cpu are mutually exclusive");
    }
    Ok(())
}

fn metrics(args: &Args) -> Outcome<Vec<Json>> {
    let percent =
        args.int("cpu-percent").filter(|percent| *percent > 0).map(|percent| format!("{percent}%"));
    let cpu = percent.as_deref().or(args.get("cpu"));
    let mut metrics = Vec::new();
    for (resource, given, unit) in [("cpu", cpu, "m"), ("memory", args.get("memory"), "Mi")] {
        let Some(given) = given else { continue };
        let Some(target) = target(given, unit) else {
            bail!("invalid resource {resource} value: {given}")
        };
        let details = obj! {"name" => resource, "target" => target};
        metrics.push(obj! {"type" => "Resource", "resource" => details});
    }
    Ok(metrics)
}

/// A bare number is in `unit`.
fn target(given: &str, unit: &str) -> Option<Json> {
    if let Some(percent) = given.strip_suffix('%') {
        let percent = percent.parse::<u32>().ok().filter(|percent| *percent > 0)?;
        return Some(obj! {"type" => "Utilization", "averageUtilization" => percent});
    }
    let amount = if given.parse::<u32>().is_ok() { format!("{given}{unit}") } else { given.into() };
    let average = Quantity::parse_text(&amount)?.to_string();
    Some(obj! {"type" => "AverageValue", "averageValue" => average})
}

pub(super) static SET_LOAD: Spec = Spec {
    path: "load",
    usage: "TYPE/NAME cpu=AMOUNT",
    summary: "Set a workload's total demand",
    flags: &[],
    operands: load_operand,
    effect: Effect::Changes,
    export: Export::Impossible("a fake node reports no usage"),
    run: load,
};

fn load_operand(position: usize, word: &str) -> Meaning {
    if word.contains('=') {
        Meaning::Pair { key: Part::Selector, value: Part::Setting }
    } else {
        operands::type_and_names(position, word)
    }
}

/// A metric that is not named keeps its load.
fn load(cx: &mut Context) -> Outcome {
    let (amounts, names): (Vec<String>, Vec<String>) =
        cx.args.words.iter().cloned().partition(|word| word.contains('='));
    if amounts.is_empty() || names.is_empty() {
        return Err(usage(&SET_LOAD));
    }
    let given = match Load::parse(&amounts.join(",")) {
        Ok(given) => given,
        Err(pair) => {
            bail!("{pair} is no load: write one such as cpu=1500m, memory=2Gi or requests=200")
        }
    };
    for id in targets(cx, &names)? {
        let old = cx.fetch(&id)?;
        if !id.kind.is_scalable() {
            bail!("a {} has no replicas to share a load", id.kind);
        }
        let mut load = Load::parse(old.at("metadata.annotations")[LOAD].text()).unwrap_or_default();
        load.0.retain(|(name, _)| given.of(name).is_none());
        load.0.extend_from_slice(&given.0);
        let mut new = old.clone();
        new.at_mut("metadata.annotations")[LOAD] = load.to_string().into();
        let stored = cx.store(&id, &old, new)?;
        cx.report(id.kind, stored.json, &format!("has the load {load}"));
        if cx.world.autoscalers_of(&id).is_empty() {
            cx.out.warn("Warning: only a HorizontalPodAutoscaler reads a load, and it has none");
        }
    }
    Ok(())
}

pub(super) static NODE_GROUPS: Spec = Spec {
    path: "node-groups",
    usage: "[--label=KEY] [--min=N] [--max=N]",
    summary: "Make a NodeGroup of each pool of nodes",
    flags: &[&[
        Flag::text("label").means(Meaning::SELECTOR),
        Flag::integer("min"),
        Flag::integer("max"),
    ]],
    operands: operands::none,
    effect: Effect::Changes,
    export: Export::Impossible("a cloud makes its own node groups"),
    run: node_groups,
};

fn node_groups(cx: &mut Context) -> Outcome {
    if !cx.args.words.is_empty() {
        return Err(usage(&NODE_GROUPS));
    }
    let groups = groups_of_pools(cx.world, cx.args.get("label"));
    if groups.is_empty() {
        bail!("no node outside a group has a pool's label; name one with --label=KEY");
    }
    if !cx.args.has("max") {
        cx.out.warn("Warning: the bounds are a guess. Set each group's own, or give --max.");
    }
    for mut group in groups {
        for bound in ["min", "max"] {
            if let Some(size) = cx.args.int(bound) {
                group["spec"][bound] = size.into();
            }
        }
        let created = cx.create(Kind::NodeGroup, group)?;
        let [min, max] = ["min", "max"].map(|bound| created["spec"][bound].to_string());
        cx.report(Kind::NodeGroup, created, &format!("created, with {min} to {max} nodes"));
    }
    Ok(())
}

pub(super) static CLOUD: Spec = Spec {
    path: "cloud",
    usage: "zone ZONE down|up | scale-down on|off",
    summary: "Stop machines from starting in a zone, or pause their removal",
    flags: &[],
    operands: cloud_operand,
    effect: Effect::Changes,
    export: Export::Impossible("fake nodes have no cloud"),
    run: cloud,
};

fn cloud_operand(position: usize, word: &str) -> Meaning {
    let is_zone = position == 1 && !matches!(word, "on" | "off");
    if is_zone { Meaning::SELECTOR } else { Meaning::SETTING }
}

fn cloud(cx: &mut Context) -> Outcome {
    match words(cx.args)[..] {
        ["zone", zone, state @ ("down" | "up")] => {
            cx.world.set_zone_down(zone, state == "down");
            cx.out.say(format!("for new machines, zone {zone} is {state}"));
        }
        ["scale-down", state @ ("on" | "off")] => {
            cx.world.allow_scale_down(state == "on");
            cx.out.say(format!("scale-down is {state}"));
        }
        _ => return Err(usage(&CLOUD)),
    }
    Ok(())
}
