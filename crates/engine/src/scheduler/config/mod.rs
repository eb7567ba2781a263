//! Scheduler profiles, from a KubeSchedulerConfiguration, a legacy Policy or OpenShift's Scheduler.

mod args;
mod kube;
mod plugin;
mod policy;

pub(crate) use args::{Args, Curve, Strategy};
pub use plugin::Plugin;
use podyard_model::clock::SECOND;
use podyard_model::pod::DEFAULT_SCHEDULER;
use podyard_model::{Invalid, Json, Kind, Labels, Millis, Name, Parsed};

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
    pub(crate) args: Args,
}

impl Default for Profile {
    fn default() -> Profile {
        let at =
            |point| Plugin::defaults().filter(|plugin| plugin.extends(point)).collect::<Vec<_>>();
        Profile {
            name: DEFAULT_SCHEDULER.into(),
            honors_gates: true,
            pre_filters: at("preFilter"),
            filters: at("filter"),
            post_filters: at("postFilter"),
            scores: at("score")
                .into_iter()
                .map(|plugin| (plugin, plugin.default_weight()))
                .collect(),
            percentage: 0,
            is_legacy: false,
            args: Args::default(),
        }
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
            notices.push(
                Invalid::new("extenders are not modelled, so they filter and score nothing")
                    .within("extenders"),
            );
        }
        match kind {
            Kind::Policy => policy::parse(json, notices).map(Config::of),
            Kind::Scheduler => openshift_profile(json).map(Config::of),
            _ => kube::parse(json, notices),
        }
    }
}

fn openshift_profile(json: &Json) -> Parsed<Profile> {
    json.field("spec.defaultNodeSelector", |selector| Labels::parse_list(selector.text()))?;
    let mut profile = Profile::default();
    match json
        .choice("spec.profile", &["LowNodeUtilization", "HighNodeUtilization", "NoScoring"])?
    {
        0 => {}
        1 => {
            profile.args.strategy.curve = Curve::Most;
            profile.scores.retain(|(plugin, _)| *plugin != Plugin::NodeResourcesBalancedAllocation);
            let fit =
                profile.scores.iter_mut().filter(|(plugin, _)| *plugin == Plugin::NodeResourcesFit);
            fit.for_each(|(_, weight)| *weight = 5);
        }
        _ => profile.scores.clear(),
    }
    Ok(profile)
}
