//! How much work a run may do. Work is counted, never timed, so a run stops at the same place on
//! every machine.

use crate::Scenario;

/// A budget of some tens of milliseconds, for jobs that run in slices.
pub const SLICE: u64 = 1_000_000;

const BASE: u64 = 200_000_000;
/// What each pod that the file asks for adds, so that a large healthy cluster is never cut short.
const PER_POD: u64 = 10_000;

/// The work that a whole run of this scenario may take.
pub fn work_budget(scenario: &Scenario) -> u64 {
    let asked =
        scenario.objects.iter().map(|object| object.json.at("spec.replicas").int().unwrap_or(1));
    let most = podyard_model::limits::LIVE_PODS as i64;
    BASE + PER_POD * asked.fold(0, |sum, count| most.min(sum + count.clamp(0, most))) as u64
}
