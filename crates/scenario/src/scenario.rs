//! A scenario as plain data.

use std::sync::Arc;

use podyard_explain::fixes::Command;
use podyard_model::clock::SECOND;
use podyard_model::{Features, Json, Kind, Millis, Ref, Release, SortedMap, Version};

use crate::load::Origin;
use crate::{Control, Expectation, FixesShown, Problem};

pub const DEFAULT_WAIT: Millis = 5 * SECOND;

/// Cloning shares the objects.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub name: String,
    pub title: String,
    /// Markdown.
    pub description: String,
    pub seed: u64,
    /// The time after each step that has no `wait` of its own; [`DEFAULT_WAIT`] if absent.
    pub wait: Option<Millis>,
    /// The time before the first step; `wait` if absent.
    pub initial_wait: Option<Millis>,
    pub descheduler_interval: Option<Millis>,
    /// With its quirks.
    pub release: Release,
    pub release_source: ReleaseSource,
    pub steps: Vec<Step>,
    /// Checked at the story's end, in every variant.
    pub expect: Vec<Expectation>,
    pub variants: Vec<Variant>,
    /// What `-f NAME` reads.
    pub files: SortedMap<String, String>,
    /// How the page shows it at first. Only the page reads it.
    pub view: Json,
    /// A lesson is a scenario with a goal.
    pub goal: Vec<Expectation>,
    pub hints: Vec<String>,
    pub solution: Vec<Step>,
    /// How many of the steps are the lesson's own, once a learner's may follow them.
    pub own_steps: Option<usize>,
    pub fixes: FixesShown,
    pub controls: Vec<Control>,
    /// The lessons of a course, in order: names in `files`, or of built-in lessons.
    pub course: Vec<String>,
    pub made_with: Option<MadeWith>,
    /// As they were written, in the files' order.
    pub objects: Arc<Vec<Object>>,
    /// Objects of kinds that are not modelled. They are only kept to be written back.
    pub others: Arc<Vec<Json>>,
    /// What was ignored while reading. [`crate::Player::notices`] has these and more.
    pub notices: Vec<Problem>,
    /// What the text says and the scenario lacks, because a key is repeated.
    pub losses: Vec<Problem>,
    /// Whether some objects were read from output, or supposed.
    pub is_pasted: bool,
}

/// How a scenario came by its release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ReleaseSource {
    /// Its Scenario, or the user.
    #[default]
    Chosen,
    /// Its Scenario names none.
    Unstated,
    /// A line of a paste, as `kubectl version` prints it.
    Server,
    /// The versions of its nodes.
    Nodes,
    /// Nothing names one, so it is the newest.
    Nothing,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub kind: Kind,
    pub json: Json,
    pub(crate) origin: Option<Origin>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Step {
    pub run: String,
    pub stdin: Option<String>,
    /// The time between the command's end and the next step.
    pub wait: Option<Millis>,
    /// Presses Ctrl-C if the command still runs this long after its start.
    pub interrupt_after: Option<Millis>,
    /// The story goes on while the command runs, and `wait` counts from the command's start.
    pub background: bool,
    /// Markdown.
    pub note: String,
    /// Checked when the wait has passed.
    pub expect: Vec<Expectation>,
}

#[derive(Clone, Debug, Default)]
pub struct Variant {
    pub name: String,
    /// Markdown.
    pub description: String,
    pub release: Option<Version>,
    pub quirks: Option<Features>,
    pub initial_wait: Option<Millis>,
    pub steps: Option<Vec<Step>>,
    pub objects: Vec<Object>,
    /// Checked at the story's end, beside the scenario's.
    pub expect: Vec<Expectation>,
}

/// What a shared scenario says about the release that shared it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MadeWith {
    pub release: String,
    /// [`crate::Player::digest`] at the end of `variant`. Empty if the run did not get there.
    pub digest: String,
    pub variant: Option<String>,
}

/// What happens when, in one variant: all that an edit in the page changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    pub initial_wait: Millis,
    pub steps: Vec<Step>,
}

impl Step {
    pub fn new(run: impl Into<String>) -> Step {
        Step { run: run.into(), ..Step::default() }
    }
}

impl From<Command> for Step {
    fn from(command: Command) -> Step {
        Step { stdin: command.stdin, ..Step::new(command.run) }
    }
}

impl Object {
    pub fn new(kind: Kind, json: Json) -> Object {
        Object { kind, json, origin: None }
    }

    /// Its kind and name. Policies of a kind are all the same one.
    pub fn id(&self) -> Ref {
        let metadata = &self.json["metadata"];
        let namespace = metadata["namespace"].some_name().unwrap_or("default".into());
        Ref::new(
            self.kind,
            &namespace,
            if self.kind.is_policy() { "" } else { metadata["name"].text() },
        )
    }
}

impl Variant {
    pub fn differs_only_by_release_from(&self, other: &Variant) -> bool {
        let objects = |variant: &Variant| -> Vec<Json> {
            variant.objects.iter().map(|object| object.json.clone()).collect()
        };
        self.quirks == other.quirks
            && self.initial_wait == other.initial_wait
            && self.steps == other.steps
            && objects(self) == objects(other)
    }

    /// `shared` is the scenario's.
    pub fn release_over(&self, shared: Release) -> Release {
        let release = self.release.map_or(shared, |version| shared.at(version));
        release.with_quirks(self.quirks.unwrap_or(shared.quirks()))
    }
}

impl Scenario {
    /// The variant of this name, or the first. `None` if the scenario has no variants.
    pub fn variant(&self, name: Option<&str>) -> Result<Option<&Variant>, Problem> {
        let Some(name) = name else { return Ok(self.variants.first()) };
        let known: Vec<&str> = self.variants.iter().map(|variant| variant.name.as_str()).collect();
        let found = self.variants.iter().find(|variant| variant.name == name);
        found.map(Some).ok_or_else(|| Problem::unknown("variant", name, &known))
    }

    pub fn default_wait(&self) -> Millis {
        self.wait.unwrap_or(DEFAULT_WAIT)
    }

    /// The script of a scenario without variants, or of its first.
    pub(crate) fn script(&self) -> Script {
        let initial_wait = self.initial_wait.unwrap_or(self.default_wait());
        Script { initial_wait, steps: self.steps.clone() }
    }

    /// One variant as a scenario of its own, without variants.
    pub fn resolved(&self, variant: Option<&str>) -> Result<Scenario, Problem> {
        let mut flat = Scenario { variants: Vec::new(), ..self.clone() };
        let Some(variant) = self.variant(variant)?.cloned() else { return Ok(flat) };
        flat.release = variant.release_over(self.release);
        if variant.release.is_some() {
            flat.release_source = ReleaseSource::Chosen;
        }
        flat.initial_wait = variant.initial_wait.or(flat.initial_wait);
        flat.steps = variant.steps.unwrap_or(flat.steps);
        flat.expect.extend(variant.expect);
        flat.merge_objects(variant.objects);
        Ok(flat)
    }

    /// Each object replaces the one of its kind and name, or is added.
    pub fn merge_objects(&mut self, objects: Vec<Object>) {
        if objects.is_empty() {
            return;
        }
        let all = Arc::make_mut(&mut self.objects);
        let places: SortedMap<Ref, usize> = all.iter().map(Object::id).zip(0..).collect();
        for object in objects {
            let has_identity = object.kind.is_policy() || !object.id().key.name.is_empty();
            match places.get(&object.id()) {
                Some(place) if has_identity => all[*place] = object,
                _ => all.push(object),
            }
        }
    }

    /// Gives a variant (by default the first) an edited script. The expectations for the story's
    /// end and the recorded digest were about the old one, so this variant loses them.
    pub fn set_script(&mut self, variant: Option<&str>, script: Script) {
        let initial_wait = Some(script.initial_wait);
        let shared = std::mem::take(&mut self.expect);
        self.made_with = None;
        let position = self.variants.iter().position(|found| Some(found.name.as_str()) == variant);
        for other in &mut self.variants {
            other.expect.splice(0..0, shared.iter().cloned());
        }
        match self.variants.get_mut(position.unwrap_or(0)) {
            Some(edited) => {
                edited.initial_wait = initial_wait;
                edited.steps = Some(script.steps);
                edited.expect.clear();
            }
            None => {
                self.initial_wait = initial_wait.filter(|wait| *wait != self.default_wait());
                self.steps = script.steps;
            }
        }
    }

    /// Whether it has pods or workloads and nowhere to put them.
    pub fn lacks_nodes(&self) -> bool {
        let variants = self.variants.iter().flat_map(|variant| &variant.objects);
        let kinds = || self.objects.iter().chain(variants.clone()).map(|object| object.kind);
        kinds().any(|kind| kind.runs_pods())
            && !kinds().any(|kind| kind == Kind::Node || kind.moves_nodes())
    }

    /// Whether its pods come from a real cluster, with the status that they had there.
    pub fn is_dump(&self) -> bool {
        let is_recorded = |json: &Json| json["status"].has("phase") && json["metadata"].has("uid");
        self.objects.iter().any(|object| object.kind == Kind::Pod && is_recorded(&object.json))
    }
}
