//! The ways in which a pod that fits no node might get one.

use podyard_engine::scheduler::{Decision, Verdict};
use podyard_engine::{Cluster, Node, Object, Pod, Reason, World};
use podyard_model::{NodeTerms, Order, SortedSet};

use super::change::total_cost;
use super::growth::ways_to_grow;
use super::new_nodes::NewNodes;
use super::{Change, Command, Misfit, cost};
use crate::gist::Gist;
use crate::pods::{autoscaler_of, pods_of, stored_workload};
use crate::words::counted;

/// Nodes that refuse a pod for different reasons are each tried, up to this many.
const MOST_SORTS_OF_NODE: usize = 8;
const MOST_COMBINATIONS: usize = 12;
/// How many sorts of new node are tried.
const MODELS: usize = 2;
const MOST_NEW_NODES: usize = 20;

/// A node, with every reason for which it refuses the pod.
struct Refuser<'a> {
    node: &'a Node,
    reasons: Vec<&'a Reason>,
}

/// Alternatives, each of changes that are to be made together.
pub(super) fn ways_to_place(world: &World, pod: &Pod) -> Vec<Vec<Change>> {
    let cluster = world.cluster();
    let Some(decision) = world.explain(pod) else { return Vec::new() };
    let refusers = typical_refusers(cluster, &decision);
    if decision.node.is_some() && pod.owner.is_some() {
        let title = "delete the pod, so that its replacement is tried at once";
        let command = Command::delete(&pod.reference());
        return vec![vec![Change::by_command("anew", title, cost::SLIGHT, command)]];
    }
    let mut ways = Vec::new();
    for Refuser { node, reasons } in refusers.iter().take(MOST_SORTS_OF_NODE) {
        let misfit = Misfit { world, cluster, pod, node, decision: Some(&decision) };
        ways.extend(combinations(&misfit, reasons));
    }
    // Where an autoscaler can be told to, nobody adds a node by hand.
    let mut additions = ways_to_grow(world, pod);
    if additions.is_empty() {
        additions = more_nodes(cluster, pod, &refusers);
    }
    for change in additions {
        ways.push(vec![change]);
    }
    if let Some(change) = scale_to_what_runs(cluster, pod) {
        ways.push(vec![change]);
    }
    ways
}

/// Of the nodes that refuse for the same reasons, the emptiest stands for all.
fn typical_refusers<'a>(cluster: &'a Cluster, decision: &'a Decision) -> Vec<Refuser<'a>> {
    let mut refusers = Vec::new();
    for entry in &decision.nodes {
        if let Verdict::Rejected(failures) = &entry.verdict
            && let Some(node) = cluster.node_named(&entry.node)
        {
            let reasons = failures.iter().flat_map(|failure| &failure.reasons).collect();
            refusers.push(Refuser { node, reasons });
        }
    }
    refusers.order_by_key(|Refuser { node, reasons }| {
        let fullness = node.requested.cpu.saturating_sub(node.spec.allocatable.cpu);
        (reasons.len(), node.is_control_plane(), fullness)
    });
    let mut seen = Vec::new();
    let mut typical = Vec::new();
    for refuser in refusers {
        let gists: Vec<Gist> = refuser.reasons.iter().copied().map(Gist::of).collect();
        if !seen.contains(&gists) {
            seen.push(gists);
            typical.push(refuser);
        }
    }
    typical
}

/// One change for each of a node's reasons, in the cheapest combinations.
fn combinations(misfit: &Misfit, reasons: &[&Reason]) -> Vec<Vec<Change>> {
    let mut combinations: Vec<Vec<Change>> = vec![Vec::new()];
    for reason in reasons {
        let alternatives = misfit.changes(reason);
        let mut extended = Vec::new();
        for chosen in &combinations {
            for change in &alternatives {
                let mut combination = chosen.clone();
                if chosen.iter().all(|earlier| earlier.sort != change.sort) {
                    combination.push(change.clone());
                }
                extended.push(combination);
            }
        }
        extended.order_by_key(|changes| total_cost(changes));
        extended.truncate(MOST_COMBINATIONS);
        combinations = extended;
    }
    combinations
}

/// A few numbers of nodes, each like a worker if there is one.
fn more_nodes(cluster: &Cluster, pod: &Pod, refusers: &[Refuser]) -> Vec<Change> {
    // A daemon's pod is meant for its own node.
    if pod.is_daemon() {
        return Vec::new();
    }
    let mut volume_terms: Vec<&NodeTerms> = Vec::new();
    for reason in refusers.iter().flat_map(|refuser| &refuser.reasons) {
        if let Reason::VolumeNodes { nodes, .. } = reason {
            volume_terms.push(nodes);
        }
    }
    let workers = refusers.iter().map(|it| it.node).filter(|node| !node.is_control_plane());
    let mut models: Vec<Option<&Node>> = workers.map(Some).collect();
    models.truncate(MODELS);
    if models.is_empty() {
        models.push(None);
    }

    let is_alike =
        |other: &Pod| other.id == pod.id || pod.owner.is_some() && other.owner == pod.owner;
    // A pod that a kubelet rejected is not among them.
    let waiting = cluster.unscheduled_pods().filter(|other| is_alike(other)).count().max(1);
    let counts = SortedSet::from_iter([1, 2, waiting.div_ceil(2), waiting]);
    let mut changes = Vec::new();
    for model in models {
        let new_nodes = NewNodes { cluster, pod, model, volume_terms: &volume_terms };
        for count in &counts {
            if *count <= waiting.min(MOST_NEW_NODES) {
                changes.push(new_nodes.add(*count));
            }
        }
    }
    changes
}

/// The pod's workload, if `kubectl scale` works on it.
pub(crate) fn scalable_workload<'a>(cluster: &'a Cluster, pod: &Pod) -> Option<&'a Object> {
    stored_workload(cluster, pod).filter(|workload| workload.id.kind.is_scalable())
}

pub(crate) fn scale_to_what_runs(cluster: &Cluster, pod: &Pod) -> Option<Change> {
    let workload = scalable_workload(cluster, pod)?;
    let pods = pods_of(cluster, &workload.id);
    let running = pods.iter().filter(|pod| pod.is_ready() && pod.is_active()).count() as i64;
    if running == 0
        || running >= workload.replicas()
        || autoscaler_of(cluster, &workload.id).is_some()
    {
        return None;
    }
    let title = format!("scale down to the {} with a place", counted(running, "pod"));
    let command = Command::scale(&workload.id, running);
    let price = format!(
        "It gives up {} of {}.",
        workload.replicas() - running,
        counted(workload.replicas(), "replica")
    );
    Some(Change::by_command("scale down", title, cost::SCALE_DOWN, command).noting(price))
}
