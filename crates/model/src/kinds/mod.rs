//! The kinds that Podyard stores: one file for each, and one row in the table below.
//!
//! A kind's file has a `DEFINITION`, and a `parse` that validates an object and gives its view.

use std::sync::Arc;

use crate::pod::Template;
use crate::{Json, Parsed};

pub mod cluster_autoscaler;
pub mod config_map;
pub mod controller_revision;
pub mod cron_job;
pub mod csi_driver;
pub mod csi_node;
pub mod daemon_set;
mod definition;
pub mod deployment;
pub mod deployment_config;
mod descheduler_policy;
pub mod horizontal_pod_autoscaler;
pub mod instance_type;
pub mod job;
pub mod job_policy;
mod kind;
pub mod kube_descheduler;
mod kube_scheduler_configuration;
pub mod limit_range;
pub mod machine_autoscaler;
pub mod machine_set;
pub mod namespace;
pub mod node;
pub mod node_group;
pub mod node_pool;
pub mod persistent_volume;
pub mod persistent_volume_claim;
pub mod pod;
pub mod pod_disruption_budget;
mod policy;
pub mod priority_class;
mod quota_scope;
pub mod replica_set;
mod replication_controller;
pub mod resource_quota;
pub mod rollout;
pub mod runtime_class;
pub mod scheduler;
pub mod service;
pub mod stateful_set;
pub mod storage_class;
pub mod veto;
pub mod workload;

use definition::Definition;
use workload::Workload;

/// Makes `Kind` and `View` from rows of `Kind: file -> view`.
macro_rules! kinds {
    (
        objects { $($object:ident: $object_file:ident -> $object_view:ty,)* }
        workloads { $($workload:ident: $workload_file:ident -> $workload_view:ty,)* }
    ) => {
        kinds! {
            $($object: $object_file -> $object_view,)*
            $($workload: $workload_file -> $workload_view,)*
        }

        impl View {
            /// What the kinds with a pod template have in common.
            pub fn workload(&self) -> Option<&Workload> {
                match self {
                    $(View::$object(_) => None,)*
                    $(View::$workload(view) => Some(&view.workload),)*
                }
            }
        }
    };
    ($($kind:ident: $file:ident -> $view:ty,)*) => {
        /// In the order that a file's objects are created: what is referred to comes first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Kind { $($kind),* }

        impl Kind {
            pub const ALL: &[Kind] = &[$(Kind::$kind),*];

            pub fn name(self) -> &'static str {
                match self { $(Kind::$kind => stringify!($kind)),* }
            }

            pub(crate) fn definition(self) -> &'static Definition {
                match self { $(Kind::$kind => &$file::DEFINITION),* }
            }
        }

        /// What logic reads of an object. The JSON is for storing and printing.
        #[derive(Clone, Debug)]
        pub enum View { $($kind($view)),* }

        impl View {
            /// Validates an object that has been through [`crate::normalize`].
            pub fn parse(kind: Kind, json: &Json) -> Parsed<View> {
                match kind { $(Kind::$kind => $file::parse(json).map(View::$kind)),* }
            }

            $(
                #[doc = concat!("The view, if it is of a ", stringify!($kind), ".")]
                pub fn $file(&self) -> Option<&$view> {
                    if let View::$kind(view) = self { Some(view) } else { None }
                }
            )*
        }
    };
}

kinds! {
    objects {
        Namespace: namespace -> namespace::Namespace,
        ConfigMap: config_map -> (),
        KubeSchedulerConfiguration: kube_scheduler_configuration -> (),
        Policy: policy -> (),
        DeschedulerPolicy: descheduler_policy -> (),
        Scheduler: scheduler -> scheduler::Scheduler,
        KubeDescheduler: kube_descheduler -> (),
        PriorityClass: priority_class -> priority_class::PriorityClass,
        RuntimeClass: runtime_class -> runtime_class::RuntimeClass,
        CSIDriver: csi_driver -> csi_driver::DriverSpec,
        StorageClass: storage_class -> storage_class::StorageClass,
        LimitRange: limit_range -> limit_range::LimitRange,
        ResourceQuota: resource_quota -> resource_quota::ResourceQuota,
        Veto: veto -> veto::Veto,
        Node: node -> Arc<node::NodeSpec>,
        NodeGroup: node_group -> node_group::NodeGroup,
        MachineSet: machine_set -> machine_set::MachineSet,
        MachineAutoscaler: machine_autoscaler -> machine_autoscaler::MachineAutoscaler,
        ClusterAutoscaler: cluster_autoscaler -> cluster_autoscaler::ClusterAutoscaler,
        InstanceType: instance_type -> Arc<instance_type::InstanceType>,
        NodePool: node_pool -> Arc<node_pool::NodePool>,
        CSINode: csi_node -> csi_node::CsiNode,
        PersistentVolume: persistent_volume -> persistent_volume::VolumeSpec,
        PersistentVolumeClaim: persistent_volume_claim -> persistent_volume_claim::ClaimSpec,
        Service: service -> service::Service,
        PodDisruptionBudget: pod_disruption_budget -> pod_disruption_budget::Budget,
        HorizontalPodAutoscaler: horizontal_pod_autoscaler -> horizontal_pod_autoscaler::PodAutoscaler,
        ControllerRevision: controller_revision -> controller_revision::ControllerRevision,
        Pod: pod -> Arc<Template>,
    }
    workloads {
        ReplicaSet: replica_set -> replica_set::ReplicaSet,
        ReplicationController: replication_controller -> replica_set::ReplicaSet,
        Deployment: deployment -> deployment::Deployment,
        DeploymentConfig: deployment_config -> deployment_config::DeploymentConfig,
        StatefulSet: stateful_set -> stateful_set::StatefulSet,
        DaemonSet: daemon_set -> daemon_set::DaemonSet,
        Job: job -> job::Job,
        CronJob: cron_job -> cron_job::CronJob,
    }
}
