//! Disruption budgets, counted whenever someone asks.

use podyard_model::{Budget, Json, Key, Kind, Name, Share, SortedMap, SortedSet};

use super::object::controller_reference;
use super::{Cluster, Object, Pod};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BudgetStatus {
    pub expected: i64,
    pub healthy: i64,
    pub desired: i64,
    pub allowed: i64,
    /// Why the pods' total is unknown, in which case the budget allows nothing.
    pub failure: Option<String>,
    /// It selects a pod whose controller is not in the file, and which nothing here would replace.
    pub has_absent_owner: bool,
}

/// What the file showed of the controllers that it lacks, such as custom resources.
#[derive(Clone, Debug, Default)]
pub(super) struct AbsentOwners {
    /// Each is taken to want the pods that it had, however many are evicted later.
    scales: SortedMap<AbsentOwner, i64>,
    /// By the budget's serial.
    unseen: SortedMap<u64, Unseen>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct AbsentOwner {
    kind: Name,
    key: Key,
}

/// What a budget's recorded status counts beyond the pods and owners of the file.
#[derive(Clone, Copy, Debug, Default)]
struct Unseen {
    expected: i64,
    healthy: i64,
}

impl Cluster {
    pub fn budgets_of<'a>(
        &'a self,
        pod: &'a Pod,
    ) -> impl Iterator<Item = (&'a Object, &'a Budget)> {
        let namespace = &pod.key.namespace;
        let names = self.budget_index.candidates(namespace, pod.labels()).into_iter();
        let objects =
            names.filter_map(|name| self.find(Kind::PodDisruptionBudget, namespace, name));
        let budgets = objects.filter_map(|it| Some((&**it, it.view.pod_disruption_budget()?)));
        budgets.filter(|(_, budget)| budget.selector.matches(pod.labels()))
    }

    pub fn budget_status(&self, object: &Object) -> BudgetStatus {
        let Some(budget) = object.view.pod_disruption_budget() else {
            return BudgetStatus::default();
        };
        let pods: Vec<&Pod> =
            self.pods_matching(&object.id.key.namespace, &budget.selector).map(|p| &**p).collect();
        let has_absent_owner = !self.absent_owners.scales.is_empty()
            && pods.iter().any(|pod| self.absent_owner(pod).is_some());
        let unseen = self.absent_owners.unseen.get(&object.serial).copied().unwrap_or_default();
        let is_healthy = |pod: &&&Pod| pod.is_ready() && !pod.is_terminating();
        let healthy = pods.iter().filter(is_healthy).count() as i64 + unseen.healthy;
        let expected = match self.expected_pods(budget, &pods) {
            Ok(seen) => (seen + unseen.expected).max(0),
            Err(failure) => {
                let failure = Some(failure);
                return BudgetStatus { failure, has_absent_owner, ..BudgetStatus::default() };
            }
        };
        let desired = desired_pods(budget, expected);
        let allowed = if expected > 0 { (healthy - desired).max(0) } else { 0 };
        BudgetStatus { expected, healthy, desired, allowed, failure: None, has_absent_owner }
    }

    /// Only a plain `minAvailable` counts pods. The other forms ask the pods' controllers.
    fn expected_pods(&self, budget: &Budget, pods: &[&Pod]) -> Result<i64, String> {
        match (budget.min_available, budget.max_unavailable) {
            (None, None) => Ok(0),
            (Some(Share::Count(_)), _) => Ok(pods.len() as i64),
            _ => self.scale_of(budget, pods),
        }
    }

    /// The replicas that the pods' controllers ask for.
    fn scale_of(&self, budget: &Budget, pods: &[&Pod]) -> Result<i64, String> {
        let mut owners = SortedSet::new();
        let mut absent: SortedMap<AbsentOwner, i64> = SortedMap::new();
        let mut total = 0;
        for pod in pods {
            if let Some(owner) = self.scaled_owner(pod) {
                if owners.insert(&owner.id) {
                    total += owner.replicas();
                }
            } else if let Some(reference) = controller_reference(&pod.metadata) {
                check_has_scale(reference)?;
                let Some(owner) = self.absent_owner(pod) else {
                    return Err(format!("found no controllers for pod \"{}\"", pod.key.name));
                };
                if let Some(failure) = &budget.recorded.failure {
                    return Err(failure.clone());
                }
                *absent.entry(owner).or_default() += i64::from(pod.is_active());
            }
        }
        for (owner, count) in absent.iter() {
            total += self.absent_owners.scales.get(owner).unwrap_or(count).max(count);
        }
        Ok(total)
    }

    /// The pod's controller if that has a scale, or the Deployment above it.
    fn scaled_owner(&self, pod: &Pod) -> Option<&Object> {
        let owner = self.object(pod.owner.as_ref().filter(|id| id.kind.is_scalable())?)?;
        let deployment = owner.owner.as_ref().filter(|parent| parent.kind == Kind::Deployment);
        Some(deployment.and_then(|id| self.object(id)).unwrap_or(owner))
    }

    /// The pod's controller, if that is neither in the file nor was deleted from it.
    fn absent_owner(&self, pod: &Pod) -> Option<AbsentOwner> {
        if pod.owner.as_ref().is_some_and(|owner| self.has(owner)) {
            return None;
        }
        let reference = controller_reference(&pod.metadata)?;
        if pod.has_lost_its_owner() {
            return None;
        }
        let key = pod.key.sibling(reference["name"].text());
        Some(AbsentOwner { kind: reference["kind"].name(), key })
    }

    /// Notes how things stand in a file that was just loaded. Says whether a budget
    /// had no status to go by.
    pub(crate) fn note_absent_owners(&mut self) -> bool {
        let mut scales = SortedMap::new();
        let active = self.pods().filter(|pod| pod.is_active());
        for owner in active.filter_map(|pod| self.absent_owner(pod)) {
            *scales.entry(owner).or_default() += 1;
        }
        if scales.is_empty() {
            return false;
        }
        self.absent_owners.scales = scales;
        let mut unseen = SortedMap::new();
        let mut has_guessed = false;
        for object in self.objects(Kind::PodDisruptionBudget) {
            let Some(budget) = object.view.pod_disruption_budget() else { continue };
            let seen = self.budget_status(object);
            if seen.has_absent_owner {
                unseen.insert(object.serial, Unseen::between(budget, &seen));
                has_guessed |= budget.recorded.expected == 0 && seen.failure.is_none();
            }
        }
        self.absent_owners.unseen = unseen;
        has_guessed
    }
}

impl Unseen {
    fn between(budget: &Budget, seen: &BudgetStatus) -> Unseen {
        let recorded = &budget.recorded;
        if recorded.expected == 0 || seen.failure.is_some() {
            return Unseen::default();
        }
        Unseen {
            expected: recorded.expected - seen.expected,
            healthy: (recorded.healthy - seen.healthy).max(0),
        }
    }
}

/// Of a custom resource only a budget's status can tell.
fn check_has_scale(reference: &Json) -> Result<(), String> {
    match Kind::of(reference) {
        Some(kind) if !kind.is_scalable() => {
            let resource = kind.qualified(kind.plural());
            Err(format!("{resource} does not implement the scale subresource"))
        }
        _ => Ok(()),
    }
}

fn desired_pods(budget: &Budget, expected: i64) -> i64 {
    if let Some(unavailable) = budget.max_unavailable {
        return (expected - unavailable.rounded_up(expected)).max(0);
    }
    budget.min_available.map_or(0, |available| available.rounded_up(expected))
}
