//! When the descheduler starts, and when it has its rounds.

use std::sync::Arc;

use podyard_model::clock::MINUTE;
use podyard_model::{Millis, Ref};

use super::config::Policy;
use super::own_pods::{Host, Process};
use super::pass::ready_nodes;
use super::{Descheduler, Round};
use crate::store::Store;

/// What brings the next round about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace<'a> {
    Every {
        interval: Millis,
        next: Millis,
    },
    /// The start of a pod of this workload, or of this pod.
    WithPodOf(&'a Ref),
    /// Only the `deschedule` step.
    OnRequest,
}

impl Descheduler {
    pub fn pace(&self) -> Pace<'_> {
        let mut intervals = self.processes.values().map(|process| process.flags.interval);
        let interval = match self.host() {
            Some(_) => self.pod_interval(intervals.find(|it| *it > 0).unwrap_or(0)),
            None => self.own_interval(),
        };
        match (self.next_round, self.host()) {
            (Some(next), _) if interval > 0 => Pace::Every { interval, next },
            (_, Some(host)) if self.has_rounds_unasked() => Pace::WithPodOf(&host.id),
            _ => Pace::OnRequest,
        }
    }

    /// The workload whose flags count. OpenShift's operator sets those from its own object.
    pub(super) fn host(&self) -> Option<&Host> {
        let has_operator = self.policy.as_ref().is_some_and(|policy| policy.is_operators);
        if has_operator { None } else { self.host.as_ref() }
    }

    fn has_rounds_unasked(&self) -> bool {
        self.policy.is_some() && self.fixed_interval != Some(0)
    }

    /// The time between rounds where it has no pods; 0 for none.
    fn own_interval(&self) -> Millis {
        let of_policy = self.policy.as_ref().and_then(|policy| policy.interval);
        self.fixed_interval.or(of_policy).unwrap_or(MINUTE)
    }

    /// The same for a pod with this `--descheduling-interval`.
    fn pod_interval(&self, of_flag: Millis) -> Millis {
        if of_flag == 0 { 0 } else { self.fixed_interval.unwrap_or(of_flag) }
    }

    pub(crate) fn restart(&mut self, store: &mut Store) {
        self.note_start(store);
        self.own_next_round = (self.own_interval() > 0).then_some(store.now());
        self.hand_out_policy(true, store.now());
        self.plan(store);
    }

    /// The world begins. A bare policy is a file and nothing that starts: it was in force already.
    pub(crate) fn begin(&mut self, store: &mut Store) {
        self.restart(store);
        if self.has_bare_policy {
            self.own_next_round = self.own_next_round.map(|now| now + self.own_interval());
            self.plan(store);
        }
    }

    /// A pod reads its policy only as it starts, so one that has a policy keeps it.
    pub(super) fn see_changed_file(&mut self, store: &mut Store) {
        let latest = self.policy.as_ref().map(|policy| &policy.json);
        let is_outdated = |process: &Process| {
            process.policy.as_ref().is_some_and(|read| Some(&read.json) != latest)
        };
        if self.processes.values().any(is_outdated) {
            let what = "The descheduler reads its ConfigMap only as its pod starts: restart the \
                        pod for the change to count.";
            store.notice(what.into());
        }
        self.hand_out_policy(false, store.now());
        self.plan(store);
    }

    pub(crate) fn stop(&mut self, store: &mut Store) {
        self.policy = None;
        self.restart(store);
    }

    pub(super) fn note_start(&mut self, store: &Store) {
        self.started = store.now();
        self.first_nodes = match &self.policy {
            Some(policy) => ready_nodes(store.cluster(), &policy.node_selector).into(),
            None => Arc::default(),
        };
    }

    /// Works out `next_round`, which the world asks for at every step.
    pub(super) fn plan(&mut self, store: &mut Store) {
        store.charge(self.processes.len());
        self.next_round = if !self.has_rounds_unasked() {
            None
        } else if self.host().is_some() {
            self.processes.values().filter_map(|process| process.next_round).min()
        } else {
            self.own_next_round
        };
    }

    pub(crate) fn run_if_due(&mut self, store: &mut Store) -> Option<Round> {
        let now = store.now();
        self.next_round.filter(|due| *due <= now)?;
        let policy = if self.host().is_some() {
            self.take_turn_of_pod(now)
        } else {
            self.own_next_round = Some(now + self.own_interval());
            let census = store.cluster().census();
            let has_nothing_to_see =
                now == 0 && census.live() == census.unscheduled && census.failed == 0;
            if has_nothing_to_see { None } else { self.policy.as_deref().cloned() }
        };
        self.plan(store);
        Some(self.run_with(&policy?, store))
    }

    /// Moves on the first pod whose round is due, and gives the policy that it runs.
    fn take_turn_of_pod(&mut self, now: Millis) -> Option<Policy> {
        let (&pod, due) =
            self.processes.iter().find(|(_, it)| it.next_round.is_some_and(|at| at <= now))?;
        let interval = self.pod_interval(due.flags.interval);
        let process = self.processes.get_mut(&pod)?;
        process.next_round = (interval > 0).then_some(now + interval);
        let policy = process.policy.as_deref()?.clone();
        Some(Policy { is_dry_run: process.flags.is_dry_run, ..policy })
    }
}
