use crate::*;

#[test]
fn each_claim_can_hold_and_can_fail() {
    let cluster = node("a", "zone: east", "")
        + &node("b", "zone: west", "")
        + &node("c", "zone: north", "taints: [{key: k, effect: NoSchedule}]")
        + &workload("Deployment", "web", 2, "3", "")
        + &pod("huge", "9", "");
    let claims = [
        (
            "pods: {workload: deploy/web, ready: true}, count: 2",
            "pods: {workload: deploy/web}, count: '>2'",
        ),
        (
            "pods: {selector: app=web, node: a}",
            "pods: {selector: app=web, nodeSelector: zone=north}",
        ),
        (
            "pods: {phase: Pending, message: Insufficient cpu}",
            "pods: {message: Insufficient memory}",
        ),
        ("pods: {namespace: default}, count: 2..3", "pods: {namespace: other}"),
        ("pods: {}, per: zone, count: '<=1'", "pods: {}, per: zone, count: 1"),
        ("pods: {}, distinct: zone, count: 2", "pods: {}, per: no-such-label, count: 0"),
        (
            "evictions: {by: drain, node: a, workload: deployment/web}, count: 1",
            "evictions: {by: descheduler}",
        ),
        ("finding: unschedulable, subject: default/huge", "finding: any, count: 0"),
        (
            "object: node/c, field: 'spec.taints[0].key', equals: k",
            "object: node/c, field: spec.taints, count: 2",
        ),
        (
            "object: node/c, field: 'metadata.labels[kubernetes.io/hostname]', equals: c",
            "object: node/d",
        ),
        (
            "object: deploy/web, field: status.unavailableReplicas, equals: 0",
            "object: deploy/web, field: status.replicas, equals: 0",
        ),
        ("exitCode: 0", "exitCode: 1"),
        ("output: uncordoned", "output: drained"),
    ];
    let list: String =
        claims.iter().map(|(holding, failing)| format!("{{{holding}}}, {{{failing}}}, ")).collect();
    let player = play(
        &(story(&format!("steps: [kubectl drain a, kubectl uncordon a], expect: [{list}]"))
            + &cluster),
    );
    assert_eq!(player.checks().len(), 2 * claims.len());
    for (index, check) in player.checks().iter().enumerate() {
        assert_eq!(check.holds, index % 2 == 0, "{check:?}");
    }
    assert_has(
        &player.transcript(),
        &[
            "13 of 26 expectations held",
            "FAILED at the end: expected at least 3 pods of deploy/web; found 2.",
        ],
    );
}

#[test]
fn a_steps_expectation_is_checked_when_its_wait_has_passed() {
    let step = |wait| {
        format!(
            "{{run: kubectl run p{wait} --image=app, wait: {wait}, expect: [{{pods: {{workload: pod/p{wait}, ready: true}}}}]}}"
        )
    };
    let player = play(&(story(&format!("steps: [{}, {}]", step(0), step(2))) + &nodes(1)));
    assert_eq!(
        player.checks().iter().map(|check| (check.step, check.holds)).collect::<Vec<_>>(),
        [(Some(0), false), (Some(1), true)]
    );
}
