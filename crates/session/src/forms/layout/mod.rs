//! The form of each kind: its fields, and the object that a new one starts from.

mod autoscalers;
pub mod cluster;
mod descheduler;
mod placement;
mod pod;
mod rules;
mod scheduler;
mod storage;
pub mod story;
mod workloads;

use podyard_model::{Json, Kind, obj};

use super::slot::{Slot, Suggestions, suggest, text};

pub use autoscalers::flags_in_force;
pub use descheduler::old_policy as old_descheduler_policy;

pub struct Layout {
    pub intro: &'static str,
    pub slots: Vec<Slot>,
    /// What a new object starts from. Its name gets a number where it is taken.
    pub blueprint: Json,
}

/// `None` for the kinds that are only edited as YAML.
pub fn of(kind: Kind) -> Option<Layout> {
    Some(match kind {
        Kind::ConfigMap | Kind::ControllerRevision | Kind::CSIDriver | Kind::Veto => return None,
        Kind::MachineSet | Kind::InstanceType => return None,
        Kind::HorizontalPodAutoscaler => autoscalers::pod_autoscaler(),
        Kind::NodeGroup => autoscalers::node_group(),
        Kind::MachineAutoscaler => autoscalers::machine_autoscaler(),
        Kind::ClusterAutoscaler => autoscalers::flags(),
        Kind::NodePool => autoscalers::node_pool(),
        Kind::Node => cluster::node(),
        Kind::Namespace => cluster::namespace(),
        Kind::Pod => workloads::pod(),
        Kind::ReplicaSet | Kind::ReplicationController | Kind::DeploymentConfig => {
            workloads::replicated("web")
        }
        Kind::Deployment => workloads::deployment(),
        Kind::StatefulSet => workloads::stateful_set(),
        Kind::DaemonSet => workloads::daemon_set(),
        Kind::Job => workloads::job(),
        Kind::CronJob => workloads::cron_job(),
        Kind::PodDisruptionBudget => rules::disruption_budget(),
        Kind::PriorityClass => rules::priority_class(),
        Kind::ResourceQuota => rules::resource_quota(),
        Kind::LimitRange => rules::limit_range(),
        Kind::RuntimeClass => rules::runtime_class(),
        Kind::Service => rules::service(),
        Kind::PersistentVolumeClaim => storage::claim(),
        Kind::PersistentVolume => storage::volume(),
        Kind::StorageClass => storage::class(),
        Kind::CSINode => storage::csi_node(),
        Kind::KubeSchedulerConfiguration => scheduler::configuration(),
        Kind::Policy => scheduler::policy(),
        Kind::Scheduler => scheduler::openshift(),
        Kind::DeschedulerPolicy => descheduler::policy(),
        Kind::KubeDescheduler => descheduler::openshift(),
    })
}

const OPENSHIFT_INTRO: &str = "OpenShift's own settings for this component.";

fn name() -> Slot {
    text("metadata.name", "Name").only_for_new()
}

fn namespace() -> Slot {
    suggest("metadata.namespace", "Namespace", Suggestions::NamesOf(Kind::Namespace)).only_for_new()
}

fn object(name: &str, spec: Json) -> Json {
    obj! {"metadata" => obj! {"name" => name}, "spec" => spec}
}
