//! The volumes in a pod's spec.

use super::containers_of;
use crate::{Attachment, Json, Name};

/// A network disk that a pod names directly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disk {
    pub id: Name,
    source: DiskSource,
    is_shareable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum DiskSource {
    Gce,
    Ebs,
    Iscsi,
    Rbd { monitors: Vec<Name> },
}

impl Disk {
    fn of(volume: &Json) -> Option<Disk> {
        let disk = |source, id, json: &Json| {
            // An EBS volume has one user, be it only a reader.
            let is_shareable = json["readOnly"].is_true() && source != DiskSource::Ebs;
            Some(Disk { id, source, is_shareable })
        };
        if let json @ Json::Map(_) = &volume["gcePersistentDisk"] {
            disk(DiskSource::Gce, json["pdName"].name(), json)
        } else if let json @ Json::Map(_) = &volume["awsElasticBlockStore"] {
            disk(DiskSource::Ebs, json["volumeID"].name(), json)
        } else if let json @ Json::Map(_) = &volume["iscsi"] {
            disk(DiskSource::Iscsi, json["iqn"].name(), json)
        } else if let json @ Json::Map(_) = &volume["rbd"] {
            let id = format!("{}/{}", json["pool"].as_str().unwrap_or("rbd"), json["image"].text());
            disk(DiskSource::Rbd { monitors: json["monitors"].names() }, id.into(), json)
        } else {
            None
        }
    }

    pub fn conflicts_with(&self, other: &Disk) -> bool {
        let is_same_disk = self.id == other.id && self.source.overlaps(&other.source);
        is_same_disk && !(self.is_shareable && other.is_shareable)
    }
}

impl DiskSource {
    /// Ceph clusters are the same if they have a monitor in common.
    fn overlaps(&self, other: &DiskSource) -> bool {
        if let DiskSource::Rbd { monitors: ours } = self
            && let DiskSource::Rbd { monitors: theirs } = other
        {
            return ours.iter().any(|monitor| theirs.contains(monitor));
        }
        self == other
    }
}

/// The volumes of a pod that bear on where it runs or whether it may be evicted.
#[derive(Clone, Debug, Default)]
pub struct Volumes {
    pub claims: Vec<Name>,
    /// Volumes whose claim is made for the pod, with the claim's template.
    pub ephemeral: Vec<(Name, Json)>,
    pub disks: Vec<Disk>,
    pub attachments: Vec<Attachment>,
    /// Those of the attachments that can be on only one node.
    pub sole_attachments: Vec<Attachment>,
    /// The names of the volumes that some container mounts.
    mounted: Vec<Name>,
    /// Each volume that names a claim, with that claim.
    claimed: Vec<(Name, Name)>,
    pub has_empty_dir: bool,
    pub has_host_path: bool,
}

impl Volumes {
    pub(super) fn of(spec: &Json) -> Volumes {
        let mut volumes = Volumes { mounted: mounted_volumes(spec), ..Volumes::default() };
        for volume in spec["volumes"].items() {
            if let Some(claim) = volume.at("persistentVolumeClaim.claimName").some_name() {
                volumes.claims.push(claim.clone());
                volumes.claimed.push((volume["name"].name(), claim));
            }
            if volume.has("ephemeral") {
                let template = volume.at("ephemeral.volumeClaimTemplate").clone();
                volumes.ephemeral.push((volume["name"].name(), template));
            }
            volumes.disks.extend(Disk::of(volume));
            volumes.attachments.extend(Attachment::of(volume));
            if !volume.at("gcePersistentDisk.readOnly").is_true() {
                volumes.sole_attachments.extend(Attachment::of(volume));
            }
            // A volume that names no source is an empty directory.
            volumes.has_empty_dir |= volume.has("emptyDir") || volume.entries().len() == 1;
            volumes.has_host_path |= volume.has("hostPath");
        }
        volumes
    }

    pub fn may_need_disks(&self) -> bool {
        !(self.claims.is_empty() && self.ephemeral.is_empty() && self.sole_attachments.is_empty())
    }

    /// The names of all the claims of the pod called `pod`.
    pub fn claims_of<'a>(&'a self, pod: &'a str) -> impl Iterator<Item = Name> + 'a {
        let made = self.ephemeral.iter().map(move |(volume, _)| format!("{pod}-{volume}").into());
        self.claims.iter().cloned().chain(made)
    }

    /// Those of [`Volumes::claims_of`] that a container mounts: a kubelet waits for no other.
    pub fn mounted_claims_of(&self, pod: &str) -> Vec<Name> {
        let made =
            self.ephemeral.iter().map(|(name, _)| (name.clone(), format!("{pod}-{name}").into()));
        let all = self.claimed.iter().cloned().chain(made);
        all.filter(|(name, _)| self.mounted.contains(name)).map(|(_, claim)| claim).collect()
    }

    /// As in a manifest that was cut down to what bears on placement.
    pub fn states_no_mounts(&self) -> bool {
        self.mounted.is_empty()
    }
}

fn mounted_volumes(spec: &Json) -> Vec<Name> {
    let mounts = containers_of(spec).flat_map(|it| [&it["volumeMounts"], &it["volumeDevices"]]);
    mounts.flat_map(Json::items).map(|mount| mount["name"].name()).collect()
}
