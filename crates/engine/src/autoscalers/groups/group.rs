//! A node group, whether a NodeGroup or a MachineSet describes it.

use std::sync::Arc;

use podyard_model::autoscaling::{DEFAULT_BOOT_TIME, NODE_GROUP, NODE_POOL, node_from};
use podyard_model::kinds::machine_set::MACHINE;
use podyard_model::{Json, Key, Kind, Labels, Millis, Name, Ref, Selector, ZONE};

use super::blueprints::as_template;
use crate::autoscalers::cloud::Cloud;
use crate::store::Store;
use crate::{Cluster, Node, NodeId, Object};

#[derive(Debug)]
pub(super) struct Group {
    /// The object that has its bounds.
    pub id: Ref,
    /// The one that has its template.
    pub source: Ref,
    /// As the autoscaler's events name it.
    pub name: String,
    pub min: usize,
    pub max: usize,
    /// The size that the cloud keeps up by itself.
    pub floor: usize,
    /// Its size in a file that has no nodes.
    pub initial_size: usize,
    pub template: Json,
    /// Whether the template says how large a node is.
    pub states_size: bool,
    boot_labels: Labels,
    boot_time: Millis,
    selector: Selector,
}

impl Group {
    pub fn all(cluster: &Cluster) -> Vec<Arc<Group>> {
        let own = cluster.objects(Kind::NodeGroup).filter_map(|it| Group::of_node_group(it));
        let sets =
            cluster.objects(Kind::MachineSet).filter_map(|it| Group::of_machine_set(it, cluster));
        own.chain(sets).map(Arc::new).collect()
    }

    fn of_node_group(object: &Object) -> Option<Group> {
        let view = object.view.node_group()?;
        Some(Group {
            id: object.id.clone(),
            source: object.id.clone(),
            name: object.name().into(),
            min: view.min,
            max: view.max,
            floor: view.min,
            initial_size: view.min,
            template: view.template.clone(),
            states_size: true,
            boot_labels: view.boot_labels.clone(),
            boot_time: view.boot_time,
            selector: view.selector.clone(),
        })
    }

    /// `None` for a set that has no bounds, and so is not autoscaled.
    fn of_machine_set(object: &Object, cluster: &Cluster) -> Option<Group> {
        let view = object.view.machine_set()?;
        let namespace = &object.id.key.namespace;
        let bounded = cluster.objects_in(Kind::MachineAutoscaler, namespace).find_map(|it| {
            let scaler = it.view.machine_autoscaler()?;
            let is_own = scaler.target.in_namespace(namespace)? == object.id;
            is_own.then(|| (it.id.clone(), (scaler.min, scaler.max)))
        });
        let (id, (min, max)) = bounded.or(view.bounds.map(|bounds| (object.id.clone(), bounds)))?;
        Some(Group {
            id,
            source: object.id.clone(),
            name: format!("MachineSet/{}", object.id.key),
            min,
            max,
            floor: 0,
            initial_size: view.replicas.min(max),
            template: view.template.clone(),
            states_size: view.states_size,
            boot_labels: view.boot_labels.clone(),
            boot_time: DEFAULT_BOOT_TIME,
            selector: Selector::Nothing,
        })
    }

    fn is_machine_set(&self) -> bool {
        self.source.kind == Kind::MachineSet
    }

    pub fn has(&self, node: &Node, cluster: &Cluster) -> bool {
        let labels = &node.spec.labels;
        if self.is_machine_set() {
            let machine = cluster.node_object(node).map_or("", |it| it.annotation(MACHINE).text());
            return machine
                .rsplit_once('-')
                .is_some_and(|(set, _)| Key::parse(set) == self.source.key);
        }
        match labels.get(NODE_GROUP) {
            Some(name) => *name == self.name,
            None => !labels.has(NODE_POOL) && self.selector.matches(labels),
        }
    }

    /// Its zone, if no machine starts there.
    pub fn lost_zone(&self, cloud: &Cloud, cluster: &Cluster) -> Option<Name> {
        if cloud.lost_zones.is_empty() {
            return None;
        }
        let of_template = self.whole_template(cluster).at("metadata.labels")[ZONE].some_name();
        let zone = self.boot_labels.get(ZONE).cloned().or(of_template)?;
        cloud.lost_zones.contains(&zone).then_some(zone)
    }

    pub fn order(&self, cloud: &mut Cloud, store: &mut Store) -> Name {
        let json = self.new_node(store);
        let name = json.at("metadata.name").name();
        cloud.order(&self.id, json, self.boot_time, &[], store);
        name
    }

    /// The Node that its next machine registers.
    pub fn new_node(&self, store: &mut Store) -> Json {
        let prefix = Key::global(&format!("{}-", self.source.key.name));
        let name = store.generate_name(Kind::Node, &prefix);
        let mut json = node_from(&self.whole_template(store.cluster()), &name);
        json.at_mut("metadata.labels").extend(&self.boot_labels.to_json());
        if self.is_machine_set() {
            json.at_mut("metadata.annotations")[MACHINE] =
                self.source.key.sibling(&name).to_string().into();
        } else {
            json.at_mut("metadata.labels")[NODE_GROUP] = self.name.as_str().into();
        }
        json
    }

    /// A MachineSet says little of its nodes, so the rest is taken from one of them.
    fn whole_template(&self, cluster: &Cluster) -> Json {
        let mut members =
            cluster.nodes().filter(|node| self.is_machine_set() && self.has(node, cluster));
        let Some(sample) = members.next().and_then(|node| cluster.node_object(node)) else {
            return self.template.clone();
        };
        let mut template = as_template(&sample.json);
        template.at_mut("metadata.labels").extend(self.template.at("metadata.labels"));
        template.set("spec.taints", self.template.at("spec.taints"));
        template
    }
}

/// Each group's nodes. A node belongs to the first group that has it.
pub(super) fn members(groups: &[Arc<Group>], cluster: &Cluster) -> Vec<Vec<NodeId>> {
    let mut members = vec![Vec::new(); groups.len()];
    for node in cluster.nodes() {
        if let Some(place) = groups.iter().position(|group| group.has(node, cluster)) {
            members[place].push(node.id);
        }
    }
    members
}
