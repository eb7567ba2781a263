//! The kubelets: they admit, start and stop the pods of their nodes, and can fail.

mod admit;
mod conditions;
mod life;
mod mirrors;
mod objection;
mod preemption;
mod pressure;
mod registration;
mod stage;
mod stop;
mod storms;
mod sysctls;

use podyard_model::{Condition, Feature, Millis, Ref, SortedMap, SortedSet};
pub(crate) use preemption::PREEMPTING;
pub use storms::{Rejection, Storm};

use crate::controllers::Task;
use crate::store::{NodeChange, PodChange, Store, Watcher};
use crate::timers::Timer;
use crate::{ApiError, NodeId, PodId};

const SOURCE: &str = "kubelet";
/// The reason of the DisruptionTarget condition of a pod that its kubelet ended.
pub(crate) const TERMINATED: &str = "TerminationByKubelet";
/// `--node-monitor-grace-period`: how long a node may be silent before it counts as lost.
fn grace_period(store: &Store) -> Millis {
    if store.release().has(Feature::LongerNodeGrace) { 50_000 } else { 40_000 }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Kubelets {
    registrations: registration::Registrations,
    stopped_since: SortedMap<NodeId, Millis>,
    /// The nodes whose kubelet has its next eviction planned.
    evicting: SortedSet<NodeId>,
    /// The pressures of silent nodes, whose conditions read Unknown.
    unreported: SortedMap<NodeId, Vec<Condition>>,
    mirrors: mirrors::Mirrors,
    sysctls: sysctls::Allowlist,
    /// By the workload at the top of the pods' owners.
    rejections: SortedMap<Ref, storms::History>,
}

#[derive(Clone, Debug)]
pub(crate) enum KubeletTimer {
    /// A pod's next stage is due.
    Pod(PodId),
    /// A stopped kubelet has been silent for the grace period.
    Heartbeat(NodeId),
    /// The next eviction under node pressure.
    Pressure(NodeId),
    /// A static pod has lost its mirror.
    Mirrors(NodeId),
    /// The next status report, after the node's system labels were changed.
    Labels(NodeId),
}

impl Watcher for Kubelets {
    fn pod_changed(&mut self, change: &PodChange, store: &mut Store) {
        match change {
            PodChange::Created(pod) => {
                self.sysctls.learn_from(pod);
                life::plan_next_stage(store, None, pod);
            }
            PodChange::Updated { old, new } => life::plan_next_stage(store, Some(old), new),
            PodChange::Removed(pod) => self.mirrors.miss(store, pod),
        }
    }

    fn node_changed(&mut self, change: &NodeChange, store: &mut Store) {
        let id = change.id;
        let node = store.cluster().node(id);
        if !node.exists {
            return;
        }
        let Some(old) = &change.old else {
            self.stopped_since.remove(&id);
            self.unreported.remove(&id);
            self.registrations.remember(store, id);
            life::resume_pods(store, id);
            return;
        };
        if old.spec.ready != node.spec.ready {
            life::resume_pods(store, id);
        }
        self.registrations.watch_labels(store, id);
    }
}

impl Kubelets {
    pub fn timer_fires(&mut self, timer: KubeletTimer, store: &mut Store) {
        match timer {
            KubeletTimer::Pod(pod) => self.continue_pod(store, pod),
            KubeletTimer::Heartbeat(node) => self.check_heartbeat(store, node),
            KubeletTimer::Pressure(node) => self.relieve_pressure(store, node),
            KubeletTimer::Mirrors(node) | KubeletTimer::Labels(node)
                if !self.is_up(store, node) => {}
            KubeletTimer::Mirrors(node) => self.mirrors.restore(store, node),
            KubeletTimer::Labels(node) => self.registrations.restore_system_labels(store, node),
        }
    }

    /// Whether a kubelet acts on the node's pods.
    pub fn is_up(&self, store: &Store, id: NodeId) -> bool {
        let node = store.cluster().node(id);
        node.exists && node.spec.ready.is_some() && !self.stopped_since.contains_key(&id)
    }

    /// The node goes silent. Its pods stay as they are until the control plane notices.
    pub fn stop(&mut self, store: &mut Store, node: &str) -> Result<(), ApiError> {
        let id = self.registrations.find(store, node)?;
        self.stopped_since.entry(id).or_insert(store.now());
        store.set_timer(
            store.now() + grace_period(store),
            Timer::Kubelet(KubeletTimer::Heartbeat(id)),
        );
        Ok(())
    }

    /// Starts a kubelet that is down, and leaves one that is up alone.
    pub fn start(&mut self, store: &mut Store, node: &str) -> Result<(), ApiError> {
        let id = self.registrations.find(store, node)?;
        if self.is_up(store, id) && store.cluster().node(id).spec.is_ready() {
            return Ok(());
        }
        self.restart(store, node)
    }

    /// A kubelet that starts registers its node and admits its pods anew, so rules that were
    /// ignored during execution bite.
    pub fn restart(&mut self, store: &mut Store, node: &str) -> Result<(), ApiError> {
        let id = self.registrations.find(store, node)?;
        self.registrations.register(store, id)?;
        self.stopped_since.remove(&id);
        store.event(node_ref(store, id), SOURCE, "Starting", "Starting kubelet.".into());
        self.report_pressures(store, id);
        conditions::READY.post(store, id);
        self.mirrors.restore(store, id);
        store.wake(Task::Mounts(id));
        self.admit_again(store, id);
        life::forget_first_deletions(store, id);
        life::resume_pods(store, id);
        Ok(())
    }

    fn check_heartbeat(&mut self, store: &mut Store, id: NodeId) {
        if self
            .stopped_since
            .get(&id)
            .is_some_and(|since| since + grace_period(store) <= store.now())
        {
            self.lose_sight_of_pressures(store, id);
            conditions::unknown("Ready").post(store, id);
        }
    }
}

fn node_ref(store: &Store, id: NodeId) -> Ref {
    Ref::node(&store.cluster().node(id).spec.name)
}
