//! Scores the feasible nodes, and picks the best.

use podyard_model::Feature;

use super::attempt::Attempt;
use super::plugins::Scored;
use super::search::Search;
use super::topology::Topology;
use super::{Decision, Plugin, Verdict};
use crate::chance::Chance;
use crate::{Node, NodeId};

/// About how often the real scheduler's threads upset the order of the nodes.
const ATTEMPTS_A_RACE: usize = 10;

/// The weighted scores of the feasible nodes, in their order.
struct Scoreboard {
    /// The plugins that had an opinion, with their weights.
    scorers: Vec<(Plugin, i64)>,
    totals: Vec<i64>,
    /// Each node's scores, in the order of `scorers`. Empty unless the attempt is detailed.
    details: Vec<Vec<i64>>,
}

struct Winner {
    place: usize,
    /// How many nodes had the top score.
    tied: usize,
}

/// The node for the pod. The search must have found at least one.
pub(super) fn choose(
    attempt: &Attempt,
    topology: &mut Topology,
    search: &mut Search,
    decision: &mut Decision,
) -> NodeId {
    let nodes: Vec<&Node> = search.feasible.iter().map(|id| attempt.cluster.node(*id)).collect();
    let board = score(attempt, topology, &nodes);
    decision.ties_go_by_order = attempt.release().has(Feature::TiesGoByOrder) && !is_race(attempt);
    let winner = if decision.ties_go_by_order {
        top_of_heap(&board.totals, attempt.past)
    } else {
        draw_lots(attempt.chance, &nodes, &board.totals)
    };
    for (node, scores) in nodes.iter().zip(board.details) {
        search.record(node.id, Verdict::Feasible(scores));
    }
    let node = nodes[winner.place];
    decision.scorers = board.scorers;
    decision.feasible = nodes.len();
    decision.tied = winner.tied;
    decision.node = Some(node.spec.name.clone());
    node.id
}

fn is_race(attempt: &Attempt) -> bool {
    attempt.past != 0 && attempt.chance.text("race").below(ATTEMPTS_A_RACE) == 0
}

fn score(attempt: &Attempt, topology: &mut Topology, nodes: &[&Node]) -> Scoreboard {
    let detailed_nodes = if attempt.is_detailed { nodes.len() } else { 0 };
    let mut board = Scoreboard {
        scorers: Vec::new(),
        totals: vec![0; nodes.len()],
        details: vec![Vec::new(); detailed_nodes],
    };
    if nodes.len() == 1 {
        return board;
    }
    let mut scores = vec![0; nodes.len()];
    for &(plugin, weight) in &attempt.profile.scores {
        let Some(scoring) = &plugin.definition().score else { continue };
        if (scoring.score)(attempt, topology, nodes, &mut scores) == Scored::NoOpinion {
            continue;
        }
        board.scorers.push((plugin, weight));
        for (total, score) in board.totals.iter_mut().zip(&scores) {
            *total += score * weight;
        }
        for (details, score) in board.details.iter_mut().zip(&scores) {
            details.push(score * weight);
        }
    }
    board
}

/// Among the nodes with the top score, the one with the highest lot wins.
fn draw_lots(chance: Chance, nodes: &[&Node], totals: &[i64]) -> Winner {
    let top = totals.iter().copied().max().unwrap_or(0);
    let mut winner = Winner { place: 0, tied: 0 };
    let mut best_lot = 0;
    for (place, (node, total)) in nodes.iter().zip(totals).enumerate() {
        // A lot is never 0, and is multiplied by 0 for a lower score. An `if` would be slower,
        // since no processor can predict it.
        let is_top = *total == top;
        let lot = (chance.number(node.name_hash).value() | 1) * u64::from(is_top);
        winner.tied += usize::from(is_top);
        if lot > best_lot {
            winner.place = place;
            best_lot = lot;
        }
    }
    winner
}

/// Upstream makes a binary heap of the nodes in the order that it found them, and takes the top.
/// Of equals, that is a parent before its children, and a left branch before a right one.
fn top_of_heap(totals: &[i64], past: usize) -> Winner {
    let top = totals.iter().copied().max().unwrap_or(0);
    let tied = totals.iter().filter(|total| **total == top).count();
    let first = past % totals.len();
    let in_order = [&totals[first..], &totals[..first]].concat();
    let place = first_in_branch(&in_order, 0, top).unwrap_or(0);
    Winner { place: (first + place) % totals.len(), tied }
}

fn first_in_branch(totals: &[i64], root: usize, top: i64) -> Option<usize> {
    if *totals.get(root)? == top {
        return Some(root);
    }
    first_in_branch(totals, 2 * root + 1, top)
        .or_else(|| first_in_branch(totals, 2 * root + 2, top))
}
