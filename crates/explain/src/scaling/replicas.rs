//! Why a HorizontalPodAutoscaler wants this many replicas, with the arithmetic.

use podyard_engine::autoscalers::{
    Bound, Course, MetricFault, MetricReading, Reckoning, Scaling, Sum,
};
use podyard_engine::{Object, World};
use podyard_model::autoscaling::{Metric, Target};
use podyard_model::kinds::horizontal_pod_autoscaler::PodAutoscaler;
use podyard_model::{Notation, Quantity, show_amount};

use super::from_now;
use crate::words::{counted, listed, resource_noun};

/// Sentences that lead from the load to the count of the latest sync.
pub fn why_this_many(world: &World, autoscaler: &Object) -> Vec<String> {
    let Some(spec) = autoscaler.view.horizontal_pod_autoscaler() else { return Vec::new() };
    let Some(reckoning) = world.reckoning(&autoscaler.id.key) else {
        return vec!["It has not looked yet. It does so every 15 seconds.".into()];
    };
    let readings = reckoning.readings.iter().map(|it| reading(it, spec));
    let mut steps: Vec<String> = readings.collect();
    steps.extend(course(spec, reckoning));
    if let Some(scaling) = reckoning.scaling() {
        steps.extend(restraints(world, spec, scaling));
        steps.push(match reckoning.rescale() {
            Some(size) => format!("So it went from {} to {size}.", reckoning.current),
            None => format!("So it stays at {}.", reckoning.current),
        });
    }
    steps
}

fn course(spec: &PodAutoscaler, reckoning: &Reckoning) -> Option<String> {
    Some(match &reckoning.course {
        Course::NoTarget => {
            format!(
                "Its target, {} {}, is not here to be scaled.",
                spec.target.kind, spec.target.name
            )
        }
        Course::Disabled => "The workload was scaled to 0, which turns the autoscaler off.".into(),
        Course::Forced(bound) => format!(
            "{} is not between its {} and {}, so it sets {bound} whatever the load.",
            counted(reckoning.current, "replica"),
            spec.min,
            spec.max
        ),
        Course::Ambiguous(rivals) => format!(
            "The workload also has the autoscaler {}, and then none of them acts.",
            listed(rivals.iter().map(|key| &key.name))
        ),
        Course::Blind => "While a metric is unknown it never scales down, and nothing that it \
                          knows asks for more."
            .into(),
        Course::Recorded(scaling) => format!(
            "No load is set, so the status in your file stands, which comes to {}.",
            counted(scaling.proposal, "replica")
        ),
        Course::Measured(scaling) if reckoning.readings.len() > 1 => {
            format!("The metric that asks for the most decides: {}.", scaling.proposal)
        }
        Course::Measured(_) => return None,
    })
}

fn restraints(world: &World, spec: &PodAutoscaler, scaling: &Scaling) -> Vec<String> {
    let Scaling { proposal, stabilized, desired, .. } = scaling;
    let window = scaling.stabilized_until.map(|until| {
        format!(
            "It lately came to {stabilized}, and keeps to that in place of {proposal} for its \
             stabilisation window, which ends {}.",
            from_now(world, until)
        )
    });
    let bound = scaling.bound.map(|bound| match bound {
        Bound::Max => format!("maxReplicas is {}.", spec.max),
        Bound::Min => format!("minReplicas is {}.", spec.min),
        Bound::PaceUp if spec.behavior.is_none() => {
            format!("One step may double the count, or raise it to 4: that allows {desired}.")
        }
        Bound::PaceUp => format!("Its behavior.scaleUp allows no more than {desired} for now."),
        Bound::PaceDown => {
            format!("Its behavior.scaleDown allows no fewer than {desired} for now.")
        }
    });
    window.into_iter().chain(bound).collect()
}

fn reading(MetricReading { metric, result }: &MetricReading, spec: &PodAutoscaler) -> String {
    match result {
        Ok(sum) => format!("{} {}", measured(metric, sum), arithmetic(sum)),
        Err(fault) => unread(metric, fault, spec),
    }
}

fn amount(metric: &Metric, thousandths: i64) -> String {
    match metric.name.as_str() {
        "memory" => show_amount("memory", thousandths / 1000),
        _ => Quantity::from_milli(thousandths, Notation::Decimal).to_string(),
    }
}

fn measured(metric: &Metric, sum: &Sum) -> String {
    let total = format!("The load is {} {}", sum.total, resource_noun(&metric.name));
    let each = format!(
        "{total}: {} for each of {}",
        amount(metric, sum.value),
        counted(sum.measured, "pod")
    );
    match (metric.target, sum.utilization) {
        (Target::Utilization(target), Some((request, percent))) => format!(
            "{each}, which is {percent}% of a request of {}. The target is {target}%.",
            amount(metric, request)
        ),
        (Target::AverageValue(target), _) => format!("{each}. The target is {target} a pod."),
        (Target::Value(target), _) => format!("{total}, and the target is {target}."),
        (Target::Utilization(_), None) => format!("{each}."),
    }
}

fn arithmetic(sum: &Sum) -> String {
    let lead = if sum.count > sum.measured {
        format!("Going up, it counts {} as idle, and so has", counted(sum.unready, "unready pod"))
    } else {
        "That is".into()
    };
    let ratio = (sum.ratio * 100.0).round() / 100.0;
    if sum.is_tolerated {
        return format!("{lead} {ratio:.2} times the target, which is no reason to change.");
    }
    let pods = counted(sum.count, "pod");
    format!("{lead} {ratio} times the target: {pods} × {ratio}, rounded up, is {}.", sum.proposal)
}

pub(crate) fn unread(metric: &Metric, fault: &MetricFault, spec: &PodAutoscaler) -> String {
    let noun = resource_noun(&metric.name);
    match fault {
        MetricFault::NoLoad => format!(
            "No load of {noun} is set. This step sets one: load {}/{} {}=AMOUNT",
            spec.target.kind.to_lowercase(),
            spec.target.name,
            metric.name
        ),
        MetricFault::NoPods => format!("No pod runs, so nothing reports its {noun}."),
        MetricFault::NoneReady => format!("No pod is ready, so their {noun} does not count."),
        MetricFault::MissingRequest { container, .. } => format!(
            "Its target is a percentage of what the pods request, and the container {container} \
             requests no {noun}."
        ),
        MetricFault::MissingContainer { pod } => {
            format!("The pod {pod} lacks the container that the metric names.")
        }
    }
}
