use std::fmt;

use granit_parser::{Event, ScalarStyle};

use super::scalar::resolve;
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

/// The documents of a YAML or JSON text. An empty document is `Null`.
pub fn documents(text: &str) -> Result<Vec<Json>, SyntaxError> {
    // JSON is YAML too, but its own parser is several times quicker on a large dump.
    let looks_like_json =
        text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
    if !looks_like_json {
        return read_yaml(text);
    }
    let stream = serde_json::Deserializer::from_str(text).into_iter::<Json>();
    match stream.collect::<Result<Vec<Json>, _>>() {
        Ok(all) if all.iter().all(|json| json.depth() <= limits::NESTING) => Ok(all),
        Err(error) if error.is_eof() => {
            let message = "the JSON ends before its brackets close".into();
            Err(SyntaxError { line: error.line(), message })
        }
        _ => read_yaml(text),
    }
}

fn read_yaml(text: &str) -> Result<Vec<Json>, SyntaxError> {
    let mut builder = Builder::default();
    for next in super::parser(text) {
        let (event, span) = next.map_err(|error| {
            let mut line = error.marker().line();
            // The parser marks the start of the scalar that the tab would continue.
            if error.info().contains("found a tab") {
                let mut rest = text.lines().skip(line.saturating_sub(1));
                line += rest
                    .position(|next| next.trim_start_matches(' ').starts_with('\t'))
                    .unwrap_or(0);
            }
            let source = text.lines().nth(line.saturating_sub(1)).unwrap_or("").trim();
            let quoted: String = source.chars().take(60).collect();
            let place = if quoted.is_empty() { quoted } else { format!(", at {quoted:?}") };
            SyntaxError { line, message: format!("{}{place}", error.info()) }
        })?;
        builder.take(event).map_err(|message| SyntaxError { line: span.start.line(), message })?;
    }
    Ok(builder.documents)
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
    items: Vec<Json>,
    entries: Vec<(Name, Json)>,
    key: Option<Name>,
    bytes: usize,
    depth: usize,
}

#[derive(Default)]
struct Builder {
    documents: Vec<Json>,
    open: Vec<Open>,
    anchors: SortedMap<usize, Measured>,
    aliased_bytes: usize,
}

impl Builder {
    fn take(&mut self, event: Event) -> Result<(), String> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let is_key = self.open.last().is_some_and(|open| open.is_map && open.key.is_none());
                let is_text = is_key
                    || !matches!(style, ScalarStyle::Plain { .. })
                    || tag.is_some_and(|t| t.suffix() == "str");
                let json = if is_text { value.as_ref().into() } else { resolve(&value) };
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
                let Open { is_map, anchor, mut items, entries, bytes, depth, .. } =
                    self.open.pop().unwrap_or_default();
                items.shrink_to_fit();
                let json = if is_map { merged(entries) } else { items.into() };
                self.finish(Measured { json, bytes: bytes + 8, depth: depth + 1 }, anchor)
            }
            _ => Ok(()),
        }
    }

    fn begin(&mut self, is_map: bool, anchor: usize) -> Result<(), String> {
        self.check_nesting(1)?;
        self.open.push(Open { is_map, anchor, ..Open::default() });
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
        match (parent.is_map, parent.key.take(), value.json) {
            (false, _, json) => parent.items.push(json),
            (true, Some(key), json) => parent.entries.push((key, json)),
            (true, None, Json::Str(key)) => parent.key = Some(key),
            (true, None, _) => {
                return Err("a key must be text. Is this a template with {{ }} still in it?".into());
            }
        }
        Ok(())
    }
}

/// Applies `<<` keys: the map's own entries win, then those of the earlier sources.
fn merged(entries: Vec<(Name, Json)>) -> Json {
    let mut map = Json::map(entries);
    let sources = map.remove("<<");
    for source in [&sources].into_iter().chain(sources.items()).filter(|source| source.is_map()) {
        map = Json::map([source.entries(), map.entries()].concat());
    }
    map
}
