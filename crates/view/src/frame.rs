//! One picture of the whole page.

use crate::{Cluster, Command, Course, Document, Lesson, Millis, Outcome, Subject, Tone};

plain_data! {
    pub struct Frame {
        pub story: Story,
        pub timeline: Timeline,
        pub cluster: Cluster,
        pub outcome: Outcome,
        pub comparison: Option<Comparison>,
        /// The selection, or an overview when nothing is selected.
        pub inspector: Inspector,
        /// The panels that have something to show.
        pub tabs: Vec<Tab>,
        /// The panel in focus.
        pub panel: Document,
        pub transcript: Vec<Exchange>,
        pub can_undo: bool,
        pub can_redo: bool,
        /// How many steps the change that Undo would take back has dropped.
        pub dropped_steps: usize,
    }

    pub struct Story {
        pub title: String,
        pub description: Document,
        pub variants: Vec<String>,
        pub variant: Option<String>,
        /// The newest first.
        pub releases: Vec<ReleaseChoice>,
        /// The steps around the present one.
        pub steps: Vec<Step>,
        pub step_count: usize,
        pub guided: bool,
        pub lesson: Option<Lesson>,
        pub course: Option<Course>,
        pub is_being_written: bool,
    }

    pub struct ReleaseChoice {
        pub name: String,
        pub openshift: String,
        pub is_current: bool,
    }

    pub struct Step {
        pub index: usize,
        pub run: String,
        pub note: Document,
        /// The start of what it printed, once it is done.
        pub output: String,
        /// When it starts, where that is known.
        pub at: Option<Millis>,
        pub state: StepState,
    }

    #[derive(Copy)]
    pub enum StepState {
        Ahead,
        Running,
        Done,
        Failed,
    }

    pub struct Timeline {
        pub now: Millis,
        /// Where the story ends. The clock may run on past it.
        pub story_end: Millis,
        /// The furthest moment that has been simulated.
        pub end: Millis,
        pub marks: Vec<Mark>,
        /// How far, in percent, a long seek has come. The page keeps asking until it is done.
        pub seeking: Option<u8>,
        /// In a guided story, the step that the clock has stopped for. The next advance runs it.
        pub paused_before_step: Option<usize>,
        /// Why the clock cannot go on.
        pub stopped: Option<String>,
    }

    pub struct Mark {
        pub at: Millis,
        pub kind: MarkKind,
        pub label: String,
    }

    #[derive(Copy, PartialOrd, Ord)]
    pub enum MarkKind {
        Step,
        Eviction,
        Finding,
        Round,
    }

    pub struct Comparison {
        pub variant: String,
        pub cluster: Cluster,
        pub differences: Document,
    }

    pub struct Inspector {
        pub subject: Option<Subject>,
        pub body: Document,
    }

    #[derive(Copy)]
    #[serde(rename_all = "lowercase")]
    pub enum Panel {
        Decisions,
        Storms,
        DaemonSets,
        Descheduler,
        Events,
        Charts,
        Terminal,
    }

    pub struct Tab {
        pub panel: Panel,
        pub count: u64,
        pub tone: Tone,
    }

    /// A command and what it printed.
    pub struct Exchange {
        pub command: Command,
        pub state: CommandState,
        pub printed: Vec<Printed>,
    }

    #[derive(Copy)]
    pub enum CommandState {
        /// The next line that is typed goes on with it.
        Unfinished,
        Running,
        Exited(i32),
        Interrupted,
        /// It has emptied the terminal.
        Cleared,
    }

    pub struct Printed {
        pub text: String,
        pub is_error: bool,
    }
}

impl Panel {
    pub fn title(self) -> &'static str {
        match self {
            Self::Decisions => "Decisions",
            Self::Storms => "Retry storms",
            Self::DaemonSets => "DaemonSets",
            Self::Descheduler => "Descheduler",
            Self::Events => "Events",
            Self::Charts => "Charts",
            Self::Terminal => "Terminal",
        }
    }
}
