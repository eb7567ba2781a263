//! Writes commands back as text.

use super::{
    BYTE_ORDER_MARK, Command, HEREDOC_PROMPT, JOINTS, Joint, Parser, Redirect, Stream, quote,
};

/// A text that parses as these commands. It has no comment, and a prompt only where it needs one.
pub fn print(commands: &[Command]) -> String {
    let lines = commands.chunk_by(|_, next| next.joint != Joint::NewLine);
    lines.map(print_line).collect::<Vec<String>>().join("\n")
}

fn print_line(commands: &[Command]) -> String {
    let mut line = String::new();
    let mut heredocs = String::new();
    for command in commands {
        if !line.is_empty() {
            match JOINTS.iter().find(|(_, joint)| *joint == command.joint) {
                Some((sign, Joint::Always)) => line += &format!("{sign} "),
                Some((sign, _)) => line += &format!(" {sign} "),
                None => {}
            }
        }
        line += &command.typed.join(" ");
        for Redirect { stream, file } in &command.redirects {
            line += &format!(" {}", stream.sign());
            if *stream != Stream::ErrorsToOutput {
                line += &format!(" {}", quote(file));
            }
        }
        if let Some(text) = &command.heredoc {
            let mark = end_mark(text);
            line += &format!(" <<'{mark}'");
            heredocs += &format!("\n{}{mark}", heredoc_lines(text));
        }
    }
    // Only one prompt is skipped, so this guards a start that would pass for one.
    let needs_prompt = line.starts_with(BYTE_ORDER_MARK) || Parser::starts_with_prompt(&line);
    let prompt = if needs_prompt { "$ " } else { "" };
    format!("{prompt}{line}{heredocs}")
}

/// With prompts if the text's own start would be taken for one.
fn heredoc_lines(text: &str) -> String {
    let prompt = if text.starts_with(HEREDOC_PROMPT) { HEREDOC_PROMPT } else { "" };
    text.lines().flat_map(|line| [prompt, line, "\n"]).collect()
}

/// A word that is no line of the text.
fn end_mark(text: &str) -> String {
    let rivals = text.lines().map(str::trim).filter(|line| line.starts_with("EOF"));
    let longest = rivals.map(str::len).max().unwrap_or(0);
    let padding = (longest + 1).saturating_sub("EOF".len());
    format!("EOF{}", "_".repeat(padding))
}
