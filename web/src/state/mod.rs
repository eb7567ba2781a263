//! All that the page remembers, and how each action changes it. Nothing here touches the browser.

mod action;
mod dialog;
mod effect;
mod forms;
mod host;
mod opening;
mod presenting;
mod reducer;
mod replies;
mod requests;
mod shown;
mod teaching;
mod yaml;

use std::collections::VecDeque;
use std::rc::Rc;

use podyard_view::{Document, Example, Focus, Millis, Panel, Request, Source, Subject};

pub use self::action::Action;
pub use self::dialog::{Dialog, Import, Job, ShareDialog, ShareOptions};
pub use self::effect::{Beginning, Chore, Effect, Target};
pub use self::forms::{FieldChange, FieldEdit, OpenForm};
pub use self::host::{Call, Report};
pub use self::opening::Opening;
pub use self::presenting::{Presenting, Slide};
pub use self::shown::Shown;
pub use self::teaching::{HandInDialog, Origin, Part, Syllabus};
pub use self::yaml::YamlPane;
use crate::drafts::{Entry, Unstored};
use crate::embed::Embed;

/// Simulated seconds a second.
pub const SPEEDS: [u32; 7] = [1, 2, 5, 10, 30, 60, 300];

/// An edit takes no simulated time. This much lets its pods start or stop while the clock is
/// paused.
pub const SETTLING: Millis = 2000;

const TOAST_MS: u32 = 6000;
/// For news of a loss, which the user did not look for.
const LONG_TOAST_MS: u32 = 20_000;

#[derive(Default)]
pub struct State {
    /// Absent until a scenario has loaded.
    pub shown: Option<Shown>,
    pub focus: Focus,
    pub playing: bool,
    pub speed: u32,
    pub is_panel_tall: bool,
    /// The panel that gave its room to a comparison.
    shelved_panel: Option<Panel>,
    /// Where the user holds the timeline's thumb, until the engine is there too.
    pub scrubbing: Option<Millis>,
    pub embed: Option<Rc<Embed>>,
    pub examples: Rc<[Example]>,
    pub passed_lessons: Vec<String>,
    /// By the lesson's name.
    pub hints_used: Vec<(String, usize)>,
    pub syllabus: Syllabus,
    pub presenting: Option<Presenting>,
    /// The page around an embed has made a call, and has no answer yet.
    pub host_waits: bool,
    pub drafts: Rc<[Entry]>,
    pub unstored: Rc<[Unstored]>,
    /// Counts the scenarios opened, so that the editor's own undo stays within one.
    pub scenarios_opened: u32,
    pub shows_yaml: bool,
    /// Absent until the open scenario's text has come.
    pub yaml: Option<Rc<YamlPane>>,
    /// Unapplied YAML from before an upgrade, until the text that it was made from has come.
    old_unapplied: Option<String>,
    pub forms: forms::Forms,
    /// What was typed into the paste dialog and not loaded.
    import_text: String,
    /// What was typed into the terminal and not run.
    pub unsent_line: String,
    pub dialog: Option<Dialog>,
    pub fixes: Option<Rc<Fixes>>,
    /// That in which they were last asked for.
    fixes_situation: podyard_view::Situation,
    pub completions: Rc<Completions>,
    /// A refusal that has no better place; it stays until dismissed.
    pub alert: Option<String>,
    pub toast: Option<Toast>,
    /// What the user is waiting for.
    pub busy: Option<String>,
    /// What brings the open scenario back after a crash.
    restore: Option<Source>,
    /// The engine has crashed and has not loaded a scenario since.
    is_recovering: bool,
    /// One for each request to open that has not been answered.
    openings: VecDeque<Opening>,
    /// What is to be asked of the engine.
    pub requests: requests::Requests,
    /// What is to be done in the browser, oldest first.
    pub effects: VecDeque<Effect>,
}

#[derive(PartialEq, Eq)]
pub struct Fixes {
    pub subject: Subject,
    pub document: Document,
}

/// The words that could end the terminal's line.
#[derive(Default, PartialEq, Eq)]
pub struct Completions {
    /// Counts the answers, since two in a row may be the same.
    pub serial: u32,
    pub words: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub struct Toast {
    pub text: String,
    pub undo: Option<Undo>,
}

/// What takes back the very thing that a toast tells of.
#[derive(Clone, PartialEq)]
pub enum Undo {
    LastEdit,
    RemovalOfDraft(String),
}

impl State {
    pub fn new() -> State {
        State { speed: 1, ..State::default() }
    }

    pub fn now(&self) -> Millis {
        self.shown.as_ref().map_or(0, |shown| shown.timeline.now)
    }

    pub fn variant(&self) -> Option<String> {
        self.shown.as_ref()?.story.variant.clone()
    }

    pub fn is_read_only(&self) -> bool {
        self.embed.as_ref().is_some_and(|embed| embed.read_only)
    }

    pub fn has_unapplied_yaml(&self) -> bool {
        self.yaml.as_ref().is_some_and(|pane| pane.is_edited())
    }

    /// Whether the page holds something that the user has typed and no draft has. An embed never
    /// stands in the way of the page around it.
    pub fn would_lose_work(&self) -> bool {
        let is_being_saved = self.requests.unanswered().any(|request| {
            reducer::moves_undo(request) || matches!(request, Request::Keep(Some(_)))
        });
        let is_importing = matches!(&self.dialog, Some(Dialog::Import(it)) if !it.text.is_empty());
        let has_forms = self.forms.is_half_filled() || !self.forms.waiting.is_empty();
        self.embed.is_none()
            && (is_being_saved || is_importing || has_forms || !self.unstored.is_empty())
    }

    fn order(&mut self, effect: Effect) {
        self.effects.push_back(effect);
    }

    fn tell(&mut self, text: impl Into<String>) {
        self.show_toast(Toast { text: text.into(), undo: None }, TOAST_MS);
    }

    fn show_toast(&mut self, toast: Toast, milliseconds: u32) {
        self.toast = Some(toast);
        self.order(Effect::TimeToast { milliseconds });
    }
}
