//! The StatefulSet controller: one pod for each ordinal, with claims of its own.

mod claims;
mod restore;
mod roster;

use claims::{claim_id, create_claim, follow_retention, prepare_claims, release_claims};
use podyard_model::kinds::rollout::UpdateStrategy;
use podyard_model::kinds::stateful_set::StatefulSet;
use podyard_model::{Json, Kind, Name, SortedSet, obj};
pub(super) use restore::restore_claims;
use roster::Roster;

use super::Wrote;
use super::workloads::{
    Adoption, Controller, History, Instance, MemberChange, REVISION_LABEL, StatusContext,
    SyncContext, Tally, Update,
};
use crate::render::unless_zero;
use crate::{Object, Phase, Pod};

/// Each member passes admission on its own, which costs more than a replica does.
const MEMBER_WORK: usize = 200;

#[derive(Clone, Debug)]
pub(super) struct StatefulSetController {
    history: History,
    roster: Roster,
    /// The ordinals with a pod that was pending at the last review, and may have lost a claim.
    pending: Vec<i64>,
    /// The ordinals whose claims have yet to follow the retention policy as it is now.
    unchecked: SortedSet<i64>,
}

impl Controller for StatefulSetController {
    /// An ended pod may hold a name, so it is taken too, to be deleted.
    fn adopt(&self, adoption: &mut Adoption) {
        let owner = adoption.owner;
        adoption.claim_revisions();
        adoption.claim_pods(|pod| ordinal_of(pod, owner).is_some());
    }

    fn review(&mut self, cx: &mut SyncContext) {
        let owner = cx.object;
        let Some(set) = owner.view.stateful_set() else { return };
        self.history.record(owner, set.history_limit, cx.store);
        cx.store.charge(set.workload.replicas as usize);
        self.roster = Roster::new(set);
        self.pending.clear();
        self.unchecked = SortedSet::new();
        for pod in cx.cluster().pods_of(&owner.id) {
            let Some(ordinal) = ordinal_of(pod, owner) else { continue };
            self.roster.note_pod(ordinal, pod, &self.history);
            if !set.claim_templates.is_empty() {
                self.unchecked.insert(ordinal);
            }
            if pod.phase == Phase::Pending && pod.is_active() && self.roster.is_wanted(ordinal) {
                self.pending.push(ordinal);
            }
        }
    }

    fn sync(&mut self, cx: &mut SyncContext) -> Wrote {
        let Some(set) = cx.object.view.stateful_set() else { return false };
        if self.mend_claims(set, cx) {
            return true;
        }
        while let Some(ordinal) = self.unchecked.first().copied()
            && self.roster.is_reached(ordinal, set)
        {
            self.unchecked.remove(&ordinal);
            follow_retention(set, ordinal, cx);
        }
        if set.strategy == UpdateStrategy::RollingUpdate && self.roster.is_settled() {
            self.history.current = self.history.latest.clone();
        }
        let Some(ordinal) = self.roster.next(set) else { return false };
        let Some(pod) = self.roster.pod(ordinal) else {
            let is_held_back = self.roster.is_held_back(ordinal, set);
            let revision = if is_held_back { &self.history.current } else { &self.history.latest };
            return create_member(set, ordinal, revision, cx);
        };
        if !self.roster.is_wanted(ordinal) {
            release_claims(set, ordinal, cx);
        }
        cx.delete_pod(pod)
    }

    fn status(&self, cx: &StatusContext) -> Json {
        let recorded = &cx.object.json["status"];
        // Until its controller first runs, a set from a dump has the status that it came with.
        let is_as_recorded = self.history.latest.is_empty() && recorded.has("updateRevision");
        let mut status = if is_as_recorded { recorded.clone() } else { self.counted_status(cx) };
        status.set("observedGeneration", cx.object.generation());
        status
    }

    fn update(&self, cx: &StatusContext) -> Option<Update> {
        let set = cx.object.view.stateful_set()?;
        let tally = Tally::of_members(&cx.object.id, &self.history, cx.cluster());
        let is_updating = set.strategy == UpdateStrategy::RollingUpdate
            && (tally.outdated() > 0 || self.history.current != self.history.latest)
            && !self.roster.is_rolled_out(set);
        Some(Update {
            desired: set.workload.replicas,
            tally,
            has_timed_out: false,
            sets: Vec::new(),
            awaited: is_updating.then(|| cx.object.id.clone()),
        })
    }

    fn member_changed(&mut self, change: &MemberChange) {
        let Some(ordinal) = ordinal_of(change.pod, change.owner) else { return };
        if change.is_member() {
            self.roster.note_pod(ordinal, change.pod, &self.history);
        } else {
            self.roster.note_no_pod(ordinal);
        }
    }
}

impl StatefulSetController {
    pub fn new(status: &Json) -> StatefulSetController {
        StatefulSetController {
            history: History::standing_at(status["currentRevision"].name()),
            roster: Roster::default(),
            pending: Vec::new(),
            unchecked: SortedSet::new(),
        }
    }

    /// Makes one claim that a pending pod has lost.
    fn mend_claims(&mut self, set: &StatefulSet, cx: &mut SyncContext) -> Wrote {
        while let Some(ordinal) = self.pending.last().copied() {
            for model in &set.claim_templates {
                if !cx.cluster().has(&claim_id(model, cx.object, ordinal)) {
                    return create_claim(set, model, ordinal, cx);
                }
            }
            self.pending.pop();
        }
        false
    }

    fn counted_status(&self, cx: &StatusContext) -> Json {
        let history = &self.history;
        let mut all = 0_i64;
        let mut ready = 0;
        let mut available = 0;
        let mut current = 0;
        let mut updated = 0;
        for pod in cx.cluster().pods_of(&cx.object.id) {
            all += 1;
            ready += i64::from(pod.is_ready());
            available += i64::from(pod.is_available);
            if !pod.is_terminating() {
                current += i64::from(*history.revision_of(pod) == history.current);
                updated += i64::from(*history.revision_of(pod) == history.latest);
            }
        }
        obj! {
            "replicas" => all,
            "readyReplicas" => unless_zero(ready),
            "availableReplicas" => available,
            "currentReplicas" => unless_zero(current),
            "updatedReplicas" => unless_zero(updated),
            "currentRevision" => &history.current,
            "updateRevision" => &history.latest,
            "collisionCount" => 0,
        }
    }
}

/// The number that ends a member's name, if the pod is named as a member is.
fn ordinal_of(pod: &Pod, owner: &Object) -> Option<i64> {
    let digits = pod.key.name.strip_prefix(owner.name())?.strip_prefix('-')?;
    let ordinal = digits.parse::<u32>().ok()?;
    (ordinal.to_string() == digits).then_some(i64::from(ordinal))
}

fn member_name(owner: &Object, ordinal: i64) -> Name {
    format!("{}-{ordinal}", owner.name()).into()
}

fn create_member(set: &StatefulSet, ordinal: i64, revision: &Name, cx: &mut SyncContext) -> Wrote {
    let owner = cx.object;
    if !prepare_claims(set, ordinal, cx) {
        return false;
    }
    let name = member_name(owner, ordinal);
    let stored = cx.cluster().find(Kind::ControllerRevision, &owner.id.key.namespace, revision);
    let mut template = match stored {
        Some(stored) => stored.kept_template(),
        None => owner.template_json().clone(),
    };
    template.at_mut("metadata.labels").extend(&obj! {
        REVISION_LABEL => revision,
        "statefulset.kubernetes.io/pod-name" => &name,
        "apps.kubernetes.io/pod-index" => ordinal.to_string(),
    });
    template.set("spec.hostname", &name);
    template.set("spec.subdomain", set.service_name.as_ref());
    if !set.claim_templates.is_empty() {
        let volumes = member_volumes(set, owner, ordinal, template.at("spec.volumes").items());
        template.set("spec.volumes", volumes);
    }
    cx.store.charge(MEMBER_WORK);
    cx.create_pod(&template, Instance::Member(name))
}

/// A volume for each claim, and then the template's own that have other names.
fn member_volumes(set: &StatefulSet, owner: &Object, ordinal: i64, own: &[Json]) -> Vec<Json> {
    let mut volumes = Vec::new();
    for model in &set.claim_templates {
        let claim = obj! {"claimName" => claim_id(model, owner, ordinal).key.name};
        volumes.push(obj! {"name" => &model.name, "persistentVolumeClaim" => claim});
    }
    for volume in own {
        if set.claim_templates.iter().all(|model| model.name != volume["name"].text()) {
            volumes.push(volume.clone());
        }
    }
    volumes
}
