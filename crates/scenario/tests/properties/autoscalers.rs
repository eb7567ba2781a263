//! The same random clusters and commands, with a node autoscaler.

use std::sync::Arc;

use fastrand::Rng;
use podyard_engine::World;
use podyard_engine::autoscalers::{Bounds, Growth, Prospect};
use podyard_model::amount_of;
use podyard_model::clock::MINUTE;
use podyard_scenario::{Halt, Player, Scenario, Source, Step};

use crate::generate;

const SEEDS: u64 = 30;
const GROUPS: &str = "
{apiVersion: podyard/v1, kind: NodeGroup, metadata: {name: a}, spec: {max: 4, bootTime: 20s,
  template: {metadata: {labels: {disk: ssd, topology.kubernetes.io/zone: a}}}}}
---
{apiVersion: podyard/v1, kind: NodeGroup, metadata: {name: b}, spec: {max: 3, bootTime: 5s,
  template: {metadata: {labels: {disk: hdd, topology.kubernetes.io/zone: b}}}}}";
const POOL: &str = "
{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {limits: {cpu: 16},
  template: {metadata: {labels: {disk: ssd}}}}}";

fn played(seed: u64, mut check: impl FnMut(&World)) -> (Scenario, Player) {
    let mut rng = Rng::with_seed(seed);
    let mut scenario = generate::scenario(&mut rng, 1..3);
    // An hour of a retry storm would take most of the test's time.
    Arc::make_mut(&mut scenario.objects)
        .retain(|it| !it.json.at("spec.template.spec").has("nodeName"));
    let autoscaler = if seed.is_multiple_of(2) { GROUPS } else { POOL };
    scenario.include(vec![Source::new("", autoscaler)]).unwrap();
    let mut player = Player::new(&scenario, None).unwrap();
    println!("seed {seed}");
    for pause in [5_000, 40_000, 3 * MINUTE, 12 * MINUTE, 40 * MINUTE] {
        let command = generate::command(&mut rng, player.world());
        println!("  at {} ms: {command}", player.now());
        player.push_step(Step::new(command)).unwrap();
        let until = player.now() + pause;
        while player.advance(until, rng.u64(500..50_000)) == Halt::OutOfBudget {}
        check(player.world());
    }
    (scenario, player)
}

#[test]
fn no_fleet_passes_its_bounds_and_a_replay_has_the_same_nodes() {
    let mut removals = 0;
    for seed in 0..SEEDS {
        let (scenario, player) = played(seed, |world| {
            for fleet in world.fleets() {
                match &fleet.bounds {
                    Bounds::Nodes { max, .. } => assert!(fleet.size() <= *max, "{fleet:?}"),
                    // A replacement is launched before the nodes that it replaces go.
                    Bounds::Limits { limits, used } => {
                        assert!(used.cpu <= 2 * amount_of("cpu", limits.get("cpu").unwrap()));
                    }
                }
            }
        });
        let mut replay = Player::new(&scenario, None).unwrap();
        replay.set_script(player.script_so_far());
        replay.advance(player.now(), u64::MAX);
        let turns = |it: &Player| format!("{:?}", it.world().turns().iter().collect::<Vec<_>>());
        assert_eq!(turns(&replay), turns(&player));
        removals += player.world().turns().iter().filter(|turn| turn.removal.is_some()).count();
    }
    assert!(removals > 0, "no node ever went");
}

/// An autoscaler sleeps while nothing changes, and must not sleep through such a pod.
#[test]
fn no_pod_waits_long_for_a_node_that_could_be_added() {
    let mut waiting = 0;
    for seed in 0..SEEDS {
        let (_, player) = played(seed, |_| {});
        let world = player.world();
        let is_old = |since| since + 5 * MINUTE < world.now();
        let is_quiet = world.turns().last().is_none_or(|turn| is_old(turn.at));
        for pod in world.cluster().unscheduled_pods().filter(|pod| is_quiet && is_old(pod.created))
        {
            if let Some(Prospect::Weighed(growths)) = world.prospect(pod) {
                waiting += 1;
                let would = growths.iter().find(|(_, growth)| matches!(growth, Growth::Would));
                assert!(would.is_none(), "{} waits, and {would:?}", pod.key);
            }
        }
    }
    assert!(waiting > 0, "no pod ever waited");
}
