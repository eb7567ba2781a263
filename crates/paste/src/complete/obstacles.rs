//! Builds each of the scheduler's reasons into what the text leaves open.

use std::sync::Arc;

use podyard_explain::recorded::Obstacle;
use podyard_model::names::{check_label_key, check_label_value};
use podyard_model::pod::Template;
use podyard_model::{
    Condition, HOSTNAME, Json, Kind, Name, NodeTerms, Requirement, SortedMap, Taint, ZONE, obj,
    show_amount,
};

use super::families::{self, EARLIER};
use super::pod_rules::{REQUIRED, first_term, node_rules, own_selector, required_term};
use super::scene::{Id, Scene};
use super::validity::ANYWHERE;
use super::{claims, labels, nodes};
use crate::thing::{Aspect, ROLE_PREFIX, Source, Thing};

pub(super) fn takes_a_pod(obstacle: &Obstacle) -> bool {
    matches!(
        obstacle,
        Obstacle::HostPort | Obstacle::Spread | Obstacle::PodAntiAffinity | Obstacle::Repelled
    )
}

/// Whether the text leaves the node open to this.
pub(super) fn can_build(obstacle: &Obstacle, node: &Thing) -> bool {
    match obstacle {
        Obstacle::Cordoned => !node.knows(Aspect::State),
        Obstacle::Taint(_) => !node.knows(Aspect::Taints),
        Obstacle::NodeRule | Obstacle::SpreadLabel | Obstacle::VolumeElsewhere => {
            !node.knows(Aspect::Labels)
        }
        Obstacle::Insufficient(_) => !node.knows(Aspect::Load),
        // A node's description shows neither the ports of its pods nor their labels.
        _ => true,
    }
}

pub(super) struct Builder {
    pod: Id,
    view: Arc<Template>,
    /// Where its volume can be reached from.
    volume_rules: Vec<Requirement>,
    pods_by_node: SortedMap<Name, Vec<Id>>,
    /// Running siblings whose node the text does not show.
    unplaced: Vec<Id>,
    siblings: usize,
    blockers: usize,
    /// Where the search for a sibling's free name starts.
    next_number: usize,
    replicas: Option<usize>,
}

impl Builder {
    pub fn new(pod: Id, scene: &mut Scene) -> Option<Builder> {
        let mut unplaced = families::siblings(scene, pod);
        let siblings = unplaced.len();
        unplaced.retain(|id| scene[*id].phase() == "Running" && scene[*id].node().is_none());
        let replicas = families::workload_of(scene, pod)
            .map(|id| scene[id].json.at("spec.replicas").as_usize().unwrap_or(1));
        let (view, volume_rules) = (scene.view_of(pod)?, volume_rules(pod, scene));
        Some(Builder {
            pod,
            view,
            volume_rules,
            pods_by_node: scene.pods_by_node(),
            unplaced,
            siblings,
            blockers: 0,
            next_number: 0,
            replicas,
        })
    }

    pub fn count_blockers(&mut self, count: usize) {
        self.blockers = count.saturating_sub(self.unplaced.len());
    }

    /// Makes the nodes suit the pod in all that the text leaves open.
    pub fn accommodate(&self, nodes: &[Id], scene: &mut Scene) {
        let spec = &self.view.spec;
        let keys = spec
            .spread
            .iter()
            .map(|it| &it.topology_key)
            .chain(spec.pod_terms.iter().map(|it| &it.topology_key));
        let keys: Vec<&Name> = keys.filter(|key| *key != HOSTNAME).collect();
        for (id, number) in nodes.iter().zip(1..) {
            let node = &mut scene[*id];
            if !node.knows(Aspect::Labels) {
                let mut rules = [node_rules(spec), self.volume_rules.clone()].concat();
                // A table shows a node's roles.
                let has_roles_shown = node.knows(Aspect::State);
                rules.retain(|it| {
                    !has_roles_shown
                        || !it.key.starts_with(ROLE_PREFIX)
                        || node.labels().has(&it.key)
                });
                rules.extend(
                    keys.iter()
                        .map(|key| Requirement::equals(key, &format!("supposed-{number}").into())),
                );
                labels::satisfy(node.json.at_mut("metadata.labels"), &rules);
            }
            if !node.knows(Aspect::Size) {
                nodes::make_room(node, &spec.demand.requests);
            }
        }
    }

    pub fn build(
        &mut self,
        node: Id,
        planned: &[Obstacle],
        lacks_companion: bool,
        scene: &mut Scene,
    ) {
        if let Some(term) = required_term(&self.view.spec, false).filter(|_| !lacks_companion) {
            let companion = scene.add_filler(node, &scene[self.pod].namespace());
            self.pods_by_node.entry(scene[node].name()).or_default().push(companion);
            labels::satisfy(
                scene[companion].json.at_mut("metadata.labels"),
                term.selector.requirements(),
            );
        }
        for obstacle in planned {
            self.build_one(node, obstacle, scene);
        }
    }

    fn build_one(&mut self, node: Id, obstacle: &Obstacle, scene: &mut Scene) {
        let spec = self.view.spec.clone();
        let node_labels = scene[node].json.at_mut("metadata.labels");
        match obstacle {
            Obstacle::NodeRule => {
                let rules = node_rules(&spec);
                let telling = rules.iter().find(|rule| !labels::is_set_by_kubelet(&rule.key));
                telling
                    .or(rules.first())
                    .into_iter()
                    .for_each(|rule| labels::violate(node_labels, rule));
                scene[node].learn(Aspect::Labels);
            }
            Obstacle::SpreadLabel => {
                spec.spread.iter().for_each(|it| _ = node_labels.remove(&it.topology_key))
            }
            Obstacle::VolumeElsewhere => {
                if let Some(rule) = self.volume_rules.first() {
                    node_labels[rule.key.as_str()] = format!(
                        "not-{}",
                        rule.values.first().map_or("", |it| it.get(..50).unwrap_or(it))
                    )
                    .into();
                }
            }
            Obstacle::Cordoned => scene[node].json.set("spec.unschedulable", true),
            Obstacle::Taint(named) => taint(&mut scene[node], named.as_ref()),
            Obstacle::Insufficient(resource) => self.use_up(node, resource, scene),
            Obstacle::VolumeCount => {
                let limits = scene.need(Kind::CSINode, None, &scene[node].name());
                let driver = obj! {"name" => ANYWHERE, "nodeID" => "supposed", "allocatable" => obj! {"count" => 0}};
                scene[limits].push("spec.drivers", driver);
            }
            _ if takes_a_pod(obstacle) => self.block(node, obstacle, scene),
            _ => {}
        }
    }

    /// Leaves half of what the pod requests.
    fn use_up(&mut self, node: Id, resource: &str, scene: &mut Scene) {
        let present = self.pods_by_node.get(&scene[node].name()).cloned().unwrap_or_default();
        let used = nodes::requested_by(&present, scene).get(resource);
        if resource == "pods" && !scene[node].knows(Aspect::Size) {
            let filler = self.filler_on(node, scene);
            let count = used + i64::from(!present.contains(&filler));
            return scene[node].json.at_mut("status.allocatable")["pods"] =
                count.to_string().into();
        }
        let size = nodes::size_of(&scene[node]).get(resource);
        let surplus = size - used - self.view.spec.demand.requests.get(resource) / 2;
        if resource == "pods" {
            nodes::add_fillers(node, "kube-system", surplus, scene);
        } else if surplus > 0 {
            let filler = self.filler_on(node, scene);
            let held = nodes::requested_by(&[filler], scene).get(resource);
            if let Some(container) = scene[filler].json["spec"].each_mut("containers").first_mut() {
                nodes::request(container, resource, &show_amount(resource, held + surplus));
            }
        }
    }

    fn filler_on(&mut self, node: Id, scene: &mut Scene) -> Id {
        let pods = self.pods_by_node.entry(scene[node].name()).or_default();
        let known = pods.iter().copied().find(|id| scene[*id].name().starts_with("others-on-"));
        known.unwrap_or_else(|| {
            let filler = scene.add_filler(node, "kube-system");
            pods.push(filler);
            filler
        })
    }

    /// Puts a pod in the way: one of its own kind wherever that would do.
    fn block(&mut self, node: Id, obstacle: &Obstacle, scene: &mut Scene) {
        let (view, name) = (self.view.clone(), scene[node].name());
        let spread = view.spec.spread.iter().find(|rule| rule.is_hard);
        let (selector, count) = match obstacle {
            Obstacle::Spread => {
                (spread.map(|rule| &rule.selector), spread.map_or(1, |rule| rule.max_skew.min(20)))
            }
            Obstacle::HostPort => (None, 1),
            _ => (required_term(&view.spec, true).map(|term| &term.selector), 1),
        };
        let is_own_kind = selector.is_none_or(|selector| selector.matches(&view.labels));
        let is_sibling =
            |id: &Id| scene[*id].family.is_some() && scene[*id].family == scene[self.pod].family;
        if is_own_kind
            && self.pods_by_node.get(&name).is_some_and(|pods| pods.iter().any(is_sibling))
        {
            return;
        }
        let is_replica =
            scene[self.pod].family.as_ref().is_some_and(|it| it.kind != Kind::DaemonSet);
        for _ in 0..count {
            let blocker = if is_own_kind
                && is_replica
                && (selector.is_some() || *obstacle == Obstacle::HostPort)
            {
                self.sibling(obstacle, scene)
            } else {
                self.stranger(node, obstacle, selector.map(|it| it.requirements()), scene)
            };
            scene[blocker].json.set("spec.nodeName", &name);
            self.pods_by_node.entry(name.clone()).or_default().push(blocker);
        }
    }

    fn sibling(&mut self, obstacle: &Obstacle, scene: &mut Scene) -> Id {
        if let Some(sibling) = self.unplaced.pop() {
            return sibling;
        }
        // More pods than replicas are a rollout, as is a port that no listed sibling holds.
        let is_rollout = match self.replicas {
            Some(replicas) => self.siblings + self.blockers > replicas,
            None => *obstacle == Obstacle::HostPort,
        };
        let own = families::revision_of(&scene[self.pod]);
        let is_deployment =
            scene[self.pod].family.as_ref().is_some_and(|it| it.kind == Kind::Deployment);
        let (revision, which) = if is_rollout && is_deployment {
            (EARLIER, "an earlier revision")
        } else {
            (own.as_str(), "the same workload")
        };
        scene.suppose(format!(
            "The pods in the way of {} are supposed to be of {which}.",
            scene[self.pod].name()
        ));
        let number = self.next_number.max(self.pods_by_node.len());
        self.next_number = number + 1;
        families::add_sibling(scene, self.pod, revision, number)
    }

    fn stranger(
        &self,
        node: Id,
        obstacle: &Obstacle,
        wanted: Option<&[Requirement]>,
        scene: &mut Scene,
    ) -> Id {
        let stranger = scene.add_filler(node, &scene[self.pod].namespace());
        if let Some(wanted) = wanted {
            labels::satisfy(scene[stranger].json.at_mut("metadata.labels"), wanted);
        } else if *obstacle == Obstacle::HostPort {
            let ports = self.view.spec.containers().iter().flat_map(|it| it["ports"].items());
            let container = obj! {"name" => "main", "ports" => Json::list(ports)};
            scene[stranger].json.set("spec.containers", vec![container]);
        } else {
            let term =
                obj! {"labelSelector" => own_selector(self.pod, scene), "topologyKey" => HOSTNAME};
            scene[stranger]
                .json
                .set(&format!("spec.affinity.podAntiAffinity.{REQUIRED}"), vec![term]);
        }
        stranger
    }
}

/// Ties the pod's volume to a zone, if its message says so and the text does not show which.
fn volume_rules(pod: Id, scene: &mut Scene) -> Vec<Requirement> {
    let namespace = scene[pod].namespace();
    let volume_of = |claim: &Name| {
        let claim = scene.find(Kind::PersistentVolumeClaim, Some(&namespace), claim)?;
        scene.find(Kind::PersistentVolume, None, scene[claim].json.at("spec.volumeName").text())
    };
    let volumes: Vec<Id> = claims::claims_of(&scene[pod]).iter().filter_map(volume_of).collect();
    let terms = |scene: &Scene, id: &Id| {
        NodeTerms::parse(scene[*id].json.at("spec.nodeAffinity.required"))
            .ok()
            .filter(|it| !it.0.is_empty())
    };
    let message =
        podyard_explain::recorded::Message::read(&scene[pod].refusal().unwrap_or_default());
    if message.has(&Obstacle::VolumeElsewhere)
        && volumes.iter().all(|id| terms(scene, id).is_none())
        && let Some(volume) = volumes.first().copied()
    {
        let wanted =
            obj! {"key" => ZONE, "operator" => "In", "values" => Json::list(["supposed-zone"])};
        scene[volume].json.set(
            "spec.nodeAffinity.required.nodeSelectorTerms",
            vec![obj! {"matchExpressions" => vec![wanted]}],
        );
        scene.suppose(format!(
            "The volume {} is supposed to lie in one zone.",
            scene[volume].name()
        ));
    }
    first_term(volumes.iter().find_map(|id| terms(scene, id)).as_ref())
}

pub(super) fn taint(node: &mut Thing, named: Option<&(Name, Name)>) {
    let named =
        named.filter(|(key, value)| check_label_key(key).and(check_label_value(value)).is_ok());
    let usual = nodes::control_plane_taint(node).unwrap_or("supposed/reserved".into());
    let (key, value) = named.cloned().unwrap_or((usual, "".into()));
    // The node controller takes these off a node that does not report the trouble.
    if let Some(condition) = Condition::ALL.into_iter().find(|it| it.taint_key() == key) {
        node.set_condition(condition.name(), true);
    } else if key == Taint::NOT_READY || key == Taint::UNREACHABLE {
        node.set_condition("Ready", false)
            .set("status", if key == Taint::NOT_READY { "False" } else { "Unknown" });
    } else if key == Taint::UNSCHEDULABLE {
        node.json.set("spec.unschedulable", true);
    }
    if node.source == Source::Supposed && key.starts_with(ROLE_PREFIX) {
        node.set_label(&key, "");
    }
    node.push(
        "spec.taints",
        obj! {"key" => key, "value" => Json::from(value).or_null(), "effect" => "NoSchedule"},
    );
}
