//! Reads the command line of a container that runs a component, such as the descheduler.

use crate::Json;
use crate::text::parse_bool;

/// Each item is split, since a manifest may hand the whole line to a shell.
pub(crate) fn words(container: &Json) -> impl Iterator<Item = &str> {
    let items = container["command"].items().iter().chain(container["args"].items());
    items.flat_map(|item| item.text().split_whitespace())
}

/// The program that an image or a path names: its last part, without a tag or a digest.
pub(crate) fn program(path: &str) -> &str {
    let last_part = path.rsplit('/').next().unwrap_or("");
    last_part.split([':', '@']).next().unwrap_or("")
}

/// Whether a flag's value comes from the environment.
pub fn is_variable(value: &str) -> bool {
    unquoted(value).starts_with('$')
}

pub(crate) fn unquoted(value: &str) -> &str {
    value.trim_matches(['"', '\''])
}

pub(crate) fn parse_switch(value: &str) -> Option<bool> {
    parse_bool(unquoted(value))
}
