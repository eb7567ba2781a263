//! A stored pod: a template that it shares, and its own state.

use std::sync::Arc;

use podyard_model::clock::SECOND;
use podyard_model::pod::{CRITICAL_PRIORITY, PodSpec, Template};
use podyard_model::{Json, Key, Kind, Labels, Millis, Name, Ref};

use super::object::controller_reference;
use super::{NodeId, Object, has_controller};

/// Rises in the order of creation, and is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PodId(pub(crate) u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Pending,
    Unknown,
    Running,
    Succeeded,
    Failed,
}

impl Phase {
    pub const NAMES: [&str; 5] = ["Pending", "Unknown", "Running", "Succeeded", "Failed"];
    pub const ALL: [Phase; 5] =
        [Phase::Pending, Phase::Unknown, Phase::Running, Phase::Succeeded, Phase::Failed];

    pub fn name(self) -> &'static str {
        Phase::NAMES[self as usize]
    }
}

/// The state of a pod's containers, which all live and die together here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Containers {
    /// No kubelet has accepted the pod.
    Absent,
    Creating,
    Running {
        since: Millis,
    },
    /// Waiting in CrashLoopBackOff after an exit.
    BackingOff {
        exit_code: i32,
        since: Millis,
        at: Millis,
        delay: Millis,
    },
    Exited {
        exit_code: i32,
        since: Millis,
        at: Millis,
    },
    /// As the file's status has them: see [`Pod::recorded`].
    Recorded,
}

/// A pod's last failed scheduling attempt.
#[derive(Clone, Debug)]
pub struct Unplaced {
    pub since: Millis,
    pub at: Millis,
    pub message: Arc<str>,
    pub(crate) summary_length: usize,
}

impl Unplaced {
    /// The message without what the post-filters add, such as "preemption: …".
    pub fn summary(&self) -> &str {
        &self.message[..self.summary_length]
    }
}

/// A pod's `status.reason` and `status.message`.
#[derive(Clone, Debug)]
pub struct PodFailure {
    pub reason: Name,
    pub message: String,
}

/// When a terminating pod was deleted, and how long it was given to stop.
#[derive(Clone, Copy, Debug)]
pub struct Deleted {
    pub at: Millis,
    pub grace: Millis,
}

impl Deleted {
    /// The end of the grace period, which `deletionTimestamp` names.
    pub fn deadline(self) -> Millis {
        self.at + self.grace
    }
}

#[derive(Clone, Debug)]
pub struct Pod {
    pub id: PodId,
    pub key: Key,
    /// Its spec has no `nodeName`.
    pub template: Arc<Template>,
    /// The rest of its metadata, such as `generateName` and `ownerReferences`.
    pub metadata: Json,
    pub owner: Option<Ref>,
    /// The pod of the same owner whose place this one takes.
    pub replaces: Option<Name>,
    pub created: Millis,
    pub node: Option<NodeId>,
    pub bound: Millis,
    /// It was bound to a cordoned node, and does not tolerate that.
    pub bound_past_cordon: bool,
    pub nominated: Option<NodeId>,
    pub unplaced: Option<Unplaced>,
    pub phase: Phase,
    /// When a kubelet accepted or rejected it.
    pub started: Option<Millis>,
    pub containers: Containers,
    /// Its containers cannot be created until a volume is attached or bound.
    pub awaits_volume: bool,
    pub restarts: i64,
    pub ready_since: Option<Millis>,
    /// Its node was lost while it was ready, and no kubelet has reported on its containers since.
    pub(crate) seems_ready: bool,
    /// Ready for its owner's `minReadySeconds`.
    pub is_available: bool,
    pub failure: Option<Arc<PodFailure>>,
    /// The reason of its DisruptionTarget condition.
    pub disruption: Option<&'static str>,
    pub deleted: Option<Deleted>,
    /// Where a later deletion shortened the grace period. A kubelet that has begun to stop the pod
    /// keeps to the first.
    pub first_deletion: Option<Box<Deleted>>,
    /// The status that it was loaded with.
    pub recorded: Json,
}

impl Pod {
    /// With no owner, and no further metadata.
    pub(crate) fn new(id: PodId, key: Key, template: Arc<Template>, now: Millis) -> Pod {
        Pod {
            id,
            owner: None,
            key,
            template,
            metadata: Json::Null,
            replaces: None,
            created: now,
            node: None,
            bound: now,
            bound_past_cordon: false,
            nominated: None,
            unplaced: None,
            phase: Phase::Pending,
            started: None,
            containers: Containers::Absent,
            awaits_volume: false,
            restarts: 0,
            ready_since: None,
            seems_ready: false,
            is_available: false,
            failure: None,
            disruption: None,
            deleted: None,
            first_deletion: None,
            recorded: Json::Null,
        }
    }

    pub fn reference(&self) -> Ref {
        Ref { kind: Kind::Pod, key: self.key.clone() }
    }

    pub fn spec(&self) -> &Arc<PodSpec> {
        &self.template.spec
    }

    pub fn labels(&self) -> &Labels {
        &self.template.labels
    }

    pub fn annotation(&self, key: &str) -> &Json {
        &self.template.annotations[key]
    }

    pub fn priority(&self) -> i64 {
        self.spec().priority
    }

    pub fn is_ready(&self) -> bool {
        self.ready_since.is_some()
    }

    /// Whether its containers have started, and will not become ready by themselves.
    pub fn never_gets_ready(&self) -> bool {
        match self.containers {
            Containers::Absent | Containers::Creating => false,
            Containers::Recorded => !self.is_ready(),
            Containers::Running { .. }
            | Containers::BackingOff { .. }
            | Containers::Exited { .. } => {
                let life = &self.template.life;
                let Some(ready_after) = life.ready_after else { return true };
                life.exit.is_some_and(|exit| exit.after < ready_after)
            }
        }
    }

    /// Whether its programs are at work, and have not been told to stop.
    pub(crate) fn is_running(&self) -> bool {
        let has_started =
            matches!(self.containers, Containers::Running { .. } | Containers::Recorded);
        has_started && self.phase == Phase::Running && !self.is_terminating()
    }

    pub fn has_ended(&self) -> bool {
        matches!(self.phase, Phase::Succeeded | Phase::Failed)
    }

    pub fn is_terminating(&self) -> bool {
        self.deleted.is_some()
    }

    /// Whether it was deleted and no kubelet is waited for, so that only finalizers keep it.
    pub fn is_past_grace(&self) -> bool {
        self.deleted.is_some_and(|deleted| deleted.grace == 0)
    }

    /// Whether it was deleted and has ended.
    pub fn is_only_a_record(&self) -> bool {
        self.is_terminating() && self.has_ended()
    }

    /// Whether it counts towards its owner's replicas.
    pub fn is_active(&self) -> bool {
        !self.has_ended() && !self.is_terminating()
    }

    /// The grace period of a deletion that names none.
    pub(crate) fn grace_seconds(&self) -> i64 {
        self.deleted.map_or(self.spec().grace_seconds, |deleted| deleted.grace / SECOND)
    }

    /// Whether it comes from a real cluster, with the status that it had there.
    pub(crate) fn is_from_dump(&self) -> bool {
        self.metadata.has("uid") && self.recorded.has("phase")
    }

    /// Whether it runs and is not ready, for a reason that only the real cluster knows.
    pub fn is_unready_as_dumped(&self) -> bool {
        self.is_running() && self.containers == Containers::Recorded && !self.was_recorded_ready()
    }

    pub fn is_mirror(&self) -> bool {
        !self.annotation("kubernetes.io/config.mirror").is_null()
    }

    pub fn is_static(&self) -> bool {
        self.annotation("kubernetes.io/config.source")
            .as_str()
            .is_some_and(|source| source != "api")
    }

    /// Whether it is a static pod, or the mirror of one.
    pub fn runs_from_file(&self) -> bool {
        self.is_mirror() || self.is_static()
    }

    /// A namesake in another API group, such as OpenKruise's, is no DaemonSet to a drain or to the
    /// controller.
    pub fn is_daemon(&self) -> bool {
        controller_reference(&self.metadata)
            .is_some_and(|it| it["kind"].text() == Kind::DaemonSet.name() && Kind::of(it).is_some())
    }

    /// Whether it belongs to its node, and would not move to another.
    pub fn is_tied_to_node(&self) -> bool {
        self.is_daemon() || self.is_mirror()
    }

    pub fn is_critical(&self) -> bool {
        self.priority() >= CRITICAL_PRIORITY || self.runs_from_file()
    }

    pub fn owner_references(&self) -> &[Json] {
        self.metadata["ownerReferences"].items()
    }

    pub fn has_controller(&self) -> bool {
        has_controller(&self.metadata)
    }

    /// Whether its controller was deleted during the run.
    pub fn has_lost_its_owner(&self) -> bool {
        self.owner.is_none() && controller_reference(&self.metadata).and_then(Kind::of).is_some()
    }

    /// The condition by which a dump shows that its scheduler found no node for the pod.
    pub fn recorded_refusal(&self) -> Option<&Json> {
        let condition = self.recorded_condition("PodScheduled")?;
        let is_abridged = !condition.has("reason") && condition["status"].text() == "False";
        (is_abridged || condition["reason"].text() == "Unschedulable").then_some(condition)
    }

    /// The condition of this type in the status that it was loaded with.
    pub fn recorded_condition(&self, kind: &str) -> Option<&Json> {
        self.recorded.condition(kind)
    }

    /// A hand-written "phase: Running" means a healthy pod.
    pub(crate) fn was_recorded_ready(&self) -> bool {
        if let Some(ready) = self.recorded_condition("Ready") {
            return ready["status"].text() == "True";
        }
        let is_bare = !self.recorded.has("conditions") && !self.recorded.has("containerStatuses");
        is_bare && self.phase == Phase::Running
    }

    /// Changes its controller, and keeps its other owners.
    pub(crate) fn set_controller(&mut self, owner: Option<&Object>) {
        let mut references = self.owner_references().to_vec();
        references.retain(|reference| !reference["controller"].is_true());
        if let Some(owner) = owner {
            references.extend_from_slice(owner.as_owner().items());
        }
        let references = if references.is_empty() { Json::Null } else { references.into() };
        self.metadata.set("ownerReferences", references);
        self.owner = owner.map(|owner| owner.id.clone());
    }

    pub(crate) fn lose_readiness(&mut self) {
        self.ready_since = None;
        self.is_available = false;
        self.seems_ready = false;
    }

    /// The node controller turns off the Ready condition alone, so kubectl still shows 1/1.
    pub(crate) fn lose_contact(&mut self) {
        let seems_ready = self.seems_ready || self.is_ready();
        self.lose_readiness();
        self.seems_ready = seems_ready;
    }

    /// The node that holds room for it.
    pub(crate) fn occupies(&self) -> Option<NodeId> {
        if self.has_ended() { None } else { self.node }
    }

    /// Whether the two agree in what the placement indexes depend on, beside the template.
    pub(super) fn has_place_of(&self, other: &Pod) -> bool {
        self.node == other.node
            && self.nominated == other.nominated
            && self.has_ended() == other.has_ended()
            && self.is_terminating() == other.is_terminating()
    }

    /// Whether the two agree in what their owner's counters depend on.
    pub(crate) fn has_standing_of(&self, other: &Pod) -> bool {
        self.owner == other.owner
            && self.has_ended() == other.has_ended()
            && self.is_terminating() == other.is_terminating()
            && self.is_ready() == other.is_ready()
            && self.is_available == other.is_available
    }
}
