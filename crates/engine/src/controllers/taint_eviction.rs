//! NoExecute taints drive out the pods that do not tolerate them, or no longer do.

use podyard_model::clock::seconds;
use podyard_model::{Effect, Millis};

use crate::timers::Timer;
use crate::{Evictor, Pod, PodId, World};

impl World {
    /// How long the pod may stay on its node; `None` for good.
    fn tolerated_for(&self, pod: &Pod) -> Option<Millis> {
        let node = Some(self.cluster.node(pod.occupies()?)).filter(|node| node.exists)?;
        let taints = node.spec.taints.iter().filter(|taint| taint.effect == Effect::NoExecute);
        let stays = taints.filter_map(|taint| {
            match pod.spec().tolerations.iter().find(|toleration| toleration.tolerates(taint)) {
                Some(toleration) => toleration.seconds.map(|allowed| seconds(allowed.max(0))),
                None => Some(0),
            }
        });
        stays.min()
    }

    /// When a NoExecute taint will evict the pod.
    pub fn toleration_deadline(&self, pod: PodId) -> Option<Millis> {
        self.controllers.tolerating_until.get(&pod).copied()
    }

    pub(super) fn review_tolerance(&mut self, id: PodId) {
        match self.cluster.pod(id).and_then(|pod| self.tolerated_for(pod)) {
            None => _ = self.controllers.tolerating_until.remove(&id),
            // A countdown that has begun is not restarted by further taints that the pod tolerates.
            Some(stay) if stay > 0 && self.controllers.tolerating_until.contains_key(&id) => {}
            Some(stay) => {
                self.controllers.tolerating_until.insert(id, self.now + stay);
                self.timers.set(self.now + stay, Timer::TaintEviction(id));
            }
        }
    }

    pub(crate) fn toleration_ends(&mut self, id: PodId) {
        let is_due = self.toleration_deadline(id).is_some_and(|until| until <= self.now);
        if let Some(pod) =
            self.cluster.pod(id).filter(|pod| is_due && !pod.is_terminating()).cloned()
        {
            let message = format!("Marking for deletion Pod {}", pod.key);
            self.event(
                pod.reference(),
                "taint-eviction-controller",
                "TaintManagerEviction",
                message,
            );
            self.remove_by_force(&pod, Evictor::Taint, None, "DeletionByTaintManager");
        }
    }
}
