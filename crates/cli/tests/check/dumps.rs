//! Dumps that say less than the cluster knows. None may end "safe" for that.

use super::*;

const DRAIN: &str = "--drain node-1";

/// A pod as a dump has it. `spec` is YAML for the inside of a flow map.
fn running(name: &str, owner: &str, spec: &str) -> String {
    let (kind, app) = owner.split_once('/').unwrap();
    format!(
        "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {name}, uid: u-{name}, labels: \
         {{app: {app}}}, ownerReferences: [{{apiVersion: apps/v1, kind: {kind}, name: {app}, \
         controller: true}}]}}, spec: {{{spec}}}, status: {{phase: Running}}}}\n"
    )
}

fn container(name: &str, cpu: &str) -> String {
    format!("{{name: {name}, image: a, resources: {{requests: {{cpu: {cpu}}}}}}}")
}

/// Two pods of a template that asks for 500m, one on each node of 4 CPUs.
fn web_with(containers: &[String]) -> String {
    let template = format!(
        "{{metadata: {{labels: {{app: web}}}}, spec: {{containers: [{}]}}}}",
        container("app", "500m")
    );
    let set = format!(
        "---\n{{apiVersion: apps/v1, kind: ReplicaSet, metadata: {{name: web}}, spec: \
         {{replicas: 2, selector: {{matchLabels: {{app: web}}}}, template: {template}}}}}\n"
    );
    let pod = |number| {
        let spec = format!("nodeName: node-{number}, containers: [{}]", containers.join(", "));
        running(&format!("web-{number}"), "ReplicaSet/web", &spec)
    };
    nodes(2) + &set + &pod(1) + &pod(2)
}

#[test]
fn a_replacement_is_as_large_as_the_pods_that_run() {
    let as_asked = container("app", "500m");
    assert_eq!(check(DRAIN, &web_with(std::slice::from_ref(&as_asked)))["safe"], true);
    for containers in [vec![as_asked, container("proxy", "2")], vec![container("app", "2500m")]] {
        let report = check(DRAIN, &web_with(&containers));
        assert_eq!(report["safe"], false, "{containers:?}");
        assert_has(&report["notices"].to_string(), &["request more than their template"]);
    }
}

#[test]
fn an_edit_raises_the_requests_that_ran_and_does_not_lower_them() {
    for (edited, of_new_pod) in [("1", "2500m"), ("3", "3")] {
        let steps = format!(
            "steps: [kubectl set resources rs web --requests=cpu={edited}, kubectl delete pod \
             web-1 web-2, 'kubectl get pods -o jsonpath={{..requests.cpu}}']"
        );
        let ran = podyard("run -", &(story(&steps) + &web_with(&[container("app", "2500m")])));
        assert_has(&ran.out, &[&format!("{of_new_pod} {of_new_pod}")]);
    }
}

#[test]
fn a_member_whose_claim_is_left_out_keeps_its_disk() {
    let in_zone = |name, zone| node(name, &format!("topology.kubernetes.io/zone: {zone}"), "");
    let containers = format!("containers: [{}]", container("db", "1"));
    let set = format!(
        "---\n{{apiVersion: apps/v1, kind: StatefulSet, metadata: {{name: db}}, spec: {{selector: \
         {{matchLabels: {{app: db}}}}, template: {{metadata: {{labels: {{app: db}}}}, spec: \
         {{{containers}}}}}, volumeClaimTemplates: [{{metadata: {{name: data}}, spec: \
         {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}}}]}}}}\n"
    );
    let volumes = "volumes: [{name: data, persistentVolumeClaim: {claimName: data-db-0}}]";
    let pod =
        running("db-0", "StatefulSet/db", &format!("nodeName: node-1, {containers}, {volumes}"));
    let cluster = in_zone("node-1", "a") + &in_zone("node-2", "b") + &set + &pod;
    let report = check(DRAIN, &cluster);
    assert_eq!(troubles(&report), ["stays-down default/db"]);
    assert_has(&report["notices"].to_string(), &["lacks claims", "default/data-db-0"]);

    let shared = "---\n{apiVersion: v1, kind: PersistentVolume, metadata: {name: share}, spec: \
        {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, nfs: {server: a, path: /}, \
        claimRef: {namespace: default, name: data-db-0, uid: gone}}, status: {phase: Bound}}\n";
    assert_eq!(check(DRAIN, &(cluster + shared))["safe"], true);
}

#[test]
fn an_input_that_has_lost_a_part_or_is_supposed_gets_no_answer() {
    let item =
        |name| format!("- {{apiVersion: v1, kind: Node, metadata: {{name: {name}, uid: u}}}}\n");
    let list = |name, end| format!("apiVersion: v1\nitems:\n{}{end}", item(name));
    let message = "0/3 nodes are available: 3 Insufficient cpu.".to_string();
    for (text, cause) in [
        (list("a", "kind: List\n") + &list("b", "kind: List\n"), "is lost"),
        (list("a", ""), "cut off"),
        (message, "some are supposed"),
    ] {
        let ran = podyard("check -", &text);
        assert_eq!(ran.code, 2, "{}", ran.out);
        assert_has(&ran.err, &[cause]);
    }
}

#[test]
fn the_answer_says_that_a_crashing_pods_replacement_is_taken_to_be_healthy() {
    let unready = "status: {phase: Running, conditions: [{type: Ready, status: 'False'}]}";
    let cluster =
        web_with(&[container("app", "500m")]).replace("status: {phase: Running}", unready);
    assert_has(&check(DRAIN, &cluster)["notices"].to_string(), &["taken to be healthy"]);
}
