//! From a workload's load to the number of replicas that one metric asks for.
//!
//! The ready pods share the load at once. A pod that runs and is not ready uses nothing.

use std::ops::RangeInclusive;

use podyard_model::autoscaling::{Load, Metric, Source, Target};
use podyard_model::clock::{MINUTE, SECOND};
use podyard_model::pod::ContainerRole;
use podyard_model::{Millis, Name, Quantity};

use crate::{Phase, Pod};

/// For this long after its start, a pod's CPU counts only while the pod is ready.
const CPU_INITIALIZATION: Millis = 5 * MINUTE;
/// A pod that was ready once has run for longer than this.
const INITIAL_READINESS_DELAY: Millis = 30 * SECOND;

#[derive(Clone, Debug)]
pub struct MetricReading {
    pub metric: Metric,
    pub result: Result<Sum, MetricFault>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MetricFault {
    /// The workload has no load for this metric.
    NoLoad,
    /// None of its pods runs.
    NoPods,
    NoneReady,
    MissingRequest {
        container: Name,
        pod: Name,
    },
    MissingContainer {
        pod: Name,
    },
}

/// The arithmetic. Amounts are in thousandths.
#[derive(Clone, Debug)]
pub struct Sum {
    pub total: Quantity,
    /// The pods that were measured.
    pub measured: i64,
    /// Those that are not, since they are not ready.
    pub unready: i64,
    /// What a pod has of the total, or the total itself for a plain value.
    pub value: i64,
    /// A pod's request, and the percentage of it that is used.
    pub utilization: Option<(i64, i64)>,
    /// Of the value to its target. Going up, the unready pods count as idle.
    pub ratio: f64,
    /// What the ratio is multiplied by.
    pub count: i64,
    /// The ratio is too near 1, or leads the other way with the unready pods.
    pub is_tolerated: bool,
    pub proposal: i64,
}

pub(super) struct Meter<'a> {
    pub load: &'a Load,
    /// Those that the workload selects.
    pub pods: &'a [&'a Pod],
    /// The workload's `spec.replicas`.
    pub current: i64,
    pub tolerated: RangeInclusive<f64>,
    pub now: Millis,
}

impl Meter<'_> {
    pub fn read(&self, metric: &Metric) -> Result<Sum, MetricFault> {
        let total = self.load.of(&metric.name).ok_or(MetricFault::NoLoad)?;
        match (metric.source, metric.target) {
            (Source::Object | Source::External, Target::Value(target)) => {
                self.read_whole(total, target)
            }
            (Source::Object | Source::External, Target::AverageValue(target)) => {
                Ok(self.read_divided(total, target))
            }
            _ => self.read_pods(metric, total),
        }
    }

    fn ready_pods(&self) -> i64 {
        self.pods.iter().filter(|pod| pod.is_active() && pod.is_ready()).count() as i64
    }

    fn read_whole(&self, total: Quantity, target: Quantity) -> Result<Sum, MetricFault> {
        if self.pods.is_empty() {
            return Err(MetricFault::NoPods);
        }
        let ratio = total.milli() as f64 / target.milli() as f64;
        Ok(self.sum(total, total.milli(), ratio, self.ready_pods()))
    }

    fn read_divided(&self, total: Quantity, target: Quantity) -> Sum {
        let count = (self.pods.iter().filter(|pod| pod.is_active()).count() as i64).max(1);
        let ratio = total.milli() as f64 / (target.milli() as f64 * count as f64);
        let sum = self.sum(total, (total.milli() + count - 1) / count, ratio, count);
        let needed = rounded_up(total.milli() as f64 / target.milli() as f64);
        Sum { proposal: if sum.is_tolerated { count } else { needed }, ..sum }
    }

    fn read_pods(&self, metric: &Metric, total: Quantity) -> Result<Sum, MetricFault> {
        if !self.pods.iter().any(|pod| pod.phase == Phase::Running) {
            return Err(MetricFault::NoPods);
        }
        let active = self.pods.iter().copied().filter(|pod| pod.is_active());
        let (unready, measured): (Vec<&Pod>, Vec<&Pod>) =
            active.partition(|pod| self.is_set_aside(pod, metric));
        if measured.is_empty() {
            return Err(MetricFault::NoneReady);
        }
        let ready = self.ready_pods();
        let used = total.milli().checked_div(ready).unwrap_or(0) * ready;
        let count = measured.len() as i64;
        let all = [&measured[..], &unready].concat();
        let ratio_of_all = ratio(metric, used, &all)?;
        let own_ratio = ratio(metric, used, &measured)?;
        let mut sum = self.sum(total, used / count, own_ratio, count);
        if own_ratio > 1.0 && !unready.is_empty() {
            sum = self.sum(total, used / count, ratio_of_all, all.len() as i64);
            sum.is_tolerated |= ratio_of_all < 1.0 || sum.proposal < self.current;
            sum.proposal = if sum.is_tolerated { self.current } else { sum.proposal };
        }
        if let Target::Utilization(_) = metric.target {
            let requested = requests(metric, &measured)?;
            sum.utilization = Some((requested / count, percent(used, requested)));
        }
        Ok(Sum { measured: count, unready: unready.len() as i64, ..sum })
    }

    fn is_set_aside(&self, pod: &Pod, metric: &Metric) -> bool {
        if pod.phase == Phase::Pending {
            return true;
        }
        let is_cpu = metric.source.is_resource() && metric.name == "cpu";
        let is_young = pod.started.is_none_or(|started| self.now < started + CPU_INITIALIZATION);
        let was_never_ready =
            pod.never_gets_ready() || pod.template.life.ready_after > Some(INITIAL_READINESS_DELAY);
        is_cpu && !pod.is_ready() && (is_young || was_never_ready)
    }

    fn sum(&self, total: Quantity, value: i64, ratio: f64, count: i64) -> Sum {
        let is_tolerated = self.tolerated.contains(&ratio);
        let proposal = if is_tolerated { self.current } else { rounded_up(ratio * count as f64) };
        Sum {
            total,
            measured: count,
            unready: 0,
            value,
            utilization: None,
            ratio,
            count,
            is_tolerated,
            proposal,
        }
    }
}

fn rounded_up(replicas: f64) -> i64 {
    replicas.ceil().min(i32::MAX.into()) as i64
}

fn percent(used: i64, requested: i64) -> i64 {
    (i128::from(used) * 100 / i128::from(requested.max(1))).min(i32::MAX.into()) as i64
}

fn ratio(metric: &Metric, used: i64, pods: &[&Pod]) -> Result<f64, MetricFault> {
    Ok(match metric.target {
        Target::Utilization(target) => {
            percent(used, requests(metric, pods)?) as f64 / target as f64
        }
        Target::AverageValue(target) | Target::Value(target) => {
            (used / pods.len() as i64) as f64 / target.milli() as f64
        }
    })
}

fn requests(metric: &Metric, pods: &[&Pod]) -> Result<i64, MetricFault> {
    pods.iter().try_fold(0, |sum: i64, pod| Ok(sum.saturating_add(request_for(metric, pod)?)))
}

/// What a percentage of this metric is a percentage of, in thousandths.
pub fn request_for(metric: &Metric, pod: &Pod) -> Result<i64, MetricFault> {
    let spec = pod.spec();
    let of_pod = &spec.json.at("resources.requests")[&metric.name];
    if metric.container.is_none() && !of_pod.is_null() {
        return Ok(Quantity::of(of_pod).milli());
    }
    let sidecars = spec.init_containers().filter(|it| it.role == ContainerRole::Sidecar);
    let mut counted: Vec<_> = spec.main_containers().chain(sidecars).collect();
    counted.retain(|it| metric.container.as_ref().is_none_or(|name| *name == it.name));
    if counted.is_empty() {
        return Err(MetricFault::MissingContainer { pod: pod.key.name.clone() });
    }
    let mut sum: i64 = 0;
    for container in counted {
        let missing = || MetricFault::MissingRequest {
            container: container.name.clone(),
            pod: pod.key.name.clone(),
        };
        sum = sum.saturating_add(container.requests.get(&metric.name).ok_or_else(missing)?.milli());
    }
    Ok(sum)
}
