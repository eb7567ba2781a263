use std::borrow::Borrow;
use std::fmt;
use std::ops::{Bound, Index, RangeBounds};
use std::sync::Arc;

const CHUNK: usize = 64;

/// A chunk and an index in it. The end is the chunk after the last, at 0.
type Place = (usize, usize);
type Chunk<K, V> = Arc<Vec<(K, V)>>;

/// The part of `BTreeMap`'s interface that Podyard uses. A range that ends before it starts is
/// empty.
#[derive(Clone)]
pub struct SortedMap<K, V> {
    /// None is empty.
    chunks: Vec<Chunk<K, V>>,
    len: usize,
}

impl<K, V> SortedMap<K, V> {
    pub const fn new() -> Self {
        SortedMap { chunks: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn clear(&mut self) {
        *self = SortedMap::new();
    }

    pub fn iter(&self) -> Iter<'_, K, V> {
        Iter { chunks: &self.chunks, front: (0, 0), back: (self.chunks.len(), 0) }
    }

    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &K> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl DoubleEndedIterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    pub fn first_key_value(&self) -> Option<(&K, &V)> {
        self.at((0, 0))
    }

    fn at(&self, (chunk, index): Place) -> Option<(&K, &V)> {
        self.chunks.get(chunk)?.get(index).map(|(key, value)| (key, value))
    }

    /// The first place whose key is not below `key` or, with `is_past`, is above it.
    fn seek<Q: Ord + ?Sized>(&self, key: &Q, is_past: bool) -> Place
    where
        K: Borrow<Q>,
    {
        let limit = i8::from(is_past);
        let is_before = |(own, _): &(K, V)| (own.borrow().cmp(key) as i8) < limit;
        let chunk = self.chunks.partition_point(|chunk| chunk.last().is_some_and(is_before));
        (chunk, self.chunks.get(chunk).map_or(0, |entries| entries.partition_point(is_before)))
    }

    /// Where the key is, or else where it belongs.
    fn find<Q: Ord + ?Sized>(&self, key: &Q) -> Result<Place, Place>
    where
        K: Borrow<Q>,
    {
        let place = self.seek(key, false);
        if self.at(place).is_some_and(|(own, _)| own.borrow() == key) {
            Ok(place)
        } else {
            Err(place)
        }
    }

    pub fn get_key_value<Q: Ord + ?Sized>(&self, key: &Q) -> Option<(&K, &V)>
    where
        K: Borrow<Q>,
    {
        self.at(self.find(key).ok()?)
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        self.get_key_value(key).map(|(_, value)| value)
    }

    pub fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.find(key).is_ok()
    }

    pub fn range(&self, range: impl RangeBounds<K>) -> Iter<'_, K, V>
    where
        K: Ord,
    {
        let place = |bound: Bound<&K>, is_end: bool, open: Place| match bound {
            Bound::Included(key) => self.seek(key, is_end),
            Bound::Excluded(key) => self.seek(key, !is_end),
            Bound::Unbounded => open,
        };
        let all = self.iter();
        Iter {
            front: place(range.start_bound(), false, all.front),
            back: place(range.end_bound(), true, all.back),
            ..all
        }
    }
}

impl<K: Ord + Clone, V: Clone> SortedMap<K, V> {
    /// Copying a shared chunk takes much code, which each type of map should have only once.
    #[inline(never)]
    fn chunk_mut(&mut self, chunk: usize) -> &mut Vec<(K, V)> {
        Arc::make_mut(&mut self.chunks[chunk])
    }

    fn value_mut(&mut self, (chunk, index): Place) -> &mut V {
        &mut self.chunk_mut(chunk)[index].1
    }

    /// Returns where the entry has ended up.
    fn insert_at(&mut self, (mut chunk, mut index): Place, key: K, value: V) -> Place {
        if chunk == self.chunks.len() {
            match self.chunks.last().filter(|last| last.len() < CHUNK) {
                Some(last) => {
                    chunk -= 1;
                    index = last.len();
                }
                // Most maps inside an index never get a second entry.
                None => self.chunks.push(Arc::new(Vec::with_capacity(1))),
            }
        } else if self.chunks[chunk].len() == CHUNK {
            let upper = self.chunk_mut(chunk).split_off(CHUNK / 2);
            self.chunks.insert(chunk + 1, Arc::new(upper));
            chunk += index / (CHUNK / 2);
            index %= CHUNK / 2;
        }
        self.chunk_mut(chunk).insert(index, (key, value));
        self.len += 1;
        (chunk, index)
    }

    fn remove_at(&mut self, (chunk, index): Place) -> (K, V) {
        let entry = self.chunk_mut(chunk).remove(index);
        if self.chunks[chunk].is_empty() {
            self.chunks.remove(chunk);
        }
        self.len -= 1;
        entry
    }

    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.find(&key) {
            Ok(place) => return Some(std::mem::replace(self.value_mut(place), value)),
            Err(place) => self.insert_at(place, key, value),
        };
        None
    }

    pub fn entry(&mut self, key: K) -> Entry<'_, K, V> {
        Entry { place: self.find(&key), map: self, key }
    }

    pub fn get_mut<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<&mut V>
    where
        K: Borrow<Q>,
    {
        self.find(key).ok().map(|place| self.value_mut(place))
    }

    pub fn remove<Q: Ord + ?Sized>(&mut self, key: &Q) -> Option<V>
    where
        K: Borrow<Q>,
    {
        self.find(key).ok().map(|place| self.remove_at(place).1)
    }

    pub fn pop_first(&mut self) -> Option<(K, V)> {
        (!self.is_empty()).then(|| self.remove_at((0, 0)))
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&K, &V) -> bool) {
        *self = std::mem::take(self).into_iter().filter(|(key, value)| keep(key, value)).collect();
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut V)> {
        self.chunks.iter_mut().flat_map(Arc::make_mut).map(|(key, value)| (&*key, value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.iter_mut().map(|(_, value)| value)
    }

    pub fn into_values(self) -> impl Iterator<Item = V> {
        self.into_iter().map(|(_, value)| value)
    }
}

pub struct Entry<'a, K, V> {
    map: &'a mut SortedMap<K, V>,
    place: Result<Place, Place>,
    key: K,
}

impl<'a, K: Ord + Clone, V: Clone> Entry<'a, K, V> {
    pub fn or_insert_with(self, make: impl FnOnce() -> V) -> &'a mut V {
        let place = self.place.unwrap_or_else(|place| self.map.insert_at(place, self.key, make()));
        self.map.value_mut(place)
    }

    pub fn or_insert(self, value: V) -> &'a mut V {
        self.or_insert_with(|| value)
    }

    pub fn or_default(self) -> &'a mut V
    where
        V: Default,
    {
        self.or_insert_with(V::default)
    }
}

pub struct Iter<'a, K, V> {
    chunks: &'a [Chunk<K, V>],
    front: Place,
    back: Place,
}

impl<K, V> Clone for Iter<'_, K, V> {
    fn clone(&self) -> Self {
        Iter { ..*self }
    }
}

impl<'a, K, V> Iterator for Iter<'a, K, V> {
    type Item = (&'a K, &'a V);

    fn next(&mut self) -> Option<Self::Item> {
        let (chunk, index) = Some(self.front).filter(|front| *front < self.back)?;
        let entries = self.chunks.get(chunk)?;
        self.front = if index + 1 < entries.len() { (chunk, index + 1) } else { (chunk + 1, 0) };
        entries.get(index).map(|(key, value)| (key, value))
    }
}

impl<K, V> DoubleEndedIterator for Iter<'_, K, V> {
    fn next_back(&mut self) -> Option<Self::Item> {
        if self.front >= self.back {
            return None;
        }
        self.back = match self.back {
            (chunk, 0) => (chunk - 1, self.chunks.get(chunk - 1)?.len() - 1),
            (chunk, index) => (chunk, index - 1),
        };
        self.chunks.get(self.back.0)?.get(self.back.1).map(|(key, value)| (key, value))
    }
}

impl<'a, K, V> IntoIterator for &'a SortedMap<K, V> {
    type Item = (&'a K, &'a V);
    type IntoIter = Iter<'a, K, V>;

    fn into_iter(self) -> Iter<'a, K, V> {
        self.iter()
    }
}

impl<K: Clone, V: Clone> IntoIterator for SortedMap<K, V> {
    type Item = (K, V);
    type IntoIter = std::vec::IntoIter<(K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        let mut all = Vec::with_capacity(self.len);
        for chunk in self.chunks {
            all.append(&mut Arc::unwrap_or_clone(chunk));
        }
        all.into_iter()
    }
}

impl<K: Ord + Clone, V: Clone> Extend<(K, V)> for SortedMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<K: Ord + Clone, V: Clone> FromIterator<(K, V)> for SortedMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = SortedMap::new();
        map.extend(entries);
        map
    }
}

impl<K: Borrow<Q>, Q: Ord + ?Sized, V> Index<&Q> for SortedMap<K, V> {
    type Output = V;

    fn index(&self, key: &Q) -> &V {
        self.get(key).expect("the key is in the map")
    }
}

impl<K, V> Default for SortedMap<K, V> {
    fn default() -> Self {
        SortedMap::new()
    }
}

impl<K: PartialEq, V: PartialEq> PartialEq for SortedMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.len == other.len && self.iter().eq(other)
    }
}

impl<K: Eq, V: Eq> Eq for SortedMap<K, V> {}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for SortedMap<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}
