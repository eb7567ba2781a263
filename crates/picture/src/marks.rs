//! The part that a pod has in a rule or a trouble.

use podyard_engine::descheduler::{Verdict, Violation};
use podyard_engine::{Cluster, Evictor, Node, Pod, Reason, Storm};
use podyard_explain::FindingKind;
use podyard_model::pod::PodTerm;
use podyard_model::{Key, Kind, Ref, SortedMap};
use podyard_view::{Distance, Note, Symbol, Tone};

use crate::canvas::Canvas;
use crate::demands::{tied_disks, wishes};
use crate::scene::Scene;

/// A pod that is still terminating is among so many of the latest evictions, or goes unmarked.
const RECENT_EVICTIONS: usize = 200;

/// What is looked up once for all pods.
pub struct Marks<'a> {
    troubles: SortedMap<&'a Key, FindingKind>,
    objections: SortedMap<&'a Key, &'a Verdict>,
    evictors: SortedMap<&'a Key, Evictor>,
    storms: Vec<Storm>,
    /// The workloads that are in an eviction loop.
    looping: Vec<&'a Ref>,
}

impl<'a> Marks<'a> {
    pub fn of(scene: &'a Scene) -> Marks<'a> {
        let logs = scene.world.logs();
        let mut troubles = SortedMap::new();
        for finding in scene.findings.iter().filter(|it| it.subject.kind == Kind::Pod) {
            troubles.entry(&finding.subject.key).or_insert(finding.kind);
        }
        let mut objections = SortedMap::new();
        if let Some(round) = logs.rounds.last() {
            for (_, verdict) in round.violations_left() {
                objections.insert(&verdict.pod, verdict);
            }
        }
        let evictions = logs.evictions.iter().rev().take(RECENT_EVICTIONS);
        let evictors = evictions.rev().map(|eviction| (&eviction.pod, eviction.by)).collect();
        let mut storms = scene.world.storms();
        storms.retain(Storm::is_raging);
        let loops = scene.findings.iter().filter(|it| it.kind == FindingKind::EvictionLoop);
        let looping = loops.map(|finding| &finding.subject).collect();
        Marks { troubles, objections, evictors, storms, looping }
    }

    fn trouble(&self, scene: &Scene, pod: &Pod) -> Option<Note> {
        use FindingKind::*;
        let (symbol, text) = match self.troubles.get(&pod.key)? {
            PodOnCordonedNode => (Symbol::Warning, "Placed after the cordon"),
            BlockedDrain if scene.world.eviction_refusal(pod).is_some() => {
                (Symbol::Lock, "Eviction refused")
            }
            BlockedDrain => (Symbol::Warning, "Holds up the drain"),
            StuckDeletion if pod.finalizers().is_empty() => {
                (Symbol::Lock, "Its deletion is held up")
            }
            StuckDeletion => (Symbol::Lock, "Deleted, but a finalizer holds the pod"),
            VolumeWait => (Symbol::Disk, "Waits for its disk"),
            PodOnLostNode => (Symbol::Warning, "Not being evicted"),
            PodNotReady => (Symbol::Warning, "Does not get ready"),
            ViolationNotEvicted => return Some(objection(pod, self.objections.get(&pod.key)?)),
            _ => return None,
        };
        Some(Note::new(symbol, Tone::Bad, text))
    }

    fn eviction(&self, pod: &Pod) -> Option<Note> {
        if !pod.is_terminating() {
            return None;
        }
        let evictor = self.evictors.get(&pod.key)?;
        Some(Note::new(Symbol::Leaving, Tone::Warning, format!("Evicted: {}", evictor.name())))
    }

    fn part_in_loop(&self, scene: &Scene, pod: &Pod) -> Option<Note> {
        let is_in_loop = pod.is_active() && self.looping.contains(&scene.workload_of(pod)?);
        is_in_loop.then(|| Note::new(Symbol::Restart, Tone::Bad, "Evicted again and again"))
    }

    /// The pods that a storm's kubelets reject, and the ones that are in their way.
    fn part_in_storm(&self, scene: &Scene, pod: &Pod, node: &Node) -> Option<Note> {
        for storm in &self.storms {
            if pod.failure.is_some() && scene.workload_of(pod) == Some(&storm.owner) {
                let text = "Rejected here, and made again";
                return Some(Note::new(Symbol::Restart, Tone::Bad, text));
            }
            let has_rejected = scene.cluster.ended_pods_on(node.id).next().is_some();
            if let Some(Reason::HostPort { port, .. }) = &storm.latest.cause
                && has_rejected
                && !pod.has_ended()
                && pod.started.is_some()
                && pod.spec().host_ports.iter().any(|own| own.conflicts_with(port))
            {
                return Some(Note::new(Symbol::Port, Tone::Bad, format!("Holds port {port}")));
            }
        }
        None
    }
}

/// The most telling one for a pod on a node.
pub fn mark(canvas: &Canvas, pod: &Pod, node: &Node) -> Option<Note> {
    let Canvas { scene, marks, .. } = canvas;
    part_in_question(canvas, pod, node)
        .or_else(|| marks.trouble(scene, pod))
        .or_else(|| marks.part_in_storm(scene, pod, node))
        .or_else(|| marks.eviction(pod))
        .or_else(|| marks.part_in_loop(scene, pod))
        .or_else(|| canvas.budgets.lock(pod))
        .or_else(|| disk(canvas, pod))
}

fn objection(pod: &Pod, verdict: &Verdict) -> Note {
    let fault = match &verdict.violation {
        Violation::NodeAffinity(_) => format!("Wants {}", wishes(pod).join(", ")),
        Violation::BetterNode { node, .. } => format!("Prefers {node}"),
        Violation::Taint(_) => "Does not tolerate the taint".into(),
        Violation::AntiAffinity { .. } => "Beside a pod that it repels".into(),
        Violation::Skew { .. } => "Spread too uneven".into(),
        Violation::Duplicate { .. } => "One of too many here".into(),
        Violation::OnBusyNode => "On an overused node".into(),
        Violation::OnIdleNode => "On an underused node".into(),
        Violation::Restarts { .. } => "Restarts too often".into(),
        Violation::TooOld { .. } => "Too old".into(),
        Violation::Failed => "Failed".into(),
    };
    let text = format!("{fault}. Not evicted: {}", verdict.outcome.label());
    Note::new(Symbol::Warning, Tone::Warning, text)
}

fn disk(canvas: &Canvas, pod: &Pod) -> Option<Note> {
    let scene = canvas.scene;
    let matters = canvas.distance == Distance::Close || scene.is_selected(pod);
    let is_tied = matters && !pod.has_ended() && !tied_disks(scene.cluster, pod).is_empty();
    is_tied.then(|| Note::new(Symbol::Disk, Tone::Plain, "Tied to its disk"))
}

/// How a pod stands in the way of the pending one.
fn part_in_question(canvas: &Canvas, pod: &Pod, node: &Node) -> Option<Note> {
    let question = canvas.question.as_ref()?;
    let pending = question.pending?;
    let cluster = canvas.scene.cluster;
    for reason in question.obstacles(node) {
        let (symbol, text) = match reason {
            Reason::HostPort { port, holder } if *holder == pod.key => {
                (Symbol::Port, format!("Holds port {port}"))
            }
            Reason::DiskConflict { holder, .. } if *holder == pod.key => {
                (Symbol::Disk, "Holds the disk".into())
            }
            Reason::PodAntiAffinity { .. } | Reason::Repelled { .. }
                if repels(cluster, pending, pod) || repels(cluster, pod, pending) =>
            {
                (Symbol::Repel, "Repels the pending pod".into())
            }
            _ => continue,
        };
        return Some(Note::new(symbol, Tone::Bad, text));
    }
    let chosen = question.decision.preemption.as_ref()?.candidates.first()?;
    let is_victim = chosen.victims.iter().any(|(victim, _)| *victim == pod.key);
    is_victim.then(|| Note::new(Symbol::Leaving, Tone::Warning, "Makes way for the pending pod"))
}

fn repels(cluster: &Cluster, pod: &Pod, other: &Pod) -> bool {
    let namespace = &other.key.namespace;
    let is_against_other = |term: &PodTerm| {
        term.selector.matches(other.labels())
            && term.covers(&pod.key.namespace, namespace, &cluster.namespace_labels(namespace))
    };
    let mut terms = pod.spec().pod_terms.iter().filter(|term| term.repels && term.is_required());
    !other.has_ended() && !pod.has_ended() && terms.any(is_against_other)
}
