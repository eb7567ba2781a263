//! Names such as `Standard_D4ps_v5`: family, CPUs, traits and version.

use super::{Demands, GIB, Machine};
use crate::autoscaling::GPU;
use crate::{ARCH, Json, Name, Resources, obj};

pub(super) const PREFIX: &str = "karpenter.azure.com/";
const FAMILIES: [&str; 3] = ["D", "E", "F"];
const CPUS: [u16; 7] = [2, 4, 8, 16, 32, 64, 96];

pub(super) fn is_word(name: &str) -> bool {
    FAMILIES.contains(&name) || machine(name).is_some()
}

pub(super) fn names(demands: &Demands) -> Vec<Name> {
    let mut names = demands.named("/sku-name");
    let mut families = demands.named("/sku-family");
    families.extend(FAMILIES.map(Name::from));
    for family in families {
        for traits in ["s", "ps"] {
            names
                .extend(CPUS.map(|cpus| Name::from(format!("Standard_{family}{cpus}{traits}_v5"))));
        }
    }
    names
}

pub(super) fn machine(name: &str) -> Option<Machine> {
    let mut parts = name.strip_prefix("Standard_")?.split('_');
    let size = parts.next()?;
    let (series, rest) = size.split_at(size.find(|c: char| c.is_ascii_digit())?);
    let traits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let cpus = i64::from(rest[..rest.len() - traits.len()].parse::<u16>().ok()?.max(1));
    let family = series.get(..1)?;
    let memory = match family {
        "F" => cpus * 2 * GIB,
        "E" => cpus * 8 * GIB,
        _ => cpus * 4 * GIB,
    };
    let mut capacity =
        Resources { cpu: cpus * 1000, memory, ephemeral: 128 * GIB, pods: 250, other: Vec::new() };
    if family == "N" {
        *capacity.slot(GPU) = 1;
    }
    let mut labels = obj! {ARCH => if traits.starts_with('p') { "arm64" } else { "amd64" }};
    let version = parts.next_back().and_then(|last| last.strip_prefix('v')).unwrap_or("1");
    for (key, value) in [
        ("name", name.into()),
        ("family", family.into()),
        ("version", version.into()),
        ("cpu", cpus.to_string()),
        ("memory", (memory >> 20).to_string()),
    ] {
        labels[&format!("{PREFIX}sku-{key}")] = Json::from(value);
    }
    Some(Machine { capacity, labels })
}
