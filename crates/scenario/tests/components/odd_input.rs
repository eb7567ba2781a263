//! Valid input that could make a controller loop, overflow or do quadratic work.

use podyard_model::Kind;
use podyard_scenario::{Player, Scenario};

use crate::{Lab, workload};

#[test]
fn a_revision_at_the_end_of_its_range_comes_to_rest() {
    let mut lab = Lab::new(1, &workload(Kind::Deployment, ["", "", ""]));
    lab.at(5.0)
        .run("kubectl annotate rs --all --overwrite deployment.kubernetes.io/revision=2147483647");
    lab.run("kubectl set image deployment/app main=app:2").at(1000.0);
    assert_eq!(lab.world().next_due(), None);
    assert_eq!(lab.images(), ["app:2"]);
}

#[test]
fn a_cron_job_that_is_held_up_does_not_count_its_missed_times_again() {
    let template = "{spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}";
    let spec = format!(
        "{{schedule: '@every 1s', concurrencyPolicy: Forbid, jobTemplate: {{spec: {{template: {template}}}}}}}"
    );
    let mut lab = Lab::new(
        1,
        &format!("{{apiVersion: batch/v1, kind: CronJob, metadata: {{name: app}}, spec: {spec}}}"),
    );
    let [first, second, third] =
        [100.0, 1100.0, 2100.0].map(|second| lab.at(second).world().work());
    assert_eq!(third - second, second - first);
}

#[test]
fn a_long_ring_of_owners_is_deleted_whole() {
    const LINKS: usize = 5000;
    let link = |number: usize| {
        let owner = format!(
            "{{apiVersion: v1, kind: ConfigMap, name: c{}, uid: u, controller: true}}",
            (number + 1) % LINKS
        );
        format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: c{number}, ownerReferences: [{owner}]}}}}\n---\n"
        )
    };
    let mut lab = Lab::new(1, &(0..LINKS).map(link).collect::<String>());
    assert_eq!(lab.at(0.0).world().list(Kind::ConfigMap, None).len(), LINKS);
    assert!(lab.run("kubectl delete configmap c0").world().list(Kind::ConfigMap, None).is_empty());
}

#[test]
fn workloads_that_could_never_settle_are_refused() {
    for (kind, spec, pod, complaint) in [
        (
            Kind::Job,
            "manualSelector: true, selector: {matchLabels: {other: x}}",
            "restartPolicy: Never",
            "does not match",
        ),
        (Kind::Job, "manualSelector: true", "restartPolicy: Never", "Required"),
        (Kind::Deployment, "", "activeDeadlineSeconds: 1", "in ReplicaSet is not Supported"),
        (Kind::Deployment, "minReadySeconds: 600", "", "must be greater than minReadySeconds"),
    ] {
        let scenario = Scenario::parse(&workload(kind, [spec, "", pod]));
        let problem = scenario.and_then(|scenario| Player::new(&scenario, None)).err().unwrap();
        assert!(problem.to_string().contains(complaint), "{problem}");
    }
}

#[test]
fn a_status_that_is_pasted_into_a_manifest_is_dropped() {
    let job = workload(Kind::Job, ["", "", "restartPolicy: Never"]);
    let done = job.replacen(
        '{',
        "{status: {succeeded: 1, conditions: [{type: Complete, status: 'True'}]}, ",
        1,
    );
    assert!(Lab::new(1, &done).at(5.0).pods().is_empty());
    assert_eq!(Lab::new(1, "").at(0.0).apply(&done).at(5.0).pods().len(), 1);
}

#[test]
fn a_large_set_does_not_rank_its_pods_at_every_step() {
    let mut lab = Lab::new(
        1,
        &workload(Kind::ReplicaSet, ["replicas: 1200", "", "schedulingGates: [{name: held}]"]),
    );
    lab.at(100.0).run("kubectl scale rs/app --replicas=1199").at(101.0);
    let before = lab.world().work();
    lab.run("kubectl scale rs/app --replicas=1198").at(102.0);
    assert_eq!(lab.pods().len(), 1198);
    assert!(lab.world().work() - before < 8 * 1198);
}
