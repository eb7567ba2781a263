//! What one round of the descheduler saw and did.

use podyard_model::{Key, Millis, Name, Ref, SortedSet};

use super::log::RoundLog;
use super::{Outcome, Strategy, Violation};
use crate::PodId;
use crate::clock::Clock;

#[derive(Clone, Debug, Default)]
pub struct Round {
    pub at: Millis,
    /// Counts from 1, over restarts too.
    pub number: u64,
    pub is_dry_run: bool,
    /// The Ready nodes that it worked on.
    pub nodes: usize,
    /// What holds for the whole round, such as why it was skipped.
    pub remarks: Vec<String>,
    /// In the order that they ran.
    pub runs: Vec<StrategyRun>,
    pub(super) log: RoundLog,
}

impl Round {
    pub fn verdicts(&self) -> impl Iterator<Item = (Strategy, &Verdict)> {
        self.runs.iter().flat_map(|run| run.verdicts.iter().map(|verdict| (run.strategy, verdict)))
    }

    /// How many pods it evicted, or would have but for the dry run.
    pub fn evicted(&self) -> usize {
        self.runs.iter().map(|run| run.evicted).sum()
    }

    /// The pods that break a strategy's rule and that no strategy evicted.
    pub fn violations_left(&self) -> Vec<(Strategy, &Verdict)> {
        let gone = self.verdicts().filter(|(_, verdict)| verdict.outcome.is_eviction());
        let gone: SortedSet<PodId> = gone.map(|(_, verdict)| verdict.id).collect();
        self.verdicts()
            .filter(|(_, verdict)| verdict.is_left() && !gone.contains(&verdict.id))
            .collect()
    }

    /// In upstream's style at `-v 2`.
    pub(crate) fn log_lines(&self, clock: Clock) -> Vec<String> {
        self.log.printed(clock.unix_time(self.at))
    }
}

/// One strategy of one profile.
#[derive(Clone, Debug)]
pub struct StrategyRun {
    pub strategy: Strategy,
    pub profile: Name,
    /// One for each pod that the strategy objected to, protected ones too.
    pub verdicts: Vec<Verdict>,
    /// The verdicts on pods that stayed that were too many to keep.
    pub omitted: usize,
    pub evicted: usize,
    /// For the two utilisation strategies.
    pub nodes: Vec<NodeUsage>,
    /// What holds for no single pod, such as "Every node is underutilized, so nothing moves."
    pub remarks: Vec<String>,
}

impl StrategyRun {
    pub(super) fn new(strategy: Strategy, profile: Name) -> StrategyRun {
        StrategyRun {
            strategy,
            profile,
            verdicts: Vec::new(),
            omitted: 0,
            evicted: 0,
            nodes: Vec::new(),
            remarks: Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub id: PodId,
    pub pod: Key,
    pub node: Name,
    /// The workload at the top of the pod's owners.
    pub workload: Option<Ref>,
    pub violation: Violation,
    pub outcome: Outcome,
}

impl Verdict {
    /// Whether the pod breaks the rule and was left where it is, with nothing done about it.
    pub fn is_left(&self) -> bool {
        match &self.outcome {
            Outcome::Evicted | Outcome::EvictedDespite(_) | Outcome::NotNeeded => false,
            // A busy or idle node always has protected pods, such as a DaemonSet's.
            Outcome::Protected(_) | Outcome::OutOfScope(_) => {
                !self.violation.is_about_utilization()
            }
            Outcome::DryRun
            | Outcome::NoOtherNode { .. }
            | Outcome::StaleNodes { .. }
            | Outcome::Unnoticed { .. }
            | Outcome::FirstMatchCordoned(_)
            | Outcome::HasNodeSelector
            | Outcome::TargetsTainted
            | Outcome::TargetsFull(_)
            | Outcome::Limit { .. }
            | Outcome::Refused(_) => true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UsageClass {
    Under,
    Appropriate,
    Over,
}

impl UsageClass {
    pub fn name(self) -> &'static str {
        match self {
            UsageClass::Under => "underutilized",
            UsageClass::Appropriate => "appropriately utilized",
            UsageClass::Over => "overutilized",
        }
    }
}

/// The figures that classed a node.
#[derive(Clone, Debug)]
pub struct NodeUsage {
    pub node: Name,
    pub class: UsageClass,
    pub is_cordoned: bool,
    /// One for each resource that has a threshold.
    pub figures: Vec<Figure>,
}

/// Requests as a share of allocatable. All three shares are percentages.
#[derive(Clone, Debug)]
pub struct Figure {
    pub resource: Name,
    pub used: i64,
    pub percent: f64,
    pub low: f64,
    /// `None` for HighNodeUtilization, which has no upper threshold.
    pub high: Option<f64>,
}
