//! The kinds that set rules for pods.

use podyard_model::{Json, obj};

use super::placement::tolerations;
use super::{Layout, name, namespace, object};
use crate::forms::slot::*;

pub fn disruption_budget() -> Layout {
    let unready_pods = &[DEFAULT, "IfHealthyBudget", "AlwaysAllow"];
    let slots = vec![
        name(),
        namespace(),
        labels("spec.selector.matchLabels", "Pods with", Suggestions::PodLabels).example("app=web"),
        count_or_percent("spec.minAvailable", "Fewest available")
            .example("1, or 50%")
            .help("Give this or the next, not both."),
        count_or_percent("spec.maxUnavailable", "Most unavailable").example("1, or 50%"),
        choice("spec.unhealthyPodEvictionPolicy", "Evict unready pods", unready_pods),
    ];
    let selector = obj! {"matchLabels" => obj! {"app" => "web"}};
    let spec = obj! {"minAvailable" => 1, "selector" => selector};
    Layout { intro: "", slots, blueprint: object("budget", spec) }
}

pub fn priority_class() -> Layout {
    let slots = vec![
        name(),
        integer("value", "Priority")
            .example("1000")
            .help("A pod that fits nowhere may preempt pods of lower priority.")
            .only_for_new(),
        choice("preemptionPolicy", "Preemption", &[DEFAULT, "PreemptLowerPriority", "Never"])
            .only_for_new(),
        toggle("globalDefault", "For pods that name no class"),
    ];
    let mut blueprint = object("high", Json::Null);
    blueprint.set("value", 1000);
    Layout { intro: "", slots, blueprint }
}

pub fn resource_quota() -> Layout {
    let slots = vec![
        name(),
        namespace(),
        pairs("spec.hard", "Limits for the namespace").example("pods=10, requests.cpu=4"),
        words("spec.scopes", "Scopes").example("NotBestEffort"),
    ];
    let spec = obj! {"hard" => obj! {"pods" => "10"}};
    Layout { intro: "", slots, blueprint: object("quota", spec) }
}

pub fn limit_range() -> Layout {
    let limit = vec![
        choice("type", "For each", &["Container", "Pod"]),
        pairs("defaultRequest", "Default request").example("cpu=250m"),
        pairs("default", "Default limit").example("cpu=1"),
        pairs("min", "Least").example("cpu=100m"),
        pairs("max", "Most").example("cpu=2"),
    ];
    let slots = vec![name(), namespace(), list("spec.limits", "Limits", List::of("limit", limit))];
    let first = obj! {"type" => "Container", "defaultRequest" => obj! {"cpu" => "250m"}};
    Layout { intro: "", slots, blueprint: object("defaults", obj! {"limits" => vec![first]}) }
}

pub fn runtime_class() -> Layout {
    let slots = vec![
        name(),
        pairs("overhead.podFixed", "Overhead of each pod").example("cpu=250m, memory=120Mi"),
        labels("scheduling.nodeSelector", "Node selector", Suggestions::NodeLabels)
            .example("runtime=kata"),
        tolerations("scheduling.tolerations"),
    ];
    let mut blueprint = object("kata", Json::Null);
    blueprint.set("handler", "kata");
    blueprint.set("overhead.podFixed.cpu", "250m");
    Layout { intro: "", slots, blueprint }
}

pub fn service() -> Layout {
    let slots = vec![
        name(),
        namespace(),
        labels("spec.selector", "Pods with", Suggestions::PodLabels)
            .example("app=web")
            .help("The scheduler spreads the pods of one Service."),
    ];
    let spec = obj! {"selector" => obj! {"app" => "web"}, "ports" => vec![obj! {"port" => 80}]};
    Layout { intro: "", slots, blueprint: object("web", spec) }
}
