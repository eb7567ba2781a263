//! What each action leads to.

use podyard_view::{FormId, Intent, Millis, Moment, Panel, Request, Subject};

use super::{
    Action, Chore, Dialog, Effect, FieldEdit, Job, Opening, State, TOAST_MS, Target, Toast, Undo,
};

/// Whether Undo may mean something else after this request.
pub(super) fn moves_undo(request: &Request) -> bool {
    request.changes_scenario()
        || matches!(request, Request::Undo | Request::Redo | Request::Turn { .. })
}

/// Whether asking for it again before the answer has come is a slip, such as a double click.
fn counts_once(request: &Request) -> bool {
    matches!(request, Request::Submit(_) | Request::Run(_) | Request::Fix(_) | Request::Rewrite(_))
}

impl State {
    pub fn reduce(&mut self, action: Action) {
        self.take(action);
        // A frame may be older than the user's last click, which its controls must still show.
        if let Some(shown) = &mut self.shown {
            for request in self.requests.unanswered() {
                shown.anticipate(request);
            }
        }
    }

    fn take(&mut self, action: Action) {
        match action {
            Action::Follow(intent) => self.follow(intent),
            Action::Ask(request) => self.ask(request),
            Action::Shortcut(request) => self.shortcut(request),
            Action::Escape => self.escape(),

            Action::Play(playing) => self.playing = playing,
            Action::Speed(speed) => self.speed = speed,
            Action::Scrub(at) => {
                self.scrubbing = Some(at);
                self.ask(Request::Seek(Moment::At(at)));
            }
            Action::Tick(elapsed) => self.tick(elapsed),

            Action::Select(subject) => self.select(subject),
            Action::Panel(panel) => self.show_panel(panel),
            Action::TallPanel(tall) => self.is_panel_tall = tall,
            Action::GroupBy(key) => {
                self.focus.group_by = key;
                self.turn_to_page(0);
            }
            Action::Search(text) => {
                self.focus.search = text;
                self.turn_to_page(0);
            }
            Action::Namespace(name) => {
                self.focus.namespace = name;
                self.look();
            }
            Action::Page(page) => self.turn_to_page(page),
            Action::Compare(variant) => self.compare(variant),

            Action::TogglePresenting => self.toggle_presenting(),
            Action::Slide(slide) => self.slide(slide),
            Action::HandIn(learner) => self.hand_in(learner),
            Action::OpenSyllabus => self.plan_course(self.syllabus.clone()),
            Action::PlanCourse(syllabus) => self.plan_course(syllabus),
            Action::BundleCourse => self.bundle_course(),

            Action::ShowYaml(shown) => self.show_yaml(shown),
            Action::EditYaml(text) => self.edit_yaml(text),
            Action::ApplyYaml => self.apply_yaml(),
            Action::RevertYaml => self.revert_yaml(),
            Action::EditField(edit) => self.edit_field(edit),
            Action::SubmitForm => self.submit_form(),
            Action::CloseForm => self.close_form(),
            Action::SetFormAside => {
                self.forms.set_aside();
                self.order(Effect::Focus(Target::Inspector));
            }
            Action::KeepLine(line) => self.unsent_line = line,

            Action::OpenImport => self.show_import(self.import_text.clone(), false),
            Action::Import { text, add } => self.show_import(text, add),
            Action::Pick(files) => {
                self.busy = Some("Reading…".into());
                self.order(Effect::ReadFiles(files));
            }
            Action::Load(Ok(files)) => self.load(files),
            Action::Load(Err(message)) => self.refuse_import(message.into()),
            Action::Share(options) => self.show_share(options),
            Action::CloseDialog => self.dialog = None,
            Action::Copy(text) => self.order(Effect::Copy(text)),
            Action::Tell(text) => self.tell(text),
            Action::ToastOver => self.toast = None,
            Action::DismissAlert => self.alert = None,

            Action::OpenDraft(id) => self.order(Effect::Keep(Chore::OpenDraft(id))),
            Action::RemoveDraft(id) => self.remove_draft(id),
            Action::PutBackDraft(id) => {
                self.toast = None;
                self.order(Effect::Keep(Chore::PutBackDraft(id)));
            }
            Action::FollowAddress => self.order(Effect::Keep(Chore::ReadAddress)),

            Action::AddressRead { address, place } => self.open_address(*address, place),
            Action::Open(opening) => self.open(*opening),
            Action::DraftsListed { drafts, unstored } => {
                self.drafts = drafts.into();
                self.unstored = unstored.into();
            }
            Action::OldYamlFound(text) => {
                self.old_unapplied = Some(text);
                self.show_yaml(true);
            }
            Action::Called(call) => self.take_call(call),
            Action::Replied(reply) => self.receive(*reply),
            Action::Crashed(cause) => self.recover(&cause),
        }
    }

    fn follow(&mut self, intent: Intent) {
        match intent {
            Intent::Request(request) => self.ask(*request),
            Intent::Select(subject) => self.select(Some(subject)),
            Intent::Visit(at, subject) => {
                self.ask(Request::Seek(Moment::At(at)));
                if subject.is_some() {
                    self.select(subject);
                }
            }
            Intent::Edit(id) => self.open_form(id),
            Intent::NextHint => self.show_next_hint(),
            Intent::Arrange(arrangement) => {
                self.focus.arrangement = arrangement;
                self.look();
            }
        }
    }

    /// Passes on what the user asks for.
    pub(super) fn ask(&mut self, request: Request) {
        if self.is_read_only() && request.changes_scenario() {
            return;
        }
        if counts_once(&request) && self.requests.unanswered().any(|sent| *sent == request) {
            return;
        }
        if let Request::Open { source, variant, at, release } = request {
            self.open(Opening { variant, at, release, ..Opening::of(source) });
            return;
        }
        match &request {
            Request::Seek(_) | Request::Skip { .. } | Request::Turn { .. } => self.playing = false,
            Request::Odds
            | Request::WhatIf(_)
            | Request::ChangeOfRelease(_)
            | Request::Minimise { .. } => {
                let job = Job { request: request.clone(), percent: 0, text: "Starting…".into() };
                self.dialog = Some(Dialog::Job(job));
            }
            Request::Seed(_) => self.dialog = None,
            Request::Replay(_) => {
                self.dialog = None;
                self.playing = false;
            }
            // The two sides of a comparison swap.
            Request::Variant(name) if self.focus.compare.as_ref() == Some(name) => {
                self.focus.compare = self.variant();
            }
            _ => {}
        }
        if moves_undo(&request) {
            // Its Undo would now take back something else.
            self.toast = None;
        }
        self.requests.push(request);
    }

    /// In a form or a dialog, the keys are not meant for the cluster behind it.
    fn shortcut(&mut self, request: Request) {
        if self.forms.shown.is_none() && self.dialog.is_none() {
            self.ask(request);
        }
    }

    fn escape(&mut self) {
        if self.dialog.is_some() {
            self.dialog = None;
        } else if self.presenting.is_some() {
            self.toggle_presenting();
        } else if self.forms.is_half_filled() {
            self.tell("This form has changes. Apply or cancel it.");
        } else if self.forms.shown.is_some() {
            self.close_form();
        } else {
            self.select(None);
        }
    }

    fn tick(&mut self, elapsed: Millis) {
        if self.playing && self.dialog.is_none() {
            self.requests.push(Request::Advance(elapsed * Millis::from(self.speed)));
        }
    }

    /// Asks for a frame with the present focus.
    pub(super) fn look(&mut self) {
        self.requests.push(Request::Look);
    }

    fn turn_to_page(&mut self, page: usize) {
        self.focus.page = page;
        self.look();
    }

    fn select(&mut self, subject: Option<Subject>) {
        self.forms.yield_to_selection();
        self.fixes = None;
        if subject.is_some() {
            self.order(Effect::Focus(Target::Inspector));
        }
        self.focus.selection = subject;
        self.look();
    }

    pub(super) fn show_panel(&mut self, panel: Option<Panel>) {
        if panel == Some(Panel::Terminal) {
            self.order(Effect::Focus(Target::Prompt));
        }
        self.focus.panel = panel;
        self.look();
    }

    /// A comparison takes the panel's room, and gives it back.
    pub(super) fn compare(&mut self, variant: Option<String>) {
        if self.focus.compare.is_none() {
            self.shelved_panel = self.focus.panel.take();
        } else if variant.is_none() {
            self.focus.panel = self.focus.panel.or(self.shelved_panel.take());
        }
        self.focus.compare = variant;
        self.look();
    }

    fn open_form(&mut self, id: FormId) {
        if self.is_read_only() {
            return;
        }
        if self.forms.resume(&id) {
            self.order(Effect::Focus(Target::Inspector));
        } else {
            self.requests.push(Request::OpenForm(id));
        }
    }

    fn edit_field(&mut self, edit: FieldEdit) {
        if let Some(open) = &mut self.forms.shown {
            open.edit(edit);
        }
        self.preview_form();
    }

    pub(super) fn preview_form(&mut self) {
        if let Some(form) = self.forms.as_filled_in() {
            self.requests.push(Request::Preview(form));
        }
    }

    fn submit_form(&mut self) {
        if let Some(form) = self.forms.as_filled_in() {
            self.ask(Request::Submit(form));
        }
    }

    fn close_form(&mut self) {
        self.forms.shown = None;
        self.order(Effect::Focus(Target::Inspector));
    }

    fn remove_draft(&mut self, id: String) {
        let Some(entry) = self.drafts.iter().find(|entry| entry.id == id) else { return };
        let text = format!("Deleted the draft “{}”.", entry.title);
        self.order(Effect::Keep(Chore::RemoveDraft(id.clone())));
        self.show_toast(Toast { text, undo: Some(Undo::RemovalOfDraft(id)) }, TOAST_MS);
    }
}
