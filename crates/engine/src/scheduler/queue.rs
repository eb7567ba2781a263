//! The scheduling queue: pods that are ready, backing off, or parked until something changes.

use podyard_model::clock::{MINUTE, SECOND};
use podyard_model::{Feature, Millis, Release, SortedMap, SortedSet};

use super::plugins::priority_sort::{self, Turn};
use super::{Config, Plugin};
use crate::{Pod, PodId};

const LONGEST_PARKING: Millis = 5 * MINUTE;
const FLUSH_PERIOD: Millis = 30 * SECOND;
/// An idle scheduler takes pods before their backoff ends. An attempt takes no time here, so
/// those early ones are spaced out to about the pace of the real scheduler.
const EARLY_PACE: Millis = 10;

#[derive(Clone, Debug)]
struct Entry {
    turn: Turn,
    failures: u32,
    backoff_ends: Millis,
    parking: Option<Parking>,
}

#[derive(Clone, Debug)]
struct Parking {
    /// When the pod is retried whatever happens.
    flush_at: Millis,
    rejectors: Vec<Plugin>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Backoff {
    ends: Millis,
    turn: Turn,
}

impl Entry {
    fn backoff(&self) -> Backoff {
        Backoff { ends: self.backoff_ends, turn: self.turn }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    entries: SortedMap<PodId, Entry>,
    active: SortedSet<Turn>,
    backing_off: SortedSet<Backoff>,
    /// Each parked pod, under every plugin that rejected it.
    parked: SortedSet<(Plugin, PodId)>,
    /// From when a pod may be taken early; `None` for a scheduler that predates that.
    early_from: Option<Millis>,
    /// Rises each time that a pod comes or fails.
    ticket: u64,
}

impl Queue {
    pub fn next_due(&self) -> Option<Millis> {
        if !self.active.is_empty() {
            return Some(0);
        }
        let ends = self.backing_off.first()?.ends;
        Some(self.early_from.map_or(ends, |early| early.min(ends)))
    }

    /// Adds a pod, unless it is there.
    pub fn add(&mut self, pod: &Pod) {
        if self.entries.contains_key(&pod.id) {
            return;
        }
        self.ticket += 1;
        let turn = priority_sort::turn_of(pod, self.ticket);
        self.entries.insert(pod.id, Entry { turn, failures: 0, backoff_ends: 0, parking: None });
        self.active.insert(turn);
    }

    pub fn remove(&mut self, pod: PodId) {
        // This takes it out of `parked`.
        self.retry(pod);
        if let Some(entry) = self.entries.remove(&pod) {
            self.active.remove(&entry.turn);
            self.backing_off.remove(&entry.backoff());
        }
    }

    pub fn pop(&mut self, now: Millis) -> Option<PodId> {
        // A backoff lasts through the second in which it ends, where pods are taken early.
        let ended = if self.early_from.is_some() { now - SECOND } else { now };
        while let Some(&backoff) = self.backing_off.first() {
            if backoff.ends > ended {
                break;
            }
            self.backing_off.pop_first();
            self.active.insert(backoff.turn);
        }
        if let Some(turn) = self.active.pop_first() {
            return Some(turn.pod);
        }
        self.early_from = Some(now + EARLY_PACE);
        self.backing_off.pop_first().map(|backoff| backoff.turn.pod)
    }

    /// Parks a pod that fits nowhere, and returns when to `flush` it.
    pub fn park(
        &mut self,
        pod: PodId,
        now: Millis,
        rejectors: Vec<Plugin>,
        config: &Config,
        release: Release,
    ) -> Millis {
        let flush_at = ((now + LONGEST_PARKING) / FLUSH_PERIOD + 1) * FLUSH_PERIOD;
        let takes_early = release.has(Feature::IdleSchedulerEndsBackoff) && !config.is_legacy;
        self.early_from = if takes_early { self.early_from.or(Some(0)) } else { None };
        let Some(entry) = self.entries.get_mut(&pod) else { return flush_at };
        let doubled = config.initial_backoff.saturating_mul(1 << entry.failures.min(40));
        let backoff = doubled.min(config.max_backoff);
        entry.failures += 1;
        self.ticket += 1;
        entry.turn.ticket = self.ticket;
        entry.backoff_ends = (now + backoff) / SECOND * SECOND;
        for plugin in &rejectors {
            self.parked.insert((*plugin, pod));
        }
        entry.parking = Some(Parking { flush_at, rejectors });
        flush_at
    }

    /// The parked pods that a plugin rejected on some node.
    pub fn rejected_by(&self, plugin: Plugin) -> impl Iterator<Item = &PodId> {
        self.parked.range((plugin, PodId(0))..=(plugin, PodId(u64::MAX))).map(|(_, pod)| pod)
    }

    fn parking(&self, pod: PodId) -> Option<&Parking> {
        self.entries.get(&pod)?.parking.as_ref()
    }

    pub fn parked_until(&self, pod: PodId) -> Option<Millis> {
        self.parking(pod).map(|parking| parking.flush_at)
    }

    /// The plugins that rejected a parked pod.
    pub fn rejectors(&self, pod: PodId) -> &[Plugin] {
        self.parking(pod).map_or(&[], |parking| &parking.rejectors)
    }

    pub fn has_parked(&self) -> bool {
        !self.parked.is_empty()
    }

    /// Moves a parked pod on to wait out its backoff.
    pub fn retry(&mut self, pod: PodId) {
        let Some(entry) = self.entries.get_mut(&pod) else { return };
        let Some(parking) = entry.parking.take() else { return };
        for plugin in parking.rejectors {
            self.parked.remove(&(plugin, pod));
        }
        self.backing_off.insert(entry.backoff());
    }

    pub fn flush(&mut self, pod: PodId, now: Millis) {
        if self.parked_until(pod).is_some_and(|flush_at| flush_at <= now) {
            self.retry(pod);
        }
    }
}
