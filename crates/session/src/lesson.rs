//! Lessons: the goal as a checklist, hints, the solution, and the course that they are part of.

use std::sync::Arc;

use podyard_scenario::{Example, LESSONS, Player, Scenario, Script, Source};
use podyard_view::{Block, Document, Lesson, Request, Tone};

use crate::desk::Draft;
use crate::doc::{badge, callout, folded, hint, quiet, request, spans};
use crate::{Refusal, markdown};

#[derive(Clone, Default)]
pub struct Course {
    /// Each lesson's name and text, in order.
    lessons: Arc<Vec<(String, String)>>,
    place: usize,
    /// The open lesson's script before the learner added to it.
    given: Script,
}

impl Course {
    /// The built-in course, if the scenario is one of its lessons.
    pub fn around(scenario: &Scenario) -> Course {
        let is_it =
            |lesson: &Example| !scenario.name.is_empty() && lesson.name.ends_with(&scenario.name);
        let lessons = || LESSONS.iter().map(|lesson| (lesson.name.into(), lesson.text.into()));
        let place = LESSONS.iter().position(is_it).filter(|_| !scenario.goal.is_empty());
        let built_in = place.and_then(|place| {
            Course { lessons: Arc::new(lessons().collect()), ..Course::default() }
                .lesson(place)
                .ok()
        });
        built_in.map_or_else(
            || Course { given: given(scenario), ..Course::default() },
            |(_, course)| course,
        )
    }

    /// A trainer's course: lessons that the scenario carries as files, and built-in ones.
    pub fn of(scenario: &Scenario) -> Result<Course, Refusal> {
        let mut lessons = Vec::new();
        for name in &scenario.course {
            let text = match scenario.files.get(name) {
                Some(text) => text.clone(),
                None => Example::named(name)?.text.into(),
            };
            lessons.push((name.clone(), text));
        }
        Ok(Course { lessons: Arc::new(lessons), ..Course::default() })
    }

    pub fn lesson(&self, place: usize) -> Result<(Scenario, Course), Refusal> {
        let (name, text) = self.lessons.get(place).ok_or("The course has no such lesson.")?;
        let scenario = Scenario::load(vec![Source::new(name, text)])?;
        let course = Course { lessons: self.lessons.clone(), place, given: given(&scenario) };
        Ok((scenario, course))
    }

    /// The lesson's own steps, without the learner's, and then the solution.
    pub fn solution(&self, scenario: &Scenario) -> Script {
        Script { steps: [&self.given.steps[..], &scenario.solution].concat(), ..self.given }
    }

    /// The goal as it stands now, and what helps to reach it.
    pub fn progress(&self, scenario: &Scenario, player: &Player) -> Option<(Lesson, Document)> {
        let checks: Vec<_> = scenario.goal.iter().map(|goal| goal.check(player)).collect();
        let is_set = player.has_ended() || player.played().len() > self.given.steps.len();
        let passed = checks.first().map(|_| is_set && checks.iter().all(|check| check.holds))?;
        let rows = checks.into_iter().map(|check| {
            let text = if check.note.is_empty() { check.wanted } else { check.note };
            match check.holds {
                true => (spans![text], spans![badge(Tone::Good, "Met")]),
                false => {
                    (spans![text, quiet(check.actual)], spans![badge(Tone::Warning, "Not yet")])
                }
            }
        });
        let (tone, title) =
            if passed { (Tone::Good, "Goal reached") } else { (Tone::Info, "Goal") };
        let mut body = vec![Block::Rows(rows.collect())];
        let has_next = self.place + 1 < self.lessons.len();
        let next = |label| has_next.then(|| request(label, Request::Lesson(self.place + 1)));
        body.extend(next("Next lesson").filter(|_| passed).map(|next| Block::Actions(vec![next])));
        let mut document = vec![callout(tone, title, body)];
        if !passed {
            let hints = scenario.hints.iter().zip(1..);
            document
                .extend(hints.map(|(text, number)| {
                    folded(format!("Hint {number}"), markdown::render(text))
                }));
            document.extend(solution(scenario));
        }
        if !self.lessons.is_empty() {
            let previous = self
                .place
                .checked_sub(1)
                .map(|place| request("Previous lesson", Request::Lesson(place)));
            document.push(hint(format!("Lesson {} of {}", self.place + 1, self.lessons.len())));
            document.push(Block::Actions(
                previous.into_iter().chain(next("Skip").filter(|_| !passed)).collect(),
            ));
        }
        let name = self.lessons.get(self.place).map_or(&scenario.name, |(name, _)| name).clone();
        Some((Lesson { name, passed }, document))
    }
}

fn given(scenario: &Scenario) -> Script {
    Draft { scenario: scenario.clone(), variant: None, setup: 0 }.script().unwrap_or_default()
}

fn solution(scenario: &Scenario) -> Option<Block> {
    let mut body = Document::new();
    for step in &scenario.solution {
        body.push(Block::Code(step.run.clone()));
        body.extend(step.stdin.clone().map(Block::Code));
        body.extend(markdown::render(&step.note));
    }
    body.push(Block::Actions(vec![request("Run the solution", Request::Solve)]));
    (!scenario.solution.is_empty()).then(|| folded("Solution", body))
}
