//! The node controller: taints that follow a node's conditions and its cordon.

use podyard_model::clock::SECOND;
use podyard_model::{
    Condition, Effect, Json, Kind, Millis, Name, NodeSpec, Ref, SortedMap, Taint, ZONE,
};

use super::Wrote;
use crate::timers::Timer;
use crate::{Node, NodeId, Pod, World};

const MASTER: &str = "node-role.kubernetes.io/master";
const WORKER: &str = "node-role.kubernetes.io/worker";

#[derive(Clone, Debug, Default)]
pub(super) struct Lifecycle {
    /// When each zone last had a node tainted NoExecute.
    last_tainted: SortedMap<Option<Name>, Millis>,
    next_pass: Option<Millis>,
}

fn failure_key(node: &NodeSpec) -> Option<&'static str> {
    node.ready.map_or(Some(Taint::UNREACHABLE), |is_ready| (!is_ready).then_some(Taint::NOT_READY))
}

fn is_failure_taint(taint: &Taint) -> bool {
    [Taint::NOT_READY, Taint::UNREACHABLE].contains(&taint.key.as_str())
}

fn drives_out(node: &NodeSpec) -> bool {
    node.taints.iter().any(|taint| taint.effect == Effect::NoExecute && is_failure_taint(taint))
}

/// The node's taints once the controller has added and removed its own.
fn settled_taints(node: &NodeSpec, drives_out: bool) -> Vec<Taint> {
    let keys =
        node.conditions.iter().map(|condition| condition.taint_key()).chain(failure_key(node));
    let mut wanted: Vec<Taint> = keys
        .chain(node.unschedulable.then_some(Taint::UNSCHEDULABLE))
        .map(|key| Taint::new(key, Effect::NoSchedule))
        .collect();
    wanted.extend(
        failure_key(node).filter(|_| drives_out).map(|key| Taint::new(key, Effect::NoExecute)),
    );
    let is_own = |taint: &Taint| match taint.effect {
        Effect::NoSchedule => {
            is_failure_taint(taint)
                || taint.key == Taint::UNSCHEDULABLE
                || Condition::ALL.iter().any(|it| it.taint_key() == taint.key)
        }
        Effect::NoExecute => is_failure_taint(taint),
        Effect::PreferNoSchedule => false,
    };
    let is_in = |list: &[Taint], taint: &Taint| {
        list.iter().any(|other| other.key == taint.key && other.effect == taint.effect)
    };
    let kept = node.taints.iter().filter(|taint| !is_own(taint) || is_in(&wanted, taint));
    kept.chain(wanted.iter().filter(|taint| !is_in(&node.taints, taint))).cloned().collect()
}

impl World {
    pub(super) fn lifecycle_sees_node(&mut self, old: Option<&Node>, id: NodeId) {
        let node = self.cluster.node(id);
        let (spec, reference) = (node.spec.clone(), Ref::new(Kind::Node, "", &node.spec.name));
        if spec.labels.has(MASTER) || settled_taints(&spec, drives_out(&spec)) != spec.taints {
            self.controllers.wake(&reference);
        }
        let (was_ready, pods) = (old.map(|old| old.spec.is_ready()), node.pods.clone());
        if !spec.is_ready()
            || was_ready == Some(false)
            || self.controllers.lifecycle.next_pass.is_some()
        {
            self.plan_taint_pass(self.now);
        }
        if was_ready == Some(true) && !spec.is_ready() {
            self.event(
                reference,
                "node-controller",
                "NodeNotReady",
                format!("Node {} status is now: NodeNotReady", spec.name),
            );
            pods.into_iter().for_each(|pod| self.update_pod(pod, Pod::lose_contact));
        }
    }

    pub(super) fn review_all_nodes(&mut self) {
        for node in self.cluster.objects(Kind::Node) {
            self.controllers.wake(&node.id);
        }
    }

    pub(super) fn sync_node_taints(&mut self, id: &Ref) -> Wrote {
        let Some(node) = self.cluster.node_named(&id.key.name).map(|node| node.spec.clone()) else {
            return false;
        };
        let mut taints = settled_taints(&node, drives_out(&node));
        // OpenShift's machine-config controller opens or closes the masters as the Scheduler resource says.
        let scheduler =
            self.cluster.objects(Kind::Scheduler).next().filter(|_| node.labels.has(MASTER));
        if let Some(Json::Bool(is_open)) =
            scheduler.map(|scheduler| scheduler.json.at("spec.mastersSchedulable").clone())
        {
            let is_closing =
                |taint: &Taint| taint.key == MASTER && taint.effect == Effect::NoSchedule;
            if is_open {
                taints.retain(|taint| !is_closing(taint));
            } else if !taints.iter().any(is_closing) {
                taints.push(Taint::new(MASTER, Effect::NoSchedule));
            }
            self.edit(id, |json| {
                if is_open {
                    json.at_mut("metadata.labels")[WORKER] = "".into()
                } else {
                    json.at_mut("metadata.labels").remove(WORKER);
                }
            });
        }
        self.write_taints(&node, &taints);
        false
    }

    fn write_taints(&mut self, node: &NodeSpec, taints: &[Taint]) {
        let now = self.timestamp(self.now);
        self.edit(&Ref::new(Kind::Node, "", &node.name), |json| {
            let written = json.at("spec.taints").items();
            let entries =
                taints.iter().map(|taint| match node.taints.iter().position(|old| old == taint) {
                    Some(place) => written[place].clone(),
                    None => {
                        let mut added = taint.to_json();
                        added.set("timeAdded", &now);
                        added
                    }
                });
            let entries: Vec<Json> = entries.collect();
            json.set("spec.taints", (!entries.is_empty()).then_some(entries));
        });
    }

    fn plan_taint_pass(&mut self, at: Millis) {
        let next = &mut self.controllers.lifecycle.next_pass;
        if next.is_none_or(|planned| at < planned) {
            *next = Some(at);
            self.timers.set(at, Timer::NoExecuteTaints);
        }
    }

    /// Gives failed nodes their NoExecute taint, one in 10 s in each zone. The more have failed, the more
    /// the controller suspects its own view, and the slower it goes.
    pub(crate) fn taint_failed_nodes(&mut self) {
        if self.controllers.lifecycle.next_pass != Some(self.now) {
            return;
        }
        self.work += self.cluster.node_count() as u64;
        let mut zones: SortedMap<Option<Name>, (usize, Vec<_>)> = SortedMap::new();
        for node in self.cluster.nodes() {
            let (size, failed) = zones.entry(node.spec.labels.get(ZONE).cloned()).or_default();
            *size += 1;
            failed.extend((!node.spec.is_ready()).then(|| node.spec.clone()));
        }
        let is_all_down = zones.values().all(|(size, failed)| failed.len() == *size);
        let mut next_pass = Vec::new();
        for (zone, (size, failed)) in zones {
            if is_all_down {
                failed
                    .iter()
                    .for_each(|node| self.write_taints(node, &settled_taints(node, false)));
                continue;
            }
            let is_partly_down =
                failed.len() < size && failed.len() > 2 && failed.len() * 100 >= size * 55;
            let interval = if is_partly_down { 100 * SECOND } else { 10 * SECOND };
            let Some(node) = failed
                .iter()
                .find(|node| !drives_out(node))
                .filter(|_| !is_partly_down || size > 50)
            else {
                continue;
            };
            let allowed = self
                .controllers
                .lifecycle
                .last_tainted
                .get(&zone)
                .map_or(self.now, |last| last + interval);
            if allowed <= self.now {
                self.controllers.lifecycle.last_tainted.insert(zone, self.now);
                self.write_taints(node, &settled_taints(node, true));
            }
            next_pass.push(if allowed <= self.now { self.now + interval } else { allowed });
        }
        self.controllers.lifecycle.next_pass = None;
        next_pass.into_iter().min().into_iter().for_each(|at| self.plan_taint_pass(at));
    }
}
