//! The built-in instance types. They are named and sized much as a cloud's, at made-up prices.

mod aws;
mod azure;

use std::sync::Arc;

use super::{Constraints, GPU};
use crate::kinds::instance_type::InstanceType;
use crate::{ARCH, INSTANCE_TYPE, Json, Name, NodeSpec, OS, Resources, SortedMap, obj};

const GIB: i64 = 1 << 30;
const MOST_TYPES: usize = 1000;

const PRICE_OF_CPU: f64 = 0.03;
const PRICE_OF_GIB: f64 = 0.004;
const PRICE_OF_GPU: f64 = 0.8;
const ARM_FACTOR: f64 = 0.85;
const SPOT_FACTOR: f64 = 0.4;

/// What a type's name tells.
struct Machine {
    capacity: Resources,
    labels: Json,
}

/// The requirements of pools, and of pods.
struct Demands<'a>(&'a [&'a Constraints]);

impl Demands<'_> {
    /// The values that are named for each label that ends so.
    fn named(&self, ending: &str) -> Vec<Name> {
        let rules = self.0.iter().flat_map(|constraints| constraints.iter());
        let own = rules.filter(|(key, _)| key.ends_with(ending));
        own.flat_map(|(_, values)| values.values()).take(MOST_TYPES).cloned().collect()
    }

    fn mention(&self, prefix: &str) -> bool {
        self.0.iter().flat_map(|it| it.iter()).any(|(key, _)| key.starts_with(prefix))
    }
}

/// Whether a label describes a node's instance type.
pub fn is_of_instance_type(key: &str) -> bool {
    key.contains("/instance-") || key.contains("/sku-")
}

/// Whether it names a type, or a category, a family or a size of types, as `m5.large` does.
pub fn is_instance_word(name: &str) -> bool {
    aws::is_word(name) || azure::is_word(name)
}

/// The usual types, those that are asked for by name, and those of the nodes that are there.
pub fn catalogue(
    demands: &[&Constraints],
    nodes: &[(&NodeSpec, Resources)],
) -> Vec<Arc<InstanceType>> {
    let demands = Demands(demands);
    let mut names = demands.named(INSTANCE_TYPE);
    names.extend(if demands.mention(azure::PREFIX) {
        azure::names(&demands)
    } else {
        aws::names(&demands)
    });
    let mut types = SortedMap::new();
    for name in names.into_iter().take(MOST_TYPES) {
        if let Some(made_up) = machine(&name, &demands).and_then(|it| made_up(&name, it)) {
            types.insert(name, made_up);
        }
    }
    for (node, capacity) in nodes {
        if let Some(seen) = from_node(node, capacity, &demands) {
            types.insert(seen.name.clone(), seen);
        }
    }
    let runs_any_system = demands.named(OS).contains(&"windows".into());
    let finished = types.into_values().map(|mut it: InstanceType| {
        it.labels = it.labels.without(|key| runs_any_system && key == OS);
        Arc::new(it)
    });
    finished.collect()
}

fn machine(name: &str, demands: &Demands) -> Option<Machine> {
    azure::machine(name).or_else(|| aws::machine(name, demands))
}

fn made_up(name: &str, machine: Machine) -> Option<InstanceType> {
    let allocatable = Resources {
        cpu: machine.capacity.cpu - 100,
        memory: ((machine.capacity.memory >> 20) * 9 / 10) << 20,
        ..machine.capacity.clone()
    };
    priced(name, machine, &allocatable)
}

fn from_node(node: &NodeSpec, capacity: &Resources, demands: &Demands) -> Option<InstanceType> {
    let name = node.labels.get(INSTANCE_TYPE)?;
    let mut labels = machine(name, demands).map_or(obj! {}, |it| it.labels);
    labels.extend(&node.labels.without(|key| key != ARCH && !is_of_instance_type(key)).to_json());
    priced(name, Machine { capacity: capacity.clone(), labels }, &node.allocatable)
}

fn priced(name: &str, machine: Machine, allocatable: &Resources) -> Option<InstanceType> {
    let Machine { capacity, labels } = machine;
    let full_price = capacity.cpu as f64 / 1000.0 * PRICE_OF_CPU
        + capacity.memory as f64 / GIB as f64 * PRICE_OF_GIB
        + capacity.get(GPU) as f64 * PRICE_OF_GPU;
    let price = if labels[ARCH].text() == "arm64" { full_price * ARM_FACTOR } else { full_price };
    let spec = obj! {
        "capacity" => capacity.to_json(),
        "allocatable" => allocatable.to_json(),
        "labels" => labels,
        "price" => price,
        "spotPrice" => price * SPOT_FACTOR,
    };
    InstanceType::parse(&obj! {"metadata" => obj! {"name" => name}, "spec" => spec}).ok()
}
