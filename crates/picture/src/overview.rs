//! All the nodes of a large cluster, as a few cells in their groups.

use podyard_engine::Node;
use podyard_view::{Cell, Region, Tone};

use crate::NODES_A_PAGE;
use crate::canvas::Canvas;
use crate::grouping::{group_of, heading};

const MOST_CELLS: usize = 420;
/// With more groups than this, the overview has no boundaries.
const MOST_REGIONS: usize = 24;

pub fn regions(canvas: &Canvas, nodes: &[&Node]) -> Vec<Region> {
    let scene = canvas.scene;
    // A cell never spans two pages.
    let mut sizes = (1..=NODES_A_PAGE).filter(|size| NODES_A_PAGE.is_multiple_of(*size));
    let size = sizes.find(|size| nodes.len() <= size * MOST_CELLS).unwrap_or(NODES_A_PAGE);
    let groups: Vec<&[&Node]> =
        nodes.chunk_by(|one, next| group_of(scene, one) == group_of(scene, next)).collect();
    if groups.len() > MOST_REGIONS {
        return vec![Region { heading: None, cells: cells(canvas, nodes, 0, size) }];
    }
    let mut regions = Vec::new();
    let mut start = 0;
    for members in groups {
        let cells = cells(canvas, members, start, size);
        regions.push(Region { heading: heading(canvas, members), cells });
        start += members.len();
    }
    regions
}

/// `start` is the place of the first of these nodes among all.
fn cells(canvas: &Canvas, mut nodes: &[&Node], mut start: usize, size: usize) -> Vec<Cell> {
    let mut cells = Vec::new();
    while !nodes.is_empty() {
        let (members, rest) = nodes.split_at(nodes.len().min(size - start % size));
        let percent = canvas.scale.fullness(members);
        let mut names = members[0].spec.name.to_string();
        if members.len() > 1 {
            names += &format!(" and {} more", members.len() - 1);
        }
        let label = format!("{names}: {percent}% full");
        cells.push(Cell {
            label,
            page: start / NODES_A_PAGE,
            percent,
            tone: tone(canvas, members),
        });
        start += members.len();
        nodes = rest;
    }
    cells
}

fn tone(canvas: &Canvas, nodes: &[&Node]) -> Tone {
    // With a selection, one node that would do matters more than many that would not.
    let judged = nodes.iter().filter_map(|node| canvas.tone(node));
    let best_verdict = judged.min_by_key(|tone| (*tone == Tone::Plain, *tone));
    let worst_health = nodes.iter().map(|node| health(node)).max();
    best_verdict.or(worst_health).unwrap_or_default()
}

fn health(node: &Node) -> Tone {
    if !node.exists || !node.spec.is_ready() {
        Tone::Bad
    } else if node.spec.unschedulable || !node.spec.conditions.is_empty() {
        Tone::Warning
    } else {
        Tone::Plain
    }
}
