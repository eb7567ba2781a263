//! Troubles that stand now, read from the world. Nothing is stored: one that has passed is gone.
//!
//! Each kind has a file of its own, with its [`Rule`], its `Root`, its fixes and its tests. This
//! file is the registry.

mod autoscaler_at_limit;
mod autoscaler_blind;
mod blocked_drain;
mod chain;
mod cluster_disagrees;
mod create_refused;
mod cures;
mod daemonset_gap;
mod daemonset_skips_nodes;
mod descheduler_idle;
mod ended_by_kubelet;
mod eviction_loop;
mod finding;
mod flock;
mod hindered_drain;
mod node_loop;
mod objection;
mod piled_replicas;
mod pod_not_ready;
mod pod_on_cordoned_node;
mod pod_on_lost_node;
mod policy_edit;
mod pressure;
mod protected_pod_evicted;
mod retry_storm;
mod scale_down_blocked;
mod scale_up_refused;
mod scheduler_down;
mod scheduling_gated;
mod spread_broken;
mod stuck_deletion;
mod stuck_rollout;
#[cfg(test)]
mod tests;
mod unread_text;
mod unschedulable;
mod violation_not_evicted;
mod volume_wait;
mod workload_short;

use chain::Chain;
pub use chain::{Cause, Roots};
pub(crate) use finding::Rule;
pub use finding::{Alike, Finding, Severity, curable, findings, findings_and_remarks, grouped};
pub(crate) use node_loop::LOOP_WINDOW;

/// Makes [`FindingKind`] and [`AnyRoot`] from rows of `Kind in module`. The module must have a
/// `RULE` and a `Root`.
macro_rules! registry {
    ($($kind:ident in $module:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum FindingKind {
            $($kind,)*
        }

        impl FindingKind {
            pub const ALL: &[FindingKind] = &[$(FindingKind::$kind,)*];

            pub(crate) fn rule(self) -> &'static Rule {
                match self {
                    $(FindingKind::$kind => &$module::RULE,)*
                }
            }
        }

        /// The `Root` of any kind of finding, since one's causes may lead into another's.
        #[derive(Clone, Debug, PartialEq, Eq)]
        enum AnyRoot {
            $($kind($module::Root),)*
        }

        $(impl From<$module::Root> for AnyRoot {
            fn from(root: $module::Root) -> AnyRoot {
                AnyRoot::$kind(root)
            }
        })*
    };
}

// In the order that they are listed: what explains other findings comes before them.
registry! {
    ClusterDisagrees in cluster_disagrees,
    RetryStorm in retry_storm,
    ProtectedPodEvicted in protected_pod_evicted,
    EvictionLoop in eviction_loop,
    NodeLoop in node_loop,
    StuckDeletion in stuck_deletion,
    PodOnLostNode in pod_on_lost_node,
    BlockedDrain in blocked_drain,
    VolumeWait in volume_wait,
    SchedulerDown in scheduler_down,
    StuckRollout in stuck_rollout,
    CreateRefused in create_refused,
    DaemonSetGap in daemonset_gap,
    ScaleUpRefused in scale_up_refused,
    Unschedulable in unschedulable,
    EndedByKubelet in ended_by_kubelet,
    WorkloadShort in workload_short,
    PodOnCordonedNode in pod_on_cordoned_node,
    ViolationNotEvicted in violation_not_evicted,
    AutoscalerAtLimit in autoscaler_at_limit,
    AutoscalerBlind in autoscaler_blind,
    ScaleDownBlocked in scale_down_blocked,
    UnreadText in unread_text,
    DeschedulerIdle in descheduler_idle,
    SchedulingGated in scheduling_gated,
    PodNotReady in pod_not_ready,
    SpreadBroken in spread_broken,
    PiledReplicas in piled_replicas,
    DaemonSetSkipsNodes in daemonset_skips_nodes,
}
