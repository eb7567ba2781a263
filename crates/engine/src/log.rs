//! What happened. Each log keeps its newest entries and an exact total.

use std::collections::VecDeque;
use std::sync::Arc;

use podyard_model::{Key, Millis, Name, Order, Ref, SortedMap, SortedSet};

use crate::descheduler::Round;
use crate::scheduler::Decision;

#[derive(Clone, Debug)]
pub struct Log<T> {
    entries: VecDeque<Arc<T>>,
    capacity: usize,
    total: u64,
}

impl<T> Log<T> {
    pub(crate) fn new(capacity: usize) -> Log<T> {
        Log { entries: VecDeque::new(), capacity, total: 0 }
    }

    pub(crate) fn push(&mut self, entry: T) {
        if self.entries.len() == self.capacity {
            self.entries.pop_front();
        }
        self.entries.push_back(Arc::new(entry));
        self.total += 1;
    }

    /// The entries that are kept, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        self.entries.iter().map(Arc::as_ref)
    }

    pub fn last(&self) -> Option<&T> {
        self.iter().next_back()
    }

    /// How many entries there ever were.
    pub fn total(&self) -> u64 {
        self.total
    }

    /// The entry with this number, counted from 0 over all that there ever were.
    pub fn numbered(&self, number: u64) -> Option<&T> {
        let index = number.checked_sub(self.total - self.entries.len() as u64)?;
        self.entries.get(usize::try_from(index).ok()?).map(Arc::as_ref)
    }
}

#[derive(Clone, Debug)]
pub struct Event {
    pub first: Millis,
    pub at: Millis,
    pub count: u32,
    pub subject: Ref,
    pub is_warning: bool,
    pub source: Name,
    pub reason: Name,
    pub message: String,
    /// The pod that a controller's "Deleted pod" event names.
    pub deleted_pod: Option<Name>,
}

impl Event {
    /// A Normal event that has happened once.
    pub(crate) fn new(
        at: Millis,
        subject: Ref,
        source: &str,
        reason: &str,
        message: String,
    ) -> Event {
        Event {
            first: at,
            at,
            count: 1,
            subject,
            is_warning: false,
            source: source.into(),
            reason: reason.into(),
            message,
            deleted_pod: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evictor {
    Descheduler(&'static str),
    Drain,
    Preemption,
    Taint,
    /// Node pressure.
    Kubelet,
    /// The kubelet, to admit a critical pod.
    CriticalPod,
    ClusterAutoscaler,
    Karpenter,
}

impl Evictor {
    pub fn name(self) -> &'static str {
        match self {
            Evictor::Descheduler(_) => "descheduler",
            Evictor::Drain => "drain",
            Evictor::Preemption => "preemption",
            Evictor::Taint => "taint",
            Evictor::Kubelet | Evictor::CriticalPod => "kubelet",
            Evictor::ClusterAutoscaler => "cluster-autoscaler",
            Evictor::Karpenter => "karpenter",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Eviction {
    pub at: Millis,
    pub pod: Key,
    pub node: Name,
    /// The workload at the top of the pod's owners.
    pub workload: Option<Ref>,
    pub by: Evictor,
}

const NOTICES: usize = 500;

#[derive(Clone, Debug)]
pub struct Logs {
    pub decisions: Log<Decision>,
    pub evictions: Log<Eviction>,
    pub events: Log<Event>,
    pub rounds: Log<Round>,
    notices: Vec<Arc<str>>,
    noticed: SortedSet<Arc<str>>,
}

impl Default for Logs {
    fn default() -> Logs {
        Logs {
            decisions: Log::new(10_000),
            evictions: Log::new(10_000),
            events: Log::new(10_000),
            rounds: Log::new(100),
            notices: Vec::new(),
            noticed: SortedSet::new(),
        }
    }
}

impl Logs {
    /// What was ignored or assumed since loading, each said once.
    pub fn notices(&self) -> impl Iterator<Item = &str> {
        self.notices.iter().map(Arc::as_ref)
    }

    pub(crate) fn add_decision(&mut self, mut decision: Decision) {
        decision.number = self.decisions.total();
        self.decisions.push(decision);
    }

    /// Rounds are numbered from 1.
    pub(crate) fn add_round(&mut self, mut round: Round) {
        round.number = self.rounds.total() + 1;
        self.rounds.push(round);
    }

    pub(crate) fn notice(&mut self, message: String) {
        let message: Arc<str> = if self.notices.len() < NOTICES {
            message.into()
        } else {
            "Further notices are left out.".into()
        };
        if self.noticed.insert(message.clone()) {
            self.notices.push(message);
        }
    }

    /// Events with repeats folded into a count, as `kubectl get events` has them, oldest first.
    pub fn folded_events(&self, wanted: &dyn Fn(&Event) -> bool) -> Vec<Event> {
        let mut folded: Vec<Event> = Vec::new();
        let mut places = SortedMap::new();
        for event in self.events.iter().filter(|event| wanted(event)) {
            let place = *places
                .entry((&event.subject, &event.reason, &event.message))
                .or_insert(folded.len());
            match folded.get_mut(place) {
                Some(earlier) => {
                    earlier.at = event.at;
                    earlier.count += 1;
                }
                None => folded.push(event.clone()),
            }
        }
        folded.order_by_key(|event| event.at);
        folded
    }
}
