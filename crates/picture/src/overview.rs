//! All the nodes of a large cluster, as a few cells.

use podyard_engine::Node;
use podyard_view::{Cell, Tone};

use super::NODES_A_PAGE;
use super::verdicts::Verdicts;
use crate::percent;

const MOST_CELLS: usize = 420;

pub fn cells(nodes: &[&Node], verdicts: &Verdicts) -> Vec<Cell> {
    // A cell never spans two pages.
    let mut sizes = (1..=NODES_A_PAGE).filter(|size| NODES_A_PAGE.is_multiple_of(*size));
    let size = sizes.find(|size| nodes.len() <= size * MOST_CELLS).unwrap_or(NODES_A_PAGE);
    let mut cells = Vec::new();
    for (index, members) in nodes.chunks(size).enumerate() {
        let percent = mean_cpu_percent(members);
        let mut names = members[0].spec.name.to_string();
        if members.len() > 1 {
            names += &format!(" and {} more", members.len() - 1);
        }
        cells.push(Cell {
            label: format!("{names}: {percent}% CPU"),
            page: index * size / NODES_A_PAGE,
            percent,
            tone: tone(members, verdicts),
        });
    }
    cells
}

fn mean_cpu_percent(nodes: &[&Node]) -> u32 {
    let each = nodes.iter().map(|it| percent(it.requested.cpu, it.spec.allocatable.cpu).min(100));
    each.sum::<u32>() / nodes.len() as u32
}

fn tone(nodes: &[&Node], verdicts: &Verdicts) -> Tone {
    // With a selection, one node that would do matters more than many that would not.
    let judged = nodes.iter().filter_map(|node| verdicts.tone(node));
    let best_verdict = judged.min_by_key(|tone| (*tone == Tone::Plain, *tone));
    let worst_health = nodes.iter().map(|node| health(node)).max();
    best_verdict.or(worst_health).unwrap_or_default()
}

fn health(node: &Node) -> Tone {
    if !node.spec.is_ready() {
        Tone::Bad
    } else if node.spec.unschedulable || !node.spec.conditions.is_empty() {
        Tone::Warning
    } else {
        Tone::Plain
    }
}
