//! How each kind prints: one file for each, and one row in [`printer`].

mod columns;
mod config_map;
mod controller_revision;
mod cron_job;
mod csi_driver;
mod csi_node;
mod daemon_set;
mod deployment;
mod deployment_config;
pub mod event;
mod horizontal_pod_autoscaler;
mod job;
mod limit_range;
mod namespace;
mod node;
mod node_scaling;
mod persistent_volume;
mod persistent_volume_claim;
mod plain;
pub mod pod;
mod pod_disruption_budget;
mod priority_class;
mod replica_set;
mod replication_controller;
mod resource_quota;
mod runtime_class;
mod service;
mod stateful_set;
mod storage_class;
mod workload;

use podyard_engine::World;
use podyard_model::{Json, Kind, Ref};

use crate::fields::Field;
use crate::print::Sheet;
use crate::print::table::Column;

pub struct Printer {
    /// Those that the API server gives its table.
    pub columns: &'static [Column],
    /// What a field selector may name, beside the name and the namespace.
    pub fields: &'static [Field],
    pub describe: fn(&mut Sheet, Subject),
    /// Whether a description ends with the object's events.
    pub describes_events: bool,
}

/// The object that is being described.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub world: &'a World,
    pub id: &'a Ref,
    /// With its status.
    pub json: &'a Json,
}

pub fn printer(kind: Kind) -> &'static Printer {
    match kind {
        Kind::Namespace => &namespace::PRINTER,
        Kind::ConfigMap => &config_map::PRINTER,
        Kind::KubeSchedulerConfiguration => &plain::PRINTER,
        Kind::Policy => &plain::PRINTER,
        Kind::DeschedulerPolicy => &plain::PRINTER,
        Kind::Scheduler => &plain::PRINTER,
        Kind::KubeDescheduler => &plain::PRINTER,
        Kind::PriorityClass => &priority_class::PRINTER,
        Kind::RuntimeClass => &runtime_class::PRINTER,
        Kind::StorageClass => &storage_class::PRINTER,
        Kind::LimitRange => &limit_range::PRINTER,
        Kind::ResourceQuota => &resource_quota::PRINTER,
        Kind::Veto => &plain::PRINTER,
        Kind::Node => &node::PRINTER,
        Kind::NodeGroup => &node_scaling::NODE_GROUP,
        Kind::MachineSet => &plain::PRINTER,
        Kind::MachineAutoscaler => &node_scaling::MACHINE_AUTOSCALER,
        Kind::ClusterAutoscaler => &plain::PRINTER,
        Kind::InstanceType => &node_scaling::INSTANCE_TYPE,
        Kind::NodePool => &node_scaling::NODE_POOL,
        Kind::HorizontalPodAutoscaler => &horizontal_pod_autoscaler::PRINTER,
        Kind::CSIDriver => &csi_driver::PRINTER,
        Kind::CSINode => &csi_node::PRINTER,
        Kind::PersistentVolume => &persistent_volume::PRINTER,
        Kind::PersistentVolumeClaim => &persistent_volume_claim::PRINTER,
        Kind::Service => &service::PRINTER,
        Kind::PodDisruptionBudget => &pod_disruption_budget::PRINTER,
        Kind::ControllerRevision => &controller_revision::PRINTER,
        Kind::Pod => &pod::PRINTER,
        Kind::ReplicaSet => &replica_set::PRINTER,
        Kind::ReplicationController => &replication_controller::PRINTER,
        Kind::Deployment => &deployment::PRINTER,
        Kind::DeploymentConfig => &deployment_config::PRINTER,
        Kind::StatefulSet => &stateful_set::PRINTER,
        Kind::DaemonSet => &daemon_set::PRINTER,
        Kind::Job => &job::PRINTER,
        Kind::CronJob => &cron_job::PRINTER,
    }
}
