//! What a clause of a FailedScheduling message means, in the wording of any release.

use podyard_model::{Condition, Name, Taint};

use crate::InWords;

/// In the order that the scheduler checks them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    NoNodes,
    ClaimMissing(Name),
    ClaimDeleted,
    ClaimUnbound,
    /// The pod names the nodes that it may have.
    NotNamed,
    Cordoned,
    /// Its key and value, in the releases that print them.
    Taint(Option<(Name, Name)>),
    NodeRule,
    HostPort,
    Insufficient(Name),
    DiskInUse,
    VolumeCount,
    VolumeMissing,
    VolumeElsewhere,
    NoVolumeToBind,
    SpreadLabel,
    Spread,
    PodAffinity,
    PodAntiAffinity,
    /// Old releases add this to either of the two above.
    AffinityOfSomeSort,
    /// Pods that are there have a rule against this one.
    Repelled,
    /// As a plugin or a release that Podyard does not know words it.
    Unknown,
}

/// A more telling phrase comes before one that it contains.
const PHRASES: [(&str, Obstacle); 49] = [
    ("no nodes available to schedule", Obstacle::NoNodes),
    ("is being deleted", Obstacle::ClaimDeleted),
    ("waiting for ephemeral volume", Obstacle::ClaimUnbound),
    ("has unbound", Obstacle::ClaimUnbound),
    ("PersistentVolumeClaim is not bound", Obstacle::ClaimUnbound),
    ("didn't satisfy plugin(s)", Obstacle::NotNamed),
    ("filtered out by the prefilter", Obstacle::NotNamed),
    ("didn't match the requested", Obstacle::NotNamed),
    ("HostName", Obstacle::NotNamed),
    ("were unschedulable", Obstacle::Cordoned),
    ("NodeUnschedulable", Obstacle::Cordoned),
    ("had untolerated taint", Obstacle::Taint(None)),
    ("had taint", Obstacle::Taint(None)),
    ("PodToleratesNodeTaints", Obstacle::Taint(None)),
    ("match Pod's node affinity", Obstacle::NodeRule),
    ("match pod's node affinity", Obstacle::NodeRule),
    ("match node selector", Obstacle::NodeRule),
    ("scheduler-enforced node affinity", Obstacle::NodeRule),
    ("MatchNodeSelector", Obstacle::NodeRule),
    ("have free ports", Obstacle::HostPort),
    ("PodFitsHostPorts", Obstacle::HostPort),
    ("PodFitsPorts", Obstacle::HostPort),
    ("had no available disk", Obstacle::DiskInUse),
    ("NoDiskConflict", Obstacle::DiskInUse),
    ("ReadWriteOncePod", Obstacle::DiskInUse),
    ("exceed max volume count", Obstacle::VolumeCount),
    ("MaxVolumeCount", Obstacle::VolumeCount),
    ("bound to non-existent", Obstacle::VolumeMissing),
    ("volume node affinity conflict", Obstacle::VolumeElsewhere),
    ("PersistentVolume's node affinity", Obstacle::VolumeElsewhere),
    ("no available volume zone", Obstacle::VolumeElsewhere),
    ("NoVolumeZoneConflict", Obstacle::VolumeElsewhere),
    ("NoVolumeNodeConflict", Obstacle::VolumeElsewhere),
    ("VolumeNodeAffinityConflict", Obstacle::VolumeElsewhere),
    ("available persistent volumes to bind", Obstacle::NoVolumeToBind),
    ("VolumeBindingNoMatch", Obstacle::NoVolumeToBind),
    ("(missing required label)", Obstacle::SpreadLabel),
    ("topology spread constraints", Obstacle::Spread),
    ("existing pods anti-affinity", Obstacle::Repelled),
    ("ExistingPodsAntiAffinityRulesNotMatch", Obstacle::Repelled),
    ("pod affinity/anti-affinity", Obstacle::AffinityOfSomeSort),
    ("MatchInterPodAffinity", Obstacle::AffinityOfSomeSort),
    ("match pod anti-affinity", Obstacle::PodAntiAffinity),
    ("PodAntiAffinityRulesNotMatch", Obstacle::PodAntiAffinity),
    ("match pod affinity", Obstacle::PodAffinity),
    ("PodAffinityRulesNotMatch", Obstacle::PodAffinity),
    ("Pod's required features", Obstacle::Unknown),
    ("CheckServiceAffinity", Obstacle::Unknown),
    ("CheckNodeLabelPresence", Obstacle::Unknown),
];

const FULL: [(&str, &str); 4] = [
    ("Too many pods", "pods"),
    ("PodExceedsMaxPodNumber", "pods"),
    ("PodExceedsFreeCPU", "cpu"),
    ("PodExceedsFreeMemory", "memory"),
];

/// Before 1.12 these were conditions, which have become taints.
fn taint_of_condition(clause: &str) -> Option<&'static str> {
    let taints = [
        ("were not ready", Taint::NOT_READY),
        ("NodeNotReady", Taint::NOT_READY),
        ("had disk pressure", Condition::DiskPressure.taint_key()),
        ("were out of disk space", Condition::DiskPressure.taint_key()),
        ("NodeUnderDiskPressure", Condition::DiskPressure.taint_key()),
        ("NodeOutOfDisk", Condition::DiskPressure.taint_key()),
        ("had memory pressure", Condition::MemoryPressure.taint_key()),
        ("NodeUnderMemoryPressure", Condition::MemoryPressure.taint_key()),
        ("had pid pressure", Condition::PIDPressure.taint_key()),
        ("had unavailable network", Condition::NetworkUnavailable.taint_key()),
        ("NodeNetworkUnavailable", Condition::NetworkUnavailable.taint_key()),
    ];
    taints.into_iter().find(|(phrase, _)| clause.contains(phrase)).map(|(_, key)| key)
}

/// The text between the first `open` and the next `close`.
pub fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

fn lacking_resource(clause: &str) -> Option<&str> {
    if let Some((_, resource)) = FULL.iter().find(|(phrase, _)| clause.contains(phrase)) {
        return Some(resource);
    }
    let word = clause.split_once("Insufficient ")?.1.split_whitespace().next()?;
    let resource = word.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
    match resource {
        "CPU" => Some("cpu"),
        "Memory" => Some("memory"),
        "cpu" | "memory" | "pods" | "ephemeral-storage" => Some(resource),
        _ => (resource.contains('/') || resource.starts_with("hugepages-")).then_some(resource),
    }
}

impl Obstacle {
    /// `None` if the text has none of the scheduler's phrases.
    pub fn named_in(clause: &str) -> Option<Obstacle> {
        if let Some(resource) = lacking_resource(clause) {
            return Some(Obstacle::Insufficient(resource.into()));
        }
        if let Some(key) = taint_of_condition(clause) {
            return Some(Obstacle::Taint(Some((key.into(), "".into()))));
        }
        if let Some(claim) = between(clause, "persistentvolumeclaim \"", "\" not found") {
            return Some(Obstacle::ClaimMissing(claim.into()));
        }
        let (_, obstacle) = PHRASES.iter().find(|(phrase, _)| clause.contains(phrase))?;
        let taint = between(clause, "taint {", "}").and_then(|pair| pair.split_once(':'));
        Some(match (obstacle, taint) {
            (Obstacle::Taint(_), Some((key, value))) => {
                Obstacle::Taint(Some((key.trim().into(), value.trim().into())))
            }
            _ => obstacle.clone(),
        })
    }

    /// Whether it keeps the pod off every node, before any is looked at.
    pub fn is_of_the_pod(&self) -> bool {
        *self < Obstacle::NotNamed
    }

    /// The same for all the ways in which releases tell of one check.
    pub fn check(&self) -> Obstacle {
        match self {
            Obstacle::Taint(_) => Obstacle::Taint(None),
            Obstacle::NotNamed => Obstacle::NodeRule,
            Obstacle::SpreadLabel => Obstacle::Spread,
            Obstacle::PodAffinity | Obstacle::PodAntiAffinity | Obstacle::Repelled => {
                Obstacle::AffinityOfSomeSort
            }
            other => other.clone(),
        }
    }
}

impl InWords for Obstacle {
    fn in_words(&self) -> String {
        let words = match self {
            Obstacle::NoNodes => "No node has joined the cluster, or none is Ready.",
            Obstacle::ClaimMissing(claim) => {
                return format!("The pod mounts the claim {claim}, which does not exist.");
            }
            Obstacle::ClaimDeleted => "The pod mounts a claim that is being deleted.",
            Obstacle::ClaimUnbound => {
                "A claim of the pod has no volume. Its own events say why: most often there is no \
                 default StorageClass, or its driver does not run."
            }
            Obstacle::NotNamed => "The pod is tied to another node, as a DaemonSet's pods are.",
            Obstacle::Cordoned => "The node is cordoned.",
            Obstacle::Taint(None) => "The node has a taint that the pod does not tolerate.",
            Obstacle::Taint(Some((key, _))) if key.starts_with("node.kubernetes.io/") => {
                return format!(
                    "The node is in trouble, which the taint {key} tells. Mend the node."
                );
            }
            Obstacle::Taint(Some((key, _))) => {
                return format!("The node has the taint {key}, which the pod does not tolerate.");
            }
            Obstacle::NodeRule => {
                "The node lacks a label that the pod's nodeSelector or node affinity asks for."
            }
            Obstacle::HostPort => "Another pod there holds a host port that this one needs.",
            Obstacle::Insufficient(resource) if resource == "pods" => {
                "The node runs as many pods as it may, however small they are."
            }
            Obstacle::Insufficient(resource) => {
                return format!(
                    "The pod requests more {resource} than the node has left. What counts is what \
                     its pods request, and not what they use."
                );
            }
            Obstacle::DiskInUse => "Another pod has a volume of this one, and cannot share it.",
            Obstacle::VolumeCount => "The node has as many volumes attached as it can take.",
            Obstacle::VolumeMissing => "A claim of the pod is bound to a volume that is gone.",
            Obstacle::VolumeElsewhere => {
                "The pod's volume lies in another zone or on another node."
            }
            Obstacle::NoVolumeToBind => {
                "No free volume there fits a claim of the pod, and its class makes none."
            }
            Obstacle::SpreadLabel => "The node lacks the label by which the pod is to be spread.",
            Obstacle::Spread => {
                "One more pod there would break a spread constraint. Nodes that the pod cannot \
                 use may count as empty."
            }
            Obstacle::PodAffinity => "The pod must be near certain pods, and none is there.",
            Obstacle::PodAntiAffinity => "The pod must keep away from a pod that is there.",
            Obstacle::AffinityOfSomeSort => "A pod affinity or anti-affinity rule fails there.",
            Obstacle::Repelled => "A pod that is there has an anti-affinity rule against this one.",
            Obstacle::Unknown => "This check is not one that Podyard knows.",
        };
        words.into()
    }
}
