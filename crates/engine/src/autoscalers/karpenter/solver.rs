//! Karpenter's own scheduling: each pod goes to a node, to a claim, or to a new claim.

use std::sync::Arc;

use podyard_model::{Effect, Name, Order, Ref, Resources, SortedMap, amount_of};

use super::claim::{Claim, most_of};
use super::hosts::Host;
use super::offerings::{NODES, Pool};
use super::topology::{Rules, Topology};
use super::wishes::Wishes;
use super::{Karpenter, PoolRefusal};
use crate::autoscalers::cloud::Cloud;
use crate::controllers::Daemon;
use crate::store::Store;
use crate::{Cluster, NodeId, Pod};

/// The cluster as Karpenter sees it at one moment, without the nodes that are going.
pub(super) struct Board<'a> {
    karpenter: &'a Karpenter,
    cloud: &'a Cloud,
    pub cluster: &'a Cluster,
    hosts: Vec<Host>,
    /// One for each pool.
    blanks: Vec<Claim>,
    pub heeds_limits: bool,
}

/// What each pool says.
type Refusals = Vec<(Ref, PoolRefusal)>;

#[derive(Default)]
pub(super) struct Solution {
    pub claims: Vec<Claim>,
    /// The pods that go to a host.
    pub hosted: Vec<(Arc<Pod>, Host)>,
    pub refused: Vec<(Arc<Pod>, Refusals)>,
    pub work: usize,
}

impl<'a> Board<'a> {
    pub fn new(karpenter: &'a Karpenter, cloud: &'a Cloud, store: &'a Store) -> Board<'a> {
        let daemons = Daemon::all(store);
        let mut hosts = Host::all(&daemons, cloud, store.cluster());
        hosts.retain(|host| host.id.is_none_or(|id| !karpenter.terminations.has(id)));
        let blanks = karpenter.pools.iter().map(|pool| Claim::blank(pool, &daemons)).collect();
        Board { karpenter, cloud, cluster: store.cluster(), hosts, blanks, heeds_limits: true }
    }

    /// Places the pods, as if the nodes of `without` were gone.
    pub fn solve(&self, pods: &[Arc<Pod>], without: &[NodeId]) -> Solution {
        let mut solution = Solution::default();
        let mut queue = Vec::new();
        for pod in pods {
            match Wishes::of(pod, self.cluster) {
                Ok(wishes) => queue.push(wishes),
                Err(claim) => solution
                    .refused
                    .push((pod.clone(), self.refusals_of_all(&PoolRefusal::Claim(claim)))),
            }
        }
        queue.order_by_key(|it| (-it.requests().cpu, -it.requests().memory, it.pod.created));
        let hosts =
            self.hosts.iter().filter(|host| host.id.is_none_or(|id| !without.contains(&id)));
        let mut hosts: Vec<Host> = hosts.cloned().collect();
        let topology = Topology::new(&queue, &hosts, &self.karpenter.pools, self.cluster);
        let least_cpu = Resources {
            cpu: queue.last().map_or(0, |it| it.requests().cpu),
            pods: 1,
            ..Resources::default()
        };
        hosts.retain(|host| host.has_room_for(&least_cpu));
        solution.work = self.hosts.len();
        let mut solver =
            Solver { board: self, hosts, topology, used: self.usage(without), solution };
        solver.run(queue);
        solver.solution
    }

    fn refusals_of_all(&self, refusal: &PoolRefusal) -> Refusals {
        self.karpenter.pools.iter().map(|pool| (pool.id.clone(), refusal.clone())).collect()
    }

    /// What each pool's nodes count against its limits.
    fn usage(&self, without: &[NodeId]) -> SortedMap<Name, Resources> {
        let mut used: SortedMap<Name, Resources> = SortedMap::new();
        let mut count = |pool: &Name, capacity: &Resources| {
            add_node(used.entry(pool.clone()).or_default(), capacity)
        };
        for (id, node) in self.karpenter.managed.iter() {
            if !without.contains(id) && !self.karpenter.terminations.has(*id) {
                count(&node.pool, &node.capacity);
            }
        }
        for arrival in self.cloud.arrivals().filter(|it| !it.is_registered) {
            count(&arrival.fleet.key.name, &arrival.capacity);
        }
        used
    }
}

fn add_node(used: &mut Resources, capacity: &Resources) {
    used.add(capacity, 1);
    *used.slot(NODES) += 1;
}

struct Solver<'a> {
    board: &'a Board<'a>,
    hosts: Vec<Host>,
    topology: Topology<'a>,
    used: SortedMap<Name, Resources>,
    solution: Solution,
}

impl Solver<'_> {
    /// A pod that fails is tried again after the others, since one of those may be what it needs.
    fn run(&mut self, mut queue: Vec<Wishes>) {
        loop {
            let count = queue.len();
            let mut failed = Vec::new();
            queue.retain(|wishes| {
                let refusals = self.place_relaxing(wishes.clone()).err();
                let stays = refusals.is_some();
                failed.extend(refusals.map(|refusals| (wishes.pod.clone(), refusals)));
                stays
            });
            if queue.is_empty() || queue.len() == count {
                return self.solution.refused.extend(failed);
            }
        }
    }

    fn place_relaxing(&mut self, mut wishes: Wishes) -> Result<(), Refusals> {
        let mut taints = self.board.karpenter.pools.iter().flat_map(|pool| &pool.spec.taints);
        let has_soft_taints = taints.any(|taint| taint.effect == Effect::PreferNoSchedule);
        loop {
            let rules = self.topology.rules_for(&wishes);
            self.solution.work += 1 + (self.hosts.len() + self.solution.claims.len()) / 4;
            if self.place_on_host(&wishes, &rules) || self.place_on_claim(&wishes, &rules) {
                return Ok(());
            }
            let outcome = self.place_on_new_claim(&wishes, &rules);
            if outcome.is_ok() || !wishes.relax(has_soft_taints) {
                return outcome;
            }
        }
    }

    fn place_on_host(&mut self, wishes: &Wishes, rules: &Rules) -> bool {
        let suits = |host: &&mut Host| {
            host.suits(wishes) && self.topology.allows(rules, wishes, &host.node)
        };
        let Some(host) = self.hosts.iter_mut().find(suits) else { return false };
        host.take(wishes);
        self.topology.record(&wishes.pod, &self.topology.constraints_of(&host.node));
        self.solution.hosted.push((wishes.pod.clone(), host.clone()));
        true
    }

    /// The claim with the fewest pods is asked first.
    fn place_on_claim(&mut self, wishes: &Wishes, rules: &Rules) -> bool {
        let claims = &mut self.solution.claims;
        if !claims.is_sorted_by_key(|claim| claim.pods.len()) {
            claims.order_by_key(|claim| claim.pods.len());
        }
        for claim in claims.iter_mut().filter(|claim| claim.may_have_room_for(wishes)) {
            if let Ok(narrowed) = claim.with(wishes, rules, &self.topology) {
                claim.take(wishes, narrowed, &mut self.topology);
                return true;
            }
        }
        false
    }

    /// Until it is launched, a claim counts against the limits as the largest that it may become.
    fn place_on_new_claim(&mut self, wishes: &Wishes, rules: &Rules) -> Result<(), Refusals> {
        let mut refusals = Vec::new();
        for blank in &self.board.blanks {
            let mut claim = blank.numbered(self.solution.claims.len());
            let used = self.used.entry(claim.pool.spec.name.clone()).or_default();
            match keep_within_limits(&mut claim, used, self.board.heeds_limits)
                .and_then(|()| claim.with(wishes, rules, &self.topology))
            {
                Ok(narrowed) => {
                    claim.take(wishes, narrowed, &mut self.topology);
                    add_node(
                        used,
                        &most_of(claim.types.iter().map(|it| &it.capacity)).unwrap_or_default(),
                    );
                    self.solution.claims.push(claim);
                    return Ok(());
                }
                Err(refusal) => refusals.push((blank.pool.id.clone(), refusal)),
            }
        }
        Err(refusals)
    }
}

fn keep_within_limits(
    claim: &mut Claim,
    used: &Resources,
    heeds_limits: bool,
) -> Result<(), PoolRefusal> {
    let pool: Arc<Pool> = claim.pool.clone();
    if let Some(fault) = &pool.fault {
        return Err(fault.clone());
    }
    if !heeds_limits {
        return Ok(());
    }
    for (resource, limit) in pool.spec.limits.iter() {
        let left = amount_of(resource, limit) - used.get(resource);
        claim.types.retain(|it| {
            if resource == NODES { left >= 1 } else { it.capacity.get(resource) <= left }
        });
        if claim.types.is_empty() {
            return Err(PoolRefusal::AtLimit {
                pool: pool.spec.name.clone(),
                resource: resource.into(),
            });
        }
    }
    Ok(())
}
