//! Finds the field that an error belongs to, from the error's path into the object.

use podyard_model::{Invalid, Json, Segment};
use podyard_view::FieldPath;

use super::slot::{Control, List, Slot};
use crate::Refusal;

struct Found {
    field: FieldPath,
    /// How much of the error's path lies below the field.
    depth_left: usize,
}

/// The error beside its field, or with its path where no field shows that part of `json`.
pub fn blame(slots: &[Slot], json: &Json, cause: Invalid) -> Refusal {
    let message = cause.plain_message();
    match nearest(slots, json, &cause.path.0, &FieldPath::default()) {
        // The path names the entry, which the box has among others.
        Some(Found { field, depth_left: 1.. }) => {
            let message = match cause.path.0.last() {
                Some(Segment::Key(key)) => format!("{key}: {message}"),
                Some(Segment::Index(_)) | None => message,
            };
            Refusal::of_field(field, message)
        }
        Some(Found { field, .. }) => Refusal::of_field(field, message),
        None if cause.path.0.is_empty() => message.into(),
        None => format!("{}: {message}", cause.path).into(),
    }
}

/// Refuses the value of this top-level key.
pub fn blame_key(slots: &[Slot], key: &str, message: impl Into<String>) -> Refusal {
    blame(slots, &Json::Null, Invalid::new(message).within(key))
}

fn nearest(slots: &[Slot], json: &Json, path: &[Segment], parent: &FieldPath) -> Option<Found> {
    let indexed = slots.iter().enumerate();
    let found = indexed.filter_map(|(index, slot)| within(slot, json, path, parent.child(index)));
    found.min_by_key(|found| found.depth_left)
}

fn within(slot: &Slot, json: &Json, path: &[Segment], field: FieldPath) -> Option<Found> {
    let place = match &slot.control {
        Control::Switch(switch) => switch.stored_at.as_ref().unwrap_or(&slot.path),
        _ => &slot.path,
    };
    let rest = place.strip_from(path, json)?;
    let value = place.get(json);
    let inner = match &slot.control {
        Control::Text(_) | Control::Suggest(..) | Control::Toggle | Control::Choice(_) => None,
        // A group is only a heading, so nothing is its own fault.
        Control::Group(slots) => return nearest(slots, value, rest, &field),
        Control::Switch(switch) => nearest(&switch.fields, value, rest, &field),
        Control::List(list) => match rest {
            [Segment::Index(index), ..] if *index < list.unlisted() => return None,
            [Segment::Index(index), rest @ ..] => in_item(list, value, *index, rest, &field),
            _ => None,
        },
    };
    inner.or(Some(Found { field, depth_left: rest.len() }))
}

fn in_item(
    list: &List,
    items: &Json,
    index: usize,
    path: &[Segment],
    field: &FieldPath,
) -> Option<Found> {
    let item = items.items().get(index)?;
    nearest(&list.fields, item, path, &field.child(index - list.unlisted()))
}
