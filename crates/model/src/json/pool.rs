//! Makes equal parts of a text one value in memory. Most of a dump is repeated: the pods of a
//! workload have the same labels, containers and owner.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::vec::Drain;

use rustc_hash::FxHasher;

use super::{Json, Name};

const FEWEST_SLOTS: usize = 16;
const MOST_SLOTS: usize = 1 << 14;
/// A [`Name`] this short takes no memory of its own.
const LONGEST_INLINE: usize = 23;

/// The values that were read last, each in the slot of its hash. A later one takes its place.
pub(crate) struct Pool {
    slots: Vec<(u64, Json)>,
    misses: usize,
}

impl Default for Pool {
    fn default() -> Pool {
        Pool::with_slots(FEWEST_SLOTS)
    }
}

impl Pool {
    fn with_slots(count: usize) -> Pool {
        Pool { slots: vec![(0, Json::Null); count], misses: 0 }
    }

    pub fn text(&mut self, text: &str) -> Name {
        if text.len() <= LONGEST_INLINE {
            return text.into();
        }
        let mut hasher = FxHasher::default();
        text.hash(&mut hasher);
        match self.known(hasher.finish()) {
            Some(Json::Str(known)) if known == text => known.clone(),
            _ => self.keep(hasher.finish(), text.into()).name(),
        }
    }

    /// Here and in `map`, the parts come off a stack, so that a list has no room to spare. They must
    /// have come from this pool to be recognised.
    pub fn list(&mut self, items: Drain<Json>) -> Json {
        let mut hasher = FxHasher::default();
        for item in items.as_slice() {
            hash_by_identity(item, &mut hasher);
        }
        match self.known(hasher.finish()) {
            Some(known @ Json::List(_)) if known.items() == items.as_slice() => known.clone(),
            _ => self.keep(hasher.finish(), Json::List(Arc::new(items.collect()))),
        }
    }

    /// Like [`Json::map`].
    pub fn map(&mut self, entries: Drain<(Name, Json)>) -> Json {
        if !entries.as_slice().is_sorted_by(|a, b| a.0 < b.0) {
            let mut sorted = entries.collect();
            super::sort_entries(&mut sorted);
            return self.sorted_map(sorted.drain(..));
        }
        self.sorted_map(entries)
    }

    fn sorted_map(&mut self, entries: Drain<(Name, Json)>) -> Json {
        let mut hasher = FxHasher::default();
        for (key, value) in entries.as_slice() {
            key.hash(&mut hasher);
            hash_by_identity(value, &mut hasher);
        }
        match self.known(hasher.finish()) {
            Some(known @ Json::Map(_)) if known.entries() == entries.as_slice() => known.clone(),
            _ => self.keep(hasher.finish(), Json::Map(Arc::new(entries.collect()))),
        }
    }

    fn slot(&self, hash: u64) -> usize {
        hash as usize % self.slots.len()
    }

    fn known(&self, hash: u64) -> Option<&Json> {
        let (known_hash, known) = &self.slots[self.slot(hash)];
        (*known_hash == hash).then_some(known)
    }

    fn keep(&mut self, hash: u64, json: Json) -> Json {
        self.misses += 1;
        // A short text should not pay for a large pool.
        if self.misses > self.slots.len() && self.slots.len() < MOST_SLOTS {
            *self = Pool::with_slots(4 * self.slots.len());
        }
        let slot = self.slot(hash);
        self.slots[slot] = (hash, json.clone());
        json
    }
}

/// Equal lists and maps from a pool have one address. So addresses decide what is shared, and
/// never what is read.
fn hash_by_identity(json: &Json, hasher: &mut FxHasher) {
    match json {
        Json::List(items) => Arc::as_ptr(items).hash(hasher),
        Json::Map(entries) => Arc::as_ptr(entries).hash(hasher),
        Json::Float(number) => number.to_bits().hash(hasher),
        scalar => scalar.hash(hasher),
    }
}

#[cfg(test)]
mod tests {
    use crate::yaml;

    #[test]
    fn equal_parts_of_a_text_are_one_value_and_can_still_be_changed_apart() {
        for text in ["[a: [1], a: [1], a: [2]]", r#"{"l": [{"a": [1]}, {"a": [1]}, {"a": [2]}]}"#] {
            let read = yaml::documents(text).unwrap().remove(0);
            let mut list = if read.is_map() { read["l"].clone() } else { read };
            list.items_mut()[0].set("a", 3);
            assert_eq!(list.to_string(), r#"[{"a":3},{"a":[1]},{"a":[2]}]"#);
        }
        let many = yaml::documents(&"- {a: b}\n".repeat(100)).unwrap().remove(0);
        assert_eq!(many.items()[98].entries().as_ptr(), many.items()[99].entries().as_ptr());
    }
}
