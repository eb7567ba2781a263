//! kube-scheduler: takes pods from its queue, one at a time, and finds each a node.
//!
//! A `Scheduler` reads the cluster and never writes to it. It is told of every change, and an
//! attempt returns an `Outcome` for its caller to carry out.

mod attempt;
mod config;
mod decision;
mod filters;
mod histogram;
mod outcome;
mod plugins;
mod queue;
mod ranking;
mod retry;
mod retry_without_hints;
mod search;
mod second;
pub(crate) mod topology;
mod trial;
mod wiring;

use std::sync::Arc;

use attempt::{Attempt, Conclusion};
pub use config::{Config, Profile};
pub(crate) use config::{has_default_profile, is_for_second_scheduler};
pub use decision::{Candidate, Decision, Failure, NodeVerdict, Preemption, SpreadDomains, Verdict};
pub(crate) use outcome::{
    Attempted, Binding, ClaimBinding, Displacement, Outcome, Reaction, UnknownProfile,
    Unschedulable,
};
pub use plugins::{Plugin, Point};
use podyard_model::{Invalid, Json, Key, Kind, Millis, Parsed, Ref, SortedSet, limits};
use queue::Queue;
use second::Seconds;
use topology::Topology;
pub(crate) use trial::Trial;

use crate::chance::Chance;
use crate::store::Store;
use crate::{Cluster, Pod, PodId};

/// The reason of a victim's DisruptionTarget condition.
pub(crate) const PREEMPTED: &str = "PreemptionByScheduler";
/// Above this many nodes, a decision keeps each node's verdict only for a watched pod.
const DETAILED_NODES: usize = 100;
/// The kinds that configure the scheduler. The first of which there is an object counts.
const CONFIG_KINDS: [Kind; 3] = [Kind::KubeSchedulerConfiguration, Kind::Policy, Kind::Scheduler];

#[derive(Clone, Debug, Default)]
pub(crate) struct Scheduler {
    /// The default scheduler's.
    config: Arc<Config>,
    seconds: Seconds,
    queue: Queue,
    topology: Topology,
    /// Where the next search for feasible nodes starts.
    next_start: usize,
    /// See [`Attempt::past`].
    past: usize,
    watched: Option<Key>,
    /// The pods that a dump has as unschedulable, and that got a node or made room at once.
    pub doubted: SortedSet<PodId>,
}

impl Scheduler {
    pub fn new(seed: u64) -> Scheduler {
        Scheduler { past: (seed % limits::NODES as u64) as usize, ..Scheduler::default() }
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// That of the running scheduler which has this profile.
    fn config_for(&self, profile: &str) -> Option<&Arc<Config>> {
        match self.config.profile(profile) {
            Some(_) => Some(&self.config),
            None => self.seconds.config_for(profile),
        }
    }

    pub fn profile(&self, name: &str) -> Option<&Profile> {
        self.config_for(name)?.profile(name)
    }

    pub fn second_with(&self, profile: &str) -> Option<&Ref> {
        self.seconds.host_of(profile)
    }

    pub fn parked_until(&self, pod: PodId) -> Option<Millis> {
        self.queue.parked_until(pod)
    }

    /// Keeps every node's verdict in this pod's decisions, however large the cluster.
    pub fn watch_pod(&mut self, pod: Option<Key>) {
        self.watched = pod;
    }

    /// When the queue next has a pod to try.
    pub fn next_due(&self) -> Option<Millis> {
        self.queue.next_due()
    }

    /// Retries a pod that is still parked at its [`Unschedulable::flush_at`].
    pub fn flush(&mut self, pod: PodId, now: Millis) {
        self.queue.flush(pod, now);
    }

    /// Tries the next pod of the queue.
    pub fn schedule_next(
        &mut self,
        cluster: &Cluster,
        now: Millis,
        chance: Chance,
    ) -> Option<Attempted> {
        let pod = cluster.pod(self.queue.pop(now)?)?;
        let is_watched = self.watched.as_ref() == Some(&pod.key);
        let config = &*self.config_for(&pod.spec().scheduler)?.clone();
        let attempt = Attempt {
            cluster,
            config,
            profile: config.profile(&pod.spec().scheduler)?,
            pod,
            now,
            start: self.next_start,
            past: self.past,
            chance: chance_for(pod, chance),
            is_detailed: is_watched || cluster.node_count() <= DETAILED_NODES,
        };
        let report = attempt.run(&mut self.topology);
        self.next_start = report.next_start;
        let outcome = match report.conclusion {
            Conclusion::Fits(node) => {
                let claims = plugins::volume_binding::plan(cluster, pod, &cluster.node(node).spec);
                Outcome::Bind(Binding { node, claims })
            }
            Conclusion::FitsNowhere(setback) => Outcome::Unschedulable(Unschedulable {
                flush_at: self.queue.park(
                    pod.id,
                    now,
                    setback.rejectors,
                    config,
                    cluster.release(),
                ),
                message: setback.message,
                nominated: setback.nominated,
                displacement: setback.displacement,
            }),
        };
        Some(Attempted { pod: pod.clone(), outcome, decision: report.decision, work: report.work })
    }

    /// What an attempt would decide, with every failing rule on every node. `None` if no profile
    /// has the pod's `schedulerName`.
    pub fn explain(
        &self,
        cluster: &Cluster,
        pod: &Pod,
        now: Millis,
        chance: Chance,
    ) -> Option<Decision> {
        let attempt = self.attempt(cluster, pod, now, chance)?;
        Some(Attempt { is_detailed: true, ..attempt }.run(&mut self.topology.clone()).decision)
    }

    /// Decides for a pod that is not in the queue, and moves the search on as if it were.
    pub fn rehearse(&mut self, store: &Store, pod: &Pod) -> Option<Decision> {
        let mut topology = std::mem::take(&mut self.topology);
        let attempt = self.attempt(store.cluster(), pod, store.now(), store.chance());
        let report = attempt.map(|attempt| attempt.run(&mut topology));
        self.topology = topology;
        self.next_start = report.as_ref()?.next_start;
        report.map(|report| report.decision)
    }

    pub fn rewind_search(&mut self) {
        self.next_start = 0;
    }

    fn attempt<'a>(
        &'a self,
        cluster: &'a Cluster,
        pod: &'a Pod,
        now: Millis,
        chance: Chance,
    ) -> Option<Attempt<'a>> {
        let config = self.config_for(&pod.spec().scheduler)?;
        Some(Attempt {
            cluster,
            config,
            profile: config.profile(&pod.spec().scheduler)?,
            pod,
            now,
            start: self.next_start,
            past: self.past,
            chance: chance_for(pod, chance),
            is_detailed: false,
        })
    }

    /// Takes in a configuration that is about to be stored, and restarts if it counts.
    pub fn configure(
        &mut self,
        cluster: &Cluster,
        kind: Kind,
        json: &Json,
        notices: &mut Vec<Invalid>,
    ) -> Parsed<Reaction> {
        let config = Config::parse(kind, json, notices)?;
        if !has_default_profile(json) {
            let what = "none is named default-scheduler, so ordinary pods stay Pending; for a \
                        second scheduler, put this in a ConfigMap or set \
                        leaderElection.leaderElect: false";
            notices.push(Invalid::new(what).within("profiles"));
        }
        let in_force = CONFIG_KINDS.into_iter().find(|own| cluster.objects(*own).next().is_some());
        if kind == Kind::Scheduler
            && let Some(stronger) = in_force
            && stronger != Kind::Scheduler
        {
            if !json.at("spec.profile").is_empty() {
                let overridden = Invalid::new(format!("the {stronger} overrides this profile"));
                notices.push(overridden.within("spec.profile"));
            }
            return Ok(Reaction::default());
        }
        self.config = Arc::new(config);
        Ok(self.restart(cluster))
    }

    /// After a configuration was deleted: restarts with the one that is left, or the default.
    pub fn reconfigure(&mut self, cluster: &Cluster) -> Reaction {
        let left = CONFIG_KINDS.into_iter().find_map(|kind| cluster.objects(kind).next());
        let config =
            left.and_then(|left| Config::parse(left.id.kind, &left.json, &mut Vec::new()).ok());
        self.config = Arc::new(config.unwrap_or_default());
        self.restart(cluster)
    }

    /// A scheduler that starts has an empty queue and lists the waiting pods anew.
    pub fn restart(&mut self, cluster: &Cluster) -> Reaction {
        self.queue = Queue::default();
        let mut reaction = Reaction::default();
        for pod in cluster.unscheduled_pods() {
            self.enqueue(pod, &mut reaction);
        }
        reaction
    }

    fn enqueue(&mut self, pod: &Pod, reaction: &mut Reaction) {
        let name = &pod.spec().scheduler;
        let Some(profile) = self.profile(name) else {
            if self.second_with(name).is_none() {
                reaction.unknown_profiles.push(UnknownProfile(name.clone()));
            }
            return;
        };
        if !plugins::scheduling_gates::holds_back(profile, pod) {
            self.queue.add(pod);
        }
    }
}

fn chance_for(pod: &Pod, chance: Chance) -> Chance {
    chance.text(&pod.key.namespace).text(&pod.key.name)
}
