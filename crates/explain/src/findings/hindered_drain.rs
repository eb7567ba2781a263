//! The blocked drains in which no eviction was refused: kubectl gave up by itself.

use podyard_engine::{DrainHindrance, HinderedDrain, Pod, World};
use podyard_model::{Ref, SortedMap};

use super::{Chain, Finding, FindingKind};
use crate::fixes::{Change, Command, Proposal, cost};
use crate::pods::{is_filler, stops_at};
use crate::words::{duration, listed};

/// Those that kubectl asks a flag for, the gravest first.
const WITH_A_FLAG: [(DrainHindrance, &str, &str); 3] = [
    (DrainHindrance::NoController, "--force", "has no controller, so nothing would replace it"),
    (
        DrainHindrance::LocalData,
        "--delete-emptydir-data",
        "has an emptyDir volume, whose data would be lost",
    ),
    (
        DrainHindrance::DaemonSet,
        "--ignore-daemonsets",
        "belongs to a DaemonSet, which would put it back",
    ),
];

/// A pod that a lost node or a finalizer holds is a stuck deletion instead.
fn standing(world: &World) -> Vec<(&Pod, HinderedDrain)> {
    let mut all = world.hindered_drains();
    all.retain(|(pod, drain)| match drain.by {
        DrainHindrance::SlowToStop => stops_at(world, pod).is_some(),
        _ => pod.is_active() && !is_filler(pod),
    });
    all
}

pub(super) fn hindrance(world: &World, pod: &Pod) -> Option<DrainHindrance> {
    standing(world).into_iter().find(|(other, _)| other.id == pod.id).map(|(_, drain)| drain.by)
}

/// One for each node. A daemon is its subject only if no other pod is in the way.
pub(super) fn find(world: &World) -> Vec<Finding> {
    let cluster = world.cluster();
    let mut by_node = SortedMap::new();
    for (pod, drain) in standing(world) {
        let Some(node) = cluster.node_name_of(pod) else { continue };
        let chosen = by_node.entry(node).or_insert((pod, drain));
        if chosen.1.by == DrainHindrance::DaemonSet {
            *chosen = (pod, drain);
        }
    }
    let mut found = Vec::new();
    for (node, (pod, drain)) in by_node {
        let summary = if drain.by == DrainHindrance::SlowToStop {
            format!("The drain of {node} timed out while {} was stopping.", pod.key)
        } else {
            format!("The drain of {node} evicted nothing: it may not remove {}.", pod.key)
        };
        found.push(Finding::of_pod(FindingKind::BlockedDrain, cluster, pod, drain.at, summary));
    }
    found
}

/// The pods on this one's node that hinder its drain in one way.
fn hindering<'a>(world: &'a World, pod: &Pod, by: DrainHindrance) -> Vec<&'a Pod> {
    let all = standing(world).into_iter();
    all.filter(|(other, drain)| other.node == pod.node && drain.by == by).map(|it| it.0).collect()
}

pub(super) fn trace(world: &World, pod: &Pod, finding: &Finding, chain: &mut Chain) {
    let node = world.cluster().node_name_of(pod).map(|name| Ref::node(name));
    if let Some(end) = stops_at(world, pod) {
        let text = "The eviction was granted, and the drain's --timeout ran out before \
            the pod had stopped.";
        chain.say(text).about(node).at(finding.since);
        let grace = duration(pod.deleted.map_or(0, |deleted| deleted.grace));
        let left = duration(end - world.now());
        let text = format!("Its grace period is {grace}, and it will have stopped in {left}.");
        chain.say(text).about([pod.reference()]);
        return;
    }
    let text = "kubectl looks at all of a node's pods first, and evicts none if one needs a flag \
        that was not given. The node stays cordoned.";
    chain.say(text).about(node).at(finding.since);
    for (by, flag, why) in WITH_A_FLAG {
        let pods = hindering(world, pod, by);
        let Some(first) = pods.first() else { continue };
        let names = listed(pods.iter().map(|pod| &pod.key.name));
        let lead = if pods.len() > 1 { "Each of " } else { "" };
        chain.say(format!("{lead}{names} {why}. That needs {flag}.")).about([first.reference()]);
    }
}

/// `given` are the flags with which the user allowed losses before, each after a space.
pub(super) fn propose(world: &World, pod: &Pod, given: &str) -> Vec<Proposal> {
    let Some(node) = world.cluster().node_name_of(pod) else { return Vec::new() };
    // Its kubelet keeps to the grace period that it was first given, so only waiting helps.
    if pod.is_terminating() {
        return Vec::new();
    }
    // kubectl names one hindrance for each pod, and a second may lie behind it.
    let lacks_controller = |pod: &&Pod| !pod.has_controller();
    let with_data = hindering(world, pod, DrainHindrance::LocalData);
    let mut bare = hindering(world, pod, DrainHindrance::NoController);
    bare.extend(with_data.iter().copied().filter(lacks_controller));

    let names = |pods: &[&Pod]| listed(pods.iter().map(|pod| &pod.key.name));
    let mut flags = format!("--ignore-daemonsets{given}");
    let mut losses = Vec::new();
    if !with_data.is_empty() {
        flags += " --delete-emptydir-data";
        losses.push(format!("The emptyDir data of {} is lost.", names(&with_data)));
    }
    if !bare.is_empty() {
        flags += " --force";
        losses.push(format!("Nothing replaces {}.", names(&bare)));
    }
    let drain = Command::new(format!("kubectl drain {node} {flags}"));
    let title = format!("drain {node} again with {flags}");
    let change = Change::by_command("drain", title, cost::POD, drain);
    let change = losses.into_iter().fold(change, Change::noting);
    Vec::from_iter(Proposal::of_commands(&[change]))
}
