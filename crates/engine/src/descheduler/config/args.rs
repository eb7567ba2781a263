//! The args of the evictor and of each strategy, with upstream's defaults and validation.

use podyard_model::clock::{parse_duration, seconds};
use podyard_model::pod::{PREFERRED, REQUIRED};
use podyard_model::{Invalid, Json, Millis, Name, Parsed, Segment, Selector};

use crate::Pod;
use crate::descheduler::{Exclusion, Strategy};

#[derive(Clone, Debug)]
pub struct EvictorArgs {
    pub guards_local_storage: bool,
    pub guards_daemons: bool,
    pub guards_critical: bool,
    pub guards_failed_bare: bool,
    pub guards_claims: bool,
    pub guards_unbudgeted: bool,
    pub guards_resource_claims: bool,
    pub obeys_no_eviction: bool,
    pub node_fit: bool,
    pub node_selector: Selector,
    pub selector: Selector,
    pub priority: Option<i64>,
    pub priority_class: Option<Name>,
    pub min_replicas: i64,
    pub min_age: Option<Millis>,
}

impl EvictorArgs {
    pub(super) fn parse(json: &Json) -> Parsed<EvictorArgs> {
        let usual =
            ["PodsWithLocalStorage", "DaemonSetPods", "SystemCriticalPods", "FailedBarePods"];
        let extra = ["PodsWithPVC", "PodsWithoutPDB", "PodsWithResourceClaims"];
        let lifted = json.each("podProtections.defaultDisabled", |name| name.one_of(&usual))?;
        let added = json.each("podProtections.extraEnabled", |name| name.one_of(&extra))?;
        let lifts = [
            "evictLocalStoragePods",
            "evictDaemonSetPods",
            "evictSystemCriticalPods",
            "evictFailedBarePods",
        ];
        let adds = ["ignorePvcPods", "ignorePodsWithoutPDB"];
        let old = lifts.iter().chain(&adds).find(|field| json[**field].is_true());
        if let Some(field) = old.filter(|_| !lifted.is_empty() || !added.is_empty()) {
            let why = "cannot use Deprecated fields alongside PodProtections.ExtraEnabled or PodProtections.DefaultDisabled";
            return json.invalid(field, why);
        }
        if json.at("priorityThreshold.value").int().is_some()
            && !json.at("priorityThreshold.name").is_empty()
        {
            return json
                .invalid("priorityThreshold", "only one of priorityThreshold fields can be set");
        }
        let kept = |index: usize| !lifted.contains(&index) && !json[lifts[index]].is_true();
        let wanted = |index: usize| {
            added.contains(&index) || adds.get(index).is_some_and(|field| json[*field].is_true())
        };
        Ok(EvictorArgs {
            guards_local_storage: kept(0),
            guards_daemons: kept(1),
            guards_critical: kept(2),
            guards_failed_bare: kept(3),
            guards_claims: wanted(0),
            guards_unbudgeted: wanted(1),
            guards_resource_claims: wanted(2),
            obeys_no_eviction: json.choice("noEvictionPolicy", &["Preferred", "Mandatory"])? == 1,
            node_fit: json["nodeFit"].is_true(),
            node_selector: json.field("nodeSelector", |text| Selector::parse_text(text.text()))?,
            selector: json.optional("labelSelector", Selector::parse)?.unwrap_or_default(),
            priority: json.at("priorityThreshold.value").int(),
            priority_class: json.at("priorityThreshold.name").some_name(),
            min_replicas: json.count("minReplicas")?.unwrap_or(0),
            min_age: json.optional("minPodAge", duration)?,
        })
    }
}

pub(super) fn duration(text: &Json) -> Parsed<Millis> {
    parse_duration(text.text())
        .ok_or_else(|| Invalid::value(text, "must be a duration such as 90s, 5m or 24h"))
}

/// The pods that a strategy looks at.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    included: Vec<Name>,
    excluded: Vec<Name>,
    selector: Selector,
    owner_kinds: Vec<Name>,
    /// OpenShift keeps its profiles out of the `openshift-*` namespaces.
    pub(super) spares_openshift: bool,
}

impl Scope {
    pub(super) fn parse(json: &Json) -> Parsed<Scope> {
        if !json.at("evictableNamespaces.include").is_empty() {
            let why = "only Exclude namespaces can be set, inclusion is not supported";
            return json.invalid("evictableNamespaces.include", why);
        }
        let (included, mut excluded) =
            (json.at("namespaces.include").names(), json.at("namespaces.exclude").names());
        if !included.is_empty() && !excluded.is_empty() {
            return json.invalid("namespaces", "only one of Include/Exclude namespaces can be set");
        }
        excluded.extend(json.at("evictableNamespaces.exclude").names());
        let selector = json.optional("labelSelector", Selector::parse)?.unwrap_or_default();
        Ok(Scope {
            included,
            excluded,
            selector,
            owner_kinds: json["excludeOwnerKinds"].names(),
            spares_openshift: false,
        })
    }

    pub fn exclusion(&self, pod: &Pod) -> Option<Exclusion> {
        let namespace = &pod.key.namespace;
        if self.excluded.contains(namespace)
            || !(self.included.is_empty() || self.included.contains(namespace))
            || (self.spares_openshift && namespace.starts_with("openshift-"))
        {
            return Some(Exclusion::Namespace(namespace.clone()));
        }
        if !self.selector.matches(pod.labels()) {
            return Some(Exclusion::Labels(self.selector.to_string()));
        }
        let is_owner =
            |kind: &&Name| pod.owner_references().iter().any(|owner| owner["kind"].text() == *kind);
        self.owner_kinds.iter().find(is_owner).cloned().map(Exclusion::OwnerKind)
    }
}

#[derive(Clone, Debug)]
pub enum Args {
    /// For each of `nodeAffinityType`, whether it is the required one.
    NodeAffinity(Vec<bool>),
    NodeTaints {
        included: Option<Vec<Name>>,
        excluded: Vec<Name>,
        counts_soft: bool,
    },
    PodAntiAffinity,
    Restarts {
        threshold: i64,
        states: Vec<Name>,
        sources: StatusSources,
    },
    LifeTime {
        limit: Millis,
        states: Vec<Name>,
        sources: StatusSources,
    },
    FailedPods(FailedPods),
    Spread {
        hard: bool,
        soft: bool,
        needs_fit: bool,
    },
    Duplicates,
    Utilization(Utilization),
}

/// The containers whose status counts, beside the ordinary ones.
#[derive(Clone, Copy, Debug)]
pub struct StatusSources {
    pub init: bool,
    pub ephemeral: bool,
}

#[derive(Clone, Debug)]
pub struct FailedPods {
    pub min_age: Millis,
    pub reasons: Vec<Name>,
    pub exit_codes: Vec<i64>,
    pub sources: StatusSources,
}

#[derive(Clone, Debug)]
pub struct Utilization {
    /// HighNodeUtilization, as against LowNodeUtilization.
    pub packs: bool,
    pub thresholds: Vec<Threshold>,
    pub uses_deviation: bool,
    pub number_of_nodes: usize,
    pub most_per_node: Option<i64>,
    pub needs_request: bool,
}

#[derive(Clone, Debug)]
pub struct Threshold {
    pub resource: Name,
    pub low: f64,
    pub high: f64,
}

const LIFE_TIME_STATES: [&str; 17] = [
    "Running",
    "Pending",
    "Succeeded",
    "Failed",
    "Unknown",
    "NodeAffinity",
    "NodeLost",
    "Shutdown",
    "UnexpectedAdmissionError",
    "PodInitializing",
    "ContainerCreating",
    "ImagePullBackOff",
    "CrashLoopBackOff",
    "CreateContainerConfigError",
    "ErrImagePull",
    "CreateContainerError",
    "InvalidImageName",
];

/// The name of a strategy's args in the schema.
pub(super) fn type_name(strategy: Strategy) -> &'static str {
    match strategy {
        Strategy::NodeAffinity => "RemovePodsViolatingNodeAffinityArgs",
        Strategy::NodeTaints => "RemovePodsViolatingNodeTaintsArgs",
        Strategy::PodAntiAffinity => "RemovePodsViolatingInterPodAntiAffinityArgs",
        Strategy::TooManyRestarts => "RemovePodsHavingTooManyRestartsArgs",
        Strategy::PodLifeTime => "PodLifeTimeArgs",
        Strategy::FailedPods => "RemoveFailedPodsArgs",
        Strategy::TopologySpread => "RemovePodsViolatingTopologySpreadConstraintArgs",
        Strategy::Duplicates => "RemoveDuplicatesArgs",
        Strategy::LowNodeUtilization => "LowNodeUtilizationArgs",
        Strategy::HighNodeUtilization => "HighNodeUtilizationArgs",
    }
}

impl Args {
    pub(super) fn parse(
        strategy: Strategy,
        json: &Json,
        notices: &mut Vec<Invalid>,
    ) -> Parsed<Args> {
        let sources = StatusSources {
            init: json["includingInitContainers"].is_true(),
            ephemeral: json["includingEphemeralContainers"].is_true(),
        };
        let states = |allowed: &[&str]| {
            json.each("states", |state| state.one_of(allowed).map(|_| state.name()))
        };
        let at_least = |field: &str, least: i64| {
            json.int_between(field, least, i64::MAX)?
                .ok_or_else(|| Invalid::required().within(field))
        };
        Ok(match strategy {
            Strategy::NodeAffinity if json["nodeAffinityType"].is_empty() => {
                return Err(Invalid::required().within("nodeAffinityType"));
            }
            Strategy::NodeAffinity => {
                let kinds = json["nodeAffinityType"]
                    .items()
                    .iter()
                    .map(|kind| kind.one_of(&[REQUIRED, PREFERRED]));
                let known = kinds.filter_map(|kind| {
                    kind.map_err(|error| notices.push(error.within("nodeAffinityType"))).ok()
                });
                Args::NodeAffinity(known.map(|kind| kind == 0).collect())
            }
            Strategy::NodeTaints
                if !json["includedTaints"].is_empty() && !json["excludedTaints"].is_empty() =>
            {
                return json.invalid(
                    "includedTaints",
                    "either includedTaints or excludedTaints can be set, but not both",
                );
            }
            Strategy::NodeTaints => Args::NodeTaints {
                included: json.has("includedTaints").then(|| json["includedTaints"].names()),
                excluded: json["excludedTaints"].names(),
                counts_soft: json["includePreferNoSchedule"].is_true(),
            },
            Strategy::PodAntiAffinity => Args::PodAntiAffinity,
            Strategy::TooManyRestarts => Args::Restarts {
                threshold: at_least("podRestartThreshold", 1)?,
                states: states(&["Running", "CrashLoopBackOff"])?,
                sources,
            },
            Strategy::PodLifeTime => Args::LifeTime {
                limit: seconds(at_least("maxPodLifeTimeSeconds", 0)?),
                states: states(&LIFE_TIME_STATES)?,
                sources,
            },
            Strategy::FailedPods => Args::FailedPods(FailedPods {
                min_age: seconds(json.count("minPodLifetimeSeconds")?.unwrap_or(3600)),
                reasons: json["reasons"].names(),
                exit_codes: json["exitCodes"].items().iter().filter_map(Json::int).collect(),
                sources,
            }),
            Strategy::TopologySpread => {
                let kinds = json.each("constraints", |kind| {
                    kind.one_of(&["DoNotSchedule", "ScheduleAnyway"])
                })?;
                let needs_fit = json["topologyBalanceNodeFit"] != Json::Bool(false);
                Args::Spread {
                    hard: kinds.is_empty() || kinds.contains(&0),
                    soft: kinds.contains(&1),
                    needs_fit,
                }
            }
            Strategy::Duplicates => Args::Duplicates,
            Strategy::LowNodeUtilization | Strategy::HighNodeUtilization => {
                if !json["metricsUtilization"].is_empty() {
                    let message = "measured usage is not modelled, so requests stand in for it";
                    notices.push(Invalid::new(message).within("metricsUtilization"));
                }
                Args::Utilization(Utilization::parse(
                    json,
                    strategy == Strategy::HighNodeUtilization,
                )?)
            }
        })
    }
}

impl Utilization {
    fn parse(json: &Json, packs: bool) -> Parsed<Utilization> {
        let lows = json.field("thresholds", percentages)?;
        let full = || lows.iter().map(|(resource, _)| (resource.clone(), 100.0)).collect();
        let highs = if packs { full() } else { json.field("targetThresholds", percentages)? };
        let uses_deviation = json["useDeviationThresholds"].is_true();
        if !lows.iter().map(|(resource, _)| resource).eq(highs.iter().map(|(resource, _)| resource))
        {
            return json.invalid(
                "targetThresholds",
                "thresholds and targetThresholds configured different resources",
            );
        }
        let pairs = lows.into_iter().zip(highs);
        let thresholds: Vec<_> =
            pairs.map(|((resource, low), (_, high))| Threshold { resource, low, high }).collect();
        if let Some(crossed) =
            thresholds.iter().find(|both| both.low > both.high && !uses_deviation)
        {
            let why = format!(
                "thresholds' {} percentage is greater than targetThresholds'",
                crossed.resource
            );
            return json.invalid("thresholds", &why);
        }
        Ok(Utilization {
            packs,
            thresholds,
            uses_deviation,
            number_of_nodes: json["numberOfNodes"].int().unwrap_or(0).max(0) as usize,
            most_per_node: json.count("evictionLimits.node")?,
            needs_request: !json
                .each("evictionModes", |mode| mode.one_of(&["OnlyThresholdingResources"]))?
                .is_empty(),
        })
    }
}

fn percentages(json: &Json) -> Parsed<Vec<(Name, f64)>> {
    if json.is_empty() {
        return Err(Invalid::new("Required value: no resource threshold is configured"));
    }
    let read = |(resource, value): &(Name, Json)| match value.number() {
        Some(percent) if (0.0..=100.0).contains(&percent) => Ok((resource.clone(), percent)),
        _ => Err(Invalid::value(value, "threshold not in [0, 100] range")
            .under(Segment::Key(resource.clone()))),
    };
    json.entries().iter().map(read).collect()
}
