//! An immutable JSON tree that is small and cheap to clone, so that worlds can share objects.

mod pool;
mod text;

use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

pub(crate) use pool::Pool;
pub(crate) use text::Document;

/// A string that clones without allocating.
pub type Name = smol_str::SmolStr;

/// Reading what is absent gives `Null`, and writing below `Null` creates the maps on the way.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Name),
    List(Arc<Vec<Json>>),
    /// Sorted by key, the order in which kubectl prints.
    Map(Arc<Vec<(Name, Json)>>),
}

static NULL: Json = Json::Null;
const SMALL_MAP: usize = 16;

/// Builds a [`Json`] map: `obj! {"name" => name, "spec" => obj! {}}`. Null values are left out.
#[macro_export]
macro_rules! obj {
    ($($key:expr => $value:expr),* $(,)?) => {
        $crate::Json::fields(vec![$(($key, $crate::Json::from($value))),*])
    };
}

impl Json {
    /// A map from entries in any order. Of equal keys the last wins.
    pub fn map(mut entries: Vec<(Name, Json)>) -> Json {
        sort_entries(&mut entries);
        entries.shrink_to_fit();
        Json::Map(Arc::new(entries))
    }

    #[doc(hidden)]
    #[inline(never)]
    pub fn fields(fields: Vec<(&str, Json)>) -> Json {
        // An insertion sort, since there are few and most are written in order.
        let mut entries: Vec<(Name, Json)> =
            Vec::with_capacity(fields.iter().filter(|(_, value)| !value.is_null()).count());
        for (key, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
            let place = entries.iter().rposition(|(earlier, _)| earlier.as_str() <= key);
            match place {
                Some(place) if entries[place].0 == key => entries[place].1 = value,
                _ => entries.insert(place.map_or(0, |place| place + 1), (key.into(), value)),
            }
        }
        Json::Map(Arc::new(entries))
    }

    pub fn list<T: Into<Json>>(items: impl IntoIterator<Item = T>) -> Json {
        Json::from(items.into_iter().map(Into::into).collect::<Vec<Json>>())
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Json::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Json::Bool(true))
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Json::Bool(value) = self { Some(*value) } else { None }
    }

    pub fn is_map(&self) -> bool {
        matches!(self, Json::Map(_))
    }

    /// Null, or a string, list or map with nothing in it.
    pub fn is_empty(&self) -> bool {
        match self {
            Json::Bool(_) | Json::Int(_) | Json::Float(_) => false,
            _ => self.text().is_empty() && self.items().is_empty() && self.entries().is_empty(),
        }
    }

    /// Null in place of what is empty, so that `set` and `obj!` leave it out.
    pub fn or_null(self) -> Json {
        if self.is_empty() { Json::Null } else { self }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Json::Str(text) = self { Some(text) } else { None }
    }

    /// The string, or `""` for anything else.
    pub fn text(&self) -> &str {
        self.as_str().unwrap_or("")
    }

    pub fn name(&self) -> Name {
        if let Json::Str(text) = self { text.clone() } else { Name::default() }
    }

    /// The string, unless it is empty.
    pub fn some_name(&self) -> Option<Name> {
        Some(self.name()).filter(|name| !name.is_empty())
    }

    /// The strings of a list.
    pub fn names(&self) -> Vec<Name> {
        self.items().iter().map(Json::name).collect()
    }

    /// Whether this is a list that holds the string.
    pub fn lists(&self, text: &str) -> bool {
        self.items().iter().any(|item| item.text() == text)
    }

    pub fn int(&self) -> Option<i64> {
        if let Json::Int(number) = self { Some(*number) } else { None }
    }

    /// The integer, unless it is negative.
    pub fn as_usize(&self) -> Option<usize> {
        usize::try_from(self.int()?).ok()
    }

    pub fn number(&self) -> Option<f64> {
        if let Json::Float(number) = self { Some(*number) } else { self.int().map(|n| n as f64) }
    }

    pub fn items(&self) -> &[Json] {
        if let Json::List(items) = self { items } else { &[] }
    }

    pub fn entries(&self) -> &[(Name, Json)] {
        if let Json::Map(entries) = self { entries } else { &[] }
    }

    pub fn has(&self, key: &str) -> bool {
        !self[key].is_null()
    }

    /// Follows a dotted path of keys: `pod.at("metadata.name")`.
    pub fn at(&self, path: &str) -> &Json {
        let mut json = self;
        let mut start = 0;
        for (end, byte) in path.bytes().enumerate() {
            if byte == b'.' {
                json = &json[&path[start..end]];
                start = end + 1;
            }
        }
        &json[&path[start..]]
    }

    pub fn at_mut(&mut self, path: &str) -> &mut Json {
        let mut json = self;
        for key in path.split('.') {
            json = &mut json[key];
        }
        json
    }

    /// Writes at a dotted path. Writing null removes the key.
    pub fn set(&mut self, path: &str, value: impl Into<Json>) {
        self.set_json(path, value.into());
    }

    fn set_json(&mut self, path: &str, value: Json) {
        // A write copies every map on the way that is shared.
        if *self.at(path) == value {
            return;
        }
        if !value.is_null() {
            *self.at_mut(path) = value;
        } else if let Some((parent, key)) = path.rsplit_once('.') {
            self.at_mut(parent).remove(key);
        } else {
            self.remove(path);
        }
    }

    /// Writes at a dotted path where there is nothing yet.
    pub fn set_default(&mut self, path: &str, value: impl Into<Json>) {
        if self.at(path).is_null() {
            self.set(path, value);
        }
    }

    pub fn remove(&mut self, key: &str) -> Json {
        match self.position(key) {
            Ok(index) => self.entries_mut().remove(index).1,
            Err(_) => Json::Null,
        }
    }

    /// The list's items; anything else becomes an empty list first.
    pub fn items_mut(&mut self) -> &mut Vec<Json> {
        match self {
            Json::List(items) => Arc::make_mut(items),
            other => {
                *other = Json::List(Arc::default());
                other.items_mut()
            }
        }
    }

    /// The items of the list under `key`, without creating the list.
    pub fn each_mut(&mut self, key: &str) -> &mut [Json] {
        if self[key].items().is_empty() { &mut [] } else { self[key].items_mut() }
    }

    /// The map's entries, which must stay sorted; anything else becomes an empty map first.
    pub fn entries_mut(&mut self) -> &mut Vec<(Name, Json)> {
        match self {
            Json::Map(entries) => Arc::make_mut(entries),
            other => {
                *other = Json::Map(Arc::default());
                other.entries_mut()
            }
        }
    }

    /// Copies the entries of `other` over this map's.
    pub fn extend(&mut self, other: &Json) {
        if !other.entries().is_empty() {
            *self = Json::map([self.entries(), other.entries()].concat());
        }
    }

    pub fn depth(&self) -> usize {
        let children = self.items().iter().chain(self.entries().iter().map(|(_, value)| value));
        children.map(Json::depth).max().map_or(0, |deepest| deepest + 1)
    }

    fn position(&self, key: &str) -> Result<usize, usize> {
        self.entries().binary_search_by(|(name, _)| name.as_str().cmp(key))
    }
}

/// Of equal keys the last stays.
fn sort_entries(entries: &mut Vec<(Name, Json)>) {
    if !entries.is_sorted_by(|a, b| a.0 < b.0) {
        entries.reverse();
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
    }
}

impl Index<&str> for Json {
    type Output = Json;

    fn index(&self, key: &str) -> &Json {
        let entries = self.entries();
        // Most lookups miss in a small map, where lengths tell keys apart sooner than a search.
        let found = if entries.len() <= SMALL_MAP {
            entries.iter().position(|(name, _)| name.len() == key.len() && name == key)
        } else {
            self.position(key).ok()
        };
        found.map_or(&NULL, |index| &entries[index].1)
    }
}

impl IndexMut<&str> for Json {
    fn index_mut(&mut self, key: &str) -> &mut Json {
        let index = self.position(key).unwrap_or_else(|index| {
            let entries = self.entries_mut();
            // Defaults go into most maps of a dump, and doubling those would waste a third.
            if entries.len() < SMALL_MAP {
                entries.reserve_exact(1);
            }
            entries.insert(index, (key.into(), Json::Null));
            index
        });
        &mut self.entries_mut()[index].1
    }
}

// Neither JSON nor our YAML reader yields NaN.
impl Eq for Json {}

impl Hash for Json {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Json::Null | Json::Float(_) => state.write_u8(0),
            Json::Bool(value) => value.hash(state),
            Json::Int(value) => value.hash(state),
            Json::Str(value) => value.hash(state),
            Json::List(items) => items.hash(state),
            Json::Map(entries) => entries.hash(state),
        }
    }
}

macro_rules! json_from {
    ($($source:ty => |$value:ident| $json:expr),* $(,)?) => {$(
        impl From<$source> for Json {
            fn from($value: $source) -> Json { $json }
        }
    )*};
}

json_from! {
    bool => |value| Json::Bool(value),
    i32 => |value| Json::Int(value.into()),
    u32 => |value| Json::Int(value.into()),
    i64 => |value| Json::Int(value),
    usize => |value| Json::Int(value as i64),
    f64 => |value| Json::Float(value),
    &str => |value| Json::Str(value.into()),
    String => |value| Json::Str(value.into()),
    &String => |value| Json::Str(value.into()),
    Name => |value| Json::Str(value),
    &Name => |value| Json::Str(value.clone()),
    &Json => |value| value.clone(),
    Vec<Json> => |value| Json::List(Arc::new(value)),
}

impl<T: Into<Json>> From<Option<T>> for Json {
    fn from(value: Option<T>) -> Json {
        value.map_or(Json::Null, Into::into)
    }
}
