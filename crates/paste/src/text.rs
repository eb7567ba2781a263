//! Takes off what a terminal, a web page or a mail has put around the text.

/// A stretch of text that stands by itself.
#[derive(Clone, Debug, Default)]
pub struct Stretch {
    pub lines_before: usize,
    pub text: String,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
}

const TAB_WIDTH: usize = 8;

impl<'a> Line<'a> {
    pub fn content(self) -> &'a str {
        self.text.trim()
    }

    pub fn words(self) -> Vec<&'a str> {
        self.text.split_whitespace().collect()
    }

    pub fn indent(self) -> usize {
        let margin = self.text.chars().take_while(|c| c.is_whitespace());
        margin.map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum()
    }

    pub fn is_blank(self) -> bool {
        self.content().is_empty()
    }

    /// Where an author has left something out.
    pub fn is_ellipsis(self) -> bool {
        let inner = self.content().trim_matches(|c| "[]()<> #".contains(c));
        inner.starts_with("...") || ["…", "..", "snip"].contains(&inner)
    }

    pub fn is_fence(self) -> bool {
        let content = self.content();
        content.starts_with("~~~") || content.starts_with("```") || content == "`"
    }

    /// A sentence, as against a row or a field.
    pub fn is_prose(self) -> bool {
        const LEAST_WORDS: usize = 4;
        let is_word = |word: &&&str| {
            word.trim_end_matches(['.', ',', '?', '!', ':']).chars().all(char::is_alphabetic)
        };
        let words = self.words();
        let is_field = words
            .first()
            .is_some_and(|first| first.ends_with(':') || first.starts_with(['#', '-']));
        !is_field
            && !self.content().contains("  ")
            && words.iter().filter(is_word).count() >= LEAST_WORDS
    }
}

/// Without colour codes, the tags of an issue's form, and the marks of quoted lines.
pub(crate) fn plain(text: &str) -> String {
    const TAGS: [&str; 4] = ["<pre>", "</pre>", "<code>", "</code>"];
    const ENTITIES: [(&str, &str); 3] = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\"")];
    let mut text = without_colours(text).replace('\u{a0}', " ").replace('’', "'");
    for tag in TAGS {
        text = text.replace(tag, "");
    }
    for (entity, character) in ENTITIES {
        text = text.replace(entity, character);
    }
    text.lines().flat_map(|line| [unwrapped(line), "\n"]).collect()
}

fn unwrapped(mut line: &str) -> &str {
    while let Some(rest) = line.strip_prefix("> ").or((line == ">").then_some("")) {
        line = rest;
    }
    let content = line.trim();
    // Text may start or end on the line of its backticks.
    let is_fence =
        content.starts_with("```") && !content.trim_start_matches('`').trim().contains([' ', ':']);
    if is_fence || content == "`" {
        line
    } else if content.starts_with('`') && content.trim_matches('`').matches('`').count() == 0 {
        content.trim_matches('`')
    } else {
        line.trim_end().trim_end_matches("```")
    }
}

/// An escape that was copied from a web page may have turned into a sign of its own.
fn without_colours(text: &str) -> String {
    let text = text.replace("^[[", "\u{1b}[");
    let mut pieces = text.split(['\u{1b}', '␛']);
    let mut plain = String::from(pieces.next().unwrap_or(""));
    for piece in pieces {
        let code = piece.strip_prefix('[').unwrap_or("");
        let rest = code.trim_start_matches(|c: char| c.is_ascii_digit() || ";?".contains(c));
        plain += rest.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(piece);
    }
    plain
}

/// Web pages indent with no-break spaces.
const SPACES: [char; 2] = [' ', '\u{a0}'];

fn shared_start<'a>(one: &'a str, other: &str) -> &'a str {
    let shared = one.chars().zip(other.chars()).take_while(|(a, b)| a == b);
    &one[..shared.map(|(c, _)| c.len_utf8()).sum()]
}

/// Takes off what all lines start with, and mends line ends and spaces. Lines keep their numbers.
pub fn without_margin(text: String) -> String {
    let is_margin = |c: char| SPACES.contains(&c) || c == '\t' || c == '>';
    let mut filled = text.lines().filter(|line| !line.chars().all(is_margin));
    let first = filled.next().unwrap_or("").trim_start_matches('\u{feff}');
    let mut margin = &first[..first.len() - first.trim_start_matches(is_margin).len()];
    for line in filled {
        if margin.is_empty() {
            break;
        }
        margin = shared_start(margin, line);
    }
    if margin.is_empty()
        && !text.contains('\r')
        && !text.contains('\u{a0}')
        && !text.contains('\u{feff}')
    {
        return text;
    }
    let mut out = String::with_capacity(text.len());
    for line in text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')) {
        // Files that were joined each bring their own byte order mark.
        let line = line.trim_start_matches('\u{feff}');
        let line = line.strip_prefix(margin).unwrap_or(line.trim_start_matches(is_margin));
        let content = line.trim_start_matches(SPACES);
        out.extend(line[..line.len() - content.len()].chars().map(|_| ' '));
        out.extend([&content.replace(":\u{a0}", ": ").replace("-\u{a0}", "- "), "\n"]);
    }
    out
}
