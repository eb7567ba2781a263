//! Reads a trial's end: is the trouble gone, and what else moved?

use podyard_engine::{Pod, World};
use podyard_model::{Ref, SortedMap, SortedSet};

use crate::findings::{pods_of, workload_of};
use crate::words::{counted, listed};
use crate::{Finding, FindingKind, Player, findings};

const OTHER_POD_STOPPED: u32 = 10;
const NEW_FINDING: u32 = 15;
/// The storm ends, but the workload is left with no pod.
const NOTHING_RUNS: u32 = 30;

pub(super) fn is_cured(finding: &Finding, start: &Player, end: &Player) -> bool {
    let cluster = end.world().cluster();
    let standing: Vec<FindingKind> = findings(end.world())
        .iter()
        .filter(|found| found.owner() == finding.owner())
        .map(|found| found.kind)
        .collect();
    let pods = pods_of(cluster, finding.owner());
    match finding.kind {
        // A pod that waits, with a message, is the right end of a storm.
        FindingKind::RetryStorm => {
            !standing.contains(&FindingKind::RetryStorm)
                && !standing.contains(&FindingKind::CreateRefused)
        }
        FindingKind::BlockedDrain => start
            .world()
            .cluster()
            .pod_named(&finding.subject.key)
            .is_some_and(|pod| cluster.pod(pod.id).is_none()),
        _ => {
            let is_placed = |pod: &&Pod| pod.node.is_some() && pod.failure.is_none();
            let all_placed = pods.iter().filter(|pod| pod.is_active()).all(is_placed)
                && pods.iter().any(is_placed);
            let is_trouble = |kind: &FindingKind| {
                kind.has_fixes()
                    || matches!(kind, FindingKind::CreateRefused | FindingKind::DaemonSetGap)
            };
            all_placed && !standing.iter().any(is_trouble)
        }
    }
}

/// How much was disturbed that `untouched` leaves in peace, and the same in sentences.
pub(super) fn side_effects(
    finding: &Finding,
    start: &World,
    untouched: &World,
    end: &World,
) -> (u32, Vec<String>) {
    let (mut disturbance, mut effects) = (0, Vec::new());
    let runs = |world: &World, pod: &Pod| {
        world.cluster().pod(pod.id).is_some_and(|same| same.is_active() && same.node.is_some())
    };
    let mut stopped: SortedMap<Ref, u32> = SortedMap::new();
    for pod in start
        .cluster()
        .pods()
        .filter(|pod| runs(start, pod) && runs(untouched, pod) && !runs(end, pod))
    {
        *stopped.entry(workload_of(start.cluster(), pod)).or_default() += 1;
    }
    let running = |world: &World, owner: &Ref| {
        pods_of(world.cluster(), owner)
            .iter()
            .filter(|pod| pod.is_active() && pod.node.is_some())
            .count()
    };
    for (owner, count) in &stopped {
        let is_expected = owner == finding.owner() || finding.kind == FindingKind::BlockedDrain;
        disturbance += if is_expected { 2.min(*count) } else { OTHER_POD_STOPPED * count };
        let verb = match (running(end, owner) >= running(start, owner), *count == 1) {
            (true, true) => "is replaced",
            (true, false) => "are replaced",
            (false, true) => "stops",
            (false, false) => "stop",
        };
        effects.push(format!("{} of {owner} {verb}.", counted(count, "running pod")));
    }
    if effects.len() > 5 {
        let more = effects.drain(4..).count();
        effects.push(format!("Pods of {more} more workloads move."));
    }
    let newcomers = pods_of(end.cluster(), finding.owner())
        .into_iter()
        .filter(|pod| pod.is_active() && !runs(start, pod));
    let nodes: SortedSet<_> = newcomers.filter_map(|pod| end.cluster().node_name_of(pod)).collect();
    if !nodes.is_empty() {
        let keeps_some = pods_of(end.cluster(), finding.owner())
            .iter()
            .any(|pod| runs(start, pod) && runs(end, pod));
        let verb = if keeps_some { "gains pods on" } else { "then runs on" };
        effects.insert(0, format!("{} {verb} {}.", finding.owner(), listed(nodes)));
    }
    if running(end, finding.owner()) == 0 && finding.kind == FindingKind::RetryStorm {
        disturbance += NOTHING_RUNS;
    }
    let troubles = |world: &World| -> SortedMap<_, _> {
        findings(world)
            .into_iter()
            .map(|found| ((found.kind, found.owner().clone()), found))
            .collect()
    };
    let (before, after) = (troubles(untouched), troubles(end));
    let raised = after.iter().filter(|(key, _)| !before.contains_key(key));
    for ((_, new), lead) in raised.zip(["Afterwards: ", "", ""]) {
        disturbance += if new.owner() == finding.owner() { NEW_FINDING / 3 } else { NEW_FINDING };
        effects.push(format!("{lead}{}", new.summary));
    }
    let cured = before.keys().filter(|key| !after.contains_key(key) && key.1 != *finding.owner());
    let cured: SortedSet<&Ref> = cured.map(|(_, owner)| owner).collect();
    if !cured.is_empty() {
        effects.push(format!("It also helps {}.", listed(cured)));
    }
    if stopped.is_empty() {
        effects.push("No running pod is disturbed.".into());
    }
    (disturbance, effects)
}
