//! One node's card.

use podyard_engine::Node;
use podyard_model::{NodeSpec, Taint};
use podyard_view::{Meter, NodeCard};

use super::chips::chips;
use super::verdicts::Verdicts;
use crate::percent;
use crate::scene::Scene;

const TAGS_SHOWN: usize = 4;
const ROLE: &str = "node-role.kubernetes.io/";
/// Labels that start so are on every node of a real cluster, and seldom decide anything.
const ROUTINE: [&str; 3] = ["kubernetes.io/", "beta.kubernetes.io/", "failure-domain.beta."];
const MEBIBYTE: i64 = 1 << 20;
const GIBIBYTE: i64 = 1 << 30;

pub(super) fn draw(scene: &Scene, node: &Node, verdicts: &Verdicts) -> NodeCard {
    let spec = &node.spec;
    let mut roles = Vec::new();
    let mut labels = Vec::new();
    for (key, value) in spec.labels.pairs() {
        let is_routine = ROUTINE.iter().any(|start| key.starts_with(start));
        let is_in_title = scene.focus.group_by.as_deref() == Some(key);
        if let Some(role) = key.strip_prefix(ROLE) {
            roles.push(role);
        } else if !is_routine && !is_in_title {
            labels.push(format!("{key}={value}"));
        }
    }
    let taints = spec.taints.iter().filter(|taint| taint.key != Taint::UNSCHEDULABLE);
    NodeCard {
        name: spec.name.to_string(),
        roles: roles.join(", "),
        cordoned: spec.unschedulable,
        troubles: troubles(spec),
        cpu: meter(node.requested.cpu, spec.allocatable.cpu, CORES),
        memory: memory_meter(node.requested.memory, spec.allocatable.memory),
        labels: first_few(labels),
        taints: first_few(taints.map(Taint::to_string).collect()),
        pods: chips(scene, scene.cluster.pods_on(node.id).map(|pod| &**pod)),
        verdict: verdicts.on(node),
        differs: false,
    }
}

pub fn troubles(spec: &NodeSpec) -> Vec<String> {
    let mut troubles = Vec::new();
    if !spec.is_ready() {
        troubles.push("NotReady".into());
    }
    troubles.extend(spec.conditions.iter().map(|condition| condition.name().to_string()));
    troubles
}

fn first_few(mut tags: Vec<String>) -> Vec<String> {
    if tags.len() > TAGS_SHOWN {
        let left_out = tags.split_off(TAGS_SHOWN - 1).len();
        tags.push(format!("+{left_out} more"));
    }
    tags
}

struct Unit {
    amount: i64,
    suffix: &'static str,
}

const CORES: Unit = Unit { amount: 1000, suffix: "" };

fn memory_meter(used: i64, size: i64) -> Meter {
    let unit = if size <= 0 || size >= GIBIBYTE / 4 {
        Unit { amount: GIBIBYTE, suffix: " Gi" }
    } else if size >= MEBIBYTE {
        Unit { amount: MEBIBYTE, suffix: " Mi" }
    } else {
        // Someone who types 16 means 16Gi, and should see what they got.
        Unit { amount: 1, suffix: " bytes" }
    };
    meter(used, size, unit)
}

/// Rounded for a glance. The inspector has the exact amounts.
fn meter(used: i64, size: i64, unit: Unit) -> Meter {
    let rounded = |amount: i64| (amount as f64 / unit.amount as f64 * 10.0).round() / 10.0;
    let text = format!("{} / {}{}", rounded(used), rounded(size), unit.suffix);
    Meter { percent: percent(used, size), text }
}
