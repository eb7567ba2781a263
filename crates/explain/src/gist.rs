//! What the reasons of nodes that are alike have in common.

use std::mem::{Discriminant, discriminant};

use podyard_engine::Reason;
use podyard_model::{Kind, Name, Ref};

/// A reason without its numbers, and without what else differs between nodes that are alike.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Gist {
    variant: Discriminant<Reason>,
    pub detail: Detail,
}

/// What tells apart two reasons of one variant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    None,
    /// A taint's key, a claim or a volume.
    Name(Name),
    Shortage(Name, Shortage),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shortage {
    HeldByOthers,
    NodeHasNone,
    NodeTooSmall,
}

impl Gist {
    pub fn of(reason: &Reason) -> Gist {
        Gist { variant: discriminant(reason), detail: detail(reason) }
    }
}

fn detail(reason: &Reason) -> Detail {
    match reason {
        Reason::Taint(taint) => Detail::Name(taint.key.clone()),
        Reason::Insufficient { resource, capacity, .. } => {
            let shortage = if *capacity == 0 {
                Shortage::NodeHasNone
            } else if reason.yields_to_preemption() {
                Shortage::HeldByOthers
            } else {
                Shortage::NodeTooSmall
            };
            Detail::Shortage(resource.clone(), shortage)
        }
        Reason::ClaimMissing(name)
        | Reason::ClaimDeleted(name)
        | Reason::ClaimLost { claim: name, .. }
        | Reason::VolumeNotFound(name) => Detail::Name(name.clone()),
        Reason::Cordoned
        | Reason::NodeName(_)
        | Reason::NodeRule { .. }
        | Reason::ProfileAffinity(_)
        | Reason::NotNamed(_)
        | Reason::NamesConflict
        | Reason::HostPort { .. }
        | Reason::SpreadLabelMissing(_)
        | Reason::Skew { .. }
        | Reason::PodAffinity { .. }
        | Reason::PodAntiAffinity { .. }
        | Reason::Repelled { .. }
        | Reason::DiskConflict { .. }
        | Reason::ClaimInUse(_)
        | Reason::VolumeCount { .. }
        | Reason::VolumeNodes { .. }
        | Reason::VolumeZone { .. }
        | Reason::VolumeMissing { .. }
        | Reason::NoVolumeToBind { .. }
        | Reason::ClaimUnbound { .. }
        | Reason::ClaimNotMade(_)
        | Reason::FeatureMissing(_)
        | Reason::LabelPresence { .. }
        | Reason::ServiceAffinity { .. } => Detail::None,
    }
}

/// The object beside the node that a reason blames. `namespace` is the refused pod's.
pub(crate) fn culprit(namespace: &str, reason: &Reason) -> Option<Ref> {
    match reason {
        Reason::HostPort { holder, .. } | Reason::DiskConflict { holder, .. } => {
            Some(Ref { kind: Kind::Pod, key: holder.clone() })
        }
        Reason::VolumeNodes { volume, .. } | Reason::VolumeZone { volume, .. } => {
            Some(Ref::new(Kind::PersistentVolume, "", volume))
        }
        Reason::ClaimInUse(claim)
        | Reason::ClaimUnbound { claim, .. }
        | Reason::NoVolumeToBind { claim, .. } => {
            Some(Ref::new(Kind::PersistentVolumeClaim, namespace, claim))
        }
        Reason::Cordoned
        | Reason::Taint(_)
        | Reason::NodeName(_)
        | Reason::NodeRule { .. }
        | Reason::ProfileAffinity(_)
        | Reason::NotNamed(_)
        | Reason::NamesConflict
        | Reason::Insufficient { .. }
        | Reason::SpreadLabelMissing(_)
        | Reason::Skew { .. }
        | Reason::PodAffinity { .. }
        | Reason::PodAntiAffinity { .. }
        | Reason::Repelled { .. }
        | Reason::VolumeCount { .. }
        | Reason::VolumeMissing { .. }
        | Reason::VolumeNotFound(_)
        | Reason::ClaimMissing(_)
        | Reason::ClaimNotMade(_)
        | Reason::ClaimDeleted(_)
        | Reason::ClaimLost { .. }
        | Reason::FeatureMissing(_)
        | Reason::LabelPresence { .. }
        | Reason::ServiceAffinity { .. } => None,
    }
}
