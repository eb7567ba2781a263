//! All that a client can ask of a world. The store or a component answers.

use podyard_model::{Features, Json, Key, Kind, Millis, Ref, Release, SortedMap};

use crate::descheduler::{Descheduler, Protection, Round, Strategy, Verdict};
use crate::scheduler::{Config, Decision, Profile};
use crate::{
    Cluster, DaemonCounts, DaemonNode, EvictionRefusal, HinderedDrain, Logs, NodeId, Pod, PodId,
    Refusal, RefusedClaim, Revision, Rollout, Storm, Uptime, VolumeWait, World, controllers,
    render,
};

/// Time and settings.
impl World {
    pub fn now(&self) -> Millis {
        self.store.now()
    }

    /// A moment of the simulation in milliseconds since 1970.
    pub fn unix_time(&self, moment: Millis) -> Millis {
        self.store.clock().unix_time(moment)
    }

    pub fn timestamp(&self, moment: Millis) -> String {
        self.store.clock().timestamp(moment)
    }

    /// The moment of the simulation that a timestamp field names.
    pub fn moment(&self, timestamp: &Json) -> Option<Millis> {
        self.store.clock().moment(timestamp)
    }

    /// The work done so far, in the units of `advance`'s budget.
    pub fn work(&self) -> u64 {
        self.store.work()
    }

    pub fn release(&self) -> Release {
        self.store.release()
    }

    pub fn quirks(&self) -> Features {
        self.release().quirks()
    }

    pub fn logs(&self) -> &Logs {
        &self.logs
    }

    /// The workloads that have been touched, and the pods that have none.
    pub fn uptimes(&self) -> &SortedMap<Ref, Uptime> {
        self.store.uptimes()
    }
}

/// Objects.
impl World {
    pub fn cluster(&self) -> &Cluster {
        self.store.cluster()
    }

    /// Whether a client has changed or stopped a node since loading.
    pub fn has_edited_nodes(&self) -> bool {
        self.has_edited_nodes
    }

    pub fn exists(&self, id: &Ref) -> bool {
        self.cluster().has(id)
    }

    /// The objects of a kind, in one namespace or in all, by namespace and name.
    pub fn list(&self, kind: Kind, namespace: Option<&str>) -> Vec<Ref> {
        self.cluster().list(kind, namespace)
    }

    /// An object as `kubectl get -o json` gives it.
    pub fn get(&self, id: &Ref) -> Option<Json> {
        if id.kind == Kind::Pod {
            return Some(self.render_pod(self.cluster().pod_named(&id.key)?));
        }
        let object = self.cluster().object(id)?;
        let mut json = render::object(object, &self.components.workloads, &self.store);
        if id.kind == Kind::HorizontalPodAutoscaler {
            json.set("status", self.components.autoscalers.pods.status(object, &self.store));
        } else if matches!(id.kind, Kind::NodeGroup | Kind::NodePool) {
            let fleet = self.fleets().into_iter().find(|fleet| fleet.id == *id);
            json.set("status.nodes", fleet.map(|fleet| fleet.size()));
        }
        Some(json)
    }

    pub fn pod_rows(&self) -> render::PodRows<'_> {
        render::PodRows::new(&self.store)
    }

    pub fn render_pod(&self, pod: &Pod) -> Json {
        render::pod(pod, &self.store)
    }

    /// What would stand in the way of evicting a pod now.
    pub fn eviction_refusal(&self, pod: &Pod) -> Option<EvictionRefusal> {
        self.store.eviction_refusal(pod)
    }

    /// The pods that a drain was refused, and that are still on their cordoned nodes.
    pub fn pods_blocking_drains(&self) -> impl Iterator<Item = &Pod> {
        self.store.pods_blocking_drains()
    }

    /// The pods over which a drain gave up by itself, and that are still on their cordoned nodes.
    pub fn hindered_drains(&self) -> Vec<(&Pod, HinderedDrain)> {
        self.store.hindered_drains()
    }

    /// The claim of this name, if admission refused the latest attempt to create it.
    pub fn refused_claim(&self, key: &Key) -> Option<&RefusedClaim> {
        self.store.refused_claim(key)
    }

    pub fn drain_refused_at(&self, pod: PodId) -> Option<Millis> {
        self.store.drain_refused_at(pod)
    }
}

/// The scheduler and the kubelets.
impl World {
    pub fn scheduler_config(&self) -> &Config {
        self.components.scheduler.config()
    }

    /// The profile of this name, in whichever scheduler that runs.
    pub fn scheduler_profile(&self, name: &str) -> Option<&Profile> {
        self.components.scheduler.profile(name)
    }

    /// The workload or pod that runs the second scheduler with this profile, or that last did.
    pub fn second_scheduler(&self, profile: &str) -> Option<&Ref> {
        self.components.scheduler.second_with(profile)
    }

    /// When a parked pod is tried again, if no change wakes it sooner.
    pub fn parked_until(&self, pod: PodId) -> Option<Millis> {
        self.components.scheduler.parked_until(pod)
    }

    /// What the scheduler would decide now for a pod that has no node, with every failing rule on
    /// every node. `None` if no profile has the pod's `schedulerName`.
    pub fn explain(&self, pod: &Pod) -> Option<Decision> {
        self.components.scheduler.explain(self.cluster(), pod, self.now(), self.store.chance())
    }

    /// The pods that a dump has as unschedulable, and for which there was room at once.
    pub fn pods_placed_against_the_record(&self) -> impl Iterator<Item = &Pod> {
        let doubted = self.components.scheduler.doubted.iter();
        doubted.filter_map(|id| self.cluster().pod(*id)).map(|pod| &**pod)
    }

    /// Whether a kubelet acts on the node's pods.
    pub fn kubelet_is_up(&self, id: NodeId) -> bool {
        self.components.kubelets.is_up(&self.store, id)
    }

    /// The pods that have a node and cannot start for want of a volume, oldest first.
    pub fn pods_awaiting_volumes(&self) -> impl Iterator<Item = &Pod> {
        self.cluster().resolve(self.components.attach_detach.waiting_pods()).map(|pod| &**pod)
    }

    pub fn volume_wait(&self, pod: &Pod) -> Option<VolumeWait> {
        self.components.attach_detach.wait_of(self.cluster(), pod)
    }

    /// Every workload that ever had a pod rejected, raging or not.
    pub fn storms(&self) -> Vec<Storm> {
        self.components.kubelets.storms(&self.store)
    }
}

/// The controllers.
impl World {
    /// The controllers whose last attempt to create something was refused.
    pub fn refusals(&self) -> impl Iterator<Item = &Refusal> {
        self.components.workloads.refusals()
    }

    /// `None` for anything but a Deployment, DeploymentConfig, DaemonSet or StatefulSet.
    pub fn rollout(&self, id: &Ref) -> Option<Rollout> {
        self.components.workloads.rollout(id, &self.store, &self.queues)
    }

    /// Oldest first.
    pub fn revisions(&self, owner: &Ref) -> Vec<Revision> {
        self.cluster().revisions(owner)
    }

    pub fn latest_revision(&self, owner: &Ref) -> i64 {
        self.cluster().latest_revision(owner)
    }

    /// Every node as a DaemonSet's controller sees it.
    pub fn daemon_nodes(&self, id: &Ref) -> Vec<DaemonNode> {
        controllers::daemon_nodes(id, &self.store)
    }

    pub fn daemon_counts(&self, id: &Ref) -> DaemonCounts {
        self.components.workloads.daemon_counts(id, &self.store)
    }

    /// Since when a node has not been Ready.
    pub fn node_failed_at(&self, node: NodeId) -> Option<Millis> {
        self.components.node_lifecycle.failed_since(node)
    }

    /// Whether so many nodes have failed that the node controller empties none in this one's zone.
    pub fn evictions_are_halted(&self, node: NodeId) -> bool {
        self.components.node_lifecycle.has_halted(&self.cluster().node(node).spec.zone())
    }

    /// When a NoExecute taint will evict the pod.
    pub fn toleration_deadline(&self, pod: PodId) -> Option<Millis> {
        self.components.taint_eviction.deadline(pod)
    }
}

/// The descheduler.
impl World {
    pub fn descheduler(&self) -> &Descheduler {
        &self.components.descheduler
    }

    /// The pods that were evicted although they were protected, oldest first.
    pub fn protected_evictions(&self) -> impl Iterator<Item = (Millis, Strategy, &Verdict)> {
        self.descheduler().protected_evictions()
    }

    /// The log of the rounds since the descheduler last started, in upstream's style at `-v 2`.
    pub fn descheduler_log(&self) -> Vec<String> {
        let started = self.descheduler().started();
        let rounds = self.logs.rounds.iter().filter(|round| round.at >= started);
        rounds.flat_map(|round| self.round_log(round)).collect()
    }

    pub fn round_log(&self, round: &Round) -> Vec<String> {
        round.log_lines(self.store.clock())
    }

    /// What protects the pod from the descheduler now, in any profile.
    pub fn protections(&self, pod: &Pod) -> Vec<Protection> {
        self.components.descheduler.protections(pod, &self.store)
    }
}
