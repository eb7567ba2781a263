//! How much work a run may do. Work is counted, never timed, so a run stops at the same place on
//! every machine.

use podyard_model::{Kind, Quantity, limits};

use crate::Scenario;

/// A budget of some tens of milliseconds, for jobs that run in slices.
pub const SLICE: u64 = 500_000;

/// A retry storm of one replica uses this up in a little more than a simulated day.
const BASE: u64 = 100_000_000;
/// What placing and starting a pod takes, beside looking at the nodes.
const PER_POD: u64 = 2000;
const DEFAULT_PODS_ON_A_NODE: u64 = 110;

/// The work that a whole run of this scenario may take. It grows with the pods that the scenario
/// asks for and has room for, so that a large healthy cluster is never cut short.
pub fn work_budget(scenario: &Scenario) -> u64 {
    let variants = || scenario.variants.iter();
    let objects = || scenario.objects.iter().chain(variants().flat_map(|variant| &variant.objects));
    let most = limits::LIVE_PODS as u64;
    let (mut nodes, mut room) = (0, 0);
    for node in objects().filter(|object| object.kind == Kind::Node) {
        let stated = ["status.allocatable.pods", "status.capacity.pods"]
            .map(|path| Quantity::of(node.json.at(path)).value());
        nodes += 1;
        room += (stated[0].max(stated[1]).max(0) as u64).clamp(DEFAULT_PODS_ON_A_NODE, most);
    }
    let in_objects =
        objects().filter(|object| object.kind >= Kind::Pod).map(|object| match object.kind {
            Kind::DaemonSet => nodes,
            _ => ["replicas", "completions", "parallelism"]
                .iter()
                .filter_map(|field| object.json["spec"][*field].int())
                .max()
                .unwrap_or(1)
                .max(0) as u64,
        });
    let steps =
        scenario.steps.iter().chain(variants().flat_map(|variant| variant.steps.iter().flatten()));
    let texts =
        steps.flat_map(|step| step.stdin.iter().chain([&step.run])).chain(scenario.files.values());
    let in_steps = texts.flat_map(|text| text.split("replicas").skip(1)).filter_map(|rest| {
        rest.trim_start_matches([' ', '=', ':', '"'])
            .split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    });
    let asked = in_objects.chain(in_steps).fold(0, u64::saturating_add);
    BASE + (PER_POD + nodes) * asked.min(room).min(most)
}
