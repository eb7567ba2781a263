//! The descheduler: strategies choose pods, and one evictor protects and limits.

mod config;
mod containers;
mod evictor;
mod node_fit;
mod pass;
mod plugins;
mod round;
mod standing;
mod strategy;
mod verdict;

use std::sync::Arc;

use config::Policy;
pub use evictor::Protection;
use pass::ListedNode;
use podyard_model::clock::{MINUTE, calendar};
use podyard_model::{Invalid, Json, Kind, Millis, Parsed, Selector};
pub use round::{Figure, NodeUsage, Round, StrategyRun, UsageClass, Verdict};
pub use standing::Standing;
pub use strategy::Strategy;
pub use verdict::{Exclusion, Outcome, Violation};

use crate::timers::Timer;
use crate::{Quirk, World};

const MOST_PROTECTED_EVICTIONS: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct Descheduler {
    /// The scenario's interval, which comes before a KubeDescheduler's.
    fixed_interval: Option<Millis>,
    policy: Option<Arc<Policy>>,
    started: Millis,
    /// The nodes as they were at the start.
    first_nodes: Arc<[ListedNode]>,
    next_round: Option<Millis>,
    /// They outlive the log of rounds.
    protected_evictions: Arc<Vec<(Millis, Strategy, Verdict)>>,
}

impl Descheduler {
    pub(crate) fn new(fixed_interval: Option<Millis>) -> Descheduler {
        Descheduler { fixed_interval, ..Descheduler::default() }
    }

    /// Whether it has a policy.
    pub fn is_running(&self) -> bool {
        self.policy.is_some()
    }

    pub fn is_dry_run(&self) -> bool {
        self.policy.as_ref().is_some_and(|policy| policy.is_dry_run)
    }

    /// The time between rounds; 0 where only the `deschedule` step runs one.
    pub fn interval(&self) -> Millis {
        self.fixed_interval
            .or(self.policy.as_ref().and_then(|policy| policy.interval))
            .unwrap_or(MINUTE)
    }

    /// When its policy last changed.
    pub fn started(&self) -> Millis {
        self.started
    }

    pub fn next_round(&self) -> Option<Millis> {
        self.next_round
    }

    pub fn is_enabled(&self, strategy: Strategy) -> bool {
        let mut profiles = self.policy.iter().flat_map(|policy| &policy.profiles);
        profiles.any(|profile| profile.plugins.iter().any(|plugin| plugin.strategy == strategy))
    }

    /// The policy in force as a v1alpha2 DeschedulerPolicy, with a strategy switched on or off.
    pub fn policy_with(&self, strategy: Strategy, on: bool) -> Json {
        let policy = self.policy.as_ref().map_or(Json::Null, |policy| policy.json.clone());
        config::switched(policy, strategy, on)
    }
}

impl World {
    pub fn descheduler(&self) -> &Descheduler {
        &self.descheduler
    }

    /// The pods that were evicted although they were protected, oldest first.
    pub fn protected_evictions(&self) -> impl Iterator<Item = (Millis, Strategy, &Verdict)> {
        self.descheduler
            .protected_evictions
            .iter()
            .map(|(at, strategy, verdict)| (*at, *strategy, verdict))
    }

    /// Runs one round now. `None` without a policy.
    pub fn deschedule(&mut self) -> Option<&Round> {
        let policy = self.descheduler.policy.clone()?;
        let is_stale = self.quirks.has(Quirk::DeschedulerStaleNodes);
        let nodes = if is_stale {
            self.descheduler.first_nodes.clone()
        } else {
            self.ready_nodes(&policy.node_selector)
        };
        let round = pass::run_round(self, &policy, &nodes);
        let kept = &mut self.descheduler.protected_evictions;
        for (strategy, verdict) in round.verdicts() {
            if matches!(verdict.outcome, Outcome::EvictedDespite(_))
                && kept.len() < MOST_PROTECTED_EVICTIONS
            {
                Arc::make_mut(kept).push((round.at, strategy, verdict.clone()));
            }
        }
        self.logs.rounds.push(round);
        self.logs.rounds.last()
    }

    /// The log of the rounds since the descheduler last started, in upstream's style at `-v 2`.
    pub fn descheduler_log(&self) -> Vec<String> {
        let rounds = self.logs.rounds.iter().filter(|round| round.at >= self.descheduler.started);
        rounds.flat_map(|round| self.round_log(round)).collect()
    }

    pub fn round_log(&self, round: &Round) -> Vec<String> {
        let at = calendar(self.unix_time(round.at));
        let date = format!("{:02}{:02}", u8::from(at.month()), at.day());
        let time = format!(
            "{:02}:{:02}:{:02}.{:06}",
            at.hour(),
            at.minute(),
            at.second(),
            at.microsecond()
        );
        let lines = round.log.iter().map(|line| {
            format!(
                "{}{date} {time}       1 {}] {}",
                if line.is_error { 'E' } else { 'I' },
                line.source,
                line.text
            )
        });
        lines.collect()
    }

    pub(crate) fn configure_descheduler(
        &mut self,
        kind: Kind,
        json: &Json,
        notices: &mut Vec<Invalid>,
    ) -> Parsed<()> {
        self.descheduler.policy = Some(Arc::new(Policy::parse(kind, json, notices)?));
        let scheduler = self.cluster.objects(Kind::Scheduler).next();
        notices.extend(
            scheduler.and_then(|scheduler| config::clash_with_scheduler(json, &scheduler.json)),
        );
        self.restart_descheduler();
        Ok(())
    }

    pub(crate) fn restart_descheduler(&mut self) {
        let Some(policy) = self.descheduler.policy.clone() else { return };
        self.descheduler.started = self.now;
        self.descheduler.first_nodes = self.ready_nodes(&policy.node_selector);
        self.plan_round();
    }

    pub(crate) fn stop_descheduler(&mut self) {
        self.descheduler = Descheduler {
            started: self.now,
            protected_evictions: self.descheduler.protected_evictions.clone(),
            ..Descheduler::new(self.descheduler.fixed_interval)
        };
    }

    pub(crate) fn round_is_due(&mut self) {
        if self.descheduler.next_round == Some(self.now) {
            self.deschedule();
            self.plan_round();
        }
    }

    fn ready_nodes(&self, selector: &Selector) -> Arc<[ListedNode]> {
        let ready = self
            .cluster
            .nodes()
            .filter(|node| node.spec.is_ready() && selector.matches(&node.spec.labels));
        ready.map(|node| ListedNode { id: node.id, spec: node.spec.clone() }).collect()
    }

    fn plan_round(&mut self) {
        let interval = self.descheduler.interval();
        self.descheduler.next_round = (interval > 0).then(|| self.now + interval);
        if let Some(due) = self.descheduler.next_round {
            self.timers.set(due, Timer::DeschedulerRound);
        }
    }
}
