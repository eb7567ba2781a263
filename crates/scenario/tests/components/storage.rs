use podyard_model::Kind;

use crate::{Lab, workload};

const SHAPE: &str = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";

fn members(spec: &str) -> String {
    workload(
        Kind::StatefulSet,
        [&format!("volumeClaimTemplates: [{{metadata: {{name: data}}, {SHAPE}}}], {spec}"), "", ""],
    )
}

#[test]
fn a_claim_with_no_class_ties_its_pod_to_the_first_zone() {
    let mut lab = Lab::new(2, &members(""));
    let first = lab.at(5.0).pods()[0].node.unwrap();
    let home = lab.world().cluster().node(first).spec.name.clone();
    lab.run(&format!("kubectl cordon {home}"))
        .run("kubectl delete pod app-0 --wait=false")
        .at(10.0);
    assert!(
        lab.pods()[0]
            .unplaced
            .as_ref()
            .unwrap()
            .message
            .contains("1 node(s) didn't match PersistentVolume's node affinity")
    );
    assert!(lab.world().logs().notices().any(|notice| notice.contains("no default storage class")));
}

#[test]
fn an_immediate_class_makes_its_volume_before_any_pod() {
    let class = "{apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: disks.example.com, \
                 metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}}}";
    let mut lab = Lab::new(
        2,
        &format!(
            "{class}\n---\n{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: data}}, {SHAPE}}}"
        ),
    );
    assert_eq!(
        lab.at(0.0).get(Kind::PersistentVolumeClaim, "data").at("status.phase").text(),
        "Bound"
    );
    assert!(
        lab.run("kubectl delete pvc data").world().list(Kind::PersistentVolume, None).is_empty()
    );
}

#[test]
fn claims_outlive_a_scale_down_unless_the_policy_says_otherwise() {
    for (policy, left) in [("Retain", 3), ("Delete", 1)] {
        let mut lab = Lab::new(
            2,
            &members(&format!(
                "replicas: 3, persistentVolumeClaimRetentionPolicy: {{whenScaled: {policy}}}"
            )),
        );
        lab.at(10.0).run("kubectl scale sts app --replicas=1").at(20.0);
        assert_eq!(
            [Kind::PersistentVolumeClaim, Kind::PersistentVolume]
                .map(|kind| lab.world().list(kind, None).len()),
            [left; 2]
        );
    }
}

#[test]
fn an_ephemeral_claim_comes_and_goes_with_its_pod() {
    let volumes =
        format!("volumes: [{{name: scratch, ephemeral: {{volumeClaimTemplate: {{{SHAPE}}}}}}}]");
    let mut lab = Lab::new(1, &workload(Kind::Deployment, ["", "", &volumes]));
    assert!(lab.at(5.0).pods()[0].is_ready());
    assert_eq!(lab.world().list(Kind::PersistentVolumeClaim, None).len(), 1);
    assert!(
        lab.run("kubectl scale deploy app --replicas=0")
            .at(10.0)
            .world()
            .list(Kind::PersistentVolumeClaim, None)
            .is_empty()
    );
}

#[test]
fn deleting_a_claim_that_waits_for_a_volume_leaves_that_volume_to_its_holder() {
    let volume = "{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {accessModes: [ReadWriteOnce], \
                  capacity: {storage: 1Gi}, persistentVolumeReclaimPolicy: Delete}}";
    let claim = |name: &str| {
        let shape = SHAPE.replace("spec: {", "spec: {volumeName: disk, ");
        format!(
            "\n---\n{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: {name}}}, {shape}}}"
        )
    };
    let mut lab = Lab::new(1, &format!("{volume}{}{}", claim("holder"), claim("rival")));
    lab.at(1.0).run("kubectl delete pvc rival").at(2.0);
    assert_eq!(lab.get(Kind::PersistentVolume, "disk").at("status.phase").text(), "Bound");
}
