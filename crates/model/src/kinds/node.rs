//! Node.

use std::sync::Arc;

use super::definition::{Definition, Role, Scope, fill};
use crate::choice::choices;
use crate::{
    ARCH, BETA_REGION, BETA_ZONE, HOSTNAME, Invalid, Json, Kind, Labels, Name, OS, Parsed, REGION,
    Ref, Resources, Segment, Taint, Toleration, ZONE, obj,
};

pub(super) const DEFINITION: Definition = Definition {
    api_version: "v1",
    plural: "nodes",
    short_names: &["no"],
    scope: Scope::Cluster,
    role: Role::Node,
    old_groups: &[],
    convert: None,
    set_defaults: Some(set_defaults),
    notices: None,
    check_update: None,
};

impl Ref {
    pub fn node(name: &str) -> Ref {
        Ref::new(Kind::Node, "", name)
    }
}

/// The size of a node that states none.
const DEFAULT_SIZE: [(&str, &str); 3] = [
    ("status.capacity.cpu", "4"),
    ("status.capacity.memory", "8Gi"),
    ("status.capacity.pods", "110"),
];
/// Sizes are capped, so that sums of them cannot overflow.
const LARGEST_IMAGE: i64 = 1 << 45;

/// A label by which every kubelet tells what it runs on.
pub struct SystemLabel {
    pub key: &'static str,
    /// The node controller keeps this older label equal to it.
    pub beta_key: &'static str,
    /// The field of `status.nodeInfo` that says the same.
    field: &'static str,
    default: &'static str,
}

pub const SYSTEM_LABELS: [SystemLabel; 2] = [
    SystemLabel {
        key: OS,
        beta_key: "beta.kubernetes.io/os",
        field: "operatingSystem",
        default: "linux",
    },
    SystemLabel {
        key: ARCH,
        beta_key: "beta.kubernetes.io/arch",
        field: "architecture",
        default: "amd64",
    },
];

/// A zone as the scheduler and the node controller tell one from another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ZoneKey {
    region: Option<Name>,
    zone: Option<Name>,
}

choices! {
    /// A trouble that a node can report.
    pub enum Condition { MemoryPressure, DiskPressure, PIDPressure, NetworkUnavailable }
}

impl Condition {
    pub fn taint_key(self) -> &'static str {
        match self {
            Condition::MemoryPressure => "node.kubernetes.io/memory-pressure",
            Condition::DiskPressure => "node.kubernetes.io/disk-pressure",
            Condition::PIDPressure => "node.kubernetes.io/pid-pressure",
            Condition::NetworkUnavailable => "node.kubernetes.io/network-unavailable",
        }
    }
}

/// What a Node object says that bears on placement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeSpec {
    pub name: Name,
    pub labels: Labels,
    pub taints: Vec<Taint>,
    pub unschedulable: bool,
    pub allocatable: Resources,
    /// `None` while the node does not report.
    pub ready: Option<bool>,
    /// The troubles that the node reports.
    pub conditions: Vec<Condition>,
    /// Image names with their sizes in bytes.
    pub images: Vec<(Name, i64)>,
    pub declared_features: Vec<Name>,
}

impl NodeSpec {
    pub fn parse(json: &Json) -> Parsed<NodeSpec> {
        let taints = json.field("spec.taints", parse_taints)?;
        json.field("status.capacity", Resources::parse)?;
        let ready = match condition_status(json, "Ready") {
            "Unknown" => None,
            status => Some(status != "False"),
        };
        let is_reported =
            |condition: &Condition| condition_status(json, condition.name()) == "True";
        Ok(NodeSpec {
            name: json.at("metadata.name").name(),
            labels: Labels::of(json.at("metadata.labels")),
            taints,
            unschedulable: json.at("spec.unschedulable").is_true(),
            allocatable: json.field("status.allocatable", Resources::parse)?,
            ready,
            conditions: Condition::ALL.into_iter().filter(is_reported).collect(),
            images: images(json),
            declared_features: json.at("status.declaredFeatures").names(),
        })
    }

    pub fn is_ready(&self) -> bool {
        self.ready == Some(true)
    }

    /// The beta labels take precedence.
    pub fn zone(&self) -> ZoneKey {
        let either = |beta, stable| self.labels.get(beta).or(self.labels.get(stable)).cloned();
        ZoneKey { region: either(BETA_REGION, REGION), zone: either(BETA_ZONE, ZONE) }
    }

    pub fn untolerated<'a>(&'a self, by: &'a [Toleration]) -> impl Iterator<Item = &'a Taint> {
        self.taints.iter().filter(move |taint| !taint.is_tolerated_by(by))
    }

    /// The first taint that keeps a pod with these tolerations from being scheduled here.
    pub fn repelling<'a>(&'a self, tolerations: &'a [Toleration]) -> Option<&'a Taint> {
        self.untolerated(tolerations).find(|taint| taint.effect.is_hard())
    }
}

pub(super) fn parse(json: &Json) -> Parsed<Arc<NodeSpec>> {
    NodeSpec::parse(json).map(Arc::new)
}

pub(super) fn parse_taints(list: &Json) -> Parsed<Vec<Taint>> {
    let taints = list.read_items(Taint::parse)?;
    for (index, taint) in taints.iter().enumerate() {
        let is_twin = |other: &Taint| other.key == taint.key && other.effect == taint.effect;
        if taints[..index].iter().any(is_twin) {
            let why = format!(
                "Duplicate value: \"{taint}\": taints must be unique by key and effect pair"
            );
            return Err(Invalid::new(why).under(Segment::Index(index)));
        }
    }
    Ok(taints)
}

fn condition_status<'a>(node: &'a Json, name: &str) -> &'a str {
    node["status"].condition(name).map_or("", |condition| condition["status"].text())
}

fn images(node: &Json) -> Vec<(Name, i64)> {
    let mut images = Vec::new();
    for image in node.at("status.images").items() {
        let size = image["sizeBytes"].int().unwrap_or(0).clamp(0, LARGEST_IMAGE);
        for name in image["names"].items() {
            images.push((name.name(), size));
        }
    }
    images
}

/// Whether the node comes from a cluster, so that its labels are all that it has.
fn is_registered(json: &Json) -> bool {
    let is_stored = json["metadata"].has("uid") && json["status"].condition("Ready").is_some();
    let names_its_kubelet = json.at("status.nodeInfo").has("kubeletVersion");
    is_stored || (names_its_kubelet && json.at("metadata.labels").has(HOSTNAME))
}

fn add_kubelet_labels(json: &mut Json) {
    let short_name: String = json.at("metadata.name").text().chars().take(63).collect();
    let info = json.at("status.nodeInfo").clone();
    let labels = json.at_mut("metadata.labels");
    if !labels.has(HOSTNAME) {
        labels[HOSTNAME] = short_name.trim_end_matches(['-', '.']).into();
    }
    for label in SYSTEM_LABELS {
        let stated = [&labels[label.key], &labels[label.beta_key], &info[label.field]];
        let value = stated.into_iter().find_map(Json::some_name).unwrap_or(label.default.into());
        labels[label.key] = (&value).into();
        labels[label.beta_key] = value.into();
    }
}

pub(crate) fn set_defaults(json: &mut Json) {
    if !is_registered(json) {
        add_kubelet_labels(json);
    }
    json.set_default("spec", obj! {});
    let reports_readiness = json["status"].condition("Ready").is_some();
    fill(json, "status.capacity", "status.allocatable");
    for (path, amount) in DEFAULT_SIZE {
        json.set_default(path, amount);
    }
    fill(json, "status.allocatable", "status.capacity");
    if !reports_readiness {
        json.at_mut("status.conditions")
            .items_mut()
            .push(obj! {"type" => "Ready", "status" => "True"});
    }
}
