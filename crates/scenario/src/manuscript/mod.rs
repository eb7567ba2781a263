//! A scenario's text as its author wrote it. Changes to the scenario are written into that text, so
//! its comments and layout last.

mod merge;
mod objects;
mod secrets;

use std::sync::{Arc, OnceLock};

use podyard_model::{Json, yaml};
pub use secrets::without_secret_data;

use crate::load::as_plain_yaml;
use crate::{Scenario, Source};

/// Cloning shares the text.
#[derive(Clone)]
pub struct Manuscript {
    /// What was given, which may be Markdown or a terminal's text. Empty once it is revised.
    given: Arc<[Source]>,
    /// Made when it is first needed, which for a large dump may be never.
    documents: Arc<OnceLock<Documents>>,
}

/// The text as plain YAML documents.
#[derive(Clone, Default)]
struct Documents {
    objects: Arc<Vec<String>>,
    /// The same without Secrets' data, which is slow to find in a large dump.
    blanked_objects: Arc<OnceLock<Vec<String>>>,
    /// The Scenario document. Empty if there is none.
    story: String,
    /// How many of the others come before it.
    story_place: usize,
}

impl Manuscript {
    pub fn new(given: Vec<Source>) -> Manuscript {
        Manuscript { given: given.into(), documents: Arc::default() }
    }

    /// For a scenario that came with no text.
    pub fn of(scenario: &Scenario) -> Manuscript {
        Manuscript::new(vec![Source::new("", &scenario.to_text())])
    }

    /// The texts as they were given. Empty once anything has been written into them.
    pub fn given(&self) -> &[Source] {
        &self.given
    }

    pub fn text(&self) -> String {
        match &self.given[..] {
            [only] => only.text.clone(),
            _ => self.documents().text(),
        }
    }

    /// The text that may be stored: it plays the same, and has no Secret's data.
    pub fn text_without_secret_data(&self) -> String {
        if let [only] = &self.given[..]
            && !secrets::may_be_in(&only.text)
        {
            return only.text.clone();
        }
        // Only plain YAML can be blanked with care.
        let documents = self.documents();
        let objects = documents.blanked_objects.get_or_init(|| {
            documents.objects.iter().map(|object| without_secret_data(object)).collect()
        });
        join(objects, &without_secret_data(&documents.story), documents.story_place)
    }

    /// The text for `new`, where this is the text of `old`.
    pub fn revised(&self, old: &Scenario, new: &Scenario) -> Manuscript {
        self.documents().clone().revised(old, new).into()
    }

    /// As `revised`, where `new` has taken in the text `more`.
    pub fn joined(&self, more: &Manuscript, old: &Scenario, new: &Scenario) -> Manuscript {
        let mut documents = self.documents().clone();
        let more = more.documents();
        documents.set_objects([&documents.objects[..], &more.objects[..]].concat());
        if more.story.is_empty() {
            return documents.revised(old, new).into();
        }
        documents.story = more.story.clone();
        let told_anew = Scenario::parse(&more.story).unwrap_or_default();
        documents.revised(&told_anew, new).into()
    }

    /// Whether a repeated key loses something in the Scenario document, or in a step's input.
    pub fn story_has_losses(&self) -> bool {
        Scenario::parse(&self.documents().story).is_ok_and(|story| !story.losses.is_empty())
    }

    fn documents(&self) -> &Documents {
        self.documents.get_or_init(|| Documents::new(as_plain_yaml(self.given.to_vec())))
    }
}

impl From<Documents> for Manuscript {
    fn from(documents: Documents) -> Manuscript {
        Manuscript { given: Arc::default(), documents: Arc::new(documents.into()) }
    }
}

impl Documents {
    fn new(mut all: Vec<String>) -> Documents {
        let place = all.iter().position(|document| is_story(document));
        let story = place.map(|place| all.remove(place)).unwrap_or_default();
        let story_place = place.unwrap_or(0);
        Documents { objects: Arc::new(all), blanked_objects: Arc::default(), story, story_place }
    }

    fn text(&self) -> String {
        join(&self.objects, &self.story, self.story_place)
    }

    fn set_objects(&mut self, objects: Vec<String>) {
        self.objects = Arc::new(objects);
        self.blanked_objects = Arc::default();
    }

    fn revised(mut self, old: &Scenario, new: &Scenario) -> Documents {
        let has_same_objects =
            Arc::ptr_eq(&old.objects, &new.objects) && Arc::ptr_eq(&old.others, &new.others);
        // A Scenario among the items of a List is written again as a document of its own.
        let is_story_in_list = self.story.is_empty() && !old.name.is_empty();
        if !has_same_objects || is_story_in_list {
            self.set_objects(objects::revised(&self.objects, new));
        }
        let mut as_written = story_of(old);
        if !names_a_release(&self.story) {
            as_written["spec"].entries_mut().retain(|(key, _)| key != "release");
        }
        self.story = revised_story(&self.story, &as_written, &story_of(new));
        self
    }
}

fn join(objects: &[String], story: &str, story_place: usize) -> String {
    let (before, after) = objects.split_at(story_place.min(objects.len()));
    let before = before.iter().map(String::as_str);
    let after = after.iter().map(String::as_str);
    let mut text = String::new();
    for document in before.chain([story]).chain(after).filter(|document| !document.is_empty()) {
        if !text.is_empty() && !document.starts_with("---") {
            text += "---\n";
        }
        text += document;
        if !text.ends_with('\n') {
            text.push('\n');
        }
    }
    text
}

fn is_story(document: &str) -> bool {
    let is_scenario = |json: &Json| {
        json["kind"].text() == "Scenario" && ["", "podyard/v1"].contains(&json["apiVersion"].text())
    };
    document.contains("Scenario")
        && yaml::documents(document).is_ok_and(|read| read.iter().any(is_scenario))
}

fn names_a_release(story: &str) -> bool {
    yaml::documents(story).is_ok_and(|read| read.iter().any(|json| json["spec"].has("release")))
}

/// The Scenario document, without the notices that depend on the other documents.
fn story_of(scenario: &Scenario) -> Json {
    Scenario { notices: Vec::new(), ..scenario.clone() }.document()
}

fn revised_story(text: &str, old: &Json, new: &Json) -> String {
    let reads_right =
        |revised: &String| Scenario::parse(revised).is_ok_and(|read| story_of(&read) == *new);
    let in_place = yaml::revise(text, old, new).filter(reads_right);
    in_place.unwrap_or_else(|| yaml::comments(text) + &yaml::to_yaml(new))
}
