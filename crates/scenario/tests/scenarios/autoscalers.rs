//! What the recordings do not show: default timers, dumps, idle time and Podyard's own steps.

use podyard_model::SortedSet;
use podyard_scenario::export::export;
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

fn pool_with(disruption: &str, node_spec: &str) -> String {
    let spec =
        format!("spec: {{disruption: {{{disruption}}}, template: {{spec: {{{node_spec}}}}}}}");
    POOL.replace("spec: {}", &spec)
}

#[test]
fn a_pools_budget_holds_only_during_its_schedule() {
    let pool = pool_with("budgets: [{nodes: '0', schedule: '0 0 * * *', duration: 2h}]", "");
    let objects = pool + &node("idle", "karpenter.sh/nodepool: p", "");
    assert_has(&after("119m", &objects).transcript(), &["1 node;", "disruption.budgets"]);
    assert_eq!(node_count(&after("122m", &objects)), 0);
}

#[test]
fn an_expired_node_waits_for_a_protected_pod_only_for_its_grace_period() {
    let web = workload("Deployment", "web", 1, "1", "").replace(
        "{labels: {app: web}}",
        "{labels: {app: web}, annotations: {karpenter.sh/do-not-disrupt: 'true'}}",
    );
    let is_left = |grace: &str| {
        let pool = pool_with("", &format!("expireAfter: 1h, {grace}"));
        let player = after("85m", &(pool + &node("old", "karpenter.sh/nodepool: p", "") + &web));
        player.world().cluster().node_named("old").is_some()
    };
    assert!(is_left("") && is_left("terminationGracePeriod: 30m"));
    assert!(!is_left("terminationGracePeriod: 20m"));
}

#[test]
fn a_pool_of_the_older_version_consolidates() {
    let pool = pool_with("consolidationPolicy: WhenUnderutilized", "").replace("/v1,", "/v1beta1,");
    let player = after("5m", &(pool + &node("idle", "karpenter.sh/nodepool: p", "")));
    assert_has(&player.transcript(), &["NodePool p: 0 nodes"]);
}

#[test]
fn a_machine_set_has_the_nodes_that_are_named_after_it() {
    let set = "---\n{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, spec: {replicas: 2}, \
               metadata: {name: m, annotations: {\
               machine.openshift.io/cluster-api-autoscaler-node-group-min-size: '1', \
               machine.openshift.io/cluster-api-autoscaler-node-group-max-size: '3'}}}\n";
    let own = node("a", "", "").replace(
        "labels:",
        "annotations: {machine.openshift.io/machine: default/m-x7k2p}, labels:",
    );
    let objects = own + &node("b", "", "") + set + &workload("Deployment", "web", 3, "3", "");
    assert_has(&after("2m", &objects).transcript(), &["3 pods ready", "default/m: 2 nodes"]);
    assert_eq!(node_count(&after("5", set)), 2, "its replicas, in a file with no nodes");
}

#[test]
fn a_cluster_autoscalers_fields_come_after_a_deployments_flags() {
    let host = workload("Deployment", "scaler", 1, "0", "nodeName: home")
        .replace("image:", "args: [--scale-down-unneeded-time=1m, --gpu-total=a:0:1], image:");
    let group = GROUP.replace("max: 9", "max: 9, selector: {matchLabels: {pool: g}}");
    let objects = node("home", "", "") + &node("idle", "pool: g", "") + &group + &host;
    let quick = after("2m", &objects);
    assert_has(&quick.transcript(), &["1 node;", "--gpu-total is ignored"]);
    let fields = "---\n{apiVersion: autoscaling.openshift.io/v1, kind: ClusterAutoscaler, \
                  metadata: {name: default}, spec: {scaleDown: {unneededTime: 3m}}}\n";
    assert_eq!(
        ["2m", "4m"].map(|wait| node_count(&after(wait, &(objects.clone() + fields)))),
        [2, 1]
    );
}

#[test]
fn a_drain_that_a_webhook_refuses_is_given_up() {
    let veto = "---\n{apiVersion: podyard/v1, kind: Veto, metadata: {name: v}, spec: {operation: Evict}}\n";
    let group = GROUP.replace("max: 9", "max: 9, selector: {matchLabels: {pool: g}}");
    let steps = "initialWait: 5, steps: [{run: kubectl uncordon b, wait: 18m}, kubectl get events]";
    let nodes = node("a", "pool: g", "") + &node("b", "", "unschedulable: true");
    let player =
        play(&(story(steps) + &nodes + &group + veto + &workload("Deployment", "web", 1, "1", "")));
    assert_has(&player.transcript(), &["ScaleDownFailed", "2 nodes; 1 pod ready"]);
    assert!(!player.world().cluster().node_named("a").unwrap().spec.unschedulable);
}

#[test]
fn an_unready_node_goes_after_twenty_minutes() {
    let group = GROUP.replace("max: 9", "max: 9, selector: {matchLabels: {pool: g}}");
    let nodes_after = |wait: &str| {
        let steps = format!("steps: [{{run: kubelet stop a, wait: {wait}}}]");
        node_count(&play(
            &(story(&steps) + &node("a", "pool: g", "") + &node("b", "", "") + &group),
        ))
    };
    assert_eq!([nodes_after("19m"), nodes_after("22m")], [2, 1]);
}

#[test]
fn a_file_that_only_looks_like_the_priority_expanders_is_not_shared() {
    let config = "---\n{apiVersion: v1, kind: ConfigMap, \
                  metadata: {name: cluster-autoscaler-priority-expander}, \
                  data: {priorities: '10: [big-.*]', logins: '1: [hunter2]'}}\n";
    let scenario = Scenario::parse(&(GROUP.to_owned() + config)).unwrap();
    let shared = share(&scenario, &ShareOptions::default()).unwrap().text;
    assert_has(&shared, &["big-.*"]);
    assert_lacks(&shared, &["hunter2"]);
}

#[test]
fn the_cluster_autoscaler_takes_any_groups_daemon_set_for_one() {
    let group = GROUP.replace("max: 9", "max: 9, selector: {matchLabels: {pool: g}}");
    let nodes_left = |kind: &str| {
        let owner = format!("apiVersion: apps.kruise.io/v1alpha1, kind: {kind}, controller: true");
        let metadata = format!("{{name: agent, ownerReferences: [{{{owner}, name: agent}}]}}");
        let agent = pod("agent", "100m", "nodeName: a").replace("{name: agent}", &metadata);
        node_count(&after("15m", &(node("a", "pool: g", "") + &group + &agent)))
    };
    assert_eq!(["DaemonSet", "CloneSet"].map(nodes_left), [0, 1]);
}

#[test]
fn node_groups_takes_a_label_and_bounds() {
    let nodes = node("a", "team: shop", "") + &node("b", "team: shop", "");
    let text = story("steps: [node-groups --label=team --min=1 --max=7]") + &nodes;
    let transcript = play(&text).transcript();
    assert_has(&transcript, &["NodeGroup shop: 2 nodes, between 1 and 7"]);
    assert_lacks(&transcript, &["the bounds are a guess"]);
}

#[test]
fn the_random_expander_may_grow_a_wasteful_group() {
    let sized = |name: &str, cpu: usize| {
        let template =
            format!("template: {{status: {{allocatable: {{cpu: {cpu}, memory: 8Gi}}}}}}");
        GROUP
            .replace("name: g", &format!("name: {name}"))
            .replace("max: 9", &format!("max: 1, {template}"))
    };
    let objects =
        sized("small", 2) + &sized("large", 16) + &workload("Deployment", "web", 1, "1", "");
    let sizes_chosen = |expander: &str| {
        let flags = format!(
            "---\n{{apiVersion: autoscaling.openshift.io/v1, kind: ClusterAutoscaler, \
             metadata: {{name: default}}, spec: {{expanders: [{expander}]}}}}\n"
        );
        let cores = |seed| {
            let player =
                play(&(story(&format!("seed: {seed}, initialWait: 2m")) + &objects + &flags));
            player.world().cluster().nodes().next().unwrap().spec.allocatable.get("cpu") / 1000
        };
        Vec::from_iter((1..=8).map(cores).collect::<SortedSet<i64>>())
    };
    assert_eq!(sizes_chosen("LeastWaste"), [2]);
    assert_eq!(sizes_chosen("Random"), [2, 16]);
}

#[test]
fn an_export_leaves_out_groups_and_pools() {
    for autoscaler in [GROUP, POOL] {
        let text = nodes(1) + &workload("Deployment", "web", 1, "1", "") + autoscaler;
        let exported = export(&Scenario::parse(&text).unwrap(), None).unwrap();
        let files: String = exported.files.into_iter().map(|(_, text)| text).collect();
        assert_has(&files, &["kind: Deployment"]);
        assert_lacks(&files, &["NodeGroup", "NodePool"]);
        assert_has(&exported.remarks.concat(), &["Node groups and pools are left out"]);
    }
}
