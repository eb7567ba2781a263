use std::fmt::Write;

use super::scalar::resolve;
use crate::Json;
use crate::clock::parse_timestamp;

/// Block-style YAML as kubectl prints it, except that long lines are not folded.
pub fn to_yaml(json: &Json) -> String {
    let mut out = String::new();
    write_value(&mut out, json, 0);
    out
}

fn pad(out: &mut String, indent: usize) {
    out.extend(std::iter::repeat_n(' ', indent));
}

/// Writes from the middle of a line, and ends the last line.
fn write_value(out: &mut String, json: &Json, indent: usize) {
    for (position, item) in json.items().iter().enumerate() {
        pad(out, if position == 0 { 0 } else { indent });
        out.push_str("- ");
        write_child(out, item, indent + 2);
    }
    for (position, (key, value)) in json.entries().iter().enumerate() {
        pad(out, if position == 0 { 0 } else { indent });
        write_text(out, key);
        out.push(':');
        if is_leaf(value) {
            out.push(' ');
            write_child(out, value, indent + 2);
        } else {
            let inner = if value.is_map() { indent + 2 } else { indent };
            out.push('\n');
            pad(out, inner);
            write_value(out, value, inner);
        }
    }
    if is_leaf(json) {
        match json {
            Json::Str(text) => write_text(out, text),
            other => _ = write!(out, "{other}"),
        }
        out.push('\n');
    }
}

fn is_leaf(json: &Json) -> bool {
    json.items().is_empty() && json.entries().is_empty()
}

fn write_child(out: &mut String, json: &Json, indent: usize) {
    let text = json.text();
    let suits_block = text.contains('\n')
        && !text.starts_with(char::is_whitespace)
        && !text.ends_with("\n\n")
        && !text.ends_with(' ')
        && !text.contains(" \n")
        && !text.contains(|c| c != '\n' && needs_escape(c));
    if !suits_block {
        return write_value(out, json, indent);
    }
    out.push_str(if text.ends_with('\n') { "|\n" } else { "|-\n" });
    for line in text.lines() {
        pad(out, if line.is_empty() { 0 } else { indent });
        out.push_str(line);
        out.push('\n');
    }
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn write_text(out: &mut String, text: &str) {
    let reads_as_other = resolve(text).is_some() || parse_timestamp(text).is_some();
    if reads_as_other || text == "<<" || text.contains(needs_escape) {
        out.push('"');
        for c in text.chars() {
            match c {
                '"' | '\\' => out.extend(['\\', c]),
                '\n' => out.push_str("\\n"),
                '\t' => out.push_str("\\t"),
                c if needs_escape(c) => _ = write!(out, "\\u{:04X}", c as u32),
                c => out.push(c),
            }
        }
        return out.push('"');
    }
    let is_plain = !text.starts_with(|c| " !\"#%&'*,>@[]`{|}".contains(c))
        && !["- ", "? ", "---", "..."].iter().any(|start| text.starts_with(start))
        && !matches!(text, "-" | "?")
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #");
    if is_plain { out.push_str(text) } else { _ = write!(out, "'{}'", text.replace('\'', "''")) }
}
