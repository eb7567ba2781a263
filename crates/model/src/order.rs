//! Stable sorting and grouping that share one copy of the sort. The standard one is compiled anew
//! for each type and comparison, which adds kilobytes to the page's download at every use.

use std::cmp::Ordering;

/// The positions `0..count`, in sorted order.
#[inline(never)]
fn ranking(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_by(|a, b| compare(*a, *b));
    positions
}

#[inline(never)]
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }

    /// For a key that is costly to compute.
    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by_cached_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        rearrange(ranking(keys.len(), &|a, b| keys[a].cmp(&keys[b])), &mut |a, b| self.swap(a, b));
    }

    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        if self.len() < 2 {
            return;
        }
        let sources = ranking(self.len(), &|a, b| compare(&self[a], &self[b]));
        rearrange(sources, &mut |a, b| self.swap(a, b));
    }
}

/// The positions of equal keys, with the groups in the order of their first members.
pub fn groups<K: Ord>(keys: &[K]) -> Vec<Vec<usize>> {
    groups_by(keys.len(), &|a, b| keys[a].cmp(&keys[b]))
}

#[inline(never)]
fn groups_by(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<Vec<usize>> {
    let sorted = ranking(count, compare);
    let alike = sorted.chunk_by(|a, b| compare(*a, *b).is_eq());
    let mut groups: Vec<Vec<usize>> = alike.map(Vec::from).collect();
    groups.order_by_key(|members| members[0]);
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_orders_as_the_standard_stable_sort_does() {
        for length in 0..200 {
            let mut ours: Vec<(usize, usize)> =
                (0..length).map(|i| ((i * i + length) % 13, i)).collect();
            let mut standard = ours.clone();
            ours.order_by_key(|(key, _)| *key);
            standard.sort_by_key(|(key, _)| *key);
            assert_eq!(ours, standard);
        }
    }

    #[test]
    fn groups_keep_the_order_of_first_appearance() {
        assert_eq!(groups(&["b", "a", "b", "c", "a"]), [vec![0, 2], vec![1, 4], vec![3]]);
    }
}
