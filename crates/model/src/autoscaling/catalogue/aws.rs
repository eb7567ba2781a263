//! Names such as `m5a.2xlarge`: category, generation, traits and size.

use super::{Demands, GIB, Machine};
use crate::autoscaling::GPU;
use crate::{ARCH, Json, Name, Resources, obj};

const FAMILIES: [&str; 7] = ["c7i", "m7i", "r7i", "c7g", "m7g", "r7g", "g5"];
const SIZES: [&str; 8] =
    ["large", "xlarge", "2xlarge", "4xlarge", "8xlarge", "12xlarge", "24xlarge", "48xlarge"];
const SMALL_SIZES: [&str; 4] = ["nano", "micro", "small", "medium"];
const MOST_GENERATIONS: usize = 5;
/// Each family with its device.
const GPUS: [(&str, &str); 6] = [
    ("g4dn", "t4"),
    ("g5", "a10g"),
    ("g6", "l4"),
    ("g6e", "l40s"),
    ("p4d", "a100"),
    ("p5", "h100"),
];
/// Of the labels that describe an instance.
const PREFIX: &str = "karpenter.k8s.aws/instance-";
const AUTO_MODE_PREFIX: &str = "eks.amazonaws.com/instance-";

pub(super) fn is_word(name: &str) -> bool {
    let is_family = |word: &str| match word.as_bytes() {
        [b'c' | b'g' | b'i' | b'm' | b'p' | b'r' | b't', b'3'..=b'9', traits @ ..] => {
            traits.len() <= 3 && traits.iter().all(u8::is_ascii_lowercase)
        }
        _ => false,
    };
    let is_size = |word: &str| word.trim_start_matches(|c: char| c.is_ascii_digit()) == "xlarge";
    match name.split_once('.') {
        Some((family, size)) => {
            is_family(family) && (is_size(size) || size == "large" || SMALL_SIZES.contains(&size))
        }
        None => matches!(name, "c" | "m" | "r") || is_family(name) || is_size(name),
    }
}

pub(super) fn names(demands: &Demands) -> Vec<Name> {
    let mut families = demands.named("/instance-family");
    families.extend(FAMILIES.map(Name::from));
    let devices = demands.named("/instance-gpu-name");
    let with_device = GPUS.iter().filter(|(_, device)| devices.iter().any(|it| it == device));
    families.extend(with_device.map(|(family, _)| Name::from(*family)));
    let mut categories = demands.named("/instance-category");
    categories.extend(["c", "m", "r"].map(Name::from));
    let mut generations = demands.named("/instance-generation");
    generations.truncate(MOST_GENERATIONS);
    generations.push("7".into());
    for category in &categories {
        if category == "t" {
            families.extend(["t3", "t4g"].map(Name::from));
        } else {
            families.extend(generations.iter().map(|it| Name::from(format!("{category}{it}i"))));
        }
    }
    let mut sizes = demands.named("/instance-size");
    sizes.truncate(SIZES.len());
    sizes.extend(SIZES.map(Name::from));
    let of_family = |family: &Name| -> Vec<Name> {
        let small = if family.starts_with('t') { &SMALL_SIZES[..] } else { &[] };
        let all = sizes.iter().map(Name::as_str).chain(small.iter().copied());
        all.map(|size| format!("{family}.{size}").into()).collect()
    };
    families.iter().flat_map(of_family).collect()
}

pub(super) fn machine(name: &str, demands: &Demands) -> Option<Machine> {
    let (family, size) = name.split_once('.')?;
    let (category, rest) = family.split_at(family.find(|c: char| c.is_ascii_digit())?);
    let traits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let (cpus, memory) = size_of(category, size)?;
    let mut capacity = Resources {
        cpu: cpus * 1000,
        memory,
        ephemeral: 20 * GIB,
        pods: most_pods(size, cpus),
        other: Vec::new(),
    };
    let mut facts = vec![
        ("category", category.into()),
        ("family", family.into()),
        ("generation", rest[..rest.len() - traits.len()].into()),
        ("size", size.into()),
        ("cpu", cpus.to_string()),
        ("memory", (memory >> 20).to_string()),
    ];
    if let Some(count) = gpu_count(category, cpus) {
        *capacity.slot(GPU) = count;
        facts.extend([("gpu-count", count.to_string()), ("gpu-manufacturer", "nvidia".into())]);
        let known = GPUS.iter().find(|(known, _)| *known == family);
        facts.extend(known.map(|(_, device)| ("gpu-name", device.to_string())));
    }
    let mut labels = obj! {ARCH => if traits.starts_with('g') { "arm64" } else { "amd64" }};
    let prefix = if demands.mention("eks.amazonaws.com/") { AUTO_MODE_PREFIX } else { PREFIX };
    for (key, value) in facts {
        labels[&format!("{prefix}{key}")] = Json::from(value);
    }
    Some(Machine { capacity, labels })
}

/// CPUs and bytes.
fn size_of(category: &str, size: &str) -> Option<(i64, i64)> {
    let is_burstable = category == "t";
    if is_burstable && let Some(place) = SMALL_SIZES.iter().position(|small| *small == size) {
        return Some((2, (GIB / 2) << place));
    }
    let cpus = match size {
        "medium" => 1,
        "large" => 2,
        "xlarge" => 4,
        _ => 4 * i64::from(size.strip_suffix("xlarge")?.parse::<u8>().ok()?.max(1)),
    };
    let bytes_per_cpu = match category {
        "c" => 2 * GIB,
        "r" | "x" => 8 * GIB,
        _ => 4 * GIB,
    };
    (!is_burstable || cpus <= 8).then_some((cpus, cpus * bytes_per_cpu))
}

/// About what its network interfaces have addresses for.
fn most_pods(size: &str, cpus: i64) -> i64 {
    match (size, cpus) {
        ("nano" | "micro", _) => 4,
        ("small", _) => 11,
        ("medium", 1) => 8,
        ("medium", _) => 17,
        (_, ..=2) => 29,
        (_, ..=8) => 58,
        (_, ..=48) => 234,
        _ => 737,
    }
}

fn gpu_count(category: &str, cpus: i64) -> Option<i64> {
    match (category, cpus) {
        ("p", _) | ("g", 192..) => Some(8),
        ("g", 48 | 96) => Some(4),
        ("g", _) => Some(1),
        _ => None,
    }
}
