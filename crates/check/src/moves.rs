//! From a question's acts to commands and waits.

use podyard_engine::{Cluster, Node};
use podyard_explain::fixes::Command;
use podyard_model::{HOSTNAME, Json, Kind, Millis, Name, SortedSet, ZONE, groups, obj};
use podyard_scenario::{DEFAULT_WAIT, Step};

use crate::{Act, Upgrade};

#[derive(Clone, Debug)]
pub(crate) enum Move {
    Run(Step),
    /// Its timeout depends on what the node has by then.
    Drain {
        node: Name,
        in_background: bool,
    },
    /// Until every command has ended.
    Await,
    Pause(Millis),
    Rest,
}

fn run(line: String) -> Move {
    Move::Run(Step::new(line))
}

pub(crate) fn commands(commands: &[Command]) -> Vec<Move> {
    let each = commands.iter().flat_map(|it| [Move::Run(it.clone().into()), Move::Await]);
    each.chain([Move::Rest]).collect()
}

pub(crate) fn of(act: &Act, cluster: &Cluster) -> Vec<Move> {
    let mut moves = match act {
        Act::Apply(change) => change.step.iter().cloned().map(Move::Run).collect(),
        Act::Lose(nodes) => lose(&nodes.names, cluster),
        Act::Drain(nodes) => drain_in_turn(&nodes.names),
        Act::Upgrade(upgrade) => upgrade.moves(cluster),
        Act::Restart(workload) => vec![Move::Run(Command::restart(workload).into())],
    };
    // The last pause lets a replay with fewer pods, whose commands end sooner, come to rest too.
    moves.extend([Move::Await, Move::Rest, Move::Pause(DEFAULT_WAIT)]);
    moves
}

/// Where all of a zone's nodes are lost, no autoscaler gets new ones there.
fn lose(nodes: &[Name], cluster: &Cluster) -> Vec<Move> {
    let mut moves = Vec::new();
    if Kind::ALL.iter().any(|kind| kind.moves_nodes() && cluster.objects(*kind).next().is_some()) {
        let zones_of = |is_lost: bool| -> SortedSet<&Name> {
            let such = cluster.nodes().filter(|node| nodes.contains(&node.spec.name) == is_lost);
            such.filter_map(|node| node.spec.labels.get(ZONE)).collect()
        };
        let spared = zones_of(false);
        for zone in zones_of(true).iter().filter(|zone| !spared.contains(*zone)) {
            moves.push(run(format!("cloud zone {zone} down")));
        }
    }
    moves.extend(nodes.iter().map(|node| run(format!("kubelet stop {node}"))));
    moves
}

/// As kubectl does, it cordons all first. A drain of one node does that itself.
fn cordon(nodes: &[Name]) -> Vec<Move> {
    if nodes.len() == 1 {
        return Vec::new();
    }
    nodes.iter().map(|node| run(format!("kubectl cordon {node}"))).collect()
}

fn drain_in_turn(nodes: &[Name]) -> Vec<Move> {
    let mut moves = cordon(nodes);
    for node in nodes {
        moves.extend([Move::Drain { node: node.clone(), in_background: false }, Move::Await]);
    }
    moves
}

impl Upgrade {
    fn moves(&self, cluster: &Cluster) -> Vec<Move> {
        let of_pool = |pool: &Vec<&Node>| {
            if self.surge == 0 { self.in_batches(pool) } else { self.with_surge(pool, cluster) }
        };
        self.pools(cluster).iter().flat_map(of_pool).collect()
    }

    /// The most such nodes that one batch has.
    pub(crate) fn most_away(&self, cluster: &Cluster, is_such: fn(&Node) -> bool) -> usize {
        let pools = self.pools(cluster);
        let batches = pools.iter().flat_map(|pool| pool.chunks(self.at_once));
        batches.map(|batch| batch.iter().filter(|node| is_such(node)).count()).max().unwrap_or(0)
    }

    /// With no surge, all are one pool.
    fn pools<'a>(&self, cluster: &'a Cluster) -> Vec<Vec<&'a Node>> {
        let names = self.nodes.names.iter();
        let nodes: Vec<&Node> = names.filter_map(|name| cluster.node_named(name)).collect();
        if self.surge == 0 {
            return vec![nodes];
        }
        let labels = nodes.iter().map(|it| it.spec.labels.without(|key| key == HOSTNAME));
        let pool = |members: Vec<usize>| members.into_iter().map(|place| nodes[place]).collect();
        groups(&labels.collect::<Vec<_>>()).into_iter().map(pool).collect()
    }

    fn in_batches(&self, nodes: &[&Node]) -> Vec<Move> {
        let mut moves = Vec::new();
        for batch in nodes.chunks(self.at_once) {
            let names: Vec<Name> = batch.iter().map(|node| node.spec.name.clone()).collect();
            moves.extend(cordon(&names));
            let in_background = batch.len() > 1;
            moves.extend(names.into_iter().map(|node| Move::Drain { node, in_background }));
            moves.extend([Move::Await, Move::Pause(self.pause)]);
            // One that someone had cordoned stays so.
            for node in batch.iter().filter(|node| !node.spec.unschedulable) {
                moves.push(run(format!("kubectl uncordon {}", node.spec.name)));
            }
            moves.push(Move::Pause(self.pause));
        }
        moves
    }

    fn with_surge(&self, pool: &[&Node], cluster: &Cluster) -> Vec<Move> {
        let model = pool.iter().find(|node| node.spec.is_ready()).unwrap_or(&pool[0]);
        let names = (1..).map(|number| Name::from(format!("surge-{number}-{}", model.spec.name)));
        let free_names = names.filter(|name| cluster.node_named(name).is_none());
        let spares: Vec<Name> = free_names.take(self.surge).collect();
        let manifests: Vec<Json> = spares.iter().map(|it| copy_of(model, it, cluster)).collect();
        let mut moves = vec![Move::Run(Command::apply(&manifests).into()), Move::Pause(self.pause)];
        moves.extend(self.in_batches(pool));
        moves.extend(drain_in_turn(&spares));
        // One whose drain failed is deleted all the same, and the failure stands.
        moves.extend(spares.iter().map(|name| run(format!("kubectl delete node {name}"))));
        moves.extend([Move::Await, Move::Pause(self.pause)]);
        moves
    }
}

/// With the model's labels, size and lasting taints.
fn copy_of(model: &Node, name: &str, cluster: &Cluster) -> Json {
    let stored = cluster.node_object(model).map_or(&Json::Null, |object| &object.json);
    let is_lasting = |taint: &&Json| !taint["key"].text().starts_with("node.kubernetes.io/");
    let taints = stored.at("spec.taints").items().iter().filter(is_lasting);
    let labels = model.spec.labels.without(|key| key == HOSTNAME);
    obj! {
        "apiVersion" => "v1",
        "kind" => "Node",
        "metadata" => obj! {"name" => name, "labels" => labels.to_json()},
        "spec" => obj! {"taints" => Json::list(taints.cloned()).or_null()},
        "status" => obj! {"allocatable" => stored.at("status.allocatable")},
    }
}
