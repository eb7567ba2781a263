use std::path::Path;

use clap::Args;
use podyard_scenario::link::{self, COMFORTABLE_LENGTH};
use podyard_scenario::{CourseLesson, Example, Problem, ShareOptions, Source, review_part, share};

use crate::Exit;
use crate::input::read_all;
use crate::link::{DEFAULT_BASE, base};
use crate::output::{print, say, warn};

#[derive(Args)]
pub struct Course {
    /// In order: lessons and demonstrations, as files, folders or built-in names
    #[arg(required = true, value_name = "FILE|NAME")]
    lessons: Vec<String>,
    /// The course's title
    #[arg(long, value_name = "TEXT", default_value = "Course")]
    title: String,
    /// The address of the page that opens the link
    #[arg(long, value_name = "URL", default_value = DEFAULT_BASE, value_parser = base)]
    base: String,
}

impl Course {
    pub fn execute(self) -> Result<Exit, Problem> {
        let mut sources = Vec::new();
        for input in &self.lessons {
            sources.extend(read_lessons(input)?);
        }
        let bundle = podyard_scenario::Course::bundle(&self.title, &sources)?;
        let mut is_sound = true;
        if let Some(course) = podyard_scenario::Course::of(&bundle)? {
            for lesson in &course.lessons {
                is_sound &= review(lesson)?;
            }
        }
        if !is_sound {
            return Ok(Exit::Failed);
        }
        let shared = share(&bundle, &ShareOptions::default())?;
        let link = link::join(&self.base, None, &shared.fragment()?);
        print(&format!("{link}\n"))?;
        warn(shared.warning);
        if link.len() > COMFORTABLE_LENGTH {
            say(&format!(
                "note: some tools cut a link of {} characters; \
                 `podyard unlink` makes a file of it",
                link.len()
            ));
        }
        Ok(Exit::Success)
    }
}

/// Prints each test of the lesson, and says whether all hold.
fn review(lesson: &CourseLesson) -> Result<bool, Problem> {
    say(&lesson.name);
    let trials = review_part(&lesson.scenario)
        .map_err(|problem| Problem { file: Some(lesson.name.clone()), ..problem })?;
    for trial in &trials {
        if trial.holds {
            say(&format!("  ok      {}", trial.title));
        } else {
            say(&format!("  FAILED  {}: {}", trial.title, trial.fault()));
        }
    }
    Ok(trials.iter().all(|trial| trial.holds))
}

/// A lesson is known by its file's name alone, so a link tells nothing of its author's folders.
fn read_lessons(input: &str) -> Result<Vec<Source>, Problem> {
    if !Path::new(input).exists()
        && let Ok(example) = Example::named(input)
    {
        return Ok(vec![Source::new(example.name, example.text)]);
    }
    let stem = |source: &Source| {
        Path::new(&source.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    };
    Ok(read_all(&[input.into()])?
        .into_iter()
        .map(|source| Source { name: stem(&source), ..source })
        .collect())
}
