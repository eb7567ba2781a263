//! The fields of a pod, and so of every workload's template.

use podyard_model::{Kind, obj};

use super::placement::{node_affinity, pod_affinity, spread_constraints, tolerations};
use crate::forms::path::Path;
use crate::forms::slot::*;

pub fn template() -> Vec<Slot> {
    let requests = first_container().then("resources.requests");
    let priority_classes = Suggestions::NamesOf(Kind::PriorityClass);
    vec![
        text(requests.key("cpu"), "CPU request").example("none"),
        text(requests.key("memory"), "Memory request").example("none"),
        text(first_container().key("image"), "Image").example("nginx"),
        suggest("spec.priorityClassName", "Priority class", priority_classes),
        pairs("metadata.labels", "Pod labels").example("app=NAME, unless you give others"),
        labels("spec.nodeSelector", "Node selector", Suggestions::NodeLabels)
            .example("disk=ssd")
            .help("The node must have all these labels."),
        group("Node affinity", below("spec.affinity.nodeAffinity", node_affinity())),
        group("Tolerations", vec![tolerations("spec.tolerations")]),
        group("Spread", vec![spread()]),
        group("Keep away from other pods", below("spec.affinity.podAntiAffinity", pod_affinity())),
        group("Run beside other pods", below("spec.affinity.podAffinity", pod_affinity())),
        group("Host ports", host_ports()),
        group("Volumes", vec![volumes()]),
        group("Limits, GPUs and more containers", limits_and_containers()),
        group("Scheduler, gates and runtime", scheduling()),
        group("How it behaves", behaviour()),
    ]
}

fn first_container() -> Path {
    Path::from("spec.containers").first()
}

fn spread() -> Slot {
    let constraints = spread_constraints(vec![
        labels("labelSelector.matchLabels", "Pods to count", Suggestions::PodLabels)
            .example("the pod's own labels"),
        words("matchLabelKeys", "Count only pods with the same value of")
            .example("pod-template-hash"),
    ]);
    list("spec.topologySpreadConstraints", "Topology spread constraints", constraints)
}

fn host_ports() -> Vec<Slot> {
    let port = vec![
        integer("containerPort", "Container port").example("8080"),
        integer("hostPort", "Host port").example("none"),
        choice("protocol", "Protocol", &[DEFAULT, "TCP", "UDP", "SCTP"]),
    ];
    let ports =
        List::of("port", port).starting_from(obj! {"containerPort" => 8080, "hostPort" => 8080});
    vec![
        toggle("spec.hostNetwork", "Host network")
            .help("Every container port is then a host port."),
        list(first_container().key("ports"), "Ports", ports),
    ]
}

fn volumes() -> Slot {
    let claims = Suggestions::NamesOf(Kind::PersistentVolumeClaim);
    let volume = vec![
        text("name", "Name").example("data"),
        suggest("persistentVolumeClaim.claimName", "Claim", claims),
        switch("emptyDir", "An emptyDir instead", Switch::of(Vec::new())),
    ];
    let volumes = List::of("volume", volume).starting_from(obj! {"name" => "data"});
    list("spec.volumes", "Volumes", volumes)
}

fn limits_and_containers() -> Vec<Slot> {
    vec![
        pairs(first_container().then("resources.limits"), "Limits")
            .example("cpu=1, nvidia.com/gpu=1")
            .help("A limit with no request is the request too."),
        pairs("spec.resources.requests", "Requests of the pod as a whole")
            .example("cpu=1, memory=1Gi"),
        more_containers(),
        init_containers(),
    ]
}

fn more_containers() -> Slot {
    let container = vec![
        text("name", "Name").example("proxy"),
        text("image", "Image").example("envoy"),
        pairs("resources.requests", "Requests").example("cpu=100m, memory=64Mi"),
        pairs("resources.limits", "Limits").example("cpu=1"),
    ];
    let containers = List::of("container", container)
        .kind(ListKind::Rest)
        .starting_from(obj! {"name" => "proxy", "image" => "envoy"});
    list("spec.containers", "More containers", containers)
        .help("Their requests are added to the first one's.")
}

fn init_containers() -> Slot {
    let container = vec![
        text("name", "Name").example("init"),
        text("image", "Image").example("busybox"),
        pairs("resources.requests", "Requests").example("cpu=1"),
        choice("restartPolicy", "Restart policy", &[DEFAULT, "Always"])
            .help("Always makes it a sidecar."),
    ];
    let containers = List::of("init container", container)
        .starting_from(obj! {"name" => "init", "image" => "busybox"});
    list("spec.initContainers", "Init containers", containers).help(
        "The largest one counts, if it is more than the others together. A sidecar is added to \
         them.",
    )
}

fn scheduling() -> Vec<Slot> {
    let gates = List::of("gate", vec![text("name", "Name").example("example.com/ready")]);
    vec![
        text("spec.schedulerName", "Scheduler profile").example("default-scheduler"),
        suggest("spec.nodeName", "Node name", Suggestions::NamesOf(Kind::Node))
            .help("A pod that names its node never meets the scheduler."),
        suggest("spec.runtimeClassName", "Runtime class", Suggestions::NamesOf(Kind::RuntimeClass)),
        list("spec.schedulingGates", "Scheduling gates", gates)
            .help("The scheduler leaves the pod alone until all are removed."),
    ]
}

fn behaviour() -> Vec<Slot> {
    let annotations = Path::from("metadata.annotations");
    let evict = annotations.key("descheduler.alpha.kubernetes.io/evict");
    vec![
        text(annotations.key("podyard/ready-after"), "Ready after").example("1s, or never"),
        text(annotations.key("podyard/runs-for"), "Finishes after").example("30s"),
        text(annotations.key("podyard/crashes-after"), "Crashes after").example("10s"),
        text(annotations.key("podyard/stops-after"), "Takes to stop").example("1s"),
        choice(evict, "Descheduler may always evict it", &[DEFAULT, "true"]),
    ]
}
