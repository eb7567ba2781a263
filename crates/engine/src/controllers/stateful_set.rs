//! The StatefulSet controller: one pod for each ordinal, with claims of its own.

use std::ops::Range;

use podyard_model::{Json, Kind, Name, Ref, SortedMap, SortedSet, Workload, obj};

use super::pod_control::Instance;
use super::revisions::{History, REVISION_LABEL, template_in};
use super::{Wrote, source};
use crate::{Deletion, Object, Phase, Pod, PodId, World};

/// The state of every ordinal, kept up to date as pods change.
#[derive(Clone, Debug, Default)]
pub(super) struct Roster {
    wanted: Range<i64>,
    pods: SortedMap<i64, PodId>,
    /// Wanted, with no pod or one that has ended.
    vacant: SortedSet<i64>,
    /// Wanted or occupied, with no pod that is available and staying.
    unavailable: SortedSet<i64>,
    outdated: SortedSet<i64>,
    /// Not wanted, with a pod that is not terminating yet.
    surplus: SortedSet<i64>,
    /// With a pod that was pending at the last review, and may have lost a claim.
    pending: Vec<i64>,
}

pub(super) fn ordinal(owner: &Object, pod: &Pod) -> Option<i64> {
    let digits = pod.key.name.strip_prefix(owner.name())?.strip_prefix('-')?;
    digits.parse::<u32>().ok().map(i64::from).filter(|ordinal| ordinal.to_string() == digits)
}

impl Roster {
    pub fn note(&mut self, owner: &Object, pod: &Pod, exists: bool, history: &History) {
        let Some(ordinal) = ordinal(owner, pod) else { return };
        let (is_wanted, stays) = (self.wanted.contains(&ordinal), exists && !pod.is_terminating());
        if exists {
            self.pods.insert(ordinal, pod.id)
        } else {
            self.pods.remove(&ordinal)
        };
        self.vacant.keep_if(ordinal, is_wanted && (!exists || pod.has_ended()));
        self.unavailable.keep_if(ordinal, (is_wanted || exists) && !(stays && pod.is_available));
        self.outdated.keep_if(ordinal, is_wanted && stays && !history.is_updated(pod));
        self.surplus.keep_if(ordinal, !is_wanted && stays);
    }

    /// The lowest ordinal that an update reaches.
    fn partition(&self, owner: &Object) -> i64 {
        let held = owner.json.at("spec.updateStrategy.rollingUpdate.partition").int();
        self.wanted.start.saturating_add(held.unwrap_or(0))
    }

    /// Whether the update has gone as far as its partition lets it.
    pub fn is_rolled_out(&self, owner: &Object) -> bool {
        let from = self.partition(owner);
        self.outdated.range(from..).chain(self.unavailable.range(from..)).next().is_none()
    }

    fn next(&self, is_ordered: bool, updated_from: Option<i64>) -> Option<i64> {
        let first_unavailable = self.unavailable.range(self.wanted.clone()).next();
        if is_ordered {
            if let Some(first) = first_unavailable {
                return self.vacant.get(first).copied();
            }
            let mut unwanted = self
                .pods
                .range(self.wanted.end..)
                .rev()
                .chain(self.pods.range(..self.wanted.start).rev());
            if let Some((last, _)) = unwanted.next() {
                let may_go =
                    !self.unavailable.contains(last) || self.unavailable.first() == Some(last);
                return self.surplus.get(last).copied().filter(|_| may_go);
            }
        } else if let Some(next) = self.vacant.first().or(self.surplus.last()) {
            return Some(*next);
        }
        let last = *self.outdated.range(updated_from?..).next_back()?;
        self.unavailable.range(last + 1..self.wanted.end).next().is_none().then_some(last)
    }
}

impl World {
    pub(super) fn sync_stateful_set(
        &mut self,
        owner: &Object,
        workload: &Workload,
        is_review: bool,
    ) -> Wrote {
        if is_review {
            self.review_roster(owner, workload);
        }
        if self.mend_claims(owner) {
            return true;
        }
        let memory = self.controllers.memory(&owner.id);
        let roster = &memory.roster;
        if workload.is_rolling
            && roster.outdated.is_empty()
            && roster.unavailable.is_empty()
            && roster.surplus.is_empty()
        {
            memory.history.current = memory.history.latest.clone();
        }
        let partition = roster.partition(owner);
        let is_ordered = owner.json.at("spec.podManagementPolicy").text() != "Parallel";
        let Some(ordinal) = roster.next(is_ordered, workload.is_rolling.then_some(partition))
        else {
            return false;
        };
        let Some(pod) = roster.pods.get(&ordinal).copied() else {
            let revision =
                if ordinal < partition { &memory.history.current } else { &memory.history.latest }
                    .clone();
            return self.create_member(owner, ordinal, revision);
        };
        if roster.surplus.contains(&ordinal)
            && owner.json.at("spec.persistentVolumeClaimRetentionPolicy.whenScaled").text()
                == "Delete"
        {
            for (_, claim) in claims_of(owner, ordinal) {
                _ = self.delete(&claim, Deletion::default());
            }
        }
        self.delete_pod_of(owner, pod)
    }

    fn review_roster(&mut self, owner: &Object, workload: &Workload) {
        self.record_revision(owner);
        let start = owner.json.at("spec.ordinals.start").int().unwrap_or(0).min(i32::MAX.into());
        let wanted = start..start + workload.replicas;
        self.work += workload.replicas as u64;
        let all: SortedSet<i64> = wanted.clone().collect();
        let memory = self.controllers.memory(&owner.id);
        memory.roster =
            Roster { wanted, vacant: all.clone(), unavailable: all, ..Roster::default() };
        for pod in self.cluster.resolve(self.cluster.family(&owner.id).all()) {
            memory.roster.note(owner, pod, true, &memory.history);
            let is_pending = |ordinal: &i64| {
                pod.phase == Phase::Pending
                    && pod.is_active()
                    && memory.roster.wanted.contains(ordinal)
            };
            let pending = ordinal(owner, pod).filter(is_pending);
            memory.roster.pending.extend(pending);
        }
    }

    fn mend_claims(&mut self, owner: &Object) -> Wrote {
        while let Some(ordinal) = self.controllers.memory(&owner.id).roster.pending.last().copied()
        {
            if let Some((model, claim)) =
                claims_of(owner, ordinal).find(|(_, claim)| !self.exists(claim))
            {
                return self.create_member_claim(
                    owner,
                    model,
                    &claim,
                    &format!("{}-{ordinal}", owner.name()),
                );
            }
            self.controllers.memory(&owner.id).roster.pending.pop();
        }
        false
    }

    fn create_member(&mut self, owner: &Object, ordinal: i64, revision: Name) -> Wrote {
        let name = Name::from(format!("{}-{ordinal}", owner.name()));
        let stored =
            self.cluster.find(Kind::ControllerRevision, &owner.id.key.namespace, &revision);
        let mut template = stored.map_or_else(
            || owner.json.at("spec.template").clone(),
            |revision| template_in(revision),
        );
        let identity = obj! {REVISION_LABEL => revision, "statefulset.kubernetes.io/pod-name" => &name, "apps.kubernetes.io/pod-index" => ordinal.to_string()};
        template.at_mut("metadata.labels").extend(&identity);
        template.set("spec.hostname", &name);
        template.set("spec.subdomain", owner.json.at("spec.serviceName").some_name());
        let mut volumes = Vec::new();
        for (model, claim) in claims_of(owner, ordinal) {
            if !self.exists(&claim) && !self.create_member_claim(owner, model, &claim, &name) {
                return false;
            }
            volumes.push(obj! {"name" => model.at("metadata.name"), "persistentVolumeClaim" => obj! {"claimName" => claim.key.name}});
        }
        if !volumes.is_empty() {
            let own = template
                .at("spec.volumes")
                .items()
                .iter()
                .filter(|own| volumes.iter().all(|claimed| claimed["name"] != own["name"]));
            let volumes = [volumes.clone(), own.cloned().collect()].concat();
            template.set("spec.volumes", volumes);
        }
        // Each member passes admission on its own, which costs more than a replica does.
        self.work += 200;
        self.create_pod_for(owner, &template, Instance { name: Some(name), ..Instance::default() })
    }

    fn create_member_claim(
        &mut self,
        owner: &Object,
        model: &Json,
        claim: &Ref,
        pod: &str,
    ) -> bool {
        let mut labels = model.at("metadata.labels").clone();
        labels.extend(owner.json.at("spec.selector.matchLabels"));
        let goes_with_owner =
            owner.json.at("spec.persistentVolumeClaimRetentionPolicy.whenDeleted").text()
                == "Delete";
        let metadata = obj! {
            "name" => &claim.key.name, "labels" => labels, "annotations" => model.at("metadata.annotations"),
            "ownerReferences" => goes_with_owner.then(|| owner.as_owner()),
        };
        let created = self
            .create_child(
                owner,
                claim.kind,
                obj! {"metadata" => metadata, "spec" => &model["spec"]},
            )
            .is_some();
        if created {
            let message = format!(
                "create Claim {} Pod {pod} in StatefulSet {} success",
                claim.key.name,
                owner.name()
            );
            self.event(owner.id.clone(), source(owner.id.kind), "SuccessfulCreate", message);
        }
        created
    }
}

/// Each claim template with the claim that it gives one ordinal.
fn claims_of(owner: &Object, ordinal: i64) -> impl Iterator<Item = (&Json, Ref)> {
    owner.json.at("spec.volumeClaimTemplates").items().iter().map(move |model| {
        let name = format!("{}-{}-{ordinal}", model.at("metadata.name").text(), owner.name());
        (model, Ref::new(Kind::PersistentVolumeClaim, &owner.id.key.namespace, &name))
    })
}
