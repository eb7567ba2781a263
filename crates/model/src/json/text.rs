//! Reading and writing the tree, through serde.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};

use super::{Json, Name, Pool};

/// Compact JSON; `{:#}` indents by four, as kubectl does.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut bytes = Vec::new();
        let written = if f.alternate() {
            let style = serde_json::ser::PrettyFormatter::with_indent(b"    ");
            self.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, style))
        } else {
            serde_json::to_writer(&mut bytes, self)
        };
        written.map_err(|_| fmt::Error)?;
        f.write_str(&String::from_utf8_lossy(&bytes))
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Json::Null => out.serialize_unit(),
            Json::Bool(value) => out.serialize_bool(*value),
            Json::Int(value) => out.serialize_i64(*value),
            Json::Float(value) => out.serialize_f64(*value),
            Json::Str(value) => out.serialize_str(value),
            Json::List(items) => out.collect_seq(items.iter()),
            Json::Map(entries) => out.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Json, D::Error> {
        Document::deserialize(input).map(|document| document.json)
    }
}

/// A whole value, with what was seen while it was read.
pub(crate) struct Document {
    pub json: Json,
    pub depth: usize,
    pub repeats_a_key: bool,
}

impl<'de> Deserialize<'de> for Document {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Document, D::Error> {
        let mut reader = Reader::default();
        let json = input.deserialize_any(&mut reader)?;
        Ok(Document { json, depth: reader.deepest, repeats_a_key: reader.repeats_a_key })
    }
}

#[derive(Default)]
struct Reader {
    pool: Pool,
    /// Those of all open lists and maps, the innermost last.
    items: Vec<Json>,
    entries: Vec<(Name, Json)>,
    depth: usize,
    deepest: usize,
    repeats_a_key: bool,
}

impl Reader {
    fn descend(&mut self) {
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
    }
}

impl<'de> DeserializeSeed<'de> for &mut Reader {
    type Value = Json;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Json, D::Error> {
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Reader {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(i64::try_from(value).map_or(Json::Float(value as f64), Json::Int))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Json, E> {
        Ok(self.pool.text(value).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        self.descend();
        let first = self.items.len();
        while let Some(item) = access.next_element_seed(&mut *self)? {
            self.items.push(item);
        }
        self.depth -= 1;
        Ok(self.pool.list(self.items.drain(first..)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Json, A::Error> {
        self.descend();
        let first = self.entries.len();
        while let Some(key) = access.next_key_seed(&mut *self)? {
            let Json::Str(key) = key else { return Err(A::Error::custom("a key must be text")) };
            let value = access.next_value_seed(&mut *self)?;
            self.entries.push((key, value));
        }
        self.depth -= 1;
        let keys = self.entries.len() - first;
        let map = self.pool.map(self.entries.drain(first..));
        self.repeats_a_key |= map.entries().len() < keys;
        Ok(map)
    }
}
