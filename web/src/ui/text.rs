//! Small pieces of text and their looks.

pub use podyard_view::counted;
use podyard_view::{Command, Problem, Tone};
use yew::prelude::*;

const LONG_WORD: usize = 24;
const LONG_NAME: usize = 17;
const JOINTS: [char; 4] = ['/', '=', ':', ','];

/// Text whose long names, such as label keys and plugins, may wrap between their parts.
pub fn breakable(text: &str) -> Html {
    if text.split(' ').all(|word| word.len() < LONG_WORD) {
        return text.into();
    }
    if text.trim_end().contains(' ') {
        return text.split_inclusive(' ').map(breakable).collect();
    }
    html! { for part in parts(text) { { part }<wbr /> } }
}

/// Only a name that is long by itself is split inside: `NoSchedule` stays whole.
fn parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    for name in word.split_inclusive(JOINTS) {
        let mut start = 0;
        let mut previous = ' ';
        for (at, next) in name.char_indices() {
            if name.len() >= LONG_NAME && previous.is_lowercase() && next.is_uppercase() {
                parts.push(&name[start..at]);
                start = at;
            }
            previous = next;
        }
        parts.push(&name[start..]);
    }
    parts
}

/// A command with its input as a heredoc.
pub fn with_input(command: &Command) -> String {
    match &command.stdin {
        Some(stdin) => format!("{} <<'EOF'\n{}\nEOF", command.run, stdin.trim_end()),
        None => command.run.clone(),
    }
}

/// A command as a terminal shows it.
pub fn as_typed(command: &Command) -> String {
    format!("$ {}\n", with_input(command))
}

pub fn problem(problem: &Problem) -> Html {
    html! { <p class="problem" role="alert" tabindex="0">{ &problem.message }</p> }
}

pub fn badge(tone: Tone, text: &str) -> Html {
    html! { <span class={classes!("badge", tone_class(tone))}>{ text }</span> }
}

pub fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Info => "info",
        Tone::Warning => "warning",
        Tone::Bad => "bad",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_has_joints() {
        assert_eq!(
            parts("node.kubernetes.io/b=é:NoSchedule"),
            ["node.kubernetes.io/", "b=", "é:", "NoSchedule"]
        );
        assert_eq!(parts("PodTopologySpread"), ["Pod", "Topology", "Spread"]);
    }
}
