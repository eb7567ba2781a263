//! A stranger's Markdown as a document. HTML stays text, images show their description, and only
//! web addresses become links.

use podyard_view::{Block, Document, Line, Span};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Deeper lists and quotes are flattened, which bounds the recursion here and in the page.
const DEEPEST: usize = 8;

pub fn render(text: &str) -> Document {
    blocks(&mut Parser::new_ext(text, Options::ENABLE_TABLES), 0)
}

/// Reads up to the end of the enclosing element.
fn blocks(events: &mut Parser, depth: usize) -> Document {
    let (mut document, mut loose) = (Document::new(), Line::new());
    while let Some(event) = events.next() {
        let block = match event {
            Event::End(_) => break,
            Event::Start(Tag::Paragraph | Tag::HtmlBlock) => Block::Paragraph(line(events)),
            Event::Start(Tag::Heading { .. }) => Block::Heading(plain(events)),
            Event::Start(Tag::CodeBlock(_)) => Block::Code(plain(events).trim_end().into()),
            Event::Start(Tag::Table(_)) => table(events),
            Event::Start(Tag::List(_) | Tag::BlockQuote(_)) if depth == DEEPEST => {
                Block::Paragraph(vec![Span::Text(plain(events))])
            }
            Event::Start(Tag::BlockQuote(_)) => Block::Hint(line(events)),
            Event::Start(Tag::List(first)) => {
                let mut items = Vec::new();
                while let Some(Event::Start(Tag::Item)) = events.next() {
                    items.push(blocks(events, depth + 1));
                }
                Block::List { ordered: first.is_some(), items }
            }
            inline => {
                loose.extend(span(inline, events));
                continue;
            }
        };
        document.extend((!loose.is_empty()).then(|| Block::Paragraph(std::mem::take(&mut loose))));
        document.push(block);
    }
    document.extend((!loose.is_empty()).then_some(Block::Paragraph(loose)));
    document
}

fn table(events: &mut Parser) -> Block {
    let (mut head, mut rows) = (Vec::new(), Vec::<Vec<Line>>::new());
    while let Some(event) = events.next() {
        match (event, rows.last_mut()) {
            (Event::End(TagEnd::Table), _) => break,
            (Event::Start(Tag::TableRow), _) => rows.push(Vec::new()),
            (Event::Start(Tag::TableCell), Some(row)) => row.push(line(events)),
            (Event::Start(Tag::TableCell), None) => head.push(plain(events)),
            _ => {}
        }
    }
    Block::Table { head, rows }
}

fn line(events: &mut Parser) -> Line {
    let mut line = Line::new();
    while let Some(event) = events.next().filter(|event| !matches!(event, Event::End(_))) {
        line.extend(span(event, events));
    }
    line
}

fn span(event: Event, events: &mut Parser) -> Option<Span> {
    Some(match event {
        Event::Code(text) => Span::Code(text.to_string()),
        Event::Start(Tag::Strong) => Span::Strong(plain(events)),
        Event::Start(Tag::Emphasis) => Span::Emphasis(plain(events)),
        Event::Start(Tag::Link { dest_url: url, .. })
            if url.starts_with("https://") || url.starts_with("http://") =>
        {
            Span::Link { text: plain(events), url: url.to_string() }
        }
        Event::Start(_) => Span::Text(plain(events)),
        other => Span::Text(text_of(&other)?.into()),
    })
}

fn text_of<'a>(event: &'a Event) -> Option<&'a str> {
    match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
            Some(text)
        }
        Event::SoftBreak | Event::HardBreak => Some(" "),
        _ => None,
    }
}

/// All the text up to the end of the enclosing element.
fn plain(events: &mut Parser) -> String {
    let (mut text, mut open) = (String::new(), 0usize);
    for event in events {
        match event {
            Event::Start(_) => open += 1,
            Event::End(_) if open == 0 => break,
            Event::End(_) => open -= 1,
            other => text += text_of(&other).unwrap_or(""),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_images_and_script_addresses_stay_text() {
        let text = "<b>x</b> ![cat](https://a.example/c.png) [go](javascript:alert(1)) [ok](https://a.example)";
        let [Block::Paragraph(line)] = &render(text)[..] else { panic!() };
        let (link, rest) = line.split_last().unwrap();
        assert_eq!(*link, Span::Link { text: "ok".into(), url: "https://a.example".into() });
        let words = rest.iter().map(|span| if let Span::Text(text) = span { &**text } else { "?" });
        assert_eq!(words.collect::<String>(), "<b>x</b> cat go ");
    }

    #[test]
    fn lists_and_tables_keep_their_shape() {
        let document = render("1. `a`\n   - b\n\n| x |\n|---|\n| y |");
        let inner = Block::List { ordered: false, items: vec![vec![crate::doc::para("b")]] };
        let item = vec![Block::Paragraph(vec![Span::Code("a".into())]), inner];
        assert_eq!(document[0], Block::List { ordered: true, items: vec![item] });
        assert_eq!(document[1], crate::doc::table(&["x"], vec![vec![vec!["y".into()]]]));
    }

    #[test]
    fn endless_nesting_is_flattened() {
        let text = "- ".repeat(20_000) + "end";
        assert_eq!(format!("{:?}", render(&text)).matches("List").count(), DEEPEST);
    }
}
