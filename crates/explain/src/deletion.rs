//! What a deleted object waits for.

use podyard_engine::{Cluster, Hold, Pod};
use podyard_model::{Json, Kind, Ref};

use crate::InWords;

const MOST_AWAITED: usize = 8;

/// Empty for a pod or an object that was not deleted.
pub fn holds_of(cluster: &Cluster, id: &Ref) -> Vec<Hold> {
    if id.kind == Kind::Pod {
        let pod = cluster.pod_named(&id.key).filter(|pod| pod.is_terminating());
        return pod.map(|pod| holds_of_pod(cluster, pod)).unwrap_or_default();
    }
    if !cluster.is_terminating(id) {
        return Vec::new();
    }
    cluster.object(id).map(|object| cluster.holds(object)).unwrap_or_default()
}

fn holds_of_pod(cluster: &Cluster, pod: &Pod) -> Vec<Hold> {
    let mut holds = cluster.pod_holds(pod);
    let node = pod.node.map(|id| cluster.node(id));
    let is_on_silent_node = node.is_some_and(|node| node.exists && !node.spec.is_ready());
    if is_on_silent_node && !pod.has_ended() && !pod.is_past_grace() {
        holds.retain(|hold| *hold != Hold::JobTracking);
        holds.insert(0, Hold::Kubelet);
    }
    holds
}

pub(crate) fn finalizers_of<'a>(cluster: &'a Cluster, id: &Ref) -> &'a [Json] {
    if id.kind == Kind::Pod {
        cluster.pod_named(&id.key).map_or(&[], |pod| pod.finalizers())
    } else {
        cluster.object(id).map_or(&[], |object| object.finalizers())
    }
}

/// The first few of the objects that a hold is about.
pub fn awaited(cluster: &Cluster, id: &Ref, hold: &Hold) -> Vec<Ref> {
    match hold {
        Hold::Finalizer(_) | Hold::Reported(_) => Vec::new(),
        Hold::JobTracking | Hold::Kubelet => {
            let node = cluster.pod_named(&id.key).and_then(|pod| cluster.node_name_of(pod));
            Vec::from_iter(node.map(|name| Ref::node(name)))
        }
        Hold::Mounted => {
            cluster.claim_holders(&id.key).take(MOST_AWAITED).map(|pod| pod.reference()).collect()
        }
        Hold::Bound(claim) => vec![Ref { kind: Kind::PersistentVolumeClaim, key: claim.clone() }],
        Hold::Dependents => cluster.blocking_dependents(id).take(MOST_AWAITED).collect(),
        Hold::Contents => cluster.contents(&id.key.name).take(MOST_AWAITED).collect(),
    }
}

/// A namespace's condition with its message, which names the API or the finalizer.
pub(crate) fn reported(cluster: &Cluster, id: &Ref, hold: &Hold) -> Option<String> {
    let Hold::Reported(kind) = hold else { return None };
    let message = cluster.object(id)?.json["status"].condition(kind)?["message"].some_name()?;
    let advice = match kind.as_str() {
        "NamespaceDeletionDiscoveryFailure" => {
            " A namespace goes only when every API has answered. Find the one that is not \
             available with kubectl get apiservice, and mend or delete it."
        }
        "NamespaceFinalizersRemaining" => {
            " Start the controller that removes that finalizer, or remove it from those objects \
             by hand and do without its clean-up."
        }
        _ => "",
    };
    Some(format!("Your cluster reports {kind}: \"{message}\".{advice}"))
}

impl InWords for Hold {
    fn in_words(&self) -> String {
        match self {
            Hold::Finalizer(name) => format!(
                "The finalizer {name} is for the controller that added it to remove. None runs \
                 here; on a cluster, see whether that one still does."
            ),
            Hold::JobTracking => {
                "Its Job keeps it until it has ended, and only its kubelet can report that.".into()
            }
            Hold::Kubelet => "Only its kubelet can confirm that it has stopped, and its node does \
                not report. It may still be running there."
                .into(),
            Hold::Mounted => {
                "A claim stays while a pod on a node names it, even a pod that has ended.".into()
            }
            Hold::Bound(claim) => format!("A volume stays while it is bound, here to {claim}."),
            Hold::Dependents => {
                "It was deleted in the foreground, so what it owns goes first.".into()
            }
            Hold::Contents => {
                "A namespace goes last: first its pods, and then all else that is in it.".into()
            }
            Hold::Reported(condition) => format!(
                "Your cluster reports {condition}, for something that is not in the file, such \
                 as a custom resource or an API that does not answer."
            ),
        }
    }
}
