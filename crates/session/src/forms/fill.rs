//! From an object to a form's fields and back. What the user left alone stays exactly as it was.

use podyard_engine::Cluster;
use podyard_engine::descheduler::Strategy;
use podyard_model::{Json, Kind, obj};
use podyard_view::{Field, Format, Input, Item};

use super::layout::{BLUEPRINTS, Slot};
use super::{path, switches};
use crate::doc::distinct;

const MOST_SUGGESTIONS: usize = 30;

pub fn read(slots: &[Slot], json: &Json, cluster: &Cluster) -> Vec<Field> {
    let field = |slot: &Slot| Field {
        key: slot.key.clone(),
        label: slot.label.clone(),
        help: slot.help.clone(),
        input: input(slot, path::get(json, &slot.key), cluster),
    };
    slots.iter().map(field).collect()
}

fn input(slot: &Slot, value: &Json, cluster: &Cluster) -> Input {
    let inner = |json: &Json| read(&slot.inner, json, cluster);
    let text = |format, example: &str, suggestions| Input::Text {
        value: shown(value),
        format,
        example: example.into(),
        suggestions,
    };
    match slot.kind.as_str() {
        "toggle" => Input::Toggle(value.is_true()),
        "choice" => {
            let mut options: Vec<String> =
                slot.extra.split(' ').map(|option| option.trim_start_matches('-').into()).collect();
            let value = value.as_str().unwrap_or(&options[0]).to_owned();
            options.extend(Some(value.clone()).filter(|value| !options.contains(value)));
            Input::Choice { value, options }
        }
        "group" => {
            let open = slot.inner.iter().any(|inner| holds_a_list(inner, value));
            Input::Group { switch: None, open, fields: inner(value) }
        }
        "switch" => {
            let fields = inner(&switched_on(slot, value));
            Input::Group { switch: Some(!value.is_null()), open: false, fields }
        }
        "list" | "rest" | "roster" => {
            let item = |(index, json)| Item { origin: Some(index), fields: inner(json) };
            Input::List {
                noun: slot.extra.clone(),
                blank: inner(&match slot.extra.as_str() {
                    "profile" => switches::of_new_profile(),
                    noun => BLUEPRINTS["items"][noun].clone(),
                }),
                items: value.items().iter().enumerate().skip(unlisted(slot)).map(item).collect(),
            }
        }
        "suggest" => text(Format::Plain, "", suggestions(&slot.extra, cluster)),
        kind => text(format_of(kind), &slot.extra, Vec::new()),
    }
}

/// What is behind a switch once it is on.
fn switched_on(slot: &Slot, value: &Json) -> Json {
    match value {
        Json::Null => Strategy::named(&slot.label).map_or(obj! {}, Strategy::starter_args),
        present => present.clone(),
    }
}

/// How many items at the front of a list the form leaves to other fields.
fn unlisted(slot: &Slot) -> usize {
    usize::from(slot.kind == "rest")
}

/// A group starts open when it has rules in it.
fn holds_a_list(slot: &Slot, json: &Json) -> bool {
    matches!(slot.kind.as_str(), "list" | "rest")
        && path::get(json, &slot.key).items().len() > unlisted(slot)
}

fn format_of(kind: &str) -> Format {
    match kind {
        "integer" => Format::Integer,
        "share" => Format::IntegerOrText,
        "words" => Format::Words,
        "pairs" => Format::Pairs,
        "prose" => Format::Prose,
        _ => Format::Plain,
    }
}

fn shown(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::Str(text) => text.to_string(),
        Json::List(items) => items.iter().map(shown).collect::<Vec<_>>().join(", "),
        Json::Map(entries) => {
            let pairs = entries.iter().map(|(key, value)| format!("{key}={}", shown(value)));
            pairs.collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}

fn suggestions(source: &str, cluster: &Cluster) -> Vec<String> {
    let Some(source) = source.strip_prefix('$') else {
        return source.split(' ').map(Into::into).collect();
    };
    let nodes = || cluster.nodes().take(200).map(|node| &node.spec);
    let labels = || nodes().flat_map(|node| node.labels.pairs());
    let found: Vec<String> = match (source, Kind::named(source)) {
        (_, Some(kind)) => {
            cluster.objects(kind).take(MOST_SUGGESTIONS).map(|found| found.name().into()).collect()
        }
        ("nodeKeys", _) => labels().map(|(key, _)| key.to_string()).collect(),
        ("nodeLabels", _) => labels().map(|(key, value)| format!("{key}={value}")).collect(),
        _ => nodes().flat_map(|node| &node.taints).map(|taint| taint.key.to_string()).collect(),
    };
    distinct(found).into_iter().take(MOST_SUGGESTIONS).collect()
}

/// Writes the fields that differ from `json` into it.
pub fn write(slots: &[Slot], fields: &[Field], json: &mut Json) -> Result<(), String> {
    if !slots.iter().map(|slot| &slot.key).eq(fields.iter().map(|field| &field.key)) {
        return Err("The object has changed since this form opened. Open it again.".into());
    }
    for (slot, field) in slots.iter().zip(fields) {
        let old = path::get(json, &slot.key).clone();
        let new = value(slot, &field.input, &old)?;
        if new != old {
            path::set(json, &slot.key, new);
        }
    }
    Ok(())
}

fn value(slot: &Slot, input: &Input, old: &Json) -> Result<Json, String> {
    let filled =
        |mut json: Json, fields: &[Field]| write(&slot.inner, fields, &mut json).map(|()| json);
    Ok(match input {
        Input::Toggle(on) if *on == old.is_true() => old.clone(),
        Input::Toggle(on) => on.then_some(true).into(),
        Input::Text { value, .. } | Input::Choice { value, .. } if *value == shown(old) => {
            old.clone()
        }
        Input::Text { value, .. } | Input::Choice { value, .. } => {
            typed(format_of(&slot.kind), value).map_err(|why| format!("{}: {why}", slot.label))?
        }
        Input::Group { switch: Some(false), .. } => Json::Null,
        Input::Group { switch: Some(true), fields, .. } => filled(switched_on(slot, old), fields)?,
        Input::Group { fields, .. } => {
            let new = filled(old.clone(), fields)?;
            if new.is_empty() && new != *old { Json::Null } else { new }
        }
        Input::List { items, .. } if items.is_empty() && old.is_empty() => old.clone(),
        // A roster that is empty means "none", and one that is absent "the defaults".
        Input::List { items, .. } if items.is_empty() && slot.kind == "list" => Json::Null,
        Input::List { items, .. } => {
            let entry = |item: &Item| {
                let origin = item.origin.and_then(|index| old.items().get(index));
                filled(origin.cloned().unwrap_or(obj! {}), &item.fields)
            };
            let kept = old.items().iter().take(unlisted(slot)).cloned().map(Ok);
            kept.chain(items.iter().map(entry)).collect::<Result<Vec<Json>, String>>()?.into()
        }
    })
}

fn typed(format: Format, text: &str) -> Result<Json, String> {
    let trimmed = text.trim();
    if trimmed.is_empty() {
        return Ok(Json::Null);
    }
    let words = trimmed.split([',', ' ', '\t', '\n']).filter(|word| !word.is_empty());
    match (format, trimmed.parse::<i64>()) {
        (Format::Integer | Format::IntegerOrText, Ok(number)) => Ok(number.into()),
        (Format::Integer, Err(_)) => Err(format!("\"{trimmed}\" is not a whole number.")),
        (Format::Words, _) => Ok(Json::list(words)),
        (Format::Pairs, _) => pairs(trimmed),
        (Format::Prose, _) => Ok(text.into()),
        _ => Ok(trimmed.into()),
    }
}

/// Takes `a=b, c=d`, and the `a: b` that people copy from YAML.
fn pairs(text: &str) -> Result<Json, String> {
    let mut entries = Vec::new();
    for pair in text.split([',', '\n']).map(str::trim).filter(|pair| !pair.is_empty()) {
        let Some((key, value)) = pair.split_once(['=', ':']) else {
            return Err(format!("\"{pair}\" needs a value, as in {pair}=yes."));
        };
        entries.push((key.trim().into(), value.trim().trim_matches(['"', '\'']).into()));
    }
    Ok(Json::map(entries))
}
