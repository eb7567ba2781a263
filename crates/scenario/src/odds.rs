//! Plays a scenario with many seeds, and counts how often each outcome happens.

use std::cmp::Reverse;
use std::ops::Range;

use podyard_model::{Order, SortedMap, SortedSet};

use crate::outcome::Facts;
use crate::trial::{Trial, on_every_core};
use crate::{Player, Problem, Scenario, work_budget};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// What sets it apart from the others or, if it is the only one, what it is.
    pub facts: Vec<String>,
    pub seeds: Vec<u64>,
}

pub struct Odds {
    scenario: Scenario,
    waiting: Range<u64>,
    running: Option<Trial>,
    results: SortedMap<Facts, Vec<u64>>,
    total: u64,
}

impl Odds {
    pub fn new(
        scenario: &Scenario,
        variant: Option<&str>,
        seeds: Range<u64>,
    ) -> Result<Odds, Problem> {
        let scenario = scenario.resolved(variant)?;
        Player::new(&scenario, None)?;
        let total = seeds.end.saturating_sub(seeds.start);
        Ok(Odds { scenario, waiting: seeds, running: None, results: SortedMap::new(), total })
    }

    fn trial(&self, seed: u64) -> Trial {
        Trial::of(&Scenario { seed, ..self.scenario.clone() }, work_budget(&self.scenario))
    }

    fn record(&mut self, facts: Facts) {
        self.results.entry(facts).or_default().extend(self.waiting.next());
    }

    /// Does about this much work, and says whether all seeds have been played.
    pub fn work(&mut self, mut budget: u64) -> bool {
        while budget > 0 && !self.waiting.is_empty() {
            let mut trial = self.running.take().unwrap_or_else(|| self.trial(self.waiting.start));
            if trial.work(&mut budget) {
                self.record(facts(&trial));
            } else {
                self.running = Some(trial);
            }
        }
        self.waiting.is_empty()
    }

    /// As [`Odds::work`], with a few seeds on each of several threads.
    pub fn work_on_threads(&mut self, threads: usize) -> bool {
        self.running = None;
        let seeds: Vec<u64> = self.waiting.clone().take(threads * 4).collect();
        for facts in on_every_core(seeds, threads, |seed| facts(&self.trial(seed).finished())) {
            self.record(facts);
        }
        self.waiting.is_empty()
    }

    /// In percent.
    pub fn progress(&self) -> u8 {
        let left = self.waiting.end.saturating_sub(self.waiting.start);
        ((self.total - left) * 100).checked_div(self.total).unwrap_or(100) as u8
    }

    /// The outcomes so far, the commonest first. Runs are told apart by their troubles; where
    /// those agree, by how evenly the pods lie; and then by the nodes that they are on.
    pub fn outcomes(&self) -> Vec<Outcome> {
        let levels: [Level; 3] = [|it| &it.troubles, |it| &it.balance, |it| &it.places];
        let telling_level = levels.into_iter().find(|level| self.grouped_by(*level).len() > 1);
        let groups = self.grouped_by(telling_level.unwrap_or(levels[0]));
        let mut outcomes: Vec<Outcome> = Vec::new();
        for (facts, seeds) in groups.iter() {
            let mut seeds = seeds.clone();
            seeds.order();
            outcomes.push(Outcome { facts: telling_facts(facts, &groups), seeds });
        }
        outcomes.order_by_key(|it| (Reverse(it.seeds.len()), it.seeds.first().copied()));
        outcomes
    }

    /// What goes wrong with every seed so far. A finding that is about one pod here and another
    /// there is given by its title alone.
    pub fn certainties(&self) -> Vec<String> {
        let Some(first) = self.results.keys().next() else { return Vec::new() };
        let mut certain: Vec<String> = first.failures.iter().cloned().collect();
        certain.retain(|failure| self.results.keys().all(|it| it.failures.contains(failure)));
        for &title in first.kinds.iter() {
            let is_told = certain.iter().any(|failure| failure.starts_with(title));
            if !is_told && self.results.keys().all(|it| it.kinds.contains(&title)) {
                certain.push(title.into());
            }
        }
        certain
    }

    fn grouped_by(&self, level: Level) -> Groups<'_> {
        let mut groups = Groups::new();
        for (facts, seeds) in self.results.iter() {
            groups.entry(level(facts)).or_default().extend(seeds);
        }
        groups
    }
}

/// Picks the facts of one level of detail.
type Level = fn(&Facts) -> &SortedSet<String>;
/// The seeds that give each set of facts.
type Groups<'a> = SortedMap<&'a SortedSet<String>, Vec<u64>>;

/// Those that some other group lacks or, for the only group, all.
fn telling_facts(facts: &SortedSet<String>, groups: &Groups) -> Vec<String> {
    let is_alone = groups.len() == 1;
    let is_telling = |fact: &&String| is_alone || groups.keys().any(|it| !it.contains(*fact));
    let telling: Vec<String> = facts.iter().filter(is_telling).cloned().collect();
    if !telling.is_empty() {
        telling
    } else if is_alone {
        vec!["No pod runs".into()]
    } else {
        vec!["None of the other outcomes' facts".into()]
    }
}

fn facts(trial: &Trial) -> Facts {
    trial.player().map(Player::facts).unwrap_or_default()
}
