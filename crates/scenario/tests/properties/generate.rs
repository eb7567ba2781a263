//! Random clusters and commands, each a function of its seed.

use fastrand::Rng;
use podyard_engine::World;
use podyard_model::Kind;
use podyard_scenario::Scenario;
use serde_json::{Value, json};

const ZONE: &str = "topology.kubernetes.io/zone";
const HOSTNAME: &str = "kubernetes.io/hostname";
const APPS: usize = 5;

fn pick<T: Clone>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())].clone()
}

fn node(rng: &mut Rng, index: usize) -> Value {
    let labels = json!({ZONE: pick(rng, &["a", "b", "c"]), "disk": pick(rng, &["ssd", "hdd"])});
    let size = json!({"cpu": pick(rng, &["1", "2", "4"]), "memory": "4Gi", "pods": pick(rng, &["4", "110"])});
    json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": format!("node-{index}"), "labels": labels}, "status": {"allocatable": size}})
}

fn template(rng: &mut Rng, app: &str) -> Value {
    let requests =
        json!({"cpu": pick(rng, &["100m", "500m", "900m"]), "memory": pick(rng, &["64Mi", "1Gi"])});
    let mut spec = json!({"containers": [{"name": "main", "image": "app:1", "resources": {"requests": requests}}]});
    let mut annotations = json!({});
    for _ in 0..rng.usize(..3) {
        let mut other = json!({"matchLabels": {"app": format!("app-{}", rng.usize(..APPS))}});
        if rng.usize(..4) == 0 {
            other["matchExpressions"] = json!([{"key": "apps.kubernetes.io/pod-index", "operator": pick(rng, &["In", "NotIn"]), "values": ["0"]}]);
        }
        let term = json!([{"labelSelector": other, "topologyKey": pick(rng, &[ZONE, HOSTNAME])}]);
        match rng.usize(..11) {
            0 => spec["containers"][0]["ports"] = json!([{"containerPort": 80, "hostPort": 80}]),
            1 => spec["nodeSelector"] = json!({"disk": "ssd"}),
            2 => {
                spec["affinity"]["podAntiAffinity"] =
                    json!({"requiredDuringSchedulingIgnoredDuringExecution": term})
            }
            3 => {
                spec["affinity"]["podAffinity"] =
                    json!({"requiredDuringSchedulingIgnoredDuringExecution": term})
            }
            4 | 5 => {
                let selector = json!({"matchLabels": {"app": app}});
                spec["topologySpreadConstraints"] = json!([{"maxSkew": 1, "topologyKey": pick(rng, &[ZONE, HOSTNAME]), "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector}]);
            }
            6 => spec["priorityClassName"] = json!("high"),
            7 => {
                spec["tolerations"] = json!([{"key": "team", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 8}])
            }
            8 => spec["nodeName"] = json!("node-0"),
            9 => annotations["podyard/stops-after"] = json!("7s"),
            _ => {
                annotations[pick(
                    rng,
                    &["podyard/ready-after", "podyard/crashes-after", "podyard/runs-for"],
                )] = json!("6s")
            }
        }
    }
    json!({"metadata": {"labels": {"app": app}, "annotations": annotations}, "spec": spec})
}

fn workload(rng: &mut Rng, app: &str) -> Value {
    let kind = pick(rng, &["Deployment", "Deployment", "StatefulSet", "DaemonSet", "Job"]);
    let mut spec =
        json!({"template": template(rng, app), "selector": {"matchLabels": {"app": app}}});
    match kind {
        "Job" => {
            spec = json!({"template": spec["template"], "parallelism": 2, "completions": 5});
            spec["template"]["spec"]["restartPolicy"] = json!(pick(rng, &["Never", "OnFailure"]));
        }
        "DaemonSet" if rng.bool() => {
            spec["updateStrategy"] = json!({"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}})
        }
        "DaemonSet" => {}
        _ => spec["replicas"] = json!(rng.usize(1..6)),
    }
    json!({"apiVersion": if kind == "Job" { "batch/v1" } else { "apps/v1" }, "kind": kind, "metadata": {"name": app}, "spec": spec})
}

pub fn scenario(rng: &mut Rng, nodes: std::ops::Range<usize>) -> Scenario {
    let mut objects: Vec<Value> = (0..rng.usize(nodes)).map(|index| node(rng, index)).collect();
    objects.push(json!({"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": "high"}, "value": 100}));
    for app in (0..APPS).map(|index| format!("app-{index}")) {
        objects.push(workload(rng, &app));
        if rng.bool() {
            let spec =
                json!({"minAvailable": rng.usize(1..4), "selector": {"matchLabels": {"app": app}}});
            objects.push(json!({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": app}, "spec": spec}));
        }
    }
    let enabled = json!({"balance": {"enabled": ["RemoveDuplicates"]}});
    objects.push(json!({"apiVersion": "descheduler/v1alpha2", "kind": "DeschedulerPolicy", "profiles": [{"name": "main", "plugins": enabled}]}));
    let spec = json!({"seed": rng.u32(..), "deschedulerInterval": 0});
    objects.push(json!({"apiVersion": "podyard/v1", "kind": "Scenario", "metadata": {"name": "random"}, "spec": spec}));
    Scenario::parse(&json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string())
        .unwrap()
}

/// A command about objects that exist now.
pub fn command(rng: &mut Rng, world: &World) -> String {
    let mut any = |kinds: &[Kind]| {
        let all: Vec<_> = kinds.iter().flat_map(|kind| world.list(*kind, None)).collect();
        rng.choice(all).map_or(("pod".into(), "none".into()), |id| {
            (id.kind.name().to_lowercase(), id.key.name)
        })
    };
    let ((_, node), (_, pod)) = (any(&[Kind::Node]), any(&[Kind::Pod]));
    let (kind, name) = any(&[Kind::Deployment, Kind::StatefulSet, Kind::DaemonSet]);
    match rng.usize(..19) {
        0 => format!("kubectl cordon {node}"),
        1 => format!("kubectl uncordon {node}"),
        2 | 3 => format!("kubectl drain {node} --ignore-daemonsets --force --timeout=12s"),
        4 => format!(
            "kubectl label node {node} disk={} {ZONE}={} --overwrite",
            pick(rng, &["ssd", "hdd"]),
            pick(rng, &["a", "b"])
        ),
        5 => {
            format!("kubectl taint node {node} team=x:{}", pick(rng, &["NoSchedule", "NoExecute"]))
        }
        6 => format!("kubectl taint node {node} team-"),
        7 => format!("kubectl scale {kind} {name} --replicas={}", rng.usize(..9)),
        8 | 9 => format!("kubectl set image {kind}/{name} main=app:{}", rng.usize(2..5)),
        10 => format!("kubectl rollout undo {kind}/{name}"),
        11 => format!("kubectl delete pod {pod} --wait=false"),
        12 => format!("kubectl label pod {pod} app=app-{} --overwrite", rng.usize(..APPS)),
        13 => format!("kubelet {} {node}", pick(rng, &["stop", "start", "restart"])),
        14 => format!(
            "pressure {node} {} {}",
            pick(rng, &["memory", "disk"]),
            pick(rng, &["on", "off"])
        ),
        15 => format!(
            "kubectl delete {kind} {name} --wait=false --cascade={}",
            pick(rng, &["orphan", "background"])
        ),
        16 => format!("kubectl delete node {node}"),
        17 => "deschedule".into(),
        _ => format!(
            "kubectl run bare-{} --image=app:1 --labels=app=app-{}",
            rng.u16(..),
            rng.usize(..APPS)
        ),
    }
}
