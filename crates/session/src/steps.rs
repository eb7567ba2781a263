//! Commands that join the story as steps, and the moving and removing of steps.

use podyard_explain::words::counted;
use podyard_kubectl::{is_unfinished, only_looks};
use podyard_model::Millis;
use podyard_model::text::shortened;
use podyard_scenario::{Player, SLICE, Script, Step, clean_command};
use podyard_view::{Answer, Command, StepChange, Subject};

use crate::Refusal;
use crate::asides::Aside;
use crate::desk::Desk;
use crate::doc::{command, reference, target};
use crate::run::Goal;

/// In characters, of the words that name a change.
const LONGEST_CHANGE: usize = 120;

impl Desk {
    /// Runs them now, beside any command that is running. If one fails, none is kept.
    pub fn run_commands(
        &mut self,
        commands: Vec<Command>,
        note: Option<String>,
    ) -> Result<String, Refusal> {
        self.run_on(self.undisturbed(), commands, note)
    }

    /// A fix was proven with the running command ended, and runs that again if it needs to.
    pub fn apply_fix(&mut self, commands: Vec<Command>) -> Result<String, Refusal> {
        self.run_on(self.run.present().clone(), commands, None)
    }

    pub fn scale(&mut self, workload: &Subject, by: i64) -> Result<Answer, Refusal> {
        let object = reference(workload).and_then(|id| self.world().cluster().object(&id));
        let object = object.ok_or_else(|| format!("{} no longer exists.", workload.name))?;
        let count = object.replicas().saturating_add(by).max(0);
        if count == object.replicas() {
            return Ok(Answer::Looked);
        }
        let line = format!("kubectl scale {} --replicas={count}", target(&object.id));
        Ok(Answer::Done(self.run_commands(vec![command(line)], None)?))
    }

    /// A copy of the present whose commands will outlast the next step.
    fn undisturbed(&self) -> Player {
        let mut copy = self.run.present().clone();
        copy.leave_commands_running();
        copy
    }

    fn run_on(
        &mut self,
        present: Player,
        commands: Vec<Command>,
        note: Option<String>,
    ) -> Result<String, Refusal> {
        let step = |Command { run, stdin }| Step {
            stdin,
            note: note.clone().unwrap_or_default(),
            ..Step::new(run)
        };
        let trial = with_steps(present, commands.into_iter().map(step).collect())?;
        let mut new = trial.played().iter().skip(self.run.present().played().len());
        if let Some(failed) = new.find(|played| played.output.exit_code != 0) {
            return Err(failed.output.stderr.trim().into());
        }
        let change = note.unwrap_or_else(|| self.what_came_of(&trial));
        self.keep(trial, &change)
    }

    fn what_came_of(&self, trial: &Player) -> String {
        let new = trial.played().get(self.run.present().played().len()..).unwrap_or_default();
        let Some(last) = new.last() else { return "Running.".into() };
        // A round prints its log, whose last line means little alone.
        if last.run == "deschedule" {
            let before = self.world().logs().evictions.total();
            let evicted = trial.world().logs().evictions.total() - before;
            return format!("The round evicted {}.", counted(evicted as usize, "pod"));
        }
        let last_line = new.iter().rev().find_map(|played| played.output.stdout.lines().last());
        last_line.unwrap_or(&last.run).into()
    }

    pub fn type_line(&mut self, line: &str) -> Result<Answer, Refusal> {
        let text = match self.asides.unfinished.take() {
            Some(earlier) => format!("{earlier}\n{line}"),
            None => line.into(),
        };
        if is_unfinished(&text) {
            self.asides.unfinished = Some(text);
            return Ok(Answer::Looked);
        }
        // An empty line ends one that ended in a backslash.
        let step = clean_command(text.strip_suffix("\\\n").unwrap_or(&text));
        if step.run.trim().is_empty() {
            return Err("Type a command, such as kubectl get pods -o wide.".into());
        }
        let line = step.run.clone();
        if only_looks(&line) {
            return Ok(self.set_aside(Aside::run(&line, self.run.present())));
        }
        let trial = with_steps(self.undisturbed(), vec![step])?;
        let output = trial.played().last().map(|played| played.output.clone()).unwrap_or_default();
        let is_refused = output.exit_code != 0 && output.stdout.is_empty();
        // A misspelt name is not worth the rest of the story.
        let would_drop_steps_for_nothing = is_refused && self.later_steps() > 0;
        if output.edit.is_some() || would_drop_steps_for_nothing {
            return Ok(self.set_aside(Aside::finished(&line, output, self.run.present())));
        }
        Ok(Answer::Done(self.keep(trial, &line)?))
    }

    /// The steps after it stay, and come that much sooner.
    pub fn interrupt(&mut self) -> Result<Answer, Refusal> {
        let mut trial = self.run.present().clone();
        if self.asides.unfinished.take().is_some() || self.asides.interrupt(&trial) {
            return Ok(Answer::Looked);
        }
        let Some(index) = trial.running_steps().last() else { return Ok(Answer::Looked) };
        let mut script = trial.script().clone();
        script.steps[index].interrupt_after = Some(trial.now() - trial.played()[index].started);
        for step in &mut script.steps[index..] {
            step.expect.clear();
        }
        trial.set_script(script.clone());
        trial.advance_before(trial.played().len(), trial.now(), SLICE);
        let goal = Goal::at(trial.now());
        let change = format!("Interrupted step {}.", index + 1);
        Ok(Answer::Done(self.commit_script(script, Some(trial), goal, change)?))
    }

    fn set_aside(&mut self, mut aside: Aside) -> Answer {
        if let Some(object) = aside.output.edit.take() {
            return Answer::Form(self.open_editor(object));
        }
        self.asides.push(aside, self.run.present());
        Answer::Looked
    }

    fn later_steps(&self) -> usize {
        self.run.present().script().steps.len() - self.run.present().played().len()
    }

    fn keep(&mut self, trial: Player, change: &str) -> Result<String, Refusal> {
        let dropped = self.later_steps();
        let goal = Goal::at(trial.now());
        let change = shortened(change, LONGEST_CHANGE);
        self.commit_script(trial.script().clone(), Some(trial), goal, change)?;
        Ok(self.own_up_to(dropped, "later step"))
    }

    pub fn change_step(&mut self, index: usize, change: StepChange) -> Result<String, Refusal> {
        let mut script = self.draft.script()?;
        let count = script.steps.len();
        let (verb, first_changed) = match change {
            StepChange::Remove if index < count => {
                remove_step(&mut script, index, self.draft.scenario.default_wait());
                ("Removed", index)
            }
            StepChange::Earlier if 0 < index && index < count => {
                swap_with_next(&mut script, index - 1);
                ("Moved up", index - 1)
            }
            StepChange::Later if index < count.saturating_sub(1) => {
                swap_with_next(&mut script, index);
                ("Moved down", index)
            }
            _ => return Err("There is no such step.".into()),
        };
        // A step's expectations are checked as the next one starts, so the one before is affected.
        for step in script.steps.iter_mut().skip(first_changed.saturating_sub(1)) {
            step.expect.clear();
        }
        let change = format!("{verb} step {}.", index + 1);
        self.commit_script(script, None, Goal::at(self.run.now()), change)
    }
}

/// The player once the steps have begun.
fn with_steps(mut trial: Player, steps: Vec<Step>) -> Result<Player, Refusal> {
    let mut steps = steps.into_iter();
    trial.push_step(steps.next().ok_or("Nothing was changed.")?)?;
    let mut script = trial.script().clone();
    for step in steps {
        if let Some(previous) = script.steps.last_mut() {
            previous.wait.get_or_insert(0);
        }
        script.steps.push(step);
    }
    trial.set_script(script);
    trial.advance(trial.now(), SLICE);
    Ok(trial)
}

/// Its wait goes to the step before, so that the others keep their moments.
fn remove_step(script: &mut Script, index: usize, default_wait: Millis) {
    let freed = script.steps.remove(index).wait.unwrap_or(default_wait);
    if index == 0 {
        script.initial_wait += freed;
    } else {
        let previous = &mut script.steps[index - 1];
        previous.wait = Some(previous.wait.unwrap_or(default_wait) + freed);
    }
}

/// Waits stay in their places, so that the others keep their moments.
fn swap_with_next(script: &mut Script, index: usize) {
    if let [first, second, ..] = &mut script.steps[index..] {
        std::mem::swap(first, second);
        std::mem::swap(&mut first.wait, &mut second.wait);
    }
}
