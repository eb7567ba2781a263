//! The scenarios that come with Podyard.

use crate::{Problem, Scenario, Source};

#[derive(Clone, Copy, Debug)]
pub struct Example {
    /// The file's name without `.yaml`.
    pub name: &'static str,
    pub text: &'static str,
}

/// `examples/*.yaml`, by name.
pub static EXAMPLES: &[Example] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
/// `examples/lessons/*.yaml`, by name.
pub static LESSONS: &[Example] = include!(concat!(env!("OUT_DIR"), "/lessons.rs"));

impl Example {
    /// An example or a lesson.
    pub fn named(name: &str) -> Result<Example, Problem> {
        let all = || EXAMPLES.iter().chain(LESSONS);
        let unknown =
            || Problem::unknown("example", name, &all().map(|e| e.name).collect::<Vec<_>>());
        all().find(|example| example.name == name).copied().ok_or_else(unknown)
    }

    pub fn load(&self) -> Result<Scenario, Problem> {
        Scenario::load(vec![Source::new(&format!("{}.yaml", self.name), self.text)])
    }
}
