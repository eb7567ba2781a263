use podyard_model::Kind;

use crate::{Lab, workload};

#[test]
fn a_failed_daemon_is_replaced_at_once_and_then_with_backoff() {
    let mut lab = Lab::new(1, &workload(Kind::DaemonSet, ["", "", "os: {name: windows}"]));
    assert_eq!(lab.at(40.0).event_times("FailedDaemonPod"), [0.2, 1.2, 3.2, 7.2, 15.2, 31.2]);
}

#[test]
fn an_update_takes_one_node_at_a_time_and_waits_for_min_ready_seconds() {
    let mut lab = Lab::new(3, &workload(Kind::DaemonSet, ["minReadySeconds: 8", "", ""]));
    lab.at(20.0).run("kubectl set image ds/app main=app:2");
    assert_eq!(lab.at(100.0).event_times("SuccessfulDelete"), [20.0, 30.0, 40.0]);
    assert_eq!(lab.get(Kind::DaemonSet, "app").at("status.updatedNumberScheduled").int(), Some(3));
}

#[test]
fn the_pod_of_a_namesake_in_another_group_is_no_daemon() {
    let namesake = "---\n{apiVersion: v1, kind: Pod, metadata: {name: other, labels: {app: app}, \
        ownerReferences: [{apiVersion: apps.kruise.io/v1alpha1, kind: DaemonSet, name: app, \
        controller: true}]}, spec: {nodeName: node-1, containers: [{name: main, image: app}]}}\n";
    let mut lab = Lab::new(1, &(workload(Kind::DaemonSet, [""; 3]) + namesake));
    let daemons = |lab: &Lab| lab.pods().iter().map(|pod| pod.is_daemon()).collect::<Vec<_>>();
    assert_eq!(daemons(lab.at(10.0)), [false, true]);
    lab.run("kubectl drain node-1 --ignore-daemonsets");
    assert_eq!(daemons(lab.at(60.0)), [true]);
}
