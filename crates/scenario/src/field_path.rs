//! Paths into an object: `spec.containers[0].image` or `metadata.labels[example.com/team]`.

use podyard_model::Json;

/// No object is deeper.
const MOST_KEYS: usize = 64;

fn keys(path: &str) -> Vec<&str> {
    let mut keys = Vec::new();
    for (position, part) in path.split(['[', ']']).enumerate() {
        if position % 2 == 1 {
            keys.push(part)
        } else {
            keys.extend(part.split('.').filter(|key| !key.is_empty()))
        }
    }
    keys
}

/// The place of the item that a key names, where the value is a list that has it.
fn item_place(json: &Json, key: &str) -> Option<usize> {
    key.parse().ok().filter(|place| *place < json.items().len())
}

pub(crate) fn follow<'a>(object: &'a Json, path: &str) -> &'a Json {
    keys(path).into_iter().fold(object, |json, key| match item_place(json, key) {
        Some(place) => &json.items()[place],
        None => &json[key],
    })
}

/// A copy with this value at the path, where null removes the field. Maps are made on the way.
/// `None` if the path leads through a missing item, or through a value that has no fields.
pub(crate) fn with_value(object: &Json, path: &str, value: &Json) -> Option<Json> {
    let keys = keys(path);
    if keys.is_empty() || keys.len() > MOST_KEYS {
        return None;
    }
    replaced(object, &keys, value)
}

fn replaced(json: &Json, keys: &[&str], value: &Json) -> Option<Json> {
    let [key, rest @ ..] = keys else { return Some(value.clone()) };
    let mut copy = json.clone();
    if let Some(place) = item_place(json, key) {
        copy.items_mut()[place] = replaced(&json.items()[place], rest, value)?;
        return Some(copy);
    }
    let is_missing_item = json.is_null() && key.parse::<usize>().is_ok();
    if is_missing_item || !(json.is_map() || json.is_null()) {
        return None;
    }
    let inner = replaced(&json[*key], rest, value)?;
    if !inner.is_null() {
        copy[*key] = inner;
    } else if json.is_map() {
        copy.remove(key);
    }
    Some(copy)
}
