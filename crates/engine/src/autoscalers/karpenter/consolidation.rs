//! Whether some nodes can go, or give way to one that costs less.

use std::sync::Arc;

use podyard_model::autoscaling::{CAPACITY_TYPE, ValueSet};

use super::candidates::Candidate;
use super::claim::Claim;
use super::offerings::{SPOT, cheapest};
use super::solver::Board;
use crate::autoscalers::{Cause, Hindrance, Stay, Wait};
use crate::{NodeId, Pod};

/// The most nodes that one command takes.
const MOST_AT_ONCE: usize = 100;

#[derive(Clone, Debug)]
pub(super) struct Command {
    pub cause: Cause,
    pub candidates: Vec<Candidate>,
    pub replacement: Option<Claim>,
    /// The nodes that are to take pods.
    pub receivers: Vec<NodeId>,
}

pub(super) struct Consolidation<'a> {
    pub board: Board<'a>,
    /// The pods of the nodes that are going already. They need room too.
    pub on_the_move: Vec<Arc<Pod>>,
    pub work: usize,
}

impl Consolidation<'_> {
    /// The error says why the first of the candidates stays.
    pub fn of(&mut self, candidates: &[Candidate]) -> Result<Command, Stay> {
        let own: Vec<Arc<Pod>> = candidates.iter().flat_map(|it| it.pods.clone()).collect();
        let nodes: Vec<NodeId> = candidates.iter().map(|it| it.id).collect();
        let mut solution = self.board.solve(&[&own[..], &self.on_the_move].concat(), &nodes);
        self.work += solution.work;
        if let Some((pod, _)) = solution.refused.first() {
            return Err(Stay::Pod {
                pod: pod.key.clone(),
                hindrance: Hindrance::NoPlace,
                recheck: None,
            });
        }
        let is_own = |pod: &Pod| pod.node.is_some_and(|node| nodes.contains(&node));
        if solution.hosted.iter().any(|(pod, host)| host.id.is_none() && is_own(pod)) {
            return Err(Stay::Waiting { on: Wait::Arrivals, until: None });
        }
        if solution.claims.len() > 1 {
            return Err(Stay::NeedsNodes(solution.claims.len()));
        }
        Ok(Command {
            cause: Cause::Underutilized,
            candidates: candidates.to_vec(),
            replacement: solution
                .claims
                .pop()
                .map(|claim| cheaper(claim, candidates))
                .transpose()?,
            receivers: solution.hosted.iter().filter_map(|(_, host)| host.id).collect(),
        })
    }

    /// The longest run of two or more from the start that can go together, by bisection.
    pub fn of_several(&mut self, candidates: &[Candidate]) -> Option<Command> {
        let mut best = None;
        let mut least = 2;
        let mut most = candidates.len().min(MOST_AT_ONCE + 1);
        while least <= most {
            let count = usize::midpoint(least, most);
            match self.of(&candidates[..count]).ok().and_then(without_same_types) {
                Some(command) => {
                    best = Some(command);
                    least = count + 1;
                }
                None => most = count - 1,
            }
        }
        best
    }
}

fn keep_below(claim: &mut Claim, price: f64) -> bool {
    let constraints = &claim.constraints;
    claim.types.retain(|it| cheapest(it, constraints).is_some_and(|(_, own)| own < price));
    !claim.types.is_empty()
}

fn cheaper(mut claim: Claim, candidates: &[Candidate]) -> Result<Claim, Stay> {
    let may_be_spot = claim.constraints.of(CAPACITY_TYPE).has(&SPOT)
        && claim.types.iter().any(|it| it.spot_price.is_some());
    if may_be_spot && candidates.iter().all(|it| it.is_spot) {
        return Err(Stay::SpotToSpot);
    }
    if may_be_spot {
        claim.constraints.add(CAPACITY_TYPE, &ValueSet::of([SPOT.clone()]));
    }
    let price =
        candidates.iter().filter_map(|it| it.offering.as_ref()).map(|(_, price)| price).sum();
    if keep_below(&mut claim, price) { Ok(claim) } else { Err(Stay::NoCheaperNode) }
}

/// To replace several nodes by one like any of them is only to remove the others, the long way.
fn without_same_types(mut command: Command) -> Option<Command> {
    if let Some(claim) = &mut command.replacement {
        let offerings = command.candidates.iter().filter_map(|it| it.offering.as_ref());
        let same = offerings.filter(|(own, _)| claim.types.iter().any(|it| it.name == own.name));
        let price = same.map(|(_, price)| *price).fold(f64::INFINITY, f64::min);
        if !keep_below(claim, price) {
            return None;
        }
    }
    Some(command)
}
