//! What a group's next node would be like: a copy of one that it has or had, or else its template.

use std::sync::Arc;

use podyard_model::autoscaling::{DELETION_CANDIDATE, TO_BE_DELETED, node_from};
use podyard_model::clock::MINUTE;
use podyard_model::pod::Template;
use podyard_model::{Json, Key, Millis, NodeSpec, Ref, SortedMap, obj};

use super::group::{self, Group};
use super::hindrances::goes_with_node;
use super::survey::Survey;
use crate::autoscalers::Blueprint;
use crate::autoscalers::nodes::{capacity_of, has_taint};
use crate::controllers::Daemon;
use crate::store::Store;
use crate::{Node, Pod, PodId};

/// A node serves as a sample once it has been up for this long.
const SAMPLE_AGE: Millis = MINUTE;
/// The cloud providers put a kube-proxy of this size on a template.
const KUBE_PROXY_CPU: &str = "100m";
/// Taints that start so tell a node's state, and a new node would not have them.
const STATE_TAINTS: [&str; 5] = [
    "node.kubernetes.io/",
    "node.cloudprovider.kubernetes.io/",
    DELETION_CANDIDATE,
    TO_BE_DELETED,
    "status-taint.cluster-autoscaler.kubernetes.io/",
];

#[derive(Clone, Debug, Default)]
pub(super) struct Blueprints {
    /// By the group's source. A sample outlives its node.
    samples: SortedMap<Ref, Sample>,
    /// When each template was changed. Older nodes are no sample of it.
    revised: SortedMap<Ref, Millis>,
}

#[derive(Clone, Debug)]
struct Sample {
    json: Json,
    residents: Vec<Arc<Pod>>,
}

impl Blueprints {
    pub fn forget(&mut self, source: &Ref, now: Millis) {
        self.samples.remove(source);
        self.revised.insert(source.clone(), now);
    }

    pub fn take_samples(&mut self, groups: &[Arc<Group>], store: &Store) {
        let cluster = store.cluster();
        for (group, members) in groups.iter().zip(group::members(groups, cluster)) {
            let mut nodes = members.into_iter().map(|id| cluster.node(id));
            if let Some(sample) = nodes.find_map(|node| self.sample(group, node, store)) {
                self.samples.insert(group.source.clone(), sample);
            }
        }
    }

    fn sample(&self, group: &Group, node: &Node, store: &Store) -> Option<Sample> {
        let cluster = store.cluster();
        let object = cluster.node_object(node)?;
        let is_settled = object.created <= 0 || object.created + SAMPLE_AGE < store.now();
        let is_current = self.revised.get(&group.source).is_none_or(|at| object.created > *at);
        let is_open =
            node.spec.is_ready() && !node.spec.unschedulable && !has_taint(node, TO_BE_DELETED);
        if !(is_settled && is_current && is_open) {
            return None;
        }
        let residents =
            cluster.resolve(&node.pods).filter(|pod| goes_with_node(pod) && !pod.is_terminating());
        Some(Sample { json: object.json.clone(), residents: residents.cloned().collect() })
    }

    /// When a group that goes by its template gets a sample.
    pub fn next_sample(&self, survey: &Survey, store: &Store) -> Option<Millis> {
        let cluster = store.cluster();
        let groups = survey.groups.iter().zip(&survey.members);
        let unsampled = groups.filter(|(group, _)| !self.samples.contains_key(&group.source));
        let nodes = unsampled
            .flat_map(|(_, members)| members)
            .filter_map(|id| cluster.node_object(cluster.node(*id)));
        nodes.map(|node| node.created + SAMPLE_AGE).filter(|at| *at >= store.now()).min()
    }

    /// `None` where the group has had no node and states no size.
    pub fn of(&self, group: &Group, daemons: &[Daemon]) -> Option<Blueprint> {
        let sample = self.samples.get(&group.source);
        let template = match sample {
            Some(sample) => as_template(&sample.json),
            None if group.states_size => group.template.clone(),
            None => return None,
        };
        let json = node_from(&template, &format!("new-{}", group.source.key.name));
        let node = Arc::new(NodeSpec::parse(&json).ok()?);
        let fitting =
            daemons.iter().filter(|daemon| daemon.runs_on(&node)).map(|daemon| daemon.pod.clone());
        let residents = match sample {
            Some(sample) => with_critical(&sample.residents, fitting),
            None => fitting.chain(kube_proxy()).collect(),
        };
        Some(Blueprint {
            capacity: capacity_of(&json),
            json,
            node,
            residents,
            is_copy: sample.is_some(),
        })
    }
}

/// Of the DaemonSets that a sample lacks, only those count that would push their way in.
fn with_critical(residents: &[Arc<Pod>], daemons: impl Iterator<Item = Arc<Pod>>) -> Vec<Arc<Pod>> {
    let is_missing =
        |daemon: &Arc<Pod>| residents.iter().all(|resident| resident.owner != daemon.owner);
    let is_node_critical =
        |daemon: &Arc<Pod>| daemon.spec().priority_class.as_deref() == Some("system-node-critical");
    residents.iter().cloned().chain(daemons.filter(is_node_critical).filter(is_missing)).collect()
}

fn kube_proxy() -> Option<Arc<Pod>> {
    let requests = obj! {"requests" => obj! {"cpu" => KUBE_PROXY_CPU}};
    let container = obj! {"name" => "kube-proxy", "resources" => requests};
    let template =
        Template::parse(&obj! {"spec" => obj! {"containers" => vec![container]}}).ok()?;
    Some(Arc::new(Pod::new(PodId(0), Key::new("kube-system", "kube-proxy"), Arc::new(template), 0)))
}

/// What another node of the same making would share with this one.
pub(super) fn as_template(node: &Json) -> Json {
    let is_state =
        |taint: &Json| STATE_TAINTS.iter().any(|prefix| taint["key"].text().starts_with(prefix));
    let taints = node.at("spec.taints").items().iter().filter(|taint| !is_state(taint));
    let status = &node["status"];
    obj! {
        "metadata" => obj! {"labels" => node.at("metadata.labels")},
        "spec" => obj! {"taints" => Json::list(taints).or_null()},
        "status" => obj! {
            "capacity" => &status["capacity"],
            "allocatable" => &status["allocatable"],
        },
    }
}
