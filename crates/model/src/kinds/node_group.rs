//! NodeGroup: Podyard's stand-in for a cloud's group of like machines.

use std::sync::Arc;

use super::definition::{Definition, Role, Scope};
use super::node::{self, NodeSpec};
use crate::autoscaling::DEFAULT_BOOT_TIME;
use crate::{INSTANCE_TYPE, Invalid, Json, Labels, Millis, Parsed, Selector, limits};

pub(super) const DEFINITION: Definition = Definition {
    api_version: "podyard/v1",
    plural: "nodegroups",
    short_names: &["ng"],
    scope: Scope::Cluster,
    role: Role::Scaling,
    old_groups: &[],
    convert: None,
    set_defaults: Some(set_defaults),
    notices: None,
    check_update: None,
};

#[derive(Clone, Debug)]
pub struct NodeGroup {
    pub min: usize,
    pub max: usize,
    pub boot_time: Millis,
    /// Which of the nodes that it did not make are its own.
    pub selector: Selector,
    /// A Node as it is written, without a name.
    pub template: Json,
    /// What a node gets as it boots, and the template does not show.
    pub boot_labels: Labels,
}

pub(super) fn parse(json: &Json) -> Parsed<NodeGroup> {
    let (min, max) = parse_bounds(json, "spec.min", "spec.max")?;
    let template = json.field("spec.template", parse_template)?;
    let selector = json.optional("spec.selector", Selector::parse)?;
    Ok(NodeGroup {
        min,
        max,
        boot_time: json.duration("spec.bootTime")?.unwrap_or(DEFAULT_BOOT_TIME),
        selector: selector.unwrap_or_else(|| implied_selector(&template.labels)),
        template: json.at("spec.template").clone(),
        boot_labels: json.field("spec.bootLabels", Labels::parse)?,
    })
}

pub(super) fn parse_bounds(json: &Json, min: &str, max: &str) -> Parsed<(usize, usize)> {
    let most = limits::NODES as i64;
    let least = json.int_between(min, 0, most)?.unwrap_or(0);
    let greatest =
        json.int_between(max, least, most)?.ok_or_else(|| Invalid::required().within(max))?;
    Ok((least as usize, greatest as usize))
}

fn parse_template(json: &Json) -> Parsed<Arc<NodeSpec>> {
    json.field("metadata.labels", Labels::parse)?;
    node::parse(json)
}

/// A zone or an operating system alone does not make a node one of the group.
fn implied_selector(labels: &Labels) -> Selector {
    let is_common = |key: &str| {
        let domain = key.split('/').next().unwrap_or("");
        domain.ends_with("kubernetes.io")
            && key != INSTANCE_TYPE
            && !domain.starts_with("node-role")
    };
    if labels.pairs().iter().all(|(key, _)| is_common(key)) {
        return Selector::Nothing;
    }
    Selector::of_labels(labels)
}

fn set_defaults(json: &mut Json) {
    json.set_default("spec.min", 0);
}
