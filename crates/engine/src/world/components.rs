//! The components, and the order in which they hear of a change.

use super::Setup;
use crate::autoscalers::Autoscalers;
use crate::controllers::{
    AttachDetach, Availability, Garbage, NodeLifecycle, TaintEviction, Volumes, Workloads,
};
use crate::descheduler::Descheduler;
use crate::kubelet::Kubelets;
use crate::scheduler::Scheduler;
use crate::store::{Change, Store, Watcher};

#[derive(Clone, Debug, Default)]
pub(super) struct Components {
    pub scheduler: Scheduler,
    pub kubelets: Kubelets,
    pub taint_eviction: TaintEviction,
    pub volumes: Volumes,
    pub attach_detach: AttachDetach,
    pub garbage: Garbage,
    pub availability: Availability,
    pub workloads: Workloads,
    pub node_lifecycle: NodeLifecycle,
    pub descheduler: Descheduler,
    pub autoscalers: Autoscalers,
}

impl Components {
    pub const WATCHERS: usize = 11;

    pub fn new(setup: &Setup) -> Components {
        Components {
            scheduler: Scheduler::new(setup.seed),
            descheduler: Descheduler::new(setup.descheduler_interval),
            ..Components::default()
        }
    }

    /// This order is behaviour. Watchers set timers and wake controllers, and those that are due
    /// at one moment take their turns in the order that they were asked for.
    #[deny(unused_variables)]
    fn watchers(&mut self) -> [&mut dyn Watcher; Components::WATCHERS] {
        let Components {
            scheduler,
            kubelets,
            taint_eviction,
            volumes,
            attach_detach,
            garbage,
            availability,
            workloads,
            node_lifecycle,
            descheduler,
            autoscalers,
        } = self;
        [
            scheduler,
            kubelets,
            taint_eviction,
            volumes,
            attach_detach,
            garbage,
            availability,
            workloads,
            node_lifecycle,
            descheduler,
            autoscalers,
        ]
    }

    /// Tells the watcher at one place in the order.
    pub fn tell(&mut self, place: usize, change: &Change, store: &mut Store) {
        let watcher = &mut self.watchers()[place];
        match change {
            Change::Pod(change) => watcher.pod_changed(change, store),
            Change::Node(change) => watcher.node_changed(change, store),
            Change::Object(change) => watcher.object_changed(change, store),
        }
    }
}
