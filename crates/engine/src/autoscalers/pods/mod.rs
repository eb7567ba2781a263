//! The HorizontalPodAutoscaler's controller.

mod metrics;
mod pace;
mod reckoning;
mod status;

use std::sync::Arc;

pub use metrics::{MetricFault, MetricReading, Sum, request_for};
use pace::History;
use podyard_model::clock::SECOND;
use podyard_model::kinds::horizontal_pod_autoscaler::PodAutoscaler;
use podyard_model::{Json, Key, Kind, Millis, Ref, SortedMap};
pub use reckoning::{Bound, Course, Reckoning, Scaling};
use status::Status;

use super::{Alarm, Plan, next_beat};
use crate::Object;
use crate::store::{ObjectChange, PodChange, Store};

const SYNC_PERIOD: Millis = 15 * SECOND;
const FIRST_SYNC: Millis = 2 * SECOND;

#[derive(Clone, Debug, Default)]
pub(crate) struct PodAutoscalers {
    states: SortedMap<Key, State>,
    by_target: SortedMap<Ref, Vec<Key>>,
}

#[derive(Clone, Debug, Default)]
struct State {
    /// Its syncs are whole periods after this.
    created: Millis,
    plan: Plan,
    history: History,
    status: Status,
    latest: Option<Arc<Reckoning>>,
}

impl PodAutoscalers {
    pub fn reckoning(&self, key: &Key) -> Option<&Reckoning> {
        self.states.get(key)?.latest.as_deref()
    }

    pub fn of_workload(&self, workload: &Ref) -> &[Key] {
        self.by_target.get(workload).map_or(&[], Vec::as_slice)
    }

    pub fn status(&self, object: &Object, store: &Store) -> Json {
        let synced = self.states.get(&object.id.key).filter(|state| state.latest.is_some());
        match synced {
            Some(state) => state.status.to_json(store.clock()),
            None => status::as_given(object),
        }
    }

    #[inline]
    pub fn pod_changed(&mut self, change: &PodChange, store: &mut Store) {
        if !self.by_target.is_empty()
            && let Some(owner) = &change.pod().owner
        {
            let workload = store.cluster().top_owner(owner).clone();
            self.wake_those_of(&workload, store);
            self.wake_those_of(owner, store);
        }
    }

    pub fn object_changed(&mut self, change: &ObjectChange, store: &mut Store) {
        if change.id.kind != Kind::HorizontalPodAutoscaler {
            return self.wake_those_of(&change.id, store);
        }
        let key = &change.id.key;
        if let Some(target) = change.old.as_deref().and_then(target_of) {
            self.by_target.entry(target.clone()).or_default().retain(|other| other != key);
            self.wake_those_of(&target, store);
        }
        let Some(new) = &change.new else {
            self.states.remove(key);
            return;
        };
        // A dump's has been at work, and syncs within the seconds that a dump is played for.
        let created = store.now() - if new.created < 0 { SYNC_PERIOD - FIRST_SYNC } else { 0 };
        self.states.entry(key.clone()).or_insert_with(|| State { created, ..State::default() });
        if let Some(target) = target_of(new) {
            self.by_target.entry(target.clone()).or_default().push(key.clone());
            self.wake_those_of(&target, store);
        }
        self.wake(key, store);
    }

    fn wake_those_of(&mut self, workload: &Ref, store: &mut Store) {
        for key in self.of_workload(workload).to_vec() {
            self.wake(&key, store);
        }
    }

    fn wake(&mut self, key: &Key, store: &mut Store) {
        if let Some(state) = self.states.get_mut(key) {
            let at = state.created + next_beat(store.now() - state.created, SYNC_PERIOD);
            state.plan.no_later_than(at, Alarm::Sync(key.clone()), store);
        }
    }

    pub fn sync(&mut self, key: &Key, store: &mut Store) {
        let id = Ref { kind: Kind::HorizontalPodAutoscaler, key: key.clone() };
        let Some(object) = store.cluster().object(&id).cloned() else { return };
        let Some(spec) = object.view.horizontal_pod_autoscaler() else { return };
        let rivals = self.rivals_of(&object);
        let Some(state) = self.states.get_mut(key) else { return };
        if !state.plan.take(store.now()) {
            return;
        }
        let reckoning = Reckoning::make(&object, spec, rivals, &mut state.history, store);
        store.charge(reckoning.current as usize);
        state.status.update(&object, spec, &reckoning, store);
        let rescales = carry_out(&reckoning, spec, &mut state.history, store);
        let is_first = state.latest.replace(Arc::new(reckoning)).is_none();
        if rescales || !state.history.is_steady() {
            self.wake(key, store);
        }
        if is_first
            && let Some(target) = target_of(&object).filter(|it| self.of_workload(it).len() > 1)
        {
            self.wake_those_of(&target, store);
        }
    }

    /// The other autoscalers of its workload. The controller learns of each at its first sync.
    fn rivals_of(&self, object: &Object) -> Vec<Key> {
        let all = target_of(object).map_or(&[][..], |target| self.of_workload(&target));
        let is_known = |other: &&Key| **other != object.id.key && self.reckoning(other).is_some();
        all.iter().filter(is_known).cloned().collect()
    }
}

fn target_of(autoscaler: &Object) -> Option<Ref> {
    let spec = autoscaler.view.horizontal_pod_autoscaler()?;
    spec.target.in_namespace(&autoscaler.id.key.namespace)
}

/// Says whether the workload was given another size.
fn carry_out(
    reckoning: &Reckoning,
    spec: &PodAutoscaler,
    history: &mut History,
    store: &mut Store,
) -> bool {
    let Some((target, desired)) = reckoning.target.as_ref().zip(reckoning.rescale()) else {
        return false;
    };
    if spec.behavior.is_some() {
        history.note_change(store.now(), desired - reckoning.current);
    }
    store.edit(target, |json| json.set("spec.replicas", desired))
}
