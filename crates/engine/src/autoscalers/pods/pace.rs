//! What holds a change back: the stabilisation windows, and the policies of `behavior`.

use podyard_model::Millis;
use podyard_model::autoscaling::{Behavior, Direction, Pace, PaceUnit, PolicyChoice};
use podyard_model::clock::MINUTE;

use super::SYNC_PERIOD;

const DEFAULT_DOWN_WINDOW: Millis = 5 * MINUTE;
const LONGEST_PERIOD: Millis = 30 * MINUTE;
/// Without `behavior`, a sync may double the count, or raise it to this.
const SMALLEST_STEP_UP: i64 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct History {
    /// Each proposal with the last sync that made it, oldest first.
    proposals: Vec<(Millis, i64)>,
    /// The latest sync had a proposal, which holds for the syncs that are slept through.
    is_proposing: bool,
    has_begun: bool,
    changes: Vec<(Millis, i64)>,
    /// A policy held the latest sync back, and will allow more as time passes.
    is_paced: bool,
}

impl History {
    /// The size that the controller finds counts as its first proposal.
    pub fn start_sync(&mut self, now: Millis, current: i64) {
        if !self.has_begun {
            self.has_begun = true;
            self.proposals.push((now, current));
        } else if self.is_proposing
            && let Some((at, _)) = self.proposals.last_mut()
        {
            *at = now - SYNC_PERIOD;
        }
        self.is_proposing = false;
        self.is_paced = false;
    }

    /// Whether the next sync would do the same, with nothing changed.
    pub fn is_steady(&self) -> bool {
        !self.is_proposing || (self.proposals.len() <= 1 && !self.is_paced)
    }

    /// The count after the windows, and until when an earlier proposal keeps it from `proposal`.
    pub fn stabilize(
        &mut self,
        proposal: i64,
        current: i64,
        behavior: Option<&Behavior>,
        now: Millis,
    ) -> (i64, Option<Millis>) {
        let down_window = behavior.and_then(|it| it.down.window).unwrap_or(DEFAULT_DOWN_WINDOW);
        let up_window = behavior.and_then(|it| it.up.window).unwrap_or(0);
        self.proposals
            .retain(|(at, count)| now - at < down_window.max(up_window) && *count != proposal);
        self.proposals.push((now, proposal));
        self.is_proposing = true;
        let within = |window| self.proposals.iter().filter(move |(at, _)| now - at < window);
        let highest = within(down_window).map(|(_, count)| *count).fold(proposal, i64::max);
        let lowest = within(up_window).map(|(_, count)| *count).fold(proposal, i64::min);
        let count = if behavior.is_some() { current.clamp(lowest, highest) } else { highest };
        let until = if count > proposal {
            within(down_window).filter(|(_, it)| *it >= count).map(|(at, _)| at + down_window).max()
        } else if count < proposal {
            within(up_window).filter(|(_, it)| *it <= count).map(|(at, _)| at + up_window).max()
        } else {
            None
        };
        (count, until)
    }

    pub fn note_change(&mut self, now: Millis, change: i64) {
        self.changes.retain(|(at, _)| now - at < LONGEST_PERIOD);
        self.changes.push((now, change));
    }

    pub fn note_paced(&mut self, now: Millis) {
        self.is_paced = self.changes.last().is_some_and(|(at, _)| now - at <= LONGEST_PERIOD);
    }

    /// The most replicas that this sync may set.
    pub fn ceiling(&self, current: i64, behavior: Option<&Behavior>, now: Millis) -> i64 {
        let Some(behavior) = behavior else { return (2 * current).max(SMALLEST_STEP_UP) };
        let step = |start: i64, pace: &Pace| match pace.unit {
            PaceUnit::Pods => start + pace.amount,
            PaceUnit::Percent => (start as f64 * (1.0 + pace.amount as f64 / 100.0)).ceil() as i64,
        };
        current
            + self.allowance(&behavior.up, current, now, &|start, pace| step(start, pace) - current)
    }

    /// The fewest.
    pub fn floor(&self, current: i64, behavior: Option<&Behavior>, now: Millis) -> i64 {
        let Some(behavior) = behavior else { return 0 };
        let step = |start: i64, pace: &Pace| match pace.unit {
            PaceUnit::Pods => start - pace.amount,
            PaceUnit::Percent => (start as f64 * (1.0 - pace.amount as f64 / 100.0)) as i64,
        };
        current
            - self
                .allowance(&behavior.down, current, now, &|start, pace| current - step(start, pace))
    }

    /// `allowed` gives the change that a policy allows, from the count at its period's start.
    fn allowance(
        &self,
        direction: &Direction,
        current: i64,
        now: Millis,
        allowed: &dyn Fn(i64, &Pace) -> i64,
    ) -> i64 {
        let allowances = direction.policies.iter().map(|pace| {
            let recent = self.changes.iter().filter(|(at, _)| now - at < pace.period);
            allowed(current - recent.map(|(_, change)| change).sum::<i64>(), pace)
        });
        let chosen = match direction.choice {
            PolicyChoice::Max => allowances.max(),
            PolicyChoice::Min => allowances.min(),
            PolicyChoice::Disabled => None,
        };
        chosen.unwrap_or(0).max(0)
    }
}
