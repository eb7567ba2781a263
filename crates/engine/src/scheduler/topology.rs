//! What the scheduler derives from the nodes alone, kept until a node changes.

use std::sync::Arc;

use podyard_model::pod::{PodSpec, Spread};
use podyard_model::{Name, NodeRule, Order, SortedMap, Toleration, ZONE};

use super::plugins::spread::admits_node;
use crate::{Cluster, NodeId};

/// The values of one node label, numbered.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Domains {
    /// By node. A node without the label has the number after the last value's.
    of: Vec<u32>,
    pub values: Vec<Name>,
}

impl Domains {
    /// The domain of a node, or one past the last for a node without the label.
    #[inline]
    pub fn slot(&self, node: NodeId) -> usize {
        self.of[node.index()] as usize
    }

    #[inline]
    pub fn of(&self, node: NodeId) -> Option<usize> {
        Some(self.slot(node)).filter(|slot| *slot < self.values.len())
    }

    pub fn zeros<T: Clone + Default>(&self) -> Vec<T> {
        vec![T::default(); self.values.len() + 1]
    }
}

/// The nodes that count for a spread constraint, and the domains that they are in.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Scope {
    counted: Vec<bool>,
    pub domains: Vec<usize>,
}

impl Scope {
    #[inline]
    pub fn counts(&self, node: NodeId) -> bool {
        self.counted[node.index()]
    }
}

type ScopeKey = (Name, Vec<Name>, Option<NodeRule>, Option<Vec<Toleration>>);
/// For each image name: its size, and the nodes that have it, in order.
pub(super) type Images = SortedMap<Name, (i64, Vec<NodeId>)>;
const CACHED_SCOPES: usize = 512;

#[derive(Clone, Debug, Default)]
pub(super) struct Topology {
    epoch: u64,
    /// The order of search: one node from each zone in turn.
    pub order: Arc<[NodeId]>,
    pub images: Arc<Images>,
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
        let mut zones: SortedMap<_, (NodeId, usize)> = SortedMap::new();
        let mut turns = Vec::new();
        let mut images = Images::new();
        for node in cluster.nodes() {
            let label =
                |key: &str, old: &str| node.seen.labels.get(old).or(node.seen.labels.get(key));
            let zone = (
                label("topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region"),
                label(ZONE, "failure-domain.beta.kubernetes.io/zone"),
            );
            let (first, seen) = zones.entry(zone).or_insert((node.id, 0));
            *seen += 1;
            turns.push((*seen, *first, node.id));
            for (name, size) in &node.seen.images {
                let (_, holders) = images.entry(name.clone()).or_insert((*size, Vec::new()));
                holders.extend(Some(node.id).filter(|id| holders.last() != Some(id)));
            }
        }
        turns.order();
        *self = Topology {
            epoch: cluster.node_epoch(),
            order: turns.iter().map(|(.., node)| *node).collect(),
            images: Arc::new(images),
            has_taints: cluster.nodes().any(|node| !node.seen.taints.is_empty()),
            has_cordons: cluster.nodes().any(|node| node.seen.unschedulable),
            ..Topology::default()
        };
        10 * self.order.len() as u64
    }

    pub fn domains(&mut self, cluster: &Cluster, key: &Name) -> Arc<Domains> {
        let build = || {
            let slots = cluster.node_slots().iter();
            let labels: Vec<Option<&Name>> =
                slots.map(|node| node.seen.labels.get(key).filter(|_| node.exists)).collect();
            let mut values: Vec<Name> = labels.iter().flatten().copied().cloned().collect();
            values.order();
            values.dedup();
            let number =
                |label: &Option<&Name>| label.and_then(|value| values.binary_search(value).ok());
            let of =
                labels.iter().map(|label| number(label).unwrap_or(values.len()) as u32).collect();
            Arc::new(Domains { of, values })
        };
        self.domains.entry(key.clone()).or_insert_with(build).clone()
    }

    /// The scope of a pod's constraint, among the nodes that have all the `needed` labels.
    pub fn scope(
        &mut self,
        cluster: &Cluster,
        pod: &PodSpec,
        rule: &Spread,
        needed: &[Name],
    ) -> Arc<Scope> {
        let key = (
            rule.topology_key.clone(),
            needed.to_vec(),
            rule.honors_affinity.then(|| pod.node_rule.clone()),
            rule.honors_taints.then(|| pod.tolerations.clone()),
        );
        if let Some(scope) = self.scopes.get(&key) {
            return scope.clone();
        }
        let counted: Vec<bool> = (cluster.node_slots().iter())
            .map(|node| {
                node.exists
                    && needed.iter().all(|key| node.seen.labels.has(key))
                    && admits_node(rule, pod, &node.seen)
            })
            .collect();
        let all = self.domains(cluster, &rule.topology_key);
        let inside = cluster.nodes().filter(|node| counted[node.id.index()]);
        let mut domains: Vec<usize> = inside.filter_map(|node| all.of(node.id)).collect();
        domains.order();
        domains.dedup();
        if self.scopes.len() == CACHED_SCOPES {
            self.scopes.clear();
        }
        self.scopes.entry(key).or_insert(Arc::new(Scope { counted, domains })).clone()
    }
}
