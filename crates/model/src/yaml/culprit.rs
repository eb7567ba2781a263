//! A parser only notices a missing colon or a wrong indent on the line after it.

use super::SyntaxError;

const STEP: usize = 2;

/// A line with something in it, counted from 1.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start_matches(' ').len()
    }

    /// Where its key starts, after any dashes.
    fn column(&self) -> usize {
        self.text.len() - self.text.trim_start_matches([' ', '-']).len()
    }

    fn is_item(&self) -> bool {
        self.text.trim_start().starts_with("- ")
    }

    fn has_key(&self) -> bool {
        self.text.contains(": ") || self.opens_block()
    }

    fn opens_block(&self) -> bool {
        self.text.split(" #").next().unwrap_or("").trim_end().ends_with(':')
    }
}

/// The fault of the line before the one that the parser stopped at, if mending it lets the parser
/// get past both.
pub fn before(text: &str, stopped_at: usize) -> Option<SyntaxError> {
    let lines: Vec<&str> = text.lines().take(stopped_at).collect();
    let numbered = lines.iter().enumerate().map(|(index, text)| Line { number: index + 1, text });
    let mut filled = numbered.rev().filter(|line| !is_blank(line.text));
    let stop = filled.next().filter(|line| line.number == stopped_at)?;
    let suspect = filled.next()?;
    let (mended, message) = if suspect.has_key() {
        let message = format!("this line is not indented like line {stopped_at}");
        (aligned(suspect, filled.next()?, stop)?, message)
    } else {
        (with_colon(suspect), "a key needs a colon and a space after it".into())
    };
    let mut trial = lines.clone();
    trial[suspect.number - 1] = &mended;
    let is_mended = parses(&trial) && !parses(&lines);
    is_mended.then_some(SyntaxError { line: suspect.number, message })
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

fn parses(lines: &[&str]) -> bool {
    super::parser(&lines.join("\n")).all(|event| event.is_ok())
}

/// Mends `name web`, `name:web` and a bare `labels`.
fn with_colon(line: Line) -> String {
    let (lead, words) = line.text.split_at(line.column());
    let (key, value) = words.split_once([' ', ':']).unwrap_or((words, ""));
    format!("{lead}{key}: {value}")
}

/// The suspect in line with the one below, if only that one stands where the one above leads.
fn aligned(suspect: Line, above: Line, below: Line) -> Option<String> {
    let is_in_place = |column: usize| {
        if !above.opens_block() {
            return column == above.column();
        }
        // A list may be indented below its key, or not.
        column == above.column() + STEP
            || (suspect.is_item() && column == above.column() + 2 * STEP)
    };
    if is_in_place(suspect.column()) || !is_in_place(below.column()) {
        return None;
    }
    let indent = (suspect.indent() + below.column()).checked_sub(suspect.column())?;
    Some(" ".repeat(indent) + suspect.text.trim_start())
}

#[cfg(test)]
mod tests {
    use crate::yaml::documents;

    const POD: &str = "\
kind: Pod
metadata:
  name: web
  # Ours.
  labels:
    app: web
    tier: front
spec:
  containers:
  - name: app
    image: nginx
    resources:
      limits: {cpu: 1}
  nodeName: a
";

    /// The line that is blamed once this one is changed. `None` if the text still parses.
    fn blamed(number: usize, change: impl Fn(&str) -> String) -> Option<usize> {
        let mut lines: Vec<String> = POD.lines().map(String::from).collect();
        lines[number - 1] = change(&lines[number - 1]);
        documents(&lines.join("\n")).err().map(|error| error.line)
    }

    #[test]
    fn a_missing_colon_is_blamed_on_its_own_line() {
        for number in [1, 2, 3, 5, 6, 7, 8, 9, 10, 11, 12] {
            let without = |line: &str| line.replacen(':', "", 1);
            assert_eq!(blamed(number, without), Some(number));
        }
        assert_eq!(blamed(3, |line| line.replace(": ", ":")), Some(3));
    }

    #[test]
    fn a_space_too_many_or_too_few_is_blamed_on_its_own_line() {
        for number in [3, 5, 6, 7, 10, 11, 12] {
            assert_eq!(blamed(number, |line| format!(" {line}")), Some(number));
            assert_eq!(blamed(number, |line| line[1..].into()), Some(number));
        }
        assert_eq!(blamed(11, |line| line[2..].into()), Some(11));
    }
}
