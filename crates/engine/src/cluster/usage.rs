//! What each namespace's live pods use, split the way quota scopes can select.

use podyard_model::pod::{PodSpec, Qos};
use podyard_model::{Name, Resources, SortedMap};

use super::Pod;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Scope {
    pub is_best_effort: bool,
    pub has_deadline: bool,
    pub priority_class: Option<Name>,
}

impl Scope {
    pub fn of(spec: &PodSpec) -> Scope {
        Scope {
            is_best_effort: spec.demand.qos == Qos::BestEffort,
            has_deadline: spec.json.has("activeDeadlineSeconds"),
            priority_class: spec.json["priorityClassName"].some_name(),
        }
    }
}

/// Requests and limits.
type Totals = [Resources; 2];

#[derive(Clone, Debug, Default)]
pub(crate) struct Usage {
    live: SortedMap<(Name, Scope), Totals>,
    ended: SortedMap<(Name, Scope), i64>,
}

impl Usage {
    pub fn index(&mut self, pod: &Pod, delta: i64) {
        let key = (pod.key.namespace.clone(), Scope::of(pod.spec()));
        if pod.has_ended() {
            return *self.ended.entry(key).or_default() += delta;
        }
        let [requests, limits] = self.live.entry(key).or_default();
        requests.add(&pod.spec().demand.requests, delta);
        limits.add(&pod.spec().demand.limits, delta);
    }

    /// How many pods have ended and are still stored.
    pub fn ended(&self, namespace: &Name, in_scope: impl Fn(&Scope) -> bool) -> i64 {
        let from = self.ended.range((namespace.clone(), Scope::default())..);
        let here = from.take_while(|((space, _), _)| space == namespace);
        here.filter(|((_, scope), _)| in_scope(scope)).map(|(_, count)| count).sum()
    }

    pub fn total(&self, namespace: &Name, in_scope: impl Fn(&Scope) -> bool) -> Totals {
        let from = self.live.range((namespace.clone(), Scope::default())..);
        let mut total = Totals::default();
        for ((_, scope), part) in from.take_while(|((space, _), _)| space == namespace) {
            for (sum, amount) in total.iter_mut().zip(part).filter(|_| in_scope(scope)) {
                sum.add(amount, 1);
            }
        }
        total
    }
}
