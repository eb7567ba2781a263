//! How LowNodeUtilization and HighNodeUtilization measure nodes. Both go by requests, never by
//! actual use.

mod moving;

pub(super) use moving::{Aim, Move};
use podyard_model::{Invalid, Json, Name, Order, Parsed, Segment, obj, show_amount};

use super::{ListedNode, Pass};
use crate::Pod;
use crate::descheduler::config::names_among;
use crate::descheduler::{Figure, NodeUsage, UsageClass};

const BASIC_RESOURCES: [&str; 3] = ["cpu", "memory", "pods"];

#[derive(Debug)]
pub(super) struct Settings {
    thresholds: Vec<Threshold>,
    /// The thresholds are distances from the cluster's average.
    uses_deviation: bool,
    /// Nothing moves unless more nodes than this are underutilized.
    number_of_nodes: usize,
    most_per_node: Option<i64>,
    /// `OnlyThresholdingResources`.
    needs_request: bool,
}

/// In percent of a node's allocatable.
#[derive(Clone, Debug)]
pub(super) struct Threshold {
    pub resource: Name,
    pub low: f64,
    /// `None` lets a node be filled whole.
    pub high: Option<f64>,
}

impl Settings {
    pub fn parse(json: &Json, thresholds: Vec<Threshold>) -> Parsed<Settings> {
        let most_per_node = json.count("evictionLimits.node")?;
        let modes = names_among(json, "evictionModes", &["OnlyThresholdingResources"])?;
        Ok(Settings {
            thresholds,
            uses_deviation: json["useDeviationThresholds"].is_true(),
            number_of_nodes: json["numberOfNodes"].int().unwrap_or(0).max(0) as usize,
            most_per_node,
            needs_request: !modes.is_empty(),
        })
    }

    fn has_threshold_for_a_request_of(&self, pod: &Pod) -> bool {
        pod.spec().all_containers.iter().any(|container| {
            self.thresholds.iter().any(|threshold| container.requests.has(&threshold.resource))
        })
    }
}

pub(super) fn notice_metrics(json: &Json, notices: &mut Vec<Invalid>) {
    if !json["metricsUtilization"].is_empty() {
        let what = "measured usage is not modelled, so requests stand in for it";
        notices.push(Invalid::new(what).within("metricsUtilization"));
    }
}

/// One entry of `thresholds` or `targetThresholds`.
pub(super) struct Share {
    pub resource: Name,
    pub percent: f64,
}

pub(super) fn parse_shares(json: &Json) -> Parsed<Vec<Share>> {
    if json.is_empty() {
        return Err(Invalid::new("Required value: no resource threshold is configured"));
    }
    let mut shares = Vec::new();
    for (resource, value) in json.entries() {
        let Some(percent) = value.number().filter(|it| (0.0..=100.0).contains(it)) else {
            let error = Invalid::value(value, "threshold not in [0, 100] range");
            return Err(error.under(Segment::Key(resource.clone())));
        };
        shares.push(Share { resource: resource.clone(), percent });
    }
    Ok(shares)
}

/// One threshold for CPU, memory and pods.
pub(in crate::descheduler) fn shares_json(percent: i64) -> Json {
    obj! {"cpu" => percent, "memory" => percent, "pods" => percent}
}

/// Measures nodes against the thresholds of this round.
pub(super) struct Meter {
    thresholds: Vec<Threshold>,
    /// The basic resources and those with a threshold, by name.
    watched: Vec<Name>,
}

impl Meter {
    pub fn new(pass: &mut Pass, settings: &Settings) -> Meter {
        let mut thresholds = settings.thresholds.clone();
        if settings.uses_deviation {
            for threshold in &mut thresholds {
                let average = average_percent(pass, &threshold.resource);
                threshold.low = (average - threshold.low).clamp(0.0, 100.0);
                threshold.high = threshold.high.map(|high| (average + high).clamp(0.0, 100.0));
            }
        }
        let mut watched: Vec<Name> = thresholds.iter().map(|it| it.resource.clone()).collect();
        watched.extend(BASIC_RESOURCES.map(Name::from));
        watched.order();
        watched.dedup();
        Meter { thresholds, watched }
    }

    /// `classify` is told the node's figures, and whether it is cordoned.
    pub fn usage(
        &self,
        pass: &mut Pass,
        node: &ListedNode,
        classify: fn(&[Figure], bool) -> UsageClass,
    ) -> NodeUsage {
        let figures = self.figures(pass, node);
        let is_cordoned = node.spec.unschedulable;
        let class = classify(&figures, is_cordoned);
        NodeUsage { node: node.spec.name.clone(), class, is_cordoned, figures }
    }

    fn figures(&self, pass: &mut Pass, node: &ListedNode) -> Vec<Figure> {
        let requested = pass.usage_of(node.id);
        let mut figures = Vec::new();
        for Threshold { resource, low, high } in &self.thresholds {
            let used = requested.get(resource);
            let allocatable = node.spec.allocatable.get(resource);
            figures.push(Figure {
                resource: resource.clone(),
                used,
                percent: percent(used, allocatable).unwrap_or(0.0),
                low: *low,
                high: *high,
            });
        }
        figures
    }

    pub fn load<'a>(&self, pass: &mut Pass, node: &'a ListedNode) -> Load<'a> {
        let requested = pass.usage_of(node.id);
        let mut levels = Vec::new();
        for resource in &self.watched {
            let allocatable = node.spec.allocatable.get(resource);
            let ceiling = match self.thresholds.iter().find(|it| it.resource == *resource) {
                Some(it) => (it.high.unwrap_or(100.0) * 0.01 * allocatable as f64) as i64,
                None => allocatable,
            };
            let used = requested.get(resource);
            levels.push(Level { resource: resource.clone(), used, ceiling });
        }
        Load { node, levels }
    }
}

fn percent(used: i64, allocatable: i64) -> Option<f64> {
    (allocatable > 0).then(|| used as f64 / allocatable as f64 * 100.0)
}

/// Over the nodes that have the resource.
fn average_percent(pass: &mut Pass, resource: &str) -> f64 {
    let mut shares = Vec::new();
    for node in pass.nodes {
        let used = pass.usage_of(node.id).get(resource);
        shares.extend(percent(used, node.spec.allocatable.get(resource)));
    }
    shares.iter().sum::<f64>() / shares.len().max(1) as f64
}

pub(super) fn is_below_every_threshold(figures: &[Figure]) -> bool {
    figures.iter().all(|figure| figure.percent <= figure.low)
}

/// A node's figures as upstream logs them.
pub(super) fn usage_details(usage: &NodeUsage) -> String {
    let mut amounts = Vec::new();
    let mut percentages = Vec::new();
    for Figure { resource, used, percent, .. } in &usage.figures {
        amounts.push(format!("\"{resource}\":\"{}\"", show_amount(resource, *used)));
        percentages.push(format!("\"{resource}\":{}", percent.round() as i64));
    }
    let amounts = amounts.join(",");
    let percentages = percentages.join(",");
    format!("node=\"{}\" usage={{{amounts}}} usagePercentage={{{percentages}}}", usage.node)
}

pub(super) fn log_class(
    pass: &mut Pass,
    source: &'static str,
    class: UsageClass,
    usage: &NodeUsage,
) {
    let category = class.name();
    let details = usage_details(usage);
    pass.log(
        source,
        format_args!("\"Node has been classified\" category=\"{category}\" {details}"),
    );
}

/// How full a node is.
pub(super) struct Load<'a> {
    node: &'a ListedNode,
    /// For each watched resource.
    levels: Vec<Level>,
}

struct Level {
    resource: Name,
    used: i64,
    /// How far the node may be filled.
    ceiling: i64,
}

impl Load<'_> {
    /// Upstream adds millicores, bytes and pods together, so memory decides the order of nodes.
    pub fn sum(&self) -> i64 {
        self.levels.iter().map(|level| level.used).fold(0, i64::saturating_add)
    }

    fn is_within_ceilings(&self) -> bool {
        self.levels.iter().all(|level| level.used <= level.ceiling)
    }
}
