//! Which lessons the user has passed, kept in the browser.

use crate::browser::storage;

const KEY: &str = "podyard.lessons.v1";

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
