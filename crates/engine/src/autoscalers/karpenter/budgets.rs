//! How many of a pool's nodes may be disrupted now.

use podyard_model::kinds::node_pool::{DisruptionReason, PoolBudget};
use podyard_model::{Millis, Name, SortedMap};

use super::Karpenter;
use crate::autoscalers::cloud::Cloud;
use crate::store::Store;

/// By pool.
pub(super) struct Allowance(SortedMap<Name, i64>);

impl Allowance {
    pub fn has(&self, pool: &Name) -> bool {
        self.0.get(pool).is_some_and(|left| *left > 0)
    }

    /// Uses one up, if there is any.
    pub fn take(&mut self, pool: &Name) -> bool {
        let Some(left) = self.0.get_mut(pool).filter(|left| **left > 0) else { return false };
        *left -= 1;
        true
    }
}

impl Karpenter {
    /// Nodes that are going or not Ready use it up.
    pub(super) fn allowance(
        &self,
        reason: DisruptionReason,
        cloud: &Cloud,
        store: &Store,
    ) -> Allowance {
        let now = store.clock().unix_time(store.now());
        let mut allowance = SortedMap::new();
        for pool in &self.pools {
            let own = self
                .managed
                .iter()
                .filter(|(_, node)| node.pool == pool.spec.name)
                .map(|(id, _)| store.cluster().node(*id));
            let up = own.filter(|node| cloud.arrival(&node.spec.name).is_none());
            let disrupted = up
                .clone()
                .filter(|node| !node.spec.is_ready() || self.terminations.has(node.id))
                .count();
            let budgets = pool
                .spec
                .budgets
                .iter()
                .filter(|it| it.reasons.is_empty() || it.reasons.contains(&reason));
            let total = up.count() as i64;
            let allowed =
                budgets.filter(|it| holds_at(it, now)).map(|it| it.nodes.rounded_up(total)).min();
            allowance
                .insert(pool.spec.name.clone(), allowed.unwrap_or(i64::MAX) - disrupted as i64);
        }
        Allowance(allowance)
    }

    /// When a budget that holds now ends.
    pub(super) fn next_budget_change(&self, store: &Store) -> Option<Millis> {
        let now = store.clock().unix_time(store.now());
        let budgets = self.pools.iter().flat_map(|pool| &pool.spec.budgets);
        budgets
            .filter_map(|budget| window_end(budget, now))
            .min()
            .map(|end| store.now() + end - now)
    }
}

fn holds_at(budget: &PoolBudget, unix: Millis) -> bool {
    budget.window.is_none() || window_end(budget, unix).is_some()
}

fn window_end(budget: &PoolBudget, unix: Millis) -> Option<Millis> {
    let (schedule, duration) = budget.window?;
    let start = schedule.next_after(unix - duration)?;
    (start <= unix).then_some(start + duration)
}
