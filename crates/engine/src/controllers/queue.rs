//! Each controller's work queue, and the pace at which its client may write.

use std::collections::VecDeque;

use podyard_model::{Kind, Millis, Ref, SortedMap, SortedSet};

/// 20 writes a second, in bursts of up to 30.
const WRITE_INTERVAL: Millis = 50;
const BURST: Millis = 30;

#[derive(Clone, Debug, Default)]
struct Queue {
    /// Each with its place in the order of waking, across all controllers.
    waiting: VecDeque<(u64, Ref)>,
    /// When the client would have its whole burst again.
    rested_at: Millis,
}

impl Queue {
    fn may_write_at(&self) -> Millis {
        self.rested_at - (BURST - 1) * WRITE_INTERVAL
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queues {
    by_kind: SortedMap<Kind, Queue>,
    members: SortedSet<Ref>,
    woken: u64,
}

impl Queues {
    pub fn add(&mut self, id: &Ref) {
        if self.members.insert(id.clone()) {
            self.woken += 1;
            self.by_kind.entry(id.kind).or_default().waiting.push_back((self.woken, id.clone()));
        }
    }

    pub fn has(&self, id: &Ref) -> bool {
        self.members.contains(id)
    }

    pub fn next_due(&self) -> Option<Millis> {
        self.by_kind
            .values()
            .filter(|queue| !queue.waiting.is_empty())
            .map(Queue::may_write_at)
            .min()
    }

    /// What was woken first, among the controllers that may write. It stays queued until `done`.
    pub fn first(&self, now: Millis) -> Option<Ref> {
        let ready = self.by_kind.values().filter(|queue| queue.may_write_at() <= now);
        ready
            .filter_map(|queue| queue.waiting.front())
            .min_by_key(|(place, _)| *place)
            .map(|(_, id)| id.clone())
    }

    /// An object that wrote keeps its turn while the burst lasts, and then takes turns with the others.
    pub fn done(&mut self, id: &Ref, wrote: bool, now: Millis) {
        let Some(queue) = self.by_kind.get_mut(&id.kind) else { return };
        // Taints and bindings must be settled before the scheduler's first attempt, however many there are.
        if wrote && id.kind >= Kind::Pod {
            queue.rested_at = queue.rested_at.max(now) + WRITE_INTERVAL;
        }
        if !wrote || queue.may_write_at() > now {
            queue.waiting.pop_front();
            self.members.remove(id);
            if wrote {
                self.add(id);
            }
        }
    }
}
