//! Why a NodePool has no node for a pod, and Karpenter's words for it.

use std::fmt;

use podyard_model::autoscaling::{Conflict, Constraints};
use podyard_model::pod::HostPort;
use podyard_model::{Name, Resources, Taint};

#[derive(Clone, Debug)]
pub enum PoolRefusal {
    /// Its own requirements leave no instance type. Without any one of these, they would.
    NoTypes(Vec<String>),
    /// For this reason, by a dump's status.
    NotReady(Name),
    /// This one of its limits leaves no instance type.
    AtLimit {
        pool: Name,
        resource: Name,
    },
    Taints(Vec<Taint>),
    /// A DaemonSet has the port.
    HostPort(HostPort),
    Requirements(Vec<Conflict>),
    VolumeRequirements(Vec<Conflict>),
    /// The claim is missing, or waits for a volume that no node would bring.
    Claim(Name),
    Topology {
        rule: &'static str,
        key: Name,
        counts: Vec<(Name, i64)>,
    },
    NoInstanceType(Box<TypeMiss>),
}

/// What was asked of the instance types, and how near they came.
#[derive(Clone, Debug)]
pub struct TypeMiss {
    pub constraints: Constraints,
    /// Of the pod and the DaemonSets together.
    pub requests: Resources,
    pub daemons: Resources,
    /// The pool's limits ruled out some types beforehand.
    pub is_narrowed_by_limits: bool,
    /// The most room among the types that meet the constraints.
    pub largest: Option<Resources>,
    pub(super) checks: Vec<Checks>,
}

/// What one instance type passes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Checks {
    pub meets: bool,
    pub fits: bool,
    pub is_offered: bool,
}

impl TypeMiss {
    fn summary(&self) -> &'static str {
        let any = |passes: fn(&Checks) -> bool| self.checks.iter().any(passes);
        match (any(|it| it.meets), any(|it| it.fits), any(|it| it.is_offered)) {
            (false, false, false) => {
                "met the scheduling requirements or had enough resources or had a required offering"
            }
            (false, false, true) => "met the scheduling requirements or had enough resources",
            (false, true, false) => "met the scheduling requirements or had a required offering",
            (true, false, false) => "had enough resources or had a required offering",
            (false, true, true) => "met all requirements",
            (true, false, true) => "has enough resources",
            (true, true, false) => "has the required offering",
            _ if any(|it| it.meets && it.fits) => {
                "which met the scheduling requirements and had enough resources, had a required \
                 offering"
            }
            _ if any(|it| it.fits && it.is_offered) => {
                "which had enough resources and the required offering met the scheduling \
                 requirements"
            }
            _ if any(|it| it.meets && it.is_offered) => {
                "which met the scheduling requirements and the required offering had the \
                 required resources"
            }
            _ => "met the requirements/resources/offering tuple",
        }
    }
}

impl fmt::Display for PoolRefusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            PoolRefusal::NotReady(_) => f.write_str("no dynamic nodepools found"),
            PoolRefusal::NoTypes(_) => {
                f.write_str("nodepool requirements filtered out all available instance types")
            }
            PoolRefusal::AtLimit { pool, resource } if resource == super::offerings::NODES => {
                write!(f, "node limits have been exhausted for nodepool (NodePool={pool})")
            }
            PoolRefusal::AtLimit { pool, .. } => {
                write!(
                    f,
                    "all available instance types exceed limits for nodepool (NodePool={pool})"
                )
            }
            PoolRefusal::Taints(taints) => {
                let each =
                    taints.iter().map(|taint| format!("did not tolerate taint (taint={taint})"));
                f.write_str(&each.collect::<Vec<_>>().join("; "))
            }
            PoolRefusal::HostPort(port) => {
                write!(
                    f,
                    "checking host port usage, pod hostport conflicts with existing hostport \
                     configuration ({port})"
                )
            }
            PoolRefusal::Requirements(conflicts) => {
                write!(f, "incompatible requirements, {}", listed(conflicts))
            }
            PoolRefusal::VolumeRequirements(conflicts) => {
                write!(f, "incompatible volume requirements, {}", listed(conflicts))
            }
            PoolRefusal::Claim(claim) => {
                write!(f, "failed to validate pvc (PersistentVolumeClaim={claim})")
            }
            PoolRefusal::Topology { rule, key, counts } => {
                let counts: Vec<String> =
                    counts.iter().map(|(domain, count)| format!("{domain}: {count}")).collect();
                write!(
                    f,
                    "unsatisfiable topology constraint for {rule}, key={key} (counts = {})",
                    counts.join(", ")
                )
            }
            PoolRefusal::NoInstanceType(miss) => write!(
                f,
                "no instance type {}, requirements={}, resources={}",
                miss.summary(),
                miss.constraints,
                miss.requests.to_json()
            ),
        }
    }
}

fn listed(conflicts: &[Conflict]) -> String {
    let each = conflicts.iter().map(|Conflict { key, wanted, offered }| match offered {
        Some(offered) => format!("key {key}, {} not in {}", wanted.show(key), offered.show(key)),
        None => format!("label \"{key}\" does not have known values"),
    });
    each.collect::<Vec<_>>().join("; ")
}
