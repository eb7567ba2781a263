//! What each thing that the user does leads to.

use podyard_view::{File, Focus, Intent, Moment, Panel, Request, Source, Subject};

use super::{App, Msg};
use crate::address::{self, Address};
use crate::state::{Act, Dialog, ShareDialog, ShareOptions, State, YamlPane};
use crate::{browser, drafts, embed};

impl App {
    pub(super) fn act(&mut self, act: Act) {
        match act {
            Act::Intent(intent) => self.follow(intent),
            Act::Ask(request) => self.ask(request),
            Act::Play(playing) => self.state.playing = playing,
            Act::Reset => {
                let address = Address::read();
                self.state.embed = address.embed.clone();
                self.open_address(address);
            }
            Act::Speed(speed) => self.state.speed = speed,
            Act::Scrub(at) => {
                self.state.scrubbing = Some(at);
                self.ask(Request::Seek(Moment::At(at)));
            }
            Act::Select(subject) => self.select(subject),
            Act::Panel(panel) => {
                self.focus_next = (panel == Some(Panel::Terminal)).then_some(".terminal input");
                self.refocus(|focus| focus.panel = panel);
            }
            Act::GroupBy(key) => self.refocus(|focus| (focus.group_by, focus.page) = (key, 0)),
            Act::Search(text) => self.refocus(|focus| (focus.search, focus.page) = (text, 0)),
            Act::Namespace(name) => self.refocus(|focus| focus.namespace = name),
            Act::Page(page) => self.refocus(|focus| focus.page = page),
            Act::Compare(variant) => {
                let State { focus, shelved_panel, .. } = &mut self.state;
                match (&focus.compare, &variant) {
                    (None, _) => *shelved_panel = focus.panel.take(),
                    (_, None) => focus.panel = focus.panel.or(shelved_panel.take()),
                    _ => {}
                }
                self.refocus(|focus| focus.compare = variant);
            }
            Act::TallPanel(tall) => self.state.is_panel_tall = tall,
            Act::OpenDraft(id) => drop(self.open_draft(id)),
            Act::RemoveDraft(id) => {
                drafts::remove(&id);
                self.state.drafts = drafts::list();
            }
            Act::ShowYaml(shown) => {
                self.state.yaml.get_or_insert_default().hidden = !shown;
                self.refresh_yaml();
            }
            Act::EditYaml(text) => {
                if self.state.embed.is_none() {
                    drafts::keep_unapplied(Some(&text));
                }
                let pane = self.state.yaml.get_or_insert_default();
                (pane.text, pane.edited) = (text, true);
            }
            Act::RevertYaml => {
                drafts::keep_unapplied(None);
                self.state.yaml = Some(YamlPane::default());
                self.refresh_yaml();
            }
            Act::EditForm(form) => {
                if let Some(open) = &mut self.state.form {
                    open.form = form.clone();
                    self.engine.ask(Request::Preview(form));
                }
            }
            Act::CloseForm => self.close_form(),
            Act::Import { text, add } => {
                self.state.dialog = Some(Dialog::Import { text, add, problem: None })
            }
            Act::Pick(files) => {
                self.state.busy = Some("Reading…".into());
                self.scope
                    .send_future(async { Msg::Act(Act::Load(browser::read_files(files).await)) });
            }
            Act::Load(Ok(files)) => self.load(files),
            Act::Load(Err(message)) => {
                self.state.busy = None;
                self.refuse_import(message.into());
            }
            Act::Share(options) => self.share(options),
            Act::CloseDialog => self.state.dialog = None,
            Act::Copy(text) => self.scope.send_future(async move {
                let copied = browser::copy(&text).await;
                Msg::Act(Act::Tell(
                    if copied { "Copied" } else { "Select the text and copy it yourself" }.into(),
                ))
            }),
            Act::Tell(text) => self.tell(text, false),
            Act::Dismiss => self.state.alert = None,
            Act::Escape if self.state.dialog.is_some() => self.state.dialog = None,
            Act::Escape if self.state.form.is_some() => self.close_form(),
            Act::Escape => self.select(None),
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
            Intent::Show(panel) => self.act(Act::Panel(Some(panel))),
            Intent::Edit(_) if self.state.is_read_only() => {}
            Intent::Edit(id) => self.engine.ask(Request::OpenForm(id)),
        }
    }

    fn ask(&mut self, request: Request) {
        match &request {
            _ if self.state.is_read_only() && embed::changes_scenario(&request) => return,
            Request::Seek(_) | Request::Skip { .. } => self.state.playing = false,
            Request::Odds | Request::Minimise { .. } => {
                let (request, text) = (request.clone(), "Starting…".into());
                self.state.dialog = Some(Dialog::Job { request, percent: 0, text });
            }
            Request::Seed(_) => self.state.dialog = None,
            Request::Variant(name) if self.state.focus.compare.as_ref() == Some(name) => {
                self.state.focus.compare = self.state.variant();
            }
            _ => {}
        }
        self.engine.ask(request);
    }

    fn refocus(&mut self, change: impl FnOnce(&mut Focus)) {
        change(&mut self.state.focus);
        self.engine.ask(Request::Look);
    }

    fn select(&mut self, subject: Option<Subject>) {
        self.state.form = None;
        self.state.fixes = None;
        self.focus_next = subject.is_some().then_some(".inspector");
        self.refocus(|focus| focus.selection = subject);
    }

    pub(super) fn close_form(&mut self) {
        self.state.form = None;
        self.focus_next = Some(".inspector");
    }

    pub(super) fn refresh_yaml(&mut self) {
        if self.state.shown_yaml().is_some_and(|pane| !pane.edited) {
            self.engine.ask(Request::Text);
        }
    }

    fn load(&mut self, files: Vec<File>) {
        let kilobytes = files.iter().map(|file| file.bytes.len()).sum::<usize>().div_ceil(1000);
        let size = if kilobytes < 2000 {
            format!("{kilobytes} kB")
        } else {
            format!("{} MB", kilobytes / 1000)
        };
        self.state.busy = Some(format!("Loading {size}…"));
        match self.state.dialog {
            Some(Dialog::Import { add: true, .. }) => self.engine.ask(Request::Include(files)),
            _ => self.open(Source::Files(files)),
        }
    }

    fn share(&mut self, options: ShareOptions) {
        address::remember_public_base(&options.base);
        let share = match self.state.dialog.take() {
            Some(Dialog::Share(open)) if open.options.anonymise == options.anonymise => open.share,
            _ => None,
        };
        if share.is_none() {
            self.engine.ask(Request::Share { anonymise: options.anonymise });
        }
        self.state.dialog = Some(Dialog::Share(ShareDialog { options, share }));
    }
}
