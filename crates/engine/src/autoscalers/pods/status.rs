//! A HorizontalPodAutoscaler's status and events, in upstream's words.

use podyard_model::autoscaling::{Metric, Source, Target};
use podyard_model::kinds::horizontal_pod_autoscaler::PodAutoscaler;
use podyard_model::{Json, Key, Millis, Notation, Order, Quantity, obj};

use super::{Bound, Course, MetricFault, MetricReading, Reckoning, Scaling, Sum};
use crate::Object;
use crate::clock::Clock;
use crate::render::{Condition, unless_empty, unless_zero};
use crate::store::Store;

const SOURCE: &str = "horizontal-pod-autoscaler";
const ABLE: &str = "AbleToScale";
const ACTIVE: &str = "ScalingActive";
const LIMITED: &str = "ScalingLimited";

#[derive(Clone, Debug, Default)]
pub(super) struct Status {
    current: i64,
    desired: i64,
    last_scaled: Option<Millis>,
    metrics: Json,
    conditions: Vec<Verdict>,
    /// Those of the latest sync. The real controller repeats them at each.
    warnings: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
struct Verdict {
    kind: &'static str,
    holds: bool,
    since: Millis,
    reason: String,
    message: String,
}

/// Before the first sync.
pub(super) fn as_given(autoscaler: &Object) -> Json {
    let mut status = autoscaler.json["status"].clone();
    status.set_default("desiredReplicas", 0);
    status
}

impl Status {
    pub fn to_json(&self, clock: Clock) -> Json {
        let conditions = self.conditions.iter().map(|it| {
            Condition::new(it.kind, it.holds, it.since)
                .because(&it.reason, &it.message)
                .to_json(clock)
        });
        obj! {
            "conditions" => unless_empty(conditions.collect()),
            "currentMetrics" => &self.metrics,
            "currentReplicas" => unless_zero(self.current),
            "desiredReplicas" => self.desired,
            "lastScaleTime" => self.last_scaled.map(|at| clock.timestamp(at)),
        }
    }

    pub fn update(
        &mut self,
        autoscaler: &Object,
        spec: &PodAutoscaler,
        reckoning: &Reckoning,
        store: &mut Store,
    ) {
        let mut report = Report { status: self, autoscaler, spec, reckoning, warnings: Vec::new() };
        report.write(store);
        let warnings = report.warnings;
        for (reason, message) in warnings.iter().filter(|it| !self.warnings.contains(it)) {
            store.warning(autoscaler.id.clone(), SOURCE, reason, message.clone());
        }
        self.warnings = warnings;
    }
}

struct Report<'a> {
    status: &'a mut Status,
    autoscaler: &'a Object,
    spec: &'a PodAutoscaler,
    reckoning: &'a Reckoning,
    warnings: Vec<(String, String)>,
}

impl Report<'_> {
    fn write(&mut self, store: &mut Store) {
        let reckoning = self.reckoning;
        if reckoning.target.is_none() {
            return self.miss_target();
        }
        self.set(
            ABLE,
            true,
            "SucceededGetScale",
            "the HPA controller was able to get the target's current scale",
        );
        self.status.current = reckoning.current;
        self.status.desired = reckoning.desired().unwrap_or(self.status.desired);
        self.status.metrics = Json::list(reckoning.readings.iter().map(reading_json)).or_null();
        for reading in &reckoning.readings {
            if let Err(fault) = &reading.result {
                self.warnings.push((
                    fault_reason(&reading.metric),
                    self.fault_message(&reading.metric, fault),
                ));
            }
        }
        match &reckoning.course {
            Course::NoTarget | Course::Forced(_) => {}
            Course::Disabled => {
                let message = "scaling is disabled since the replica count of the target is zero";
                self.set(ACTIVE, false, "ScalingDisabled", message);
            }
            Course::Ambiguous(rivals) => self.name_rivals(rivals, store),
            Course::Blind => self.miss_metrics(),
            Course::Measured(scaling) => self.describe(scaling),
            Course::Recorded(scaling) => {
                self.status.metrics = self.autoscaler.json.at("status.currentMetrics").clone();
                self.describe(scaling);
            }
        }
        if let Some(size) = reckoning.rescale() {
            let message =
                format!("the HPA controller was able to update the target scale to {size}");
            self.set(ABLE, true, "SucceededRescale", &message);
            self.status.last_scaled = Some(reckoning.at);
            let message = format!("New size: {size}; reason: {}", self.rescale_reason(size));
            store.event(self.autoscaler.id.clone(), SOURCE, "SuccessfulRescale", message);
        }
    }

    fn set(&mut self, kind: &'static str, holds: bool, reason: &str, message: &str) {
        let mut verdict = Verdict {
            kind,
            holds,
            since: self.reckoning.at,
            reason: reason.into(),
            message: message.into(),
        };
        let Some(old) = self.status.conditions.iter_mut().find(|it| it.kind == kind) else {
            return self.status.conditions.push(verdict);
        };
        if old.holds == holds {
            verdict.since = old.since;
        }
        *old = verdict;
    }

    fn miss_target(&mut self) {
        let target = &self.spec.target;
        let error = match target.in_namespace("") {
            Some(id) if id.kind.is_scalable() => {
                format!("{} \"{}\" not found", id.kind.qualified(id.kind.plural()), target.name)
            }
            _ => "the server could not find the requested resource".into(),
        };
        let message =
            format!("the HPA controller was unable to get the target's current scale: {error}");
        self.set(ABLE, false, "FailedGetScale", &message);
        self.warnings.push(("FailedGetScale".into(), error));
    }

    fn name_rivals(&mut self, rivals: &[Key], store: &Store) {
        let mut names: Vec<String> =
            rivals.iter().chain([&self.autoscaler.id.key]).map(Key::to_string).collect();
        names.order();
        let workload =
            self.reckoning.target.as_ref().and_then(|id| store.cluster().object(id)?.workload());
        let selector = workload.map(|it| it.selector.to_string()).unwrap_or_default();
        let message = format!(
            "pods by selector {selector} are controlled by multiple HPAs: [{}]",
            names.join(" ")
        );
        self.set(ACTIVE, false, "AmbiguousSelector", &message);
        self.warnings.push(("AmbiguousSelector".into(), message.clone()));
        self.warnings.push(("FailedComputeMetricsReplicas".into(), message));
    }

    fn miss_metrics(&mut self) {
        let readings = &self.reckoning.readings;
        let Some(first) = readings.iter().find(|it| it.result.is_err()) else { return };
        let Some((reason, error)) = self.warnings.first().cloned() else { return };
        self.set(
            ACTIVE,
            false,
            &reason,
            &format!("the HPA was unable to compute the replica count: {error}"),
        );
        let message = format!(
            "invalid metrics ({} invalid out of {}), first error is: {}: {error}",
            self.warnings.len(),
            readings.len(),
            fault_prefix(&first.metric),
        );
        self.warnings.push(("FailedComputeMetricsReplicas".into(), message));
    }

    fn describe(&mut self, scaling: &Scaling) {
        let message = format!(
            "the HPA was able to successfully calculate a replica count from {}",
            self.label(scaling)
        );
        self.set(ACTIVE, true, "ValidMetricFound", &message);
        let is_going_up =
            self.spec.behavior.is_some() && scaling.proposal >= self.reckoning.current;
        let (reason, message) = if scaling.stabilized == scaling.proposal {
            ("ReadyForNewScale", "recommended size matches current size")
        } else if is_going_up {
            (
                "ScaleUpStabilized",
                "recent recommendations were lower than current one, applying the lowest recent \
                 recommendation",
            )
        } else {
            (
                "ScaleDownStabilized",
                "recent recommendations were higher than current one, applying the highest recent \
                 recommendation",
            )
        };
        self.set(ABLE, true, reason, message);
        let (reason, message) = bound_words(scaling.bound);
        self.set(LIMITED, scaling.bound.is_some(), reason, message);
    }

    fn label(&self, scaling: &Scaling) -> String {
        self.spec.metrics.get(scaling.decisive).map(Metric::label).unwrap_or_default()
    }

    /// Empty where only an earlier proposal moves the count.
    fn rescale_reason(&self, size: i64) -> String {
        let current = self.reckoning.current;
        match self.reckoning.scaling() {
            None if size < current => "Current number of replicas above Spec.MaxReplicas".into(),
            None => "Current number of replicas below Spec.MinReplicas".into(),
            Some(scaling) if scaling.proposal > current => {
                format!("{} above target", self.label(scaling))
            }
            Some(scaling) if scaling.proposal < current => "All metrics below target".into(),
            Some(_) => String::new(),
        }
    }

    fn fault_message(&self, metric: &Metric, fault: &MetricFault) -> String {
        let name = &metric.name;
        let cause = match (fault, metric.source) {
            (MetricFault::NoneReady, _) => {
                "did not receive metrics for targeted pods (pods might be unready)".into()
            }
            (MetricFault::MissingRequest { container, pod }, _) => {
                format!("missing request for {name} in container {container} of Pod {pod}")
            }
            (MetricFault::MissingContainer { pod }, _) => {
                format!(
                    "container {} not found in Pod {pod}",
                    metric.container.clone().unwrap_or_default()
                )
            }
            (_, Source::Resource | Source::ContainerResource) => format!(
                "unable to get metrics for resource {name}: no metrics returned from resource \
                 metrics API"
            ),
            (_, Source::External) => format!(
                "unable to get external metric {}/{name}/nil: no metrics returned from external \
                 metrics API",
                self.autoscaler.id.key.namespace
            ),
            (_, Source::Pods | Source::Object) => {
                format!("unable to get metric {name}: no metrics returned from custom metrics API")
            }
        };
        match metric.target {
            _ if !metric.source.is_resource() => cause,
            Target::Utilization(_) => format!("failed to get {name} utilization: {cause}"),
            Target::AverageValue(_) | Target::Value(_) => {
                format!("failed to get {name} usage: {cause}")
            }
        }
    }
}

fn fault_reason(metric: &Metric) -> String {
    format!("FailedGet{}Metric", metric.source.name())
}

fn fault_prefix(metric: &Metric) -> String {
    let name = &metric.name;
    match metric.source {
        Source::Resource => format!("failed to get {name} resource metric value"),
        Source::ContainerResource => {
            format!(
                "failed to get {} container metric value",
                metric.container.clone().unwrap_or_default()
            )
        }
        Source::Pods => "failed to get pods metric value".into(),
        Source::Object => "failed to get object metric value".into(),
        Source::External => format!(
            "failed to get {name} external metric value: failed to get {name} external metric"
        ),
    }
}

fn bound_words(bound: Option<Bound>) -> (&'static str, &'static str) {
    match bound {
        None => ("DesiredWithinRange", "the desired count is within the acceptable range"),
        Some(Bound::Max) => {
            ("TooManyReplicas", "the desired replica count is more than the maximum replica count")
        }
        Some(Bound::Min) => {
            ("TooFewReplicas", "the desired replica count is less than the minimum replica count")
        }
        Some(Bound::PaceUp) => (
            "ScaleUpLimit",
            "the desired replica count is increasing faster than the maximum scale rate",
        ),
        Some(Bound::PaceDown) => (
            "ScaleDownLimit",
            "the desired replica count is decreasing faster than the maximum scale rate",
        ),
    }
}

fn reading_json(reading: &MetricReading) -> Json {
    let metric = &reading.metric;
    let Ok(sum) = &reading.result else { return obj! {"type" => ""} };
    let mut details =
        obj! {"current" => current_json(metric, sum), "container" => metric.container.as_ref()};
    details.set(if metric.source.is_resource() { "name" } else { "metric.name" }, &metric.name);
    if let Some((kind, name)) = &metric.object {
        details.set("describedObject", obj! {"kind" => kind, "name" => name});
    }
    obj! {"type" => metric.source.name(), metric.source.field() => details}
}

fn current_json(metric: &Metric, sum: &Sum) -> Json {
    let is_memory = metric.source.is_resource() && metric.name == "memory";
    let value = Quantity::from_milli(
        sum.value,
        if is_memory { Notation::Binary } else { Notation::Decimal },
    );
    let field = if let Target::Value(_) = metric.target { "value" } else { "averageValue" };
    let utilization = sum.utilization.map(|(_, percent)| percent);
    obj! {field => value.to_string(), "averageUtilization" => utilization}
}
