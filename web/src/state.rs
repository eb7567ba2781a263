//! All that the page remembers, and all that the user can do.

use podyard_view::{
    Command, Document, Example, File, Focus, Form, Frame, Intent, Millis, Panel, Problem, Request,
    Share, Subject,
};

use crate::drafts;
use crate::embed::Embed;

/// Simulated seconds a second.
pub const SPEEDS: [u32; 7] = [1, 2, 5, 10, 30, 60, 300];

#[derive(Default)]
pub struct State {
    pub frame: Option<Frame>,
    pub focus: Focus,
    pub playing: bool,
    pub speed: u32,
    pub is_panel_tall: bool,
    /// The panel that gave its room to a comparison.
    pub shelved_panel: Option<podyard_view::Panel>,
    /// Where the user holds the timeline's thumb, until the engine is there too.
    pub scrubbing: Option<Millis>,
    pub embed: Option<Embed>,
    pub examples: Vec<Example>,
    pub passed_lessons: Vec<String>,
    pub drafts: Vec<drafts::Entry>,
    pub yaml: Option<YamlPane>,
    pub form: Option<OpenForm>,
    pub dialog: Option<Dialog>,
    pub fixes: Option<(Subject, Document)>,
    /// Counts the answers, since two in a row may be the same.
    pub completions: (u32, Vec<String>),
    /// A refusal that has no better place; it stays until dismissed.
    pub alert: Option<String>,
    pub toast: Option<Toast>,
    /// What the user is waiting for.
    pub busy: Option<String>,
}

#[derive(Default)]
pub struct YamlPane {
    pub text: String,
    /// The text has changes that are not applied, and nothing may overwrite it.
    pub edited: bool,
    pub problem: Option<Problem>,
    /// The story is shown in its place, while its edits wait.
    pub hidden: bool,
}

pub struct OpenForm {
    pub form: Form,
    pub commands: Vec<Command>,
    pub problem: Option<Problem>,
}

pub enum Dialog {
    Import {
        text: String,
        add: bool,
        problem: Option<Problem>,
    },
    Share(ShareDialog),
    /// A long job; closing the dialog abandons it.
    Job {
        request: Request,
        percent: u8,
        text: String,
    },
    Odds(Document),
}

#[derive(Default)]
pub struct ShareDialog {
    pub options: ShareOptions,
    pub share: Option<Share>,
}

#[derive(Clone, Default)]
pub struct ShareOptions {
    pub base: String,
    pub at_this_moment: bool,
    pub anonymise: bool,
}

pub struct Toast {
    pub text: String,
    pub undoable: bool,
}

#[derive(Clone)]
pub enum Act {
    Intent(Intent),
    Ask(Request),
    Play(bool),
    /// Takes an embed back to how it opened.
    Reset,
    Speed(u32),
    Scrub(Millis),
    Select(Option<Subject>),
    Panel(Option<Panel>),
    TallPanel(bool),
    GroupBy(Option<String>),
    Search(String),
    Namespace(Option<String>),
    Page(usize),
    Compare(Option<String>),
    OpenDraft(String),
    RemoveDraft(String),
    ShowYaml(bool),
    EditYaml(String),
    RevertYaml,
    EditForm(Form),
    CloseForm,
    Import {
        text: String,
        add: bool,
    },
    Pick(Vec<web_sys::File>),
    Load(Result<Vec<File>, String>),
    Share(ShareOptions),
    CloseDialog,
    Copy(String),
    Tell(String),
    Dismiss,
    /// Closes the innermost thing that is open.
    Escape,
}

impl State {
    pub fn now(&self) -> Millis {
        self.frame.as_ref().map_or(0, |frame| frame.timeline.now)
    }

    pub fn variant(&self) -> Option<String> {
        self.frame.as_ref()?.story.variant.clone()
    }

    pub fn is_read_only(&self) -> bool {
        self.embed.as_ref().is_some_and(|embed| embed.read_only)
    }

    pub fn shown_yaml(&self) -> Option<&YamlPane> {
        self.yaml.as_ref().filter(|pane| !pane.hidden)
    }
}
