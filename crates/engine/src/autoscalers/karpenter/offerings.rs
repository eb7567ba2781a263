//! Each pool with the instance types that it allows, and what those cost where.

use std::sync::Arc;

use podyard_model::autoscaling::{CAPACITY_TYPE, Constraints, ValueSet, catalogue};
use podyard_model::kinds::instance_type::InstanceType;
use podyard_model::kinds::node_pool::NodePool;
use podyard_model::{Kind, Name, Order, Ref, SortedSet, ZONE};

use super::PoolRefusal;
use crate::Cluster;
use crate::autoscalers::nodes::capacity_of;

/// The limit that counts a pool's nodes.
pub(super) const NODES: &str = "nodes";
pub(super) static SPOT: Name = Name::new_inline("spot");
pub(super) static ON_DEMAND: Name = Name::new_inline("on-demand");
/// For a cluster in which nothing names a zone.
const DEFAULT_ZONES: [&str; 3] = ["zone-a", "zone-b", "zone-c"];
/// An instance type that lacks a label with this in its key has no such device.
const DEVICE_LABELS: [&str; 2] = ["/instance-gpu-", "/instance-accelerator-"];

#[derive(Debug)]
pub(super) struct Pool {
    pub id: Ref,
    pub spec: Arc<NodePool>,
    /// Those that meet its requirements, each with its zones.
    pub types: Vec<Arc<InstanceType>>,
    pub catalogue: Arc<[Arc<InstanceType>]>,
    /// Why it launches nothing.
    pub fault: Option<PoolRefusal>,
}

impl Pool {
    /// The heaviest first, and among equals the last by name.
    pub fn all(
        cluster: &Cluster,
        asked: &[Constraints],
        lost_zones: &SortedSet<Name>,
    ) -> Vec<Arc<Pool>> {
        let mut specs: Vec<&Arc<NodePool>> =
            cluster.objects(Kind::NodePool).filter_map(|it| it.view.node_pool()).collect();
        specs.retain(|spec| !spec.is_static);
        if specs.is_empty() {
            return Vec::new();
        }
        specs.order_by_key(|spec| spec.weight);
        let catalogue: Arc<[Arc<InstanceType>]> =
            instance_types(&specs, asked, cluster, lost_zones).into();
        let pools = specs.into_iter().rev().map(|spec| {
            let types: Vec<_> =
                catalogue.iter().filter(|it| is_allowed(it, &spec.constraints)).cloned().collect();
            let no_types = || PoolRefusal::NoTypes(dead_ends(&spec.constraints, &catalogue));
            let not_ready = spec.not_ready.clone().map(PoolRefusal::NotReady);
            Pool {
                id: Ref::new(Kind::NodePool, "", &spec.name),
                spec: spec.clone(),
                fault: not_ready.or_else(|| types.is_empty().then(no_types)),
                types,
                catalogue: catalogue.clone(),
            }
        });
        pools.map(Arc::new).collect()
    }

    /// The values that its nodes can have for a label, as far as they can be listed.
    pub fn domains(&self, key: &str) -> Vec<Name> {
        let allowed = self.spec.constraints.of(key);
        let of_types = self.catalogue.iter().flat_map(|it| values_of(it, key));
        of_types
            .filter(|value| allowed.has(value))
            .chain(allowed.values().iter().cloned())
            .collect()
    }
}

fn is_allowed(instance_type: &InstanceType, constraints: &Constraints) -> bool {
    meets(instance_type, constraints) && cheapest(instance_type, constraints).is_some()
}

/// The requirements without any one of which a type would be left.
fn dead_ends(constraints: &Constraints, types: &[Arc<InstanceType>]) -> Vec<String> {
    let is_in_the_way = |dropped: &Name| {
        let mut others = Constraints::default();
        for (key, values) in constraints.iter().filter(|(key, _)| *key != dropped) {
            others.add(key, values);
        }
        types.iter().any(|it| is_allowed(it, &others))
    };
    let culprits = constraints.iter().filter(|(key, _)| is_in_the_way(key));
    culprits.map(|(key, values)| values.show(key)).collect()
}

fn instance_types(
    pools: &[&Arc<NodePool>],
    asked: &[Constraints],
    cluster: &Cluster,
    lost_zones: &SortedSet<Name>,
) -> Vec<Arc<InstanceType>> {
    let constraints: Vec<&Constraints> = pools.iter().map(|pool| &pool.constraints).collect();
    let mut types: Vec<_> = cluster
        .objects(Kind::InstanceType)
        .filter_map(|it| it.view.instance_type())
        .cloned()
        .collect();
    if types.is_empty() {
        let launched = cluster
            .nodes()
            .filter(|node| node.spec.labels.has(podyard_model::autoscaling::NODE_POOL));
        let nodes: Vec<_> = launched
            .filter_map(|node| Some((&*node.spec, capacity_of(&cluster.node_object(node)?.json))))
            .collect();
        types = catalogue(&constraints.iter().copied().chain(asked).collect::<Vec<_>>(), &nodes);
    }
    let of_nodes = cluster.nodes().filter_map(|node| node.spec.labels.get(ZONE));
    let mut zones = ValueSet::of(
        of_nodes.chain(constraints.iter().flat_map(|it| it.of(ZONE).values())).cloned(),
    );
    if zones.is_empty() {
        zones = ValueSet::of(DEFAULT_ZONES.map(Name::from));
    }
    for instance_type in types.iter_mut().map(Arc::make_mut) {
        if instance_type.zones.is_empty() {
            instance_type.zones = zones.values().to_vec();
        }
        instance_type.zones.retain(|zone| !lost_zones.contains(zone));
    }
    types
}

fn values_of(instance_type: &InstanceType, key: &str) -> Vec<Name> {
    match key {
        ZONE => instance_type.zones.clone(),
        CAPACITY_TYPE => prices(instance_type).map(|(kind, _)| kind.clone()).collect(),
        _ => instance_type.labels.get(key).cloned().into_iter().collect(),
    }
}

/// By capacity type, spot first.
fn prices(instance_type: &InstanceType) -> impl Iterator<Item = (&'static Name, f64)> {
    instance_type
        .spot_price
        .map(|price| (&SPOT, price))
        .into_iter()
        .chain([(&ON_DEMAND, instance_type.price)])
}

/// Whether each label that the type decides can be as the constraints ask.
pub(super) fn meets(instance_type: &InstanceType, constraints: &Constraints) -> bool {
    constraints.iter().all(|(key, allowed)| {
        let values = values_of(instance_type, key);
        if values.is_empty() {
            return allowed.allows_absence()
                || !DEVICE_LABELS.iter().any(|part| key.contains(part));
        }
        values.iter().any(|value| allowed.has(value))
    })
}

/// The capacity type and the price at which it would be launched.
pub(super) fn cheapest(
    instance_type: &InstanceType,
    constraints: &Constraints,
) -> Option<(&'static Name, f64)> {
    instance_type.zones.iter().find(|zone| constraints.of(ZONE).has(zone))?;
    let allowed = prices(instance_type).filter(|(kind, _)| constraints.of(CAPACITY_TYPE).has(kind));
    allowed.min_by(|a, b| a.1.total_cmp(&b.1))
}

pub(super) fn price_as(instance_type: &InstanceType, capacity_type: &Name) -> Option<f64> {
    prices(instance_type).find(|(kind, _)| *kind == capacity_type).map(|(_, price)| price)
}
