//! Walking a room through the story, one step a key.

use podyard_view::{Millis, Request, StepState};

use super::{Effect, Shown, State, Target};

const LONGEST_WATCH: Millis = 30_000;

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
        let is_past_the_end = matches!(slide, Slide::Next) && presenting.slide == count;
        presenting.slide = match slide {
            Slide::Next => count.min(presenting.slide + 1),
            Slide::Previous => presenting.slide.saturating_sub(1),
            Slide::First => 0,
        };
        // Going back plays the step again, so that the picture is the one that its note is about.
        let stop = if is_past_the_end { count } else { presenting.slide.saturating_sub(1) };
        self.playing = false;
        self.ask(Request::GoToStep(stop));
    }

    /// The clock runs from a step that is let go until the next one or the story's end, but not
    /// through a long wait.
    pub(super) fn pace_presentation(&mut self, shown: &Shown, request: &Request) {
        let Some(Presenting { slide, .. }) = self.presenting else { return };
        let is_running = shown.story.steps.iter().any(|step| step.state == StepState::Running);
        let step = shown.story.steps.iter().find(|step| step.index + 1 == slide);
        let long_after = step.and_then(|step| step.at).map(|at| at + LONGEST_WATCH);
        let rest = shown.timeline.story_end.min(long_after.unwrap_or(Millis::MAX));
        if matches!(request, Request::GoToStep(stop) if stop + 1 == slide) {
            self.playing = true;
        } else if shown.timeline.now >= rest && !is_running {
            self.playing = false;
        }
    }
}
