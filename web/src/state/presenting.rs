//! Walking a room through the story, one step a key.

use podyard_view::{Request, StepState};

use super::{Effect, Shown, State, Target};

#[derive(Clone, Copy)]
pub struct Presenting {
    /// How many steps have been let run.
    pub slide: usize,
    was_guided: bool,
}

#[derive(Clone, Copy)]
pub enum Slide {
    Next,
    Previous,
    First,
}

impl State {
    /// It starts at the beginning, unless the story is paused on the way.
    pub(super) fn toggle_presenting(&mut self) {
        if let Some(presenting) = self.presenting.take() {
            self.playing = false;
            return self.ask(Request::Guide(presenting.was_guided));
        }
        let is_busy = self.embed.is_some() || self.dialog.is_some() || self.forms.shown.is_some();
        let Some(shown) = self.shown.as_ref().filter(|_| !is_busy) else { return };
        let story = &shown.story;
        let last = story.steps.iter().rfind(|step| step.state != StepState::Ahead);
        let slide = last.map_or(0, |step| step.index + 1);
        let starts_over = self.playing || slide == story.step_count || slide == 0;
        self.presenting = Some(Presenting { slide, was_guided: story.guided });
        self.focus.selection = None;
        self.order(Effect::Focus(Target::Presentation));
        self.ask(Request::Guide(true));
        if starts_over {
            self.slide(Slide::First);
        }
    }

    pub(super) fn slide(&mut self, slide: Slide) {
        let count = self.shown.as_ref().map_or(0, |shown| shown.story.step_count);
        let Some(presenting) = &mut self.presenting else { return };
        let stop = match slide {
            Slide::Next => presenting.slide,
            Slide::Previous => presenting.slide.saturating_sub(1),
            Slide::First => 0,
        };
        presenting.slide = if let Slide::Next = slide { count.min(stop + 1) } else { stop };
        self.playing = false;
        self.ask(Request::GoToStep(stop));
    }

    /// The clock runs from a step that is let go until the next one, or the story's end.
    pub(super) fn pace_presentation(&mut self, shown: &Shown, request: &Request) {
        let Some(Presenting { slide, .. }) = self.presenting else { return };
        let is_running = shown.story.steps.iter().any(|step| step.state == StepState::Running);
        if matches!(request, Request::GoToStep(stop) if stop + 1 == slide) {
            self.playing = true;
        } else if shown.timeline.now >= shown.timeline.story_end && !is_running {
            self.playing = false;
        }
    }
}
