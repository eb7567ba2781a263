//! Puts back the claims of running members when a dump lacks them. Otherwise a member's
//! replacement would get a new disk, and could run anywhere.

use podyard_model::{Json, Key, Kind, Name, Ref, SortedMap, obj};

use crate::NodeId;
use crate::controllers::{bind_claim, provision_claim};
use crate::store::Store;

struct MissingClaim {
    key: Key,
    spec: Json,
    /// Where its pod runs.
    node: NodeId,
}

/// Returns the claims that were made.
pub(crate) fn restore_claims(store: &mut Store) -> Vec<Key> {
    let missing = missing_claims(store);
    if missing.is_empty() {
        return Vec::new();
    }
    let volumes = volumes_by_claim(store);
    let mut made = Vec::new();
    for MissingClaim { key, spec, node } in missing {
        let metadata = obj! {"name" => &key.name, "namespace" => &key.namespace};
        let claim = obj! {"metadata" => metadata, "spec" => spec};
        if store.create(Kind::PersistentVolumeClaim, claim).is_err() {
            continue;
        }
        match volumes.get(&key) {
            Some(volume) => bind_claim(&key, volume, store),
            None => provision_claim(&key, &store.cluster().node(node).spec.clone(), store),
        }
        made.push(key);
    }
    made
}

fn missing_claims(store: &Store) -> Vec<MissingClaim> {
    let cluster = store.cluster();
    let mut missing = Vec::new();
    for owner in cluster.objects(Kind::StatefulSet) {
        let Some(set) = owner.view.stateful_set() else { continue };
        let running = cluster.pods_of(&owner.id).filter(|it| it.is_from_dump() && it.is_running());
        for pod in running {
            let Some(node) = pod.node else { continue };
            for model in &set.claim_templates {
                let key = pod.key.sibling(&format!("{}-{}", model.name, pod.key.name));
                let is_used = pod.spec().volumes.claims.contains(&key.name);
                let id = Ref { kind: Kind::PersistentVolumeClaim, key };
                if is_used && !cluster.has(&id) {
                    missing.push(MissingClaim { key: id.key, spec: model.spec.clone(), node });
                }
            }
        }
    }
    missing
}

fn volumes_by_claim(store: &Store) -> SortedMap<Key, Name> {
    let volumes = store.cluster().objects(Kind::PersistentVolume);
    volumes
        .filter_map(|it| {
            Some((it.view.persistent_volume()?.claim.clone()?, it.id.key.name.clone()))
        })
        .collect()
}
