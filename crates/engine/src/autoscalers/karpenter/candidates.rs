//! Which nodes Karpenter may disrupt, and what keeps the others.

use std::sync::Arc;

use podyard_model::autoscaling::{CAPACITY_TYPE, DO_NOT_DISRUPT};
use podyard_model::clock::parse_duration;
use podyard_model::kinds::instance_type::InstanceType;
use podyard_model::{INSTANCE_TYPE, Key, Kind, Millis, Name, Quantity, Share};

use super::Managed;
use super::offerings::{Pool, SPOT, price_as};
use super::termination::disrupted_taint;
use crate::autoscalers::{Hindrance, Stay, Wait};
use crate::store::Store;
use crate::{Node, NodeId, Pod};

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub id: NodeId,
    pub pool: Arc<Pool>,
    /// Those that would need another node.
    pub pods: Vec<Arc<Pod>>,
    /// `None` where its labels name no offering.
    pub offering: Option<(Arc<InstanceType>, f64)>,
    pub is_spot: bool,
    /// The cheapest to disrupt is tried first.
    pub cost: f64,
}

impl Candidate {
    pub fn of(
        node: &Node,
        managed: &Managed,
        pool: &Arc<Pool>,
        store: &Store,
    ) -> Result<Candidate, Stay> {
        let now = store.now();
        let cluster = store.cluster();
        if managed.nominated_until > now {
            return Err(Stay::Waiting {
                on: Wait::Nomination,
                until: Some(managed.nominated_until),
            });
        }
        if cluster
            .node_object(node)
            .is_some_and(|it| it.annotation(DO_NOT_DISRUPT).text() == "true")
        {
            return Err(Stay::Annotated(DO_NOT_DISRUPT));
        }
        if let Some((pod, hindrance)) = blocker(node, store) {
            return Err(Stay::Pod { pod, recheck: hindrance.ends(), hindrance });
        }
        let settled =
            managed.last_pod_event + pool.spec.consolidate_after.ok_or(Stay::TurnedOff)?;
        if settled > now {
            return Err(Stay::Waiting { on: Wait::ConsolidateAfter, until: Some(settled) });
        }
        let capacity_type = node.spec.labels.get(CAPACITY_TYPE);
        let instance_type =
            pool.catalogue.iter().find(|it| Some(&it.name) == node.spec.labels.get(INSTANCE_TYPE));
        let life_left = pool
            .spec
            .expire_after
            .map_or(1.0, |lifetime| 1.0 - (now - managed.created) as f64 / lifetime as f64);
        Ok(Candidate {
            id: node.id,
            pool: pool.clone(),
            pods: cluster
                .resolve(&node.pods)
                .filter(|pod| is_reschedulable(pod))
                .cloned()
                .collect(),
            offering: instance_type
                .and_then(|it| Some((it.clone(), price_as(it, capacity_type?)?))),
            is_spot: capacity_type == Some(&SPOT),
            cost: cluster.resolve(&node.pods).map(|pod| eviction_cost(pod)).sum::<f64>()
                * life_left.clamp(0.0, 1.0),
        })
    }

    pub fn pool_name(&self) -> &Name {
        &self.pool.spec.name
    }
}

fn eviction_cost(pod: &Pod) -> f64 {
    let deletion_cost =
        Quantity::of(pod.annotation("controller.kubernetes.io/pod-deletion-cost")).value();
    (1.0 + deletion_cost as f64 / f64::from(1 << 27) + pod.priority() as f64 / f64::from(1 << 25))
        .clamp(-10.0, 10.0)
}

/// A StatefulSet's pod comes back only once it has stopped, so it still needs a place until then.
pub(super) fn is_reschedulable(pod: &Pod) -> bool {
    let is_stateful = pod.owner.as_ref().is_some_and(|owner| owner.kind == Kind::StatefulSet);
    (pod.is_active() || is_stateful) && !pod.is_tied_to_node()
}

/// Whether a drain asks the pod to go.
pub(super) fn is_drained(pod: &Pod) -> bool {
    !pod.is_mirror() && !disrupted_taint().is_tolerated_by(&pod.spec().tolerations)
}

/// The annotation is `true`, or a time from the pod's start.
pub(super) fn protection(pod: &Pod, now: Millis) -> Option<Hindrance> {
    let value = pod.annotation(DO_NOT_DISRUPT).text();
    let until = match value {
        _ if !pod.is_active() => return None,
        "true" => None,
        _ => Some(pod.started.unwrap_or(now) + parse_duration(value)?),
    };
    until.is_none_or(|until| until > now).then_some(Hindrance::DoNotDisrupt { until })
}

/// Whether the pod cannot be evicted however long one waits, so that no room is made for it.
pub(super) fn is_pinned(pod: &Pod, store: &Store) -> bool {
    let mut budgets = store.cluster().budgets_of(pod);
    let allows_none = budgets.any(|(_, budget)| {
        matches!(budget.max_unavailable, Some(Share::Count(0) | Share::Percent(0)))
            || budget.min_available == Some(Share::Percent(100))
    });
    allows_none || protection(pod, store.now()).is_some()
}

fn blocker(node: &Node, store: &Store) -> Option<(Key, Hindrance)> {
    let pods = || store.cluster().resolve(&node.pods);
    let protected = pods().find_map(|pod| Some((pod.key.clone(), protection(pod, store.now())?)));
    let mut evictable = pods().filter(|pod| pod.is_active() && is_drained(pod));
    protected.or_else(|| {
        evictable.find_map(|pod| Some((pod.key.clone(), budget_hindrance(pod, store)?)))
    })
}

fn budget_hindrance(pod: &Pod, store: &Store) -> Option<Hindrance> {
    let cluster = store.cluster();
    let mut budgets = cluster.budgets_of(pod);
    let (object, budget) = budgets.next()?;
    if budgets.next().is_some() {
        return Some(Hindrance::SeveralBudgets);
    }
    let is_free =
        (budget.frees_unhealthy && !pod.is_ready()) || cluster.budget_status(object).allowed > 0;
    (!is_free).then(|| Hindrance::Budget(object.id.key.name.clone()))
}
