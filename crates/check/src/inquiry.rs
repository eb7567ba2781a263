//! Why a trouble comes about, what would mend it, and a small scenario that shows it.

use std::sync::Arc;

use podyard_engine::{LossCause, World};
use podyard_explain::fixes::{Threat, precaution};
use podyard_explain::uptime::{last_loss_in_words, stranded_volume, why_at_zero, why_not_replaced};
use podyard_explain::{Finding, findings};
use podyard_model::{Ref, SortedMap, SortedSet};
use podyard_scenario::{
    Fix, FixSearch, Minimizer, Player, Problem, Scenario, Script, Target, link, on_every_core,
};

use crate::play::Ending;
use crate::run::Run;
use crate::start::Start;
use crate::{Act, Harm, Question, Replay, Spot, Trouble, Verdict, moves};

const MOST_FIXES: usize = 3;

/// By seed.
type Starts = SortedMap<u64, Arc<Start>>;

#[derive(Default)]
pub struct Account {
    /// From the symptom to the root.
    pub causes: Vec<String>,
    pub fixes: Vec<Fix>,
    /// Whether the fixes are made before the operation, and not after it.
    pub fixes_prevent: bool,
    pub link: Option<String>,
}

pub struct Inquiry<'a> {
    pub verdict: &'a Verdict,
    /// Has no variants.
    pub scenario: &'a Scenario,
    /// The address of the page that opens the links.
    pub base: &'a str,
    pub threads: usize,
}

impl Inquiry<'_> {
    /// Of the scenario's own seed, and those in which these troubles first showed.
    pub(crate) fn starts(&self, spots: &[Spot]) -> Result<Starts, Problem> {
        let mut seeds: Vec<u64> = spots.iter().map(|spot| spot.trouble.replay.seed).collect();
        seeds.push(self.scenario.seed);
        seeds.sort();
        seeds.dedup();
        let start = |seed| Ok((seed, Arc::new(Start::new(self.scenario, seed)?)));
        on_every_core(seeds, self.threads, start).into_iter().collect()
    }

    /// The end of each spot's replay. One run may have many troubles, and is played once.
    pub(crate) fn ends(&self, spots: &[Spot], starts: &Starts) -> Vec<Arc<Player>> {
        let replays: Vec<&Replay> = spots.iter().map(|spot| &spot.trouble.replay).collect();
        let first_like = |replay: &Replay| {
            replays.iter().position(|other| Arc::ptr_eq(&other.script, &replay.script))
        };
        let places: Vec<usize> = replays.iter().filter_map(|replay| first_like(replay)).collect();
        let distinct: SortedSet<usize> = places.iter().copied().collect();
        let play = |place: &usize| {
            let mut end = starts[&replays[*place].seed].player().clone();
            end.set_script(Script::clone(&replays[*place].script));
            end.finish(u64::MAX);
            (*place, Arc::new(end))
        };
        let ends = on_every_core(distinct.iter().collect(), self.threads, play);
        let ends: SortedMap<usize, Arc<Player>> = ends.into_iter().collect();
        places.iter().map(|place| ends[place].clone()).collect()
    }

    pub(crate) fn account(&self, spot: &Spot, start: &Start, end: &Player) -> Account {
        let trouble = &spot.trouble;
        let Some(subject) = &trouble.subject else { return Account::default() };
        let question = &self.verdict.answers[spot.question].question;
        let finding = telling_finding(trouble, end.world());
        let mut account = match &finding {
            Some(finding) => cure(end, finding),
            None => prevent(trouble.harm, subject, question, start, end.world()),
        };
        account.causes.extend(stranded_volume(end.world(), subject));
        account.fixes.truncate(MOST_FIXES);
        let target = finding.map_or_else(|| Target::Dip(subject.clone()), |it| Target::of(&it));
        account.link = self.link(end, target, trouble).ok();
        account
    }

    fn link(&self, end: &Player, target: Target, trouble: &Trouble) -> Result<String, Problem> {
        let mut small = Minimizer::roughly(end, target)?;
        small.title = trouble.summary.clone();
        Ok(link::join(self.base, None, &link::encode(&small.to_text())))
    }
}

fn telling_finding(trouble: &Trouble, world: &World) -> Option<Finding> {
    let kind = trouble.finding?;
    let mut own = findings(world);
    own.retain(|finding| Some(finding.owner()) == trouble.subject.as_ref());
    // A pod that is slow to stop fails a drain too, and has the drain's finding.
    let is_telling = |it: &Finding| match &trouble.blocker {
        Some((pod, _)) => it.subject == *pod,
        None => it.kind == kind,
    };
    own.into_iter().find(is_telling)
}

fn cure(end: &Player, finding: &Finding) -> Account {
    let causes = finding.causes(end.world()).into_iter().map(|cause| cause.text);
    let mut search = FixSearch::new(end, finding);
    search.work_until_proven(MOST_FIXES);
    let mut fixes = search.fixes();
    fixes.sort_by_key(takes_back_the_operation);
    Account {
        causes: [finding.summary.clone()].into_iter().chain(causes).collect(),
        fixes,
        ..Account::default()
    }
}

fn takes_back_the_operation(fix: &Fix) -> bool {
    fix.commands.iter().any(|command| command.restores_node)
}

/// For a trouble that leaves no finding behind.
fn prevent(harm: Harm, id: &Ref, question: &Question, start: &Start, end: &World) -> Account {
    let fall = end.uptimes().get(id).and_then(|uptime| uptime.fall.as_ref());
    let threat = match (harm, fall.map(|fall| fall.cause)) {
        (Harm::LosesReplicas, _) => Threat::LastApplied,
        (_, Some(LossCause::NodeLost)) => Threat::Loss,
        (_, Some(LossCause::Evicted)) if question.acts.iter().any(drains) => Threat::Drain,
        _ => Threat::Rollout,
    };
    let mut causes = Vec::new();
    if matches!(harm, Harm::StaysDown | Harm::StaysShort) {
        causes.extend(why_not_replaced(start.world(), id));
    } else {
        if threat != Threat::LastApplied {
            causes.extend(fall.map(last_loss_in_words));
        }
        causes.extend(why_at_zero(start.world(), end, id, threat));
    }
    let fix = precaution(start.world(), id, threat).filter(|fix| spares(fix, id, question, start));
    Account { causes, fixes: Vec::from_iter(fix), fixes_prevent: true, link: None }
}

fn drains(act: &Act) -> bool {
    matches!(act, Act::Drain(_) | Act::Upgrade(_))
}

/// Whether the workload takes the fix well, and then comes through the operation with a pod ready.
fn spares(fix: &Fix, id: &Ref, question: &Question, start: &Start) -> bool {
    let mut play = start.play();
    play.add(moves::commands(&fix.commands));
    if play.finish() != Ending::Done || !play.setbacks.is_empty() {
        return false;
    }
    let fixed = start.moved_to(&play);
    if fixed.findings.iter().any(|finding| !start.had(finding)) {
        return false;
    }
    let run = Run::of(&fixed, &Question { fit: None, ..question.clone() });
    !run.troubles.iter().any(|it| it.subject.as_ref().is_none_or(|subject| subject == id))
}
