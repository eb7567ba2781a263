//! The loop that takes nodes away: the expired, then the empty, then several at once, then one.

use podyard_model::autoscaling::DO_NOT_DISRUPT;
use podyard_model::clock::SECOND;
use podyard_model::kinds::node_pool::{ConsolidationPolicy, DisruptionReason};
use podyard_model::{Millis, Order, Ref, SortedMap};

use super::candidates::Candidate;
use super::consolidation::{Command, Consolidation};
use super::solver::Board;
use super::{Karpenter, SOURCE};
use crate::NodeId;
use crate::autoscalers::cloud::Cloud;
use crate::autoscalers::{Alarm, Cause, Hindrance, Plan, Stay, Wait, next_beat, wants_a_node};
use crate::store::Store;

const PERIOD: Millis = 10 * SECOND;
/// A command is carried out only if it still holds after this long.
const VALIDATION: Millis = 15 * SECOND;

type Verdicts = SortedMap<NodeId, Stay>;

#[derive(Clone, Debug, Default)]
pub(super) struct Disruption {
    plan: Plan,
    /// With the time of its validation.
    proposed: Option<(Command, Millis)>,
    verdicts: Verdicts,
}

impl Disruption {
    pub fn stay(&self, node: NodeId) -> Option<Stay> {
        self.verdicts.get(&node).cloned()
    }

    pub fn forget_verdicts(&mut self) {
        self.verdicts.clear();
    }

    /// The first look comes a second after the start.
    pub fn look_after(&mut self, moment: Millis, store: &mut Store) {
        if self.proposed.is_none() {
            let at = if moment < SECOND { SECOND } else { next_beat(moment, PERIOD) };
            self.plan.no_later_than(at, Alarm::Disruption, store);
        }
    }
}

impl Karpenter {
    pub fn disrupt(&mut self, cloud: &mut Cloud, store: &mut Store) {
        let now = store.now();
        if !self.disruption.plan.take(now) {
            return;
        }
        if self.stopped_home(store).is_some() {
            self.disruption = Disruption::default();
            return;
        }
        self.end_expired_and_deleted(cloud, store);
        if cloud.keeps_nodes {
            self.disruption = Disruption::default();
            return;
        }
        if let Some((command, _)) = self.disruption.proposed.take()
            && let Some(valid) = self.validated(command, cloud, store)
        {
            self.carry_out(&valid, cloud, store);
        }
        let mut verdicts = Verdicts::new();
        let candidates = self.candidates(&mut verdicts, cloud, store);
        let command = self.remove_empty(&candidates, &mut verdicts, cloud, store);
        let command = command.or_else(|| self.consolidate(candidates, &mut verdicts, cloud, store));
        if let Some(command) = command {
            let due = now + VALIDATION;
            for candidate in &command.candidates {
                verdicts
                    .insert(candidate.id, Stay::Waiting { on: Wait::Validation, until: Some(due) });
            }
            self.disruption.proposed = Some((command, due));
            self.disruption.plan.no_later_than(due, Alarm::Disruption, store);
        }
        report(&self.disruption.verdicts, &verdicts, store);
        self.disruption.verdicts = verdicts;
        if let Some(alarm) = self.next_alarm(store) {
            self.disruption.look_after((alarm - 1).max(now), store);
        }
    }

    /// Neither asks a budget of the pool, nor waits for a replacement.
    fn end_expired_and_deleted(&mut self, cloud: &Cloud, store: &mut Store) {
        for (id, _) in self.managed.clone().iter() {
            let is_deleted = store
                .cluster()
                .node_object(store.cluster().node(*id))
                .is_some_and(|it| it.is_terminating());
            let is_expired = self.expiry_of(*id).is_some_and(|expiry| expiry <= store.now());
            if (is_deleted || (is_expired && !cloud.keeps_nodes)) && !self.terminations.has(*id) {
                self.begin_termination(
                    *id,
                    if is_deleted { Cause::Deleted } else { Cause::Expired },
                    None,
                    store,
                );
            }
        }
    }

    fn expiry_of(&self, node: NodeId) -> Option<Millis> {
        let managed = self.managed.get(&node)?;
        Some(managed.created + self.pool(&managed.pool)?.spec.expire_after?)
    }

    fn next_alarm(&self, store: &Store) -> Option<Millis> {
        let of_verdicts = self.disruption.verdicts.values().filter_map(|stay| match stay {
            Stay::Waiting { until, .. } => *until,
            Stay::Pod { recheck, .. } => *recheck,
            Stay::PoolBudget => self.next_budget_change(store),
            _ => None,
        });
        let staying = self.managed.keys().filter(|node| !self.terminations.has(**node));
        of_verdicts.chain(staying.filter_map(|node| self.expiry_of(*node))).min()
    }

    /// The cheapest to disrupt first. The other nodes get their verdicts.
    fn candidates(
        &self,
        verdicts: &mut Verdicts,
        cloud: &Cloud,
        store: &mut Store,
    ) -> Vec<Candidate> {
        store.charge(self.managed.len());
        let mut candidates = Vec::new();
        for (id, managed) in self.managed.iter().filter(|(id, _)| !self.terminations.has(**id)) {
            let node = store.cluster().node(*id);
            let Some(pool) = self.pool(&managed.pool) else { continue };
            if cloud.arrival(&node.spec.name).is_some() {
                continue;
            }
            match Candidate::of(node, managed, pool, store) {
                Ok(candidate) => candidates.push(candidate),
                Err(stay) => _ = verdicts.insert(*id, stay),
            }
        }
        candidates.order_by_cached_key(|it| {
            store.chance().text(&store.cluster().node(it.id).spec.name).value()
        });
        candidates.order_by(|a, b| a.cost.total_cmp(&b.cost));
        candidates
    }

    fn remove_empty(
        &self,
        candidates: &[Candidate],
        verdicts: &mut Verdicts,
        cloud: &Cloud,
        store: &Store,
    ) -> Option<Command> {
        let mut allowance = self.allowance(DisruptionReason::Empty, cloud, store);
        let mut chosen = Vec::new();
        for candidate in candidates {
            if !candidate.pods.is_empty() {
                verdicts.insert(candidate.id, Stay::Waiting { on: Wait::Turn, until: None });
            } else if allowance.take(candidate.pool_name()) {
                chosen.push(candidate.clone());
            } else {
                verdicts.insert(candidate.id, Stay::PoolBudget);
            }
        }
        let command = Command {
            cause: Cause::Empty,
            candidates: chosen,
            replacement: None,
            receivers: Vec::new(),
        };
        Some(command).filter(|command| !command.candidates.is_empty())
    }

    fn consolidation<'a>(&'a self, cloud: &'a Cloud, store: &'a Store) -> Consolidation<'a> {
        Consolidation {
            board: Board::new(self, cloud, store),
            on_the_move: self.pods_on_the_move(store),
            work: 0,
        }
    }

    fn is_growing(&self, cloud: &Cloud, store: &Store) -> bool {
        let mut waiting = store.cluster().unscheduled_pods().filter(|pod| wants_a_node(pod));
        cloud.arrivals().next().is_some()
            || (self.batch.is_some() && waiting.any(|pod| !self.has_refused(pod.id)))
    }

    fn consolidate(
        &self,
        mut candidates: Vec<Candidate>,
        verdicts: &mut Verdicts,
        cloud: &Cloud,
        store: &mut Store,
    ) -> Option<Command> {
        let mut allowance = self.allowance(DisruptionReason::Underutilized, cloud, store);
        let is_growing = self.is_growing(cloud, store);
        candidates.retain(|candidate| {
            let Some(pod) = candidate.pods.first() else { return false };
            let stay = if candidate.pool.spec.policy == ConsolidationPolicy::WhenEmpty {
                Stay::NotEmpty { pod: pod.key.clone() }
            } else if candidate.offering.is_none() {
                Stay::UnknownType
            } else if !allowance.has(candidate.pool_name()) {
                Stay::PoolBudget
            } else if is_growing {
                Stay::Waiting { on: Wait::Arrivals, until: Some(next_beat(store.now(), PERIOD)) }
            } else {
                return true;
            };
            verdicts.insert(candidate.id, stay);
            false
        });
        if candidates.is_empty() {
            return None;
        }
        let mut consolidation = self.consolidation(cloud, store);
        let affordable: Vec<Candidate> =
            candidates.iter().filter(|it| allowance.take(it.pool_name())).cloned().collect();
        let command = consolidation.of_several(&affordable).or_else(|| {
            candidates.chunks(1).find_map(|one| {
                consolidation.of(one).map_err(|stay| verdicts.insert(one[0].id, stay)).ok()
            })
        });
        let work = consolidation.work;
        store.charge(work);
        command
    }

    /// The command as it stands now, if it still may be carried out.
    fn validated(&self, command: Command, cloud: &Cloud, store: &mut Store) -> Option<Command> {
        let mut current = self.candidates(&mut Verdicts::new(), cloud, store);
        current.retain(|it| command.candidates.iter().any(|proposed| proposed.id == it.id));
        if command.cause == Cause::Empty {
            return self.remove_empty(&current, &mut Verdicts::new(), cloud, store);
        }
        let mut allowance = self.allowance(DisruptionReason::Underutilized, cloud, store);
        if current.len() < command.candidates.len()
            || !current.iter().all(|it| allowance.take(it.pool_name()))
        {
            return None;
        }
        let fresh = self.consolidation(cloud, store).of(&current).ok()?;
        let has_same_shape = fresh.replacement.is_some() == command.replacement.is_some();
        has_same_shape.then_some(Command { receivers: fresh.receivers, ..command })
    }

    fn carry_out(&mut self, command: &Command, cloud: &mut Cloud, store: &mut Store) {
        let replacement = command.replacement.as_ref().and_then(|claim| claim.launch(cloud, store));
        for node in &command.receivers {
            self.nominate(Some(*node), store.now());
        }
        for candidate in &command.candidates {
            self.begin_termination(candidate.id, command.cause, replacement.clone(), store);
        }
    }
}

/// An event for each verdict that is new, where Karpenter has one.
fn report(old: &Verdicts, new: &Verdicts, store: &mut Store) {
    for (id, stay) in new.iter().filter(|(id, stay)| old.get(*id) != Some(*stay)) {
        if let Some((reason, message)) = event_for(*id, stay, store) {
            store.event(Ref::node(&store.cluster().node(*id).spec.name), SOURCE, reason, message);
        }
    }
}

fn event_for(node: NodeId, stay: &Stay, store: &Store) -> Option<(&'static str, String)> {
    let blocked = |message: String| Some(("DisruptionBlocked", message));
    let unconsolidatable = |message: String| Some(("Unconsolidatable", message));
    let pool = store.cluster().node(node).spec.labels.get(podyard_model::autoscaling::NODE_POOL)?;
    match stay {
        Stay::Annotated(key) => {
            blocked(format!("Disruption is blocked through the \"{key}\" annotation"))
        }
        Stay::Pod { pod, hindrance: Hindrance::DoNotDisrupt { .. }, .. } => {
            blocked(format!("Pod has \"{DO_NOT_DISRUPT}\" annotation (Pod={pod})"))
        }
        Stay::Pod { pod, hindrance: Hindrance::Budget(budget), .. } => blocked(format!(
            "Pdb prevents pod evictions (PodDisruptionBudget=[{}])",
            pod.sibling(budget)
        )),
        Stay::Pod { hindrance: Hindrance::SeveralBudgets, .. } => {
            blocked("Eviction does not support multiple PDBs".into())
        }
        Stay::Pod { pod, .. } => unconsolidatable(format!("Not all pods would schedule, {pod}")),
        Stay::TurnedOff => {
            unconsolidatable(format!("NodePool \"{pool}\" has consolidation disabled"))
        }
        Stay::NotEmpty { .. } => {
            unconsolidatable(format!("NodePool \"{pool}\" has non-empty consolidation disabled"))
        }
        Stay::NoCheaperNode => unconsolidatable("Can't replace with a cheaper node".into()),
        Stay::NeedsNodes(count) => {
            unconsolidatable(format!("Can't remove without creating {count} candidates"))
        }
        Stay::SpotToSpot => unconsolidatable(
            "SpotToSpotConsolidation is disabled, can't replace a spot node with a spot node"
                .into(),
        ),
        _ => None,
    }
}
