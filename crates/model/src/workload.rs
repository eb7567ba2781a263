//! What controllers read from workloads and disruption budgets.

use std::sync::Arc;

use crate::clock::seconds;
use crate::cron::Schedule;
use crate::pod::{Restart, Template};
use crate::{Invalid, Json, Kind, Labels, Millis, Parsed, Selector, limits};

/// A number of pods, or a percentage of some total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    Count(i64),
    Percent(i64),
}

impl Share {
    pub fn parse(json: &Json) -> Parsed<Share> {
        let percent = json.text().strip_suffix('%').and_then(|digits| digits.parse::<u16>().ok());
        match (json.int(), percent) {
            (Some(count @ 0..), _) => Ok(Share::Count(count)),
            (Some(_), _) => Err(Invalid::value(json, "must be greater than or equal to 0")),
            (_, Some(percent)) => Ok(Share::Percent(percent.into())),
            _ => Err(Invalid::value(json, "must be an integer or percentage (e.g '5%')")),
        }
    }

    pub fn rounded_up(self, total: i64) -> i64 {
        match self {
            Share::Count(count) => count,
            Share::Percent(percent) => (percent * total + 99) / 100,
        }
    }

    pub fn rounded_down(self, total: i64) -> i64 {
        match self {
            Share::Count(count) => count,
            Share::Percent(percent) => percent * total / 100,
        }
    }

    fn is_zero(self) -> bool {
        self.rounded_up(1) == 0
    }
}

#[derive(Clone, Debug)]
pub struct Workload {
    /// For a Job, its parallelism. Zero for a DaemonSet.
    pub replicas: i64,
    pub selector: Selector,
    pub template: Arc<Template>,
    pub min_ready: Millis,
    /// Paused, or suspended.
    pub is_paused: bool,
    /// Whether updates roll, as against `Recreate` and `OnDelete`.
    pub is_rolling: bool,
    pub max_surge: Share,
    pub max_unavailable: Share,
    pub schedule: Option<Schedule>,
}

impl Workload {
    pub fn parse(kind: Kind, json: &Json) -> Parsed<Workload> {
        let template_path = kind.template_path();
        let template = json.field(template_path, |template| {
            if template.is_null() { Err(Invalid::required()) } else { Template::parse(template) }
        })?;
        let is_batch = matches!(kind, Kind::Job | Kind::CronJob);
        if is_batch == (template.spec.restart == Restart::Always) {
            let allowed: &[&str] = if is_batch { &["OnFailure", "Never"] } else { &["Always"] };
            let path = format!("{template_path}.spec.restartPolicy");
            return Err(Invalid::unsupported(json.at(&path), allowed).within(&path));
        }
        let selector = json.field("spec.selector", |selector| match kind {
            Kind::CronJob => Ok(Selector::Nothing),
            Kind::ReplicationController | Kind::DeploymentConfig => {
                Labels::parse(selector).map(|labels| Selector::of_labels(&labels))
            }
            _ => Selector::parse(selector),
        })?;
        let is_selecting =
            !is_batch || json["spec"].has("selector") || json.at("spec.manualSelector").is_true();
        if is_selecting && selector.requirements().is_empty() {
            return Err(Invalid::required().within("spec.selector"));
        }
        if is_selecting && !selector.matches(&template.labels) {
            let why = "`selector` does not match template `labels`";
            return json.invalid("spec.template.metadata.labels", why);
        }
        let (strategy, types, rolling): (_, &[&str], _) = match kind {
            Kind::DaemonSet | Kind::StatefulSet => {
                ("spec.updateStrategy", &["RollingUpdate", "OnDelete"], "rollingUpdate")
            }
            Kind::DeploymentConfig => {
                ("spec.strategy", &["Rolling", "Recreate", "Custom"], "rollingParams")
            }
            _ => ("spec.strategy", &["RollingUpdate", "Recreate"], "rollingUpdate"),
        };
        let share =
            |field: &str| json.optional(&format!("{strategy}.{rolling}.{field}"), Share::parse);
        let max_surge = share("maxSurge")?.unwrap_or(Share::Count(0));
        let max_unavailable = share("maxUnavailable")?.unwrap_or(Share::Count(1));
        if max_surge.is_zero() == max_unavailable.is_zero()
            && (max_surge.is_zero() || kind == Kind::DaemonSet)
        {
            let why = if max_surge.is_zero() {
                "may not be 0 when `maxSurge` is 0"
            } else {
                "may not be set when maxSurge is non-zero"
            };
            return json.invalid(&format!("{strategy}.{rolling}.maxUnavailable"), why);
        }
        json.choice("spec.podManagementPolicy", &["OrderedReady", "Parallel"])?;
        json.choice("spec.concurrencyPolicy", &["Allow", "Forbid", "Replace"])?;
        json.choice("spec.completionMode", &["NonIndexed", "Indexed"])?;
        if !is_batch
            && kind != Kind::DeploymentConfig
            && template.spec.json.has("activeDeadlineSeconds")
        {
            let controller = if kind == Kind::Deployment { Kind::ReplicaSet } else { kind };
            let why = format!("Forbidden: activeDeadlineSeconds in {controller} is not Supported");
            return Err(Invalid::new(why).within("spec.template.spec.activeDeadlineSeconds"));
        }
        for field in COUNTS {
            json.count(field)?;
        }
        let deadline = json.at("spec.progressDeadlineSeconds").int();
        if deadline.is_some() && deadline <= json.at("spec.minReadySeconds").int() {
            return json
                .invalid("spec.progressDeadlineSeconds", "must be greater than minReadySeconds");
        }
        let schedule = (kind == Kind::CronJob).then(|| {
            let why = "expected five cron fields, or a descriptor such as @hourly";
            json.field("spec.schedule", |text| {
                Schedule::parse(text.text()).ok_or_else(|| Invalid::value(text, why))
            })
        });
        Ok(Workload {
            replicas: replicas(kind, json)?,
            selector,
            template: Arc::new(template),
            min_ready: seconds(json.count("spec.minReadySeconds")?.unwrap_or(0)),
            is_paused: json.at("spec.paused").is_true() || json.at("spec.suspend").is_true(),
            is_rolling: json.choice(&format!("{strategy}.type"), types)? == 0,
            max_surge,
            max_unavailable,
            schedule: schedule.transpose()?,
        })
    }
}

const COUNTS: [&str; 8] = [
    "spec.activeDeadlineSeconds",
    "spec.backoffLimit",
    "spec.completions",
    "spec.ordinals.start",
    "spec.progressDeadlineSeconds",
    "spec.revisionHistoryLimit",
    "spec.ttlSecondsAfterFinished",
    "spec.updateStrategy.rollingUpdate.partition",
];

fn replicas(kind: Kind, json: &Json) -> Parsed<i64> {
    let path = match kind {
        Kind::Job => "spec.parallelism",
        Kind::CronJob => "spec.jobTemplate.spec.parallelism",
        _ => "spec.replicas",
    };
    match json.count(path)?.unwrap_or(0) {
        count if count > limits::LIVE_PODS as i64 => json
            .invalid(path, &format!("passes Podyard's limit of {} live pods", limits::LIVE_PODS)),
        count => Ok(count),
    }
}

#[derive(Clone, Debug)]
pub struct Budget {
    pub selector: Selector,
    pub min_available: Option<Share>,
    pub max_unavailable: Option<Share>,
    /// `unhealthyPodEvictionPolicy: AlwaysAllow`.
    pub frees_unhealthy: bool,
}

impl Budget {
    pub fn parse(json: &Json) -> Parsed<Budget> {
        let policies = ["IfHealthyBudget", "AlwaysAllow"];
        let budget = Budget {
            selector: json.field("spec.selector", Selector::parse)?,
            min_available: json.optional("spec.minAvailable", Share::parse)?,
            max_unavailable: json.optional("spec.maxUnavailable", Share::parse)?,
            frees_unhealthy: json.choice("spec.unhealthyPodEvictionPolicy", &policies)? == 1,
        };
        if budget.min_available.is_some() && budget.max_unavailable.is_some() {
            let why = "minAvailable and maxUnavailable cannot be both set";
            return json.invalid("spec.maxUnavailable", why);
        }
        Ok(budget)
    }
}
