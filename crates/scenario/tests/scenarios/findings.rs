use std::collections::BTreeSet;

use podyard_scenario::{EXAMPLES, FindingKind, Player, Step, findings};

use crate::*;

fn kinds(player: &Player) -> Vec<&'static str> {
    findings(player.world()).iter().map(|finding| finding.kind.name()).collect()
}

#[test]
fn every_kind_is_raised_with_causes_whose_objects_exist() {
    let mut seen = BTreeSet::new();
    for example in EXAMPLES {
        let player = finish(&example.load().unwrap(), None);
        for finding in findings(player.world()) {
            let causes = finding.causes(player.world());
            assert!(causes.iter().any(|cause| !cause.objects.is_empty()), "{finding:?}");
            assert!(
                causes.iter().any(|cause| cause.at.is_some())
                    || finding.kind == FindingKind::DaemonSetGap,
                "{finding:?}"
            );
            assert!(
                causes.iter().flat_map(|cause| &cause.objects).all(|id| player.world().exists(id)),
                "{causes:?}"
            );
            assert!(finding.since <= player.now());
            seen.insert(finding.kind);
        }
    }
    assert_eq!(seen, FindingKind::ALL.into());
}

#[test]
fn a_chain_ends_at_the_root() {
    let roots = [
        ("host-port-retry-storm", "its Policy lacks PodFitsPorts"),
        ("node-name-storm", "sets nodeName"),
        ("cordoned-node-gets-pods", "scheduler-misses-cordons"),
        ("daemonset-desired-count", "daemonset-counts-excluded-nodes"),
        ("descheduler-node-affinity", "as they were when it started"),
        ("quota-stalls-rollout", "ResourceQuota"),
        ("rollout-anti-affinity-deadlock", "anti-affinity"),
        ("init-container-keeps-its-cpu", "init container"),
    ];
    for (name, root) in roots {
        let player = finish(&example(name), None);
        assert_has(
            &findings(player.world())[0].causes(player.world()).last().unwrap().text,
            &[root],
        );
    }
}

#[test]
fn a_healthy_cluster_raises_none_at_any_moment() {
    let steps = "steps: [kubectl set image deployment/web main=app:2, kubectl rollout restart ds/agent, kubectl drain node-1 --ignore-daemonsets, kubectl delete node node-1]";
    let agent = workload("DaemonSet", "agent", 0, "100m", "").replace("replicas: 0,", "");
    let scenario = Scenario::parse(
        &(story(steps) + &nodes(3) + &workload("Deployment", "web", 4, "500m", "") + &agent),
    )
    .unwrap();
    let mut player = Player::new(&scenario, None).unwrap();
    while !player.has_ended() {
        player.advance(player.now() + 100, u64::MAX);
        assert_eq!(findings(player.world()), [], "at {}", player.now());
    }
    assert!(player.played().iter().all(|step| step.output.exit_code == 0));
}

#[test]
fn a_pod_that_preempts_is_not_unschedulable() {
    let slow = pod("low", "3", "")
        .replace("name: low", "name: low, annotations: {podyard/stops-after: 20s}");
    let steps = r#"steps: [kubectl create priorityclass high --value=9, {run: kubectl apply -f -, stdin: "POD"}]"#;
    let player = play(
        &(story(&steps.replace("POD", pod("vip", "3", "priorityClassName: high")[4..].trim()))
            + &nodes(1)
            + &slow),
    );
    assert_eq!((player.world().cluster().census().unscheduled, kinds(&player)), (1, vec![]));
}

#[test]
fn troubles_that_have_passed_raise_none() {
    let cures = [
        ("host-port-retry-storm", "kubectl scale rc router --replicas=2"),
        ("single-replica-blocks-drain", "kubectl uncordon node-1"),
        ("quota-stalls-rollout", "kubectl rollout undo deployment/web"),
        ("rollout-anti-affinity-deadlock", "kubectl rollout undo deployment/web"),
        ("cordoned-node-gets-pods", "kubectl uncordon node-1"),
        ("large-pod-eviction-loop", "kubectl delete deschedulerpolicy cluster"),
    ];
    for (name, cure) in cures {
        let mut player = finish(&example(name), None);
        assert_ne!(kinds(&player), [""; 0], "{name}");
        player.push_step(Step { wait: Some(61_000), ..Step::new(cure) }).unwrap();
        player.finish(u64::MAX);
        assert_eq!(kinds(&player), [""; 0], "{name}");
    }
}

#[test]
fn a_protected_pods_eviction_stands_for_good() {
    let mut player = finish(&example("descheduler-ownerless-pod"), None);
    for _ in 0..150 {
        player.push_step(Step::new("deschedule")).unwrap();
        player.finish(u64::MAX);
    }
    assert!(kinds(&player).contains(&"protected-pod-evicted"));
}

#[test]
fn a_pod_with_a_node_name_passes_a_cordon() {
    let player =
        play(&(node("closed", "", "unschedulable: true") + &pod("web", "1", "nodeName: closed")));
    assert_has(&player.transcript(), &["pod-on-cordoned-node", "came with its nodeName set"]);
}

#[test]
fn a_violation_that_was_mended_since_the_round_does_not_stand() {
    let policy = "---\n{apiVersion: descheduler/v1alpha2, kind: DeschedulerPolicy, profiles: \
        [{name: p, pluginConfig: [{name: RemovePodsViolatingNodeTaints}], \
        plugins: {deschedule: {enabled: [RemovePodsViolatingNodeTaints]}}}]}\n";
    for (last, expected) in
        [("sleep 1", vec!["violation-not-evicted"]), ("kubectl taint node --all a-", vec![])]
    {
        let steps = format!(
            "deschedulerInterval: 0, steps: ['kubectl taint node --all a:NoSchedule', deschedule, {last}]"
        );
        let text = story(&steps) + &nodes(2) + &pod("bare", "1", "") + policy;
        assert_eq!(kinds(&play(&text)), expected);
    }
}
