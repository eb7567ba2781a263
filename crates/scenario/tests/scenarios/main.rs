mod admission;
mod autoscalers;
mod dumps;
mod expectations;
mod jobs;
mod links;
mod loading;
mod manifests;
mod node_tables;
mod pastes;
mod playing;
mod private;
mod releases;
mod reports;
mod sharing;
mod sharing_faults;
mod unmodelled;

use manifests::*;
use podyard_scenario::{Example, Halt, Player, Scenario, work_budget};
use serde_json::Value;

const DUMP: &str = include_str!("../../../../tests/reference/dumps/shop.dump.yaml");

fn finish(scenario: &Scenario, variant: Option<&str>) -> Player {
    let mut player = Player::new(scenario, variant).unwrap();
    assert_eq!(player.finish(work_budget(scenario)), Halt::Reached);
    player
}

fn play(text: &str) -> Player {
    finish(&Scenario::parse(text).unwrap(), None)
}

fn example(name: &str) -> Scenario {
    Example::named(name).unwrap().load().unwrap()
}

fn report_text(player: &Player) -> String {
    let mut bytes = Vec::new();
    player.write_report(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn report(player: &Player) -> Value {
    serde_json::from_str(&report_text(player)).unwrap()
}

/// The error that loading gives.
fn refusal(text: &str) -> String {
    let loaded = Scenario::parse(text).and_then(|scenario| Player::new(&scenario, None));
    loaded.err().expect("it loads").to_string()
}

#[track_caller]
fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}
