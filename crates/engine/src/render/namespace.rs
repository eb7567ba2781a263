//! The conditions of a terminating namespace.

use podyard_model::{Json, Name, SortedMap};

use super::Condition;
use crate::store::Store;
use crate::{Cluster, Object};

pub(crate) const CONTENT_REMAINS: &str = "NamespaceContentRemaining";
pub(crate) const FINALIZERS_REMAIN: &str = "NamespaceFinalizersRemaining";

/// Each condition, with its reason and message while all is well.
const CONDITIONS: [(&str, &str, &str); 5] = [
    (
        "NamespaceDeletionDiscoveryFailure",
        "ResourcesDiscovered",
        "All resources successfully discovered",
    ),
    (
        "NamespaceDeletionGroupVersionParsingFailure",
        "ParsedGroupVersions",
        "All legacy kube types successfully parsed",
    ),
    (
        "NamespaceDeletionContentFailure",
        "ContentDeleted",
        "All content successfully deleted, may be waiting on finalization",
    ),
    (CONTENT_REMAINS, "ContentRemoved", "All content successfully removed"),
    (FINALIZERS_REMAIN, "ContentHasNoFinalizers", "All content-preserving finalizers finished"),
];

pub(super) fn conditions(namespace: &Object, store: &Store) -> Vec<Json> {
    let clock = store.clock();
    let since = clock.moment(namespace.json.at("metadata.deletionTimestamp")).unwrap_or(clock.now);
    let remains = Remains::of(namespace.name(), store.cluster());
    let condition = |(kind, reason, message): (&str, &str, &str)| {
        if let Some(stored) = namespace.json["status"].condition(kind) {
            return stored.clone();
        }
        match remains.complaint(kind) {
            Some((reason, message)) => {
                Condition::new(kind, true, since).because(reason, &message).to_json(clock)
            }
            None => Condition::new(kind, false, since).because(reason, message).to_json(clock),
        }
    };
    CONDITIONS.into_iter().map(condition).collect()
}

/// How many objects are left, by their resource and by their finalizers.
#[derive(Default)]
struct Remains {
    resources: SortedMap<Name, usize>,
    finalizers: SortedMap<Name, usize>,
}

impl Remains {
    /// While pods are left, upstream's controller stops before it counts anything.
    fn of(namespace: &str, cluster: &Cluster) -> Remains {
        let mut remains = Remains::default();
        if cluster.namespace_waits_for_pods(namespace) {
            return remains;
        }
        for id in cluster.contents(namespace) {
            let resource = format!("{}.{}", id.kind.plural(), id.kind.group());
            *remains.resources.entry(resource.into()).or_default() += 1;
            let of_pod = || Some(cluster.pod_named(&id.key)?.finalizers());
            let finalizers = cluster.object(&id).map(|it| it.finalizers()).or_else(of_pod);
            for finalizer in finalizers.unwrap_or_default() {
                *remains.finalizers.entry(finalizer.name()).or_default() += 1;
            }
        }
        remains
    }

    /// The reason and the message of a condition that holds.
    fn complaint(&self, condition: &str) -> Option<(&'static str, String)> {
        if condition == CONTENT_REMAINS && !self.resources.is_empty() {
            let list = tally(&self.resources, "has");
            Some(("SomeResourcesRemain", format!("Some resources are remaining: {list}")))
        } else if condition == FINALIZERS_REMAIN && !self.finalizers.is_empty() {
            let list = tally(&self.finalizers, "in");
            let message = format!("Some content in the namespace has finalizers remaining: {list}");
            Some(("SomeFinalizersRemain", message))
        } else {
            None
        }
    }
}

fn tally(counts: &SortedMap<Name, usize>, link: &str) -> String {
    let lines =
        counts.iter().map(|(name, count)| format!("{name} {link} {count} resource instances"));
    lines.collect::<Vec<_>>().join(", ")
}
