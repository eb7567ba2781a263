//! Finds what went wrong in one run, that was not wrong before it.

use podyard_engine::{Pod, RolloutState, World};
use podyard_explain::pods::pods_of;
use podyard_explain::uptime::{Fate, wanted};
use podyard_explain::words::{counted, duration, listed};
use podyard_explain::workloads::is_batch;
use podyard_explain::{Finding, FindingKind, Severity, findings, grouped};
use podyard_model::clock::SECOND;
use podyard_model::{Json, Kind, Ref, SortedMap, SortedSet, groups};

use crate::play::{Ending, Play, Replay};
use crate::start::Start;
use crate::{Act, Harm, Question, Trouble, control_plane, cron_jobs, flaws};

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
        let mut troubles = with_blocks_joined(&play.setbacks);
        troubles.extend(cron_jobs::stranded(start, play, question));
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
        if let Some(why) = why {
            self.tell_of_run(Harm::Unfinished, why.into());
        }
        for refusal in self.question.changes().flat_map(|change| &change.refusals) {
            self.tell_of_run(Harm::StepFails, refusal.clone());
        }
        for id in self.question.changes().flat_map(|change| &change.objects) {
            self.judge_flaws(id);
        }
        for summary in control_plane::losses(self.start.world(), self.end, self.question) {
            self.tell_of_run(Harm::NoControlPlane, summary);
        }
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

    fn tell_of_run(&mut self, harm: Harm, summary: String) {
        self.troubles.push(Trouble::new(harm, None, summary, self.replay.clone()));
    }

    fn tell(&mut self, harm: Harm, subject: &Ref, summary: String) -> &mut Trouble {
        self.told.insert(subject.clone());
        let place = self.troubles.len();
        self.troubles.push(Trouble::new(harm, Some(subject.clone()), summary, self.replay.clone()));
        &mut self.troubles[place]
    }

    /// It reads the object as applying left it, since a manifest is merged with what is live.
    fn judge_flaws(&mut self, id: &Ref) {
        let Some(now) = self.end.get(id) else { return };
        let live = self.start.world().get(id);
        let before = live.as_ref().unwrap_or(&Json::Null);
        let first_new = |now: Vec<String>, before: Vec<String>| {
            now.into_iter().find(|flaw| !before.contains(flaw))
        };
        let refused = |json| flaws::refused(id.kind, json, live.as_ref());
        let unstartable = |json| flaws::unstartable(id.kind, json);
        if let Some(flaw) = first_new(refused(&now), refused(before)) {
            self.tell_of_run(Harm::StepFails, format!("The API server refuses {id}: {flaw}."));
        } else if let Some(flaw) = first_new(unstartable(&now), unstartable(before)) {
            self.tell_of_run(Harm::RolloutStuck, format!("No new pod of {id} starts: {flaw}."));
        }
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
        // Pods that were not ready before may now have nowhere to go.
        if is_worse && !is_restless || fate.is_short() && self.has_new_error(id) {
            let (harm, state) =
                if *after == 0 { (Harm::StaysDown, "down") } else { (Harm::StaysShort, "short") };
            let pods = counted(fate.wanted, "pod");
            let summary = format!("{id} stays {state}: {after} of {pods} ready.");
            let finding = self.finding_of(id);
            let trouble = self.tell(harm, id, summary);
            (trouble.finding, trouble.gravity) = (finding, fate.wanted - after);
        } else if fate.fell_to_zero() && !is_restless {
            self.judge_outage(fate, wanted_before);
        }
        let states_none = self.question.changes().any(|it| it.without_replicas.contains(id));
        if states_none && fate.wanted < wanted_before {
            let summary = format!("{id} goes from {wanted_before} replicas to {}.", fate.wanted);
            self.tell(Harm::LosesReplicas, id, summary);
        }
    }

    fn has_new_error(&self, id: &Ref) -> bool {
        let mut own = self.standing.get(id).into_iter().flatten();
        own.any(|it| it.severity == Severity::Error && !self.start.had(it))
    }

    fn judge_outage(&mut self, fate: &Fate, wanted_before: i64) {
        let id = &fate.workload;
        let length = duration(fate.time_at_zero.max(SECOND));
        let is_changed = self.question.rolled_out().any(|it| it == id);
        let (harm, summary) = match (fate.wanted, wanted_before) {
            // A lone daemon is not missed where its node is gone.
            (0, ..2) if !is_changed => return,
            (0, _) => (Harm::Outage, format!("{id} is left with no pods.")),
            (_, 2..) => (
                Harm::Outage,
                format!("{id} has none of its {wanted_before} pods ready for {length}."),
            ),
            _ => (Harm::SingleReplica, format!("{id} has one replica, and is down for {length}.")),
        };
        let trouble = self.tell(harm, id, summary);
        trouble.gravity = fate.time_at_zero;
        trouble.replay.moment = fate.fell_at;
    }

    /// A paused or partitioned rollout also stays unfinished, but no pod holds it up.
    fn judge_rollout(&mut self, id: &Ref) {
        let Some(rollout) = self.end.rollout(id) else { return };
        let generation = |world: &World| world.cluster().object(id).map(|it| it.generation());
        let has_changed = generation(self.start.world()) != generation(self.end);
        let finding = self.finding_of(id);
        let is_waiting = |pod: &&Pod| pod.is_active() && pod.node.is_none();
        let is_held = finding.is_some() || pods_of(self.end.cluster(), id).iter().any(is_waiting);
        let is_stuck = rollout.state == RolloutState::TimedOut
            || rollout.state == RolloutState::Progressing && is_held;
        if has_changed && is_stuck && !self.told.contains(id) {
            let summary = format!("The rollout of {id} does not finish.");
            self.tell(Harm::RolloutStuck, id, summary).finding = finding;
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
            self.tell(Harm::StaysDown, &job.id, summary);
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
            self.tell(harm, &owner, new.summary).finding = Some(new.kind);
        }
    }
}

/// A workload that blocks several drains has one trouble, which names them all.
fn with_blocks_joined(setbacks: &[Trouble]) -> Vec<Trouble> {
    let keys: Vec<_> = setbacks.iter().map(Trouble::sameness).collect();
    let join = |places: Vec<usize>| {
        let mut first = setbacks[places[0]].clone();
        let nodes = places.iter().filter_map(|place| Some(&setbacks[*place].blocker.as_ref()?.1));
        if places.len() > 1
            && let Some(workload) = &first.subject
        {
            first.summary = format!("{workload} blocks the drains of {}.", listed(nodes));
        }
        first
    };
    groups(&keys).into_iter().map(join).collect()
}

fn has_failed(job: &Json) -> bool {
    job["status"].condition("Failed").is_some_and(|it| it["status"].text() == "True")
}
