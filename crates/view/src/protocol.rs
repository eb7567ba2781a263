//! The conversation between the page and the worker: one [`Reply`] for each [`Message`].

use crate::{
    Arrangement, Authoring, Bundle, Document, FieldPath, Form, FormId, Frame, HandIn, Material,
    Millis, Panel, Tone,
};

/// The most text that the page takes.
pub const INPUT_LIMIT_BYTES: usize = 64 << 20;

/// Stands for the link, whose address only the page knows.
pub const LINK_PLACE: &str = "https://podyard.invalid/link";

plain_data! {
    pub struct Message {
        pub request: Request,
        pub focus: Focus,
    }

    /// What is on screen. It decides which views a frame carries and never changes the simulation.
    #[derive(Default)]
    pub struct Focus {
        pub selection: Option<Subject>,
        pub panel: Option<Panel>,
        /// The node label that groups the cards.
        pub group_by: Option<String>,
        pub search: String,
        pub namespace: Option<String>,
        /// Which screenful of a large cluster's nodes is shown.
        pub page: usize,
        /// The variant that runs beside the current one.
        pub compare: Option<String>,
        #[serde(default)]
        pub arrangement: Arrangement,
        /// How many of the lesson's hints are shown.
        #[serde(default)]
        pub hints_used: usize,
    }

    /// An object of the cluster. The namespace is empty for kinds that have none.
    #[derive(PartialOrd, Ord)]
    pub struct Subject {
        pub kind: String,
        pub namespace: String,
        pub name: String,
    }

    pub enum Request {
        Examples,
        Open {
            source: Source,
            variant: Option<String>,
            at: Option<Moment>,
            /// In place of the scenario's.
            release: Option<String>,
        },
        /// Adds objects to the open scenario and starts it again.
        Include(Vec<File>),
        /// Changes nothing; the focus has changed, or a long seek goes on.
        Look,
        Advance(Millis),
        Seek(Moment),
        /// Goes to the next or the previous mark on the timeline.
        Skip { forward: bool },
        /// Stops just before the step at this place, or past the last at the story's end.
        GoToStep(usize),
        /// Moves one of the author's knobs, and goes to the story's end.
        Turn { knob: usize, position: usize },
        Variant(String),
        /// Keeps the present steps and quirks as a variant, so that they can be compared.
        Fork,
        Seed(u64),
        /// Plays the present variant as this release.
        Release(String),
        /// Adds a variant that differs only by this release, unless there is one, to compare with.
        CompareRelease(String),
        /// Runs commands now, as steps. They are undone together, and all refused if one fails.
        Run(Vec<Command>),
        /// As `Run`, but it ends a running command first, as the fix's proof did.
        Fix(Vec<Command>),
        /// Adds replicas to those that a workload has by then, so that quick clicks all count.
        Scale { workload: Subject, by: i64 },
        /// Switches a scheduler plugin, a predicate, a descheduler strategy or a quirk, as a step.
        Switch { name: String, on: bool },
        /// A line from the terminal. One that only looks, or does not parse, is no step.
        Type(String),
        /// Ctrl-C: ends the newest command that is running.
        Interrupt,
        Complete(String),
        ChangeStep { index: usize, change: StepChange },
        Undo,
        Redo,
        OpenForm(FormId),
        /// Asks which commands the form would run.
        Preview(Form),
        Submit(Form),
        /// Asks for the scenario's text.
        Text,
        /// Replaces the scenario by edited text.
        Rewrite(Unapplied),
        /// Has edited text saved with the scenario, in place of any that was.
        Keep(Option<Unapplied>),
        Share { anonymise: bool },
        /// Whether the clock stops before each step of the story.
        Guide(bool),
        /// Gives a scenario that has no nodes a few.
        AddStarterNodes,
        /// Runs a lesson's solution from the lesson's start.
        Solve,
        /// Takes back all of a learner's steps.
        StartAgain,
        /// Tests a trainer's lesson. The story shows the result.
        ReviewLesson,
        Author(Authoring),
        /// Makes a course, and checks its lessons.
        Bundle { title: String, materials: Vec<Material> },
        /// Shares the course, with the attempt at the open lesson and this progress.
        HandIn(HandIn),
        /// Opens the lesson at this place of the open course.
        Lesson(usize),
        /// Asks what can be asked, with these nodes chosen.
        Questions(Vec<String>),
        /// Asks what would become of each workload's new pods on this release.
        ChangeOfRelease(String),
        /// Makes one run of the latest verdict the story's continuation.
        Replay(VerdictRow),
        /// This and the next three are long jobs, which answer [`Answer::Progress`] until done.
        Fixes(Subject),
        Odds,
        WhatIf(WhatIf),
        /// Shrinks the scenario to what still shows the finding of this kind and subject.
        Minimise { finding: String, subject: Subject },
    }

    /// A question about the cluster as it is now. Nodes go by their names.
    pub enum WhatIf {
        Drain(Vec<String>),
        Lose(Vec<String>),
        /// So many nodes at once, with so many surge nodes.
        Upgrade { at_once: usize, surge: usize },
        Restart(Subject),
        Fit(Subject),
        WeakSpots,
    }

    #[derive(Copy)]
    pub enum VerdictRow {
        Trouble(usize),
        Workload(usize),
        Fit,
    }

    pub enum Source {
        /// What a first visit shows.
        Welcome,
        /// A few empty nodes to build on.
        Starter,
        Example(String),
        /// A link's fragment, without the `#`.
        Link(String),
        Text(String),
        Files(Vec<File>),
    }

    /// The scenario's text, edited and not applied yet.
    pub struct Unapplied {
        pub text: String,
        /// The text that the editing began with.
        pub base: String,
    }

    pub struct File {
        pub name: String,
        #[serde(with = "serde_bytes")]
        pub bytes: Vec<u8>,
    }

    #[derive(Copy)]
    pub enum Moment {
        At(Millis),
        End,
    }

    pub struct Command {
        pub run: String,
        pub stdin: Option<String>,
    }

    #[derive(Copy)]
    pub enum StepChange {
        Remove,
        Earlier,
        Later,
    }

    #[derive(Default)]
    pub struct Reply {
        /// Absent until a scenario has loaded.
        pub frame: Option<Frame>,
        pub answer: Option<Answer>,
        /// The scenario, whenever the request changed it.
        pub saved: Option<Saved>,
        /// What to select: what a replay is about, or the heir of a pod that is gone.
        pub select: Option<Subject>,
    }

    /// Enough to bring the work back after a reload or a crash. It holds no Secret's data.
    pub struct Saved {
        pub title: String,
        /// A few words on its steps.
        pub summary: String,
        pub text: String,
        pub variant: Option<String>,
        pub unapplied: Option<Unapplied>,
    }

    pub enum Answer {
        /// The request was refused and nothing changed.
        Problem(Problem),
        Examples(Vec<Example>),
        Opened(Opened),
        /// An edit was made; says what it was.
        Done(String),
        /// The variant to show beside the present one.
        Compare(String),
        /// A typed line changed nothing. The transcript has what it printed.
        Looked,
        Form(Form),
        Preview(Vec<Command>),
        Text(Text),
        Completions(Vec<String>),
        Share(Share),
        Bundle(Bundle),
        Fixes(Subject, Document),
        Odds(Document),
        /// The questions that can be asked, or the answer to one.
        WhatIf(Document),
        /// A long job goes on when its request is repeated.
        Progress { percent: u8, text: String },
    }

    pub struct Problem {
        pub message: String,
        /// Counted from 1.
        pub line: Option<usize>,
        /// The field at fault, in the form that was sent.
        pub field: Option<FieldPath>,
    }

    pub struct Text {
        pub text: String,
        /// What is lost, ignored or assumed in reading it.
        pub notices: Vec<Notice>,
    }

    pub struct Notice {
        pub tone: Tone,
        pub message: String,
        /// Counted from 1.
        pub line: Option<usize>,
    }

    /// How a scenario wants to be shown at first.
    pub struct Opened {
        pub focus: Focus,
        pub paused: bool,
        /// It is a bug report, so its findings matter more than its picture.
        pub is_pasted: bool,
    }

    pub struct Share {
        /// The link's fragment, without the `#`.
        pub fragment: String,
        /// All that the link holds.
        pub text: String,
        /// What was left out of it.
        pub removed: Vec<String>,
        /// Says how its outcome differs from the original's, if it does.
        pub warning: Option<String>,
        /// A bug report, with [`LINK_PLACE`] where the link goes.
        pub markdown: String,
        /// A figure's opening picture, as SVG, and what it shows in words.
        pub poster: String,
        pub caption: String,
        /// The request that would shrink it, if it has a finding.
        pub minimise: Option<Request>,
        pub variant: Option<String>,
    }

    pub struct Example {
        pub name: String,
        pub title: String,
        pub lesson: bool,
    }
}

impl Request {
    /// Whether it is an edit, which Undo takes back and a read-only embed refuses.
    pub fn changes_scenario(&self) -> bool {
        matches!(
            self,
            Request::Include(_)
                | Request::Fork
                | Request::Seed(_)
                | Request::Release(_)
                | Request::CompareRelease(_)
                | Request::Replay(_)
                | Request::Run(_)
                | Request::Fix(_)
                | Request::Scale { .. }
                | Request::Type(_)
                | Request::Interrupt
                | Request::Switch { .. }
                | Request::AddStarterNodes
                | Request::Solve
                | Request::StartAgain
                | Request::Author(_)
                | Request::Minimise { .. }
                | Request::ChangeStep { .. }
                | Request::Submit(_)
                | Request::Rewrite(_)
        )
    }
}

impl Subject {
    pub fn new(kind: &str, namespace: &str, name: &str) -> Self {
        Self { kind: kind.into(), namespace: namespace.into(), name: name.into() }
    }

    pub fn node(name: &str) -> Self {
        Self::new("Node", "", name)
    }

    pub fn pod(namespace: &str, name: &str) -> Self {
        Self::new("Pod", namespace, name)
    }

    /// `Kind/namespace/name` or `Kind/name`, as it rides in an address.
    pub fn path(&self) -> String {
        match self.namespace.as_str() {
            "" => format!("{}/{}", self.kind, self.name),
            namespace => format!("{}/{namespace}/{}", self.kind, self.name),
        }
    }

    pub fn from_path(path: &str) -> Option<Self> {
        let (kind, rest) = path.split_once('/')?;
        let (namespace, name) = rest.split_once('/').unwrap_or(("", rest));
        Some(Self::new(kind, namespace, name))
    }
}

impl Moment {
    /// From `end` or a number of seconds, as it rides in an address.
    pub fn parse(text: &str) -> Option<Self> {
        if text == "end" {
            return Some(Self::End);
        }
        let seconds: f64 = text.trim_end_matches('s').parse().ok()?;
        (seconds >= 0.0).then(|| Self::At((seconds * 1000.0).round() as Millis))
    }
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self { message, line: None, field: None }
    }
}
