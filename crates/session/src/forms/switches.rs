//! A policy's lists of enabled and disabled plugins, as one switch for each plugin.
//!
//! `unfold` gives each profile a `switches` map, with an entry for each plugin that is on. `fold`
//! takes it away again and rewrites the lists for the entries that changed.

use podyard_engine::World;
use podyard_engine::descheduler::Strategy;
use podyard_engine::scheduler::{Plugin, Profile};
use podyard_model::pod::DEFAULT_SCHEDULER;
use podyard_model::{Json, Kind, obj};

use super::path;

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

/// The sections of the forms' layout that follow the engine's tables.
pub fn layout(section: &str) -> Option<String> {
    let plugin = |plugin: Plugin| {
        let (name, usual) = (plugin.name(), plugin.default_weight());
        let weight = format!("  weight | integer | Score weight | {usual}\n");
        let weight = if plugin.extends("score") { &weight } else { "" };
        format!("{name} | switch | {name} | | {}\n{weight}", plugin.summary())
    };
    let strategy = |strategy: Strategy| {
        format!("{0} | switch | {0} | | {1}\n   | use | {0}\n", strategy.name(), strategy.summary())
    };
    let old_strategy = |strategy: Strategy| {
        format!("{0}.enabled | toggle | {0} | | {1}\n", strategy.name(), strategy.summary())
    };
    match section {
        "$plugins" => Some(plugins().map(plugin).collect()),
        "$strategies" => Some(Strategy::all().map(strategy).collect()),
        "$oldStrategies" => Some(Strategy::all().map(old_strategy).collect()),
        _ => None,
    }
}

fn plugin_switches(profile: &Profile) -> Json {
    let entry = |plugin: Plugin| {
        let weight = plugin.extends("score").then(|| weight(profile, plugin));
        (plugin.name().into(), obj! {"weight" => weight})
    };
    Json::map(plugins().filter(|plugin| is_on(profile, *plugin)).map(entry).collect())
}

fn strategy_switches(profile: &Json) -> Json {
    let enabled = |strategy: &Strategy| {
        profile["plugins"][strategy.extension_point()]["enabled"].lists(strategy.name())
    };
    let entry = |strategy: Strategy| {
        let mut args = obj! {};
        args.extend(path::get(profile, &format!("pluginConfig.@{}.args", strategy.name())));
        (strategy.name().into(), args)
    };
    Json::map(Strategy::all().filter(enabled).map(entry).collect())
}

/// What a new profile's switches start from.
pub fn of_new_profile() -> Json {
    obj! {"switches" => plugin_switches(&Profile::default())}
}

pub fn unfold(kind: Kind, json: &mut Json, world: &World) {
    let is_scheduler = match kind {
        Kind::KubeSchedulerConfiguration => true,
        Kind::DeschedulerPolicy if !json.has("strategies") => false,
        _ => return,
    };
    if json["profiles"].is_empty() {
        let name =
            if is_scheduler { ("schedulerName", DEFAULT_SCHEDULER) } else { ("name", "default") };
        json.set("profiles", vec![obj! {name.0 => name.1}]);
    }
    let is_in_force = world.cluster().objects(kind).next().is_some();
    for (index, profile) in json.each_mut("profiles").iter_mut().enumerate() {
        let switches = match world.scheduler_config().profiles.get(index) {
            _ if !is_scheduler => strategy_switches(profile),
            Some(in_force) if is_in_force => plugin_switches(in_force),
            _ => plugin_switches(&Profile::default()),
        };
        profile.set("before", &switches);
        profile.set("switches", switches);
    }
}

pub fn fold(kind: Kind, json: &mut Json) {
    for profile in json.each_mut("profiles") {
        let (mut before, after) = (profile.remove("before"), profile.remove("switches"));
        if kind == Kind::DeschedulerPolicy {
            let changed = |strategy: &Strategy| before[strategy.name()] != after[strategy.name()];
            for strategy in Strategy::all().filter(changed) {
                set_strategy(profile, strategy, &after[strategy.name()]);
            }
        } else {
            if before.is_null() {
                before = plugin_switches(&Profile::default());
            }
            for plugin in plugins().filter(|plugin| before[plugin.name()] != after[plugin.name()]) {
                set_plugin(&mut profile["plugins"], plugin, &after[plugin.name()]);
            }
            if profile["plugins"].is_empty() {
                profile.remove("plugins");
            }
        }
    }
}

/// Rewrites a list, which goes if nothing is left in it.
fn change_list(json: &mut Json, at: &str, change: impl FnOnce(&mut Vec<Json>)) {
    let mut items = path::get(json, at).items().to_vec();
    change(&mut items);
    path::set(json, at, if items.is_empty() { Json::Null } else { items.into() });
}

fn set_strategy(profile: &mut Json, strategy: Strategy, args: &Json) {
    let name = strategy.name();
    change_list(profile, &format!("plugins.{}.enabled", strategy.extension_point()), |enabled| {
        enabled.retain(|listed| listed.text() != name);
        enabled.extend((!args.is_null()).then(|| name.into()));
    });
    let config = if args.is_null() {
        Json::Null
    } else {
        obj! {"name" => name, "args" => args}
    };
    path::set(profile, &format!("pluginConfig.@{name}"), config);
}

fn set_plugin(lists: &mut Json, plugin: Plugin, switch: &Json) {
    let name = plugin.name();
    let add = |lists: &mut Json, at: &str, weight: Option<i64>| {
        change_list(lists, at, |list| list.push(obj! {"name" => name, "weight" => weight}));
    };
    let mut cleared = Vec::new();
    for (point, set) in lists.clone().entries() {
        path::set(lists, &format!("{point}.enabled.@{name}"), Json::Null);
        path::set(lists, &format!("{point}.disabled.@{name}"), Json::Null);
        if !path::get(set, "disabled.@*").is_null() {
            cleared.push(point.clone());
        }
    }
    if switch.is_null() {
        return add(lists, "multiPoint.disabled", None);
    }
    let weight = switch["weight"].int().unwrap_or(plugin.default_weight());
    let scores = plugin.extends("score") && weight != 0;
    if weight != plugin.default_weight() || cleared.iter().any(|point| point == "multiPoint") {
        add(lists, "multiPoint.enabled", scores.then_some(weight));
    }
    if plugin.extends("score") && !scores {
        add(lists, "score.disabled", None);
    }
    for point in
        cleared.iter().filter(|point| plugin.extends(point) && (scores || *point != "score"))
    {
        add(lists, &format!("{point}.enabled"), (point == "score").then_some(weight));
    }
}
