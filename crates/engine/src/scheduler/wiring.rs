//! Connects the scheduler to the store: passes changes in, and carries outcomes out.

use super::{
    Binding, Decision, Displacement, Outcome, PREEMPTED, Reaction, Scheduler, Unschedulable,
};
use crate::controllers::{bind_claim, provision_claim};
use crate::store::{NodeChange, ObjectChange, PodChange, Store, Watcher};
use crate::timers::Timer;
use crate::{Evictor, Pod, Unplaced};

impl Watcher for Scheduler {
    fn pod_changed(&mut self, change: &PodChange, store: &mut Store) {
        self.see_pod(store.cluster(), change.before(), change.after()).report_to(store);
        self.follow_own_pod(change, store);
    }

    fn node_changed(&mut self, change: &NodeChange, store: &mut Store) {
        self.see_node(store.cluster(), change.old.as_deref(), change.id).report_to(store);
    }

    fn object_changed(&mut self, change: &ObjectChange, store: &mut Store) {
        self.see_object(store.cluster(), change.id.kind).report_to(store);
        self.follow_own_object(change, store);
    }
}

impl Reaction {
    pub fn report_to(self, store: &mut Store) {
        store.charge(self.work as usize);
        for unknown in self.unknown_profiles {
            store.notice(unknown.to_string());
        }
    }
}

impl Scheduler {
    /// Tries the next pod of the queue, and binds it or leaves it pending.
    pub fn take_turn(&mut self, store: &mut Store) -> Option<Decision> {
        let attempted = self.schedule_next(store.cluster(), store.now(), store.chance())?;
        store.charge(attempted.work as usize);
        if store.now() == 0 && contradicts_record(&attempted.pod, &attempted.decision) {
            self.doubted.insert(attempted.pod.id);
        }
        match attempted.outcome {
            Outcome::Bind(binding) => bind(&attempted.pod, binding, store),
            Outcome::Unschedulable(failure) => {
                leave_pending(&attempted.pod, failure, &attempted.decision, store);
            }
        }
        Some(attempted.decision)
    }
}

fn contradicts_record(pod: &Pod, decision: &Decision) -> bool {
    let gets_a_node = decision.node.is_some() || decision.nomination().is_some();
    gets_a_node && pod.recorded_refusal().is_some() && !pod.recorded.has("nominatedNodeName")
}

fn bind(pod: &Pod, binding: Binding, store: &mut Store) {
    let node = store.cluster().node(binding.node).spec.clone();
    for planned in binding.claims {
        match planned.volume {
            Some(volume) => bind_claim(&planned.claim, &volume, store),
            None => provision_claim(&planned.claim, &node, store),
        }
    }
    let message = format!("Successfully assigned {} to {}", pod.key, node.name);
    store.event(pod.reference(), &pod.spec().scheduler, "Scheduled", message);
    let now = store.now();
    let is_past_cordon = store.cluster().breaks_cordon(pod.spec(), binding.node);
    let template = store.bound_template(&pod.template, binding.node);
    store.update_pod(pod.id, |pod| {
        pod.template = template;
        pod.node = Some(binding.node);
        pod.bound = now;
        pod.bound_past_cordon = is_past_cordon;
        pod.nominated = None;
        pod.unplaced = None;
    });
}

fn leave_pending(pod: &Pod, failure: Unschedulable, decision: &Decision, store: &mut Store) {
    store.warning(
        pod.reference(),
        &pod.spec().scheduler,
        "FailedScheduling",
        failure.message.to_string(),
    );
    store.set_timer(failure.flush_at, Timer::QueueFlush(pod.id));
    let now = store.now();
    let since = pod.unplaced.as_ref().map_or(now, |earlier| earlier.since);
    let summary_length = decision.summary().map_or(0, str::len);
    store.update_pod(pod.id, |pod| {
        pod.unplaced = Some(Unplaced { since, at: now, message: failure.message, summary_length });
        pod.nominated = failure.nominated;
    });
    if let Some(displacement) = failure.displacement {
        preempt(pod, displacement, store);
    }
}

fn preempt(pod: &Pod, displacement: Displacement, store: &mut Store) {
    for other in displacement.outranked {
        store.update_pod(other, |other| other.nominated = None);
    }
    let node = store.cluster().node(displacement.node).spec.name.clone();
    for victim in displacement.victims {
        let message = format!("Preempted by pod {} on node {node}", store.pod_uid(pod));
        store.event(victim.reference(), &pod.spec().scheduler, "Preempted", message);
        store.remove_by_force(&victim, Evictor::Preemption, None, PREEMPTED);
    }
}
