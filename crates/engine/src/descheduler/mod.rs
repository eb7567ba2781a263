//! The descheduler: strategies choose pods, and one evictor protects and limits.

mod config;
mod eviction;
mod evictor;
mod log;
mod node_fit;
mod own_pods;
mod pass;
mod pod_facts;
mod round;
mod runner;
mod schedule;
mod strategies;
mod verdict;

use std::sync::Arc;

pub use config::EVICTOR;
use config::Policy;
use evictor::Evictor;
use own_pods::{Host, Process};
use pass::{ListedNode, ready_nodes};
use podyard_model::{Feature, Invalid, Json, Kind, Millis, Name, Parsed, Ref, Selector, SortedMap};
pub use round::{Figure, NodeUsage, Round, StrategyRun, UsageClass, Verdict};
use runner::Runner;
pub use schedule::Pace;
pub use strategies::Strategy;
pub use verdict::{Exclusion, Outcome, Protection, Violation};

use crate::store::Store;
use crate::{Pod, PodId};

const MOST_PROTECTED_EVICTIONS: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct Descheduler {
    /// The scenario's interval, which comes before a KubeDescheduler's and a flag's.
    fixed_interval: Option<Millis>,
    policy: Option<Arc<Policy>>,
    has_bare_policy: bool,
    started: Millis,
    /// The nodes as they were at the start.
    first_nodes: Arc<[ListedNode]>,
    next_round: Option<Millis>,
    /// The next round where it has no pods of its own.
    own_next_round: Option<Millis>,
    /// It is remembered after its deletion, which so ends the rounds.
    host: Option<Host>,
    processes: SortedMap<PodId, Process>,
    leader: Option<PodId>,
    /// They outlive the log of rounds.
    protected_evictions: Arc<Vec<ProtectedEviction>>,
}

/// How a policy was given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    Object,
    ConfigMap,
}

#[derive(Clone, Debug)]
struct ProtectedEviction {
    at: Millis,
    strategy: Strategy,
    verdict: Verdict,
}

/// A strategy that a profile enables, as it bears on one pod.
#[derive(Clone, Debug)]
pub struct Enabled {
    pub profile: Name,
    pub strategy: Strategy,
    /// Why it does not look at the pod.
    pub exclusion: Option<Exclusion>,
}

/// What anyone may ask.
impl Descheduler {
    /// Whether it has a policy.
    pub fn is_running(&self) -> bool {
        self.policy.is_some()
    }

    pub fn is_dry_run(&self) -> bool {
        let Some(policy) = &self.policy else { return false };
        match self.host() {
            None => policy.is_dry_run,
            Some(host) if self.processes.is_empty() => host.flags.is_dry_run,
            Some(_) => self.processes.values().all(|process| process.flags.is_dry_run),
        }
    }

    /// The workload or pod from whose command line it takes its flags.
    pub fn workload(&self) -> Option<&Ref> {
        self.host().map(|host| &host.id)
    }

    /// When its policy last changed, or its pod last started.
    pub fn started(&self) -> Millis {
        self.started
    }

    pub fn next_round(&self) -> Option<Millis> {
        self.next_round
    }

    /// The nodes that it works on. `None` without a policy.
    pub fn node_selector(&self) -> Option<&Selector> {
        self.policy.as_ref().map(|policy| &policy.node_selector)
    }

    pub fn is_enabled(&self, strategy: Strategy) -> bool {
        let Some(policy) = &self.policy else { return false };
        policy.plugins().any(|plugin| plugin.strategy == strategy)
    }

    /// Every enabled strategy, by profile.
    pub fn strategies_for(&self, pod: &Pod) -> Vec<Enabled> {
        let mut enabled = Vec::new();
        for profile in self.profiles() {
            for plugin in &profile.plugins {
                enabled.push(Enabled {
                    profile: profile.name.clone(),
                    strategy: plugin.strategy,
                    exclusion: plugin.scope.exclusion(pod),
                });
            }
        }
        enabled
    }

    /// The policy in force, in v1alpha2's form.
    pub fn policy(&self) -> Option<&Json> {
        self.policy.as_ref().map(|policy| &policy.json)
    }

    /// The policy in force as a v1alpha2 DeschedulerPolicy, with a strategy switched on or off.
    pub fn policy_with(&self, strategy: Strategy, on: bool) -> Json {
        let policy = self.policy.as_ref().map(|policy| &policy.json);
        if on {
            config::switched_on(policy, strategy)
        } else {
            config::switched_off(policy, strategy)
        }
    }

    /// What protects the pod now, in any profile.
    pub(crate) fn protections(&self, pod: &Pod, store: &Store) -> Vec<Protection> {
        let mut all = Vec::new();
        for profile in self.profiles() {
            let Ok(evictor) = Evictor::new(store.cluster(), &profile.evictor) else { continue };
            for protection in evictor.protections(store.cluster(), store.now(), pod) {
                if !all.contains(&protection) {
                    all.push(protection);
                }
            }
        }
        all
    }

    /// The pods that were evicted although they were protected, oldest first.
    pub(crate) fn protected_evictions(&self) -> impl Iterator<Item = (Millis, Strategy, &Verdict)> {
        self.protected_evictions.iter().map(|it| (it.at, it.strategy, &it.verdict))
    }

    fn profiles(&self) -> &[config::Profile] {
        self.policy.as_ref().map_or(&[], |policy| &policy.profiles)
    }
}

/// What the world does with it.
impl Descheduler {
    pub(crate) fn new(fixed_interval: Option<Millis>) -> Descheduler {
        Descheduler { fixed_interval, ..Descheduler::default() }
    }

    pub(crate) fn configure(
        &mut self,
        kind: Kind,
        json: &Json,
        source: Source,
        notices: &mut Vec<Invalid>,
        store: &mut Store,
    ) -> Parsed<()> {
        self.policy = Some(Arc::new(Policy::parse(kind, json, notices)?));
        self.has_bare_policy = kind == Kind::DeschedulerPolicy && source == Source::Object;
        if let Some(object) = store.cluster().objects(Kind::Scheduler).next()
            && let Some(scheduler) = object.view.scheduler()
            && let Some(profile) = &scheduler.profile
        {
            notices.extend(config::clash_with_scheduler(json, profile));
        }
        if source == Source::ConfigMap && self.host().is_some() {
            self.see_changed_file(store);
        } else {
            self.restart(store);
        }
        Ok(())
    }

    /// Runs one round now. `None` without a policy.
    pub(crate) fn run(&mut self, store: &mut Store) -> Option<Round> {
        let policy = Policy { is_dry_run: self.is_dry_run(), ..self.policy.as_deref()?.clone() };
        Some(self.run_with(&policy, store))
    }

    fn run_with(&mut self, policy: &Policy, store: &mut Store) -> Round {
        let nodes = if store.release().has(Feature::DeschedulerStaleNodes) {
            self.first_nodes.to_vec()
        } else {
            ready_nodes(store.cluster(), &policy.node_selector)
        };
        let round = Runner::new(store, policy, &nodes, self.started).run();
        self.keep_protected_evictions(&round);
        round
    }

    fn keep_protected_evictions(&mut self, round: &Round) {
        for (strategy, verdict) in round.verdicts() {
            if matches!(verdict.outcome, Outcome::EvictedDespite(_))
                && self.protected_evictions.len() < MOST_PROTECTED_EVICTIONS
            {
                let kept = ProtectedEviction { at: round.at, strategy, verdict: verdict.clone() };
                Arc::make_mut(&mut self.protected_evictions).push(kept);
            }
        }
    }
}
