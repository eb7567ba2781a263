//! The banner of a course, which a trainer can read while walking past.

use std::rc::Rc;

use podyard_view::{Course, Progress, Request, Story};
use yew::prelude::*;

use super::controls::button;
use super::icons::Icon;
use super::{Dispatch, on};
use crate::state::Action;

#[derive(Properties, PartialEq)]
pub struct Props {
    pub story: Rc<Story>,
    /// For each part of the course.
    pub progress: Vec<Progress>,
    pub dispatch: Dispatch,
}

#[component]
pub fn Banner(Props { story, progress, dispatch }: &Props) -> Html {
    let Some(course) = &story.course else { return Html::default() };
    let Course { title, place, parts, hand_in } = course;
    let noun = if story.lesson.is_some() { "Lesson" } else { "Demonstration" };
    let hints_used = progress.get(*place).map_or(0, |it| it.hints_used);
    html! {
        <section class="course" aria-label="Course">
            <div>
                <p class="course-title">
                    { title }
                    if let Some(hand_in) = hand_in {
                        <b>{ format!(" · handed in by {}", learner(&hand_in.learner)) }</b>
                    }
                </p>
                <p class="large">{ format!("{noun} {} of {}", place + 1, parts.len()) }</p>
            </div>
            if hand_in.is_some() && story.step_count == 0 {
                <p class="large">{ "No attempt here" }</p>
            } else if let Some(lesson) = &story.lesson {
                <p class={classes!("large", lesson.passed.then_some("passed"))}>
                    if lesson.passed { { Icon::Check.html() } }
                    { format!("Goals {}/{}", lesson.goals_met, lesson.goals) }
                </p>
                <p class="large">{ format!("Hints {hints_used}/{}", lesson.hints) }</p>
            }
            <nav aria-label="Lessons of the course">
                { for (0..parts.len()).map(|place| part(course, place, progress, dispatch)) }
            </nav>
            if hand_in.is_none() {
                { button("", "Hand in", on(dispatch, Action::HandIn(String::new()))) }
            }
        </section>
    }
}

fn learner(name: &str) -> &str {
    if name.is_empty() { "a learner" } else { name }
}

fn part(course: &Course, place: usize, progress: &[Progress], dispatch: &Dispatch) -> Html {
    let Progress { passed, hints_used } = progress.get(place).copied().unwrap_or_default();
    let part = &course.parts[place];
    let mut title = format!("{}. {}", place + 1, part.title);
    if part.has_goal {
        let state = if passed { "passed" } else { "not passed" };
        title += &format!(": {state}, hints used: {hints_used}");
    }
    let is_open = place == course.place;
    html! {
        <button type="button" class={classes!(passed.then_some("passed"))} title={title.clone()}
            aria-label={title} aria-current={is_open.then_some("step")} disabled={is_open}
            onclick={on(dispatch, Action::Ask(Request::Lesson(place)))}>
            if passed { { Icon::Check.html() } } else { { place + 1 } }
            if hints_used > 0 { <sup>{ hints_used }</sup> }
        </button>
    }
}
