//! The plugins' arguments.

use std::sync::Arc;

use podyard_model::pod::{Spread, node_affinity};
use podyard_model::schema::Type;
use podyard_model::{
    HOSTNAME, Invalid, Json, Name, NodeTerms, Parsed, PreferredNodes, Selector, ZONE,
};

use super::Plugin;

#[derive(Clone, Debug, Default)]
pub(crate) enum Curve {
    #[default]
    Least,
    Most,
    /// Points of utilisation and score, both from 0 to 100.
    Shape(Vec<(i64, i64)>),
}

#[derive(Clone, Debug)]
pub(crate) struct Strategy {
    pub curve: Curve,
    pub resources: Vec<(Name, i64)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Args {
    pub strategy: Strategy,
    /// Extended resources, and groups of them, that the fit check passes over.
    pub ignored_resources: Vec<Name>,
    pub balanced_resources: Vec<(Name, i64)>,
    pub added_affinity: Option<Arc<NodeTerms>>,
    pub added_preferences: PreferredNodes,
    pub hard_affinity_weight: i64,
    pub ignores_preferences_of_others: bool,
    pub default_spread: Vec<Spread>,
    pub spreads_by_system_default: bool,
    pub candidate_percentage: usize,
    pub candidate_minimum: usize,
    // The rest is for the plugins that 1.34 no longer has.
    pub most_allocated: Strategy,
    pub ratio: Strategy,
    pub volume_limits: Vec<(Name, i64)>,
    /// Labels, and whether a node must have or lack each.
    pub required_labels: Vec<(Name, bool)>,
    pub preferred_labels: Vec<(Name, bool, i64)>,
    pub service_affinity: Vec<Name>,
    pub service_anti_affinity: Vec<(Name, i64)>,
}

fn cpu_and_memory() -> Vec<(Name, i64)> {
    vec![("cpu".into(), 1), ("memory".into(), 1)]
}

impl Default for Args {
    fn default() -> Args {
        let strategy = |curve| Strategy { curve, resources: cpu_and_memory() };
        let soft_spread = |key: &str, max_skew| Spread {
            max_skew,
            topology_key: key.into(),
            is_hard: false,
            selector: Selector::Nothing,
            match_label_keys: Vec::new(),
            min_domains: 1,
            honors_affinity: true,
            honors_taints: false,
        };
        Args {
            strategy: strategy(Curve::Least),
            ignored_resources: Vec::new(),
            balanced_resources: cpu_and_memory(),
            added_affinity: None,
            added_preferences: PreferredNodes::default(),
            hard_affinity_weight: 1,
            ignores_preferences_of_others: false,
            default_spread: vec![soft_spread(HOSTNAME, 3), soft_spread(ZONE, 5)],
            spreads_by_system_default: true,
            candidate_percentage: 10,
            candidate_minimum: 100,
            most_allocated: strategy(Curve::Most),
            ratio: strategy(Curve::Shape(vec![(0, 100), (100, 0)])),
            volume_limits: Vec::new(),
            required_labels: Vec::new(),
            preferred_labels: Vec::new(),
            service_affinity: Vec::new(),
            service_anti_affinity: Vec::new(),
        }
    }
}

impl Args {
    /// Takes in one plugin's `args`, and returns what it ignored.
    pub(super) fn read(&mut self, plugin: Plugin, json: &Json) -> Parsed<Vec<Invalid>> {
        let shape = match plugin {
            Plugin::DefaultPreemption => "DefaultPreemptionArgs",
            Plugin::InterPodAffinity => "InterPodAffinityArgs",
            Plugin::NodeAffinity => "NodeAffinityArgs",
            Plugin::NodeResourcesBalancedAllocation | Plugin::NodeResourcesMostAllocated => {
                "NodeResourcesBalancedAllocationArgs"
            }
            Plugin::NodeResourcesFit => "NodeResourcesFitArgs",
            Plugin::PodTopologySpread => "PodTopologySpreadArgs",
            Plugin::RequestedToCapacityRatio => "RatioArgs",
            Plugin::VolumeBinding => "VolumeBindingArgs",
            Plugin::DynamicResources => return Ok(Vec::new()),
            _ => {
                return Ok(vec![Invalid::new(format!(
                    "the arguments of {} are not modelled",
                    plugin.name()
                ))]);
            }
        };
        let mut json = json.clone();
        let mut notices =
            if json.is_null() { Vec::new() } else { Type::named(shape).conform(&mut json)? };
        match plugin {
            Plugin::DefaultPreemption => {
                self.candidate_percentage =
                    json.int_between("minCandidateNodesPercentage", 0, 100)?.unwrap_or(10) as usize;
                self.candidate_minimum =
                    json.count("minCandidateNodesAbsolute")?.unwrap_or(100) as usize;
            }
            Plugin::InterPodAffinity => {
                self.hard_affinity_weight =
                    json.int_between("hardPodAffinityWeight", 0, 100)?.unwrap_or(1);
                self.ignores_preferences_of_others =
                    json["ignorePreferredTermsOfExistingPods"].is_true();
            }
            Plugin::NodeAffinity => {
                let (required, preferred) = json.field("addedAffinity", node_affinity)?;
                (self.added_affinity, self.added_preferences) = (required.map(Arc::new), preferred);
            }
            Plugin::NodeResourcesBalancedAllocation => self.balanced_resources = resources(&json)?,
            Plugin::NodeResourcesMostAllocated => self.most_allocated.resources = resources(&json)?,
            Plugin::RequestedToCapacityRatio => self.ratio = ratio(&json)?,
            Plugin::NodeResourcesFit => {
                self.ignored_resources =
                    [json["ignoredResources"].names(), json["ignoredResourceGroups"].names()]
                        .concat();
                self.strategy = json.field("scoringStrategy", strategy)?;
            }
            Plugin::PodTopologySpread => self.read_default_spread(&json)?,
            _ => {
                let unused =
                    Invalid::new("scoring by storage capacity is off in 1.34, and not modelled")
                        .within("shape");
                notices.extend(json.has("shape").then_some(unused));
            }
        }
        Ok(notices)
    }

    fn read_default_spread(&mut self, json: &Json) -> Parsed<()> {
        let listed = json.field("defaultConstraints", Spread::parse_all)?;
        if json.choice("defaultingType", &["System", "List"])? == 1 {
            (self.default_spread, self.spreads_by_system_default) = (listed, false);
        } else if !listed.is_empty() {
            let why = "must be List when defaultConstraints are not empty";
            return Err(Invalid::value(&"System".into(), why).within("defaultingType"));
        }
        Ok(())
    }
}

fn resources(json: &Json) -> Parsed<Vec<(Name, i64)>> {
    let listed = json.each("resources", |item| {
        Ok((item.required_name("name")?, item.int_between("weight", 0, 100)?.unwrap_or(1).max(1)))
    })?;
    Ok(if listed.is_empty() { cpu_and_memory() } else { listed })
}

fn strategy(json: &Json) -> Parsed<Strategy> {
    let curve = match json
        .choice("type", &["LeastAllocated", "MostAllocated", "RequestedToCapacityRatio"])?
    {
        0 => Curve::Least,
        1 => Curve::Most,
        _ => json.field("requestedToCapacityRatio", ratio)?.curve,
    };
    Ok(Strategy { curve, resources: resources(json)? })
}

pub(super) fn ratio(json: &Json) -> Parsed<Strategy> {
    let points = json.each("shape", |point| {
        let (x, y) =
            (point.int_between("utilization", 0, 100)?, point.int_between("score", 0, 10)?);
        Ok((x.unwrap_or(0), 10 * y.unwrap_or(0)))
    })?;
    if points.is_empty() || !points.is_sorted_by(|a, b| a.0 < b.0) {
        return json.invalid(
            "shape",
            "needs at least one point, with utilization values in increasing order",
        );
    }
    Ok(Strategy { curve: Curve::Shape(points), resources: resources(json)? })
}
