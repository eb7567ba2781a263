//! One field of a form, with its error if it is at fault.

use podyard_view::{Field, FieldPath, Format, Input, Item, Problem};
use yew::prelude::*;

use super::controls::{Checkbox, IconButton, Select, SelectOption, aria_invalid, button};
use super::editor::Editor;
use super::icons::Icon;
use crate::browser::value_of;
use crate::state::{FieldChange, FieldEdit};

/// In characters. A longer label gets a whole row.
const LONGEST_IN_HALF_A_ROW: usize = 22;
/// So does a longer value, which cannot wrap. A choice's arrow takes some of that room.
const LONGEST_IN_HALF_A_BOX: usize = 13;
const LONGEST_IN_HALF_A_CHOICE: usize = 10;

#[derive(Properties, PartialEq)]
struct Props {
    field: Field,
    path: FieldPath,
    /// The form's problem, unless it belongs to a field elsewhere.
    problem: Option<Problem>,
    on_edit: Callback<FieldEdit>,
}

pub fn fields(
    fields: &[Field],
    parent: &FieldPath,
    problem: Option<&Problem>,
    on_edit: &Callback<FieldEdit>,
) -> Html {
    let draw = |(place, field): (usize, &Field)| {
        let path = parent.child(place);
        let is_near = |it: &&Problem| it.field.as_ref().is_none_or(|wrong| path.holds(wrong));
        let problem = problem.filter(is_near).cloned();
        html! { <FieldView key={place} field={field.clone()} {path} {problem} {on_edit} /> }
    };
    html! { <div class="fields">{ for fields.iter().enumerate().map(draw) }</div> }
}

#[component]
fn FieldView(props: &Props) -> Html {
    // A box keeps its width while someone types in it.
    let starts_long = use_memo(props.field.key.clone(), |_| match &props.field.input {
        Input::Text { value, .. } => value.len() > LONGEST_IN_HALF_A_BOX,
        _ => false,
    });
    let control = match &props.field.input {
        Input::Text { value, format: Format::Yaml, .. } => props.yaml(value),
        Input::Text { value, format: Format::Prose, .. } => props.prose(value),
        Input::Text { value, format, example, suggestions } => {
            props.text_box(value, *format, example, suggestions, *starts_long)
        }
        Input::Choice { value, options } => props.choice(value, options),
        Input::Toggle(checked) => html! {
            <div class="field wide">{ props.checkbox(*checked) }{ props.help() }</div>
        },
        Input::Group { switch: Some(on), fields, .. } => props.switched_group(*on, fields),
        Input::Group { switch: None, open, fields } => props.folding_group(*open, fields),
        Input::List { noun, items, .. } => props.list(noun, items),
    };
    html! {
        <>
            { control }
            if let Some(message) = props.error() {
                <p class="field-error" id={props.error_id()} role="alert" tabindex="-1">
                    { message }
                </p>
            }
        </>
    }
}

fn finished_pairs(text: &str) -> &str {
    let last = text.rsplit(',').next().unwrap_or(text).trim_start();
    &text[..text.len() - last.len()]
}

#[derive(PartialEq)]
enum Width {
    Half,
    Whole,
}

impl Props {
    fn id(&self) -> String {
        let mut id = "field".to_owned();
        for place in &self.path.0 {
            id += &format!("-{place}");
        }
        id
    }

    fn error(&self) -> Option<&str> {
        let problem = self.problem.as_ref()?;
        (problem.field.as_ref() == Some(&self.path)).then_some(&problem.message)
    }

    fn error_id(&self) -> Option<AttrValue> {
        self.error().map(|_| format!("{}-error", self.id()).into())
    }

    fn on_change(&self) -> Callback<FieldChange> {
        let path = self.path.clone();
        self.on_edit.reform(move |change| FieldEdit { path: path.clone(), change })
    }

    fn on_input(&self) -> Callback<InputEvent> {
        self.on_change().reform(|event: InputEvent| FieldChange::Text(value_of(&event)))
    }

    fn on_click(&self, change: FieldChange) -> Callback<MouseEvent> {
        self.on_change().reform(move |_| change.clone())
    }

    fn help(&self) -> Html {
        html! { if !self.field.help.is_empty() { <small>{ &self.field.help }</small> } }
    }

    fn labelled(&self, width: Width, control: Html) -> Html {
        let is_wide = width == Width::Whole || !self.field.help.is_empty();
        html! {
            <div class={classes!("field", is_wide.then_some("wide"))}>
                <label><span>{ &self.field.label }</span>{ control }</label>
                { self.help() }
            </div>
        }
    }

    fn inner(&self, inner: &[Field], parent: &FieldPath) -> Html {
        fields(inner, parent, self.problem.as_ref(), &self.on_edit)
    }

    fn yaml(&self, text: &str) -> Html {
        html! {
            <Editor label={self.field.label.clone()} text={text.to_owned()}
                problem={self.problem.clone()}
                on_input={self.on_change().reform(FieldChange::Text)} />
        }
    }

    fn prose(&self, text: &str) -> Html {
        let error_id = self.error_id();
        let control = html! {
            <textarea rows="5" value={text.to_owned()} oninput={self.on_input()}
                aria-invalid={aria_invalid(&error_id)} aria-describedby={&error_id} />
        };
        self.labelled(Width::Whole, control)
    }

    fn text_box(
        &self,
        text: &str,
        format: Format,
        example: &str,
        suggestions: &[String],
        starts_long: bool,
    ) -> Html {
        let mut values = suggestions.iter().map(String::as_str).chain([example]);
        let is_long = self.field.label.len() > LONGEST_IN_HALF_A_ROW
            || starts_long
            || values.any(|value| value.len() > LONGEST_IN_HALF_A_BOX);
        let width = if is_long || format == Format::Pairs { Width::Whole } else { Width::Half };
        let list = if suggestions.is_empty() { None } else { Some(self.id()) };
        // A suggestion replaces all the text, so in a list it comes after the finished pairs.
        let finished = if format == Format::Pairs { finished_pairs(text) } else { "" };
        let error_id = self.error_id();
        let control = html! {
            <>
                <input type="text" value={text.to_owned()} placeholder={example.to_owned()}
                    spellcheck="false" autocomplete="off" list={list.clone()}
                    aria-invalid={aria_invalid(&error_id)} aria-describedby={&error_id}
                    oninput={self.on_input()} />
                if let Some(id) = list {
                    <datalist {id}>
                        for next in suggestions { <option value={format!("{finished}{next}")} /> }
                    </datalist>
                }
            </>
        };
        self.labelled(width, control)
    }

    fn choice(&self, value: &str, options: &[String]) -> Html {
        let option = |value: &String| match value.as_str() {
            "" => SelectOption::new("", "(default)"),
            value => SelectOption::new(value, value),
        };
        let is_long = options.iter().any(|option| option.len() > LONGEST_IN_HALF_A_CHOICE);
        let options: Vec<_> = options.iter().map(option).collect();
        let control = html! {
            <Select label={self.field.label.clone()} value={value.to_owned()} {options}
                error_id={self.error_id()} on_change={self.on_change().reform(FieldChange::Text)} />
        };
        self.labelled(if is_long { Width::Whole } else { Width::Half }, control)
    }

    fn checkbox(&self, checked: bool) -> Html {
        html! {
            <Checkbox label={self.field.label.clone()} {checked} error_id={self.error_id()}
                on_change={self.on_change().reform(FieldChange::Flip)} />
        }
    }

    fn switched_group(&self, on: bool, inner: &[Field]) -> Html {
        html! {
            <div class="field-group switched">
                { self.checkbox(on) }
                { self.help() }
                if on && !inner.is_empty() { { self.inner(inner, &self.path) } }
            </div>
        }
    }

    fn folding_group(&self, open: bool, inner: &[Field]) -> Html {
        let arrow = if open { Icon::Down } else { Icon::Forward };
        html! {
            <div class="field-group">
                <button type="button" class="fold" aria-expanded={open.to_string()}
                    onclick={self.on_click(FieldChange::Flip(!open))}>
                    { arrow.html() }{ &self.field.label }
                </button>
                if open { { self.help() }{ self.inner(inner, &self.path) } }
            </div>
        }
    }

    fn list(&self, noun: &str, items: &[Item]) -> Html {
        html! {
            <fieldset class="field-list" aria-describedby={self.error_id()}>
                <legend>{ &self.field.label }</legend>
                { self.help() }
                for (place, item) in items.iter().enumerate() {
                    <div class="item" key={place}>
                        { self.inner(&item.fields, &self.path.child(place)) }
                        <IconButton icon={Icon::Close} label={format!("Remove {noun}")}
                            onclick={self.on_click(FieldChange::RemoveItem(place))} />
                    </div>
                }
                { button("small", &format!("Add {noun}"), self.on_click(FieldChange::AddItem)) }
            </fieldset>
        }
    }
}
