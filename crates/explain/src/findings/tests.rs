//! What holds for every kind of finding.

use std::collections::BTreeSet;

use podyard_scenario::{EXAMPLES, Player, Scenario};

use super::{FindingKind, Severity, findings};
use crate::testing::*;

#[test]
fn every_kind_is_raised_with_causes_whose_objects_exist() {
    let mut seen = BTreeSet::new();
    for example in EXAMPLES {
        let player = play_example(example.name);
        for finding in findings(player.world()) {
            let causes = finding.causes(player.world());
            assert!(causes.iter().any(|cause| !cause.objects.is_empty()), "{finding:?}");
            let has_moment = causes.iter().any(|cause| cause.at.is_some());
            assert!(has_moment || finding.kind == FindingKind::DaemonSetGap, "{finding:?}");
            for id in causes.iter().flat_map(|cause| &cause.objects) {
                assert!(player.world().exists(id), "{causes:?}");
            }
            assert!(finding.since <= player.now());
            seen.insert(finding.kind);
        }
    }
    // The gallery would be crowded with these. Their own tests go through `causes_of`.
    let mut others = FindingKind::ALL.to_vec();
    others.retain(|kind| !seen.contains(kind) && kind.rule().severity != Severity::Remark);
    let expected = [
        FindingKind::ClusterDisagrees,
        FindingKind::NodeLoop,
        FindingKind::PodOnLostNode,
        FindingKind::EndedByKubelet,
        FindingKind::WorkloadShort,
        FindingKind::AutoscalerAtLimit,
        FindingKind::AutoscalerBlind,
        FindingKind::DeschedulerIdle,
    ];
    assert_eq!(others, expected, "each other kind needs an example");
}

#[test]
fn only_its_kinds_name_matches_a_remark() {
    let expect = "expect: [{finding: any, count: 0}, {finding: scheduling-gated, count: 1}]";
    let player =
        play(&(story(expect) + &nodes(1) + &pod("a", "1", "schedulingGates: [{name: g}]")));
    let text = player.transcript();
    assert_has(&text, &["2 of 2 expectations held", "Remarks", "  scheduling-gated: "]);
    assert!(!text.contains("No findings"), "{text}");
    let mut report = Vec::new();
    player.write_report(&mut report).unwrap();
    assert_has(&String::from_utf8(report).unwrap(), &[r#""level":"remark""#]);
}

#[test]
fn the_first_screen_and_a_real_healthy_dump_have_no_remarks() {
    let dump = include_str!("../../../../tests/reference/dumps/shop.dump.yaml");
    for player in [play_example("welcome"), play(dump)] {
        assert_eq!(remarks(&player), [""; 0]);
    }
}

#[test]
fn every_fixable_example_has_fixes_that_work() {
    for example in EXAMPLES {
        let player = play_example(example.name);
        if findings(player.world()).first().is_some_and(|finding| finding.kind.has_fixes()) {
            assert!(!fix_titles(&player).is_empty(), "{}", example.name);
        }
    }
}

#[test]
fn a_healthy_cluster_raises_none_at_any_moment() {
    let steps = "steps: [kubectl set image deployment/web main=app:2, \
        kubectl rollout restart ds/agent, kubectl drain node-1 --ignore-daemonsets, \
        kubectl delete node node-1]";
    let agent = workload("DaemonSet", "agent", 0, "100m", "").replace("replicas: 0,", "");
    let text = story(steps) + &nodes(3) + &workload("Deployment", "web", 4, "500m", "") + &agent;
    let mut player = Player::new(&Scenario::parse(&text).unwrap(), None).unwrap();
    while !player.has_ended() {
        player.advance(player.now() + 100, u64::MAX);
        assert_eq!(findings(player.world()), [], "at {}", player.now());
    }
    assert!(player.played().iter().all(|step| step.output.exit_code == 0));
}
