//! One run among many, played in slices and within an allowance of its own.

use std::sync::Mutex;

use crate::{Halt, Player, Scenario, Step};

/// About what loading one object costs, in the units of a work budget.
pub const LOAD_WORK: u64 = 1000;

pub(crate) struct Trial {
    /// `None` if the scenario does not load.
    player: Option<Player>,
    allowance: u64,
    /// What setting it up cost, until a budget has paid for it.
    owed: u64,
}

impl Trial {
    pub fn of(scenario: &Scenario, allowance: u64) -> Trial {
        let owed = LOAD_WORK * (scenario.objects.len() as u64 + 5);
        Trial { player: Player::new(scenario, None).ok().map(Player::for_trial), allowance, owed }
    }

    /// Goes on from a copy of a running player.
    pub fn from(player: Player, allowance: u64) -> Trial {
        let cluster = player.world().cluster();
        let owed = LOAD_WORK + 10 * (cluster.node_count() + cluster.census().live()) as u64;
        Trial { player: Some(player.for_trial()), allowance, owed }
    }

    /// Spends from `budget`, and says whether the trial is over.
    pub fn work(&mut self, budget: &mut u64) -> bool {
        let slice = self.allowance.min(*budget);
        *budget = budget.saturating_sub(std::mem::take(&mut self.owed));
        let Some(player) = &mut self.player else { return true };
        let before = player.world().work();
        let halt = player.finish(slice);
        let spent = player.world().work() - before;
        *budget = budget.saturating_sub(spent.max(1));
        self.allowance = self.allowance.saturating_sub(spent);
        halt != Halt::OutOfBudget || self.allowance == 0
    }

    /// Adds a step to a trial that is over. It goes on with what is left of its allowance.
    pub fn prolong(&mut self, step: Step) {
        if let Some(player) = &mut self.player {
            let mut script = player.script_so_far();
            script.steps.push(step);
            player.set_script(script);
        }
    }

    pub fn finished(mut self) -> Trial {
        self.work(&mut { u64::MAX });
        self
    }

    pub fn player(&self) -> Option<&Player> {
        self.player.as_ref()
    }
}

/// Maps inputs to results, in order, on this many threads. With one, it starts none.
pub fn on_every_core<I: Send, O: Send>(
    inputs: Vec<I>,
    threads: usize,
    run: impl Fn(I) -> O + Sync,
) -> Vec<O> {
    if cfg!(target_arch = "wasm32") || threads <= 1 {
        return inputs.into_iter().map(run).collect();
    }
    let mut results: Vec<Option<O>> = inputs.iter().map(|_| None).collect();
    let queue = Mutex::new(inputs.into_iter().zip(&mut results));
    let next = || queue.lock().ok()?.next();
    std::thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                while let Some((input, result)) = next() {
                    *result = Some(run(input));
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}
