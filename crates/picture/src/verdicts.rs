//! What the selected pod or DaemonSet makes of each node.

use podyard_engine::scheduler::{Decision, Verdict as Judgement};
use podyard_engine::{Cluster, DaemonFit, DaemonNode, Node, NodeId};
use podyard_explain::decision::{WHY_SKIPPED, total_score};
use podyard_explain::obstacles::reasons_against;
use podyard_explain::workloads::DaemonStanding;
use podyard_explain::{InWords, headline};
use podyard_model::{Kind, Name, SortedMap};
use podyard_view::{Tone, Verdict, clock_text};

use crate::scene::Scene;

pub enum Verdicts<'a> {
    None,
    OfScheduler(Scheduling<'a>),
    OfDaemonSet { name: &'a Name, by_node: SortedMap<NodeId, Verdict> },
}

impl<'a> Verdicts<'a> {
    pub fn of(scene: &'a Scene) -> Verdicts<'a> {
        if let Some(scheduling) = Scheduling::of(scene) {
            return Verdicts::OfScheduler(scheduling);
        }
        let Some(id) = &scene.selected else { return Verdicts::None };
        if id.kind != Kind::DaemonSet || !scene.world.exists(id) {
            return Verdicts::None;
        }
        let mut by_node = SortedMap::new();
        for node in scene.world.daemon_nodes(id) {
            by_node.insert(node.node, daemon_verdict(scene.cluster, &node));
        }
        Verdicts::OfDaemonSet { name: &id.key.name, by_node }
    }

    pub fn caption(&self) -> Option<String> {
        match self {
            Verdicts::None => None,
            Verdicts::OfScheduler(scheduling) => Some(scheduling.caption()),
            Verdicts::OfDaemonSet { name, .. } => {
                Some(format!("Does {name} want a pod on each node?"))
            }
        }
    }

    /// It makes no words, so it can be asked of every node of a large cluster.
    pub fn tone(&self, node: &Node) -> Option<Tone> {
        match self {
            Verdicts::None => None,
            Verdicts::OfScheduler(scheduling) => scheduling.tone(&node.spec.name),
            Verdicts::OfDaemonSet { by_node, .. } => Some(by_node.get(&node.id)?.tone),
        }
    }

    pub fn on(&self, node: &Node) -> Option<Verdict> {
        match self {
            Verdicts::None => None,
            Verdicts::OfScheduler(scheduling) => scheduling.verdict(&node.spec.name),
            Verdicts::OfDaemonSet { by_node, .. } => by_node.get(&node.id).cloned(),
        }
    }
}

pub struct Scheduling<'a> {
    decision: &'a Decision,
    by_node: SortedMap<&'a Name, &'a Judgement>,
    /// The decision is what would happen now, not one that was made.
    is_forecast: bool,
}

impl<'a> Scheduling<'a> {
    fn of(scene: &'a Scene) -> Option<Scheduling<'a>> {
        let decision = scene.decision.as_ref()?;
        let pod = scene.pod_in_question();
        // The refusals of a pod that is gone would make a cured cluster look ill.
        let is_stale = decision.node.is_none() && pod.is_none();
        if is_stale || decision.nodes.is_empty() {
            return None;
        }
        Some(Scheduling {
            decision,
            by_node: decision.nodes.iter().map(|entry| (&entry.node, &entry.verdict)).collect(),
            is_forecast: pod.is_some_and(|pod| pod.node.is_none()),
        })
    }

    fn caption(&self) -> String {
        let pod = &self.decision.pod.name;
        if self.is_forecast {
            format!("Could {pod} go on each node now?")
        } else {
            let at = clock_text(self.decision.at);
            format!("How the scheduler saw each node for {pod}, at {at}")
        }
    }

    fn is_chosen(&self, node: &Name) -> bool {
        self.decision.node.as_ref() == Some(node)
    }

    fn tone(&self, node: &Name) -> Option<Tone> {
        Some(match self.by_node.get(node)? {
            Judgement::Skipped => Tone::Plain,
            Judgement::Rejected(_) => Tone::Bad,
            Judgement::Feasible(_) if self.is_chosen(node) => Tone::Good,
            Judgement::Feasible(_) => Tone::Info,
        })
    }

    fn verdict(&self, node: &Name) -> Option<Verdict> {
        let tone = self.tone(node)?;
        let judgement = self.by_node.get(node)?;
        Some(match judgement {
            Judgement::Skipped => Verdict {
                tone,
                headline: "Not looked at".into(),
                reasons: vec![WHY_SKIPPED.into()],
            },
            Judgement::Rejected(_) => {
                let against = reasons_against(judgement);
                let reasons = against.iter().map(|reason| reason.in_words()).collect();
                Verdict { tone, headline: headline(against.first()?), reasons }
            }
            Judgement::Feasible(_) => {
                Verdict { tone, headline: self.how_it_fits(node, judgement), reasons: Vec::new() }
            }
        })
    }

    fn how_it_fits(&self, node: &Name, judgement: &Judgement) -> String {
        let words = if !self.is_chosen(node) {
            "Fits"
        } else if self.is_forecast {
            "Would be chosen"
        } else {
            "Chosen"
        };
        match total_score(judgement) {
            Some(total) => format!("{words} · score {total}"),
            None => words.into(),
        }
    }
}

pub fn daemon_verdict(cluster: &Cluster, node: &DaemonNode) -> Verdict {
    let standing = DaemonStanding::of(cluster, node);
    let tone = match standing {
        DaemonStanding::Ready => Tone::Good,
        DaemonStanding::Pending | DaemonStanding::NoPod => Tone::Bad,
        DaemonStanding::NotReady => Tone::Info,
        DaemonStanding::Misscheduled => Tone::Warning,
        DaemonStanding::NotDesired => Tone::Plain,
    };
    let mut reasons = Vec::new();
    if !matches!(node.fit, DaemonFit::Fits) {
        reasons.push(node.fit.in_words());
    }
    Verdict { tone, headline: standing.headline().into(), reasons }
}
