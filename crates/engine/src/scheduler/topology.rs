//! What the scheduler derives from the nodes alone, kept until a node changes.

use std::sync::Arc;

use podyard_model::pod::{PodSpec, Spread};
use podyard_model::{Name, NodeRule, NodeSpec, Order, SortedMap, Toleration, ZoneKey};

use crate::{Cluster, Node, NodeId};

const CACHED_SCOPES: usize = 512;
const REFRESH_WORK_PER_NODE: u64 = 10;

#[derive(Clone, Debug, Default)]
pub(super) struct Topology {
    epoch: u64,
    /// The order of search: one node from each zone in turn.
    pub order: Arc<[NodeId]>,
    /// By the image's name.
    pub images: Arc<SortedMap<Name, Image>>,
    pub has_taints: bool,
    pub has_cordons: bool,
    domains: SortedMap<Name, Arc<Domains>>,
    scopes: SortedMap<ScopeKey, Arc<Scope>>,
}

impl Topology {
    /// Catches up with the cluster, and returns the work that it took.
    pub fn refresh(&mut self, cluster: &Cluster) -> u64 {
        if self.epoch == cluster.node_epoch() {
            return 0;
        }
        *self = Topology {
            epoch: cluster.node_epoch(),
            order: order_of_search(cluster),
            images: Arc::new(images(cluster)),
            has_taints: cluster.nodes().any(|node| !node.seen.taints.is_empty()),
            has_cordons: cluster.nodes().any(|node| node.seen.unschedulable),
            domains: SortedMap::new(),
            scopes: SortedMap::new(),
        };
        REFRESH_WORK_PER_NODE * self.order.len() as u64
    }

    pub fn domains(&mut self, cluster: &Cluster, key: &Name) -> Arc<Domains> {
        let cached = self.domains.entry(key.clone());
        cached.or_insert_with(|| Arc::new(Domains::new(cluster, key))).clone()
    }

    /// The scope of a pod's constraint, among the nodes that have all the `needed` labels.
    pub fn scope(
        &mut self,
        cluster: &Cluster,
        pod: &PodSpec,
        rule: &Spread,
        needed: &[Name],
    ) -> Arc<Scope> {
        let key = ScopeKey {
            topology_key: rule.topology_key.clone(),
            needed_labels: needed.to_vec(),
            node_rule: rule.honors_affinity.then(|| pod.node_rule.clone()),
            tolerations: rule.honors_taints.then(|| pod.tolerations.clone()),
        };
        if let Some(scope) = self.scopes.get(&key) {
            return scope.clone();
        }
        let domains = self.domains(cluster, &rule.topology_key);
        let scope = Arc::new(Scope::new(cluster, &key, &domains));
        if self.scopes.len() == CACHED_SCOPES {
            self.scopes.clear();
        }
        self.scopes.insert(key, scope.clone());
        scope
    }
}

/// A node's place in the order of search. Zones take turns in the order of their first nodes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    round: usize,
    first_of_zone: NodeId,
    node: NodeId,
}

fn order_of_search(cluster: &Cluster) -> Arc<[NodeId]> {
    let mut latest_by_zone: SortedMap<ZoneKey, Place> = SortedMap::new();
    let mut places = Vec::new();
    for node in cluster.nodes() {
        let first = Place { round: 0, first_of_zone: node.id, node: node.id };
        let latest = latest_by_zone.entry(node.seen.zone()).or_insert(first);
        latest.round += 1;
        latest.node = node.id;
        places.push(*latest);
    }
    places.order();
    places.iter().map(|place| place.node).collect()
}

#[derive(Clone, Debug)]
pub(super) struct Image {
    pub bytes: i64,
    /// The nodes that have it, in order.
    pub holders: Vec<NodeId>,
}

fn images(cluster: &Cluster) -> SortedMap<Name, Image> {
    let mut images = SortedMap::new();
    for node in cluster.nodes() {
        for (name, bytes) in &node.seen.images {
            let unheld = Image { bytes: *bytes, holders: Vec::new() };
            let image = images.entry(name.clone()).or_insert(unheld);
            if image.holders.last() != Some(&node.id) {
                image.holders.push(node.id);
            }
        }
    }
    images
}

/// The values of one node label, numbered.
#[derive(Debug)]
pub(super) struct Domains {
    /// By node.
    slots: Vec<u32>,
    pub values: Vec<Name>,
    /// How many different slots there are among all the nodes.
    slots_in_use: usize,
}

impl Domains {
    fn new(cluster: &Cluster, key: &Name) -> Domains {
        let mut values: Vec<Name> =
            cluster.nodes().filter_map(|node| node.seen.labels.get(key)).cloned().collect();
        values.order();
        values.dedup();
        let mut slots = vec![values.len() as u32; cluster.node_slots().len()];
        for node in cluster.nodes() {
            if let Some(value) = node.seen.labels.get(key)
                && let Ok(domain) = values.binary_search(value)
            {
                slots[node.id.index()] = domain as u32;
            }
        }
        let slots_in_use = values.len() + usize::from(slots.contains(&(values.len() as u32)));
        Domains { slots, values, slots_in_use }
    }

    /// The slot of the nodes that lack the label. Giving them one spares the hot loops a branch.
    #[inline]
    pub fn unlabelled_slot(&self) -> usize {
        self.values.len()
    }

    /// The domain of a node, or the unlabelled slot.
    #[inline]
    pub fn slot(&self, node: NodeId) -> usize {
        self.slots[node.index()] as usize
    }

    #[inline]
    pub fn of(&self, node: NodeId) -> Option<usize> {
        let slot = self.slot(node);
        (slot < self.unlabelled_slot()).then_some(slot)
    }

    /// How many different slots these nodes have.
    pub fn count_slots_of(&self, nodes: &[NodeId]) -> usize {
        let mut is_seen: Vec<bool> = self.zeros();
        let mut count = 0;
        for node in nodes {
            if !std::mem::replace(&mut is_seen[self.slot(*node)], true) {
                count += 1;
            }
            if count == self.slots_in_use {
                break;
            }
        }
        count
    }

    /// One default value for each slot.
    pub fn zeros<T: Clone + Default>(&self) -> Vec<T> {
        vec![T::default(); self.values.len() + 1]
    }
}

/// All that a [`Scope`] depends on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct ScopeKey {
    topology_key: Name,
    needed_labels: Vec<Name>,
    /// `None` under `nodeAffinityPolicy: Ignore`.
    node_rule: Option<NodeRule>,
    /// `None` under `nodeTaintsPolicy: Ignore`.
    tolerations: Option<Vec<Toleration>>,
}

impl ScopeKey {
    fn admits(&self, node: &NodeSpec) -> bool {
        self.needed_labels.iter().all(|key| node.labels.has(key))
            && self.node_rule.as_ref().is_none_or(|rule| rule.matches(node))
            && self.tolerations.as_ref().is_none_or(|list| node.repelling(list).is_none())
    }
}

/// The nodes that count for a spread constraint, and the domains that they are in.
#[derive(Debug)]
pub(super) struct Scope {
    /// By node.
    counted: Vec<bool>,
    pub domains: Vec<usize>,
}

impl Scope {
    fn new(cluster: &Cluster, key: &ScopeKey, all: &Domains) -> Scope {
        let inside: Vec<&Node> = cluster.nodes().filter(|node| key.admits(&node.seen)).collect();
        let mut counted = vec![false; cluster.node_slots().len()];
        for node in &inside {
            counted[node.id.index()] = true;
        }
        let mut domains: Vec<usize> = inside.iter().filter_map(|node| all.of(node.id)).collect();
        domains.order();
        domains.dedup();
        Scope { counted, domains }
    }

    #[inline]
    pub fn counts(&self, node: NodeId) -> bool {
        self.counted[node.index()]
    }
}
