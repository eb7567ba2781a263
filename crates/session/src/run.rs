//! One variant on a timeline: the present, the furthest moment reached, and checkpoints between.
//!
//! Every player here is some prefix of the same run, so any of them can be advanced to a later one.

use podyard_model::clock::{FOREVER, MINUTE};
use podyard_model::{Millis, Order};
use podyard_scenario::{Halt, Played, Player, Problem, SLICE, Scenario, Script, work_budget};
use podyard_view::Moment;

use crate::record::Record;

/// The work of one call: about 30 ms in a browser, so that the page stays in step with the user.
pub const STRIDE: u64 = SLICE / 4;
/// A story counts as told when one of its commands has been waiting this long.
pub const PATIENCE: Millis = 15 * MINUTE;
/// Checkpoints together hold about this many objects and log entries.
const CHECKPOINT_ROOM: usize = 400_000;
const MOST_CHECKPOINTS: usize = 64;
/// How far, in work, the story is played ahead so that the timeline can show what is to come.
const LOOKAHEAD: u64 = 80 * STRIDE;

/// The index of a step that never comes.
pub const NO_STEP: usize = usize::MAX;

const OUT_OF_BUDGET: &str =
    "Stopped here: going all the way at once is past the work budget. Play or seek to go on.";
const OUT_OF_TIME: &str = "The clock stops at 7 simulated days.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// A moment, or the start of a step if that is sooner.
    At {
        moment: Millis,
        before_step: usize,
    },
    End,
}

impl Goal {
    pub fn at(moment: Millis) -> Goal {
        Goal::At { moment: moment.clamp(0, FOREVER), before_step: NO_STEP }
    }

    fn lies_ahead_of(self, player: &Player) -> bool {
        match self {
            Goal::At { moment, before_step } => {
                player.now() <= moment && player.played().len() <= before_step
            }
            Goal::End => !is_told(player),
        }
    }
}

impl From<Moment> for Goal {
    fn from(moment: Moment) -> Goal {
        match moment {
            Moment::At(moment) => Goal::at(moment),
            Moment::End => Goal::End,
        }
    }
}

/// A seek that is not done.
#[derive(Clone, Copy)]
struct Seek {
    goal: Goal,
    work_left: u64,
}

/// A shared scenario, until the story's end can be compared with its digest.
struct Unverified {
    scenario: Scenario,
    variant: Option<String>,
}

pub struct Run {
    head: Player,
    /// `None` while the head is the present.
    behind: Option<Player>,
    /// Oldest first. The first is from before anything ran.
    checkpoints: Vec<Player>,
    default_wait: Millis,
    seek: Option<Seek>,
    seek_budget: u64,
    unverified: Option<Unverified>,
    pub changed_outcome: Option<String>,
    pub record: Record,
    pub stopped: Option<&'static str>,
}

fn is_told(player: &Player) -> bool {
    let has_waited_long =
        |last: &Played| last.ended.is_none() && player.now() >= last.started + PATIENCE;
    player.has_ended() || player.played().last().is_some_and(|last| has_waited_long(last))
}

/// Roughly how many things a clone copies.
fn weight(player: &Player) -> usize {
    let cluster = player.world().cluster();
    let logs = player.world().logs();
    let census = cluster.census();
    let entries = logs.decisions.iter().len() + logs.events.iter().len();
    1 + cluster.node_count() + census.live() + census.failed + census.succeeded + entries
}

impl Run {
    pub fn new(scenario: &Scenario, variant: Option<&str>) -> Result<Run, Problem> {
        let head = Player::new(scenario, variant)?;
        let mut unverified = None;
        if scenario.made_with.is_some() {
            let variant = variant.map(Into::into);
            unverified = Some(Unverified { scenario: scenario.clone(), variant });
        }
        Ok(Run {
            checkpoints: vec![head.clone()],
            head,
            behind: None,
            default_wait: scenario.default_wait(),
            seek: None,
            seek_budget: work_budget(scenario),
            unverified,
            changed_outcome: None,
            record: Record::default(),
            stopped: None,
        })
    }

    pub fn present(&self) -> &Player {
        self.behind.as_ref().unwrap_or(&self.head)
    }

    pub fn head(&self) -> &Player {
        &self.head
    }

    pub fn now(&self) -> Millis {
        self.present().now()
    }

    /// When each step starts, and then when the story ends. Commands still to come are supposed
    /// to take no time.
    pub fn schedule(&self) -> Vec<Millis> {
        let played = self.head.played();
        let mut times: Vec<Millis> = played.iter().map(|step| step.started).collect();
        let patience_ends = played.last().map_or(0, |last| last.started + PATIENCE);
        let mut next = self.head.next_step_at().unwrap_or(self.head.now().min(patience_ends));
        for step in self.head.script().steps.iter().skip(played.len()) {
            times.push(next);
            next = (next + step.wait.unwrap_or(self.default_wait)).min(FOREVER);
        }
        times.push(next);
        times
    }

    pub fn story_end(&self) -> Millis {
        self.schedule().pop().unwrap_or(0)
    }

    /// Starts a seek. [`Run::work`] carries it out.
    pub fn seek(&mut self, goal: Goal) {
        self.seek = Some(Seek { goal, work_left: self.seek_budget });
        self.stopped = None;
    }

    /// How far, in percent, a seek has come.
    pub fn seeking(&self) -> Option<u8> {
        let until = match self.seek?.goal {
            Goal::At { moment, .. } => moment,
            Goal::End => self.story_end(),
        };
        Some((self.now() * 100 / until.max(1)).clamp(0, 99) as u8)
    }

    /// Does one slice of a seek.
    pub fn work(&mut self) {
        let Some(Seek { goal, work_left }) = self.seek.take() else { return };
        if self.approach(goal) != Halt::OutOfBudget {
            return;
        }
        match work_left.checked_sub(STRIDE) {
            Some(work_left) => self.seek = Some(Seek { goal, work_left }),
            None => self.stopped = Some(OUT_OF_BUDGET),
        }
    }

    /// Moves the present towards a goal by one slice of work.
    pub fn approach(&mut self, goal: Goal) -> Halt {
        let goal = if goal == Goal::End && is_told(&self.head) {
            Goal::at(self.story_end())
        } else {
            goal
        };
        let halt = match goal {
            Goal::At { moment, before_step } if !goal.lies_ahead_of(&self.head) => {
                self.present_before(goal).advance_before(before_step, moment, STRIDE)
            }
            _ => {
                self.behind = None;
                self.advance_head(goal, STRIDE)
            }
        };
        self.stopped = (halt == Halt::OutOfTime).then_some(OUT_OF_TIME);
        halt
    }

    /// Puts the present at the nearest place from which a goal behind the head can be reached.
    fn present_before(&mut self, goal: Goal) -> &mut Player {
        let behind = self.behind.take();
        let checkpoint = self.checkpoint_before(goal);
        let present = match behind {
            Some(present) if goal.lies_ahead_of(&present) && present.now() >= checkpoint.now() => {
                present
            }
            _ => checkpoint.clone(),
        };
        self.behind.insert(present)
    }

    pub fn checkpoint_before(&self, goal: Goal) -> &Player {
        let mut latest_first = self.checkpoints.iter().rev();
        latest_first
            .find(|checkpoint| goal.lies_ahead_of(checkpoint))
            .unwrap_or(&self.checkpoints[0])
    }

    /// Plays a little of the story ahead of the present, where that is cheap.
    pub fn look_ahead(&mut self) {
        let lead = self.head.world().work().saturating_sub(self.present().world().work());
        let is_cheap = lead < LOOKAHEAD && Record::is_small(self.head.world());
        if is_cheap && self.seek.is_none() && !is_told(&self.head) {
            self.behind.get_or_insert_with(|| self.head.clone());
            self.advance_head(Goal::End, STRIDE / 2);
        }
    }

    /// Stops at each sample for the charts, and at the story's end.
    fn advance_head(&mut self, goal: Goal, budget: u64) -> Halt {
        let mut allowed = self.head.world().work() + budget;
        loop {
            let (until, step) = match goal {
                Goal::At { moment, before_step } => (moment, before_step),
                Goal::End if is_told(&self.head) => return Halt::Reached,
                Goal::End => (FOREVER, NO_STEP),
            };
            let turn = if self.head.has_ended() { None } else { self.head.next_step_at() };
            let pause = self.record.next_sample().min(turn.unwrap_or(FOREVER));
            let stop = until.min(pause.max(self.head.now()));
            let left = allowed.saturating_sub(self.head.world().work());
            let halt = if left == 0 {
                Halt::OutOfBudget
            } else {
                self.head.advance_before(step, stop, left)
            };
            self.keep_checkpoint();
            if halt != Halt::Reached {
                return halt;
            }
            if self.head.has_ended()
                && let Some(Unverified { scenario, variant }) = self.unverified.take()
            {
                self.changed_outcome = scenario.outcome_change(&self.head, variant.as_deref());
            }
            allowed = allowed.saturating_sub(self.record.sample(self.head.world()));
            let is_held = self.head.played().len() == step && turn == Some(self.head.now());
            if self.head.now() >= until || is_held {
                return Halt::Reached;
            }
        }
    }

    fn checkpoint_room(&self) -> usize {
        (CHECKPOINT_ROOM / weight(&self.head)).clamp(3, MOST_CHECKPOINTS)
    }

    fn keep_checkpoint(&mut self) {
        let work = self.head.world().work();
        let since = self.checkpoints.last().map_or(0, |last| last.world().work());
        let even_share = work / (2 * self.checkpoint_room() as u64);
        if work >= since + even_share.max(STRIDE / 2).max(20 * weight(&self.head) as u64) {
            self.checkpoints.push(self.head.clone());
            self.thin_checkpoints();
        }
    }

    /// Drops those whose neighbours are closest to each other.
    fn thin_checkpoints(&mut self) {
        while self.checkpoints.len() > self.checkpoint_room() {
            let work = |index: usize| self.checkpoints[index].world().work();
            let inner = 1..self.checkpoints.len() - 1;
            let closest = inner.min_by_key(|index| work(index + 1).saturating_sub(work(index - 1)));
            self.checkpoints.remove(closest.unwrap_or(1));
        }
    }

    /// Changes the script and keeps all that still holds. `edited` already plays the new script.
    pub fn rescript(&mut self, script: &Script, edited: Option<Player>) {
        let shared = shared_steps(self.head.script(), script, self.default_wait);
        let mut players = std::mem::take(&mut self.checkpoints);
        players.extend(self.behind.take());
        let is_edited = edited.is_some();
        players.push(match edited {
            Some(edited) => std::mem::replace(&mut self.head, edited),
            None => self.head.clone(),
        });
        players.retain_mut(|player| {
            player.set_script(script.clone());
            let is_overdue = player.next_step_at().is_some_and(|due| due < player.now());
            let started = player.played().len();
            started < shared || (started == shared && (!is_overdue || shared == script.steps.len()))
        });
        players.order_by_key(|player| (player.now(), player.world().work()));
        players.dedup_by_key(|player| (player.now(), player.world().work()));
        if !is_edited {
            self.head = players[players.len() - 1].clone();
        }
        players.retain(|player| player.now() <= self.head.now());
        self.checkpoints = players;
        self.thin_checkpoints();
        self.record.forget_from(self.head.now());
        self.seek = None;
        self.unverified = None;
        self.changed_outcome = None;
    }
}

/// How many steps run alike, and at the same moments, in both scripts.
fn shared_steps(old: &Script, new: &Script, default_wait: Millis) -> usize {
    let wait_before = |script: &Script, index: usize| match index.checked_sub(1) {
        Some(previous) => script.steps[previous].wait.unwrap_or(default_wait),
        None => script.initial_wait,
    };
    let mut shared = 0;
    for (was, is) in old.steps.iter().zip(&new.steps) {
        let ends_alike =
            was.interrupt_after == is.interrupt_after && was.background == is.background;
        let runs_alike = was.run == is.run && was.stdin == is.stdin && ends_alike;
        if !runs_alike || wait_before(old, shared) != wait_before(new, shared) {
            break;
        }
        shared += 1;
    }
    shared
}
