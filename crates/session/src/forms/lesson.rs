//! The forms of a lesson's author. They change the scenario itself, and run no command.

use podyard_explain::workloads::readiness;
use podyard_model::{Json, Kind, Ref, obj};
use podyard_scenario::FixesShown;
use podyard_view::{Form, FormId, Subject};

use super::blame::blame_key;
use super::layout::story as layout;
use super::{plain, resolve, write};
use crate::Refusal;
use crate::desk::Desk;
use crate::lesson::Claim;

impl Desk {
    fn lesson_as_json(&self) -> Json {
        let lesson = &self.draft.scenario;
        let fixes = FixesShown::ALL.iter().position(|it| *it == lesson.fixes).unwrap_or(0);
        obj! {
            "title" => &lesson.title,
            "description" => &lesson.description,
            "hints" => Json::list(lesson.hints.iter().map(|hint| obj! {"text" => hint})),
            "fixes" => layout::FIXES_SHOWN[fixes],
        }
    }

    pub fn lesson_form(&self) -> Form {
        let title = "The task and its hints".into();
        plain(FormId::Lesson, title, &layout::lesson(), &self.lesson_as_json(), self.world())
    }

    pub fn edit_lesson(&mut self, form: &Form) -> Result<String, Refusal> {
        let json = write::filled(&layout::lesson(), &form.fields, self.lesson_as_json())?;
        let mut lesson = self.draft.scenario.clone();
        lesson.title = json["title"].text().into();
        lesson.description = json["description"].text().into();
        let hints = json["hints"].items().iter().filter_map(|hint| hint["text"].as_str());
        lesson.hints = hints.map(String::from).collect();
        let fixes = layout::FIXES_SHOWN.iter().position(|it| *it == json["fixes"].text());
        lesson.fixes = FixesShown::ALL[fixes.unwrap_or(0)];
        // Progress is kept by name, which would otherwise be that of the scenario it began as.
        let words = lesson.title.split(|letter: char| !letter.is_alphanumeric());
        lesson.name =
            words.filter(|it| !it.is_empty()).collect::<Vec<_>>().join("-").to_lowercase();
        self.revise_lesson(lesson, "Changed the task and its hints.")
    }

    fn new_goal(&self, id: &Ref) -> Json {
        let count = match self.world().cluster().object(id) {
            _ if id.kind == Kind::Node => 0,
            Some(object) if id.kind.is_workload() => readiness(self.world(), object).wanted,
            _ => 1,
        };
        obj! {"count" => count}
    }

    pub fn goal_form(&self, subject: Subject) -> Result<Form, Refusal> {
        let id = self.goal_subject(resolve(&subject)?);
        let slots = layout::goal(Claim::offered_for(&id));
        let form_id = FormId::Goal(crate::doc::subject(&id));
        let title = format!("A goal for {}", id.key.name);
        Ok(plain(form_id, title, &slots, &self.new_goal(&id), self.world()))
    }

    pub fn submit_goal(&mut self, subject: &Subject, form: &Form) -> Result<String, Refusal> {
        let id = resolve(subject)?;
        let claims = Claim::offered_for(&id);
        let slots = layout::goal(claims);
        let json = write::filled(&slots, &form.fields, self.new_goal(&id))?;
        if json["count"].int().is_none_or(|count| count < 0) {
            return Err(blame_key(&slots, "count", "It must be 0 or more."));
        }
        let chosen = json["claim"].as_str().unwrap_or(claims[0].words());
        let Some(claim) = claims.iter().find(|claim| claim.words() == chosen) else {
            return Err(blame_key(&slots, "claim", "Choose one of these."));
        };
        self.add_goal(&id, *claim, &json)
    }
}
