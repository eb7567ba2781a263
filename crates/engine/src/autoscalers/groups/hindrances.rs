//! The rules by which a pod keeps its node. The first that speaks decides.

use podyard_model::autoscaling::{SAFE_TO_EVICT, SAFE_VOLUMES, Settings};
use podyard_model::clock::{SECOND, seconds};
use podyard_model::{Json, Kind, Millis, Name, Ref, SortedMap};

use crate::autoscalers::{Hindrance, passes_for_daemon};
use crate::{Cluster, Object, Pod};

const KNOWN_OWNERS: [Kind; 4] =
    [Kind::ReplicaSet, Kind::ReplicationController, Kind::StatefulSet, Kind::Job];
/// A pod that has been terminating for this long beyond twice its grace period counts as gone.
const LONG_TERMINATING: Millis = 30 * SECOND;

/// Judges the pods of one node after another, and counts what they take from their budgets.
pub(super) struct Judge<'a> {
    settings: &'a Settings,
    cluster: &'a Cluster,
    now: Millis,
    disruptions_left: SortedMap<Ref, i64>,
}

/// Whether the pod would not move to another node.
pub(super) fn goes_with_node(pod: &Pod) -> bool {
    passes_for_daemon(pod) || pod.is_mirror()
}

/// Whether the pod is left to end with its node.
pub(super) fn is_left_behind(pod: &Pod, now: Millis) -> bool {
    let overdue =
        |deadline: Millis| deadline + seconds(pod.spec().grace_seconds) + LONG_TERMINATING < now;
    goes_with_node(pod) || pod.deleted.is_some_and(|deleted| overdue(deleted.deadline()))
}

impl<'a> Judge<'a> {
    pub fn new(settings: &'a Settings, cluster: &'a Cluster, now: Millis) -> Judge<'a> {
        Judge { settings, cluster, now, disruptions_left: SortedMap::new() }
    }

    /// For a pod that would have to move.
    pub fn hindrance(&mut self, pod: &Pod) -> Option<Hindrance> {
        if let Some(hindrance) = self.replica_hindrance(pod) {
            return Some(hindrance);
        }
        let safety = pod.annotation(SAFE_TO_EVICT).text();
        match safety {
            "true" => return None,
            "on-completion" => return Some(Hindrance::OnCompletion),
            _ => {}
        }
        if let Some(hindrance) = self.owner_hindrance(pod) {
            return Some(hindrance);
        }
        let is_unguarded_system_pod =
            pod.key.namespace == "kube-system" && self.cluster.budgets_of(pod).next().is_none();
        if self.settings.skips_system_pods && is_unguarded_system_pod {
            let until = pod.created + self.settings.system_pod_timeout;
            return (self.now <= until).then_some(Hindrance::System { until });
        }
        if safety == "false" {
            return Some(Hindrance::NotSafeToEvict);
        }
        if self.settings.skips_local_storage
            && let Some(volume) = local_volume(pod)
        {
            return Some(Hindrance::LocalStorage { volume });
        }
        let cluster = self.cluster;
        let mut budgets = cluster.budgets_of(pod).map(|(budget, _)| budget);
        let spent = budgets.find(|budget| *self.left_of(budget) < 1)?;
        Some(Hindrance::Budget(spent.id.key.name.clone()))
    }

    /// An owner that the file lacks is taken to be in the cluster.
    fn replica_hindrance(&self, pod: &Pod) -> Option<Hindrance> {
        if !self.settings.skips_custom_controllers {
            return None;
        }
        if pod.has_lost_its_owner() {
            return Some(Hindrance::OwnerGone);
        }
        let owner = self.cluster.object(pod.owner.as_ref()?).filter(|it| it.is_replica_set())?;
        let least = self.settings.min_replica_count;
        (owner.replicas() < least).then_some(Hindrance::FewReplicas { least })
    }

    fn owner_hindrance(&self, pod: &Pod) -> Option<Hindrance> {
        let is_known = pod.owner.as_ref().is_some_and(|owner| KNOWN_OWNERS.contains(&owner.kind));
        if !pod.has_controller() {
            Some(Hindrance::Unowned)
        } else if self.settings.skips_custom_controllers && !is_known {
            Some(Hindrance::CustomOwner)
        } else {
            None
        }
    }

    /// The pod is to go with an unneeded node.
    pub fn count(&mut self, pod: &Pod) {
        for (budget, _) in self.cluster.budgets_of(pod) {
            *self.left_of(budget) -= 1;
        }
    }

    fn left_of(&mut self, budget: &Object) -> &mut i64 {
        let entry = self.disruptions_left.entry(budget.id.clone());
        entry.or_insert_with(|| self.cluster.budget_status(budget).allowed)
    }
}

fn local_volume(pod: &Pod) -> Option<Name> {
    let safe: Vec<&str> = pod.annotation(SAFE_VOLUMES).text().split(',').collect();
    let is_on_disk = |volume: &Json| {
        volume.has("hostPath")
            || (volume.has("emptyDir") && volume.at("emptyDir.medium").text() != "Memory")
    };
    let volumes = pod.spec().json["volumes"].items().iter().filter(|volume| is_on_disk(volume));
    volumes.map(|volume| volume["name"].name()).find(|name| !safe.contains(&name.as_str()))
}
