//! A policy's lists of enabled and disabled plugins, as one switch for each plugin.
//!
//! `unfold` gives each profile a `switches` map, with an entry for each plugin that is on. `fold`
//! takes it away again and rewrites the lists for the entries that changed.

use podyard_engine::World;
use podyard_engine::descheduler::Strategy;
use podyard_engine::scheduler::{Plugin, Profile};
use podyard_model::Feature;
use podyard_model::pod::DEFAULT_SCHEDULER;
use podyard_model::{Json, Kind, obj};
use podyard_view::Command;

use super::path::Path;
use super::sheet::Sheet;
use super::{commands, openshift, packing, quirk_command};
use crate::Refusal;

/// The plugins that make a difference here when they are off.
pub fn plugins() -> impl Iterator<Item = Plugin> {
    use Plugin::*;
    Plugin::defaults().filter(|plugin| {
        !matches!(plugin, PrioritySort | NodeName | DynamicResources | DefaultBinder)
    })
}

pub fn is_on(profile: &Profile, plugin: Plugin) -> bool {
    (plugin == Plugin::SchedulingGates && profile.honors_gates)
        || profile.filters.contains(&plugin)
        || profile.post_filters.contains(&plugin)
        || weight(profile, plugin) > 0
}

pub fn weight(profile: &Profile, plugin: Plugin) -> i64 {
    profile.scores.iter().find(|(scorer, _)| *scorer == plugin).map_or(0, |(_, weight)| *weight)
}

/// Where an unfolded profile has the switch of a plugin or a strategy.
pub fn switch_of(name: &str) -> Path {
    Path::from("switches").key(name)
}

fn config_of(name: &str) -> Path {
    Path::from("pluginConfig").named(name)
}

/// Where a profile has the arguments of a plugin or a strategy.
pub fn arguments_of(name: &str) -> Path {
    config_of(name).key("args")
}

/// The commands that switch a quirk, a strategy, a predicate, or the first profile's packing or
/// one of its plugins.
pub fn flip(name: &str, on: bool, world: &World) -> Result<Vec<Command>, Refusal> {
    if let Ok(quirk) = Feature::quirk_named(name) {
        return Ok(vec![quirk_command(quirk, on)]);
    }
    if let Some(strategy) = Strategy::named(name) {
        return Ok(vec![commands::apply(&world.descheduler().policy_with(strategy, on))]);
    }
    let if_on = |entry: Json| if on { entry } else { Json::Null };
    if name == packing::NAME {
        let mut sheet = Sheet::policy(Kind::KubeSchedulerConfiguration, world);
        if let Some(profile) = sheet.json.each_mut("profiles").first_mut() {
            packing::set(profile, on);
        }
        return sheet.commands(world);
    }
    if Plugin::named(name).is_some() {
        let mut sheet = Sheet::policy(Kind::KubeSchedulerConfiguration, world);
        let switch = Path::from("profiles").first().join(&switch_of(name));
        switch.set(&mut sheet.json, if_on(obj! {}));
        return sheet.commands(world);
    }
    let mut sheet = Sheet::policy(Kind::Policy, world);
    Path::from("predicates").named(name).set(&mut sheet.json, if_on(obj! {"name" => name}));
    // An absent list would mean the defaults.
    sheet.json.set_default("predicates", Vec::<Json>::new());
    sheet.commands(world)
}

fn plugin_switches(profile: &Profile) -> Json {
    let mut switches = obj! {};
    for plugin in plugins().filter(|plugin| is_on(profile, *plugin)) {
        let weight = plugin.extends("score").then(|| weight(profile, plugin));
        switches[plugin.name()] = obj! {"weight" => weight};
    }
    switches
}

fn strategy_switches(profile: &Json) -> Json {
    let mut switches = obj! {};
    for strategy in Strategy::all() {
        if profile["plugins"][strategy.extension_point()]["enabled"].lists(strategy.name()) {
            let mut args = obj! {};
            args.extend(arguments_of(strategy.name()).get(profile));
            switches[strategy.name()] = args;
        }
    }
    switches
}

/// What a new profile's switches start from.
pub fn of_new_profile() -> Json {
    obj! {"switches" => plugin_switches(&Profile::default())}
}

pub fn unfold(kind: Kind, json: &mut Json, world: &World) {
    if kind == Kind::KubeSchedulerConfiguration {
        unfold_plugins(json, world);
    } else if kind == Kind::DeschedulerPolicy && !json.has("strategies") {
        unfold_strategies(json);
    }
}

fn unfold_plugins(json: &mut Json, world: &World) {
    if json["profiles"].is_empty() {
        json.set("profiles", vec![obj! {"schedulerName" => DEFAULT_SCHEDULER}]);
    }
    let is_in_force = world.cluster().objects(Kind::KubeSchedulerConfiguration).next().is_some();
    for (index, profile) in json.each_mut("profiles").iter_mut().enumerate() {
        let switches = match world.scheduler_config().profiles.get(index) {
            Some(in_force) if is_in_force => plugin_switches(in_force),
            _ => plugin_switches(&Profile::default()),
        };
        add_switches(profile, switches);
        if openshift::profile_in_force(world).is_some() {
            take_over(profile, &world.scheduler_config().profiles[0]);
        }
    }
}

/// A new configuration overrides OpenShift's profile, so it starts as that profile is.
fn take_over(profile: &mut Json, in_force: &Profile) {
    profile.set("switches", plugin_switches(in_force));
    if in_force.prefers_full_nodes() {
        packing::scoring_type().set(profile, "MostAllocated".into());
    }
}

fn unfold_strategies(json: &mut Json) {
    if json["profiles"].is_empty() {
        json.set("profiles", vec![obj! {"name" => "default"}]);
    }
    for profile in json.each_mut("profiles") {
        let switches = strategy_switches(profile);
        add_switches(profile, switches);
    }
}

/// The copy under `before` tells `fold` which of them have changed.
fn add_switches(profile: &mut Json, switches: Json) {
    profile.set("before", &switches);
    profile.set("switches", switches);
}

pub fn fold(kind: Kind, json: &mut Json) {
    for profile in json.each_mut("profiles") {
        let before = profile.remove("before");
        let after = profile.remove("switches");
        if kind == Kind::DeschedulerPolicy {
            fold_strategies(profile, &before, &after);
        } else if before.is_null() {
            fold_plugins(profile, &plugin_switches(&Profile::default()), &after);
        } else {
            fold_plugins(profile, &before, &after);
        }
    }
}

fn fold_strategies(profile: &mut Json, before: &Json, after: &Json) {
    for strategy in Strategy::all() {
        if before[strategy.name()] != after[strategy.name()] {
            set_strategy(profile, strategy, &after[strategy.name()]);
        }
    }
}

fn fold_plugins(profile: &mut Json, before: &Json, after: &Json) {
    for plugin in plugins() {
        if before[plugin.name()] != after[plugin.name()] {
            set_plugin(&mut profile["plugins"], plugin, &after[plugin.name()]);
        }
    }
    if profile["plugins"].is_empty() {
        profile.remove("plugins");
    }
}

/// With null for `args` it is off.
fn set_strategy(profile: &mut Json, strategy: Strategy, args: &Json) {
    let name = strategy.name();
    let list = Path::from("plugins").key(strategy.extension_point()).key("enabled");
    let mut enabled = list.get(profile).items().to_vec();
    enabled.retain(|listed| listed.text() != name);
    if args.is_null() {
        config_of(name).set(profile, Json::Null);
    } else {
        enabled.push(name.into());
        config_of(name).set(profile, obj! {"name" => name, "args" => args});
    }
    list.set(profile, if enabled.is_empty() { Json::Null } else { enabled.into() });
}

/// With null for `switch` it is off.
fn set_plugin(lists: &mut Json, plugin: Plugin, switch: &Json) {
    // The extension points at which `*` has disabled every plugin.
    let mut cleared = Vec::new();
    for (point, set) in lists.clone().entries() {
        for list in ["enabled", "disabled"] {
            Path::default().key(point).key(list).named(plugin.name()).set(lists, Json::Null);
        }
        if !Path::from("disabled").named("*").get(set).is_null() {
            cleared.push(point.clone());
        }
    }
    let mut add = |list: &str, weight: Option<i64>| {
        lists.at_mut(list).items_mut().push(obj! {"name" => plugin.name(), "weight" => weight});
    };
    if switch.is_null() {
        add("multiPoint.disabled", None);
        return;
    }
    let weight = switch["weight"].int().unwrap_or(plugin.default_weight());
    let scores = plugin.extends("score") && weight != 0;
    if weight != plugin.default_weight() || cleared.iter().any(|point| point == "multiPoint") {
        add("multiPoint.enabled", scores.then_some(weight));
    }
    if plugin.extends("score") && !scores {
        add("score.disabled", None);
    }
    for point in cleared.iter().filter(|point| plugin.extends(point)) {
        if point != "score" {
            add(&format!("{point}.enabled"), None);
        } else if scores {
            add("score.enabled", Some(weight));
        }
    }
}
