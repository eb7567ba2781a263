//! The course around the open lesson, and a learner's progress in it.

use std::sync::Arc;

use podyard_model::text::shortened;
use podyard_model::{Json, obj};
use podyard_scenario::{
    CourseLesson, Example, Goal, LESSONS, Manuscript, Player, Scenario, Script, Source, Trial,
    review_lesson, without_secret_data, work_budget,
};
use podyard_view::{CoursePart, HandIn, Progress};

use crate::Refusal;
use crate::desk::Draft;
use crate::edits::script_of;
use crate::story::title;

const LONGEST_NAME: usize = 60;

#[derive(Clone, Default)]
pub struct Course {
    title: String,
    /// Empty for a lesson that stands alone.
    lessons: Arc<[CourseLesson]>,
    /// The scenario that a trainer's course came in.
    carrier: Option<Arc<Scenario>>,
    place: usize,
    /// The open lesson's script before the learner added to it.
    given: Script,
    /// The place of the lesson that someone sent with its goal met.
    came_solved: Option<usize>,
    /// The work on the lessons that were left, by their places.
    attempts: Vec<(usize, Draft)>,
    pub trials: Vec<Trial>,
}

fn given(scenario: &Scenario) -> Script {
    let mut script = script_of(scenario, None).unwrap_or_default();
    script.steps.truncate(scenario.own_steps.unwrap_or(usize::MAX));
    script
}

impl Course {
    /// The built-in course, if the scenario is one of its lessons.
    pub fn around(scenario: &Scenario) -> Course {
        let alone = Course::without_lessons(scenario);
        if !scenario.is_lesson() || scenario.view.has("author") {
            return alone;
        }
        let podyard_scenario::Course { title, lessons } = podyard_scenario::Course::built_in();
        let is_it = |lesson: &CourseLesson| {
            lesson.scenario.name == scenario.name && lesson.scenario.title == scenario.title
        };
        let Some(place) = lessons.iter().position(is_it) else { return alone };
        let given = given(&lessons[place].scenario);
        Course { title, given, lessons: lessons.into(), place, ..alone }
    }

    pub fn without_lessons(scenario: &Scenario) -> Course {
        Course { given: given(scenario), ..Course::default() }
    }

    /// A trainer's course, if the scenario is one.
    pub fn of(scenario: &Scenario) -> Result<Option<Course>, Refusal> {
        let course = podyard_scenario::Course::of(scenario)?;
        Ok(course.map(|course| Course {
            title: title(scenario),
            lessons: course.lessons.into(),
            carrier: Some(Arc::new(scenario.clone())),
            ..Course::default()
        }))
    }

    pub fn lesson(&self, place: usize) -> Result<(Scenario, Course), Refusal> {
        let scenario =
            self.lessons.get(place).ok_or("The course has no such lesson.")?.scenario.clone();
        let given = given(&scenario);
        Ok((scenario, Course { place, given, trials: Vec::new(), ..self.clone() }))
    }

    /// Keeps the open lesson's work, for when the user comes back to it.
    pub fn leave(&mut self, draft: &Draft) {
        self.attempts.retain(|(place, _)| *place != self.place);
        self.attempts.push((self.place, draft.clone()));
    }

    pub fn attempt(&self) -> Option<&Draft> {
        let found = self.attempts.iter().find(|(place, _)| *place == self.place);
        found.map(|(_, draft)| draft).filter(|draft| draft.scenario.own_steps.is_some())
    }

    pub fn given(&self) -> &Script {
        &self.given
    }

    pub fn is_empty(&self) -> bool {
        self.lessons.is_empty()
    }

    pub fn is_a_trainers(&self) -> bool {
        self.carrier.is_some()
    }

    pub fn next_place(&self) -> Option<usize> {
        Some(self.place + 1).filter(|next| *next < self.lessons.len())
    }

    /// Notes whether a lesson that someone has sent meets its goal already.
    pub fn receive(&mut self, lesson: &Scenario, player: &Player) {
        if lesson.is_lesson() {
            let mut copy = player.clone();
            copy.finish(work_budget(lesson));
            self.came_solved = Goal::check(lesson, &copy).is_met().then_some(self.place);
        }
    }

    pub fn is_own_work(&self) -> bool {
        self.came_solved != Some(self.place) && self.handed_in().is_null()
    }

    /// What the open lesson's progress is kept under.
    pub fn progress_name(&self, lesson: &Scenario) -> String {
        self.lessons.get(self.place).map_or(lesson.name.clone(), |part| self.name_of(part))
    }

    /// Two trainers may give their lessons one name.
    fn name_of(&self, part: &CourseLesson) -> String {
        match &self.carrier {
            Some(carrier) if carrier.files.contains_key(&part.name) => {
                format!("{}: {}", self.title, part.name).replace('\n', " ")
            }
            _ => part.name.clone(),
        }
    }

    fn handed_in(&self) -> &Json {
        self.carrier.as_ref().map_or(&Json::Null, |carrier| &carrier.view["handIn"])
    }

    pub fn view(&self) -> Option<podyard_view::Course> {
        if self.is_empty() {
            return None;
        }
        let part = |lesson: &CourseLesson| CoursePart {
            name: self.name_of(lesson),
            title: title(&lesson.scenario),
            has_goal: lesson.scenario.is_lesson(),
        };
        let progress = |json: &Json| Progress {
            passed: json["passed"].is_true(),
            hints_used: json["hints"].as_usize().unwrap_or(0),
        };
        let handed_in = self.handed_in();
        let marks = handed_in["progress"].items().iter().take(self.lessons.len());
        let hand_in = handed_in.is_map().then(|| HandIn {
            learner: shortened(handed_in["learner"].text(), LONGEST_NAME),
            progress: marks.map(progress).collect(),
        });
        let parts = self.lessons.iter().map(part).collect();
        Some(podyard_view::Course { title: self.title.clone(), place: self.place, parts, hand_in })
    }

    /// The whole course, open at this lesson with this text for it.
    pub fn holding(&self, work: String, hand_in: Option<&HandIn>) -> Scenario {
        let built_in = || Scenario {
            title: self.title.clone(),
            course: LESSONS.iter().map(|lesson| lesson.name.into()).collect(),
            ..Scenario::default()
        };
        let handed_in = hand_in.map_or(self.handed_in().clone(), |HandIn { learner, progress }| {
            let marks = progress
                .iter()
                .map(|it| obj! {"passed" => it.passed, "hints" => it.hints_used as i64});
            obj! {"learner" => learner, "progress" => Json::list(marks)}
        });
        let view = obj! {"lesson" => self.place as i64, "work" => work, "handIn" => handed_in};
        Scenario {
            view,
            made_with: None,
            ..self.carrier.as_deref().cloned().unwrap_or_else(built_in)
        }
    }

    /// What brings the open lesson's text back after a reload, with a trainer's course around it.
    pub fn with_work(&self, text: String) -> String {
        if !self.is_a_trainers() {
            return text;
        }
        without_secret_data(&self.holding(text, None).to_text())
    }

    /// The open lesson as its author wrote it.
    pub fn manuscript(&self, lesson: &Scenario) -> Manuscript {
        let name = self.lessons.get(self.place).map_or("", |lesson| &lesson.name);
        let in_course = self.carrier.as_ref().and_then(|carrier| carrier.files.get(name));
        let built_in = || Example::named(name).ok().map(|example| example.text);
        match in_course.map(String::as_str).or_else(built_in) {
            Some(text) => Manuscript::new(vec![Source::new("", text)]),
            None => Manuscript::of(lesson),
        }
    }

    /// Takes in a trainer's new text. In a course, a change to the text is the learner's.
    pub fn revise(&mut self, scenario: &Scenario) {
        if self.is_empty() || !(scenario.is_lesson() || self.is_a_trainers()) {
            *self = Course::without_lessons(scenario);
        }
    }

    pub fn review(&mut self, scenario: &Scenario) -> Result<(), Refusal> {
        self.trials = review_lesson(&self.as_given(scenario))?;
        Ok(())
    }

    /// The lesson without the learner's steps.
    pub fn as_given(&self, scenario: &Scenario) -> Scenario {
        let mut lesson = scenario.clone();
        lesson.set_script(None, self.given.clone());
        lesson
    }

    /// The lesson's own steps, without the learner's, and then the solution.
    pub fn solution(&self, scenario: &Scenario) -> Script {
        Script { steps: [&self.given.steps[..], &scenario.solution].concat(), ..self.given }
    }
}
