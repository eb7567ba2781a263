//! What must hold in any cluster under any commands. A failure prints its seed and its steps.

mod autoscalers;
mod described;
mod generate;
mod large;
mod plain;
mod sharing;

use std::collections::BTreeSet;

use fastrand::Rng;
use podyard_engine::{DaemonCounts, Evictor, Phase, World};
use podyard_kubectl::{Shell, Status};
use podyard_model::{Kind, Millis, SortedMap};
use podyard_scenario::{Halt, Player, Scenario, Step};

const SEEDS: u64 = 40;

/// Plays a random story live, and shows `check` the world before and after each short stretch.
fn play(seed: u64, mut check: impl FnMut(&World, &World)) -> (Scenario, Player) {
    let mut rng = Rng::with_seed(seed);
    let scenario = generate::scenario(&mut rng, 2..7);
    let mut player = Player::new(&scenario, None).unwrap();
    println!("seed {seed}");
    for _ in 0..12 {
        let command = generate::command(&mut rng, player.world());
        println!("  at {} ms: {command}", player.now());
        if seed % 2 == 1 {
            player.leave_commands_running();
        }
        player.push_step(Step::new(command)).unwrap();
        for stretch in [0, 200, rng.i64(1..1500), rng.i64(1..15_000)] {
            let (before, until): (World, Millis) = (player.world().clone(), player.now() + stretch);
            // Small and uneven budgets cut the run in many places.
            while player.advance(until, rng.u64(50..5000)) == Halt::OutOfBudget {}
            check(&before, player.world());
        }
    }
    (scenario, player)
}

fn for_all_worlds(mut check: impl FnMut(&World)) {
    (0..SEEDS).for_each(|seed| _ = play(seed, |_, world| check(world)));
}

#[test]
fn running_pods_fit_their_node_and_share_no_host_port() {
    let mut rejections = 0;
    for_all_worlds(|world| {
        rejections += world.storms().len();
        for node in world.cluster().nodes() {
            let running =
                || plain::pods_on(world.cluster(), node).filter(|pod| pod.phase == Phase::Running);
            assert!(
                plain::requested(running())
                    .iter()
                    .all(|(name, amount)| amount <= node.spec.allocatable.get(name))
            );
            assert!(running().filter(|pod| !pod.spec().host_ports.is_empty()).count() <= 1);
        }
    });
    assert!(rejections > 0, "no kubelet ever had to refuse a pod");
}

#[test]
fn no_eviction_passes_a_budget() {
    let mut spent = 0;
    for_all_worlds(|world| {
        let mut world = world.clone();
        let healthy = |world: &World, app: &str| {
            world
                .cluster()
                .pods()
                .filter(|pod| {
                    pod.labels().get("app").is_some_and(|own| own == app)
                        && pod.is_ready()
                        && pod.is_active()
                })
                .count() as i64
        };
        let budgets = world.cluster().objects(Kind::PodDisruptionBudget);
        let floors: Vec<_> = budgets
            .map(|it| {
                (
                    it.id.key.name.clone(),
                    it.json.at("spec.minAvailable").int().unwrap(),
                    healthy(&world, it.name()),
                )
            })
            .collect();
        for pod in world.cluster().pods().map(|pod| pod.id).collect::<Vec<_>>() {
            _ = world.evict(pod, Evictor::Drain, None);
        }
        for (app, least, before) in floors {
            assert_eq!(healthy(&world, &app), least.min(before), "{app}");
            spent += usize::from(before > least);
        }
    });
    assert!(spent > 0, "no budget ever allowed an eviction");
}

#[test]
fn drains_and_the_descheduler_stop_at_a_budget() {
    let mut evicted = 0;
    for seed in 0..SEEDS {
        play(seed, |before, after| {
            let fresh =
                after.logs().evictions.iter().rev().take(
                    (after.logs().evictions.total() - before.logs().evictions.total()) as usize,
                );
            // Only a stretch of no time shows the state that the evictions were judged by.
            let asked = fresh.filter(|it| {
                before.now() == after.now()
                    && matches!(it.by, Evictor::Drain | Evictor::Descheduler(_))
            });
            for pod in asked.filter_map(|eviction| before.cluster().pod_named(&eviction.pod)) {
                assert_eq!(before.eviction_refusal(pod), None, "{}", pod.key);
                evicted += before.cluster().budgets_of(pod).count();
            }
        });
    }
    assert!(evicted > 0, "no pod with a budget was ever evicted");
}

#[test]
fn daemon_set_counters_equal_a_recount() {
    let mut misscheduled = 0;
    for_all_worlds(|world| {
        for id in world.list(Kind::DaemonSet, None) {
            let (counts, lacking) = plain::recount_daemons(world.cluster(), &id);
            assert_eq!(
                DaemonCounts { available: 0, updated: 0, ..world.daemon_counts(&id) },
                counts,
                "{id}"
            );
            misscheduled += counts.misscheduled;
            let is_at_rest = world.next_due().is_none_or(|due| due > world.now() + 100);
            assert!(lacking == 0 || !is_at_rest, "{id} overlooks a node");
        }
    });
    assert!(misscheduled > 0, "no daemon was ever misscheduled");
}

#[test]
fn indexes_and_caches_equal_the_plain_computation() {
    let mut verdicts = 0;
    for_all_worlds(|world| {
        plain::check_indexes(world.cluster());
        verdicts += plain::check_verdicts(world);
    });
    assert!(verdicts > 1000, "only {verdicts} verdicts were compared");
}

#[test]
fn every_pending_pod_is_retried_within_the_flush_period() {
    let mut waiting = 0;
    for seed in 0..SEEDS {
        let mut world = play(seed, |_, _| {}).1.world().clone();
        world.advance(world.now() + 340_000, u64::MAX);
        let attempted_since = |id| {
            world
                .cluster()
                .pod(id)
                .and_then(|pod| pod.unplaced.as_ref())
                .is_none_or(|last| last.at > world.now() - 340_000)
        };
        assert!(world.cluster().unscheduled_pods().all(|pod| attempted_since(pod.id)));
        waiting += world.cluster().census().unscheduled;
    }
    assert!(waiting > 0, "no pod ever stayed pending");
}

#[test]
fn a_replay_equals_the_live_run() {
    let report = |player: &Player| {
        let mut bytes = Vec::new();
        player.write_report(&mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    };
    for seed in 0..SEEDS / 2 {
        let (mut scenario, live) = play(seed, |_, _| {});
        scenario.set_script(None, live.script().clone());
        let mut replay = Player::new(&scenario, None).unwrap();
        assert_eq!(replay.advance(live.now(), u64::MAX), Halt::Reached);
        assert!(report(&replay) == report(&live), "seed {seed}");
    }
}

/// A sorted table renders each pod in full, and a plain one only what its columns read.
#[test]
fn a_table_of_pods_has_the_same_rows_when_it_is_sorted() {
    let table = |world: &World, more: &str| {
        let line = format!("kubectl get pods -o wide --show-labels {more}");
        match Shell::new(SortedMap::new()).start(&mut world.clone(), &line, "") {
            Status::Done(output) => BTreeSet::from_iter(output.stdout.lines().map(String::from)),
            _ => panic!("{line} waits"),
        }
    };
    let mut running = 0;
    for seed in 0..SEEDS / 4 {
        play(seed, |_, world| {
            let plain = table(world, "");
            running += plain.iter().filter(|row| row.contains("Running")).count();
            assert_eq!(plain, table(world, "--sort-by=.metadata.name"));
        });
    }
    assert!(running > 0, "no pod ever ran");
}
