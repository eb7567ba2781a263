//! From a form's fields back to the object. What the user left alone stays exactly as it was.

use podyard_model::{Json, obj};
use podyard_view::{Field, FieldPath, Format, Input, Item};

use super::read::shown;
use super::slot::{Control, List, ListKind, Slot};
use crate::Refusal;

const OUT_OF_DATE: &str = "The object has changed since this form opened. Open it again.";

/// `json` with the fields that differ from it written in.
pub fn filled(slots: &[Slot], fields: &[Field], json: Json) -> Result<Json, Refusal> {
    fill(slots, fields, json, &FieldPath::default())
}

fn fill(
    slots: &[Slot],
    fields: &[Field],
    mut json: Json,
    parent: &FieldPath,
) -> Result<Json, Refusal> {
    let keys = fields.iter().map(|field| field.key.clone());
    if !slots.iter().map(|slot| slot.path.text()).eq(keys) {
        return Err(OUT_OF_DATE.into());
    }
    for (index, (slot, field)) in slots.iter().zip(fields).enumerate() {
        let old = slot.path.get(&json).clone();
        let new = value(&slot.control, &field.input, &old, &parent.child(index))?;
        if new != old {
            slot.path.set(&mut json, new);
        }
    }
    Ok(json)
}

fn value(control: &Control, input: &Input, old: &Json, at: &FieldPath) -> Result<Json, Refusal> {
    match (control, input) {
        (Control::Text(format) | Control::Suggest(format, _), Input::Text { value, .. }) => {
            text(*format, value, old, at)
        }
        (Control::Choice(_), Input::Choice { value, .. }) => text(Format::Plain, value, old, at),
        (Control::Toggle, Input::Toggle(on)) => Ok(toggled(*on, old)),
        (Control::Switch(_), Input::Group { switch: Some(false), .. }) => Ok(Json::Null),
        (Control::Switch(switch), Input::Group { fields, .. }) => {
            fill(&switch.fields, fields, switch.switched_on(old), at)
        }
        (Control::Group(slots), Input::Group { fields, .. }) => {
            let new = fill(slots, fields, old.clone(), at)?;
            let was_emptied = new.is_empty() && new != *old;
            Ok(if was_emptied { Json::Null } else { new })
        }
        (Control::List(list), Input::List { items, .. }) => listed(list, items, old, at),
        _ => Err(OUT_OF_DATE.into()),
    }
}

fn toggled(on: bool, old: &Json) -> Json {
    if on == old.is_true() {
        old.clone()
    } else if on {
        true.into()
    } else {
        Json::Null
    }
}

fn listed(list: &List, items: &[Item], old: &Json, at: &FieldPath) -> Result<Json, Refusal> {
    if items.is_empty() && old.is_empty() {
        return Ok(old.clone());
    }
    if items.is_empty() && list.kind == ListKind::Plain {
        return Ok(Json::Null);
    }
    let mut entries: Vec<Json> = old.items().iter().take(list.unlisted()).cloned().collect();
    for (index, item) in items.iter().enumerate() {
        let origin = item.origin.and_then(|origin| old.items().get(origin));
        let start = origin.cloned().unwrap_or(obj! {});
        entries.push(fill(&list.fields, &item.fields, start, &at.child(index))?);
    }
    Ok(entries.into())
}

fn text(format: Format, text: &str, old: &Json, at: &FieldPath) -> Result<Json, Refusal> {
    if text == shown(old) {
        return Ok(old.clone());
    }
    parse(format, text).map_err(|why| Refusal::of_field(at.clone(), why))
}

fn parse(format: Format, text: &str) -> Result<Json, String> {
    let trimmed = text.trim();
    if trimmed.is_empty() {
        return Ok(Json::Null);
    }
    let number = trimmed.parse::<i64>().ok().map(Json::from);
    match format {
        Format::Plain | Format::Yaml => Ok(trimmed.into()),
        Format::Integer => number.ok_or_else(|| format!("\"{trimmed}\" is not a whole number.")),
        Format::IntegerOrText => Ok(number.unwrap_or_else(|| trimmed.into())),
        Format::Words => {
            let words = trimmed.split([',', ' ', '\t', '\n']).filter(|word| !word.is_empty());
            Ok(Json::list(words))
        }
        Format::Pairs => pairs(trimmed),
        Format::Prose => Ok(text.into()),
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
