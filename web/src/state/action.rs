//! All that can happen to the page.

use podyard_view::{File, Intent, Millis, Panel, Reply, Request, Subject};

use super::{Call, FieldEdit, Opening, ShareOptions, Slide, Syllabus};
use crate::address::Address;
use crate::drafts::{Entry, Unstored};
use crate::place::Place;

#[derive(Clone)]
pub enum Action {
    /// What a button in a document stands for.
    Follow(Intent),
    Ask(Request),
    /// Undo or redo, by their keys.
    Shortcut(Request),
    /// Closes the innermost thing that is open.
    Escape,

    // The clock.
    Play(bool),
    Speed(u32),
    Scrub(Millis),
    /// This much real time has passed while the page was in sight and the engine idle.
    Tick(Millis),

    // What is on screen.
    Select(Option<Subject>),
    Panel(Option<Panel>),
    TallPanel(bool),
    GroupBy(Option<String>),
    Search(String),
    Namespace(Option<String>),
    Page(usize),
    Compare(Option<String>),

    // Teaching.
    TogglePresenting,
    Slide(Slide),
    /// Shows the link for the trainer, under this name.
    HandIn(String),
    /// Shows the dialog for a new course, as it was left.
    OpenSyllabus,
    PlanCourse(Syllabus),
    BundleCourse,

    // Typing.
    ShowYaml(bool),
    EditYaml(String),
    ApplyYaml,
    RevertYaml,
    EditField(FieldEdit),
    SubmitForm,
    CloseForm,
    SetFormAside,
    KeepLine(String),

    // Dialogs and messages.
    OpenImport,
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
    ToastOver,
    DismissAlert,

    // Drafts and the address.
    OpenDraft(String),
    RemoveDraft(String),
    PutBackDraft(String),
    /// Opens what the address names. It takes an embed back to how it began.
    FollowAddress,

    // What the browser and the engine report.
    AddressRead {
        address: Box<Address>,
        place: Option<Box<Place>>,
    },
    Open(Box<Opening>),
    DraftsListed {
        drafts: Vec<Entry>,
        unstored: Vec<Unstored>,
    },
    /// Version 0.1.0 left YAML behind that was not applied.
    OldYamlFound(String),
    Called(Call),
    Replied(Box<Reply>),
    Crashed(String),
}
