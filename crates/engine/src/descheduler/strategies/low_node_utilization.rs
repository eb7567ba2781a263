//! LowNodeUtilization: moves pods from nodes above a target to nodes below every threshold.

use std::cmp::Reverse;
use std::sync::Arc;

use podyard_model::{Invalid, Json, Order, Parsed, obj};

use super::utilization::{
    Aim, Load, Meter, Move, Settings, Threshold, is_below_every_threshold, log_class,
    notice_metrics, parse_shares, shares_json, usage_details,
};
use super::{Configured, Definition, Pass, Point, Run};
use crate::descheduler::{Figure, NodeUsage, UsageClass};

pub(super) const DEFINITION: Definition = Definition {
    name: "LowNodeUtilization",
    summary: "Evicts pods from busy nodes while there are underused ones.",
    point: Point::Balance,
    schema: "LowNodeUtilizationArgs",
    starter_args: || obj! {"thresholds" => shares_json(20), "targetThresholds" => shares_json(50)},
    parse,
};

#[derive(Debug)]
struct LowNodeUtilization(Settings);

fn parse(json: &Json, notices: &mut Vec<Invalid>) -> Parsed<Configured> {
    notice_metrics(json, notices);
    let lows = json.field("thresholds", parse_shares)?;
    let highs = json.field("targetThresholds", parse_shares)?;
    if !lows.iter().map(|low| &low.resource).eq(highs.iter().map(|high| &high.resource)) {
        let why = "thresholds and targetThresholds configured different resources";
        return json.invalid("targetThresholds", why);
    }
    let mut thresholds = Vec::new();
    for (low, high) in lows.into_iter().zip(highs) {
        let resource = low.resource;
        if low.percent > high.percent && !json["useDeviationThresholds"].is_true() {
            let why =
                format!("thresholds' {resource} percentage is greater than targetThresholds'");
            return json.invalid("thresholds", &why);
        }
        thresholds.push(Threshold { resource, low: low.percent, high: Some(high.percent) });
    }
    Ok(Arc::new(LowNodeUtilization(Settings::parse(json, thresholds)?)))
}

impl Run for LowNodeUtilization {
    fn run(&self, pass: &mut Pass) {
        let meter = Meter::new(pass, &self.0);
        let mut sources = Vec::new();
        let mut targets = Vec::new();
        for node in pass.nodes {
            let load = meter.load(pass, node);
            let usage = meter.usage(pass, node, classify);
            log_usage(pass, &usage);
            match usage.class {
                UsageClass::Over => sources.push(load),
                UsageClass::Under => targets.push(load),
                UsageClass::Appropriate => {}
            }
            pass.run.nodes.push(usage);
        }
        log_counts(pass, &sources, &targets);
        sources.order_by_key(|source| Reverse(source.sum()));
        let plan = Move { settings: &self.0, aim: Aim::Relieve, sources, targets };
        plan.carry_out(pass, "lownodeutilization.go:259");
    }
}

fn classify(figures: &[Figure], is_cordoned: bool) -> UsageClass {
    let is_above = |figure: &Figure| figure.high.is_some_and(|high| figure.percent > high);
    if is_below_every_threshold(figures) && !is_cordoned {
        UsageClass::Under
    } else if figures.iter().any(is_above) {
        UsageClass::Over
    } else {
        UsageClass::Appropriate
    }
}

fn log_usage(pass: &mut Pass, usage: &NodeUsage) {
    if usage.class == UsageClass::Appropriate {
        pass.log(
            "lownodeutilization.go:241",
            format_args!("\"Node is appropriately utilized\" {}", usage_details(usage)),
        );
    } else {
        log_class(pass, "lownodeutilization.go:215", usage.class, usage);
    }
}

fn log_counts(pass: &mut Pass, sources: &[Load], targets: &[Load]) {
    pass.log(
        "lownodeutilization.go:254",
        format_args!("\"Number of underutilized nodes\" totalNumber={}", targets.len()),
    );
    pass.log(
        "lownodeutilization.go:256",
        format_args!("\"Number of overutilized nodes\" totalNumber={}", sources.len()),
    );
}
