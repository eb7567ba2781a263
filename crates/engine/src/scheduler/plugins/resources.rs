//! NodeResourcesFit and NodeResourcesBalancedAllocation.

use podyard_model::{Name, Resources};

use super::{Attempt, Filter, MAX_SCORE, Node, Prepared, Reason, fill, fit};
use crate::scheduler::config::{Curve, Strategy};

pub(super) fn prepare<'a>(attempt: &Attempt<'a>) -> Prepared<'a> {
    let ignored = &attempt.profile.args.ignored_resources;
    let mut requests = attempt.pod.spec().demand.requests.clone();
    requests.other.retain(|(name, _)| {
        let group = name.split_once('/').map(|(group, _)| group);
        !group.is_some_and(|group| ignored.iter().any(|entry| entry == name || entry == group))
    });
    Ok(Some(Box::new(Requests(requests))))
}

struct Requests(Resources);

impl Filter for Requests {
    fn check(&self, node: &Node, reasons: &mut Vec<Reason>) {
        fit::resources(&self.0, &node.requested, &node.size, reasons);
    }

    fn sift(&self, nodes: &mut Vec<&Node>) {
        nodes.retain(|node| fit::has_room(&self.0, &node.requested, &node.size));
    }
}

#[derive(Clone, Copy)]
enum Resource<'a> {
    Cpu,
    Memory,
    Other(&'a str),
}

/// One resource that a score weighs, with what the pod asks of it.
struct Column<'a> {
    resource: Resource<'a>,
    asked: i64,
    weight: i64,
    /// Whether pods that name no CPU or memory count with the assumed amounts.
    assumes: bool,
}

impl Column<'_> {
    /// What would be in use with the pod on the node, and the node's size, unless that is zero.
    #[inline]
    fn usage(&self, node: &Node) -> Option<(i64, i64)> {
        let (room, taken) = (&node.size, &node.requested);
        let (used, size) = match self.resource {
            Resource::Cpu => (if self.assumes { node.accounted[0] } else { taken.cpu }, room.cpu),
            Resource::Memory => {
                (if self.assumes { node.accounted[1] } else { taken.memory }, room.memory)
            }
            Resource::Other(name) => (taken.get(name), room.get(name)),
        };
        (size > 0).then(|| (used.saturating_add(self.asked).clamp(0, size), size))
    }
}

fn columns<'a>(attempt: &Attempt, resources: &'a [(Name, i64)], assumes: bool) -> Vec<Column<'a>> {
    let demand = &attempt.pod.spec().demand;
    let columns = resources.iter().filter_map(|(name, weight)| {
        let (resource, asked) = match (name.as_str(), demand.requests.get(name)) {
            ("cpu", asked) => (Resource::Cpu, if assumes { demand.scored[0] } else { asked }),
            ("memory", asked) => (Resource::Memory, if assumes { demand.scored[1] } else { asked }),
            ("ephemeral-storage", asked) => (Resource::Other(name), asked),
            // An extended resource counts only for the pods that use it.
            ("pods", _) | (_, 0) => return None,
            (_, asked) => (Resource::Other(name), asked),
        };
        Some(Column { resource, asked, weight: *weight, assumes })
    });
    columns.collect()
}

/// Like `fill`, for a score that depends on the columns alone. Large clusters have many nodes of one
/// size and load, so the last few answers are remembered.
#[inline]
fn fill_by_load(
    scores: &mut [i64],
    nodes: &[&Node],
    columns: &[Column],
    mut score: impl FnMut(&Node) -> i64,
) -> bool {
    let [first, second] = columns else { return fill(scores, nodes, score) };
    if !matches!((first.resource, second.resource), (Resource::Cpu, Resource::Memory)) {
        return fill(scores, nodes, score);
    }
    let mut known = [([-1; 4], 0); 16];
    fill(scores, nodes, |node| {
        let [cpu, memory] = if first.assumes {
            node.accounted
        } else {
            [node.requested.cpu, node.requested.memory]
        };
        let load = [cpu, memory, node.size.cpu, node.size.memory];
        let slot = &mut known[((cpu ^ memory ^ node.size.cpu) as u64)
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(4) as usize
            % 16];
        if slot.0.iter().zip(load).fold(0, |differences, (known, now)| differences | (known ^ now))
            != 0
        {
            *slot = (load, score(node));
        }
        slot.1
    })
}

pub(super) fn score(
    attempt: &Attempt,
    strategy: &Strategy,
    nodes: &[&Node],
    scores: &mut [i64],
) -> bool {
    let columns = columns(attempt, &strategy.resources, true);
    fill_by_load(scores, nodes, &columns, |node| {
        let (mut sum, mut weights) = (0, 0);
        for column in &columns {
            let Some((used, size)) = column.usage(node) else { continue };
            let score = match &strategy.curve {
                Curve::Least => (size - used) * MAX_SCORE / size,
                Curve::Most => used * MAX_SCORE / size,
                Curve::Shape(points) => match interpolate(points, used * 100 / size) {
                    0 => continue,
                    score => score,
                },
            };
            sum += score * column.weight;
            weights += column.weight;
        }
        let rounding = if matches!(strategy.curve, Curve::Shape(_)) { weights / 2 } else { 0 };
        (sum + rounding).checked_div(weights).unwrap_or(0)
    })
}

/// The broken line through (utilisation, score) points, level beyond its ends.
fn interpolate(points: &[(i64, i64)], utilization: i64) -> i64 {
    match points.iter().position(|(x, _)| utilization <= *x) {
        Some(0) => points[0].1,
        Some(next) => {
            let ((x0, y0), (x1, y1)) = (points[next - 1], points[next]);
            y0 + (y1 - y0) * (utilization - x0) / (x1 - x0)
        }
        None => points.last().map_or(0, |(_, y)| *y),
    }
}

/// The closer the used shares of the resources are to each other, the better.
pub(super) fn score_balance(attempt: &Attempt, nodes: &[&Node], scores: &mut [i64]) -> bool {
    let columns = columns(attempt, &attempt.profile.args.balanced_resources, false);
    if columns.iter().all(|column| column.asked == 0) {
        return false;
    }
    let mut shares = vec![0.0; columns.len()];
    fill_by_load(scores, nodes, &columns, |node| {
        let mut count = 0;
        for (used, size) in columns.iter().filter_map(|column| column.usage(node)) {
            shares[count] = used as f64 / size as f64;
            count += 1;
        }
        let deviation = match &shares[..count] {
            [] | [_] => 0.0,
            [first, second] => ((first - second) / 2.0).abs(),
            all => {
                let mean = all.iter().sum::<f64>() / count as f64;
                (all.iter().map(|share| (share - mean) * (share - mean)).sum::<f64>()
                    / count as f64)
                    .sqrt()
            }
        };
        ((1.0 - deviation) * MAX_SCORE as f64) as i64
    })
}
