//! The page's back end. It plays a scenario, takes edits as steps, and explains what happens.
//!
//! The worker hands each [`Message`] to [`Session::handle`]. No call takes much more than a slice
//! of work: a long seek or job says how far it is and goes on when asked again. This crate is
//! internal to Podyard.

mod asides;
mod compare;
mod desk;
mod doc;
mod edits;
mod forms;
mod frame;
mod heir;
mod inspector;
mod jobs;
mod knobs;
mod lesson;
mod markdown;
mod moves;
mod opening;
mod panels;
mod recall;
mod record;
mod release;
mod run;
mod sharing;
mod steps;
mod story;
mod text;
mod timeline;
mod transcript;
mod what_if;

use desk::Desk;
use heir::Heir;
use podyard_view::{Answer, FieldPath, Focus, Message, Problem, Reply, Request};

#[derive(Default)]
pub struct Session {
    desk: Option<Desk>,
}

/// Why a request changed nothing.
struct Refusal(Problem);

type Answered = Result<Option<Answer>, Refusal>;

impl Refusal {
    fn of_field(field: FieldPath, message: String) -> Refusal {
        Refusal(Problem { message, line: None, field: Some(field) })
    }
}

impl From<String> for Refusal {
    fn from(message: String) -> Refusal {
        Refusal(message.into())
    }
}

impl From<&str> for Refusal {
    fn from(message: &str) -> Refusal {
        message.to_owned().into()
    }
}

impl From<podyard_scenario::Problem> for Refusal {
    fn from(problem: podyard_scenario::Problem) -> Refusal {
        Refusal(Problem { message: problem.to_string(), line: problem.line, field: None })
    }
}

impl Session {
    pub fn handle(&mut self, Message { request, mut focus }: Message) -> Reply {
        let heir = self.desk.as_ref().and_then(|desk| Heir::of(desk.world(), &focus, &request));
        let replayed = if let Request::Replay(row) = request { Some(row) } else { None };
        let answer = self.answer(request, &focus);
        let answer = answer.unwrap_or_else(|Refusal(problem)| Some(Answer::Problem(problem)));
        let Some(desk) = &mut self.desk else { return Reply { answer, ..Reply::default() } };
        let select = heir.and_then(|heir| heir.if_due(desk.world()));
        let select = replayed.and_then(|row| desk.subject_of(row)).or(select);
        if select.is_some() {
            focus.selection = select.clone();
        }
        let frame = match &answer {
            Some(Answer::Opened(opened)) => Some(desk.frame(&opened.focus)),
            Some(Answer::Progress { .. }) => None,
            _ => Some(desk.frame(&focus)),
        };
        Reply { frame, answer, saved: desk.take_changes(), select }
    }

    /// The present state, as `podyard run -o json` reports it.
    pub fn report(&self) -> Option<String> {
        let mut bytes = Vec::new();
        self.desk.as_ref()?.run.present().write_report(&mut bytes).ok()?;
        String::from_utf8(bytes).ok()
    }

    fn answer(&mut self, request: Request, focus: &Focus) -> Answered {
        let (desk, opened) = match (request, &mut self.desk) {
            (Request::Examples, _) => return Ok(Some(Answer::Examples(opening::examples()))),
            (Request::Open { source, variant, at, release }, _) => {
                opening::open(source, variant, at, release)?
            }
            (Request::Lesson(index), Some(desk)) => opening::open_lesson(desk, index)?,
            (request, Some(desk)) => return desk.answer(request, focus),
            (Request::Look | Request::Advance(_), None) => return Ok(None),
            (_, None) => return Err("No scenario is open.".into()),
        };
        self.desk = Some(desk);
        Ok(Some(Answer::Opened(opened)))
    }
}
