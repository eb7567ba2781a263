//! The cloud: it boots the machines that an autoscaler orders, and takes others away.

use std::sync::Arc;

use podyard_model::autoscaling::UNINITIALIZED;
use podyard_model::clock::{MINUTE, SECOND};
use podyard_model::{
    Effect, Json, Key, Kind, Millis, Name, NodeSpec, Ref, Resources, SortedMap, SortedSet, Taint,
};

use super::nodes::{capacity_of, remove_taint};
use super::{Alarm, Cause, Hindrance};
use crate::store::{PodChange, Store};
use crate::timers::Timer;
use crate::{EvictionRefusal, Evictor, Log, Pod, PodId};

const HEAD_START: Millis = SECOND;
const REGISTRATION_LEAD: Millis = 2 * SECOND;
/// An order for an evicted pod's successor counts as a relapse for this long.
const RELAPSE_WINDOW: Millis = 5 * MINUTE;
/// An order for a workload that had nodes before counts as one for this long after a removal.
const RETURN_WINDOW: Millis = 15 * MINUTE;
/// A real autoscaler would have brought a node by then.
const LONG_WAIT: Millis = 15 * MINUTE;
/// By then both autoscalers have seen a file's pods, and no step has changed them.
const FIRST_LOOKS: Millis = 3 * SECOND;
const TURNS_KEPT: usize = 10_000;

/// A node that was ordered, and takes no pods yet.
#[derive(Clone, Debug)]
pub struct Arrival {
    pub node: Arc<NodeSpec>,
    pub fleet: Ref,
    pub due: Millis,
    pub is_registered: bool,
    pub(super) capacity: Resources,
    json: Json,
    startup_taints: Vec<Taint>,
}

#[derive(Clone, Debug)]
pub struct Turn {
    pub at: Millis,
    pub node: Name,
    pub fleet: Ref,
    /// `None` for an order.
    pub removal: Option<Cause>,
}

/// An order that a removal made necessary.
#[derive(Clone, Debug)]
pub struct Relapse {
    pub at: Millis,
    pub fleet: Ref,
    pub workload: Ref,
    pub kind: RelapseKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelapseKind {
    /// A node came for this very pod before, did not take it, and was removed.
    Unused,
    /// The pod takes the place of one that was evicted to save a node.
    Evicted,
    /// The fleet grew for this workload before, and has just shrunk.
    Returned,
}

#[derive(Clone, Debug)]
pub(crate) struct Cloud {
    arrivals: SortedMap<Name, Arrival>,
    /// The arrival that each waiting pod is expected on.
    expected: SortedMap<PodId, Name>,
    /// When a node was last ordered for each waiting pod.
    served: SortedMap<PodId, Millis>,
    /// The pods that were evicted to save a node, and when.
    evicted: SortedMap<Key, Millis>,
    last_removal: SortedMap<Ref, Millis>,
    /// When each fleet last grew for each workload.
    last_growth: SortedMap<(Ref, Ref), Millis>,
    /// The zones in which no machine starts.
    pub lost_zones: SortedSet<Name>,
    /// No autoscaler may take a node away by its own choice.
    pub keeps_nodes: bool,
    /// The pods for which a dump's own fleet grows at once, though they have waited there for long.
    pub doubted: SortedMap<PodId, Ref>,
    pub turns: Log<Turn>,
    pub relapses: Log<Relapse>,
}

impl Default for Cloud {
    fn default() -> Cloud {
        Cloud {
            arrivals: SortedMap::new(),
            expected: SortedMap::new(),
            served: SortedMap::new(),
            evicted: SortedMap::new(),
            last_removal: SortedMap::new(),
            last_growth: SortedMap::new(),
            lost_zones: SortedSet::new(),
            keeps_nodes: false,
            doubted: SortedMap::new(),
            turns: Log::new(TURNS_KEPT),
            relapses: Log::new(TURNS_KEPT),
        }
    }
}

impl Cloud {
    pub fn arrivals(&self) -> impl Iterator<Item = &Arrival> {
        self.arrivals.values()
    }

    pub fn arrival(&self, name: &str) -> Option<&Arrival> {
        self.arrivals.get(name)
    }

    pub fn arrivals_of<'a>(&'a self, fleet: &'a Ref) -> impl Iterator<Item = &'a Arrival> {
        self.arrivals().filter(move |arrival| arrival.fleet == *fleet)
    }

    /// If its own has come and others took the room, it may still get one that is to follow.
    pub fn meant_for(&self, pod: &Pod) -> Option<&Arrival> {
        self.arrivals.get(self.expected.get(&pod.id)?).or(self.arrivals().next())
    }

    /// Says whether that is news.
    pub(super) fn expect(&mut self, pod: PodId, on: &Name) -> bool {
        self.expected.insert(pod, on.clone()).as_ref() != Some(on)
    }

    pub(super) fn forget_expectation(&mut self, pod: PodId) {
        self.expected.remove(&pod);
    }

    pub(super) fn pod_changed(&mut self, change: &PodChange) {
        if change.after().is_none_or(|pod| pod.node.is_some()) {
            self.expected.remove(&change.pod().id);
            self.served.remove(&change.pod().id);
        }
    }

    /// `json` is the Node as it will be once it is ready.
    pub(super) fn order(
        &mut self,
        fleet: &Ref,
        json: Json,
        boot_time: Millis,
        startup_taints: &[Taint],
        store: &mut Store,
    ) {
        let Ok(node) = NodeSpec::parse(&json) else { return };
        let name = node.name.clone();
        let now = store.now();
        // Machines do not come up in one instant, and the first takes more than its share of pods.
        let is_early = store.chance().text(&name).below(2) == 0;
        let due = now + boot_time - if is_early { HEAD_START.min(boot_time) } else { 0 };
        let mut startup_taints = startup_taints.to_vec();
        startup_taints
            .push(Taint { value: "true".into(), ..Taint::new(UNINITIALIZED, Effect::NoSchedule) });
        startup_taints.retain(|taint| !node.taints.iter().any(|own| own.key == taint.key));
        let arrival = Arrival {
            node: Arc::new(node),
            fleet: fleet.clone(),
            due,
            is_registered: false,
            capacity: capacity_of(&json),
            json,
            startup_taints,
        };
        self.arrivals.insert(name.clone(), arrival);
        self.turns.push(Turn { at: now, node: name.clone(), fleet: fleet.clone(), removal: None });
        store.set_timer((due - REGISTRATION_LEAD).max(now), Timer::Autoscaler(Alarm::Boot(name)));
    }

    /// Notes for which pods a fleet has grown.
    pub(super) fn note_served(&mut self, fleet: &Ref, pods: &[Arc<Pod>], store: &Store) {
        let now = store.now();
        self.evicted.retain(|_, at| now - at < RELAPSE_WINDOW);
        let relapse = pods.iter().find_map(|pod| Some((pod, self.relapse_of(pod, fleet, store)?)));
        if let Some((pod, kind)) = relapse {
            let workload = store.cluster().workload_or_pod(pod);
            self.relapses.push(Relapse { at: now, fleet: fleet.clone(), workload, kind });
        }
        for pod in pods.iter().filter(|pod| pod.node.is_none()) {
            self.served.insert(pod.id, now);
            if is_against_the_record(pod, fleet, store) {
                self.doubted.insert(pod.id, fleet.clone());
            }
            self.last_growth.insert((fleet.clone(), store.cluster().workload_or_pod(pod)), now);
        }
    }

    fn relapse_of(&self, pod: &Pod, fleet: &Ref, store: &Store) -> Option<RelapseKind> {
        let predecessor = pod.replaces.as_ref().map(|name| pod.key.sibling(name));
        if predecessor.is_some_and(|key| self.evicted.contains_key(&key)) {
            return Some(RelapseKind::Evicted);
        }
        let removed = *self.last_removal.get(fleet)?;
        if self.served.get(&pod.id).is_some_and(|served| *served < removed) {
            return Some(RelapseKind::Unused);
        }
        let grown = self.last_growth.get(&(fleet.clone(), store.cluster().workload_or_pod(pod)))?;
        let has_returned = *grown < removed && store.now() - removed < RETURN_WINDOW;
        has_returned.then_some(RelapseKind::Returned)
    }

    pub fn boot(&mut self, name: &Name, store: &mut Store) {
        let Some(arrival) = self.arrivals.get_mut(name) else { return };
        if arrival.is_registered {
            for taint in std::mem::take(&mut arrival.startup_taints) {
                remove_taint(name, &taint.key, store);
            }
            self.arrivals.remove(name);
            return;
        }
        arrival.is_registered = true;
        let mut json = arrival.json.clone();
        json.at_mut("spec.taints")
            .items_mut()
            .extend(arrival.startup_taints.iter().map(Taint::to_json));
        store.set_timer(arrival.due, Timer::Autoscaler(Alarm::Boot(name.clone())));
        if let Err(error) = store.create(Kind::Node, json) {
            store.notice(format!("{} could not add a node: {error}", arrival.fleet));
        }
    }

    /// Evicts a pod from a node that is to go, and says what holds it, if anything does.
    pub(super) fn evict(
        &mut self,
        pod: &Pod,
        by: Evictor,
        cause: Cause,
        grace_seconds: Option<i64>,
        store: &mut Store,
    ) -> Option<Hindrance> {
        match store.evict(pod.id, by, grace_seconds) {
            Ok(()) => {
                if cause == Cause::Underutilized {
                    self.evicted.insert(pod.key.clone(), store.now());
                }
                None
            }
            Err(refusal) => Some(hindrance_of(refusal)),
        }
    }

    /// The machine goes, whatever is left on it.
    pub(super) fn remove(&mut self, node: &Name, fleet: &Ref, cause: Cause, store: &mut Store) {
        let at = store.now();
        self.turns.push(Turn {
            at,
            node: node.clone(),
            fleet: fleet.clone(),
            removal: Some(cause),
        });
        self.last_removal.insert(fleet.clone(), at);
        store.remove_object(&Ref::node(node));
    }
}

fn is_against_the_record(pod: &Pod, fleet: &Ref, store: &Store) -> bool {
    let is_old = |created: Millis| created < -LONG_WAIT;
    store.now() <= FIRST_LOOKS
        && pod.recorded_refusal().is_some()
        && is_old(pod.created)
        && store.cluster().object(fleet).is_some_and(|it| is_old(it.created))
}

pub(super) fn hindrance_of(refusal: EvictionRefusal) -> Hindrance {
    match refusal {
        EvictionRefusal::Budget { name, .. } => Hindrance::Budget(name),
        EvictionRefusal::SeveralBudgets(_) => Hindrance::SeveralBudgets,
        EvictionRefusal::Vetoed(_) => Hindrance::Vetoed,
    }
}
