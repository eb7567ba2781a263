//! Scheduler profiles, from a KubeSchedulerConfiguration, a legacy Policy or OpenShift's Scheduler.

mod kube;
mod openshift;
mod plugin_set;
mod policy;

pub(crate) use kube::{has_default_profile, is_for_second_scheduler};
use podyard_model::clock::SECOND;
use podyard_model::pod::DEFAULT_SCHEDULER;
use podyard_model::{Invalid, Json, Kind, Millis, Name, Parsed, Segment};

use super::plugins::Args;
use super::plugins::allocation::Curve;
use super::{Plugin, Point};

#[derive(Clone, Debug)]
pub struct Profile {
    pub name: Name,
    pub honors_gates: bool,
    pub pre_filters: Vec<Plugin>,
    pub filters: Vec<Plugin>,
    pub post_filters: Vec<Plugin>,
    /// With their weights.
    pub scores: Vec<(Plugin, i64)>,
    /// `percentageOfNodesToScore`; 0 adapts to the cluster's size.
    pub percentage: usize,
    /// Whether it comes from a Policy.
    pub is_legacy: bool,
    pub(super) args: Args,
}

fn defaults_at(point: Point) -> impl Iterator<Item = Plugin> {
    Plugin::defaults().filter(move |plugin| plugin.has_part_at(point))
}

impl Default for Profile {
    fn default() -> Profile {
        Profile {
            name: DEFAULT_SCHEDULER.into(),
            honors_gates: true,
            pre_filters: defaults_at(Point::PreFilter).collect(),
            filters: defaults_at(Point::Filter).collect(),
            post_filters: defaults_at(Point::PostFilter).collect(),
            scores: defaults_at(Point::Score).map(|it| (it, it.default_weight())).collect(),
            percentage: 0,
            is_legacy: false,
            args: Args::default(),
        }
    }
}

impl Profile {
    /// Whether it scores by MostAllocated.
    pub fn prefers_full_nodes(&self) -> bool {
        let scores = self.scores.iter().any(|(plugin, _)| *plugin == Plugin::NodeResourcesFit);
        scores && matches!(self.args.node_resources_fit.strategy.curve, Curve::Most)
    }
}

#[derive(Clone, Debug)]
pub struct Config {
    pub profiles: Vec<Profile>,
    pub initial_backoff: Millis,
    pub max_backoff: Millis,
    pub is_legacy: bool,
}

impl Default for Config {
    fn default() -> Config {
        Config::of(Profile::default())
    }
}

impl Config {
    fn of(profile: Profile) -> Config {
        Config {
            is_legacy: profile.is_legacy,
            profiles: vec![profile],
            initial_backoff: SECOND,
            max_backoff: 10 * SECOND,
        }
    }

    pub fn profile(&self, scheduler_name: &str) -> Option<&Profile> {
        self.profiles.iter().find(|profile| profile.name == scheduler_name)
    }

    pub(super) fn parse(kind: Kind, json: &Json, notices: &mut Vec<Invalid>) -> Parsed<Config> {
        if !json["extenders"].is_empty() {
            let what = "extenders are not modelled, so they filter and score nothing";
            notices.push(Invalid::new(what).within("extenders"));
        }
        if kind == Kind::Policy {
            policy::parse(json, notices).map(Config::of)
        } else if kind == Kind::Scheduler {
            openshift::parse(json).map(Config::of)
        } else {
            kube::parse(json, notices)
        }
    }
}

/// Moves a remark to one item of a list field.
fn in_item(remark: Invalid, list: &str, index: usize) -> Invalid {
    remark.under(Segment::Index(index)).within(list)
}
