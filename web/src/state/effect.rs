//! What the reducer asks the browser to do.

use podyard_view::{Millis, Saved, Source};

use super::Syllabus;
use crate::drafts::Kept;

pub enum Effect {
    /// After the next render.
    Focus(Target),
    TimeToast {
        milliseconds: u32,
    },
    ReadFiles(Vec<web_sys::File>),
    Copy(String),
    RememberPublicBase(String),
    RecordPass(String),
    RecordHints(String, usize),
    RestartEngine,
    Keep(Chore),
}

/// What can be given the keyboard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Inspector,
    /// The same, scrolled to.
    Findings,
    Stage,
    Presentation,
    Prompt,
    WrongField,
}

/// Work with the drafts and the address.
pub enum Chore {
    ReadAddress,
    OpenLastWork,
    OpenDraft(String),
    RemoveDraft(String),
    PutBackDraft(String),
    /// Reads the course's drafts, and asks for its link.
    Bundle(Syllabus),
    Begin(Box<Beginning>),
    Save {
        saved: Saved,
        /// Where the draft is to open.
        at: Millis,
        /// It only says which lesson is open.
        is_untouched: bool,
    },
}

/// A scenario has opened.
pub struct Beginning {
    /// `None` for the next lesson.
    pub source: Option<Source>,
    pub draft: Option<Kept>,
    /// What the address gets in place of its options and link. `None` leaves them.
    pub query: Option<String>,
}
