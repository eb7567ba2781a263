//! StorageClass.

use super::definition::{Definition, Role, Scope, check_unchanged};
use crate::choice::choices;
use crate::drivers::{self, Driver};
use crate::{Json, Labels, Name, Operator, Parsed, Requirement};

pub(super) const DEFINITION: Definition = Definition {
    api_version: "storage.k8s.io/v1",
    plural: "storageclasses",
    short_names: &["sc"],
    scope: Scope::Cluster,
    role: Role::Support,
    old_groups: &[],
    convert: None,
    set_defaults: Some(set_defaults),
    notices: None,
    check_update: Some(check_update),
};

pub const DEFAULT_MARKER: &str = "storageclass.kubernetes.io/is-default-class";
const OLD_DEFAULT_MARKER: &str = "storageclass.beta.kubernetes.io/is-default-class";

/// The zones to which a driver of zonal disks is told to copy them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replication {
    None,
    TwoZones,
    Region,
}

/// Values of `parameters`. Their keys are spelt in many ways, and the values are telling enough.
const REPLICATIONS: [(&str, Replication); 4] = [
    ("regional-pd", Replication::TwoZones),
    ("hyperdisk-balanced-high-availability", Replication::TwoZones),
    ("Premium_ZRS", Replication::Region),
    ("StandardSSD_ZRS", Replication::Region),
];

choices! {
    pub enum BindingMode { Immediate, WaitForFirstConsumer }
}

#[derive(Clone, Debug)]
pub struct StorageClass {
    /// `None` where volumes are made by hand.
    pub provisioner: Option<Name>,
    /// `None` unless the provisioner is a well-known one.
    pub driver: Option<Driver>,
    pub replication: Replication,
    pub binding_mode: BindingMode,
    /// As written, since it is only copied to the volumes that the class provisions.
    pub reclaim_policy: Name,
    pub is_default: bool,
    /// Terms of which a node must meet one, if there are any.
    pub allowed_topologies: Vec<Vec<Requirement>>,
}

impl StorageClass {
    /// The node labels by which `allowedTopologies` tells places apart.
    pub fn topology_keys(&self) -> impl Iterator<Item = &str> {
        self.allowed_topologies.iter().take(1).flatten().map(|wanted| wanted.key.as_str())
    }

    /// Whether `allowedTopologies` lets a volume be made for a node with these labels.
    pub fn allows_topology(&self, labels: &Labels) -> bool {
        let is_met = |term: &Vec<Requirement>| term.iter().all(|wanted| wanted.matches(labels));
        self.allowed_topologies.is_empty() || self.allowed_topologies.iter().any(is_met)
    }
}

pub(super) fn parse(json: &Json) -> Parsed<StorageClass> {
    let written = json.required_name("provisioner")?;
    let provisioner = drivers::serving(&written);
    Ok(StorageClass {
        provisioner: provisioner.map(Name::from),
        driver: provisioner.and_then(Driver::named),
        replication: replication(&json["parameters"]),
        binding_mode: json.chosen("volumeBindingMode")?,
        reclaim_policy: json["reclaimPolicy"].some_name().unwrap_or("Delete".into()),
        is_default: is_default(json),
        allowed_topologies: json["allowedTopologies"].items().iter().map(topology_term).collect(),
    })
}

pub fn is_default(class: &Json) -> bool {
    let annotations = class.at("metadata.annotations");
    [DEFAULT_MARKER, OLD_DEFAULT_MARKER].iter().any(|key| annotations[key].text() == "true")
}

fn replication(parameters: &Json) -> Replication {
    let is_given = |word: &str| parameters.entries().iter().any(|(_, value)| value.text() == word);
    let found = REPLICATIONS.iter().find(|(word, _)| is_given(word));
    found.map_or(Replication::None, |(_, replication)| *replication)
}

fn topology_term(term: &Json) -> Vec<Requirement> {
    let mut requirements = Vec::new();
    for expression in term["matchLabelExpressions"].items() {
        requirements.push(Requirement {
            key: expression["key"].name(),
            operator: Operator::In,
            values: expression["values"].names(),
        });
    }
    requirements
}

fn set_defaults(json: &mut Json) {
    json.set_default("reclaimPolicy", "Delete");
    json.set_default("volumeBindingMode", "Immediate");
}

fn check_update(old: &Json, new: &Json) -> Parsed<()> {
    check_unchanged(old, new, &["parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"])
}
