//! OpenShift's KubeDescheduler: the profiles of 4.7 to 4.20, and the strategies of 4.4 to 4.6.

use podyard_model::clock::{SECOND, seconds};
use podyard_model::{Invalid, Json, Name, Parsed, nearest, obj};

use super::args::duration;
use super::{Policy, each, empty_policy, profile_json, unknown_plugin};
use crate::descheduler::Strategy::{self, *};

const PROFILES: [&str; 11] = [
    "AffinityAndTaints",
    "TopologyAndDuplicates",
    "SoftTopologyAndDuplicates",
    "LifecycleAndUtilization",
    "LongLifecycle",
    "DevPreviewLongLifecycle",
    "CompactAndScale",
    "EvictPodsWithLocalStorage",
    "EvictPodsWithPVC",
    "KubeVirtRelieveAndMigrate",
    "DevKubeVirtRelieveAndMigrate",
];
const LIFECYCLES: [&str; 3] =
    ["LifecycleAndUtilization", "LongLifecycle", "DevPreviewLongLifecycle"];
const RIVALS: [(&str, &[&str]); 4] = [
    ("SoftTopologyAndDuplicates", &["TopologyAndDuplicates"]),
    ("LifecycleAndUtilization", &["LongLifecycle", "DevPreviewLongLifecycle"]),
    ("CompactAndScale", &LIFECYCLES),
    ("CompactAndScale", &["TopologyAndDuplicates"]),
];
const PROTECTED_NAMESPACES: [&str; 3] = ["kube-system", "hypershift", "openshift"];

pub(super) fn parse(spec: &Json, notices: &mut Vec<Invalid>) -> Parsed<Policy> {
    let mut json = empty_policy();
    json.set("maxNoOfPodsToEvictTotal", spec.count("evictionLimits.total")?);
    json.set("maxNoOfPodsToEvictPerNode", spec.count("evictionLimits.node")?);
    let mut policy = Policy::without_profiles(&json)?;
    policy.interval = spec.int_between("deschedulingIntervalSeconds", 1, i64::MAX)?.map(seconds);
    policy.is_dry_run =
        spec.choice("mode", &["Predictive", "Automatic"])? == 0 || spec["flags"].lists("--dry-run");
    let mut remark = |field: &str, message: &str| notices.push(Invalid::new(message).within(field));
    if spec["mode"].is_empty() {
        remark(
            "mode",
            "with no mode the descheduler is a dry run and evicts nothing; set mode: Automatic",
        );
    }
    if policy.interval.is_none() {
        remark("deschedulingIntervalSeconds", "the operator needs one to start the descheduler");
    }
    if spec["profiles"].is_empty() && spec["strategies"].is_empty() {
        remark("profiles", "no profile is enabled, so nothing is evicted");
    }
    if spec["managementState"].text() == "Removed" {
        remark("managementState", "the descheduler is removed, so nothing is evicted");
        return Ok(policy);
    }
    if spec["profiles"].is_empty() {
        each(spec, "strategies", notices, |entry, notices| {
            add_strategy(&mut policy, entry, notices)
        })?;
    } else {
        if !spec["strategies"].is_empty() {
            remark("strategies", "they are ignored beside profiles");
        }
        add_profiles(&mut policy, spec, notices)?;
    }
    Ok(policy)
}

/// What `profileCustomizations` asks for.
struct Custom {
    included: Vec<Name>,
    excluded: Vec<Name>,
    lifetime: i64,
    low: (i64, i64),
    compact: i64,
}

impl Custom {
    fn parse(json: &Json) -> Parsed<Custom> {
        let (included, mut excluded) =
            (json.at("namespaces.included").names(), json.at("namespaces.excluded").names());
        if !included.is_empty() && !excluded.is_empty() {
            return json.invalid(
                "namespaces",
                "It is forbidden to combine both included and excluded namespaces",
            );
        }
        if included.iter().any(|name| {
            PROTECTED_NAMESPACES.contains(&name.as_str()) || name.starts_with("openshift-")
        }) {
            return json.invalid(
                "namespaces.included",
                "It is forbidden to include any of the protected namespaces",
            );
        }
        if json.has("thresholdPriority") && !json["thresholdPriorityClassName"].is_empty() {
            return json
                .invalid("thresholdPriority", "cannot be set beside thresholdPriorityClassName");
        }
        excluded.extend(PROTECTED_NAMESPACES.map(Name::from));
        Ok(Custom {
            included,
            excluded,
            lifetime: json
                .optional("podLifetime", duration)?
                .map_or(86_400, |limit| limit / SECOND),
            low: [(20, 50), (10, 30), (40, 70)]
                [json.choice("devLowNodeUtilizationThresholds", &["Medium", "Low", "High"])?],
            compact: [20, 10, 30][json
                .choice("devHighNodeUtilizationThresholds", &["Modest", "Minimal", "Moderate"])?],
        })
    }

    fn args(&self, profile: &str, strategy: Strategy) -> Json {
        let shares = |percent: i64| obj! {"cpu" => percent, "memory" => percent, "pods" => percent};
        let mut args = match strategy {
            TopologySpread if profile.starts_with("Soft") => {
                obj! {"constraints" => Json::list(["DoNotSchedule", "ScheduleAnyway"])}
            }
            PodLifeTime => obj! {"maxPodLifeTimeSeconds" => self.lifetime},
            TooManyRestarts => {
                obj! {"podRestartThreshold" => 100, "includingInitContainers" => true}
            }
            LowNodeUtilization => {
                obj! {"thresholds" => shares(self.low.0), "targetThresholds" => shares(self.low.1)}
            }
            HighNodeUtilization => obj! {"thresholds" => shares(self.compact)},
            _ => strategy.starter_args(),
        };
        match strategy {
            HighNodeUtilization if !self.included.is_empty() => {}
            LowNodeUtilization | HighNodeUtilization => {
                args.set("evictableNamespaces.exclude", Json::list(&self.excluded))
            }
            _ if self.included.is_empty() => {
                args.set("namespaces.exclude", Json::list(&self.excluded))
            }
            _ => args.set("namespaces.include", Json::list(&self.included)),
        }
        args
    }
}

fn add_profiles(policy: &mut Policy, spec: &Json, notices: &mut Vec<Invalid>) -> Parsed<()> {
    let has = |name: &str| spec["profiles"].lists(name);
    for (one, others) in RIVALS {
        if let Some(other) = others.iter().find(|other| has(one) && has(other)) {
            return spec.invalid(
                "profiles",
                &format!("cannot declare {one} and {other} profiles simultaneously"),
            );
        }
    }
    let customizations = &spec["profileCustomizations"];
    let custom = spec.field("profileCustomizations", Custom::parse)?;
    for field in [
        "devActualUtilizationProfile",
        "devDeviationThresholds",
        "devEnableEvictionsInBackground",
        "devEnableSoftTainter",
    ] {
        let ignored =
            || Invalid::new("it is not modelled").within(field).within("profileCustomizations");
        notices.extend(customizations.has(field).then(ignored));
    }
    let mut evictor = obj! {"ignorePvcPods" => !has("EvictPodsWithPVC"), "evictLocalStoragePods" => has("EvictPodsWithLocalStorage")};
    evictor.set("priorityThreshold.value", &customizations["thresholdPriority"]);
    evictor.set("priorityThreshold.name", &customizations["thresholdPriorityClassName"]);
    each(spec, "profiles", notices, |name, notices| {
        let name = PROFILES[name.one_of(&PROFILES)?];
        let strategies: &[Strategy] = match name {
            "AffinityAndTaints" => &[PodAntiAffinity, NodeTaints, NodeAffinity],
            "TopologyAndDuplicates" | "SoftTopologyAndDuplicates" => &[TopologySpread, Duplicates],
            "LifecycleAndUtilization" => &[PodLifeTime, TooManyRestarts, LowNodeUtilization],
            "LongLifecycle" | "DevPreviewLongLifecycle" => &[TooManyRestarts, LowNodeUtilization],
            "CompactAndScale" => &[HighNodeUtilization],
            _ => {
                let message = format!(
                    "{name} needs virtual machines and measured usage, which are not modelled"
                );
                notices.extend(name.contains("KubeVirt").then(|| Invalid::new(message)));
                return Ok(());
            }
        };
        let plugins =
            strategies.iter().map(|strategy| (*strategy, custom.args(name, *strategy))).collect();
        policy.add_converted(profile_json(name, evictor.clone(), plugins), notices)
    })?;
    for plugin in policy.profiles.iter_mut().flat_map(|profile| &mut profile.plugins) {
        plugin.scope.spares_openshift =
            plugin.strategy != HighNodeUtilization || custom.included.is_empty();
    }
    Ok(())
}

fn add_strategy(policy: &mut Policy, entry: &Json, notices: &mut Vec<Invalid>) -> Parsed<()> {
    let name = entry["name"].text();
    let short = [
        ("duplicates", Duplicates),
        ("interpodantiaffinity", PodAntiAffinity),
        ("nodeaffinity", NodeAffinity),
        ("nodetaints", NodeTaints),
    ];
    let mut names = Strategy::all().map(|strategy| (strategy.name(), strategy)).chain(short);
    let Some((_, strategy)) = names.find(|(known, _)| known.eq_ignore_ascii_case(name)) else {
        notices.push(unknown_plugin(name).within("name"));
        return Ok(());
    };
    let mut args = if strategy == NodeAffinity {
        strategy.starter_args()
    } else {
        obj! {}
    };
    let mut evictor = obj! {};
    each(entry, "params", notices, |param, notices| {
        let (name, text) = (param["name"].text(), param["value"].text());
        let Some((_, path, kind)) =
            PARAMS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name))
        else {
            let near = nearest(name, PARAMS.iter().map(|(known, ..)| *known));
            let hint = near.map_or(String::new(), |near| format!("; did you mean \"{near}\"?"));
            notices.push(
                Invalid::new(format!("unknown parameter \"{name}\" is ignored{hint}"))
                    .within("name"),
            );
            return Ok(());
        };
        let value: Json = match kind {
            Param::Number => text
                .parse::<i64>()
                .or_else(|_| param.invalid("value", "must be a whole number"))?
                .into(),
            Param::Flag => text
                .parse::<bool>()
                .or_else(|_| param.invalid("value", "must be true or false"))?
                .into(),
            Param::List => Json::list(text.split(',').map(str::trim)),
            Param::Text => text.into(),
        };
        if path.starts_with("priorityThreshold") { &mut evictor } else { &mut args }
            .set(path, value);
        Ok(())
    })?;
    policy.add_converted(profile_json(strategy.name(), evictor, vec![(strategy, args)]), notices)
}

enum Param {
    Number,
    Flag,
    List,
    Text,
}

const PARAMS: [(&str, &str, Param); 16] = [
    ("CPUThreshold", "thresholds.cpu", Param::Number),
    ("MemoryThreshold", "thresholds.memory", Param::Number),
    ("PodsThreshold", "thresholds.pods", Param::Number),
    ("CPUTargetThreshold", "targetThresholds.cpu", Param::Number),
    ("MemoryTargetThreshold", "targetThresholds.memory", Param::Number),
    ("PodsTargetThreshold", "targetThresholds.pods", Param::Number),
    ("Nodes", "numberOfNodes", Param::Number),
    ("NumberOfNodes", "numberOfNodes", Param::Number),
    ("PodRestartThreshold", "podRestartThreshold", Param::Number),
    ("IncludingInitContainers", "includingInitContainers", Param::Flag),
    ("MaxPodLifeTimeSeconds", "maxPodLifeTimeSeconds", Param::Number),
    ("ExcludeOwnerKinds", "excludeOwnerKinds", Param::List),
    ("IncludeNamespaces", "namespaces.include", Param::List),
    ("ExcludeNamespaces", "namespaces.exclude", Param::List),
    ("ThresholdPriority", "priorityThreshold.value", Param::Number),
    ("ThresholdPriorityClassName", "priorityThreshold.name", Param::Text),
];

/// The operator refuses a profile that would undo what the scheduler's profile does.
pub fn clash_with_scheduler(descheduler: &Json, scheduler: &Json) -> Option<Invalid> {
    let profile = scheduler.at("spec.profile").text();
    let rivals: &[&str] = match profile {
        "HighNodeUtilization" => &LIFECYCLES,
        "LowNodeUtilization" => &["CompactAndScale"],
        _ => &[],
    };
    let rival = rivals.iter().find(|rival| descheduler.at("spec.profiles").lists(rival))?;
    let message = format!(
        "the operator refuses {rival} beside the scheduler's {profile} profile; here it runs, to show why"
    );
    Some(Invalid::new(message).within("spec.profiles"))
}
