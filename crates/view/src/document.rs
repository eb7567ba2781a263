//! Explanations, panels and stories as a small tree. It has no place for markup, so a stranger's
//! text can only ever be text.

use crate::{Arrangement, FormId, Millis, Panel, Request, Subject};

pub type Document = Vec<Block>;
pub type Line = Vec<Span>;

plain_data! {
    pub enum Block {
        Heading(String),
        Paragraph(Line),
        /// Quiet text: a hint, or what an empty place is for.
        Hint(Line),
        List { ordered: bool, items: Vec<Document> },
        Code(String),
        /// Words that are not ours, and whose they are.
        Quote { source: String, text: String },
        Callout { tone: Tone, title: Line, body: Document },
        Details { summary: Line, open: bool, body: Document },
        /// Lines with something at each end: a name and its value, or a thing and its buttons.
        Rows(Vec<(Line, Line)>),
        Stats(Vec<Stat>),
        Table { head: Vec<String>, rows: Vec<Vec<Line>> },
        Bars { legend: Vec<String>, bars: Vec<Bar> },
        Chart(Chart),
        Actions(Vec<Action>),
        /// A part of the inspector that the page treats as one.
        Section(Section, Document),
        /// Side by side where there is room.
        Columns(Vec<Document>),
        /// Where the page puts the proven fixes for a subject, once it has asked for them.
        /// They are asked for again when the text changes, which stands for what they depend on.
        Fixes(Subject, String),
    }

    #[derive(Copy)]
    pub enum Section {
        Findings,
        Workloads,
        /// A long list to choose from, which scrolls by itself.
        Choices,
    }

    pub enum Span {
        Text(String),
        Strong(String),
        Emphasis(String),
        Quiet(String),
        Code(String),
        /// An `http` or `https` address.
        Link { text: String, url: String },
        Badge(Tone, String),
        /// A workload's colour.
        Swatch(u8),
        /// Reads as a link.
        Jump(Action),
        Button(Action),
        /// A label or a taint, with the action that removes it.
        Tag(String, Action),
        Switch(bool, Action),
    }

    #[derive(Copy, Default, PartialOrd, Ord)]
    pub enum Tone {
        #[default]
        Plain,
        Good,
        Info,
        Warning,
        Bad,
    }

    pub struct Action {
        pub label: String,
        /// A fuller name, for a label such as `+`.
        pub title: Option<String>,
        pub intent: Intent,
    }

    pub enum Intent {
        Request(Box<Request>),
        Select(Subject),
        /// Pauses at a moment, with something selected.
        Visit(Millis, Option<Subject>),
        Show(Panel),
        Edit(FormId),
        Arrange(Arrangement),
        NextHint,
    }

    pub struct Stat {
        pub label: String,
        pub value: String,
        pub tone: Tone,
    }

    /// A stacked bar; `parts` follows the legend.
    pub struct Bar {
        pub label: Line,
        pub parts: Vec<i64>,
        pub text: String,
    }

    pub struct Chart {
        pub title: String,
        pub unit: String,
        pub times: Vec<Millis>,
        pub series: Vec<Series>,
    }

    pub struct Series {
        pub name: String,
        pub tone: Tone,
        pub values: Vec<u64>,
    }
}

impl From<&str> for Span {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Span {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Action> for Span {
    fn from(action: Action) -> Self {
        Self::Button(action)
    }
}

impl Block {
    pub fn is_folded(&self) -> bool {
        matches!(self, Block::Details { open: false, .. })
    }
}
