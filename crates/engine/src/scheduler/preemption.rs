//! DefaultPreemption: which pods of lower priority to remove, and on which node.

use std::cmp::Reverse;

use podyard_model::{Order, Ref, SortedMap};

use super::cycle::{Attempt, Histogram, Outcome};
use super::plugins::Filters;
use super::{Candidate, PREEMPTED, Preemption};
use crate::{Node, NodeId, Pod, Reason};

/// The rules that rank candidates, in order, each as the reason why the winner won.
const CRITERIA: [&str; 6] = [
    "it breaks the fewest disruption budgets",
    "its most important victim has the lowest priority",
    "its victims are the fewest and have the lowest priorities in sum",
    "it has the fewest victims",
    "its most important victims started most recently",
    "the best candidates were alike, and chance picked this one",
];
const KEPT_CANDIDATES: usize = 20;

struct Plan<'a> {
    node: &'a Node,
    /// The most important first.
    victims: Vec<&'a Pod>,
    violations: usize,
}

/// On success, `outcome` has the nominated node and the victims. An error is upstream's text.
pub(super) fn try_to_preempt(
    attempt: &Attempt,
    filters: &mut Filters,
    hopeful: &[NodeId],
    outcome: &mut Outcome,
) -> Result<(), String> {
    check_eligible(attempt, hopeful)?;
    let (cluster, args) = (attempt.cluster, &attempt.profile.args);
    let wanted = (hopeful.len() * args.candidate_percentage / 100).max(args.candidate_minimum);
    let (behind, ahead) = hopeful.split_at(attempt.chance.text("preemption").below(hopeful.len()));
    let mut search = VictimSearch { attempt, filters, allowances: SortedMap::new(), work: 0 };
    let (mut plans, mut reasons) = (Vec::<Plan>::new(), Histogram::default());
    for node in ahead.iter().chain(behind) {
        match search.plan_for(cluster.node(*node)) {
            Ok(plan) => plans.push(plan),
            Err(why) if why.is_empty() => {
                reasons.add("No preemption victims found for incoming pod".into(), 1)
            }
            Err(why) => why.iter().for_each(|reason| reasons.add(reason.message(), 1)),
        }
        if plans.len() >= wanted && plans.iter().any(|plan| plan.violations == 0) {
            break;
        }
    }
    outcome.work += search.work;
    plans.order_by_cached_key(|plan| rank(attempt, plan));
    outcome.nominated = plans.first().map(|plan| plan.node.id);
    let Some(chosen) = plans.first() else {
        reasons.add(
            "Preemption is not helpful for scheduling".into(),
            cluster.node_count() - hopeful.len(),
        );
        return Err(reasons.summary(cluster.node_count()));
    };
    let decided_by = plans.get(1).map_or("it is the only node where evictions make room", |next| {
        let mut pairs = rank(attempt, chosen).into_iter().zip(rank(attempt, next));
        CRITERIA[pairs.position(|(ours, theirs)| ours != theirs).unwrap_or(CRITERIA.len() - 1)]
    });
    outcome.victims = chosen.victims.iter().map(|victim| victim.id).collect();
    let candidates = plans.iter().take(KEPT_CANDIDATES).map(|plan| Candidate {
        node: plan.node.spec.name.clone(),
        victims: plan
            .victims
            .iter()
            .map(|victim| (victim.key.clone(), victim.priority()))
            .collect(),
        budget_violations: plan.violations,
    });
    outcome.decision.preemption = Some(Preemption { candidates: candidates.collect(), decided_by });
    Ok(())
}

fn check_eligible(attempt: &Attempt, hopeful: &[NodeId]) -> Result<(), String> {
    let (cluster, pod) = (attempt.cluster, attempt.pod);
    if !pod.spec().may_preempt {
        return Err("not eligible due to preemptionPolicy=Never.".into());
    }
    let nominated = pod.nominated.filter(|node| hopeful.contains(node));
    let mut neighbours =
        nominated.into_iter().flat_map(|node| cluster.resolve(&cluster.node(node).pods));
    if neighbours.any(|other| {
        other.priority() < pod.priority()
            && other.is_terminating()
            && other.disruption == Some(PREEMPTED)
    }) {
        return Err("not eligible due to a terminating pod on the nominated node.".into());
    }
    Ok(())
}

/// Lower is better, by [`CRITERIA`].
fn rank(attempt: &Attempt, plan: &Plan) -> [i64; 6] {
    let first = plan.victims.first();
    [
        plan.violations as i64,
        first.map_or(0, |victim| victim.priority()),
        plan.victims.iter().map(|victim| victim.priority() + (1 << 31)).sum(),
        plan.victims.len() as i64,
        -first.and_then(|victim| victim.started).unwrap_or(attempt.now),
        attempt.chance.number(plan.node.name_hash).value() as i64,
    ]
}

struct VictimSearch<'s, 'a, 'f> {
    attempt: &'s Attempt<'a>,
    filters: &'s mut Filters<'f>,
    /// The disruptions that each budget allows.
    allowances: SortedMap<&'a Ref, i64>,
    work: u64,
}

impl<'a> VictimSearch<'_, 'a, '_> {
    /// Takes every pod of lower priority off the node, then gives back as many as still fit.
    /// The error has the reasons that remain, or none where there is nobody to take off.
    fn plan_for(&mut self, node: &'a Node) -> Result<Plan<'a>, Vec<Reason>> {
        let (attempt, priority) = (self.attempt, self.attempt.pod.priority());
        if !attempt.cluster.groups.has_priority_below(priority) {
            return Err(Vec::new());
        }
        let residents = attempt.cluster.resolve(&node.pods).map(|pod| &**pod);
        let mut lower: Vec<&Pod> = residents.filter(|other| other.priority() < priority).collect();
        self.work += (node.pods.len() + 5 * lower.len()) as u64;
        if lower.is_empty() {
            return Err(Vec::new());
        }
        let importance =
            |pod: &&Pod| (Reverse(pod.priority()), pod.started.unwrap_or(attempt.now), pod.id);
        lower.order_by_key(importance);
        let (mut trial, mut reasons) = (node.clone(), Vec::new());
        lower.iter().for_each(|pod| self.filters.account(pod, &mut trial, -1));
        if self.filters.first_failure(attempt, &trial, &mut reasons).is_some() {
            lower.iter().for_each(|pod| self.filters.account(pod, &mut trial, 1));
            return Err(reasons);
        }
        let mut plan = Plan { node, victims: Vec::new(), violations: 0 };
        for (violates, pod) in self.reprieve_order(lower) {
            self.filters.account(pod, &mut trial, 1);
            if self.filters.first_failure(attempt, &trial, &mut reasons).is_some() {
                self.filters.account(pod, &mut trial, -1);
                plan.victims.push(pod);
                plan.violations += usize::from(violates);
            }
        }
        plan.victims.iter().for_each(|pod| self.filters.account(pod, &mut trial, 1));
        plan.victims.order_by_key(importance);
        if plan.victims.is_empty() { Err(Vec::new()) } else { Ok(plan) }
    }

    /// The pods whose removal would break a budget get the first chance to stay.
    fn reprieve_order(&mut self, pods: Vec<&'a Pod>) -> Vec<(bool, &'a Pod)> {
        let cluster = self.attempt.cluster;
        let mut taken: SortedMap<&Ref, i64> = SortedMap::new();
        let mut order = Vec::new();
        for pod in pods {
            let mut violates = false;
            let budgets =
                cluster.budgets_of(pod).filter(|(_, budget)| !budget.selector.is_everything());
            for (object, _) in budgets.filter(|_| !pod.labels().is_empty()) {
                let allowed = *self
                    .allowances
                    .entry(&object.id)
                    .or_insert_with(|| cluster.budget_status(object).allowed);
                let count = taken.entry(&object.id).or_default();
                *count += 1;
                violates |= *count > allowed;
            }
            order.push((violates, pod));
        }
        order.order_by_key(|(violates, _)| !violates);
        order
    }
}
