//! Which difference between two releases moved which pod.
//!
//! The features that differ are turned over one by one, which gives a row of releases from the one
//! to the other. A feature is a cause where the story ends differently on its two sides. Stretches
//! of the row whose ends agree are not looked into.

use podyard_engine::World;
use podyard_model::{Feature, Key, Name, Release, SortedMap, SortedSet};

use crate::trial::Trial;
use crate::{Scenario, work_budget};

/// What becomes of each of some things under one release.
type Outcomes<K, V> = SortedMap<K, V>;

struct Row<K, V> {
    /// Those between neighbouring releases.
    features: Vec<Feature>,
    releases: Vec<Release>,
    seen: SortedMap<usize, Outcomes<K, V>>,
}

impl<K: Ord + Clone, V: PartialEq + Clone> Row<K, V> {
    fn new(from: Release, to: Release) -> Self {
        let features: Vec<Feature> = from.differences(to).filter(|it| it.can_move_pods()).collect();
        let mut releases = vec![from];
        for feature in &features {
            releases.push(releases[releases.len() - 1].with(*feature, to.has(*feature)));
        }
        // The ends are the real releases, with their versions and their wording.
        if !features.is_empty() {
            releases[features.len()] = to;
        }
        Row { features, releases, seen: SortedMap::new() }
    }

    /// The place of the next release to try.
    fn wanted(&self) -> Option<usize> {
        let ends = [0, self.features.len()];
        if let Some(end) = ends.into_iter().find(|end| !self.seen.contains_key(end)) {
            return Some(end);
        }
        let changed = self.changed();
        let mut stretches = self.seen.iter().zip(self.seen.iter().skip(1));
        let ((left, _), (right, _)) = stretches.find(|((left, before), (right, after))| {
            *right - *left > 1 && changed.iter().any(|key| before.get(key) != after.get(key))
        })?;
        Some(left.midpoint(*right))
    }

    fn ends(&self) -> (&Outcomes<K, V>, &Outcomes<K, V>) {
        (&self.seen[&0], &self.seen[&self.features.len()])
    }

    fn changed(&self) -> SortedSet<K> {
        let (first, last) = self.ends();
        let keys = first.keys().chain(last.keys());
        keys.filter(|key| first.get(key) != last.get(key)).cloned().collect()
    }

    fn causes_for(&self, key: &K) -> Vec<Feature> {
        let stretches = self.seen.iter().zip(self.seen.iter().skip(1));
        let changing =
            stretches.filter(|((_, before), (_, after))| before.get(key) != after.get(key));
        changing.map(|((left, _), _)| self.features[*left]).collect()
    }
}

/// For each thing whose outcome differs between two releases, the features that change it.
pub fn causes_of_change<K: Ord + Clone, V: PartialEq + Clone, E>(
    from: Release,
    to: Release,
    mut observe: impl FnMut(Release) -> Result<Outcomes<K, V>, E>,
) -> Result<SortedMap<K, Vec<Feature>>, E> {
    let mut row = Row::new(from, to);
    while let Some(place) = row.wanted() {
        row.seen.insert(place, observe(row.releases[place])?);
    }
    Ok(row.changed().iter().map(|key| (key.clone(), row.causes_for(key))).collect())
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    On(Name),
    Pending,
    /// It was never created, has ended or is gone.
    Absent,
}

/// A pod that ends the story in another place.
pub struct Move {
    pub pod: Key,
    pub from: Place,
    pub to: Place,
    pub causes: Vec<Feature>,
}

/// The search for a story's moves, in slices of work.
pub struct Tracing {
    flat: Scenario,
    to: Release,
    row: Row<Key, Place>,
    running: Option<Trial>,
}

impl Tracing {
    /// `flat` has no variants.
    pub fn new(flat: Scenario, to: Release) -> Tracing {
        Tracing { row: Row::new(flat.release, to), flat, to, running: None }
    }

    /// Does about this much work, and says whether the search is over.
    pub fn work(&mut self, mut budget: u64) -> bool {
        while let Some(place) = self.row.wanted() {
            if budget == 0 {
                return false;
            }
            let mut trial = self.running.take().unwrap_or_else(|| self.trial(place));
            if trial.work(&mut budget) {
                let places = trial.player().map(|player| places(player.world()));
                self.row.seen.insert(place, places.unwrap_or_default());
            } else {
                self.running = Some(trial);
            }
        }
        true
    }

    fn trial(&self, place: usize) -> Trial {
        let scenario = Scenario { release: self.row.releases[place], ..self.flat.clone() };
        Trial::of(&scenario, work_budget(&scenario))
    }

    pub fn releases(&self) -> (Release, Release) {
        (self.flat.release, self.to)
    }

    /// In percent of the most that it can take. `None` once it is over.
    pub fn progress(&self) -> Option<u8> {
        self.row.wanted().map(|_| (100 * self.row.seen.len() / self.row.releases.len()) as u8)
    }

    /// `None` until the search is over.
    pub fn moves(&self) -> Option<Vec<Move>> {
        if self.row.wanted().is_some() {
            return None;
        }
        let (first, last) = self.row.ends();
        let moved = |pod: &Key| Move {
            pod: pod.clone(),
            from: first.get(pod).cloned().unwrap_or(Place::Absent),
            to: last.get(pod).cloned().unwrap_or(Place::Absent),
            causes: self.row.causes_for(pod),
        };
        Some(self.row.changed().iter().map(moved).collect())
    }
}

fn places(world: &World) -> Outcomes<Key, Place> {
    let cluster = world.cluster();
    let mut places = Outcomes::new();
    for pod in cluster.pods().filter(|pod| pod.is_active()) {
        let place = cluster.node_name_of(pod).cloned().map_or(Place::Pending, Place::On);
        places.insert(pod.key.clone(), place);
    }
    places
}
