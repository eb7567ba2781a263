//! The cluster as a question finds it: at the story's end, and at rest.

use std::sync::Arc;

use podyard_engine::World;
use podyard_explain::{Finding, FindingKind, findings};
use podyard_model::clock::MINUTE;
use podyard_model::{Millis, Ref, SortedSet};
use podyard_scenario::{Halt, LOAD_WORK, Player, Problem, Scenario, Step, work_budget};

use crate::moves::Move;
use crate::play::{Ending, Play};
use crate::rest::restless;

/// What has not come to rest by then is taken never to.
const SETTLING_PATIENCE: Millis = 60 * MINUTE;
const OPERATION_PATIENCE: Millis = 24 * 60 * MINUTE;
/// An upgrade moves each pod a few times.
const RUNS_OF_WORK: u64 = 4;

pub(crate) struct Start {
    player: Player,
    seed: u64,
    allowance: u64,
    pub restless: Arc<SortedSet<Ref>>,
    pub findings: Vec<Finding>,
    standing: SortedSet<(FindingKind, Ref)>,
}

/// A [`Start`] in the making.
pub(crate) struct Settling {
    play: Play,
    allowance: u64,
    story_is_over: bool,
}

impl Settling {
    /// `flat` has no variants.
    pub fn new(flat: &Scenario, seed: u64, budget: &mut u64) -> Result<Settling, Problem> {
        *budget = budget.saturating_sub(LOAD_WORK * flat.objects.len() as u64);
        let mut player = Player::new(&Scenario { seed, ..flat.clone() }, None)?.for_trial();
        player.world_mut().note_set_up();
        let allowance = work_budget(flat).saturating_mul(RUNS_OF_WORK);
        let play = Play::new(player, seed, allowance, SETTLING_PATIENCE);
        Ok(Settling { play, allowance, story_is_over: false })
    }

    /// `None` if the budget ran out first.
    pub fn work(&mut self, budget: &mut u64) -> Result<Option<Start>, Problem> {
        let too_long = || Problem::new("the scenario passes its work budget before any question");
        if !self.story_is_over {
            let before = self.play.world().work();
            let halt = self.play.player.finish(self.allowance.saturating_sub(before).min(*budget));
            *budget = budget.saturating_sub(self.play.world().work() - before);
            match halt {
                Halt::Reached => self.end_story(),
                Halt::OutOfBudget if self.play.world().work() < self.allowance => return Ok(None),
                Halt::OutOfBudget | Halt::OutOfTime => return Err(too_long()),
            }
        }
        match self.play.work(budget) {
            None => Ok(None),
            Some(Ending::Done) => Ok(Some(self.start(SortedSet::new()))),
            Some(Ending::Restless) => Ok(Some(self.start(restless(self.play.world())))),
            Some(Ending::CutShort) => Err(too_long()),
        }
    }

    fn end_story(&mut self) {
        self.story_is_over = true;
        // The question names the nodes that are there now, so none may be taken away meanwhile.
        if self.play.world().has_node_autoscaler() {
            self.play.add([Move::Run(Step::new("cloud scale-down off")), Move::Await]);
        }
        self.play.add([Move::Run(Step::new("lifelike")), Move::Await, Move::Rest]);
    }

    fn start(&self, restless: SortedSet<Ref>) -> Start {
        Start::at(&self.play, self.allowance, Arc::new(restless))
    }
}

impl Start {
    pub fn new(flat: &Scenario, seed: u64) -> Result<Start, Problem> {
        let mut settling = Settling::new(flat, seed, &mut 0)?;
        loop {
            if let Some(start) = settling.work(&mut { u64::MAX })? {
                return Ok(start);
            }
        }
    }

    fn at(play: &Play, allowance: u64, restless: Arc<SortedSet<Ref>>) -> Start {
        let mut player = play.player.clone();
        player.world_mut().forget_uptimes();
        let findings = findings(player.world());
        let standing = findings.iter().map(|it| (it.kind, it.owner().clone())).collect();
        Start { player, seed: play.seed, allowance, restless, findings, standing }
    }

    /// Where a play from this start has led.
    pub fn moved_to(&self, play: &Play) -> Start {
        Start::at(play, self.allowance, self.restless.clone())
    }

    pub fn world(&self) -> &World {
        self.player.world()
    }

    pub fn player(&self) -> &Player {
        &self.player
    }

    pub fn had(&self, finding: &Finding) -> bool {
        self.standing.contains(&(finding.kind, finding.owner().clone()))
    }

    pub fn play(&self) -> Play {
        let mut play =
            Play::new(self.player.clone(), self.seed, self.allowance, OPERATION_PATIENCE);
        play.restless = self.restless.clone();
        play
    }
}
