//! Changes single words of a shell line and leaves the rest as it was typed.

use std::ops::Range;

use podyard_kubectl::quote;

use super::rewrite::{self, Rewriter};

/// Offers each simple command's words, and each heredoc's text, to the rewriter.
pub(super) fn rewrite(line: &str, rewriter: &mut dyn Rewriter) -> String {
    let (mut out, mut rest) = (String::new(), line);
    while !rest.is_empty() {
        let (spans, end) = simple_command(rest);
        let typed: Vec<String> = spans.iter().map(|span| unquoted(&rest[span.clone()])).collect();
        let mut words = typed.clone();
        words.iter_mut().for_each(|word| rewrite_inline_text(word, rewriter));
        rewriter.words(&mut words);
        let mut copied = 0;
        for ((span, word), _) in
            spans.iter().zip(&words).zip(&typed).filter(|((_, new), old)| new != old)
        {
            out += &rest[copied..span.start];
            out += &quote(word);
            copied = span.end;
        }
        out += &rest[copied..end];
        let ends_line = rest[..end].ends_with('\n');
        rest = &rest[end..];
        if let Some(terminator) = ends_line.then(|| heredoc_terminator(&out)).flatten() {
            let lengths = rest
                .split_inclusive('\n')
                .take_while(|line| line.trim() != terminator)
                .map(str::len);
            let (body, after) = rest.split_at(lengths.sum());
            let (closing, after) =
                after.split_at(after.find('\n').map_or(after.len(), |at| at + 1));
            out += &rewrite::text(body, rewriter);
            out += closing;
            rest = after;
        }
    }
    out
}

/// The word that ends a heredoc which the last line of `text` opens.
fn heredoc_terminator(text: &str) -> Option<String> {
    let (_, rest) =
        text.lines().next_back()?.split_once("<<").filter(|(_, rest)| !rest.starts_with('<'))?;
    rest.split([' ', '-', '\'', '"', '\\', '|', '>'])
        .find(|word| !word.is_empty())
        .map(String::from)
}

fn unquoted(word: &str) -> String {
    shlex::split(word).map_or_else(|| word.into(), |parts| parts.concat())
}

/// A patch, or a manifest that is echoed into a pipe.
fn rewrite_inline_text(word: &mut String, rewriter: &mut dyn Rewriter) {
    let flag = match word.split_once('=') {
        Some((flag, _)) if flag.starts_with('-') && !flag.contains(['{', '[']) => flag.len() + 1,
        _ if word.starts_with("-p{") || word.starts_with("-p[") => 2,
        _ => 0,
    };
    let value = &word[flag..];
    if value.contains(':')
        && (value.trim_start().starts_with(['{', '['])
            || value.contains(": ")
            || value.contains(":\n"))
    {
        *word = format!("{}{}", &word[..flag], rewrite::text(value, rewriter));
    }
}

/// The words up to the next operator or line end, and where what follows that begins.
fn simple_command(text: &str) -> (Vec<Range<usize>>, usize) {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let (mut open_quote, mut is_escaped) = (None, false);
    for (at, c) in text.char_indices() {
        let is_literal = is_escaped || open_quote.is_some();
        let continues_line = open_quote.is_none()
            && (is_escaped && c == '\n' || !is_escaped && text[at..].starts_with("\\\n"));
        match c {
            _ if is_escaped => is_escaped = false,
            '\\' if open_quote != Some('\'') => is_escaped = true,
            _ if open_quote == Some(c) => open_quote = None,
            '\'' | '"' if open_quote.is_none() => open_quote = Some(c),
            '\n' | ';' | '|' | '&' if !is_literal => return (spans, at + 1),
            _ => {}
        }
        match spans.last_mut() {
            _ if continues_line || c.is_whitespace() && !is_literal => {}
            Some(span) if span.end == at => span.end += c.len_utf8(),
            _ => spans.push(at..at + c.len_utf8()),
        }
    }
    (spans, text.len())
}
