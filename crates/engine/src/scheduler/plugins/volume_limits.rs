//! NodeVolumeLimits: how many volumes of each driver a node can attach.

use podyard_model::{Attachment, Kind, Name, SortedSet};

use super::{Attempt, Pod, Prepared, Reason, simple};
use crate::Cluster;

fn attachments(cluster: &Cluster, pod: &Pod) -> SortedSet<Attachment> {
    let volumes = &pod.spec().volumes;
    let claimed = volumes.claims_of(&pod.key.name).filter_map(|name| {
        let key = pod.key.sibling(&name);
        let claim = cluster.claim(&key)?;
        match claim.volume.as_ref().and_then(|volume| cluster.volume(volume)) {
            Some(volume) => volume.attachment.clone(),
            // A claim with no volume yet counts for its class's driver.
            None => Some(Attachment {
                driver: cluster.class_rules(claim).provisioner?,
                handle: key.to_string().into(),
            }),
        }
    });
    claimed.chain(volumes.attachments.iter().cloned()).collect()
}

pub(super) fn prepare<'a>(attempt: &Attempt<'a>) -> Prepared<'a> {
    let (cluster, built_in) = (attempt.cluster, &attempt.profile.args.volume_limits);
    let brought = attachments(cluster, attempt.pod);
    simple(!brought.is_empty(), move |node| {
        let drivers = cluster
            .find(Kind::CSINode, "", &node.seen.name)
            .map_or(&[][..], |n| n.json.at("spec.drivers").items());
        let stated = drivers.iter().filter_map(|driver| {
            Some((driver["name"].name(), driver.at("allocatable.count").int()?))
        });
        let mut limits: Vec<(Name, i64)> = stated.collect();
        limits.extend(
            built_in
                .iter()
                .filter(|(driver, _)| !drivers.iter().any(|d| d["name"].text() == driver))
                .cloned(),
        );
        limits.first()?;
        let present: SortedSet<Attachment> =
            cluster.resolve(&node.pods).flat_map(|pod| attachments(cluster, pod)).collect();
        limits.into_iter().find_map(|(driver, limit)| {
            let attached = present.iter().filter(|volume| volume.driver == driver).count();
            let new = brought
                .iter()
                .filter(|volume| !present.contains(volume))
                .filter(|volume| volume.driver == driver)
                .count();
            (new > 0 && (attached + new) as i64 > limit).then_some(Reason::VolumeCount {
                driver,
                attached,
                new,
                limit,
            })
        })
    })
}
