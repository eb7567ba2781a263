//! Where a pod's values came from, and who is behind what keeps it off a node.
//!
//! Nothing is remembered for this. A pod's spec is compared with its owner's template, and with
//! the objects from which admission fills it in.

pub(crate) mod labels;
pub(crate) mod neighbours;
pub(crate) mod priority;
pub(crate) mod quota;
pub(crate) mod requests;
pub(crate) mod room;
#[cfg(test)]
mod tests;
pub(crate) mod volumes;

use podyard_engine::{Cluster, Pod, Reason, World};
use podyard_model::{Json, Name, Ref};

/// A sentence or two, and the objects that they name.
pub struct Note {
    pub text: String,
    pub objects: Vec<Ref>,
}

impl Note {
    fn new(text: String, objects: impl IntoIterator<Item = Ref>) -> Note {
        Note { text, objects: objects.into_iter().collect() }
    }
}

/// What the pod asks for, and its author did not write.
pub fn of_values(cluster: &Cluster, pod: &Pod) -> Vec<Note> {
    let mut notes = Vec::new();
    for (resource, _) in pod.spec().demand.requests.iter() {
        notes.extend(requests::notes(cluster, pod, resource));
    }
    notes.extend(labels::added_selectors(cluster, pod).iter().map(labels::AddedSelector::note));
    notes.extend(priority::from_default_class(cluster, pod));
    let mut terms = pod.spec().pod_terms.iter();
    notes.extend(terms.find_map(|term| neighbours::overreach(cluster, pod, term)));
    notes
}

/// What lies behind a reason that these nodes have. It is as the first of them gave it.
pub(crate) fn of_reason(world: &World, pod: &Pod, reason: &Reason, nodes: &[&Name]) -> Vec<Note> {
    let cluster = world.cluster();
    let mut notes = Vec::new();
    match reason {
        Reason::Insufficient { resource, .. } => {
            if reason.yields_to_preemption() {
                notes.extend(room::holders(cluster, pod, resource, nodes));
            }
            notes.extend(requests::notes(cluster, pod, resource));
        }
        Reason::NodeRule { .. } => notes = labels::behind_node_rule(cluster, pod),
        Reason::SpreadLabelMissing(key) => notes.extend(labels::unknown_key(cluster, key)),
        Reason::PodAffinity { term, domain: None } => {
            notes.extend(labels::unknown_key(cluster, &term.topology_key));
        }
        Reason::PodAntiAffinity { term, .. } | Reason::PodAffinity { term, .. } => {
            notes.extend(neighbours::overreach(cluster, pod, term));
        }
        Reason::HostPort { holder, .. } => {
            notes.extend(neighbours::port_holder(cluster, pod, holder));
        }
        Reason::Skew { rule, .. } => notes.extend(neighbours::closed_domains(cluster, pod, rule)),
        Reason::ClaimMissing(claim) | Reason::ClaimNotMade(claim) => {
            notes.extend(volumes::refused_claim(world, &pod.key.sibling(claim)));
        }
        _ => {}
    }
    notes
}

/// The spec as its author wrote it. That of a pod with no owner is lost at admission.
fn written_spec<'a>(cluster: &'a Cluster, pod: &Pod) -> Option<&'a Json> {
    Some(cluster.object(pod.owner.as_ref()?)?.json.at("spec.template.spec"))
}
