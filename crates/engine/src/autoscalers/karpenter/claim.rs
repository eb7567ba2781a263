//! A node that is yet to be chosen. Each pod that it takes narrows what it may become.

use std::sync::Arc;

use podyard_model::autoscaling::{CAPACITY_TYPE, Conflict, Constraints, ValueSet, node_from};
use podyard_model::kinds::instance_type::InstanceType;
use podyard_model::pod::HostPort;
use podyard_model::{HOSTNAME, Json, Key, Kind, Name, Requirement, Resources, Taint, ZONE, obj};

use super::hosts::taken_port;
use super::offerings::{Pool, cheapest, meets};
use super::refusal::Checks;
use super::topology::{Rules, Topology};
use super::wishes::Wishes;
use super::{PoolRefusal, TypeMiss};
use crate::autoscalers::cloud::Cloud;
use crate::controllers::Daemon;
use crate::store::Store;
use crate::{Pod, fit};

pub(super) const FINALIZER: &str = "karpenter.sh/termination";
/// The label that a cloud's disk driver adds, by the group of the cloud's node class.
const DISK_ZONES: [(&str, &str); 2] = [
    ("karpenter.k8s.aws/", "topology.ebs.csi.aws.com/zone"),
    ("karpenter.azure.com/", "topology.disk.csi.azure.com/zone"),
];

#[derive(Clone, Debug)]
pub(super) struct Claim {
    pub pool: Arc<Pool>,
    pub constraints: Constraints,
    pub types: Vec<Arc<InstanceType>>,
    pub pods: Vec<Arc<Pod>>,
    requests: Resources,
    daemons: Resources,
    ports: Vec<HostPort>,
}

/// What a claim would be with one more pod.
pub(super) struct Narrowed {
    constraints: Constraints,
    types: Vec<Arc<InstanceType>>,
    requests: Resources,
}

impl Claim {
    /// It has only the DaemonSets that could run on a node of the pool.
    pub fn blank(pool: &Arc<Pool>, daemons: &[Daemon]) -> Claim {
        let mut requests = Resources::default();
        let mut ports = Vec::new();
        for daemon in daemons.iter().filter(|daemon| could_run_in(&daemon.pod, pool)) {
            requests.add(&daemon.pod.spec().demand.requests, 1);
            ports.extend_from_slice(&daemon.pod.spec().host_ports);
        }
        Claim {
            pool: pool.clone(),
            constraints: pool.spec.constraints.clone(),
            types: pool.types.clone(),
            pods: Vec::new(),
            daemons: requests.clone(),
            requests,
            ports,
        }
    }

    /// It stands for a host that no other claim is.
    pub fn numbered(&self, number: usize) -> Claim {
        let mut claim = self.clone();
        claim
            .constraints
            .add(HOSTNAME, &ValueSet::of([format!("hostname-placeholder-{number:04}").into()]));
        claim
    }

    /// A quick test that spares most claims the full one.
    pub fn may_have_room_for(&self, wishes: &Wishes) -> bool {
        self.types
            .iter()
            .any(|it| fit::has_room(wishes.requests(), &self.requests, &it.allocatable))
    }

    pub fn with(
        &self,
        wishes: &Wishes,
        rules: &Rules,
        topology: &Topology,
    ) -> Result<Narrowed, PoolRefusal> {
        let repelling: Vec<Taint> =
            self.pool.spec.taints.iter().filter(|it| !wishes.tolerates(it)).cloned().collect();
        if !repelling.is_empty() {
            return Err(PoolRefusal::Taints(repelling));
        }
        if let Some(port) = taken_port(wishes, &self.ports) {
            return Err(PoolRefusal::HostPort(port.clone()));
        }
        let constraints =
            joined(&self.constraints, &wishes.wanted).map_err(PoolRefusal::Requirements)?;
        let mut outcome = Err(PoolRefusal::NoTypes(Vec::new()));
        for place in &wishes.volume_places {
            outcome = joined(&constraints, place)
                .map_err(PoolRefusal::VolumeRequirements)
                .and_then(|mut narrowed| {
                    topology.narrow(rules, wishes, &mut narrowed)?;
                    self.with_types_for(narrowed, wishes)
                });
            if outcome.is_ok() {
                break;
            }
        }
        outcome
    }

    fn with_types_for(
        &self,
        constraints: Constraints,
        wishes: &Wishes,
    ) -> Result<Narrowed, PoolRefusal> {
        let mut requests = self.requests.clone();
        requests.add(wishes.requests(), 1);
        let check = |it: &Arc<InstanceType>| Checks {
            meets: meets(it, &constraints),
            fits: fit::has_room(&requests, &Resources::default(), &it.allocatable),
            is_offered: cheapest(it, &constraints).is_some(),
        };
        let checks: Vec<Checks> = self.types.iter().map(check).collect();
        let allowed =
            self.types.iter().zip(&checks).filter(|(_, passed)| passed.meets && passed.is_offered);
        let types: Vec<_> =
            allowed.clone().filter(|(_, passed)| passed.fits).map(|(it, _)| it.clone()).collect();
        if !types.is_empty() {
            return Ok(Narrowed { constraints, types, requests });
        }
        Err(PoolRefusal::NoInstanceType(Box::new(TypeMiss {
            largest: most_of(allowed.map(|(it, _)| &it.allocatable)),
            is_narrowed_by_limits: self.types.len() < self.pool.types.len(),
            daemons: self.daemons.clone(),
            constraints,
            requests,
            checks,
        })))
    }

    pub fn take(&mut self, wishes: &Wishes, narrowed: Narrowed, topology: &mut Topology) {
        self.constraints = narrowed.constraints;
        self.types = narrowed.types;
        self.requests = narrowed.requests;
        self.ports.extend_from_slice(&wishes.pod.spec().host_ports);
        self.pods.push(wishes.pod.clone());
        topology.record(&wishes.pod, &self.constraints);
    }

    /// Orders the cheapest machine that will do, and returns the node's name.
    pub fn launch(&self, cloud: &mut Cloud, store: &mut Store) -> Option<Name> {
        let offers =
            self.types.iter().filter_map(|it| Some((it, cheapest(it, &self.constraints)?)));
        let (instance_type, (capacity_type, _)) = offers.min_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
        let spec = &self.pool.spec;
        let name = store.generate_name(Kind::Node, &Key::global(&format!("{}-", spec.name)));
        let zones = instance_type.zones.iter().filter(|zone| self.constraints.of(ZONE).has(zone));
        let zone = zones.min_by_key(|zone| store.chance().text(&name).text(zone).value())?;
        let template = obj! {
            "metadata" => obj! {
                "labels" => self.labels(instance_type, capacity_type, zone),
                "annotations" => &spec.annotations,
                "finalizers" => Json::list([FINALIZER]),
            },
            "spec" => obj! {
                "taints" => Json::list(spec.taints.iter().map(Taint::to_json)).or_null(),
            },
            "status" => obj! {
                "capacity" => instance_type.capacity.to_json(),
                "allocatable" => instance_type.allocatable.to_json(),
            },
        };
        cloud.order(
            &self.pool.id,
            node_from(&template, &name),
            instance_type.boot_time,
            &spec.startup_taints,
            store,
        );
        Some(name)
    }

    fn labels(&self, instance_type: &InstanceType, capacity_type: &Name, zone: &Name) -> Json {
        let mut labels = obj! {};
        for (key, values) in self.constraints.iter() {
            if let Some(value) = values.some_value() {
                labels[key] = value.into();
            }
        }
        labels.extend(&instance_type.labels.to_json());
        labels.extend(&obj! {ZONE => zone, CAPACITY_TYPE => capacity_type});
        for (cloud, key) in DISK_ZONES {
            if self.pool.spec.constraints.iter().any(|(own, _)| own.starts_with(cloud)) {
                labels[key] = zone.into();
            }
        }
        labels
    }
}

fn joined(node: &Constraints, wanted: &Constraints) -> Result<Constraints, Vec<Conflict>> {
    let conflicts = node.conflicts_with(wanted);
    if !conflicts.is_empty() {
        return Err(conflicts);
    }
    let mut both = node.clone();
    both.add_all(wanted);
    Ok(both)
}

/// The most of each resource.
pub(super) fn most_of<'a>(amounts: impl Iterator<Item = &'a Resources>) -> Option<Resources> {
    amounts.cloned().reduce(|mut most, other| {
        most.raise_to(&other);
        most
    })
}

fn could_run_in(daemon: &Pod, pool: &Pool) -> bool {
    let spec = daemon.spec();
    let is_repelled = pool
        .spec
        .taints
        .iter()
        .any(|it| it.effect.is_hard() && !it.is_tolerated_by(&spec.tolerations));
    let agrees = |rules: &[Requirement]| {
        let mut wanted = Constraints::default();
        wanted.add_labels(&spec.node_rule.selector);
        wanted.add_rules(rules);
        pool.spec.constraints.conflicts_with(&wanted).is_empty()
    };
    let terms = spec.node_rule.affinity.as_ref();
    !is_repelled
        && terms
            .map_or_else(|| agrees(&[]), |terms| terms.0.iter().any(|term| agrees(&term.labels)))
}
