//! The cluster as one scan sees it: with the nodes that boot, and without expendable pods.

use std::cell::OnceCell;
use std::sync::Arc;

use podyard_model::autoscaling::{Settings, node_from};
use podyard_model::{Name, Order, Resources, SortedMap, SortedSet, groups};

use super::blueprints::Blueprints;
use super::group::{self, Group};
use super::removal::Removals;
use crate::autoscalers::cloud::Cloud;
use crate::autoscalers::nodes::capacity_of;
use crate::autoscalers::{Blueprint, Growth, wants_a_node};
use crate::controllers::Daemon;
use crate::scheduler::{Failure, Trial};
use crate::store::Store;
use crate::{Cluster, NodeId, Pod};

pub(super) struct Survey {
    pub settings: Arc<Settings>,
    pub groups: Vec<Arc<Group>>,
    /// By group, as the next. They leave out the nodes that are still on their way.
    pub members: Vec<Vec<NodeId>>,
    /// With those.
    pub sizes: Vec<usize>,
    pub trial: Trial,
    /// The nodes of the trial that stand for those on their way.
    pub upcoming: SortedMap<NodeId, Name>,
    lost_zones: Vec<Option<Name>>,
    sources: Blueprints,
    blueprints: OnceCell<Vec<Option<Arc<Blueprint>>>>,
}

impl Survey {
    pub fn new(
        groups: &[Arc<Group>],
        settings: Arc<Settings>,
        sources: Blueprints,
        cloud: &Cloud,
        store: &Store,
    ) -> Survey {
        let cluster = store.cluster();
        let mut members = group::members(groups, cluster);
        for nodes in &mut members {
            nodes.retain(|id| cloud.arrival(&cluster.node(*id).spec.name).is_none());
        }
        let sizes = groups
            .iter()
            .zip(&members)
            .map(|(group, nodes)| nodes.len() + cloud.arrivals_of(&group.id).count());
        let mut survey = Survey {
            sizes: sizes.collect(),
            settings,
            groups: groups.to_vec(),
            members,
            trial: Trial::new(store),
            upcoming: SortedMap::new(),
            lost_zones: groups.iter().map(|group| group.lost_zone(cloud, cluster)).collect(),
            sources,
            blueprints: OnceCell::new(),
        };
        survey.drop_expendable_pods(cluster);
        survey.add_upcoming_nodes(cloud, store);
        survey
    }

    fn drop_expendable_pods(&mut self, cluster: &Cluster) {
        let cutoff = self.settings.priority_cutoff;
        if cluster.groups.has_priority_below(cutoff) {
            for pod in cluster.pods().filter(|pod| pod.node.is_some() && pod.priority() < cutoff) {
                self.trial.remove_pod(pod.id);
            }
        }
    }

    /// Each is taken to be as its group's blueprint, whatever it will turn out to be.
    fn add_upcoming_nodes(&mut self, cloud: &Cloud, store: &Store) {
        for (place, group) in self.groups.clone().iter().enumerate() {
            for arrival in cloud.arrivals_of(&group.id) {
                let Some(blueprint) = self.blueprint(place, store) else { continue };
                let name = &arrival.node.name;
                if let Some(registered) = store.cluster().node_named(name) {
                    self.trial.remove_node(registered.id);
                }
                if let Some(node) =
                    self.trial.add_node(node_from(&blueprint.json, name), &blueprint.residents)
                {
                    self.upcoming.insert(node, name.clone());
                }
            }
        }
    }

    pub fn blueprint(&self, group: usize, store: &Store) -> Option<Arc<Blueprint>> {
        let all = self.blueprints.get_or_init(|| {
            let daemons = Daemon::all(store);
            self.groups.iter().map(|group| self.sources.of(group, &daemons).map(Arc::new)).collect()
        });
        all[group].clone()
    }

    /// Puts each waiting pod where there is or will be room for it, and returns the rest.
    pub fn place_waiting_pods(
        &mut self,
        removals: &Removals,
        cloud: &mut Cloud,
        store: &Store,
    ) -> Vec<Arc<Pod>> {
        let cluster = store.cluster();
        let mut waiting: Vec<Arc<Pod>> =
            cluster.unscheduled_pods().filter(|pod| wants_a_node(pod)).cloned().collect();
        waiting.retain(|pod| pod.priority() >= self.settings.priority_cutoff);
        for pod in removals.pods_to_move(cluster) {
            self.trial.put(pod.id, None);
            waiting.push(pod.clone());
        }
        waiting.order_by_key(|pod| -pod.priority());
        let nodes: Vec<NodeId> = self
            .trial
            .cluster()
            .nodes()
            .filter(|it| !it.spec.unschedulable)
            .map(|it| it.id)
            .collect();
        let mut unplaced = SortedSet::new();
        for alike in alike_pods(&waiting) {
            let mut has_room = true;
            for pod in alike {
                let node = if has_room { self.trial.place_among(&pod, &nodes) } else { None };
                has_room = node.is_some();
                unplaced.keep_if(pod.id, !has_room);
                match node.and_then(|node| self.upcoming.get(&node)) {
                    Some(arrival) => _ = cloud.expect(pod.id, arrival),
                    None => cloud.forget_expectation(pod.id),
                }
            }
        }
        waiting.retain(|pod| unplaced.contains(&pod.id));
        waiting
    }

    /// What one group would do for one pod.
    pub fn growth(&mut self, group: usize, pod: &Pod, store: &Store) -> Growth {
        let misfit = self.misfits(group, &[pod], store).pop().flatten();
        match (self.obstacle(group, store), misfit, self.blueprint(group, store)) {
            (Some(Growth::AtMaximum { max, .. }), misfit, _) => {
                Growth::AtMaximum { max, would_fit: misfit.is_none() }
            }
            (_, Some(failure), Some(blueprint)) => Growth::Misfit { failure, blueprint },
            (Some(obstacle), ..) => obstacle,
            _ if self.room_for_nodes() == 0 => {
                Growth::AtNodeLimit { limit: self.settings.max_nodes }
            }
            _ => Growth::Would,
        }
    }

    /// For each pod, what keeps it off a new node of the group.
    pub fn misfits(&mut self, group: usize, pods: &[&Pod], store: &Store) -> Vec<Option<Failure>> {
        let added = self
            .blueprint(group, store)
            .and_then(|it| self.trial.add_node(it.json.clone(), &it.residents));
        let Some(node) = added else { return Vec::new() };
        let failures = pods.iter().map(|pod| self.trial.failure(pod, node)).collect();
        self.trial.remove_node(node);
        failures
    }

    /// What keeps a group from growing for any pod.
    pub fn obstacle(&self, group: usize, store: &Store) -> Option<Growth> {
        if let Some(zone) = &self.lost_zones[group] {
            return Some(Growth::ZoneIsDown(zone.clone()));
        }
        let max = self.groups[group].max;
        if self.sizes[group] >= max {
            return Some(Growth::AtMaximum { max, would_fit: true });
        }
        let Some(blueprint) = self.blueprint(group, store) else {
            return Some(Growth::SizeUnknown);
        };
        let room = self.room_within_limits(&blueprint.capacity).into_iter();
        let resources: Vec<&str> =
            room.filter(|(_, nodes)| *nodes == 0).map(|(name, _)| name).collect();
        (!resources.is_empty()).then_some(Growth::AtResourceLimit { resources })
    }

    /// How many more nodes the cluster may have.
    pub fn room_for_nodes(&self) -> usize {
        let limit = match self.settings.max_nodes {
            0 => podyard_model::limits::NODES,
            limit => limit,
        };
        limit.saturating_sub(self.trial.cluster().node_count())
    }

    /// How many more nodes of this size each of the cluster's limits allows.
    pub fn room_within_limits(&self, capacity: &Resources) -> Vec<(&'static str, usize)> {
        let limits = [("cpu", self.settings.cpu.1), ("memory", self.settings.memory.1)];
        let limits =
            limits.into_iter().filter(|(name, limit)| *limit < i64::MAX && capacity.get(name) > 0);
        let room = |name, limit: i64| {
            (limit - total_capacity(self.trial.cluster()).get(name)).max(0) / capacity.get(name)
        };
        limits.map(|(name, limit)| (name, room(name, limit) as usize)).collect()
    }
}

pub(super) fn total_capacity(cluster: &Cluster) -> Resources {
    let mut total = Resources::default();
    for node in cluster.nodes().filter_map(|node| cluster.node_object(node)) {
        total.add(&capacity_of(&node.json), 1);
    }
    total
}

/// The pods of one owner with the same labels and claims, for which one verdict will do.
pub(super) fn alike_pods(pods: &[Arc<Pod>]) -> Vec<Vec<Arc<Pod>>> {
    let keys: Vec<_> = pods
        .iter()
        .map(|pod| (pod.owner.as_ref().ok_or(pod.id), pod.labels(), &pod.spec().volumes.claims))
        .collect();
    groups(&keys)
        .into_iter()
        .map(|places| places.into_iter().map(|place| pods[place].clone()).collect())
        .collect()
}
