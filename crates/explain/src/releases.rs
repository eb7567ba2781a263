//! What releases have and old ones had, in words for those who pick among them.

use podyard_model::{Feature, Features, Origin, Release};

/// A difference, as one of the two releases has it.
pub fn difference_in_words(feature: Feature, release: Release) -> String {
    let summary = feature.summary().replace('`', "");
    match feature.origin() {
        Origin::Since(version, _) if release.has(feature) => format!("New in {version}: {summary}"),
        Origin::Since(version, _) => format!("Only from {version}: {summary}"),
        Origin::Quirk(name) => format!("The quirk {name}: {summary}"),
    }
}

/// The quirks of one release.
pub struct Preset {
    pub name: &'static str,
    members: &'static [Feature],
}

impl Preset {
    pub fn quirks(&self) -> Features {
        self.members.iter().copied().collect()
    }
}

pub const PRESETS: &[Preset] = &[
    Preset { name: "No quirks", members: &[] },
    Preset { name: "OpenShift 1.0", members: &[Feature::KubeletLegacyReasons] },
    Preset { name: "OpenShift 3.10", members: &[Feature::DaemonSetCountsExcludedNodes] },
    Preset {
        name: "OpenShift 4.4",
        members: &[Feature::DeschedulerStaleNodes, Feature::DeschedulerFirstMatchDecides],
    },
    Preset { name: "OpenShift 4.7", members: &[Feature::DeschedulerSpreadIgnoresProtection] },
];

/// A check of the legacy scheduler Policy.
pub struct Predicate {
    pub name: &'static str,
    pub summary: &'static str,
}

/// Those that are worth switching off.
pub const PREDICATES: &[Predicate] = &[
    Predicate { name: "GeneralPredicates", summary: "The next three in one." },
    Predicate { name: "PodFitsPorts", summary: "Needs the pod's host ports to be free." },
    Predicate { name: "PodFitsResources", summary: "Needs room for the pod's requests." },
    Predicate {
        name: "MatchNodeSelector",
        summary: "Follows the pod's node selector and node affinity.",
    },
    Predicate { name: "MatchInterPodAffinity", summary: "Follows pod affinity and anti-affinity." },
    Predicate { name: "NoDiskConflict", summary: "Keeps apart pods that cannot share a disk." },
];
