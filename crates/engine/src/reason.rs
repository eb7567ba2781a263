//! Why a pod does not fit a node: the facts, and upstream's message for them.

use std::borrow::Cow;
use std::sync::Arc;

use podyard_model::pod::{HostPort, PodSpec, PodTerm, Spread};
use podyard_model::{Feature, Key, Name, NodeSpec, NodeTerms, Release, Taint};

use crate::Unbound;

#[derive(Clone, Debug)]
pub enum Reason {
    Cordoned,
    Taint(Taint),
    /// The pod names another node.
    NodeName(Name),
    NodeRule {
        pod: Arc<PodSpec>,
        node: Arc<NodeSpec>,
    },
    /// The scheduler profile's `addedAffinity`.
    ProfileAffinity(Arc<NodeTerms>),
    /// The pod's affinity names its nodes, and this is not one of them.
    NotNamed(Arc<[Name]>),
    NamesConflict,
    HostPort {
        port: HostPort,
        holder: Key,
    },
    Insufficient {
        resource: Name,
        requested: i64,
        used: i64,
        capacity: i64,
    },
    SpreadLabelMissing(Name),
    Skew {
        rule: Arc<Spread>,
        domain: Name,
        count: i64,
        counts_itself: bool,
        least: i64,
        domains: usize,
    },
    /// `domain` is `None` where the node lacks the topology label.
    PodAffinity {
        term: Arc<PodTerm>,
        domain: Option<Name>,
    },
    PodAntiAffinity {
        term: Arc<PodTerm>,
        domain: Name,
        count: i64,
    },
    /// Pods that are already there have a term against this one.
    Repelled {
        topology_key: Name,
        domain: Name,
        count: i64,
    },
    DiskConflict {
        disk: Name,
        holder: Key,
    },
    ClaimInUse(Name),
    VolumeCount {
        driver: Name,
        attached: usize,
        new: usize,
        limit: i64,
    },
    VolumeNodes {
        volume: Name,
        nodes: NodeTerms,
    },
    VolumeZone {
        volume: Name,
        key: Name,
        zones: Name,
    },
    VolumeMissing {
        claim: Name,
        volume: Name,
    },
    NoVolumeToBind {
        claim: Name,
        bytes: i64,
        class: Name,
        /// Why its class makes none for any node.
        why: Option<Unbound>,
    },
    VolumeNotFound(Name),
    ClaimMissing(Name),
    /// The claim of a generic ephemeral volume, which a controller makes for the pod.
    ClaimNotMade(Name),
    ClaimDeleted(Name),
    ClaimLost {
        claim: Name,
        volume: Name,
    },
    ClaimUnbound {
        claim: Name,
        /// `None` where its class allows no node, or a volume is on its way.
        why: Option<Unbound>,
    },
    /// The node does not list it among its `declaredFeatures`.
    FeatureMissing(&'static str),
    LabelPresence {
        label: Name,
        is_wanted: bool,
    },
    ServiceAffinity {
        label: Name,
        value: Name,
    },
}

impl Reason {
    /// The scheduler's own words, as they are counted in a FailedScheduling message.
    pub fn message(&self, release: Release) -> Cow<'static, str> {
        match self {
            Reason::Taint(taint) if !release.has(Feature::TaintReasonHidesKey) => {
                format!("node(s) had untolerated taint {{{}: {}}}", taint.key, taint.value).into()
            }
            Reason::VolumeNodes { .. } if !release.has(Feature::VolumeAffinityReworded) => {
                "node(s) had volume node affinity conflict".into()
            }
            Reason::ClaimInUse(_) if !release.has(Feature::ClaimInUseReworded) => {
                "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod \
                 access mode"
                    .into()
            }
            _ => self.newest_message(),
        }
    }

    pub fn newest_message(&self) -> Cow<'static, str> {
        use Reason::*;
        Cow::Borrowed(match self {
            Cordoned => "node(s) were unschedulable",
            Taint(_) => "node(s) had untolerated taint(s)",
            NodeName(_) => "node(s) didn't match the requested node name",
            NodeRule { .. } => "node(s) didn't match Pod's node affinity/selector",
            ProfileAffinity(_) => "node(s) didn't match scheduler-enforced node affinity",
            NotNamed(_) => "node(s) didn't satisfy plugin(s) [NodeAffinity]",
            NamesConflict => "pod affinity terms conflict",
            HostPort { .. } => "node(s) didn't have free ports for the requested pod ports",
            Insufficient { resource, .. } => match resource.as_str() {
                "pods" => "Too many pods",
                "cpu" => "Insufficient cpu",
                "memory" => "Insufficient memory",
                other => return format!("Insufficient {other}").into(),
            },
            SpreadLabelMissing(_) => {
                "node(s) didn't match pod topology spread constraints (missing required label)"
            }
            Skew { .. } => "node(s) didn't match pod topology spread constraints",
            PodAffinity { .. } => "node(s) didn't match pod affinity rules",
            PodAntiAffinity { .. } => "node(s) didn't match pod anti-affinity rules",
            Repelled { .. } => "node(s) didn't satisfy existing pods anti-affinity rules",
            DiskConflict { .. } => "node(s) had no available disk",
            ClaimInUse(_) => {
                "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access \
                 mode already in-use by another pod"
            }
            VolumeCount { .. } => "node(s) exceed max volume count",
            VolumeNodes { .. } => "node(s) didn't match PersistentVolume's node affinity",
            VolumeZone { .. } => "node(s) had no available volume zone",
            VolumeMissing { .. } => {
                "node(s) unavailable due to one or more pvc(s) bound to non-existent pv(s)"
            }
            NoVolumeToBind { .. } => "node(s) didn't find available persistent volumes to bind",
            ClaimMissing(claim) => {
                return format!("persistentvolumeclaim \"{claim}\" not found").into();
            }
            ClaimNotMade(claim) => {
                let waiting = "waiting for ephemeral volume controller to create";
                return format!("{waiting} the persistentvolumeclaim \"{claim}\"").into();
            }
            VolumeNotFound(volume) => {
                return format!("persistentvolume \"{volume}\" not found").into();
            }
            ClaimDeleted(claim) => {
                return format!("persistentvolumeclaim \"{claim}\" is being deleted").into();
            }
            ClaimLost { claim, volume } => {
                let missing = format!("non-existent persistentvolume \"{volume}\"");
                return format!("persistentvolumeclaim \"{claim}\" bound to {missing}").into();
            }
            ClaimUnbound { .. } => "pod has unbound immediate PersistentVolumeClaims",
            FeatureMissing(_) => "node(s) didn't match Pod's required features",
            LabelPresence { .. } => "node(s) didn't have the requested labels",
            ServiceAffinity { .. } => "node(s) didn't match service affinity",
        })
    }

    /// Whether the scheduler looks for victims on a node that gave it.
    pub(crate) fn invites_preemption(&self, release: Release) -> bool {
        let is_shortage = matches!(self, Reason::Insufficient { .. });
        self.yields_to_preemption() || is_shortage && !release.has(Feature::OversizeIsNotHelpful)
    }

    /// Whether taking other pods off the node could change the verdict.
    pub fn yields_to_preemption(&self) -> bool {
        use Reason::*;
        match self {
            Insufficient { resource, requested, capacity, .. } => {
                resource == "pods" || requested <= capacity
            }
            HostPort { .. }
            | Skew { .. }
            | PodAntiAffinity { .. }
            | Repelled { .. }
            | DiskConflict { .. }
            | ClaimInUse(_)
            | VolumeCount { .. }
            | ServiceAffinity { .. } => true,
            Cordoned
            | Taint(_)
            | NodeName(_)
            | NodeRule { .. }
            | ProfileAffinity(_)
            | NotNamed(_)
            | NamesConflict
            | SpreadLabelMissing(_)
            | PodAffinity { .. }
            | VolumeNodes { .. }
            | VolumeZone { .. }
            | VolumeMissing { .. }
            | NoVolumeToBind { .. }
            | VolumeNotFound(_)
            | ClaimMissing(_)
            | ClaimNotMade(_)
            | ClaimDeleted(_)
            | ClaimLost { .. }
            | ClaimUnbound { .. }
            | FeatureMissing(_)
            | LabelPresence { .. } => false,
        }
    }
}
