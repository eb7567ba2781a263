//! The three autoscalers. The facts are those of their files in `tests/recorder`.

use std::collections::{BTreeMap, BTreeSet};

use podyard_engine::{Event, Node, Pod, World};
use podyard_model::autoscaling::{CAPACITY_TYPE, NODE_POOL};
use podyard_model::{INSTANCE_TYPE, Kind, ZONE};
use podyard_scenario::Player;
use regex_lite::Regex;
use serde_json::{Value, json};

use crate::facts::masked_lines;
use crate::{BASE, cases, play};

/// Two real runs can agree by luck on what the scheduler's ties decide. So a case's facts must
/// all be those of one of this many seeds.
const SEEDS: u64 = 12;

fn check(suite: &str, least: usize, seeds: u64, observe: fn(&Player, &Value) -> Value) {
    let cases = cases(suite);
    let mut differences = Vec::new();
    let mut by_other_seeds = 0;
    for case in &cases {
        let expected = case["expect"].as_object().unwrap();
        assert!(!expected.is_empty(), "{} expects nothing", case["name"]);
        let differences_with = |seed| {
            let seen = observe(&play(&case["objects"], BASE, seed), &case["objects"]);
            let different = expected.iter().filter(|(fact, real)| seen[fact] != **real);
            different
                .map(|(fact, real)| {
                    format!("{} {fact}: real {real}, podyard {}", case["name"], seen[fact])
                })
                .collect::<Vec<_>>()
        };
        match (0..seeds).position(|seed| differences_with(seed).is_empty()) {
            Some(seed) => by_other_seeds += usize::from(seed > 0),
            None => differences.extend(differences_with(0)),
        }
    }
    println!(
        "{suite}: {} cases, of which {by_other_seeds} agree only with a later seed",
        cases.len()
    );
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(cases.len() >= least, "{suite} has {} cases", cases.len());
}

#[test]
fn the_pod_autoscaler_agrees_sync_by_sync() {
    check("pod-autoscaler", 15, 1, of_pod_autoscaler);
}

#[test]
fn the_cluster_autoscaler_agrees() {
    check("cluster-autoscaler", 100, SEEDS, of_cluster_autoscaler);
}

#[test]
fn karpenter_agrees() {
    check("karpenter", 100, SEEDS, of_karpenter);
}

/// The recorder reads those of nodes and of the default namespace.
fn events<'a>(
    world: &'a World,
    source: &'a str,
    reason: &'a str,
) -> impl Iterator<Item = &'a Event> {
    let is_read = |event: &&Event| matches!(event.subject.key.namespace.as_str(), "" | "default");
    let read = world.logs().events.iter().filter(is_read);
    read.filter(move |event| event.source == source && event.reason == reason)
}

fn of_pod_autoscaler(player: &Player, _: &Value) -> Value {
    let times =
        Regex::new(r"(?m)\b(\d+m)?\d+s\b|\b\d+m$|CreationTimestamp:.*|(?s:\nEvents:.*)").unwrap();
    let world = player.world();
    let mut facts = json!({});
    for (index, step) in player.played().iter().enumerate() {
        let is_own = player.script().steps[index].run.starts_with("load");
        let printed =
            if is_own { String::new() } else { step.output.stdout.clone() + &step.output.stderr };
        facts[format!("output {index}")] = json!(masked_lines(&times.replace_all(&printed, "")));
    }
    for object in world.cluster().objects(Kind::HorizontalPodAutoscaler) {
        let name = object.name();
        let status = &world.get(&object.id).unwrap()["status"];
        let own = || world.logs().events.iter().filter(|event| event.subject == object.id);
        let rescales = own()
            .filter(|it| !it.is_warning)
            .map(|it| json!([(it.at - object.created) / 15_000, it.message]));
        let warnings = own()
            .filter(|it| it.is_warning)
            .flat_map(|it| masked_lines(&format!("{}: {}", it.reason, it.message)));
        let conditions = status["conditions"].items().iter().map(|condition| {
            ["type", "status", "reason", "message"].map(|field| condition[field].text()).join(" ")
                + "\n"
        });
        facts[format!("rescales {name}")] = rescales.collect();
        facts[format!("warnings {name}")] = json!(warnings.collect::<BTreeSet<_>>());
        facts[format!("conditions {name}")] = json!(masked_lines(&conditions.collect::<String>()));
        facts[format!("replicas {name}")] =
            json!([status["currentReplicas"].int().unwrap_or(0), status["desiredReplicas"].int()]);
    }
    facts
}

fn app(pod: &Pod) -> String {
    pod.labels().get("app").unwrap().to_string()
}

fn label(node: &Node, key: &str) -> Option<String> {
    node.spec.labels.get(key).map(|value| value.to_string())
}

fn counts(names: impl Iterator<Item = String>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    counts
}

fn given_nodes(objects: &Value) -> Vec<&str> {
    let nodes = objects.as_array().unwrap().iter().filter(|object| object["kind"] == "Node");
    nodes.map(|node| node["metadata"]["name"].as_str().unwrap()).collect()
}

fn common_facts(world: &World, objects: &Value) -> Value {
    let kept = given_nodes(objects).into_iter().filter_map(|name| {
        let taints = &world.cluster().node_named(name)?.spec.taints;
        Some((name, taints.iter().map(|taint| taint.key.as_str()).collect::<BTreeSet<_>>()))
    });
    let pending = counts(world.cluster().unscheduled_pods().map(|pod| app(pod)));
    json!({"kept": kept.collect::<BTreeMap<_, _>>(), "pending": pending})
}

/// For each app with a Pending pod, the latest event of this kind about such a pod.
fn last_words(world: &World, source: &str, reason: &str) -> BTreeMap<String, String> {
    let words = events(world, source, reason).filter_map(|event| {
        let pod = world.cluster().pod_named(&event.subject.key).filter(|pod| pod.node.is_none())?;
        Some((app(pod), event.message.clone()))
    });
    words.collect()
}

fn of_cluster_autoscaler(player: &Player, objects: &Value) -> Value {
    const SOURCE: &str = "cluster-autoscaler";
    let world = player.world();
    let triggers: Vec<&String> =
        events(world, SOURCE, "TriggeredScaleUp").map(|event| &event.message).collect();
    let next_reason = Regex::new(r", (\d)").unwrap();
    let refusals =
        last_words(world, SOURCE, "NotTriggerScaleUp").into_iter().map(|(app, message)| {
            let reasons = next_reason.replace_all(message.split_once(": ").unwrap().1, "\n$1");
            (app, reasons.lines().map(String::from).collect::<BTreeSet<_>>())
        });
    let removals = events(world, SOURCE, "ScaleDown")
        .map(|event| format!("{}: {}", event.subject.kind, event.message));
    let mut facts = common_facts(world, objects);
    facts["nodes"] = json!(counts(world.cluster().nodes().filter_map(|node| label(node, "pool"))));
    facts["firstScaleUp"] = json!(triggers.first().as_slice());
    facts["scaleUps"] = json!(triggers.iter().collect::<BTreeSet<_>>());
    facts["refused"] = json!(refusals.collect::<BTreeMap<_, _>>());
    facts["scaleDownEvents"] = json!(removals.collect::<BTreeSet<_>>());
    facts
}

fn described<'a>(nodes: impl Iterator<Item = &'a Node>) -> Vec<String> {
    let describe = |node| {
        Some(
            [label(node, NODE_POOL)?, label(node, INSTANCE_TYPE)?, label(node, CAPACITY_TYPE)?]
                .join(" "),
        )
    };
    let mut all: Vec<String> = nodes.filter_map(describe).collect();
    all.sort();
    all
}

fn zones_of_apps(world: &World) -> Value {
    let cluster = world.cluster();
    let mut zones: BTreeMap<(String, &str), Vec<String>> = BTreeMap::new();
    for pod in cluster.pods() {
        if let Some((zonal, node)) = pod.labels().get("zonal").zip(pod.node) {
            zones.entry((app(pod), zonal)).or_default().extend(label(cluster.node(node), ZONE));
        }
    }
    let facts = zones.into_iter().map(|((app, zonal), zones)| {
        let counts = counts(zones.into_iter());
        let mut sizes: Vec<&usize> = counts.values().collect();
        sizes.sort();
        (
            app,
            if zonal == "pinned" { json!(counts.keys().collect::<Vec<_>>()) } else { json!(sizes) },
        )
    });
    Value::Object(facts.collect())
}

fn of_karpenter(player: &Player, objects: &Value) -> Value {
    const SOURCE: &str = "karpenter";
    let world = player.world();
    let cluster = world.cluster();
    let starts_empty = given_nodes(objects) == ["control"];
    let first = if starts_empty { world.turns().iter().next().map(|turn| turn.at) } else { None };
    let first_batch = world.turns().iter().filter(|turn| Some(turn.at) == first);
    let blocked =
        events(world, SOURCE, "DisruptionBlocked").filter(|event| world.exists(&event.subject));
    let blocked = blocked
        .map(|event| (event.subject.key.name.as_str(), masked_lines(&event.message).concat()));
    let mut facts = common_facts(world, objects);
    facts["nodes"] = json!(described(cluster.nodes()));
    facts["firstBatch"] =
        json!(described(first_batch.filter_map(|turn| cluster.node_named(&turn.node))));
    facts["zones"] = zones_of_apps(world);
    facts["refused"] = json!(last_words(world, SOURCE, "FailedScheduling"));
    facts["blocked"] = json!(blocked.collect::<BTreeMap<_, _>>());
    facts["disrupted"] = json!(
        events(world, SOURCE, "DisruptionTerminating")
            .map(|it| &it.message)
            .collect::<BTreeSet<_>>()
    );
    facts
}
