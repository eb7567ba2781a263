//! Reads the `Scenario` document.

use podyard_kubectl::{Part, dedent, rewrite_line};
use podyard_model::clock::{from_seconds, parse_duration};
use podyard_model::schema::Type;
use podyard_model::{
    Feature, Features, Invalid, Json, Millis, Parsed, Release, Segment, SortedSet, Version,
    VersionReading, limits, yaml,
};

use super::collect::Found;
use super::{Origin, Remark, clean_command};
use crate::control::MOST_CONTROLS;
use crate::{
    Control, Expectation, FixesShown, MadeWith, Problem, ReleaseSource, Scenario, Step, Variant,
};

const SUBJECT: &str = "Scenario";

/// The scenario that the texts describe, without its objects.
pub(super) fn read(found: &mut Found) -> Result<Scenario, Problem> {
    let mut documents = std::mem::take(&mut found.scenarios).into_iter();
    let Some((mut json, origin)) = documents.next() else { return Ok(Scenario::default()) };
    if let Some((_, second)) = documents.next() {
        return Err(second
            .error(SUBJECT, Invalid::new("there is one already, and a scenario has at most one")));
    }
    let invalid = |cause| origin.error(SUBJECT, cause);
    let ignored = conform(&mut json).map_err(invalid)?;
    found
        .remarks
        .extend(ignored.into_iter().map(|cause| Remark::new(Some(&origin), SUBJECT.into(), cause)));
    report_losses_in_inputs(&json["spec"], &origin.key("spec"), found);
    let mut scenario = json.field("spec", read_spec).map_err(invalid)?;
    scenario.notices.extend(unmodelled_releases(&json["spec"]).map(Problem::new));
    scenario.name = json
        .at("metadata.name")
        .as_str()
        .filter(|name| !name.is_empty())
        .unwrap_or("scenario")
        .into();
    for (index, variant) in scenario.variants.iter_mut().enumerate() {
        let objects = json.at("spec.variants").items()[index]["objects"].clone();
        read_objects(
            variant,
            objects,
            origin.key("spec").key("variants").item(index).key("objects"),
            found,
        )?;
    }
    Ok(scenario)
}

/// Files, heredocs and steps' input are text inside the text, which only a command would read.
fn report_losses_in_inputs(holder: &Json, origin: &Origin, found: &mut Found) {
    let mut inputs = Vec::new();
    for (name, text) in holder["files"].entries() {
        inputs.push((text.text().to_owned(), origin.key("files").key(name)));
    }
    for list in ["steps", "solution"] {
        for (index, step) in holder[list].items().iter().enumerate() {
            let place = origin.key(list).item(index);
            inputs.push((step["stdin"].text().to_owned(), place.key("stdin")));
            let fed = documents_in(step["run"].text());
            inputs.extend(fed.into_iter().map(|text| (text, place.key("run"))));
        }
    }
    for (text, place) in inputs.into_iter().filter(|(text, _)| text.contains("kind")) {
        let repeats = yaml::read(&dedent(&text)).map(|reading| reading.repeats).unwrap_or_default();
        found.report_losses(repeats.into_iter().map(|repeat| {
            let message = format!("on line {} of this input, {repeat}", repeat.line);
            place.error("", Invalid::new(message))
        }));
    }
    for (index, variant) in holder["variants"].items().iter().enumerate() {
        report_losses_in_inputs(variant, &origin.key("variants").item(index), found);
    }
}

fn documents_in(command: &str) -> Vec<String> {
    let mut documents = Vec::new();
    // A line that does not parse says so when it runs.
    let _ = rewrite_line(command, &mut |part, text| {
        if part == Part::Document {
            documents.push(text.to_owned());
        }
        text.into()
    });
    documents
}

fn read_objects(
    variant: &mut Variant,
    objects: Json,
    origin: Origin,
    found: &mut Found,
) -> Result<(), Problem> {
    let first = found.objects.len();
    found.take(objects, origin)?;
    variant.objects = found.objects.split_off(first);
    match found.scenarios.first() {
        Some((_, inner)) => {
            Err(inner.error(SUBJECT, Invalid::new("a variant cannot hold a Scenario")))
        }
        None => Ok(()),
    }
}

/// Checks the types of all fields, and returns the unknown ones.
fn conform(json: &mut Json) -> Parsed<Vec<Invalid>> {
    json.choice("apiVersion", &["podyard/v1"])?;
    json.required_choice("kind", &["Scenario"])?;
    for key in ["steps", "solution"] {
        spell_out_steps(&mut json["spec"], key);
    }
    for variant in json["spec"].each_mut("variants") {
        spell_out_steps(variant, "steps");
    }
    for control in json["spec"].each_mut("controls") {
        spell_out_control(control);
    }
    let ignored = Type::named("Scenario").conform(json)?.notices;
    // Without the field, an expectation would hold for the wrong reason.
    let weakens_a_check = |remark: &&Invalid| {
        remark
            .path
            .0
            .iter()
            .any(|key| matches!(key, Segment::Key(key) if key == "expect" || key == "goal"))
    };
    match ignored.iter().find(weakens_a_check) {
        Some(remark) => Err(Invalid { message: remark.gist().into(), ..remark.clone() }),
        None => Ok(ignored),
    }
}

fn spell_out_steps(holder: &mut Json, key: &str) {
    for step in holder.each_mut(key).iter_mut().filter(|step| step.as_str().is_some()) {
        *step = podyard_model::obj! {"run" => &*step};
    }
}

/// An option may be a plain value, and a slider's numbers may be quoted.
fn spell_out_control(control: &mut Json) {
    for option in control.each_mut("options").iter_mut().filter(|option| !option.is_map()) {
        *option = podyard_model::obj! {"value" => &*option};
    }
    for key in ["min", "max", "step"] {
        if let Ok(number) = control[key].text().parse::<i64>() {
            control.set(key, number);
        }
    }
}

fn read_spec(spec: &Json) -> Parsed<Scenario> {
    let variants = spec.each("variants", read_variant)?;
    let mut names = SortedSet::new();
    if let Some(index) = variants.iter().position(|variant| !names.insert(&variant.name)) {
        let twice = Invalid::new(format!("Duplicate value: {:?}", variants[index].name));
        return Err(twice.within("name").under(Segment::Index(index)).within("variants"));
    }
    let version = spec.optional("release", read_version)?.unwrap_or(Version::UNSTATED);
    let made_with = &spec["madeWith"];
    let texts = |list: &Json| list.items().iter().map(|item| item.text().into()).collect();
    Ok(Scenario {
        title: spec["title"].text().into(),
        description: spec["description"].text().into(),
        seed: spec.count("seed")?.unwrap_or(0) as u64,
        wait: spec.optional("wait", duration)?,
        initial_wait: spec.optional("initialWait", duration)?,
        descheduler_interval: spec.optional("deschedulerInterval", duration)?,
        release: Release::from(version).with_quirks(spec.field("quirks", read_quirks)?),
        release_source: if spec.has("release") {
            ReleaseSource::Chosen
        } else {
            ReleaseSource::Unstated
        },
        steps: spec.field("steps", read_steps)?,
        expect: spec.each("expect", Expectation::parse)?,
        variants,
        files: spec["files"]
            .entries()
            .iter()
            .map(|(name, text)| (name.to_string(), text.text().into()))
            .collect(),
        view: spec["view"].clone(),
        goal: spec.each("goal", Expectation::parse)?,
        hints: texts(&spec["hints"]),
        solution: spec.field("solution", read_steps)?,
        own_steps: spec["ownSteps"].as_usize(),
        fixes: FixesShown::ALL[spec.choice("fixes", &FixesShown::ALL.map(FixesShown::name))?],
        controls: spec.field("controls", read_controls)?,
        course: texts(&spec["course"]),
        made_with: made_with.is_map().then(|| MadeWith {
            release: made_with["release"].text().into(),
            digest: made_with["digest"].text().into(),
            variant: made_with["variant"].as_str().map(String::from),
        }),
        notices: made_with["notices"]
            .items()
            .iter()
            .map(|notice| Problem::new(notice.text()))
            .collect(),
        ..Scenario::default()
    })
}

fn read_variant(json: &Json) -> Parsed<Variant> {
    Ok(Variant {
        name: json.required_name("name")?.into(),
        description: json["description"].text().into(),
        release: json.optional("release", read_version)?,
        quirks: json.optional("quirks", read_quirks)?,
        initial_wait: json.optional("initialWait", duration)?,
        steps: json.optional("steps", read_steps)?,
        objects: Vec::new(),
        expect: json.each("expect", Expectation::parse)?,
    })
}

fn read_controls(list: &Json) -> Parsed<Vec<Control>> {
    if list.items().len() > MOST_CONTROLS {
        return Err(Invalid::new(format!("passes the limit of {MOST_CONTROLS} controls")));
    }
    list.read_items(Control::parse)
}

fn read_step_expectation(json: &Json) -> Parsed<Expectation> {
    if json.has("throughout") {
        return json
            .invalid("throughout", "goes in the scenario's goal or expect, not in a step's");
    }
    Expectation::parse(json)
}

fn read_version(json: &Json) -> Parsed<Version> {
    let reading = VersionReading::of_json(json).map_err(|why| Invalid::value(json, &why))?;
    Ok(reading.nearest())
}

fn unmodelled_releases(spec: &Json) -> impl Iterator<Item = String> {
    let holders = [spec].into_iter().chain(spec["variants"].items());
    holders.filter_map(|holder| VersionReading::of_json(&holder["release"]).ok()?.notice())
}

fn read_quirks(list: &Json) -> Parsed<Features> {
    Ok(list
        .read_items(|name| Feature::quirk_named(name.text()).map_err(Invalid::new))?
        .into_iter()
        .collect())
}

fn read_steps(list: &Json) -> Parsed<Vec<Step>> {
    if list.items().len() > limits::STEPS {
        return Err(Invalid::new(format!(
            "{} steps pass the limit of {} steps",
            list.items().len(),
            limits::STEPS
        )));
    }
    list.read_items(|json| {
        if !json.has("run") {
            let why = "Required value. Put quotes around a command that has \": \" in it";
            return Err(Invalid::new(why).within("run"));
        }
        Ok(Step {
            stdin: json["stdin"].as_str().map(String::from),
            wait: json.optional("wait", duration)?,
            interrupt_after: json.optional("interruptAfter", duration)?,
            background: json["background"].is_true(),
            note: json["note"].text().into(),
            expect: json.each("expect", read_step_expectation)?,
            ..clean_command(json["run"].text())
        })
    })
}

/// Seconds, or a duration such as `2m`.
fn duration(json: &Json) -> Parsed<Millis> {
    let seconds = json.number().or_else(|| json.text().parse().ok());
    match seconds.map(from_seconds).or_else(|| parse_duration(json.text())) {
        Some(millis @ 0..=limits::SIMULATED_TIME) => Ok(millis),
        Some(1..) => Err(Invalid::value(json, "passes the limit of 7 simulated days")),
        _ => Err(Invalid::value(
            json,
            "must be a number of seconds, 0 or more, or a duration such as 2m",
        )),
    }
}
