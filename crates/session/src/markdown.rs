//! A stranger's Markdown as a document. HTML stays text, images show their description, and only
//! web addresses become links.

use std::mem::take;

use podyard_model::text::shortened;
use podyard_view::{Block, Document, Line, Span};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// In characters. The rest is cut off.
const LONGEST_TEXT: usize = 20_000;
/// Deeper lists join the one around them, which bounds the recursion in the page.
const DEEPEST: usize = 8;

pub fn render(text: &str) -> Document {
    let mut builder = Builder::default();
    for event in Parser::new_ext(&shortened(text, LONGEST_TEXT), Options::ENABLE_TABLES) {
        builder.take(event);
    }
    builder.document
}

/// Spans do not nest, so the outermost of these decides how its words show.
enum Style {
    Strong,
    Emphasis,
    Link(String),
    Plain,
}

struct OpenList {
    ordered: bool,
    items: Vec<Document>,
}

/// The parser gives a flat row of starts and ends, and this keeps what is open.
#[derive(Default)]
struct Builder {
    document: Document,
    /// Outermost first.
    lists: Vec<OpenList>,
    /// How many lists are open beyond the deepest.
    flattened_lists: usize,
    quotes: usize,
    /// The table's head, then its rows.
    rows: Vec<Vec<Line>>,
    line: Line,
    /// Outermost first.
    styles: Vec<Style>,
    /// The words since the outermost style began.
    styled: String,
}

impl Builder {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Code(code) if self.styles.is_empty() => {
                self.line.push(Span::Code(code.to_string()))
            }
            Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.write(&text);
            }
            Event::SoftBreak | Event::HardBreak => self.write(" "),
            Event::Rule => self.end_paragraph(),
            // The extensions that give these are off.
            Event::InlineMath(_)
            | Event::DisplayMath(_)
            | Event::FootnoteReference(_)
            | Event::TaskListMarker(_) => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        match tag {
            Tag::Strong => self.styles.push(Style::Strong),
            Tag::Emphasis => self.styles.push(Style::Emphasis),
            Tag::Link { dest_url, .. } if is_web_address(&dest_url) => {
                self.styles.push(Style::Link(dest_url.to_string()));
            }
            Tag::Link { .. } | Tag::Image { .. } => self.styles.push(Style::Plain),
            block => {
                // In a tight list, only the start of the next block ends an item's words.
                self.end_paragraph();
                self.start_block(block);
            }
        }
    }

    fn start_block(&mut self, tag: Tag) {
        match tag {
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::List(_) if self.lists.len() == DEEPEST => self.flattened_lists += 1,
            Tag::List(first_number) => {
                self.lists.push(OpenList { ordered: first_number.is_some(), items: Vec::new() });
            }
            Tag::Item if self.flattened_lists == 0 => {
                if let Some(list) = self.lists.last_mut() {
                    list.items.push(Document::new());
                }
            }
            Tag::TableHead | Tag::TableRow => self.rows.push(Vec::new()),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link | TagEnd::Image => self.end_style(),
            TagEnd::Heading(_) => {
                let title = plain(take(&mut self.line));
                self.add(Block::Heading(title));
            }
            TagEnd::CodeBlock => {
                let code = plain(take(&mut self.line));
                self.add(Block::Code(code.trim_end_matches('\n').into()));
            }
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::List(_) if self.flattened_lists > 0 => self.flattened_lists -= 1,
            TagEnd::List(_) => {
                if let Some(OpenList { ordered, items }) = self.lists.pop() {
                    self.add(Block::List { ordered, items });
                }
            }
            TagEnd::TableCell => {
                if let Some(row) = self.rows.last_mut() {
                    row.push(take(&mut self.line));
                }
            }
            TagEnd::Table => {
                let mut rows = take(&mut self.rows).into_iter();
                let head = rows.next().unwrap_or_default().into_iter().map(plain).collect();
                self.add(Block::Table { head, rows: rows.collect() });
            }
            _ => self.end_paragraph(),
        }
    }

    fn write(&mut self, text: &str) {
        if !self.styles.is_empty() {
            self.styled += text;
        } else if let Some(Span::Text(before)) = self.line.last_mut() {
            *before += text;
        } else {
            self.line.push(text.into());
        }
    }

    fn end_style(&mut self) {
        let Some(style) = self.styles.pop() else { return };
        if !self.styles.is_empty() {
            // A link matters more than the stress around it.
            if let Style::Link(_) = style
                && matches!(self.styles[0], Style::Strong | Style::Emphasis)
            {
                self.styles[0] = style;
            }
            return;
        }
        let text = take(&mut self.styled);
        match style {
            Style::Strong => self.line.push(Span::Strong(text)),
            Style::Emphasis => self.line.push(Span::Emphasis(text)),
            Style::Link(url) => self.line.push(Span::Link { text, url }),
            Style::Plain => self.write(&text),
        }
    }

    fn end_paragraph(&mut self) {
        if self.line.is_empty() {
            return;
        }
        let line = take(&mut self.line);
        self.add(if self.quotes > 0 { Block::Hint(line) } else { Block::Paragraph(line) });
    }

    fn add(&mut self, block: Block) {
        let open_item = self.lists.last_mut().and_then(|list| list.items.last_mut());
        open_item.unwrap_or(&mut self.document).push(block);
    }
}

fn is_web_address(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

/// For places that hold no spans.
fn plain(line: Line) -> String {
    let mut words = String::new();
    for span in line {
        if let Span::Text(text)
        | Span::Strong(text)
        | Span::Emphasis(text)
        | Span::Code(text)
        | Span::Link { text, .. } = span
        {
            words += &text;
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_images_and_script_addresses_stay_text() {
        let text = "<b>x</b> ![cat](https://a.example/c.png) [go](javascript:close) \
                    [ok](https://a.example)";
        let [Block::Paragraph(line)] = &render(text)[..] else { panic!() };
        let (link, rest) = line.split_last().unwrap();
        assert_eq!(*link, Span::Link { text: "ok".into(), url: "https://a.example".into() });
        let words = rest.iter().map(|span| if let Span::Text(text) = span { &**text } else { "?" });
        assert_eq!(words.collect::<String>(), "<b>x</b> cat go ");
    }

    #[test]
    fn a_block_of_markup_stays_text() {
        let text = "<script>\nclose()\n</script>";
        assert_eq!(render(text), [crate::doc::para(text)]);
    }

    #[test]
    fn a_link_under_stress_stays_a_link() {
        let link = Span::Link { text: "it".into(), url: "https://a.example".into() };
        assert_eq!(render("**[it][1]**\n\n[1]: https://a.example"), [Block::Paragraph(vec![link])]);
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
    fn marks_count_only_where_they_are_meant() {
        let document = render("a_b_c 2 * 3 * 4 \\*x\\* **`b`** _i_ ``c`d`` `open");
        let stressed =
            [Span::Strong("b".into()), " ".into(), Span::Emphasis("i".into()), " ".into()];
        let expected = [
            &["a_b_c 2 * 3 * 4 *x* ".into()],
            &stressed[..],
            &[Span::Code("c`d".into()), " `open".into()],
        ];
        assert_eq!(document, [Block::Paragraph(expected.concat())]);
    }

    #[test]
    fn fenced_code_is_kept_as_it_is() {
        let document =
            render("# Title\r\nsee\r\n```yaml\r\n- a: *b*\r\n\r\n  c: d\r\n```\r\n> after");
        let code = Block::Code("- a: *b*\n\n  c: d".into());
        assert_eq!(
            document,
            [
                Block::Heading("Title".into()),
                crate::doc::para("see"),
                code,
                crate::doc::hint("after")
            ]
        );
    }

    #[test]
    fn no_mix_of_marks_loses_the_text_after_it() {
        let marks = [
            "- ", "1. ", "\n", "  ", "\t", "|", "--", "`", "```", "*", "_", "[", "](", ")", "é",
            "\\", "> ", "\u{a0}", "# ",
        ];
        for seed in 0..20_000usize {
            let text: String = (1..9)
                .map(|i| marks[(seed * 7919 / (i * i * i) + seed / i) % marks.len()])
                .collect();
            assert!(format!("{:?}", render(&format!("{text}\n\nend"))).contains("end"), "{text:?}");
        }
    }

    #[test]
    fn endless_nesting_is_flattened() {
        let text = "- ".repeat(9000) + "end";
        assert_eq!(format!("{:?}", render(&text)).matches("List").count(), DEEPEST);
    }
}
