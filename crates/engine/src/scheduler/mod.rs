//! kube-scheduler: takes pods from its queue, one at a time, and binds or fails them.

mod config;
mod cycle;
mod decision;
mod hints;
mod plugins;
mod preemption;
mod queue;
mod topology;

use std::sync::Arc;

pub use config::{Config, Plugin, Profile};
use cycle::{Attempt, Outcome};
pub use decision::{Candidate, Decision, Failure, NodeVerdict, Preemption, SpreadDomains, Verdict};
use podyard_model::{Invalid, Json, Key, Kind, Millis, Name, Parsed};

use crate::timers::Timer;
use crate::{Evictor, NodeId, Pod, PodId, Unplaced, World};

/// The reason of a victim's DisruptionTarget condition.
pub(crate) const PREEMPTED: &str = "PreemptionByScheduler";
/// Above this many nodes, a decision keeps each node's verdict only for a watched pod.
const DETAILED_NODES: usize = 100;
const SOURCE: &str = "default-scheduler";

#[derive(Clone, Debug, Default)]
pub(crate) struct Scheduler {
    config: Arc<Config>,
    pub queue: queue::Queue,
    topology: topology::Topology,
    /// Where the next search for feasible nodes starts.
    next_start: usize,
    watched: Option<Key>,
}

impl Scheduler {
    pub fn next_due(&self) -> Option<Millis> {
        self.queue.next_due()
    }
}

impl World {
    pub fn scheduler_config(&self) -> &Config {
        &self.scheduler.config
    }

    /// Keeps every node's verdict in this pod's decisions from now on, however large the cluster.
    /// The decisions themselves do not change.
    pub fn watch_pod(&mut self, pod: Option<Key>) {
        self.scheduler.watched = pod;
    }

    /// What the scheduler would decide now for a pod that has no node, with every failing rule on
    /// every node. `None` if no profile has the pod's `schedulerName`.
    pub fn explain(&self, pod: &Pod) -> Option<Decision> {
        let mut topology = self.scheduler.topology.clone();
        Some(self.attempt(pod, true)?.run(&mut topology).decision)
    }

    fn attempt<'a>(&'a self, pod: &'a Pod, is_detailed: bool) -> Option<Attempt<'a>> {
        Some(Attempt {
            cluster: &self.cluster,
            profile: self.scheduler.config.profile(&pod.spec().scheduler)?,
            pod,
            now: self.now,
            start: self.scheduler.next_start,
            chance: self.chance.text(&pod.key.namespace).text(&pod.key.name),
            is_detailed,
        })
    }

    pub(crate) fn schedule_one(&mut self) {
        let Some(pod) =
            self.scheduler.queue.pop(self.now).and_then(|id| self.cluster.pod(id)).cloned()
        else {
            return;
        };
        let is_detailed = self.cluster.node_count() <= DETAILED_NODES
            || self.scheduler.watched.as_ref() == Some(&pod.key);
        let mut topology = std::mem::take(&mut self.scheduler.topology);
        let outcome = self.attempt(&pod, is_detailed).map(|attempt| attempt.run(&mut topology));
        self.scheduler.topology = topology;
        let Some(mut outcome) = outcome else { return };
        self.work += outcome.work;
        self.scheduler.next_start = outcome.next_start;
        match outcome.node {
            Some(node) => self.bind(&pod, node),
            None => self.fail(&pod, &outcome),
        }
        outcome.decision.number = self.logs.decisions.total();
        self.logs.decisions.push(outcome.decision);
    }

    fn bind(&mut self, pod: &Pod, node: NodeId) {
        let spec = self.cluster.node(node).spec.clone();
        for (claim, volume) in plugins::volume_binding::plan(&self.cluster, pod, &spec) {
            self.supply_claim(&claim, volume, Some(&spec));
        }
        let (now, past_cordon) = (self.now, self.breaks_cordon(pod.spec(), node));
        let message = format!("Successfully assigned {} to {}", pod.key, spec.name);
        self.event(pod.reference(), SOURCE, "Scheduled", message);
        self.update_pod(pod.id, |pod| {
            (pod.node, pod.bound, pod.bound_past_cordon) = (Some(node), now, past_cordon);
            (pod.nominated, pod.unplaced) = (None, None);
        });
    }

    fn fail(&mut self, pod: &Pod, outcome: &Outcome) {
        let message = outcome.decision.message.clone().unwrap_or_default();
        self.warning(pod.reference(), SOURCE, "FailedScheduling", message.to_string());
        let flush_at =
            self.scheduler.queue.park(pod, self.now, &outcome.rejectors, &self.scheduler.config);
        self.timers.set(flush_at, Timer::QueueFlush(pod.id));
        let since = pod.unplaced.as_ref().map_or(self.now, |earlier| earlier.since);
        let unplaced = Some(Unplaced { since, at: self.now, message });
        self.update_pod(pod.id, |pod| {
            (pod.unplaced, pod.nominated) = (unplaced, outcome.nominated)
        });
        if let Some(node) = outcome.nominated.filter(|_| !outcome.victims.is_empty()) {
            self.preempt(pod, node, &outcome.victims);
        }
    }

    fn preempt(&mut self, pod: &Pod, node: NodeId, victims: &[PodId]) {
        let name: Name = self.cluster.node(node).spec.name.clone();
        let waiting = self.cluster.resolve(&self.cluster.node(node).nominated);
        let outranked: Vec<PodId> = waiting
            .filter(|other| other.priority() < pod.priority())
            .map(|other| other.id)
            .collect();
        for other in outranked {
            self.update_pod(other, |other| other.nominated = None);
        }
        let staying: Vec<_> = self
            .cluster
            .resolve(victims)
            .filter(|victim| !victim.is_terminating())
            .cloned()
            .collect();
        for victim in staying {
            let message = format!("Preempted by pod {} on node {name}", self.pod_uid(pod));
            self.event(victim.reference(), SOURCE, "Preempted", message);
            self.remove_by_force(&victim, Evictor::Preemption, None, PREEMPTED);
        }
    }

    pub(crate) fn configure_scheduler(
        &mut self,
        kind: Kind,
        json: &Json,
        notices: &mut Vec<Invalid>,
    ) -> Parsed<()> {
        let config = Config::parse(kind, json, notices)?;
        let own = [Kind::KubeSchedulerConfiguration, Kind::Policy];
        match own.into_iter().find(|own| self.cluster.objects(*own).next().is_some()) {
            Some(stronger) if kind == Kind::Scheduler => {
                let overridden = Invalid::new(format!("the {stronger} overrides this profile"))
                    .within("spec.profile");
                notices.extend((!json.at("spec.profile").is_empty()).then_some(overridden));
            }
            _ => {
                self.scheduler.config = Arc::new(config);
                self.restart_scheduler();
            }
        }
        Ok(())
    }

    pub(crate) fn policy_is_gone(&mut self, kind: Kind) {
        if matches!(kind, Kind::DeschedulerPolicy | Kind::KubeDescheduler) {
            return self.stop_descheduler();
        }
        let kinds = [Kind::KubeSchedulerConfiguration, Kind::Policy, Kind::Scheduler];
        let left = kinds.into_iter().find_map(|kind| self.cluster.objects(kind).next());
        let config =
            left.and_then(|left| Config::parse(left.id.kind, &left.json, &mut Vec::new()).ok());
        self.scheduler.config = Arc::new(config.unwrap_or_default());
        self.restart_scheduler();
    }

    /// A scheduler that starts has an empty queue and lists the waiting pods anew.
    pub(crate) fn restart_scheduler(&mut self) {
        self.scheduler.queue = queue::Queue::default();
        for pod in self.cluster.unscheduled_pods().cloned().collect::<Vec<_>>() {
            self.offer_to_queue(&pod);
        }
    }

    fn offer_to_queue(&mut self, pod: &Pod) {
        let spec = pod.spec();
        match self.scheduler.config.profile(&spec.scheduler) {
            Some(profile) if profile.honors_gates && !spec.gates.is_empty() => {}
            Some(_) => self.scheduler.queue.add(pod),
            None => self.notice(format!(
                "No scheduler profile is named \"{}\", so the pods that ask for it stay Pending with no event.",
                spec.scheduler
            )),
        }
    }
}
