//! What LowNodeUtilization and HighNodeUtilization share: measuring nodes, and moving pods from
//! some to others. Both go by requests, never by actual use.

use podyard_model::{Invalid, Json, Name, Order, Parsed, Segment, obj, show_amount};

use super::{ListedNode, Listing, Pass, sort_by_priority};
use crate::Pod;
use crate::descheduler::config::names_among;
use crate::descheduler::{Exclusion, Figure, NodeUsage, Outcome, UsageClass, Violation, pod_facts};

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

    pub fn figures(&self, pass: &mut Pass, node: &ListedNode) -> Vec<Figure> {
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

/// What is to become of the sources.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aim {
    /// To be brought down to their ceilings.
    Relieve,
    Empty,
}

/// Pods are to leave the sources, in this order, for the targets.
pub(super) struct Move<'a> {
    pub settings: &'a Settings,
    pub aim: Aim,
    pub sources: Vec<Load<'a>>,
    pub targets: Vec<Load<'a>>,
}

/// Why nothing moves.
struct Standstill {
    logged: &'static str,
    remark: &'static str,
}

/// What all the targets together can still take of one resource.
struct Room {
    resource: Name,
    left: i64,
}

impl Move<'_> {
    /// `log_source` is where upstream says that there is nothing to do.
    pub fn carry_out(mut self, pass: &mut Pass, log_source: &'static str) {
        if let Some(Standstill { logged, remark }) = self.standstill(pass.nodes.len()) {
            pass.log(log_source, format_args!("\"{logged}\""));
            pass.remark(remark.into());
            return;
        }
        let mut rooms = self.pooled_room();
        let amounts: Vec<String> = rooms
            .iter()
            .map(|room| format!("{}={}", room.resource, show_amount(&room.resource, room.left)))
            .collect();
        pass.log(
            "nodeutilization.go:186",
            format_args!("\"Total capacity to be moved\" {}", amounts.join(" ")),
        );
        for source in std::mem::take(&mut self.sources) {
            self.move_pods_off(pass, source, &mut rooms);
        }
    }

    fn standstill(&self, all_nodes: usize) -> Option<Standstill> {
        let underutilized = match self.aim {
            Aim::Relieve => self.targets.len(),
            Aim::Empty => self.sources.len(),
        };
        if underutilized == 0 {
            Some(Standstill {
                logged: "No node is underutilized, nothing to do here, you might tune your \
                         thresholds further",
                remark: "No node is at or below every one of the thresholds, so nothing moves.",
            })
        } else if underutilized <= self.settings.number_of_nodes {
            Some(Standstill {
                logged: "Number of nodes underutilized is less or equal than NumberOfNodes, \
                         nothing to do here",
                remark: "No more nodes are underutilized than numberOfNodes allows, so nothing \
                         moves.",
            })
        } else if underutilized == all_nodes {
            Some(Standstill {
                logged: "All nodes are underutilized, nothing to do here",
                remark: "Every node is underutilized, so nothing moves.",
            })
        } else if self.sources.is_empty() {
            Some(Standstill {
                logged: "All nodes are under target utilization, nothing to do here",
                remark: "No node is above a target threshold, so nothing moves.",
            })
        } else if self.targets.is_empty() {
            Some(Standstill {
                logged: "No node is available to schedule the pods, nothing to do here",
                remark: "Every other node is cordoned, so nothing moves.",
            })
        } else {
            None
        }
    }

    /// In the order of each node's levels.
    fn pooled_room(&self) -> Vec<Room> {
        let levels = self.targets.first().map_or(&[][..], |first| &first.levels);
        let mut rooms: Vec<Room> =
            levels.iter().map(|level| Room { resource: level.resource.clone(), left: 0 }).collect();
        for target in &self.targets {
            for (room, level) in rooms.iter_mut().zip(&target.levels) {
                room.left = room.left.saturating_add(level.ceiling.saturating_sub(level.used));
            }
        }
        rooms
    }

    /// Evicts a node's pods, lowest priority first, while that is needed and the targets have room.
    fn move_pods_off(&self, pass: &mut Pass, mut source: Load, rooms: &mut [Room]) {
        let violation = match self.aim {
            Aim::Relieve => Violation::OnBusyNode,
            Aim::Empty => Violation::OnIdleNode,
        };
        let mut pods = pass.pods_on(source.node.id, Listing::Live);
        pods.retain(|pod| !pod.is_terminating());
        sort_by_priority(&mut pods);
        let mut evicted = 0;
        for pod in pods {
            let outcome = match self.reason_to_stay(pass, &pod, &source, rooms, evicted) {
                Some(outcome) => outcome,
                None => pass.evict(&pod),
            };
            let is_gone = pass.record(&pod, violation.clone(), outcome);
            if is_gone {
                evicted += 1;
                let requests = pod_facts::requests(pod.spec());
                for (level, room) in source.levels.iter_mut().zip(rooms.iter_mut()) {
                    let amount = requests.get(&level.resource);
                    level.used = level.used.saturating_sub(amount);
                    room.left = room.left.saturating_sub(amount);
                }
            }
        }
    }

    fn reason_to_stay(
        &self,
        pass: &mut Pass,
        pod: &Pod,
        source: &Load,
        rooms: &[Room],
        evicted: i64,
    ) -> Option<Outcome> {
        let protections = pass.protections(pod);
        if !protections.is_empty() {
            return Some(Outcome::Protected(protections));
        }
        if let Some(exclusion) = pass.scope.exclusion(pod) {
            return Some(Outcome::OutOfScope(exclusion));
        }
        if self.settings.needs_request && !self.settings.has_threshold_for_a_request_of(pod) {
            return Some(Outcome::OutOfScope(Exclusion::NoRequest));
        }
        if self.aim == Aim::Relieve && source.is_within_ceilings() {
            return Some(Outcome::NotNeeded);
        }
        // The room is pooled and only has to be above zero, so the last pod may fit nowhere.
        if let Some(full) = rooms.iter().find(|room| room.left <= 0) {
            return Some(Outcome::TargetsFull(full.resource.clone()));
        }
        if let Some(most) = self.settings.most_per_node
            && evicted >= most
        {
            return Some(Outcome::Limit { field: "evictionLimits.node", most });
        }
        if !self.has_tolerated_target(pass, pod) {
            return Some(Outcome::TargetsTainted);
        }
        pass.veto(pod)
    }

    /// Upstream counts taints of every effect, and wants at least as many tolerations as taints.
    fn has_tolerated_target(&self, pass: &mut Pass, pod: &Pod) -> bool {
        let tolerations = &pod.spec().tolerations;
        let found = self.targets.iter().position(|target| {
            let node = &target.node.spec;
            tolerations.len() >= node.taints.len() && node.untolerated(tolerations).next().is_none()
        });
        pass.charge(found.unwrap_or(self.targets.len()));
        found.is_some()
    }
}
