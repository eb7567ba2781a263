//! StatefulSet.

use super::definition::{Definition, Role, Scope};
use super::rollout::{self, Pace, UpdateStrategy};
use super::workload::{self, TEMPLATE, Workload};
use crate::choice::{Choice, choices};
use crate::{Invalid, Json, Kind, Name, Parsed, Selector, obj};

pub(super) const DEFINITION: Definition = Definition {
    api_version: "apps/v1",
    plural: "statefulsets",
    short_names: &["sts"],
    scope: Scope::Namespaced,
    role: Role::Workload { template_path: TEMPLATE, is_scalable: true },
    old_groups: &[],
    convert: Some(convert),
    set_defaults: Some(set_defaults),
    notices: Some(workload::template_notices),
    check_update: Some(check_update),
};

choices! {
    pub enum PodManagement { OrderedReady, Parallel }
}

choices! {
    /// What becomes of the claims of a pod that is no longer wanted.
    pub enum ClaimRetention { Retain, Delete }
}

#[derive(Clone, Debug)]
pub struct StatefulSet {
    pub workload: Workload,
    pub strategy: UpdateStrategy,
    /// How many of the lowest ordinals an update leaves alone; `None` with no `rollingUpdate`.
    pub partition: Option<i64>,
    pub pod_management: PodManagement,
    pub first_ordinal: i64,
    pub history_limit: Option<usize>,
    pub service_name: Option<Name>,
    pub claim_templates: Vec<ClaimTemplate>,
    pub claims_when_deleted: ClaimRetention,
    pub claims_when_scaled: ClaimRetention,
}

/// What each pod's claim is made from. The parts that are copied into it stay JSON.
#[derive(Clone, Debug)]
pub struct ClaimTemplate {
    pub name: Name,
    pub labels: Json,
    pub annotations: Json,
    pub spec: Json,
}

impl ClaimTemplate {
    fn of(json: &Json) -> ClaimTemplate {
        ClaimTemplate {
            name: json.at("metadata.name").name(),
            labels: json.at("metadata.labels").clone(),
            annotations: json.at("metadata.annotations").clone(),
            spec: json["spec"].clone(),
        }
    }
}

pub(super) fn parse(json: &Json) -> Parsed<StatefulSet> {
    let template = workload::lasting_template(json)?;
    let selector = workload::selector(json, Selector::parse, &template)?;
    // `maxUnavailable` is checked, but pods are replaced one at a time.
    json.field("spec.updateStrategy.rollingUpdate", Pace::parse)?;
    let pod_management = json.chosen("spec.podManagementPolicy")?;
    workload::forbid_deadline(&template, Kind::StatefulSet)?;
    let first_ordinal = json.count("spec.ordinals.start")?.unwrap_or(0);
    let history_limit = rollout::history_limit(json)?;
    let partition = json.count("spec.updateStrategy.rollingUpdate.partition")?;
    let workload = Workload::replicated(json, template, selector)?;
    let strategy = json.chosen("spec.updateStrategy.type")?;
    let claim_templates = json.at("spec.volumeClaimTemplates").items();
    Ok(StatefulSet {
        workload,
        strategy,
        partition,
        pod_management,
        first_ordinal,
        history_limit,
        service_name: json.at("spec.serviceName").some_name(),
        claim_templates: claim_templates.iter().map(ClaimTemplate::of).collect(),
        claims_when_deleted: retention(json, "whenDeleted"),
        claims_when_scaled: retention(json, "whenScaled"),
    })
}

fn retention(json: &Json, occasion: &str) -> ClaimRetention {
    let policy = &json.at("spec.persistentVolumeClaimRetentionPolicy")[occasion];
    ClaimRetention::named(policy.text()).unwrap_or(ClaimRetention::Retain)
}

fn convert(version: &str, json: &mut Json) {
    workload::convert_first_beta(version, json);
    if version == "apps/v1beta1" {
        json.set_default("spec.updateStrategy.type", "OnDelete");
    }
}

fn set_defaults(json: &mut Json) {
    workload::set_template_defaults(json, TEMPLATE);
    let spec = &mut json["spec"];
    spec.set_default("replicas", 1);
    spec.set_default("revisionHistoryLimit", 10);
    spec.set_default("podManagementPolicy", "OrderedReady");
    spec.set_default("persistentVolumeClaimRetentionPolicy.whenDeleted", "Retain");
    spec.set_default("persistentVolumeClaimRetentionPolicy.whenScaled", "Retain");
    // A strategy that states its type and no more is left so.
    let strategy = &mut spec["updateStrategy"];
    if !strategy.has("type") || strategy.has("rollingUpdate") {
        let pace = obj! {"partition" => 0};
        rollout::roll_by_default(strategy, "RollingUpdate", "rollingUpdate", pace);
    }
}

fn check_update(old: &Json, new: &Json) -> Parsed<()> {
    let fixed = ["selector", "serviceName", "podManagementPolicy", "volumeClaimTemplates"];
    if fixed.into_iter().any(|field| old["spec"][field] != new["spec"][field]) {
        let why = "updates to statefulset spec for fields other than 'replicas', 'ordinals', \
            'template', 'updateStrategy', 'revisionHistoryLimit', \
            'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden";
        return Err(Invalid::forbidden(why).within("spec"));
    }
    Ok(())
}
