//! Plays what [`Search`] wants tried, each time on a copy of the story.

use podyard_explain::fixes::{Attempt, Case, Ending, Search};

use crate::trial::Trial;
use crate::{Finding, Fix, Player, SLICE, Step};

/// The work that one attempt may take.
const ALLOWANCE: u64 = 20 * SLICE;

pub struct FixSearch {
    start: Player,
    search: Search,
    /// How many attempts there were at first.
    total: usize,
    running: Option<Running>,
}

struct Running {
    attempt: Attempt,
    trial: Trial,
}

fn settling(attempt: &Attempt) -> Step {
    Step { wait: Some(attempt.settling_time), ..Step::new("sleep 0") }
}

impl FixSearch {
    pub fn new(player: &Player, finding: &Finding) -> FixSearch {
        let commands: Vec<&str> = player.played().iter().map(|step| step.run.as_str()).collect();
        let search = Search::new(&Case { world: player.world(), finding, commands_run: &commands });
        FixSearch { start: player.clone(), total: search.attempts_left(), search, running: None }
    }

    /// Does about this much work, and says whether everything has been tried.
    pub fn work(&mut self, mut budget: u64) -> bool {
        while budget > 0 {
            let Some(mut running) = self.running.take().or_else(|| self.start_next()) else {
                break;
            };
            if running.trial.work(&mut budget) {
                self.judge(running);
            } else {
                self.running = Some(running);
            }
        }
        self.attempts_left() == 0
    }

    /// The cheapest are tried first, so the rest would seldom rank higher.
    pub fn work_until_proven(&mut self, count: usize) {
        while self.search.proven_count() < count && !self.work(SLICE / 50) {}
    }

    fn start_next(&mut self) -> Option<Running> {
        let attempt = self.search.next_attempt()?;
        let interrupt_after = Some(attempt.command_time);
        let mut script = self.start.script_so_far();
        for command in attempt.commands() {
            let step = Step::from(command.clone());
            script.steps.push(Step { wait: Some(0), interrupt_after, ..step });
        }
        script.steps.push(settling(&attempt));
        let mut player = self.start.clone();
        player.set_script(script);
        Some(Running { attempt, trial: Trial::from(player, ALLOWANCE) })
    }

    fn judge(&mut self, mut running: Running) {
        let Some(end) = running.trial.player() else { return };
        let new_steps = &end.played()[self.start.played().len()..];
        let ending = Ending {
            world: end.world(),
            has_settled: end.has_ended(),
            all_commands_succeeded: new_steps.iter().all(|step| step.output.exit_code == 0),
        };
        if let Some(attempt) = self.search.judge(running.attempt, &ending) {
            running.trial.prolong(settling(&attempt));
            self.running = Some(Running { attempt, trial: running.trial });
        }
    }

    fn attempts_left(&self) -> usize {
        self.search.attempts_left() + usize::from(self.running.is_some())
    }

    /// In percent.
    pub fn progress(&self) -> u8 {
        let done = self.total - self.attempts_left();
        (done * 100).checked_div(self.total).unwrap_or(100) as u8
    }

    /// Whether the trouble goes away with nothing done, in which case there are no fixes.
    pub fn passes_by_itself(&self) -> bool {
        self.search.passes_by_itself()
    }

    /// What has been proven so far, the best first.
    pub fn fixes(&self) -> Vec<Fix> {
        self.search.fixes()
    }
}
