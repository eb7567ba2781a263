//! How a workload stands: its counters, its revisions, its storm and its part on each node.

use podyard_engine::{Cluster, DaemonNode, Object, Storm, World};
use podyard_model::clock::{MINUTE, SECOND};
use podyard_model::{Kind, Millis, Order, Ref};

use crate::pods::pod_owners;

/// Whether its pods are meant to end.
pub fn is_batch(kind: Kind) -> bool {
    matches!(kind, Kind::Job | Kind::CronJob)
}

/// Whether `kubectl rollout restart` works on it.
pub fn can_restart(kind: Kind) -> bool {
    matches!(kind, Kind::Deployment | Kind::DaemonSet | Kind::StatefulSet)
}

/// Counts of pods.
pub struct Readiness {
    pub ready: i64,
    pub wanted: i64,
}

pub fn readiness(world: &World, workload: &Object) -> Readiness {
    let cluster = world.cluster();
    let id = &workload.id;
    if id.kind == Kind::DaemonSet {
        // Its status leaves out the pods on nodes where it wants none.
        let counts = world.daemon_counts(id);
        return Readiness { ready: counts.ready, wanted: counts.desired };
    }
    let wanted = if is_batch(id.kind) {
        pod_owners(cluster, id).map(|owner| cluster.family(owner).size()).sum()
    } else {
        workload.replicas()
    };
    Readiness { ready: cluster.ready_pods(id), wanted }
}

/// As [`readiness`], but a DaemonSet is not wanted on a lost node, whatever it tolerates.
pub fn readiness_on_live_nodes(world: &World, workload: &Object) -> Readiness {
    let mut readiness = readiness(world, workload);
    if workload.id.kind == Kind::DaemonSet && readiness.ready < readiness.wanted {
        let nodes = world.daemon_nodes(&workload.id);
        let is_live = |it: &&DaemonNode| world.cluster().node(it.node).spec.is_ready();
        let desired = nodes.iter().filter(is_live).filter(|it| it.fit.is_desired());
        readiness.wanted = desired.count() as i64;
    }
    readiness
}

/// The sets of a workload that want pods, oldest first. During a rollout there are several.
pub fn live_revisions<'a>(cluster: &'a Cluster, workload: &'a Ref) -> Vec<&'a Object> {
    let mut sets: Vec<&Object> = cluster.children(workload).map(|child| &**child).collect();
    sets.retain(|set| set.id.kind != Kind::Job && set.replicas() > 0);
    sets.order_by_key(|set| set.serial);
    sets
}

/// How one node counts for a DaemonSet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DaemonStanding {
    Ready,
    Pending,
    NotReady,
    NoPod,
    Misscheduled,
    NotDesired,
}

impl DaemonStanding {
    pub fn of(cluster: &Cluster, node: &DaemonNode) -> DaemonStanding {
        let pod = cluster.resolve(&node.pods).next();
        match (node.fit.is_desired(), pod) {
            (true, Some(pod)) if pod.is_ready() => DaemonStanding::Ready,
            (true, Some(pod)) if pod.node.is_none() => DaemonStanding::Pending,
            (true, Some(_)) => DaemonStanding::NotReady,
            (true, None) => DaemonStanding::NoPod,
            (false, Some(_)) => DaemonStanding::Misscheduled,
            (false, None) => DaemonStanding::NotDesired,
        }
    }

    pub fn headline(self) -> &'static str {
        match self {
            DaemonStanding::Ready => "Desired, ready",
            DaemonStanding::Pending => "Desired, pending",
            DaemonStanding::NotReady => "Desired, not ready",
            DaemonStanding::NoPod => "Desired, no pod",
            DaemonStanding::Misscheduled => "Misscheduled",
            DaemonStanding::NotDesired => "Not desired",
        }
    }

    pub fn is_as_it_should_be(self) -> bool {
        matches!(self, DaemonStanding::Ready | DaemonStanding::NotDesired)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StormForce {
    Raging,
    DyingDown,
    Quiet,
}

impl StormForce {
    pub fn of(storm: &Storm, now: Millis) -> StormForce {
        if !storm.is_raging() {
            StormForce::Quiet
        } else if storm.lull(now).is_some() {
            StormForce::DyingDown
        } else {
            StormForce::Raging
        }
    }

    pub fn headline(self) -> &'static str {
        match self {
            StormForce::Raging => "Raging",
            StormForce::DyingDown => "Dying down",
            StormForce::Quiet => "Quiet",
        }
    }
}

/// Over the last minute, or the storm's whole life if that is shorter.
pub fn rejections_per_second(storm: &Storm, now: Millis) -> f64 {
    let span = (now - storm.since).clamp(SECOND, MINUTE);
    storm.in_last_minute as f64 * SECOND as f64 / span as f64
}
