use podyard_scenario::Player;

use super::stay;
use crate::testing::*;

fn object(api_version: &str, kind: &str, name: &str, spec: &str) -> String {
    format!(
        "---\n{{apiVersion: {api_version}, kind: {kind}, metadata: {{name: {name}}}, spec: {{{spec}}}}}\n"
    )
}

fn group(bounds: &str, node_spec: &str) -> String {
    let template =
        format!("template: {{metadata: {{labels: {{pool: g}}}}, spec: {{{node_spec}}}}}");
    object("podyard/v1", "NodeGroup", "g", &format!("{bounds}, {template}"))
}

fn pool(spec: &str, node_spec: &str) -> String {
    object(
        "karpenter.sh/v1",
        "NodePool",
        "p",
        &format!("template: {{spec: {{{node_spec}}}}}, {spec}"),
    )
}

fn flags(spec: &str) -> String {
    object("autoscaling.openshift.io/v1", "ClusterAutoscaler", "default", spec)
}

fn web(replicas: usize, cpu: &str, more: &str) -> String {
    workload("Deployment", "web", replicas, cpu, more)
}

fn pod_autoscaler(name: &str, max: usize) -> String {
    let target = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}";
    let spec = format!("{target}, maxReplicas: {max}, targetCPUUtilizationPercentage: 50");
    object("autoscaling/v1", "HorizontalPodAutoscaler", name, &spec)
}

const SMALL_TYPES: &str =
    "requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [m5.large]}]";
const ON_DEMAND: &str =
    "requirements: [{key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}]";
const GPU_TAINT: &str = "taints: [{key: gpu, effect: NoSchedule}]";

fn machine_set(annotations: &str) -> String {
    let zone = "template: {spec: {providerSpec: {value: {placement: {availabilityZone: b}}}}}";
    let set =
        object("machine.openshift.io/v1beta1", "MachineSet", "m", &format!("replicas: 0, {zone}"));
    let target =
        "scaleTargetRef: {apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: m}";
    let bounds = format!("minReplicas: 0, maxReplicas: 1, {target}");
    set.replace("{name: m}", &format!("{{name: m, annotations: {{{annotations}}}}}"))
        + &object("autoscaling.openshift.io/v1beta1", "MachineAutoscaler", "m", &bounds)
}

const SIZE: &str = "machine.openshift.io/vCPU: '4', machine.openshift.io/memoryMb: '8192'";

#[test]
fn each_refusal_to_grow_has_its_words_and_its_cure() {
    let in_zone_b = "nodeSelector: {topology.kubernetes.io/zone: b}";
    let spot = "nodeSelector: {karpenter.sh/capacity-type: spot}";
    let cases = [
        (
            group("max: 1", "") + &web(3, "3", ""),
            "at its maximum of 1 node.",
            "Raise the maximum of g to 3",
        ),
        (
            group("max: 1", GPU_TAINT) + &web(1, "1", ""),
            "the taint gpu:NoSchedule",
            "Tolerate the taint",
        ),
        (
            group("max: 9", "") + &flags("resourceLimits: {maxNodesTotal: 1}") + &web(2, "3", ""),
            "its most nodes, 1",
            "--max-nodes-total=2",
        ),
        (
            machine_set("") + &web(1, "1", ""),
            "cannot grow from zero",
            "how large the nodes of m are",
        ),
        (machine_set(SIZE) + &web(1, "1", in_zone_b), "as it boots", "the nodes of m get"),
        (machine_set(SIZE) + &web(2, "3", ""), "at its maximum", "Raise the maximum of m to 2"),
        (
            pool("limits: {cpu: 2}", "") + &web(2, "1500m", ""),
            "its limit of CPU",
            "Raise the limits of p",
        ),
        (pool("", GPU_TAINT) + &web(1, "1", ""), "does not tolerate", "Tolerate the taint"),
        (pool("", ON_DEMAND) + &web(1, "1", spot), "and the pool has", "Let p launch nodes with"),
        (pool("limits: {cpu: 0}", ON_DEMAND) + &web(1, "1", spot), "does not suit the pod", ""),
        (
            pool("", SMALL_TYPES) + &web(1, "3", ""),
            "The node needs 3 CPU, and the largest has",
            "Drop node.",
        ),
    ];
    for (text, words, cure) in cases {
        let player = play(&text);
        assert_has(&causes_of(&player, "scale-up-refused"), &[words]);
        assert_has(&fix_titles(&player).join("\n"), &[cure]);
    }
}

#[test]
fn a_pod_whose_node_is_booting_is_only_a_remark() {
    let player = play(&(story("initialWait: 30") + &group("max: 1", "") + &web(1, "1", "")));
    assert_eq!(kinds(&player), [""; 0]);
    assert_has(
        &causes_of(&player, "unschedulable"),
        &["Node group g is booting", "takes pods in 3"],
    );
}

#[test]
fn a_pod_below_the_cutoff_is_told_so() {
    let class = "---\n{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: low}, value: -20}\n";
    let player = play(&(group("max: 1", "") + class + &web(1, "1", "priorityClassName: low")));
    assert_has(&causes_of(&player, "unschedulable"), &["adds no node below -10"]);
}

/// Two nodes of a group, and a workload whose one pod the scheduler puts beside no other.
fn nearly_idle(wait: &str, second: &str) -> String {
    story(&format!("initialWait: {wait}"))
        + &group("min: 1, max: 2", "")
        + &node("a", "pool: g", "")
        + &node("b", "pool: g", "")
        + &pod("busy", "2500m", "nodeName: a")
        + second
}

fn why_it_stays(player: &Player, name: &str) -> String {
    let world = player.world();
    stay::why(world, &world.stay(world.cluster().node_named(name).unwrap()).unwrap()).to_string()
}

#[test]
fn an_annotation_that_keeps_an_idle_node_is_only_a_remark() {
    let annotated =
        "name: b, annotations: {cluster-autoscaler.kubernetes.io/scale-down-disabled: 'true'},";
    let player = play(&nearly_idle("30", "").replace("name: b,", annotated));
    assert_eq!(kinds(&player), [""; 0]);
    assert!(remarks(&player).contains(&"scale-down-blocked"));
    assert_has(
        &causes_of(&player, "scale-down-blocked"),
        &["b has little to do, and an annotation keeps it.", "scale-down-disabled"],
    );
}

#[test]
fn each_pod_that_keeps_a_node_is_named_and_has_a_cure() {
    let annotated = |annotation: &str| {
        web(1, "1", "").replace(
            "{labels: {app: web}}",
            &format!("{{labels: {{app: web}}, annotations: {{{annotation}}}}}"),
        )
    };
    let cases = [
        (pod("lone", "1", ""), "has no controller", "Annotate the pod lone"),
        (
            web(1, "1", "volumes: [{name: tmp, emptyDir: {}}]"),
            "the volume tmp",
            "local-volumes=tmp",
        ),
        (
            annotated("cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'"),
            "evict=false",
            "evict=true",
        ),
        (
            web(1, "1", "").replace("{name: web}", "{name: web, namespace: kube-system}"),
            "is in kube-system",
            "evict=true",
        ),
    ];
    for (second, words, cure) in cases {
        let player = play(&nearly_idle("30", &second));
        assert_has(&causes_of(&player, "scale-down-blocked"), &["b has little to do", words]);
        let fixes = fixes_of(&player, u64::MAX);
        assert!(fixes.iter().any(|fix| fix.title.contains(cure)), "{fixes:?}");
    }
}

#[test]
fn a_node_that_is_needed_or_waits_is_no_trouble() {
    let waiting = play(&nearly_idle("62", &web(1, "1", "")));
    assert_has(
        &why_it_stays(&waiting, "b"),
        &["for 10 min after it becomes unneeded", "in 9 min 8 s"],
    );
    assert_has(&why_it_stays(&waiting, "a"), &["request 63% of its CPU"]);
    let needed = play(&nearly_idle("1h", &web(1, "1800m", "")));
    assert_has(&why_it_stays(&needed, "b"), &["would find no other node"]);
    for player in [waiting, needed] {
        assert_eq!(kinds(&player), [""; 0]);
    }
}

#[test]
fn a_job_that_returns_just_after_its_node_went_is_a_loop() {
    let pods = format!(
        "metadata: {{annotations: {{podyard/runs-for: 1m}}}}, spec: {}",
        pod_spec("1500m", "restartPolicy: Never")
    );
    let cron = |minutes| {
        let spec = format!(
            "schedule: '*/{minutes} * * * *', jobTemplate: {{spec: {{template: {{{pods}}}}}}}"
        );
        story("initialWait: 70m") + &object("batch/v1", "CronJob", "report", &spec)
    };
    let cases = [
        (cron(20) + &group("max: 3", ""), "--scale-down-unneeded-time=30m"),
        (cron(10) + &pool("", ""), "consolidateAfter of p to 30m"),
    ];
    for (text, cure) in cases {
        let player = play(&text);
        assert_has(
            &causes_of(&player, "node-loop"),
            &["for CronJob default/report", "was removed"],
        );
        assert_has(&fixes_of(&player, u64::MAX)[0].title, &[cure]);
    }
    assert_eq!(kinds(&play(&(cron(5) + &group("max: 3", "")))), [""; 0]);
}

#[test]
fn the_arithmetic_of_a_count_is_told() {
    let load = |steps: &str| {
        story(&format!("wait: 60, steps: [{steps}]")) + &nodes(2) + &web(2, "500m", "")
    };
    let capped = play(&(load("load deploy/web cpu=2") + &pod_autoscaler("web", 4)));
    assert_has(
        &causes_of(&capped, "autoscaler-at-limit"),
        &[
            "wants 8 replicas",
            "500m for each of 4 pods, which is 100%",
            "4 pods × 2, rounded up, is 8",
        ],
    );
    assert_eq!(fix_titles(&capped), ["Raise maxReplicas of web to 8"]);
    let calmer = play(
        &(load("load deploy/web cpu=2, load deploy/web cpu=500m") + &pod_autoscaler("web", 8)),
    );
    assert_has(
        &calmer.transcript(),
        &["keeps to that in place of 2", "ends in 4 min", "stays at 8"],
    );
    assert_eq!(kinds(&calmer), [""; 0]);
}

#[test]
fn an_autoscaler_that_cannot_act_is_found_without_a_load() {
    let bare = web(1, "1", "").replace("requests: {cpu: 1}", "");
    let blind = play(&(nodes(1) + &bare + &pod_autoscaler("web", 4)));
    assert_has(&causes_of(&blind, "autoscaler-blind"), &["the container main requests no CPU"]);
    assert_has(&fix_titles(&blind)[0], &["Request 100m CPU"]);
    let two =
        play(&(nodes(1) + &web(1, "1", "") + &pod_autoscaler("a", 4) + &pod_autoscaler("b", 4)));
    assert_has(&causes_of(&two, "autoscaler-blind"), &["also has the autoscaler b"]);
    assert_eq!(fix_titles(&two), ["Delete a, and keep b"]);
}

fn requiring(key: &str, operator: &str, values: &str) -> String {
    format!("requirements: [{{key: {key}, operator: {operator}, values: [{values}]}}]")
}

#[test]
fn built_in_types_keep_to_what_each_cloud_asks_for() {
    let too_large = [
        requiring("karpenter.azure.com/sku-name", "In", "Standard_D4s_v5"),
        requiring("karpenter.azure.com/sku-cpu", "Lt", "'9'"),
        requiring("eks.amazonaws.com/instance-cpu", "In", "'2', '4'"),
        requiring("karpenter.k8s.aws/instance-family", "In", "t3"),
    ];
    for rule in too_large {
        assert_eq!(kinds(&play(&(pool("", &rule) + &web(1, "1", "")))), [""; 0], "{rule}");
        let causes = causes_of(&play(&(pool("", &rule) + &web(1, "12", ""))), "scale-up-refused");
        assert_has(&causes, &["large enough", "Podyard's built-in types"]);
    }
    let on_offer = [
        (requiring("karpenter.k8s.aws/instance-gpu-name", "In", "t4"), ""),
        (
            requiring("kubernetes.io/os", "In", "windows"),
            "nodeSelector: {kubernetes.io/os: windows}",
        ),
        (String::new(), "nodeSelector: {node.kubernetes.io/instance-type: r6i.large}"),
    ];
    for (rule, wish) in on_offer {
        assert_eq!(kinds(&play(&(pool("", &rule) + &web(1, "1", wish)))), [""; 0], "{rule}{wish}");
    }
}

#[test]
fn a_pool_that_can_launch_nothing_says_why() {
    let typo = pool("", &requiring("karpenter.sh/capacity-type", "In", "ondemand"));
    assert_has(
        &causes_of(&play(&typo), "autoscaler-blind"),
        &["meets karpenter.sh/capacity-type In [ondemand]"],
    );
    let status =
        "status: {conditions: [{type: Ready, status: 'False', reason: SubnetsNotFound}]}, spec:";
    let player = play(&(pool("", "").replacen("spec:", status, 1) + &web(1, "1", "")));
    assert_has(&causes_of(&player, "scale-up-refused"), &["not Ready (SubnetsNotFound)"]);
}

#[test]
fn an_autoscaler_whose_pod_is_evicted_brings_no_node_for_it() {
    let flagged = workload("Deployment", "scaler", 1, "1", "")
        .replace("image:", "args: [--expander=random], image:");
    let own = workload("Deployment", "karpenter", 1, "1", "");
    for objects in [group("max: 3", "") + &flagged, pool("", "") + &own] {
        let text = story("wait: 5m, steps: [kubectl drain node-1]") + &nodes(1) + &objects;
        assert_has(&causes_of(&play(&text), "unschedulable"), &["The autoscaler does not run"]);
        // One that never had a node was given only for its flags.
        assert_eq!(kinds(&play(&objects)), [""; 0]);
    }
}

fn created(object: String, day: u8) -> String {
    object.replacen(
        "metadata: {",
        &format!("metadata: {{uid: u, creationTimestamp: '2025-01-0{day}T00:00:00Z', "),
        1,
    )
}

#[test]
fn a_pod_that_has_waited_for_days_is_not_said_to_get_a_node() {
    let status = "status: {phase: Pending, conditions: [{type: PodScheduled, status: 'False', \
                  reason: Unschedulable, message: '0/1 nodes are available: 1 Insufficient cpu.'}]}, spec:";
    let dump = created(nodes(1), 3) + &created(pod("big", "6", "").replacen("spec:", status, 1), 1);
    let player = play(&(dump.clone() + &created(pool("", ""), 1)));
    assert_has(
        &causes_of(&player, "cluster-disagrees"),
        &["Pending for 2 d", "Believe your cluster"],
    );
    assert_eq!(kinds(&play(&(dump + &pool("", "")))), [""; 0], "a pool that is only being tried");
}

#[test]
fn a_dumps_pod_autoscaler_is_judged_at_once() {
    let judged = |status: &str| {
        let autoscaler = pod_autoscaler("web", 2)
            .replace("autoscaling/v1", "autoscaling/v2")
            .replace(", targetCPUUtilizationPercentage: 50", "");
        let autoscaler =
            created(autoscaler.replacen("spec:", &format!("status: {{{status}}}, spec:"), 1), 1);
        play(&(story("") + &created(nodes(1), 2) + &web(2, "1", "") + &autoscaler))
    };
    let capped = judged(
        "currentReplicas: 2, desiredReplicas: 2, conditions: [{type: ScalingLimited, status: 'True', \
         reason: TooManyReplicas}], currentMetrics: [{type: Resource, resource: {name: cpu, \
         current: {averageUtilization: 240}}}]",
    );
    assert_has(&causes_of(&capped, "autoscaler-at-limit"), &["wants 6 replicas"]);
    let blind = judged(
        "conditions: [{type: ScalingActive, status: 'False', reason: FailedGetResourceMetric}]",
    );
    assert_has(&causes_of(&blind, "autoscaler-blind"), &["FailedGetResourceMetric"]);
}

#[test]
fn a_fix_does_not_scale_against_a_pod_autoscaler() {
    let budget = object(
        "policy/v1",
        "PodDisruptionBudget",
        "web",
        "minAvailable: 1, selector: {matchLabels: {app: web}}",
    );
    let player =
        play(&nearly_idle("30", &(web(1, "500m", "") + &budget + &pod_autoscaler("web", 4))));
    assert_has(
        &fixes_of(&player, u64::MAX)[0].commands[0].run,
        &["horizontalpodautoscaler/web", "\"minReplicas\":2"],
    );
}

#[test]
fn groups_with_one_reason_share_an_answer_and_a_full_one_is_first() {
    let tainted =
        |name: &str| group("max: 3", GPU_TAINT).replace("name: g}", &format!("name: {name}}}"));
    let player = play(&(tainted("a") + &tainted("b") + &group("max: 0", "") + &web(1, "1", "")));
    let causes = causes_of(&player, "scale-up-refused");
    assert_has(
        &causes,
        &["g is at its maximum of 0 nodes.\nNode group a (and likewise b) does not grow"],
    );
    assert_has(&fix_titles(&player)[0], &["Raise the maximum of g"]);
}

#[test]
fn a_rollout_whose_new_pod_has_a_node_coming_is_not_stuck() {
    let patch = r#"{"spec":{"template":{"spec":{"tolerations":[{"operator":"Exists"}]}}}}"#;
    let step = format!("kubectl patch deploy web -p '{patch}'");
    let text = story(&format!("wait: 30, steps: [{step:?}]"))
        + &group("max: 3", GPU_TAINT)
        + &web(1, "1", "");
    assert_eq!(kinds(&play(&text)), [""; 0]);
}

#[test]
fn a_node_that_fills_up_with_other_pods_is_not_said_to_go() {
    let text = story("initialWait: 30")
        + &group("max: 2", "")
        + &node("a", "pool: g", "")
        + &node("b", "pool: g", "")
        + &web(1, "1900m", "")
        + &workload("Deployment", "cache", 1, "1", "volumes: [{name: tmp, emptyDir: {}}]");
    let fixes = fixes_of(&play(&text), u64::MAX);
    assert_has(&fixes[0].title, &["Annotate the pods of cache"]);
}
