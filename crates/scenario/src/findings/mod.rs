//! Troubles that stand now, read from the world. Nothing is stored: one that has passed is gone.

mod descheduler;
mod nodes;
mod pending;
mod storm;
mod workloads;

pub(crate) use pending::{DUMP_GAPS, gist, recorded_refusal};
use podyard_engine::{Cluster, Pod, World};
use podyard_model::{Kind, Millis, Order, Ref, SortedSet};
pub(crate) use storm::{filter_for, storm_of};

use crate::Problem;

/// In the order that they are listed: what explains other findings comes before them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FindingKind {
    RetryStorm,
    ProtectedPodEvicted,
    EvictionLoop,
    BlockedDrain,
    StuckRollout,
    CreateRefused,
    DaemonSetGap,
    Unschedulable,
    PodOnCordonedNode,
    ViolationNotEvicted,
}

const KINDS: [(FindingKind, &str, &str); 10] = [
    (FindingKind::RetryStorm, "retry-storm", "Retry storm"),
    (FindingKind::ProtectedPodEvicted, "protected-pod-evicted", "Protected pod evicted"),
    (FindingKind::EvictionLoop, "eviction-loop", "Eviction loop"),
    (FindingKind::BlockedDrain, "blocked-drain", "Blocked drain"),
    (FindingKind::StuckRollout, "stuck-rollout", "Stuck rollout"),
    (FindingKind::CreateRefused, "create-refused", "Pods refused"),
    (FindingKind::DaemonSetGap, "daemonset-gap", "DaemonSet gap"),
    (FindingKind::Unschedulable, "unschedulable", "Unschedulable pod"),
    (FindingKind::PodOnCordonedNode, "pod-on-cordoned-node", "Pod on a cordoned node"),
    (FindingKind::ViolationNotEvicted, "violation-not-evicted", "Violation not evicted"),
];

impl FindingKind {
    pub const ALL: [FindingKind; KINDS.len()] = {
        let (mut all, mut index) = ([FindingKind::RetryStorm; KINDS.len()], 0);
        while index < all.len() {
            all[index] = KINDS[index].0;
            index += 1;
        }
        all
    };

    pub fn name(self) -> &'static str {
        KINDS[self as usize].1
    }

    pub fn title(self) -> &'static str {
        KINDS[self as usize].2
    }

    pub fn named(name: &str) -> Result<FindingKind, Problem> {
        let found = FindingKind::ALL.into_iter().find(|kind| kind.name() == name);
        found.ok_or_else(|| {
            Problem::unknown("finding", name, &FindingKind::ALL.map(FindingKind::name))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: FindingKind,
    pub subject: Ref,
    /// The workload at the top of the subject's owners, or the subject if it is that workload.
    pub workload: Option<Ref>,
    pub summary: String,
    /// When it began; 0 if that was before the scenario's start or is not known.
    pub since: Millis,
}

/// One link in a finding's chain of causes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cause {
    pub text: String,
    pub objects: Vec<Ref>,
    pub at: Option<Millis>,
}

/// What stands now. It costs little, since the causes are worked out on request.
pub fn findings(world: &World) -> Vec<Finding> {
    let mut all = Vec::new();
    for find in [storm::find, descheduler::find, nodes::find, workloads::find, pending::find] {
        find(world, &mut all);
    }
    all.order_by_key(|finding| finding.kind);
    all
}

impl Finding {
    fn of_pod(
        kind: FindingKind,
        cluster: &Cluster,
        pod: &Pod,
        since: Millis,
        summary: String,
    ) -> Finding {
        let workload = pod.owner.as_ref().map(|owner| cluster.top_owner(owner).clone());
        Finding { kind, subject: pod.reference(), workload, summary, since: since.max(0) }
    }

    fn of_workload(kind: FindingKind, workload: &Ref, since: Millis, summary: String) -> Finding {
        Finding {
            kind,
            subject: workload.clone(),
            workload: Some(workload.clone()),
            summary,
            since: since.max(0),
        }
    }

    /// Its workload, or else its subject.
    pub fn owner(&self) -> &Ref {
        self.workload.as_ref().unwrap_or(&self.subject)
    }

    /// `subject` is `namespace/name` or `name`, of the subject or of its workload.
    pub fn is(&self, kind: Option<FindingKind>, subject: Option<&str>) -> bool {
        let is_named = |name: &str| {
            [&self.subject, self.owner()]
                .iter()
                .any(|id| id.key.name == name || id.key.to_string() == name)
        };
        kind.is_none_or(|kind| kind == self.kind) && subject.is_none_or(is_named)
    }

    /// From the symptom to the root. `world` is the one that the finding was read from.
    pub fn causes(&self, world: &World) -> Vec<Cause> {
        self.trace(world).causes
    }

    /// The causes without their names and numbers: two findings with equal reasons are the same trouble.
    pub(crate) fn reasons(&self, world: &World) -> SortedSet<String> {
        self.trace(world).reasons
    }

    fn trace(&self, world: &World) -> Chain {
        use FindingKind::*;
        let explain = match self.kind {
            RetryStorm => storm::explain,
            ProtectedPodEvicted | EvictionLoop | ViolationNotEvicted => descheduler::explain,
            BlockedDrain | PodOnCordonedNode => nodes::explain,
            StuckRollout | CreateRefused | DaemonSetGap => workloads::explain,
            Unschedulable => pending::explain,
        };
        let mut chain = Chain::default();
        explain(world, self, &mut chain);
        chain
    }
}

#[derive(Default)]
struct Chain {
    causes: Vec<Cause>,
    reasons: SortedSet<String>,
}

impl Chain {
    fn add(
        &mut self,
        text: impl Into<String>,
        objects: impl IntoIterator<Item = Ref>,
        at: Option<Millis>,
    ) {
        self.causes.push(Cause {
            text: text.into(),
            objects: objects.into_iter().collect(),
            at: at.filter(|at| *at >= 0),
        });
    }

    fn reason(&mut self, reason: impl Into<String>) {
        self.reasons.insert(reason.into());
    }
}

fn node_ref(name: &str) -> Ref {
    Ref::new(Kind::Node, "", name)
}

/// The configuration in force, of those given.
fn policy_ref(cluster: &Cluster, kinds: [Kind; 2]) -> Option<Ref> {
    kinds.into_iter().find_map(|kind| cluster.objects(kind).next()).map(|object| object.id.clone())
}

/// The workload at the top of a pod's owners, or the pod itself.
pub(crate) fn workload_of(cluster: &Cluster, pod: &Pod) -> Ref {
    pod.owner.as_ref().map_or_else(|| pod.reference(), |owner| cluster.top_owner(owner).clone())
}

/// The pods of which `workload_of` gives this, oldest first.
pub(crate) fn pods_of<'a>(cluster: &'a Cluster, workload: &'a Ref) -> Vec<&'a Pod> {
    if workload.kind == Kind::Pod {
        return cluster.pod_named(&workload.key).map(|pod| &**pod).into_iter().collect();
    }
    let owners = cluster.children(workload).map(|child| &child.id).chain([workload]);
    let mut pods: Vec<&Pod> = cluster
        .resolve(owners.flat_map(|owner| cluster.family(owner).all()))
        .map(|pod| &**pod)
        .collect();
    pods.order_by_key(|pod| pod.id);
    pods
}
