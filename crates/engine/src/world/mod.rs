//! The whole simulation, and the loop that moves it.
//!
//! A step is one timer, one sync, one scheduling attempt or one verb of a client. After each, the
//! store's journal is delivered.

mod components;
mod load;
mod policies;
mod queries;
mod renewal;
mod scaling;
mod verbs;

use components::Components;
pub use load::{LoadError, LoadNotice, Setup};
use podyard_model::Millis;
pub use renewal::Renewal;

use crate::Logs;
use crate::controllers::{Task, WorkQueues};
use crate::store::{Change, Entry, Store};
use crate::timers::{Timer, Timers};

/// The work that any one step of the loop costs. Looking at one node or pod costs 1.
const STEP_WORK: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Reached,
    OutOfBudget,
}

#[derive(Clone, Debug)]
pub struct World {
    store: Store,
    components: Components,
    timers: Timers,
    queues: WorkQueues,
    logs: Logs,
    has_edited_nodes: bool,
    /// The journal's entries while they are being delivered, the next one last.
    undelivered: Vec<Entry>,
}

impl World {
    /// `start` is second 0, in milliseconds since 1970.
    fn empty(setup: &Setup, start: Millis) -> World {
        World {
            store: Store::new(setup.seed, setup.release, start),
            components: Components::new(setup),
            timers: Timers::default(),
            queues: WorkQueues::default(),
            logs: Logs::default(),
            has_edited_nodes: false,
            undelivered: Vec::new(),
        }
    }

    /// Does all that is due up to and including `until`, unless `budget` work is done first.
    /// The outcome does not depend on how a run is cut into calls.
    pub fn advance(&mut self, until: Millis, budget: u64) -> Progress {
        let allowed = self.work().saturating_add(budget);
        while let Some(due) = self.next_due()
            && due <= until
        {
            if self.work() >= allowed {
                return Progress::OutOfBudget;
            }
            self.store.move_clock_to(due);
            self.step();
        }
        self.store.move_clock_to(self.now().max(until));
        Progress::Reached
    }

    /// When something next has work to do; `None` in a cluster at rest.
    pub fn next_due(&self) -> Option<Millis> {
        let scheduler = self.components.scheduler.next_due();
        let descheduler = self.components.descheduler.next_round();
        let dues = [self.timers.next_due(), self.queues.next_due(), scheduler, descheduler];
        let earliest = dues.into_iter().flatten().min()?;
        Some(earliest.max(self.now()))
    }

    /// Within a moment timers come first, and controllers finish before the scheduler's next pod.
    /// The descheduler comes last, so its first round sees the pods of second 0 placed.
    fn step(&mut self) {
        self.store.charge(STEP_WORK);
        if let Some(timer) = self.timers.take(self.now()) {
            self.fire(timer);
        } else if let Some(task) = self.queues.first(self.now()) {
            self.sync(task);
        } else if let Some(decision) = self.components.scheduler.take_turn(&mut self.store) {
            self.logs.add_decision(decision);
        } else if let Some(round) = self.components.descheduler.run_if_due(&mut self.store) {
            self.logs.add_round(round);
        }
        self.deliver();
    }

    fn fire(&mut self, timer: Timer) {
        let World { store, components, .. } = self;
        match timer {
            Timer::QueueFlush(pod) => components.scheduler.flush(pod, store.now()),
            Timer::Kubelet(timer) => components.kubelets.timer_fires(timer, store),
            Timer::Wake(task) => self.queues.add(task),
            Timer::Available(pod) => components.availability.check(pod, store),
            Timer::TaintEviction(pod) => components.taint_eviction.evict_if_due(pod, store),
            Timer::NoExecuteTaints => components.node_lifecycle.taint_failed_nodes(store),
            Timer::Garbage(timer) => components.garbage.timer_fires(timer, store),
            Timer::Autoscaler(alarm) => components.autoscalers.alarm_rings(alarm, store),
        }
    }

    fn sync(&mut self, task: Task) {
        let World { store, components, .. } = self;
        let mut wrote = false;
        match &task {
            Task::Workload(id) => {
                components.workloads.adopt(id, store);
                self.deliver();
                wrote = self.components.workloads.sync(id, &mut self.store);
            }
            Task::Garbage => wrote = components.garbage.sync(store),
            Task::Finalize(id) => components.garbage.finalize(id, store),
            Task::Orphans(namespace) => components.workloads.offer_orphans(namespace, store),
            Task::Node(name) => components.node_lifecycle.sync(name, store),
            Task::Volume(name) => components.volumes.sync_volume(name, store),
            Task::Claim(key) => components.volumes.sync_claim(key, store),
            Task::Disk(link) => {
                let kubelet_is_up = components.kubelets.is_up(store, link.1);
                components.attach_detach.sync(link, kubelet_is_up, store);
            }
            Task::Mounts(node) => components.attach_detach.look_at_node(*node, store),
        }
        // The task is still queued, so its own writes do not wake it again.
        self.deliver();
        self.queues.done(task, wrote, self.now());
    }

    /// Carries out the journal, in order.
    #[inline]
    fn deliver(&mut self) {
        if !self.store.has_news() {
            return;
        }
        let earlier = self.undelivered.len();
        self.undelivered.extend(self.store.take_news().rev());
        while self.undelivered.len() > earlier
            && let Some(entry) = self.undelivered.pop()
        {
            self.carry_out(entry);
        }
    }

    fn carry_out(&mut self, entry: Entry) {
        match entry {
            Entry::Change(change) => self.announce(&change),
            Entry::Timer { at, timer } => self.timers.set(at, timer),
            Entry::Wake(task) => self.queues.add(task),
            Entry::Event(event) => self.logs.events.push(event),
            Entry::Eviction(eviction) => self.logs.evictions.push(eviction),
            Entry::Notice(message) => self.logs.notice(message),
            Entry::OwnerDeleted(pod) => {
                self.components.garbage.collect_later(pod, &mut self.store);
                self.deliver();
            }
            Entry::PolicyDeleted(kind) => {
                policies::withdraw(kind, &mut self.components, &mut self.store);
                self.deliver();
            }
        }
    }

    /// All that one watcher does about a change is delivered before the next one hears of it.
    fn announce(&mut self, change: &Change) {
        for place in 0..Components::WATCHERS {
            self.components.tell(place, change, &mut self.store);
            self.deliver();
        }
    }

    /// Runs a client's verb as a step.
    fn act<T>(&mut self, verb: impl FnOnce(&mut Components, &mut Store) -> T) -> T {
        let outcome = verb(&mut self.components, &mut self.store);
        self.deliver();
        outcome
    }
}
