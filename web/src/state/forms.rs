//! The forms that are open. One that the user has begun to fill in goes only when they apply or
//! cancel it.

use std::rc::Rc;

use podyard_view::{Command, FieldPath, Form, FormId, Input, Item, Problem};

#[derive(Clone, PartialEq)]
pub struct OpenForm {
    pub form: Rc<Form>,
    /// What applying it would run.
    pub commands: Rc<[Command]>,
    pub problem: Option<Problem>,
    pub is_touched: bool,
    /// Something was selected while the form stayed on screen.
    pub hides_selection: bool,
}

#[derive(Clone)]
pub struct FieldEdit {
    pub path: FieldPath,
    pub change: FieldChange,
}

#[derive(Clone)]
pub enum FieldChange {
    /// Of a box or a choice.
    Text(String),
    /// Of a toggle, of a group's switch, or of whether a group is open.
    Flip(bool),
    AddItem,
    RemoveItem(usize),
}

impl OpenForm {
    pub fn edit(&mut self, FieldEdit { path, change }: FieldEdit) {
        let Some(field) = Rc::make_mut(&mut self.form).field_mut(&path) else { return };
        let is_fold = matches!(field.input, Input::Group { switch: None, .. });
        match (&mut field.input, change) {
            (Input::Text { value, .. } | Input::Choice { value, .. }, FieldChange::Text(text)) => {
                *value = text;
            }
            (Input::Toggle(on) | Input::Group { switch: Some(on), .. }, FieldChange::Flip(new)) => {
                *on = new;
            }
            (Input::Group { open, .. }, FieldChange::Flip(new)) => *open = new,
            (Input::List { blank, items, .. }, FieldChange::AddItem) => {
                items.push(Item { origin: None, fields: blank.clone() });
            }
            (Input::List { items, .. }, FieldChange::RemoveItem(place)) if place < items.len() => {
                items.remove(place);
            }
            _ => return,
        }
        self.is_touched = true;
        // An error may be a whole list's, and removing an item moves the fields of the others.
        let is_affected = |wrong: &FieldPath| wrong.holds(&path) || path.holds(wrong);
        if !is_fold {
            // Any field may be the cause of a refusal that names none.
            self.problem.take_if(|problem| problem.field.as_ref().is_none_or(is_affected));
        }
    }

    /// Unfolds the groups around the field at fault, so that its message shows.
    pub fn refuse(&mut self, mut problem: Problem) {
        let form = Rc::make_mut(&mut self.form);
        // Its item may have been removed while the form was on its way.
        problem.field.take_if(|wrong| form.field_mut(wrong).is_none());
        let mut around = problem.field.clone().unwrap_or_default();
        while around.0.pop().is_some() {
            if let Some(field) = form.field_mut(&around)
                && let Input::Group { open, .. } = &mut field.input
            {
                *open = true;
            }
        }
        self.problem = Some(problem);
    }
}

#[derive(Default)]
pub struct Forms {
    pub shown: Option<OpenForm>,
    /// Half filled, while the inspector shows something else.
    pub waiting: Vec<OpenForm>,
}

impl Forms {
    pub fn is_half_filled(&self) -> bool {
        self.shown.as_ref().is_some_and(|open| open.is_touched)
    }

    /// A half-filled form stays on screen. One that is untouched gives way.
    pub fn yield_to_selection(&mut self) {
        match &mut self.shown {
            Some(open) if open.is_touched => open.hides_selection = true,
            _ => self.shown = None,
        }
    }

    pub fn set_aside(&mut self) {
        if let Some(open) = self.shown.take()
            && open.is_touched
        {
            self.waiting.push(open);
        }
    }

    /// Shows the half-filled form of this id. False if there is none.
    pub fn resume(&mut self, id: &FormId) -> bool {
        let is_shown = self.shown.as_ref().is_some_and(|open| open.form.id == *id);
        if is_shown && self.is_half_filled() {
            return true;
        }
        let Some(place) = self.waiting.iter().position(|open| open.form.id == *id) else {
            return false;
        };
        let resumed = self.waiting.remove(place);
        self.set_aside();
        self.shown = Some(OpenForm { hides_selection: false, ..resumed });
        true
    }

    pub fn open(&mut self, form: Form) {
        if !self.resume(&form.id) {
            self.set_aside();
            self.shown = Some(OpenForm {
                form: Rc::new(form),
                commands: Rc::default(),
                problem: None,
                is_touched: false,
                hides_selection: false,
            });
        }
    }

    /// A copy of the form on screen, to send to the engine.
    pub fn as_filled_in(&self) -> Option<Form> {
        self.shown.as_ref().map(|open| Form::clone(&open.form))
    }

    pub fn with_id(&mut self, id: &FormId) -> Option<&mut OpenForm> {
        self.shown.iter_mut().chain(&mut self.waiting).find(|open| open.form.id == *id)
    }

    pub fn close(&mut self, id: &FormId) {
        self.shown.take_if(|open| open.form.id == *id);
        self.waiting.retain(|open| open.form.id != *id);
    }

    /// Only a form for a new object means anything in another scenario.
    pub fn leave_scenario(&mut self) {
        self.set_aside();
        self.waiting.retain(|open| matches!(open.form.id, FormId::Create(_)));
    }
}
