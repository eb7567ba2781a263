//! Shares a message's clauses out among the nodes, so that the cluster gives that message.

use podyard_explain::recorded::{Clause, Message, Obstacle, obstacles_on};
use podyard_model::pod::CRITICAL_PRIORITY;
use podyard_model::{Kind, Name, Order, SortedMap, SortedSet, limits, names};

use super::obstacles::{self, Builder};
use super::scene::{Id, Scene};
use super::{families, nodes, pod_rules};
use crate::thing::{Aspect, Source, Thing};

/// Each takes a load of the cluster. Further pods mostly wait for the same reasons.
const MOST_PODS_FITTED: usize = 6;
/// Each one that is built makes the next more work.
const MOST_CLAUSES_ON_A_NODE: usize = 8;

pub(super) fn to_messages(scene: &mut Scene) {
    let mut seen = SortedSet::new();
    let mut pods = scene.ids_where(&|pod| pod.refusal().is_some());
    pods.retain(|pod| seen.insert(scene[*pod].family.clone().unwrap_or(scene[*pod].id())));
    for (place, pod) in pods.iter().copied().take(MOST_PODS_FITTED).enumerate() {
        let message = Message::read(&scene[pod].refusal().unwrap_or_default());
        if place == 0 {
            add_nodes(&message, scene);
        }
        fit(pod, message, scene);
    }
    if let Some(priority) =
        pods.iter().map(|pod| priority_of(*pod, scene)).max().filter(|it| *it > 0)
    {
        outrank(priority, scene);
    }
}

fn add_nodes(message: &Message, scene: &mut Scene) {
    for name in message.node_names.iter().filter(|name| names::check_subdomain(name).is_ok()) {
        scene.need(Kind::Node, None, name);
    }
    let counted = message.clauses.iter().map(|clause| clause.nodes.unwrap_or(1).min(limits::NODES));
    let is_given = !scene.ids(Kind::Node).is_empty() || message.has(&Obstacle::NoNodes);
    let count = message.node_count.unwrap_or(if is_given { 0 } else { counted.sum() });
    scene.pad_nodes(count.min(limits::NODES));
}

fn priority_of(pod: Id, scene: &Scene) -> i64 {
    let spec = &scene[pod].json["spec"];
    let class = spec["priorityClassName"].text();
    let of_class = match scene.find(Kind::PriorityClass, None, class) {
        Some(class) => scene[class].json["value"].int(),
        None => class.starts_with("system-").then_some(CRITICAL_PRIORITY + 1000),
    };
    spec["priority"].int().or(of_class).unwrap_or(0)
}

/// The cluster has left the pod waiting, so those in its way are not ones that it could preempt.
fn outrank(priority: i64, scene: &mut Scene) {
    let is_unranked =
        |it: &Thing| it.kind == Kind::Pod && !it.knows(Aspect::Priority) && !it.is_unschedulable();
    for pod in scene.ids_where(&is_unranked) {
        scene[pod].json.set_default("spec.priority", priority);
        scene.suppose(
            "Pods of unknown priority are given that of the Pending one, which has preempted none.",
        );
    }
}

fn fit(pod: Id, message: Message, scene: &mut Scene) {
    let nodes = scene.ids(Kind::Node);
    let is_daemon = scene[pod].family.as_ref().is_some_and(|family| family.kind == Kind::DaemonSet);
    let tied_away = message
        .clauses
        .iter()
        .filter(|it| it.obstacle == Obstacle::NotNamed)
        .filter_map(|it| it.nodes);
    let tied_away = tied_away.fold(message.unsaid_nodes(), usize::saturating_add);
    let mut clauses = clauses_to_build(&message, is_daemon);
    for clause in &clauses {
        pod_rules::prepare_pod(pod, &clause.obstacle, scene);
    }
    let Some(mut builder) = Builder::new(pod, scene) else { return };
    builder.accommodate(&nodes, scene);
    let mut sites = survey(pod, &nodes, scene);
    if is_daemon || tied_away > 0 {
        let own = if is_daemon { 1 } else { nodes.len().saturating_sub(tied_away).max(1) };
        sites.order_by_key(|site| !clauses.iter().any(|clause| site.fails(&clause.obstacle)));
        sites.truncate(own);
        if own == 1 {
            families::suppose_daemon(pod, scene);
        }
        pod_rules::tie_to(pod, &Vec::from_iter(sites.iter().map(|site| site.node)), scene);
        clauses
            .iter_mut()
            .for_each(|clause| clause.nodes = clause.nodes.map(|count| count.min(own)));
    }
    share_out(&clauses, &mut sites, scene);
    builder.count_blockers(
        sites.iter().filter(|site| site.planned.iter().any(obstacles::takes_a_pod)).count(),
    );
    for site in &sites {
        builder.build(site.node, &site.planned, site.given.contains(&Obstacle::PodAffinity), scene);
    }
}

/// In the order of the checks.
fn clauses_to_build(message: &Message, is_daemon: bool) -> Vec<Clause> {
    let is_specific = [Obstacle::PodAffinity, Obstacle::PodAntiAffinity, Obstacle::Repelled]
        .iter()
        .any(|it| message.has(it));
    let mut clauses = message.clauses.clone();
    clauses.retain(|clause| match &clause.obstacle {
        Obstacle::NotNamed | Obstacle::Unknown => false,
        // That is how releases before 1.24 tell of the nodes that a daemon is not for.
        Obstacle::NodeRule => !is_daemon,
        Obstacle::Taint(_) => {
            !is_daemon || message.clauses.len() <= 2 && message.has(&Obstacle::NotNamed)
        }
        Obstacle::AffinityOfSomeSort => !is_specific,
        other => !other.is_of_the_pod(),
    });
    if is_daemon && clauses.len() > 1 && is_port_of_other_daemons(message) {
        clauses.retain(|clause| clause.obstacle != Obstacle::HostPort);
    }
    for clause in
        clauses.iter_mut().filter(|clause| clause.obstacle == Obstacle::AffinityOfSomeSort)
    {
        clause.obstacle = Obstacle::PodAntiAffinity;
    }
    clauses.order_by_key(|clause| clause.obstacle.clone());
    clauses
}

/// Old releases tell of every check on every node, so also of the port that a daemon's siblings hold.
fn is_port_of_other_daemons(message: &Message) -> bool {
    let nodes_with = |obstacle: Obstacle| {
        message.clauses.iter().find(|clause| clause.obstacle == obstacle)?.nodes
    };
    nodes_with(Obstacle::HostPort) <= nodes_with(Obstacle::NodeRule)
}

/// A node, and what keeps the pod off it.
struct Site {
    node: Id,
    /// The checks that it fails as it is, by plugin.
    failed: Vec<Vec<Obstacle>>,
    /// The clauses that it counts for, and those of them that have to be built.
    given: Vec<Obstacle>,
    planned: Vec<Obstacle>,
}

impl Site {
    fn fails(&self, obstacle: &Obstacle) -> bool {
        let is_there = self.failed.iter().flatten().any(|failed| *failed == obstacle.check());
        // No node has the pods that an affinity asks for until they are supposed.
        is_there && obstacle.check() != Obstacle::AffinityOfSomeSort
    }

    /// How ill it suits a clause. `None` if it cannot count for it.
    fn reluctance(&self, obstacle: &Obstacle, scene: &Scene) -> Option<(u8, usize, u8)> {
        if self.given.len() >= MOST_CLAUSES_ON_A_NODE
            || self.given.iter().any(|given| given == obstacle)
            || !self.fails(obstacle) && !obstacles::can_build(obstacle, &scene[self.node])
        {
            return None;
        }
        let is_resource = |it: &Obstacle| matches!(it, Obstacle::Insufficient(_));
        let is_stopped_earlier = self
            .failed
            .first()
            .is_some_and(|first| first.iter().all(|it| *it < obstacle.check() && !is_resource(it)));
        // One plugin tells of all resources, so those clauses may share a node.
        let shares = is_resource(obstacle) && self.given.iter().all(is_resource);
        let rank = match (self.fails(obstacle), self.given.is_empty(), is_stopped_earlier) {
            (true, true, false) => 0,
            (false, true, false) => 1,
            _ if shares && !is_stopped_earlier => 2,
            _ => 3,
        };
        Some((rank, self.given.len(), misfit_of_role(&scene[self.node], obstacle)))
    }
}

/// A taint suits a control plane best and a named worker least. All else suits a control plane least.
fn misfit_of_role(node: &Thing, obstacle: &Obstacle) -> u8 {
    let is_control_plane = nodes::control_plane_taint(node).is_some();
    match obstacle {
        Obstacle::Taint(_) if is_control_plane => 0,
        Obstacle::Taint(_) if node.source == Source::Supposed => 1,
        Obstacle::Taint(_) => 2,
        _ => u8::from(is_control_plane),
    }
}

fn survey(pod: Id, nodes: &[Id], scene: &Scene) -> Vec<Site> {
    let decision = scene
        .world()
        .and_then(|world| world.explain(world.cluster().pod_named(&scene[pod].id().key)?));
    let verdicts = decision.iter().flat_map(|decision| &decision.nodes);
    let failures: SortedMap<Name, Vec<Vec<Obstacle>>> =
        verdicts.map(|it| (it.node.clone(), obstacles_on(it))).collect();
    let site = |node: &Id| {
        let failed = failures.get(&scene[*node].name()).cloned().unwrap_or_default();
        Site { node: *node, failed, given: Vec::new(), planned: Vec::new() }
    };
    nodes.iter().map(site).collect()
}

fn share_out(clauses: &[Clause], sites: &mut [Site], scene: &Scene) {
    let is_resource = |clause: &&Clause| matches!(clause.obstacle, Obstacle::Insufficient(_));
    // Resources come last, to fill the nodes that are left.
    let others = clauses.iter().filter(|clause| !is_resource(clause));
    for clause in others.chain(clauses.iter().filter(is_resource)) {
        let mut willing: Vec<(usize, (u8, usize, u8))> = Vec::new();
        for (place, site) in sites.iter().enumerate() {
            willing.extend(
                site.reluctance(&clause.obstacle, scene).map(|reluctance| (place, reluctance)),
            );
        }
        willing.order_by_key(|(_, reluctance)| *reluctance);
        for (place, _) in willing.into_iter().take(clause.nodes.unwrap_or(1)) {
            sites[place].give(&clause.obstacle);
        }
    }
    // A message that is cut off, or quoted in part, leaves nodes out.
    for site in sites.iter_mut().filter(|site| site.given.is_empty() && site.failed.is_empty()) {
        let mut possible = clauses.iter().rev().map(|clause| &clause.obstacle);
        if let Some(obstacle) = possible.find(|it| obstacles::can_build(it, &scene[site.node])) {
            site.give(obstacle);
        }
    }
}

impl Site {
    fn give(&mut self, obstacle: &Obstacle) {
        if !self.fails(obstacle) {
            self.planned.push(obstacle.clone());
        }
        self.given.push(obstacle.clone());
    }
}
