//! The descheduler's policy, and OpenShift's settings for it.

use podyard_engine::descheduler::Strategy;
use podyard_model::{Json, obj};

use super::{Layout, OPENSHIFT_INTRO, object};
use crate::forms::path::Path;
use crate::forms::slot::*;
use crate::forms::switches::{arguments_of, switch_of};

pub fn policy() -> Layout {
    let mut profile = vec![text("name", "Name").example("default")];
    profile.extend(Strategy::all().map(strategy_switch));
    profile.push(group("Who may be evicted", below(arguments_of("DefaultEvictor"), evictor())));
    Layout {
        intro: "A change restarts the descheduler, so its next round is a whole interval away.",
        slots: vec![list("profiles", "Profiles", List::of("profile", profile)), limits()],
        blueprint: obj! {"profiles" => vec![obj! {"name" => "default"}]},
    }
}

/// The fields of a policy that has `strategies` in place of profiles.
pub fn old_policy() -> Vec<Slot> {
    let mut slots = Vec::new();
    for strategy in Strategy::all() {
        let enabled = Path::from("strategies").key(strategy.name()).key("enabled");
        slots.push(toggle(enabled, strategy.name()).help(strategy.summary()));
    }
    slots.extend([
        toggle("evictLocalStoragePods", "Evict pods with local storage"),
        toggle("evictSystemCriticalPods", "Evict system-critical pods"),
        toggle("ignorePvcPods", "Spare pods with claims"),
        limits(),
    ]);
    slots
}

fn strategy_switch(strategy: Strategy) -> Slot {
    let name = strategy.name();
    let behind_it = Switch {
        fields: arguments(strategy),
        starter: strategy.starter_args(),
        stored_at: Some(arguments_of(name)),
    };
    switch(switch_of(name), name, behind_it).help(strategy.summary())
}

fn arguments(strategy: Strategy) -> Vec<Slot> {
    match strategy {
        Strategy::NodeAffinity => vec![words("nodeAffinityType", "Kinds of affinity").help(
            "requiredDuringSchedulingIgnoredDuringExecution, \
             preferredDuringSchedulingIgnoredDuringExecution, or both.",
        )],
        Strategy::NodeTaints => vec![
            toggle("includePreferNoSchedule", "PreferNoSchedule taints too"),
            words("excludedTaints", "Ignore the taints").example("dedicated=infra"),
        ],
        Strategy::PodAntiAffinity => Vec::new(),
        Strategy::TooManyRestarts => vec![integer("podRestartThreshold", "Restarts")],
        Strategy::PodLifeTime => vec![
            integer("maxPodLifeTimeSeconds", "Oldest, in seconds"),
            words("states", "Only in the states").example("Pending"),
        ],
        Strategy::FailedPods => vec![
            words("reasons", "Only the reasons").example("NodeAffinity"),
            integer("minPodLifetimeSeconds", "Least age, in seconds").example("3600"),
        ],
        Strategy::TopologySpread => {
            vec![words("constraints", "Constraints").example("DoNotSchedule, ScheduleAnyway")]
        }
        Strategy::Duplicates => {
            vec![words("excludeOwnerKinds", "Ignore the owners").example("ReplicaSet")]
        }
        Strategy::LowNodeUtilization => [underused(), overused()].concat(),
        Strategy::HighNodeUtilization => underused(),
    }
}

fn underused() -> Vec<Slot> {
    vec![
        integer("thresholds.cpu", "Underused: CPU % under"),
        integer("thresholds.memory", "and memory % under"),
        integer("thresholds.pods", "and pods % under"),
    ]
}

fn overused() -> Vec<Slot> {
    vec![
        integer("targetThresholds.cpu", "Overused: CPU % over"),
        integer("targetThresholds.memory", "or memory % over"),
        integer("targetThresholds.pods", "or pods % over"),
        toggle("useDeviationThresholds", "As distances from the average"),
    ]
}

fn evictor() -> Vec<Slot> {
    vec![
        toggle("nodeFit", "Only pods that fit on another node"),
        words("podProtections.defaultDisabled", "Protections to lift")
            .example("PodsWithLocalStorage")
            .help("PodsWithLocalStorage, DaemonSetPods, SystemCriticalPods, FailedBarePods"),
        words("podProtections.extraEnabled", "Protections to add")
            .example("PodsWithPVC")
            .help("PodsWithPVC, PodsWithoutPDB, PodsWithResourceClaims"),
        integer("priorityThreshold.value", "Below the priority").example("2000000000"),
        integer("minReplicas", "Fewest replicas").example("none"),
        text("minPodAge", "Least age").example("5m"),
        labels("labelSelector.matchLabels", "Only pods with", Suggestions::PodLabels)
            .example("app=web"),
    ]
}

fn limits() -> Slot {
    let limits = vec![
        integer("maxNoOfPodsToEvictTotal", "In all").example("none"),
        integer("maxNoOfPodsToEvictPerNode", "For each node").example("none"),
        integer("maxNoOfPodsToEvictPerNamespace", "For each namespace").example("none"),
        suggest("nodeSelector", "Only nodes with", Suggestions::NodeLabels),
    ];
    group("Limits of a round", limits)
}

pub fn openshift() -> Layout {
    let strategy = vec![text("name", "Name").example("RemovePodsViolatingNodeAffinity")];
    let strategies = List::of("strategy", strategy);
    let slots = vec![
        choice("spec.mode", "Mode", &[DEFAULT, "Predictive", "Automatic"])
            .help("Predictive, the default, is a dry run. Only Automatic evicts."),
        integer("spec.deschedulingIntervalSeconds", "Seconds between rounds").example("3600"),
        words("spec.profiles", "Profiles").example("AffinityAndTaints").help(
            "AffinityAndTaints, TopologyAndDuplicates, SoftTopologyAndDuplicates, \
             LifecycleAndUtilization, LongLifecycle, CompactAndScale, EvictPodsWithLocalStorage, \
             EvictPodsWithPVC",
        ),
        list("spec.strategies", "Strategies, as before OpenShift 4.7", strategies),
    ];
    let spec = obj! {
        "mode" => "Automatic",
        "deschedulingIntervalSeconds" => 60,
        "profiles" => Json::list(["AffinityAndTaints"]),
    };
    Layout { intro: OPENSHIFT_INTRO, slots, blueprint: object("cluster", spec) }
}
