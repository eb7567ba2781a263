//! Fills the gaps of a cluster dump, so that no controller replaces pods that are fine.

use std::fmt::Display;

use podyard_model::{Json, Kind, Name, SortedSet};

use super::deployment::restore_sets;
use super::stateful_set::restore_claims;
use super::workloads::restore_revision;
use super::{Availability, Workloads};
use crate::store::Store;

const MOST_NAMED: usize = 5;
const COUNTING_KINDS: [Kind; 4] =
    [Kind::ReplicaSet, Kind::ReplicationController, Kind::StatefulSet, Kind::DaemonSet];

pub(crate) fn mend_dump(workloads: &mut Workloads, store: &mut Store) {
    restore_sets(workloads, store);
    for kind in [Kind::DaemonSet, Kind::StatefulSet] {
        for owner in store.cluster().list(kind, None) {
            restore_revision(&owner, store);
        }
    }
    restore_availability(store);
    report_missing_nodes(store);
    if let Some(claims) = first_few(restore_claims(store)) {
        store.notice(format!(
            "The input lacks claims that running pods use: {claims}. Each has the volume that \
             names it, or else is supposed to have one where its pod runs."
        ));
    }
    if let Some(workloads) = first_few(store.learn_injections()) {
        store.notice(format!(
            "Running pods request more than their template, as when a webhook adds a sidecar or \
             sets requests: {workloads}. Their new pods get the same."
        ));
    }
    if store.note_absent_owners() {
        store.notice(
            "A budget selects pods whose owner is not in the file. It has no status, so that \
             owner is taken to want the pods that the file has."
                .into(),
        );
    }
}

/// A dump's ready pods count as available, unless their owner's status says that some are not yet.
fn restore_availability(store: &mut Store) {
    for kind in COUNTING_KINDS {
        let owners = store.cluster().objects(kind);
        let waiting = owners.filter(|owner| has_ready_but_unavailable(&owner.json["status"]));
        let waiting: Vec<_> = waiting.cloned().collect();
        for owner in waiting {
            Availability.review(&owner.id, store);
        }
    }
}

fn has_ready_but_unavailable(status: &Json) -> bool {
    let available = status["availableReplicas"].int().or(status["numberAvailable"].int());
    let ready = status["readyReplicas"].int().or(status["numberReady"].int());
    status.has("observedGeneration") && available.unwrap_or(0) < ready.unwrap_or(0)
}

fn report_missing_nodes(store: &mut Store) {
    let cluster = store.cluster();
    let named = cluster.pods().filter_map(|pod| pod.node).map(|node| cluster.node(node));
    let missing: SortedSet<Name> =
        named.filter(|node| !node.exists).map(|node| node.spec.name.clone()).collect();
    if let Some(names) = first_few(missing.into_iter().collect()) {
        store.notice(format!("Pods are bound to nodes that the file lacks: {names}."));
    }
}

/// `None` if there are none.
fn first_few(all: Vec<impl Display>) -> Option<String> {
    let first: Vec<String> = all.iter().take(MOST_NAMED).map(ToString::to_string).collect();
    let more = if all.len() > first.len() { " and others" } else { "" };
    (!all.is_empty()).then(|| first.join(", ") + more)
}
