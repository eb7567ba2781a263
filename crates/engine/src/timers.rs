//! What is due later. A timer is never cancelled: whoever takes it checks that it still applies.

use podyard_model::{Millis, SortedMap};

use crate::PodId;
use crate::autoscalers::Alarm;
use crate::controllers::{GarbageTimer, Task};
use crate::kubelet::KubeletTimer;

#[derive(Clone, Debug)]
pub(crate) enum Timer {
    /// A parked pod is to be tried again, whatever has happened.
    QueueFlush(PodId),
    Kubelet(KubeletTimer),
    /// A controller's alarm.
    Wake(Task),
    /// A ready pod may have become available.
    Available(PodId),
    /// A pod's toleration of a NoExecute taint runs out.
    TaintEviction(PodId),
    /// The node controller's next pass over the failed nodes.
    NoExecuteTaints,
    Garbage(GarbageTimer),
    Autoscaler(Alarm),
}

/// Timers that are due at one moment fire in the order that they were set.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    by_moment_and_number: SortedMap<(Millis, u64), Timer>,
    issued: u64,
}

impl Timers {
    pub fn set(&mut self, at: Millis, timer: Timer) {
        self.issued += 1;
        self.by_moment_and_number.insert((at, self.issued), timer);
    }

    pub fn next_due(&self) -> Option<Millis> {
        self.by_moment_and_number.first_key_value().map(|((at, _), _)| *at)
    }

    pub fn take(&mut self, now: Millis) -> Option<Timer> {
        if self.next_due()? > now {
            return None;
        }
        self.by_moment_and_number.pop_first().map(|(_, timer)| timer)
    }
}
