//! The scheduler's three kinds of configuration.

use podyard_engine::scheduler::Plugin;
use podyard_model::pod::DEFAULT_SCHEDULER;
use podyard_model::{Json, obj};

use super::placement::{node_affinity, spread_constraints};
use super::{Layout, OPENSHIFT_INTRO, object};
use crate::forms::packing;
use crate::forms::slot::*;
use crate::forms::switches::{self, arguments_of, switch_of};

pub fn configuration() -> Layout {
    let profiles = List::of("profile", profile()).starting_from(switches::of_new_profile());
    let backoff = vec![
        integer("podInitialBackoffSeconds", "First, in seconds").example("1"),
        integer("podMaxBackoffSeconds", "Longest").example("10"),
    ];
    Layout {
        intro: "A plugin that is off neither filters nor scores. A weight of 0 stops only its \
                score.",
        slots: vec![list("profiles", "Profiles", profiles), group("Backoff", backoff)],
        blueprint: obj! {"profiles" => vec![obj! {"schedulerName" => DEFAULT_SCHEDULER}]},
    }
}

fn profile() -> Vec<Slot> {
    let ways = &[DEFAULT, "LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"];
    let mut slots = vec![
        text("schedulerName", "Name").example(DEFAULT_SCHEDULER),
        choice(packing::scoring_type(), "Scoring by resources", ways).help(
            "LeastAllocated, the default, prefers empty nodes, and MostAllocated full ones. \
                   The default spread outweighs it: to pack one workload's pods, switch on Pack \
                   pods in the Scheduler's settings.",
        ),
    ];
    slots.extend(switches::plugins().map(plugin_switch));
    slots.push(group("Arguments of the plugins", arguments()));
    slots
}

fn plugin_switch(plugin: Plugin) -> Slot {
    let mut fields = Vec::new();
    if plugin.extends("score") {
        let usual = plugin.default_weight().to_string();
        fields.push(integer("weight", "Score weight").example(&usual));
    }
    switch(switch_of(plugin.name()), plugin.name(), Switch::of(fields)).help(plugin.summary())
}

fn arguments() -> Vec<Slot> {
    let fit = arguments_of(Plugin::NodeResourcesFit.name());
    let affinity = arguments_of(Plugin::InterPodAffinity.name());
    let preemption = arguments_of(Plugin::DefaultPreemption.name());
    let balance = arguments_of(Plugin::NodeResourcesBalancedAllocation.name());
    let spread = arguments_of(Plugin::PodTopologySpread.name());
    let added_affinity = arguments_of(Plugin::NodeAffinity.name()).key("addedAffinity");
    let default_spread = vec![
        choice("defaultingType", "Defaults", &[DEFAULT, "System", "List"]),
        list("defaultConstraints", "Constraints, with List", spread_constraints(Vec::new())),
    ];
    vec![
        integer("percentageOfNodesToScore", "Percent of nodes to score")
            .example("adaptive")
            .help("It matters above 100 nodes."),
        resource_weights().below(fit.key("scoringStrategy")),
        curve().below(fit.then("scoringStrategy.requestedToCapacityRatio")),
        words(fit.key("ignoredResources"), "Extended resources to ignore")
            .example("example.com/dongle"),
        integer("hardPodAffinityWeight", "Pull of others' required pod affinity")
            .example("1")
            .below(&affinity),
        toggle("ignorePreferredTermsOfExistingPods", "Ignore the preferences of other pods")
            .below(&affinity),
        integer("minCandidateNodesPercentage", "Percent of nodes that preemption tries")
            .example("10")
            .below(&preemption),
        integer("minCandidateNodesAbsolute", "Fewest nodes that preemption tries")
            .example("100")
            .below(&preemption),
        group("Resources to balance", vec![resource_weights().below(balance)]),
        group("Spread for pods that have none", below(spread, default_spread)),
        group("Node affinity for every pod", below(added_affinity, node_affinity())),
    ]
}

fn resource_weights() -> Slot {
    let resource = vec![
        suggest("name", "Resource", Suggestions::Fixed(&["cpu", "memory", "nvidia.com/gpu"])),
        integer("weight", "Weight").example("1"),
    ];
    let resources = List::of("resource", resource).starting_from(obj! {"weight" => 1});
    list("resources", "Resources and their weights", resources)
}

fn curve() -> Slot {
    let point = vec![
        integer("utilization", "Percent used").example("0 to 100"),
        integer("score", "Score").example("0 to 10"),
    ];
    list("shape", "Curve of RequestedToCapacityRatio", List::of("point", point))
}

pub fn policy() -> Layout {
    Layout {
        intro: "The scheduler's configuration before Kubernetes 1.23. A list that was never \
                filled in means the defaults.",
        slots: vec![predicates(), priorities()],
        blueprint: obj! {
            "predicates" => vec![obj! {"name" => "GeneralPredicates"}],
            "priorities" => vec![obj! {"name" => "LeastRequestedPriority", "weight" => 1}],
        },
    }
}

fn predicates() -> Slot {
    let names = Suggestions::Fixed(&[
        "GeneralPredicates",
        "PodFitsPorts",
        "PodFitsResources",
        "MatchNodeSelector",
        "HostName",
        "NoDiskConflict",
        "MatchInterPodAffinity",
        "EvenPodsSpread",
        "CheckVolumeBinding",
        "NoVolumeZoneConflict",
        "MaxCSIVolumeCountPred",
    ]);
    let custom = vec![
        words("serviceAffinity.labels", "Keep a Service within one").example("region"),
        words("labelsPresence.labels", "Or check the node labels").example("retiring"),
        toggle("labelsPresence.presence", "They must be there, rather than absent"),
    ];
    let predicate =
        vec![suggest("name", "Name", names), group("Custom rule", below("argument", custom))];
    list("predicates", "Predicates", List::of("predicate", predicate).kind(ListKind::Roster))
        .help("A node must pass them all. Cordons and taints are always checked.")
}

fn priorities() -> Slot {
    let names = Suggestions::Fixed(&[
        "LeastRequestedPriority",
        "MostRequestedPriority",
        "BalancedResourceAllocation",
        "SelectorSpreadPriority",
        "ServiceSpreadingPriority",
        "InterPodAffinityPriority",
        "NodeAffinityPriority",
        "TaintTolerationPriority",
        "ImageLocalityPriority",
    ]);
    let keys = Suggestions::NodeLabelKeys;
    let custom = vec![
        suggest("serviceAntiAffinity.label", "Spread a Service over", keys),
        suggest("labelPreference.label", "Or prefer by the node label", keys),
        toggle("labelPreference.presence", "Prefer it there, rather than absent"),
        curve().below("requestedToCapacityRatioArguments"),
    ];
    let priority = vec![
        suggest("name", "Name", names),
        integer("weight", "Weight").example("1"),
        group("Custom rule", below("argument", custom)),
    ];
    let priorities =
        List::of("priority", priority).kind(ListKind::Roster).starting_from(obj! {"weight" => 1});
    list("priorities", "Priorities", priorities).help("They score the nodes that pass.")
}

pub fn openshift() -> Layout {
    let profiles = &[DEFAULT, "LowNodeUtilization", "HighNodeUtilization", "NoScoring"];
    let slots = vec![
        choice("spec.profile", "Profile", profiles).help(
            "LowNodeUtilization spreads pods, and HighNodeUtilization prefers full nodes. A \
                   profile takes the place of any plugin switches, weights or Policy.",
        ),
        suggest("spec.defaultNodeSelector", "Default node selector", Suggestions::NodeLabels)
            .help("For the projects that have none of their own."),
    ];
    Layout { intro: OPENSHIFT_INTRO, slots, blueprint: object("cluster", Json::Null) }
}
