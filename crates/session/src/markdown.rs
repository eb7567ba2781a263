//! A stranger's Markdown as a document. HTML stays text, images show their description, and only
//! web addresses become links.
//!
//! This reads what stories use: paragraphs, headings, lists, quotes, fenced code, tables, emphasis
//! and inline links. A full CommonMark parser would be a twentieth of the page's download.

use podyard_view::{Block, Document, Line, Span};

use crate::doc::shortened;

/// In characters. The rest is cut off.
const LONGEST_TEXT: usize = 20_000;
/// Deeper lists stay text, which bounds the recursion here and in the page.
const DEEPEST: usize = 8;
/// A closing mark is only looked for within this many bytes, which keeps reading linear.
const LONGEST_SPAN: usize = 400;

pub fn render(text: &str) -> Document {
    blocks(&shortened(text, LONGEST_TEXT).lines().collect::<Vec<_>>(), 0)
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

/// Whether a list item is numbered, and where its text starts.
fn marker(line: &str) -> Option<(bool, usize)> {
    let text = &line[indent(line)..];
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_ordered = after_digits.len() < text.len();
    let signs: &[char] = if is_ordered { &['.', ')'] } else { &['-', '*', '+'] };
    let rest = after_digits.strip_prefix(signs)?.strip_prefix(' ')?;
    Some((is_ordered, line.len() - rest.len()))
}

fn heading(line: &str) -> Option<&str> {
    line.trim().strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')
}

fn fence(line: &str) -> Option<&str> {
    let line = line.trim();
    let sign = line.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let info = line.trim_start_matches(sign);
    Some(&line[..line.len() - info.len()]).filter(|fence| fence.len() >= 3 && !info.contains('`'))
}

fn starts_a_block(line: &str) -> bool {
    let is_first_item = marker(line)
        .is_some_and(|(is_ordered, start)| !is_ordered || line[..start].trim().starts_with("1."));
    line.trim().is_empty()
        || is_first_item
        || heading(line).or(fence(line)).is_some()
        || line.trim().starts_with('>')
}

fn is_rule(line: &str) -> bool {
    line.contains("--") && line.chars().all(|c| "|-: ".contains(c))
}

fn blocks(mut lines: &[&str], depth: usize) -> Document {
    let mut document = Document::new();
    while let [first, rest @ ..] = lines {
        let until = |is_end: &dyn Fn(&str) -> bool| {
            rest.iter().position(|line| is_end(line)).unwrap_or(rest.len())
        };
        let (block, more) = if first.trim().is_empty() || is_rule(first) {
            (None, 0)
        } else if let Some(title) = heading(first) {
            (Some(Block::Heading(plain(title))), 0)
        } else if let Some(fence) = fence(first) {
            let length = until(&|line| line.trim().starts_with(fence));
            let code = rest[..length].iter().map(|line| &line[indent(line).min(indent(first))..]);
            (Some(Block::Code(code.collect::<Vec<_>>().join("\n"))), rest.len().min(length + 1))
        } else if let Some((ordered, _)) = marker(first).filter(|_| depth < DEEPEST) {
            let (items, length) = list(lines, ordered, depth);
            (Some(Block::List { ordered, items }), length - 1)
        } else if first.contains('|') && rest.first().is_some_and(|line| is_rule(line)) {
            let length = until(&|line| !line.contains('|')).max(1);
            let rows = rest[1..length].iter().map(|row| cells(row).map(inline).collect()).collect();
            (Some(Block::Table { head: cells(first).map(plain).collect(), rows }), length)
        } else if first.trim().starts_with('>') {
            let length = until(&|line| !line.trim().starts_with('>'));
            (Some(Block::Hint(joined(&lines[..=length], &['>', ' ', '\t']))), length)
        } else {
            let length = until(&starts_a_block);
            (Some(Block::Paragraph(joined(&lines[..=length], &[' ', '\t']))), length)
        };
        document.extend(block);
        lines = &rest[more..];
    }
    document
}

fn joined(lines: &[&str], margin: &[char]) -> Line {
    inline(
        &lines
            .iter()
            .map(|line| line.trim_start_matches(margin).trim_end())
            .collect::<Vec<_>>()
            .join(" "),
    )
}

fn cells(row: &str) -> impl Iterator<Item = &str> {
    row.trim().trim_matches('|').split('|').map(str::trim)
}

/// The items, and how many lines they take.
fn list(lines: &[&str], ordered: bool, depth: usize) -> (Vec<Document>, usize) {
    let (mut items, mut taken) = (Vec::new(), 0);
    while let Some((_, start)) =
        lines.get(taken).and_then(|line| marker(line)).filter(|(kind, _)| *kind == ordered)
    {
        let margin = indent(lines[taken]) + 2;
        let mut own = vec![&lines[taken][start..]];
        for line in &lines[taken + 1..] {
            let runs_on =
                !starts_a_block(line) && marker(line).is_none() && own.last() != Some(&"");
            if !(indent(line) >= margin || line.trim().is_empty() || runs_on) {
                break;
            }
            own.push(line[indent(line).min(start)..].trim_end());
        }
        taken += own.len();
        items.push(blocks(&own, depth + 1));
    }
    (items, taken)
}

fn inline(text: &str) -> Line {
    let (mut line, mut rest) = (Line::new(), text);
    while let Some(next) = rest.chars().next() {
        let is_in_word = text[..text.len() - rest.len()].ends_with(char::is_alphanumeric);
        let near =
            (0..=LONGEST_SPAN.min(rest.len())).rev().find_map(|end| rest.get(..end)).unwrap_or("");
        let (span, length) =
            marked(near, is_in_word).unwrap_or((Span::Text(next.into()), next.len_utf8()));
        match (line.last_mut(), span) {
            (Some(Span::Text(before)), Span::Text(more)) => *before += &more,
            (_, span) => line.push(span),
        }
        rest = &rest[length..];
    }
    line
}

/// What is between the mark that `text` starts with and the next `close`, and the length of it all.
fn enclosed<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, usize)> {
    let (inside, _) = text.strip_prefix(open)?.split_once(close)?;
    (!inside.is_empty()).then_some((inside, open.len() + inside.len() + close.len()))
}

fn link(text: String, url: &str) -> Span {
    let is_web = url.starts_with("https://") || url.starts_with("http://");
    if is_web { Span::Link { text, url: url.into() } } else { Span::Text(text) }
}

/// The span that starts `text`, and its length, unless that is ordinary text.
fn marked(text: &str, is_in_word: bool) -> Option<(Span, usize)> {
    let stressed = |mark: &str| {
        let (inside, length) = enclosed(text, mark, mark)?;
        (inside.trim() == inside).then(|| (inside.replace('`', ""), length))
    };
    match text.as_bytes() {
        [b'\\', escaped, ..] if escaped.is_ascii_punctuation() => Some((text[1..2].into(), 2)),
        [b'`', ..] => {
            let mark = &text[..text.len() - text.trim_start_matches('`').len()];
            let code = enclosed(text, mark, mark)
                .map(|(code, length)| (Span::Code(code.trim().into()), length));
            code.or(Some((mark.into(), mark.len())))
        }
        [b'_', ..] if is_in_word => None,
        [b'*', b'*', ..] | [b'_', b'_', ..] => {
            stressed(&text[..2]).map(|(words, length)| (Span::Strong(words), length))
        }
        [b'*' | b'_', ..] => {
            stressed(&text[..1]).map(|(words, length)| (Span::Emphasis(words), length))
        }
        [b'<', b'h', b't', b't', b'p', ..] => {
            enclosed(text, "<", ">").map(|(url, length)| (link(url.into(), url), length))
        }
        [b'[', ..] | [b'!', b'[', ..] => {
            let is_image = text.starts_with('!');
            let (label, before) = enclosed(text, if is_image { "![" } else { "[" }, "]")?;
            let (target, length) = enclosed(&text[before..], "(", ")")?;
            let url = target.split(' ').next().filter(|_| !is_image).unwrap_or("");
            Some((link(plain(label), url), before + length))
        }
        _ => None,
    }
}

/// For places that hold no spans.
fn plain(text: &str) -> String {
    text.replace(['`', '*'], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_images_and_script_addresses_stay_text() {
        let text = "<b>x</b> ![cat](https://a.example/c.png) [go](javascript:close) [ok](https://a.example)";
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
    fn marks_count_only_where_they_are_meant() {
        let line = inline("a_b_c 2 * 3 * 4 \\*x\\* **`b`** _i_ ``c`d`` `open");
        let stressed =
            [Span::Strong("b".into()), " ".into(), Span::Emphasis("i".into()), " ".into()];
        let expected = [
            &["a_b_c 2 * 3 * 4 *x* ".into()],
            &stressed[..],
            &[Span::Code("c`d".into()), " `open".into()],
        ];
        assert_eq!(line, expected.concat());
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
