//! The DaemonSet controller. It looks only at the nodes where something changed.

mod needs;
mod rules;

use needs::{Needs, Site, Step, Unwanted};
use podyard_model::clock::{MINUTE, SECOND};
use podyard_model::kinds::rollout::UpdateStrategy;
use podyard_model::{Json, Millis, Ref, SortedMap, SortedSet, obj};
pub(crate) use rules::{Daemon, daemon_nodes};
pub use rules::{DaemonFit, DaemonNode};
use rules::{Rules, daemon_tolerations};

use super::Wrote;
use super::workloads::{
    Adoption, Controller, GENERATION_LABEL, History, Instance, MemberChange, REVISION_LABEL,
    StatusContext, SyncContext, Tally, Update,
};
use crate::render::unless_zero;
use crate::store::Store;
use crate::{Cluster, NodeId, Phase, Pod, PodId};

const LONGEST_BACKOFF: Millis = 15 * MINUTE;
const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DaemonCounts {
    pub desired: i64,
    pub current: i64,
    pub ready: i64,
    pub available: i64,
    pub updated: i64,
    pub misscheduled: i64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct DaemonSetController {
    history: History,
    /// `None` until the first review.
    rules: Option<Rules>,
    /// The template with the controller's tolerations and labels.
    template: Json,
    pods: SortedSet<(NodeId, PodId)>,
    unchecked: SortedSet<NodeId>,
    needs: Needs,
    backoffs: SortedMap<NodeId, Backoff>,
    /// The nodes with a failed pod that must wait, each with the end of its wait.
    backing_off: SortedSet<(Millis, NodeId)>,
}

#[derive(Clone, Copy, Debug)]
struct Backoff {
    /// When a failed pod was last deleted.
    since: Millis,
    delay: Millis,
}

impl Controller for DaemonSetController {
    /// An ended pod may hold a node, so it is taken too, to be deleted.
    fn adopt(&self, adoption: &mut Adoption) {
        adoption.claim_revisions();
        adoption.claim_pods(|_| true);
    }

    fn review(&mut self, cx: &mut SyncContext) {
        let owner = cx.object;
        let Some(set) = owner.view.daemon_set() else { return };
        self.history.record(owner, set.history_limit, cx.store);
        self.rules = Some(Rules::new(&owner.id.key.namespace, cx.workload, cx.store));
        let template = self.daemon_template(cx);
        // Upstream keys the backoff on the generation, so that a mended template is tried at once.
        if template != self.template {
            self.backoffs = SortedMap::new();
        }
        self.template = template;
        let cluster = cx.cluster();
        let pods = cluster.pods_of(&owner.id);
        self.pods = pods.filter_map(|pod| Some((cluster.intended_node(pod)?, pod.id))).collect();
        self.unchecked = cluster.node_slots().iter().map(|node| node.id).collect();
        self.needs = Needs::default();
        self.backing_off = SortedSet::new();
    }

    fn sync(&mut self, cx: &mut SyncContext) -> Wrote {
        let Some(set) = cx.object.view.daemon_set() else { return false };
        self.end_backoffs(cx.now());
        while let Some(node) = self.unchecked.pop_first() {
            cx.store.charge(4);
            let site = self.site(node, cx.cluster());
            match self.needs.file(&site, set, &self.history) {
                Some(Unwanted::Now(pod)) => return cx.delete_pod(pod),
                Some(Unwanted::Ended(pod)) if self.ended_pod_may_go(&pod, node, cx) => {
                    return cx.delete_pod(pod.id);
                }
                Some(Unwanted::Ended(_)) | None => {}
            }
        }
        if let Some(pod) = self.needs.spare_pod() {
            return cx.delete_pod(pod);
        }
        if let Some((until, _)) = self.backing_off.first() {
            cx.set_alarm(*until);
        }
        match self.needs.next_step(set, cx.store.release()) {
            Some(Step::Create(node)) => cx.create_pod(&self.template, Instance::Daemon(node)),
            Some(Step::Delete(pod)) => cx.delete_pod(pod),
            None => false,
        }
    }

    fn status(&self, cx: &StatusContext) -> Json {
        let counts = self.counts(&cx.object.id, cx.store);
        obj! {
            "desiredNumberScheduled" => counts.desired,
            "currentNumberScheduled" => counts.current,
            "numberMisscheduled" => counts.misscheduled,
            "numberReady" => counts.ready,
            "numberAvailable" => unless_zero(counts.available),
            "numberUnavailable" => unless_zero(counts.desired - counts.available),
            "updatedNumberScheduled" => unless_zero(counts.updated),
            "observedGeneration" => cx.object.generation(),
        }
    }

    fn update(&self, cx: &StatusContext) -> Option<Update> {
        let id = &cx.object.id;
        let is_rolling = cx.object.view.daemon_set()?.strategy == UpdateStrategy::RollingUpdate;
        let tally = Tally::of_members(id, &self.history, cx.cluster());
        let is_updating = is_rolling && tally.outdated() > 0;
        Some(Update {
            desired: self.counts(id, cx.store).desired,
            tally,
            has_timed_out: false,
            sets: Vec::new(),
            awaited: is_updating.then(|| id.clone()),
        })
    }

    fn member_changed(&mut self, change: &MemberChange) {
        if let Some(node) = change.store.cluster().intended_node(change.pod) {
            self.pods.keep_if((node, change.pod.id), change.is_member());
            self.unchecked.insert(node);
        }
    }

    fn watches_nodes(&self) -> bool {
        true
    }

    fn node_changed(&mut self, node: NodeId) {
        self.unchecked.insert(node);
    }
}

impl DaemonSetController {
    fn daemon_template(&self, cx: &SyncContext) -> Json {
        let owner = cx.object;
        let stated = owner.annotation(TEMPLATE_GENERATION).some_name();
        let generation = stated.unwrap_or_else(|| owner.generation().to_string().into());
        let labels = obj! {REVISION_LABEL => &self.history.latest, GENERATION_LABEL => generation};
        let mut template = owner.template_json().clone();
        template.set("spec.tolerations", daemon_tolerations(&cx.workload.template.spec));
        template.at_mut("metadata.labels").extend(&labels);
        template
    }

    fn site(&self, id: NodeId, cluster: &Cluster) -> Site {
        let node = cluster.node(id);
        let fit = match &self.rules {
            Some(rules) if node.exists => Some(rules.fit(&node.spec)),
            _ => None,
        };
        let here = self.pods.range((id, PodId(0))..=(id, PodId(u64::MAX))).map(|(_, pod)| pod);
        Site::new(id, fit, cluster.resolve(here).cloned().collect())
    }

    fn end_backoffs(&mut self, now: Millis) {
        while let Some((until, node)) = self.backing_off.first().copied()
            && until <= now
        {
            self.backing_off.pop_first();
            self.unchecked.insert(node);
        }
    }

    /// A node's first failed pod is deleted at once, and later ones after 1 s, doubling.
    fn ended_pod_may_go(&mut self, pod: &Pod, node: NodeId, cx: &mut SyncContext) -> bool {
        if pod.phase == Phase::Succeeded {
            return true;
        }
        let now = cx.now();
        let mut delay = SECOND;
        if let Some(earlier) = self.backoffs.get(&node)
            && now - earlier.since <= 2 * LONGEST_BACKOFF
        {
            let until = earlier.since + earlier.delay;
            if now < until {
                self.backing_off.insert((until, node));
                return false;
            }
            delay = (2 * earlier.delay).min(LONGEST_BACKOFF);
        }
        self.backoffs.insert(node, Backoff { since: now, delay });
        let node = &cx.cluster().node(node).spec.name;
        let message =
            format!("Found failed daemon pod {} on node {node}, will try to kill it", pod.key);
        cx.warning("FailedDaemonPod", message);
        true
    }

    pub fn counts(&self, id: &Ref, store: &Store) -> DaemonCounts {
        let has_no_history = self.history.latest.is_empty();
        let mut counts = DaemonCounts::default();
        for DaemonNode { fit, pods, .. } in daemon_nodes(id, store) {
            counts.desired += i64::from(fit.is_desired());
            let Some(pod) = store.cluster().resolve(&pods).next() else { continue };
            if fit.is_desired() {
                counts.current += 1;
                counts.ready += i64::from(pod.is_ready());
                counts.available += i64::from(pod.is_available);
                counts.updated += i64::from(has_no_history || self.history.is_updated(pod));
            } else {
                counts.misscheduled += 1;
            }
        }
        counts
    }
}
