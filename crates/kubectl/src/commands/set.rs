//! `set image`, `set resources` and `set env`.

use podyard_model::{Json, Kind, obj};

use super::create::quantities;
use super::{is_assignment, split_changes};
use crate::context::Context;
use crate::failure::{Outcome, bail};
use crate::select::targets;

/// Gives each object's pod spec to `change`. An object that stays the same is not mentioned.
fn change_pods(
    cx: &mut Context,
    words: &[String],
    done: &'static str,
    change: &dyn Fn(&mut Json) -> Outcome,
) -> Outcome {
    let ids = targets(cx, words)?;
    cx.change_each(&ids, &mut |id, json, _| {
        let pod = match id.kind {
            Kind::Pod => json,
            kind if kind.is_workload() => json.at_mut(kind.template_path()),
            kind => bail!("the object is not a pod or does not have a pod template: {kind}"),
        };
        let old = pod.clone();
        change(&mut pod["spec"])?;
        Ok(if *pod == old { "" } else { done })
    });
    Ok(())
}

/// Changes the containers whose names match, where `*` stands for any text. False if there is none.
fn change_containers(spec: &mut Json, pattern: &str, change: &dyn Fn(&mut Json)) -> bool {
    let matches = |name: &str| match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == pattern,
    };
    let mut found = false;
    for list in ["containers", "initContainers"] {
        for container in
            spec.each_mut(list).iter_mut().filter(|container| matches(container["name"].text()))
        {
            change(container);
            found = true;
        }
    }
    found
}

pub fn image(cx: &mut Context) -> Outcome {
    let (objects, changes) = split_changes(&cx.args.words, "image", |word| word.contains('='))?;
    change_pods(cx, objects, "image updated", &|spec| {
        for (name, image) in changes.iter().filter_map(|word| word.split_once('=')) {
            if !change_containers(spec, name, &|container| container.set("image", image)) {
                bail!("unable to find container named {name:?}");
            }
        }
        Ok(())
    })
}

pub fn resources(cx: &mut Context) -> Outcome {
    let args = cx.args;
    let (requests, limits) = (quantities(args.text("requests"))?, quantities(args.text("limits"))?);
    if requests.is_null() && limits.is_null() {
        bail!(
            "you must specify an update to requests or limits (in the form of --requests/--limits)"
        );
    }
    let wanted = obj! {"requests" => requests, "limits" => limits};
    let pattern = args.get("containers").unwrap_or("*");
    change_pods(cx, &args.words, "resource requirements updated", &|spec| {
        if !change_containers(spec, pattern, &|container| {
            crate::patch::merge(&mut container["resources"], &wanted)
        }) {
            bail!("unable to find container named {pattern}");
        }
        Ok(())
    })
}

pub fn env(cx: &mut Context) -> Outcome {
    let args = cx.args;
    let flagged = args.all("env").filter(|word| is_assignment(word)).map(String::from);
    let words: Vec<String> = args.words.iter().cloned().chain(flagged).collect();
    let (objects, changes) = split_changes(&words, "environment", is_assignment)?;
    let pattern = args.get("containers").unwrap_or("*");
    let update = |container: &mut Json| {
        let mut variables = container["env"].items().to_vec();
        for word in changes {
            let (name, value) = word.split_once('=').map_or_else(
                || (&word[..word.len() - 1], None),
                |(name, value)| (name, Some(value)),
            );
            let place = variables.iter().position(|variable| variable["name"].text() == name);
            let place = place.map_or(variables.len()..variables.len(), |place| place..place + 1);
            variables.splice(place, value.map(|value| obj! {"name" => name, "value" => value}));
        }
        container.set("env", (!variables.is_empty()).then_some(variables));
    };
    change_pods(cx, objects, "env updated", &|spec| {
        if !change_containers(spec, pattern, &update) {
            bail!("unable to find container named {pattern}");
        }
        Ok(())
    })
}
