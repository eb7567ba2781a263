//! Each controller's work queue, and the pace at which its client may write.

use std::collections::VecDeque;

use podyard_model::{Key, Kind, Millis, Name, Ref, SortedMap};
use rustc_hash::FxHashSet;

use super::{Link, Wrote};
use crate::NodeId;

/// 20 writes a second, in bursts of up to 30.
const WRITE_INTERVAL: Millis = 50;
const BURST: Millis = 30;

/// Something for a controller to look at.
///
/// Only workloads and the garbage collector are paced. Taints and bindings must be settled before
/// the scheduler's first attempt, however many there are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Task {
    Workload(Ref),
    /// An orphan has appeared in this namespace.
    Orphans(Name),
    /// Pods have lost their owners.
    Garbage,
    /// A terminating object may be free to go.
    Finalize(Ref),
    Node(Name),
    Volume(Name),
    Claim(Key),
    Disk(Link),
    /// This node's kubelet is back, and says which disks it has mounted.
    Mounts(NodeId),
}

impl Task {
    /// Each kind has a controller, with a queue and a client of its own.
    fn kind(&self) -> Kind {
        match self {
            Task::Workload(id) => id.kind,
            Task::Orphans(_) | Task::Finalize(_) => Kind::Namespace,
            Task::Garbage => Kind::Pod,
            Task::Node(_) => Kind::Node,
            Task::Volume(_) | Task::Disk(_) | Task::Mounts(_) => Kind::PersistentVolume,
            Task::Claim(_) => Kind::PersistentVolumeClaim,
        }
    }
}

#[derive(Clone, Debug)]
struct Waiting {
    /// Its place in the order of waking, across all controllers.
    number: u64,
    task: Task,
}

#[derive(Clone, Debug, Default)]
struct Queue {
    waiting: VecDeque<Waiting>,
    /// When the client would have its whole burst again.
    rested_at: Millis,
}

impl Queue {
    fn may_write_at(&self) -> Millis {
        self.rested_at - (BURST - 1) * WRITE_INTERVAL
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct WorkQueues {
    by_kind: SortedMap<Kind, Queue>,
    queued: FxHashSet<Task>,
    woken: u64,
}

impl WorkQueues {
    pub fn add(&mut self, task: Task) {
        if self.queued.insert(task.clone()) {
            self.woken += 1;
            let queue = self.by_kind.entry(task.kind()).or_default();
            queue.waiting.push_back(Waiting { number: self.woken, task });
        }
    }

    pub fn has(&self, task: &Task) -> bool {
        self.queued.contains(task)
    }

    pub fn next_due(&self) -> Option<Millis> {
        let busy = self.by_kind.values().filter(|queue| !queue.waiting.is_empty());
        busy.map(Queue::may_write_at).min()
    }

    /// What was woken first, among the controllers that may write. It stays queued until `done`.
    pub fn first(&self, now: Millis) -> Option<Task> {
        let ready = self.by_kind.values().filter(|queue| queue.may_write_at() <= now);
        let heads = ready.filter_map(|queue| queue.waiting.front());
        heads.min_by_key(|head| head.number).map(|head| head.task.clone())
    }

    /// A task that wrote keeps its turn while the burst lasts, and then takes turns with the rest.
    pub fn done(&mut self, task: Task, wrote: Wrote, now: Millis) {
        let Some(queue) = self.by_kind.get_mut(&task.kind()) else { return };
        if wrote {
            queue.rested_at = queue.rested_at.max(now) + WRITE_INTERVAL;
            if queue.may_write_at() <= now {
                return;
            }
        }
        queue.waiting.pop_front();
        self.queued.remove(&task);
        if wrote {
            self.add(task);
        }
    }
}
