//! Chooses what to try next, and judges how it ended. The caller does the playing.

use std::collections::VecDeque;

use podyard_engine::World;
use podyard_model::clock::{MINUTE, SECOND};
use podyard_model::{Millis, Order};

use super::effects::{Aftermath, Effects};
use super::overtime::{Delay, Interim, rejections};
use super::{Case, Change, Command, Proposal, cost};
use crate::Finding;
use crate::pods::{handover_time, is_filler};
use crate::words::duration;

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// To be run one after the other, with no time between them.
    pub commands: Vec<Command>,
    /// What it assumes or gives up, and what else happened when it was tried, in sentences.
    pub effects: Vec<String>,
}

const MOST_TRIED: usize = 60;
const MOST_SHOWN: usize = 5;
/// Longer than a storm is remembered, so that one which has stopped no longer stands.
const SETTLING_TIME: Millis = 90 * SECOND;
const SETTLING_TIME_PER_POD: Millis = 3 * SECOND;
const MOST_PODS_AWAITED: i64 = 200;
/// How often one attempt may be prolonged.
const MOST_DELAYS: usize = 40;
/// Added to a delay, so that what follows from it has happened too.
const AFTER_A_DELAY: Millis = 30 * SECOND;
const LONGEST_COMMAND: Millis = 120 * MINUTE;

/// What to play on a copy of the case's world.
pub struct Attempt {
    proposal: Proposal,
    /// How long each command may run.
    pub command_time: Millis,
    /// How long to wait after the last command, or after [`Search::judge`] has handed it back.
    pub settling_time: Millis,
    delays: Vec<Delay>,
    /// What it last waited for while the trouble still stood.
    slowed_by: Option<Delay>,
    /// The latest moment at which it settled.
    look: Option<Look>,
}

struct Look {
    world: World,
    is_cured: bool,
    /// Since when it has been cured at every look.
    cured_at: Millis,
}

impl Attempt {
    pub fn commands(&self) -> &[Command] {
        &self.proposal.commands
    }
}

/// How an attempt went.
pub struct Ending<'a> {
    pub world: &'a World,
    /// False if the work that an attempt is allowed ran out first.
    pub has_settled: bool,
    pub all_commands_succeeded: bool,
}

struct Proven {
    proposal: Proposal,
    effects: Effects,
}

/// Call [`Search::next_attempt`] and [`Search::judge`] in turn, until no attempt is left.
pub struct Search {
    finding: Finding,
    start: World,
    /// The cheapest first.
    waiting: VecDeque<Proposal>,
    /// How things go on if nothing is done. It is the first attempt's end.
    untouched: Option<World>,
    passes_by_itself: bool,
    /// When the trouble is gone with nothing done, if that takes longer than the settling time.
    passes_at: Option<Millis>,
    command_time: Millis,
    proven: Vec<Proven>,
}

impl Search {
    pub fn new(case: &Case) -> Search {
        let cluster = case.world.cluster();
        let is_about_filler =
            cluster.pod_named(&case.finding.subject.key).is_some_and(|pod| is_filler(pod));
        let remedy = if is_about_filler { None } else { case.finding.kind.rule().remedy.as_ref() };
        let mut proposals = remedy.map_or(Vec::new(), |remedy| (remedy.propose)(case));
        proposals.order_by_key(|proposal| proposal.cost);
        proposals.truncate(MOST_TRIED);
        let mut waiting = VecDeque::from(proposals);
        if remedy.is_some() {
            waiting.push_front(Proposal::default());
        }
        Search {
            finding: case.finding.clone(),
            start: case.world.clone(),
            waiting,
            untouched: None,
            passes_by_itself: false,
            passes_at: None,
            command_time: slowest_handover(case.world),
            proven: Vec::new(),
        }
    }

    /// At most: some may turn out to be needless.
    pub fn attempts_left(&self) -> usize {
        self.waiting.len()
    }

    pub fn next_attempt(&mut self) -> Option<Attempt> {
        while let Some(proposal) = self.waiting.pop_front() {
            let is_needless = self.proven.iter().any(|fix| fix.proposal.is_part_of(&proposal));
            if !is_needless {
                let settling_time = self.settling_time();
                return Some(Attempt {
                    proposal,
                    command_time: settling_time + self.command_time,
                    settling_time,
                    delays: Vec::new(),
                    slowed_by: None,
                    look: None,
                });
            }
        }
        None
    }

    fn settling_time(&self) -> Millis {
        let workload = self.start.cluster().object(self.finding.owner());
        let replicas = workload.map_or(0, |workload| workload.replicas());
        SETTLING_TIME + SETTLING_TIME_PER_POD * replicas.min(MOST_PODS_AWAITED)
    }

    /// Hands the attempt back if it is too soon to tell. It must then go on from where it is.
    pub fn judge(&mut self, mut attempt: Attempt, ending: &Ending) -> Option<Attempt> {
        let (finding, world) = (&self.finding, ending.world);
        let remedy = finding.kind.rule().remedy.as_ref()?;
        // Where the work runs out in overtime, the look before it stands.
        if !ending.has_settled && attempt.look.is_some() {
            self.conclude(attempt);
            return None;
        }
        let earlier = attempt.look.take().filter(|look| look.is_cured);
        let has_relapsed = attempt.delays.contains(&Delay::Relapse)
            && earlier
                .as_ref()
                .is_none_or(|look| rejections(world, finding) > rejections(&look.world, finding));
        let has_run = ending.has_settled && ending.all_commands_succeeded;
        let is_cured = has_run && !has_relapsed && (remedy.is_cured)(finding, &self.start, world);
        let cured_at = earlier.as_ref().map_or(world.now(), |look| look.cured_at);
        // What ended in the long quiet after a storm is no effect of the fix.
        let was_only_watched = is_cured && attempt.delays.last() == Some(&Delay::Relapse);
        attempt.look = match earlier {
            Some(look) if was_only_watched => Some(look),
            _ => Some(Look { world: world.clone(), is_cured, cured_at }),
        };

        let interim =
            Interim { finding, start: &self.start, world, is_cured, delays: &attempt.delays };
        let may_go_on = has_run && attempt.delays.len() < MOST_DELAYS;
        if may_go_on && let Some((delay, until)) = interim.next_delay() {
            attempt.settling_time = until - world.now() + AFTER_A_DELAY;
            attempt.delays.push(delay);
            if !is_cured {
                attempt.slowed_by = Some(delay);
            }
            return Some(attempt);
        }
        self.conclude(attempt);
        None
    }

    fn conclude(&mut self, attempt: Attempt) {
        let Attempt { proposal, slowed_by, look: Some(look), .. } = attempt else { return };
        let Some(remedy) = &self.finding.kind.rule().remedy else { return };
        let Some(untouched) = &self.untouched else {
            return self.note_untouched(look, slowed_by);
        };
        // A change that is no faster than waiting has done nothing.
        let is_faster = self.passes_at.is_none_or(|at| look.cured_at + AFTER_A_DELAY < at);
        let (finding, start, end) = (&self.finding, &self.start, &look.world);
        let aftermath = Aftermath { finding, remedy, start, untouched, end };
        if !look.is_cured || !is_faster || aftermath.stops_a_filler() {
            return;
        }
        let mut effects = aftermath.effects();
        if let Some(delay) = slowed_by {
            let time = duration(look.cured_at - start.now());
            effects.sentences.push(format!("It takes up to {time}, since {}.", delay.in_words()));
        }
        self.proven.push(Proven { proposal, effects });
    }

    fn note_untouched(&mut self, look: Look, slowed_by: Option<Delay>) {
        if look.is_cured
            && let Some(delay) = slowed_by
        {
            self.passes_at = Some(look.cured_at);
            self.proven.push(waiting(look.cured_at - self.start.now(), delay));
        } else if look.is_cured {
            self.passes_by_itself = true;
            // Any change would seem to be a fix.
            self.waiting.clear();
        }
        self.untouched = Some(look.world);
    }

    /// Whether the trouble goes away with nothing done, in which case there are no fixes.
    pub fn passes_by_itself(&self) -> bool {
        self.passes_by_itself
    }

    pub fn proven_count(&self) -> usize {
        self.proven.len()
    }

    /// What has been proven so far, the best first.
    pub fn fixes(&self) -> Vec<Fix> {
        let mut ranked: Vec<&Proven> =
            self.proven.iter().filter(|fix| !self.has_proven_part(&fix.proposal)).collect();
        ranked.order_by_key(|fix| fix.proposal.cost + fix.effects.disturbance);
        let fixes = ranked.into_iter().take(MOST_SHOWN).map(|Proven { proposal, effects }| Fix {
            title: proposal.title.clone(),
            commands: proposal.commands.clone(),
            effects: [&proposal.caveats[..], &effects.sentences].concat(),
        });
        fixes.collect()
    }

    /// Whether fewer of its changes were enough.
    fn has_proven_part(&self, whole: &Proposal) -> bool {
        let mut proven = self.proven.iter().map(|fix| &fix.proposal);
        proven.any(|part| part.sorts != whole.sorts && part.is_part_of(whole))
    }
}

/// For a trouble that passes by itself, but slowly enough for a change to be worth a thought.
fn waiting(time: Millis, delay: Delay) -> Proven {
    let minutes = (time + MINUTE - 1) / MINUTE;
    let title = format!("wait: it passes by itself within {}", duration(minutes * MINUTE));
    let sleep = Command::new(format!("sleep {}", minutes * MINUTE / SECOND));
    let change = Change::by_command("wait", title, cost::POD, sleep);
    let sentences = vec![format!("It takes that long since {}.", delay.in_words())];
    let proposal = Proposal::of_commands(&[change]).unwrap_or_default();
    Proven { proposal, effects: Effects { disturbance: 0, sentences } }
}

/// How long a drain may need for one pod to come up and another to stop, twice over.
fn slowest_handover(world: &World) -> Millis {
    let times = world.cluster().pods().map(|pod| handover_time(pod));
    times.max().unwrap_or(0).saturating_mul(2).clamp(0, LONGEST_COMMAND)
}
