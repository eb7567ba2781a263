//! The registry of plugins. Each has one file, with a [`Definition`] that says all that it does.

// What several plugins share.
pub(super) mod allocation;
mod definition;
mod filter;
mod score;

mod default_binder;
mod default_preemption;
pub(super) mod dynamic_resources;
mod image_locality;
pub(super) mod inter_pod_affinity;
mod node_affinity;
mod node_declared_features;
mod node_label;
mod node_name;
mod node_ports;
mod node_prefer_avoid_pods;
mod node_resources_balanced_allocation;
mod node_resources_fit;
mod node_resources_most_allocated;
mod node_unschedulable;
pub(super) mod node_volume_limits;
pub(super) mod pod_topology_spread;
pub(super) mod priority_sort;
mod requested_to_capacity_ratio;
pub(super) mod scheduling_gates;
mod service_affinity;
mod taint_toleration;
pub(super) mod volume_binding;
mod volume_restrictions;
mod volume_zone;

pub use definition::Point;
use definition::{Arguments, Definition, Scoring};
pub(super) use definition::{Filtering, Relief};
pub(super) use filter::Filter;
use filter::{Prepared, per_node};
use podyard_model::{Feature, Release};
pub(super) use score::Scored;
use score::{MAX_SCORE, fill, normalize};

use super::attempt::Attempt;
use super::retry::{self, Change, Event, Parked};
use super::topology::Topology;

/// Makes the enum and the table of definitions from one list, so that they cannot differ.
macro_rules! registry {
    ($($plugin:ident => $module:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Plugin { $($plugin),* }

        const PLUGINS: &[Plugin] = &[$(Plugin::$plugin),*];
        static DEFINITIONS: &[Definition] = &[$($module::DEFINITION.checked()),*];
    };
}

// The default profile runs its plugins in this order.
registry! {
    SchedulingGates => scheduling_gates,
    PrioritySort => priority_sort,
    NodeUnschedulable => node_unschedulable,
    NodeName => node_name,
    TaintToleration => taint_toleration,
    NodeAffinity => node_affinity,
    NodePorts => node_ports,
    NodeResourcesFit => node_resources_fit,
    VolumeRestrictions => volume_restrictions,
    NodeVolumeLimits => node_volume_limits,
    VolumeBinding => volume_binding,
    VolumeZone => volume_zone,
    PodTopologySpread => pod_topology_spread,
    InterPodAffinity => inter_pod_affinity,
    DynamicResources => dynamic_resources,
    DefaultPreemption => default_preemption,
    NodeResourcesBalancedAllocation => node_resources_balanced_allocation,
    ImageLocality => image_locality,
    DefaultBinder => default_binder,
    NodeDeclaredFeatures => node_declared_features,
    NodeResourcesMostAllocated => node_resources_most_allocated,
    RequestedToCapacityRatio => requested_to_capacity_ratio,
    NodeLabel => node_label,
    ServiceAffinity => service_affinity,
    NodePreferAvoidPods => node_prefer_avoid_pods,
}

/// One profile's arguments, for each plugin that has any.
#[derive(Clone, Debug, Default)]
pub(super) struct Args {
    pub default_preemption: default_preemption::Args,
    pub inter_pod_affinity: inter_pod_affinity::Args,
    pub node_affinity: node_affinity::Args,
    pub node_label: node_label::Args,
    pub node_resources_balanced_allocation: node_resources_balanced_allocation::Args,
    pub node_resources_fit: node_resources_fit::Args,
    pub node_resources_most_allocated: node_resources_most_allocated::Args,
    pub node_volume_limits: node_volume_limits::Args,
    pub pod_topology_spread: pod_topology_spread::Args,
    pub requested_to_capacity_ratio: requested_to_capacity_ratio::Args,
    pub service_affinity: service_affinity::Args,
}

impl Plugin {
    pub(super) fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize]
    }

    pub fn all() -> impl Iterator<Item = Plugin> {
        PLUGINS.iter().copied()
    }

    /// The plugins of the default profile, in its order.
    pub fn defaults() -> impl Iterator<Item = Plugin> {
        Plugin::all().filter(|plugin| plugin.definition().is_default)
    }

    /// A profile may list a plugin that its release lacks, and that one does nothing.
    pub fn is_in(self, release: Release) -> bool {
        match self {
            Plugin::DynamicResources => release.has(Feature::DynamicResourcesPlugin),
            Plugin::NodeDeclaredFeatures => release.has(Feature::NodeDeclaredFeatures),
            _ => true,
        }
    }

    pub fn named(name: &str) -> Option<Plugin> {
        Plugin::all().find(|plugin| plugin.name() == name)
    }

    pub fn name(self) -> &'static str {
        self.definition().name
    }

    pub fn summary(self) -> &'static str {
        self.definition().summary
    }

    pub fn has_part_at(self, point: Point) -> bool {
        self.definition().has_part_at(point)
    }

    /// The same for a point's name in a configuration, such as `filter` or `score`.
    pub fn extends(self, point: &str) -> bool {
        Point::named(point).is_some_and(|point| self.has_part_at(point))
    }

    /// 0 for a plugin that does not score.
    pub fn default_weight(self) -> i64 {
        self.definition().score.as_ref().map_or(0, |scoring| scoring.default_weight)
    }
}
