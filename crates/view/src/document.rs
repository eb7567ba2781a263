//! Explanations, panels and stories as a small tree. It has no place for markup, so a stranger's
//! text can only ever be text.

use crate::{Arrangement, FormId, Millis, Request, Subject};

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
        Fixes(Subject, Situation),
    }

    /// What fixes depend on, so that they are asked for again when it changes.
    #[derive(Default)]
    pub struct Situation {
        pub finding: String,
        /// How often a node autoscaler has acted.
        pub turns: u64,
        /// The replicas that each pod autoscaler proposes, and those that it sets.
        pub wishes: Vec<(i64, i64)>,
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
