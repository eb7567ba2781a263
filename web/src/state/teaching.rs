//! A learner's progress and hand-in, and the course that a trainer is putting together.

use std::rc::Rc;

use podyard_view::{HandIn, Lesson, Progress, Request, Share};

use super::{Chore, Dialog, Effect, State};
use crate::address;

#[derive(Clone, Default)]
pub struct HandInDialog {
    pub learner: String,
    /// The link's options.
    pub query: String,
    /// Absent while the engine packs it.
    pub share: Option<Rc<Share>>,
}

/// A course that has no link yet.
#[derive(Clone, Default)]
pub struct Syllabus {
    pub title: String,
    pub parts: Vec<Part>,
}

#[derive(Clone, PartialEq)]
pub struct Part {
    pub title: String,
    pub origin: Origin,
}

#[derive(Clone, PartialEq)]
pub enum Origin {
    Draft(String),
    BuiltIn(String),
}

impl State {
    fn lesson(&self) -> Option<&Lesson> {
        self.shown.as_ref()?.story.lesson.as_ref()
    }

    fn progress_in(&self, lesson: &String) -> Progress {
        let used = self.hints_used.iter().find(|(name, _)| name == lesson);
        let hints_used = used.map_or(0, |(_, count)| *count);
        Progress { passed: self.passed_lessons.contains(lesson), hints_used }
    }

    /// In each part of the open course: the user's own, or that which was handed in.
    pub fn progress(&self) -> Vec<Progress> {
        let course = self.shown.as_ref().and_then(|shown| shown.story.course.as_ref());
        let Some(course) = course else { return Vec::new() };
        match &course.hand_in {
            Some(hand_in) => hand_in.progress.clone(),
            None => course.parts.iter().map(|part| self.progress_in(&part.name)).collect(),
        }
    }

    pub(super) fn recall_hints(&mut self) {
        let used = self.lesson().map_or(0, |lesson| self.progress_in(&lesson.name).hints_used);
        self.focus.hints_used = used;
    }

    pub(super) fn show_next_hint(&mut self) {
        let Some(Lesson { name, is_own_work, hints, .. }) = self.lesson().cloned() else { return };
        let count = hints.min(self.focus.hints_used + 1);
        self.focus.hints_used = count;
        if is_own_work && self.embed.is_none() {
            self.hints_used.retain(|(known, _)| *known != name);
            self.hints_used.push((name.clone(), count));
            self.order(Effect::RecordHints(name, count));
        }
        self.look();
    }

    /// `lesson` is the next frame's.
    pub(super) fn pass(&mut self, lesson: &Lesson) {
        if self.embed.is_none() && !self.passed_lessons.contains(&lesson.name) {
            self.order(Effect::RecordPass(lesson.name.clone()));
            self.passed_lessons.push(lesson.name.clone());
        }
        // On a narrow screen the goal may be out of sight.
        if self.lesson().is_some_and(|before| before.name == lesson.name && !before.passed) {
            self.tell("You have passed this lesson");
        }
    }

    pub(super) fn hand_in(&mut self, learner: String) {
        let progress = self.progress();
        self.requests.push(Request::HandIn(HandIn { learner: learner.clone(), progress }));
        let at = Some(address::seconds(self.now()));
        let query = address::query(&[("variant", self.variant()), ("t", at)]);
        self.dialog = Some(Dialog::HandIn(HandInDialog { learner, query, share: None }));
    }

    /// The user's drafts, and then what is built in, without what the course has already.
    pub fn parts_on_offer(&self) -> Vec<Part> {
        let drafts = self.drafts.iter().filter(|draft| !draft.is_removed).map(|draft| Part {
            title: format!("Your draft: {}", draft.title),
            origin: Origin::Draft(draft.id.clone()),
        });
        let built_in = self.examples.iter().map(|example| Part {
            title: format!(
                "{}: {}",
                if example.lesson { "Lesson" } else { "Example" },
                example.title
            ),
            origin: Origin::BuiltIn(example.name.clone()),
        });
        drafts.chain(built_in).filter(|part| !self.syllabus.parts.contains(part)).collect()
    }

    pub(super) fn plan_course(&mut self, syllabus: Syllabus) {
        self.syllabus = syllabus;
        self.dialog = Some(Dialog::NewCourse(None));
    }

    pub(super) fn bundle_course(&mut self) {
        self.busy = Some("Checking each lesson…".into());
        self.order(Effect::Keep(Chore::Bundle(self.syllabus.clone())));
    }
}
