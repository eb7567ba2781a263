//! NodeGroups for the pools that a dump's node labels show.

use podyard_model::autoscaling::{NODE_POOL, POOL_LABELS};
use podyard_model::{HOSTNAME, Json, Name, SortedMap, SortedSet, ZONE, obj};

use super::blueprints::as_template;
use crate::{Node, World};

/// A group may grow to twice its size, and by at least this many nodes.
const LEAST_HEADROOM: usize = 3;

/// One for each value of the label and each zone, among the nodes that are in no group yet.
pub fn groups_of_pools(world: &World, label: Option<&str>) -> Vec<Json> {
    let cluster = world.cluster();
    let taken: SortedSet<_> = world.fleets().into_iter().flat_map(|fleet| fleet.nodes).collect();
    let is_free = |node: &&Node| {
        !taken.contains(&node.id) && !node.spec.labels.has(NODE_POOL) && !node.is_control_plane()
    };
    let nodes: Vec<&Node> = cluster.nodes().filter(is_free).collect();
    let is_in_use = |key: &&str| nodes.iter().any(|node| node.spec.labels.has(key));
    let Some(key) = label.or(POOL_LABELS.into_iter().find(is_in_use)) else { return Vec::new() };
    let mut pools: SortedMap<(&Name, Option<&Name>), Vec<&Node>> = SortedMap::new();
    for node in nodes {
        if let Some(pool) = node.spec.labels.get(key) {
            pools.entry((pool, node.spec.labels.get(ZONE))).or_default().push(node);
        }
    }
    let groups = pools.iter().filter_map(|((pool, zone), nodes)| {
        let spans_zones = pools.keys().filter(|(other, _)| other == pool).count() > 1;
        let name = match zone {
            Some(zone) if spans_zones => format!("{pool}-{zone}"),
            _ => pool.to_string(),
        };
        let selector = obj! {"matchLabels" => obj! {key => *pool, ZONE => *zone}};
        let mut template = as_template(&cluster.node_object(nodes[0])?.json);
        template.at_mut("metadata.labels").remove(HOSTNAME);
        let max = nodes.len() + nodes.len().max(LEAST_HEADROOM);
        let spec = obj! {"min" => 0, "max" => max, "selector" => selector, "template" => template};
        Some(obj! {"metadata" => obj! {"name" => as_object_name(&name)}, "spec" => spec})
    });
    groups.collect()
}

fn as_object_name(words: &str) -> String {
    let name = words.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    match name.trim_matches('-') {
        "" => "nodes".into(),
        name => name.into(),
    }
}
