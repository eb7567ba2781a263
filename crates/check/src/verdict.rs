//! What all the runs come to.

use std::cmp::Reverse;

use podyard_explain::uptime::Fate;
use podyard_explain::words::{counted, listed};
use podyard_model::{Order, Ref, SortedMap, SortedSet};

use crate::run::Run;
use crate::trouble::Sameness;
use crate::{Fit, Question, Replay, Trouble};

pub struct Verdict {
    pub answers: Vec<Answer>,
    /// The weakest first.
    pub spots: Vec<Spot>,
    /// For each workload that was touched, its worst run. The worst first.
    pub workloads: Vec<(Fate, Replay)>,
    /// Of the run in which the fewest fit.
    pub fit: Option<Fit>,
    pub(crate) notices: SortedSet<String>,
}

pub struct Answer {
    pub question: Question,
    pub runs: usize,
    pub unsafe_runs: usize,
}

/// A trouble, with all the questions that bring it about.
#[derive(Clone)]
pub struct Spot {
    /// As its worst run showed it.
    pub trouble: Trouble,
    /// The place of that run's question.
    pub question: usize,
    /// The questions' places, with how many of their runs had it.
    pub counts: Vec<(usize, usize)>,
}

impl Spot {
    /// The questions come in order.
    fn count(&mut self, trouble: &Trouble, question: usize) {
        match self.counts.last_mut() {
            Some((last, count)) if *last == question => *count += 1,
            _ => self.counts.push((question, 1)),
        }
        if trouble.gravity > self.trouble.gravity {
            (self.trouble, self.question) = (trouble.clone(), question);
        }
    }
}

/// "always", or "in 3 of 20 runs".
fn frequency(count: usize, runs: usize) -> String {
    if count == runs { "always".into() } else { format!("in {count} of {runs} runs") }
}

impl Verdict {
    pub(crate) fn of(questions: Vec<Question>, runs: &[Vec<Run>]) -> Verdict {
        let answer = |(question, runs): (Question, &Vec<Run>)| {
            let unsafe_runs = runs.iter().filter(|run| !run.is_safe()).count();
            Answer { question, runs: runs.len(), unsafe_runs }
        };
        let fits = runs.iter().flatten().filter_map(|run| run.fit.as_ref());
        Verdict {
            answers: questions.into_iter().zip(runs).map(answer).collect(),
            spots: spots(runs),
            workloads: worst_fates(runs),
            notices: runs.iter().flatten().flat_map(|run| run.notices.clone()).collect(),
            fit: fits.min_by_key(|fit| fit.more).cloned(),
        }
    }

    pub fn is_safe(&self) -> bool {
        self.answers.iter().all(|answer| answer.unsafe_runs == 0)
    }

    /// "What if we drain node-1?"
    pub fn title(&self) -> String {
        match &self.answers[..] {
            [only] => format!("What if we {}?", only.question.title()),
            _ => "What if we lose each zone, drain each node and restart each workload?".into(),
        }
    }

    /// The answer, in a sentence or two.
    pub fn headline(&self) -> String {
        let fit = self.fit.as_ref().map(Fit::in_words);
        let safety = match &self.answers[..] {
            [only] if only.question.acts.is_empty() => None,
            [only] => Some(self.of_one_question(only)),
            _ => Some(self.of_many_questions()),
        };
        safety.into_iter().chain(fit).collect::<Vec<_>>().join(" ")
    }

    fn of_one_question(&self, Answer { runs, unsafe_runs, .. }: &Answer) -> String {
        if *unsafe_runs > 0 {
            return format!("Not safe, in {unsafe_runs} of {}.", counted(runs, "run"));
        }
        let text =
            format!("Safe, in {runs} of {}: every workload comes back", counted(runs, "run"));
        match self.spots.len() {
            0 => text + ".",
            count => format!("{text}, with {} below.", counted(count, "warning")),
        }
    }

    fn of_many_questions(&self) -> String {
        let all = counted(self.answers.len(), "operation");
        let spots = counted(self.spots.len(), "weak spot");
        match self.answers.iter().filter(|answer| answer.unsafe_runs > 0).count() {
            0 => format!("Safe: every workload comes back from each of {all}; {spots}."),
            count => format!("Not safe, in {count} of {all}; {spots}."),
        }
    }

    /// "Always.", or "If we drain node-1 (always) and drain node-2 (in 3 of 20 runs)."
    pub fn when(&self, spot: &Spot) -> String {
        let often = |place: usize, count: usize| frequency(count, self.answers[place].runs);
        if let ([_], [(place, count)]) = (&self.answers[..], &spot.counts[..]) {
            return format!("It happens {}.", often(*place, *count));
        }
        let cases = spot.counts.iter().map(|(place, count)| {
            format!("{} ({})", self.answers[*place].question.title(), often(*place, *count))
        });
        format!("When: {}.", listed(cases))
    }
}

fn spots(runs: &[Vec<Run>]) -> Vec<Spot> {
    let mut found: SortedMap<Sameness, Spot> = SortedMap::new();
    for (question, runs) in runs.iter().enumerate() {
        for run in runs {
            let mut seen = SortedSet::new();
            for trouble in run.troubles.iter().filter(|it| seen.insert(it.sameness())) {
                let new = || Spot { trouble: trouble.clone(), question, counts: Vec::new() };
                found.entry(trouble.sameness()).or_insert_with(new).count(trouble, question);
            }
        }
    }
    let mut spots: Vec<Spot> = found.into_values().collect();
    spots.order_by_key(|spot| (spot.trouble.harm, Reverse(spot.counts.len())));
    spots
}

fn worst_fates(runs: &[Vec<Run>]) -> Vec<(Fate, Replay)> {
    let badness = |it: &Fate| (it.wanted - it.after, it.before - it.lowest, it.time_at_zero);
    let mut worst: SortedMap<&Ref, (Fate, &Replay)> = SortedMap::new();
    for run in runs.iter().flatten() {
        for fate in &run.fates {
            let known = worst.entry(&fate.workload).or_insert((fate.clone(), &run.replay));
            // A run that ends better may have fallen further.
            let lowest = known.0.lowest.min(fate.lowest);
            let time_at_zero = known.0.time_at_zero.max(fate.time_at_zero);
            if badness(fate) > badness(&known.0) {
                *known = (fate.clone(), &run.replay);
            }
            known.0.lowest = lowest;
            known.0.time_at_zero = time_at_zero;
        }
    }
    let with_moment = |(fate, replay): (Fate, &Replay)| {
        let moment = if fate.is_short() { None } else { fate.fell_at };
        (fate, Replay { moment, ..replay.clone() })
    };
    let mut fates: Vec<_> = worst.into_values().map(with_moment).collect();
    fates.order_by_key(|(fate, _)| fate.rank());
    fates
}
