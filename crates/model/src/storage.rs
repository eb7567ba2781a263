//! Persistent volumes and their claims.

use crate::{Invalid, Json, Key, Labels, Name, NodeSpec, NodeTerms, Parsed, Quantity, Selector};

const ACCESS_MODES: [&str; 4] =
    ["ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"];

/// What a claim asks for and a volume offers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub class: Name,
    pub bytes: i64,
    access_modes: Vec<usize>,
    is_block: bool,
}

impl Shape {
    fn parse(json: &Json, size_path: &str) -> Parsed<Shape> {
        let old_class =
            json.at("metadata.annotations")["volume.beta.kubernetes.io/storage-class"].some_name();
        let size = json.optional(size_path, Quantity::parse)?;
        Ok(Shape {
            class: old_class.unwrap_or_else(|| json.at("spec.storageClassName").name()),
            bytes: size.ok_or_else(|| Invalid::required().within(size_path))?.value(),
            access_modes: json.each("spec.accessModes", |mode| mode.one_of(&ACCESS_MODES))?,
            is_block: json.choice("spec.volumeMode", &["Filesystem", "Block"])? == 1,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClaimSpec {
    pub shape: Shape,
    pub selector: Option<Selector>,
    pub volume: Option<Name>,
    pub is_bound: bool,
    pub is_lost: bool,
    /// `storageClassName: ""`, which asks for a volume that was made by hand.
    pub refuses_class: bool,
}

impl ClaimSpec {
    pub fn parse(json: &Json) -> Parsed<ClaimSpec> {
        let volume = json.at("spec.volumeName").some_name();
        let phase = json.at("status.phase").text();
        Ok(ClaimSpec {
            shape: Shape::parse(json, "spec.resources.requests.storage")?,
            selector: json.optional("spec.selector", Selector::parse)?,
            is_bound: volume.is_some() && phase == "Bound",
            is_lost: phase == "Lost",
            refuses_class: json.at("spec.storageClassName").as_str() == Some(""),
            volume,
        })
    }

    pub fn is_for_one_pod(&self) -> bool {
        self.shape.access_modes.iter().any(|mode| ACCESS_MODES[*mode] == "ReadWriteOncePod")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VolumeSpec {
    pub shape: Shape,
    pub labels: Labels,
    pub nodes: Option<NodeTerms>,
    pub claim: Option<Key>,
    /// Neither bound nor released, though it may be reserved for `claim`.
    pub is_available: bool,
    pub attachment: Option<Attachment>,
}

impl VolumeSpec {
    pub fn parse(json: &Json) -> Parsed<VolumeSpec> {
        let claim = json.at("spec.claimRef");
        Ok(VolumeSpec {
            shape: Shape::parse(json, "spec.capacity.storage")?,
            labels: Labels::of(json.at("metadata.labels")),
            nodes: json.optional("spec.nodeAffinity.required", NodeTerms::parse)?,
            claim: claim["name"].as_str().map(|name| Key::new(claim["namespace"].text(), name)),
            is_available: matches!(json.at("status.phase").text(), "Available" | "Pending"),
            attachment: Attachment::of(&json["spec"]),
        })
    }

    pub fn is_reachable_from(&self, node: &NodeSpec) -> bool {
        self.nodes.as_ref().is_none_or(|terms| terms.matches(node))
    }

    /// Whether the claim could be bound to this volume, leaving aside where the volume is.
    pub fn can_serve(&self, key: &Key, claim: &ClaimSpec) -> bool {
        let (offer, wish) = (&self.shape, &claim.shape);
        let suits = || {
            offer.class == wish.class
                && claim.selector.as_ref().is_none_or(|selector| selector.matches(&self.labels))
                && wish.access_modes.iter().all(|mode| offer.access_modes.contains(mode))
        };
        self.is_available
            && offer.bytes >= wish.bytes
            && offer.is_block == wish.is_block
            && self.claim.as_ref().map_or_else(suits, |holder| holder == key)
    }
}

/// A disk as its CSI driver knows it. It counts against the driver's limit on a node.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attachment {
    pub driver: Name,
    pub handle: Name,
}

impl Attachment {
    pub const EBS: &str = "ebs.csi.aws.com";
    pub const GCE: &str = "pd.csi.storage.gke.io";
    pub const AZURE: &str = "disk.csi.azure.com";
    pub const CINDER: &str = "cinder.csi.openstack.org";

    /// Reads a volume's source. The old built-in cloud disks count as their CSI successors.
    pub(crate) fn of(source: &Json) -> Option<Attachment> {
        let handles = [
            (source.at("csi.driver").text(), "csi.volumeHandle"),
            (Attachment::EBS, "awsElasticBlockStore.volumeID"),
            (Attachment::GCE, "gcePersistentDisk.pdName"),
            (Attachment::AZURE, "azureDisk.diskName"),
            (Attachment::CINDER, "cinder.volumeID"),
        ];
        handles.iter().find_map(|(driver, path)| {
            Some(Attachment { handle: source.at(path).some_name()?, driver: (*driver).into() })
        })
    }
}
