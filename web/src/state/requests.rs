//! The queue for the engine. One request is under way at a time, so a slow engine drops frames and
//! never builds up a backlog.

use std::collections::VecDeque;
use std::mem::discriminant;

use podyard_view::Request;

#[derive(Default)]
pub struct Requests {
    waiting: VecDeque<Request>,
    under_way: Option<Request>,
}

/// Whether only the later of two requests counts.
fn outdates(later: &Request, earlier: &Request) -> bool {
    match (later, earlier) {
        (Request::Turn { knob, position }, Request::Turn { knob: other, position: before }) => {
            // A button has one position, and each press of it counts.
            knob == other && position != before
        }
        (
            Request::Look
            | Request::Seek(_)
            | Request::Preview(_)
            | Request::Keep(_)
            | Request::HandIn(_),
            _,
        ) => discriminant(later) == discriminant(earlier),
        _ => false,
    }
}

impl Requests {
    pub fn is_idle(&self) -> bool {
        self.under_way.is_none() && self.waiting.is_empty()
    }

    pub fn push(&mut self, request: Request) {
        if self.waiting.back().is_some_and(|last| outdates(&request, last)) {
            self.waiting.pop_back();
        }
        self.waiting.push_back(request);
    }

    /// The request to send now, if the engine is free.
    pub fn start_next(&mut self) -> Option<Request> {
        if self.under_way.is_some() {
            return None;
        }
        self.under_way = self.waiting.pop_front();
        self.under_way.clone()
    }

    /// The request that has just been answered.
    pub fn finish(&mut self) -> Option<Request> {
        self.under_way.take()
    }

    /// Oldest first.
    pub fn unanswered(&self) -> impl Iterator<Item = &Request> {
        self.under_way.iter().chain(&self.waiting)
    }

    /// Drops those that are about the scenario's text and have not been sent.
    pub fn withdraw_yaml(&mut self) {
        self.waiting.retain(|request| !matches!(request, Request::Keep(_) | Request::Rewrite(_)));
    }
}
