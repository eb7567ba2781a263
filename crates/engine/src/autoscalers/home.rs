//! The Deployment in which a node autoscaler runs, where the file has it.

use podyard_model::Ref;

use crate::{Cluster, Pod};

#[derive(Clone, Debug)]
pub(super) struct Home {
    pub deployment: Ref,
    /// One that was pasted only for its flags may fit no node here, and still counts as running.
    has_run: bool,
}

impl Home {
    pub fn new(deployment: &Ref, cluster: &Cluster) -> Home {
        let mut home = Home { deployment: deployment.clone(), has_run: false };
        for set in cluster.children(deployment) {
            for pod in cluster.resolve(cluster.family(&set.id).all()) {
                home.note(pod, cluster);
            }
        }
        home
    }

    pub fn note(&mut self, pod: &Pod, cluster: &Cluster) {
        let is_own =
            || pod.owner.as_ref().is_some_and(|it| *cluster.top_owner(it) == self.deployment);
        self.has_run = self.has_run || (pod.node.is_some() || pod.created < 0) && is_own();
    }

    pub fn is_down(&self, cluster: &Cluster) -> bool {
        let is_scaled_to_zero =
            cluster.object(&self.deployment).is_some_and(|it| it.replicas() == 0);
        is_scaled_to_zero || self.has_run && cluster.ready_pods(&self.deployment) == 0
    }
}
