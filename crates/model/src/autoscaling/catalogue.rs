//! The built-in instance types. They are named as on AWS, and their sizes and prices are made up.

use std::sync::Arc;

use super::{Constraints, GPU};
use crate::kinds::instance_type::InstanceType;
use crate::{ARCH, INSTANCE_TYPE, Json, Labels, Name, NodeSpec, Resources, SortedMap, obj};

const FAMILIES: [&str; 7] = ["c7i", "m7i", "r7i", "c7g", "m7g", "r7g", "g5"];
const SIZES: [&str; 5] = ["large", "xlarge", "2xlarge", "4xlarge", "8xlarge"];
/// The prefix of the labels that describe an instance.
const TRAIT: &str = "karpenter.k8s.aws/instance-";
const GIB: i64 = 1 << 30;
const MOST_TYPES: usize = 600;

const PRICE_OF_CPU: f64 = 0.03;
const PRICE_OF_GIB: f64 = 0.004;
const PRICE_OF_GPU: f64 = 0.8;
const ARM_FACTOR: f64 = 0.85;
const SPOT_FACTOR: f64 = 0.4;

/// The usual types, those that the pools ask for by name, and those of the nodes that are there.
pub fn catalogue(
    pools: &[&Constraints],
    nodes: &[(&NodeSpec, Resources)],
) -> Vec<Arc<InstanceType>> {
    let mut types = SortedMap::new();
    for name in wanted_names(pools).into_iter().take(MOST_TYPES) {
        if let Some(made_up) = from_name(&name) {
            types.insert(name, Arc::new(made_up));
        }
    }
    for (node, capacity) in nodes {
        if let Some(seen) = from_node(node, capacity) {
            types.insert(seen.name.clone(), Arc::new(seen));
        }
    }
    types.into_values().collect()
}

/// Whether it names a type, or a category, a family or a size of types, as `m5.large` does.
pub fn is_instance_word(name: &str) -> bool {
    let is_family = |word: &str| match word.as_bytes() {
        [b'c' | b'g' | b'i' | b'm' | b'p' | b'r' | b't', b'3'..=b'9', traits @ ..] => {
            traits.len() <= 3 && traits.iter().all(u8::is_ascii_lowercase)
        }
        _ => false,
    };
    let is_size = |word: &str| word.trim_start_matches(|c: char| c.is_ascii_digit()) == "xlarge";
    match name.split_once('.') {
        Some((family, size)) => {
            is_family(family) && (is_size(size) || matches!(size, "small" | "medium" | "large"))
        }
        None => matches!(name, "c" | "m" | "r") || is_family(name) || is_size(name),
    }
}

fn wanted_names(pools: &[&Constraints]) -> Vec<Name> {
    let named = |key: &str| -> Vec<Name> {
        pools.iter().flat_map(|pool| pool.of(key).values()).cloned().collect()
    };
    let mut families = named(&format!("{TRAIT}family"));
    families.extend(FAMILIES.map(Name::from));
    let mut categories = named(&format!("{TRAIT}category"));
    categories.extend(["c", "m", "r"].map(Name::from));
    let mut generations = named(&format!("{TRAIT}generation"));
    generations.push("7".into());
    for category in categories.iter().take(MOST_TYPES) {
        families.extend(
            generations.iter().take(SIZES.len()).map(|it| Name::from(format!("{category}{it}i"))),
        );
    }
    let mut sizes = named(&format!("{TRAIT}size"));
    sizes.truncate(SIZES.len());
    sizes.extend(SIZES.map(Name::from));
    let mut names = named(INSTANCE_TYPE);
    for family in families.iter().take(MOST_TYPES) {
        names.extend(sizes.iter().map(|size| Name::from(format!("{family}.{size}"))));
    }
    names
}

/// Reads a name such as `m5a.2xlarge`: category, generation, traits and size.
fn from_name(name: &str) -> Option<InstanceType> {
    let (family, size) = name.split_once('.')?;
    let (category, rest) = family.split_at(family.find(|c: char| c.is_ascii_digit())?);
    let traits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let (cpus, memory) = size_of(category, size)?;
    let mut labels = obj! {ARCH => if traits.starts_with('g') { "arm64" } else { "amd64" }};
    for (key, value) in [
        ("category", category.into()),
        ("family", family.into()),
        ("generation", rest[..rest.len() - traits.len()].into()),
        ("size", size.into()),
        ("cpu", cpus.to_string()),
        ("memory", (memory >> 20).to_string()),
    ] {
        labels[&format!("{TRAIT}{key}")] = Json::from(value);
    }
    let mut capacity =
        Resources { cpu: cpus * 1000, memory, ephemeral: 20 * GIB, pods: 110, other: Vec::new() };
    if matches!(category, "g" | "p") {
        *capacity.slot(GPU) = 1;
        labels[&format!("{TRAIT}gpu-count")] = "1".into();
        labels[&format!("{TRAIT}gpu-manufacturer")] = "nvidia".into();
    }
    let allocatable = Resources {
        cpu: capacity.cpu - 100,
        memory: ((memory >> 20) * 9 / 10) << 20,
        ..capacity.clone()
    };
    priced(name, capacity, allocatable, labels)
}

/// CPUs and bytes.
fn size_of(category: &str, size: &str) -> Option<(i64, i64)> {
    let bytes_per_cpu = match category {
        "c" => 2 * GIB,
        "r" | "x" => 8 * GIB,
        _ => 4 * GIB,
    };
    let cpus = match size {
        "small" => return Some((2, 2 * GIB)),
        "medium" if category == "t" => return Some((2, 4 * GIB)),
        "medium" => 1,
        "large" => 2,
        "xlarge" => 4,
        _ => 4 * i64::from(size.strip_suffix("xlarge")?.parse::<u8>().ok()?.max(1)),
    };
    Some((cpus, cpus * bytes_per_cpu))
}

fn from_node(node: &NodeSpec, capacity: &Resources) -> Option<InstanceType> {
    let name = node.labels.get(INSTANCE_TYPE)?;
    let mut labels = from_name(name).map_or(obj! {}, |made_up| made_up.labels.to_json());
    let is_of_node =
        |key: &str| key != ARCH && !key.contains("/instance-") && !key.contains("/sku-");
    labels.extend(&node.labels.without(is_of_node).to_json());
    priced(name, capacity.clone(), node.allocatable.clone(), labels)
}

fn priced(
    name: &str,
    capacity: Resources,
    allocatable: Resources,
    labels: Json,
) -> Option<InstanceType> {
    let full_price = capacity.cpu as f64 / 1000.0 * PRICE_OF_CPU
        + capacity.memory as f64 / GIB as f64 * PRICE_OF_GIB
        + capacity.get(GPU) as f64 * PRICE_OF_GPU;
    let is_arm = Labels::of(&labels).get(ARCH).is_some_and(|arch| arch == "arm64");
    let price = if is_arm { full_price * ARM_FACTOR } else { full_price };
    let spec = obj! {
        "capacity" => capacity.to_json(),
        "allocatable" => allocatable.to_json(),
        "labels" => labels,
        "price" => price,
        "spotPrice" => price * SPOT_FACTOR,
    };
    InstanceType::parse(&obj! {"metadata" => obj! {"name" => name}, "spec" => spec}).ok()
}
