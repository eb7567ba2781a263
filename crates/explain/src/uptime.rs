//! How each touched workload has fared over a run.

use podyard_engine::{Deleted, Loss, LossCause, Pod, Refusal, Uptime, VolumeWait, World};
use podyard_model::clock::{MINUTE, SECOND, to_seconds};
use podyard_model::{Json, Kind, Millis, Order, Ref, SortedSet, obj};

use crate::fixes::Threat;
use crate::pods::{is_filler, is_on_lost_node, pods_of, stops_at};
use crate::words::{listed, time};
use crate::workloads::readiness_on_live_nodes;

/// Counts of ready pods.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fate {
    /// A workload, or a pod that has none.
    pub workload: Ref,
    pub before: i64,
    pub lowest: i64,
    pub time_at_zero: Millis,
    /// When it reached its lowest.
    pub fell_at: Option<Millis>,
    pub after: i64,
    /// How many it should have by now.
    pub wanted: i64,
}

/// The worst first.
pub fn fates(world: &World) -> Vec<Fate> {
    let touched = world.uptimes().iter();
    let mut fates: Vec<Fate> = touched.map(|(id, uptime)| Fate::of(world, id, uptime)).collect();
    fates.order_by_key(Fate::rank);
    fates
}

/// How many ready pods a workload or a pod should have.
pub fn wanted(world: &World, id: &Ref) -> Option<i64> {
    let cluster = world.cluster();
    if id.kind != Kind::Pod {
        return Some(readiness_on_live_nodes(world, cluster.object(id)?).wanted);
    }
    let pod = cluster.pod_named(&id.key)?;
    let serves_a_lost_node = pod.runs_from_file() && is_on_lost_node(cluster, pod);
    Some(i64::from(!serves_a_lost_node))
}

impl Fate {
    pub const HEADINGS: [&str; 5] = ["Workload", "Before", "Lowest", "At zero", "After"];

    pub fn of(world: &World, id: &Ref, uptime: &Uptime) -> Fate {
        Fate {
            workload: id.clone(),
            before: uptime.before,
            lowest: uptime.lowest,
            time_at_zero: uptime.time_at_zero(world.now()),
            fell_at: uptime.fall.as_ref().map(|fall| fall.at),
            after: world.cluster().ready_pods(id),
            wanted: wanted(world, id).unwrap_or(uptime.before),
        }
    }

    pub fn is_short(&self) -> bool {
        self.after < self.wanted
    }

    pub fn is_down(&self) -> bool {
        self.is_short() && self.after == 0
    }

    pub fn fell_to_zero(&self) -> bool {
        self.before > 0 && self.lowest == 0
    }

    /// Lower is worse.
    pub fn rank(&self) -> [bool; 4] {
        [self.is_down(), self.is_short(), self.fell_to_zero(), self.lowest < self.before]
            .map(|is_so| !is_so)
    }

    /// Under the [`Fate::HEADINGS`] that follow the first.
    pub fn cells(&self) -> [String; 4] {
        let at_zero = match self.time_at_zero {
            _ if self.lowest > 0 => "-".into(),
            ..SECOND => "<1s".into(),
            length if self.is_down() => format!("{}+", time(length / SECOND * SECOND)),
            length => time(length / SECOND * SECOND),
        };
        let mut after = self.after.to_string();
        if self.is_short() {
            after += &format!(" of {}", self.wanted);
        }
        [self.before.to_string(), self.lowest.to_string(), at_zero, after]
    }

    pub fn to_json(&self) -> Json {
        obj! {
            "name" => self.workload.key.to_string(),
            "kind" => self.workload.kind.name(),
            "before" => self.before,
            "lowest" => self.lowest,
            "secondsAtZero" => to_seconds(self.time_at_zero),
            "after" => self.after,
            "wanted" => self.wanted,
        }
    }
}

/// How a workload came to have no ready pod.
pub fn last_loss_in_words(Loss { at, pod, node, cause }: &Loss) -> String {
    let what = match cause {
        LossCause::NodeLost => format!("was lost with {node}"),
        LossCause::Evicted => format!("was evicted from {node}"),
        LossCause::Deleted => format!("was deleted from {node}"),
        LossCause::Stopped => format!("stopped on {node}"),
    };
    format!("Its last ready pod, {pod}, {what} at {}.", time(*at))
}

/// Why all of a workload's pods were gone together, or its replicas were taken away.
pub fn why_at_zero(start: &World, end: &World, id: &Ref, threat: Threat) -> Option<String> {
    let cluster = start.cluster();
    let mut pods = pods_of(cluster, id);
    pods.retain(|pod| pod.is_active() && pod.is_ready());
    let nodes: SortedSet<_> = pods.iter().filter_map(|pod| cluster.node_name_of(pod)).collect();
    Some(match threat {
        Threat::Loss => format!(
            "It ran on {} alone. A lost node's pods are replaced only when their toleration has \
             run out, which takes five minutes unless they say otherwise.",
            listed(nodes)
        ),
        Threat::Drain => match cluster.budgets_of(pods.first()?).next() {
            Some((budget, _)) => format!("The budget {} did not hold it back.", budget.name()),
            None => "It has no disruption budget, so a drain evicts its pods without waiting \
                for others to be ready."
                .into(),
        },
        Threat::Rollout => {
            let workload = end.cluster().object(id)?;
            match workload.json.at("spec.strategy.type").text() {
                _ if workload.replicas() == 0 && id.kind.is_scalable() => return None,
                "Recreate" => {
                    "Its strategy is Recreate: all old pods stop before a new one starts."
                }
                "RollingUpdate" => "Its maxUnavailable lets every old pod stop at once.",
                _ => "Its controller stops each pod before it starts the successor.",
            }
            .into()
        }
        Threat::LastApplied => "The manifest states no replicas, and the one that was applied \
            last did. kubectl apply then removes the field, and the default is 1."
            .into(),
    })
}

/// For pods that went, and that no controller here makes again.
pub fn why_not_replaced(start: &World, id: &Ref) -> Option<String> {
    if id.kind == Kind::Job {
        return Some("A pod that is evicted or lost counts against its backoffLimit.".into());
    }
    let unknown = "so nothing here replaces its pods. On the cluster it may";
    if id.kind != Kind::Pod {
        return (!start.exists(id)).then(|| format!("It is not in the input, {unknown}."));
    }
    let pod = start.cluster().pod_named(&id.key)?;
    let controller = pod.owner_references().iter().find(|owner| owner["controller"].is_true());
    Some(match controller {
        Some(owner) => format!("Podyard does not model its {}, {unknown}.", owner["kind"].text()),
        None if is_filler(pod) => "It stands for pods of which the input says nothing.".into(),
        None => "It has no controller, so nothing replaces it.".into(),
    })
}

/// Removing a lost pod is no help, where no working node reaches its volume.
pub fn stranded_volume(world: &World, id: &Ref) -> Option<String> {
    let cluster = world.cluster();
    let lost = pods_of(cluster, id).into_iter().find(|pod| is_on_lost_node(cluster, pod))?;
    for claim in lost.spec().volumes.claims_of(&lost.key.name) {
        let name = cluster.claim(&lost.key.sibling(&claim)).and_then(|it| it.volume.as_ref());
        let volume = name.and_then(|name| cluster.volume(name));
        if let Some(terms) = volume.and_then(|volume| volume.nodes.as_ref())
            && !cluster.nodes().any(|node| node.spec.is_ready() && terms.matches(&node.spec))
        {
            return Some(format!(
                "Its disk has nowhere to go: the volume of {claim} needs a node with {terms}, \
                 and none is left."
            ));
        }
    }
    None
}

/// The latest moment, however far off, at which something is due for one of a workload's pods.
pub fn last_awaited(world: &World, id: &Ref, uptime: &Uptime) -> Millis {
    let pods = pods_of(world.cluster(), id).into_iter();
    let of_pods = pods.flat_map(|pod| awaited_by(world, pod)).flatten();
    let mut refusals = world.refusals();
    let refusal = refusals.find(|it| world.cluster().top_owner(&it.owner) == id);
    let retry = refusal.map(Refusal::next_try).filter(|at| *at < uptime.changed_at + LAST_RETRY);
    of_pods.chain(retry).max().unwrap_or(0)
}

/// Later than a refused controller's longest backoff.
const LAST_RETRY: Millis = 20 * MINUTE;

fn awaited_by(world: &World, pod: &Pod) -> [Option<Millis>; 5] {
    let detach = match world.volume_wait(pod) {
        Some(VolumeWait::Disk(disk)) => disk.forced_at,
        _ => None,
    };
    let deleted = pod.deleted.map(Deleted::deadline);
    [
        available_at(world, pod),
        stops_at(world, pod),
        world.toleration_deadline(pod.id),
        detach,
        deleted,
    ]
}

fn available_at(world: &World, pod: &Pod) -> Option<Millis> {
    if !pod.is_active() || pod.node.is_none() || pod.is_available {
        return None;
    }
    let ready =
        pod.ready_since.or(Some(pod.bound.saturating_add(pod.template.life.ready_after?)))?;
    Some(ready.saturating_add(world.cluster().min_ready(pod)))
}
