//! HorizontalPodAutoscaler.

use super::definition::{Definition, Role, Scope};
use crate::autoscaling::{Behavior, Metric, ScaleTarget, false_condition};
use crate::{Invalid, Json, Name, Parsed, obj, yaml};

pub(super) const DEFINITION: Definition = Definition {
    api_version: "autoscaling/v2",
    plural: "horizontalpodautoscalers",
    short_names: &["hpa"],
    scope: Scope::Namespaced,
    role: Role::Scaling,
    old_groups: &[],
    convert: Some(convert),
    set_defaults: Some(set_defaults),
    notices: Some(notices),
    check_update: None,
};

const DEFAULT_CPU_PERCENT: i64 = 80;
/// Where `autoscaling/v1` keeps what it has no field for.
const V1_ANNOTATIONS: &str = "autoscaling.alpha.kubernetes.io/";

#[derive(Clone, Debug)]
pub struct PodAutoscaler {
    pub target: ScaleTarget,
    pub min: i64,
    pub max: i64,
    pub metrics: Vec<Metric>,
    pub behavior: Option<Behavior>,
    /// The count that a dump's status asks for.
    pub recorded_count: Option<i64>,
    /// The reason for which a dump's status says that it does not scale.
    pub recorded_fault: Option<Name>,
}

pub(super) fn parse(json: &Json) -> Parsed<PodAutoscaler> {
    let min = json.int_between("spec.minReplicas", 1, i64::MAX)?.unwrap_or(1);
    let max = json.at("spec.maxReplicas").int().unwrap_or(0);
    if max < 1 {
        return Err(
            Invalid::value(&max.into(), "must be greater than 0").within("spec.maxReplicas")
        );
    }
    if max < min {
        return json.invalid("spec.maxReplicas", "must be greater than or equal to `minReplicas`");
    }
    Ok(PodAutoscaler {
        target: json.field("spec.scaleTargetRef", ScaleTarget::parse)?,
        min,
        max,
        metrics: json.each("spec.metrics", Metric::parse)?,
        behavior: json.optional("spec.behavior", Behavior::parse)?,
        recorded_count: json.at("status.desiredReplicas").int().filter(|count| *count > 0),
        recorded_fault: false_condition(json, "ScalingActive"),
    })
}

fn set_defaults(json: &mut Json) {
    json.set_default("spec.minReplicas", 1);
    if json.at("spec.metrics").is_empty() {
        json.set("spec.metrics", vec![cpu_metric(DEFAULT_CPU_PERCENT.into())]);
    }
    if json["spec"].has("behavior") {
        Behavior::set_defaults(json.at_mut("spec.behavior"));
    }
}

fn notices(json: &Json) -> Vec<Invalid> {
    if !json.at("metadata.annotations").has(&format!("{V1_ANNOTATIONS}behavior")) {
        return Vec::new();
    }
    let what = "its behavior is in an annotation, which is not read: get it as hpa.v2.autoscaling";
    vec![Invalid::new(what).within("metadata.annotations")]
}

fn cpu_metric(percent: Json) -> Json {
    let target = obj! {"type" => "Utilization", "averageUtilization" => percent};
    obj! {"type" => "Resource", "resource" => obj! {"name" => "cpu", "target" => target}}
}

fn convert(version: &str, json: &mut Json) {
    if version == "autoscaling/v2beta1" {
        let metrics = json.at("spec.metrics").items().iter().map(with_target);
        json.set("spec.metrics", Json::list(metrics).or_null());
        json.set("status.currentMetrics", Json::Null);
    } else if version == "autoscaling/v1" || json["spec"].has("targetCPUUtilizationPercentage") {
        convert_v1(json);
    }
}

fn convert_v1(json: &mut Json) {
    let others = &json.at("metadata.annotations")[&format!("{V1_ANNOTATIONS}metrics")];
    let others = yaml::documents(others.text()).unwrap_or_default();
    let mut metrics: Vec<Json> = others.iter().flat_map(Json::items).map(with_target).collect();
    let percent = json.at("spec.targetCPUUtilizationPercentage");
    if !percent.is_null() {
        metrics.push(cpu_metric(percent.clone()));
    }
    json.set("spec.metrics", Json::from(metrics).or_null());
    json.set("spec.targetCPUUtilizationPercentage", Json::Null);
    json.set("status.currentCPUUtilizationPercentage", Json::Null);
}

/// A metric of the early versions, which had a field for each kind of target.
fn with_target(metric: &Json) -> Json {
    let mut metric = metric.clone();
    for (_, source) in metric.entries_mut().iter_mut().filter(|(_, source)| source.is_map()) {
        let described = source.remove("target");
        source.set("describedObject", described);
        for (old, kind, new) in [
            ("targetValue", "Value", "value"),
            ("targetAverageUtilization", "Utilization", "averageUtilization"),
            ("targetAverageValue", "AverageValue", "averageValue"),
            ("averageValue", "AverageValue", "averageValue"),
        ] {
            let amount = source.remove(old);
            if !amount.is_null() {
                source.set("target", obj! {"type" => kind, new => amount});
            }
        }
        let name = source.remove("metricName");
        source.set("metric.name", name);
        source.remove("metricSelector");
        source.remove("selector");
    }
    metric
}
