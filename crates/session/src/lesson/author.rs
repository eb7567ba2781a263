//! Writing a lesson in the page.
//!
//! The scenario's `view.author` says that it is being written, and which of its steps are the
//! lesson's own. Those after them are the author's attempt at a solution.

use podyard_explain::words::counted;
use podyard_model::limits::SIMULATED_TIME;
use podyard_model::obj;
use podyard_scenario::authoring::{solution_from, start_from};
use podyard_scenario::{Goal, Scenario, Script};
use podyard_view::{Action, Authoring, Block, Document, FormId, Request, Span, Tone};

use super::{Course, checklist_row, solution_steps, trials};
use crate::Refusal;
use crate::desk::Desk;
use crate::doc::{ROWS, callout, edit, hint, request, titled};
use crate::edits::script_of;
use crate::run;

/// The scenario as a learner gets it.
pub fn without_attempt(scenario: &Scenario) -> Scenario {
    let mut lesson = scenario.clone();
    let start = lesson.view.remove("author");
    let (Some(count), Ok(mut script)) = (start["steps"].as_usize(), script_of(scenario, None))
    else {
        return lesson;
    };
    script.steps.truncate(count);
    // The pause before the attempt's first step was written there.
    let wait = start["wait"].int().unwrap_or(0).clamp(0, SIMULATED_TIME);
    match script.steps.last_mut() {
        Some(last) => last.wait = Some(wait),
        None => script.initial_wait = wait,
    }
    lesson.set_script(None, script);
    lesson.own_steps = None;
    lesson
}

/// Marks all the steps so far as the lesson's own.
fn with_start_marked(mut scenario: Scenario) -> Result<Scenario, Refusal> {
    let Script { initial_wait, steps } = script_of(&scenario, None)?;
    let wait = steps.last().map_or(initial_wait, |it| it.wait.unwrap_or(scenario.default_wait()));
    scenario.own_steps = Some(steps.len());
    scenario.view.set("author", obj! {"steps" => steps.len() as i64, "wait" => wait});
    Ok(scenario)
}

fn button(label: &str, step: Authoring) -> Action {
    request(label, Request::Author(step))
}

fn stage(title: &str, is_done: bool, body: Document) -> Block {
    callout(if is_done { Tone::Good } else { Tone::Plain }, title, body)
}

impl Desk {
    pub fn is_authoring(&self) -> bool {
        self.draft.scenario.view.has("author")
    }

    pub fn has_start(&self) -> bool {
        self.draft.scenario.view["author"].has("steps")
    }

    pub fn author(&mut self, step: Authoring) -> Result<String, Refusal> {
        let mut scenario = self.draft.scenario.clone();
        let change = match step {
            Authoring::Begin if self.is_authoring() => return Err("You are writing it.".into()),
            Authoring::Begin if scenario.is_lesson() => {
                let lesson = self.course.as_given(&scenario).resolved(None)?;
                scenario = with_start_marked(lesson)?;
                "You are writing this lesson."
            }
            Authoring::Begin => {
                scenario.view.set("author", obj! {"began" => true});
                "Set up the cluster that the learner starts with."
            }
            Authoring::MakeStart => {
                let Scenario { objects, release, initial_wait, steps, .. } =
                    start_from(self.run.present());
                let flat = scenario.resolved(self.draft.variant.as_deref())?;
                let start =
                    Scenario { objects, release, initial_wait, steps, expect: Vec::new(), ..flat };
                scenario = with_start_marked(Scenario { made_with: None, ..start })?;
                "This is now the lesson's start."
            }
            Authoring::RemoveGoal(place) if place < scenario.goal.len() => {
                scenario.goal.remove(place);
                "Removed the goal."
            }
            Authoring::RemoveGoal(_) => return Err("There is no such goal.".into()),
            Authoring::SaveSolution => {
                scenario = self.with_solution()?;
                "Saved the solution, and went back to the start."
            }
            Authoring::Finish => {
                scenario = without_attempt(&scenario);
                "This is the lesson as a learner gets it. Share gives its link."
            }
        };
        let change = self.revise_lesson(scenario, change)?;
        if step == Authoring::SaveSolution {
            self.review()?;
        }
        Ok(change)
    }

    /// It is played anew, since a goal may have to hold from the start.
    pub fn revise_lesson(&mut self, scenario: Scenario, change: &str) -> Result<String, Refusal> {
        let course = Course::without_lessons(&without_attempt(&scenario));
        let goal = if scenario.steps == self.draft.scenario.steps {
            self.same_place()
        } else {
            run::Goal::End
        };
        let change = self.set_up(scenario, self.draft.variant.clone(), goal, change.into())?;
        self.course = course;
        Ok(change)
    }

    pub fn review(&mut self) -> Result<(), Refusal> {
        let scenario = &self.draft.scenario;
        if self.is_authoring() {
            self.course = Course::without_lessons(&without_attempt(scenario));
        }
        self.course.review(scenario)
    }

    fn with_solution(&self) -> Result<Scenario, Refusal> {
        let mut lesson = without_attempt(&self.draft.scenario);
        let steps = self.draft.script()?.steps;
        let attempt = steps.get(lesson.steps.len()..).unwrap_or_default();
        if attempt.is_empty() || !lesson.is_lesson() {
            return Err("Add a goal and solve the lesson first, as a learner would.".into());
        }
        lesson.solution = solution_from(&lesson, attempt)
            .ok_or("These steps do not meet the goal, so they were not saved as the solution.")?;
        with_start_marked(lesson)
    }

    pub(super) fn authors_desk(&self, goal: Goal) -> Document {
        let make_start = Block::Actions(vec![button("Make this the start", Authoring::MakeStart)]);
        if !self.has_start() {
            let how = hint("Add and change objects until the cluster has the trouble to solve.");
            let stop = Block::Actions(vec![button("Stop writing", Authoring::Finish)]);
            return vec![stage("1. The start", false, vec![how, make_start]), stop];
        }
        let lesson = &self.draft.scenario;
        let words = vec![
            hint(counted(lesson.hints.len(), "hint")),
            Block::Actions(vec![edit("Write the task and hints", FormId::Lesson)]),
        ];
        vec![
            stage("1. The start", true, vec![make_start]),
            stage("2. Goals", lesson.is_lesson(), goals(goal)),
            stage("3. Task and hints", !lesson.hints.is_empty(), words),
            self.solution_stage(),
            Block::Actions(vec![button("Finish", Authoring::Finish)]),
        ]
    }

    fn solution_stage(&self) -> Block {
        let lesson = &self.draft.scenario;
        let mut body = solution_steps(lesson);
        let mut buttons = vec![button("Save as solution", Authoring::SaveSolution)];
        if lesson.solution.is_empty() {
            body.push(hint("Solve it as a learner would. Your pauses are not kept."));
        } else {
            buttons.push(request("Check this lesson", Request::ReviewLesson));
        }
        body.extend([Block::Actions(buttons), trials(&self.course.trials)]);
        let is_sound = self.course.trials.iter().all(|trial| trial.holds);
        stage("4. The solution", !lesson.solution.is_empty() && is_sound, body)
    }
}

fn goals(goal: Goal) -> Document {
    let mut rows = Vec::new();
    for (place, check) in goal.checks.into_iter().enumerate().take(ROWS) {
        let (text, mut state) = checklist_row(check);
        let remove = button("×", Authoring::RemoveGoal(place));
        state.push(Span::Button(titled(remove, format!("Remove goal {}", place + 1))));
        rows.push((text, state));
    }
    vec![Block::Rows(rows), hint("Select a workload, a node or another object, and add a goal.")]
}
