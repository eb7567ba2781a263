//! One node.

use podyard_engine::Node;
use podyard_model::autoscaling::{DELETION_CANDIDATE, DISRUPTED, TO_BE_DELETED, UNINITIALIZED};
use podyard_model::{Effect, Kind, NodeSpec, Ref, Taint};
use podyard_view::{
    Distance, Lid, LidState, NodeCard, Note, PodChip, Portion, Symbol, Threshold, Tone,
};

use crate::canvas::Canvas;
use crate::demands::tied_disks;
use crate::labels::TellingLabels;
use crate::names::short_key;
use crate::{chips, fleets};

const MOST_LIDS: usize = 2;
const MOST_NOTES: usize = 3;
const MOST_ABSENT_PODS: usize = 3;
/// The node controller's, which say what a cordon or a condition says.
const SYSTEM_TAINT: &str = "node.kubernetes.io/";

/// A note says what these do, for a node that an autoscaler looks after.
const AUTOSCALER_TAINTS: [&str; 4] = [DELETION_CANDIDATE, TO_BE_DELETED, DISRUPTED, UNINITIALIZED];

pub fn draw(canvas: &Canvas, node: &Node, short_name: String, labels: &TellingLabels) -> NodeCard {
    let spec = &node.spec;
    let mut pods = chips::on_node(canvas, node);
    pods.extend(wrongly_evicted(canvas, node));
    let world = canvas.scene.world;
    let stay = if node.exists { world.stay(node) } else { None };
    let is_in_transit = stay.as_ref().is_some_and(fleets::is_in_transit);
    let mut notes = disks(canvas, node);
    notes.extend(stay.as_ref().and_then(|stay| fleets::note(world, stay)));
    let mut card = NodeCard {
        name: spec.name.to_string(),
        short_name,
        roles: labels.roles(node),
        cordoned: spec.unschedulable,
        troubles: all_troubles(canvas, node),
        size: canvas.scale.size(node),
        meters: canvas.scale.meters(node),
        lids: lids(canvas, spec, is_in_transit),
        labels: Vec::new(),
        thresholds: thresholds(canvas, node),
        ghost: canvas.ghost(node),
        notes,
        is_in_transit,
        verdict: canvas.verdict(node),
        differs: false,
        pods,
    };
    if canvas.distance == Distance::Close {
        card.roles = fleets::origin(canvas, node).unwrap_or(card.roles);
        card.labels = labels.tags(node);
        add_marks(&mut card.notes, &card.pods);
    }
    card
}

pub fn troubles(spec: &NodeSpec) -> Vec<String> {
    let mut troubles = Vec::new();
    if !spec.is_ready() {
        troubles.push("NotReady".into());
    }
    troubles.extend(spec.conditions.iter().map(|condition| condition.name().to_string()));
    troubles
}

/// Also what the API server does not know yet.
fn all_troubles(canvas: &Canvas, node: &Node) -> Vec<String> {
    if !node.exists {
        return vec!["Node is gone".into()];
    }
    let mut all = troubles(&node.spec);
    if node.spec.is_ready() && !canvas.scene.world.kubelet_is_up(node.id) {
        all.push("Kubelet down".into());
    }
    all
}

/// The shut ones come first.
fn lids(canvas: &Canvas, spec: &NodeSpec, is_in_transit: bool) -> Vec<Lid> {
    let tolerations = canvas.pod().map_or(&[][..], |pod| &pod.spec().tolerations);
    let state_of = |taint: &Taint| {
        if taint.is_tolerated_by(tolerations) {
            LidState::Open
        } else if taint.effect.is_hard() {
            LidState::Shut
        } else {
            LidState::Ajar
        }
    };
    let mut lids = Vec::new();
    if spec.unschedulable {
        let state = state_of(&Taint::new(Taint::UNSCHEDULABLE, Effect::NoSchedule));
        lids.push(Lid { text: "Cordoned".into(), in_full: "Cordoned".into(), state });
    }
    let is_said = |key: &str| {
        key == Taint::UNSCHEDULABLE || is_in_transit && AUTOSCALER_TAINTS.contains(&key)
    };
    for taint in spec.taints.iter().filter(|taint| !is_said(&taint.key)) {
        let mut text = match taint.key.strip_prefix(SYSTEM_TAINT) {
            Some(condition) => condition.into(),
            None => short_key(&taint.key),
        };
        if !taint.value.is_empty() {
            text += &format!("={}", taint.value);
        }
        if lids.iter().all(|lid| lid.text != text) {
            lids.push(Lid { text, in_full: format!("Taint {taint}"), state: state_of(taint) });
        }
    }
    let (mut shown, open): (Vec<_>, Vec<_>) =
        lids.into_iter().partition(|lid| lid.state == LidState::Shut);
    shown.extend(open);
    shown.truncate(MOST_LIDS);
    shown
}

fn thresholds(canvas: &Canvas, node: &Node) -> Vec<Threshold> {
    let usage = canvas.scene.usage().iter().find(|usage| usage.node == node.spec.name);
    let mut figures = usage.iter().flat_map(|usage| &usage.figures);
    let Some(figure) = figures.find(|it| canvas.scale.resource() == Some(&it.resource)) else {
        return Vec::new();
    };
    let line = |name: &str, percent: f64| Threshold {
        level: (percent / 100.0 * f64::from(canvas.scale.size(node))) as Portion,
        text: format!("{name} {}%", percent.round()),
    };
    let mut lines = vec![line("underused below", figure.low)];
    lines.extend(figure.high.map(|high| line("overused above", high)));
    lines
}

/// The disks of the pod in question that this node can reach.
fn disks(canvas: &Canvas, node: &Node) -> Vec<Note> {
    let Some(pod) = canvas.pod() else { return Vec::new() };
    let mut disks = tied_disks(canvas.scene.cluster, pod);
    disks.retain(|disk| disk.is_reached_from(node));
    let note = |claim| Note::new(Symbol::Disk, Tone::Info, format!("Disk {claim} is here"));
    disks.into_iter().take(MOST_NOTES).map(|disk| note(disk.claim)).collect()
}

/// Says what the signs on the pods mean, where they are troubles.
fn add_marks(notes: &mut Vec<Note>, pods: &[PodChip]) {
    for mark in pods.iter().filter_map(|pod| pod.mark.as_ref()) {
        if mark.tone != Tone::Plain && !notes.contains(mark) && notes.len() < MOST_NOTES {
            notes.push(mark.clone());
        }
    }
}

fn wrongly_evicted(canvas: &Canvas, node: &Node) -> Vec<PodChip> {
    let scene = canvas.scene;
    let mut gone = Vec::new();
    for (_, _, verdict) in scene.world.protected_evictions() {
        let is_gone = scene.cluster.pod(verdict.id).is_none();
        if is_gone && verdict.node == node.spec.name && gone.len() < MOST_ABSENT_PODS {
            let id = Ref { kind: Kind::Pod, key: verdict.pod.clone() };
            let text = match verdict.workload {
                Some(_) => "Evicted, though it was protected",
                None => "Evicted for good: it has no owner to make another",
            };
            let mark = Note::new(Symbol::Leaving, Tone::Bad, text);
            gone.push(chips::absent(scene, &id, "Evicted", mark));
        }
    }
    gone
}
