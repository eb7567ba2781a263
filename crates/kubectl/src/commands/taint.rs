//! `taint`.

use podyard_model::names::{check_label_key, check_label_value};
use podyard_model::{Json, Kind, obj};

use super::{is_assignment, split_changes};
use crate::context::Context;
use crate::failure::{Outcome, bail};
use crate::print;
use crate::select::{kind_of, targets};

/// Reads `key=value:effect`, `key:effect` or `key`.
fn parse(spec: &str) -> Result<Json, String> {
    let (pair, effect) =
        spec.split_once(':').map_or((spec, None), |(pair, effect)| (pair, Some(effect)));
    if let Some(effect) =
        effect.filter(|effect| !["NoSchedule", "PreferNoSchedule", "NoExecute"].contains(effect))
    {
        return Err(format!("invalid taint effect: {effect}, unsupported taint effect"));
    }
    let (key, value) = pair.split_once('=').filter(|_| effect.is_some()).unwrap_or((pair, ""));
    if let Err(fault) = check_label_value(value).and(check_label_key(key)) {
        let why = fault.message.rsplit_once("\": ").map_or(&*fault.message, |(_, why)| why);
        return Err(format!("invalid taint spec: {spec}, {why}"));
    }
    Ok(
        obj! {"key" => key, "value" => Some(value).filter(|value| !value.is_empty()), "effect" => effect},
    )
}

/// Whether `pattern`, which may lack an effect, names the taint.
fn names(pattern: &Json, taint: &Json) -> bool {
    pattern["key"] == taint["key"]
        && (!pattern.has("effect") || pattern["effect"] == taint["effect"])
}

fn read_changes(specs: &[String]) -> Result<(Vec<Json>, Vec<Json>), String> {
    let (mut added, mut removed): (Vec<Json>, Vec<Json>) = Default::default();
    for spec in specs {
        if let Some(spec) = spec.strip_suffix('-') {
            let mut pattern = parse(spec)?;
            pattern.remove("value");
            removed.push(pattern);
            continue;
        }
        let taint = parse(spec)?;
        if added.iter().any(|earlier| names(earlier, &taint)) {
            let shown = print::filled("{key} {value} {effect} <nil>", &taint);
            return Err(format!("duplicated taints with the same key and effect: {{{shown}}}"));
        }
        added.push(taint);
    }
    Ok((added, removed))
}

pub fn taint(cx: &mut Context) -> Outcome {
    let (objects, specs) =
        split_changes(&cx.args.words, "taint", |word| is_assignment(word) || word.contains(':'))?;
    let (added, removed) = read_changes(specs).map_err(|why| cx.usage(&why))?;
    let Some(kind) = objects.first().and_then(|word| word.split('/').next()) else {
        bail!("one or more resources must be specified as <resource> <name>");
    };
    if kind_of(kind)? != Kind::Node {
        bail!("invalid resource type {kind}, only node types are supported");
    }
    if objects == [kind] && !cx.args.on("all") && cx.args.get("selector").is_none() {
        bail!("at least one resource name must be specified since 'all' parameter is not set");
    }
    let overwrites = cx.args.on("overwrite");
    let ids = targets(cx, objects)?;
    cx.change_each(&ids, &mut |id, node, _| {
        let old = node.at("spec.taints").items();
        let is_replaced = |taint: &Json| added.iter().any(|new| names(new, taint));
        if let Some(taint) = old.iter().find(|taint| !overwrites && is_replaced(taint)) {
            bail!(
                "node {} already has {} taint(s) with same effect(s) and --overwrite is false",
                id.key,
                taint["key"].text()
            );
        }
        let mut taints: Vec<Json> =
            added.iter().chain(old.iter().filter(|taint| !is_replaced(taint))).cloned().collect();
        for pattern in &removed {
            if !taints.iter().any(|taint| names(pattern, taint)) {
                bail!("taint {:?} not found", print::taint(pattern));
            }
            taints.retain(|taint| !names(pattern, taint));
        }
        node.set("spec.taints", (!taints.is_empty()).then_some(taints));
        Ok(match (added.is_empty(), removed.is_empty()) {
            (false, true) if !overwrites => "tainted",
            (true, _) if !overwrites => "untainted",
            _ => "modified",
        })
    });
    Ok(())
}
