//! When a cluster is at rest. Retries and cron jobs go on for ever, so an empty agenda is no test.

use podyard_engine::World;
use podyard_explain::uptime::last_awaited;
use podyard_model::clock::{FOREVER, MINUTE};
use podyard_model::{Millis, Ref, SortedSet};

/// Longer than the scheduler's retry, the usual toleration of a lost node, and a forced detach.
const QUIET: Millis = 7 * MINUTE;

#[derive(Clone)]
pub(crate) struct Rest {
    began: Millis,
    /// If nothing has come up by then, it is at rest.
    horizon: Millis,
}

pub(crate) enum Outlook {
    AtRest,
    LookAgainAt(Millis),
}

impl Rest {
    pub fn from(now: Millis) -> Rest {
        Rest { began: now, horizon: now + QUIET }
    }

    pub fn began(&self) -> Millis {
        self.began
    }

    /// `restless` are the workloads that change whatever is done.
    pub fn outlook(&mut self, world: &World, restless: &SortedSet<Ref>) -> Outlook {
        let due = world.next_due().unwrap_or(FOREVER);
        if due <= self.horizon {
            return Outlook::LookAgainAt(due);
        }
        let watched = world.uptimes().iter().filter(|(id, _)| !restless.contains(*id));
        let lasts = watched.map(|(id, it)| it.changed_at.max(last_awaited(world, id, it)));
        let boots = world.arrivals().map(|arrival| arrival.due);
        let last = lasts.chain(boots).fold(self.began, Millis::max);
        self.horizon = last + QUIET;
        if due <= self.horizon {
            Outlook::LookAgainAt(due)
        } else if last > world.now() {
            // Nothing happens when a lost pod's grace period ends, but from then on it is stuck.
            Outlook::LookAgainAt(last)
        } else {
            Outlook::AtRest
        }
    }
}

/// The workloads whose ready pods have changed lately.
pub(crate) fn restless(world: &World) -> SortedSet<Ref> {
    let recent = world.uptimes().iter().filter(|(_, it)| it.changed_at + QUIET > world.now());
    recent.map(|(id, _)| id.clone()).collect()
}
