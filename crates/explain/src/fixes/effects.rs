//! Reads the end of an attempt: is the trouble gone, and what else moved?

use podyard_engine::{Pod, World};
use podyard_model::{Kind, Ref, SortedMap, SortedSet};

use super::Remedy;
use crate::pods::{is_filler, pods_of};
use crate::words::{counted, listed};
use crate::{Finding, FindingKind, findings};

const OTHER_POD_STOPPED: u32 = 10;
/// Each pod that is expected to stop costs 1, up to this much for one workload.
const EXPECTED_STOPS: u32 = 2;
const NEW_OWN_FINDING: u32 = 5;
const NEW_OTHER_FINDING: u32 = 15;
const SHOWN_WORKLOADS: usize = 5;
const SHOWN_FINDINGS: usize = 3;

/// The cure for pods that lack a place: all have one, and no like trouble stands instead.
pub(crate) fn all_pods_are_placed(finding: &Finding, _start: &World, end: &World) -> bool {
    let pods = pods_of(end.cluster(), finding.owner());
    let is_placed = |pod: &&Pod| pod.node.is_some() && pod.failure.is_none();
    let spoils =
        |found: &Finding| found.owner() == finding.owner() && found.kind.rule().spoils_a_fix;
    pods.iter().any(is_placed)
        && pods.iter().filter(|pod| pod.is_active()).all(is_placed)
        && !findings(end).iter().any(spoils)
}

/// What a fix did beside curing.
#[derive(Default)]
pub(super) struct Effects {
    /// In the units of a change's cost.
    pub disturbance: u32,
    pub sentences: Vec<String>,
}

/// A cure, and how things would have gone without it.
pub(super) struct Aftermath<'a> {
    pub finding: &'a Finding,
    pub remedy: &'a Remedy,
    pub start: &'a World,
    /// As long after the start as `end`, with nothing done.
    pub untouched: &'a World,
    pub end: &'a World,
}

impl Aftermath<'_> {
    pub fn effects(&self) -> Effects {
        let mut effects = Effects::default();
        let stopped = self.stopped_pods();
        self.tell_new_pods(&mut effects);
        self.tell_stopped_pods(&stopped, &mut effects);
        self.tell_outage(&mut effects);
        self.tell_findings(&mut effects);
        if stopped.is_empty() {
            effects.sentences.push("No running pod is disturbed.".into());
        }
        if running_count(self.end, self.finding.owner()) == 0 {
            effects.disturbance += self.remedy.cost_if_nothing_runs;
        }
        effects
    }

    /// A filler stands for pods of which nothing is known, so nothing proves that they can go.
    pub fn stops_a_filler(&self) -> bool {
        // A daemon has no other node, so its place must come from them.
        if self.finding.owner().kind == Kind::DaemonSet {
            return false;
        }
        let mut fillers = self.start.cluster().pods().filter(|pod| is_filler(pod));
        !self.remedy.moves_other_pods
            && fillers.any(|pod| runs(self.untouched, pod) && !runs(self.end, pod))
    }

    /// How many pods of each workload would have gone on running, and do not.
    fn stopped_pods(&self) -> SortedMap<Ref, u32> {
        let cluster = self.start.cluster();
        let mut stopped = SortedMap::new();
        for pod in cluster.pods() {
            if runs(self.start, pod) && runs(self.untouched, pod) && !runs(self.end, pod) {
                *stopped.entry(cluster.workload_or_pod(pod)).or_default() += 1;
            }
        }
        stopped
    }

    fn tell_new_pods(&self, effects: &mut Effects) {
        let cluster = self.end.cluster();
        let owner = self.finding.owner();
        let pods = pods_of(cluster, owner);
        let newcomers = pods.iter().filter(|pod| pod.is_active() && !runs(self.start, pod));
        let nodes: SortedSet<_> = newcomers.filter_map(|pod| cluster.node_name_of(pod)).collect();
        if nodes.is_empty() {
            return;
        }
        let keeps_some = pods.iter().any(|pod| runs(self.start, pod) && runs(self.end, pod));
        let verb = if keeps_some { "gains pods on" } else { "then runs on" };
        effects.sentences.push(format!("{owner} {verb} {}.", listed(nodes)));
    }

    fn tell_stopped_pods(&self, stopped: &SortedMap<Ref, u32>, effects: &mut Effects) {
        let mut sentences = Vec::new();
        for (workload, &count) in stopped {
            if workload == self.finding.owner() || self.remedy.moves_other_pods {
                effects.disturbance += count.min(EXPECTED_STOPS);
            } else {
                effects.disturbance += count * OTHER_POD_STOPPED;
            }
            let is_made_up =
                running_count(self.end, workload) >= running_count(self.start, workload);
            let verb = match (is_made_up, count) {
                (true, 1) => "is replaced",
                (true, _) => "are replaced",
                (false, 1) => "stops",
                (false, _) => "stop",
            };
            let pod = match workload.kind {
                Kind::Pod => self.start.cluster().pod_named(&workload.key),
                _ => None,
            };
            sentences.push(match pod {
                Some(pod) if is_filler(pod) => "The node's other pods stop.".into(),
                Some(_) => format!("{workload} {verb}."),
                None => format!("{} of {workload} {verb}.", counted(count, "running pod")),
            });
        }
        if sentences.len() > SHOWN_WORKLOADS {
            let more = sentences.split_off(SHOWN_WORKLOADS - 1).len();
            sentences.push(format!("Pods of {more} more workloads move."));
        }
        effects.sentences.extend(sentences);
    }

    fn tell_outage(&self, effects: &mut Effects) {
        let owner = self.finding.owner();
        let at_zero =
            |world: &World| world.uptimes().get(owner).map_or(0, |it| it.time_at_zero(world.now()));
        let is_up = |world: &World| world.cluster().ready_pods(owner) > 0;
        if owner.kind != Kind::Pod
            && is_up(self.start)
            && at_zero(self.end) > at_zero(self.untouched)
        {
            effects.sentences.push("For a time it has no ready pod.".into());
        }
    }

    fn tell_findings(&self, effects: &mut Effects) {
        let owner = self.finding.owner();
        let before = findings_by_workload(self.untouched);
        let after = findings_by_workload(self.end);
        let raised = after.iter().filter(|(key, _)| !before.contains_key(key));
        for (index, (_, new)) in raised.take(SHOWN_FINDINGS).enumerate() {
            let is_own = new.owner() == owner;
            effects.disturbance += if is_own { NEW_OWN_FINDING } else { NEW_OTHER_FINDING };
            let lead = if index == 0 { "Afterwards: " } else { "" };
            effects.sentences.push(format!("{lead}{}", new.summary));
        }
        let mut helped = SortedSet::new();
        for (key, old) in &before {
            if !after.contains_key(key) && old.owner() != owner {
                helped.insert(old.owner());
            }
        }
        if !helped.is_empty() {
            effects.sentences.push(format!("It also helps {}.", listed(helped)));
        }
    }
}

/// Whether a pod, perhaps of another moment, has a node and its volumes in this world.
fn runs(world: &World, pod: &Pod) -> bool {
    let same = world.cluster().pod(pod.id);
    same.is_some_and(|same| same.is_active() && same.node.is_some() && !same.awaits_volume)
}

fn running_count(world: &World, workload: &Ref) -> usize {
    pods_of(world.cluster(), workload).iter().filter(|pod| runs(world, pod)).count()
}

fn findings_by_workload(world: &World) -> SortedMap<(FindingKind, Ref), Finding> {
    findings(world).into_iter().map(|found| ((found.kind, found.owner().clone()), found)).collect()
}
