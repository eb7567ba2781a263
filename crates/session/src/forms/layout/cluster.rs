//! Nodes and namespaces, and the small forms that add a label or a taint.

use podyard_model::{Json, obj};

use super::{Layout, name, object};
use crate::forms::path::Path;
use crate::forms::slot::*;
use crate::forms::zone;

pub fn node() -> Layout {
    let allocatable = Path::from("status.allocatable");
    let image = vec![
        words("names", "Names").example("nginx:1.27"),
        integer("sizeBytes", "Bytes").example("500000000"),
    ];
    let extras = vec![
        integer(allocatable.key("nvidia.com/gpu"), "nvidia.com/gpu").example("0"),
        text(allocatable.key("ephemeral-storage"), "Ephemeral storage").example("100Gi"),
        list("status.images", "Images that it already has", List::of("image", image)),
    ];
    let slots = vec![
        name(),
        integer("count", "How many").example("1").only_for_new(),
        text(allocatable.key("cpu"), "CPU").example("4"),
        text(allocatable.key("memory"), "Memory").example("8Gi"),
        integer(allocatable.key("pods"), "Most pods").example("110"),
        suggest(zone::FIELD, "Zone", Suggestions::Zones)
            .example("none")
            .help("It becomes the label topology.kubernetes.io/zone."),
        labels("metadata.labels", "Labels", Suggestions::NodeLabels).example("disk=ssd, team=shop"),
        toggle("spec.unschedulable", "Cordoned")
            .help("It takes no new pods. Those that are there stay."),
        list("spec.taints", "Taints", List::of("taint", taint())),
        group("GPUs, disk and images", extras),
    ];
    let mut blueprint = object("node-1", Json::Null);
    blueprint.set("status.allocatable", obj! {"cpu" => "4", "memory" => "8Gi"});
    Layout { intro: "", slots, blueprint }
}

pub fn taint() -> Vec<Slot> {
    vec![
        suggest("key", "Key", Suggestions::TaintKeys),
        text("value", "Value"),
        choice("effect", "Effect", &["NoSchedule", "PreferNoSchedule", "NoExecute"]).help(
            "NoSchedule keeps new pods away, PreferNoSchedule lowers the score, and NoExecute \
             also evicts.",
        ),
    ]
}

pub fn label() -> Vec<Slot> {
    vec![
        suggest("key", "Key", Suggestions::NodeLabelKeys),
        suggest("value", "Value", Suggestions::NodeLabelValues),
    ]
}

pub fn namespace() -> Layout {
    let annotations = Path::from("metadata.annotations");
    let openshift = annotations.key("openshift.io/node-selector");
    let kubernetes = annotations.key("scheduler.alpha.kubernetes.io/node-selector");
    let slots = vec![
        name(),
        pairs("metadata.labels", "Labels").example("team=shop"),
        suggest(openshift, "OpenShift project node selector", Suggestions::NodeLabels)
            .help("It is added to every pod here, and the DaemonSet controller knows of it."),
        suggest(kubernetes, "Kubernetes namespace node selector", Suggestions::NodeLabels).help(
            "It is added to every pod here, and the DaemonSet controller does not know of it.",
        ),
    ];
    Layout { intro: "", slots, blueprint: object("team", Json::Null) }
}
