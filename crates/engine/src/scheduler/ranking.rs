//! Scores the feasible nodes, and picks the best.

use podyard_model::Feature;

use super::attempt::Attempt;
use super::plugins::Scored;
use super::search::Search;
use super::topology::Topology;
use super::{Decision, Plugin, Verdict};
use crate::NodeId;

/// About how often the real scheduler's threads upset the order of the nodes.
const ATTEMPTS_A_RACE: usize = 10;

/// The weighted scores of the feasible nodes, in their order.
struct Scoreboard {
    /// The plugins that had an opinion, with their weights.
    scorers: Vec<(Plugin, i64)>,
    /// Without the scores that all nodes have alike.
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
    let nodes = std::mem::take(&mut search.feasible);
    let board = score(attempt, topology, &nodes);
    decision.ties_go_by_order = attempt.release().has(Feature::TiesGoByOrder) && !is_race(attempt);
    let winner = if decision.ties_go_by_order {
        top_of_heap(&board.totals, attempt.past)
    } else {
        draw_lots(attempt, &nodes, &board.totals)
    };
    for (node, scores) in nodes.iter().zip(board.details) {
        search.record(*node, Verdict::Feasible(scores));
    }
    let node = attempt.cluster.node(nodes[winner.place]);
    decision.scorers = board.scorers;
    decision.feasible = nodes.len();
    decision.tied = winner.tied;
    decision.node = Some(node.spec.name.clone());
    node.id
}

fn is_race(attempt: &Attempt) -> bool {
    attempt.past != 0 && attempt.chance.text("race").below(ATTEMPTS_A_RACE) == 0
}

fn score(attempt: &Attempt, topology: &mut Topology, nodes: &[NodeId]) -> Scoreboard {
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
        match (scoring.score)(attempt, topology, nodes, &mut scores) {
            Scored::NoOpinion => continue,
            Scored::AllAlike(score) => scores[..detailed_nodes].fill(score),
            Scored::EveryNode => add_weighted(&mut board.totals, &scores, weight),
        }
        board.scorers.push((plugin, weight));
        for (details, score) in board.details.iter_mut().zip(&scores) {
            details.push(score * weight);
        }
    }
    board
}

fn add_weighted(totals: &mut [i64], scores: &[i64], weight: i64) {
    for (total, score) in totals.iter_mut().zip(scores) {
        *total += score * weight;
    }
}

/// Among the nodes with the top score, the one with the highest lot wins.
fn draw_lots(attempt: &Attempt, nodes: &[NodeId], totals: &[i64]) -> Winner {
    let name_hashes = attempt.cluster.name_hashes();
    let mut winner = Winner { place: 0, tied: 0 };
    let (mut top, mut best_lot) = (i64::MIN, 0);
    for (place, (node, &total)) in nodes.iter().zip(totals).enumerate() {
        if total < top {
            continue;
        }
        if total > top {
            (top, best_lot, winner.tied) = (total, 0, 0);
        }
        winner.tied += 1;
        // Never 0, so that the first of them takes the lead.
        let lot = attempt.chance.number(name_hashes[node.index()]).value() | 1;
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
