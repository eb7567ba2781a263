//! The record of one scheduling attempt.

use std::sync::Arc;

use podyard_model::pod::Spread;
use podyard_model::{Key, Millis, Name, Ref};

use super::Plugin;
use crate::{Pod, Reason};

#[derive(Clone, Debug, Default)]
pub struct Decision {
    /// Its place among all decisions, from 0.
    pub number: u64,
    pub at: Millis,
    pub pod: Key,
    pub owner: Option<Ref>,
    /// The pod whose place this one takes.
    pub replaces: Option<Name>,
    pub node: Option<Name>,
    /// The FailedScheduling text.
    pub message: Option<Arc<str>>,
    /// Where in `message` the post-filters' remarks start.
    pub(super) summary_length: usize,
    /// The cluster was empty, so no filter ran.
    pub had_no_nodes: bool,
    pub feasible: usize,
    /// How many nodes had the top score.
    pub tied: usize,
    /// Otherwise chance picks among them.
    pub ties_go_by_order: bool,
    /// The plugins that scored, with their weights, in the order of each node's scores.
    pub scorers: Vec<(Plugin, i64)>,
    /// Every node, by the order of search. Empty in a large cluster unless the pod is watched.
    pub nodes: Vec<NodeVerdict>,
    /// Filled in along with `nodes`.
    pub spread: Vec<SpreadDomains>,
    pub preemption: Option<Preemption>,
}

#[derive(Clone, Debug)]
pub struct NodeVerdict {
    pub node: Name,
    pub verdict: Verdict,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    /// The scheduler had found enough nodes before it came to this one.
    Skipped,
    /// Every plugin that fails. The real scheduler stops at the first, and counts only that.
    Rejected(Vec<Failure>),
    /// Weighted scores. There are none when only one node is feasible.
    Feasible(Vec<i64>),
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub plugin: Plugin,
    pub reasons: Vec<Reason>,
}

/// How many matching pods each domain of a constraint had before the decision.
#[derive(Clone, Debug)]
pub struct SpreadDomains {
    pub rule: Spread,
    pub domains: Vec<(Name, i64)>,
}

#[derive(Clone, Debug)]
pub struct Preemption {
    /// The nodes where evictions would make room. The chosen one is first.
    pub candidates: Vec<Candidate>,
    /// What set the chosen node apart, in plain words.
    pub decided_by: &'static str,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub node: Name,
    /// With their priorities, the most important first.
    pub victims: Vec<(Key, i64)>,
    pub budget_violations: usize,
}

impl Decision {
    pub(super) fn about(pod: &Pod, now: Millis) -> Decision {
        Decision {
            at: now,
            pod: pod.key.clone(),
            owner: pod.owner.clone(),
            replaces: pod.replaces.clone(),
            ..Decision::default()
        }
    }

    /// The FailedScheduling text without what the post-filters add, such as "preemption: …".
    pub fn summary(&self) -> Option<&str> {
        self.message.as_ref()?.get(..self.summary_length)
    }

    /// The node and victims of the preemption that this attempt started.
    pub fn nomination(&self) -> Option<&Candidate> {
        self.preemption.as_ref()?.candidates.first()
    }
}
