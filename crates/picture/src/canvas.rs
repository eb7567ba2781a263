//! What all the parts of one picture share.

use podyard_engine::autoscalers::Fleet;
use podyard_engine::{Node, Pod};
use podyard_explain::FindingKind;
use podyard_view::{Distance, Ghost, Tone, Verdict};

use crate::daemons::DaemonVerdicts;
use crate::marks::Marks;
use crate::question::Question;
use crate::rules::Budgets;
use crate::scale::Scale;
use crate::scene::Scene;

pub struct Canvas<'a> {
    pub scene: &'a Scene<'a>,
    pub distance: Distance,
    pub scale: Scale,
    pub question: Option<Question<'a>>,
    pub budgets: Budgets<'a>,
    pub marks: Marks<'a>,
    pub fleets: Vec<Fleet>,
    daemons: Option<DaemonVerdicts<'a>>,
}

impl<'a> Canvas<'a> {
    pub fn new(scene: &'a Scene<'a>, nodes: &[&Node], distance: Distance) -> Canvas<'a> {
        let question = Question::of(scene, distance);
        Canvas {
            scene,
            distance,
            scale: Scale::of(scene, question.as_ref(), nodes),
            question,
            budgets: Budgets::that_matter(scene, distance),
            marks: Marks::of(scene),
            fleets: scene.world.fleets(),
            daemons: DaemonVerdicts::of(scene, distance),
        }
    }

    /// The pod whose tolerations, node rules and disks the nodes are held against.
    pub fn pod(&self) -> Option<&'a Pod> {
        let pending = self.question.as_ref().and_then(|question| question.pending);
        let scene = self.scene;
        if let Some(pod) = pending.or_else(|| scene.pod_in_question()) {
            return Some(pod);
        }
        if scene.has_pods_selected() {
            return scene.pods_of(scene.selected.as_ref()?).find(|pod| pod.is_active());
        }
        let misplaced =
            scene.findings.iter().find(|it| it.kind == FindingKind::ViolationNotEvicted);
        scene.cluster.pod_named(&misplaced?.subject.key).map(|pod| &**pod)
    }

    /// The pending pod in question, or the pod that a DaemonSet wants on the node and lacks.
    pub fn ghost(&self, node: &Node) -> Option<Ghost> {
        if let Some(question) = &self.question {
            return question.ghost(node, &self.scale);
        }
        if self.daemon_verdict(node)?.tone != Tone::Bad {
            return None;
        }
        let sibling = self.scene.pods_of(self.daemons.as_ref()?.id).find(|pod| pod.is_active());
        let request = sibling.map_or(0, |pod| self.scale.request(pod));
        Some(Ghost {
            level: self.scale.portion(self.scale.requested(node)),
            portion: self.scale.portion(request),
            fits: false,
            text: String::new(),
        })
    }

    pub fn caption(&self) -> Option<String> {
        let of_question = self.question.as_ref().and_then(Question::caption);
        of_question.or_else(|| Some(self.daemons.as_ref()?.caption()))
    }

    pub fn verdict(&self, node: &Node) -> Option<Verdict> {
        let of_question = self.question.as_ref().and_then(|question| question.verdict(node));
        of_question.or_else(|| self.daemon_verdict(node).cloned())
    }

    pub fn tone(&self, node: &Node) -> Option<Tone> {
        let of_question = self.question.as_ref().and_then(|question| question.tone(node));
        of_question.or_else(|| Some(self.daemon_verdict(node)?.tone))
    }

    fn daemon_verdict(&self, node: &Node) -> Option<&Verdict> {
        self.daemons.as_ref()?.by_node.get(&node.id)
    }
}
