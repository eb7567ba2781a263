//! The scheduling queue: pods that are ready, backing off, or parked until something changes.

use std::cmp::Reverse;

use podyard_model::clock::{MINUTE, SECOND};
use podyard_model::{Millis, SortedMap, SortedSet};

use super::{Config, Plugin};
use crate::{Pod, PodId};

const LONGEST_PARKING: Millis = 5 * MINUTE;
const FLUSH_PERIOD: Millis = 30 * SECOND;
/// An idle scheduler takes pods before their backoff ends. An attempt takes no time here, so
/// those early ones are spaced out to about the pace of the real scheduler.
const EARLY_PACE: Millis = 10;

#[derive(Clone, Debug)]
struct Entry {
    priority: Reverse<i64>,
    failures: u32,
    backoff_ends: Millis,
    /// While parked: when it is retried whatever happens, and the plugins that rejected it.
    parked: Option<(Millis, Vec<Plugin>)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    entries: SortedMap<PodId, Entry>,
    active: SortedSet<(Reverse<i64>, PodId)>,
    backing_off: SortedSet<(Millis, Reverse<i64>, PodId)>,
    parked: SortedSet<(Plugin, PodId)>,
    /// From when a pod may be taken early; `None` under a Policy, which predates that.
    early_from: Option<Millis>,
}

impl Queue {
    pub fn next_due(&self) -> Option<Millis> {
        if !self.active.is_empty() {
            return Some(0);
        }
        let (ends, ..) = self.backing_off.first()?;
        Some(self.early_from.map_or(*ends, |early| early.min(*ends)))
    }

    /// Adds a new pod, or retries one that changed.
    pub fn add(&mut self, pod: &Pod) {
        if self.entries.contains_key(&pod.id) {
            return self.retry(pod.id);
        }
        let priority = Reverse(pod.priority());
        self.entries.insert(pod.id, Entry { priority, failures: 0, backoff_ends: 0, parked: None });
        self.active.insert((priority, pod.id));
    }

    pub fn remove(&mut self, pod: PodId) {
        self.retry(pod);
        if let Some(entry) = self.entries.remove(&pod) {
            self.active.remove(&(entry.priority, pod));
            self.backing_off.remove(&(entry.backoff_ends, entry.priority, pod));
        }
    }

    pub fn pop(&mut self, now: Millis) -> Option<PodId> {
        while let Some((_, priority, pod)) =
            self.backing_off.first().filter(|(ends, ..)| *ends <= now).copied()
        {
            self.backing_off.pop_first();
            self.active.insert((priority, pod));
        }
        if let Some((_, pod)) = self.active.pop_first() {
            return Some(pod);
        }
        self.early_from = Some(now + EARLY_PACE);
        self.backing_off.pop_first().map(|(.., pod)| pod)
    }

    /// Parks a pod that fits nowhere, and returns when to `flush` it.
    pub(super) fn park(
        &mut self,
        pod: &Pod,
        now: Millis,
        rejectors: &[Plugin],
        config: &Config,
    ) -> Millis {
        let flush_at = ((now + LONGEST_PARKING) / FLUSH_PERIOD + 1) * FLUSH_PERIOD;
        self.early_from = (!config.is_legacy).then(|| self.early_from.unwrap_or(0));
        if let Some(entry) = self.entries.get_mut(&pod.id) {
            let backoff = config
                .initial_backoff
                .saturating_mul(1 << entry.failures.min(40))
                .min(config.max_backoff);
            entry.failures += 1;
            entry.backoff_ends = (now + backoff) / SECOND * SECOND;
            entry.parked = Some((flush_at, rejectors.to_vec()));
            self.parked.extend(rejectors.iter().map(|plugin| (*plugin, pod.id)));
        }
        flush_at
    }

    /// The parked pods that a plugin rejected on some node.
    pub fn rejected_by(&self, plugin: Plugin) -> impl Iterator<Item = &PodId> {
        self.parked.range((plugin, PodId(0))..=(plugin, PodId(u64::MAX))).map(|(_, pod)| pod)
    }

    pub fn has_parked(&self) -> bool {
        !self.parked.is_empty()
    }

    pub fn retry(&mut self, pod: PodId) {
        let Some(entry) = self.entries.get_mut(&pod) else { return };
        let Some((_, rejectors)) = entry.parked.take() else { return };
        for plugin in rejectors {
            self.parked.remove(&(plugin, pod));
        }
        self.backing_off.insert((entry.backoff_ends, entry.priority, pod));
    }

    pub fn flush(&mut self, pod: PodId, now: Millis) {
        if self
            .entries
            .get(&pod)
            .and_then(|entry| entry.parked.as_ref())
            .is_some_and(|(at, _)| *at <= now)
        {
            self.retry(pod);
        }
    }
}
