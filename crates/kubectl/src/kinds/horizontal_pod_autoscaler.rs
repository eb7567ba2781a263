//! HorizontalPodAutoscaler.

use podyard_model::Json;
use podyard_model::autoscaling::{Metric, Source, Target};

use super::columns::{AGE, NAME};
use super::{Printer, Subject};
use crate::print::Sheet;
use crate::print::sheet::{CREATED, IDENTITY, METADATA};
use crate::print::table::Column;

pub(super) const PRINTER: Printer = Printer {
    columns: &[
        NAME,
        Column::new("REFERENCE", "{spec.scaleTargetRef.kind}/{spec.scaleTargetRef.name}"),
        Column::computed("TARGETS", targets),
        Column::new("MINPODS", "{spec.minReplicas}"),
        Column::new("MAXPODS", "{spec.maxReplicas}"),
        Column::new("REPLICAS", "{status.currentReplicas|0}"),
        AGE,
    ],
    fields: &[],
    describe,
    describes_events: true,
};

const UNKNOWN: &str = "<unknown>";
const TARGETS_SHOWN: usize = 2;
const REFERENCE: &str = "\
Reference:\t{spec.scaleTargetRef.kind}/{spec.scaleTargetRef.name}
Metrics:\t( current / target )
";
const BOUNDS: &str = "Min replicas:\t{spec.minReplicas}\nMax replicas:\t{spec.maxReplicas}\n";
const PODS: &str = "{spec.scaleTargetRef.kind} pods:\t{status.currentReplicas|0} current / \
    {status.desiredReplicas|0} desired\n";
const CONDITIONS: &str =
    "Conditions:\n  Type\tStatus\tReason\tMessage\n  ----\t------\t------\t-------";

/// Each metric, with its `current` in the status.
fn readings(json: &Json) -> Vec<(Metric, &Json)> {
    let statuses = json.at("status.currentMetrics").items();
    let metrics = json.at("spec.metrics").items().iter().enumerate();
    let readings = metrics.filter_map(|(place, metric)| {
        let metric = Metric::parse(metric).ok()?;
        let current =
            statuses.get(place).map_or(&Json::Null, |it| &it[metric.source.field()]["current"]);
        Some((metric, current))
    });
    readings.collect()
}

/// The current value, and the target.
fn amounts(metric: &Metric, current: &Json) -> (String, String) {
    let known = |field: &str| current[field].as_str().unwrap_or(UNKNOWN).to_string();
    match metric.target {
        Target::Utilization(target) => {
            let percent = current["averageUtilization"].int().map(|percent| format!("{percent}%"));
            (percent.unwrap_or(UNKNOWN.into()), format!("{target}%"))
        }
        Target::AverageValue(target) => (known("averageValue"), target.to_string()),
        Target::Value(target) => (known("value"), target.to_string()),
    }
}

fn targets(json: &Json) -> String {
    let readings = readings(json);
    let shown = readings.iter().take(TARGETS_SHOWN).map(|(metric, current)| {
        let (value, target) = amounts(metric, current);
        match (metric.source, metric.target) {
            (Source::Resource | Source::ContainerResource, _) => {
                format!("{}: {value}/{target}", metric.name)
            }
            (Source::Object | Source::External, Target::AverageValue(_)) => {
                format!("{value}/{target} (avg)")
            }
            _ => format!("{value}/{target}"),
        }
    });
    let text = shown.collect::<Vec<_>>().join(", ");
    match readings.len().saturating_sub(TARGETS_SHOWN) {
        0 => text,
        more => format!("{text} + {more} more..."),
    }
}

fn describe(sheet: &mut Sheet, Subject { json, .. }: Subject) {
    sheet.put_all(&[IDENTITY, METADATA, CREATED, REFERENCE], json);
    for (metric, current) in readings(json) {
        let (mut value, target) = amounts(&metric, current);
        if matches!(metric.target, Target::Utilization(_)) && value != UNKNOWN {
            value += &format!(" ({})", current["averageValue"].as_str().unwrap_or("0"));
        }
        sheet.line(&format!("  {}:\t{value} / {target}", heading(&metric)));
    }
    sheet.put(BOUNDS, json);
    if json["spec"].has("behavior") {
        sheet.line("Behavior:");
        describe_direction(sheet, "Scale Up", json.at("spec.behavior.scaleUp"));
        describe_direction(sheet, "Scale Down", json.at("spec.behavior.scaleDown"));
    }
    sheet.put(PODS, json);
    sheet.rows(
        CONDITIONS,
        "  {type}\t{status}\t{reason}\t{message}\n",
        json.at("status.conditions").items(),
    );
}

fn heading(metric: &Metric) -> String {
    let name = &metric.name;
    let subject = match (metric.source, &metric.container, &metric.object) {
        (Source::ContainerResource, Some(container), _) => {
            format!("resource {name} of container \"{container}\" on pods")
        }
        (Source::Resource | Source::ContainerResource, ..) => format!("resource {name} on pods"),
        (Source::Pods, ..) => format!("\"{name}\" on pods"),
        (Source::Object, _, Some((kind, object))) => format!("\"{name}\" on {kind}/{object}"),
        (Source::Object | Source::External, ..) => format!("\"{name}\""),
    };
    let is_of_pods = metric.source.is_resource() || metric.source == Source::Pods;
    let measure = match metric.target {
        Target::Utilization(_) => "  (as a percentage of request)",
        _ if is_of_pods => "",
        Target::AverageValue(_) => " (target average value)",
        Target::Value(_) => " (target value)",
    };
    subject + measure
}

fn describe_direction(sheet: &mut Sheet, title: &str, rules: &Json) {
    sheet.line(&format!("  {title}:"));
    sheet.put("?    Stabilization Window: {stabilizationWindowSeconds} seconds\n", rules);
    sheet.put("    Select Policy: {selectPolicy}\n", rules);
    let policy = "      - Type: {type}\tValue: {value}\tPeriod: {periodSeconds} seconds\n";
    sheet.rows("    Policies:", policy, rules["policies"].items());
}
