//! Podyard against recordings of the real components. `docs/recording.md` says how they are made.

mod autoscalers;
mod facts;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use podyard_model::{Version, VersionReading};
use podyard_scenario::{Halt, Player, Scenario, work_budget};
use serde_json::{Value, json};

/// The release on which the cases were first recorded. The others keep what differs from it.
const BASE: &str = "1.34";

fn play(objects: &Value, release: &str, seed: u64) -> Player {
    let text = json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string();
    let mut scenario = Scenario::parse(&text).unwrap();
    scenario.seed = seed;
    scenario.choose_release(VersionReading::parse(release).unwrap());
    let mut player = Player::new(&scenario, None).unwrap();
    assert_eq!(player.finish(work_budget(&scenario)), Halt::Reached);
    player
}

fn report(objects: &Value, release: &str, seed: u64) -> Value {
    let player = play(objects, release, seed);
    let mut bytes = Vec::new();
    player.write_report(&mut bytes).unwrap();
    let mut report: Value = serde_json::from_slice(&bytes).unwrap();
    // A report is of the redacted scenario, and a recording holds what the user saw.
    for (index, step) in player.played().iter().enumerate() {
        report["steps"][index]["stdout"] = step.output.stdout.as_str().into();
        report["steps"][index]["stderr"] = step.output.stderr.as_str().into();
    }
    report
}

fn reference() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/reference")
}

fn lines_of(suite: &str, file: &Path) -> Vec<Value> {
    let prefix = format!("{{\"name\":\"{suite}/");
    let text = fs::read_to_string(file).unwrap();
    let lines = text.lines().filter(|line| line.starts_with(&prefix));
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn cases(suite: &str) -> Vec<Value> {
    let files = fs::read_dir(reference().join("cases")).unwrap();
    files.flat_map(|file| lines_of(suite, &file.unwrap().path())).collect()
}

/// Those that were recorded again on a release, with what they expect there.
fn cases_on(release: &str, suite: &str) -> Vec<Value> {
    let name = |case: &Value| case["name"].as_str().unwrap().to_owned();
    let base: BTreeMap<String, Value> =
        cases(suite).into_iter().map(|it| (name(&it), it)).collect();
    let again = lines_of(suite, &reference().join(format!("releases/{release}.jsonl")));
    let updated = |line: &Value| {
        let mut case = base[&name(line)].clone();
        let expected = case["expect"].as_object_mut().unwrap();
        expected.extend(line["differs"].as_object().unwrap().clone());
        expected.retain(|_, fact| !fact.is_null());
        case
    };
    again.iter().map(updated).collect()
}

fn differences(cases: &[Value], release: &str, seeds: u64, observe: Observe) -> Vec<String> {
    assert!(!cases.is_empty(), "nothing is recorded on {release}");
    let mut differences = Vec::new();
    for case in cases {
        let name = &case["name"];
        let expected = case["expect"].as_object().unwrap();
        assert!(!expected.is_empty(), "{name} expects nothing");
        for seed in 0..seeds {
            let seen = observe(&report(&case["objects"], release, seed));
            let different = expected.iter().filter(|(fact, real)| seen[fact] != **real);
            differences.extend(different.map(|(fact, real)| {
                format!("{release} {name} seed {seed}, {fact}: real {real}, podyard {}", seen[fact])
            }));
        }
    }
    differences
}

type Observe = fn(&Value) -> Value;

fn check(suite: &str, seeds: u64, observe: Observe) {
    let differences = differences(&cases(suite), BASE, seeds, observe);
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

fn check_other_releases(suite: &str, seeds: u64, observe: Observe) {
    let others = Version::all().map(|version| version.to_string()).filter(|name| name != BASE);
    let of_release = |name: String| differences(&cases_on(&name, suite), &name, seeds, observe);
    let differences: Vec<String> = others.flat_map(of_release).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn decisions_agree_on_every_other_release() {
    check_other_releases("decisions", 1, facts::of_decision);
}

#[test]
fn stories_agree_on_every_other_release() {
    check_other_releases("stories", 2, facts::of_story);
}

#[test]
fn decisions_agree_with_kube_scheduler() {
    check("decisions", 1, facts::of_decision);
}

#[test]
fn evictions_agree_with_the_descheduler() {
    check("evictions", 5, facts::of_evictions);
}

#[test]
fn stories_end_as_on_a_real_control_plane() {
    check("stories", 5, facts::of_story);
}
