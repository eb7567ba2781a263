//! One sync of a HorizontalPodAutoscaler, with each step on the way to its count.

use podyard_model::autoscaling::{Direction, LOAD, Load, Metric, Target};
use podyard_model::kinds::horizontal_pod_autoscaler::PodAutoscaler;
use podyard_model::{Json, Key, Millis, Quantity, Ref};

use super::metrics::{Meter, MetricReading};
use super::pace::History;
use crate::store::Store;
use crate::{Object, Pod};

const DEFAULT_TOLERANCE: f64 = 0.1;

#[derive(Clone, Debug)]
pub struct Reckoning {
    pub at: Millis,
    /// `None` where it is missing, or cannot be scaled.
    pub target: Option<Ref>,
    /// The workload's `spec.replicas`, as it was found.
    pub current: i64,
    pub readings: Vec<MetricReading>,
    pub course: Course,
}

#[derive(Clone, Debug)]
pub enum Course {
    NoTarget,
    /// The workload has no replicas, which turns the autoscaler off.
    Disabled,
    /// The workload is outside the bounds, and is set to this one.
    Forced(i64),
    /// These autoscalers have the same workload.
    Ambiguous(Vec<Key>),
    /// No metric could be read, or those that could would scale down.
    Blind,
    /// There is no load, and a dump's status says how many replicas it wants.
    Recorded(Scaling),
    Measured(Scaling),
}

#[derive(Clone, Debug)]
pub struct Scaling {
    /// The most that a metric asks for.
    pub proposal: i64,
    /// That metric's place.
    pub decisive: usize,
    /// After the stabilisation windows.
    pub stabilized: i64,
    pub stabilized_until: Option<Millis>,
    pub bound: Option<Bound>,
    pub desired: i64,
}

/// What keeps the count from the stabilised proposal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Max,
    Min,
    PaceUp,
    PaceDown,
}

impl Reckoning {
    pub(super) fn make(
        autoscaler: &Object,
        spec: &PodAutoscaler,
        rivals: Vec<Key>,
        history: &mut History,
        store: &Store,
    ) -> Reckoning {
        let at = store.now();
        let id = spec
            .target
            .in_namespace(&autoscaler.id.key.namespace)
            .filter(|id| id.kind.is_scalable());
        let Some(workload) = id.as_ref().and_then(|id| store.cluster().object(id)) else {
            return Reckoning {
                at,
                target: None,
                current: 0,
                readings: Vec::new(),
                course: Course::NoTarget,
            };
        };
        let current = workload.replicas();
        history.start_sync(at, current);
        let load = Load::parse(workload.annotation(LOAD).text()).unwrap_or_default();
        let mut readings = Vec::new();
        let course = if current == 0 {
            Course::Disabled
        } else if !(spec.min..=spec.max).contains(&current) {
            Course::Forced(current.clamp(spec.min, spec.max))
        } else if !rivals.is_empty() {
            Course::Ambiguous(rivals)
        } else if load.0.is_empty()
            && let Some(count) = spec.recorded_count
        {
            let proposal =
                recorded_wish(spec, &autoscaler.json["status"]).map_or(count, |it| it.max(count));
            Course::Recorded(scale((0, proposal), current, spec, history, at))
        } else {
            readings = read_metrics(spec, workload, &load, store);
            match highest_proposal(&readings, current) {
                Some(highest) => Course::Measured(scale(highest, current, spec, history, at)),
                None => Course::Blind,
            }
        };
        Reckoning { at, target: id, current, readings, course }
    }

    pub fn scaling(&self) -> Option<&Scaling> {
        match &self.course {
            Course::Recorded(scaling) | Course::Measured(scaling) => Some(scaling),
            _ => None,
        }
    }

    pub fn desired(&self) -> Option<i64> {
        match self.course {
            Course::Disabled => Some(0),
            Course::Forced(bound) => Some(bound),
            _ => self.scaling().map(|scaling| scaling.desired),
        }
    }

    /// The new size, if this sync sets one.
    pub fn rescale(&self) -> Option<i64> {
        self.desired().filter(|desired| *desired != self.current)
    }
}

/// What a dump's metrics ask for, where its status says that the maximum held it back.
fn recorded_wish(spec: &PodAutoscaler, status: &Json) -> Option<i64> {
    status["conditions"].items().iter().find(|it| it["reason"].text() == "TooManyReplicas")?;
    let replicas = status["currentReplicas"].int()? as f64;
    let readings = spec.metrics.iter().zip(status["currentMetrics"].items());
    let ratios = readings.filter_map(|(metric, reading)| recorded_ratio(metric, reading));
    ratios.map(|ratio| (ratio * replicas).ceil().min(i32::MAX.into()) as i64).max()
}

fn recorded_ratio(metric: &Metric, reading: &Json) -> Option<f64> {
    let current = &reading[metric.source.field()]["current"];
    let of = |field: &str, target: Quantity| {
        Quantity::of(&current[field]).milli() as f64 / target.milli() as f64
    };
    Some(match metric.target {
        Target::Utilization(target) => current["averageUtilization"].number()? / target as f64,
        Target::AverageValue(target) => of("averageValue", target),
        Target::Value(target) => of("value", target),
    })
}

fn read_metrics(
    spec: &PodAutoscaler,
    workload: &Object,
    load: &Load,
    store: &Store,
) -> Vec<MetricReading> {
    let Some(view) = workload.workload() else { return Vec::new() };
    let selected = store.cluster().pods_matching(&workload.id.key.namespace, &view.selector);
    let pods: Vec<&Pod> = selected.map(|pod| &**pod).collect();
    let tolerance = |direction: Option<&Direction>| {
        direction.and_then(|it| it.tolerance).unwrap_or(DEFAULT_TOLERANCE)
    };
    let lowest = 1.0 - tolerance(spec.behavior.as_ref().map(|it| &it.down));
    let highest = 1.0 + tolerance(spec.behavior.as_ref().map(|it| &it.up));
    let meter = Meter {
        load,
        pods: &pods,
        current: view.replicas,
        tolerated: lowest..=highest,
        now: store.now(),
    };
    spec.metrics
        .iter()
        .map(|metric| MetricReading { metric: metric.clone(), result: meter.read(metric) })
        .collect()
}

/// With its metric's place. A metric that cannot be read forbids scaling down.
fn highest_proposal(readings: &[MetricReading], current: i64) -> Option<(usize, i64)> {
    let proposals = readings.iter().enumerate().rev();
    let proposals =
        proposals.filter_map(|(place, it)| Some((place, it.result.as_ref().ok()?.proposal)));
    let (place, highest) = proposals.max_by_key(|(_, proposal)| *proposal)?;
    let are_all_read = readings.iter().all(|reading| reading.result.is_ok());
    (are_all_read || highest >= current).then_some((place, highest))
}

fn scale(
    (decisive, proposal): (usize, i64),
    current: i64,
    spec: &PodAutoscaler,
    history: &mut History,
    now: Millis,
) -> Scaling {
    let behavior = spec.behavior.as_ref();
    let (stabilized, stabilized_until) = history.stabilize(proposal, current, behavior, now);
    let ceiling = history.ceiling(current, behavior, now);
    let floor = history.floor(current, behavior, now);
    let desired = stabilized.clamp(floor.max(spec.min), ceiling.min(spec.max));
    let bound = if desired < stabilized {
        Some(if ceiling < spec.max { Bound::PaceUp } else { Bound::Max })
    } else if desired > stabilized {
        Some(if floor > spec.min { Bound::PaceDown } else { Bound::Min })
    } else {
        None
    };
    if matches!(bound, Some(Bound::PaceUp | Bound::PaceDown)) {
        history.note_paced(now);
    }
    Scaling { proposal, decisive, stabilized, stabilized_until, bound, desired }
}
