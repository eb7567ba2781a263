//! HighNodeUtilization: moves pods from nodes below every threshold to all the others.

use std::sync::Arc;

use podyard_model::{Invalid, Json, Order, Parsed, obj};

use super::utilization::{
    Aim, Load, Meter, Move, Settings, Threshold, is_below_every_threshold, log_class,
    notice_metrics, parse_shares, shares_json,
};
use super::{Configured, Definition, Pass, Point, Run};
use crate::descheduler::{Figure, UsageClass};

pub(super) const DEFINITION: Definition = Definition {
    name: "HighNodeUtilization",
    summary: "Empties underused nodes, so that pods pack onto the others.",
    point: Point::Balance,
    schema: "HighNodeUtilizationArgs",
    starter_args: || obj! {"thresholds" => shares_json(20)},
    parse,
};

#[derive(Debug)]
struct HighNodeUtilization(Settings);

fn parse(json: &Json, notices: &mut Vec<Invalid>) -> Parsed<Configured> {
    notice_metrics(json, notices);
    let mut thresholds = Vec::new();
    for share in json.field("thresholds", parse_shares)? {
        thresholds.push(Threshold { resource: share.resource, low: share.percent, high: None });
    }
    Ok(Arc::new(HighNodeUtilization(Settings::parse(json, thresholds)?)))
}

impl Run for HighNodeUtilization {
    fn run(&self, pass: &mut Pass) {
        let meter = Meter::new(pass, &self.0);
        let mut sources = Vec::new();
        let mut targets = Vec::new();
        for node in pass.nodes {
            let load = meter.load(pass, node);
            let usage = meter.usage(pass, node, classify);
            let is_under = usage.class == UsageClass::Under;
            // Upstream's log calls every other node overutilized.
            let logged = if is_under { UsageClass::Under } else { UsageClass::Over };
            log_class(pass, "highnodeutilization.go:192", logged, &usage);
            pass.run.nodes.push(usage);
            if is_under {
                sources.push(load);
            } else if !node.spec.unschedulable {
                targets.push(load);
            }
        }
        pass.log(
            "highnodeutilization.go:217",
            format_args!("\"Number of underutilized nodes\" totalNumber={}", sources.len()),
        );
        sources.order_by_key(Load::sum);
        let plan = Move { settings: &self.0, aim: Aim::Empty, sources, targets };
        plan.carry_out(pass, "highnodeutilization.go:220");
    }
}

fn classify(figures: &[Figure], _is_cordoned: bool) -> UsageClass {
    if is_below_every_threshold(figures) { UsageClass::Under } else { UsageClass::Appropriate }
}
