//! Keys that a map has twice. kubectl takes the last, so what the first held is lost.

use std::fmt;

use crate::{Json, Name, SortedMap};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repeat {
    /// Where the key comes again, counted from 1.
    pub line: usize,
    /// Where it stood before.
    pub earlier_line: usize,
    pub lost: Lost,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lost {
    Value {
        key: Name,
    },
    /// Two objects run into each other. `separator` would have parted them.
    Object {
        kind: Name,
        name: Name,
        separator: &'static str,
    },
}

impl fmt::Display for Repeat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let short = |text: &str| text.chars().take(80).collect::<String>();
        let earlier = self.earlier_line;
        match &self.lost {
            Lost::Value { key } => write!(
                f,
                "the key {:?} is repeated, so its value on line {earlier} is lost",
                short(key)
            ),
            Lost::Object { kind, name, separator } => write!(
                f,
                "another object starts here with no \"{separator}\" before it, so {} on line \
                 {earlier} is lost",
                short(format!("{kind} {name}").trim())
            ),
        }
    }
}

/// What the repeated keys of one map lose. `lines` has the line of each entry's key.
pub(super) fn find(entries: &[(Name, Json)], lines: &[usize], is_document: bool) -> Vec<Repeat> {
    let mut latest: SortedMap<&str, usize> = SortedMap::new();
    let mut pairs = Vec::new();
    for (index, (key, _)) in entries.iter().enumerate() {
        if let Some(earlier) = latest.get(key.as_str()) {
            pairs.push((*earlier, index));
        }
        latest.insert(key, index);
    }
    let differs = |(earlier, later): &(usize, usize)| entries[*earlier].1 != entries[*later].1;
    let is_repeated = |key: &str| pairs.iter().any(|(_, later)| entries[*later].0 == key);
    let holds_objects =
        is_repeated("kind") && (is_repeated("apiVersion") || is_repeated("metadata"));
    if holds_objects && pairs.iter().any(differs) {
        return lost_objects(entries, lines, if is_document { "---" } else { "-" });
    }
    let lost_value = |(earlier, later): (usize, usize)| Repeat {
        line: lines[later],
        earlier_line: lines[earlier],
        lost: Lost::Value { key: entries[later].0.clone() },
    };
    pairs.into_iter().filter(differs).map(lost_value).collect()
}

/// An object ends where one of its keys comes again.
fn lost_objects(entries: &[(Name, Json)], lines: &[usize], separator: &'static str) -> Vec<Repeat> {
    let mut repeats = Vec::new();
    let mut start = 0;
    let mut object = Json::Null;
    for (index, (key, value)) in entries.iter().enumerate() {
        if object.has(key) {
            let kind = object["kind"].name();
            let name = object.at("metadata.name").name();
            let lost = Lost::Object { kind, name, separator };
            repeats.push(Repeat { line: lines[index], earlier_line: lines[start], lost });
            start = index;
            object = Json::Null;
        }
        object[key.as_str()] = value.clone();
    }
    repeats
}
