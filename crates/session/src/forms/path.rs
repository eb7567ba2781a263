//! The paths by which a field finds its value. `fields.txt` has their syntax.

use podyard_model::{Json, obj};

static NULL: Json = Json::Null;

/// Where a segment points in a list, which may be just past its end. `None` for a map's key.
fn position(list: &Json, segment: &str) -> Option<usize> {
    let items = list.items();
    match segment.strip_prefix('@') {
        Some(name) => {
            Some(items.iter().position(|item| item["name"].text() == name).unwrap_or(items.len()))
        }
        None => (segment == "0").then_some(0),
    }
}

pub fn get<'a>(json: &'a Json, path: &str) -> &'a Json {
    path.split('.').filter(|segment| !segment.is_empty()).fold(
        json,
        |json, segment| match position(json, segment) {
            Some(index) => json.items().get(index).unwrap_or(&NULL),
            None => &json[&segment.replace('~', ".")],
        },
    )
}

/// Writing null removes the value, and with it whatever held nothing else.
pub fn set(json: &mut Json, path: &str, value: Json) {
    if path.is_empty() {
        *json = value;
        return;
    }
    let (segment, rest) = path.split_once('.').unwrap_or((path, ""));
    let name = segment.strip_prefix('@');
    let mut child = get(json, segment).clone();
    if name.is_some() && child.is_null() {
        child = obj! {"name" => name};
    }
    let removes = value.is_null();
    set(&mut child, rest, value);
    let is_gone = removes && (child.is_empty() || (name.is_some() && child.entries().len() == 1));
    match position(json, segment) {
        Some(index) => {
            let items = json.items_mut();
            let old = index..items.len().min(index + 1);
            items.splice(old, (!is_gone).then_some(child));
        }
        None if is_gone => _ = json.remove(&segment.replace('~', ".")),
        None => json[&segment.replace('~', ".")] = child,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_removal_undoes_the_write_that_made_the_way() {
        let mut json = obj! {"keep" => 1};
        set(&mut json, "config.@Fit.args.a~b/c.0", 5.into());
        assert_eq!(
            json.to_string(),
            r#"{"config":[{"args":{"a.b/c":[5]},"name":"Fit"}],"keep":1}"#
        );
        assert_eq!(get(&json, "config.@Fit.args.a~b/c.0").int(), Some(5));
        set(&mut json, "config.@Fit.args.a~b/c.0", Json::Null);
        assert_eq!(json, obj! {"keep" => 1});
    }
}
