//! Disruption budgets, counted whenever someone asks.

use podyard_model::{Budget, Kind, Share, SortedSet};

use super::{Body, Cluster, Object, Pod};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BudgetStatus {
    pub expected: i64,
    pub healthy: i64,
    pub desired: i64,
    pub allowed: i64,
    /// Why the pods' total is unknown, in which case the budget allows nothing.
    pub failure: Option<String>,
}

impl Cluster {
    pub fn budgets_of<'a>(
        &'a self,
        pod: &'a Pod,
    ) -> impl Iterator<Item = (&'a Object, &'a Budget)> {
        self.objects_in(Kind::PodDisruptionBudget, &pod.key.namespace).filter_map(|object| {
            match &object.body {
                Body::Budget(budget) if budget.selector.matches(pod.labels()) => {
                    Some((&**object, budget))
                }
                _ => None,
            }
        })
    }

    pub fn budget_status(&self, object: &Object) -> BudgetStatus {
        let Body::Budget(budget) = &object.body else { return BudgetStatus::default() };
        let pods: Vec<&Pod> =
            self.pods_matching(&object.id.key.namespace, &budget.selector).map(|p| &**p).collect();
        let healthy =
            pods.iter().filter(|pod| pod.is_ready() && !pod.is_terminating()).count() as i64;
        let counted = match (budget.max_unavailable, budget.min_available) {
            (Some(share), _) => {
                self.scale_of(&pods).map(|all| (all, (all - share.rounded_up(all)).max(0)))
            }
            (_, Some(Share::Count(least))) => Ok((pods.len() as i64, least)),
            (_, Some(share)) => self.scale_of(&pods).map(|all| (all, share.rounded_up(all))),
            (None, None) => Ok((0, 0)),
        };
        match counted {
            Ok((expected, desired)) => {
                let allowed = if expected > 0 { (healthy - desired).max(0) } else { 0 };
                BudgetStatus { expected, healthy, desired, allowed, failure: None }
            }
            Err(failure) => BudgetStatus { failure: Some(failure), ..BudgetStatus::default() },
        }
    }

    /// The replicas that the pods' controllers ask for.
    fn scale_of(&self, pods: &[&Pod]) -> Result<i64, String> {
        let mut owners = SortedSet::new();
        let mut total = 0;
        for pod in pods.iter().filter(|pod| pod.has_controller()) {
            let owner = pod.owner.as_ref().and_then(|owner| self.object(self.top_owner(owner)));
            let Some(owner) = owner else {
                return Err(format!("found no controllers for pod \"{}\"", pod.key.name));
            };
            let kind = owner.id.kind;
            if matches!(kind, Kind::DaemonSet | Kind::Job | Kind::CronJob) {
                return Err(format!(
                    "{} does not implement the scale subresource",
                    kind.qualified(kind.plural())
                ));
            }
            if owners.insert(&owner.id) {
                total += owner.replicas();
            }
        }
        Ok(total)
    }
}
