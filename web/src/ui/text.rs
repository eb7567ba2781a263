//! Small pieces of text and their looks.

pub use podyard_view::counted;
use podyard_view::{Command, Problem, Tone};
use yew::prelude::*;

const LONG_WORD: usize = 24;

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

fn parts(word: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut previous = ' ';
    for (at, next) in word.char_indices() {
        if "/=:,".contains(previous) || (previous.is_lowercase() && next.is_uppercase()) {
            parts.push(&word[start..at]);
            start = at;
        }
        previous = next;
    }
    parts.push(&word[start..]);
    parts
}

/// A command as it would be typed in a shell.
pub fn as_typed(command: &Command) -> String {
    match &command.stdin {
        Some(stdin) => format!("$ {} <<'EOF'\n{}\nEOF\n", command.run, stdin.trim_end()),
        None => format!("$ {}\n", command.run),
    }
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
        assert_eq!(parts("a.io/podAntiAffinity=é"), ["a.io/", "pod", "Anti", "Affinity=", "é"]);
    }
}
