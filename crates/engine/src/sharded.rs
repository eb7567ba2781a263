//! A hash map whose clones share nearly all of it, for what is looked up often and never listed.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

/// The first write after a clone copies one of these.
const SHARDS: usize = 64;
/// A shard's own table uses the lowest and the highest bits of a hash.
const BITS_BELOW_SHARD: u32 = 16;

#[derive(Clone, Debug)]
pub(crate) struct ShardedMap<K, V> {
    shards: Vec<Arc<FxHashMap<K, V>>>,
}

impl<K, V> Default for ShardedMap<K, V> {
    fn default() -> Self {
        ShardedMap { shards: vec![Arc::default(); SHARDS] }
    }
}

fn shard_of(key: &impl Hash) -> usize {
    (FxBuildHasher.hash_one(key) >> BITS_BELOW_SHARD) as usize % SHARDS
}

impl<K: Hash + Eq + Clone, V: Clone> ShardedMap<K, V> {
    pub fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.len()).sum()
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        self.shards[shard_of(key)].get(key)
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.shard_mut(key).get_mut(key)
    }

    pub fn insert(&mut self, key: K, value: V) {
        self.shard_mut(&key).insert(key, value);
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        self.shard_mut(key).remove(key)
    }

    fn shard_mut(&mut self, key: &K) -> &mut FxHashMap<K, V> {
        Arc::make_mut(&mut self.shards[shard_of(key)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_spread_over_the_shards_and_a_clone_is_left_alone() {
        let mut map = ShardedMap::default();
        for key in 0..6400_u64 {
            map.insert(key, key);
        }
        let before = map.clone();
        map.remove(&7);
        map.insert(8, 0);
        assert_eq!((map.len(), map.get(&7), map.get(&8)), (6399, None, Some(&0)));
        assert_eq!((before.len(), before.get(&7), before.get(&8)), (6400, Some(&7), Some(&8)));
        assert!(before.shards.iter().all(|shard| (50..200).contains(&shard.len())));
    }
}
