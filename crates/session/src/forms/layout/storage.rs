//! Claims, volumes, and what provides them.

use podyard_model::{Json, Kind, obj};

use super::placement::node_terms;
use super::{Layout, name, namespace, object};
use crate::forms::path::Path;
use crate::forms::slot::*;

const DRIVER: &str = "ebs.csi.aws.com";

fn class_name() -> Slot {
    suggest("spec.storageClassName", "Class", Suggestions::NamesOf(Kind::StorageClass))
}

fn access() -> Slot {
    let modes = &["ReadWriteOnce", "ReadWriteOncePod", "ReadOnlyMany", "ReadWriteMany"];
    choice(Path::from("spec.accessModes").first(), "Access", modes)
}

/// What a claim and a StatefulSet's template for claims share.
pub fn claim_fields() -> Vec<Slot> {
    vec![text("spec.resources.requests.storage", "Size").example("10Gi"), class_name(), access()]
}

pub fn claim_spec() -> Json {
    obj! {
        "accessModes" => Json::list(["ReadWriteOnce"]),
        "resources" => obj! {"requests" => obj! {"storage" => "10Gi"}},
    }
}

pub fn claim() -> Layout {
    let mut slots = vec![name(), namespace()];
    slots.extend(claim_fields());
    slots.push(suggest("spec.volumeName", "Volume", Suggestions::NamesOf(Kind::PersistentVolume)));
    Layout { intro: "", slots, blueprint: object("data", claim_spec()) }
}

pub fn volume() -> Layout {
    let slots = vec![
        name(),
        text("spec.capacity.storage", "Size").example("10Gi"),
        class_name(),
        access(),
        labels("metadata.labels", "Labels", Suggestions::NodeLabels)
            .example("topology.kubernetes.io/zone=a"),
        group("Nodes that can reach it", vec![node_terms().below("spec.nodeAffinity.required")]),
    ];
    let spec = obj! {
        "accessModes" => Json::list(["ReadWriteOnce"]),
        "capacity" => obj! {"storage" => "10Gi"},
        "csi" => obj! {"driver" => DRIVER, "volumeHandle" => "volume"},
    };
    Layout { intro: "", slots, blueprint: object("volume", spec) }
}

pub fn class() -> Layout {
    let provisioners = Suggestions::Fixed(&[DRIVER, "kubernetes.io/no-provisioner"]);
    let rule = Path::from("matchLabelExpressions").first();
    let place = vec![
        suggest(rule.key("key"), "Node label", Suggestions::NodeLabelKeys),
        words(rule.key("values"), "Values").example("a, b"),
    ];
    let slots = vec![
        name(),
        suggest("provisioner", "Provisioner", provisioners).only_for_new(),
        choice("volumeBindingMode", "Binding", &["WaitForFirstConsumer", "Immediate"])
            .help("Immediate picks the volume's zone before the scheduler sees the pod.")
            .only_for_new(),
        list("allowedTopologies", "Where volumes can be made", List::of("place", place)),
    ];
    let mut blueprint = object("standard", Json::Null);
    blueprint.set("provisioner", DRIVER);
    blueprint.set("volumeBindingMode", "WaitForFirstConsumer");
    Layout { intro: "", slots, blueprint }
}

pub fn csi_node() -> Layout {
    let driver = vec![
        text("name", "Name").example(DRIVER),
        integer("allocatable.count", "Most volumes").example("25"),
    ];
    let slots = vec![name(), list("spec.drivers", "Drivers", List::of("driver", driver))];
    let first = obj! {"name" => DRIVER, "nodeID" => "node", "allocatable" => obj! {"count" => 25}};
    Layout { intro: "", slots, blueprint: object("node-1", obj! {"drivers" => vec![first]}) }
}
