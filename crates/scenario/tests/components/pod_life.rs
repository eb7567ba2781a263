use podyard_engine::Phase;
use podyard_model::Kind;

use crate::{Lab, workload};

fn replica(annotations: &str, pod: &str) -> Lab {
    Lab::new(1, &workload(Kind::ReplicaSet, ["", annotations, pod]))
}

#[test]
fn a_pod_is_admitted_started_and_stopped_on_time() {
    let mut lab = replica("", "");
    assert_eq!(lab.at(0.199).pods()[0].started, None);
    assert_eq!(lab.at(0.2).pods()[0].started, Some(200));
    assert_eq!(lab.at(0.999).pods()[0].phase, Phase::Pending);
    assert_eq!(lab.at(1.0).pods()[0].ready_since, Some(1000));
    lab.at(5.0).run("kubectl scale rs app --replicas=0");
    assert!(lab.at(5.999).pods()[0].is_terminating());
    assert!(lab.at(6.0).pods().is_empty());
}

#[test]
fn annotations_delay_readiness_and_stopping_up_to_the_grace_period() {
    let mut lab = replica(
        "podyard/ready-after: 20s, podyard/stops-after: 1h",
        "terminationGracePeriodSeconds: 40",
    );
    assert_eq!((lab.at(19.9).pods()[0].phase, lab.pods()[0].is_ready()), (Phase::Running, false));
    assert!(lab.at(20.0).pods()[0].is_ready());
    lab.run("kubectl scale rs app --replicas=0");
    assert_eq!((lab.at(59.9).pods().len(), lab.at(60.0).pods().len()), (1, 0));
}

#[test]
fn crashes_back_off_from_ten_seconds_to_five_minutes() {
    let mut lab = replica("podyard/crashes-after: 2s", "");
    let crashes = lab.at(1000.0).event_times("BackOff");
    let waits: Vec<f64> = crashes.windows(2).map(|pair| pair[1] - pair[0] - 2.0).collect();
    assert_eq!(waits, [10.0, 20.0, 40.0, 80.0, 160.0, 300.0, 300.0]);
    let status = &lab.world().render_pod(lab.pods()[0])["status"];
    assert_eq!(
        status["containerStatuses"].items()[0].at("state.waiting.reason").text(),
        "CrashLoopBackOff"
    );
}

#[test]
fn a_controller_writes_thirty_at_once_and_then_twenty_a_second() {
    let mut lab = Lab::new(2, &workload(Kind::ReplicaSet, ["replicas: 200", "", ""]));
    assert_eq!((lab.at(0.0).pods().len(), lab.at(3.0).pods().len()), (30, 90));
}

#[test]
fn a_storm_is_counted_and_its_pods_are_collected_above_the_limit() {
    let mut lab = Lab::new(
        1,
        &workload(
            Kind::ReplicaSet,
            ["replicas: 4", "", "nodeName: node-1, nodeSelector: {disk: ssd}"],
        ),
    );
    let storm = lab.at(700.0).world().storms().remove(0);
    assert_eq!(
        (storm.total, storm.in_last_minute, storm.latest.reason.as_str()),
        (14_000, 1200, "NodeAffinity")
    );
    assert!((12_500..12_510).contains(&lab.world().cluster().census().failed));
    lab.run("kubectl label node node-1 disk=ssd");
    assert!(!lab.at(761.0).world().storms()[0].is_raging());
}
