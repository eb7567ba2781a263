//! A pod's containers, and the resources that they take together.

use super::is_sidecar;
use crate::{Json, Name, Quantities, Resources};

/// The fields of a pod's spec that list containers, in the order in which those start.
pub const CONTAINER_LISTS: [&str; 2] = ["initContainers", "containers"];

/// Those of a pod's spec, as they were written.
pub fn containers_of(spec: &Json) -> impl Iterator<Item = &Json> {
    CONTAINER_LISTS.into_iter().flat_map(|list| spec[list].items())
}

/// Whether it has `runAsNonRoot` and `runAsUser: 0`, so that a real kubelet never starts it.
pub fn is_forbidden_root(container: &Json, spec: &Json) -> bool {
    let setting = |field: &str| {
        let own = &container["securityContext"][field];
        if own.is_null() { &spec["securityContext"][field] } else { own }
    };
    setting("runAsNonRoot").is_true() && setting("runAsUser").int() == Some(0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ContainerRole {
    /// Runs to its end before the next one starts.
    Init,
    /// An init container that keeps running.
    Sidecar,
    Main,
}

/// One of the two lists under `resources`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Requests,
    Limits,
}

#[derive(Clone, Debug)]
pub struct Container {
    pub name: Name,
    /// As written, perhaps without a tag.
    pub image: Name,
    pub role: ContainerRole,
    pub requests: Quantities,
    pub limits: Quantities,
}

impl Container {
    /// The init containers of a pod's spec, and then the others.
    pub(crate) fn all_of(spec: &Json) -> Vec<Container> {
        let mut containers = Vec::new();
        for json in spec["initContainers"].items() {
            let role = if is_sidecar(json) { ContainerRole::Sidecar } else { ContainerRole::Init };
            containers.push(Container::of(json, role));
        }
        for json in spec["containers"].items() {
            containers.push(Container::of(json, ContainerRole::Main));
        }
        containers
    }

    fn of(json: &Json, role: ContainerRole) -> Container {
        let resources = &json["resources"];
        Container {
            name: json["name"].name(),
            image: json["image"].name(),
            role,
            requests: Quantities::of(&resources["requests"]),
            limits: Quantities::of(&resources["limits"]),
        }
    }

    pub fn resources(&self, side: Side) -> &Quantities {
        match side {
            Side::Requests => &self.requests,
            Side::Limits => &self.limits,
        }
    }
}

/// The most that the containers take at one time: init containers run one by one, beside the
/// sidecars before them. A container that does not name a resource takes the `assumed` amount.
pub(crate) fn peak(containers: &[Container], side: Side, assumed: &[(&str, i64)]) -> Resources {
    let mut running = Resources::default();
    let mut startup_peak = Resources::default();
    for container in containers {
        let mut own = Resources::default();
        for (name, amount) in assumed {
            *own.slot(name) = *amount;
        }
        own.overwrite(container.resources(side));
        if container.role == ContainerRole::Main {
            running.add(&own, 1);
            continue;
        }
        let mut during = own;
        during.add(&running, 1);
        startup_peak.raise_to(&during);
        if container.role == ContainerRole::Sidecar {
            running = during;
        }
    }
    running.raise_to(&startup_peak);
    running
}
