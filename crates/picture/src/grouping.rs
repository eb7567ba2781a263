//! Nodes by zone, by pool or by any other label.

use podyard_engine::Node;
use podyard_explain::words::counted;
use podyard_model::{HOSTNAME, Name, Order, SortedSet, groups};
use podyard_view::Heading;

use crate::canvas::Canvas;
use crate::names::{natural_order, short_key};
use crate::scene::Scene;

const MOST_GROUP_KEYS: usize = 30;
/// A label with more values than this is not offered for grouping.
const MOST_GROUPS: usize = 20;

/// The node's value of the label that the picture is grouped by.
pub fn group_of<'a>(scene: &Scene, node: &'a Node) -> Option<&'a Name> {
    node.spec.labels.get(scene.focus.group_by.as_ref()?)
}

/// By group, with the nodes that lack the label last, and then by name or by fullness.
pub fn sort(canvas: &Canvas, nodes: &mut [&Node]) {
    let scene = canvas.scene;
    nodes.order_by_cached_key(|node| {
        let group = group_of(scene, node);
        let mut emptiness = 0;
        if scene.focus.arrangement.fullest_first {
            emptiness = u32::MAX - canvas.scale.fullness(&[node]);
        }
        (group.is_none(), group, emptiness, natural_order(&node.spec.name))
    });
}

/// `members` are all the nodes of one group.
pub fn heading(canvas: &Canvas, members: &[&Node]) -> Option<Heading> {
    let key = canvas.scene.focus.group_by.as_ref()?;
    let value = match group_of(canvas.scene, members[0]) {
        Some(value) => format!("={value}"),
        None => ": none".into(),
    };
    let pods: usize = members.iter().map(|node| node.pods.len()).sum();
    let mut totals = counted(pods, "pod");
    if members.len() > 1 {
        totals = format!("{} · {totals}", counted(members.len(), "node"));
        if let Some(noun) = canvas.scale.noun() {
            totals += &format!(" · {}% of {noun}", canvas.scale.fullness(members));
        }
    }
    Some(Heading { key: short_key(key), value, totals })
}

/// The labels that split the nodes into a few groups.
pub fn keys(scene: &Scene) -> Vec<String> {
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
