//! Short ways to build documents.

use podyard_explain::{Phrase, Piece};
use podyard_kubectl::quote;
use podyard_model::text::shortened;
use podyard_model::{Key, Kind, Millis, Order, Ref};
pub use podyard_picture::{reference, subject};
use podyard_view::{
    Action, Block, Command, Document, FormId, Intent, Line, Request, Span, Stat, Tone, clock_text,
};

/// A line of anything that converts to spans.
macro_rules! spans {
    ($($span:expr),* $(,)?) => { vec![$(podyard_view::Span::from($span)),*] };
}
pub(crate) use spans;

/// How many rows a list shows before it sums up the rest.
pub const ROWS: usize = 40;

pub fn para(text: impl Into<String>) -> Block {
    Block::Paragraph(vec![Span::Text(text.into())])
}

pub fn hint(text: impl Into<String>) -> Block {
    Block::Hint(vec![Span::Text(text.into())])
}

pub fn heading(text: &str) -> Block {
    Block::Heading(text.into())
}

pub fn quiet(text: impl Into<String>) -> Span {
    Span::Quiet(text.into())
}

pub fn code(text: impl ToString) -> Span {
    Span::Code(text.to_string())
}

/// YAML or a command, cut short where it would fill the pane.
pub fn long_code(text: &str) -> Block {
    const LONGEST: usize = 4000;
    Block::Code(shortened(text, LONGEST))
}

pub fn badge(tone: Tone, text: &str) -> Span {
    Span::Badge(tone, text.into())
}

pub fn callout(tone: Tone, title: impl Into<String>, body: Document) -> Block {
    Block::Callout { tone, title: vec![Span::Text(title.into())], body }
}

pub fn folded(summary: impl Into<String>, body: Document) -> Block {
    Block::Details { summary: vec![Span::Strong(summary.into())], open: false, body }
}

/// Folded away under a quiet title.
pub fn aside(summary: &str, body: Document) -> Block {
    Block::Details { summary: vec![quiet(summary)], open: false, body }
}

pub fn quotation(source: &str, text: &str) -> Block {
    Block::Quote { source: source.into(), text: text.into() }
}

pub fn bullets(lines: Vec<Line>) -> Block {
    let items = lines.into_iter().map(|line| vec![Block::Paragraph(line)]).collect();
    Block::List { ordered: false, items }
}

pub fn table(head: &[&str], rows: Vec<Vec<Line>>) -> Block {
    Block::Table { head: head.iter().map(|title| (*title).into()).collect(), rows }
}

/// A figure, which takes `tone` unless it is zero.
pub fn stat(label: &str, value: i64, tone: Tone) -> Stat {
    let tone = if value == 0 { Tone::Plain } else { tone };
    Stat { label: label.into(), value: value.to_string(), tone }
}

/// Says how many were left out of a list that shows `shown` of `total`.
pub fn rest(total: usize, shown: usize) -> Option<Block> {
    (total > shown).then(|| hint(format!("And {} more.", total - shown)))
}

/// Sorted, with each word once.
pub fn distinct(mut words: Vec<String>) -> Vec<String> {
    words.order();
    words.dedup();
    words
}

/// Links to the first few items, joined by commas, and how many more there are.
pub fn first_links<T>(items: &[T], link: impl Fn(&T) -> Span) -> Line {
    const SHOWN: usize = 5;
    let mut line = Line::new();
    for item in items.iter().take(SHOWN) {
        if !line.is_empty() {
            line.push(", ".into());
        }
        line.push(link(item));
    }
    if items.len() > SHOWN {
        line.push(format!(" and {} more", items.len() - SHOWN).into());
    }
    line
}

/// With a link for each object that it mentions.
pub fn line(phrase: Phrase) -> Line {
    let spans = phrase.0.into_iter().map(|piece| match piece {
        Piece::Text(text) => Span::Text(text),
        Piece::Object(id) => link(&id),
    });
    spans.collect()
}

pub fn action(label: impl Into<String>, intent: Intent) -> Action {
    Action { label: label.into(), title: None, intent }
}

pub fn request(label: impl Into<String>, request: Request) -> Action {
    action(label, Intent::Request(Box::new(request)))
}

pub fn edit(label: &str, form: FormId) -> Action {
    action(label, Intent::Edit(form))
}

/// A button that opens the form for a new object.
pub fn create(label: &str, kind: Kind) -> Action {
    edit(label, FormId::Create(kind.name().into()))
}

pub fn command(run: String) -> Command {
    Command { run, stdin: None }
}

/// A button that runs a command line.
pub fn run(label: impl Into<String>, line: String) -> Action {
    request(label, Request::Run(vec![command(line)]))
}

pub fn titled(action: Action, title: String) -> Action {
    Action { title: Some(title), ..action }
}

/// How kubectl is told of an object: `deployment web -n shop`.
pub fn target(id: &Ref) -> String {
    let named = format!("{} {}", id.kind.name().to_lowercase(), quote(&id.key.name));
    match id.key.namespace.as_str() {
        "" => named,
        namespace => format!("{named} -n {}", quote(namespace)),
    }
}

pub fn link(id: &Ref) -> Span {
    // Every policy is named `cluster`.
    let label = if id.kind.is_policy() { id.kind.name() } else { &id.key.name };
    let to = |label: &str| action(label, Intent::Select(subject(id)));
    Span::Jump(match abbreviation(id.kind, label) {
        Some(short) => titled(to(&short), label.into()),
        None => to(label),
    })
}

/// Real clusters' pods and nodes have names that crowd a table or a list. Their ends tell pods
/// apart, and their first DNS labels nodes.
fn abbreviation(kind: Kind, name: &str) -> Option<String> {
    const LONGEST: usize = 26;
    if name.len() <= LONGEST || !matches!(kind, Kind::Node | Kind::Pod) {
        return None;
    }
    if kind == Kind::Node
        && let Some((host, _)) = name.split_once('.')
        && host.len() <= LONGEST
    {
        return Some(format!("{host}…"));
    }
    Some(format!("{}…{}", name.get(..15)?, name.get(name.len() - 8..)?))
}

pub fn node_link(name: &str) -> Span {
    link(&Ref::node(name))
}

pub fn pod_link(key: &Key) -> Span {
    link(&Ref { kind: Kind::Pod, key: key.clone() })
}

/// A time that leads to its moment. A dump's past has no moment to go to.
pub fn moment(at: Millis, selected: Option<&Ref>) -> Span {
    if at < 0 {
        return quiet("before");
    }
    Span::Jump(action(clock_text(at), Intent::Visit(at, selected.map(subject))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_long_names_of_nodes_and_pods_are_abbreviated() {
        let long = "checkout-payments-gateway-58gv5hq4pq-42v4c";
        let host = "ip-10-0-141-211.eu-central-1.compute.internal";
        assert_eq!(abbreviation(Kind::Pod, long).unwrap(), "checkout-paymen…pq-42v4c");
        assert_eq!(abbreviation(Kind::Node, host).unwrap(), "ip-10-0-141-211…");
        assert_eq!(abbreviation(Kind::Node, "worker.example.com"), None);
        assert_eq!(abbreviation(Kind::Deployment, long), None);
    }
}
