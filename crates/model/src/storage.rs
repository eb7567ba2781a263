//! What persistent volumes, their claims and a pod's own volumes have in common.

use crate::choice::choices;
use crate::{Invalid, Json, Name, Parsed, Quantity};

const OLD_CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";

choices! {
    pub enum AccessMode { ReadOnlyMany, ReadWriteMany, ReadWriteOnce, ReadWriteOncePod }
}

choices! {
    pub enum VolumeMode { Filesystem, Block }
}

/// What a claim asks for and a volume offers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub class: Name,
    pub bytes: i64,
    pub(crate) access_modes: Vec<AccessMode>,
    pub(crate) mode: VolumeMode,
}

impl Shape {
    pub(crate) fn parse(json: &Json, size_path: &str) -> Parsed<Shape> {
        let Some(size) = json.optional(size_path, Quantity::parse)? else {
            return Err(Invalid::required().within(size_path));
        };
        Ok(Shape {
            class: class_of(json),
            bytes: size.value(),
            access_modes: json.each("spec.accessModes", Json::as_choice)?,
            mode: json.chosen("spec.volumeMode")?,
        })
    }

    /// With no access mode at all, Kubernetes lets the driver decide.
    pub fn is_for_many_nodes(&self) -> bool {
        let for_many = [AccessMode::ReadOnlyMany, AccessMode::ReadWriteMany];
        self.access_modes.is_empty() || self.access_modes.iter().any(|mode| for_many.contains(mode))
    }
}

/// The class of a claim or a volume, or the empty name.
pub fn class_of(json: &Json) -> Name {
    let old_class = json.at("metadata.annotations")[OLD_CLASS_ANNOTATION].some_name();
    old_class.unwrap_or_else(|| json.at("spec.storageClassName").name())
}

/// A disk as its CSI driver knows it. It counts against the driver's limit on a node.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Attachment {
    pub driver: Name,
    pub handle: Name,
}

impl Attachment {
    pub const EBS: &str = "ebs.csi.aws.com";
    pub const GCE: &str = "pd.csi.storage.gke.io";
    pub const AZURE: &str = "disk.csi.azure.com";
    pub const CINDER: &str = "cinder.csi.openstack.org";
    pub const VSPHERE: &str = "csi.vsphere.vmware.com";

    /// Reads a volume's source. The old built-in cloud disks count as their CSI successors.
    pub(crate) fn of(source: &Json) -> Option<Attachment> {
        let handles = [
            (source.at("csi.driver").text(), "csi.volumeHandle"),
            (Attachment::EBS, "awsElasticBlockStore.volumeID"),
            (Attachment::GCE, "gcePersistentDisk.pdName"),
            (Attachment::AZURE, "azureDisk.diskName"),
            (Attachment::CINDER, "cinder.volumeID"),
            (Attachment::VSPHERE, "vsphereVolume.volumePath"),
        ];
        for (driver, path) in handles {
            if let Some(handle) = source.at(path).some_name() {
                return Some(Attachment { driver: driver.into(), handle });
            }
        }
        None
    }

    /// A disk of one of the built-in plugins that still attach.
    pub(crate) fn of_built_in(source: &Json) -> Option<Attachment> {
        let (driver, target) = if let Some(iqn) = source.at("iscsi.iqn").as_str() {
            let portal = source.at("iscsi.targetPortal").text();
            ("kubernetes.io/iscsi", format!("{portal}:{iqn}:{}", source.at("iscsi.lun")))
        } else if source.has("fc") {
            let fc = &source["fc"];
            ("kubernetes.io/fc", format!("{}{}:{}", fc["targetWWNs"], fc["wwids"], fc["lun"]))
        } else {
            return None;
        };
        Some(Attachment { driver: driver.into(), handle: target.into() })
    }
}
