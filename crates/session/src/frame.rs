//! Puts one picture of the whole page together.

use podyard_engine::scheduler::Decision;
use podyard_explain::history::last_decision;
use podyard_model::Kind;
use podyard_picture::Scene;
use podyard_view::{Focus, Frame, Inspector, Timeline};

use crate::compare::Rival;
use crate::desk::Desk;
use crate::recall::Recall;
use crate::run::Run;
use crate::transcript::transcript;
use crate::{compare, inspector, panels, story, timeline};

impl Desk {
    pub fn frame(&mut self, focus: &Focus) -> Frame {
        self.run.look_ahead();
        self.asides.keep_up(&self.run);
        self.rival = Rival::keep_up(self.rival.take(), &self.draft, focus, self.run.now());
        let mut scene = Scene::new(self.run.present().world(), focus);
        scene.decision = decision_in_question(&scene, &self.run, &mut self.recall);
        let mut cluster = podyard_picture::draw(&scene);
        let mut comparison = None;
        if let Some(rival) = &self.rival {
            comparison = Some(compare::beside(&scene, &mut cluster, &self.draft, rival));
        }
        let mut body = inspector::explain(&scene, self);
        self.withhold_fixes(&mut body, focus);
        Frame {
            story: story::tell(self, focus),
            timeline: self.timeline(),
            cluster,
            outcome: self.outcome(&scene),
            comparison,
            inspector: Inspector { subject: focus.selection.clone(), body },
            tabs: panels::tabs(&scene),
            panel: panels::draw(&scene, &self.run.record),
            transcript: transcript(self.run.present(), &self.asides, focus),
            can_undo: !self.undo.is_empty(),
            can_redo: !self.redo.is_empty(),
            dropped_steps: self.undo.last().map_or(0, |last| last.dropped_steps),
        }
    }

    /// The page goes on asking while it says that it is seeking, so all unfinished work counts.
    fn timeline(&self) -> Timeline {
        let timeline = timeline::draw(&self.run);
        let recalling = self.recall.as_ref().and_then(|recall| recall.percent);
        let comparing = self.rival.as_ref().and_then(Rival::seeking);
        Timeline {
            seeking: timeline.seeking.or(recalling).or(comparing),
            paused_before_step: self.held_step,
            ..timeline
        }
    }
}

/// What the scheduler would say now of a pending pod, or what it said of any other.
fn decision_in_question(scene: &Scene, run: &Run, recall: &mut Option<Recall>) -> Option<Decision> {
    let earlier = recall.take();
    if let Some(pod) = scene.pod_in_question()
        && pod.node.is_none()
    {
        let is_held_by_gates = !pod.spec().gates.is_empty() && pod.unplaced.is_none();
        return if is_held_by_gates { None } else { scene.world.explain(pod) };
    }
    let selected = scene.selected.as_ref().filter(|id| id.kind == Kind::Pod)?;
    let logged = last_decision(scene.world, &selected.key)?;
    if !logged.nodes.is_empty() {
        return Some(logged.clone());
    }
    let recalled = recall.insert(Recall::work(earlier, run, logged));
    Some(recalled.decision.as_ref().unwrap_or(logged).clone())
}
