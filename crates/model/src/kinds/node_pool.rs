//! NodePool: which nodes Karpenter may launch, and when it may take them away.

use std::sync::Arc;

use super::definition::{Definition, Role, Scope};
use super::node::parse_taints;
use crate::autoscaling::{Constraints, NODE_POOL, false_condition};
use crate::choice::choices;
use crate::clock::MINUTE;
use crate::cron::Schedule;
use crate::{Invalid, Json, Labels, Millis, Name, Parsed, Quantities, Share, Taint, obj};

pub(super) const DEFINITION: Definition = Definition {
    api_version: "karpenter.sh/v1",
    plural: "nodepools",
    short_names: &[],
    scope: Scope::Cluster,
    role: Role::Scaling,
    old_groups: &[],
    convert: Some(convert),
    set_defaults: Some(set_defaults),
    notices: None,
    check_update: None,
};

const NEVER: &str = "Never";

choices! {
    pub enum ConsolidationPolicy { WhenEmptyOrUnderutilized, WhenEmpty }
}

choices! {
    pub enum DisruptionReason { Underutilized, Empty, Drifted }
}

#[derive(Clone, Debug)]
pub struct NodePool {
    pub name: Name,
    pub weight: i64,
    pub limits: Quantities,
    /// It has `replicas`, and takes no part in scheduling.
    pub is_static: bool,
    /// The reason of a dump's condition that says so.
    pub not_ready: Option<Name>,
    /// Its requirements, and the labels that all its nodes have.
    pub constraints: Constraints,
    pub annotations: Json,
    pub taints: Vec<Taint>,
    pub startup_taints: Vec<Taint>,
    pub policy: ConsolidationPolicy,
    /// `None` for never, as in the next.
    pub consolidate_after: Option<Millis>,
    pub expire_after: Option<Millis>,
    pub termination_grace: Option<Millis>,
    pub budgets: Vec<PoolBudget>,
}

/// How many of a pool's nodes may be on their way out at one time.
#[derive(Clone, Debug)]
pub struct PoolBudget {
    pub nodes: Share,
    /// Empty for all.
    pub reasons: Vec<DisruptionReason>,
    /// When it begins to hold, and for how long. `None` for always.
    pub window: Option<(Schedule, Millis)>,
}

pub(super) fn parse(json: &Json) -> Parsed<Arc<NodePool>> {
    let name = json.at("metadata.name").name();
    let mut constraints = json.field("spec.template.spec.requirements", Constraints::parse)?;
    constraints.add_labels(&json.field("spec.template.metadata.labels", Labels::parse)?);
    constraints.add_labels(&own_labels(&name, json.at("spec.template.spec.nodeClassRef")));
    let expire_after = duration_or_never(json, "spec.template.spec.expireAfter")?;
    if expire_after.is_some_and(|lifetime| lifetime < MINUTE) {
        return json.invalid("spec.template.spec.expireAfter", "is below Podyard's limit of 1m");
    }
    Ok(Arc::new(NodePool {
        name,
        weight: json.int_between("spec.weight", 1, 100)?.unwrap_or(0),
        limits: Quantities::of(json.at("spec.limits")),
        is_static: json["spec"].has("replicas"),
        not_ready: false_condition(json, "Ready"),
        constraints,
        annotations: json.at("spec.template.metadata.annotations").clone(),
        taints: json.field("spec.template.spec.taints", parse_taints)?,
        startup_taints: json.field("spec.template.spec.startupTaints", parse_taints)?,
        policy: json.chosen("spec.disruption.consolidationPolicy")?,
        consolidate_after: duration_or_never(json, "spec.disruption.consolidateAfter")?,
        expire_after,
        termination_grace: json.duration("spec.template.spec.terminationGracePeriod")?,
        budgets: json.each("spec.disruption.budgets", parse_budget)?,
    }))
}

fn own_labels(pool: &str, class: &Json) -> Labels {
    let mut labels = obj! {NODE_POOL => pool};
    if class.has("group") && class.has("kind") {
        let key = format!("{}/{}", class["group"].text(), class["kind"].text().to_lowercase());
        labels[&key] = class["name"].name().into();
    }
    Labels::of(&labels)
}

fn duration_or_never(json: &Json, path: &str) -> Parsed<Option<Millis>> {
    if json.at(path).text() == NEVER { Ok(None) } else { json.duration(path) }
}

fn parse_budget(json: &Json) -> Parsed<PoolBudget> {
    let nodes = json.field("nodes", |nodes| match nodes.text().parse() {
        Ok(count) => Share::parse(&Json::Int(count)),
        Err(_) => Share::parse_part(nodes),
    })?;
    let schedule = json.optional("schedule", |text| {
        let why = "expected five cron fields, or a descriptor such as @daily";
        Schedule::parse(text.text()).ok_or_else(|| Invalid::value(text, why))
    })?;
    let duration = json.duration("duration")?;
    if schedule.is_some() != duration.is_some() {
        return Err(Invalid::new("'schedule' must be set with 'duration'"));
    }
    let reasons = json.each("reasons", Json::as_choice)?;
    Ok(PoolBudget { nodes, reasons, window: schedule.zip(duration) })
}

fn set_defaults(json: &mut Json) {
    json.set_default("spec.template.spec.expireAfter", "720h");
    let disruption = json.at_mut("spec.disruption");
    disruption.set_default("consolidateAfter", "0s");
    disruption.set_default("consolidationPolicy", "WhenEmptyOrUnderutilized");
    disruption.set_default("budgets", vec![obj! {}]);
    for budget in disruption.each_mut("budgets") {
        budget.set_default("nodes", "10%");
    }
}

/// The beta had the expiry beside the budgets, and another name for the usual policy.
fn convert(_: &str, json: &mut Json) {
    let expiry = json.at("spec.disruption.expireAfter").clone();
    json.set("spec.disruption.expireAfter", Json::Null);
    json.set_default("spec.template.spec.expireAfter", expiry);
    if json.at("spec.disruption.consolidationPolicy").text() == "WhenUnderutilized" {
        json.set("spec.disruption.consolidationPolicy", Json::Null);
    }
}
