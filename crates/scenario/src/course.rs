//! Courses, which are lists of lessons.

use podyard_model::SortedMap;

use crate::{Example, LESSONS, Problem, Scenario, Source};

const MOST_LESSONS: usize = 100;

#[derive(Clone, Debug)]
pub struct Course {
    pub title: String,
    pub lessons: Vec<CourseLesson>,
}

#[derive(Clone, Debug)]
pub struct CourseLesson {
    pub name: String,
    pub scenario: Scenario,
}

impl Course {
    pub fn built_in() -> Course {
        let lessons = LESSONS.iter().filter_map(|lesson| {
            Some(CourseLesson { name: lesson.name.into(), scenario: lesson.load().ok()? })
        });
        Course { title: "Scheduling, step by step".into(), lessons: lessons.collect() }
    }

    /// The course that a scenario's `course` lists; `None` where it has none.
    pub fn of(scenario: &Scenario) -> Result<Option<Course>, Problem> {
        if scenario.course.is_empty() {
            return Ok(None);
        }
        if scenario.course.len() > MOST_LESSONS {
            return Err(Problem::new(format!(
                "the course passes the limit of {MOST_LESSONS} lessons"
            )));
        }
        let mut lessons: Vec<CourseLesson> = Vec::new();
        for name in &scenario.course {
            if lessons.iter().any(|earlier| earlier.name == *name) {
                return Err(Problem::new(format!("the course has two lessons named {name:?}")));
            }
            lessons.push(CourseLesson {
                name: name.clone(),
                scenario: lesson_named(name, &scenario.files)?,
            });
        }
        Ok(Some(Course { title: scenario.title.clone(), lessons }))
    }

    /// One scenario that holds a whole course. A built-in lesson is only named, for a short link.
    pub fn bundle(title: &str, lessons: &[Source]) -> Result<Scenario, Problem> {
        let is_built_in = |source: &Source| {
            Example::named(&source.name).is_ok_and(|example| example.text == source.text)
        };
        let own = lessons.iter().filter(|source| !is_built_in(source));
        let bundle = Scenario {
            title: title.into(),
            course: lessons.iter().map(|source| source.name.clone()).collect(),
            files: own.map(|source| (source.name.clone(), source.text.clone())).collect(),
            ..Scenario::default()
        };
        Course::of(&bundle)?.ok_or_else(|| Problem::new("a course needs a lesson"))?;
        Ok(bundle)
    }
}

fn lesson_named(name: &str, files: &SortedMap<String, String>) -> Result<Scenario, Problem> {
    match (files.get(name), Example::named(name)) {
        (Some(text), _) => Scenario::load(vec![Source::new(name, text)]),
        (None, Ok(example)) => example.load(),
        (None, Err(_)) => {
            let known: Vec<&str> = files
                .keys()
                .map(String::as_str)
                .chain(LESSONS.iter().map(|lesson| lesson.name))
                .collect();
            Err(Problem::unknown("lesson", name, &known))
        }
    }
}
