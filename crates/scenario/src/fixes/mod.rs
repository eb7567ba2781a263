//! The smallest changes that cure a finding, each proven on a copy of the simulation.

mod change;
mod placement;
mod proposals;
mod shortage;
mod verdict;

use std::collections::VecDeque;

use change::Proposal;
use podyard_model::clock::SECOND;
use podyard_model::{Millis, Order};

use crate::trial::Trial;
use crate::{Finding, FindingKind, Player, SLICE, Step};

#[derive(Clone, Debug, PartialEq)]
pub struct Fix {
    pub title: String,
    /// To be run one after the other, with no time between them.
    pub steps: Vec<Step>,
    /// What else happened when it was tried, in sentences.
    pub effects: Vec<String>,
}

const MOST_TRIED: usize = 60;
const MOST_SHOWN: usize = 5;
/// Longer than a storm is remembered, so that one which has stopped no longer stands.
const SETTLING_TIME: Millis = 90 * SECOND;
const SETTLING_TIME_PER_POD: Millis = 3 * SECOND;
const ALLOWANCE: u64 = 20 * SLICE;

pub struct FixSearch {
    start: Player,
    finding: Finding,
    waiting: VecDeque<Proposal>,
    total: usize,
    /// How things go on if nothing is done. It is the first trial.
    untouched: Option<Player>,
    running: Option<(Proposal, Trial)>,
    /// With how much each disturbs.
    proven: Vec<(u32, Proposal, Vec<String>)>,
}

impl FindingKind {
    /// Whether [`FixSearch`] has anything to try.
    pub fn has_fixes(self) -> bool {
        use FindingKind::*;
        matches!(self, Unschedulable | RetryStorm | StuckRollout | BlockedDrain)
    }
}

impl FixSearch {
    pub fn new(player: &Player, finding: &Finding) -> FixSearch {
        let mut proposals = proposals::for_finding(player, finding);
        proposals.order_by_key(|proposal| proposal.cost);
        proposals.truncate(MOST_TRIED);
        let nothing = (!proposals.is_empty()).then(Proposal::default);
        let waiting: VecDeque<Proposal> = nothing.into_iter().chain(proposals).collect();
        let (start, finding) = (player.clone(), finding.clone());
        FixSearch {
            start,
            finding,
            total: waiting.len(),
            waiting,
            untouched: None,
            running: None,
            proven: Vec::new(),
        }
    }

    /// Does about this much work, and says whether everything has been tried.
    pub fn work(&mut self, mut budget: u64) -> bool {
        while budget > 0 {
            let Some((proposal, mut trial)) = self.running.take().or_else(|| self.next_trial())
            else {
                break;
            };
            if !trial.work(&mut budget) {
                self.running = Some((proposal, trial));
            } else if let Some(end) = trial.player() {
                self.judge(proposal, end);
            }
        }
        self.running.is_none() && self.waiting.is_empty()
    }

    fn next_trial(&mut self) -> Option<(Proposal, Trial)> {
        let is_needless = |proposal: &Proposal| {
            self.proven.iter().any(|(_, proven, _)| proven.is_part_of(proposal))
        };
        let proposal = std::iter::from_fn(|| self.waiting.pop_front())
            .find(|proposal| !is_needless(proposal))?;
        let cluster = self.start.world().cluster();
        let size = cluster.object(self.finding.owner()).map_or(0, |owner| owner.replicas());
        let settling = SETTLING_TIME + SETTLING_TIME_PER_POD * size.min(200);
        let mut script = self.start.script_so_far();
        script.steps.extend(proposal.steps.iter().map(|step| Step {
            wait: Some(0),
            interrupt_after: Some(settling),
            ..step.clone()
        }));
        script.steps.push(Step { wait: Some(settling), ..Step::new("sleep 0") });
        let mut player = self.start.clone();
        player.set_script(script);
        Some((proposal, Trial::from(player, ALLOWANCE)))
    }

    fn judge(&mut self, proposal: Proposal, end: &Player) {
        let Some(untouched) = &self.untouched else {
            self.untouched = Some(end.clone());
            // Any change would seem to be a fix.
            if self.passes_by_itself() {
                self.waiting.clear();
            }
            return;
        };
        let all_succeeded =
            end.played()[self.start.played().len()..].iter().all(|step| step.output.exit_code == 0);
        if end.has_ended() && all_succeeded && verdict::is_cured(&self.finding, &self.start, end) {
            let (disturbance, effects) = verdict::side_effects(
                &self.finding,
                self.start.world(),
                untouched.world(),
                end.world(),
            );
            self.proven.push((proposal.cost + disturbance, proposal, effects));
        }
    }

    /// Whether the trouble goes away with nothing done, in which case there are no fixes.
    pub fn passes_by_itself(&self) -> bool {
        self.untouched.as_ref().is_some_and(|end| {
            end.has_ended() && verdict::is_cured(&self.finding, &self.start, end)
        })
    }

    /// In percent.
    pub fn progress(&self) -> u8 {
        let left = self.waiting.len() + usize::from(self.running.is_some());
        ((self.total - left) * 100).checked_div(self.total).unwrap_or(100) as u8
    }

    /// What has been proven so far, the least disturbing first.
    pub fn fixes(&self) -> Vec<Fix> {
        let is_smallest = |proposal: &Proposal| {
            !self
                .proven
                .iter()
                .any(|(_, other, _)| other.sorts != proposal.sorts && other.is_part_of(proposal))
        };
        let mut ranked: Vec<_> =
            self.proven.iter().filter(|(_, proposal, _)| is_smallest(proposal)).collect();
        ranked.order_by_key(|(disturbance, ..)| *disturbance);
        let fixes = ranked.into_iter().take(MOST_SHOWN).map(|(_, proposal, effects)| Fix {
            title: proposal.title.clone(),
            steps: proposal.steps.clone(),
            effects: effects.clone(),
        });
        fixes.collect()
    }
}
