//! Forms: what each one shows, and what a filled-in one does.
//!
//! `layout/` lists each form's slots. `read` fills them in from an object, `write` takes the user's
//! changes back, `commands` says them as kubectl would, and `blame` gives an error to its field.

mod blame;
mod commands;
mod editor;
mod layout;
mod lesson;
mod load;
pub mod openshift;
pub mod packing;
mod path;
mod read;
mod sheet;
mod slot;
mod story;
pub mod switches;
mod tags;
mod write;
mod zone;

use podyard_engine::World;
use podyard_kubectl::EditRequest;
use podyard_model::Feature;
use podyard_model::{Json, Kind, Ref};
use podyard_view::{Command, Focus, Form, FormId, Subject};

use self::sheet::Sheet;
use self::slot::Slot;
use crate::Refusal;
use crate::desk::Desk;
use crate::doc::{command, reference};

/// The object that each form began with, since it moves on while it is edited. Several forms may
/// be half filled.
#[derive(Default)]
pub struct Originals(Vec<(FormId, EditRequest)>);

impl Originals {
    fn of(&self, form: &FormId) -> Option<&EditRequest> {
        self.0.iter().find(|(id, _)| id == form).map(|(_, object)| object)
    }

    fn remember(&mut self, form: FormId, object: EditRequest) {
        self.0.retain(|(id, _)| *id != form);
        self.0.push((form, object));
    }
}

pub fn exists_for(kind: Kind) -> bool {
    layout::of(kind).is_some()
}

pub fn quirk_command(quirk: Feature, on: bool) -> Command {
    command(format!("quirk {} {}", if on { "enable" } else { "disable" }, quirk.quirk_name()))
}

fn resolve(subject: &Subject) -> Result<Ref, String> {
    reference(subject).ok_or_else(|| format!("Podyard does not model the kind {}.", subject.kind))
}

fn plain(id: FormId, title: String, slots: &[Slot], json: &Json, world: &World) -> Form {
    Form { id, title, intro: String::new(), fields: read::fields(slots, json, world.cluster()) }
}

fn new_sheet(kind: &str, world: &World, namespace: &str) -> Result<Sheet, String> {
    let kind = resolve(&Subject::new(kind, "", ""))?.kind;
    if kind.is_policy() {
        Ok(Sheet::policy(kind, world))
    } else {
        Ok(Sheet::blank(kind, world, namespace))
    }
}

fn object_form(id: FormId, title: String, sheet: &Sheet, world: &World) -> Form {
    let title = if sheet.kind.is_policy() { sheet.kind.name().into() } else { title };
    Form { id, title, intro: sheet.intro().into(), fields: sheet.fields(world) }
}

impl Desk {
    pub fn open_form(&mut self, id: FormId, focus: &Focus) -> Result<Form, Refusal> {
        let world = self.run.present().world();
        match id.clone() {
            FormId::Create(kind) => {
                let usual = self.run.present().shell().namespace();
                let sheet = new_sheet(&kind, world, focus.namespace.as_deref().unwrap_or(usual))?;
                Ok(object_form(id, format!("New {}", sheet.kind), &sheet, world))
            }
            FormId::Edit(subject) => {
                self.originals.remember(id.clone(), editor::as_text(&subject, world)?);
                let sheet = Sheet::of(&resolve(&subject)?, world)?;
                Ok(object_form(id, format!("Edit {}", subject.name), &sheet, world))
            }
            FormId::Yaml(subject) => {
                let object = editor::as_text(&subject, world)?;
                Ok(self.open_editor(object))
            }
            FormId::Label(subject) => {
                let title = format!("Add a label to {}", subject.name);
                Ok(plain(id, title, &layout::cluster::label(), &Json::Null, world))
            }
            FormId::Taint(node) => {
                let title = format!("Add a taint to {node}");
                Ok(plain(id, title, &layout::cluster::taint(), &Json::Null, world))
            }
            FormId::Load(subject) => {
                let json = load::present(&resolve(&subject)?, world);
                Ok(plain(id, format!("The load on {}", subject.name), &load::slots(), &json, world))
            }
            FormId::Step(index) => self.step_form(index),
            FormId::Story => Ok(self.story_form()),
            FormId::Lesson => Ok(self.lesson_form()),
            FormId::Goal(subject) => self.goal_form(subject),
        }
    }

    pub fn open_editor(&mut self, object: EditRequest) -> Form {
        let form = editor::form(&object);
        self.originals.remember(form.id.clone(), object);
        form
    }

    /// The commands that the form would run.
    pub fn preview(&self, form: &Form) -> Result<Vec<Command>, Refusal> {
        let world = self.world();
        match &form.id {
            FormId::Create(_) | FormId::Edit(_) => self.filled_sheet(form)?.commands(world),
            FormId::Yaml(subject) => match self.originals.of(&form.id) {
                Some(object) => editor::commands(form, object),
                None => editor::commands(form, &editor::as_text(subject, world)?),
            },
            FormId::Label(subject) => {
                Ok(vec![tags::label_command(form, &resolve(subject)?, world)?])
            }
            FormId::Taint(node) => Ok(vec![tags::taint_command(form, node)?]),
            FormId::Load(subject) => Ok(vec![load::command(form, &resolve(subject)?)?]),
            FormId::Step(_) | FormId::Story | FormId::Lesson | FormId::Goal(_) => Ok(Vec::new()),
        }
    }

    pub fn submit(&mut self, form: &Form, focus: &Focus) -> Result<String, Refusal> {
        match &form.id {
            FormId::Create(_) | FormId::Edit(_) => self.submit_object(form),
            FormId::Yaml(_) | FormId::Label(_) | FormId::Taint(_) | FormId::Load(_) => {
                self.run_commands(self.preview(form)?, None)
            }
            FormId::Step(index) => self.edit_step(*index, form),
            FormId::Lesson => self.edit_lesson(form),
            FormId::Goal(subject) => self.submit_goal(subject, form),
            FormId::Story => self.edit_story(form, focus),
        }
    }

    /// A command fails in words, so the API server is then asked for the error with its path.
    fn submit_object(&mut self, form: &Form) -> Result<String, Refusal> {
        let sheet = self.filled_sheet(form)?;
        let outcome = match sheet.commands(self.world()) {
            Ok(commands) => self.run_commands(commands, None),
            Err(refusal) => Err(refusal),
        };
        outcome.map_err(|refusal| sheet.fault(self.world()).unwrap_or(refusal))
    }

    fn filled_sheet(&self, form: &Form) -> Result<Sheet, Refusal> {
        let mut sheet = match &form.id {
            FormId::Create(kind) => new_sheet(kind, self.world(), "default")?,
            FormId::Edit(subject) => match self.originals.of(&form.id).and_then(Sheet::as_opened) {
                Some(sheet) => sheet,
                None => Sheet::of(&resolve(subject)?, self.world())?,
            },
            _ => return Err("This form is not about an object.".into()),
        };
        sheet.fill_in(&form.fields)?;
        Ok(sheet)
    }
}
