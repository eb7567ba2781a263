//! What a pod asks of a node, beside room.

use podyard_engine::{Cluster, Node, Pod};
use podyard_model::{Key, Name, Operator, Requirement, VolumeSpec, ZONE};
use podyard_view::{Note, Symbol, Tone};

use crate::names::short_key;

const MOST_NOTES: usize = 4;

/// Those of its node selector and of all the terms of its required node affinity.
pub fn requirements(pod: &Pod) -> Vec<Requirement> {
    let rule = &pod.spec().node_rule;
    let pairs = rule.selector.pairs().iter();
    let mut all: Vec<Requirement> = pairs.map(|(key, it)| Requirement::equals(key, it)).collect();
    for term in rule.affinity.iter().flat_map(|terms| &terms.0) {
        all.extend(term.labels.iter().cloned());
    }
    all
}

pub fn wishes(pod: &Pod) -> Vec<String> {
    let in_short = |mut wish: Requirement| {
        wish.key = short_key(&wish.key).into();
        if wish.operator == Operator::In && wish.values.len() == 1 {
            wish.operator = Operator::Equals;
        }
        wish.to_string()
    };
    requirements(pod).into_iter().map(in_short).collect()
}

/// A claim whose volume only some nodes can reach.
pub struct TiedDisk<'a> {
    pub claim: Name,
    volume: &'a VolumeSpec,
}

impl TiedDisk<'_> {
    pub fn is_reached_from(&self, node: &Node) -> bool {
        let is_in_zone = match (self.volume.labels.get(ZONE), node.spec.labels.get(ZONE)) {
            (Some(zones), Some(own)) => zones.split("__").any(|zone| zone == own.as_str()),
            _ => true,
        };
        is_in_zone && self.volume.is_reachable_from(&node.spec)
    }
}

pub fn tied_disks<'a>(cluster: &'a Cluster, pod: &Pod) -> Vec<TiedDisk<'a>> {
    let mut disks = Vec::new();
    for claim in pod.spec().volumes.claims_of(&pod.key.name) {
        let key = Key { namespace: pod.key.namespace.clone(), name: claim.clone() };
        let volume = cluster.claim(&key).and_then(|it| cluster.volume(it.volume.as_ref()?));
        if let Some(volume) = volume
            && (volume.nodes.is_some() || volume.labels.has(ZONE))
        {
            disks.push(TiedDisk { claim, volume });
        }
    }
    disks
}

/// For the tray, beside the pending pod.
pub fn notes(cluster: &Cluster, pod: &Pod) -> Vec<Note> {
    let note = |symbol, text: String| Note::new(symbol, Tone::Plain, text);
    let spec = pod.spec();
    let mut notes = Vec::new();
    for wish in wishes(pod) {
        notes.push(note(Symbol::Label, format!("Wants {wish}")));
    }
    for disk in tied_disks(cluster, pod) {
        notes.push(note(Symbol::Disk, format!("Needs disk {}", disk.claim)));
    }
    for port in &spec.host_ports {
        notes.push(note(Symbol::Port, format!("Needs port {port}")));
    }
    for term in spec.pod_terms.iter().filter(|term| term.is_required()) {
        let (symbol, verb) =
            if term.repels { (Symbol::Repel, "Avoids") } else { (Symbol::Label, "Joins") };
        notes.push(note(symbol, format!("{verb} pods with {}", term.selector)));
    }
    notes.truncate(MOST_NOTES);
    notes
}
