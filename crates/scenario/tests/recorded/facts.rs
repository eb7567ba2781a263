//! Reduces a report to the facts that a recording holds, as `tests/recorder/facts.py` does.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::{Map, Value, json};

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("")
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items: Vec<T> = items.collect();
    items.sort();
    items
}

fn counted<'a>(names: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}

pub fn of_decision(report: &Value) -> Value {
    let decision =
        items(&report["decisions"]).find(|decision| decision["pod"] == "default/probe").unwrap();
    let passed = decision["nodes"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, node)| node["rejectedBy"].is_null());
    let scores: BTreeMap<&str, BTreeMap<&String, i64>> = passed
        .map(|(name, node)| {
            let scores = node["scores"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(plugin, score)| (plugin, score.as_i64().unwrap()));
            (name.as_str(), scores.filter(|(_, score)| *score != 0).collect())
        })
        .collect();
    let total = |scores: &BTreeMap<&String, i64>| scores.values().sum::<i64>();
    assert_eq!(
        scores.get(text(&decision["node"])).map(total),
        scores.values().map(total).max(),
        "{decision}"
    );
    json!({
        "feasible": sorted(scores.keys()),
        "scores": if scores.len() > 1 { json!(scores) } else { json!({}) },
        "message": decision["message"],
        "nominatedNode": decision["nominatedNode"],
        "victims": sorted(items(&decision["victims"]).map(text)),
    })
}

pub fn of_evictions(report: &Value) -> Value {
    let evictions =
        || items(&report["evictions"]).filter(|eviction| eviction["by"] == "descheduler");
    json!({
        "evicted": sorted(evictions().map(|eviction| text(&eviction["pod"]))),
        "evictedFrom": counted(evictions().map(|eviction| text(&eviction["node"]))),
        "evictedCount": evictions().count(),
    })
}

fn status_fields(kind: &str) -> &'static [&'static str] {
    match kind {
        "DaemonSet" => &[
            "desiredNumberScheduled",
            "currentNumberScheduled",
            "numberReady",
            "updatedNumberScheduled",
            "numberMisscheduled",
        ],
        "Deployment" => &["replicas", "updatedReplicas", "readyReplicas", "unavailableReplicas"],
        "StatefulSet" | "ReplicationController" => &["replicas", "readyReplicas"],
        "Job" => &["active", "failed"],
        "PodDisruptionBudget" => &["currentHealthy", "desiredHealthy", "disruptionsAllowed"],
        _ => &[],
    }
}

/// Without what differs between any two runs: generated names, uids, and so padding and order.
pub fn masked_lines(text: &str) -> Vec<String> {
    static UID: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}").unwrap());
    static GENERATED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"-[bcdfghjklmnpqrstvwxz2456789]{5,10}\b").unwrap());
    let text = UID.replace_all(text, "*");
    let text = GENERATED.replace_all(&text, "-*");
    let lines = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    sorted(lines.filter(|line| !line.is_empty()))
}

fn of_steps(steps: &Value) -> Value {
    let failed = items(steps).enumerate().filter(|(_, step)| step["exitCode"] != 0);
    let mut facts = json!({"failedSteps": sorted(failed.map(|(index, _)| index))});
    for (index, step) in items(steps).enumerate() {
        let errors = BTreeSet::from_iter(masked_lines(text(&step["stderr"])));
        facts[format!("errors {index}")] = json!(errors);
        facts[format!("output {index}")] = json!(masked_lines(text(&step["stdout"])));
    }
    facts
}

fn dips(workloads: &Value) -> Value {
    let mut dips = json!({});
    for it in items(workloads).filter(|it| it["lowest"].as_i64() < it["before"].as_i64()) {
        let (_, app) = text(&it["name"]).split_once('/').unwrap();
        dips[app] = json!({"before": it["before"], "lowest": it["lowest"], "after": it["after"]});
    }
    dips
}

pub fn of_story(report: &Value) -> Value {
    let mut facts = of_steps(&report["steps"]);
    facts["evictedCount"] = of_evictions(report)["evictedCount"].clone();
    facts["dips"] = dips(&report["workloads"]);
    let mut apps: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
    for object in items(&report["objects"]) {
        let (kind, name) = (text(&object["kind"]), text(&object["metadata"]["name"]));
        if kind == "Pod" && object["metadata"]["deletionTimestamp"].is_null() {
            apps.entry(text(&object["metadata"]["labels"]["app"])).or_default().push(object);
        } else if kind == "Node" {
            let taints = items(&object["spec"]["taints"])
                .map(|taint| format!("{}:{}", text(&taint["key"]), text(&taint["effect"])));
            facts[format!("taints {name}")] = json!(sorted(taints));
        } else {
            let counters = status_fields(kind).iter().map(|field| {
                (field.to_string(), object["status"][field].as_i64().unwrap_or(0).into())
            });
            facts[format!("status {kind}/{name}")] = counters.collect::<Map<_, _>>().into();
        }
    }
    facts["apps"] = json!(sorted(apps.keys()));
    for (app, pods) in &apps {
        let in_phase =
            |phase: &'static str| pods.iter().filter(move |pod| pod["status"]["phase"] == phase);
        let placement = counted(in_phase("Running").map(|pod| text(&pod["spec"]["nodeName"])));
        let conditions = in_phase("Pending").flat_map(|pod| items(&pod["status"]["conditions"]));
        let unscheduled = conditions.filter(|condition| {
            condition["type"] == "PodScheduled" && condition["status"] == "False"
        });
        for (fact, value) in [
            ("placement", json!(placement)),
            ("spread", json!(sorted(placement.values()))),
            (
                "images",
                json!(sorted(
                    in_phase("Running").map(|pod| text(&pod["spec"]["containers"][0]["image"]))
                )),
            ),
            ("pending", json!(in_phase("Pending").count())),
            ("storm", json!(in_phase("Failed").count() >= 20)),
            (
                "rejections",
                json!(
                    in_phase("Failed")
                        .map(|pod| text(&pod["status"]["reason"]))
                        .collect::<BTreeSet<_>>()
                ),
            ),
            (
                "why",
                json!(
                    unscheduled
                        .map(|condition| text(&condition["message"]))
                        .collect::<BTreeSet<_>>()
                ),
            ),
        ] {
            facts[format!("{fact} {app}")] = value;
        }
    }
    facts
}
