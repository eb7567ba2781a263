//! What the recordings do not show: default timers, dumps, idle time and Podyard's own steps.

use podyard_scenario::{ShareOptions, share};

use super::*;

const GROUP: &str =
    "---\n{apiVersion: podyard/v1, kind: NodeGroup, metadata: {name: g}, spec: {max: 9}}\n";
const POOL: &str =
    "---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {}}\n";

fn pod_autoscaler(more: &str) -> String {
    format!(
        "---\n{{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {{name: web}}, \
         spec: {{scaleTargetRef: {{apiVersion: apps/v1, kind: Deployment, name: web}}, \
         maxReplicas: 9}}, {more}}}\n"
    )
}

fn node_count(player: &Player) -> usize {
    player.world().cluster().node_count()
}

fn after(wait: &str, objects: &str) -> Player {
    play(&(story(&format!("initialWait: {wait}")) + objects))
}

#[test]
fn a_node_boots_in_a_minute_and_goes_ten_minutes_after_its_pod() {
    let objects = workload("Deployment", "web", 1, "3", "") + GROUP;
    assert_eq!(node_count(&after("55", &objects)), 0);
    assert_has(&after("65", &objects).summary(), &["1 node; 1 pod ready"]);
    let shrink = |wait: &str| {
        let step = format!("{{run: kubectl scale deploy web --replicas=0, wait: {wait}}}");
        node_count(&play(&(story(&format!("initialWait: 15m, steps: [{step}]")) + &objects)))
    };
    assert_eq!([shrink("595"), shrink("630")], [1, 0]);
}

#[test]
fn manifests_without_a_story_wait_for_their_nodes() {
    for autoscaler in [GROUP, POOL] {
        let player = play(&(workload("Deployment", "web", 3, "1", "") + autoscaler));
        assert_has(&player.summary(), &["After 3m0s", "3 pods ready."]);
        assert_eq!(
            report(&player)["autoscalers"][0]["reasons"].as_array().unwrap().len(),
            node_count(&player)
        );
    }
}

#[test]
fn an_idle_day_is_no_more_work_than_an_idle_hour() {
    let web = workload("Deployment", "web", 3, "1", "")
        .replace("{name: web}", "{name: web, annotations: {podyard/load: cpu=2400m}}");
    for autoscaler in [GROUP, POOL] {
        let objects = web.clone() + autoscaler + &pod_autoscaler("");
        let [hour, day] = ["1h", "24h"].map(|wait| after(wait, &objects));
        assert_has(&day.summary(), &["3 pods ready"]);
        assert_eq!(hour.world().work(), day.world().work());
    }
}

#[test]
fn a_dumps_autoscaler_holds_its_workload_where_its_status_has_it() {
    let status = pod_autoscaler("status: {currentReplicas: 5, desiredReplicas: 5}");
    let objects = nodes(2) + &workload("Deployment", "web", 5, "500m", "") + &status;
    assert_has(&after("1h", &objects).summary(), &["5 pods ready"]);
    let scaled = story("wait: 60, steps: [kubectl scale deploy web --replicas=3]") + &objects;
    assert_has(&play(&scaled).transcript(), &["5 pods ready", "the status in your file stands"]);
}

#[test]
fn pool_labels_become_groups_by_zone() {
    let of_zone = |name, zone| {
        node(
            name,
            &format!("eks.amazonaws.com/nodegroup: apps, topology.kubernetes.io/zone: {zone}"),
            "",
        )
    };
    let pods =
        workload("Deployment", "web", 2, "3", "nodeSelector: {topology.kubernetes.io/zone: b}");
    let text =
        story("wait: 90, steps: [node-groups]") + &of_zone("a", "a") + &of_zone("b", "b") + &pods;
    assert_has(
        &play(&text).transcript(),
        &[
            "2 pods ready.",
            "NodeGroup apps-a: 1 node, between 0 and 4",
            "NodeGroup apps-b: 2 nodes",
        ],
    );
}

#[test]
fn the_cloud_can_hold_both_autoscalers_back() {
    let zonal = GROUP.replace(
        "max: 9",
        "max: 9, template: {metadata: {labels: {topology.kubernetes.io/zone: zone-a}}}",
    );
    let web = workload(
        "Deployment",
        "web",
        0,
        "1",
        "nodeSelector: {topology.kubernetes.io/zone: zone-a}",
    );
    let scale = |count| format!("kubectl scale deploy web --replicas={count}");
    for autoscaler in [zonal.as_str(), POOL] {
        let nodes_after = |steps: &[&str]| {
            node_count(&play(&(story(&format!("wait: 30m, steps: {steps:?}")) + &web + autoscaler)))
        };
        assert_eq!(nodes_after(&["cloud zone zone-a down", &scale(1)]), 0);
        assert_eq!(nodes_after(&["cloud zone zone-a down", &scale(1), "cloud zone zone-a up"]), 1);
        assert_eq!(nodes_after(&["cloud scale-down off", &scale(1), &scale(0)]), 1);
        assert_eq!(
            nodes_after(&["cloud scale-down off", &scale(1), &scale(0), "cloud scale-down on"]),
            0
        );
    }
}

#[test]
fn a_file_that_lacks_its_pools_is_told_so() {
    let launched = node("a", "karpenter.sh/nodepool: p", "");
    assert_has(&play(&launched).transcript(), &["kubectl get nodepools -o yaml"]);
    assert_lacks(&play(&(launched + POOL)).transcript(), &["kubectl get nodepools"]);
}

#[test]
fn pasted_events_of_autoscalers_are_put_into_plain_words() {
    let pending = "Warning FailedScheduling 1m default-scheduler 0/2 nodes are available: 2 Insufficient cpu.\n";
    for (event, words) in [
        (
            "Normal NotTriggerScaleUp 5s cluster-autoscaler pod didn't trigger scale-up: 1 in backoff \
             after failed scale-up, 2 node(s) had volume node affinity conflict",
            "the cloud failed to start its last node; and a group is not known to be in the zone",
        ),
        (
            "Warning FailedScheduling 5s karpenter Failed to schedule pod, all available instance \
             types exceed limits for nodepool: \"default\"",
            "it launches no node: a NodePool is at its limits",
        ),
        (
            "Warning FailedGetResourceMetric 5s horizontal-pod-autoscaler failed to get cpu \
             utilization: missing request for cpu",
            "a container lacks a request",
        ),
        (
            "missing request for cpu in container istio-proxy of Pod a",
            "the container istio-proxy lacks",
        ),
        (
            "\nNAME REFERENCE TARGETS MINPODS MAXPODS REPLICAS AGE\nweb Deployment/web cpu: <unknown>/70% 2 10 2 3d",
            "it has no metric for web",
        ),
        (
            "api Deployment/api cpu: 240%/70% 2 5 5 3d",
            "maximum of 5 replicas, and its load asks for 18",
        ),
    ] {
        assert_has(&play(&(pending.to_owned() + event)).transcript(), &[words, "Findings"]);
        assert_lacks(&play(event).transcript(), &["No findings", "Nothing is stuck"]);
    }
}

#[test]
fn an_anonymised_link_scales_as_its_file_does() {
    let metric = "metrics: [{type: Pods, pods: {metric: {name: orders}, \
                  target: {type: AverageValue, averageValue: 10}}}], maxReplicas";
    let rules = "{key: karpenter.k8s.aws/instance-family, operator: In, values: [m5, c6g]}, \
                 {key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}";
    let pool = POOL
        .replace("spec: {}", &format!("spec: {{template: {{spec: {{requirements: [{rules}]}}}}}}"));
    let text = story("wait: 5m, steps: [load deploy/web orders=40]")
        + &workload("Deployment", "web", 1, "1", "")
        + &pod_autoscaler("").replace("maxReplicas", metric)
        + &pool;
    let options = ShareOptions { anonymise: true, variant: None };
    let shared = share(&Scenario::parse(&text).unwrap(), &options).unwrap();
    assert_has(&play(&shared.text).summary(), &["4 pods ready"]);
}

#[test]
fn what_a_real_autoscaler_would_miss_has_a_notice() {
    let class =
        "---\n{apiVersion: karpenter.k8s.aws/v1, kind: EC2NodeClass, metadata: {name: default}}\n";
    let pool = |name| {
        let reference =
            format!("nodeClassRef: {{group: karpenter.k8s.aws, kind: EC2NodeClass, name: {name}}}");
        POOL.replace("spec: {}", &format!("spec: {{template: {{spec: {{{reference}}}}}}}")) + class
    };
    assert_has(&play(&pool("defualt")).transcript(), &["names a node class that the file lacks"]);
    assert_lacks(&play(&pool("default")).transcript(), &["names a node class"]);
    let bounds = "---\n{apiVersion: autoscaling.openshift.io/v1beta1, kind: MachineAutoscaler, \
                  metadata: {name: m}, spec: {minReplicas: 0, maxReplicas: 1, scaleTargetRef: \
                  {apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: m}}}\n";
    assert_has(&play(bounds).transcript(), &["no ClusterAutoscaler named default"]);
}
