//! The terminal's prompt, with history and completion.

use podyard_view::{CommandState, Exchange, Request};
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, HtmlTextAreaElement};
use yew::prelude::*;

use super::text::with_input;
use super::{Dispatch, terminal};
use crate::state::{Action, Completions};

const WHILE_RUNNING: &str = "Ctrl-C ends the running command. Others can run beside it.";
const WHILE_UNFINISHED: &str = "Go on with the command. Ctrl-C drops it.";
const MOST_ROWS: usize = 6;

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub terminal: terminal::Props,
    /// Takes the words to choose from, when a completion leaves several.
    pub on_offer: Callback<Vec<String>>,
}

/// The line is the browser's own, so that typing renders nothing.
#[component]
pub fn Prompt(props: &Props) -> Html {
    let input = use_node_ref();
    use_unsent_line(&input, &props.terminal);
    use_completions(&input, props);
    let history = use_mut_ref(History::default);
    let onkeydown = {
        let props = props.clone();
        move |event| key_pressed(&event, &mut history.borrow_mut(), &props)
    };
    let (sign, placeholder) = if props.terminal.has(CommandState::Unfinished) {
        (">", WHILE_UNFINISHED)
    } else if props.terminal.has(CommandState::Running) {
        ("$", WHILE_RUNNING)
    } else {
        ("$", "kubectl …")
    };
    let dispatch = props.terminal.dispatch.clone();
    let onpaste = move |event: Event| pasted(&event, &dispatch);
    let oninput = |event: InputEvent| fit(&event.target_unchecked_into());
    html! {
        <label class="prompt">
            { sign }
            <textarea ref={input} rows="1" wrap="off" aria-label="Command" {placeholder}
                spellcheck="false" autocomplete="off" autocapitalize="off" enterkeyhint="send"
                {onkeydown} {onpaste} {oninput} />
        </label>
    }
}

fn fit(input: &HtmlTextAreaElement) {
    input.set_rows(input.value().split('\n').take(MOST_ROWS).count() as u32);
}

fn write(input: &HtmlTextAreaElement, text: &str) {
    input.set_value(text);
    fit(input);
}

/// Brings the line back when the terminal shows, and hands it over when it is hidden.
#[hook]
fn use_unsent_line(input: &NodeRef, terminal: &terminal::Props) {
    let terminal::Props { unsent, dispatch, .. } = terminal.clone();
    use_effect_with(input.clone(), move |input| {
        let prompt = input.cast::<HtmlTextAreaElement>();
        if let Some(prompt) = &prompt {
            write(prompt, &unsent);
        }
        move || {
            if let Some(prompt) = prompt {
                dispatch.emit(Action::KeepLine(prompt.value()));
            }
        }
    });
}

#[hook]
fn use_completions(input: &NodeRef, props: &Props) {
    let completions = props.terminal.completions.clone();
    // An answer from before the terminal was shown is about another line.
    let stale = use_memo((), |()| completions.serial);
    let input = input.clone();
    let on_offer = props.on_offer.clone();
    use_effect_with(completions, move |completions| {
        let Completions { serial, words } = &**completions;
        if *serial != *stale
            && let Some(input) = input.cast::<HtmlTextAreaElement>()
        {
            write(&input, &complete(&input.value(), words));
            on_offer.emit(if words.len() > 1 { words.clone() } else { Vec::new() });
        }
    });
}

/// Where ↑ and ↓ have led among the transcript's commands.
#[derive(Default)]
struct History {
    commands_back: usize,
    /// What was half typed before the first ↑.
    own_line: String,
}

impl History {
    fn shown(&self, transcript: &[Exchange]) -> String {
        let place = transcript.len().checked_sub(self.commands_back);
        match place.and_then(|place| transcript.get(place)) {
            Some(exchange) => with_input(&exchange.command),
            None => self.own_line.clone(),
        }
    }

    fn go(&mut self, by: isize, line: String, transcript: &[Exchange]) -> String {
        if self.commands_back == 0 {
            self.own_line = line;
        }
        self.commands_back = self.commands_back.saturating_add_signed(by).min(transcript.len());
        self.shown(transcript)
    }
}

fn key_pressed(event: &KeyboardEvent, history: &mut History, props: &Props) {
    let terminal::Props { transcript, dispatch, .. } = &props.terminal;
    let input: HtmlTextAreaElement = event.target_unchecked_into();
    let line = input.value();
    // In several lines that someone is editing, the arrows move the caret.
    let is_at_the_end = input.selection_start() == Ok(Some(input.text_length()));
    let recalls = !line.contains('\n') || (is_at_the_end && line == history.shown(transcript));
    let next_line = match event.key().as_str() {
        "Enter" if !event.shift_key() && !event.is_composing() => {
            if !line.trim().is_empty() || props.terminal.has(CommandState::Unfinished) {
                dispatch.emit(Action::Ask(Request::Type(line)));
            }
            props.on_offer.emit(Vec::new());
            *history = History::default();
            String::new()
        }
        // On an empty line Tab leaves the terminal, so the keyboard is never trapped.
        "Tab" if !line.is_empty() && !event.shift_key() => {
            event.prevent_default();
            dispatch.emit(Action::Ask(Request::Complete(line)));
            return;
        }
        // With text selected, it copies.
        "c" if event.ctrl_key() && input.selection_start() == input.selection_end() => {
            dispatch.emit(Action::Ask(Request::Interrupt));
            *history = History::default();
            String::new()
        }
        "ArrowUp" if recalls => history.go(1, line, transcript),
        "ArrowDown" if recalls => history.go(-1, line, transcript),
        _ => return,
    };
    event.prevent_default();
    write(&input, &next_line);
}

/// Several lines run at once, as in a terminal.
fn pasted(event: &Event, dispatch: &Dispatch) {
    if let Some(data) = event.unchecked_ref::<ClipboardEvent>().clipboard_data()
        && let Ok(text) = data.get_data("text")
        && text.trim().contains('\n')
    {
        event.prevent_default();
        dispatch.emit(Action::Ask(Request::Type(text.trim_end().into())));
    }
}

/// The line with its last word grown to what all of `words` begin with.
fn complete(line: &str, words: &[String]) -> String {
    let Some(first) = words.first() else { return line.into() };
    let (before, typed) = line.split_at(line.rfind([' ', '\n']).map_or(0, |space| space + 1));
    if words.len() == 1 {
        return format!("{before}{first} ");
    }
    let mut shared = first.clone();
    while !words.iter().all(|word| word.starts_with(&shared)) {
        shared.pop();
    }
    // Pods that were found by their suffix do not begin with it.
    if shared.starts_with(typed) { format!("{before}{shared}") } else { line.into() }
}

#[cfg(test)]
mod tests {
    use super::complete;

    #[test]
    fn a_word_grows_as_far_as_its_completions_agree() {
        assert_eq!(complete("oc cor", &["cordon".into()]), "oc cordon ");
        assert_eq!(complete("oc d", &["delete".into(), "describe".into()]), "oc de");
        assert_eq!(complete("oc x", &[]), "oc x");
    }

    #[test]
    fn a_suffix_is_only_replaced_by_the_one_pod_that_has_it() {
        assert_eq!(complete("pod wt", &["web-5-wtznq".into()]), "pod web-5-wtznq ");
        assert_eq!(complete("pod wt", &["web-5-wtznq".into(), "web-5-wtb".into()]), "pod wt");
    }
}
