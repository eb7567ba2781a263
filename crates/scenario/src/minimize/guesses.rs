//! Small scenarios that are likely to show one workload's trouble. Each has yet to be proven.

use std::sync::Arc;

use podyard_engine::{Node, World};
use podyard_explain::pods::pods_of;
use podyard_model::{
    HOSTNAME, Json, Kind, Name, Ref, Resources, SortedSet, groups, obj, show_amount,
};

use super::cuts::{Cut, apply};
use crate::{Object, Scenario};

/// How many nodes stand for those that are alike.
const SAMPLES: usize = 2;
/// The highest that a user's pod can have, so that nothing preempts it.
const PRIORITY: i64 = 1_000_000_000;

/// The workload alone on a few nodes, and the same with those nodes filled. Then both on all nodes.
pub(super) fn guesses(whole: &Scenario, end: &World, workload: &Ref) -> Vec<Scenario> {
    let needs = needs(end, workload);
    let mut alone = whole.clone();
    Arc::make_mut(&mut alone.objects).retain(|object| is_kept(object, &needs, workload));
    let mut crowded = alone.clone();
    let open = end.cluster().nodes().filter(|it| it.spec.is_ready() && !it.spec.unschedulable);
    Arc::make_mut(&mut crowded.objects).extend(open.filter_map(|it| filler(end, it, workload)));
    let nodes = telling_nodes(&alone, end, workload);
    vec![only_on(&alone, &nodes), only_on(&crowded, &nodes), alone, crowded]
}

/// The workload, what it owns, and its pods' claims, volumes and budgets.
fn needs(end: &World, workload: &Ref) -> SortedSet<Ref> {
    let cluster = end.cluster();
    let mut needs: SortedSet<Ref> = cluster.children(workload).map(|it| it.id.clone()).collect();
    needs.insert(workload.clone());
    for pod in pods_of(cluster, workload) {
        needs.extend(cluster.budgets_of(pod).map(|(budget, _)| budget.id.clone()));
        for name in pod.spec().volumes.claims_of(&pod.key.name) {
            let key = pod.key.sibling(&name);
            let volume = cluster.claim(&key).and_then(|claim| claim.volume.as_ref());
            needs.extend(volume.map(|name| Ref::new(Kind::PersistentVolume, "", name)));
            needs.insert(Ref { kind: Kind::PersistentVolumeClaim, key });
        }
    }
    needs
}

fn is_kept(object: &Object, needs: &SortedSet<Ref>, workload: &Ref) -> bool {
    const OF_ONE_WORKLOAD: [Kind; 4] = [
        Kind::ControllerRevision,
        Kind::PersistentVolume,
        Kind::PersistentVolumeClaim,
        Kind::PodDisruptionBudget,
    ];
    let id = object.id();
    let namespace = &id.key.namespace;
    if id.kind.runs_pods() || OF_ONE_WORKLOAD.contains(&id.kind) {
        let mut owners = object.json.at("metadata.ownerReferences").items().iter();
        let is_needed = |owner: &Json| {
            Kind::of(owner).is_some_and(|kind| {
                needs.contains(&Ref::new(kind, namespace, owner["name"].text()))
            })
        };
        return needs.contains(&id) || owners.any(is_needed);
    }
    if id.kind == Kind::Namespace {
        return id.key.name == workload.key.namespace;
    }
    !id.kind.is_namespaced() || id.kind.is_policy() || *namespace == workload.key.namespace
}

/// Those that the workload is on at the start or the end, and samples of the others.
fn telling_nodes(alone: &Scenario, end: &World, workload: &Ref) -> SortedSet<Name> {
    let cluster = end.cluster();
    let at_start = alone.objects.iter().filter_map(|it| it.json.at("spec.nodeName").some_name());
    let mut names: SortedSet<Name> = at_start.collect();
    let pods = pods_of(cluster, workload);
    names.extend(pods.iter().filter_map(|pod| cluster.node_name_of(pod)).cloned());
    let nodes: Vec<&Node> = cluster.nodes().collect();
    let likeness = |Node { spec, .. }: &&Node| {
        (spec.labels.without(|key| key == HOSTNAME), spec.unschedulable, spec.is_ready())
    };
    for alike in groups(&nodes.iter().map(likeness).collect::<Vec<_>>()) {
        names.extend(alike.iter().take(SAMPLES).map(|place| nodes[*place].spec.name.clone()));
    }
    names
}

fn only_on(scenario: &Scenario, nodes: &SortedSet<Name>) -> Scenario {
    let is_other = |it: &Object| it.kind == Kind::Node && !nodes.contains(&it.id().key.name);
    let others = scenario.objects.iter().enumerate().filter(|(_, object)| is_other(object));
    let cuts: Vec<Cut> = others.map(|(place, _)| Cut::Node(place)).collect();
    apply(scenario, cuts.iter())
}

/// It takes what the pods of all other workloads take on the node at the end of the run.
fn filler(end: &World, node: &Node, workload: &Ref) -> Option<Object> {
    let cluster = end.cluster();
    let mut taken = Resources::default();
    for pod in cluster.resolve(&node.pods).filter(|pod| cluster.workload_or_pod(pod) != *workload) {
        taken.add(&pod.spec().demand.requests, 1);
    }
    let amounts = taken.iter().filter(|(resource, amount)| *resource != "pods" && *amount > 0);
    let amounts = amounts.map(|(name, amount)| (name.into(), show_amount(name, amount).into()));
    let amounts = Json::map(amounts.collect()).or_null();
    if amounts.is_null() {
        return None;
    }
    let resources = obj! {"requests" => &amounts, "limits" => &amounts};
    let container = obj! {"name" => "main", "image" => "others", "resources" => resources};
    let name = &node.spec.name;
    let json = obj! {
        "apiVersion" => "v1",
        "kind" => "Pod",
        "metadata" => obj! {"name" => format!("others-on-{name}"), "namespace" => "kube-system"},
        "spec" => obj! {"nodeName" => name, "priority" => PRIORITY, "containers" => vec![container]},
        "status" => obj! {"phase" => "Running"},
    };
    Some(Object::new(Kind::Pod, json))
}
