//! Plays every question with every seed that it needs.

use std::ops::Range;

use podyard_model::{Order, SortedSet};
use podyard_scenario::{Problem, SLICE, Scenario, on_every_core};

use crate::run::{Run, Running};
use crate::start::{Settling, Start};
use crate::{Question, Trouble, Verdict};

/// How many seeds each question is played with, counting up from the scenario's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seeds {
    pub least: u64,
    /// Where the first runs differ in their troubles, and each is not too much work.
    pub most: u64,
}

impl Seeds {
    const FOR_ONE_QUESTION: Seeds = Seeds { least: 20, most: 20 };
    const FOR_MANY: Seeds = Seeds { least: 3, most: 20 };

    pub fn usual(questions: &[Question]) -> Seeds {
        if questions.len() == 1 { Seeds::FOR_ONE_QUESTION } else { Seeds::FOR_MANY }
    }
}

/// The work that one question may take for seeds beyond the least.
const FURTHER_WORK: u64 = 20 * SLICE;
/// What a thread does between two reports of progress.
const STRIDE: u64 = 4 * SLICE;

pub struct Check {
    scenario: Scenario,
    questions: Vec<Question>,
    /// Those of the second round, until it has begun.
    further_seeds: Range<u64>,
    threads: usize,
    /// The last is next.
    sweeps: Vec<Sweep>,
    /// By question.
    runs: Vec<Vec<Run>>,
    runs_planned: usize,
    runs_done: usize,
}

/// Some questions with one seed. They share the cluster's start, which takes as long as many runs.
struct Sweep {
    seed: u64,
    /// The last is next.
    questions: Vec<usize>,
    stage: Stage,
}

enum Stage {
    Waiting,
    Settling(Box<Settling>),
    Asking(Box<Start>, Option<Box<Running>>),
}

impl Check {
    /// `flat` has no variants. The verdict is the same with any number of threads.
    pub fn new(flat: Scenario, questions: Vec<Question>, seeds: Seeds, threads: usize) -> Check {
        let first = flat.seed;
        let mut check = Check {
            scenario: flat,
            further_seeds: first + seeds.least..first + seeds.most,
            threads,
            sweeps: Vec::new(),
            runs: vec![Vec::new(); questions.len()],
            questions,
            runs_planned: 0,
            runs_done: 0,
        };
        let all: Vec<usize> = (0..check.questions.len()).collect();
        // With few seeds, some threads would idle at the end.
        let parts = if seeds.least >= 2 * threads as u64 { 1 } else { threads };
        for seed in (first..first + seeds.least).rev() {
            for part in 0..parts {
                check.plan(seed, all.iter().copied().skip(part).step_by(parts).collect());
            }
        }
        check
    }

    fn plan(&mut self, seed: u64, mut questions: Vec<usize>) {
        self.runs_planned += questions.len();
        questions.reverse();
        if !questions.is_empty() {
            self.sweeps.push(Sweep { seed, questions, stage: Stage::Waiting });
        }
    }

    fn plan_further_seeds(&mut self) {
        let seeds = std::mem::take(&mut self.further_seeds);
        let by_chance = self.runs.iter().enumerate().filter(|(_, runs)| runs_differ(runs));
        let affordable = |(place, runs): (usize, &Vec<Run>)| {
            (place, FURTHER_WORK / runs.iter().map(|run| run.work).fold(1, u64::max))
        };
        let counts: Vec<(usize, u64)> = by_chance.map(affordable).collect();
        for seed in seeds.clone().rev() {
            let asked = counts.iter().filter(|(_, count)| seed - seeds.start < *count);
            self.plan(seed, asked.map(|(place, _)| *place).collect());
        }
    }

    /// Does a slice of work on each thread, and says whether all has been played.
    pub fn work(&mut self) -> Result<bool, Problem> {
        let Check { scenario, questions, sweeps, threads, .. } = self;
        let budget = if *threads == 1 { SLICE } else { STRIDE };
        let next = sweeps.iter_mut().rev().take(*threads).collect();
        for runs in on_every_core(next, *threads, |it| it.work(scenario, questions, budget)) {
            for (question, run) in runs? {
                self.runs[question].push(run);
                self.runs_done += 1;
            }
        }
        self.sweeps.retain(|sweep| !sweep.questions.is_empty());
        if self.sweeps.is_empty() {
            self.plan_further_seeds();
        }
        Ok(self.sweeps.is_empty())
    }

    /// In percent.
    pub fn progress(&self) -> u8 {
        (self.runs_done * 100).checked_div(self.runs_planned).unwrap_or(100) as u8
    }

    pub fn verdict(mut self) -> Verdict {
        for runs in &mut self.runs {
            runs.order_by_key(|run| run.replay.seed);
        }
        Verdict::of(self.questions, &self.runs)
    }
}

fn runs_differ(runs: &[Run]) -> bool {
    let troubles = |run: &Run| run.troubles.iter().map(Trouble::sameness).collect::<SortedSet<_>>();
    runs.windows(2).any(|pair| troubles(&pair[0]) != troubles(&pair[1]))
}

impl Sweep {
    /// The runs that it has finished, each with its question's place.
    fn work(
        &mut self,
        flat: &Scenario,
        all: &[Question],
        mut budget: u64,
    ) -> Result<Vec<(usize, Run)>, Problem> {
        let mut runs = Vec::new();
        while budget > 0
            && let Some(&place) = self.questions.last()
        {
            match &mut self.stage {
                Stage::Waiting => {
                    let settling = Settling::new(flat, self.seed, &mut budget)?;
                    self.stage = Stage::Settling(Box::new(settling));
                }
                Stage::Settling(settling) => {
                    if let Some(start) = settling.work(&mut budget)? {
                        self.stage = Stage::Asking(Box::new(start), None);
                    }
                }
                Stage::Asking(start, slot) => {
                    let question = &all[place];
                    let running = slot.get_or_insert_with(|| Running::new(start, question).into());
                    if let Some(run) = running.work(start, question, &mut budget) {
                        runs.push((place, run));
                        self.questions.pop();
                        *slot = None;
                    }
                }
            }
        }
        Ok(runs)
    }
}
