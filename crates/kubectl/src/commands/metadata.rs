//! `label` and `annotate`.

use podyard_model::Json;
use podyard_model::names::check_label_value;

use super::{is_assignment, split_changes};
use crate::context::Context;
use crate::failure::{Outcome, bail};
use crate::select::targets;

/// A key, and its new value unless it is removed.
type Update<'a> = (&'a str, Option<&'a str>);

fn updates<'a>(words: &'a [String], what: &str) -> Outcome<Vec<Update<'a>>> {
    let read = |word: &'a String| match word.split_once('=') {
        Some(("", _)) => bail!("invalid {what} spec: {word}"),
        Some((key, value)) => Ok((key, Some(value))),
        None => Ok((&word[..word.len() - 1], None)),
    };
    let updates: Vec<Update> = words.iter().map(read).collect::<Outcome<_>>()?;
    if updates.iter().any(|(key, value)| value.is_some() && updates.contains(&(key, None))) {
        bail!("can not both modify and remove a {what} in the same command");
    }
    Ok(updates)
}

/// The first key that would lose its value, with that value.
fn clash<'a>(map: &'a Json, updates: &[Update<'a>]) -> Option<(&'a str, &'a str)> {
    updates.iter().find_map(|(key, new)| {
        Some((*key, map[key].as_str().filter(|old| new.is_some_and(|new| new != *old))?))
    })
}

fn update(json: &mut Json, path: &str, updates: &[Update]) {
    let mut map = json.at(path).clone();
    for (key, value) in updates {
        match value {
            Some(value) => map[key] = (*value).into(),
            None => _ = map.remove(key),
        }
    }
    if map != *json.at(path) {
        json.set(path, Some(map).filter(|map| !map.is_empty()));
    }
}

fn list(cx: &mut Context, path: &str) -> Outcome {
    for id in targets(cx, &cx.args.words)? {
        for (key, value) in cx.fetch(&id)?.at(path).entries() {
            cx.out.say(format!("{key}={}", value.text()));
        }
    }
    Ok(())
}

pub fn label(cx: &mut Context) -> Outcome {
    const PATH: &str = "metadata.labels";
    if cx.args.on("list") {
        return list(cx, PATH);
    }
    let (objects, changes) = split_changes(&cx.args.words, "label", is_assignment)?;
    let updates = updates(changes, "label")?;
    for ((_, value), word) in updates.iter().zip(changes) {
        if let Err(fault) = check_label_value(value.unwrap_or("")) {
            let why = fault.message.rsplit_once("\": ").map_or(&*fault.message, |(_, why)| why);
            bail!("invalid label value: {word:?}: {why}");
        }
    }
    let overwrites = cx.args.on("overwrite");
    let ids = targets(cx, objects)?;
    cx.change_each(&ids, &mut |_, json, out| {
        let old = json.at(PATH).clone();
        if let Some((key, value)) = clash(&old, &updates).filter(|_| !overwrites) {
            bail!("'{key}' already has a value ({value}), and --overwrite is false");
        }
        for (key, _) in updates.iter().filter(|(key, value)| value.is_none() && !old.has(key)) {
            out.say(format!("label {key:?} not found."));
        }
        update(json, PATH, &updates);
        Ok(match json.at(PATH) {
            new if *new == old => "not labeled",
            new if !overwrites && new.entries().len() < old.entries().len() => "unlabeled",
            _ => "labeled",
        })
    });
    Ok(())
}

pub fn annotate(cx: &mut Context) -> Outcome {
    const PATH: &str = "metadata.annotations";
    if cx.args.on("list") {
        return list(cx, PATH);
    }
    let (objects, changes) = split_changes(&cx.args.words, "annotation", is_assignment)?;
    let updates = updates(changes, "annotation")?;
    let overwrites = cx.args.on("overwrite");
    let ids = targets(cx, objects)?;
    cx.change_each(&ids, &mut |_, json, _| {
        let is_guarded = |(key, _): &(&str, &str)| !overwrites && *key != "kubernetes.io/change-cause";
        if let Some((key, value)) = clash(json.at(PATH), &updates).filter(is_guarded) {
            bail!("--overwrite is false but found the following declared annotation(s): '{key}' already has a value ({value})");
        }
        update(json, PATH, &updates);
        Ok("annotated")
    });
    Ok(())
}
