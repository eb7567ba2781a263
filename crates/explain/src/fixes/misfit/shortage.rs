//! Changes for a node that lacks room.

use podyard_engine::scheduler::Verdict;
use podyard_engine::{Cluster, Node, Pod, Reason};
use podyard_model::pod::CONTAINER_LISTS;
use podyard_model::{Json, Kind, Name, Quantity, amount_of, show_amount};

use super::{Misfit, priority};
use crate::fixes::bounds::lower_default;
use crate::fixes::{Change, Command, cost, scalable_workload};
use crate::pods::{autoscaler_of, stored_workload};
use crate::provenance::requests::{default_request, limit_only};
use crate::words::resource_noun;

pub(super) fn changes(misfit: &Misfit, resource: &Name, requested: i64) -> Vec<Change> {
    let mut changes = Vec::new();
    changes.extend(make_room(misfit, resource));
    changes.extend(priority::outrank(misfit));
    let Some(grain) = Grain::of(resource) else { return changes };
    let default = default_request(misfit.cluster, misfit.pod, resource);
    let origin = match &default {
        Some(default) if misfit.pod.owner.is_some() => {
            Origin::LimitRange { name: default.range.id.key.name.clone(), each: default.each }
        }
        _ if !limit_only(misfit.cluster, misfit.pod, resource).is_empty() => Origin::Limit,
        _ => Origin::Written,
    };
    let request = Request { resource: resource.clone(), amount: requested, grain, origin };
    let largest = largest_fitting_request(misfit, &request);
    // A rollout needs room for a new pod while the old ones still hold theirs.
    let beside_old_pods = largest.min(free(misfit.node, resource));
    for (at_most, extra_cost) in [(largest, 0), (beside_old_pods, 1)] {
        let total = grain.round_down(at_most);
        if total <= 0 {
            continue;
        }
        let mut ways = vec![request.lower_to(total)];
        if let Some(default) = &default {
            let each = request.share_of(default.each, total);
            ways.extend(lower_default(misfit.cluster, misfit.pod, default.range, resource, each));
        }
        for mut change in ways {
            change.cost += extra_cost;
            changes.push(with_autoscalers_answer(change, misfit.cluster, misfit.pod));
        }
    }
    changes
}

/// For a node that does not exist yet. `None` where the pod asks for no more than `room`.
pub(in crate::fixes) fn lower_request_to(
    cluster: &Cluster,
    pod: &Pod,
    resource: &str,
    room: i64,
) -> Option<Change> {
    let grain = Grain::of(resource)?;
    let amount = pod.spec().demand.requests.get(resource);
    let total = grain.round_down(room);
    let request = Request { resource: resource.into(), amount, grain, origin: Origin::Written };
    let mut change = (total > 0 && amount > room).then(|| request.lower_to(total))?;
    // It gives up less than to fit what is free on the present nodes.
    change.cost -= 1;
    Some(with_autoscalers_answer(change, cluster, pod))
}

/// For a change that lowers a request.
fn with_autoscalers_answer(mut change: Change, cluster: &Cluster, pod: &Pod) -> Change {
    if autoscaler_of(cluster, &cluster.workload_or_pod(pod)).is_none() {
        return change;
    }
    change.cost += cost::POD;
    change.noting(
        "Its HorizontalPodAutoscaler measures use against the request, and so may add replicas.",
    )
}

fn free(node: &Node, resource: &str) -> i64 {
    node.spec.allocatable.get(resource).saturating_sub(node.requested.get(resource))
}

/// Scales down the other workload that holds the most of a resource here.
fn make_room(misfit: &Misfit, resource: &str) -> Option<Change> {
    let cluster = misfit.cluster;
    let (_, workload) = cluster
        .resolve(&misfit.node.pods)
        .filter(|other| !misfit.is_sibling(other) && !other.is_critical())
        .filter_map(|other| Some((other, scalable_workload(cluster, other)?)))
        .filter(|(_, workload)| autoscaler_of(cluster, &workload.id).is_none())
        .max_by_key(|(other, _)| other.spec().demand.requests.get(resource))?;
    let fewer = workload.replicas() - 1;
    let title = format!("scale {} down to {fewer}", workload.id);
    let command = Command::scale(&workload.id, fewer);
    Some(Change::by_command("make room", title, cost::OTHER_WORKLOAD, command))
}

/// How finely people write the amounts of a resource.
#[derive(Clone, Copy)]
struct Grain {
    unit: i64,
    /// In units, the coarsest first.
    round_steps: [i64; 3],
}

impl Grain {
    /// Devices and pod slots come whole: a pod that asks for one cannot do with less.
    fn of(resource: &str) -> Option<Grain> {
        match resource {
            "cpu" => Some(Grain { unit: 10, round_steps: [50, 10, 5] }),
            "memory" | "ephemeral-storage" => {
                Some(Grain { unit: 1 << 20, round_steps: [512, 64, 16] })
            }
            _ => None,
        }
    }

    fn round_down(self, amount: i64) -> i64 {
        let units = amount / self.unit;
        let step = self.round_steps.into_iter().find(|step| units >= step * 3).unwrap_or(1);
        units / step * step * self.unit
    }
}

/// What the whole pod asks of one resource.
#[derive(Clone)]
struct Request {
    resource: Name,
    amount: i64,
    grain: Grain,
    origin: Origin,
}

/// Stating a request where the author stated none is no cut.
#[derive(Clone)]
enum Origin {
    Written,
    Limit,
    LimitRange { name: Name, each: Quantity },
}

impl Request {
    fn lower_to(&self, total: i64) -> Change {
        let resource = &self.resource;
        let noun = resource_noun(resource);
        let (old, new) = (show_amount(resource, self.amount), show_amount(resource, total));
        let stated = format!("state a {noun} request of {new} for the pod, in place of the {old}");
        let (title, cost) = match &self.origin {
            Origin::Written => (format!("lower the {noun} request from {old} to {new}"), cost::CUT),
            Origin::Limit => (format!("{stated} that it has with its limit"), cost::UNDO),
            Origin::LimitRange { name, .. } => {
                (format!("{stated} that it has with the LimitRange {name}"), cost::POD)
            }
        };
        let is_drastic = total < self.amount / 4;
        let cost = if is_drastic { cost::OTHER_WORKLOAD + 5 } else { cost };
        let risk = if resource == "cpu" {
            "runs slower on a busy node"
        } else {
            "is evicted first when the node runs short"
        };
        let price = format!("It assumes that {new} is enough: a pod that uses more {risk}.");
        let request = self.clone();
        let edit = move |spec: &mut Json| {
            request.lower_share(spec, None, total);
            let default = if let Origin::LimitRange { each, .. } = request.origin {
                Some(each)
            } else {
                None
            };
            for list in CONTAINER_LISTS {
                for container in spec.each_mut(list) {
                    request.lower_share(container, default, total);
                }
            }
        };
        Change::of_spec(&format!("lower {resource}"), title, cost, edit).noting(price)
    }

    /// Lowers what a container, or the pod itself, asks in proportion to the new total.
    fn lower_share(&self, holder: &mut Json, default: Option<Quantity>, total: i64) {
        let resource = self.resource.as_str();
        // A limit with no request is the request.
        let stated = ["requests", "limits"].map(|side| &holder.at("resources")[side][resource]);
        let stated = stated.into_iter().find(|amount| !amount.is_null()).map(Quantity::of);
        if let Some(share) = stated.or(default) {
            holder["resources"]["requests"][resource] =
                self.share_of(share, total).to_string().into();
        }
    }

    /// What becomes of a part of the request when the whole is lowered to `total`.
    fn share_of(&self, part: Quantity, total: i64) -> Quantity {
        let part = amount_of(&self.resource, part);
        let scaled = (i128::from(part) * i128::from(total) / i128::from(self.amount)) as i64;
        let lowered = scaled / self.grain.unit * self.grain.unit;
        let written = if self.resource == "cpu" {
            format!("{lowered}m")
        } else {
            format!("{}Mi", lowered >> 20)
        };
        Quantity::of(&written.into())
    }
}

/// The largest request with which all of the workload's pods have room on this node and on those
/// that lack nothing but room.
fn largest_fitting_request(misfit: &Misfit, request: &Request) -> i64 {
    let cluster = misfit.cluster;
    let resource = &request.resource;
    if stored_workload(cluster, misfit.pod).is_some_and(|it| it.id.kind == Kind::DaemonSet) {
        return room_after_edit(misfit, misfit.node, resource).min(request.amount - 1);
    }
    let waiting = cluster.unscheduled_pods().filter(|other| misfit.is_sibling(other)).count();
    let mut pods_to_place = waiting.max(1) as i64;
    let mut rooms = Vec::new();
    for node in nodes_that_lack_only_room(misfit) {
        pods_to_place += replaced_pods(misfit, node).len() as i64;
        rooms.push(room_after_edit(misfit, node, resource));
    }
    let mut fits = 0;
    let mut too_large = request.amount;
    while too_large - fits > 1 {
        let middle = fits + (too_large - fits) / 2;
        let places = rooms.iter().map(|room| room / middle).fold(0, i64::saturating_add);
        if places >= pods_to_place {
            fits = middle;
        } else {
            too_large = middle;
        }
    }
    fits
}

/// The misfit's own node is among them, whatever else it lacks.
fn nodes_that_lack_only_room<'a>(misfit: &Misfit<'a>) -> Vec<&'a Node> {
    let mut nodes = vec![misfit.node];
    let Some(decision) = misfit.decision else { return nodes };
    for entry in &decision.nodes {
        let Verdict::Rejected(failures) = &entry.verdict else { continue };
        let mut reasons = failures.iter().flat_map(|failure| &failure.reasons);
        let lacks_only_room = reasons.all(|reason| matches!(reason, Reason::Insufficient { .. }));
        if lacks_only_room && entry.node != misfit.node.spec.name {
            nodes.extend(misfit.cluster.node_named(&entry.node));
        }
    }
    nodes
}

/// The pods on a node that an edit of the workload's template would replace.
fn replaced_pods<'a>(misfit: &Misfit<'a>, node: &'a Node) -> Vec<&'a Pod> {
    let Some(workload) = stored_workload(misfit.cluster, misfit.pod) else { return Vec::new() };
    if matches!(workload.id.kind, Kind::ReplicaSet | Kind::ReplicationController) {
        return Vec::new();
    }
    let pods = misfit.cluster.resolve(&node.pods).map(|pod| &**pod);
    pods.filter(|pod| misfit.is_sibling(pod)).collect()
}

fn room_after_edit(misfit: &Misfit, node: &Node, resource: &str) -> i64 {
    let mut freed: i64 = 0;
    for pod in replaced_pods(misfit, node) {
        freed = freed.saturating_add(pod.spec().demand.requests.get(resource));
    }
    free(node, resource).saturating_add(freed).max(0)
}
