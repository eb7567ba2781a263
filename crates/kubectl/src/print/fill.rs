//! Fills text such as `"Node:\t{spec.nodeName|<none>}"` from an object.
//!
//! A placeholder is `{path}` or `{form:path}`, where the form is one of those in `forms.rs`, and may
//! end in `|text` for when it comes out empty. A line that starts with `?` is left out when its
//! first placeholder comes out empty.

use podyard_model::{Json, Millis};

use super::forms::show;

/// `now` counts from 1970.
pub fn fill(text: &mut String, template: &str, json: &Json, now: Millis) {
    for line in template.split_inclusive('\n') {
        let mut optional = line.starts_with('?');
        let start = text.len();
        let mut pieces = line[usize::from(optional)..].split('{');
        text.extend(pieces.next());
        for (placeholder, after) in pieces.filter_map(|piece| piece.split_once('}')) {
            let (source, fallback) = placeholder.split_once('|').unwrap_or((placeholder, ""));
            let (form, path) = source.split_once(':').unwrap_or(("", source));
            let shown = show(form, if path.is_empty() { json } else { json.at(path) }, now);
            if std::mem::take(&mut optional) && shown.is_empty() {
                text.truncate(start);
                break;
            }
            *text += if shown.is_empty() { fallback } else { &shown };
            *text += after;
        }
    }
}

/// For a template with no ages in it.
pub fn filled(template: &str, json: &Json) -> String {
    let mut text = String::new();
    fill(&mut text, template, json, 0);
    text
}
