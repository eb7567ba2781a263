//! Admission: the kubelet accepts or rejects each pod that was bound to its node.

use std::sync::Arc;

use podyard_model::{Order, Resources};

use super::life::{Failure, fail_pod};
use super::objection::{self, Objection, Style};
use super::preemption::make_room;
use super::{Kubelets, Rejection, SOURCE};
use crate::store::Store;
use crate::{Cluster, Containers, Node, NodeId, Pod, fit};

impl Kubelets {
    pub(super) fn admit(&mut self, store: &mut Store, pod: &Pod, id: NodeId) {
        let mut node = with_competitors(store, pod, id);
        match objection::pressure(pod, &node.spec) {
            Some(objection) => self.reject(store, pod, &node, objection),
            None => self.admit_to(store, pod, &mut node),
        }
    }

    /// A kubelet that starts reads its static pods first, and then takes the others by age. It has
    /// not measured any pressure yet.
    pub(super) fn admit_again(&mut self, store: &mut Store, id: NodeId) {
        let cluster = store.cluster();
        let mut node = cluster.node(id).emptied();
        let mut pods: Vec<Arc<Pod>> = cluster.resolve(&cluster.node(id).pods).cloned().collect();
        pods.order_by_key(|pod| (!pod.runs_from_file(), pod.created, pod.id));
        for pod in pods {
            self.admit_to(store, &pod, &mut node);
        }
    }

    /// `node` is a copy that has only the pods which were admitted, and gains this one if it is.
    fn admit_to(&mut self, store: &mut Store, pod: &Pod, node: &mut Node) {
        if let Err(objection) = self.check(store, pod, node) {
            self.reject(store, pod, node, objection);
            return;
        }
        node.account(pod, 1);
        if pod.containers == Containers::Absent {
            let now = store.now();
            store.update_pod(pod.id, |pod| {
                pod.started = Some(now);
                pod.containers = Containers::Creating;
            });
        }
    }

    /// The first check that fails. A critical pod that lacks only room is given some.
    fn check(&self, store: &mut Store, pod: &Pod, node: &mut Node) -> Result<(), Objection> {
        let system = || self.registrations.operating_system(node.id);
        let forbidden_sysctl = self.sysctls.objection(store, pod, node.id);
        refuse_on(forbidden_sysctl.or_else(|| objection::operating_system(pod, system)))?;
        let shortages = objection::shortages(pod, node);
        match Style::of(store.release()) {
            Style::Legacy => refuse_on(objection::legacy(store.cluster(), pod, node, shortages)),
            Style::Current if shortages.is_empty() => {
                refuse_on(objection::placement(store.cluster(), pod, node))
            }
            Style::Current if pod.is_critical() => {
                refuse_on(objection::placement(store.cluster(), pod, node))?;
                make_room(store, pod, node, &shortages)
            }
            Style::Current => refuse_on(objection::out_of(&shortages[0])),
        }
    }

    fn reject(&mut self, store: &mut Store, pod: &Pod, node: &Node, objection: Objection) {
        let Objection { reason, text, cause } = objection;
        let message = match Style::of(store.release()) {
            Style::Current => format!("Pod was rejected: {text}"),
            Style::Legacy => text.clone(),
        };
        store.warning(pod.reference(), SOURCE, &reason, text);
        let failure =
            Failure { reason: reason.clone(), message: message.clone(), disruption: None };
        fail_pod(store, pod.id, failure);
        let rejection = Rejection {
            at: store.now(),
            pod: pod.key.clone(),
            node: node.spec.name.clone(),
            reason,
            message,
            cause: cause.map(|cause| *cause),
        };
        self.count_rejection(store.cluster(), pod, rejection);
    }
}

fn refuse_on(objection: Option<Objection>) -> Result<(), Objection> {
    objection.map_or(Ok(()), Err)
}

/// Pods that are bound and not yet admitted hold nothing.
fn admitted_pods(cluster: &Cluster, node: NodeId) -> impl Iterator<Item = &Arc<Pod>> {
    cluster.resolve(&cluster.node(node).pods).filter(|pod| pod.containers != Containers::Absent)
}

/// A copy of the node with its admitted pods, or with none where they cannot be in the pod's way.
fn with_competitors(store: &mut Store, pod: &Pod, id: NodeId) -> Node {
    let node = store.cluster().node(id);
    let mut copy = node.emptied();
    let has_room_for_all =
        fit::has_room(&node.requested, &Resources::default(), &node.spec.allocatable);
    if has_room_for_all && pod.spec().host_ports.is_empty() {
        return copy;
    }
    for other in admitted_pods(store.cluster(), id) {
        copy.account(other, 1);
    }
    store.charge(node.pods.len());
    copy
}
