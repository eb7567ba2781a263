//! Changes to what the autoscalers are told: bounds, flags and annotations.

use podyard_engine::autoscalers::{Bounds, Fleet};
use podyard_engine::{Cluster, Pod, World};
use podyard_kubectl::quote;
use podyard_model::autoscaling::Flag;
use podyard_model::kinds::{cluster_autoscaler, machine_set};
use podyard_model::{Json, Kind, Ref, obj, show_amount};

use super::command::target;
use super::{Change, Command, cost};
use crate::pods::stored_workload;
use crate::scaling::fleets::allowances;
use crate::words::joined;

pub(super) const IN_THE_CLOUD: &str =
    "A NodeGroup exists only here. Make the same change to the group in your cloud.";

/// Makes room for so many more nodes. A pool's limits grow by half for each.
pub(crate) fn raise_bound(fleet: &Fleet, nodes: usize) -> Option<Change> {
    let id = &fleet.id;
    let Bounds::Nodes { max, .. } = fleet.bounds else { return raise_limits(fleet, nodes) };
    let max = max.max(fleet.size()) + nodes;
    let patch = match id.kind {
        Kind::MachineSet => {
            let annotations = obj! {&machine_set::bound_key("max") => max.to_string()};
            obj! {"metadata" => obj! {"annotations" => annotations}}
        }
        Kind::MachineAutoscaler => obj! {"spec" => obj! {"maxReplicas" => max}},
        _ => obj! {"spec" => obj! {"max" => max}},
    };
    let title = format!("raise the maximum of {} to {max}", id.key.name);
    let command = Command::merge_patch(id, &patch);
    let change = Change::by_command(&format!("bound {id}"), title, cost::SLIGHT, command);
    Some(if id.kind == Kind::NodeGroup { change.noting(IN_THE_CLOUD) } else { change })
}

/// Only those of which half is used or more, if there are such.
fn raise_limits(fleet: &Fleet, halves: usize) -> Option<Change> {
    let mut tight = allowances(fleet);
    if tight.iter().any(|it| it.used >= it.limit / 2) {
        tight.retain(|it| it.used >= it.limit / 2);
    }
    let raised = tight.iter().map(|it| {
        let unit = match it.resource.as_str() {
            "cpu" => 1000,
            "memory" | "ephemeral-storage" => 1 << 30,
            _ => 1,
        };
        let half = (it.limit.max(it.used) / unit / 2).max(1).saturating_mul(unit);
        let limit = it.limit.max(it.used).saturating_add(half.saturating_mul(halves as i64));
        (it.resource.as_str(), show_amount(&it.resource, limit))
    });
    let raised: Vec<(&str, String)> = raised.collect();
    raised.first()?;
    let id = &fleet.id;
    let list = joined(raised.iter().map(|(resource, limit)| format!("{resource}={limit}")), ", ");
    let limits = raised.iter().map(|(resource, limit)| ((*resource).into(), limit.into()));
    let patch = Command::patch_spec(id, obj! {"limits" => Json::map(limits.collect())});
    let title = format!("raise the limits of {} to {list}", id.key.name);
    Some(Change::by_command(&format!("bound {id}"), title, cost::SLIGHT, patch))
}

/// In the Deployment that has the flags, or else in a ClusterAutoscaler.
pub(crate) fn set_autoscaler_flag(world: &World, flag: Flag, value: Json) -> Option<Change> {
    let word =
        format!("{}={}", flag.name(), value.as_str().map_or(value.to_string(), String::from));
    let change = |command| {
        let title = format!("run the Cluster Autoscaler with {word}");
        Change::by_command(flag.name(), title, cost::OWN_OBJECT, command)
    };
    let mut json = Json::Null;
    json.set(cluster_autoscaler::field_of(flag)?, value.clone());
    if let Some(object) = world.cluster().objects(Kind::ClusterAutoscaler).next() {
        return Some(change(Command::merge_patch(&object.id, &json)));
    }
    if let Some(host) = world.cluster_autoscaler_host() {
        return Some(change(add_argument(world.cluster(), host, &word)?));
    }
    let kind = Kind::ClusterAutoscaler;
    json.extend(&obj! {"apiVersion" => kind.api_version(), "kind" => kind.name()});
    json.set("metadata.name", "default");
    let caveat = "The object is OpenShift's. Elsewhere, set the flag itself.";
    Some(change(Command::apply(&[json])).noting(caveat))
}

/// The last of two like flags counts.
fn add_argument(cluster: &Cluster, deployment: &Ref, word: &str) -> Option<Command> {
    let container =
        cluster.object(deployment)?.json.at("spec.template.spec.containers").items().first()?;
    let list = if container.has("args") { "args" } else { "command" };
    let path = format!("/spec/template/spec/containers/0/{list}/-");
    Some(Command::json_patch(
        deployment,
        vec![obj! {"op" => "add", "path" => path, "value" => word}],
    ))
}

/// Sets an annotation of a workload's pods, or with `None` removes it. Pods that their owner
/// would not replace get it directly.
pub(crate) fn annotate_pods(
    cluster: &Cluster,
    pod: &Pod,
    key: &str,
    value: Option<&str>,
) -> Change {
    let rolls_out =
        |kind| matches!(kind, Kind::Deployment | Kind::StatefulSet | Kind::DeploymentConfig);
    let workload = stored_workload(cluster, pod).map(|it| &it.id).filter(|id| rolls_out(id.kind));
    let whose = match workload {
        Some(workload) => format!("the pods of {}", workload.key.name),
        None => format!("the pod {}", pod.key.name),
    };
    let title = match value {
        Some(value) => format!("annotate {whose} with {key}={value}"),
        None => format!("remove the annotation {key} from {whose}"),
    };
    let command = match workload {
        Some(workload) => {
            let mut patch = Json::Null;
            patch.set(
                "spec.template.metadata.annotations",
                Json::map(vec![(key.into(), value.into())]),
            );
            Command::merge_patch(workload, &patch)
        }
        None => {
            let word = value.map_or(format!("{key}-"), |value| format!("{key}={value}"));
            Command::new(format!(
                "kubectl annotate {} {} --overwrite",
                target(&pod.reference()),
                quote(&word)
            ))
        }
    };
    Change::by_command(key, title, cost::POD, command)
}
