//! Forms. The page fills one in and sends it back whole; it does not know what a field means.

use crate::Subject;

plain_data! {
    pub enum FormId {
        /// A new object of this kind.
        Create(String),
        Edit(Subject),
        /// The object as text, as `kubectl edit` opens it.
        Yaml(Subject),
        Label(Subject),
        Taint(String),
        /// A workload's total demand.
        Load(Subject),
        Step(usize),
        Story,
        /// The task and the hints.
        Lesson,
        Goal(Subject),
    }

    pub struct Form {
        pub id: FormId,
        pub title: String,
        pub intro: String,
        pub fields: Vec<Field>,
    }

    pub struct Field {
        /// Where the value goes in the object.
        pub key: String,
        pub label: String,
        pub help: String,
        pub input: Input,
    }

    pub enum Input {
        Text { value: String, format: Format, example: String, suggestions: Vec<String> },
        Toggle(bool),
        Choice { value: String, options: Vec<String> },
        /// Fields that fold away. With a switch, the group as a whole is there or not.
        Group { switch: Option<bool>, open: bool, fields: Vec<Field> },
        List { noun: String, blank: Vec<Field>, items: Vec<Item> },
    }

    #[derive(Copy)]
    pub enum Format {
        Plain,
        Integer,
        /// A count or a percentage.
        IntegerOrText,
        /// `a, b, c`
        Words,
        /// `key=value, key=value`
        Pairs,
        /// Several lines.
        Prose,
        Yaml,
    }

    pub struct Item {
        /// The entry of the object's list that this began as. It keeps what the form does not show.
        pub origin: Option<usize>,
        pub fields: Vec<Field>,
    }

    /// Where a field is in its form: its place among the form's fields, then among its group's, and
    /// so on. In a list, the item's place comes before the field's.
    #[derive(Default)]
    pub struct FieldPath(pub Vec<usize>);
}

impl FormId {
    /// The others change the scenario itself.
    pub fn runs_commands(&self) -> bool {
        !matches!(self, FormId::Step(_) | FormId::Story | FormId::Lesson | FormId::Goal(_))
    }
}

impl FieldPath {
    pub fn child(&self, place: usize) -> FieldPath {
        let mut longer = self.clone();
        longer.0.push(place);
        longer
    }

    /// Whether `other` is this field or one inside it.
    pub fn holds(&self, other: &FieldPath) -> bool {
        other.0.starts_with(&self.0)
    }
}

impl Form {
    pub fn field_mut(&mut self, path: &FieldPath) -> Option<&mut Field> {
        field_among(&mut self.fields, &path.0)
    }
}

fn field_among<'a>(fields: &'a mut [Field], path: &[usize]) -> Option<&'a mut Field> {
    let (place, rest) = path.split_first()?;
    let field = fields.get_mut(*place)?;
    if rest.is_empty() {
        return Some(field);
    }
    match &mut field.input {
        Input::Group { fields, .. } => field_among(fields, rest),
        Input::List { items, .. } => field_among(&mut items.get_mut(rest[0])?.fields, &rest[1..]),
        Input::Text { .. } | Input::Toggle(_) | Input::Choice { .. } => None,
    }
}
