//! Plays one variant of a scenario: the world, the shell and the place in the story.

use std::sync::{Arc, OnceLock};

use podyard_engine::{Progress, World};
use podyard_kubectl::{Output, Shell, Status};
use podyard_model::clock::FOREVER;
use podyard_model::{Millis, limits};

use crate::chronicle::Chronicle;
use crate::expect::Vigil;
use crate::load::Remark;
use crate::{Check, Episode, Expectation, Problem, Scenario, Script, Step, load};

/// A step that has started.
#[derive(Clone, Debug)]
pub struct Played {
    pub run: String,
    pub started: Millis,
    /// `None` while the command runs. The output is empty until then.
    pub ended: Option<Millis>,
    pub output: Output,
}

/// Why a call that moves the clock returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    Reached,
    /// Calling again goes on, and the outcome is the same however a run is cut.
    OutOfBudget,
    /// The clock is at the limit of simulated time.
    OutOfTime,
}

/// A step's command that has not ended.
#[derive(Clone)]
struct Running {
    step: usize,
    /// When it wants to look at the cluster again.
    resume_at: Millis,
    /// Once a later step has started, it goes on in a shell of its own.
    subshell: Option<Shell>,
}

/// A clone is a checkpoint: it shares nearly everything with the original.
#[derive(Clone)]
pub struct Player {
    /// The variant that is played, as it was at the start.
    source: Arc<Scenario>,
    world: World,
    shell: Shell,
    script: Arc<Script>,
    default_wait: Millis,
    played: Vec<Arc<Played>>,
    /// Oldest first.
    running: Vec<Running>,
    /// How many steps have had their expectations checked.
    checked: usize,
    has_started: bool,
    has_ended: bool,
    expect: Arc<[Expectation]>,
    checks: Vec<Arc<Check>>,
    vigil: Vigil,
    /// A trial, of which only the end is read, keeps none.
    chronicle: Option<Chronicle>,
    load_notices: Arc<LoadNotices>,
}

/// Finding a line reads the file again, which a replay that shows no notice should not pay for.
struct LoadNotices {
    from_reading: Vec<Problem>,
    from_building: Vec<Remark>,
    located: OnceLock<Vec<Problem>>,
}

impl Player {
    /// At second 0, before anything has run. `None` is the first variant.
    pub fn new(scenario: &Scenario, variant: Option<&str>) -> Result<Player, Problem> {
        let flat = scenario.resolved(variant)?;
        let (world, notices) = load::build_world(&flat)?;
        Ok(Player {
            source: Arc::new(flat.clone()),
            world,
            vigil: Vigil::over(&flat),
            chronicle: Some(Chronicle::default()),
            script: Arc::new(flat.script()),
            default_wait: flat.default_wait(),
            shell: Shell::new(flat.files),
            played: Vec::new(),
            running: Vec::new(),
            checked: 0,
            has_started: false,
            has_ended: false,
            expect: flat.expect.into(),
            checks: Vec::new(),
            load_notices: Arc::new(LoadNotices {
                from_reading: [flat.losses, flat.notices].concat(),
                from_building: notices,
                located: OnceLock::new(),
            }),
        })
    }

    /// A scenario without variants that plays as this player has, and will.
    pub(crate) fn as_scenario(&self) -> Scenario {
        Scenario {
            initial_wait: Some(self.script.initial_wait),
            steps: self.script.steps.clone(),
            expect: self.expect.to_vec(),
            ..Scenario::clone(&self.source)
        }
    }

    pub(crate) fn source(&self) -> &Scenario {
        &self.source
    }

    pub(crate) fn vigil(&self) -> &Vigil {
        &self.vigil
    }

    pub(crate) fn has_started(&self) -> bool {
        self.has_started
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// For [`World::watch_pod`]. Any other change would not replay: make it a step.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    pub fn shell(&self) -> &Shell {
        &self.shell
    }

    pub fn now(&self) -> Millis {
        self.world.now()
    }

    pub fn script(&self) -> &Script {
        &self.script
    }

    /// The steps that have started, in the script's order.
    pub fn played(&self) -> &[Arc<Played>] {
        &self.played
    }

    pub(crate) fn last_output(&self) -> Option<&Output> {
        self.played.last().map(|last| &last.output)
    }

    /// The expectations that have been checked so far.
    pub fn checks(&self) -> &[Arc<Check>] {
        &self.checks
    }

    /// The troubles that came and went, oldest first.
    pub fn passed_troubles(&self) -> Vec<Episode> {
        self.chronicle.as_ref().map_or(Vec::new(), |chronicle| chronicle.passed(&self.world))
    }

    /// Spares the looking that [`Player::passed_troubles`] needs.
    pub fn for_trial(self) -> Player {
        Player { chronicle: None, ..self }
    }

    /// What was ignored or assumed, while loading and since.
    pub fn notices(&self) -> Vec<Problem> {
        let later = self.world.logs().notices().map(Problem::new);
        let LoadNotices { from_reading, from_building, located } = &*self.load_notices;
        from_reading
            .iter()
            .chain(located.get_or_init(|| load::locate(from_building)))
            .cloned()
            .chain(later)
            .collect()
    }

    /// Whether the last step and its wait have passed.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The steps whose commands have not ended, oldest first.
    pub fn running_steps(&self) -> impl Iterator<Item = usize> {
        self.running.iter().map(|running| running.step)
    }

    /// What the step's command has printed so far, if it still runs.
    pub fn printed_by(&self, step: usize) -> Option<Output> {
        let running = self.running.iter().find(|running| running.step == step)?;
        Some(running.subshell.as_ref().unwrap_or(&self.shell).printed())
    }

    /// When the next step starts or, after the last, the story ends. `None` while that waits for
    /// a command.
    pub fn next_step_at(&self) -> Option<Millis> {
        let Some(last) = self.played.last() else { return Some(self.script.initial_wait) };
        let Some(step) = self.current_step() else { return Some(last.ended? + self.default_wait) };
        Some(wait_starts(step, last)? + step.wait.unwrap_or(self.default_wait))
    }

    fn current_step(&self) -> Option<&Step> {
        self.script.steps.get(self.played.len().checked_sub(1)?)
    }

    /// Does all that is due up to and including `until`, steps too. The clock may pass the
    /// story's end. `budget` is in the units of [`World::work`].
    pub fn advance(&mut self, until: Millis, budget: u64) -> Halt {
        self.play(Some(until), usize::MAX, budget)
    }

    /// As `advance`, but stops at the moment of the step with this index, before running it.
    pub fn advance_before(&mut self, step: usize, until: Millis, budget: u64) -> Halt {
        self.play(Some(until), step, budget)
    }

    /// Plays to the story's end.
    pub fn finish(&mut self, budget: u64) -> Halt {
        self.play(None, usize::MAX, budget)
    }

    fn play(&mut self, until: Option<Millis>, held_step: usize, budget: u64) -> Halt {
        self.has_started = true;
        let allowed = self.world.work().saturating_add(budget);
        loop {
            if self.has_ended && until.is_none() {
                return Halt::Reached;
            }
            let story_due =
                if self.has_ended { FOREVER } else { self.next_step_at().unwrap_or(FOREVER) };
            // At one moment, the commands that run have their turns before the story's.
            let turn = self.next_turn().filter(|(at, _)| *at <= story_due);
            let due = turn.map_or(story_due, |(at, _)| at);
            let wanted = until.unwrap_or(FOREVER).min(due);
            let left = allowed.saturating_sub(self.world.work());
            let moment = wanted.min(limits::SIMULATED_TIME);
            if self.advance_world(moment, allowed) == Progress::OutOfBudget {
                return Halt::OutOfBudget;
            }
            if wanted > limits::SIMULATED_TIME {
                return Halt::OutOfTime;
            }
            let is_held = turn.is_none()
                && self.played.len() == held_step
                && held_step < self.script.steps.len();
            if wanted < due || is_held {
                return Halt::Reached;
            }
            if left == 0 {
                return Halt::OutOfBudget;
            }
            self.world.charge(ACT_WORK);
            match turn {
                Some((_, place)) => self.give_turn(place),
                None => self.go_on_with_story(),
            }
            self.keep_vigil();
        }
    }

    /// While anything is watched, it stops at each moment in which something happens.
    fn advance_world(&mut self, until: Millis, allowed: u64) -> Progress {
        loop {
            let left = allowed.saturating_sub(self.world.work());
            let is_watched = self.vigil.watched() > 0 || self.chronicle.is_some();
            let due = if is_watched { self.world.next_due() } else { None };
            let Some(moment) = due.filter(|due| *due <= until) else {
                return self.world.advance(until, left);
            };
            if self.world.advance(moment, left) == Progress::OutOfBudget {
                return Progress::OutOfBudget;
            }
            self.keep_vigil();
            if let Some(chronicle) = &mut self.chronicle {
                chronicle.follow(&self.world);
            }
        }
    }

    fn keep_vigil(&mut self) {
        let looks = self.vigil.watched() * self.world.cluster().census().live();
        self.world.charge(looks * CHECK_WORK_PER_POD);
        self.vigil.look(&self.world, self.played.len());
    }

    /// When a running command is next resumed or interrupted, and its place among them.
    fn next_turn(&self) -> Option<(Millis, usize)> {
        let due = |running: &Running| running.resume_at.min(self.interrupt_at(running.step));
        self.running.iter().map(due).zip(0..).min()
    }

    fn interrupt_at(&self, step: usize) -> Millis {
        let after = self.script.steps.get(step).and_then(|step| step.interrupt_after);
        after.map_or(FOREVER, |after| self.played[step].started + after)
    }

    fn give_turn(&mut self, place: usize) {
        let running = &mut self.running[place];
        let shell = running.subshell.as_mut().unwrap_or(&mut self.shell);
        let status = if running.resume_at <= self.world.now() {
            shell.resume(&mut self.world)
        } else {
            Status::Done(shell.interrupt())
        };
        match status {
            Status::Running { until } => running.resume_at = until,
            Status::Done(output) => {
                let step = self.running.remove(place).step;
                self.record_end(step, output);
            }
        }
    }

    fn go_on_with_story(&mut self) {
        self.world.note_set_up();
        self.check_step();
        match self.script.steps.get(self.played.len()).cloned() {
            Some(step) => self.start(step),
            None => self.end(),
        }
    }

    fn start(&mut self, Step { run, stdin, .. }: Step) {
        if let Some(earlier) = self.running.last_mut() {
            earlier.subshell.get_or_insert_with(|| self.shell.clone());
        }
        let step = self.played.len();
        let started = self.world.now();
        let status = self.shell.start(&mut self.world, &run, stdin.as_deref().unwrap_or(""));
        self.played.push(Arc::new(Played { run, started, ended: None, output: Output::default() }));
        match status {
            Status::Running { until } => {
                self.running.push(Running { step, resume_at: until, subshell: None });
            }
            Status::Done(output) => self.record_end(step, output),
        }
    }

    fn record_end(&mut self, step: usize, mut output: Output) {
        if output.edit.is_some() {
            output.warn(NO_EDITOR);
        }
        self.world.charge((output.stdout.len() + output.stderr.len()) / OUTPUT_BYTES_PER_WORK);
        if let Some(chronicle) = &mut self.chronicle {
            chronicle.follow_step(&self.world, output.exit_code);
        }
        let played = Arc::make_mut(&mut self.played[step]);
        played.ended = Some(self.world.now());
        played.output = output;
    }

    fn check_step(&mut self) {
        if self.checked < self.played.len() {
            self.checked = self.played.len();
            let expected = self.current_step().map(|step| step.expect.clone()).unwrap_or_default();
            self.record_checks(&expected, Some(self.played.len() - 1));
        }
    }

    fn end(&mut self) {
        self.has_ended = true;
        self.record_checks(&self.expect.clone(), None);
    }

    fn record_checks(&mut self, expectations: &[Expectation], step: Option<usize>) {
        for expectation in expectations {
            self.world.charge(self.world.cluster().census().live() * CHECK_WORK_PER_POD);
            self.checks.push(Arc::new(Check { step, ..expectation.check(self) }));
        }
    }

    /// Makes a step happen now, as an edit in the page does: drops the steps that have not
    /// started, interrupts a command that it would wait for, and records the time that has passed
    /// as a wait.
    /// The step runs at the next `advance`, and replaying [`Player::script`] gives the same run.
    pub fn push_step(&mut self, step: Step) -> Result<(), Problem> {
        if self.played.len() >= limits::STEPS {
            return Err(Problem::new(format!(
                "the story passes the limit of {} steps",
                limits::STEPS
            )));
        }
        let script = Arc::unwrap_or_clone(std::mem::take(&mut self.script));
        let mut script = self.ended_now(script);
        script.steps.push(step);
        self.set_script(script);
        Ok(())
    }

    /// Lets the commands that run go on beside the steps that are pushed from now on.
    pub fn leave_commands_running(&mut self) {
        let script = Arc::make_mut(&mut self.script);
        for running in &self.running {
            let step = &mut script.steps[running.step];
            step.background = true;
            step.interrupt_after = None;
        }
    }

    /// The script of a story that ends now.
    pub fn script_so_far(&self) -> Script {
        self.ended_now(Script::clone(&self.script))
    }

    fn ended_now(&self, mut script: Script) -> Script {
        let now = self.now();
        script.steps.truncate(self.played.len());
        match script.steps.last_mut().zip(self.played.last()) {
            Some((previous, played)) => {
                let since = wait_starts(previous, played);
                let wait = now - since.unwrap_or(now);
                if since.is_none() {
                    previous.interrupt_after = Some(now - played.started);
                }
                // They were written for the moment when the old wait would have ended.
                if wait != previous.wait.unwrap_or(self.default_wait) {
                    previous.expect.clear();
                }
                previous.wait = Some(wait);
            }
            None => script.initial_wait = now,
        }
        script
    }

    /// Gives a checkpoint an edited script, without the expectations for the story's end.
    /// It must agree with the old one on all that has happened so far.
    pub fn set_script(&mut self, script: Script) {
        self.script = Arc::new(script);
        self.has_ended = false;
        self.expect = Arc::default();
        self.checks.retain(|check| check.step.is_some());
    }
}

/// `None` while the story waits for the step's command.
fn wait_starts(step: &Step, played: &Played) -> Option<Millis> {
    if step.background { Some(played.started) } else { played.ended }
}

/// The page opens its editor only for a line that is typed, and does not keep that line as a step.
const NO_EDITOR: &str = "Edit cancelled, no changes made: a story has no editor. \
    Use kubectl patch, or type this command in the page's terminal.";
/// The work of starting or resuming a command, beside what the command charges itself.
const ACT_WORK: usize = 200;
const OUTPUT_BYTES_PER_WORK: usize = 1;
const CHECK_WORK_PER_POD: usize = 5;
