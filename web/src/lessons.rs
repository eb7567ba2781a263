//! Which lessons the user has passed and how many hints they took, kept in the browser.

use crate::browser::storage;

const KEY: &str = "podyard.lessons.v1";
/// Each line has a count, a space and a lesson's name.
const HINTS_KEY: &str = "podyard.hints.v1";

/// Their names.
pub fn passed() -> Vec<String> {
    let names = storage().and_then(|storage| storage.get_item(KEY).ok()?);
    names.unwrap_or_default().lines().map(Into::into).collect()
}

pub fn record_pass(name: &str) {
    // Read again, since another tab may have added to them.
    let mut names = passed();
    names.retain(|known| known != name);
    names.push(name.into());
    if let Some(storage) = storage() {
        let _ = storage.set_item(KEY, &names.join("\n"));
    }
}

pub fn hints_used() -> Vec<(String, usize)> {
    let lines = storage().and_then(|storage| storage.get_item(HINTS_KEY).ok()?);
    let read = |line: &str| {
        let (count, name) = line.split_once(' ')?;
        Some((name.into(), count.parse().ok()?))
    };
    lines.unwrap_or_default().lines().filter_map(read).collect()
}

pub fn record_hints(name: String, count: usize) {
    let mut all = hints_used();
    all.retain(|(known, _)| *known != name);
    all.push((name, count));
    let lines: String = all.iter().map(|(name, count)| format!("{count} {name}\n")).collect();
    if let Some(storage) = storage() {
        let _ = storage.set_item(HINTS_KEY, &lines);
    }
}
