//! An embed's conversation with the page around it: calls come in, and the outcome goes out.

use podyard_view::{CommandState, Moment, Request, Subject};
use serde::Serialize;

use super::{Action, State};

const INTERRUPTED: i32 = 130;

/// The element's methods. See web/js/embed.js.
#[derive(Clone)]
pub enum Call {
    Run(String),
    Seek(String),
    Set { label: String, value: String },
    Select(String),
    Variant(String),
    Play(bool),
    Reset,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    seconds: f64,
    caption: String,
    ready_pods: usize,
    pending_pods: usize,
    findings: Vec<String>,
    /// Each label with its value.
    controls: Vec<(String, String)>,
    /// Of the last command. There is no code while it runs.
    exit_code: Option<i32>,
    output: String,
}

impl Report {
    pub fn without_time(&self) -> Report {
        Report { seconds: 0.0, ..self.clone() }
    }
}

impl State {
    pub(super) fn take_call(&mut self, call: Call) {
        self.host_waits = true;
        self.alert = None;
        match call {
            // Only readers are kept from editing.
            Call::Run(line) => self.requests.push(Request::Type(line)),
            Call::Seek(text) => match Moment::parse(&text) {
                Some(moment) => self.ask(Request::Seek(moment)),
                None => {
                    self.alert = Some(format!("{text} is neither a number of seconds nor end."))
                }
            },
            Call::Set { label, value } => match self.turning(&label, &value) {
                Ok(request) => self.ask(request),
                Err(message) => self.alert = Some(message),
            },
            Call::Select(path) => self.reduce(Action::Select(Subject::from_path(&path))),
            Call::Variant(name) => self.ask(Request::Variant(name)),
            Call::Play(playing) => self.playing = playing,
            Call::Reset => self.reduce(Action::FollowAddress),
        }
    }

    fn turning(&self, label: &str, value: &str) -> Result<Request, String> {
        let knobs = self.shown.as_ref().map_or(&[][..], |shown| &shown.outcome.knobs);
        let knob = knobs.iter().position(|knob| knob.label == label);
        let knob = knob.ok_or_else(|| format!("There is no control {label}."))?;
        let position = knobs[knob].position_called(value);
        let position = position.ok_or_else(|| format!("{label} has no position {value}."))?;
        Ok(Request::Turn { knob, position })
    }

    /// `None` while the engine is at work, and outside an embed.
    pub fn report(&self) -> Option<Report> {
        let shown = self.shown.as_ref()?;
        if self.embed.is_none() || !self.requests.is_idle() {
            return None;
        }
        let outcome = &shown.outcome;
        let last = shown.transcript.last();
        let exit_code = last.and_then(|exchange| match exchange.state {
            CommandState::Exited(code) => Some(code),
            CommandState::Cleared => Some(0),
            CommandState::Interrupted => Some(INTERRUPTED),
            CommandState::Running | CommandState::Unfinished => None,
        });
        let printed = last.iter().flat_map(|exchange| &exchange.printed);
        Some(Report {
            seconds: shown.timeline.now as f64 / 1000.0,
            caption: outcome.caption.text.clone(),
            ready_pods: outcome.ready_pods,
            pending_pods: shown.cluster.pending_count,
            findings: outcome.findings.clone(),
            controls: outcome.knobs.iter().map(|it| (it.label.clone(), it.value.clone())).collect(),
            exit_code,
            output: printed.map(|piece| piece.text.as_str()).collect(),
        })
    }
}
