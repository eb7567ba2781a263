//! Why one scheduling attempt chose the node that it did.

use std::cmp::Reverse;

use podyard_engine::scheduler::{Decision, Plugin, SpreadDomains, Verdict};
use podyard_model::{Name, Order};

use crate::words::counted;

pub const WHY_SKIPPED: &str = "The scheduler had found enough nodes before it came to this one.";

/// A node that fitted.
pub struct Scored<'a> {
    pub node: &'a Name,
    pub total: i64,
    scores: &'a [i64],
}

impl Scored<'_> {
    /// Weighted.
    pub fn score(&self, scorer: &Scorer) -> i64 {
        self.scores[scorer.place]
    }
}

pub struct Scorer {
    pub plugin: Plugin,
    pub weight: i64,
    /// Among each node's scores.
    place: usize,
}

/// What each plugin gave each node.
pub struct Scores<'a> {
    /// The chosen node, and then the others from best to worst. There is at least one.
    pub ranking: Vec<Scored<'a>>,
    /// The plugins that told the nodes apart, or all of them if none did.
    pub telling: Vec<Scorer>,
    /// The others, which gave every node the same.
    pub alike: Vec<Scorer>,
}

impl Scores<'_> {
    /// `None` if no node was scored, or the decision does not keep its nodes.
    pub fn of(decision: &Decision) -> Option<Scores<'_>> {
        if decision.scorers.is_empty() {
            return None;
        }
        let ranking = ranking(decision);
        let best = ranking.first()?;
        let mut telling = Vec::new();
        let mut alike = Vec::new();
        for scorer in scorers(decision) {
            if ranking.iter().any(|node| node.score(&scorer) != best.score(&scorer)) {
                telling.push(scorer);
            } else {
                alike.push(scorer);
            }
        }
        if telling.is_empty() {
            telling.append(&mut alike);
        }
        Some(Scores { ranking, telling, alike })
    }
}

fn scorers(decision: &Decision) -> impl Iterator<Item = Scorer> {
    let scorers = decision.scorers.iter().enumerate();
    scorers.map(|(place, &(plugin, weight))| Scorer { plugin, weight, place })
}

fn ranking(decision: &Decision) -> Vec<Scored<'_>> {
    let mut ranking = Vec::new();
    for entry in &decision.nodes {
        if let Verdict::Feasible(scores) = &entry.verdict {
            ranking.push(Scored { node: &entry.node, total: scores.iter().sum(), scores });
        }
    }
    ranking.order_by_key(|it| (Reverse(it.total), decision.node.as_ref() != Some(it.node)));
    ranking
}

/// `None` where the node was not scored.
pub fn total_score(verdict: &Verdict) -> Option<i64> {
    match verdict {
        Verdict::Feasible(scores) if !scores.is_empty() => Some(scores.iter().sum()),
        Verdict::Feasible(_) | Verdict::Rejected(_) | Verdict::Skipped => None,
    }
}

/// What settled a placement, in three or four words.
pub fn choice_in_short(decision: &Decision) -> String {
    if decision.feasible == 1 {
        "the one that fits".into()
    } else if decision.tied > 1 {
        format!("a tie of {}", decision.tied)
    } else {
        format!("best of {}", decision.feasible)
    }
}

/// What settled a placement.
pub fn deciding_factor(decision: &Decision) -> String {
    let node = decision.node.as_deref().unwrap_or("");
    let count = decision.feasible;
    if count == 1 {
        let skipped_some = decision.nodes.iter().any(|it| matches!(it.verdict, Verdict::Skipped));
        return if skipped_some {
            format!("{node} was the first node that fitted, and the search stopped there.")
        } else {
            format!("{node} was the only node that fitted.")
        };
    }
    let picker = if decision.ties_go_by_order { "their order" } else { "chance" };
    if decision.scorers.is_empty() {
        return format!("{count} nodes fitted and nothing scores them, so {picker} picked {node}.");
    }
    let ranking = ranking(decision);
    if decision.tied > 1 {
        let score = ranking.first().map(|best| format!(" at {}", best.total)).unwrap_or_default();
        return format!(
            "It was a tie: {} nodes shared the top score{score}, and {picker} picked {node}. A \
             real scheduler may pick another.",
            decision.tied
        );
    }
    match ranking.as_slice() {
        [winner, rival, ..] => margin(decision, winner, rival),
        _ => format!("{node} had the best score of the {count} nodes that fitted."),
    }
}

fn margin(decision: &Decision, winner: &Scored, rival: &Scored) -> String {
    let lead = counted(winner.total - rival.total, "point");
    let mut text = format!("{} beat {} by {lead}.", winner.node, rival.node);
    if let Some(scorer) = scorers(decision).max_by_key(|it| winner.score(it) - rival.score(it)) {
        text += &format!(
            " {} made the difference, with {} against {}. It {}",
            scorer.plugin.name(),
            winner.score(&scorer),
            rival.score(&scorer),
            uncapitalised(scorer.plugin.summary())
        );
    }
    text
}

fn uncapitalised(sentence: &str) -> String {
    let (first, others) = sentence.split_at_checked(1).unwrap_or(("", sentence));
    first.to_ascii_lowercase() + others
}

/// What follows "the pods that a constraint selects": their skew before the decision.
pub fn skew_in_words(spread: &SpreadDomains) -> String {
    let counts = || spread.domains.iter().map(|(_, count)| *count);
    let skew = counts().max().unwrap_or(0) - counts().min().unwrap_or(0);
    let verb = if spread.rule.is_hard { "must" } else { "should" };
    format!(
        "had a skew of {skew}: the fullest domain less the emptiest. It {verb} stay within {}.",
        spread.rule.max_skew
    )
}

/// `None` if the attempt started no preemption.
pub fn preemption_in_words(decision: &Decision) -> Option<String> {
    let chosen = decision.nomination()?;
    Some(format!(
        "No node had room, so the scheduler evicts {} of lower priority. It chose {}: {}.",
        counted(chosen.victims.len(), "pod"),
        chosen.node,
        decision.preemption.as_ref()?.decided_by
    ))
}
