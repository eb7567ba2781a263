//! `podyard check`, and how `podyard run` judges a whole run.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

mod autoscalers;
mod dumps;
#[path = "../../../scenario/tests/scenarios/manifests.rs"]
#[allow(dead_code)]
mod manifests;
mod release_to;
use manifests::*;

struct Ran {
    code: i32,
    out: String,
    err: String,
}

/// `{change}` in the arguments is a file with that text. The cluster is standard input.
fn podyard_with(arguments: &str, cluster: &str, change: &str) -> Ran {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(change.as_bytes()).unwrap();
    let arguments = arguments.replace("{change}", file.path().to_str().unwrap());
    let mut child = Command::new(env!("CARGO_BIN_EXE_podyard"))
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    _ = child.stdin.take().unwrap().write_all(cluster.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn podyard(arguments: &str, cluster: &str) -> Ran {
    podyard_with(arguments, cluster, "")
}

fn check_with(question: &str, cluster: &str, change: &str) -> Value {
    let ran = podyard_with(format!("check - -o json {question}").trim(), cluster, change);
    let report: Value = serde_json::from_str(&ran.out).expect(&ran.err);
    assert_eq!(report["safe"], ran.code == 0);
    report
}

fn check(question: &str, cluster: &str) -> Value {
    check_with(&format!("--seeds=3 {question}"), cluster, "")
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// "stays-down default/db".
fn troubles(report: &Value) -> Vec<String> {
    let word = |value: &Value| value.as_str().unwrap_or("").to_owned();
    let each = items(&report["troubles"]).iter();
    each.map(|it| format!("{} {}", word(&it["kind"]), word(&it["subject"]))).collect()
}

/// Before, lowest and after.
fn fate(report: &Value, name: &str) -> [i64; 3] {
    let found = items(&report["workloads"]).iter().find(|it| it["name"] == name).expect(name);
    ["before", "lowest", "after"].map(|key| found[key].as_i64().unwrap())
}

fn dump_of(cluster: &str) -> String {
    let report: Value = serde_json::from_str(&podyard("run - -o json", cluster).out).unwrap();
    json!({"apiVersion": "v1", "kind": "List", "items": report["objects"]}).to_string()
}

fn daemon_set(name: &str, spec: &str) -> String {
    workload("DaemonSet", name, 0, "100m", spec).replace("replicas: 0,", "")
}

fn budget(app: &str, rule: &str) -> String {
    format!(
        "---\n{{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {{name: {app}}}, \
         spec: {{{rule}, selector: {{matchLabels: {{app: {app}}}}}}}}}\n"
    )
}

fn web(replicas: usize, cpu: &str, more: &str) -> String {
    workload("Deployment", "web", replicas, cpu, more)
}

const ON_NODE_1: &str = "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: \
    [{weight: 100, preference: {matchFields: [{key: metadata.name, operator: In, values: [node-1]}]}}]}}";

#[test]
fn a_drain_a_zones_loss_and_an_upgrade_go_as_they_were_recorded() {
    let cases = include_str!("../../../../tests/reference/cases/stories-questions.jsonl");
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (story, objects) = items(&case["objects"]).split_first().unwrap();
        let question = story["metadata"]["annotations"]["reference/question"].as_str().unwrap();
        let report = check(question, &json!({"kind": "List", "items": objects}).to_string());
        let mut dips = json!({});
        for it in items(&report["workloads"]) {
            let app = it["name"].as_str().unwrap().trim_start_matches("default/");
            dips[app] =
                json!({"before": it["before"], "lowest": it["lowest"], "after": it["after"]});
        }
        assert_eq!(dips, case["expect"]["dips"], "{question}");
        let blocks = troubles(&report).iter().filter(|it| it.starts_with("blocks-drain")).count();
        assert_eq!(blocks, items(&case["expect"]["failedSteps"]).len(), "{question}");
    }
}

#[test]
fn every_trouble_has_a_cause_and_a_link_that_shows_it() {
    let cluster = include_str!("../../../../tests/reference/stories/questions/upgrade.yaml");
    let (_, objects) = cluster.split_once("---\n").unwrap();
    let report = check("", &dump_of(objects));
    for expected in
        ["blocks-drain default/stubborn", "outage default/pair", "stays-short default/db"]
    {
        assert!(troubles(&report).contains(&expected.into()), "{:?}", troubles(&report));
    }
    for trouble in items(&report["troubles"]) {
        assert!(!items(&trouble["causes"]).is_empty(), "{trouble}");
        let replay = podyard("run - -o json", trouble["link"].as_str().unwrap());
        let replay: Value = serde_json::from_str(&replay.out).unwrap();
        if trouble["finding"].is_null() {
            assert_eq!(fate(&replay, trouble["subject"].as_str().unwrap())[1], 0, "{trouble}");
        } else {
            assert!(items(&replay["findings"]).iter().any(|it| it["kind"] == trouble["finding"]));
        }
        let workloads =
            items(&replay["objects"]).iter().filter(|it| it["spec"]["template"].is_object());
        assert!(workloads.count() <= 2, "only its own workload and its set: {trouble}");
    }
}

#[test]
fn a_budget_is_proven_to_prevent_an_outage() {
    let cluster = nodes(2) + &web(2, "100m", ON_NODE_1);
    let report = check("--drain node-1", &cluster);
    assert_eq!(troubles(&report), ["outage default/web"]);
    assert_eq!(fate(&report, "default/web"), [2, 0, 2]);
    assert_eq!(report["troubles"][0]["fixes"][0]["title"], "Let a budget spare one pod at a time");
    let report = check("--drain node-1", &(cluster + &budget("web", "maxUnavailable: 1")));
    assert_eq!((report["safe"].as_bool(), fate(&report, "default/web")), (Some(true), [2, 1, 2]));
}

#[test]
fn a_single_replica_and_a_daemon_on_a_lost_node_are_safe() {
    let agent = daemon_set("agent", "");
    let report = check("--lose node-1", &(nodes(2) + &web(1, "1", ON_NODE_1) + &agent));
    assert_eq!(troubles(&report), ["single-replica default/web"]);
    assert_eq!(report["safe"], true);
    assert_eq!(fate(&report, "default/agent"), [2, 1, 1]);
}

#[test]
fn it_waits_for_what_is_slow() {
    let patient = "tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, \
        effect: NoExecute, tolerationSeconds: 6000}]";
    let report =
        check("--lose node-1", &(nodes(2) + &web(1, "1", &format!("{ON_NODE_1}, {patient}"))));
    assert_eq!(fate(&report, "default/web"), [1, 0, 1]);
    assert_eq!(report["workloads"][0]["secondsAtZero"], 6005.0);

    let slow = web(3, "100m", ON_NODE_1).replace(
        "template: {metadata: {",
        "template: {metadata: {annotations: {podyard/ready-after: 9m}, ",
    );
    assert!(slow.contains("ready-after"));
    let report = check("--drain node-1", &(nodes(2) + &slow + &budget("web", "maxUnavailable: 1")));
    assert_eq!((troubles(&report).len(), fate(&report, "default/web")), (0, [3, 2, 3]));
}

#[test]
fn what_nothing_replaces_does_not_come_back() {
    let job = "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: sums}, spec: {backoffLimit: 0, \
        template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}\n";
    let report = check("--drain node-1", &(nodes(1) + &pod("bare", "1", "") + job));
    assert_eq!(troubles(&report), ["stays-down default/bare", "stays-down default/sums"]);
}

#[test]
fn chance_is_told_from_certainty_on_any_number_of_seeds() {
    let ran = podyard("check - --drain node-1", &(nodes(3) + &web(1, "1", "")));
    let (_, rest) = ran.out.split_once("It happens in ").expect(&ran.out);
    let (count, _) = rest.split_once(" of 20 runs").unwrap();
    assert!((1..20).contains(&count.parse().unwrap()));
    let ran = podyard("check - --drain node-1", &(nodes(3) + &web(1, "1", ON_NODE_1)));
    assert_has(&ran.out, &["It happens always."]);
}

#[test]
fn old_troubles_are_told_apart_and_do_not_fail_it() {
    let stuck = workload("Deployment", "huge", 1, "64", "");
    let report = check("--drain node-1", &(nodes(3) + &web(3, "1", "") + &stuck));
    assert_eq!((report["safe"].as_bool(), troubles(&report).len()), (Some(true), 0));
    assert_eq!(report["before"][0]["kind"], "unschedulable");
}

#[test]
fn a_surge_node_gives_an_upgrade_the_room_that_it_lacks() {
    let cluster = nodes(2) + &web(2, "3", "") + &budget("web", "maxUnavailable: 1");
    assert_eq!(fate(&check("--upgrade", &cluster), "default/web"), [2, 1, 2]);
    let together = check("--upgrade --at-once=2", &cluster);
    assert_eq!(troubles(&together), ["blocks-drain default/web"]);
    assert_eq!(check("--upgrade --at-once=2 --surge=2", &cluster)["safe"], true);
}

#[test]
fn a_rollout_with_no_room_to_surge_is_a_weak_spot() {
    let report = check("", &(nodes(2) + &web(2, "3", "")));
    assert!(troubles(&report).contains(&"rollout-stuck default/web".into()), "{report}");
}

#[test]
fn fit_counts_what_needs_no_preemption() {
    let report = check("--fit deployment/web", &(nodes(10) + &web(2, "1", "")));
    assert_eq!(report["fits"], 38);
    assert_has(&report["limits"].to_string(), &["10 Insufficient cpu"]);

    let class = "---\n{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, \
        metadata: {name: high}, value: 100}\n";
    let low = workload("Deployment", "low", 1, "2", "");
    let report =
        check("--fit web", &(nodes(1) + class + &web(1, "1", "priorityClassName: high") + &low));
    assert_eq!(report["fits"], 1);
    assert_has(&report["limits"].to_string(), &["would preempt"]);
}

fn without_replicas(cpu: &str) -> String {
    web(1, cpu, "").replace("replicas: 1,", "")
}

#[test]
fn a_manifest_beside_a_dump_is_applied_in_either_order() {
    let dump = dump_of(&(nodes(3) + &web(8, "100m", "")));
    for inputs in ["- {change}", "{change} -"] {
        let ran = podyard_with(&format!("run {inputs} -o json"), &dump, &without_replicas("200m"));
        assert_eq!(fate(&serde_json::from_str(&ran.out).unwrap(), "default/web"), [8, 6, 8]);
        let link = podyard_with(&format!("link {inputs}"), &dump, &without_replicas("200m")).out;
        assert_eq!(podyard("run - -o json", &link).out, ran.out);
    }
    let refused = without_replicas("1").replace("app: web", "app: other");
    let ran = podyard_with("run - {change}", &dump, &refused);
    assert_has(&ran.out, &["8 pods ready", "kubectl apply would fail", "immutable"]);
}

#[test]
fn a_change_is_judged_by_its_rollout() {
    let dump = dump_of(&(nodes(3) + &web(8, "100m", "")));
    let apply = |change: &str| check_with("--seeds=2 --apply {change}", &dump, change);
    assert_eq!(fate(&apply(&without_replicas("200m")), "default/web"), [8, 6, 8]);
    assert_eq!(troubles(&apply(&without_replicas("64"))), ["stays-short default/web"]);
    assert_eq!(troubles(&apply(&web(8, "1", "").replace("app: web", "app: b"))), ["step-fails "]);
    assert_eq!(
        troubles(&apply(&workload("Deployment", "new", 2, "64", ""))),
        ["stays-down default/new"]
    );
    let unmodelled =
        apply("{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: a}}");
    assert_eq!(unmodelled["safe"], true);
    assert_has(&unmodelled["notices"].to_string(), &["Ingress"]);
}

#[test]
fn a_change_that_a_cluster_would_refuse_or_that_empties_a_daemon_set_is_not_safe() {
    let agent = |more| daemon_set("agent", more);
    let dump = dump_of(&(nodes(2) + &agent("")));
    for (change, trouble) in [
        (agent("nodeSelector: {a: b}"), "outage default/agent"),
        (agent("nodeSelecter: {a: b}"), "step-fails "),
        (agent("").replace("DaemonSet", "DaemonSte"), "step-fails "),
        (budget("agent", "minAvailable: 1").replace("policy/v1", "policy/v1beta1"), "step-fails "),
    ] {
        assert_eq!(troubles(&check_with("--seeds=1 --apply {change}", &dump, &change)), [trouble]);
    }
    let beside = check_with("--seeds=1 {change}", &dump, &agent("nodeSelector: {a: b}"));
    assert_eq!(troubles(&beside), ["outage default/agent"]);
}

#[test]
fn losing_half_of_the_control_plane_is_not_safe() {
    let master =
        |name| node(name, "node-role.kubernetes.io/control-plane: ''", "unschedulable: true");
    let cluster = ["m1", "m2", "m3"].map(master).concat() + &nodes(1) + &web(1, "1", "");
    assert_eq!(check("--lose m1", &cluster)["safe"], true);
    assert_eq!(troubles(&check("--lose m1,m2", &cluster)), ["no-control-plane "]);
}

#[test]
fn a_probes_delay_outlasts_the_pause_of_an_upgrade() {
    let cluster = nodes(2) + &web(2, "100m", "");
    assert_eq!(check("--upgrade --only node-1", &cluster)["safe"], true);
    let slow = cluster.replace(
        "image:",
        "readinessProbe: {initialDelaySeconds: 300, tcpSocket: {port: 1}}, image:",
    );
    let report = check("--upgrade", &slow);
    assert!(report["workloads"][0]["secondsAtZero"].as_f64() > Some(300.0), "{report}");
}

#[test]
fn what_has_no_ready_pod_can_be_stranded_too() {
    let pinned = "nodeSelector: {kubernetes.io/hostname: node-1}";
    let unready = web(1, "1", pinned).replace(
        "template: {metadata: {",
        "template: {metadata: {annotations: {podyard/ready-after: never}, ",
    );
    let nightly = format!(
        "---\n{{apiVersion: batch/v1, kind: CronJob, metadata: {{name: backup}}, spec: {{schedule: '0 3 * * *', \
         jobTemplate: {{spec: {{template: {{spec: {}}}}}}}}}}}\n",
        pod_spec("1", &format!("{pinned}, restartPolicy: Never"))
    );
    let cluster = nodes(2) + &unready + &nightly;
    assert_eq!(troubles(&check("--drain node-2", &cluster)), [""; 0]);
    let mut found = troubles(&check("--drain node-1", &cluster));
    found.sort();
    assert_eq!(found, ["stays-down default/backup", "stays-down default/web"]);
}

#[test]
fn replicas_that_were_applied_before_are_reset_as_kubectl_does() {
    let manifest = json!(web(8, "100m", ""));
    let cluster =
        story(&format!("steps: [{{run: kubectl apply -f -, stdin: {manifest}}}]")) + &nodes(3);
    let report = check_with("--seeds=2 --apply {change}", &cluster, &without_replicas("100m"));
    assert_eq!(troubles(&report), ["loses-replicas default/web"]);
    assert_eq!(
        report["troubles"][0]["fixes"][0]["title"],
        "Have kubectl forget what it last applied"
    );
}

#[test]
fn reports_for_others_have_no_private_values() {
    let secret = |text: String| text.replace("image:", "env: [{name: A, value: hunter2}], image:");
    let cluster = nodes(2) + &secret(web(2, "3", ""));
    assert!(cluster.contains("hunter2"));
    for format in ["json", "markdown"] {
        let arguments = format!("check - --seeds=1 --apply {{change}} -o {format}");
        let ran = podyard_with(&arguments, &cluster, &secret(web(2, "3500m", "")));
        assert_has(&ran.out, &["rollout-stuck"]);
        assert!(!ran.out.contains("hunter2"));
    }
    let text = podyard_with("check - --apply {change}", &cluster, &secret(web(2, "3500m", ""))).out;
    let link = text.split_whitespace().find(|word| word.contains("#v1.")).unwrap();
    let shared = podyard("unlink -", link).out;
    assert!(shared.contains("redacted-") && !shared.contains("hunter2"), "{shared}");
}

#[test]
fn a_question_that_would_be_safe_for_nothing_is_refused() {
    let in_shop = web(1, "1", "").replacen("name: web", "name: web, namespace: shop", 1);
    let cluster = node("node-1", "topology.kubernetes.io/zone: a", "") + &in_shop;
    for (question, error) in [
        ("--drain node-2", "did you mean node-1?"),
        ("--drain node-1 node-2", "put commas between"),
        ("--lose a", "give topology.kubernetes.io/zone=a"),
        ("--lose zone=a", "did you mean the label topology.kubernetes.io/zone?"),
        ("--lose topology.kubernetes.io/zone=b", "the values of topology.kubernetes.io/zone are a"),
        ("--fit deployment/wob", "did you mean web?"),
        ("--apply {change}", "give --namespace shop"),
        ("--apply -", "cannot both be standard input"),
    ] {
        let ran = podyard_with(&format!("check - {question}"), &cluster, &web(1, "1", ""));
        assert_eq!(ran.code, 2, "{question}");
        assert_has(&ran.err, &[error]);
    }
    assert_has(&podyard("check -", &nodes(2)).err, &["no pods"]);
}

#[test]
fn a_run_names_its_failed_steps_and_what_came_and_went() {
    let steps = story("steps: [kubectl drain node-1 --timeout=30s, kubectl uncordon node-1]");
    let cluster = steps + &nodes(2) + &web(1, "1", ON_NODE_1) + &budget("web", "minAvailable: 1");
    for format in ["text", "markdown"] {
        let out = podyard(&format!("run - -o {format}"), &cluster).out;
        assert_has(&out, &["Step 1 failed", "1 trouble came and went (Blocked drain: web)"]);
        assert!(!out.contains("No findings"), "{out}");
    }
    let report: Value = serde_json::from_str(&podyard("run - -o json", &cluster).out).unwrap();
    assert_eq!(
        (&report["passed"][0]["since"], &report["passed"][0]["until"]),
        (&json!(5.0), &json!(40.0))
    );
}

#[test]
fn a_run_counts_ready_pods_and_names_what_is_down() {
    let steps = story("steps: [{run: kubelet stop node-1, wait: 2m}]");
    let out = podyard("run -", &(steps + &nodes(2) + &web(1, "1", ON_NODE_1))).out;
    assert_has(
        &out,
        &["2 nodes, 1 lost; 0 pods ready, 1 not ready", "default/web is down", "1m10s+  0 of 1"],
    );
}

#[test]
fn a_workload_that_is_still_down_has_not_come_and_gone() {
    let lost = "{run: kubelet stop node-1, wait: 10m}";
    let cluster = nodes(2) + &workload("StatefulSet", "db", 1, "1", ON_NODE_1);
    let report = |steps: &str| podyard("run -", &(story(&format!("steps: [{steps}]")) + &cluster));
    let down = report(lost).out;
    assert_has(&down, &["stuck-deletion", "0 of 1"]);
    assert!(!down.contains("came and went"), "{down}");
    let back = report(&format!("{lost}, {{run: kubelet start node-1, wait: 10m}}")).out;
    assert_has(&back, &["came and went", "Short of replicas: db"]);
}

/// `more` are further fields of its container, and `spec` of its pod.
fn app(replicas: u32, more: &str, spec: &str) -> String {
    format!(
        "---\n{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: app}}, spec: {{
  replicas: {replicas}, selector: {{matchLabels: {{app: app}}}},
  template: {{metadata: {{labels: {{app: app}}}},
    spec: {{containers: [{{name: main, image: app, {more}}}], {spec}}}}}}}}}\n"
    )
}

#[test]
fn a_slip_that_scheduling_does_not_read_still_spoils_a_change() {
    let cluster = nodes(2) + &app(2, "", "");
    let answer = |change: &str| check_with("--seeds=1 --apply {change}", &cluster, change);
    let mount = "volumeMounts: [{name: data, mountPath: /data}]";
    for (slip, words) in [
        (mount, "mounts data"),
        ("env: [{name: PORT, value: 80}]", "env[0].value"),
        ("env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]", "both"),
        ("ports: [{name: prometheus-metrics, containerPort: 80}]", "15 characters"),
        ("ports: [{name: a, containerPort: 80}, {name: a, containerPort: 81}]", "two ports"),
        ("imagePullPolicy: always", "imagePullPolicy"),
        ("readinessProbe: {periodSeconds: 5}", "one handler"),
        ("livenessProbe: {tcpSocket: {port: 80}, successThreshold: 2}", "successThreshold"),
        ("securityContext: {runAsNonRoot: true, runAsUser: 0}", "runAsNonRoot"),
        ("resources: {limits: {memory: 512m}}", "less than 1Mi"),
    ] {
        let report = answer(&app(2, slip, ""));
        assert_eq!(report["safe"], false, "{slip}");
        assert_has(report["troubles"][0]["summary"].as_str().unwrap(), &[words]);
    }
    assert_eq!(answer(&app(2, mount, "volumes: [{name: data, emptyDir: {}}]"))["safe"], true);
    let gated = answer(&app(2, "", "schedulingGates: [{name: example.com/wait}]"));
    assert_eq!(troubles(&gated), ["rollout-stuck default/app"]);
}

#[test]
fn what_is_left_with_no_pods_has_not_come_back() {
    let emptied = check_with("--apply {change}", &(nodes(1) + &app(1, "", "")), &app(0, "", ""));
    assert_eq!(troubles(&emptied), ["outage default/app"]);
    let edge = node("edge-1", "role: edge", "") + &node("edge-2", "role: edge", "");
    let cluster = nodes(3) + &edge + &daemon_set("ingress", "nodeSelector: {role: edge}");
    assert_eq!(troubles(&check("--lose role=edge", &cluster)), ["outage default/ingress"]);
}

#[test]
fn the_control_plane_is_upgraded_one_node_at_a_time() {
    let master = |name| node(name, "node-role.kubernetes.io/control-plane: ''", "");
    let cluster = master("a") + &master("b") + &master("c") + &nodes(1) + &daemon_set("agent", "");
    assert_eq!(check("--upgrade", &cluster)["safe"], true);
    assert_eq!(troubles(&check("--upgrade --at-once 2", &cluster)), ["no-control-plane "]);
}
