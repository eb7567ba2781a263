//! The picture of a cluster: nodes as vessels of their capacity, and pods that take room in them.
//!
//! [`draw`] says what is in it, and the page and [`svg`] both paint that. This crate is internal to
//! Podyard.

mod canvas;
mod caption;
mod card;
pub mod chips;
mod daemons;
mod demands;
mod fleets;
mod grouping;
mod labels;
mod marks;
mod names;
mod overview;
mod question;
mod rules;
mod scale;
mod scene;
mod svg;

use podyard_engine::Node;
use podyard_explain::FindingKind;
use podyard_model::Kind;
use podyard_view::{Cluster, Distance, Heading, NodeGroup, Note, PodChip, Symbol, Tone};

use crate::canvas::Canvas;
pub use crate::caption::caption;
pub use crate::card::troubles;
pub use crate::daemons::{daemon_verdict, why_daemon_is_pending};
use crate::grouping::group_of;
use crate::labels::TellingLabels;
pub use crate::names::natural_order;
pub use crate::scene::{Scene, reference, subject};
pub use crate::svg::{Poster, poster, svg};

/// Up to this many nodes are seen close up.
const FEW_NODES: usize = 8;
/// Up to this many are all drawn. More get an overview, and pages.
const NODES_IN_VIEW: usize = 60;
const NODES_A_PAGE: usize = 30;
const MOST_NAMESPACES: usize = 500;
const MOST_REFUSALS: usize = 3;

pub fn draw(scene: &Scene) -> Cluster {
    let cluster = scene.cluster;
    let all = cluster.nodes().chain(cluster.absent_nodes());
    let mut nodes: Vec<&Node> = all.filter(|node| is_found(scene, node)).collect();
    let unborn = fleets::unborn_nodes(scene.world);
    let measured: Vec<&Node> = nodes.iter().copied().chain(&unborn).collect();
    let distance = if measured.len() <= FEW_NODES { Distance::Close } else { Distance::Middle };
    let canvas = Canvas::new(scene, &measured, distance);
    grouping::sort(&canvas, &mut nodes);

    let page_size = if nodes.len() <= NODES_IN_VIEW { NODES_IN_VIEW } else { NODES_A_PAGE };
    let page_count = nodes.len().div_ceil(page_size).max(1);
    let page = scene.focus.page.min(page_count - 1);
    let shown = nodes.chunks(page_size).nth(page).unwrap_or_default();
    let mut pending = chips::in_tray(&canvas);
    pending.extend(refused_pods(scene));
    let pod_in_question = canvas.question.as_ref().and_then(|question| question.pending);
    let mut demands = Vec::from_iter(pending.iter().find_map(|pod| pod.mark.clone()));
    if let Some(pod) = pod_in_question
        && distance == Distance::Close
    {
        demands.extend(demands::notes(cluster, pod));
    }
    Cluster {
        distance,
        measure: canvas.scale.noun(),
        shows_rims: canvas.scale.shows_rims(),
        rules: rules::rules(&canvas),
        groups: groups(&canvas, &nodes, shown, &unborn),
        pending,
        demands,
        pending_count: cluster.census().unscheduled,
        node_count: cluster.node_count(),
        matching_nodes: nodes.len(),
        pod_count: cluster.census().live(),
        failed_count: cluster.census().failed,
        overview: if page_count > 1 { overview::regions(&canvas, &nodes) } else { Vec::new() },
        page,
        page_count,
        group_keys: grouping::keys(scene),
        namespaces: namespaces_in_use(scene),
        resources: scale::resources(scene),
        caption: canvas.caption(),
    }
}

fn is_found(scene: &Scene, node: &Node) -> bool {
    let mut labels = node.spec.labels.pairs().iter();
    scene.finds(&node.spec.name)
        || labels.any(|(key, value)| scene.finds(&format!("{key}={value}")))
        || scene.cluster.pods_on(node.id).any(|pod| scene.shows(&pod.key))
}

fn groups<'a>(
    canvas: &Canvas<'a>,
    all: &[&'a Node],
    shown: &[&'a Node],
    unborn: &[Node],
) -> Vec<NodeGroup> {
    let scene = canvas.scene;
    let mut parts: Vec<(Option<Heading>, Vec<&Node>)> = Vec::new();
    // The selection's node is in sight, whichever page it belongs to.
    if let Some(node) = selected_node(scene)
        && all.len() > shown.len()
        && shown.iter().all(|other| other.id != node.id)
    {
        let heading = Heading { key: String::new(), value: "Selected".into(), totals: "".into() };
        parts.push((Some(heading), vec![node]));
    }
    for members in shown.chunk_by(|one, next| group_of(scene, one) == group_of(scene, next)) {
        let mut whole_group = all.to_vec();
        whole_group.retain(|node| group_of(scene, node) == group_of(scene, members[0]));
        parts.push((grouping::heading(canvas, &whole_group), members.to_vec()));
    }

    let drawn: Vec<&Node> = parts.iter().flat_map(|(_, nodes)| nodes).copied().collect();
    let labels = TellingLabels::among(canvas, &drawn);
    let named: Vec<&Node> = drawn.iter().copied().chain(unborn).collect();
    let mut short_names = short_names(&named, canvas.distance).into_iter();
    let mut groups = Vec::new();
    for (heading, members) in parts {
        let named = members.into_iter().zip(&mut short_names);
        let nodes = named.map(|(node, name)| card::draw(canvas, node, name, &labels)).collect();
        groups.push(NodeGroup { heading, nodes });
    }
    let arriving = unborn.iter().zip(short_names);
    let cards = arriving.map(|(node, name)| fleets::arriving_card(canvas, node, name));
    fleets::add_arrivals(scene.world, &mut groups, cards.collect());
    groups
}

fn short_names(nodes: &[&Node], distance: Distance) -> Vec<String> {
    let letters = match distance {
        Distance::Close => 20,
        Distance::Middle => 9,
    };
    let names: Vec<&str> = nodes.iter().map(|node| node.spec.name.as_str()).collect();
    names::shortened(&names, letters)
}

fn selected_node<'a>(scene: &Scene<'a>) -> Option<&'a Node> {
    let id = scene.selected.as_ref()?;
    if id.kind == Kind::Node {
        return scene.cluster.node_named(&id.key.name);
    }
    Some(scene.cluster.node(scene.pod_in_question()?.node?))
}

/// The pods that a controller is not allowed to make.
fn refused_pods(scene: &Scene) -> Vec<PodChip> {
    let refusals = scene.findings.iter().filter(|it| it.kind == FindingKind::CreateRefused);
    let shown = refusals.filter(|finding| scene.shows(&finding.subject.key)).take(MOST_REFUSALS);
    let mark = Note::new(Symbol::Barred, Tone::Bad, "The API server refuses to create it");
    shown.map(|finding| chips::absent(scene, &finding.subject, "Refused", mark.clone())).collect()
}

fn namespaces_in_use(scene: &Scene) -> Vec<String> {
    let names = scene.cluster.objects(Kind::Namespace).map(|namespace| namespace.name());
    let in_use = names.filter(|name| scene.cluster.pods_in(name).next().is_some());
    in_use.take(MOST_NAMESPACES).map(String::from).collect()
}
