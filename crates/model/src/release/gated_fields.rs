//! The fields that an API server drops until a feature brings them.

use super::{Feature, Release, Version};
use crate::pod::CONTAINER_LISTS;
use crate::{Json, Name};

pub(crate) struct GatedField {
    /// A type of the schema.
    owner: &'static str,
    pub field: &'static str,
    feature: Feature,
    /// From when the schema has it. Before that, kubectl refuses it as unknown.
    declared: Version,
}

const fn gated(
    owner: &'static str,
    field: &'static str,
    feature: Feature,
    minor: u32,
) -> GatedField {
    GatedField { owner, field, feature, declared: Version::of_minor(minor) }
}

const GATED: &[GatedField] = &[
    gated("LifecycleHandler", "sleep", Feature::SleepHooks, 29),
    gated("PodSecurityContext", "appArmorProfile", Feature::AppArmorFields, 30),
    gated("SecurityContext", "appArmorProfile", Feature::AppArmorFields, 30),
    gated("PodAffinityTerm", "matchLabelKeys", Feature::AffinityLabelKeys, 29),
    gated("PodAffinityTerm", "mismatchLabelKeys", Feature::AffinityLabelKeys, 29),
    gated("JobSpec", "successPolicy", Feature::JobSuccessPolicy, 30),
    gated("VolumeMount", "recursiveReadOnly", Feature::RecursiveReadOnlyMounts, 30),
    gated("ServiceSpec", "trafficDistribution", Feature::TrafficDistribution, 30),
    gated("JobSpec", "managedBy", Feature::JobManagedBy, 30),
    gated("PodSpec", "hostUsers", Feature::UserNamespaces, 29),
    gated("SecurityContext", "procMount", Feature::UserNamespaces, 29),
    gated("Container", "resizePolicy", Feature::ResizePolicy, 29),
    gated("PodSecurityContext", "supplementalGroupsPolicy", Feature::VolumeOwnerPolicies, 31),
    gated("PodSecurityContext", "seLinuxChangePolicy", Feature::VolumeOwnerPolicies, 32),
    gated("PodSpec", "resources", Feature::PodLevelResources, 32),
    gated("PodSpec", "resourceClaims", Feature::ResourceClaims, 29),
    gated("ResourceRequirements", "claims", Feature::ResourceClaims, 29),
    gated(
        "PersistentVolumeClaimSpec",
        "volumeAttributesClassName",
        Feature::VolumeAttributesClasses,
        29,
    ),
    gated("Volume", "image", Feature::ImageVolumes, 31),
    gated("Container", "restartPolicyRules", Feature::RestartRules, 34),
    gated("PodSpec", "hostnameOverride", Feature::HostnameOverride, 34),
    gated("EnvVarSource", "fileKeyRef", Feature::EnvFiles, 34),
    gated("HPAScalingRules", "tolerance", Feature::AutoscalerTolerance, 33),
];

/// Whether some release drops a field of this type.
pub(crate) fn has_any(owner: &str) -> bool {
    GATED.iter().any(|it| it.owner == owner)
}

/// The fields of a type that the release drops.
pub(crate) fn lacking(release: Release, owner: &str) -> impl Iterator<Item = &'static GatedField> {
    GATED.iter().filter(move |it| !release.has(it.feature) && it.owner == owner)
}

/// The volumes of a pod's spec that go whole, since the release drops their only source.
pub(crate) fn doomed_volumes(release: Release, spec: &Json) -> Vec<Name> {
    // Where the field is unknown, what is left is an emptyDir.
    if lacking(release, "Volume").all(|gated| gated.is_unknown_to(release)) {
        return Vec::new();
    }
    let doomed = spec["volumes"].items().iter().filter(|volume| volume.has("image"));
    doomed.map(|volume| volume["name"].name()).collect()
}

/// With their mounts.
pub(crate) fn remove_volumes(spec: &mut Json, names: &[Name]) {
    if names.is_empty() {
        return;
    }
    let remove_from = |holder: &mut Json, list: &str| {
        let kept = holder[list].items().iter().filter(|it| !names.contains(&it["name"].name()));
        holder.set(list, Json::list(kept).or_null());
    };
    remove_from(spec, "volumes");
    for list in CONTAINER_LISTS {
        for container in spec.each_mut(list) {
            remove_from(container, "volumeMounts");
        }
    }
}

impl GatedField {
    pub fn is_unknown_to(&self, release: Release) -> bool {
        release.version() < self.declared
    }

    /// Without it, what holds it is of no type, and the API server refuses that.
    pub fn is_essential(&self) -> bool {
        matches!(self.feature, Feature::SleepHooks | Feature::EnvFiles)
    }

    /// What the API server writes in its place, if anything.
    pub fn stand_in(&self) -> Option<&'static str> {
        (self.field == "procMount").then_some("Default")
    }

    pub fn notice(&self, release: Release) -> String {
        let since = self.feature.since().unwrap_or(Version::NEWEST);
        let notice = format!("Kubernetes {release} drops this field, which comes with {since}");
        if self.is_essential() {
            return notice + ". A cluster would refuse what is left";
        }
        notice
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Type;

    #[test]
    fn every_gated_field_is_in_the_schema() {
        for GatedField { owner, field, .. } in GATED {
            assert!(Type::named(owner).declared(field).is_some(), "{owner} has no {field}");
        }
    }
}
