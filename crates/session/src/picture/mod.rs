//! The cluster picture: one screenful of nodes, and the rest as a few cells.

pub mod chips;
pub mod verdicts;

use podyard_engine::Node;
use podyard_model::{HOSTNAME, Kind, Name, NodeSpec, Order, Taint, groups};
use podyard_view::{Cell, Cluster, Meter, NodeCard, NodeGroup, Tone};
use verdicts::Verdicts;

use crate::doc::distinct;
use crate::record::percent;
use crate::scene::Scene;

const NODES_A_PAGE: usize = 36;
const MOST_CELLS: usize = 420;
const TAGS_SHOWN: usize = 4;
const ROLE: &str = "node-role.kubernetes.io/";

pub fn draw(scene: &Scene) -> Cluster {
    let (cluster, focus) = (scene.cluster, scene.focus);
    let group_of =
        |node: &Node| focus.group_by.as_ref().and_then(|key| node.spec.labels.get(key).cloned());
    let mut nodes: Vec<(Option<Name>, &Node)> = cluster
        .nodes()
        .filter(|node| is_found(scene, node))
        .map(|node| (group_of(node), node))
        .collect();
    nodes.order_by(|(a, _), (b, _)| (a.is_none(), a).cmp(&(b.is_none(), b)));
    let page_count = nodes.len().div_ceil(NODES_A_PAGE).max(1);
    let page = focus.page.min(page_count - 1);
    let verdicts = Verdicts::of(scene);
    let group_keys = group_keys(scene);
    let shown = &nodes[page * NODES_A_PAGE..nodes.len().min((page + 1) * NODES_A_PAGE)];
    let groups = shown.chunk_by(|a, b| a.0 == b.0).map(|members| NodeGroup {
        title: focus.group_by.as_ref().map(|key| match &members[0].0 {
            Some(value) if value.is_empty() => key.clone(),
            Some(value) => format!("{key}={value}"),
            None => format!("{key}: none"),
        }),
        nodes: members.iter().map(|(_, node)| card(scene, node, &verdicts)).collect(),
    });
    // The selection's node is always in sight, whichever page it belongs to.
    let is_elsewhere = |node: &&Node| shown.iter().all(|(_, other)| other.id != node.id);
    let pinned = selected_node(scene).filter(|_| page_count > 1).filter(is_elsewhere).map(|node| {
        NodeGroup { title: Some("Selected".into()), nodes: vec![card(scene, node, &verdicts)] }
    });
    let pending = cluster.unscheduled_pods().filter(|pod| scene.finds(&pod.key.name));
    let namespaces = cluster.objects(Kind::Namespace).map(|namespace| namespace.name());
    let in_use = namespaces.filter(|name| cluster.pods_in(name).next().is_some());
    Cluster {
        groups: pinned.into_iter().chain(groups).collect(),
        pending: chips::chips(scene, pending.map(|pod| &**pod)),
        pending_count: cluster.census().unscheduled,
        node_count: cluster.node_count(),
        matching_nodes: nodes.len(),
        pod_count: cluster.census().live(),
        overview: if page_count > 1 { overview(&nodes, &verdicts) } else { Vec::new() },
        page,
        page_count,
        group_keys,
        namespaces: in_use.take(500).map(Into::into).collect(),
        caption: verdicts.caption,
    }
}

fn selected_node<'a>(scene: &Scene<'a>) -> Option<&'a Node> {
    let id = scene.selected.as_ref()?;
    let name = match id.kind {
        Kind::Node => &id.key.name,
        _ => scene.cluster.node_name_of(scene.pod_in_question()?)?,
    };
    scene.cluster.node_named(name)
}

fn is_found(scene: &Scene, node: &Node) -> bool {
    scene.finds(&node.spec.name)
        || node
            .spec
            .labels
            .pairs()
            .iter()
            .any(|(key, value)| scene.finds(&format!("{key}={value}")))
        || scene.cluster.pods_on(node.id).any(|pod| scene.shows(&pod.key))
}

/// The labels that split the nodes into a few groups.
fn group_keys(scene: &Scene) -> Vec<String> {
    let stride = scene.cluster.node_count() / 100 * 2 + 1;
    let sample: Vec<&Node> = scene.cluster.nodes().step_by(stride).collect();
    let labels: Vec<&(Name, Name)> =
        sample.iter().flat_map(|node| node.spec.labels.pairs()).collect();
    let mut keys: Vec<String> = scene.focus.group_by.iter().cloned().collect();
    for holders in groups(&labels.iter().map(|(key, _)| key.as_str()).collect::<Vec<_>>()) {
        let values =
            groups(&holders.iter().map(|holder| labels[*holder].1.as_str()).collect::<Vec<_>>())
                .len();
        let key = &labels[holders[0]].0;
        if key != HOSTNAME
            && values <= 20
            && (values > 1 || holders.len() < sample.len())
            && keys.len() < 30
        {
            keys.push(key.to_string());
        }
    }
    distinct(keys)
}

fn overview(nodes: &[(Option<Name>, &Node)], verdicts: &Verdicts) -> Vec<Cell> {
    // A cell never spans two pages.
    let mut sizes = (1..=NODES_A_PAGE).filter(|size| NODES_A_PAGE.is_multiple_of(*size));
    let size = sizes.find(|size| nodes.len() <= size * MOST_CELLS).unwrap_or(NODES_A_PAGE);
    let cell = |(index, run): (usize, &[(Option<Name>, &Node)])| {
        let nodes = || run.iter().map(|(_, node)| *node);
        let used =
            nodes().map(|node| percent(node.requested.cpu, node.spec.allocatable.cpu).min(100));
        let percent = used.sum::<u32>() / run.len() as u32;
        let more =
            if run.len() > 1 { format!(" and {} more", run.len() - 1) } else { String::new() };
        let health = |node: &Node| match &node.spec {
            spec if !spec.is_ready() => Tone::Bad,
            spec if spec.unschedulable || !spec.conditions.is_empty() => Tone::Warning,
            _ => Tone::Plain,
        };
        // With a selection, one node that would do matters more than many that would not.
        let judged = nodes()
            .filter_map(|node| verdicts.tone(node))
            .min_by_key(|tone| (*tone == Tone::Plain, *tone));
        Cell {
            label: format!("{}{more}: {percent}% CPU", run[0].1.spec.name),
            page: index * size / NODES_A_PAGE,
            percent,
            tone: judged.or(nodes().map(health).max()).unwrap_or_default(),
        }
    };
    nodes.chunks(size).enumerate().map(cell).collect()
}

pub fn troubles(spec: &NodeSpec) -> Vec<String> {
    let conditions = spec.conditions.iter().map(|condition| condition.name());
    (!spec.is_ready()).then_some("NotReady").into_iter().chain(conditions).map(Into::into).collect()
}

/// Labels that every node of a real cluster has, and that seldom decide anything.
fn is_routine(key: &str) -> bool {
    ["kubernetes.io/", "beta.kubernetes.io/", "failure-domain.beta.", ROLE]
        .iter()
        .any(|start| key.starts_with(start))
}

fn card(scene: &Scene, node: &Node, verdicts: &Verdicts) -> NodeCard {
    let spec = &node.spec;
    let pairs = spec.labels.pairs().iter();
    let roles: Vec<&str> = pairs.clone().filter_map(|(key, _)| key.strip_prefix(ROLE)).collect();
    let telling =
        pairs.filter(|(key, _)| !is_routine(key) && scene.focus.group_by.as_deref() != Some(key));
    let taints = spec.taints.iter().filter(|taint| taint.key != Taint::UNSCHEDULABLE);
    NodeCard {
        name: spec.name.to_string(),
        roles: roles.join(", "),
        cordoned: spec.unschedulable,
        troubles: troubles(spec),
        cpu: meter(node, "cpu"),
        memory: meter(node, "memory"),
        labels: first_few(telling.map(|(key, value)| format!("{key}={value}")).collect()),
        taints: first_few(taints.map(Taint::to_string).collect()),
        pods: chips::chips(scene, scene.cluster.pods_on(node.id).map(|pod| &**pod)),
        verdict: verdicts.on(node),
        differs: false,
    }
}

fn first_few(mut tags: Vec<String>) -> Vec<String> {
    if tags.len() > TAGS_SHOWN {
        let left_out = tags.split_off(TAGS_SHOWN - 1).len();
        tags.push(format!("+{left_out} more"));
    }
    tags
}

/// In cores and gibibytes, rounded for a glance. The inspector has the exact amounts.
fn meter(node: &Node, resource: &str) -> Meter {
    let (used, size) = (node.requested.get(resource), node.spec.allocatable.get(resource));
    let (scale, unit) = match size {
        _ if resource == "cpu" => (1000.0, ""),
        // Someone who types 16 means 16Gi, and should see what they got.
        1..0x10_0000 => (1.0, " bytes"),
        0x10_0000..0x1000_0000 => (f64::from(1 << 20), " Mi"),
        _ => (f64::from(1 << 30), " Gi"),
    };
    let rounded = |amount: i64| (amount as f64 / scale * 10.0).round() / 10.0;
    Meter {
        percent: percent(used, size),
        text: format!("{} / {}{unit}", rounded(used), rounded(size)),
    }
}
