//! DefaultPreemption: which pods of lower priority to remove, and on which node.

use std::cmp::Reverse;
use std::sync::Arc;

use podyard_model::{Invalid, Json, Millis, Order, Parsed, Ref, SortedMap};

use super::{Arguments, Attempt, Definition, Point, Relief};
use crate::scheduler::filters::Filters;
use crate::scheduler::histogram::Histogram;
use crate::scheduler::{Candidate, Displacement, PREEMPTED, Preemption};
use crate::{Node, NodeId, Pod, Reason};

const NO_VICTIMS: &str = "No preemption victims found for incoming pod";

pub(super) const DEFINITION: Definition = Definition {
    name: "DefaultPreemption",
    summary: "Evicts pods of lower priority when no node has room.",
    is_default: true,
    points: &[Point::PreEnqueue, Point::PostFilter],
    arguments: Arguments::Read { schema: "DefaultPreemptionArgs", read },
    filter: None,
    post_filter: Some(post_filter),
    score: None,
};

/// How many candidates a decision records.
const KEPT_CANDIDATES: usize = 20;
const WORK_PER_POSSIBLE_VICTIM: usize = 5;

/// How many candidate nodes are enough: the larger of the two.
#[derive(Clone, Debug)]
pub(in crate::scheduler) struct Args {
    candidate_percentage: usize,
    candidate_minimum: usize,
}

impl Default for Args {
    fn default() -> Args {
        Args { candidate_percentage: 10, candidate_minimum: 100 }
    }
}

fn read(json: &Json, args: &mut super::Args) -> Parsed<Vec<Invalid>> {
    let mut given = Args::default();
    if let Some(percentage) = json.int_between("minCandidateNodesPercentage", 0, 100)? {
        given.candidate_percentage = percentage as usize;
    }
    if let Some(minimum) = json.count("minCandidateNodesAbsolute")? {
        given.candidate_minimum = minimum as usize;
    }
    args.default_preemption = given;
    Ok(Vec::new())
}

fn post_filter(
    attempt: &Attempt,
    filters: &mut Filters,
    hopeful: &[NodeId],
    work: &mut u64,
) -> Relief {
    if let Some(why) = why_not_eligible(attempt, hopeful) {
        return Relief::DoesNotTry(format!("preemption: not eligible due to {why}."));
    }
    let mut search = VictimSearch {
        attempt,
        filters,
        allowances: SortedMap::new(),
        reasons: Histogram::default(),
        work: 0,
    };
    let mut plans = search.find_plans(hopeful);
    *work += search.work;
    plans.order_by_cached_key(|plan| Rank::of(attempt, plan));
    let Some(chosen) = plans.first() else {
        let nodes = attempt.cluster.node_count();
        let mut reasons = search.reasons;
        reasons.add("Preemption is not helpful for scheduling".into(), nodes - hopeful.len());
        return Relief::FindsNoNode(format!("preemption: {}", reasons.summary(nodes)));
    };
    let decided_by = match plans.get(1) {
        Some(runner_up) => Rank::of(attempt, chosen).advantage_over(&Rank::of(attempt, runner_up)),
        None => "it is the only node where evictions make room",
    };
    let candidates = plans.iter().take(KEPT_CANDIDATES).map(Plan::candidate).collect();
    Relief::Preempts {
        displacement: chosen.displacement(attempt),
        record: Preemption { candidates, decided_by },
    }
}

fn why_not_eligible(attempt: &Attempt, hopeful: &[NodeId]) -> Option<&'static str> {
    let Attempt { cluster, pod, .. } = *attempt;
    if !pod.spec().may_preempt {
        return Some("preemptionPolicy=Never");
    }
    let nominated = pod.nominated.filter(|node| hopeful.contains(node))?;
    let awaits_victim = cluster.resolve(&cluster.node(nominated).pods).any(|other| {
        other.priority() < pod.priority()
            && other.is_terminating()
            && other.disruption == Some(PREEMPTED)
    });
    awaits_victim.then_some("a terminating pod on the nominated node")
}

/// The evictions that would make room on one node.
struct Plan<'a> {
    node: &'a Node,
    /// The most important first.
    victims: Vec<&'a Arc<Pod>>,
    budget_violations: usize,
}

impl Plan<'_> {
    fn candidate(&self) -> Candidate {
        Candidate {
            node: self.node.spec.name.clone(),
            victims: self.victims.iter().map(|pod| (pod.key.clone(), pod.priority())).collect(),
            budget_violations: self.budget_violations,
        }
    }

    fn displacement(&self, attempt: &Attempt) -> Displacement {
        let nominees = attempt.nominees_on(self.node);
        let outranked = nominees.filter(|other| other.priority() < attempt.pod.priority());
        let staying = self.victims.iter().copied().filter(|victim| !victim.is_terminating());
        Displacement {
            node: self.node.id,
            outranked: outranked.map(|other| other.id).collect(),
            victims: staying.cloned().collect(),
        }
    }
}

/// How good a plan is. Lower is better, and earlier fields decide first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    budget_violations: usize,
    highest_priority: i64,
    priority_sum: i64,
    victims: usize,
    /// Of the most important victim.
    started: Reverse<Millis>,
    lot: i64,
}

impl Rank {
    fn of(attempt: &Attempt, plan: &Plan) -> Rank {
        // This makes every priority positive, so that one more victim is never better.
        const OFFSET: i64 = 1 << 31;
        let first = plan.victims.first();
        Rank {
            budget_violations: plan.budget_violations,
            highest_priority: first.map_or(0, |victim| victim.priority()),
            priority_sum: plan.victims.iter().map(|victim| victim.priority() + OFFSET).sum(),
            victims: plan.victims.len(),
            started: Reverse(first.and_then(|victim| victim.started).unwrap_or(attempt.now)),
            lot: attempt.chance.number(attempt.cluster.name_hashes()[plan.node.id.index()]).value()
                as i64,
        }
    }

    fn advantage_over(&self, other: &Rank) -> &'static str {
        if self.budget_violations != other.budget_violations {
            "it breaks the fewest disruption budgets"
        } else if self.highest_priority != other.highest_priority {
            "its most important victim has the lowest priority"
        } else if self.priority_sum != other.priority_sum {
            "its victims are the fewest and have the lowest priorities in sum"
        } else if self.victims != other.victims {
            "it has the fewest victims"
        } else if self.started != other.started {
            "its most important victims started most recently"
        } else {
            "the best candidates were alike, and chance picked this one"
        }
    }
}

enum NoPlan {
    NoVictims,
    /// What stands against the pod even with every pod of lower priority gone.
    StillRejected(Vec<Reason>),
}

struct PossibleVictim<'a> {
    pod: &'a Arc<Pod>,
    breaks_budget: bool,
}

struct VictimSearch<'s, 'a, 'f> {
    attempt: &'s Attempt<'a>,
    filters: &'s mut Filters<'f>,
    /// The disruptions that each budget allows.
    allowances: SortedMap<&'a Ref, i64>,
    /// Of the nodes that have no plan.
    reasons: Histogram,
    work: u64,
}

impl<'a> VictimSearch<'_, 'a, '_> {
    /// Starts at a node that chance picks, and stops with enough plans if one breaks no budget.
    fn find_plans(&mut self, hopeful: &[NodeId]) -> Vec<Plan<'a>> {
        let Attempt { cluster, profile, chance, .. } = *self.attempt;
        if !cluster.groups.has_priority_below(self.attempt.pod.priority()) {
            self.reasons.add(NO_VICTIMS.into(), hopeful.len());
            return Vec::new();
        }
        let args = &profile.args.default_preemption;
        let wanted = (hopeful.len() * args.candidate_percentage / 100).max(args.candidate_minimum);
        let (behind, ahead) = hopeful.split_at(chance.text("preemption").below(hopeful.len()));
        let mut plans = Vec::new();
        for node in ahead.iter().chain(behind) {
            match self.plan_for(cluster.node(*node)) {
                Ok(plan) => plans.push(plan),
                Err(NoPlan::NoVictims) => self.reasons.add(NO_VICTIMS.into(), 1),
                Err(NoPlan::StillRejected(reasons)) => {
                    for reason in reasons {
                        self.reasons.add(reason.message(cluster.release()), 1);
                    }
                }
            }
            if plans.len() >= wanted && plans.iter().any(|plan| plan.budget_violations == 0) {
                break;
            }
        }
        plans
    }

    /// Takes every pod of lower priority off the node, then gives back as many as still fit.
    /// The filters are left as they were found.
    fn plan_for(&mut self, node: &'a Node) -> Result<Plan<'a>, NoPlan> {
        let lower = self.pods_of_lower_priority(node);
        if lower.is_empty() {
            return Err(NoPlan::NoVictims);
        }
        let mut trial = node.clone();
        let mut reasons = Vec::new();
        for pod in &lower {
            self.filters.remove_pod(pod, &mut trial);
        }
        if self.filters.first_failure(self.attempt, &trial, &mut reasons).is_some() {
            self.put_back(&lower, &mut trial);
            return Err(NoPlan::StillRejected(reasons));
        }
        let mut plan = Plan { node, victims: Vec::new(), budget_violations: 0 };
        for PossibleVictim { pod, breaks_budget } in self.order_of_reprieve(lower) {
            self.filters.add_pod(pod, &mut trial);
            if self.filters.first_failure(self.attempt, &trial, &mut reasons).is_some() {
                self.filters.remove_pod(pod, &mut trial);
                plan.victims.push(pod);
                plan.budget_violations += usize::from(breaks_budget);
            }
        }
        self.put_back(&plan.victims, &mut trial);
        if plan.victims.is_empty() {
            return Err(NoPlan::NoVictims);
        }
        self.order_by_importance(&mut plan.victims);
        Ok(plan)
    }

    /// The most important first.
    fn pods_of_lower_priority(&mut self, node: &'a Node) -> Vec<&'a Arc<Pod>> {
        let cluster = self.attempt.cluster;
        let priority = self.attempt.pod.priority();
        let mut lower: Vec<_> =
            cluster.resolve(&node.pods).filter(|other| other.priority() < priority).collect();
        self.work += (node.pods.len() + WORK_PER_POSSIBLE_VICTIM * lower.len()) as u64;
        self.order_by_importance(&mut lower);
        lower
    }

    fn order_by_importance(&self, pods: &mut [&Arc<Pod>]) {
        let now = self.attempt.now;
        pods.order_by_key(|pod| (Reverse(pod.priority()), pod.started.unwrap_or(now), pod.id));
    }

    fn put_back(&mut self, pods: &[&Arc<Pod>], trial: &mut Node) {
        for pod in pods {
            self.filters.add_pod(pod, trial);
        }
    }

    /// The pods whose removal would break a budget get the first chance to stay.
    fn order_of_reprieve(&mut self, pods: Vec<&'a Arc<Pod>>) -> Vec<PossibleVictim<'a>> {
        let mut taken = SortedMap::new();
        let mut order = Vec::new();
        for pod in pods {
            order.push(PossibleVictim { pod, breaks_budget: self.breaks_budget(pod, &mut taken) });
        }
        order.order_by_key(|victim| !victim.breaks_budget);
        order
    }

    /// Counts the pod against its budgets, beside those that are `taken` from each already.
    fn breaks_budget(&mut self, pod: &'a Pod, taken: &mut SortedMap<&'a Ref, i64>) -> bool {
        // Upstream matches neither a pod without labels nor a budget with an empty selector.
        if pod.labels().is_empty() {
            return false;
        }
        let cluster = self.attempt.cluster;
        let mut breaks_one = false;
        for (object, budget) in cluster.budgets_of(pod) {
            if budget.selector.is_everything() {
                continue;
            }
            let allowance = self.allowances.entry(&object.id);
            let allowed = *allowance.or_insert_with(|| cluster.budget_status(object).allowed);
            let count = taken.entry(&object.id).or_default();
            *count += 1;
            breaks_one |= *count > allowed;
        }
        breaks_one
    }
}
