//! KubeSchedulerConfiguration.

use podyard_model::clock::seconds;
use podyard_model::{Invalid, Json, Parsed, Segment, nearest};

use super::{Config, Plugin, Profile};

const POINTS: [&str; 13] = [
    "multiPoint",
    "preEnqueue",
    "queueSort",
    "preFilter",
    "filter",
    "postFilter",
    "preScore",
    "score",
    "reserve",
    "permit",
    "preBind",
    "bind",
    "postBind",
];
/// Before v1beta3, these three weighed 1.
const REWEIGHTED: [Plugin; 3] =
    [Plugin::TaintToleration, Plugin::NodeAffinity, Plugin::InterPodAffinity];

type Weighted = Vec<(Plugin, i64)>;

pub(super) fn parse(json: &Json, notices: &mut Vec<Invalid>) -> Parsed<Config> {
    let version = json["apiVersion"].text().rsplit('/').next().unwrap_or("");
    let has_old_weights = matches!(version, "v1alpha1" | "v1alpha2" | "v1beta1" | "v1beta2");
    if has_old_weights {
        let what = "this version's defaults apply: TaintToleration, NodeAffinity and InterPodAffinity weigh 1";
        notices.push(Invalid::new(what).within("apiVersion"));
    } else if !matches!(version, "v1" | "v1beta3") {
        return json.invalid(
            "apiVersion",
            "must be kubescheduler.config.k8s.io/v1 or an older version of it",
        );
    }
    let old_fields =
        ["algorithmSource", "schedulerName", "disablePreemption", "hardPodAffinitySymmetricWeight"];
    let unread = old_fields.into_iter().filter(|field| json.has(field));
    notices.extend(
        unread
            .map(|field| Invalid::new("this field from before profiles is ignored").within(field)),
    );
    let percentage = json.int_between("percentageOfNodesToScore", 0, 100)?.unwrap_or(0);
    let listed =
        if json["profiles"].is_empty() { &[Json::Null][..] } else { json["profiles"].items() };
    let mut profiles: Vec<Profile> = Vec::new();
    for (index, item) in listed.iter().enumerate() {
        let here = |remark: Invalid| remark.under(Segment::Index(index)).within("profiles");
        let mut remarks = Vec::new();
        let profile = profile(item, percentage, has_old_weights, &mut remarks).map_err(here)?;
        if profiles.iter().any(|earlier| earlier.name == profile.name) {
            return Err(here(
                Invalid::new(format!("Duplicate value: \"{}\"", profile.name))
                    .within("schedulerName"),
            ));
        }
        notices.extend(remarks.into_iter().map(here));
        profiles.push(profile);
    }
    let initial = json.int_between("podInitialBackoffSeconds", 1, i64::MAX)?.unwrap_or(1);
    let max = json.int_between("podMaxBackoffSeconds", initial, i64::MAX)?.unwrap_or(10);
    Ok(Config {
        profiles,
        initial_backoff: seconds(initial),
        max_backoff: seconds(max),
        is_legacy: false,
    })
}

fn profile(
    json: &Json,
    percentage: i64,
    has_old_weights: bool,
    notices: &mut Vec<Invalid>,
) -> Parsed<Profile> {
    let plugins = &json["plugins"];
    for point in POINTS {
        check_names(plugins, point, notices).map_err(|error| error.within("plugins"))?;
    }
    let mut everywhere = multi_point(&plugins["multiPoint"], has_old_weights);
    everywhere.dedup_by_key(|(plugin, _)| *plugin);
    let at = |point: &str| at_point(&plugins[point], point, &everywhere);
    let names = |point: &str| at(point).into_iter().map(|(plugin, _)| plugin).collect::<Vec<_>>();
    let mut profile = Profile {
        honors_gates: names("preEnqueue").contains(&Plugin::SchedulingGates),
        pre_filters: names("preFilter"),
        filters: names("filter"),
        post_filters: names("postFilter"),
        scores: at("score"),
        percentage: json.int_between("percentageOfNodesToScore", 0, 100)?.unwrap_or(percentage)
            as usize,
        ..Profile::default()
    };
    profile.name = json["schedulerName"].some_name().unwrap_or(profile.name);
    for (early, late) in [("preFilter", "filter"), ("preScore", "score")] {
        let unprepared = names(late)
            .into_iter()
            .filter(|plugin| plugin.extends(early) && !names(early).contains(plugin));
        notices.extend(unprepared.filter(|plugin| needs_preparation(*plugin, late)).map(|plugin| {
            let why = format!("{} runs at {late} without its {early}. A real scheduler would report an error for each pod; here it runs", plugin.name());
            Invalid::new(why).within(early).within("plugins")
        }));
    }
    for (index, item) in json["pluginConfig"].items().iter().enumerate() {
        let here = |remark: Invalid| remark.under(Segment::Index(index)).within("pluginConfig");
        let in_args = |remark: Invalid| here(remark.within("args"));
        match plugin_at(item, "") {
            Some(plugin) => notices.extend(
                profile.args.read(plugin, &item["args"]).map_err(in_args)?.into_iter().map(in_args),
            ),
            None => notices.push(here(not_modelled(item))),
        }
    }
    Ok(profile)
}

/// Whether the plugin fails without its earlier part, rather than doing that work itself.
fn needs_preparation(plugin: Plugin, point: &str) -> bool {
    match plugin {
        Plugin::PodTopologySpread | Plugin::InterPodAffinity | Plugin::TaintToleration => true,
        Plugin::NodeResourcesFit
        | Plugin::NodePorts
        | Plugin::VolumeBinding
        | Plugin::VolumeRestrictions => point == "filter",
        _ => false,
    }
}

fn plugin_at(item: &Json, point: &str) -> Option<Plugin> {
    match item["name"].text() {
        // Before 1.22, Fit's default score was a plugin of its own.
        "NodeResourcesLeastAllocated" if point == "score" => Some(Plugin::NodeResourcesFit),
        name => Plugin::named(name),
    }
}

fn not_modelled(item: &Json) -> Invalid {
    let name = item["name"].text();
    let hint = nearest(name, Plugin::defaults().map(Plugin::name))
        .map(|near| format!("; did you mean \"{near}\"?"));
    Invalid::new(format!(
        "the plugin \"{name}\" is not modelled and is left out{}",
        hint.unwrap_or_default()
    ))
    .within("name")
}

fn check_names(plugins: &Json, point: &str, notices: &mut Vec<Invalid>) -> Parsed<()> {
    for list in ["enabled", "disabled"] {
        for (index, item) in plugins[point][list].items().iter().enumerate() {
            let here =
                |remark: Invalid| remark.under(Segment::Index(index)).within(list).within(point);
            item.count("weight").map_err(here)?;
            match plugin_at(item, point) {
                None if item["name"].text() != "*" => {
                    notices.push(here(not_modelled(item)).within("plugins"))
                }
                Some(plugin)
                    if list == "enabled" && point != "multiPoint" && !plugin.extends(point) =>
                {
                    return item
                        .invalid("name", &format!("the plugin has no part at {point}"))
                        .map_err(here);
                }
                _ => {}
            }
        }
    }
    Ok(())
}

fn enabled(set: &Json, point: &str) -> Weighted {
    let weighted =
        |item: &Json| Some((plugin_at(item, point)?, item["weight"].int().unwrap_or(1).max(1)));
    set["enabled"].items().iter().filter_map(weighted).collect()
}

fn is_disabled(set: &Json, point: &str, plugin: Plugin) -> bool {
    set["disabled"]
        .items()
        .iter()
        .any(|item| item["name"].text() == "*" || plugin_at(item, point) == Some(plugin))
}

/// The defaults in their places, with any weight given for them, and then the other enabled ones.
fn multi_point(set: &Json, has_old_weights: bool) -> Weighted {
    let mut custom = enabled(set, "");
    let mut all = Weighted::new();
    for plugin in Plugin::defaults().filter(|plugin| !is_disabled(set, "", *plugin)) {
        let usual = if has_old_weights && REWEIGHTED.contains(&plugin) {
            1
        } else {
            plugin.default_weight()
        };
        let given = custom.iter().position(|(listed, _)| *listed == plugin);
        all.push(given.map_or((plugin, usual), |index| custom.remove(index)));
    }
    all.extend(custom);
    all
}

/// A point's own plugins that override multiPoint ones come first, and its other ones last.
fn at_point(set: &Json, point: &str, everywhere: &Weighted) -> Weighted {
    let lists = |list: &Weighted, plugin: Plugin| list.iter().any(|(listed, _)| *listed == plugin);
    let mut inherited = everywhere.clone();
    inherited.retain(|(plugin, _)| plugin.extends(point) && !is_disabled(set, point, *plugin));
    let own = enabled(set, point);
    let (overriding, extra): (Weighted, Weighted) =
        own.iter().partition(|(plugin, _)| lists(&inherited, *plugin));
    inherited.retain(|(plugin, _)| !lists(&own, *plugin));
    [overriding, inherited, extra].concat()
}
