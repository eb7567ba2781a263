//! What went wrong in one run, that was not wrong before it.

use podyard_engine::{Pod, RolloutState, World};
use podyard_explain::pods::{is_daemon, workload_of};
use podyard_explain::uptime::{Fate, wanted};
use podyard_explain::words::{counted, duration};
use podyard_explain::workloads::is_batch;
use podyard_explain::{Finding, FindingKind, Severity, findings, grouped};
use podyard_model::clock::SECOND;
use podyard_model::{Json, Kind, Ref, SortedMap, SortedSet};
use podyard_scenario::Played;

use crate::play::{Ending, Play, Replay};
use crate::start::Start;
use crate::{Act, Question};

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Harm {
    Unfinished,
    StepFails,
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
    pub replay: Replay,
}

/// What makes two runs' troubles the same.
pub(crate) type Sameness = (Harm, Option<Ref>, Option<FindingKind>);

const LONGEST_ERROR: usize = 400;

impl Trouble {
    pub(crate) fn sameness(&self) -> Sameness {
        (self.harm, self.subject.clone(), self.finding)
    }

    fn of_run(harm: Harm, summary: String, replay: Replay) -> Trouble {
        Trouble { harm, subject: None, summary, finding: None, replay }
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
        for pod in left.filter(|pod| !is_daemon(pod) && !pod.is_mirror()) {
            holders.insert(workload_of(cluster, pod), pod);
        }
        if holders.is_empty() {
            let errors = step.output.stderr.lines().filter(|line| !line.starts_with("Warning: "));
            let error = errors.collect::<Vec<_>>().join(" ");
            let error: String = error.chars().take(LONGEST_ERROR).collect();
            let summary = format!("{} fails: {error}", step.run);
            return vec![Trouble::of_run(Harm::StepFails, summary, replay)];
        }
        let node = drained.unwrap_or_default();
        let block = |(workload, pod): (Ref, &Pod)| Trouble {
            harm: Harm::BlocksDrain,
            summary: format!("{workload} blocks the drain of {node}."),
            subject: Some(workload),
            finding: Some(if pod.is_terminating() {
                FindingKind::StuckDeletion
            } else {
                FindingKind::BlockedDrain
            }),
            replay: replay.clone(),
        };
        holders.into_iter().map(block).collect()
    }
}

/// Compares a play's end with its start.
pub(crate) struct Judge<'a> {
    start: &'a Start,
    end: &'a World,
    question: &'a Question,
    replay: &'a Replay,
    /// By workload, the most telling first. Blocked drains are told where they happen.
    standing: SortedMap<Ref, Vec<Finding>>,
    troubles: Vec<Trouble>,
    /// Those that have a trouble, which accounts for their findings too.
    told: SortedSet<Ref>,
}

impl<'a> Judge<'a> {
    pub fn new(
        start: &'a Start,
        play: &'a Play,
        question: &'a Question,
        replay: &'a Replay,
    ) -> Self {
        let end = play.world();
        let mut standing: SortedMap<Ref, Vec<Finding>> = SortedMap::new();
        for finding in grouped(&findings(end)).into_iter().map(|alike| alike.first) {
            if finding.kind != FindingKind::BlockedDrain {
                standing.entry(finding.owner().clone()).or_default().push(finding.clone());
            }
        }
        let troubles = play.setbacks.clone();
        Judge { start, end, question, replay, standing, troubles, told: SortedSet::new() }
    }

    pub fn troubles(mut self, ending: Ending, fates: &[Fate]) -> Vec<Trouble> {
        let why = match ending {
            Ending::Done => None,
            Ending::Restless => Some("The cluster does not come to rest within a day."),
            Ending::CutShort => {
                Some("The run passes a limit of work, steps or time before its end.")
            }
        };
        let replay = self.replay.clone();
        self.troubles.extend(why.map(|why| Trouble::of_run(Harm::Unfinished, why.into(), replay)));
        for fate in fates {
            self.judge_fate(fate);
        }
        for workload in self.question.rolled_out() {
            self.judge_rollout(workload);
        }
        self.judge_jobs();
        self.judge_new_findings();
        self.troubles
    }

    fn tell(&mut self, harm: Harm, subject: &Ref, summary: String, finding: Option<FindingKind>) {
        self.told.insert(subject.clone());
        let (subject, replay) = (Some(subject.clone()), self.replay.clone());
        self.troubles.push(Trouble { harm, subject, summary, finding, replay });
    }

    /// A new one, before one that it had.
    fn finding_of(&self, id: &Ref) -> Option<FindingKind> {
        let own = self.standing.get(id)?;
        own.iter().find(|it| !self.start.had(it)).or(own.first()).map(|finding| finding.kind)
    }

    fn judge_fate(&mut self, fate: &Fate) {
        let Fate { workload: id, before, after, .. } = fate;
        let wanted_before = wanted(self.start.world(), id).unwrap_or(*before);
        let was_short_by = (wanted_before - before).max(0);
        let is_worse = fate.wanted - after > was_short_by || *after < fate.wanted.min(*before);
        let is_restless = self.start.restless.contains(id);
        if is_worse && (!is_restless || self.has_new_finding(id)) {
            let (harm, state) =
                if *after == 0 { (Harm::StaysDown, "down") } else { (Harm::StaysShort, "short") };
            let pods = counted(fate.wanted, "pod");
            let summary = format!("{id} stays {state}: {after} of {pods} ready.");
            self.tell(harm, id, summary, self.finding_of(id));
        } else if fate.fell_to_zero() && !is_restless {
            self.judge_outage(fate, wanted_before);
        }
        let states_none = self.question.changes().any(|it| it.without_replicas.contains(id));
        if states_none && fate.wanted < wanted_before {
            let summary = format!("{id} goes from {wanted_before} replicas to {}.", fate.wanted);
            self.tell(Harm::LosesReplicas, id, summary, None);
        }
    }

    fn has_new_finding(&self, id: &Ref) -> bool {
        self.standing.get(id).is_some_and(|own| own.iter().any(|it| !self.start.had(it)))
    }

    fn judge_outage(&mut self, fate: &Fate, wanted_before: i64) {
        let id = &fate.workload;
        let length = duration(fate.time_at_zero.max(SECOND));
        let has_several = wanted_before > 1;
        if fate.wanted == 0 {
            // A daemon is not missed where its nodes are gone.
            if has_several && id.kind.is_scalable() {
                self.tell(Harm::Outage, id, format!("{id} is scaled to zero."), None);
            }
        } else if has_several {
            let summary = format!("{id} has none of its {wanted_before} pods ready for {length}.");
            self.tell(Harm::Outage, id, summary, None);
        } else {
            let summary = format!("{id} has one replica, and is down for {length}.");
            self.tell(Harm::SingleReplica, id, summary, None);
        }
    }

    /// A paused or partitioned rollout also stays unfinished, but has no finding.
    fn judge_rollout(&mut self, id: &Ref) {
        let Some(rollout) = self.end.rollout(id) else { return };
        let generation = |world: &World| world.cluster().object(id).map(|it| it.generation());
        let has_changed = generation(self.start.world()) != generation(self.end);
        let finding = self.finding_of(id);
        let is_stuck = rollout.state == RolloutState::TimedOut
            || rollout.state == RolloutState::Progressing && finding.is_some();
        if has_changed && is_stuck && !self.told.contains(id) {
            let (updated, pods) = (rollout.updated, counted(rollout.desired, "pod"));
            let summary = format!("The rollout of {id} does not finish: {updated} of {pods} made.");
            self.tell(Harm::RolloutStuck, id, summary, finding);
        }
    }

    /// An evicted pod counts against a Job's backoff limit.
    fn judge_jobs(&mut self) {
        if self.question.acts.iter().all(|act| matches!(act, Act::Restart(_))) {
            return;
        }
        let (start, end) = (self.start.world().cluster(), self.end);
        let at_work = start.objects(Kind::Job).filter(|job| start.family(&job.id).size() > 0);
        for job in at_work.filter(|job| end.get(&job.id).is_some_and(|it| has_failed(&it))) {
            let summary = format!("{} was at work, and fails.", job.id);
            self.tell(Harm::StaysDown, &job.id, summary, None);
        }
    }

    fn judge_new_findings(&mut self) {
        let blockers = self.troubles.iter().filter_map(|trouble| trouble.subject.clone());
        self.told.extend(blockers);
        for (owner, own) in std::mem::take(&mut self.standing) {
            let Some(new) = own.into_iter().find(|it| !self.start.had(it)) else { continue };
            // A daemon that is missed is short. One that stays on a lost node is no news.
            if self.told.contains(&owner) || new.kind == FindingKind::DaemonSetGap {
                continue;
            }
            let stops_a_job = is_batch(owner.kind) && new.severity == Severity::Error;
            let harm = if stops_a_job { Harm::StaysDown } else { Harm::SideEffect };
            self.tell(harm, &owner, new.summary, Some(new.kind));
        }
    }
}

fn has_failed(job: &Json) -> bool {
    let mut conditions = job.at("status.conditions").items().iter();
    conditions.any(|it| it["type"].text() == "Failed" && it["status"].text() == "True")
}
