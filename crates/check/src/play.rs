//! Makes moves on a player, in slices of work.

use std::collections::VecDeque;
use std::sync::Arc;

use podyard_engine::World;
use podyard_explain::pods::handover_time;
use podyard_model::clock::{MINUTE, SECOND};
use podyard_model::{Millis, Name, Ref, SortedSet};
use podyard_scenario::{Halt, Player, Script, Step};

use crate::Trouble;
use crate::moves::Move;
use crate::rest::{Outlook, Rest};

/// How long a drain may wait, beside the time that its pods take to start and stop.
const DRAIN_PATIENCE: Millis = 10 * MINUTE;
/// With these, nothing but a refused eviction or a pod that does not stop fails a drain.
const DRAIN_FLAGS: &str = "--ignore-daemonsets --delete-emptydir-data --force";

/// With the cluster's objects, a scenario that ends at one moment of one run.
#[derive(Clone, Debug)]
pub struct Replay {
    pub seed: u64,
    pub script: Arc<Script>,
    /// When a trouble that passes is at its worst.
    pub moment: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Done,
    /// The cluster did not come to rest in time.
    Restless,
    /// The work, the steps or the simulated time ran out.
    CutShort,
}

#[derive(Clone)]
pub(crate) struct Play {
    pub player: Player,
    pub seed: u64,
    /// The workloads that are not waited for.
    pub restless: Arc<SortedSet<Ref>>,
    /// How long the cluster is given to come to rest.
    pub patience: Millis,
    /// What the steps that failed have shown.
    pub setbacks: Vec<Trouble>,
    moves: VecDeque<Move>,
    /// The moment to which the clock is on its way.
    until: Option<Millis>,
    rest: Option<Rest>,
    /// The steps that were started since the last [`Move::Await`], with the node that each drains.
    awaited: Vec<(usize, Option<Name>)>,
    /// The world's count of work at which it is cut short.
    work_limit: u64,
}

impl Play {
    pub fn new(player: Player, seed: u64, allowance: u64, patience: Millis) -> Play {
        Play {
            work_limit: player.world().work().saturating_add(allowance),
            player,
            seed,
            restless: Arc::default(),
            patience,
            setbacks: Vec::new(),
            moves: VecDeque::new(),
            until: None,
            rest: None,
            awaited: Vec::new(),
        }
    }

    pub fn world(&self) -> &World {
        self.player.world()
    }

    pub fn add(&mut self, moves: impl IntoIterator<Item = Move>) {
        self.moves.extend(moves);
    }

    /// It ends at this moment.
    pub fn replay(&self) -> Replay {
        Replay { seed: self.seed, script: Arc::new(self.player.script_so_far()), moment: None }
    }

    /// Spends from `budget`. `None` if that ran out first; how it is cut changes nothing.
    pub fn work(&mut self, budget: &mut u64) -> Option<Ending> {
        loop {
            if let Some(until) = self.until {
                let before = self.world().work();
                let allowed = self.work_limit.saturating_sub(before);
                let halt = self.player.advance(until, allowed.min(*budget));
                *budget = budget.saturating_sub(self.world().work() - before);
                match halt {
                    Halt::Reached => self.until = None,
                    Halt::OutOfBudget if self.world().work() < self.work_limit => return None,
                    Halt::OutOfBudget | Halt::OutOfTime => return Some(Ending::CutShort),
                }
            }
            let Some(next) = self.moves.pop_front() else { return Some(Ending::Done) };
            if let Err(ending) = self.make(next) {
                return Some(ending);
            }
        }
    }

    pub fn finish(&mut self) -> Ending {
        self.work(&mut { u64::MAX }).unwrap_or(Ending::CutShort)
    }

    /// A move that is not over puts itself back.
    fn make(&mut self, next: Move) -> Result<(), Ending> {
        match next {
            Move::Run(step) => self.start(step, None)?,
            Move::Drain { node, in_background } => {
                let minutes = self.drain_timeout(&node) / MINUTE;
                let line = format!("kubectl drain {node} {DRAIN_FLAGS} --timeout={minutes}m");
                self.start(Step { background: in_background, ..Step::new(line) }, Some(node))?;
            }
            Move::Await => self.await_commands(),
            Move::Pause(length) => self.until = Some(self.player.now() + length),
            Move::Rest => self.await_rest()?,
        }
        Ok(())
    }

    fn start(&mut self, step: Step, drained: Option<Name>) -> Result<(), Ending> {
        self.awaited.push((self.player.played().len(), drained));
        self.until = Some(self.player.now());
        self.player.push_step(step).map_err(|_| Ending::CutShort)
    }

    /// A budget may let the pods go only one by one.
    fn drain_timeout(&self, node: &str) -> Millis {
        let cluster = self.world().cluster();
        let pods = cluster.node_named(node).into_iter().flat_map(|it| cluster.resolve(&it.pods));
        pods.map(|pod| handover_time(pod)).fold(DRAIN_PATIENCE, Millis::saturating_add)
    }

    fn await_commands(&mut self) {
        let played = self.player.played();
        if self.awaited.iter().any(|(step, _)| played[*step].ended.is_none()) {
            self.until = Some(self.player.now() + SECOND);
            self.moves.push_front(Move::Await);
            return;
        }
        for (step, drained) in std::mem::take(&mut self.awaited) {
            let step = &self.player.played()[step];
            if step.output.exit_code != 0 {
                let troubles = Trouble::of_failed_step(self, step, drained.as_deref());
                self.setbacks.extend(troubles);
            }
        }
    }

    fn await_rest(&mut self) -> Result<(), Ending> {
        let mut rest = self.rest.take().unwrap_or(Rest::from(self.player.now()));
        let Outlook::LookAgainAt(moment) = rest.outlook(self.world(), &self.restless) else {
            return Ok(());
        };
        if moment > rest.began() + self.patience {
            return Err(Ending::Restless);
        }
        self.until = Some(moment);
        self.rest = Some(rest);
        self.moves.push_front(Move::Rest);
        Ok(())
    }
}
