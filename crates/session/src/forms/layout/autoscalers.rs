//! What the autoscalers are told.

use podyard_model::autoscaling::Settings;
use podyard_model::clock::format_duration;
use podyard_model::{Json, Kind, obj};

use super::cluster::taint;
use super::{Layout, name, namespace, object};
use crate::forms::path::Path;
use crate::forms::slot::*;

fn scale_target(kind: Kind, name: &str) -> Json {
    obj! {"apiVersion" => kind.api_version(), "kind" => kind.name(), "name" => name}
}

pub fn pod_autoscaler() -> Layout {
    let metric = Path::from("spec.metrics").first();
    let slots = vec![
        name(),
        namespace(),
        suggest("spec.scaleTargetRef.name", "Workload", Suggestions::NamesOf(Kind::Deployment)),
        integer("spec.minReplicas", "Fewest replicas").example("1"),
        integer("spec.maxReplicas", "Most replicas"),
        integer(metric.join(&"resource.target.averageUtilization".into()), "Target, in percent")
            .help("How much of its request a pod should use."),
        integer("spec.behavior.scaleDown.stabilizationWindowSeconds", "Seconds before it shrinks")
            .example("300"),
    ];
    let target = obj! {"type" => "Utilization", "averageUtilization" => 50};
    let cpu = obj! {"type" => "Resource", "resource" => obj! {"name" => "cpu", "target" => target}};
    let spec = obj! {
        "scaleTargetRef" => scale_target(Kind::Deployment, "web"),
        "maxReplicas" => 10,
        "metrics" => vec![cpu],
    };
    Layout { intro: "", slots, blueprint: object("web", spec) }
}

pub fn node_group() -> Layout {
    let node = vec![
        text("status.allocatable.cpu", "CPU").example("4"),
        text("status.allocatable.memory", "Memory").example("8Gi"),
        labels("metadata.labels", "Labels", Suggestions::NodeLabels).example("pool=small"),
        list("spec.taints", "Taints", List::of("taint", taint())),
    ];
    let mut slots = vec![
        name(),
        integer("spec.min", "Fewest nodes").example("0"),
        integer("spec.max", "Most nodes"),
        text("spec.bootTime", "Time to boot").example("1m"),
    ];
    slots.extend(below("spec.template", node));
    let mut spec = obj! {"max" => 3};
    spec.set("template.status.allocatable", obj! {"cpu" => "4", "memory" => "8Gi"});
    let intro = "The Cluster Autoscaler adds nodes like this for pods that fit no other.";
    Layout { intro, slots, blueprint: object("workers", spec) }
}

pub fn machine_autoscaler() -> Layout {
    let slots = vec![
        name(),
        namespace(),
        suggest("spec.scaleTargetRef.name", "MachineSet", Suggestions::NamesOf(Kind::MachineSet)),
        integer("spec.minReplicas", "Fewest nodes"),
        integer("spec.maxReplicas", "Most nodes"),
    ];
    let target = scale_target(Kind::MachineSet, "workers");
    let spec = obj! {"scaleTargetRef" => target, "minReplicas" => 0, "maxReplicas" => 3};
    Layout { intro: "", slots, blueprint: object("workers", spec) }
}

pub fn flags() -> Layout {
    let expanders = &[DEFAULT, "LeastWaste", "Priority", "Random", "most-pods", "least-nodes"];
    let slots = vec![
        name(),
        choice(Path::from("spec.expanders").first(), "Which group grows", expanders)
            .help("--expander"),
        toggle("spec.balanceSimilarNodeGroups", "Keep similar groups even")
            .help("--balance-similar-node-groups"),
        integer("spec.resourceLimits.maxNodesTotal", "Most nodes in all")
            .example("no limit")
            .help("--max-nodes-total"),
        text("spec.scaleDown.utilizationThreshold", "Unneeded up to")
            .example("0.5")
            .help("--scale-down-utilization-threshold: the share that is requested, from 0 to 1."),
        text("spec.scaleDown.unneededTime", "Unneeded for")
            .example("10m")
            .help("--scale-down-unneeded-time"),
        text("spec.scaleDown.delayAfterAdd", "No removal after a scale-up for")
            .example("10m")
            .help("--scale-down-delay-after-add"),
        toggle("spec.ignoreDaemonsetsUtilization", "Leave DaemonSets out of the share")
            .help("--ignore-daemonsets-utilization"),
    ];
    let intro = "The Cluster Autoscaler's flags. They come after those of its Deployment.";
    Layout { intro, slots, blueprint: object("default", obj! {}) }
}

/// The fields of that form, where they are not the default.
pub fn flags_in_force(settings: &Settings) -> Json {
    let fields = |it: &Settings| -> [(&str, Json); 7] {
        [
            ("expanders", Json::list(it.expanders.iter().map(|it| it.word()))),
            ("balanceSimilarNodeGroups", it.balances.into()),
            ("resourceLimits.maxNodesTotal", it.max_nodes.into()),
            ("scaleDown.utilizationThreshold", it.threshold.to_string().into()),
            ("scaleDown.unneededTime", format_duration(it.unneeded_time).into()),
            ("scaleDown.delayAfterAdd", format_duration(it.delay_after_add).into()),
            ("ignoreDaemonsetsUtilization", it.ignores_daemons.into()),
        ]
    };
    let mut spec = obj! {};
    for ((path, value), (_, usual)) in
        fields(settings).into_iter().zip(fields(&Settings::default()))
    {
        if value != usual {
            spec.set(path, value);
        }
    }
    spec
}

pub fn node_pool() -> Layout {
    let keys = Suggestions::Fixed(&[
        "karpenter.sh/capacity-type",
        "kubernetes.io/arch",
        "node.kubernetes.io/instance-type",
        "topology.kubernetes.io/zone",
    ]);
    let requirement = vec![
        suggest("key", "Node label", keys),
        choice("operator", "Operator", &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]),
        words("values", "Values").example("on-demand, spot"),
    ];
    let policies = &["WhenEmptyOrUnderutilized", "WhenEmpty"];
    let slots = vec![
        name(),
        pairs("spec.limits", "Limits").example("cpu=100"),
        list(
            "spec.template.spec.requirements",
            "Requirements",
            List::of("requirement", requirement),
        ),
        labels("spec.template.metadata.labels", "Labels", Suggestions::NodeLabels),
        list("spec.template.spec.taints", "Taints", List::of("taint", taint())),
        choice("spec.disruption.consolidationPolicy", "Remove nodes", policies),
        text("spec.disruption.consolidateAfter", "After a pause of").example("0s, or Never"),
        integer("spec.weight", "Weight").help("The heaviest pool is asked first."),
    ];
    let mut spec = obj! {"limits" => obj! {"cpu" => "100"}};
    let class =
        obj! {"group" => "karpenter.k8s.aws", "kind" => "EC2NodeClass", "name" => "default"};
    spec.set("template.spec.nodeClassRef", class);
    let intro = "Karpenter launches the cheapest instance type that holds the pods that wait.";
    Layout { intro, slots, blueprint: object("default", spec) }
}
