//! Lessons and courses.

plain_data! {
    pub struct Lesson {
        /// What its progress is kept under.
        pub name: String,
        pub passed: bool,
        /// Otherwise it came solved, or is being written, and a pass is not the user's.
        pub is_own_work: bool,
        pub goals: usize,
        pub goals_met: usize,
        pub hints: usize,
    }

    pub struct Course {
        pub title: String,
        /// That of the open lesson.
        pub place: usize,
        pub parts: Vec<CoursePart>,
        /// Set where it is a learner's link that is open.
        pub hand_in: Option<HandIn>,
    }

    /// A lesson, or a demonstration.
    pub struct CoursePart {
        /// What its progress is kept under.
        pub name: String,
        pub title: String,
        pub has_goal: bool,
    }

    pub struct HandIn {
        pub learner: String,
        /// For each part of the course.
        pub progress: Vec<Progress>,
    }

    #[derive(Copy, Default)]
    pub struct Progress {
        pub passed: bool,
        pub hints_used: usize,
    }

    /// What the author of a lesson does.
    #[derive(Copy)]
    pub enum Authoring {
        Begin,
        MakeStart,
        RemoveGoal(usize),
        SaveSolution,
        /// Shows the lesson as a learner gets it.
        Finish,
    }

    /// What goes into a new course.
    pub enum Material {
        BuiltIn(String),
        /// A draft's text.
        Text(String),
    }

    /// A new course, with the checks of its lessons.
    pub struct Bundle {
        pub checks: crate::Document,
        /// The link's fragment. `None` if a check has failed.
        pub fragment: Option<String>,
    }
}
