//! The ten strategies, by name.

use podyard_model::pod::REQUIRED;
use podyard_model::{Json, obj};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strategy {
    NodeAffinity,
    NodeTaints,
    PodAntiAffinity,
    TooManyRestarts,
    PodLifeTime,
    FailedPods,
    TopologySpread,
    Duplicates,
    LowNodeUtilization,
    HighNodeUtilization,
}

const TABLE: [(Strategy, &str, &str); 10] = [
    (
        Strategy::NodeAffinity,
        "RemovePodsViolatingNodeAffinity",
        "Evicts pods whose node no longer matches their node affinity.",
    ),
    (
        Strategy::NodeTaints,
        "RemovePodsViolatingNodeTaints",
        "Evicts pods that do not tolerate a NoSchedule taint of their node.",
    ),
    (
        Strategy::PodAntiAffinity,
        "RemovePodsViolatingInterPodAntiAffinity",
        "Evicts pods that run beside a pod that their anti-affinity forbids.",
    ),
    (
        Strategy::TooManyRestarts,
        "RemovePodsHavingTooManyRestarts",
        "Evicts pods whose containers keep restarting.",
    ),
    (Strategy::PodLifeTime, "PodLifeTime", "Evicts pods above an age."),
    (Strategy::FailedPods, "RemoveFailedPods", "Removes pods that have failed."),
    (
        Strategy::TopologySpread,
        "RemovePodsViolatingTopologySpreadConstraint",
        "Evicts the fewest pods that bring a spread back within maxSkew.",
    ),
    (
        Strategy::Duplicates,
        "RemoveDuplicates",
        "Evicts an owner's pods from nodes that have more than an even share.",
    ),
    (
        Strategy::LowNodeUtilization,
        "LowNodeUtilization",
        "Evicts pods from busy nodes while there are underused ones.",
    ),
    (
        Strategy::HighNodeUtilization,
        "HighNodeUtilization",
        "Empties underused nodes, so that pods pack onto the others.",
    ),
];

impl Strategy {
    pub fn all() -> impl Iterator<Item = Strategy> {
        TABLE.iter().map(|(strategy, ..)| *strategy)
    }

    pub fn named(name: &str) -> Option<Strategy> {
        Strategy::all().find(|strategy| strategy.name() == name)
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub fn summary(self) -> &'static str {
        TABLE[self as usize].2
    }

    /// The list of a profile's `plugins` that enables it.
    pub fn extension_point(self) -> &'static str {
        if self >= Strategy::TopologySpread { "balance" } else { "deschedule" }
    }

    /// Valid args to switch it on with.
    pub fn starter_args(self) -> Json {
        let shares = |percent: i64| obj! {"cpu" => percent, "memory" => percent, "pods" => percent};
        match self {
            Strategy::NodeAffinity => obj! {"nodeAffinityType" => Json::list([REQUIRED])},
            Strategy::TooManyRestarts => obj! {"podRestartThreshold" => 5},
            Strategy::PodLifeTime => obj! {"maxPodLifeTimeSeconds" => 600},
            Strategy::FailedPods => obj! {"minPodLifetimeSeconds" => 0},
            Strategy::LowNodeUtilization => {
                obj! {"thresholds" => shares(20), "targetThresholds" => shares(50)}
            }
            Strategy::HighNodeUtilization => obj! {"thresholds" => shares(20)},
            _ => Json::map(Vec::new()),
        }
    }
}
