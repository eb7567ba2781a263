//! Questions about a cluster that can grow.

use super::*;

const ZONE: &str = "topology.kubernetes.io/zone";

fn group(zone: &str, spec: &str) -> String {
    let labels = format!("pool: {zone}, {ZONE}: {zone}");
    format!(
        "---\n{{apiVersion: podyard/v1, kind: NodeGroup, metadata: {{name: {zone}}}, \
         spec: {{{spec}, template: {{metadata: {{labels: {{{labels}}}}}}}}}}}\n"
    ) + &node(&format!("{zone}-1"), &labels, "")
}

#[test]
fn a_drain_is_safe_only_while_the_group_may_grow() {
    let web = workload("Deployment", "web", 2, "3", "");
    let cluster = |spec| group("a", spec) + &group("b", "max: 1") + &web;
    assert_eq!(troubles(&check("--drain a-1", &cluster("max: 2, bootTime: 9m"))), [""; 0]);
    let report = check("--drain a-1", &cluster("max: 1"));
    assert_eq!(troubles(&report), ["stays-short default/web"]);
    assert_has(
        &report.to_string(),
        &["is at its maximum of 1 node", "Raise the maximum of a to 2"],
    );
}

#[test]
fn no_node_starts_in_a_zone_that_is_lost() {
    let web = workload("Deployment", "web", 2, "3", "");
    let question = format!("--lose {ZONE}=a");
    let report = check(&question, &(group("a", "max: 9") + &group("b", "max: 1") + &web));
    assert_eq!(troubles(&report), ["stays-short default/web"]);
    assert_has(&report.to_string(), &["zone a, which is down"]);
    let report = check(&question, &(group("a", "max: 9") + &group("b", "max: 2") + &web));
    assert_eq!(troubles(&report), [""; 0]);
}

#[test]
fn an_idle_node_is_still_there_to_be_asked_about() {
    let cluster =
        group("a", "max: 2") + &group("b", "max: 2") + &workload("Deployment", "web", 1, "1", "");
    assert_eq!(troubles(&check("--upgrade", &cluster)), ["single-replica default/web"]);
    let pools = story("steps: [node-groups]")
        + &node("a", "pool: p", "")
        + &node("b", "pool: p", "")
        + &daemon_set("agent", "");
    assert_eq!(troubles(&check("--upgrade", &pools)), [""; 0]);
}

#[test]
fn what_fits_counts_the_nodes_to_come_and_not_the_pod_autoscalers_maximum() {
    let pod_autoscaler = "---\n{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, \
        metadata: {name: web}, spec: {maxReplicas: 2, \
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}\n";
    let cluster =
        group("a", "max: 3") + &workload("Deployment", "web", 1, "1900m", "") + pod_autoscaler;
    assert_eq!(check("--fit deployment/web", &cluster)["fits"], 5);
}
