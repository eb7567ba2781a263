//! The smallest changes that cure a finding, each proven on a copy of the simulation.
//!
//! A finding's remedy puts changes together into proposals. None of them needs to be right: a
//! [`Search`] has each one played, and keeps those that cure.

mod admission;
mod autoscalers;
mod bounds;
mod change;
mod claim_templates;
mod claims;
mod command;
mod effects;
mod far_volumes;
mod growth;
mod misfit;
mod new_nodes;
mod overtime;
mod placement;
mod plans;
mod precautions;
mod refused_claims;
mod rollout;
mod search;
mod spec_edit;
#[cfg(test)]
mod tests;

pub(crate) use admission::{lift_veto, ways_past_admission};
pub(crate) use autoscalers::{annotate_pods, raise_bound, set_autoscaler_flag};
pub(crate) use change::{Change, Proposal, cost};
pub(crate) use claims::PodClaim;
pub use command::Command;
pub(crate) use effects::all_pods_are_placed;
pub(crate) use misfit::{Misfit, match_os, relieve_pressure, stop_holder, tolerate};
pub(crate) use placement::{scalable_workload, scale_to_what_runs};
pub(crate) use plans::Plans;
use podyard_engine::World;
pub use precautions::{Threat, precaution};
pub(crate) use refused_claims::ways_to_a_claim;
pub(crate) use rollout::recreate_strategy;
pub use search::{Attempt, Ending, Fix, Search};

use crate::Finding;

/// How fixes are found for one kind of finding.
pub(crate) struct Remedy {
    /// What is worth trying.
    pub propose: fn(&Case) -> Vec<Proposal>,
    pub is_cured: fn(&Finding, start: &World, end: &World) -> bool,
    /// Whether it is no disturbance that the pods of other workloads stop, as in a drain.
    pub moves_other_pods: bool,
    /// Added to the cost of a cure that leaves the workload with no pod on a node.
    pub cost_if_nothing_runs: u32,
}

/// A finding to be cured.
pub struct Case<'a> {
    /// The one that the finding was read from.
    pub world: &'a World,
    pub finding: &'a Finding,
    /// The command lines of the story so far.
    pub commands_run: &'a [&'a str],
}
