//! The pod that the picture is about, and what the scheduler makes of each node for it.

use std::borrow::Cow;

use podyard_engine::scheduler::{Decision, Verdict as Judgement};
use podyard_engine::{Node, Pod, Reason};
use podyard_explain::decision::{WHY_SKIPPED, total_score};
use podyard_explain::obstacles::reasons_against;
use podyard_explain::{InWords, headline};
use podyard_model::{Kind, Name, SortedMap};
use podyard_view::{Distance, Ghost, Tone, Verdict, clock_text};

use crate::scale::Scale;
use crate::scene::Scene;

pub struct Question<'a> {
    pub decision: Cow<'a, Decision>,
    /// The pod, while it has no node. The decision is then what would happen now.
    pub pending: Option<&'a Pod>,
    /// Otherwise the picture has chosen a pod that is stuck, and says less of it.
    is_selected: bool,
    /// Each node's place in the decision.
    places: SortedMap<Name, usize>,
}

impl<'a> Question<'a> {
    pub fn of(scene: &'a Scene, distance: Distance) -> Option<Question<'a>> {
        if let Some(decision) = &scene.decision {
            let pod = scene.pod_in_question();
            // The refusals of a pod that is gone would make a cured cluster look ill.
            if decision.node.is_none() && pod.is_none() {
                return None;
            }
            let pending = pod.filter(|pod| pod.node.is_none());
            return Question::new(Cow::Borrowed(decision), pending, true);
        }
        if distance != Distance::Close || scene.has_pods_selected() {
            return None;
        }
        let mut waiting = scene.cluster.unscheduled_pods();
        let stuck = waiting.find(|pod| pod.unplaced.is_some() && scene.shows(&pod.key))?;
        Question::new(Cow::Owned(scene.world.explain(stuck)?), Some(stuck), false)
    }

    fn new(
        decision: Cow<'a, Decision>,
        pending: Option<&'a Pod>,
        is_selected: bool,
    ) -> Option<Question<'a>> {
        if decision.nodes.is_empty() {
            return None;
        }
        let places = decision.nodes.iter().map(|entry| entry.node.clone()).zip(0..).collect();
        Some(Question { decision, pending, is_selected, places })
    }

    pub fn caption(&self) -> Option<String> {
        let pod = &self.decision.pod.name;
        if !self.is_selected {
            None
        } else if self.pending.is_some() {
            Some(format!("Could {pod} go on each node now?"))
        } else {
            let at = clock_text(self.decision.at);
            Some(format!("How the scheduler saw each node for {pod}, at {at}"))
        }
    }

    fn judgement(&self, node: &Node) -> Option<&Judgement> {
        let judgement = &self.decision.nodes[*self.places.get(&node.spec.name)?].verdict;
        // A daemon pod is meant for one node, and that the others refuse it is no news.
        let is_daemon = self.pending.and_then(|pod| pod.owner.as_ref()).map(|owner| owner.kind);
        let is_for_another = matches!(reasons_against(judgement)[..], [Reason::NotNamed(_), ..]);
        if is_daemon == Some(Kind::DaemonSet) && is_for_another && !self.is_selected {
            return None;
        }
        Some(judgement)
    }

    /// What stands against the pending pod on a node now.
    pub fn obstacles(&self, node: &Node) -> Vec<&Reason> {
        match (self.pending, self.judgement(node)) {
            (Some(_), Some(judgement)) => reasons_against(judgement),
            _ => Vec::new(),
        }
    }

    fn is_chosen(&self, node: &Node) -> bool {
        self.decision.node.as_ref() == Some(&node.spec.name)
    }

    /// It makes no words, so it can be asked of every node of a large cluster.
    pub fn tone(&self, node: &Node) -> Option<Tone> {
        Some(match self.judgement(node)? {
            Judgement::Skipped => Tone::Plain,
            Judgement::Rejected(_) => Tone::Bad,
            Judgement::Feasible(_) if self.is_chosen(node) => Tone::Good,
            Judgement::Feasible(_) => Tone::Info,
        })
    }

    pub fn verdict(&self, node: &Node) -> Option<Verdict> {
        let tone = self.tone(node)?;
        let judgement = self.judgement(node)?;
        let against = reasons_against(judgement);
        let (headline, mut reasons) = match judgement {
            Judgement::Skipped => ("Not looked at".into(), vec![WHY_SKIPPED.into()]),
            Judgement::Rejected(_) => {
                (headline(against.first()?), against.iter().map(|it| it.in_words()).collect())
            }
            Judgement::Feasible(_) => (self.how_it_fits(node, judgement), Vec::new()),
        };
        if !self.is_selected {
            reasons.clear();
        }
        Some(Verdict { tone, headline, reasons })
    }

    fn how_it_fits(&self, node: &Node, judgement: &Judgement) -> String {
        let words = if !self.is_chosen(node) {
            "Fits"
        } else if self.pending.is_some() {
            "Would be chosen"
        } else {
            "Chosen"
        };
        match total_score(judgement) {
            Some(total) => format!("{words} · score {total}"),
            None => words.into(),
        }
    }

    pub fn ghost(&self, node: &Node, scale: &Scale) -> Option<Ghost> {
        let request = scale.request(self.pending?);
        let fits = match self.judgement(node)? {
            Judgement::Skipped => return None,
            Judgement::Rejected(_) => false,
            Judgement::Feasible(_) => true,
        };
        let mut held = scale.requested(node);
        let mut text = String::new();
        for reason in self.obstacles(node) {
            if let Reason::Insufficient { resource, used, capacity, .. } = reason
                && scale.resource() == Some(resource)
            {
                // This counts the room that is kept for nominated pods too.
                held = *used;
                let short = scale.in_words(used.saturating_add(request).saturating_sub(*capacity));
                text = if short.is_empty() { "No place left".into() } else { short + " too much" };
            }
        }
        let level = scale.portion(held);
        Some(Ghost { level, portion: scale.portion(request), fits, text })
    }
}
