//! Text as people paste it from a bug report.

use std::fs;

use podyard_scenario::findings_and_remarks;

use super::*;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/inputs/pastes");

/// A file of the folder, and words of what is told of it.
const CASES: &[(&str, &[&str])] = &[
    ("descheduler-helm-values-kind.yaml", &["DeschedulerPolicy (1)", "unread-text"]),
    ("descheduler-helm-values.yaml", &["DeschedulerPolicy (1)", "unread-text"]),
    ("describe-pod.txt", &["default/shop-db-0 fits no node", "claim data-shop-db-0 has no volume"]),
    ("drain-output.txt", &["blocked-drain", "worker-7", "kubectl get pdb"]),
    ("event-line.txt", &["0/12 nodes are available: 1 Insufficient cpu", "tied to another node"]),
    ("get-pods-and-describe.txt", &["agent-q7w2n fits no node", "1 Too many pods"]),
    ("get-pods-and-events.txt", &["charts-5c7d9b8f64-r2m7p fits no node", "another zone"]),
    ("get-pods-wide.txt", &["piled-replicas", "3 of the 3 pods", "pool-b2"]),
    ("gpu-in-use.txt", &["1 Insufficient nvidia.com/gpu"]),
    ("manifest-beside-output.txt", &["DaemonSet (1)", "cluster-disagrees"]),
    ("manifest-then-nodes.txt", &["Node (2)", "1 Insufficient cpu, 1 node(s) had untolerated"]),
    ("pod-dropped-silently.txt", &["site-4-h2k9x fits no node", "compute=true"]),
    ("policy-beside-fragment.txt", &["DeschedulerPolicy (1), part of a pod's spec"]),
    ("replicas-counted-twice.txt", &["2 Insufficient cpu", "4 running, 1 pending"]),
    ("spec-fragment.yaml", &["has become the Deployment pasted"]),
];

const NODE: &str = "Name: n1\nTaints: <none>\nAllocatable:\n  cpu: 2\n  memory: 8Gi\n  pods: 110\n\
    Non-terminated Pods: (1 in total)\n  shop  db  1500m (75%)  0 (0%)  1Gi (12%)  0 (0%)  5m\n";

fn text_of(name: &str) -> String {
    fs::read_to_string(format!("{FOLDER}/{name}")).unwrap()
}

/// The findings and remarks with their causes, the count of pods, and the notices.
fn told(text: &str) -> String {
    let player = play(text);
    let world = player.world();
    let mut lines = Vec::new();
    for finding in findings_and_remarks(world) {
        lines.push(format!("{}: {}", finding.kind.name(), finding.summary));
        lines.extend(finding.causes(world).into_iter().map(|cause| cause.text));
    }
    let pending = world.cluster().census().unscheduled;
    lines.push(format!("{} running, {pending} pending", world.cluster().pods().count() - pending));
    lines.extend(player.notices().into_iter().map(|notice| notice.message));
    lines.join("\n")
}

fn described_pod(cpu: &str, message: &str) -> String {
    format!(
        "Name: web\nNamespace: shop\nPriority: 1000\nNode: <none>\nStatus: Pending\nContainers:\n  \
         main:\n    Image: web:1\n    Requests:\n      cpu: {cpu}\nEvents:\n  \
         Warning  FailedScheduling  45s  default-scheduler  {message}\n"
    )
}

#[test]
fn each_paste_tells_its_trouble() {
    assert_eq!(fs::read_dir(FOLDER).unwrap().count(), CASES.len(), "each file needs a row");
    for (name, words) in CASES {
        assert_has(&told(&text_of(name)), words);
    }
}

#[test]
fn line_ends_colours_and_prose_change_nothing() {
    for (name, words) in CASES.iter().filter(|(name, _)| name.ends_with(".txt")) {
        let text = text_of(name);
        let coloured: String = text.lines().map(|it| format!("\x1b[32m{it}\x1b[0m\n")).collect();
        let in_prose = format!("We saw this on Monday.\n\n{text}\n\nAny idea why?\n");
        for dressed in [text.replace('\n', "\r\n"), coloured, in_prose] {
            assert_has(&told(&dressed), words);
        }
    }
}

#[test]
fn a_paste_that_is_cut_or_lacks_a_line_loads_or_is_refused() {
    let mut loaded = 0;
    for (name, _) in CASES {
        let text = text_of(name);
        let lines: Vec<&str> = text.lines().collect();
        for at in 0..lines.len() {
            let half: String = lines[at].chars().take(lines[at].len() / 2).collect();
            let cut = format!("{}\n{half}", lines[..at].join("\n"));
            let holed = [&lines[..at], &lines[at + 1..]].concat().join("\n");
            for damaged in [cut, holed, lines[at..].join("\n")] {
                let Ok(scenario) = Scenario::parse(&damaged) else { continue };
                let Ok(mut player) = Player::new(&scenario, None) else { continue };
                assert_eq!(player.finish(work_budget(&scenario)), Halt::Reached, "{damaged}");
                loaded += 1;
            }
        }
    }
    assert!(loaded > 1000, "only {loaded} loaded");
}

#[test]
fn a_cluster_that_found_no_victims_is_believed() {
    let message = "0/1 nodes are available: 1 Insufficient cpu. preemption: 0/1 nodes are \
        available: 1 No preemption victims found for incoming pod.";
    let text = format!("{NODE}\n{}", described_pod("1", message));
    assert_has(&told(&text), &["unschedulable: Pod shop/web", "1 running, 1 pending"]);
}

#[test]
fn a_message_that_the_nodes_contradict_comes_first() {
    let pod = described_pod("100m", "0/1 nodes are available: 1 Insufficient cpu.");
    let told = told(&format!("{NODE}\n{pod}"));
    assert!(told.starts_with("cluster-disagrees"), "{told}");
}

#[test]
fn what_a_paste_leaves_out_is_not_missing_from_the_cluster() {
    let more = "priorityClassName: gold, \
        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";
    let text =
        format!("```\n{NODE}```\n```yaml\n{}```", workload("Deployment", "web", 1, "4", more));
    assert_has(&told(&text), &["1 Insufficient cpu", "claim data is taken to exist", "gold"]);
}

#[test]
fn text_that_is_not_understood_is_no_all_clear() {
    let text = format!("```\n{NODE}```\n```\nE0101 sched: frobnication failed for shop/web\n```");
    assert_has(&told(&text), &["unread-text"]);
    assert_lacks(&told(NODE), &["unread-text"]);
}

#[test]
fn a_number_may_be_quoted() {
    assert_eq!(Scenario::parse(&story("wait: \"30\"")).unwrap().wait, Some(30_000));
}

#[test]
fn a_nodes_list_does_not_make_an_unready_pod_ready() {
    let text = "$ kubectl drain n1\nerror when evicting pods/\"db-0\" -n \"shop\" (will retry after \
        5s): Cannot evict pod as it would violate the pod's disruption budget.\n\
        $ kubectl get pdb -n shop\nNAME  MIN AVAILABLE  MAX UNAVAILABLE  ALLOWED DISRUPTIONS  AGE\n\
        db    N/A            1                0                    9d\n\
        $ kubectl get pods -nshop\nNAME  READY  STATUS   RESTARTS  AGE\n\
        db-0  1/1    Running  0         2d\ndb-1  0/1    Running  0         2d\n\
        $ kubectl describe nodes\n";
    let nodes =
        NODE.replace(" db ", " db-0 ") + &NODE.replace("n1", "n2").replace(" db ", " db-1 ");
    assert_has(&told(&format!("{text}{nodes}")), &["blocked-drain", "shop/db-0"]);
}

#[test]
fn a_reported_trouble_that_does_not_come_about_is_no_all_clear() {
    let stale = described_pod("100m", "0/1 nodes are available: 1 Insufficient cpu.")
        .replace("Node: <none>\nStatus: Pending", "Node: n1\nStatus: Running");
    assert_has(&told(&format!("{NODE}\n{stale}")), &["does not come about here"]);

    let policy = "apiVersion: descheduler/v1alpha2\nkind: DeschedulerPolicy\nprofiles: []";
    let in_file = format!("policy.yaml: |\n  {}", policy.replace('\n', "\n  "));
    for block in [policy, &in_file] {
        let text = format!("It never evicts any pod.\n```\n{block}\n```");
        assert_has(&told(&text), &["shows too little"]);
    }
}

#[test]
fn a_policy_with_no_cluster_says_when_it_moves_pods() {
    let values = "deschedulerPolicy: {strategies: {LowNodeUtilization: {enabled: true, params: \
        {nodeResourceUtilizationThresholds: {thresholds: {cpu: 20, pods: 10}, \
        targetThresholds: {cpu: 50, pods: 30}}}}}}";
    let words =
        ["below 20% of its cpu and 10% of its pods", "above 50% of its cpu or 30% of its pods"];
    assert_has(&told(&values.replacen(": ", ":\n  ", 1)), &words);
}

#[test]
fn old_and_rare_wordings_are_read() {
    for (text, words) in [
        (
            "They all go to the same node.\nweb-0 1/1 Running 0 9m 10.0.0.1 a\n\
             web-1 1/1 Running 0 9m 10.0.0.2 a",
            "piled-replicas",
        ),
        (
            "Our pods are in pending state.\n$ kubectl get nodes -o json | jq '.items[].spec'\n\
             {\n \"podCIDR\": \"a\",\n \"taints\": [{\"key\": \"a\", \"effect\": \"NoSchedule\"}]\n}\n\
             {\n \"podCIDR\": \"b\",\n \"taints\": [{\"key\": \"b\", \"effect\": \"NoSchedule\"}]\n}",
            "0/2 nodes are available: 2 node(s) had untolerated taint",
        ),
        ("It is stuck on this node.\nNAME STATUS AGE\na Ready 1d", "does not come about here"),
        (
            "Warning FailedAttachVolume 71s Multi-Attach error for volume \"pvc-1\" Volume is in use.\n\
             Normal SuccessfulAttachVolume 55s AttachVolume.Attach succeeded for volume \"pvc-1\"",
            "the Multi-Attach error has passed",
        ),
        (
            "Warning Evicted 4m kubelet Pod ephemeral local storage usage exceeds the total limit \
             of containers 5Ki.",
            "The kubelet said: Pod ephemeral local storage usage exceeds",
        ),
        (
            "Status: Failed\nReason: Evicted\nMessage: The node was low on resource: memory.",
            "ended-by-kubelet",
        ),
        (
            "NAME READY STATUS RESTARTS AGE\nweb 0/1 Pending 0 9m\nkube-scheduler-a 0/1 Evicted 0 9m",
            "No kube-scheduler pod is ready",
        ),
        (
            "Here is what we applied:\n```\napiVersion: v1\nkind: Node\nmetadata: {name: a}\nspec:\n  unschedulable: true\n  tain",
            "Line 8: skipped",
        ),
        (
            "The spread does not work.\nNAME STATUS AGE GPU\na Ready 1d yes\nb Ready 1d yes\n\n\
             - maxSkew: 1\n  topologyKey: gpu\n  whenUnsatisfiable: DoNotSchedule",
            "The nodes have one value of gpu",
        ),
        (
            "NAME READY STATUS RESTARTS AGE\ncoredns-5644d7b6d9-fl7h8 0/1 Pending 0 9m",
            "network plugin",
        ),
        (
            "- maxSkew: 1\n  topologyKey: zone\n  whenUnsatisfiable: DoNotSchedule",
            "A rolling update can leave the spread",
        ),
        (
            "node \"n1\" already cordoned\nI1212 round_trippers.go:436] POST \
             https://192.0.2.1/api/v1/namespaces/shop/pods/db-0/eviction 429 Too Many Requests",
            "The drain of n1 was refused the eviction of shop/db-0",
        ),
        (
            "The node was low on resource: memory. Container db was using 9Mi, which exceeds its \
             request of 0. Why?",
            "exceeds its request of 0.\n",
        ),
        (
            "0/1 nodes are available: 1 Too many pods.\nNormal NotTriggerScaleUp 5s \
             cluster-autoscaler pod didn't trigger scale-up: 1 max node group size reached",
            "Node group supposed-group is at its maximum of 1 node.",
        ),
        (
            "Name: web\nNamespace: shop\nNode: <none>\nStatus: Pending\nNode-Selectors: pool=a\n\
             Events:\n  Warning FailedScheduling 1m default-scheduler 0/3 nodes are available: \
             1 Insufficient cpu, 2 node(s) didn't match Pod's node affinity/selector.\n  Normal \
             NotTriggerScaleUp 1m cluster-autoscaler pod didn't trigger scale-up: 1 max node group \
             size reached",
            "Node group supposed-group is at its maximum of 1 node.",
        ),
        (
            "NAME STATUS ROLES AGE VERSION\nw Ready worker 1d v1.20.0\n\n0/2 nodes are available: 1 \
             Insufficient cpu, 1 node(s) had taint {node-role.kubernetes.io/master: }.",
            "w: Needs 1 CPU",
        ),
    ] {
        assert_has(&told(text), &[words]);
    }
}

#[test]
fn a_refusal_or_a_multi_attach_error_comes_about_again() {
    let refused =
        |why: &str| format!("Warning FailedCreate replicaset/web-5c8d7f9b64 Error creating: {why}");
    let forbidden = |why: &str| refused(&format!("pods \"web-5c8d7f9b64-\" is forbidden: {why}"));
    let quota = "exceeded quota: team, requested: pods=1, used: pods=2, limited: pods=2";
    let limit = "maximum cpu usage per Container is 1, but limit is 2";
    let security = "violates PodSecurity \"baseline:latest\": host namespaces (hostNetwork=true)";
    let webhook = "admission webhook \"guard.example.com\" denied the request: no";
    let attach = "Warning FailedAttachVolume pod/db-1 Multi-Attach error for volume \"pvc-1\"";
    for (text, words) in [
        (forbidden(quota), ["create-refused", "exceeded quota: team"]),
        (forbidden(limit), ["create-refused", limit]),
        (forbidden(security), ["create-refused", security]),
        (refused(webhook), ["create-refused", "guard.example.com"]),
        (attach.to_owned(), ["volume-wait", "its volume pvc-1 is attached"]),
    ] {
        assert_has(&told(&text), &words);
    }
}

#[test]
fn real_descriptions_of_claims_volumes_and_quotas_are_read() {
    let recording = include_str!("../../../../tests/reference/kubectl/describe.jsonl");
    let steps: Vec<Value> = recording.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    for (command, kind, field) in [
        ("kubectl describe pvc", "PersistentVolumeClaim", "metadata.name"),
        ("kubectl describe pv", "PersistentVolume", "spec.capacity.storage"),
        ("kubectl describe quota -n team-a", "ResourceQuota", "spec.hard"),
    ] {
        let step = steps.iter().find(|step| step["run"] == command).unwrap();
        let read = Scenario::parse(step["stdout"].as_str().unwrap()).unwrap();
        let object = read.objects.iter().find(|it| it.kind.name() == kind).expect(kind);
        assert!(!object.json.at(field).is_null(), "{kind} has no {field}");
    }
}

#[test]
fn a_scenario_of_settings_alone_plays_the_paste_beside_it() {
    let beside = |spec: &str, paste: &str| {
        let story = format!("{{apiVersion: podyard/v1, kind: Scenario, spec: {spec}}}");
        told(&format!("```\n{}\n```\n```yaml\n{story}\n```\n", text_of(paste)))
    };
    let settings = "{initialWait: 30s}";
    assert!(beside(settings, "get-pods-and-describe.txt").contains("agent-q7w2n fits no node"));
    assert!(beside(settings, "drain-output.txt").contains("blocked-drain"));
    let illustrated = beside("{steps: [kubectl get pods]}", "get-pods-and-describe.txt");
    assert!(illustrated.contains("only the nodes of pasted output are used"), "{illustrated}");
}
