//! Who takes the room that a pod needs.

use std::cmp::Reverse;

use podyard_engine::{Cluster, Node, Pod};
use podyard_model::{Name, Order, Ref, SortedMap, show_amount};

use super::Note;
use crate::pods::is_filler;
use crate::words::{counted, listed, resource_noun};

const LINKED_HOLDERS: usize = 3;

/// What the pods of one workload request on a node.
#[derive(Clone, Copy, Default)]
struct Holding {
    pods: usize,
    amount: i64,
}

/// A workload, or `None` for the pods that a paste does not list.
type Holder = Option<Ref>;

/// The largest first.
fn holdings(
    cluster: &Cluster,
    node: &Node,
    resource: &str,
    counts: fn(&Pod) -> bool,
) -> Vec<(Holder, Holding)> {
    let mut by_holder: SortedMap<Holder, Holding> = SortedMap::new();
    for pod in cluster.resolve(&node.pods).filter(|pod| counts(pod)) {
        let amount = pod.spec().demand.requests.get(resource);
        if amount > 0 {
            let holder = if is_filler(pod) { None } else { Some(cluster.workload_or_pod(pod)) };
            let holding = by_holder.entry(holder).or_default();
            holding.pods += 1;
            holding.amount = holding.amount.saturating_add(amount);
        }
    }
    let mut all: Vec<_> = by_holder.into_iter().collect();
    all.order_by_key(|(_, holding)| Reverse(holding.amount));
    all
}

/// What DaemonSets take of a node, and would take of a new one like it.
pub(crate) fn daemons_share(cluster: &Cluster, node: &Node, resource: &str) -> i64 {
    let daemons = cluster.resolve(&node.pods).filter(|pod| pod.is_daemon());
    daemons.map(|pod| pod.spec().demand.requests.get(resource)).fold(0, i64::saturating_add)
}

/// `names` are of the nodes that are short of the resource, and large enough for the pod.
pub(super) fn holders(
    cluster: &Cluster,
    pod: &Pod,
    resource: &str,
    names: &[&Name],
) -> Option<Note> {
    let mut nodes = names.iter().filter_map(|name| cluster.node_named(name));
    let node = nodes.clone().next()?;
    let needed = pod.spec().demand.requests.get(resource);
    let left_by_daemons = |node: &Node| {
        node.spec.allocatable.get(resource).saturating_sub(daemons_share(cluster, node, resource))
    };
    let daemons_fill_all = !pod.is_daemon() && nodes.all(|node| left_by_daemons(node) < needed);
    let held =
        holdings(cluster, node, resource, if daemons_fill_all { Pod::is_daemon } else { |_| true });
    if held.is_empty() {
        return None;
    }
    let list = listed(held.iter().map(|(holder, holding)| in_words(holder, *holding, resource)));
    let name = &node.spec.name;
    let noun = if resource == "pods" { "room for pods" } else { resource_noun(resource) };
    let text = if daemons_fill_all {
        format!(
            "A DaemonSet runs on every node that it selects, new ones too. On {name}, {list} \
             leaves only {} of the {noun}, so more nodes of this size never help.",
            show_amount(resource, left_by_daemons(node).max(0))
        )
    } else {
        format!("The {noun} of {name} is held by {list}.")
    };
    let linked = held.into_iter().filter_map(|(holder, _)| holder).take(LINKED_HOLDERS);
    Some(Note::new(text, linked))
}

fn in_words(holder: &Holder, holding: Holding, resource: &str) -> String {
    let amount = show_amount(resource, holding.amount);
    let pods = counted(holding.pods, "pod");
    match holder {
        None if resource == "pods" => "other pods".into(),
        None => format!("other pods ({amount})"),
        Some(id) if resource == "pods" => format!("{id} ({pods})"),
        Some(id) if holding.pods > 1 => format!("{id} ({amount} in {pods})"),
        Some(id) => format!("{id} ({amount})"),
    }
}
