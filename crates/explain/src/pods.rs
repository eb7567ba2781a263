//! Questions about pods and their workloads that several explanations ask.

use podyard_engine::{ApiError, Cluster, Containers, Object, Phase, Pod, Refusal, World};
use podyard_model::clock::seconds;
use podyard_model::{GUESSED, Key, Kind, Millis, Order, Ref};

/// Where a pod is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// It has no node.
    Pending,
    Starting,
    /// It is ready.
    Running,
    Crashing,
    Terminating,
    Succeeded,
    Failed,
}

impl Stage {
    pub fn of(pod: &Pod) -> Stage {
        let has_exited =
            matches!(pod.containers, Containers::BackingOff { .. } | Containers::Exited { .. });
        if pod.phase == Phase::Failed {
            Stage::Failed
        } else if pod.phase == Phase::Succeeded {
            Stage::Succeeded
        } else if pod.is_terminating() {
            Stage::Terminating
        } else if pod.node.is_none() {
            Stage::Pending
        } else if pod.is_ready() {
            Stage::Running
        } else if has_exited {
            Stage::Crashing
        } else {
            Stage::Starting
        }
    }
}

/// As kubectl's STATUS column has it.
pub fn status(world: &World, pod: &Pod) -> String {
    // Most pods run, and rendering one takes time.
    if Stage::of(pod) == Stage::Running {
        return Phase::Running.name().into();
    }
    podyard_kubectl::pod_status(&world.render_pod(pod))
}

/// The workload at the top of a pod's owners, if it exists.
pub(crate) fn stored_workload<'a>(cluster: &'a Cluster, pod: &Pod) -> Option<&'a Object> {
    let workload = cluster.object(cluster.top_owner(pod.owner.as_ref()?))?;
    Some(workload)
}

/// The HorizontalPodAutoscaler that would undo a change to the workload's replicas.
pub(crate) fn autoscaler_of<'a>(cluster: &'a Cluster, workload: &'a Ref) -> Option<&'a Object> {
    let namespace = &workload.key.namespace;
    let mut all = cluster.objects_in(Kind::HorizontalPodAutoscaler, namespace);
    let found = all.find(|it| {
        let spec = it.view.horizontal_pod_autoscaler();
        spec.and_then(|spec| spec.target.in_namespace(namespace)).as_ref() == Some(workload)
    });
    found.map(|it| &**it)
}

/// A workload and what it owns: all that may be the direct owner of one of its pods.
pub(crate) fn pod_owners<'a>(
    cluster: &'a Cluster,
    workload: &'a Ref,
) -> impl Iterator<Item = &'a Ref> {
    cluster.children(workload).map(|child| &child.id).chain([workload])
}

/// The pods of which [`Cluster::workload_or_pod`] gives this, oldest first.
pub fn pods_of<'a>(cluster: &'a Cluster, workload: &'a Ref) -> Vec<&'a Pod> {
    if workload.kind == Kind::Pod {
        return cluster.pod_named(&workload.key).map(|pod| &**pod).into_iter().collect();
    }
    let ids = pod_owners(cluster, workload).flat_map(|owner| cluster.family(owner).all());
    let mut pods: Vec<&Pod> = cluster.resolve(ids).map(|pod| &**pod).collect();
    pods.order_by_key(|pod| pod.id);
    pods
}

/// The scheduler found no node for it, and no preemption is making room.
pub(crate) fn is_unschedulable(pod: &Pod) -> bool {
    pod.unplaced.is_some() && pod.nominated.is_none() && pod.is_active()
}

/// Whether it is no real pod, and stands for those that a pasted node has and does not list.
pub(crate) fn is_filler(pod: &Pod) -> bool {
    is_named_as_filler(&pod.key) && !pod.annotation(GUESSED).is_null()
}

pub(crate) fn is_named_as_filler(key: &Key) -> bool {
    key.name.starts_with("others-on-")
}

/// Its node is not Ready, or is gone.
pub fn is_on_lost_node(cluster: &Cluster, pod: &Pod) -> bool {
    let node = pod.node.map(|id| cluster.node(id));
    node.is_some_and(|node| !node.exists || !node.spec.is_ready())
}

/// When a terminating pod will have stopped. `None` if no kubelet is at work on that.
pub(crate) fn stops_at(world: &World, pod: &Pod) -> Option<Millis> {
    let deleted = pod.deleted.filter(|deleted| deleted.grace > 0)?;
    if pod.has_ended() || !world.kubelet_is_up(pod.node?) {
        return None;
    }
    Some(deleted.at.saturating_add(time_to_stop(pod).min(deleted.grace)))
}

/// How long its containers take to stop, if the grace period lets them.
pub(crate) fn time_to_stop(pod: &Pod) -> Millis {
    pod.template.life.stops_after.saturating_add(pod.spec().pre_stop)
}

/// How long it takes for the pod to stop, and for one like it to come up.
pub fn handover_time(pod: &Pod) -> Millis {
    let stop = time_to_stop(pod).min(seconds(pod.spec().grace_seconds));
    stop.saturating_add(pod.template.life.ready_after.unwrap_or(0))
}

/// What a controller was not allowed to create.
pub(crate) fn refused_kind(refusal: &Refusal) -> Kind {
    match &refusal.error {
        ApiError::Forbidden { kind, .. } | ApiError::Invalid { kind, .. } => *kind,
        ApiError::NotFound(id) | ApiError::AlreadyExists(id) => id.kind,
        ApiError::Limit(_) => Kind::Pod,
    }
}

/// The first stored configuration of these kinds.
pub(crate) fn policy_ref(cluster: &Cluster, kinds: [Kind; 2]) -> Option<Ref> {
    let policy = kinds.into_iter().find_map(|kind| cluster.objects(kind).next())?;
    Some(policy.id.clone())
}
