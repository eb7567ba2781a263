//! Changes to the scenario, and taking them back.

use podyard_explain::words::counted;
use podyard_scenario::{Manuscript, Player, Scenario, Script, Variant};

use crate::Refusal;
use crate::asides::Asides;
use crate::desk::{Desk, Draft, Snapshot, recorded_messages};
use crate::run::{Goal, Run};
use crate::text::{missing_steps, steps_lacking};

const UNDO_DEPTH: usize = 200;

pub fn script_of(scenario: &Scenario, variant: Option<&str>) -> Result<Script, Refusal> {
    let variant = scenario.variant(variant)?;
    let initial_wait = variant.and_then(|variant| variant.initial_wait).or(scenario.initial_wait);
    let steps = variant.and_then(|variant| variant.steps.as_ref()).unwrap_or(&scenario.steps);
    Ok(Script {
        initial_wait: initial_wait.unwrap_or(scenario.default_wait()),
        steps: steps.clone(),
    })
}

impl Draft {
    pub fn script(&self) -> Result<Script, Refusal> {
        script_of(&self.scenario, self.variant.as_deref())
    }

    /// With the changes written into its text.
    pub fn revised(&self, scenario: Scenario) -> Draft {
        Draft {
            manuscript: self.manuscript.revised(&self.scenario, &scenario),
            scenario,
            variant: self.variant.clone(),
            setup: self.setup,
        }
    }
}

impl Desk {
    /// Puts another draft in place, or fails and changes nothing. Returns the one that was there.
    pub fn adopt(&mut self, draft: Draft, edited: Option<Player>) -> Result<Draft, Refusal> {
        let is_same_setup = draft.setup == self.draft.setup;
        if is_same_setup && draft.variant == self.draft.variant {
            self.run.rescript(&draft.script()?, edited);
        } else {
            self.run = Run::new(&draft.scenario, draft.variant.as_deref())?;
            self.recorded = recorded_messages(&draft.scenario);
            self.asides = Asides::default();
        }
        if let Some(rival) = &mut self.rival {
            rival.tracing = None;
        }
        self.rival.take_if(|rival| !is_same_setup || draft.variant.as_ref() == Some(&rival.name));
        self.recall = None;
        self.job = None;
        self.held_step = None;
        self.is_unsaved = true;
        Ok(std::mem::replace(&mut self.draft, draft))
    }

    pub fn commit(
        &mut self,
        mut draft: Draft,
        edited: Option<Player>,
        goal: Goal,
        change: String,
    ) -> Result<String, Refusal> {
        let at = self.run.now();
        if !draft.scenario.losses.is_empty() || draft.manuscript.story_has_losses() {
            // A new step may bring one, and moves the lines of the others.
            draft.scenario.losses = Scenario::parse(&draft.manuscript.text())?.losses;
        }
        self.asides.forget_future(self.run.present());
        let draft = self.adopt(draft, edited)?;
        self.undo.drain(..self.undo.len().saturating_sub(UNDO_DEPTH));
        self.undo.push(Snapshot { draft, at, change: change.clone(), dropped_steps: 0 });
        self.redo.clear();
        self.go_to(goal);
        Ok(change)
    }

    /// Commits a scenario that must be played from its start. A variant that it lacks gives way to
    /// its first.
    pub fn set_up(
        &mut self,
        scenario: Scenario,
        variant: Option<String>,
        goal: Goal,
        change: String,
    ) -> Result<String, Refusal> {
        let draft = Draft { variant, ..self.draft.revised(scenario) };
        self.start_over(draft, goal, change)
    }

    /// Commits a scenario that comes with a text of its own.
    pub fn replace(
        &mut self,
        scenario: Scenario,
        manuscript: Manuscript,
        goal: Goal,
        change: String,
    ) -> Result<String, Refusal> {
        let dropped = steps_lacking(&self.draft.scenario, &scenario);
        self.start_over(Draft { scenario, manuscript, ..self.draft.clone() }, goal, change)?;
        Ok(self.own_up_to(dropped, "step"))
    }

    fn start_over(&mut self, draft: Draft, goal: Goal, change: String) -> Result<String, Refusal> {
        let scenario = &draft.scenario;
        let found = scenario.variant(draft.variant.as_deref()).unwrap_or(scenario.variants.first());
        let variant = found.map(|variant| variant.name.clone());
        self.setups += 1;
        self.commit(Draft { variant, setup: self.setups, ..draft }, None, goal, change)
    }

    /// Adds to the change just made how many steps it dropped, and returns its words.
    pub fn own_up_to(&mut self, dropped: usize, noun: &str) -> String {
        let Some(last) = self.undo.last_mut() else { return String::new() };
        if dropped > 0 {
            last.dropped_steps = dropped;
            last.change += &format!(" (in place of {})", counted(dropped, noun));
        }
        last.change.clone()
    }

    pub fn commit_script(
        &mut self,
        script: Script,
        edited: Option<Player>,
        goal: Goal,
        change: String,
    ) -> Result<String, Refusal> {
        let mut scenario = self.draft.scenario.clone();
        scenario.set_script(self.draft.variant.as_deref(), script);
        if scenario.is_lesson() {
            scenario.own_steps.get_or_insert(self.course.given().steps.len());
        }
        self.commit(self.draft.revised(scenario), edited, goal, change)
    }

    pub fn undo(&mut self) -> Result<String, Refusal> {
        let snapshot = self.undo.pop().ok_or("There is nothing to undo.")?;
        let undone = self.restore(snapshot)?;
        let text = format!("Undone: {}", undone.change);
        self.redo.push(undone);
        Ok(text)
    }

    pub fn redo(&mut self) -> Result<String, Refusal> {
        let snapshot = self.redo.pop().ok_or("There is nothing to redo.")?;
        let redone = self.restore(snapshot)?;
        let text = format!("Redone: {}", redone.change);
        self.undo.push(redone);
        Ok(text)
    }

    fn restore(&mut self, snapshot: Snapshot) -> Result<Snapshot, Refusal> {
        let left_at = self.run.now();
        let draft = self.adopt(snapshot.draft, None)?;
        self.go_to(Goal::at(snapshot.at));
        Ok(Snapshot { draft, at: left_at, ..snapshot })
    }

    /// The fork starts as a copy of the present variant, and takes the edits from here on.
    pub fn fork(&mut self) -> Result<String, Refusal> {
        let mut scenario = self.draft.scenario.clone();
        let script = self.draft.script()?;
        let source = scenario.variant(self.draft.variant.as_deref())?.cloned().unwrap_or_default();
        if scenario.variants.is_empty() {
            scenario.variants.push(Variant { name: "original".into(), ..Variant::default() });
        }
        let name = free_variant_name(&scenario, "what-if");
        scenario.variants.push(Variant {
            name: name.clone(),
            description: String::new(),
            ..source
        });
        scenario.set_script(Some(&name), script);
        let change = format!("Forked into {name}. Change something, then compare.");
        self.set_up(scenario, Some(name), Goal::at(self.run.now()), change)
    }

    pub fn solve(&mut self) -> Result<String, Refusal> {
        let script = self.course.solution(&self.draft.scenario);
        let dropped = missing_steps(&self.draft.script()?.steps, &script.steps);
        self.commit_script(script, None, Goal::End, "Ran the solution.".into())?;
        Ok(self.own_up_to(dropped, "step"))
    }
}

pub fn free_variant_name(scenario: &Scenario, stem: &str) -> String {
    let mut name = stem.to_owned();
    let mut number = 1;
    while scenario.variant(Some(&name)).is_ok() {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}
