//! Lessons, the course that they are part of, and the writing of both.

mod author;
mod bundle;
mod course;
mod goals;

pub use bundle::bundle;
pub use course::Course;
pub use goals::Claim;
use podyard_scenario::{Check, Expectation, FixesShown, Goal, Scenario, Trial};
use podyard_view::{Authoring, Block, Document, Focus, Intent, Lesson, Line, Request, Tone};

pub use self::author::without_attempt;
use crate::desk::Desk;
use crate::doc::{ROWS, action, aside, badge, callout, folded, hint, para, quiet, request, spans};
use crate::{Refusal, markdown, run};

impl Desk {
    /// The goal as it stands now, and what helps to reach it.
    pub fn lesson(&self, focus: &Focus) -> (Option<Lesson>, Document) {
        let scenario = &self.draft.scenario;
        let player = self.run.present();
        let mut goal = Goal::check_after(scenario, player, self.asides.last_output(player));
        if self.is_authoring() {
            return (None, self.authors_desk(goal));
        }
        if !scenario.is_lesson() {
            return (None, Document::new());
        }
        if self.is_in_first_variant() && !self.has_own_steps() {
            goal.relapse = Some("The lesson's own steps were changed. Start again.".into());
        }
        let lesson = Lesson {
            name: self.course.progress_name(scenario),
            passed: goal.is_met(),
            is_own_work: self.course.is_own_work(),
            goals: goal.checks.len(),
            goals_met: goal.checks.iter().filter(|check| check.holds).count(),
            hints: hint_count(scenario),
        };
        let mut document = vec![checklist(goal, &self.course)];
        if !lesson.passed {
            document.extend(help(scenario, focus.hints_used));
        }
        if player.script().steps != self.course.given().steps {
            document.push(Block::Actions(vec![request("Start again", Request::StartAgain)]));
        }
        if self.course.is_empty() {
            let edit = request("Edit this lesson", Request::Author(Authoring::Begin));
            let check = request("Check this lesson", Request::ReviewLesson);
            let body = vec![Block::Actions(vec![check, edit]), trials(&self.course.trials)];
            document.push(aside("For the lesson's author", body));
        }
        (Some(lesson), document)
    }

    /// The lesson's own steps are known for its first variant only.
    fn is_in_first_variant(&self) -> bool {
        self.draft.variant.as_ref() == self.draft.scenario.variants.first().map(|it| &it.name)
    }

    fn has_own_steps(&self) -> bool {
        let mut steps = self.run.present().script().steps.iter();
        self.course.given().steps.iter().all(|own| steps.next().is_some_and(|it| it.run == own.run))
    }

    /// A learner's change comes after the lesson's own steps, which it would otherwise drop, and
    /// after the watch over what must hold throughout has begun.
    pub fn finish_setting_up(&mut self) {
        let lesson = &self.draft.scenario;
        let own = self.course.given().steps.len();
        let present = self.run.present();
        let is_watched = lesson.goal.iter().any(Expectation::is_throughout);
        let is_early = present.played().len() < own
            || (is_watched && present.played().len() == own && !present.has_ended());
        if lesson.is_lesson() && is_early && self.has_own_steps() {
            self.go_to_step(own);
        }
    }

    pub fn start_again(&mut self) -> Result<String, Refusal> {
        let script = self.course.given().clone();
        self.commit_script(script, None, run::Goal::End, "Went back to the lesson's start.".into())
    }

    /// A ready-made fix would pass most lessons in a click.
    pub fn withhold_fixes(&self, blocks: &mut Document, focus: &Focus) {
        let scenario = &self.draft.scenario;
        let why = match scenario.fixes {
            _ if !scenario.is_lesson() || self.is_authoring() => return,
            FixesShown::Never => "This lesson has no ready-made fixes.",
            _ if has_earned_answers(scenario, focus.hints_used) => return,
            _ => "Ready-made fixes show here once you have used the lesson's hints.",
        };
        for block in blocks {
            match block {
                Block::Fixes(..) => *block = hint(why),
                Block::Callout { body, .. } | Block::Details { body, .. } => {
                    self.withhold_fixes(body, focus);
                }
                _ => {}
            }
        }
    }
}

fn hint_count(lesson: &Scenario) -> usize {
    lesson.hints.len().min(ROWS)
}

fn has_earned_answers(lesson: &Scenario, hints_used: usize) -> bool {
    lesson.fixes == FixesShown::Always || hints_used >= hint_count(lesson)
}

/// The hints that were asked for, and then the next one's button, or the solution.
fn help(lesson: &Scenario, hints_used: usize) -> Document {
    let mut document = Document::new();
    let count = hint_count(lesson);
    for (text, number) in lesson.hints.iter().zip(1..=hints_used.min(count)) {
        let summary = spans![format!("Hint {number}")];
        document.push(Block::Details { summary, open: true, body: markdown::render(text) });
    }
    if hints_used < count {
        let label = format!("Show hint {} of {count}", hints_used + 1);
        document.push(Block::Actions(vec![action(label, Intent::NextHint)]));
    }
    if has_earned_answers(lesson, hints_used) && !lesson.solution.is_empty() {
        let mut body = solution_steps(lesson);
        body.push(Block::Actions(vec![request("Run the solution", Request::Solve)]));
        document.push(folded("Solution", body));
    }
    document
}

fn checklist(goal: Goal, course: &Course) -> Block {
    let passed = goal.is_met();
    let has_lapsed = goal.checks.iter().any(|check| check.has_lapsed);
    let rows = goal.checks.into_iter().take(ROWS).map(checklist_row);
    let mut body = vec![Block::Rows(rows.collect())];
    body.extend(goal.relapse.map(para));
    if has_lapsed {
        body.push(para("That had to hold all the time. Undo, or start again."));
    }
    if !passed {
        return callout(Tone::Info, "Goal", body);
    }
    if let Some(next) = course.next_place() {
        body.push(Block::Actions(vec![request("Next lesson", Request::Lesson(next))]));
    }
    callout(Tone::Good, "Goal reached", body)
}

fn checklist_row(check: Check) -> (Line, Line) {
    let text = if check.note.is_empty() { check.wanted } else { check.note };
    if check.holds {
        (spans![text], spans![badge(Tone::Good, "Met")])
    } else if check.has_lapsed {
        (spans![text, quiet(format!(" ({})", check.actual))], spans![badge(Tone::Bad, "Broken")])
    } else {
        let now = quiet(format!(" (now: {})", check.actual));
        (spans![text, now], spans![badge(Tone::Warning, "Not yet")])
    }
}

fn trials(trials: &[Trial]) -> Block {
    let row = |trial: &Trial| {
        let title = trial.title.as_str();
        if trial.holds {
            (spans![title], spans![badge(Tone::Good, "Yes")])
        } else {
            (spans![title, quiet(format!(" {}", trial.fault()))], spans![badge(Tone::Bad, "No")])
        }
    };
    Block::Rows(trials.iter().map(row).collect())
}

fn solution_steps(lesson: &Scenario) -> Document {
    let mut body = Document::new();
    for step in lesson.solution.iter().take(ROWS) {
        body.push(Block::Code(step.run.clone()));
        body.extend(step.stdin.clone().map(Block::Code));
        body.extend(markdown::render(&step.note));
    }
    body
}
