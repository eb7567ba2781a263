//! What a pod's size stands for.

use std::cmp::Reverse;

use podyard_engine::{Node, Pod, Reason};
use podyard_explain::obstacles::reasons_against;
use podyard_explain::words::resource_noun;
use podyard_model::{Name, Resources, SortedMap, SortedSet};
use podyard_view::{Meter, Portion, WHOLE};

use crate::question::Question;
use crate::scene::Scene;

const CPU: &str = "cpu";
const MEMORY: &str = "memory";
const PODS: &str = "pods";
/// Another resource must be this much tighter than CPU, so that the picture seldom changes over.
const MARGIN: f64 = 1.25;
/// Every pod takes one of a node's places, which says little until they run short.
const FEW_PLACES_TAKEN: f64 = 0.25;
/// Where pods request nothing, a node is drawn with places for at least this many.
const LEAST_PLACES: usize = 5;
const ZOOM: u8 = 4;
const NEARLY_EMPTY_PERCENT: u32 = 20;
const THIN: Portion = WHOLE / 14;
const MOST_RESOURCES: usize = 12;
/// However much a pod overflows, the picture needs to know no more than this.
const MOST_TIMES_OVER: f64 = 4.0;
const MEBIBYTE: i64 = 1 << 20;
const GIBIBYTE: i64 = 1 << 30;

pub enum Scale {
    /// With a `zoom` above 1, only so small a part of each node is drawn, from its floor up.
    Requests { resource: String, largest: i64, zoom: u8 },
    /// No pod requests anything, so all get one size, which is this many to a node.
    Places(usize),
}

impl Scale {
    pub fn of(scene: &Scene, question: Option<&Question>, shown: &[&Node]) -> Scale {
        let chosen = scene.focus.arrangement.resource.clone();
        let in_question =
            chosen.or_else(|| lacking(question?)).or_else(|| watched_by_descheduler(scene));
        if let Some(resource) = in_question {
            return Scale::by(shown, resource, 1);
        }
        if scene.cluster.census().live() == 0 {
            return Scale::by(shown, CPU.into(), 1);
        }
        let Some(resource) = tightest(scene) else {
            let most = shown.iter().map(|node| node.pods.len()).max().unwrap_or(0);
            return Scale::Places(LEAST_PLACES.max(most + 1));
        };
        let whole = Scale::by(shown, resource.clone(), 1);
        if whole.is_too_coarse(scene) { Scale::by(shown, resource, ZOOM) } else { whole }
    }

    fn by(nodes: &[&Node], resource: String, zoom: u8) -> Scale {
        let capacities = nodes.iter().map(|node| node.spec.allocatable.get(&resource));
        Scale::Requests { largest: capacities.max().unwrap_or(0), resource, zoom }
    }

    /// Whether all nodes are nearly empty, and all pods too thin to read.
    fn is_too_coarse(&self, scene: &Scene) -> bool {
        scene.cluster.nodes().all(|node| self.fullness(&[node]) <= NEARLY_EMPTY_PERCENT)
            && scene.cluster.pods().all(|pod| self.portion(self.request(pod)) <= THIN)
    }

    pub fn shows_rims(&self) -> bool {
        matches!(self, Scale::Requests { zoom: 1, .. })
    }

    pub fn resource(&self) -> Option<&str> {
        match self {
            Scale::Requests { resource, .. } => Some(resource),
            Scale::Places(_) => None,
        }
    }

    pub fn noun(&self) -> Option<String> {
        self.resource().map(|resource| resource_noun(resource).into())
    }

    pub fn request(&self, pod: &Pod) -> i64 {
        match self.resource() {
            _ if pod.has_ended() => 0,
            None | Some(PODS) => 1,
            Some(resource) => pod.spec().demand.requests.get(resource),
        }
    }

    pub fn requested(&self, node: &Node) -> i64 {
        requested(node, self.resource().unwrap_or(PODS))
    }

    /// Of the largest node's capacity. Any amount has some.
    pub fn portion(&self, amount: i64) -> Portion {
        if amount <= 0 {
            return 0;
        }
        let times = match self {
            Scale::Requests { largest, zoom, .. } => {
                amount as f64 * f64::from(*zoom) / *largest as f64
            }
            Scale::Places(places) => amount as f64 / *places as f64,
        };
        ((times.min(MOST_TIMES_OVER) * f64::from(WHOLE)).round() as Portion).max(1)
    }

    pub fn size(&self, node: &Node) -> Portion {
        match self {
            Scale::Requests { resource, zoom, .. } => {
                self.portion(node.spec.allocatable.get(resource)) / Portion::from(*zoom)
            }
            Scale::Places(_) => WHOLE,
        }
    }

    /// How full the nodes are together, in percent.
    pub fn fullness(&self, nodes: &[&Node]) -> u32 {
        let resource = self.resource().unwrap_or(PODS);
        let used: f64 = nodes.iter().map(|node| requested(node, resource) as f64).sum();
        let size: f64 = nodes.iter().map(|node| node.spec.allocatable.get(resource) as f64).sum();
        (used * 100.0 / size.max(1.0)).round() as u32
    }

    /// Rounded for a glance. The inspector has the exact amounts.
    pub fn in_words(&self, amount: i64) -> String {
        match self.resource() {
            None | Some(PODS) => String::new(),
            Some(CPU) if amount < CORES.amount => format!("{amount}m"),
            Some(CPU) => format!("{} CPU", CORES.count(amount)),
            Some(resource) => {
                let unit = unit_for(resource, amount);
                let noun = if unit.suffix.is_empty() {
                    format!(" {}", short_noun(resource))
                } else {
                    unit.suffix.into()
                };
                format!("{}{noun}", unit.count(amount))
            }
        }
    }

    /// The resource that is drawn, and then CPU and memory.
    pub fn meters(&self, node: &Node) -> Vec<Meter> {
        let drawn = self.resource().unwrap_or(CPU);
        let others = [CPU, MEMORY].into_iter().filter(|other| *other != drawn);
        [drawn].into_iter().chain(others).map(|resource| meter(node, resource)).collect()
    }
}

/// `gpu` for `nvidia.com/gpu`.
fn short_noun(resource: &str) -> &str {
    resource_noun(resource.rsplit('/').next().unwrap_or(resource))
}

fn requested(node: &Node, resource: &str) -> i64 {
    if resource == PODS { node.pods.len() as i64 } else { node.requested.get(resource) }
}

/// What the pending pod finds too little of on the most nodes.
fn lacking(question: &Question) -> Option<String> {
    question.pending?;
    let mut counts: SortedMap<&Name, usize> = SortedMap::new();
    for entry in &question.decision.nodes {
        for reason in reasons_against(&entry.verdict) {
            if let Reason::Insufficient { resource, .. } = reason {
                *counts.entry(resource).or_default() += 1;
            }
        }
    }
    let commonest = counts.into_iter().min_by_key(|(_, nodes)| Reverse(*nodes))?;
    Some(commonest.0.to_string())
}

/// Of those that have thresholds, the one that is highest on some node.
fn watched_by_descheduler(scene: &Scene) -> Option<String> {
    let figures = scene.usage().iter().flat_map(|usage| &usage.figures);
    let highest = figures.max_by(|one, other| one.percent.total_cmp(&other.percent))?;
    Some(highest.resource.to_string())
}

fn tightest(scene: &Scene) -> Option<String> {
    let mut wanted = Resources::default();
    let mut size = Resources::default();
    for node in scene.cluster.nodes() {
        wanted.add(&node.requested, 1);
        size.add(&node.spec.allocatable, 1);
    }
    for pod in scene.cluster.unscheduled_pods() {
        wanted.add(&pod.spec().demand.requests, 1);
    }
    let tightness = |wanted: i64, size: i64| wanted as f64 / size.max(1) as f64;
    let cpu = tightness(wanted.cpu, size.cpu) * MARGIN;
    let memory = tightness(wanted.memory, size.memory);
    let places = tightness(scene.cluster.census().live() as i64, size.pods);
    if places > FEW_PLACES_TAKEN.max(cpu).max(memory) {
        Some(PODS.into())
    } else if memory > cpu {
        Some(MEMORY.into())
    } else if cpu > 0.0 {
        Some(CPU.into())
    } else {
        None
    }
}

/// What the user can choose from.
pub fn resources(scene: &Scene) -> Vec<String> {
    let requests = scene.cluster.nodes().flat_map(|node| node.requested.iter());
    let in_use: SortedSet<&str> = requests.map(|(resource, _)| resource).collect();
    let basic = [CPU, MEMORY, PODS];
    let others = in_use.into_iter().filter(|resource| !basic.contains(resource));
    basic.into_iter().chain(others).take(MOST_RESOURCES).map(String::from).collect()
}

struct Unit {
    amount: i64,
    suffix: &'static str,
}

const CORES: Unit = Unit { amount: 1000, suffix: "" };

impl Unit {
    fn count(&self, amount: i64) -> f64 {
        let units = amount as f64 / self.amount as f64;
        let precision = if units < 1.0 || self.amount == CORES.amount { 100.0 } else { 10.0 };
        (units * precision).round() / precision
    }
}

fn unit_for(resource: &str, amount: i64) -> Unit {
    let is_bytes = [MEMORY, "storage", "hugepages-"].iter().any(|word| resource.contains(word));
    if resource == CPU {
        CORES
    } else if !is_bytes {
        Unit { amount: 1, suffix: "" }
    } else if amount <= 0 || amount >= GIBIBYTE {
        Unit { amount: GIBIBYTE, suffix: " Gi" }
    } else if amount >= MEBIBYTE {
        Unit { amount: MEBIBYTE, suffix: " Mi" }
    } else {
        // Someone who types 16 means 16Gi, and should see what they got.
        Unit { amount: 1, suffix: " bytes" }
    }
}

fn meter(node: &Node, resource: &str) -> Meter {
    let used = requested(node, resource);
    let size = node.spec.allocatable.get(resource);
    let unit = unit_for(resource, size);
    let mut text = format!("{} / {}{}", unit.count(used), unit.count(size), unit.suffix);
    // Bytes with no name are memory.
    if resource != MEMORY {
        text += &format!(" {}", short_noun(resource));
    }
    Meter { percent: (used as f64 * 100.0 / size.max(1) as f64).round() as u32, text }
}
