//! What the page does with the engine's replies.

use std::rc::Rc;

use podyard_view::{
    Answer, Authoring, Block, Focus, Form, Frame, Millis, Moment, Panel, Problem, Reply, Request,
    Saved, Source, StepState,
};

use super::reducer::moves_undo;
use super::{
    Chore, Completions, Dialog, Effect, Fixes, Job, LONG_TOAST_MS, SETTLING, Shown, State,
    TOAST_MS, Target, Toast, Undo,
};

const WAITS_FOR_THE_CLOCK: &str = "A command waits for the clock: press Play. ";

fn takes_effect_in_time(request: &Request) -> bool {
    match request {
        Request::Submit(form) => form.id.runs_commands(),
        Request::Run(_)
        | Request::Fix(_)
        | Request::Scale { .. }
        | Request::Type(_)
        | Request::Switch { .. } => true,
        _ => false,
    }
}

impl State {
    pub(super) fn receive(&mut self, reply: Reply) {
        let Some(request) = self.requests.finish() else { return };
        if matches!(request, Request::Open { .. } | Request::Include(_) | Request::Bundle { .. }) {
            self.busy = None;
        }
        if let Some(frame) = reply.frame {
            self.show(frame, &request);
        }
        // The user may have selected something else by now.
        let is_on_a_pod = self.focus.selection.as_ref().is_some_and(|it| it.kind == "Pod");
        if reply.select.is_some() && (is_on_a_pod || matches!(request, Request::Replay(_))) {
            self.focus.selection = reply.select;
        }
        if let Some(answer) = reply.answer {
            self.answer(&request, answer);
        }
        if let Some(saved) = reply.saved {
            self.save(saved, &request);
        }
        self.ask_for_fixes();
    }

    fn show(&mut self, frame: Frame, request: &Request) {
        let shown = Shown::new(frame, self.shown.as_ref());
        self.follow_the_clock(&shown, request);
        self.pace_presentation(&shown, request);
        if let Some(lesson) = &shown.story.lesson
            && lesson.passed
            && lesson.is_own_work
        {
            self.pass(lesson);
        }
        let had_descheduler = self.shown.as_ref().is_some_and(|old| old.offers(Panel::Descheduler));
        let has_started_descheduler =
            takes_effect_in_time(request) && !had_descheduler && shown.offers(Panel::Descheduler);
        // Its first round is a whole interval away; the panel says when, and offers one now.
        if has_started_descheduler
            && self.focus.panel != Some(Panel::Terminal)
            && self.embed.is_none()
        {
            self.show_panel(Some(Panel::Descheduler));
        }
        // Undo may have taken the other variant away.
        if self.focus.compare.as_ref().is_some_and(|name| !shown.story.variants.contains(name)) {
            self.compare(None);
        }
        if *request == Request::Advance(SETTLING) {
            self.mention_pause(&shown);
        }
        self.shown = Some(shown);
    }

    /// A click's command that has not ended by now would seem to hang.
    fn mention_pause(&mut self, shown: &Shown) {
        let is_waiting = shown.story.steps.iter().any(|step| step.state == StepState::Running);
        if let Some(toast) = &mut self.toast
            && is_waiting
            && !self.playing
            && !toast.text.starts_with(WAITS_FOR_THE_CLOCK)
        {
            toast.text.insert_str(0, WAITS_FOR_THE_CLOCK);
        }
    }

    fn follow_the_clock(&mut self, shown: &Shown, request: &Request) {
        let timeline = &shown.timeline;
        // Only the clock's own arrival pauses, or Play could never get past the step.
        let has_come_to_a_step =
            matches!(request, Request::Advance(_)) && timeline.paused_before_step.is_some();
        if has_come_to_a_step || timeline.stopped.is_some() {
            self.playing = false;
        }
        if timeline.seeking.is_some() {
            self.look();
        } else if !self.requests.unanswered().any(|request| matches!(request, Request::Seek(_))) {
            self.scrubbing = None;
        }
    }

    fn save(&mut self, saved: Saved, request: &Request) {
        self.restore = Some(Source::Text(saved.text.clone()));
        if !matches!(request, Request::Keep(_)) {
            self.fixes = None;
            self.refresh_yaml();
        }
        if self.embed.is_some() {
            // An embed keeps nothing, but its link to the whole page holds the edits.
            self.requests.push(Request::Share { anonymise: false });
            return;
        }
        // A draft opens where its last edit has taken effect.
        let settling: Millis = if takes_effect_in_time(request) { SETTLING } else { 0 };
        let is_untouched = matches!(request, Request::Lesson(_));
        self.order(Effect::Keep(Chore::Save { saved, at: self.now() + settling, is_untouched }));
    }

    /// Proving fixes takes many runs, so it is asked for once, when a place for them is on screen.
    fn ask_for_fixes(&mut self) {
        let mut body = self.shown.iter().flat_map(|shown| &shown.inspector.body);
        let Some(Block::Fixes(subject, situation)) =
            body.find(|block| matches!(block, Block::Fixes(..)))
        else {
            self.fixes = None;
            return;
        };
        let is_known = self.fixes.as_ref().is_some_and(|fixes| fixes.subject == *subject)
            && self.fixes_situation == *situation;
        let is_bare_figure = self.embed.as_ref().is_some_and(|it| it.is_figure && !it.inspector);
        let is_in_sight = !is_bare_figure && self.presenting.is_none();
        if !is_known && is_in_sight && self.requests.is_idle() {
            self.fixes_situation = situation.clone();
            self.requests.push(Request::Fixes(subject.clone()));
        }
    }

    fn answer(&mut self, request: &Request, answer: Answer) {
        match answer {
            Answer::Problem(problem) => self.refuse(request, problem),
            Answer::Examples(examples) => self.examples = examples.into(),
            Answer::Opened(opened) => self.opened(request, opened),
            Answer::Done(text) => {
                self.finish_edit(request);
                self.tell_of_edit(request, text);
            }
            Answer::Compare(variant) => {
                self.finish_edit(request);
                self.compare(Some(variant));
                // On a phone the menu that asked for it is far below.
                self.order(Effect::Focus(Target::Stage));
            }
            Answer::Looked => {}
            Answer::Form(form) => {
                self.forms.open(form);
                self.preview_form();
                self.order(Effect::Focus(Target::Inspector));
            }
            Answer::Preview(commands) => {
                if let Request::Preview(form) = request
                    && let Some(open) = self.forms.with_id(&form.id)
                {
                    open.commands = commands.into();
                }
            }
            Answer::Text(text) => self.receive_yaml(text),
            Answer::Completions(words) => {
                let serial = self.completions.serial + 1;
                self.completions = Rc::new(Completions { serial, words });
            }
            Answer::Share(share) => self.receive_share(request, share),
            Answer::Bundle(bundle) => {
                if let Some(Dialog::NewCourse(result)) = &mut self.dialog {
                    *result = Some(bundle);
                }
            }
            Answer::Fixes(subject, document) => {
                self.fixes = Some(Rc::new(Fixes { subject, document }));
            }
            Answer::Odds(odds) => {
                if let Some(Dialog::Job(_)) = self.dialog {
                    self.dialog = Some(Dialog::Odds(odds));
                }
            }
            Answer::WhatIf(document) => {
                let is_awaited = matches!(self.dialog, Some(Dialog::Job(_)));
                if is_awaited || matches!(request, Request::Questions(_)) {
                    self.dialog = Some(Dialog::WhatIf(document));
                }
            }
            Answer::Progress { percent, text } => {
                self.receive_progress(Job { request: request.clone(), percent, text });
            }
        }
    }

    fn finish_edit(&mut self, request: &Request) {
        if !self.playing && self.host_waits && matches!(request, Request::Type(_)) {
            self.requests.push(Request::Seek(Moment::End));
        } else if !self.playing && takes_effect_in_time(request) {
            self.requests.push(Request::Advance(SETTLING));
        }
        match request {
            Request::Submit(form) => {
                self.forms.close(&form.id);
                self.order(Effect::Focus(Target::Inspector));
            }
            Request::Rewrite(applied) => self.applied_yaml(applied),
            Request::Include(_) => {
                self.dialog = None;
                self.import_text.clear();
            }
            Request::Minimise { .. } => {
                self.dialog = None;
                // What was selected, searched for or compared may be among what was cut.
                let Focus { panel, group_by, .. } = std::mem::take(&mut self.focus);
                self.focus = Focus { panel, group_by, ..Focus::default() };
                self.look();
            }
            Request::Author(Authoring::RemoveGoal(_)) => self.alert = None,
            Request::Author(_) => {
                self.alert = None;
                self.focus.selection = None;
                self.look();
            }
            Request::Fork => self.focus.compare = None,
            _ => {}
        }
    }

    fn tell_of_edit(&mut self, request: &Request, text: String) {
        let is_edit = request.changes_scenario();
        let drops_steps = is_edit && self.shown.as_ref().is_some_and(|it| it.dropped_steps > 0);
        // The terminal and the knobs show their own answers.
        if matches!(request, Request::Type(_) | Request::Turn { .. }) && !drops_steps {
            self.toast.take_if(|toast| toast.undo.is_some());
            return;
        }
        let is_undoable = is_edit && !self.requests.unanswered().any(moves_undo);
        let toast = Toast { text, undo: is_undoable.then_some(Undo::LastEdit) };
        self.show_toast(toast, if drops_steps { LONG_TOAST_MS } else { TOAST_MS });
    }

    fn refuse(&mut self, request: &Request, problem: Problem) {
        match request {
            Request::Preview(form) => {
                if let Some(open) = self.forms.with_id(&form.id) {
                    open.commands = Rc::default();
                }
            }
            Request::Submit(form) => self.refuse_form(form, problem),
            Request::Rewrite(_) => match self.yaml_mut() {
                Some(pane) => pane.problem = Some(problem),
                None => self.alert = Some(problem.message),
            },
            Request::Include(_) => self.refuse_import(problem),
            Request::Open { .. } => self.refuse_opening(problem),
            _ => {
                self.dialog = None;
                self.alert = Some(problem.message);
            }
        }
    }

    fn refuse_form(&mut self, form: &Form, problem: Problem) {
        let Some(open) = self.forms.with_id(&form.id) else {
            self.alert = Some(problem.message);
            return;
        };
        let has_field = problem.field.is_some();
        open.refuse(problem);
        if has_field {
            self.order(Effect::Focus(Target::WrongField));
        }
    }
}
