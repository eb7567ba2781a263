//! A JSON patch: a list of operations, each at a pointer.

use podyard_model::Json;
use podyard_model::limits::NESTING;

/// Copies can double an object with each operation, so together they get this many bytes.
const COPIED_BYTES: usize = 3 << 20;

/// `None` if an operation cannot be applied.
pub fn apply(target: &mut Json, patch: &[Json]) -> Option<()> {
    let mut copied = 0;
    for step in patch {
        let path = step["path"].as_str()?;
        let value = &step["value"];
        let added = match step["op"].text() {
            "add" => value.clone(),
            "replace" => {
                take(target, path)?;
                value.clone()
            }
            "move" => take(target, step["from"].as_str()?)?,
            "copy" => {
                let source = follow(target, step["from"].as_str()?)?;
                copied += source.to_string().len();
                if copied > COPIED_BYTES {
                    return None;
                }
                source.clone()
            }
            "remove" => {
                take(target, path)?;
                continue;
            }
            "test" if follow(target, path).map_or(value.is_null(), |found| found == value) => {
                continue;
            }
            _ => return None,
        };
        if path.matches('/').count() + added.depth() > NESTING {
            return None;
        }
        put(target, path, added)?;
    }
    Some(())
}

fn unescape(token: &str) -> String {
    token.replace("~1", "/").replace("~0", "~")
}

fn follow<'a>(json: &'a mut Json, pointer: &str) -> Option<&'a mut Json> {
    if !pointer.is_empty() && !pointer.starts_with('/') {
        return None;
    }
    let mut found = json;
    for token in pointer.split('/').skip(1).map(unescape) {
        found = match found {
            Json::List(_) => found.items_mut().get_mut(token.parse::<usize>().ok()?)?,
            _ if found.has(&token) => &mut found[&token],
            _ => return None,
        };
    }
    Some(found)
}

fn take(json: &mut Json, pointer: &str) -> Option<Json> {
    follow(json, pointer)?;
    let (parent, last) = pointer.rsplit_once('/')?;
    let parent = follow(json, parent)?;
    if parent.is_map() {
        return Some(parent.remove(&unescape(last)));
    }
    Some(parent.items_mut().remove(last.parse().ok()?))
}

fn put(json: &mut Json, pointer: &str, value: Json) -> Option<()> {
    let (parent, last) = pointer.rsplit_once('/')?;
    match follow(json, parent)? {
        parent @ Json::Map(_) => parent[&unescape(last)] = value,
        parent @ Json::List(_) => {
            let end = parent.items().len();
            let index =
                if last == "-" { end } else { last.parse().ok().filter(|at| *at <= end)? };
            parent.items_mut().insert(index, value);
        }
        _ => return None,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn json(text: &str) -> Json {
        podyard_model::yaml::documents(text).unwrap().remove(0)
    }

    #[test]
    fn operations_reach_into_lists() {
        let mut target = json("{a: [1, 2]}");
        let patch = "[{op: add, path: /a/-, value: 3}, {op: move, from: /a/0, path: /b~1c}, \
                     {op: replace, path: /a/0, value: 9}, {op: copy, from: /a, path: /d}]";
        apply(&mut target, json(patch).items()).unwrap();
        assert_eq!(target, json("{a: [9, 3], b/c: 1, d: [9, 3]}"));
        assert_eq!(apply(&mut target, json("[{op: add, path: /a/5, value: 1}]").items()), None);
    }

    #[test]
    fn copies_cannot_grow_without_bound() {
        let doubling = vec![json("{op: copy, from: /a, path: /a/-}"); 60];
        assert_eq!(apply(&mut json("{a: [1]}"), &doubling), None);
    }
}
