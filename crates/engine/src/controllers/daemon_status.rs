//! Where a DaemonSet's pods belong, and its counters.

use std::sync::Arc;

use podyard_model::pod::PodSpec;
use podyard_model::{
    Condition, Json, Labels, Name, NodeSpec, Order, Ref, SortedMap, Taint, Toleration, Workload,
    obj,
};

use crate::{Cluster, NodeId, Object, Pod, PodId, Quirk, Reason, World, fit};

/// What the controller makes of one node.
#[derive(Clone, Debug)]
pub enum DaemonFit {
    Fits,
    /// A NoSchedule taint: the node gets no new pod, and one that is there stays.
    Repelled(Reason),
    /// The node gets no pod, and one that is there is deleted.
    Excluded(Reason),
    /// The project's node selector excludes the node. With the quirk it counts as desired all the same.
    OutsideProject {
        selector: Labels,
        is_counted: bool,
    },
}

impl DaemonFit {
    pub fn is_desired(&self) -> bool {
        matches!(self, DaemonFit::Fits | DaemonFit::OutsideProject { is_counted: true, .. })
    }

    pub(super) fn keeps_pods(&self) -> bool {
        self.is_desired() || matches!(self, DaemonFit::Repelled(_))
    }

    pub fn explanation(&self) -> String {
        match self {
            DaemonFit::Fits => "The node should run a pod.".into(),
            DaemonFit::Repelled(reason) | DaemonFit::Excluded(reason) => reason.explanation(),
            DaemonFit::OutsideProject { selector, is_counted } => {
                let count =
                    if *is_counted { " It is counted as desired all the same." } else { "" };
                format!(
                    "The project only uses nodes with {selector}, so this one gets no pod.{count}"
                )
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct DaemonNode {
    pub node: NodeId,
    pub fit: DaemonFit,
    /// The pods that are bound or pinned to the node. The first is the one that the counters go by.
    pub pods: Vec<PodId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DaemonCounts {
    pub desired: i64,
    pub current: i64,
    pub ready: i64,
    pub available: i64,
    pub updated: i64,
    pub misscheduled: i64,
}

/// The tolerations that the controller gives every daemon.
pub(super) fn daemon_tolerations(spec: &Json) -> Vec<Json> {
    let pressures = [Condition::DiskPressure, Condition::MemoryPressure, Condition::PIDPressure]
        .map(Condition::taint_key);
    let network = spec["hostNetwork"].is_true().then(|| Condition::NetworkUnavailable.taint_key());
    let no_schedule = pressures
        .into_iter()
        .chain([Taint::UNSCHEDULABLE])
        .chain(network)
        .map(|key| (key, "NoSchedule"));
    let mut tolerations = spec["tolerations"].items().to_vec();
    for (key, effect) in [(Taint::NOT_READY, "NoExecute"), (Taint::UNREACHABLE, "NoExecute")]
        .into_iter()
        .chain(no_schedule)
    {
        let added = obj! {"key" => key, "operator" => "Exists", "effect" => effect};
        match tolerations.iter_mut().find(|own| {
            ["key", "operator", "effect"].iter().all(|field| own[*field] == added[*field])
        }) {
            Some(own) => *own = added,
            None => tolerations.push(added),
        }
    }
    tolerations
}

/// All that decides which nodes a DaemonSet wants.
#[derive(Clone, Debug)]
pub(super) struct DaemonRules {
    spec: Arc<PodSpec>,
    node_name: Option<Name>,
    project: Option<Labels>,
    counts_excluded: bool,
}

impl DaemonRules {
    pub fn fit(&self, node: &Arc<NodeSpec>) -> DaemonFit {
        let named_other =
            self.node_name.clone().filter(|name| *name != node.name).map(Reason::NodeName);
        let excluded = named_other
            .or_else(|| fit::node_rule(&self.spec, node))
            .or_else(|| fit::no_execute_taints(&self.spec, node));
        if let Some(reason) = excluded {
            return DaemonFit::Excluded(reason);
        }
        let repelled = fit::taints(&self.spec, node);
        match self.project.as_ref().filter(|selector| !selector.all_in(&node.labels)) {
            Some(selector) => DaemonFit::OutsideProject {
                selector: selector.clone(),
                is_counted: self.counts_excluded && repelled.is_none(),
            },
            None => repelled.map_or(DaemonFit::Fits, DaemonFit::Repelled),
        }
    }
}

impl Cluster {
    /// The node that a pod is bound to, or that its affinity pins it to.
    pub(super) fn daemon_node(&self, pod: &Pod) -> Option<NodeId> {
        pod.node.or_else(|| match &pod.spec().node_rule.affinity.as_ref()?.named_nodes()?[..] {
            [name] => self.node_id(name),
            _ => None,
        })
    }
}

/// Bound pods first, then the oldest.
pub(super) fn seniority(pod: &Pod) -> impl Ord + use<> {
    (pod.node.is_none(), pod.created, pod.id)
}

impl World {
    pub(super) fn daemon_rules(&self, owner: &Object, workload: &Workload) -> DaemonRules {
        let own = &workload.template.spec;
        let tolerations = daemon_tolerations(&own.json)
            .iter()
            .filter_map(|json| Toleration::parse(json).ok().flatten())
            .collect();
        DaemonRules {
            spec: Arc::new(PodSpec { tolerations, ..PodSpec::clone(own) }),
            node_name: own.json["nodeName"].some_name(),
            project: self.cluster.project_selector(&owner.id.key.namespace),
            counts_excluded: self.quirks.has(Quirk::DaemonSetCountsExcludedNodes),
        }
    }

    /// Every node as a DaemonSet's controller sees it.
    pub fn daemon_nodes(&self, id: &Ref) -> Vec<DaemonNode> {
        let cluster = &self.cluster;
        let Some(rules) =
            cluster.object(id).and_then(|owner| Some(self.daemon_rules(owner, owner.workload()?)))
        else {
            return Vec::new();
        };
        let mut pods: Vec<_> = cluster.resolve(cluster.family(id).all()).collect();
        pods.order_by_key(|pod| seniority(pod));
        let mut by_node: SortedMap<Option<NodeId>, Vec<PodId>> = SortedMap::new();
        pods.into_iter()
            .for_each(|pod| by_node.entry(cluster.daemon_node(pod)).or_default().push(pod.id));
        let nodes = cluster.nodes().map(|node| DaemonNode {
            node: node.id,
            fit: rules.fit(&node.spec),
            pods: by_node.remove(&Some(node.id)).unwrap_or_default(),
        });
        nodes.collect()
    }

    pub fn daemon_counts(&self, id: &Ref) -> DaemonCounts {
        let history = self
            .controllers
            .recall(id)
            .map(|memory| &memory.history)
            .filter(|history| !history.latest.is_empty());
        let mut counts = DaemonCounts::default();
        for DaemonNode { fit, pods, .. } in self.daemon_nodes(id) {
            counts.desired += i64::from(fit.is_desired());
            match self.cluster.resolve(&pods).next() {
                Some(pod) if fit.is_desired() => {
                    counts.current += 1;
                    counts.ready += i64::from(pod.is_ready());
                    counts.available += i64::from(pod.is_available);
                    counts.updated +=
                        i64::from(history.is_none_or(|history| history.is_updated(pod)));
                }
                Some(_) => counts.misscheduled += 1,
                None => {}
            }
        }
        counts
    }
}
