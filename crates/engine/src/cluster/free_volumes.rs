//! The volumes that no claim has, filed so that the best one for a node is found without a scan.

use std::sync::Arc;

use podyard_model::{
    ClaimSpec, HOSTNAME, Key, Name, NodeSpec, NodeTerm, Requirement, SortedMap, VolumeSpec,
};
use rustc_hash::FxHashMap;

use super::{Cluster, Filing, Object};

/// By class, size and name: the order in which a claim prefers them.
type Shelf = SortedMap<(Name, i64, Name), Arc<Object>>;

#[derive(Clone, Debug, Default)]
pub(super) struct FreeVolumes {
    /// Those that are not reserved.
    all: Shelf,
    /// Those of them that need a node with a label, by its key and then its value.
    by_label: SortedMap<Name, Arc<FxHashMap<Name, Shelf>>>,
    /// The rest of them.
    unfiled: Shelf,
    reserved: SortedMap<Key, Shelf>,
}

/// A free volume that could serve a claim.
#[derive(Clone, Copy)]
pub(crate) struct Offer<'a> {
    pub name: &'a Name,
    pub volume: &'a VolumeSpec,
}

impl FreeVolumes {
    pub fn index(&mut self, object: &Arc<Object>, filing: Filing) {
        let Some(volume) = object.view.persistent_volume().filter(|it| it.is_available) else {
            return;
        };
        let place = (volume.shape.class.clone(), volume.shape.bytes, object.id.key.name.clone());
        let file = |shelf: &mut Shelf| match filing {
            Filing::Add => _ = shelf.insert(place.clone(), object.clone()),
            Filing::Remove => _ = shelf.remove(&place),
        };
        if let Some(claim) = &volume.claim {
            return file(self.reserved.entry(claim.clone()).or_default());
        }
        file(&mut self.all);
        let Some(demands) = demands(volume) else { return file(&mut self.unfiled) };
        for demand in demands {
            let shelves = Arc::make_mut(self.by_label.entry(demand.key.clone()).or_default());
            for value in &demand.values {
                file(shelves.entry(value.clone()).or_default());
            }
        }
    }
}

/// One for each of the volume's terms, so that a node which reaches it meets one of them.
fn demands(volume: &VolumeSpec) -> Option<Vec<&Requirement>> {
    volume.nodes.as_ref()?.0.iter().map(narrowest_demand).collect()
}

fn narrowest_demand(term: &NodeTerm) -> Option<&Requirement> {
    let mut demands = term.labels.iter().filter(|wanted| wanted.is_inclusion());
    demands.clone().find(|demand| demand.key == HOSTNAME).or(demands.next())
}

fn offers<'a>(
    entries: impl Iterator<Item = (&'a (Name, i64, Name), &'a Arc<Object>)>,
) -> impl Iterator<Item = Offer<'a>> {
    entries.filter_map(|((_, _, name), object)| {
        Some(Offer { name, volume: object.view.persistent_volume()? })
    })
}

/// The smallest first.
fn serving<'a>(shelf: &'a Shelf, key: &Key, claim: &ClaimSpec) -> impl Iterator<Item = Offer<'a>> {
    let class = &claim.shape.class;
    let smallest = shelf.first_key_value().map(|(place, _)| place);
    // A node's own shelf is short, and as a rule starts with what is wanted.
    let large_enough =
        if smallest.is_some_and(|(of, bytes, _)| of == class && *bytes >= claim.shape.bytes) {
            shelf.iter()
        } else {
            shelf.range((class.clone(), claim.shape.bytes, Name::default())..)
        };
    let of_class = offers(large_enough).take_while(move |it| it.volume.shape.class == *class);
    of_class.filter(|offer| offer.volume.can_serve(key, claim))
}

impl<'a> Offer<'a> {
    fn rank(&self) -> (i64, &'a Name) {
        (self.volume.shape.bytes, self.name)
    }
}

impl Cluster {
    /// A volume that is reserved for a claim is the only one that it may take.
    pub(crate) fn reserved_volume(&self, key: &Key, claim: &ClaimSpec) -> Option<Offer<'_>> {
        let reserved = offers(self.free_volumes.reserved.get(key)?.iter());
        reserved.filter(|offer| offer.volume.can_serve(key, claim)).min_by_key(Offer::rank)
    }

    /// The smallest that is not reserved, wherever it is.
    pub(crate) fn free_volume(&self, key: &Key, claim: &ClaimSpec) -> Option<Offer<'_>> {
        serving(&self.free_volumes.all, key, claim).next()
    }

    /// The smallest that is neither reserved nor taken, and that the node reaches.
    pub(crate) fn free_volume_on(
        &self,
        node: &NodeSpec,
        key: &Key,
        claim: &ClaimSpec,
        taken: &[Option<&Name>],
    ) -> Option<Offer<'_>> {
        let FreeVolumes { by_label, unfiled, .. } = &self.free_volumes;
        let near = by_label.iter().filter_map(|(label, it)| it.get(node.labels.get(label)?));
        let shelves = near.chain([unfiled]).filter(|shelf| !shelf.is_empty());
        let suits =
            |it: &Offer| it.volume.is_reachable_from(node) && !taken.contains(&Some(it.name));
        shelves.filter_map(|shelf| serving(shelf, key, claim).find(suits)).min_by_key(Offer::rank)
    }
}
