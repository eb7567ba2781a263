//! The node controller: taints that follow a node's conditions and its cordon.

mod taints;
mod zones;

use std::sync::Arc;

use podyard_model::{
    Effect, Kind, Millis, Name, NodeSpec, Ref, SYSTEM_LABELS, SortedMap, SortedSet, Taint, ZoneKey,
};
use taints::{FailedNode, settled_taints, taints_for, write_taints};
use zones::Zone;

use super::Task;
use crate::store::{NodeChange, ObjectChange, Store, Watcher};
use crate::timers::Timer;
use crate::{NodeId, Pod};

const SOURCE: &str = "node-controller";
const MASTER: &str = "node-role.kubernetes.io/master";
const WORKER: &str = "node-role.kubernetes.io/worker";

#[derive(Clone, Debug, Default)]
pub(crate) struct NodeLifecycle {
    /// The nodes that are not Ready.
    failed_since: SortedMap<NodeId, Millis>,
    /// When each zone's wait for its next NoExecute taint began.
    waiting_since: SortedMap<ZoneKey, Millis>,
    /// The zones in which no node may be tainted so.
    halted: SortedSet<ZoneKey>,
    next_pass: Option<Millis>,
    /// How many writes of the last pass it has yet to hear of. They call for no further pass.
    own_writes: usize,
}

impl Watcher for NodeLifecycle {
    fn node_changed(&mut self, change: &NodeChange, store: &mut Store) {
        let node = store.cluster().node(change.id).spec.clone();
        let has_stale_labels = stale_beta_labels(&node).next().is_some();
        if node.labels.has(MASTER) || has_stale_labels || settled_taints(&node) != node.taints {
            store.wake(Task::Node(node.name.clone()));
        }
        let was_ready = change.old.as_ref().map(|old| old.spec.is_ready());
        let has_failed = store.cluster().node(change.id).exists && !node.is_ready();
        if has_failed {
            self.failed_since.entry(change.id).or_insert(store.now());
        } else {
            self.failed_since.remove(&change.id);
        }
        let may_alter_a_zone = !self.failed_since.is_empty() && alters_zones(change, store);
        if self.own_writes > 0 {
            self.own_writes -= 1;
        } else if has_failed || was_ready == Some(false) || may_alter_a_zone {
            self.plan_pass(store.now(), store);
        }
        if was_ready == Some(true) && has_failed {
            mark_not_ready(change.id, store);
        }
    }

    fn object_changed(&mut self, change: &ObjectChange, store: &mut Store) {
        if change.id.kind == Kind::Scheduler {
            for node in store.cluster().list(Kind::Node, None) {
                store.wake(Task::Node(node.key.name));
            }
        }
    }
}

impl NodeLifecycle {
    pub fn has_halted(&self, zone: &ZoneKey) -> bool {
        self.halted.contains(zone)
    }

    pub fn failed_since(&self, node: NodeId) -> Option<Millis> {
        self.failed_since.get(&node).copied()
    }

    pub fn sync(&self, name: &str, store: &mut Store) {
        let Some(node) = store.cluster().node_named(name) else { return };
        let node = node.spec.clone();
        let mut taints = settled_taints(&node);
        if node.labels.has(MASTER) {
            open_or_close_master(&node, &mut taints, store);
        }
        write_taints(&node, &taints, store);
        for (key, value) in stale_beta_labels(&node) {
            store.edit(&Ref::node(&node.name), |json| {
                json.at_mut("metadata.labels")[key] = value.into()
            });
        }
    }

    fn plan_pass(&mut self, at: Millis, store: &mut Store) {
        if self.next_pass.is_none_or(|planned| at < planned) {
            self.next_pass = Some(at);
            store.set_timer(at, Timer::NoExecuteTaints);
        }
    }

    /// Gives failed nodes their NoExecute taint, one at a time in each zone.
    pub fn taint_failed_nodes(&mut self, store: &mut Store) {
        if self.next_pass != Some(store.now()) {
            return;
        }
        self.next_pass = None;
        store.charge(store.cluster().node_count());
        let zones = zones::survey(store.cluster(), &self.failed_since);
        // With every node down, the controller takes itself for the one that is cut off.
        let is_cut_off = zones.values().all(Zone::is_down);
        let mut turns = Vec::new();
        for (key, zone) in zones.iter() {
            if is_cut_off && zone.is_judged() {
                self.halted.insert(key.clone());
                for node in &zone.failed {
                    self.write_in_pass(node, FailedNode::KeepsPods, store);
                }
            } else {
                turns.extend(self.taint_one(key, zone, store));
            }
        }
        if let Some(next_turn) = turns.into_iter().min() {
            self.plan_pass(next_turn, store);
        }
    }

    /// Taints a zone's next failed node if its time has come, and says when to look again.
    fn taint_one(&mut self, key: &ZoneKey, zone: &Zone, store: &mut Store) -> Option<Millis> {
        let Some(interval) = zone.taint_interval() else {
            self.halted.insert(key.clone());
            return None;
        };
        let now = store.now();
        if self.halted.remove(key) {
            self.waiting_since.insert(key.clone(), now);
        }
        let node = zone.failed.iter().find(|node| FailedNode::of(node) == FailedNode::KeepsPods)?;
        let allowed_at = self.waiting_since.get(key).map_or(now, |since| since + interval);
        if allowed_at > now {
            return Some(allowed_at);
        }
        self.waiting_since.insert(key.clone(), now);
        self.write_in_pass(node, FailedNode::DrivesPodsOut, store);
        Some(now + interval)
    }

    fn write_in_pass(&mut self, node: &NodeSpec, if_failed: FailedNode, store: &mut Store) {
        if write_taints(node, &taints_for(node, if_failed), store) {
            self.own_writes += 1;
        }
    }
}

/// Whether the node came, went or got other labels.
fn alters_zones(change: &NodeChange, store: &Store) -> bool {
    let new = store.cluster().node(change.id);
    change.old.as_ref().is_none_or(|old| !new.exists || old.spec.labels != new.spec.labels)
}

fn mark_not_ready(id: NodeId, store: &mut Store) {
    let node = store.cluster().node(id);
    let pods: Vec<Arc<Pod>> = store.cluster().resolve(&node.pods).cloned().collect();
    let message = format!("Node {} status is now: NodeNotReady", node.spec.name);
    store.event(Ref::node(&node.spec.name), SOURCE, "NodeNotReady", message);
    for pod in pods.into_iter().filter(|pod| pod.is_ready()) {
        store.update_pod(pod.id, Pod::lose_contact);
        store.warning(pod.reference(), SOURCE, "NodeNotReady", "Node is not ready".into());
    }
}

/// The beta labels that differ from the labels which replaced them, with their right values.
fn stale_beta_labels(node: &NodeSpec) -> impl Iterator<Item = (&str, &Name)> {
    SYSTEM_LABELS.iter().filter_map(|label| {
        let value = node.labels.get(label.key)?;
        (node.labels.get(label.beta_key) != Some(value)).then_some((label.beta_key, value))
    })
}

/// OpenShift's machine-config controller opens or closes a master as the Scheduler resource says.
fn open_or_close_master(node: &NodeSpec, taints: &mut Vec<Taint>, store: &mut Store) {
    let Some(scheduler) = store.cluster().objects(Kind::Scheduler).next() else { return };
    let Some(is_open) = scheduler.view.scheduler().and_then(|it| it.masters_schedulable) else {
        return;
    };
    let closes = |taint: &Taint| taint.key == MASTER && taint.effect == Effect::NoSchedule;
    if is_open {
        taints.retain(|taint| !closes(taint));
    } else if !taints.iter().any(closes) {
        taints.push(Taint::new(MASTER, Effect::NoSchedule));
    }
    store.edit(&Ref::node(&node.name), |json| {
        let labels = json.at_mut("metadata.labels");
        if is_open {
            labels[WORKER] = "".into();
        } else {
            labels.remove(WORKER);
        }
    });
}
