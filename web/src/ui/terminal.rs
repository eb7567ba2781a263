//! The terminal: every step with its output, above the prompt.

use std::rc::Rc;

use podyard_view::{CommandState, Exchange};
use web_sys::Element;
use yew::prelude::*;

use super::controls::button;
use super::prompt::Prompt;
use super::text::as_typed;
use super::{Dispatch, on};
use crate::state::{Action, Completions, Shown, State};

const HINT: &str =
    "Try kubectl get pods -o wide. Tab completes; ↑ recalls. Your clicks show up here too.";

#[derive(Clone, Properties, PartialEq)]
pub struct Props {
    pub transcript: Rc<Vec<Exchange>>,
    pub completions: Rc<Completions>,
    /// What the prompt held when the terminal was last hidden.
    pub unsent: String,
    playing: bool,
    pub dispatch: Dispatch,
}

impl Props {
    pub fn of(state: &State, shown: &Shown, dispatch: &Dispatch) -> Props {
        Props {
            transcript: shown.transcript.clone(),
            completions: state.completions.clone(),
            unsent: state.unsent_line.clone(),
            playing: state.playing,
            dispatch: dispatch.clone(),
        }
    }

    pub fn has(&self, state: CommandState) -> bool {
        self.transcript.iter().any(|exchange| exchange.state == state)
    }

    /// What has come since `clear`, and what is still running from before.
    fn on_screen(&self) -> impl Iterator<Item = &Exchange> {
        let cleared = self.transcript.iter().rposition(|it| it.state == CommandState::Cleared);
        let (before, since) = self.transcript.split_at(cleared.unwrap_or(0));
        before.iter().filter(|it| it.state == CommandState::Running).chain(since)
    }
}

#[component]
pub fn Terminal(props: &Props) -> Html {
    let offered = use_state(Vec::<String>::new);
    let on_offer = use_callback(offered.setter(), |words, offered| offered.set(words));
    let screen = use_node_ref();
    let is_paused = !props.playing && props.has(CommandState::Running);
    let at_the_end = (props.transcript.clone(), offered.len(), is_paused, screen.clone());
    use_effect_with(at_the_end, |(.., screen)| {
        if let Some(screen) = screen.cast::<Element>() {
            screen.set_scroll_top(screen.scroll_height());
        }
    });
    html! {
        <div class="terminal">
            <div class="scroll" ref={screen} tabindex="0" role="log"
                aria-label="Commands and their output">
                if props.transcript.is_empty() { <p class="hint">{ HINT }</p> }
                { for props.on_screen().map(exchange) }
                if !offered.is_empty() { <pre class="quiet">{ offered.join("   ") }</pre> }
                if is_paused {
                    <p class="hint paused">
                        { "The clock is paused, and the command with it. " }
                        { button("jump", "Run the clock", on(&props.dispatch, Action::Play(true))) }
                    </p>
                }
            </div>
            <Prompt terminal={props.clone()} {on_offer} />
        </div>
    }
}

fn exchange(Exchange { command, state, printed }: &Exchange) -> Html {
    let ending = match state {
        CommandState::Cleared if printed.is_empty() => return Html::default(),
        CommandState::Running => "(still running)",
        CommandState::Interrupted => "^C",
        CommandState::Cleared | CommandState::Unfinished | CommandState::Exited(_) => "",
    };
    html! {
        <pre>
            <b>{ as_typed(command) }</b>
            for piece in printed {
                <span class={piece.is_error.then_some("stderr")}>{ &piece.text }</span>
            }
            <span class="quiet">{ ending }</span>
        </pre>
    }
}
