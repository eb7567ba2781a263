//! Descheduler policies. The older and the OpenShift forms are first put into v1alpha2's.

mod args;
mod openshift;
mod v1alpha1;

pub(super) use args::{
    Args, EvictorArgs, FailedPods, Scope, StatusSources, Threshold, Utilization,
};
pub(super) use openshift::clash_with_scheduler;
use podyard_model::schema::Type;
use podyard_model::{Invalid, Json, Kind, Millis, Name, Parsed, Segment, Selector, nearest, obj};

use super::Strategy;

const EVICTOR: &str = "DefaultEvictor";

#[derive(Clone, Debug, Default)]
pub(super) struct Policy {
    /// In v1alpha2's form.
    pub json: Json,
    pub profiles: Vec<Profile>,
    pub node_selector: Selector,
    pub most_in_total: Option<i64>,
    pub most_per_node: Option<i64>,
    pub most_per_namespace: Option<i64>,
    pub grace_seconds: Option<i64>,
    pub reports_failures: bool,
    pub is_dry_run: bool,
    pub interval: Option<Millis>,
}

#[derive(Clone, Debug)]
pub(super) struct Profile {
    pub name: Name,
    pub evictor: EvictorArgs,
    pub plugins: Vec<Plugin>,
}

#[derive(Clone, Debug)]
pub(super) struct Plugin {
    pub strategy: Strategy,
    pub scope: Scope,
    pub args: Args,
}

impl Policy {
    pub fn parse(kind: Kind, json: &Json, notices: &mut Vec<Invalid>) -> Parsed<Policy> {
        if kind == Kind::KubeDescheduler {
            return within(&Segment::Key("spec".into()), notices, |notices| {
                openshift::parse(&json["spec"], notices)
            });
        }
        if json.has("strategies") {
            return v1alpha1::parse(json, notices);
        }
        let mut policy = Policy::without_profiles(json)?;
        for field in v1alpha1::EVICTOR_FIELDS.into_iter().filter(|field| json.has(field)) {
            notices.push(
                Invalid::new("it is ignored here; it belongs in the DefaultEvictor's args")
                    .within(field),
            );
        }
        policy.profiles =
            each(json, "profiles", notices, Profile::parse)?.into_iter().flatten().collect();
        Ok(policy)
    }

    fn without_profiles(json: &Json) -> Parsed<Policy> {
        Ok(Policy {
            json: json.clone(),
            node_selector: json.field("nodeSelector", |text| Selector::parse_text(text.text()))?,
            most_in_total: json.count("maxNoOfPodsToEvictTotal")?,
            most_per_node: json.count("maxNoOfPodsToEvictPerNode")?,
            most_per_namespace: json.count("maxNoOfPodsToEvictPerNamespace")?,
            grace_seconds: json.count("gracePeriodSeconds")?,
            reports_failures: json["evictionFailureEventNotification"].is_true(),
            ..Policy::default()
        })
    }

    /// Adds a profile that was converted from another form, whose fields have other places.
    fn add_converted(&mut self, profile: Json, notices: &mut Vec<Invalid>) -> Parsed<()> {
        let flatten = |remark: Invalid| {
            let below =
                remark.path.0.iter().skip_while(|segment| **segment != Segment::Key("args".into()));
            let path = podyard_model::Path(below.skip(1).cloned().collect());
            Invalid::new(Invalid { path, ..remark }.to_string())
        };
        let mut inner = Vec::new();
        self.profiles.extend(Profile::parse(&profile, &mut inner).map_err(flatten)?);
        notices.extend(inner.into_iter().map(flatten));
        self.json["profiles"].items_mut().push(profile);
        Ok(())
    }
}

enum Configured {
    Evictor(EvictorArgs),
    Plugin(Plugin),
    Ignored,
}

impl Profile {
    /// `None` for a profile that the descheduler would fail to build, and so would skip.
    fn parse(json: &Json, notices: &mut Vec<Invalid>) -> Parsed<Option<Profile>> {
        let configured = each(json, "pluginConfig", notices, configure)?;
        let config_of = |name: &str| {
            let position =
                json["pluginConfig"].items().iter().position(|entry| entry["name"].text() == name);
            position.map(|position| &configured[position])
        };
        let evictor = match config_of(EVICTOR) {
            Some(Configured::Evictor(args)) => args.clone(),
            _ => EvictorArgs::parse(&Json::Null)?,
        };
        let (mut plugins, mut is_whole) = (Vec::new(), true);
        for point in ["deschedule", "balance"] {
            let path = format!("plugins.{point}.enabled");
            for (index, name) in json.at(&path).names().into_iter().enumerate() {
                let skipped = "so the descheduler skips this whole profile";
                let problem = match (Strategy::named(&name), config_of(&name)) {
                    (None, Some(_)) => continue,
                    (None, None) => unknown_plugin(&name),
                    (Some(strategy), _) if strategy.extension_point() != point => {
                        is_whole = false;
                        Invalid::new(format!(
                            "{name} belongs under {}, {skipped}",
                            strategy.extension_point()
                        ))
                    }
                    (_, None) => {
                        is_whole = false;
                        Invalid::new(format!("{name} has no entry in pluginConfig, {skipped}"))
                    }
                    (_, Some(Configured::Plugin(plugin))) => {
                        plugins.push(plugin.clone());
                        continue;
                    }
                    _ => continue,
                };
                notices.push(problem.under(Segment::Index(index)).within(&path));
            }
        }
        for point in ["filter", "preEvictionFilter", "preevictionfilter", "sort", "presort"] {
            let path = format!("plugins.{point}.enabled");
            let others = json.at(&path).names().into_iter().filter(|name| name != EVICTOR);
            notices.extend(others.map(|name| unknown_plugin(&name).within(&path)));
        }
        Ok(is_whole.then(|| Profile { name: json["name"].name(), evictor, plugins }))
    }
}

fn configure(entry: &Json, notices: &mut Vec<Invalid>) -> Parsed<Configured> {
    let name = entry["name"].text();
    let strategy = Strategy::named(name);
    if strategy.is_none() && name != EVICTOR {
        notices.push(unknown_plugin(name).within("name"));
        return Ok(Configured::Ignored);
    }
    within(&Segment::Key("args".into()), notices, |notices| {
        let mut json = if entry.has("args") {
            entry["args"].clone()
        } else {
            obj! {}
        };
        if json.is_map() {
            json.entries_mut().retain(|(key, _)| key != "apiVersion" && key != "kind");
        }
        let dropped = Type::named(strategy.map_or("DefaultEvictorArgs", args::type_name))
            .conform(&mut json)?;
        let lost_fields = !dropped.is_empty();
        notices.extend(dropped);
        let Some(strategy) = strategy else {
            return EvictorArgs::parse(&json).map(Configured::Evictor);
        };
        let parsed = Args::parse(strategy, &json, notices);
        match parsed.and_then(|args| Ok(Plugin { strategy, scope: Scope::parse(&json)?, args })) {
            // A misspelt or newer field may stand for the one that is missing.
            Err(error) if lost_fields => {
                notices.push(Invalid {
                    message: format!("{}, so {name} is left out", error.message),
                    ..error
                });
                Ok(Configured::Ignored)
            }
            plugin => plugin.map(Configured::Plugin),
        }
    })
}

fn unknown_plugin(name: &str) -> Invalid {
    Invalid::new(match nearest(name, Strategy::all().map(Strategy::name).chain([EVICTOR])) {
        Some(near) if near != name => {
            format!("unknown plugin \"{name}\" is ignored; did you mean \"{near}\"?")
        }
        _ => format!("the plugin \"{name}\" is not modelled here and is ignored"),
    })
}

/// Runs a reader, and moves its error and its notices below `place`.
fn within<T>(
    place: &Segment,
    notices: &mut Vec<Invalid>,
    read: impl FnOnce(&mut Vec<Invalid>) -> Parsed<T>,
) -> Parsed<T> {
    let mut inner = Vec::new();
    let value = read(&mut inner).map_err(|error| error.under(place.clone()));
    notices.extend(inner.into_iter().map(|notice| notice.under(place.clone())));
    value
}

fn each<T>(
    json: &Json,
    key: &str,
    notices: &mut Vec<Invalid>,
    mut read: impl FnMut(&Json, &mut Vec<Invalid>) -> Parsed<T>,
) -> Parsed<Vec<T>> {
    within(&Segment::Key(key.into()), notices, |notices| {
        let items = json[key].items().iter().enumerate();
        items
            .map(|(index, item)| {
                within(&Segment::Index(index), notices, |notices| read(item, notices))
            })
            .collect()
    })
}

fn empty_policy() -> Json {
    obj! {"apiVersion" => Kind::DeschedulerPolicy.api_version(), "kind" => Kind::DeschedulerPolicy.name()}
}

fn profile_json(name: &str, evictor: Json, plugins: Vec<(Strategy, Json)>) -> Json {
    let mut profile =
        obj! {"name" => name, "pluginConfig" => vec![obj! {"name" => EVICTOR, "args" => evictor}]};
    for (strategy, args) in plugins {
        enable(&mut profile, strategy, args);
    }
    profile
}

fn enable(profile: &mut Json, strategy: Strategy, args: Json) {
    let configs = profile["pluginConfig"].items_mut();
    if !configs.iter().any(|entry| entry["name"].text() == strategy.name()) {
        configs.push(obj! {"name" => strategy.name(), "args" => args});
    }
    profile["plugins"][strategy.extension_point()]["enabled"]
        .items_mut()
        .push(strategy.name().into());
}

/// A strategy that is switched off keeps its args, for when it is switched on again.
pub(super) fn switched(policy: Json, strategy: Strategy, on: bool) -> Json {
    let mut policy = if policy.is_null() { empty_policy() } else { policy };
    policy.set("metadata", obj! {"name" => policy.at("metadata.name")});
    let path = format!("plugins.{}.enabled", strategy.extension_point());
    let profiles = policy["profiles"].items_mut();
    let is_on = profiles.iter().any(|profile| profile.at(&path).lists(strategy.name()));
    if on && !is_on {
        if profiles.is_empty() {
            profiles.push(obj! {"name" => "default"});
        }
        let has_args = |profile: &Json| {
            profile["pluginConfig"]
                .items()
                .iter()
                .any(|entry| entry["name"].text() == strategy.name())
        };
        let home = profiles.iter().position(has_args).unwrap_or(0);
        enable(&mut profiles[home], strategy, strategy.starter_args());
    }
    for profile in
        profiles.iter_mut().filter(|profile| !on && profile.at(&path).lists(strategy.name()))
    {
        profile.at_mut(&path).items_mut().retain(|name| name.text() != strategy.name());
    }
    policy
}
