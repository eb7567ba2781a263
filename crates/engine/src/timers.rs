//! What is due later. A timer is never cancelled: whoever takes it checks that it still applies.

use podyard_model::{Millis, Ref, SortedMap};

use crate::{NodeId, PodId};

#[derive(Clone, Debug)]
pub(crate) enum Timer {
    /// The kubelet's next step with a pod.
    Pod(PodId),
    Wake(Ref),
    Available(PodId),
    QueueFlush(PodId),
    TaintEviction(PodId),
    NodeMonitor(NodeId),
    NoExecuteTaints,
    Pressure(NodeId),
    StrandedPods(NodeId),
    TerminatedPods,
    DeschedulerRound,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    due: SortedMap<(Millis, u64), Timer>,
    issued: u64,
}

impl Timers {
    pub fn set(&mut self, at: Millis, timer: Timer) {
        self.issued += 1;
        self.due.insert((at, self.issued), timer);
    }

    pub fn next_due(&self) -> Option<Millis> {
        self.due.first_key_value().map(|((at, _), _)| *at)
    }

    pub fn take(&mut self, now: Millis) -> Option<Timer> {
        self.next_due().filter(|due| *due <= now)?;
        self.due.pop_first().map(|(_, timer)| timer)
    }
}
