//! The cluster picture: one screenful of nodes, and the rest as a few cells.

mod card;
pub mod chips;
mod overview;
mod scene;
mod verdicts;

use podyard_engine::Node;
use podyard_model::{HOSTNAME, Kind, Name, Order, SortedSet, groups};
use podyard_view::{Cluster, NodeGroup};
use verdicts::Verdicts;

pub use crate::card::troubles;
pub use crate::scene::{Scene, reference, subject};
pub use crate::verdicts::daemon_verdict;

const NODES_A_PAGE: usize = 36;
const MOST_NAMESPACES: usize = 500;
const MOST_GROUP_KEYS: usize = 30;
/// A label with more values than this is not offered for grouping.
const MOST_GROUPS: usize = 20;

pub fn draw(scene: &Scene) -> Cluster {
    let cluster = scene.cluster;
    let mut nodes: Vec<&Node> = cluster.nodes().filter(|node| is_found(scene, node)).collect();
    // The nodes that lack the label come last.
    nodes.order_by_cached_key(|node| (group_of(scene, node).is_none(), group_of(scene, node)));
    let page_count = nodes.len().div_ceil(NODES_A_PAGE).max(1);
    let page = scene.focus.page.min(page_count - 1);
    let shown = nodes.chunks(NODES_A_PAGE).nth(page).unwrap_or_default();
    let verdicts = Verdicts::of(scene);

    let mut groups = Vec::new();
    let mut overview = Vec::new();
    if page_count > 1 {
        groups.extend(selection_from_elsewhere(scene, shown, &verdicts));
        overview = overview::cells(&nodes, &verdicts);
    }
    for members in shown.chunk_by(|one, next| group_of(scene, one) == group_of(scene, next)) {
        groups.push(NodeGroup {
            title: group_title(scene, members[0]),
            nodes: members.iter().map(|node| card::draw(scene, node, &verdicts)).collect(),
        });
    }
    let pending = cluster.unscheduled_pods().filter(|pod| scene.finds(&pod.key.name));
    Cluster {
        groups,
        pending: chips::chips(scene, pending.map(|pod| &**pod)),
        pending_count: cluster.census().unscheduled,
        node_count: cluster.node_count(),
        matching_nodes: nodes.len(),
        pod_count: cluster.census().live(),
        overview,
        page,
        page_count,
        group_keys: group_keys(scene),
        namespaces: namespaces_in_use(scene),
        caption: verdicts.caption(),
    }
}

fn is_found(scene: &Scene, node: &Node) -> bool {
    let mut labels = node.spec.labels.pairs().iter();
    scene.finds(&node.spec.name)
        || labels.any(|(key, value)| scene.finds(&format!("{key}={value}")))
        || scene.cluster.pods_on(node.id).any(|pod| scene.shows(&pod.key))
}

/// The node's value of the label that the picture is grouped by.
fn group_of<'a>(scene: &Scene, node: &'a Node) -> Option<&'a Name> {
    node.spec.labels.get(scene.focus.group_by.as_ref()?)
}

fn group_title(scene: &Scene, member: &Node) -> Option<String> {
    let key = scene.focus.group_by.as_ref()?;
    Some(match group_of(scene, member) {
        Some(value) if value.is_empty() => key.clone(),
        Some(value) => format!("{key}={value}"),
        None => format!("{key}: none"),
    })
}

/// The selection's node is always in sight, whichever page it belongs to.
fn selection_from_elsewhere(
    scene: &Scene,
    shown: &[&Node],
    verdicts: &Verdicts,
) -> Option<NodeGroup> {
    let id = scene.selected.as_ref()?;
    let name = if id.kind == Kind::Node {
        &id.key.name
    } else {
        scene.cluster.node_name_of(scene.pod_in_question()?)?
    };
    let node = scene.cluster.node_named(name)?;
    if shown.iter().any(|other| other.id == node.id) {
        return None;
    }
    let nodes = vec![card::draw(scene, node, verdicts)];
    Some(NodeGroup { title: Some("Selected".into()), nodes })
}

fn namespaces_in_use(scene: &Scene) -> Vec<String> {
    let names = scene.cluster.objects(Kind::Namespace).map(|namespace| namespace.name());
    let in_use = names.filter(|name| scene.cluster.pods_in(name).next().is_some());
    in_use.take(MOST_NAMESPACES).map(String::from).collect()
}

/// The labels that split the nodes into a few groups.
fn group_keys(scene: &Scene) -> Vec<String> {
    // An odd stride, so that the sample has both of two zones that alternate.
    let stride = scene.cluster.node_count() / 100 * 2 + 1;
    let sample: Vec<&Node> = scene.cluster.nodes().step_by(stride).collect();
    let labels = sample.iter().flat_map(|node| node.spec.labels.pairs());
    let (keys, values): (Vec<&str>, Vec<&str>) =
        labels.map(|(key, value)| (key.as_str(), value.as_str())).unzip();
    let mut offered = Vec::from_iter(scene.focus.group_by.clone());
    for holders in groups(&keys) {
        let key = keys[holders[0]];
        let group_count = SortedSet::from_iter(holders.iter().map(|it| values[*it])).len();
        let splits = group_count > 1 || holders.len() < sample.len();
        let is_useful = key != HOSTNAME && splits && group_count <= MOST_GROUPS;
        if is_useful && offered.len() < MOST_GROUP_KEYS {
            offered.push(key.into());
        }
    }
    offered.order();
    offered.dedup();
    offered
}

fn percent(part: i64, whole: i64) -> u32 {
    (part as f64 * 100.0 / whole.max(1) as f64).round() as u32
}
