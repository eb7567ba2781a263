//! Controllers take over the orphans that their selectors match, and release what no longer matches.

use podyard_model::{Json, Kind, Ref, Workload};

use super::Wrote;
use crate::cluster::has_controller;
use crate::{Object, PodId, World};

impl World {
    /// An orphan has appeared in the namespace.
    pub(super) fn offer_orphans(&mut self, namespace: &str) -> Wrote {
        for kind in Kind::ALL.iter().filter(|kind| kind.is_workload() && **kind != Kind::CronJob) {
            for owner in self.cluster.objects_in(*kind, namespace) {
                self.controllers.review(&owner.id);
            }
        }
        false
    }

    pub(super) fn claim_dependents(&mut self, owner: &Object, workload: &Workload) {
        match owner.id.kind {
            Kind::Deployment => self.claim_sets(owner, workload, Kind::ReplicaSet),
            Kind::DeploymentConfig => self.claim_sets(owner, workload, Kind::ReplicationController),
            Kind::CronJob => {}
            Kind::DaemonSet | Kind::StatefulSet => {
                if self
                    .cluster
                    .children(&owner.id)
                    .all(|child| child.id.kind != Kind::ControllerRevision)
                {
                    self.claim_revisions(owner, workload);
                }
                self.claim_pods(owner, workload);
            }
            _ => self.claim_pods(owner, workload),
        }
    }

    fn claim_pods(&mut self, owner: &Object, workload: &Workload) {
        let (cluster, id) = (&self.cluster, &owner.id);
        let family = cluster.family(id);
        self.work += family.size() as u64;
        let strays =
            cluster.resolve(&family.active).filter(|pod| !workload.selector.matches(pod.labels()));
        let strays: Vec<PodId> = strays.map(|pod| pod.id).collect();
        let matching = cluster
            .pods_matching(&id.key.namespace, &workload.selector)
            .inspect(|_| self.work += 1);
        // An ended pod may hold the name or the node that these two need, so they take it to delete it.
        let takes_ended = matches!(id.kind, Kind::DaemonSet | Kind::StatefulSet);
        let orphans = matching.filter(|pod| {
            !pod.has_controller() && !pod.is_terminating() && (takes_ended || !pod.has_ended())
        });
        let orphans = orphans.filter(|pod| {
            id.kind != Kind::StatefulSet || super::stateful_set::ordinal(owner, pod).is_some()
        });
        let orphans: Vec<PodId> = orphans.map(|pod| pod.id).collect();
        strays.into_iter().for_each(|pod| self.set_owner(pod, None));
        orphans.into_iter().for_each(|pod| self.set_owner(pod, Some(owner)));
    }

    /// With its revisions, an owner that is made again knows that its adopted pods are up to date.
    fn claim_revisions(&mut self, owner: &Object, workload: &Workload) {
        let revisions = self.cluster.objects_in(Kind::ControllerRevision, &owner.id.key.namespace);
        let orphans = revisions.inspect(|_| self.work += 1).filter(|revision| {
            !has_controller(&revision.json["metadata"])
                && workload.selector.matches(&revision.labels)
        });
        for revision in orphans.map(|revision| revision.id.clone()).collect::<Vec<_>>() {
            self.edit(&revision, |json| json.set("metadata.ownerReferences", owner.as_owner()));
        }
    }

    fn claim_sets(&mut self, owner: &Object, workload: &Workload, kind: Kind) {
        let namespace = &owner.id.key.namespace;
        let from = self.controllers.orphan_sets.range(Ref::new(kind, namespace, "")..);
        let orphans = from.take_while(|id| id.kind == kind && id.key.namespace == *namespace);
        let belongs = |set: &Object| match kind {
            Kind::ReplicaSet => workload.selector.matches(&set.labels),
            _ => set
                .labels
                .get(super::replica_sets::CONFIG_NAME)
                .is_some_and(|name| name == owner.name()),
        };
        let orphans = orphans
            .inspect(|_| self.work += 1)
            .filter(|id| self.cluster.object(id).is_some_and(|set| belongs(set)));
        for set in orphans.cloned().collect::<Vec<_>>() {
            self.edit(&set, |json| json.set("metadata.ownerReferences", owner.as_owner()));
        }
    }

    pub(crate) fn set_owner(&mut self, id: PodId, owner: Option<&Object>) {
        self.update_pod(id, |pod| {
            let others = pod
                .owner_references()
                .iter()
                .filter(|reference| !reference["controller"].is_true())
                .cloned();
            let references: Vec<Json> =
                others.chain(owner.map(|owner| owner.as_owner().items()[0].clone())).collect();
            pod.metadata.set("ownerReferences", (!references.is_empty()).then_some(references));
            pod.owner = owner.map(|owner| owner.id.clone());
        });
    }
}
