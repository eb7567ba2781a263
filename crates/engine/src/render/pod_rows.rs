//! As much of each pod as a table of pods reads, which is far less work than all of it.

use std::sync::Arc;

use podyard_model::pod::PodSpec;
use podyard_model::{Json, obj};

use super::pod;
use crate::store::Store;
use crate::{Containers, Phase, Pod};

pub struct PodRows<'a> {
    store: &'a Store,
    /// The last healthy pod's. That of another with its spec differs only in times that no column shows.
    last_status: Option<(&'a Arc<PodSpec>, Json)>,
}

impl<'a> PodRows<'a> {
    pub(crate) fn new(store: &'a Store) -> PodRows<'a> {
        PodRows { store, last_status: None }
    }

    pub fn row(&mut self, pod: &'a Pod) -> Json {
        if !is_healthy(pod) {
            return pod::pod(pod, self.store);
        }
        let metadata = obj! {
            "creationTimestamp" => self.store.clock().timestamp(pod.created),
            "labels" => pod.labels().to_json(),
            "name" => &pod.key.name,
            "namespace" => &pod.key.namespace,
        };
        let spec = &pod.spec().json;
        let spec = obj! {
            "containers" => &spec["containers"],
            "initContainers" => &spec["initContainers"],
            "nodeName" => self.store.cluster().node_name_of(pod),
            "readinessGates" => &spec["readinessGates"],
        };
        obj! {"metadata" => metadata, "spec" => spec, "status" => self.healthy_status(pod)}
    }

    fn healthy_status(&mut self, pod: &'a Pod) -> Json {
        if let Some((spec, status)) = &self.last_status
            && Arc::ptr_eq(spec, pod.spec())
        {
            return status.clone();
        }
        let status = pod::status(pod, self.store);
        self.last_status = Some((pod.spec(), status.clone()));
        status
    }
}

fn is_healthy(pod: &Pod) -> bool {
    let runs = pod.phase == Phase::Running && matches!(pod.containers, Containers::Running { .. });
    let is_untroubled = pod.restarts == 0 && pod.failure.is_none() && pod.disruption.is_none();
    runs && is_untroubled && pod.is_ready() && !pod.is_terminating() && pod.nominated.is_none()
}
