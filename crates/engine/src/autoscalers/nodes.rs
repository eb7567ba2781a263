//! What both autoscalers read from a node, and write to it.

use podyard_model::{Json, Ref, Resources, Taint};

use crate::Node;
use crate::store::Store;

pub(super) fn capacity_of(node: &Json) -> Resources {
    Resources::parse(node.at("status.capacity")).unwrap_or_default()
}

pub(super) fn has_taint(node: &Node, key: &str) -> bool {
    node.spec.taints.iter().any(|taint| taint.key == key)
}

pub(super) fn add_taint(node: &str, taint: &Taint, store: &mut Store) {
    store.edit(&Ref::node(node), |json| {
        let taints = json.at_mut("spec.taints").items_mut();
        taints.retain(|old| old["key"].text() != taint.key);
        taints.push(taint.to_json());
    });
}

pub(super) fn remove_taint(node: &str, key: &str, store: &mut Store) {
    store.edit(&Ref::node(node), |json| {
        let kept = json.at("spec.taints").items().iter().filter(|taint| taint["key"].text() != key);
        json.set("spec.taints", Json::list(kept).or_null());
    });
}
