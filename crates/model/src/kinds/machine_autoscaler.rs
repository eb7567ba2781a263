//! MachineAutoscaler: the bounds within which OpenShift lets a MachineSet grow and shrink.

use super::definition::{Definition, Role, Scope};
use super::node_group::parse_bounds;
use crate::autoscaling::ScaleTarget;
use crate::{Json, Parsed};

pub(super) const DEFINITION: Definition = Definition {
    api_version: "autoscaling.openshift.io/v1beta1",
    plural: "machineautoscalers",
    short_names: &["ma"],
    scope: Scope::Namespaced,
    role: Role::Scaling,
    old_groups: &[],
    convert: None,
    set_defaults: None,
    notices: None,
    check_update: None,
};

#[derive(Clone, Debug)]
pub struct MachineAutoscaler {
    pub target: ScaleTarget,
    pub min: usize,
    pub max: usize,
}

pub(super) fn parse(json: &Json) -> Parsed<MachineAutoscaler> {
    let (min, max) = parse_bounds(json, "spec.minReplicas", "spec.maxReplicas")?;
    Ok(MachineAutoscaler {
        target: json.field("spec.scaleTargetRef", ScaleTarget::parse)?,
        min,
        max,
    })
}
