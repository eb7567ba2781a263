//! What a workload's controller must do, and which kind has which.

use podyard_model::{Json, Kind, Ref};

use super::{Adoption, MemberChange, StatusContext, SyncContext, Update};
use crate::clock::Clock;
use crate::controllers::Wrote;
use crate::controllers::cron_job::CronJobController;
use crate::controllers::daemon_set::DaemonSetController;
use crate::controllers::deployment::DeploymentController;
use crate::controllers::job::JobController;
use crate::controllers::replica_set::ReplicaSetController;
use crate::controllers::stateful_set::StatefulSetController;
use crate::{NodeId, Object};

/// The controller of one workload object, with all that it remembers about that object.
///
/// It is woken when its object changes, or a pod or another workload that its object owns. The
/// methods that have a default are for those that watch more, or keep track of what they hear.
pub(crate) trait Controller {
    /// Takes over the orphans that are its own. It runs before each `review`.
    fn adopt(&self, adoption: &mut Adoption);

    /// Derives anew what it keeps, before the first sync and after an edit or a relabelling.
    fn review(&mut self, cx: &mut SyncContext);

    /// Makes the next write that the object needs. It hears of that write once it has returned.
    fn sync(&mut self, cx: &mut SyncContext) -> Wrote;

    fn status(&self, cx: &StatusContext) -> Json;

    /// How far its rollout has come, if the kind has rollouts.
    fn update(&self, cx: &StatusContext) -> Option<Update>;

    /// Its object was edited. Says whether that calls for a review.
    fn object_edited(&mut self, _old: &Object, _new: &Object) -> bool {
        true
    }

    fn member_changed(&mut self, _change: &MemberChange) {}

    /// Whether it wakes for a change to a pod of a workload that it owns.
    fn watches_grandchild(&self, _own_id: &Ref, _change: &MemberChange) -> bool {
        true
    }

    /// Whether it wakes when a node's labels or taints change, and is reviewed when its
    /// namespace's node selector may have.
    fn watches_nodes(&self) -> bool {
        false
    }

    fn node_changed(&mut self, _node: NodeId) {}
}

#[derive(Clone, Debug)]
pub(super) enum AnyController {
    ReplicaSet(ReplicaSetController),
    Deployment(DeploymentController),
    StatefulSet(StatefulSetController),
    DaemonSet(Box<DaemonSetController>),
    Job(JobController),
    CronJob(CronJobController),
}

pub(super) struct Registration {
    /// The name under which the controller writes events.
    pub source: &'static str,
    pub controller: AnyController,
}

/// A controller for a new object, which carries on from any status that the object came with.
pub(super) fn register(object: &Object, clock: Clock) -> Option<Registration> {
    use AnyController::*;
    let status = &object.json["status"];
    let row = |source, controller| Some(Registration { source, controller });
    match object.id.kind {
        Kind::ReplicaSet => row("replicaset-controller", ReplicaSet(Default::default())),
        Kind::ReplicationController => {
            row("replication-controller", ReplicaSet(Default::default()))
        }
        Kind::Deployment => {
            row("deployment-controller", Deployment(DeploymentController::new(status, clock)))
        }
        Kind::DeploymentConfig => {
            row("deploymentconfig-controller", Deployment(DeploymentController::new(status, clock)))
        }
        Kind::StatefulSet => {
            row("statefulset-controller", StatefulSet(StatefulSetController::new(status)))
        }
        Kind::DaemonSet => row("daemonset-controller", DaemonSet(Box::default())),
        Kind::Job => row("job-controller", Job(JobController::new(status, clock))),
        Kind::CronJob => row("cronjob-controller", CronJob(CronJobController::new(status, clock))),
        Kind::Namespace
        | Kind::ConfigMap
        | Kind::KubeSchedulerConfiguration
        | Kind::Policy
        | Kind::DeschedulerPolicy
        | Kind::Scheduler
        | Kind::KubeDescheduler
        | Kind::PriorityClass
        | Kind::RuntimeClass
        | Kind::StorageClass
        | Kind::LimitRange
        | Kind::ResourceQuota
        | Kind::Node
        | Kind::NodeGroup
        | Kind::MachineSet
        | Kind::MachineAutoscaler
        | Kind::ClusterAutoscaler
        | Kind::InstanceType
        | Kind::NodePool
        | Kind::HorizontalPodAutoscaler
        | Kind::CSIDriver
        | Kind::CSINode
        | Kind::PersistentVolume
        | Kind::PersistentVolumeClaim
        | Kind::Service
        | Kind::PodDisruptionBudget
        | Kind::ControllerRevision
        | Kind::Veto
        | Kind::Pod => None,
    }
}

impl AnyController {
    pub fn get(&self) -> &dyn Controller {
        match self {
            AnyController::ReplicaSet(controller) => controller,
            AnyController::Deployment(controller) => controller,
            AnyController::StatefulSet(controller) => controller,
            AnyController::DaemonSet(controller) => controller.as_ref(),
            AnyController::Job(controller) => controller,
            AnyController::CronJob(controller) => controller,
        }
    }

    pub fn get_mut(&mut self) -> &mut dyn Controller {
        match self {
            AnyController::ReplicaSet(controller) => controller,
            AnyController::Deployment(controller) => controller,
            AnyController::StatefulSet(controller) => controller,
            AnyController::DaemonSet(controller) => controller.as_mut(),
            AnyController::Job(controller) => controller,
            AnyController::CronJob(controller) => controller,
        }
    }
}
