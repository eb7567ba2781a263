//! Changes to a namespace's quotas and LimitRanges.

use podyard_engine::{
    Cluster, LimitBreach, LimitFinding, LimitRule, Object, Pod, QuotaExcess, Refusal, World,
};
use podyard_model::kinds::resource_quota::Measure;
use podyard_model::pod::Demand;
use podyard_model::{Json, Kind, Name, Quantity, amount_of, obj, show_amount};

use super::command::target;
use super::spec_edit::{delete_waiting_pods, patch_to};
use super::{Change, Command, cost};
use crate::pods::stored_workload;
use crate::words::{listed, resource_noun};
use crate::workloads::can_restart;

/// What a container is given where a quota wants an amount and it states none.
pub(super) const MODEST_CPU: &str = "100m";
pub(super) const MODEST_MEMORY: &str = "128Mi";

/// How many more of what was refused its controller wants. At least one.
pub(super) fn still_wanted(cluster: &Cluster, refusal: &Refusal) -> i64 {
    let owner = &refusal.owner;
    let Some(object) = cluster.object(owner) else { return 1 };
    let spec = &object.json["spec"];
    let wanted = match owner.kind {
        Kind::DaemonSet => cluster.node_count() as i64,
        // The Jobs that it keeps count too.
        Kind::CronJob => {
            let kept = |field: &str| spec[field].int().unwrap_or(0);
            let history =
                kept("successfulJobsHistoryLimit").saturating_add(kept("failedJobsHistoryLimit"));
            history.saturating_add(1) - cluster.children(owner).count() as i64
        }
        // It makes one set at a time.
        Kind::Deployment | Kind::DeploymentConfig => 1,
        _ => cluster.object(cluster.top_owner(owner)).map_or(0, |workload| workload.replicas()),
    };
    (wanted - cluster.family(owner).active.len() as i64).max(1)
}

/// Makes room for `count` more of what was refused. Where those are pods with this `demand`, it
/// also raises the lines that only the later ones would pass.
pub(super) fn raise_quota(
    world: &World,
    quota: &Object,
    lines: &[QuotaExcess],
    demand: Option<&Demand>,
    count: i64,
) -> Change {
    let stored = world.get(&quota.id).unwrap_or(Json::Null);
    let mut hard = Json::Null;
    let mut raised = Vec::new();
    for line in quota.view.resource_quota().iter().flat_map(|view| &view.lines) {
        let name = line.name.as_str();
        let exceeded = lines.iter().find(|excess| excess.line == name);
        let (used, each) = match (exceeded, &line.measure, demand) {
            (Some(excess), ..) => (excess.used, excess.requested),
            (None, Measure::Pods { side, resource }, Some(demand)) => {
                let used = Quantity::of(&stored.at("status.used")[name]);
                (amount_of(resource, used), demand.side(*side).get(resource))
            }
            _ => continue,
        };
        let needed = used.saturating_add(each.saturating_mul(count));
        if each > 0 && needed > line.hard {
            raised.push(format!("{name} to {}", show_amount(name, needed)));
            hard[name] = show_amount(name, needed).into();
        }
    }
    let title = format!("raise the quota {}: {}", quota.name(), listed(raised));
    let patch = Command::patch_spec(&quota.id, obj! {"hard" => hard});
    Change::by_command("rule", title, cost::OWN_OBJECT, patch)
}

/// Moves each broken bound just far enough.
pub(super) fn widen(range: &Object, breaches: &[LimitBreach]) -> Option<Change> {
    let mut spec = range.json["spec"].clone();
    let mut moved = Json::Null;
    for breach in breaches {
        let (field, found) = match (breach.rule, breach.found) {
            (LimitRule::Minimum, LimitFinding::Amount(_, amount)) => ("min", amount),
            (LimitRule::Maximum, LimitFinding::Amount(_, amount)) => ("max", amount),
            (_, LimitFinding::Ratio { request_milli, limit_milli }) => {
                let ratio = (limit_milli - 1) / request_milli.max(1) + 1;
                ("maxLimitRequestRatio", Quantity::of(&ratio.to_string().into()))
            }
            _ => continue,
        };
        let (per, resource) = (breach.per.name(), breach.resource.as_str());
        let mut items = spec.each_mut("limits").iter_mut();
        let bound = &mut items.find(|item| item["type"].text() == per)?[field][resource];
        let old = Quantity::of(bound);
        let is_wider =
            if breach.rule == LimitRule::Minimum { old.exceeds(found) } else { found.exceeds(old) };
        if is_wider {
            *bound = found.to_string().into();
            moved[format!("{field} {resource} per {per}").as_str()] = bound.clone();
        }
    }
    let moved = moved.entries().iter().map(|(what, bound)| format!("{what} to {}", bound.text()));
    let title = format!("widen the LimitRange {}: {}", range.name(), listed(moved));
    Some(Change::by_command("rule", title, cost::OWN_OBJECT, patch_to(range, &spec)?))
}

/// Only new pods get the new default, so the pod's workload starts anew.
pub(super) fn lower_default(
    cluster: &Cluster,
    pod: &Pod,
    range: &Object,
    resource: &str,
    each: Quantity,
) -> Option<Change> {
    if each.milli() <= 0 {
        return None;
    }
    let workload = stored_workload(cluster, pod)?;
    let mut spec = range.json["spec"].clone();
    let mut items = spec.each_mut("limits").iter_mut();
    items.find(|item| item["defaultRequest"].has(resource))?["defaultRequest"][resource] =
        each.to_string().into();
    let noun = resource_noun(resource);
    let title =
        format!("lower the default {noun} request of the LimitRange {} to {each}", range.name());
    let mut change =
        Change::by_command("default request", title, cost::UNDO, patch_to(range, &spec)?);
    if can_restart(workload.id.kind) {
        change
            .commands
            .push(Command::new(format!("kubectl rollout restart {}", target(&workload.id))));
    }
    if workload.id.kind != Kind::Deployment {
        change.commands.extend(delete_waiting_pods(cluster, pod));
    }
    Some(change.noting(format!(
        "It assumes that {each} is enough for every container of the namespace that states \
         no request."
    )))
}

/// For a quota that wants amounts: a LimitRange states them for every pod of the namespace.
pub(super) fn give_defaults(namespace: &str, lines: &[Name]) -> Change {
    let mut item = obj! {"type" => "Container"};
    for line in lines {
        let (side, resource) = line.split_once('.').unwrap_or(("requests", line));
        let field = if side == "limits" { "default" } else { "defaultRequest" };
        item[field][resource] = if resource == "cpu" { MODEST_CPU } else { MODEST_MEMORY }.into();
    }
    let range = obj! {
        "apiVersion" => "v1",
        "kind" => "LimitRange",
        "metadata" => obj! {"name" => "quota-defaults", "namespace" => namespace},
        "spec" => obj! {"limits" => vec![item]},
    };
    let title =
        format!("add a LimitRange that gives {} to containers that state none", listed(lines));
    Change::by_command("defaults", title, cost::POD + 1, Command::apply(&[range]))
        .noting(modest_amounts())
}

pub(super) fn modest_amounts() -> String {
    format!(
        "It assumes {MODEST_CPU} CPU and {MODEST_MEMORY} of memory where nothing is stated: \
         put in what the containers need."
    )
}
