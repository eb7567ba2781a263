//! A node's zone is a label, and has a field of its own in the node's form.

use podyard_model::{Json, Kind, Labels, Parsed, ZONE, obj};

use super::path::Path;

pub const FIELD: &str = "zone";

fn label() -> Path {
    Path::from("metadata.labels").key(ZONE)
}

pub fn unfold(kind: Kind, json: &mut Json) {
    let zone = label().get(json).clone();
    if kind == Kind::Node && !zone.is_empty() {
        label().set(json, Json::Null);
        json.set(FIELD, zone);
    }
}

/// A zone that was typed among the labels counts.
pub fn fold(node: &mut Json) {
    let zone = node.remove(FIELD);
    if !zone.is_null() && label().get(node).is_null() {
        label().set(node, zone);
    }
}

/// Once it is folded, its fault would be taken for that of the other labels.
pub fn check(node: &Json) -> Parsed<Labels> {
    Labels::parse(&obj! {ZONE => node[FIELD].text()})
}
