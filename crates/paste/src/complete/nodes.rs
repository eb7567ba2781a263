//! The nodes that the text implies, and the load that it shows only as a sum.

use podyard_model::{
    Json, Kind, Name, NodeSpec, Quantities, Release, Resources, normalize, show_amount,
};

use super::scene::{Id, Scene};
use super::{obstacles, pod_rules};
use crate::thing::{Aspect, ROLE_PREFIX, Source, Thing};

const MOST_FILLERS: i64 = 300;
/// A few words can stand for hundreds of pods. Past this many things, one pod stands for them all.
const MOST_THINGS_FILLED: usize = 30_000;
/// Above any quantity, and far enough from overflow that a few such sums can be added.
const LARGEST_SUM: i64 = 1 << 60;
/// Where the text has pods and no word of nodes.
const USUAL_COUNT: usize = 3;

pub(super) fn add_those_that_pods_name(scene: &mut Scene) {
    for name in scene.pods_by_node().keys() {
        scene.need(Kind::Node, None, name);
    }
    for pod in scene.ids_where(&Thing::has_ended) {
        if let Some(name) = scene[pod].node() {
            scene.need(Kind::Node, None, &name);
        }
    }
}

pub(super) fn requested_by(pods: &[Id], scene: &Scene) -> Resources {
    let mut sum = Resources::default();
    for view in pods.iter().filter_map(|pod| scene.view_of(*pod)) {
        for (resource, amount) in view.spec.demand.requests.iter() {
            let total = sum.slot(resource);
            *total = total.saturating_add(amount).clamp(0, LARGEST_SUM);
        }
    }
    sum
}

pub(crate) fn size_of(node: &Thing) -> Resources {
    let spec = normalize(Kind::Node, node.json.clone(), Release::default())
        .and_then(|it| NodeSpec::parse(&it.json));
    spec.map(|spec| spec.allocatable).unwrap_or_default()
}

/// Makes a node of unknown size large enough for two such pods.
pub(super) fn make_room(node: &mut Thing, requests: &Resources) {
    let size = size_of(node);
    for (resource, amount) in
        requests.iter().filter(|(resource, amount)| size.get(resource) < *amount)
    {
        let doubled = show_amount(resource, amount.saturating_mul(2));
        node.json.at_mut("status.allocatable")[resource] = doubled.into();
    }
}

pub(super) fn request(container: &mut Json, resource: &str, amount: &str) {
    container.at_mut("resources.requests")[resource] = amount.into();
    // These cannot be overcommitted.
    if resource.contains('/') || resource.starts_with("hugepages-") {
        container.at_mut("resources.limits")[resource] = amount.into();
    }
}

pub(super) fn add_fillers(node: Id, namespace: &str, count: i64, scene: &mut Scene) -> Vec<Id> {
    let is_full = scene.size() >= MOST_THINGS_FILLED;
    if is_full && count > 1 {
        scene.suppose("The text counts too many pods to suppose each, so some nodes have fewer.");
    }
    let most = if is_full { 1 } else { MOST_FILLERS };
    (0..count.min(most)).map(|_| scene.add_filler(node, namespace)).collect()
}

/// Adds what "Allocated resources" has beyond the listed pods: devices, and rows that were cut.
pub(super) fn match_totals(scene: &mut Scene) {
    let pods = scene.pods_by_node();
    for node in scene.ids_where(&|thing| thing.kind == Kind::Node && thing.totals.is_map()) {
        let listed = requested_by(pods.get(&scene[node].name()).map_or(&[], Vec::as_slice), scene);
        let mut rest = Quantities::of(&scene[node].totals).amounts();
        rest.add(&listed, -1);
        // A description rounds each amount, so less than a hundredth is no pod.
        let is_left = |(resource, amount): &(&str, i64)| {
            *resource != "pods" && *amount > listed.get(resource) / 100
        };
        let left: Vec<(&str, i64)> = rest.iter().filter(is_left).collect();
        if rest.get("pods") <= 0 && !left.is_empty() {
            keep_last_slot_free(&mut scene[node], listed.get("pods"));
        }
        let fillers = add_fillers(
            node,
            "kube-system",
            rest.get("pods").max(i64::from(!left.is_empty())),
            scene,
        );
        let Some(first) = fillers.first() else { continue };
        for container in scene[*first].json["spec"].each_mut("containers") {
            for (resource, amount) in &left {
                request(container, resource, &show_amount(resource, *amount));
            }
        }
    }
}

/// The pod that holds a node's devices is one more than the node has.
fn keep_last_slot_free(node: &mut Thing, pods: i64) {
    if size_of(node).get("pods") == pods + 1 {
        node.json.set("status.allocatable.pods", (pods + 2).to_string());
    }
}

/// A DaemonSet that desires fewer pods than another, and selects no nodes, is kept off by taints.
pub(super) fn match_daemon_sets(scene: &mut Scene) {
    let sets =
        scene.ids_where(&|thing| thing.kind == Kind::DaemonSet && thing.totals.int().is_some());
    let desired = |scene: &Scene, id: &Id| scene[*id].totals.as_usize().unwrap_or(0);
    let Some(most) = sets.iter().map(|id| desired(scene, id)).max() else { return };
    let is_told = scene.all().any(|(_, pod)| pod.refusal().is_some());
    let nodes = scene.pad_nodes(if is_told { 0 } else { most.min(podyard_model::limits::NODES) });
    let unselective = sets.iter().filter(|id| !scene[**id].pod_spec().has("nodeSelector"));
    let least = unselective.map(|id| desired(scene, id)).min().unwrap_or(nodes.len());
    if is_told
        || least == 0
        || least >= nodes.len()
        || nodes.iter().any(|id| scene[*id].knows(Aspect::Taints))
    {
        return;
    }
    for node in &nodes[least..] {
        obstacles::taint(&mut scene[*node], None);
    }
    for set in sets {
        if desired(scene, &set) >= nodes.len() && !scene[set].knows(Aspect::Rules) {
            scene[set].json.set(
                "spec.template.spec.tolerations",
                vec![podyard_model::obj! {"operator" => "Exists"}],
            );
        }
    }
    scene.suppose("The nodes that a DaemonSet leaves out are supposed to have a taint.");
}

/// Gives a node to each pod that has had one, where the text does not show which.
pub(super) fn house_the_rest(scene: &mut Scene) {
    let is_homeless = |it: &Thing| {
        it.kind == Kind::Pod
            && it.node().is_none()
            && !it.phase().is_empty()
            && !it.is_unschedulable()
    };
    let homeless = scene.ids_where(&is_homeless);
    let is_daemon =
        |it: &Thing| it.family.as_ref().is_some_and(|family| family.kind == Kind::DaemonSet);
    let has_output = scene.all().any(|(_, it)| it.kind.runs_pods() && !it.is_manifest());
    let is_told = scene.all().any(|(_, pod)| pod.refusal().is_some());
    if has_output && !is_told && scene.ids(Kind::Node).is_empty() {
        let daemons = scene.ids_where(&is_daemon).len();
        let nodes = scene.pad_nodes(if daemons > 0 { daemons } else { USUAL_COUNT });
        suit_to_pods(&nodes, scene);
    }
    let mut open = scene.ids_where(&|it| {
        it.kind == Kind::Node && !it.knows(Aspect::Load) && !it.json["spec"].has("taints")
    });
    if open.is_empty() {
        open = scene.ids_where(&|it| it.kind == Kind::Node && !it.knows(Aspect::Load));
    }
    let mut turns = open.iter().cycle();
    for pod in homeless {
        let node = turns.next().map(|node| scene[*node].name());
        scene[pod].is_dropped = node.is_none() && !scene[pod].is_manifest();
        scene[pod].json.set("spec.nodeName", node);
        scene.suppose("Pods whose node the text does not show are dealt out among the nodes.");
    }
    for pod in
        scene.ids_where(&|it| is_daemon(it) && it.is_unschedulable() && it.refusal().is_none())
    {
        pod_rules::tie_to(pod, &Vec::from_iter(turns.next().copied()), scene);
    }
}

/// Nodes that are wholly supposed must not be what keeps a pod off.
fn suit_to_pods(nodes: &[Id], scene: &mut Scene) {
    const MOST_SUITED: usize = 20;
    for user in scene.ids_where(&|it| it.kind.runs_pods()).into_iter().take(MOST_SUITED) {
        let mut model = Thing::named(Kind::Pod, None, "model");
        model.json.set("spec", scene[user].pod_spec());
        let model = scene.push(model);
        if let Some(builder) = obstacles::Builder::new(model, scene) {
            builder.accommodate(nodes, scene);
        }
        scene[model].is_dropped = true;
    }
}

/// The key of the taint that installers give a node of this role.
pub(super) fn control_plane_taint(node: &Thing) -> Option<Name> {
    let keys = ["master", "control-plane"].map(|role| Name::from(format!("{ROLE_PREFIX}{role}")));
    keys.into_iter().find(|key| node.labels().has(key))
}

/// Whether a listed node has that taint. OpenShift 3 and k3s give none.
pub(super) fn is_usually_tainted(node: &Thing) -> bool {
    let version = node.json.at("status.nodeInfo.kubeletVersion").text();
    let minor = version.split('.').nth(1).and_then(|minor| minor.parse::<u32>().ok());
    let is_worker = node.labels().has(&format!("{ROLE_PREFIX}worker"));
    node.source == Source::Output && minor >= Some(12) && !version.contains("k3s") && !is_worker
}
