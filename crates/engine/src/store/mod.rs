//! The API server, and all that a component is given to work with.
//!
//! A component reads the [`Cluster`] and the clock here, writes through the verbs, and asks for
//! timers and events. It cannot reach any other component. A write shows in the cluster at once,
//! and the others hear of it from the [journal](Entry) when the step is over.

mod admission;
mod create;
mod delete;
mod error;
mod evict;
mod grace;
mod injections;
mod journal;
mod pods;
mod recorded;
mod topology_labels;
mod update;
mod uptime;
mod writes;

pub(crate) use admission::bears_on_admission;
pub use admission::{
    Denial, LimitBreach, LimitFinding, LimitRule, QuotaExcess, SecurityCheck, SelectorSource,
    UnstatedAmount, Vetoed, Violation, harden,
};
pub use delete::{Cascade, Deletion};
pub use error::{ApiError, RefusedClaim};
pub use evict::{DrainHindrance, EvictionRefusal, HinderedDrain};
pub(crate) use journal::{Change, Entry, NodeChange, ObjectChange, PodChange, Watcher};
pub(crate) use pods::{Provenance, Templates};
use podyard_model::{Key, Millis, Ref, Release, SortedMap};
pub(crate) use update::drop_server_fields;
pub use uptime::{Loss, LossCause, Uptime};

use crate::chance::Chance;
use crate::clock::Clock;
use crate::cluster::{Evidence, NamespaceRule};
use crate::controllers::Task;
use crate::sharded::ShardedMap;
use crate::timers::Timer;
use crate::{Cluster, Event, PodId};

#[derive(Clone, Debug)]
pub(crate) struct Store {
    cluster: Cluster,
    clock: Clock,
    chance: Chance,
    /// What the simulation has cost so far. Looking at one node or pod costs 1.
    work: u64,
    journal: Vec<Entry>,
    /// How many names each `generateName` has had.
    ordinals: ShardedMap<Key, u64>,
    /// Rises when admission might answer otherwise.
    admission_epoch: u64,
    /// When a drain was first refused each pod.
    refused_drains: SortedMap<PodId, Millis>,
    /// The pods over which the latest drain of their node gave up by itself.
    hindered_drains: SortedMap<PodId, HinderedDrain>,
    /// The claims whose latest creation admission refused.
    refused_claims: SortedMap<Key, RefusedClaim>,
    uptimes: uptime::Uptimes,
    labelled: topology_labels::Labelled,
    injections: injections::Injections,
    /// Whether new pods get lifelike times.
    pub is_lifelike: bool,
}

impl Store {
    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    pub fn now(&self) -> Millis {
        self.clock.now
    }

    pub fn chance(&self) -> Chance {
        self.chance
    }

    pub fn release(&self) -> Release {
        self.cluster.release()
    }

    pub fn work(&self) -> u64 {
        self.work
    }

    /// Counts work against the budget of the run.
    pub fn charge(&mut self, work: usize) {
        self.work += work as u64;
    }

    pub fn set_timer(&mut self, at: Millis, timer: Timer) {
        self.journal.push(Entry::Timer { at, timer });
    }

    /// Puts a task on its controller's work queue.
    pub fn wake(&mut self, task: Task) {
        self.journal.push(Entry::Wake(task));
    }

    pub fn event(&mut self, subject: Ref, source: &str, reason: &str, message: String) {
        self.log_event(Event::new(self.now(), subject, source, reason, message));
    }

    pub fn warning(&mut self, subject: Ref, source: &str, reason: &str, message: String) {
        let event = Event::new(self.now(), subject, source, reason, message);
        self.log_event(Event { is_warning: true, ..event });
    }

    pub fn log_event(&mut self, event: Event) {
        self.journal.push(Entry::Event(event));
    }

    /// Says in the report that something was ignored or assumed.
    pub fn notice(&mut self, message: String) {
        self.journal.push(Entry::Notice(message));
    }
}

/// For the world alone.
impl Store {
    pub fn new(seed: u64, release: Release, start: Millis) -> Store {
        let mut store = Store {
            cluster: Cluster::default(),
            clock: Clock { now: 0, start },
            chance: Chance::new(seed),
            work: 0,
            journal: Vec::new(),
            ordinals: ShardedMap::default(),
            admission_epoch: 0,
            refused_drains: SortedMap::new(),
            hindered_drains: SortedMap::new(),
            refused_claims: SortedMap::new(),
            uptimes: uptime::Uptimes::default(),
            labelled: topology_labels::Labelled::default(),
            injections: SortedMap::new(),
            is_lifelike: false,
        };
        store.set_release(release);
        store
    }

    pub fn set_storage_evidence(&mut self, evidence: Evidence) {
        self.cluster.set_storage_evidence(evidence);
    }

    pub fn set_namespace_rule(&mut self, rule: NamespaceRule) {
        self.cluster.namespace_rule = rule;
    }

    pub fn move_clock_to(&mut self, moment: Millis) {
        self.clock.now = moment;
        self.cluster.usage.recount_if_due(moment);
    }

    pub fn set_release(&mut self, release: Release) {
        self.cluster.set_release(release);
    }

    /// See [`Cluster::note_absent_owners`].
    pub fn note_absent_owners(&mut self) -> bool {
        self.cluster.note_absent_owners()
    }

    #[inline]
    pub fn has_news(&self) -> bool {
        !self.journal.is_empty()
    }

    /// Empties the journal, oldest entry first.
    pub fn take_news(&mut self) -> impl DoubleEndedIterator<Item = Entry> {
        self.journal.drain(..)
    }
}
