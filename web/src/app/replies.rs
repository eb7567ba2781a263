//! What the page does with the engine's replies.

use podyard_view::{
    Answer, Block, FormId, Frame, Opened, Panel, Problem, Reply, Request, Saved, Source,
};

use super::App;
use crate::state::{Act, Dialog, OpenForm, SPEEDS, YamlPane};
use crate::{address, drafts, lessons};

/// A story opens at the slowest speed that tells it in about this many milliseconds.
const STORY_LENGTH: i64 = 30_000;

/// An edit takes no simulated time. This much lets its pods start or stop while the clock is paused.
const SETTLING: i64 = 2000;

fn takes_effect_in_time(request: &Request) -> bool {
    match request {
        Request::Submit(form) => !matches!(form.id, FormId::Step(_) | FormId::Story),
        Request::Run(_) | Request::Type(_) | Request::Switch { .. } => true,
        _ => false,
    }
}

impl App {
    pub(super) fn receive(&mut self, reply: Reply) {
        let Some(request) = self.engine.finish() else { return };
        if matches!(request, Request::Open { .. } | Request::Include(_)) {
            self.state.busy = None;
        }
        if let Some(frame) = reply.frame {
            // Only the clock's own arrival pauses, or Play could never get past the step.
            if matches!(request, Request::Advance(_)) && frame.timeline.paused_before_step.is_some()
            {
                self.state.playing = false;
            }
            let has_descheduler =
                |frame: &Frame| frame.tabs.iter().any(|tab| tab.panel == Panel::Descheduler);
            // Its first round is a whole interval away; the panel says when, and offers one now.
            if takes_effect_in_time(&request)
                && has_descheduler(&frame)
                && !self.state.frame.as_ref().is_some_and(has_descheduler)
                && self.state.focus.panel != Some(Panel::Terminal)
                && self.state.embed.is_none()
            {
                self.act(Act::Panel(Some(Panel::Descheduler)));
            }
            self.show(frame);
        }
        // A draft opens where its last edit has taken effect.
        let settled = self.state.now() + if takes_effect_in_time(&request) { SETTLING } else { 0 };
        if let Some(answer) = reply.answer {
            self.answer(request, answer);
        }
        if let Some(saved) = reply.saved {
            self.save(saved, settled);
        }
        self.ask_for_fixes();
    }

    fn show(&mut self, frame: Frame) {
        if frame.timeline.seeking.is_some() {
            self.engine.ask(Request::Look);
        } else if !self.engine.is_at(|request| matches!(request, Request::Seek(_))) {
            self.state.scrubbing = None;
        }
        self.state.playing &= frame.timeline.stopped.is_none();
        if let Some(lesson) = &frame.story.lesson
            && lesson.passed
            && self.state.embed.is_none()
            && !self.state.passed_lessons.contains(&lesson.name)
        {
            lessons::record_pass(&lesson.name);
            self.state.passed_lessons.push(lesson.name.clone());
        }
        let before = self.state.frame.as_ref().and_then(|frame| frame.story.lesson.as_ref());
        // On a narrow screen the goal may be out of sight.
        if before
            .zip(frame.story.lesson.as_ref())
            .is_some_and(|(before, now)| before.name == now.name && now.passed && !before.passed)
        {
            self.tell("You have passed this lesson".into(), false);
        }
        self.state.frame = Some(frame);
    }

    /// Proving fixes takes many runs, so it is asked for once, when a place for them is on screen.
    fn ask_for_fixes(&mut self) {
        let body = self.state.frame.iter().flat_map(|frame| &frame.inspector.body);
        let wanted = body.into_iter().find_map(|block| match block {
            Block::Fixes(subject) => Some(subject),
            _ => None,
        });
        let known = self.state.fixes.as_ref().map(|(subject, _)| subject);
        match wanted {
            None => self.state.fixes = None,
            Some(subject) if known != wanted && self.engine.is_idle() => {
                self.engine.ask(Request::Fixes(subject.clone()));
            }
            Some(_) => {}
        }
    }

    fn answer(&mut self, request: Request, answer: Answer) {
        let state = &mut self.state;
        match answer {
            Answer::Problem(problem) => self.refuse(&request, problem),
            Answer::Examples(examples) => state.examples = examples,
            Answer::Opened(opened) => self.opened(request, opened),
            Answer::Done(text) => {
                if !state.playing && takes_effect_in_time(&request) {
                    self.engine.ask(Request::Advance(SETTLING));
                }
                match request {
                    Request::Submit(_) => self.close_form(),
                    Request::Rewrite(_) => {
                        drafts::keep_unapplied(None);
                        state.yaml = state
                            .yaml
                            .take()
                            .map(|pane| YamlPane { text: pane.text, ..YamlPane::default() });
                    }
                    Request::Include(_) => state.dialog = None,
                    Request::Minimise { .. } => (state.dialog, state.focus.page) = (None, 0),
                    Request::Fork => state.focus.compare = None,
                    _ => {}
                }
                // The terminal shows its own answer.
                if !matches!(request, Request::Type(_)) {
                    self.tell(text, !matches!(request, Request::Undo | Request::Redo));
                }
            }
            Answer::Form(form) => {
                self.engine.ask(Request::Preview(form.clone()));
                state.form = Some(OpenForm { form, commands: Vec::new(), problem: None });
                self.focus_next = Some(".inspector");
            }
            Answer::Preview(commands) => {
                if let Some(open) = &mut state.form {
                    open.commands = commands;
                }
            }
            Answer::Text(text) => {
                if let Some(pane) = state.yaml.as_mut().filter(|pane| !pane.edited) {
                    (pane.text, pane.problem) = (text, None);
                }
            }
            Answer::Completions(words) => state.completions = (state.completions.0 + 1, words),
            Answer::Share(share) => {
                if let Some(embed) = &mut state.embed {
                    let query = address::query(&[("variant", share.variant)]);
                    embed.full_address = format!("{}{query}#{}", address::base(), share.fragment);
                } else if let Some(Dialog::Share(dialog)) = &mut state.dialog
                    && request == (Request::Share { anonymise: dialog.options.anonymise })
                {
                    dialog.share = Some(share);
                }
            }
            Answer::Fixes(subject, fixes) => state.fixes = Some((subject, fixes)),
            Answer::Odds(odds) => {
                if let Some(Dialog::Job { .. }) = state.dialog {
                    state.dialog = Some(Dialog::Odds(odds));
                }
            }
            Answer::Progress { percent, text } => {
                if matches!(&state.dialog, Some(Dialog::Job { request: wanted, .. }) if *wanted == request)
                {
                    self.engine.ask(request.clone());
                    state.dialog = Some(Dialog::Job { request, percent, text });
                }
            }
        }
    }

    fn opened(&mut self, request: Request, opened: Opened) {
        let (source, variant, at) = match request {
            Request::Open { source, variant, at } => (Some(source), variant, at),
            _ => (None, None, None),
        };
        if std::mem::take(&mut self.recovering) {
            return self.engine.ask(Request::Look);
        }
        let state = &mut self.state;
        let is_first = state.frame.is_some() && self.restore.is_none();
        if !is_first {
            state.alert = None;
        }
        (state.focus, state.form, state.dialog, state.fixes, state.toast) =
            (opened.focus, None, None, None, None);
        if let Some(pane) = state.yaml.as_mut().filter(|pane| pane.edited && !is_first) {
            pane.hidden = true;
        }
        state.playing = !opened.paused && at.is_none();
        if let Some(selection) = self.opening_selection.take() {
            state.focus.selection = Some(selection);
        }
        if let Some(embed) = &state.embed {
            state.playing &= embed.autoplay;
            state.focus.panel = embed.panels.first().copied();
        }
        self.engine.ask(Request::Look);
        let length = state.frame.as_ref().map_or(0, |frame| frame.timeline.story_end);
        state.speed = SPEEDS
            .into_iter()
            .find(|&speed| length <= STORY_LENGTH * i64::from(speed))
            .unwrap_or(60);
        // The lessons of a course share one draft.
        if source.is_some() {
            self.draft = self.opening_draft.take();
        }
        // On the first load the address is already right, or is a broken link that the user may want to mend.
        if state.embed.is_none() && !is_first {
            match &source {
                Some(Source::Link(_)) => {}
                Some(Source::Example(name)) => {
                    let options = [("example", Some(name.clone())), ("variant", variant)];
                    address::replace(&address::query(&options), None);
                }
                _ => address::replace("", self.draft.as_deref()),
            }
        }
        self.restore = source.or(self.restore.take());
        self.refresh_yaml();
    }

    fn refuse(&mut self, request: &Request, problem: Problem) {
        let state = &mut self.state;
        match (request, &mut state.form, &mut state.yaml) {
            (Request::Preview(_), Some(open), _) => open.commands.clear(),
            (Request::Preview(_), None, _) => {}
            (Request::Submit(_), Some(open), _) => open.problem = Some(problem),
            (Request::Rewrite(_) | Request::Text, _, Some(pane)) => pane.problem = Some(problem),
            (Request::Open { .. } | Request::Include(_), ..) => {
                let was_draft = self.opening_draft.take().is_some();
                self.opening_selection = None;
                self.refuse_import(problem);
                if self.state.embed.is_some() {
                    return;
                }
                match (&self.state.frame, was_draft) {
                    (None, false)
                        if !matches!(request, Request::Open { source: Source::Welcome, .. }) =>
                    {
                        self.open_last_work();
                    }
                    (None, true) => self.open(Source::Welcome),
                    _ => {}
                }
            }
            _ => (state.dialog, state.alert) = (None, Some(problem.message)),
        }
    }

    pub(super) fn refuse_import(&mut self, refusal: Problem) {
        match &mut self.state.dialog {
            Some(Dialog::Import { problem, .. }) => *problem = Some(refusal),
            _ => self.state.alert = Some(refusal.message),
        }
    }

    fn save(&mut self, saved: Saved, at: i64) {
        if self.state.embed.is_some() {
            self.engine.ask(Request::Share { anonymise: false });
        } else {
            let id = self.draft.get_or_insert_with(drafts::new_id);
            address::replace("", Some(id));
            if drafts::write(id, &saved, at).is_none() {
                let warning = "This browser has no room for the scenario, so a reload loses it. Share offers a file.";
                self.tell(warning.into(), false);
            }
            self.state.drafts = drafts::list();
        }
        self.restore = Some(Source::Text(saved.text));
        self.state.fixes = None;
        self.refresh_yaml();
    }
}
