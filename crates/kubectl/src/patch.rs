//! The three kinds of patch, and the merges that `apply` and `edit` make with them.

use podyard_model::schema::Type;
use podyard_model::yaml::documents;
use podyard_model::{Json, Kind};

use crate::failure::{Failure, Outcome, bail, error};
use crate::json_patch;
use crate::print::go_value;

/// The object after a patch of the type that `--type` names.
pub fn by_type(kind: Kind, object: &Json, patch_type: &str, text: &str) -> Outcome<Json> {
    let parsed =
        documents(text).map_err(|why| error(format!("unable to parse {text:?}: {why}")))?;
    let patch = parsed.into_iter().next().unwrap_or_default();
    let mut patched = object.clone();
    match patch_type {
        "json" => {
            let Json::List(steps) = &patch else {
                bail!("a JSON patch must be a list of operations, not {text:?}");
            };
            if json_patch::apply(&mut patched, steps).is_none() {
                let why = "the server rejected our request due to an error in our request";
                return Err(Failure(format!("The request is invalid: {why}")));
            }
        }
        "merge" | "strategic" if !patch.is_map() => {
            bail!("a {patch_type} patch must be an object, not {text:?}")
        }
        "merge" => merge(&mut patched, &patch),
        "strategic" => strategic(&mut patched, &patch, Type::named(kind.name()))
            .map_err(|why| Failure(format!("Error from server: {why}")))?,
        _ => bail!("--type must be one of [json merge strategic], not {patch_type:?}"),
    }
    Ok(patched)
}

/// A JSON merge patch: maps merge, null removes, and all else replaces.
pub fn merge(target: &mut Json, patch: &Json) {
    if !patch.is_map() {
        *target = patch.clone();
        return;
    }
    target.entries_mut();
    for (key, value) in patch.entries() {
        if value.is_null() {
            target.remove(key);
        } else {
            merge(&mut target[key], value);
        }
    }
}

/// The merge patch that turns `from` into `to`.
pub fn difference(from: &Json, to: &Json) -> Json {
    if !from.is_map() || !to.is_map() {
        return to.clone();
    }
    let removed = from.entries().iter().filter(|(key, _)| !to.has(key));
    let changed = to.entries().iter().filter(|(key, value)| from[key] != *value);
    let removals = removed.map(|(key, _)| (key.clone(), Json::Null));
    let changes = changed.map(|(key, value)| (key.clone(), difference(&from[key], value)));
    Json::map(removals.chain(changes).collect())
}

/// A strategic merge patch: lists with a merge key merge item by item, and `$` keys direct it.
fn strategic(target: &mut Json, patch: &Json, shape: Type) -> Result<(), String> {
    if let Some(key) = shape.merge_key()
        && let Json::List(_) = patch
    {
        return merge_items(target, patch.items(), key, shape.item());
    }
    if !patch.is_map() {
        *target = patch.clone();
        return Ok(());
    }
    if patch["$patch"].text() == "replace" {
        *target = Json::Null;
    }
    let retained = &patch["$retainKeys"];
    target.entries_mut().retain(|(key, _)| retained.is_null() || retained.lists(key));
    for (key, value) in patch.entries() {
        if let Some(list) = key.strip_prefix("$deleteFromPrimitiveList/") {
            target[list].items_mut().retain(|item| !value.items().contains(item));
        } else if value.is_null() || value["$patch"].text() == "delete" {
            target.remove(key);
        } else if shape.name() == "ObjectMeta" && key == "finalizers" {
            add_missing(&mut target[key], value.items());
        } else if !key.starts_with('$') {
            strategic(&mut target[key], value, shape.field(key))?;
        }
    }
    Ok(())
}

/// Finalizers merge as a set, so an empty list removes none. The patch's own lead.
fn add_missing(target: &mut Json, patch: &[Json]) {
    let others = target.items().iter().filter(|item| !patch.contains(item));
    *target = Json::list(patch.iter().chain(others).cloned());
}

fn merge_items(target: &mut Json, patch: &[Json], key: &str, shape: Type) -> Result<(), String> {
    let replaces = |item: &Json| item["$patch"].text() == "replace" && !item.has(key);
    let live = if patch.iter().any(replaces) { &[] } else { target.items() };
    let mut untouched: Vec<(usize, &Json)> = live.iter().enumerate().collect();
    let mut patched = Vec::new();
    for item in patch.iter().filter(|item| !replaces(item)) {
        if !item.has(key) {
            return Err(format!(
                "map: {} does not contain declared merge key: {key}",
                go_value(item)
            ));
        }
        let twin = untouched.iter().position(|(_, old)| old[key] == item[key]);
        let twin = twin.map(|index| untouched.remove(index));
        if item["$patch"].text() != "delete" {
            let mut merged = Json::from(twin.map(|(_, old)| old));
            strategic(&mut merged, item, shape)?;
            patched.push((twin.map(|(place, _)| place), merged));
        }
    }
    // The patch's order holds. An untouched item stays ahead only of those that it preceded.
    let mut untouched = untouched.into_iter().peekable();
    let mut items = Vec::new();
    for (place, item) in patched {
        while let Some((_, old)) = untouched.next_if(|(index, _)| Some(*index) < place) {
            items.push(old.clone());
        }
        items.push(item);
    }
    items.extend(untouched.map(|(_, old)| old.clone()));
    *target = items.into();
    Ok(())
}

/// What `apply` does: drops what was applied `last` time and is no longer `wanted`, then merges.
pub fn three_way(live: &mut Json, last: &Json, wanted: &Json, shape: Type) -> Result<(), String> {
    prune(live, last, wanted, shape, false);
    strategic(live, wanted, shape)
}

/// With `only_wanted`, a map also loses the keys that no one applied.
fn prune(live: &mut Json, last: &Json, wanted: &Json, shape: Type, only_wanted: bool) {
    if let Some(key) = shape.merge_key()
        && let Json::List(_) = live
    {
        let twin = |list: &Json, item: &Json| {
            Json::from(list.items().iter().find(|other| other[key] == item[key]))
        };
        live.items_mut().retain_mut(|item| {
            let last = twin(last, item);
            let wanted = twin(wanted, item);
            prune(item, &last, &wanted, shape.item(), shape.retains_keys());
            last.is_null() || !wanted.is_null()
        });
    } else if live.is_map() && wanted.is_map() {
        if shape.name() == "ObjectMeta" && live.has("finalizers") {
            let applied = last["finalizers"].items();
            live["finalizers"].items_mut().retain(|item| !applied.contains(item));
        }
        let only_wanted = (only_wanted || shape.retains_keys()) && !wanted.is_empty();
        live.entries_mut().retain_mut(|(key, value)| {
            prune(value, &last[key], &wanted[key], shape.field(key), false);
            wanted.has(key) || !(only_wanted || last.has(key))
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn json(text: &str) -> Json {
        podyard_model::yaml::documents(text).unwrap().remove(0)
    }

    #[test]
    fn items_keep_their_places_and_new_ones_lead() {
        let mut spec = json("containers: [{name: a}, {name: b}, {name: c}]");
        let patch = json("containers: [{name: new}, {name: b, image: x}]");
        strategic(&mut spec, &patch, Type::named("PodSpec")).unwrap();
        assert_eq!(
            spec,
            json("containers: [{name: new}, {name: a}, {name: b, image: x}, {name: c}]")
        );
    }

    #[test]
    fn apply_removes_only_what_it_once_set() {
        let mut live = json(
            "{hostname: h, priority: 1, containers: [{name: a, tty: true}, {name: b}, {name: c}]}",
        );
        let last = json("{hostname: h, containers: [{name: a, tty: true}, {name: b}]}");
        three_way(&mut live, &last, &json("containers: [{name: a}]"), Type::named("PodSpec"))
            .unwrap();
        assert_eq!(live, json("{priority: 1, containers: [{name: a}, {name: c}]}"));
    }

    #[test]
    fn apply_drops_the_defaults_of_another_strategy() {
        let mut live = json("strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}");
        let wanted = json("strategy: {type: Recreate}");
        three_way(&mut live, &Json::Null, &wanted, Type::named("DeploymentSpec")).unwrap();
        assert_eq!(live, wanted);
    }

    #[test]
    fn a_difference_merges_back() {
        let mut from = json("{a: {b: 1, c: 2}, d: [1], e: 1}");
        let to = json("{a: {b: 3}, d: [2], e: 1}");
        let patch = difference(&from, &to);
        assert_eq!(patch.to_string(), r#"{"a":{"b":3,"c":null},"d":[2]}"#);
        merge(&mut from, &patch);
        assert_eq!(from, to);
    }
}
