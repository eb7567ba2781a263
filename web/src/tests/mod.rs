//! The reducer against the real session, with no browser between them.

mod clicks;
mod forms;
mod reducer;

use podyard_session::Session;
use podyard_view::{Field, FieldPath, FormId, Input, Intent, Message, Moment, Request, Source};

use crate::state::{Action, Effect, FieldChange, FieldEdit, OpenForm, Shown, State, Target};

/// Two nodes, and a story whose one step comes after a minute.
pub const TWO_NODES: &str = "
{apiVersion: v1, kind: Node, metadata: {name: a}}
---
{apiVersion: v1, kind: Node, metadata: {name: b}}
---
apiVersion: podyard/v1
kind: Scenario
metadata: {name: two}
spec: {initialWait: 60, steps: [kubectl cordon b]}
";

pub struct Page {
    pub state: State,
    session: Session,
}

impl Page {
    pub fn loading() -> Page {
        Page { state: State::new(), session: Session::default() }
    }

    /// Paused after a second.
    pub fn with(text: &str) -> Page {
        let mut page = Page::loading();
        let source = Source::Text(text.into());
        page.act(Action::Ask(Request::Open {
            release: None,
            source,
            variant: None,
            at: Some(Moment::At(1000)),
        }));
        assert_eq!(page.state.alert, None);
        page
    }

    /// Takes the action, and lets the engine answer all that follows from it.
    pub fn act(&mut self, action: Action) {
        self.state.reduce(action);
        while self.answer_one() {}
    }

    /// False if nothing was waiting.
    pub fn answer_one(&mut self) -> bool {
        let Some(request) = self.state.requests.start_next() else { return false };
        let reply = self.session.handle(Message { request, focus: self.state.focus.clone() });
        self.state.reduce(Action::Replied(Box::new(reply)));
        true
    }

    pub fn shown(&self) -> &Shown {
        self.state.shown.as_ref().unwrap()
    }

    pub fn last_focus(&self) -> Option<Target> {
        self.state.effects.iter().rev().find_map(|effect| match effect {
            Effect::Focus(target) => Some(*target),
            _ => None,
        })
    }

    pub fn add(&mut self, kind: &str) {
        self.act(Action::Follow(Intent::Edit(FormId::Create(kind.into()))));
    }

    pub fn form(&self) -> &OpenForm {
        self.state.forms.shown.as_ref().unwrap()
    }

    /// The field at the end of these labels. In a list it is the first item's.
    pub fn path_to(&self, labels: &[&str]) -> FieldPath {
        let mut path = FieldPath::default();
        let mut fields: &[Field] = &self.form().form.fields;
        let mut is_in_list = false;
        for label in labels {
            if is_in_list {
                path = path.child(0);
            }
            let place = fields.iter().position(|field| field.label == *label).unwrap();
            path = path.child(place);
            is_in_list = matches!(fields[place].input, Input::List { .. });
            fields = match &fields[place].input {
                Input::Group { fields, .. } => fields,
                Input::List { items, .. } if !items.is_empty() => &items[0].fields,
                _ => &[],
            };
        }
        path
    }

    pub fn change(&mut self, labels: &[&str], change: FieldChange) {
        self.act(Action::EditField(FieldEdit { path: self.path_to(labels), change }));
    }

    pub fn fill(&mut self, labels: &[&str], text: &str) {
        self.change(labels, FieldChange::Text(text.into()));
    }
}
