//! A text box for YAML. CodeMirror takes its place once it has loaded.

use podyard_view::Problem;
use yew::prelude::*;

use crate::browser::{show_in_editor, value_of};

#[derive(Properties, PartialEq)]
pub struct Props {
    pub label: AttrValue,
    pub text: AttrValue,
    pub problem: Option<Problem>,
    pub on_input: Callback<String>,
}

#[component]
pub fn Editor(props: &Props) -> Html {
    let text_box = use_node_ref();
    use_effect_with(
        (props.text.clone(), props.problem.clone(), text_box.clone()),
        |(_, problem, text_box)| {
            let (line, message) =
                problem.as_ref().map_or((0, ""), |it| (it.line.unwrap_or(0), it.message.as_str()));
            if let Some(text_box) = text_box.cast() {
                show_in_editor(&text_box, line, message);
            }
        },
    );
    let oninput = props.on_input.reform(|event: InputEvent| value_of(&event));
    html! {
        <div class="editor">
            <textarea ref={text_box} aria-label={&props.label} spellcheck="false" value={&props.text} {oninput} />
            <div />
        </div>
    }
}
