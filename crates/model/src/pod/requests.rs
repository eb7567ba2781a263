//! What a whole pod asks of a node, given its containers, sidecars and overhead.

use super::is_sidecar;
use crate::{Invalid, Json, Parsed, Quantity, Resources, Segment};

/// What scoring assumes of a container that names no CPU or no memory.
const ASSUMED: [(&str, i64); 2] = [("cpu", 100), ("memory", 200 << 20)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Qos {
    BestEffort,
    Burstable,
    Guaranteed,
}

impl Qos {
    pub fn name(self) -> &'static str {
        ["BestEffort", "Burstable", "Guaranteed"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Demand {
    /// Counts the pod itself as one of `pods`.
    pub requests: Resources,
    pub limits: Resources,
    /// CPU and memory with the assumed amounts, as scored while the pod is being placed.
    pub scored: [i64; 2],
    /// The same as a node accounts for it afterwards, which differs with pod-level resources.
    pub accounted: [i64; 2],
    pub qos: Qos,
}

impl Demand {
    pub(super) fn parse(spec: &Json) -> Parsed<Demand> {
        for list in ["initContainers", "containers"] {
            spec.each(list, |container| container.field("resources", check))?;
        }
        spec.field("resources", check)?;
        let overhead = spec.field("overhead", Resources::parse)?;
        let total = |side: &str, assumed: &[(&str, i64)]| {
            let mut total = Demand::of_containers(spec, side, assumed);
            for (name, _) in spec["resources"][side].entries() {
                *total.slot(name) = amounts(&spec["resources"][side]).get(name);
            }
            total
        };
        let with_overhead = |assumed: &[(&str, i64)]| {
            let mut requests = total("requests", assumed);
            requests.add(&overhead, 1);
            requests
        };
        let requests = Resources { pods: 1, ..with_overhead(&[]) };
        let mut limits = total("limits", &[]);
        for (name, amount) in overhead.iter() {
            if limits.get(name) != 0 {
                *limits.slot(name) = limits.get(name).wrapping_add(amount);
            }
        }
        // In 1.34 NodeResourcesFit scores the incoming pod by its containers alone.
        let mut scored = Demand::of_containers(spec, "requests", &ASSUMED);
        scored.add(&overhead, 1);
        let accounted = if spec.at("resources.requests").is_empty() {
            scored.clone()
        } else {
            let unnamed = ASSUMED.into_iter().filter(|(name, _)| requests.get(name) == 0);
            with_overhead(&unnamed.collect::<Vec<_>>())
        };
        let pair = |resources: Resources| [resources.cpu, resources.memory];
        Ok(Demand {
            requests,
            limits,
            scored: pair(scored),
            accounted: pair(accounted),
            qos: qos(spec),
        })
    }

    /// The containers' peak: init containers run one by one, beside the sidecars before them.
    pub(crate) fn of_containers(spec: &Json, side: &str, assumed: &[(&str, i64)]) -> Resources {
        let of = |container: &Json| {
            let named = &container["resources"][side];
            let mut resources = amounts(named);
            for (name, amount) in assumed.iter().filter(|(name, _)| !named.has(name)) {
                *resources.slot(name) = *amount;
            }
            resources
        };
        let (mut running, mut peak) = (Resources::default(), Resources::default());
        for container in spec["initContainers"].items() {
            let mut during = of(container);
            during.add(&running, 1);
            peak.raise_to(&during);
            if is_sidecar(container) {
                running = during;
            }
        }
        for container in spec["containers"].items() {
            running.add(&of(container), 1);
        }
        running.raise_to(&peak);
        running
    }
}

fn amounts(list: &Json) -> Resources {
    Resources::parse(list).unwrap_or_default()
}

fn check(resources: &Json) -> Parsed<()> {
    for side in ["limits", "requests"] {
        resources.field(side, Resources::parse)?;
        for (name, value) in resources[side].entries() {
            let is_standard = matches!(name.as_str(), "cpu" | "memory" | "ephemeral-storage");
            let limit = &resources["limits"][name.as_str()];
            let (amount, most) = (Quantity::of(value), Quantity::of(limit));
            let error = if !is_standard && !name.contains('/') && !name.starts_with("hugepages-") {
                Invalid::value(&name.into(), "must be a standard resource type or fully qualified")
            } else if !is_standard && limit.is_null() {
                Invalid::new("Required value: Limit must be set for non overcommitable resources")
            } else if !is_standard && amount.milli() != most.milli() {
                Invalid::value(value, &format!("must be equal to {name} limit of {most}"))
            } else if !limit.is_null() && amount.exceeds(most) {
                Invalid::value(
                    value,
                    &format!("must be less than or equal to {name} limit of {most}"),
                )
            } else {
                continue;
            };
            return Err(error.under(Segment::Key(name.clone())).within(side));
        }
    }
    Ok(())
}

fn qos(spec: &Json) -> Qos {
    let containers = spec["containers"].items().iter().chain(spec["initContainers"].items());
    let holders: Vec<&Json> =
        if spec["resources"].is_empty() { containers.collect() } else { vec![spec] };
    let (mut names_any, mut all_fixed) = (false, true);
    for holder in holders {
        for name in ["cpu", "memory"] {
            let amount = |side: &str| Quantity::of(&holder["resources"][side][name]).milli();
            let (request, limit) = (amount("requests"), amount("limits"));
            names_any |= request > 0 || limit > 0;
            all_fixed &= limit > 0 && request == limit;
        }
    }
    match (names_any, all_fixed) {
        (false, _) => Qos::BestEffort,
        (true, false) => Qos::Burstable,
        (true, true) => Qos::Guaranteed,
    }
}
