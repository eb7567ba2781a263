//! Which of the groups that could help is grown.

use std::sync::Arc;

use podyard_model::autoscaling::{Expander, PRIORITIES, Settings, group_priorities};
use podyard_model::{BETA_REGION, BETA_ZONE, HOSTNAME, Kind, Name, REGION, Resources, ZONE};
use regex_lite::Regex;

use super::group::Group;
use crate::autoscalers::Blueprint;
use crate::store::Store;
use crate::{Cluster, Pod};

/// Groups that differ in these labels alone still count as similar.
const IGNORED_LABELS: [&str; 15] = [
    HOSTNAME,
    ZONE,
    REGION,
    BETA_ZONE,
    BETA_REGION,
    podyard_model::autoscaling::NODE_GROUP,
    "agentpool",
    "alpha.eksctl.io/nodegroup-name",
    "cloud.google.com/gke-nodepool",
    "eks.amazonaws.com/nodegroup",
    "kops.k8s.io/instancegroup",
    "kubernetes.azure.com/agentpool",
    "topology.disk.csi.azure.com/zone",
    "topology.ebs.csi.aws.com/zone",
    "topology.gke.io/zone",
];
const SIMILAR_MEMORY: f64 = 0.015;
const SIMILAR_ROOM: f64 = 0.05;

/// What growing one group would do.
pub(super) struct Offer {
    pub place: usize,
    pub group: Arc<Group>,
    pub blueprint: Arc<Blueprint>,
    pub nodes: usize,
    pub pods: Vec<Arc<Pod>>,
    /// The places of the groups that would share the new nodes.
    pub similar: Vec<usize>,
}

/// Each expander narrows the offers down, and chance decides among those that are left.
pub(super) fn choose(
    mut offers: Vec<Offer>,
    expanders: &[Expander],
    store: &Store,
) -> Option<Offer> {
    for expander in expanders {
        let costs: Vec<f64> =
            offers.iter().map(|offer| cost(*expander, offer, store.cluster())).collect();
        let lowest = costs.iter().copied().fold(f64::INFINITY, f64::min);
        offers = offers
            .into_iter()
            .zip(costs)
            .filter(|(_, cost)| *cost <= lowest)
            .map(|(offer, _)| offer)
            .collect();
    }
    let chance = store.chance().number(store.now() as u64);
    offers.into_iter().min_by_key(|offer| chance.text(&offer.group.name).value())
}

fn cost(expander: Expander, offer: &Offer, cluster: &Cluster) -> f64 {
    match expander {
        Expander::LeastWaste => waste(offer, "cpu") + waste(offer, "memory"),
        Expander::LeastNodes => offer.nodes as f64,
        Expander::MostPods => -(offer.pods.len() as f64),
        Expander::Priority => priority(&offer.group.name, cluster).map_or(f64::INFINITY, |it| -it),
        Expander::Random => 0.0,
    }
}

/// The part of the new nodes that the pods would leave idle.
fn waste(offer: &Offer, resource: &str) -> f64 {
    let bought = offer.blueprint.capacity.get(resource).max(1) as f64 * offer.nodes as f64;
    let used: f64 =
        offer.pods.iter().map(|pod| pod.spec().demand.requests.get(resource) as f64).sum();
    (bought - used) / bought
}

/// The highest under which the ConfigMap has a pattern for the group.
fn priority(group: &str, cluster: &Cluster) -> Option<f64> {
    let config = cluster.objects(Kind::ConfigMap).find(|it| it.name() == PRIORITIES)?;
    let priorities = group_priorities(config.json.at("data.priorities").text())?;
    let names_group = |pattern: &Name| Regex::new(pattern).is_ok_and(|it| it.is_match(group));
    let listing = priorities.into_iter().filter(|(_, patterns)| patterns.iter().any(names_group));
    listing.map(|(priority, _)| priority).max().map(f64::from)
}

pub(super) fn are_similar(one: &Blueprint, other: &Blueprint, settings: &Settings) -> bool {
    let labels = |blueprint: &Blueprint| {
        let mut pairs = blueprint.node.labels.pairs().to_vec();
        pairs.retain(|(key, _)| {
            !IGNORED_LABELS.contains(&key.as_str()) && !settings.balancing_ignores.contains(key)
        });
        pairs
    };
    let but_memory = |capacity: &Resources| Resources { memory: 0, ..capacity.clone() };
    let is_near = |a: i64, b: i64, ratio: f64| (a - b).abs() as f64 <= a.max(b) as f64 * ratio;
    let rooms = [&one.node.allocatable, &other.node.allocatable];
    but_memory(&one.capacity) == but_memory(&other.capacity)
        && is_near(one.capacity.memory, other.capacity.memory, SIMILAR_MEMORY)
        && rooms[0].iter().all(|(name, amount)| is_near(amount, rooms[1].get(name), SIMILAR_ROOM))
        && labels(one) == labels(other)
}
