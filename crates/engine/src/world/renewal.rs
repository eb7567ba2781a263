//! What would become of each workload's pods if they were made anew, as an upgrade of nodes does.

use std::sync::Arc;

use podyard_model::pod::{DEFAULT_SCHEDULER, PodSpec, Template};
use podyard_model::{Json, Key, Kind, Name, Order, Ref};

use crate::controllers::pinned;
use crate::scheduler::{Decision, Scheduler};
use crate::store::Provenance;
use crate::store::Store;
use crate::{ApiError, Cluster, Object, Pod, PodId, World};

#[derive(Clone, Debug, Default)]
pub struct Renewal {
    /// Why admission refuses a new pod.
    pub refusal: Option<ApiError>,
    /// Where the new pods go, sorted.
    pub nodes: Vec<Name>,
    /// The pods that must go to make room for them.
    pub victims: Vec<Key>,
    pub pending: usize,
    /// Whether its rollouts need a new pod beside all the old ones, and no node takes that.
    pub stalls: bool,
    /// For the first pod that no node takes, with each node's verdict.
    pub failure: Option<Arc<Decision>>,
    /// Its own scheduler is not in the input, so the default one stood in.
    pub lacks_scheduler: bool,
}

impl World {
    /// Each workload in turn loses its pods and gets new ones, while all others stay as they are.
    /// One that has no pods is tried with one. A pod with no owner is tried as itself.
    pub fn renewals(&self) -> Vec<(Ref, Renewal)> {
        let cluster = self.cluster();
        let mut rehearsal = Rehearsal {
            store: self.store.clone(),
            scheduler: self.components.scheduler.clone(),
            placed: Vec::new(),
            renewal: Renewal::default(),
        };
        let mut renewals = Vec::new();
        for workload in workloads(cluster) {
            let owners = [workload].into_iter().chain(cluster.children(&workload.id));
            let pods: Vec<_> = owners.flat_map(|it| cluster.active_pods_of(&it.id)).collect();
            if !pods.is_empty() || workload.id.kind != Kind::Job {
                let subject = Subject {
                    id: &workload.id,
                    source: workload.template_json(),
                    pods: &pods,
                    needs_surge: needs_surge(workload, pods.len() as i64),
                };
                renewals.push((workload.id.clone(), rehearsal.renew(subject)));
            }
        }
        for pod in cluster.pods().filter(|pod| stands_alone(cluster, pod)) {
            let id = pod.reference();
            let source = &self.render_pod(pod);
            let renewal =
                rehearsal.renew(Subject { id: &id, source, pods: &[pod], needs_surge: false });
            renewals.push((id, renewal));
        }
        renewals
    }
}

fn workloads(cluster: &Cluster) -> impl Iterator<Item = &Arc<Object>> {
    let kinds = Kind::ALL.iter().filter(|kind| kind.is_workload());
    kinds.flat_map(|kind| cluster.objects(*kind)).filter(|it| *cluster.top_owner(&it.id) == it.id)
}

/// Whether the input has no workload that makes it. A static pod is its kubelet's own affair.
fn stands_alone(cluster: &Cluster, pod: &Pod) -> bool {
    let has_workload = pod.owner.as_ref().is_some_and(|owner| cluster.object(owner).is_some());
    pod.is_active() && !has_workload && !pod.is_mirror()
}

/// Whether a rollout may stop none of so many pods before it has a new one.
fn needs_surge(workload: &Object, count: i64) -> bool {
    let view = &workload.view;
    let may_stop = match (view.rollout(), view.daemon_set()) {
        (Some(rollout), _) => rollout.pace.max_unavailable.rounded_down(count),
        (None, Some(set)) => set.pace.max_unavailable.rounded_up(count),
        (None, None) => return false,
    };
    let pace = view.rollout().map(|it| it.pace).or(view.daemon_set().map(|it| it.pace));
    view.is_rolling() && may_stop == 0 && pace.is_some_and(|it| it.max_surge.rounded_up(count) > 0)
}

#[derive(Clone, Copy)]
struct Subject<'a> {
    id: &'a Ref,
    /// The template, or the pod itself.
    source: &'a Json,
    pods: &'a [&'a Arc<Pod>],
    needs_surge: bool,
}

/// A copy of the cluster that no component watches.
struct Rehearsal {
    store: Store,
    scheduler: Scheduler,
    placed: Vec<PodId>,
    /// Of the workload in hand.
    renewal: Renewal,
}

impl Rehearsal {
    /// Leaves the copy as it found it.
    fn renew(&mut self, subject: Subject) -> Renewal {
        self.scheduler.rewind_search();
        if subject.needs_surge
            && let Some(pod) = subject.pods.first()
        {
            let template = self.template_after(pod, subject);
            let extra = Pod::new(PodId(0), pod.key.clone(), template, self.store.now());
            self.renewal.stalls = self.decide(extra).is_none();
        }
        for pod in subject.pods {
            self.store.remove_pod(pod.id);
        }
        self.renewal.refusal = self.make_pods(subject).err();
        self.renewal.nodes.order();
        for placed in std::mem::take(&mut self.placed) {
            self.store.remove_pod(placed);
        }
        for pod in subject.pods {
            self.store.insert_pod(Pod::clone(pod));
        }
        self.store.take_news().for_each(drop);
        std::mem::take(&mut self.renewal)
    }

    fn make_pods(&mut self, subject: Subject) -> Result<(), ApiError> {
        let key = &subject.id.key;
        let admitted = self.store.admit_template(subject.id, key, None, subject.source)?;
        if subject.pods.is_empty() {
            let pod = self.store.new_pod(key.clone(), admitted, Provenance::default(), None)?;
            self.place(pod);
        }
        for old in subject.pods {
            let template = self.template_after(old, subject);
            let provenance = Provenance::of(old.metadata.clone(), &old.key.namespace);
            let pod = self.store.new_pod(old.key.clone(), template, provenance, None)?;
            self.place(pod);
        }
        Ok(())
    }

    /// A pod's own spec has what its controller adds, such as its claims.
    fn template_after(&self, old: &Pod, subject: Subject) -> Arc<Template> {
        let kind = subject.id.kind;
        let names_node = kind != Kind::Pod && subject.source["spec"].has("nodeName");
        match self.store.cluster().node_name_of(old) {
            Some(node) if kind == Kind::DaemonSet || names_node => {
                Arc::new(pinned(&old.template, node))
            }
            _ => old.template.clone(),
        }
    }

    fn place(&mut self, mut pod: Pod) {
        let Some(decision) = self.decide(pod.clone()) else {
            self.renewal.pending += 1;
            return;
        };
        let nomination = decision.nomination();
        let victims = nomination.iter().flat_map(|candidate| &candidate.victims);
        self.renewal.victims.extend(victims.map(|(victim, _)| victim.clone()));
        let node = decision.node.as_ref().or(nomination.map(|candidate| &candidate.node));
        self.renewal.nodes.extend(node.cloned());
        pod.node = node.and_then(|node| self.store.cluster().node_id(node));
        if self.store.cluster().pod_named(&pod.key).is_none() {
            self.placed.push(pod.id);
            self.store.insert_pod(pod);
        }
    }

    /// `None` if no node takes the pod, even by preemption.
    fn decide(&mut self, mut pod: Pod) -> Option<Decision> {
        if self.scheduler.profile(&pod.spec().scheduler).is_none() {
            self.renewal.lacks_scheduler = true;
            let spec =
                PodSpec { scheduler: DEFAULT_SCHEDULER.into(), ..PodSpec::clone(pod.spec()) };
            pod.template =
                Arc::new(Template { spec: Arc::new(spec), ..Template::clone(&pod.template) });
        }
        let decision = self.scheduler.rehearse(&self.store, &pod)?;
        if decision.node.is_some() || decision.nomination().is_some() {
            return Some(decision);
        }
        if self.renewal.failure.is_none() {
            let Rehearsal { store, scheduler, renewal, .. } = self;
            let detailed = scheduler.explain(store.cluster(), &pod, store.now(), store.chance());
            renewal.failure = detailed.map(Arc::new);
        }
        None
    }
}
