//! The user's work, kept in the browser. Each scenario that they edit gets a draft of its own, so
//! opening a link or an example never overwrites one.

use gloo::utils::window;
use js_sys::JSON;
use podyard_view::{Millis, Saved};
use serde::{Deserialize, Serialize};

use crate::browser::storage;

/// A change to [`Draft`] that old drafts cannot be read under needs a new version, and a reader for this one.
const PREFIX: &str = "podyard.draft.v1.";
const UNAPPLIED_KEY: &str = "podyard.unapplied";
const KEPT: usize = 20;

#[derive(Serialize, Deserialize)]
pub struct Draft {
    pub title: String,
    pub text: String,
    pub variant: Option<String>,
    pub at: Millis,
    /// Milliseconds since 1970.
    pub written: f64,
}

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub id: String,
    pub title: String,
    pub written: f64,
}

pub fn new_id() -> String {
    (js_sys::Date::now() as u64).to_string()
}

pub fn read(id: &str) -> Option<Draft> {
    let json = storage()?.get_item(&format!("{PREFIX}{id}")).ok()??;
    serde_wasm_bindgen::from_value(JSON::parse(&json).ok()?).ok()
}

/// Newest first.
pub fn list() -> Vec<Entry> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let mut entries: Vec<Entry> = Vec::new();
    for key in keys {
        if let Some((id, draft)) = key.strip_prefix(PREFIX).and_then(|id| Some((id, read(id)?))) {
            let place = entries.partition_point(|entry| entry.written > draft.written);
            entries
                .insert(place, Entry { id: id.into(), title: draft.title, written: draft.written });
        }
    }
    entries
}

/// `None` when the browser has no room for it or allows no storage.
pub fn write(id: &str, saved: &Saved, at: Millis) -> Option<()> {
    let Saved { title, text, variant } = saved.clone();
    let draft = Draft { title, text, variant, at, written: js_sys::Date::now() };
    let json = JSON::stringify(&serde_wasm_bindgen::to_value(&draft).ok()?).ok()?;
    storage()?.set_item(&format!("{PREFIX}{id}"), &String::from(json)).ok()?;
    list().iter().skip(KEPT).for_each(|old| remove(&old.id));
    Some(())
}

/// YAML that was typed in this tab and not applied yet.
pub fn unapplied() -> Option<String> {
    window().session_storage().ok()??.get_item(UNAPPLIED_KEY).ok()?
}

pub fn keep_unapplied(text: Option<&str>) {
    if let Ok(Some(storage)) = window().session_storage() {
        let _ = storage.remove_item(UNAPPLIED_KEY);
        let _ = text.map(|text| storage.set_item(UNAPPLIED_KEY, text));
    }
}

pub fn remove(id: &str) {
    if let Some(storage) = storage() {
        let _ = storage.remove_item(&format!("{PREFIX}{id}"));
    }
}
