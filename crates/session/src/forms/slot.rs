//! What forms are laid out from. A slot is a field before an object has filled it in.

use podyard_model::{Json, Kind, obj};
use podyard_view::Format;

use super::path::Path;

#[derive(Clone)]
pub struct Slot {
    pub path: Path,
    pub label: &'static str,
    pub help: &'static str,
    /// What a box shows while it is empty.
    pub example: String,
    /// The API server refuses to change it later.
    pub is_only_for_new: bool,
    pub control: Control,
}

#[derive(Clone)]
pub enum Control {
    Text(Format),
    Suggest(Format, Suggestions),
    Toggle,
    /// An absent value shows as the first option.
    Choice(Vec<&'static str>),
    /// Fields that fold away.
    Group(Vec<Slot>),
    Switch(Switch),
    List(List),
}

/// The option of a choice that leaves the value out.
pub const DEFAULT: &str = "";

#[derive(Clone, Copy)]
pub enum Suggestions {
    Fixed(&'static [&'static str]),
    NamesOf(Kind),
    NodeLabelKeys,
    NodeLabels,
    NodeLabelValues,
    Zones,
    PodLabels,
    TaintKeys,
}

/// A map that is there or not, with the fields in it.
#[derive(Clone)]
pub struct Switch {
    pub fields: Vec<Slot>,
    /// What is there once it is switched on.
    pub starter: Json,
    /// Where the stored object has the fields, if the form keeps them elsewhere.
    pub stored_at: Option<Path>,
}

#[derive(Clone)]
pub struct List {
    pub noun: &'static str,
    pub fields: Vec<Slot>,
    /// What a new item starts from.
    pub starter: Json,
    pub kind: ListKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ListKind {
    Plain,
    /// Without the first item, which other fields edit.
    Rest,
    /// Stays when it is empty, since that means "none" and its absence "the defaults".
    Roster,
}

impl Slot {
    fn new(path: Path, label: &'static str, control: Control) -> Slot {
        Slot { path, label, help: "", example: String::new(), is_only_for_new: false, control }
    }

    pub fn help(self, help: &'static str) -> Slot {
        Slot { help, ..self }
    }

    pub fn example(self, example: &str) -> Slot {
        Slot { example: example.into(), ..self }
    }

    pub fn only_for_new(self) -> Slot {
        Slot { is_only_for_new: true, ..self }
    }

    /// The same field in an object that lies at `place`.
    pub fn below(self, place: impl Into<Path>) -> Slot {
        Slot { path: place.into().join(&self.path), ..self }
    }
}

impl List {
    pub fn of(noun: &'static str, fields: Vec<Slot>) -> List {
        List { noun, fields, starter: Json::Null, kind: ListKind::Plain }
    }

    pub fn starting_from(self, starter: Json) -> List {
        List { starter, ..self }
    }

    pub fn kind(self, kind: ListKind) -> List {
        List { kind, ..self }
    }

    /// How many items at the front the form leaves to other fields.
    pub fn unlisted(&self) -> usize {
        if self.kind == ListKind::Rest { 1 } else { 0 }
    }
}

impl Switch {
    pub fn of(fields: Vec<Slot>) -> Switch {
        Switch { fields, starter: obj! {}, stored_at: None }
    }

    /// What is behind it once it is on.
    pub fn switched_on(&self, value: &Json) -> Json {
        if value.is_null() { self.starter.clone() } else { value.clone() }
    }
}

pub fn below(place: impl Into<Path>, slots: Vec<Slot>) -> Vec<Slot> {
    let place = place.into();
    slots.into_iter().map(|slot| slot.below(&place)).collect()
}

pub fn text(path: impl Into<Path>, label: &'static str) -> Slot {
    Slot::new(path.into(), label, Control::Text(Format::Plain))
}

pub fn integer(path: impl Into<Path>, label: &'static str) -> Slot {
    Slot::new(path.into(), label, Control::Text(Format::Integer))
}

pub fn count_or_percent(path: impl Into<Path>, label: &'static str) -> Slot {
    Slot::new(path.into(), label, Control::Text(Format::IntegerOrText))
}

pub fn words(path: impl Into<Path>, label: &'static str) -> Slot {
    Slot::new(path.into(), label, Control::Text(Format::Words))
}

pub fn pairs(path: impl Into<Path>, label: &'static str) -> Slot {
    Slot::new(path.into(), label, Control::Text(Format::Pairs))
}

pub fn prose(path: impl Into<Path>, label: &'static str) -> Slot {
    Slot::new(path.into(), label, Control::Text(Format::Prose))
}

pub fn suggest(path: impl Into<Path>, label: &'static str, from: Suggestions) -> Slot {
    Slot::new(path.into(), label, Control::Suggest(Format::Plain, from))
}

pub fn labels(path: impl Into<Path>, label: &'static str, from: Suggestions) -> Slot {
    Slot::new(path.into(), label, Control::Suggest(Format::Pairs, from))
}

pub fn toggle(path: impl Into<Path>, label: &'static str) -> Slot {
    Slot::new(path.into(), label, Control::Toggle)
}

pub fn choice(path: impl Into<Path>, label: &'static str, of: &[&'static str]) -> Slot {
    Slot::new(path.into(), label, Control::Choice(of.to_vec()))
}

pub fn group(label: &'static str, fields: Vec<Slot>) -> Slot {
    Slot::new(Path::default(), label, Control::Group(fields))
}

pub fn switch(path: impl Into<Path>, label: &'static str, switch: Switch) -> Slot {
    Slot::new(path.into(), label, Control::Switch(switch))
}

pub fn list(path: impl Into<Path>, label: &'static str, list: List) -> Slot {
    Slot::new(path.into(), label, Control::List(list))
}
