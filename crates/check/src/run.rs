//! One question, with one seed.

use podyard_explain::uptime::{Fate, fates};

use crate::fit::Filling;
use crate::judge::Judge;
use crate::play::{Play, Replay};
use crate::start::Start;
use crate::{Fit, Question, Trouble, moves};

/// What it costs to copy a world and to list its findings, for each node and pod.
const LOOKING_WORK: u64 = 20;

#[derive(Clone)]
pub(crate) struct Run {
    pub troubles: Vec<Trouble>,
    pub fates: Vec<Fate>,
    pub replay: Replay,
    pub fit: Option<Fit>,
    pub work: u64,
    /// What was ignored or assumed since the start.
    pub notices: Vec<String>,
}

impl Run {
    pub fn of(start: &Start, question: &Question) -> Run {
        let mut running = Running::new(start, question);
        loop {
            if let Some(run) = running.work(start, question, &mut { u64::MAX }) {
                return run;
            }
        }
    }

    pub fn is_safe(&self) -> bool {
        !self.troubles.iter().any(|trouble| trouble.harm.is_unsafe())
    }
}

pub(crate) struct Running {
    play: Play,
    /// The acts have been judged, and it is finding what fits.
    filling: Option<(Run, Filling)>,
}

impl Running {
    pub fn new(start: &Start, question: &Question) -> Running {
        let mut play = start.play();
        let cluster = start.world().cluster();
        play.add(question.acts.iter().flat_map(|act| moves::of(act, cluster)));
        Running { play, filling: None }
    }

    /// `None` if there is more to do.
    pub fn work(&mut self, start: &Start, question: &Question, budget: &mut u64) -> Option<Run> {
        let ending = self.play.work(budget)?;
        let cluster = self.play.world().cluster();
        let size = (cluster.node_count() + cluster.census().live()) as u64;
        *budget = budget.saturating_sub(LOOKING_WORK * size);
        if let Some((run, filling)) = &mut self.filling {
            let fit = filling.judge(&mut self.play, ending)?;
            return Some(Run { fit: Some(fit), ..run.clone() });
        }
        let replay = self.play.replay();
        let fates = fates(self.play.world());
        let troubles = Judge::new(start, &self.play, question, &replay).troubles(ending, &fates);
        let notices = self.play.world().logs().notices();
        let notices =
            notices.skip(start.world().logs().notices().count()).map(String::from).collect();
        let work = self.play.world().work() - start.world().work();
        let run = Run { troubles, fates, replay, fit: None, work, notices };
        let Some(workload) = &question.fit else { return Some(run) };
        self.filling = Some((run, Filling::begin(workload, &mut self.play)));
        None
    }
}
