//! How full a node would be with the pod on it, for the plugins that score by resources.

use podyard_model::pod::Compute;
use podyard_model::{Json, Name, Parsed};

use super::{Attempt, MAX_SCORE, Scored};
use crate::{Node, NodeId, Pod};

/// How a plugin turns a node's use into a score.
#[derive(Clone, Debug)]
pub(in crate::scheduler) struct Strategy {
    pub curve: Curve,
    pub resources: Vec<WeightedResource>,
}

#[derive(Clone, Debug)]
pub(in crate::scheduler) enum Curve {
    Least,
    Most,
    /// A broken line, level beyond its ends.
    Shape(Vec<ShapePoint>),
}

/// Both run from 0 to 100.
#[derive(Clone, Copy, Debug)]
pub(in crate::scheduler) struct ShapePoint {
    pub utilization: i64,
    pub score: i64,
}

#[derive(Clone, Debug)]
pub(in crate::scheduler) struct WeightedResource {
    name: Name,
    weight: i64,
}

pub(super) fn cpu_and_memory() -> Vec<WeightedResource> {
    vec![
        WeightedResource { name: "cpu".into(), weight: 1 },
        WeightedResource { name: "memory".into(), weight: 1 },
    ]
}

/// The `resources` field of some arguments.
pub(super) fn parse_resources(json: &Json) -> Parsed<Vec<WeightedResource>> {
    let listed = json.each("resources", |item| {
        let name = item.required_name("name")?;
        let weight = item.int_between("weight", 0, 100)?.unwrap_or(1).max(1);
        Ok(WeightedResource { name, weight })
    })?;
    Ok(if listed.is_empty() { cpu_and_memory() } else { listed })
}

impl Strategy {
    pub(super) fn of_cpu_and_memory(curve: Curve) -> Strategy {
        Strategy { curve, resources: cpu_and_memory() }
    }

    /// Reads a `shape`, whose scores run from 0 to 10, and `resources`.
    pub fn parse_ratio(json: &Json) -> Parsed<Strategy> {
        let points = json.each("shape", |point| {
            let utilization = point.int_between("utilization", 0, 100)?.unwrap_or(0);
            let score = 10 * point.int_between("score", 0, 10)?.unwrap_or(0);
            Ok(ShapePoint { utilization, score })
        })?;
        if points.is_empty() || !points.is_sorted_by(|a, b| a.utilization < b.utilization) {
            let why = "needs at least one point, with utilization values in increasing order";
            return json.invalid("shape", why);
        }
        Ok(Strategy { curve: Curve::Shape(points), resources: parse_resources(json)? })
    }

    pub(super) fn score(&self, attempt: &Attempt, nodes: &[NodeId], scores: &mut [i64]) -> Scored {
        let columns = columns(attempt.pod, &self.resources, Amounts::Assumed);
        fill_by_load(attempt, scores, nodes, |node| self.weighted_mean(&columns, node));
        Scored::EveryNode
    }

    #[inline]
    fn weighted_mean(&self, columns: &[Column], node: &Node) -> i64 {
        let is_shape = matches!(self.curve, Curve::Shape(_));
        let mut sum = 0;
        let mut weights = 0;
        for column in columns {
            let Some(Usage { used, size }) = column.usage(node) else { continue };
            let score = match &self.curve {
                Curve::Least => (size - used) * MAX_SCORE / size,
                Curve::Most => used * MAX_SCORE / size,
                Curve::Shape(points) => interpolate(points, used * 100 / size),
            };
            // Only for a shape does upstream leave zeros out of the mean, and round it.
            if is_shape && score == 0 {
                continue;
            }
            sum += score * column.weight;
            weights += column.weight;
        }
        let rounding = if is_shape { weights / 2 } else { 0 };
        (sum + rounding).checked_div(weights).unwrap_or(0)
    }
}

fn interpolate(points: &[ShapePoint], utilization: i64) -> i64 {
    match points.iter().position(|point| utilization <= point.utilization) {
        Some(0) => points[0].score,
        Some(next) => {
            let left = points[next - 1];
            let right = points[next];
            let rise = right.score - left.score;
            let run = right.utilization - left.utilization;
            left.score + rise * (utilization - left.utilization) / run
        }
        None => points.last().map_or(0, |last| last.score),
    }
}

/// What a container that requests no CPU or memory counts with.
#[derive(Clone, Copy)]
pub(super) enum Amounts {
    /// Nothing.
    Requested,
    /// Upstream's small default amounts.
    Assumed,
}

impl Amounts {
    fn asked_by(self, pod: &Pod) -> Compute {
        let demand = &pod.spec().demand;
        match self {
            Amounts::Requested => {
                Compute { cpu: demand.requests.cpu, memory: demand.requests.memory }
            }
            Amounts::Assumed => demand.incoming,
        }
    }

    #[inline]
    fn used_on(self, node: &Node) -> Compute {
        match self {
            Amounts::Requested => {
                Compute { cpu: node.requested.cpu, memory: node.requested.memory }
            }
            Amounts::Assumed => node.accounted,
        }
    }
}

#[derive(Clone, Copy)]
enum Resource<'a> {
    Cpu,
    Memory,
    Other(&'a str),
}

/// One resource that a score weighs, with what the pod asks of it.
pub(super) struct Column<'a> {
    resource: Resource<'a>,
    pub asked: i64,
    weight: i64,
    amounts: Amounts,
}

pub(super) struct Usage {
    /// No more than `size`.
    pub used: i64,
    pub size: i64,
}

impl Column<'_> {
    /// `None` where the node has none of the resource.
    #[inline]
    pub fn usage(&self, node: &Node) -> Option<Usage> {
        self.usage_with(self.asked, node)
    }

    /// The same without the pod.
    #[inline]
    pub fn usage_before(&self, node: &Node) -> Option<Usage> {
        self.usage_with(0, node)
    }

    #[inline]
    fn usage_with(&self, asked: i64, node: &Node) -> Option<Usage> {
        let taken = self.amounts.used_on(node);
        let Usage { used, size } = match self.resource {
            Resource::Cpu => Usage { used: taken.cpu, size: node.size.cpu },
            Resource::Memory => Usage { used: taken.memory, size: node.size.memory },
            Resource::Other(name) => {
                Usage { used: node.requested.get(name), size: node.size.get(name) }
            }
        };
        if size <= 0 {
            return None;
        }
        Some(Usage { used: used.saturating_add(asked).clamp(0, size), size })
    }
}

pub(super) fn columns<'a>(
    pod: &Pod,
    resources: &'a [WeightedResource],
    amounts: Amounts,
) -> Vec<Column<'a>> {
    let basics = amounts.asked_by(pod);
    let mut columns = Vec::with_capacity(resources.len());
    for WeightedResource { name, weight } in resources {
        let column = |resource, asked| Column { resource, asked, weight: *weight, amounts };
        let requested = pod.spec().demand.requests.get(name);
        match name.as_str() {
            "cpu" => columns.push(column(Resource::Cpu, basics.cpu)),
            "memory" => columns.push(column(Resource::Memory, basics.memory)),
            "pods" => {}
            // An extended resource counts only for the pods that use it.
            other if other != "ephemeral-storage" && requested == 0 => {}
            other => columns.push(column(Resource::Other(other), requested)),
        }
    }
    columns
}

/// Like `fill`, for a score that depends on a node's load alone.
#[inline]
pub(super) fn fill_by_load(
    attempt: &Attempt,
    scores: &mut [i64],
    nodes: &[NodeId],
    score: impl FnMut(&Node) -> i64,
) {
    let mut by_load = attempt.cluster.by_load(score);
    for (slot, node) in scores.iter_mut().zip(nodes) {
        *slot = by_load.of(*node);
    }
}
