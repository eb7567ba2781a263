//! What to say about objects of kinds that are not modelled.

use podyard_explain::words::counted;
use podyard_model::{Invalid, Json, Kind, SortedMap, nearest};

use super::{Origin, Remark};

/// Kinds that have no say in where a pod goes.
const HARMLESS: &str = "APIService Certificate ClusterIssuer ClusterRole ClusterRoleBinding \
    CustomResourceDefinition EndpointSlice Endpoints Event Gateway GatewayClass HTTPRoute \
    ImageStream ImageStreamTag Ingress IngressClass Issuer Lease NetworkPolicy PodMonitor \
    PodTemplate PrometheusRule Role RoleBinding Route Secret ServiceAccount ServiceMonitor";

/// What stands between an autoscaler and a Node. The cloud here does without.
const OF_THE_CLOUD: &str = "AKSNodeClass EC2NodeClass GCENodeClass KWOKNodeClass Machine NodeClaim";

/// Kinds that take part in admission, and what a real cluster does with them.
const ADMITTING: [(&str, &str); 5] = [
    (
        "ValidatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding",
        "refuse a creation or an eviction",
    ),
    (
        "MutatingWebhookConfiguration MutatingAdmissionPolicy MutatingAdmissionPolicyBinding \
         ClusterPolicy",
        "change pods, or refuse a creation or an eviction",
    ),
    ("SecurityContextConstraints PodSecurityPolicy", "refuse pods"),
    ("ClusterResourceQuota AppliedClusterResourceQuota", "refuse pods across namespaces"),
    ("AdmissionConfiguration PodSecurityConfiguration", "refuse pods in any namespace"),
];

#[derive(Clone)]
struct Tally<'a> {
    first: &'a Json,
    origin: &'a Origin,
    count: usize,
}

pub(super) fn remarks(others: &[(Json, Origin)]) -> Vec<Remark> {
    let mut kinds: SortedMap<&str, Tally> = SortedMap::new();
    for (first, origin) in others {
        kinds.entry(first["kind"].text()).or_insert(Tally { first, origin, count: 0 }).count += 1;
    }
    let mut remarks = Vec::new();
    let mut harmless = Vec::new();
    for (kind, tally) in kinds {
        if HARMLESS.split(' ').any(|known| known == kind) {
            harmless.push(format!("{kind} ({})", tally.count));
        } else {
            remarks.push(Remark::new(Some(tally.origin), String::new(), why_ignored(kind, &tally)));
        }
    }
    if !harmless.is_empty() {
        let message = format!("Ignored, as they cannot affect placement: {}.", harmless.join(", "));
        remarks.push(Remark::new(None, String::new(), Invalid::new(message)));
    }
    remarks
}

fn why_ignored(kind: &str, tally: &Tally) -> Invalid {
    let ignored = format!("{} ignored", counted(tally.count, "object"));
    if let Some(namesake) = Kind::named(kind) {
        let theirs = &tally.first["apiVersion"];
        let ours = namesake.api_version();
        let why =
            format!("the {kind} of {theirs} is not modelled ({ignored}); the one of {ours:?} is");
        return Invalid::new(why).within("apiVersion");
    }
    if OF_THE_CLOUD.split(' ').any(|known| known == kind) {
        let why =
            format!("{kind} is not needed, since a made-up cloud boots the nodes ({ignored})");
        return Invalid::new(why).within("kind");
    }
    let lists_kind = |(kinds, _): &(&str, &str)| kinds.split(' ').any(|known| known == kind);
    if let Some((_, effect)) = ADMITTING.into_iter().find(lists_kind) {
        let why = format!(
            "{kind} is not modelled ({ignored}), and can {effect}. To have something refused, add \
             a Veto: {{apiVersion: podyard/v1, kind: Veto, metadata: {{name: guard}}, \
             spec: {{operation: Create or Evict}}}}"
        );
        return Invalid::new(why).within("kind");
    }
    let modelled = Kind::ALL.iter().map(|kind| kind.name()).chain(["Scenario", "List", "Template"]);
    let why = match nearest(kind, modelled) {
        Some(near) if near != kind => {
            format!("unknown kind {kind:?} ({ignored}); did you mean {near:?}?")
        }
        _ => format!(
            "{kind} is not modelled, so any effect that it has on pods is missing ({ignored})"
        ),
    };
    Invalid::new(why).within("kind")
}
