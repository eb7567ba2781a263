//! An author's knobs. Each position of one is a value in an object, or a command.

use std::sync::Arc;

use podyard_model::{Invalid, Json, Parsed, Quantity, Ref};

use crate::authoring::wait_for_rest;
use crate::expect::kind_and_name;
use crate::field_path::{follow, with_value};
use crate::{Object, Player, Problem, Scenario, Script, Step};

pub(crate) const MOST_CONTROLS: usize = 8;
const MOST_POSITIONS: usize = 201;
/// Where a slider's command takes its value.
pub(crate) const VALUE_PLACE: &str = "{value}";

#[derive(Clone, Debug, PartialEq)]
pub struct Control {
    json: Json,
    pub label: String,
    pub kind: ControlKind,
    /// There is at least one.
    pub positions: Vec<Position>,
    pub(crate) field: Option<Field>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ControlKind {
    Slider,
    Switch,
    Choice,
    Button,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    pub object: Ref,
    pub path: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub label: String,
    value: Json,
    run: String,
}

/// Where a control stands.
pub struct Setting {
    /// `None` where the object has a value that the control does not offer.
    pub position: Option<usize>,
    pub text: String,
}

impl Control {
    /// Reads a map whose field types have been checked.
    pub(crate) fn parse(json: &Json) -> Parsed<Control> {
        let label = json.required_name("label")?.to_string();
        let kind = kind_of(json)?;
        let mut field = None;
        if json.has("object") || json.has("field") {
            let (kind, name) = json.field("object", kind_and_name)?;
            let namespace = json["namespace"].as_str().unwrap_or("default");
            let name = if kind.is_policy() { "" } else { &name };
            let path = json.required_name("field")?.into();
            field = Some(Field { object: Ref::new(kind, namespace, name), path });
        }
        let positions = positions(json, kind)?;
        let commands = positions.iter().filter(|position| !position.run.is_empty()).count();
        if commands != if field.is_some() { 0 } else { positions.len() } {
            return Err(Invalid::new(
                "must have either object and field, or a run for each position",
            ));
        }
        Ok(Control { json: json.clone(), label, kind, positions, field })
    }

    pub(crate) fn json(&self) -> &Json {
        &self.json
    }

    pub fn setting(&self, scenario: &Scenario, variant: Option<&str>, script: &Script) -> Setting {
        let mut unlisted = String::new();
        let position = match &self.field {
            Some(field) => {
                let object = scenario.object(variant, &field.object);
                let value = object.map_or(&Json::Null, |it| follow(&it.json, &field.path));
                unlisted = label_of(value);
                self.positions.iter().position(|position| is_same(&position.value, value))
            }
            None => {
                let initial = label_of(&self.json["initial"]);
                let last_run = script.steps.iter().rev().find_map(|step| self.position_of(step));
                last_run.or(self.positions.iter().position(|it| it.label == initial)).or(Some(0))
            }
        };
        let text = position.map_or(unlisted, |place| self.positions[place].label.clone());
        Setting { position, text }
    }

    fn position_of(&self, step: &Step) -> Option<usize> {
        self.positions.iter().position(|position| position.run == step.run)
    }

    /// The scenario with this control at a position. A command is added to the story, in place of
    /// the last step if that is this control's too.
    pub fn turn(
        &self,
        scenario: &Scenario,
        variant: Option<&str>,
        position: usize,
    ) -> Result<Scenario, Problem> {
        let missing = || Problem::new(format!("the control {:?} has no such position", self.label));
        let Position { value, run, .. } = self.positions.get(position).ok_or_else(missing)?;
        let mut script = scenario.resolved(variant)?.script();
        let mut turned = scenario.clone();
        if let Some(field) = &self.field {
            let json = self.object_with(scenario, variant, value)?;
            turned.replace_object(variant, Object::new(field.object.kind, json));
            script.steps.iter_mut().for_each(|step| step.expect.clear());
        } else {
            let replaces = self.kind != ControlKind::Button;
            script.steps.pop_if(|last| replaces && self.position_of(last).is_some());
            script.steps.push(Step::new(run));
        }
        // An author's own steps keep their waits. A control's waits until the cluster is at rest.
        let is_a_controls = |step: &Step| {
            scenario.controls.iter().any(|control| control.position_of(step).is_some())
        };
        if script.steps.last().is_some_and(is_a_controls) {
            let last = script.steps.len() - 1;
            script.steps[last].wait = Some(0);
            turned.set_script(variant, script.clone());
            script.steps[last].wait = wait_for_rest(&turned, variant);
        }
        turned.set_script(variant, script);
        Ok(turned)
    }

    /// The object that it is bound to, with this value in its field.
    pub(crate) fn object_with(
        &self,
        scenario: &Scenario,
        variant: Option<&str>,
        value: &Json,
    ) -> Result<Json, Problem> {
        let problem = |fault: String| Problem::new(format!("the control {:?} {fault}", self.label));
        let Some(Field { object: id, path }) = &self.field else { return Ok(Json::Null) };
        let object = scenario.object(variant, id);
        let object = object.ok_or_else(|| problem(format!("names {id}, which the file lacks")))?;
        with_value(&object.json, path, value)
            .ok_or_else(|| problem(format!("names {path}, which {id} has no place for")))
    }
}

fn kind_of(json: &Json) -> Parsed<ControlKind> {
    use ControlKind::*;
    if json.has("type") {
        let place = json.choice("type", &["slider", "switch", "choice", "button"])?;
        return Ok([Slider, Switch, Choice, Button][place]);
    }
    Ok(if json.has("max") {
        Slider
    } else if json.has("options") {
        Choice
    } else {
        Button
    })
}

fn positions(json: &Json, kind: ControlKind) -> Parsed<Vec<Position>> {
    let plain = |value: Json| Position { label: label_of(&value), value, run: String::new() };
    let mut positions: Vec<Position> = match kind {
        _ if json.has("options") => json["options"].items().iter().map(option).collect(),
        ControlKind::Slider => range(json)?,
        ControlKind::Switch => vec![plain(Json::Null), plain(true.into())],
        ControlKind::Button => vec![option(json)],
        ControlKind::Choice => Vec::new(),
    };
    let (allowed, in_words) = match kind {
        ControlKind::Button => (1..=1, "no options"),
        ControlKind::Switch => (2..=2, "two options: off, and then on"),
        ControlKind::Slider | ControlKind::Choice => (2..=MOST_POSITIONS, "2 to 201 positions"),
    };
    if !allowed.contains(&positions.len()) {
        return Err(Invalid::new(format!("must have {in_words}")));
    }
    if kind == ControlKind::Switch {
        positions[0].label = "false".into();
        positions[1].label = "true".into();
    }
    Ok(positions)
}

fn option(json: &Json) -> Position {
    let value = json["value"].clone();
    let label = json["label"].as_str().map_or_else(|| label_of(&value), String::from);
    Position { label, value, run: json["run"].text().trim().into() }
}

fn range(json: &Json) -> Parsed<Vec<Position>> {
    let step = json["step"].int().unwrap_or(1);
    let Some(step) = usize::try_from(step).ok().filter(|step| *step > 0) else {
        return json.invalid("step", "must be 1 or more");
    };
    if json.has("run") && !json["run"].text().contains(VALUE_PLACE) {
        return json.invalid("run", "must have {value} where the slider's value goes");
    }
    let position = |number: i64| {
        let label = format!("{number}{}", json["unit"].text());
        let value = if json.has("unit") { label.as_str().into() } else { number.into() };
        Position { run: json["run"].text().trim().replace(VALUE_PLACE, &label), label, value }
    };
    let numbers = json["min"].int().unwrap_or(0)..=json["max"].int().unwrap_or(0);
    Ok(numbers.step_by(step).take(MOST_POSITIONS + 1).map(position).collect())
}

fn label_of(value: &Json) -> String {
    match value {
        Json::Null => "none".into(),
        Json::Str(text) => text.to_string(),
        other => other.to_string(),
    }
}

/// `1000m` is `1`, and a field that is absent is one that is off.
fn is_same(one: &Json, other: &Json) -> bool {
    let is_off = |json: &Json| json.is_empty() || *json == Json::Bool(false);
    let milli = |json: &Json| Quantity::parse_text(&label_of(json)).map(Quantity::milli);
    one == other
        || (is_off(one) && is_off(other))
        || (milli(one).is_some() && milli(one) == milli(other))
}

impl Player {
    /// Where the controls stand, as in `Replicas: 3`.
    pub fn settings(&self) -> Vec<String> {
        let scenario = self.source();
        let in_words = |control: &Control| {
            let Setting { position, text } = control.setting(scenario, None, self.script());
            match control.kind {
                ControlKind::Button => None,
                ControlKind::Switch if position == Some(1) => {
                    Some(format!("{}: on", control.label))
                }
                ControlKind::Switch => Some(format!("{}: off", control.label)),
                ControlKind::Slider | ControlKind::Choice => {
                    Some(format!("{}: {text}", control.label))
                }
            }
        };
        scenario.controls.iter().filter_map(in_words).collect()
    }
}

impl Scenario {
    /// The variant's own, or else the one that all variants share.
    fn object(&self, variant: Option<&str>, id: &Ref) -> Option<&Object> {
        let own = self.variant(variant).ok().flatten().into_iter().flat_map(|it| &it.objects);
        own.chain(self.objects.iter()).find(|object| object.kind == id.kind && object.id() == *id)
    }

    fn replace_object(&mut self, variant: Option<&str>, new: Object) {
        let place = self.variants.iter().position(|it| Some(it.name.as_str()) == variant);
        let own = self.variants.get_mut(place.unwrap_or(0)).into_iter();
        let shared = Arc::make_mut(&mut self.objects).iter_mut();
        let mut all = own.flat_map(|variant| &mut variant.objects).chain(shared);
        if let Some(old) = all.find(|object| object.id() == new.id()) {
            *old = new;
        }
    }

    /// For the controls that lack their object or their field. They are no errors, since an edit
    /// may take an object away, and the text must still open.
    pub(crate) fn notices_of_controls(&self) -> Vec<Problem> {
        let fault = |control: &Control| control.object_with(self, None, &Json::Null).err();
        self.controls.iter().filter_map(fault).collect()
    }
}
