//! Changes that might make admission let in what a controller creates.

use podyard_engine::{Cluster, Denial, LimitBreach, LimitRule, Refusal, Vetoed, World, harden};
use podyard_kubectl::quote;
use podyard_model::kinds::limit_range::LimitType;
use podyard_model::kinds::namespace::TOLERATION_WHITELIST;
use podyard_model::pod::CONTAINER_LISTS;
use podyard_model::pod_security::{ENFORCE_LABEL, Level};
use podyard_model::{Json, Kind, Name, Quantity, Ref, nearest};

use super::bounds::{self, MODEST_CPU, MODEST_MEMORY};
use super::{Change, Command, cost, rollout};
use crate::pods::refused_kind;
use crate::provenance::quota;
use crate::words::listed;

/// The value of a PriorityClass of which only the name is known.
const SUPPOSED_PRIORITY: i64 = 1000;

pub(crate) fn ways_past_admission(world: &World, refusal: &Refusal) -> Vec<Change> {
    let cluster = world.cluster();
    let Some(denial) = refusal.error.denial() else { return Vec::new() };
    let namespace = &refusal.owner.key.namespace;
    let mut changes = ways_past_rule(world, namespace, denial);
    let is_pod = refused_kind(refusal) == Kind::Pod;
    if let Denial::QuotaExceeded { lines, .. } = denial
        && let Some(object) = quota::exceeded(cluster, refusal)
    {
        let owner = cluster.object(&refusal.owner).and_then(|owner| owner.workload());
        let demand = if is_pod { owner.map(|owner| &owner.template.spec.demand) } else { None };
        let wanted = bounds::still_wanted(cluster, refusal);
        let raise = bounds::raise_quota(world, object, lines, demand, wanted);
        if is_pod && quota::is_surge(cluster, refusal) {
            // Room for one more pod may do, so that is tried first.
            changes.insert(1, raise);
            let workload = cluster.object(cluster.top_owner(&refusal.owner));
            changes.extend(workload.and_then(|workload| rollout::old_pod_first(workload)));
        } else {
            changes[0] = raise;
        }
    }
    if is_pod {
        changes.extend(ways_to_conform(cluster, namespace, denial));
    }
    changes
}

/// Changes to the rule itself, so that it lets one more object in. The mildest is first.
pub(super) fn ways_past_rule(world: &World, namespace: &str, denial: &Denial) -> Vec<Change> {
    let find = |kind, name| world.cluster().find(kind, namespace, name);
    let mut changes = Vec::new();
    match denial {
        Denial::QuotaExceeded { quota, lines } => {
            if let Some(quota) = find(Kind::ResourceQuota, quota) {
                changes.push(bounds::raise_quota(world, quota, lines, None, 1));
                changes.push(delete(&quota.id));
            }
        }
        Denial::LimitRange { range, breaches } => {
            if let Some(range) = find(Kind::LimitRange, range) {
                changes.extend(bounds::widen(range, breaches));
                changes.push(delete(&range.id));
            }
        }
        Denial::Vetoed(vetoed) => changes.push(lift_veto(vetoed)),
        _ => {}
    }
    changes
}

/// Changes to a refused pod, or to what it lacks.
fn ways_to_conform(cluster: &Cluster, namespace: &str, denial: &Denial) -> Vec<Change> {
    match denial {
        Denial::QuotaExceeded { .. } | Denial::Vetoed(_) => Vec::new(),
        Denial::QuotaNeedsAmounts { quota, lines } => {
            let lines: Vec<Name> = lines.iter().map(|unstated| unstated.line.clone()).collect();
            let defaults = bounds::give_defaults(namespace, &lines);
            let quota = Ref::new(Kind::ResourceQuota, namespace, quota);
            vec![state_amounts(lines), defaults, delete(&quota)]
        }
        Denial::LimitRange { range, breaches } => vec![keep_within(range, breaches.clone())],
        Denial::PodSecurity { standard, .. } => {
            let title = "give the pods the securityContext that the restricted level asks for";
            let mut changes = vec![Change::of_spec("harden", title, cost::POD, harden)];
            let lower = Level::ALL.into_iter().rev().filter(|level| *level < standard.level);
            changes.extend(lower.map(|level| enforce(namespace, level)));
            changes
        }
        Denial::TolerationsNotWhitelisted(missing) => vec![whitelist(cluster, namespace, missing)],
        Denial::MissingPriorityClass { class } => ways_to_a_priority_class(cluster, class),
        Denial::PriorityMismatch { .. } => vec![drop_field("priority")],
        Denial::PreemptionMismatch { .. } => vec![drop_field("preemptionPolicy")],
        Denial::MissingRuntimeClass { .. } => vec![drop_field("runtimeClassName")],
        Denial::OverheadMismatch | Denial::OverheadWithoutClass => vec![drop_field("overhead")],
        Denial::RuntimeSelectorConflict { .. } | Denial::NodeSelectorConflict(_) => {
            vec![drop_field("nodeSelector")]
        }
        Denial::NodeOutsideProject { .. } | Denial::NodeUnknownToProject { .. } => {
            vec![drop_field("nodeName")]
        }
        // A deletion cannot be taken back, and no controller meets the others.
        Denial::NamespaceTerminating { .. }
        | Denial::SecondDefaultPriorityClass { .. }
        | Denial::ProtectedNamespace
        | Denial::UnboundClaimGrows
        | Denial::ClassForbidsExpansion => Vec::new(),
    }
}

pub(crate) fn lift_veto(vetoed: &Vetoed) -> Change {
    let title =
        format!("have {} give way, which deleting its Veto stands for", vetoed.veto.key.name);
    Change::by_command("veto", title, cost::OWN_OBJECT, Command::delete(&vetoed.veto))
}

/// The last resort. It has the sort of the milder change to the same rule, which makes it needless.
fn delete(rule: &Ref) -> Change {
    let title = format!("delete the {} {}", rule.kind, rule.key.name);
    let change = Change::by_command("rule", title, cost::NO_RULE, Command::delete(rule));
    change.noting("All its bounds go, for the whole namespace.")
}

fn edit_resources(spec: &mut Json, edit: impl Fn(&mut Json)) {
    for list in CONTAINER_LISTS {
        for container in spec.each_mut(list) {
            edit(&mut container["resources"]);
        }
    }
}

fn state_amounts(lines: Vec<Name>) -> Change {
    let title = format!("state {} in every container", listed(&lines));
    let state = move |resources: &mut Json| {
        for line in &lines {
            let (side, resource) = line.split_once('.').unwrap_or(("requests", line));
            let modest = if resource == "cpu" { MODEST_CPU } else { MODEST_MEMORY };
            let known =
                ["requests", "limits"].iter().find_map(|it| resources[*it][resource].some_name());
            resources[side].set_default(resource, known.unwrap_or(modest.into()));
        }
    };
    Change::of_spec("amounts", title, cost::POD, move |spec| edit_resources(spec, &state))
        .noting(bounds::modest_amounts())
}

fn keep_within(range: &str, mut breaches: Vec<LimitBreach>) -> Change {
    breaches.retain(|breach| breach.per == LimitType::Container);
    let title = format!("bring the containers' resources within the LimitRange {range}");
    let cuts = breaches.iter().any(|breach| breach.rule != LimitRule::Minimum);
    let cost = if cuts { cost::CUT } else { cost::POD };
    let change = Change::of_spec("amounts", title, cost, move |spec| {
        for breach in &breaches {
            edit_resources(spec, |resources| mend(resources, breach));
        }
    });
    if cuts { change.noting("It assumes that the containers can do with less.") } else { change }
}

fn mend(resources: &mut Json, breach: &LimitBreach) {
    let resource = breach.resource.as_str();
    let request = resources.at("requests")[resource].clone();
    for side in ["requests", "limits"] {
        let stated = &resources.at(side)[resource];
        let amount = Quantity::of(stated);
        let mended = match breach.rule {
            LimitRule::Ratio if side == "limits" && !request.is_null() => request.clone(),
            _ if stated.is_null() => continue,
            LimitRule::Minimum if breach.bound.exceeds(amount) => breach.bound.to_string().into(),
            LimitRule::Maximum if amount.exceeds(breach.bound) => breach.bound.to_string().into(),
            LimitRule::Minimum | LimitRule::Maximum | LimitRule::Ratio => continue,
        };
        resources[side][resource] = mended;
    }
}

/// The stricter of two levels costs less, and makes the other needless if it is enough.
fn enforce(namespace: &str, level: Level) -> Change {
    let name = level.name();
    let title = format!("lower the namespace {namespace} to the {name} level");
    let run = format!("kubectl label namespace {namespace} --overwrite {ENFORCE_LABEL}={name}");
    let cost = if level == Level::Privileged { cost::NODE_LABEL } else { cost::POD_RULE };
    let change = Change::by_command("level", title, cost, Command::new(run));
    change.noting(
        "That holds for every pod of the namespace, so keep such workloads in one of their own.",
    )
}

fn whitelist(cluster: &Cluster, namespace: &str, missing: &[Json]) -> Change {
    let view = cluster.find(Kind::Namespace, "", namespace).and_then(|it| it.view.namespace());
    let mut list = view.and_then(|it| it.toleration_whitelist.clone()).unwrap_or_default();
    list.extend_from_slice(missing);
    let annotation = quote(&format!("{TOLERATION_WHITELIST}={}", Json::from(list)));
    let title = format!("add the pod's tolerations to the whitelist of the namespace {namespace}");
    let run = format!("kubectl annotate namespace {namespace} --overwrite {annotation}");
    Change::by_command("whitelist", title, cost::OWN_OBJECT, Command::new(run))
}

fn ways_to_a_priority_class(cluster: &Cluster, name: &str) -> Vec<Change> {
    let mut changes = vec![drop_field("priorityClassName")];
    let known = cluster.objects(Kind::PriorityClass).map(|class| class.name());
    if let Some(meant) = nearest(name, known).map(Name::from) {
        let title = format!("correct the priorityClassName {name} to {meant}");
        changes.push(Change::of_spec("class typo", title, cost::SLIGHT, move |spec| {
            spec.set("priorityClassName", &meant);
        }));
    }
    let run = format!("kubectl create priorityclass {} --value={SUPPOSED_PRIORITY}", quote(name));
    let title = format!("create the PriorityClass {name}");
    let create = Change::by_command("class", title, cost::POD, Command::new(run));
    changes.push(create.noting(format!(
        "It assumes the value {SUPPOSED_PRIORITY}, with which its pods preempt any of a \
         lower priority."
    )));
    changes
}

fn drop_field(field: &'static str) -> Change {
    let title = format!("drop the pod's {field}");
    Change::of_spec(field, title, cost::POD_RULE, move |spec| _ = spec.remove(field))
}
