//! `podyard check --release-to`.

use super::*;

const SIDECAR_WITH_PORT: &str = "initContainers: [{name: proxy, image: 'proxy:1', \
    restartPolicy: Always, ports: [{containerPort: 80, hostPort: 80}]}]";

#[test]
fn an_upgrade_that_strands_some_replicas_is_not_safe() {
    let web = workload("Deployment", "web", 3, "100m", SIDECAR_WITH_PORT);
    let cluster = nodes(2) + &web + &workload("Deployment", "api", 1, "0", "");
    let report = check_with("--release 1.33 --release-to 1.36", &cluster, "");
    let change = &report["changes"][0];
    assert_eq!((&report["safe"], &change["kind"]), (&json!(false), &json!("pending")));
    assert_has(
        change["summary"].as_str().unwrap(),
        &["default/web", "1 of its 3 new pods", "port 80"],
    );
    assert_has(change["message"].as_str().unwrap(), &["didn't have free ports"]);
    assert_has(&change["causes"].to_string(), &["New in 1.34", "host ports of sidecar"]);

    let back = check_with("--release 1.36 --release-to 1.33", &cluster, "");
    assert_eq!((&back["safe"], &back["changes"][0]["kind"]), (&json!(true), &json!("relieved")));
}

#[test]
fn an_upgrade_may_refuse_a_workload_that_has_no_pods_now() {
    let namespace = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: default, \
                     labels: {pod-security.kubernetes.io/enforce: baseline}}}\n";
    let probe = "initContainers: [{name: p, image: p, restartPolicy: Always, \
                 livenessProbe: {tcpSocket: {host: db, port: 80}}}]";
    let cluster = nodes(1) + namespace + &workload("Deployment", "idle", 0, "1", probe);
    let ran = podyard("check - --release 1.32 --release-to 1.34", &cluster);
    assert_eq!(ran.code, 1);
    assert_has(&ran.out, &["1 would be refused", "violates PodSecurity", "New in 1.34"]);
}

#[test]
fn a_new_score_moves_a_workload_and_a_new_way_with_ties_does_not() {
    let alike = nodes(5) + &workload("Deployment", "web", 2, "1", "");
    assert_eq!(check_with("--release 1.34 --release-to 1.35", &alike, "")["changes"], json!([]));

    let cached = "---\n{apiVersion: v1, kind: Node, metadata: {name: cached}, \
                  status: {allocatable: {cpu: 3}, images: [{names: ['model:1'], \
                  sizeBytes: 2000000000}]}}\n";
    let web =
        workload("Deployment", "web", 1, "1", "initContainers: [{name: m, image: 'model:1'}]");
    let report = check_with("--release 1.29 --release-to 1.30", &(nodes(1) + cached + &web), "");
    assert_eq!((&report["safe"], &report["changes"][0]["kind"]), (&json!(true), &json!("moved")));
    assert_has(&report["changes"].to_string(), &["cached, not node-1", "ImageLocality"]);
}

#[test]
fn an_upgrade_needs_a_start_and_something_to_judge() {
    let cluster = nodes(1) + &workload("Deployment", "web", 1, "1", "");
    for (flags, cluster, why) in [
        ("--release-to 1.36", &cluster, "add --release"),
        ("--release 1.36 --release-to 1.40", &cluster, "1.36 already"),
        ("--release 1.30 --release-to 1.36", &nodes(1), "has no pods"),
        ("--release 1.30 --release-to soon", &cluster, "1.29 to 1.36"),
    ] {
        let ran = podyard(&format!("check - {flags}"), cluster);
        assert_eq!(ran.code, 2);
        assert_has(&ran.err, &[why]);
    }
}

fn kinds_of_change(flags: &str, cluster: &str) -> Vec<Value> {
    let report = check_with(flags, cluster, "");
    report["changes"].as_array().unwrap().iter().map(|change| change["kind"].clone()).collect()
}

#[test]
fn an_upgrade_is_judged_for_every_sort_of_workload() {
    let too_big = pod_spec("1", "restartPolicy: Never, resources: {requests: {cpu: 30}}");
    let cron_job = format!(
        "---\n{{apiVersion: batch/v1, kind: CronJob, metadata: {{name: nightly}}, \
         spec: {{schedule: '0 3 * * *', \
         jobTemplate: {{spec: {{template: {{spec: {too_big}}}}}}}}}}}\n"
    );
    let with_port = |replicas, more: &str| {
        workload("Deployment", "web", replicas, "100m", &format!("{SIDECAR_WITH_PORT}, {more}"))
    };
    for (objects, kind) in [
        (cron_job, "pending"),
        (with_port(3, "schedulerName: elsewhere"), "pending"),
        (with_port(2, "nodeName: node-1"), "pending"),
        (with_port(2, ""), "stalls"),
    ] {
        let kinds = kinds_of_change("--release 1.33 --release-to 1.34", &(nodes(2) + &objects));
        assert_eq!(kinds, [kind], "{objects}");
    }
}

#[test]
fn an_upgrade_starts_from_the_nodes_beside_a_scenario_that_names_no_release() {
    let node = "---\n{apiVersion: v1, kind: Node, metadata: {name: old}, \
                status: {nodeInfo: {kubeletVersion: v1.31.2}}}\n";
    let cluster = story("") + node + &workload("Deployment", "web", 2, "1", SIDECAR_WITH_PORT);
    assert_eq!(kinds_of_change("--release-to 1.36", &cluster), ["pending"]);
    assert_has(&podyard("run -", &cluster).out, &["as Kubernetes 1.34", "its nodes run 1.31"]);
}

#[test]
fn what_fails_on_both_releases_is_said_and_is_no_change() {
    let cluster = nodes(1) + &workload("Deployment", "huge", 1, "40", "");
    let ran = podyard("check - --release 1.33 --release-to 1.34", &cluster);
    assert_eq!(ran.code, 0);
    assert_has(&ran.out, &["1 would fail on both", "default/huge: no node takes", "no Namespace"]);
}
