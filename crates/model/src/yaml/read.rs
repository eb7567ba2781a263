//! Builds JSON trees from YAML or JSON text.

use std::fmt;

use granit_parser::{Event, ScalarStyle};

use super::culprit;
use super::repeats::{self, Repeat};
use super::scalar::resolve;
use crate::json::{Document, Pool};
use crate::{Json, Name, SortedMap, limits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub line: usize,
    pub message: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

pub struct Reading {
    /// An empty document is `Null`.
    pub documents: Vec<Json>,
    pub repeats: Vec<Repeat>,
}

/// The documents of a YAML or JSON text. An empty document is `Null`.
pub fn documents(text: &str) -> Result<Vec<Json>, SyntaxError> {
    read(text).map(|reading| reading.documents)
}

pub fn looks_like_json(text: &str) -> bool {
    text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
}

/// The documents of a YAML or JSON text, and what its repeated keys lose.
pub fn read(text: &str) -> Result<Reading, SyntaxError> {
    // JSON is YAML too, but its own parser is several times quicker on a large dump.
    if !looks_like_json(text) {
        return read_yaml(text);
    }
    let stream = serde_json::Deserializer::from_str(text).into_iter::<Document>();
    match stream.collect::<Result<Vec<Document>, _>>() {
        Ok(documents) if documents.iter().all(|it| it.depth <= limits::NESTING) => {
            let has_repeats = documents.iter().any(|it| it.repeats_a_key);
            let repeats = if has_repeats { repeats_in_json(text) } else { Vec::new() };
            Ok(Reading { documents: documents.into_iter().map(|it| it.json).collect(), repeats })
        }
        Err(error) if error.is_eof() => {
            let message = "the JSON ends before its brackets close".into();
            Err(SyntaxError { line: error.line(), message })
        }
        _ => read_yaml(text),
    }
}

/// Only the YAML parser knows lines. It takes values that follow each other as a list's items.
fn repeats_in_json(text: &str) -> Vec<Repeat> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<Json>();
    let mut list = String::from("[");
    let mut start = 0;
    while let Some(Ok(_)) = stream.next() {
        list.extend([&text[start..stream.byte_offset()], ","]);
        start = stream.byte_offset();
    }
    list.push(']');
    read_yaml(&list).map(|reading| reading.repeats).unwrap_or_default()
}

fn read_yaml(text: &str) -> Result<Reading, SyntaxError> {
    let mut builder = Builder::default();
    for next in super::parser(text) {
        let (event, span) =
            next.map_err(|error| located(text, error.marker().line(), &error.info()))?;
        builder.line = span.start.line();
        builder.take(event).map_err(|message| SyntaxError { line: builder.line, message })?;
    }
    Ok(Reading { documents: builder.documents, repeats: builder.repeats })
}

/// The parser's complaint, with a quotation of the line that it is about.
fn located(text: &str, mut line: usize, complaint: &str) -> SyntaxError {
    // The parser marks the start of the scalar that the tab would continue.
    if complaint.contains("found a tab") {
        let mut rest = text.lines().skip(line.saturating_sub(1));
        line += rest.position(|next| next.trim_start_matches(' ').starts_with('\t')).unwrap_or(0);
    }
    let earlier = culprit::before(text, line);
    let (line, complaint) = match &earlier {
        Some(SyntaxError { line, message }) => (*line, message.as_str()),
        None => (line, complaint),
    };
    let source = text.lines().nth(line.saturating_sub(1)).unwrap_or("").trim();
    let quoted: String = source.chars().take(60).collect();
    let place = if quoted.is_empty() { quoted } else { format!(", at {quoted:?}") };
    SyntaxError { line, message: format!("{complaint}{place}") }
}

/// A finished value, with what it costs once its aliases are spelt out.
#[derive(Clone, Default)]
struct Measured {
    json: Json,
    bytes: usize,
    depth: usize,
}

#[derive(Default)]
struct Open {
    is_map: bool,
    anchor: usize,
    /// Where its items or entries start among the builder's.
    first: usize,
    key: Option<Name>,
    bytes: usize,
    depth: usize,
}

#[derive(Default)]
struct Builder {
    documents: Vec<Json>,
    open: Vec<Open>,
    /// Those of all open lists and maps, the innermost last.
    items: Vec<Json>,
    entries: Vec<(Name, Json)>,
    pool: Pool,
    anchors: SortedMap<usize, Measured>,
    aliased_bytes: usize,
    /// The line of the event in hand.
    line: usize,
    /// The lines of the keys of all open maps, the innermost last.
    key_lines: Vec<usize>,
    repeats: Vec<Repeat>,
}

impl Builder {
    fn take(&mut self, event: Event) -> Result<(), String> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_key = self.open.last().is_some_and(|open| open.is_map && open.key.is_none());
                let is_text = is_key
                    || !matches!(style, ScalarStyle::Plain { .. })
                    || tag.is_some_and(|t| t.suffix() == "str");
                let typed = if is_text { None } else { resolve(&value) };
                let json = typed.unwrap_or_else(|| self.pool.text(&value).into());
                self.finish(Measured { json, bytes: value.len() + 8, depth: 0 }, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let target =
                    self.anchors.get(&anchor_id).ok_or("an alias refers to itself")?.clone();
                self.aliased_bytes += target.bytes;
                if self.aliased_bytes > limits::ALIAS_BYTES {
                    let limit = limits::ALIAS_BYTES >> 20;
                    return Err(format!("its aliases expand past the limit of {limit} MB"));
                }
                self.finish(target, 0)
            }
            Event::SequenceStart { anchor_id, .. } => self.begin(false, anchor_id),
            Event::MappingStart { anchor_id, .. } => self.begin(true, anchor_id),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Open { is_map, anchor, first, bytes, depth, .. } =
                    self.open.pop().unwrap_or_default();
                let json = if is_map {
                    merged(self.close_map(first))
                } else {
                    self.pool.list(self.items.drain(first..))
                };
                self.finish(Measured { json, bytes: bytes + 8, depth: depth + 1 }, anchor)
            }
            _ => Ok(()),
        }
    }

    fn close_map(&mut self, first: usize) -> Json {
        let entries = &self.entries[first..];
        let first_key = self.key_lines.len() - entries.len();
        // Keys in order, as kubectl prints them, cannot repeat.
        if !entries.is_sorted_by(|a, b| a.0 < b.0) {
            let lines = &self.key_lines[first_key..];
            self.repeats.extend(repeats::find(entries, lines, self.open.is_empty()));
        }
        self.key_lines.truncate(first_key);
        self.pool.map(self.entries.drain(first..))
    }

    fn begin(&mut self, is_map: bool, anchor: usize) -> Result<(), String> {
        self.check_nesting(1)?;
        let first = if is_map { self.entries.len() } else { self.items.len() };
        self.open.push(Open { is_map, anchor, first, ..Open::default() });
        Ok(())
    }

    fn check_nesting(&self, more: usize) -> Result<(), String> {
        if self.open.len() + more > limits::NESTING {
            return Err(format!("the nesting passes the limit of {}", limits::NESTING));
        }
        Ok(())
    }

    fn finish(&mut self, value: Measured, anchor: usize) -> Result<(), String> {
        self.check_nesting(value.depth)?;
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        let Some(parent) = self.open.last_mut() else {
            self.documents.push(value.json);
            return Ok(());
        };
        parent.bytes += value.bytes;
        parent.depth = parent.depth.max(value.depth);
        if !parent.is_map {
            self.items.push(value.json);
        } else if let Some(key) = parent.key.take() {
            self.entries.push((key, value.json));
        } else if let Json::Str(key) = value.json {
            parent.key = Some(key);
            self.key_lines.push(self.line);
        } else {
            return Err("a key must be text. Is this a template with {{ }} still in it?".into());
        }
        Ok(())
    }
}

/// Applies `<<` keys: the map's own entries win, then those of the earlier sources.
fn merged(mut map: Json) -> Json {
    // It sorts before every letter.
    if map.entries().first().is_none_or(|(key, _)| key.as_str() > "<<") {
        return map;
    }
    let sources = map.remove("<<");
    for source in [&sources].into_iter().chain(sources.items()).filter(|source| source.is_map()) {
        map = Json::map([source.entries(), map.entries()].concat());
    }
    map
}
