//! What the autoscalers' kinds are made of, and the labels and annotations that they read.

mod behavior;
mod catalogue;
mod constraints;
mod flags;
mod load;
mod metric;

pub use behavior::{Behavior, Direction, Pace, PaceUnit, PolicyChoice};
pub use catalogue::{catalogue, is_instance_word, is_of_instance_type};
pub use constraints::{Conflict, Constraints, ValueSet};
pub use flags::{CommandLine, Expander, Flag, Settings};
pub use load::{LOAD, Load};
pub use metric::{Metric, Source, Target};

use crate::clock::MINUTE;
use crate::kinds::node;
use crate::{Json, Kind, Millis, Name, Parsed, Ref, yaml};

pub const DEFAULT_BOOT_TIME: Millis = MINUTE;

pub const GPU: &str = "nvidia.com/gpu";

/// On the nodes that a NodeGroup has made.
pub const NODE_GROUP: &str = "podyard/node-group";
pub const SAFE_TO_EVICT: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict";
pub const SAFE_VOLUMES: &str = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes";
pub const SCALE_DOWN_DISABLED: &str = "cluster-autoscaler.kubernetes.io/scale-down-disabled";
/// The ConfigMap of the priority expander.
pub const PRIORITIES: &str = "cluster-autoscaler-priority-expander";

/// The labels by which clouds tell a node's pool, and last what stands for one.
pub const POOL_LABELS: [&str; 14] = [
    "eks.amazonaws.com/nodegroup",
    "alpha.eksctl.io/nodegroup-name",
    "cloud.google.com/gke-nodepool",
    "kubernetes.azure.com/agentpool",
    "agentpool",
    "kops.k8s.io/instancegroup",
    "hypershift.openshift.io/nodePool",
    "doks.digitalocean.com/node-pool",
    "lke.linode.com/pool-id",
    "worker.gardener.cloud/pool",
    "nodepool",
    "node-pool",
    "pool",
    crate::INSTANCE_TYPE,
];

/// The taints of nodes that come and go. One has this until it is ready, so DaemonSets that
/// tolerate it come first.
pub const UNINITIALIZED: &str = "node.cloudprovider.kubernetes.io/uninitialized";
pub const DELETION_CANDIDATE: &str = "DeletionCandidateOfClusterAutoscaler";
pub const TO_BE_DELETED: &str = "ToBeDeletedByClusterAutoscaler";
pub const DISRUPTED: &str = "karpenter.sh/disrupted";

pub const NODE_POOL: &str = "karpenter.sh/nodepool";
pub const CAPACITY_TYPE: &str = "karpenter.sh/capacity-type";
pub const DO_NOT_DISRUPT: &str = "karpenter.sh/do-not-disrupt";

#[derive(Clone, Debug)]
pub struct ScaleTarget {
    pub kind: Name,
    pub name: Name,
    modelled_kind: Option<Kind>,
}

impl ScaleTarget {
    pub(crate) fn parse(json: &Json) -> Parsed<ScaleTarget> {
        let kind = json.required_name("kind")?;
        Ok(ScaleTarget { kind, name: json.required_name("name")?, modelled_kind: Kind::of(json) })
    }

    /// `None` for a kind that is not modelled.
    pub fn in_namespace(&self, namespace: &str) -> Option<Ref> {
        Some(Ref::new(self.modelled_kind?, namespace, &self.name))
    }
}

/// The reason of the object's condition of this type, if that is False.
pub(crate) fn false_condition(object: &Json, kind: &str) -> Option<Name> {
    let found = object["status"].condition(kind).filter(|it| it["status"].text() == "False")?;
    Some(found["reason"].name())
}

/// The Node that a machine of this template registers.
pub fn node_from(template: &Json, name: &str) -> Json {
    let mut json = template.clone();
    json.set("metadata.name", name);
    json.at_mut("metadata.labels").remove(crate::HOSTNAME);
    for stale in
        ["metadata.uid", "metadata.creationTimestamp", "status.conditions", "status.nodeInfo"]
    {
        json.set(stale, Json::Null);
    }
    node::set_defaults(&mut json);
    json
}

/// Reads the priority expander's text: for each priority, patterns of group names.
pub fn group_priorities(text: &str) -> Option<Vec<(u32, Vec<Name>)>> {
    let documents = yaml::documents(text).ok()?;
    let entries = documents.first()?.entries().iter().map(|(priority, patterns)| {
        let patterns = Some(patterns.names()).filter(|names| !names.is_empty());
        priority.parse().ok().zip(patterns)
    });
    entries.collect::<Option<Vec<_>>>().filter(|priorities| !priorities.is_empty())
}
