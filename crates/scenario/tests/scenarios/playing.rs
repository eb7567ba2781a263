use podyard_scenario::{EXAMPLES, Halt, Player, Scenario, Step};

use crate::*;

fn times(player: &Player) -> Vec<(i64, Option<i64>, i32)> {
    player.played().iter().map(|step| (step.started, step.ended, step.output.exit_code)).collect()
}

#[test]
fn steps_run_at_their_moments_and_a_failure_does_not_stop_the_story() {
    let player = play(&story(
        "wait: 2, initialWait: 0.5, steps: [kubectl get pod nope, {run: sleep 10, wait: 1m}, {run: sleep 10, interruptAfter: 3}]",
    ));
    assert_eq!(
        times(&player),
        [(500, Some(500), 1), (2500, Some(12_500), 0), (72_500, Some(75_500), 130)]
    );
    assert_eq!(player.now(), 77_500);
}

#[test]
fn a_variant_replaces_steps_quirks_and_objects() {
    let variants = "variants: [{name: plain}, {name: other, steps: [], quirks: [], objects: [{kind: Node, metadata: {name: node-1}, spec: {unschedulable: true}}]}]";
    let scenario = Scenario::parse(
        &(story(&format!("quirks: [kubelet-legacy-reasons], steps: [sleep 1], {variants}"))
            + &nodes(1)
            + &pod("web", "1", "")),
    )
    .unwrap();
    let facts = |player: Player| {
        (
            player.played().len(),
            player.world().quirks().iter().count(),
            player.world().cluster().census().running,
        )
    };
    assert_eq!(facts(finish(&scenario, None)), (1, 1, 1));
    assert_eq!(facts(finish(&scenario, Some("other"))), (0, 0, 0));
}

#[test]
fn the_outcome_does_not_depend_on_how_a_run_is_cut() {
    for example in EXAMPLES {
        let scenario = example.load().unwrap();
        let whole = finish(&scenario, None);
        let mut cut = Player::new(&scenario, None).unwrap();
        while !cut.has_ended() {
            cut.advance((cut.now() + 333).min(whole.now()), 97);
            cut = cut.clone();
        }
        assert_eq!(report_text(&cut), report_text(&whole), "{}", example.name);
    }
}

#[test]
fn edits_replay_at_the_moments_when_they_were_made() {
    let edits = [
        (1_234, "kubectl scale deployment web --replicas=3"),
        (1_234, "kubectl cordon node-2"),
        (9_001, "kubectl drain node-1"),
        (21_777, "kubectl uncordon node-2"),
        (500_000, "kubectl get pods -o wide"),
    ];
    let mut scenario = example("single-replica-blocks-drain");
    let mut live = Player::new(&scenario, None).unwrap();
    for (at, run) in edits {
        live.advance(at, u64::MAX);
        live.push_step(Step::new(run)).unwrap();
        live.advance(at, u64::MAX);
    }
    live.finish(u64::MAX);
    assert_eq!(
        live.played().iter().map(|step| step.started).collect::<Vec<_>>(),
        edits.map(|(at, _)| at)
    );
    assert_eq!(live.played()[2].output.exit_code, 130);
    scenario.set_script(None, live.script().clone());
    assert_eq!(report_text(&play(&scenario.to_text())), report_text(&live));
}

#[test]
fn a_player_can_wait_before_a_step() {
    let mut player =
        Player::new(&Scenario::parse(&story("steps: [sleep 1, sleep 2]")).unwrap(), None).unwrap();
    assert_eq!(player.advance_before(1, 60_000, u64::MAX), Halt::Reached);
    assert_eq!((player.now(), player.played().len()), (11_000, 1));
}

#[test]
fn a_run_stops_at_its_budget_and_at_seven_days() {
    let storm = Scenario { wait: Some(3_600_000), ..example("host-port-retry-storm") };
    let mut player = Player::new(&storm, None).unwrap();
    assert_eq!(player.finish(100_000), Halt::OutOfBudget);
    assert_eq!(report(&player)["finished"], false);
    let mut player =
        Player::new(&Scenario::parse(&story("steps: [sleep 400000, sleep 400000]")).unwrap(), None)
            .unwrap();
    assert_eq!((player.finish(u64::MAX), player.now()), (Halt::OutOfTime, 604_800_000));
}

#[test]
fn the_budget_lies_between_a_storms_day_and_its_week() {
    let storm = example("host-port-retry-storm");
    let mut player = Player::new(&storm, None).unwrap();
    // By then terminated pods are being collected, and every hour costs the same.
    player.advance(3_000_000, u64::MAX);
    let before = player.world().work();
    player.advance(3_600_000, u64::MAX);
    let hours = work_budget(&storm) / ((player.world().work() - before) * 6);
    assert!((25..48).contains(&hours), "{hours}");
}

#[test]
fn only_pods_with_room_raise_the_budget() {
    let budget = |node_count, replicas| {
        work_budget(
            &Scenario::parse(
                &(nodes(node_count) + &workload("Deployment", "web", replicas, "1m", "")),
            )
            .unwrap(),
        )
    };
    assert_eq!(budget(2, 300_000), budget(2, 220));
    assert!(budget(1000, 100_000) > 3 * budget(1000, 1));
}

#[test]
fn an_edit_in_a_story_says_that_it_changed_nothing() {
    let player = play(&(story("steps: [kubectl edit node node-1]") + &nodes(1)));
    assert_has(&player.played()[0].output.stderr, &["no changes made", "kubectl patch"]);
}

#[test]
fn one_sleep_past_the_limit_ends_the_story_there() {
    let scenario = Scenario::parse(&story("steps: [sleep 1e99]")).unwrap();
    assert_eq!(Player::new(&scenario, None).unwrap().finish(u64::MAX), Halt::OutOfTime);
}
