//! What the node autoscalers make of a pod or a node, as values.

use std::sync::Arc;

use podyard_model::{Json, Key, Millis, Name, NodeSpec, Quantities, Ref, Resources};

use super::{Arrival, PoolRefusal};
use crate::scheduler::Failure;
use crate::{NodeId, Pod};

/// A node group or a NodePool, with its nodes.
#[derive(Clone, Debug)]
pub struct Fleet {
    /// The object that has its bounds.
    pub id: Ref,
    pub bounds: Bounds,
    pub nodes: Vec<NodeId>,
    /// Those that were ordered and have not registered.
    pub unregistered: usize,
}

#[derive(Clone, Debug)]
pub enum Bounds {
    Nodes { min: usize, max: usize },
    Limits { limits: Quantities, used: Resources },
}

impl Fleet {
    pub fn size(&self) -> usize {
        self.nodes.len() + self.unregistered
    }
}

/// Whether a node will come for a pod.
#[derive(Clone, Debug)]
pub enum Prospect {
    Coming(Box<Arrival>),
    Ignored(Indifference),
    /// What each group and pool would do for it now.
    Weighed(Vec<(Ref, Growth)>),
}

/// Why no group is even asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Indifference {
    Daemon,
    Preempting,
    /// No scheduler has called it unschedulable.
    Untried,
    Expendable {
        cutoff: i64,
    },
    Young {
        until: Millis,
    },
    /// The autoscaler's Deployment has no replicas.
    Stopped(Ref),
    Unhealthy {
        unready: usize,
    },
}

#[derive(Clone, Debug)]
pub enum Growth {
    Would,
    Misfit {
        failure: Failure,
        blueprint: Arc<Blueprint>,
    },
    /// `would_fit` says whether a higher bound would help.
    AtMaximum {
        max: usize,
        would_fit: bool,
    },
    AtNodeLimit {
        limit: usize,
    },
    AtResourceLimit {
        resources: Vec<&'static str>,
    },
    /// It has no node, and does not say how large one would be.
    SizeUnknown,
    ZoneIsDown(Name),
    Refused(PoolRefusal),
}

/// What the Cluster Autoscaler takes a group's next node to be.
#[derive(Clone, Debug)]
pub struct Blueprint {
    pub(super) json: Json,
    pub node: Arc<NodeSpec>,
    pub(super) capacity: Resources,
    /// The pods that it would start with.
    pub residents: Vec<Arc<Pod>>,
    /// Of one of the group's nodes. Otherwise it is the group's template.
    pub is_copy: bool,
}

/// Why a node is being removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Empty,
    Underutilized,
    Expired,
    /// A client deleted it.
    Deleted,
}

/// Why a node is still there.
#[derive(Clone, Debug, PartialEq)]
pub enum Stay {
    Booting {
        until: Millis,
    },
    /// The autoscaler has not looked at it yet.
    Unseen,
    Leaving {
        cause: Cause,
        held_by: Option<(Key, Hindrance)>,
    },
    /// It could go, once a timer has run out. Without `until`, it waits for its turn.
    Waiting {
        on: Wait,
        until: Option<Millis>,
    },
    /// `recheck` is when the verdict is renewed, if the cluster has changed since.
    Pod {
        pod: Key,
        hindrance: Hindrance,
        recheck: Option<Millis>,
    },
    /// Its pods request more than the threshold's part of a resource.
    Busy {
        resource: &'static str,
        share: f64,
        threshold: f64,
    },
    /// It has this annotation.
    Annotated(&'static str),
    AtMinimum {
        min: usize,
    },
    AtResourceMinimum {
        resource: &'static str,
    },
    /// Scale-down or consolidation is turned off.
    TurnedOff,
    /// The story has paused it.
    Paused,
    Unhealthy,
    /// Its pool removes only empty nodes, and it has this pod.
    NotEmpty {
        pod: Key,
    },
    /// Its pool's disruption budget allows none.
    PoolBudget,
    NoCheaperNode,
    /// Its pods would need so many new nodes.
    NeedsNodes(usize),
    SpotToSpot,
    UnknownType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    Unneeded,
    Unready,
    AfterAdd,
    AfterDelete,
    AfterFailure,
    /// Other nodes are being removed.
    Turn,
    ConsolidateAfter,
    /// A pending pod was just meant for it.
    Nomination,
    /// Karpenter looks a second time before it acts.
    Validation,
    /// New nodes are on their way.
    Arrivals,
}

/// How a pod keeps its node.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hindrance {
    /// It fits no other node.
    NoPlace,
    Unowned,
    /// Its owner is of a kind that the autoscaler does not know.
    CustomOwner,
    OwnerGone,
    FewReplicas {
        least: i64,
    },
    /// It is in kube-system, and has no budget.
    System {
        until: Millis,
    },
    NotSafeToEvict,
    /// It may go only by ending.
    OnCompletion,
    LocalStorage {
        volume: Name,
    },
    Budget(Name),
    SeveralBudgets,
    DoNotDisrupt {
        until: Option<Millis>,
    },
    Vetoed,
    /// It was evicted, and has not stopped yet.
    Stopping,
}

impl Hindrance {
    /// When it ends by itself.
    pub fn ends(&self) -> Option<Millis> {
        match self {
            Hindrance::System { until } => Some(*until),
            Hindrance::DoNotDisrupt { until } => *until,
            _ => None,
        }
    }
}
