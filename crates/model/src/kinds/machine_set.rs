//! MachineSet: OpenShift's group of like machines.

use super::definition::{Definition, Role, Scope};
use super::node::parse_taints;
use crate::autoscaling::GPU;
use crate::{INSTANCE_TYPE, Json, Labels, Parsed, Resources, ZONE, obj};

pub(super) const DEFINITION: Definition = Definition {
    api_version: "machine.openshift.io/v1beta1",
    plural: "machinesets",
    short_names: &[],
    scope: Scope::Namespaced,
    role: Role::Scaling,
    old_groups: &[],
    convert: None,
    set_defaults: None,
    notices: None,
    check_update: None,
};

/// On a node: `NAMESPACE/MACHINE`, where the machine is named after its set.
pub const MACHINE: &str = "machine.openshift.io/machine";
const CAPACITY: &str = "capacity.cluster-autoscaler.kubernetes.io";
const BOUNDS: &str = "machine.openshift.io/cluster-api-autoscaler-node-group";

#[derive(Clone, Debug)]
pub struct MachineSet {
    pub replicas: usize,
    /// As a MachineAutoscaler writes them into the set's annotations.
    pub bounds: Option<(usize, usize)>,
    /// A Node without a name, as far as the set tells what its nodes are like.
    pub template: Json,
    /// Without a size in its annotations, the autoscaler needs a node to go by.
    pub states_size: bool,
    /// What a node gets as it boots, and the autoscaler cannot know before it has seen one.
    pub boot_labels: Labels,
}

/// The annotation that holds its `min` or its `max`.
pub fn bound_key(side: &str) -> String {
    format!("{BOUNDS}-{side}-size")
}

/// The annotation that tells the autoscaler of its nodes' `cpu`, `memory` or `labels`.
pub fn capacity_key(name: &str) -> String {
    format!("{CAPACITY}/{name}")
}

pub(super) fn parse(json: &Json) -> Parsed<MachineSet> {
    let annotations = json.at("metadata.annotations");
    let machine = json.at("spec.template.spec");
    json.field("spec.template.spec.taints", parse_taints)?;
    let mut labels = json.field("spec.template.spec.metadata.labels", Labels::parse)?.to_json();
    let announced = Labels::parse_list(annotations[&capacity_key("labels")].text());
    labels.extend(&announced.map_err(|error| error.within("metadata.annotations"))?.to_json());
    let size = json.field("metadata.annotations", parse_size)?;
    let bound = |side: &str| annotations[&bound_key(side)].text().parse().ok();
    Ok(MachineSet {
        replicas: json.at("spec.replicas").as_usize().unwrap_or(1),
        bounds: bound("min").zip(bound("max")),
        states_size: size.has("cpu") && size.has("memory"),
        boot_labels: boot_labels(machine.at("providerSpec.value")),
        template: obj! {
            "metadata" => obj! {"labels" => labels},
            "spec" => obj! {"taints" => &machine["taints"]},
            "status" => obj! {"capacity" => size},
        },
    })
}

fn parse_size(annotations: &Json) -> Parsed<Json> {
    let own = |name: &str| annotations[&format!("machine.openshift.io/{name}")].some_name();
    let upstream = |name: &str| annotations[&capacity_key(name)].some_name();
    let own_memory = own("memoryMb").map(|amount| format!("{amount}Mi").into());
    let size = obj! {
        "cpu" => upstream("cpu").or(own("vCPU")),
        "memory" => upstream("memory").or(own_memory),
        GPU => own("GPU").filter(|count| count != "0"),
    };
    Resources::parse(&size)?;
    Ok(size)
}

fn boot_labels(provider: &Json) -> Labels {
    let first_of = |paths: &[&str]| paths.iter().find_map(|path| provider.at(path).some_name());
    Labels::of(&obj! {
        "node-role.kubernetes.io/worker" => "",
        ZONE => first_of(&["placement.availabilityZone", "zone"]),
        INSTANCE_TYPE => first_of(&["instanceType", "machineType", "vmSize"]),
    })
}
