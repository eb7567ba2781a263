//! Reads `fields.txt`, which lays out every form, and `blueprints.yaml`, which fills new ones in.

use std::iter::Peekable;
use std::sync::LazyLock;

use podyard_model::{Json, yaml};

use super::switches;

const FIELDS: &str = include_str!("fields.txt");

pub static BLUEPRINTS: LazyLock<Json> = LazyLock::new(|| {
    let documents = yaml::documents(include_str!("blueprints.yaml"));
    documents.ok().and_then(|mut documents| documents.pop()).unwrap_or_default()
});

#[derive(Clone, Debug, Default)]
pub struct Slot {
    pub key: String,
    pub kind: String,
    pub label: String,
    /// An example, the options, or a list's noun.
    pub extra: String,
    pub help: String,
    pub inner: Vec<Slot>,
}

/// The fields of a section; none if there is no such section.
pub fn section(name: &str, is_new: bool) -> Vec<Slot> {
    let generated = switches::layout(name);
    let listed = FIELDS.split_once(&format!("\n[{name}]\n")).map_or("", |(_, rest)| rest);
    let lines = generated.as_deref().unwrap_or(listed).lines();
    slots(&mut lines.take_while(|line| !line.is_empty()).peekable(), 0, is_new)
}

/// A line without a key starts with a space, so indentation counts in whole pairs.
fn depth_of(line: &str) -> usize {
    (line.len() - line.trim_start().len()) / 2
}

fn slots<'a>(
    lines: &mut Peekable<impl Iterator<Item = &'a str>>,
    depth: usize,
    is_new: bool,
) -> Vec<Slot> {
    let mut all = Vec::new();
    while let Some(line) = lines.next_if(|line| depth_of(line) == depth) {
        let mut columns = line.trim_start_matches('+').split('|').map(str::trim);
        let [key, kind, label, extra, help] =
            std::array::from_fn(|_| columns.next().unwrap_or("").to_owned());
        let inner = slots(lines, depth + 1, is_new);
        if line.starts_with('+') && !is_new {
            continue;
        }
        if kind == "use" {
            all.extend(section(&label, is_new).into_iter().map(|slot| Slot {
                key: format!("{key}.{}", slot.key).trim_matches('.').into(),
                ..slot
            }));
        } else {
            all.push(Slot { key, kind, label, extra, help, inner });
        }
    }
    all
}
