//! The one table of plugins: their order, extension points and default weights.

macro_rules! plugins {
    ($($plugin:ident $points:literal $weight:literal $summary:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Plugin { $($plugin),* }

        const TABLE: &[(Plugin, &str, &str, i64, &str)] =
            &[$((Plugin::$plugin, stringify!($plugin), $points, $weight, $summary)),*];
    };
}

plugins! {
    SchedulingGates "preEnqueue" 0 "Holds a pod back while it has scheduling gates.";
    PrioritySort "queueSort" 0 "Takes pods in order of priority.";
    NodeUnschedulable "filter" 0 "Keeps pods off cordoned nodes.";
    NodeName "filter" 0 "Keeps a pod to the node that it names.";
    TaintToleration "filter preScore score" 3 "Keeps pods off nodes whose taints they do not tolerate, and avoids PreferNoSchedule ones.";
    NodeAffinity "preFilter filter preScore score" 2 "Follows the pod's node selector and node affinity.";
    NodePorts "preFilter filter" 0 "Needs the pod's host ports to be free.";
    NodeResourcesFit "preFilter filter preScore score" 1 "Needs room for the pod's requests, and by default prefers emptier nodes.";
    VolumeRestrictions "preFilter filter" 0 "Keeps apart pods that cannot share a disk.";
    NodeVolumeLimits "preFilter filter" 0 "Keeps within the number of volumes that a node can attach.";
    VolumeBinding "preFilter filter reserve preBind preScore score" 1 "Needs the pod's volumes to be reachable from the node.";
    VolumeZone "preFilter filter" 0 "Keeps a pod in the zone of its volumes.";
    PodTopologySpread "preFilter filter preScore score" 2 "Spreads related pods over zones and nodes.";
    InterPodAffinity "preFilter filter preScore score" 2 "Draws pods together or keeps them apart, by their affinity terms.";
    DynamicResources "preEnqueue preFilter filter postFilter reserve preBind" 0 "Allocates devices. Only its part in the message is modelled.";
    DefaultPreemption "preEnqueue postFilter" 0 "Evicts pods of lower priority when no node has room.";
    NodeResourcesBalancedAllocation "preScore score" 1 "Prefers nodes where CPU and memory would be equally used.";
    ImageLocality "score" 1 "Prefers nodes that already have the pod's images.";
    DefaultBinder "bind" 0 "Binds the pod to the chosen node.";
    NodeResourcesMostAllocated "score" 1 "Prefers fuller nodes.";
    RequestedToCapacityRatio "score" 1 "Scores a node's use along a given curve.";
    NodeLabel "filter score" 1 "Needs or prefers nodes that have, or lack, certain labels.";
    ServiceAffinity "preFilter filter score" 1 "Keeps a Service's pods in one region, or spreads them over zones.";
    NodePreferAvoidPods "score" 10000 "Avoids nodes whose annotation names the pod's controller.";
}

impl Plugin {
    /// The plugins of the default profile, in its order.
    pub fn defaults() -> impl Iterator<Item = Plugin> {
        TABLE
            .iter()
            .map(|(plugin, ..)| *plugin)
            .take_while(|plugin| *plugin <= Plugin::DefaultBinder)
    }

    pub fn named(name: &str) -> Option<Plugin> {
        TABLE.iter().find(|(_, known, ..)| *known == name).map(|(plugin, ..)| *plugin)
    }

    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// Whether it has a part at an extension point such as `filter` or `score`.
    pub fn extends(self, point: &str) -> bool {
        TABLE[self as usize].2.split(' ').any(|own| own == point)
    }

    pub fn default_weight(self) -> i64 {
        TABLE[self as usize].3
    }

    pub fn summary(self) -> &'static str {
        TABLE[self as usize].4
    }
}
