//! Visits every piece of a scenario that the user wrote, and offers it to a [`Rewriter`].
//!
//! The walk decides what a piece is, from the schema and the parsed commands. What it cannot
//! place is private. The rewriter decides what becomes of each sort.

mod arguments;
mod controls;
mod documents;
mod story;
mod values;

use podyard_model::Json;
use podyard_model::roles::is_setting;

pub(super) const PLACEHOLDER: &str = "redacted";

fn is_placeholder(text: &str) -> bool {
    let number = text.strip_prefix(PLACEHOLDER).and_then(|rest| rest.strip_prefix('-'));
    number.is_some_and(|number| number.parse::<usize>().is_ok())
}

/// The sorts of text that the simulation reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Text {
    Name,
    /// The start of a name, which is enough for `describe`.
    Prefix,
    /// Of a label, a taint or a resource; or the name of a driver or a plugin.
    Key,
    Image,
    Address,
    /// Of a file, or the key of an annotation or of a ConfigMap's entry.
    FileName,
    /// The author's prose, which may quote a value: what an expectation or `wait` looks for.
    Prose,
    /// A JSONPath, or a list of columns.
    Query,
    /// One alternative of grep's pattern.
    Pattern,
}

/// The sorts of private values, as the user is told of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Private {
    Env,
    Argument,
    Annotation,
    Data,
    CommandWord,
    Other,
}

/// What goes whole, with no placeholder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum LeftOut {
    Secret,
    UnmodelledObject,
    UnparsedLine,
    StatusMessage,
}

impl LeftOut {
    fn object(json: &Json) -> LeftOut {
        if json["kind"].text() == "Secret" { LeftOut::Secret } else { LeftOut::UnmodelledObject }
    }
}

/// What a story can do without, though the simulation reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extra {
    /// What a real scheduler said of a pod in a dump.
    SchedulerMessage,
    /// The copy from which `apply` learns what to drop.
    LastApplied,
    /// The name of a field that no type has, for its notice.
    UnknownField,
}

pub(super) trait Rewriter {
    fn text(&mut self, sort: Text, text: &str) -> String;

    /// The number of the value's placeholder. `None` leaves the value: it is a placeholder already.
    fn number(&mut self, _sort: Private, _value: &Json) -> Option<usize> {
        None
    }

    fn keeps(&self, _extra: Extra) -> bool {
        true
    }

    fn left_out(&mut self, _what: LeftOut) {}
}

pub(super) struct Walk<'a> {
    rewriter: &'a mut dyn Rewriter,
    /// How many parsed texts lie around the value at hand.
    depth: usize,
}

impl<'a> Walk<'a> {
    pub fn new(rewriter: &'a mut dyn Rewriter) -> Walk<'a> {
        Walk { rewriter, depth: 0 }
    }

    fn name(&mut self, name: &str) -> String {
        self.rewriter.text(Text::Name, name)
    }

    fn key(&mut self, key: &str) -> String {
        self.rewriter.text(Text::Key, key)
    }

    fn image(&mut self, image: &str) -> String {
        let has_login = image.rsplit_once('/').is_some_and(|(host, _)| host.contains('@'));
        if has_login {
            return self.hide_text(Private::Other, image);
        }
        self.rewriter.text(Text::Image, image)
    }

    fn hide(&mut self, sort: Private, value: &Json) -> Json {
        if value.is_empty() {
            return value.clone();
        }
        match self.rewriter.number(sort, value) {
            Some(number) => format!("{PLACEHOLDER}-{number}").into(),
            None => value.clone(),
        }
    }

    /// Line ends stay, so that a file and a heredoc of one text remain equal.
    fn hide_text(&mut self, sort: Private, text: &str) -> String {
        let content = text.trim_end_matches('\n');
        format!("{}{}", self.hide(sort, &content.into()).text(), &text[content.len()..])
    }

    fn setting(&mut self, sort: Private, text: &str) -> String {
        if is_setting(text) { text.into() } else { self.hide_text(sort, text) }
    }

    fn name_or_setting(&mut self, list: &str) -> String {
        let one = |item: &str| if is_setting(item) { item.into() } else { self.name(item) };
        list.split(',').map(one).collect::<Vec<_>>().join(",")
    }

    /// `app=web,tier in (a,b)`, or a taint's `key=value:NoSchedule`: the values are names.
    fn selector(&mut self, text: &str) -> String {
        let is_separator = |c: char| "=!,:() ".contains(c);
        let mut rewritten = String::new();
        let mut follows_equals = false;
        let mut is_in_set = false;
        for part in text.split_inclusive(is_separator) {
            let word = part.trim_end_matches(is_separator);
            let separator = &part[word.len()..];
            if follows_equals || is_in_set {
                rewritten += &self.name(word);
            } else {
                rewritten += &self.key(word);
            }
            rewritten += separator;
            let is_blank = part == " ";
            follows_equals = separator == "=" || follows_equals && is_blank;
            is_in_set = separator == "(" || is_in_set && separator != ")";
        }
        rewritten
    }
}
