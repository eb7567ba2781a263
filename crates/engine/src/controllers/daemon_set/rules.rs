//! Where a DaemonSet's pods belong.

use std::sync::Arc;

use podyard_model::pod::PodSpec;
use podyard_model::{
    Condition, Feature, Json, Kind, Labels, Name, NodeSpec, Order, Ref, SortedMap, Taint,
    Toleration, Workload, obj,
};

use crate::store::Store;
use crate::{NodeId, Object, Pod, PodId, Reason, fit};

/// What the controller makes of one node.
#[derive(Clone, Debug)]
pub enum DaemonFit {
    Fits,
    /// A NoSchedule taint: the node gets no new pod, and one that is there stays.
    Repelled(Reason),
    /// The node gets no pod, and one that is there is deleted.
    Excluded(Reason),
    /// The project's node selector excludes the node. With the quirk it counts as desired all the
    /// same.
    OutsideProject {
        selector: Labels,
        is_counted: bool,
    },
}

impl DaemonFit {
    pub fn is_desired(&self) -> bool {
        matches!(self, DaemonFit::Fits | DaemonFit::OutsideProject { is_counted: true, .. })
    }
}

#[derive(Clone, Debug)]
pub struct DaemonNode {
    pub node: NodeId,
    pub fit: DaemonFit,
    /// The pods that are bound or pinned to the node. The counters go by the first.
    pub pods: Vec<PodId>,
}

/// Every node as a DaemonSet's controller sees it.
pub(crate) fn daemon_nodes(id: &Ref, store: &Store) -> Vec<DaemonNode> {
    let cluster = store.cluster();
    let Some(workload) = cluster.object(id).and_then(|owner| owner.workload()) else {
        return Vec::new();
    };
    let rules = Rules::new(&id.key.namespace, workload, store);
    let mut pods: Vec<_> = cluster.pods_of(id).filter(|pod| !pod.is_only_a_record()).collect();
    pods.order_by_key(|pod| seniority(pod));
    let mut by_node: SortedMap<Option<NodeId>, Vec<PodId>> = SortedMap::new();
    for pod in pods {
        by_node.entry(cluster.intended_node(pod)).or_default().push(pod.id);
    }
    let nodes = cluster.nodes().map(|node| DaemonNode {
        node: node.id,
        fit: rules.fit(&node.spec),
        pods: by_node.remove(&Some(node.id)).unwrap_or_default(),
    });
    nodes.collect()
}

/// Bound pods first, then the oldest.
pub(super) fn seniority(pod: &Pod) -> impl Ord + use<> {
    (pod.node.is_none(), pod.created, pod.id)
}

/// A template's own tolerations, with those that the controller gives every daemon.
pub(super) fn daemon_tolerations(spec: &PodSpec) -> Vec<Json> {
    let mut tolerations = spec.json["tolerations"].items().to_vec();
    let mut tolerate = |key: &str, effect: &str| {
        let added = obj! {"key" => key, "operator" => "Exists", "effect" => effect};
        let is_same = |own: &Json| {
            own["key"] == added["key"]
                && own["operator"] == added["operator"]
                && own["effect"] == added["effect"]
        };
        match tolerations.iter().position(is_same) {
            Some(position) => tolerations[position] = added,
            None => tolerations.push(added),
        }
    };
    tolerate(Taint::NOT_READY, "NoExecute");
    tolerate(Taint::UNREACHABLE, "NoExecute");
    tolerate(Condition::DiskPressure.taint_key(), "NoSchedule");
    tolerate(Condition::MemoryPressure.taint_key(), "NoSchedule");
    tolerate(Condition::PIDPressure.taint_key(), "NoSchedule");
    tolerate(Taint::UNSCHEDULABLE, "NoSchedule");
    if spec.on_host_network {
        tolerate(Condition::NetworkUnavailable.taint_key(), "NoSchedule");
    }
    tolerations
}

/// All that decides which nodes a DaemonSet wants.
#[derive(Clone, Debug)]
pub(super) struct Rules {
    spec: Arc<PodSpec>,
    node_name: Option<Name>,
    project: Option<Labels>,
    counts_excluded: bool,
}

impl Rules {
    pub fn new(namespace: &str, workload: &Workload, store: &Store) -> Rules {
        let mut spec = PodSpec::clone(&workload.template.spec);
        let written = daemon_tolerations(&spec);
        spec.tolerations =
            written.iter().filter_map(|json| Toleration::parse(json).ok()?).collect();
        Rules {
            node_name: spec.node_name(),
            spec: Arc::new(spec),
            project: store.cluster().project_selector(namespace),
            counts_excluded: store.release().has(Feature::DaemonSetCountsExcludedNodes),
        }
    }

    pub fn fit(&self, node: &Arc<NodeSpec>) -> DaemonFit {
        if let Some(reason) = self.exclusion(node) {
            return DaemonFit::Excluded(reason);
        }
        let repelled = fit::taints(&self.spec, node);
        if let Some(selector) = &self.project
            && !selector.all_in(&node.labels)
        {
            let is_counted = self.counts_excluded && repelled.is_none();
            return DaemonFit::OutsideProject { selector: selector.clone(), is_counted };
        }
        repelled.map_or(DaemonFit::Fits, DaemonFit::Repelled)
    }

    fn exclusion(&self, node: &Arc<NodeSpec>) -> Option<Reason> {
        if let Some(name) = &self.node_name
            && *name != node.name
        {
            return Some(Reason::NodeName(name.clone()));
        }
        fit::node_rule(&self.spec, node).or_else(|| fit::no_execute_taints(&self.spec, node))
    }
}

/// A DaemonSet, as an autoscaler counts it for a node that is not there yet.
#[derive(Clone, Debug)]
pub(crate) struct Daemon {
    /// Like those that it makes. It is not stored.
    pub pod: Arc<Pod>,
    rules: Rules,
}

impl Daemon {
    pub fn all(store: &Store) -> Vec<Daemon> {
        store.cluster().objects(Kind::DaemonSet).filter_map(|set| Daemon::of(set, store)).collect()
    }

    fn of(set: &Object, store: &Store) -> Option<Daemon> {
        let workload = set.workload()?;
        let key = &set.id.key;
        let admitted = store.admit_template(&set.id, key, None, set.template_json());
        let template = admitted.unwrap_or_else(|_| workload.template.clone());
        let mut pod = Pod::new(PodId(0), key.clone(), template, store.now());
        pod.owner = Some(set.id.clone());
        Some(Daemon { pod: Arc::new(pod), rules: Rules::new(&key.namespace, workload, store) })
    }

    pub fn runs_on(&self, node: &Arc<NodeSpec>) -> bool {
        matches!(self.rules.fit(node), DaemonFit::Fits)
    }
}
