//! ClusterAutoscaler: OpenShift's object for the Cluster Autoscaler's flags.

use super::definition::{Definition, Role, Scope};
use crate::autoscaling::{Expander, Flag, Settings};
use crate::{Invalid, Json, Name, Parsed};

pub(super) const DEFINITION: Definition = Definition {
    api_version: "autoscaling.openshift.io/v1",
    plural: "clusterautoscalers",
    short_names: &["ca"],
    scope: Scope::Cluster,
    role: Role::Scaling,
    old_groups: &[],
    convert: None,
    set_defaults: None,
    notices: None,
    check_update: None,
};

/// Each field, with the flag that the operator makes of it.
const FIELDS: [(&str, Flag); 18] = [
    ("spec.balanceSimilarNodeGroups", Flag::Balance),
    ("spec.balancingIgnoredLabels", Flag::BalancingIgnores),
    ("spec.expanders", Flag::Expander),
    ("spec.ignoreDaemonsetsUtilization", Flag::IgnoreDaemons),
    ("spec.maxPodGracePeriod", Flag::MaxGrace),
    ("spec.podPriorityThreshold", Flag::PriorityCutoff),
    ("spec.resourceLimits.cores", Flag::Cores),
    ("spec.resourceLimits.maxNodesTotal", Flag::MaxNodes),
    ("spec.resourceLimits.memory", Flag::Memory),
    ("spec.scaleDown.cordonNodeBeforeTerminating", Flag::Cordon),
    ("spec.scaleDown.delayAfterAdd", Flag::DelayAfterAdd),
    ("spec.scaleDown.delayAfterDelete", Flag::DelayAfterDelete),
    ("spec.scaleDown.delayAfterFailure", Flag::DelayAfterFailure),
    ("spec.scaleDown.enabled", Flag::ScaleDown),
    ("spec.scaleDown.unneededTime", Flag::UnneededTime),
    ("spec.scaleDown.utilizationThreshold", Flag::Threshold),
    ("spec.scaleUp.newPodScaleUpDelay", Flag::NewPodDelay),
    ("spec.skipNodesWithLocalStorage", Flag::SkipLocalStorage),
];

pub fn field_of(flag: Flag) -> Option<&'static str> {
    FIELDS.into_iter().find(|(_, known)| *known == flag).map(|(path, _)| path)
}

#[derive(Clone, Debug)]
pub struct ClusterAutoscaler {
    pub flags: Vec<(Flag, Name)>,
}

pub(super) fn parse(json: &Json) -> Parsed<ClusterAutoscaler> {
    let mut flags = Vec::new();
    for (path, flag) in FIELDS {
        if let Some(value) = json.optional(path, |field| flag_value(flag, field))? {
            flags.push((flag, value));
        }
    }
    Ok(ClusterAutoscaler { flags })
}

fn flag_value(flag: Flag, field: &Json) -> Parsed<Name> {
    let value: Name = if field.is_map() {
        format!("{}:{}", field["min"].int().unwrap_or(0), field["max"].int().unwrap_or(0)).into()
    } else if let Json::List(items) = field {
        items.iter().map(|item| as_in_flag(item.text())).collect::<Vec<_>>().join(",").into()
    } else {
        field.as_str().map_or_else(|| field.to_string().into(), |word| as_in_flag(word).into())
    };
    match Settings::default().set(flag, &value) {
        Some(()) => Ok(value),
        None => Err(Invalid::value(field, &format!("is no value for {}", flag.name()))),
    }
}

fn as_in_flag(word: &str) -> &str {
    match word {
        "Enabled" => "true",
        "Disabled" => "false",
        other => Expander::of_word(other).map_or(other, |it| it.name()),
    }
}
