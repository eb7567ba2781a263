//! VolumeZone: a volume with zone or region labels serves only nodes that have the same.

use podyard_model::ZONE;

use super::{Attempt, Prepared, Reason, simple};

const REGION: &str = "topology.kubernetes.io/region";
/// Each label, and the newer one that a node may have in its place.
const LABELS: [(&str, &str); 4] = [
    ("failure-domain.beta.kubernetes.io/zone", ZONE),
    ("failure-domain.beta.kubernetes.io/region", REGION),
    (ZONE, ZONE),
    (REGION, REGION),
];

pub(super) fn prepare<'a>(attempt: &Attempt<'a>) -> Prepared<'a> {
    let (cluster, pod) = (attempt.cluster, attempt.pod);
    let mut places = Vec::new();
    for name in &pod.spec().volumes.claims {
        let claim = cluster
            .claim(&pod.key.sibling(name))
            .ok_or_else(|| Reason::ClaimMissing(name.clone()))?;
        let Some(volume) = &claim.volume else { continue };
        let found = cluster.volume(volume).ok_or_else(|| Reason::VolumeNotFound(volume.clone()))?;
        places.extend(
            LABELS.iter().filter_map(|keys| Some((volume, keys, found.labels.get(keys.0)?))),
        );
    }
    simple(!places.is_empty(), move |node| {
        let labels = &node.seen.labels;
        LABELS.iter().find(|(key, _)| labels.has(key))?;
        places.iter().find_map(|(volume, (key, newer), zones)| {
            let own = labels.get(key).or(labels.get(newer));
            let is_inside = own.is_some_and(|own| zones.split("__").any(|zone| zone == own));
            (!is_inside).then(|| Reason::VolumeZone {
                volume: (*volume).clone(),
                key: (*key).into(),
                zones: (*zones).clone(),
            })
        })
    })
}
