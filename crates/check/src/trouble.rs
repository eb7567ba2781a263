//! The ways in which an operation goes wrong.

use podyard_engine::Pod;
use podyard_explain::FindingKind;
use podyard_explain::words::joined;
use podyard_kubectl::Output;
use podyard_model::{Name, Ref, SortedMap};
use podyard_scenario::Played;

use crate::play::{Play, Replay};

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    Unfinished,
    StepFails,
    /// Half of the control plane is lost, or more.
    NoControlPlane,
    StaysDown,
    BlocksDrain,
    /// It had several replicas, and for a time none was ready.
    Outage,
    RolloutStuck,
    /// A manifest that states no replicas took them away.
    LosesReplicas,
    StaysShort,
    /// Its one replica was down for a time.
    SingleReplica,
    /// A new finding that keeps no workload from coming back.
    SideEffect,
}

impl Harm {
    pub fn is_unsafe(self) -> bool {
        self < Harm::SingleReplica
    }

    pub fn name(self) -> &'static str {
        match self {
            Harm::Unfinished => "unfinished",
            Harm::StepFails => "step-fails",
            Harm::NoControlPlane => "no-control-plane",
            Harm::StaysDown => "stays-down",
            Harm::BlocksDrain => "blocks-drain",
            Harm::Outage => "outage",
            Harm::RolloutStuck => "rollout-stuck",
            Harm::LosesReplicas => "loses-replicas",
            Harm::StaysShort => "stays-short",
            Harm::SingleReplica => "single-replica",
            Harm::SideEffect => "side-effect",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Trouble {
    pub harm: Harm,
    /// A workload, a pod that has none, or a node. `None` where it is of the run as a whole.
    pub subject: Option<Ref>,
    pub summary: String,
    /// The kind of the subject's finding that tells why, at the replay's end.
    pub finding: Option<FindingKind>,
    /// The pod that held up a drain, and its node.
    pub(crate) blocker: Option<(Ref, Name)>,
    /// Of two runs with the same trouble, the worse has more.
    pub(crate) gravity: i64,
    pub replay: Replay,
}

/// What makes two runs' troubles the same.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sameness {
    Of(Ref, Harm, Option<FindingKind>),
    /// A trouble with no subject has only its words.
    Words(String),
}

const LONGEST_ERROR: usize = 400;

/// What a failed command said, in one line and without its warnings.
pub(crate) fn error_of(output: &Output) -> String {
    let errors = output.stderr.lines().filter(|line| !line.starts_with("Warning: "));
    joined(errors, " ").chars().take(LONGEST_ERROR).collect()
}

impl Trouble {
    pub(crate) fn sameness(&self) -> Sameness {
        match &self.subject {
            Some(subject) => Sameness::Of(subject.clone(), self.harm, self.finding),
            None => Sameness::Words(self.summary.clone()),
        }
    }

    pub(crate) fn new(
        harm: Harm,
        subject: Option<Ref>,
        summary: String,
        replay: Replay,
    ) -> Trouble {
        Trouble { harm, subject, summary, finding: None, blocker: None, gravity: 0, replay }
    }

    /// One for each workload that a drain left on its node, or else the step's own error.
    pub(crate) fn of_failed_step(
        play: &Play,
        step: &Played,
        drained: Option<&str>,
    ) -> Vec<Trouble> {
        let replay = play.replay();
        let cluster = play.world().cluster();
        let node = drained.and_then(|name| cluster.node_named(name));
        let left = node.into_iter().flat_map(|node| cluster.resolve(&node.pods));
        let mut holders: SortedMap<Ref, &Pod> = SortedMap::new();
        for pod in left.filter(|pod| !pod.is_daemon() && !pod.is_mirror()) {
            holders.insert(cluster.workload_or_pod(pod), pod);
        }
        if holders.is_empty() {
            let summary = format!("{} fails: {}", step.run, error_of(&step.output));
            return vec![Trouble::new(Harm::StepFails, None, summary, replay)];
        }
        let node = drained.unwrap_or_default();
        let block = |(workload, pod): (Ref, &Pod)| {
            let is_stuck = pod.is_terminating();
            let kind =
                if is_stuck { FindingKind::StuckDeletion } else { FindingKind::BlockedDrain };
            let summary = format!("{workload} blocks the drain of {node}.");
            let trouble = Trouble::new(Harm::BlocksDrain, Some(workload), summary, replay.clone());
            Trouble {
                finding: Some(kind),
                blocker: Some((pod.reference(), node.into())),
                ..trouble
            }
        };
        holders.into_iter().map(block).collect()
    }
}
