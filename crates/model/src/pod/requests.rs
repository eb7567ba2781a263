//! What a whole pod asks of a node, given its containers, sidecars and overhead.

use super::{CONTAINER_LISTS, Container, ContainerRole, Side, peak};
use crate::choice::choices;
use crate::{Invalid, Json, Name, Parsed, Quantities, Quantity, Resources, Segment};

/// What scoring assumes of a container that names no CPU or no memory.
const ASSUMED: [(&str, i64); 2] = [("cpu", 100), ("memory", 200 << 20)];

choices! {
    pub enum Qos { BestEffort, Burstable, Guaranteed }
}

/// CPU in millicores and memory in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Compute {
    pub cpu: i64,
    pub memory: i64,
}

impl Compute {
    fn of(resources: &Resources) -> Compute {
        Compute { cpu: resources.cpu, memory: resources.memory }
    }
}

#[derive(Clone, Debug)]
pub struct Demand {
    /// Counts the pod itself as one of `pods`.
    pub requests: Resources,
    pub limits: Resources,
    /// The requests with the assumed amounts, as scored while the pod is being placed.
    pub incoming: Compute,
    /// The same as a node accounts for it afterwards, which differs with pod-level resources.
    pub placed: Compute,
    pub qos: Qos,
}

impl Demand {
    pub(super) fn parse(spec: &Json, containers: &[Container]) -> Parsed<Demand> {
        for list in CONTAINER_LISTS {
            spec.each(list, |container| container.field("resources", check))?;
        }
        spec.field("resources", check)?;
        let overhead = spec.field("overhead", Resources::parse)?;
        let pod_requests = Quantities::of(spec.at("resources.requests"));
        let pod_limits = Quantities::of(spec.at("resources.limits"));
        let requests_assuming = |assumed: &[(&str, i64)]| {
            let mut requests = peak(containers, Side::Requests, assumed);
            requests.overwrite(&pod_requests);
            requests.add(&overhead, 1);
            requests
        };
        let requests = Resources { pods: 1, ..requests_assuming(&[]) };

        // NodeResourcesFit scores the incoming pod by its containers alone.
        let mut of_containers = peak(containers, Side::Requests, &ASSUMED);
        of_containers.add(&overhead, 1);
        let incoming = Compute::of(&of_containers);
        let placed = if spec.at("resources.requests").is_empty() {
            incoming
        } else {
            let mut unnamed = ASSUMED.to_vec();
            unnamed.retain(|(name, _)| requests.get(name) == 0);
            Compute::of(&requests_assuming(&unnamed))
        };

        let qos = if spec["resources"].is_empty() {
            qos(containers.iter().map(|container| (&container.requests, &container.limits)))
        } else {
            qos([(&pod_requests, &pod_limits)])
        };
        Ok(Demand {
            requests,
            limits: total_limits(containers, &pod_limits, &overhead),
            incoming,
            placed,
            qos,
        })
    }

    pub fn side(&self, side: Side) -> &Resources {
        match side {
            Side::Requests => &self.requests,
            Side::Limits => &self.limits,
        }
    }
}

/// With the assumed amounts, and as if each sidecar ended before the next container starts.
pub(super) fn with_sidecars_as_init(containers: &[Container], overhead: &Resources) -> Compute {
    let mut containers = containers.to_vec();
    for sidecar in containers.iter_mut().filter(|it| it.role == ContainerRole::Sidecar) {
        sidecar.role = ContainerRole::Init;
    }
    let mut requests = peak(&containers, Side::Requests, &ASSUMED);
    requests.add(overhead, 1);
    Compute::of(&requests)
}

/// Overhead raises only the limits that there are.
fn total_limits(containers: &[Container], of_pod: &Quantities, overhead: &Resources) -> Resources {
    let mut limits = peak(containers, Side::Limits, &[]);
    limits.overwrite(of_pod);
    for (name, amount) in overhead.iter() {
        let limit = limits.get(name);
        if limit != 0 {
            *limits.slot(name) = limit.wrapping_add(amount);
        }
    }
    limits
}

/// Checks the `resources` of a container or a pod.
fn check(resources: &Json) -> Parsed<()> {
    for side in ["limits", "requests"] {
        resources.field(side, Resources::parse)?;
        for (name, value) in resources[side].entries() {
            let limit = &resources["limits"][name.as_str()];
            check_amount(name, value, limit)
                .map_err(|error| error.under(Segment::Key(name.clone())).within(side))?;
        }
    }
    Ok(())
}

fn check_amount(name: &Name, value: &Json, limit: &Json) -> Parsed<()> {
    let amount = Quantity::of(value);
    let most = Quantity::of(limit);
    let may_overcommit = matches!(name.as_str(), "cpu" | "memory" | "ephemeral-storage");
    if !may_overcommit {
        if !name.contains('/') && !name.starts_with("hugepages-") {
            let why = "must be a standard resource type or fully qualified";
            return Err(Invalid::value(&name.into(), why));
        }
        if limit.is_null() {
            let why = "Required value: Limit must be set for non overcommitable resources";
            return Err(Invalid::new(why));
        }
        if amount.milli() != most.milli() {
            return Err(Invalid::value(value, &format!("must be equal to {name} limit of {most}")));
        }
    }
    if !limit.is_null() && amount.exceeds(most) {
        let why = format!("must be less than or equal to {name} limit of {most}");
        return Err(Invalid::value(value, &why));
    }
    Ok(())
}

/// From the requests and limits of each container, or of the pod where it has its own.
fn qos<'a>(resources: impl IntoIterator<Item = (&'a Quantities, &'a Quantities)>) -> Qos {
    let mut names_any = false;
    let mut all_fixed = true;
    for (requests, limits) in resources {
        for name in ["cpu", "memory"] {
            let request = requests.get(name).map_or(0, Quantity::milli);
            let limit = limits.get(name).map_or(0, Quantity::milli);
            names_any |= request > 0 || limit > 0;
            all_fixed &= limit > 0 && request == limit;
        }
    }
    if !names_any {
        Qos::BestEffort
    } else if all_fixed {
        Qos::Guaranteed
    } else {
        Qos::Burstable
    }
}
