use crate::{Attachment, Json, Name};

/// A network disk that a pod names directly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disk {
    pub source: &'static str,
    pub id: Name,
    monitors: Vec<Name>,
    is_shareable: bool,
}

impl Disk {
    fn of(volume: &Json) -> Option<Disk> {
        let sources = [
            ("gcePersistentDisk", "pdName"),
            ("awsElasticBlockStore", "volumeID"),
            ("iscsi", "iqn"),
            ("rbd", "image"),
        ];
        let (source, id_field) = sources.into_iter().find(|(source, _)| volume.has(source))?;
        let disk = &volume[source];
        let id = match source {
            "rbd" => {
                format!("{}/{}", disk["pool"].as_str().unwrap_or("rbd"), disk[id_field].text())
                    .into()
            }
            _ => disk[id_field].name(),
        };
        let is_shareable = disk["readOnly"].is_true() && source != "awsElasticBlockStore";
        Some(Disk { source, id, monitors: disk["monitors"].names(), is_shareable })
    }

    pub fn conflicts_with(&self, other: &Disk) -> bool {
        let same_cluster =
            self.source != "rbd" || self.monitors.iter().any(|m| other.monitors.contains(m));
        (self.source, &self.id) == (other.source, &other.id)
            && same_cluster
            && !(self.is_shareable && other.is_shareable)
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
    pub has_empty_dir: bool,
    pub has_host_path: bool,
}

impl Volumes {
    pub(super) fn of(list: &Json) -> Volumes {
        let all = || list.items().iter();
        let ephemeral = all().filter(|volume| volume.has("ephemeral")).map(|volume| {
            (volume["name"].name(), volume.at("ephemeral.volumeClaimTemplate").clone())
        });
        Volumes {
            claims: all()
                .filter_map(|v| v.at("persistentVolumeClaim.claimName").some_name())
                .collect(),
            ephemeral: ephemeral.collect(),
            disks: all().filter_map(Disk::of).collect(),
            attachments: all().filter_map(Attachment::of).collect(),
            // A volume that names no source is an empty directory.
            has_empty_dir: all()
                .any(|volume| volume.has("emptyDir") || volume.entries().len() == 1),
            has_host_path: all().any(|volume| volume.has("hostPath")),
        }
    }

    /// The names of all the claims of the pod called `pod`.
    pub fn claims_of<'a>(&'a self, pod: &'a str) -> impl Iterator<Item = Name> + 'a {
        let made = self.ephemeral.iter().map(move |(volume, _)| format!("{pod}-{volume}").into());
        self.claims.iter().cloned().chain(made)
    }
}
