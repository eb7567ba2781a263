use podyard_engine::RolloutState;
use podyard_model::{Kind, Ref};

use crate::{Lab, workload};

const NEVER_READY: &str =
    r#"-p '{"spec":{"template":{"metadata":{"annotations":{"podyard/ready-after":"never"}}}}}'"#;

fn images(lab: &Lab) -> Vec<&str> {
    lab.pods().iter().map(|pod| pod.spec().images[0].as_str()).collect()
}

#[test]
fn a_rollout_stays_between_its_fenceposts() {
    for kind in [Kind::Deployment, Kind::DeploymentConfig] {
        let mut lab = Lab::new(2, &workload(kind, ["replicas: 8", "", ""]));
        lab.at(5.0).run(&format!("oc set image {}/app main=app:2", kind.short_names()[0]));
        let (mut most, mut fewest) = (0, 8);
        for tenth in 50..200 {
            let rollout = lab
                .at(f64::from(tenth) / 10.0)
                .world()
                .rollout(&Ref::new(kind, "default", "app"))
                .unwrap();
            assert!(!rollout.is_stuck());
            (most, fewest) = (most.max(rollout.total), fewest.min(rollout.available));
        }
        assert_eq!((most, fewest, images(&lab)), (10, 6, vec!["app:2"; 8]), "{kind}");
    }
}

#[test]
fn a_rollout_is_stuck_long_before_it_passes_its_deadline() {
    let mut lab = Lab::new(1, &workload(Kind::Deployment, ["replicas: 2", "", ""]));
    lab.at(5.0).run(&format!("kubectl patch deploy app {NEVER_READY}"));
    let mut at = |second| {
        let rollout =
            lab.at(second).world().rollout(&Ref::new(Kind::Deployment, "default", "app")).unwrap();
        (rollout.state, rollout.is_stuck())
    };
    assert_eq!(
        [at(604.9), at(605.0)],
        [(RolloutState::Progressing, true), (RolloutState::TimedOut, true)]
    );
}

#[test]
fn a_deployment_config_that_times_out_returns_to_its_last_version() {
    let mut lab = Lab::new(1, &workload(Kind::DeploymentConfig, ["replicas: 4", "", ""]));
    lab.at(5.0).run(&format!("oc patch dc app --type=merge {NEVER_READY}")).at(2000.0);
    let replicas = |name| lab.get(Kind::ReplicationController, name).at("status.replicas").int();
    assert_eq!([replicas("app-1"), replicas("app-2"), replicas("app-3")], [Some(4), Some(0), None]);
}

#[test]
fn old_replica_sets_are_pruned_to_the_history_limit() {
    let mut lab = Lab::new(1, &workload(Kind::Deployment, ["revisionHistoryLimit: 1", "", ""]));
    for version in 2..6 {
        lab.at(f64::from(version * 10))
            .run(&format!("kubectl set image deploy/app main=app:{version}"));
    }
    let revisions = lab.at(60.0).world().revisions(&Ref::new(Kind::Deployment, "default", "app"));
    assert_eq!(revisions.iter().map(|revision| revision.number).collect::<Vec<_>>(), [4, 5]);
}

#[test]
fn a_scale_down_takes_the_cheapest_pod() {
    let mut lab = Lab::new(1, &workload(Kind::Deployment, ["replicas: 5", "", ""]));
    let cheap = lab.at(5.0).pods()[2].key.name.clone();
    lab.run(&format!("kubectl annotate pod {cheap} controller.kubernetes.io/pod-deletion-cost=-1"))
        .run("kubectl scale deploy app --replicas=4");
    assert!(lab.at(10.0).get(Kind::Pod, &cheap).is_null());
}

#[test]
fn generated_names_never_change() {
    let mut lab = Lab::new(1, &workload(Kind::Deployment, ["replicas: 2", "", ""]));
    let names: Vec<&str> = lab.at(0.0).pods().iter().map(|pod| pod.key.name.as_str()).collect();
    assert_eq!(names, ["app-cztvz5pl9c-kxgnw", "app-cztvz5pl9c-9g2lq"]);
}

#[test]
fn an_update_that_has_reached_its_partition_is_not_stuck() {
    let spec = "replicas: 2, podManagementPolicy: Parallel, updateStrategy: {rollingUpdate: {partition: 1}}";
    let mut lab = Lab::new(1, &workload(Kind::StatefulSet, [spec, "", ""]));
    lab.at(5.0).run("kubectl set image statefulset/app main=app:2").at(20.0);
    lab.run("kubectl cordon node-1").run("kubectl delete pod app-0 --wait=false").at(30.0);
    let id = podyard_model::Ref::new(Kind::StatefulSet, "default", "app");
    assert_eq!(lab.images(), ["app:2", "app:1"]);
    assert!(!lab.world().rollout(&id).unwrap().is_stuck());
}

#[test]
fn a_dump_keeps_the_wait_for_min_ready_seconds() {
    let mut lab =
        Lab::new(1, &workload(Kind::StatefulSet, ["replicas: 2, minReadySeconds: 100", "", ""]));
    let dump = lab.at(5.0).run("kubectl get statefulsets,pods -o yaml").0.played()[0]
        .output
        .stdout
        .clone();
    let mut copy = Lab::new(1, &dump);
    assert_eq!([copy.at(99.0).pods().len(), copy.at(101.0).pods().len()], [1, 2]);
}

#[test]
fn a_stateful_set_replaces_an_ended_orphan_that_holds_its_name() {
    let orphan = "{apiVersion: v1, kind: Pod, metadata: {name: app-0, labels: {app: app}}, \
                  spec: {nodeName: node-1, containers: [{name: main, image: old}]}, status: {phase: Failed}}";
    let mut lab =
        Lab::new(1, &format!("{orphan}\n---\n{}", workload(Kind::StatefulSet, ["", "", ""])));
    assert_eq!(lab.at(5.0).images(), ["app:1"]);
}

#[test]
fn a_rollout_waits_while_a_quota_refuses_its_new_set() {
    let mut lab = Lab::new(1, &workload(Kind::Deployment, ["", "", ""]));
    lab.at(5.0).run("kubectl create quota sets --hard=count/replicasets.apps=1");
    lab.run("kubectl set image deployment/app main=app:2")
        .run("kubectl rollout status deployment/app --watch=false");
    let said = lab.at(10.0).0.played()[2].output.stdout.clone();
    assert_eq!(said, "Waiting for deployment spec update to be observed...\n");
    lab.run("kubectl delete quota sets").at(20.0);
    assert_eq!(lab.images(), ["app:2"]);
    assert_eq!(lab.get(Kind::Deployment, "app").at("status.observedGeneration").int(), Some(2));
}
