//! Shrinks a scenario to what still shows one finding for the same reason.
//!
//! Each pass lists cuts of one sort and tries them in ever smaller groups. A cut stays if the
//! finding still stands at the story's end, and no trouble that the whole did not have. The passes
//! repeat until none of them cuts anything.

mod cuts;
mod guesses;
mod symptom;
mod troubles;

use std::sync::Arc;

use cuts::{Cut, PASSES, ROUGH_PASSES, apply, cuts_of_pass};
use symptom::Symptom;
pub use symptom::Target;
use troubles::Troubles;

use crate::share::redact;
use crate::trial::{Trial, on_every_core};
use crate::{Object, Player, Problem, SLICE, Scenario, Step, findings_and_remarks, work_budget};

/// The work that each pass of [`Minimizer::roughly`] may take.
const ROUGH_WORK: u64 = SLICE / 6;
/// Where no guess holds, a scenario with more objects than this is not cut blindly.
const MOST_ROUGH_OBJECTS: usize = 200;

pub struct Minimizer {
    target: Target,
    /// Once the whole scenario has been played.
    wanted: Option<Result<Symptom, Problem>>,
    troubles: Troubles,
    /// Whether a scenario that has the trouble from its start is of no use.
    needs_its_steps: bool,
    allowance: u64,
    /// The scenario as it was when this pass began.
    base: Scenario,
    pass: usize,
    /// How many passes in a row have cut nothing.
    idle_passes: usize,
    cuts: Vec<Cut>,
    is_made: Vec<bool>,
    /// The cuts that are not made, in groups of this size, from this one on, are tried next.
    group: usize,
    next: usize,
    running: Option<Trial>,
    passes_done: usize,
}

impl Minimizer {
    pub fn new(
        scenario: &Scenario,
        variant: Option<&str>,
        target: Target,
    ) -> Result<Minimizer, Problem> {
        // A mistake is named with its real value.
        Player::new(scenario, variant)?;
        let mut flat = scenario.resolved(variant)?;
        redact(&mut flat);
        let mut minimizer = Minimizer::of(flat, target);
        let whole = Player::new(&minimizer.base, None)?;
        minimizer.running = Some(Trial::from(whole, minimizer.allowance));
        Ok(minimizer)
    }

    /// Quickly cuts whole objects and steps from a run that has ended. The result is proven
    /// without its private values.
    pub fn roughly(end: &Player, target: Target) -> Result<Scenario, Problem> {
        let mut minimizer = Minimizer::of(end.as_scenario(), target);
        minimizer.choose_symptom(Some(end));
        let Some(symptom) = minimizer.wanted.clone().transpose()? else {
            return Err(Problem::new("the run has not ended"));
        };
        minimizer.needs_its_steps = true;
        let guesses = guesses::guesses(&minimizer.base, end.world(), symptom.workload());
        minimizer.base = minimizer.first_that_holds(guesses)?;
        for pass in ROUGH_PASSES {
            minimizer.begin_pass(pass);
            minimizer.work_through(minimizer.passes_done + 1, ROUGH_WORK);
            minimizer.running = None;
            minimizer.base = minimizer.with_cuts(&[]);
        }
        minimizer.cuts.clear();
        minimizer.result()
    }

    fn first_that_holds(&self, guesses: Vec<Scenario>) -> Result<Scenario, Problem> {
        let whole = (self.base.objects.len() <= MOST_ROUGH_OBJECTS).then(|| self.base.clone());
        for mut guess in guesses.into_iter().chain(whole) {
            redact(&mut guess);
            if self.shows_symptom(&Trial::of(&guess, self.allowance).finished()) {
                return Ok(guess);
            }
        }
        Err(Problem::new("no small scenario was found that shows it"))
    }

    /// `flat` has no variants.
    fn of(flat: Scenario, target: Target) -> Minimizer {
        let allowance = work_budget(&flat);
        let bare = |step: Step| Step { note: String::new(), expect: Vec::new(), ..step };
        let base = Scenario {
            name: "minimized".into(),
            steps: flat.steps.into_iter().map(bare).collect(),
            objects: Arc::new(
                flat.objects
                    .iter()
                    .map(|object| Object::new(object.kind, object.json.clone()))
                    .collect(),
            ),
            seed: flat.seed,
            wait: flat.wait,
            initial_wait: flat.initial_wait,
            descheduler_interval: flat.descheduler_interval,
            release: flat.release,
            files: flat.files,
            ..Scenario::default()
        };
        Minimizer {
            target,
            wanted: None,
            troubles: Troubles::default(),
            needs_its_steps: false,
            allowance,
            base,
            pass: 0,
            idle_passes: 0,
            cuts: Vec::new(),
            is_made: Vec::new(),
            group: 0,
            next: 0,
            running: None,
            passes_done: 0,
        }
    }

    fn is_done(&self) -> bool {
        self.idle_passes >= PASSES || matches!(self.wanted, Some(Err(_)))
    }

    /// Does about this much work, and says whether nothing is left to try.
    pub fn work(&mut self, budget: u64) -> bool {
        self.work_through(usize::MAX, budget);
        self.is_done()
    }

    fn work_through(&mut self, passes: usize, mut budget: u64) {
        while budget > 0 && !self.is_done() && self.passes_done < passes {
            let group = self.groups(1).pop();
            let Some(mut trial) = self.running.take().or_else(|| Some(self.trial(group.as_ref()?)))
            else {
                self.move_on();
                continue;
            };
            if !trial.work(&mut budget) {
                self.running = Some(trial);
            } else if self.wanted.is_none() {
                self.choose_symptom(trial.player());
            } else {
                self.settle(&group.unwrap_or_default(), self.shows_symptom(&trial));
            }
        }
    }

    /// As [`Minimizer::work`], and with the same result, but tries a group on each thread.
    pub fn work_on_threads(&mut self, threads: usize) -> bool {
        let groups = self.groups(threads);
        // A small scenario runs in less time than a thread takes to start.
        if self.running.is_some()
            || groups.len() < 2
            || self.base.objects.len() < 50 && self.allowance < 8 * SLICE
        {
            return self.work(SLICE);
        }
        let results = on_every_core(groups.iter().collect(), threads, |group: &Vec<usize>| {
            self.shows_symptom(&self.trial(group).finished())
        });
        for (group, holds) in groups.iter().zip(results) {
            self.settle(group, holds);
            if holds {
                break;
            }
        }
        self.is_done()
    }

    /// The next groups of cuts to try, by position.
    fn groups(&self, count: usize) -> Vec<Vec<usize>> {
        let open = (self.next..self.cuts.len()).filter(|index| !self.is_made[*index]);
        let open: Vec<usize> = open.take(self.group * count).collect();
        open.chunks(self.group.max(1)).map(<[usize]>::to_vec).collect()
    }

    fn with_cuts(&self, more: &[usize]) -> Scenario {
        let chosen = (0..self.cuts.len())
            .filter(|index| self.is_made[*index] || more.binary_search(index).is_ok());
        apply(&self.base, chosen.map(|index| &self.cuts[index]))
    }

    fn trial(&self, group: &[usize]) -> Trial {
        Trial::of(&self.with_cuts(group), self.allowance)
    }

    fn settle(&mut self, group: &[usize], holds: bool) {
        for index in group {
            self.is_made[*index] = holds;
        }
        self.next = group.last().map_or(self.cuts.len(), |last| last + 1);
    }

    /// Goes on to smaller groups, or to the next pass.
    fn move_on(&mut self) {
        let open = self.is_made.iter().filter(|is_made| !**is_made).count();
        self.next = 0;
        if self.group > 1 && open > 0 {
            self.group = self.group.min(open).div_ceil(2);
            return;
        }
        self.idle_passes = if open < self.cuts.len() { 0 } else { self.idle_passes + 1 };
        self.base = self.with_cuts(&[]);
        self.passes_done += 1;
        self.begin_pass((self.pass + 1) % PASSES);
    }

    fn begin_pass(&mut self, pass: usize) {
        self.pass = pass;
        self.next = 0;
        self.cuts = cuts_of_pass(&self.base, pass);
        self.is_made = vec![false; self.cuts.len()];
        self.group = self.cuts.len();
    }

    fn choose_symptom(&mut self, whole: Option<&Player>) {
        let Some(player) = whole.filter(|player| player.has_ended()) else {
            self.wanted = Some(Err(Problem::new(
                "the scenario stops before its end, so it cannot be minimised; \
                 shorten its waits",
            )));
            return;
        };
        // A smaller scenario that takes much longer than the whole is of no use.
        self.allowance = player.world().work().saturating_mul(4).saturating_add(SLICE);
        let standing = findings_and_remarks(player.world());
        self.troubles = Troubles::of(player, &standing);
        self.wanted = Some(Symptom::find(&self.target, player.world(), &standing));
        self.begin_pass(0);
    }

    fn shows_symptom(&self, trial: &Trial) -> bool {
        let ended = trial.player().filter(|player| player.has_ended());
        let (Some(Ok(symptom)), Some(player)) = (&self.wanted, ended) else { return false };
        let standing = findings_and_remarks(player.world());
        let earliest = if self.needs_its_steps { player.script().initial_wait } else { 0 };
        symptom.shows_in(player.world(), &standing, earliest)
            && self.troubles.include(&Troubles::of(player, &standing))
    }

    /// In percent. The first few passes, over whole objects, take most of the time.
    pub fn progress(&self) -> u8 {
        let halvings = self.cuts.len().max(1).ilog2() as usize + 1;
        let within = halvings - 1 - (self.group.max(1).ilog2() as usize).min(halvings - 1);
        let done = (self.passes_done * halvings + within) * 100 / halvings;
        if self.is_done() { 100 } else { (99 * done / (done + 300)) as u8 }
    }

    /// The smallest scenario so far.
    pub fn result(&self) -> Result<Scenario, Problem> {
        let mut scenario = self.with_cuts(&[]);
        // The placeholders that are left get their numbers anew.
        redact(&mut scenario);
        if let Some(symptom) = self.wanted.clone().transpose()? {
            scenario.title = symptom.title();
        }
        Ok(scenario)
    }
}
