//! For each reason that a node refuses a pod, the changes that would remove it.

mod labels;
mod neighbours;
mod priority;
mod shortage;
mod taints;
mod volumes;

pub(crate) use labels::match_os;
use podyard_engine::scheduler::Decision;
use podyard_engine::{Cluster, Node, Pod, Reason, World};
use podyard_model::Taint;
pub(super) use shortage::lower_request_to;
pub(crate) use taints::{relieve_pressure, tolerate};
pub(crate) use volumes::stop_holder;

use super::{Change, PodClaim, cost, ways_to_a_claim};
use crate::pods::stored_workload;

/// A pod, and a node that refuses it.
pub(crate) struct Misfit<'a> {
    pub world: &'a World,
    pub cluster: &'a Cluster,
    pub pod: &'a Pod,
    pub node: &'a Node,
    /// The verdicts on all nodes, where the scheduler gave any.
    pub decision: Option<&'a Decision>,
}

impl Misfit<'_> {
    /// Alternatives: any one of them removes the reason.
    pub fn changes(&self, reason: &Reason) -> Vec<Change> {
        match reason {
            Reason::Cordoned => vec![taints::uncordon(self)],
            Reason::Taint(taint) if taint.key == Taint::UNSCHEDULABLE => {
                vec![taints::uncordon(self)]
            }
            Reason::Taint(_) => taints::changes(self),
            Reason::NodeRule { .. } => labels::changes(self),
            Reason::Insufficient { resource, requested, .. } => {
                shortage::changes(self, resource, *requested)
            }
            Reason::HostPort { port, .. } => vec![neighbours::drop_host_port(port.port)],
            Reason::Skew { rule, .. } => vec![
                neighbours::honour_taints(rule.topology_key.clone()),
                neighbours::drop_min_domains(rule.topology_key.clone()),
                neighbours::soften_spread(rule.topology_key.clone()),
            ],
            Reason::SpreadLabelMissing(key) => {
                let mut changes = Vec::from_iter(neighbours::correct_key(self.cluster, key));
                changes.push(neighbours::soften_spread(key.clone()));
                changes
            }
            // The plugin stops at the affinity, so the anti-affinity may be in the way too.
            Reason::PodAffinity { term, .. } => {
                let mut changes =
                    vec![neighbours::soften_affinity(), neighbours::soften_both_affinities()];
                changes.extend(neighbours::correct_key(self.cluster, &term.topology_key));
                changes
            }
            Reason::PodAntiAffinity { .. } | Reason::Repelled { .. } => {
                vec![neighbours::soften_anti_affinity()]
            }
            Reason::ClaimMissing(claim) | Reason::ClaimNotMade(claim) => {
                ways_to_a_claim(self.world, self.pod, claim)
            }
            Reason::ClaimUnbound { claim, why } | Reason::NoVolumeToBind { claim, why, .. } => {
                volumes::ways_to_a_volume(self, claim, why.as_ref())
            }
            Reason::VolumeNodes { volume, .. } | Reason::VolumeZone { volume, .. } => {
                let claim = PodClaim::of_volume(self.cluster, self.pod, volume);
                claim.map(|claim| claim.ways_to_a_nearer_volume(volume)).unwrap_or_default()
            }
            Reason::ClaimInUse(claim) => Vec::from_iter(volumes::free_claim(self, claim)),
            Reason::NodeName(_)
            | Reason::ProfileAffinity(_)
            | Reason::NotNamed(_)
            | Reason::NamesConflict
            | Reason::DiskConflict { .. }
            | Reason::VolumeCount { .. }
            | Reason::VolumeMissing { .. }
            | Reason::VolumeNotFound(_)
            | Reason::ClaimDeleted(_)
            | Reason::ClaimLost { .. }
            | Reason::FeatureMissing(_)
            | Reason::LabelPresence { .. }
            | Reason::ServiceAffinity { .. } => Vec::new(),
        }
    }

    /// The cost of a change that opens this very node to the pod.
    fn cost_of_opening(&self, cost: u32) -> u32 {
        if self.node.is_control_plane() { cost + cost::CONTROL_PLANE } else { cost }
    }

    /// Whether it is the pod itself, or another of its workload.
    fn is_sibling(&self, other: &Pod) -> bool {
        let workload_of = |pod: &Pod| stored_workload(self.cluster, pod).map(|object| &object.id);
        let own = workload_of(self.pod);
        other.id == self.pod.id || own.is_some() && workload_of(other) == own
    }
}
