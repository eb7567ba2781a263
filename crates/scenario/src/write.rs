//! Writes a scenario back as YAML that reads as the same scenario.

use podyard_model::clock::{SECOND, to_seconds};
use podyard_model::yaml::to_yaml;
use podyard_model::{Features, Json, Millis, obj};

use crate::{Control, Expectation, FixesShown, Scenario, Step, Variant};

/// As `obj!`, but in the order in which people read a story. Such a map can only be written.
macro_rules! in_order {
    ($($key:literal => $value:expr),* $(,)?) => {{
        let mut entries = vec![$(($key.into(), Json::from($value))),*];
        entries.retain(|(_, value): &(_, Json)| !value.is_null());
        Json::Map(entries.into())
    }};
}

impl Scenario {
    pub fn to_text(&self) -> String {
        self.story_text() + &self.objects_text()
    }

    /// The Scenario document, which is all that a new step changes.
    pub fn story_text(&self) -> String {
        to_yaml(&self.document())
    }

    pub fn objects_text(&self) -> String {
        let objects = self.objects.iter().map(|object| &object.json).chain(self.others.iter());
        objects.flat_map(|object| ["---\n".into(), to_yaml(object)]).collect()
    }

    pub(crate) fn document(&self) -> Json {
        // What a link leaves out can no longer raise its notices, so the link carries them.
        let carried = if self.others.is_empty() { &self.notices[..] } else { &[] };
        let carried = carried.iter().map(|notice| &notice.message);
        let made_with = self.made_with.as_ref().map(|made| {
            obj! {
                "release" => &made.release,
                "digest" => filled(&made.digest),
                "variant" => made.variant.as_ref(),
                "notices" => filled(Json::list(carried)),
            }
        });
        let files = self.files.iter().map(|(name, text)| (name.into(), text.into()));
        let spec = in_order! {
            "title" => filled(&self.title),
            "description" => filled(&self.description),
            "release" => self.release.to_string(),
            "seed" => (self.seed != 0).then_some(self.seed as i64),
            "wait" => self.wait.map(seconds),
            "initialWait" => self.initial_wait.map(seconds),
            "deschedulerInterval" => self.descheduler_interval.map(seconds),
            "quirks" => filled(quirks(self.release.quirks())),
            "steps" => filled(steps(&self.steps)),
            "expect" => expectations(&self.expect),
            "variants" => filled(Json::list(self.variants.iter().map(variant))),
            "controls" => filled(Json::list(self.controls.iter().map(Control::json))),
            "files" => filled(Json::map(files.collect())),
            "view" => &self.view,
            "goal" => expectations(&self.goal),
            "hints" => filled(Json::list(&self.hints)),
            "solution" => filled(steps(&self.solution)),
            "ownSteps" => self.own_steps.map(|count| count as i64),
            "fixes" => (self.fixes != FixesShown::default()).then_some(self.fixes.name()),
            "course" => filled(Json::list(&self.course)),
            "madeWith" => made_with,
        };
        let name = if self.name.is_empty() { "scenario" } else { &self.name };
        obj! {
            "apiVersion" => "podyard/v1",
            "kind" => "Scenario",
            "metadata" => obj! {"name" => name},
            "spec" => spec,
        }
    }
}

/// Null, which `obj!` leaves out, in place of what is empty.
fn filled(value: impl Into<Json>) -> Json {
    Some(value.into()).filter(|json| !json.is_empty()).into()
}

fn seconds(millis: Millis) -> Json {
    if millis % SECOND == 0 { (millis / SECOND).into() } else { to_seconds(millis).into() }
}

fn quirks(quirks: Features) -> Json {
    Json::list(quirks.iter().map(|quirk| quirk.quirk_name()))
}

fn expectations(list: &[Expectation]) -> Json {
    filled(Json::list(list.iter().map(Expectation::json)))
}

fn steps(list: &[Step]) -> Json {
    Json::list(list.iter().map(|step| {
        let full = in_order! {
            "run" => &step.run,
            "stdin" => step.stdin.as_ref(),
            "wait" => step.wait.map(seconds),
            "interruptAfter" => step.interrupt_after.map(seconds),
            "background" => step.background.then_some(true),
            "note" => filled(&step.note),
            "expect" => expectations(&step.expect),
        };
        if full.entries().len() == 1 { Json::from(&step.run) } else { full }
    }))
}

fn variant(variant: &Variant) -> Json {
    in_order! {
        "name" => &variant.name,
        "description" => filled(&variant.description),
        "release" => variant.release.map(|version| version.to_string()),
        "quirks" => variant.quirks.map(quirks),
        "initialWait" => variant.initial_wait.map(seconds),
        "steps" => variant.steps.as_deref().map(steps),
        "objects" => filled(Json::list(variant.objects.iter().map(|object| &object.json))),
        "expect" => expectations(&variant.expect),
    }
}
