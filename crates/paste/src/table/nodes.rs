//! The table of `kubectl get nodes`, in every layout since Kubernetes 1.0.

use podyard_model::names::check_subdomain;
use podyard_model::{Kind, ZONE, obj};

use crate::prompt::Command;
use crate::text::Line;
use crate::thing::{Aspect, Thing, add_pairs};
use crate::{Paste, Why};

const OWN_COLUMNS: [&str; 11] = [
    "NAME",
    "STATUS",
    "ROLES",
    "AGE",
    "VERSION",
    "INTERNAL-IP",
    "EXTERNAL-IP",
    "OS-IMAGE",
    "KERNEL-VERSION",
    "CONTAINER-RUNTIME",
    "LABELS",
];

const MOST_COLUMNS: usize = 64;
/// In bytes. A heading is read again for each row.
const LONGEST_HEADING: usize = 2000;

struct Word<'a> {
    /// The column at which it starts.
    start: usize,
    text: &'a str,
}

fn words(line: &str) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    let mut start = 0;
    for text in line.split(char::is_whitespace) {
        if !text.is_empty() {
            words.push(Word { start, text });
        }
        start += text.chars().count() + 1;
    }
    words
}

fn readiness(status: &str) -> Option<&'static str> {
    match status.split(',').next()? {
        "Ready" => Some("True"),
        "NotReady" => Some("False"),
        "Unknown" => Some("Unknown"),
        _ => None,
    }
}

/// A row's cells. Web pages collapse spaces, so places count only where cells may be blank.
fn cells<'a>(headings: &[Word], row: &[Word<'a>]) -> Option<Vec<&'a str>> {
    let mut cells: Vec<&str> = row.iter().map(|word| word.text).collect();
    let image = headings.iter().position(|heading| heading.text == "OS-IMAGE");
    if image.is_none() && cells.len() == headings.len() {
        return Some(cells);
    }
    let under = |heading: &Word| row.iter().find(|word| word.start == heading.start);
    let may_be_blank =
        |heading: &Word| heading.text == "VERSION" || !OWN_COLUMNS.contains(&heading.text);
    let is_aligned = headings.iter().all(|it| under(it).is_some() || may_be_blank(it));
    if is_aligned && (image.is_some() || cells.len() < headings.len()) {
        return Some(headings.iter().map(|it| under(it).map_or("", |word| word.text)).collect());
    }
    // The name of an operating system has spaces in it.
    let image = image?;
    let surplus = cells.len().checked_sub(headings.len())?;
    cells.drain(image..image + surplus);
    Some(cells)
}

/// The label behind a column of `-L`, whose heading is only the end of its key.
fn label_key(heading: &str, command: &str) -> String {
    let mut given = command.split([' ', ',', '=']).map(|word| word.trim_start_matches("-L"));
    let ends_in_heading =
        |key: &&str| key.rsplit('/').next().is_some_and(|end| end.eq_ignore_ascii_case(heading));
    if let Some(key) = given.find(ends_in_heading) {
        return key.into();
    }
    match heading {
        "ZONE" => ZONE.into(),
        "REGION" => "topology.kubernetes.io/region".into(),
        _ => heading.to_lowercase(),
    }
}

/// The status is the second column, or in the oldest layout the third.
pub(super) fn is_row(words: &[&str]) -> bool {
    let is_labels = |word: &&str| word.contains('=') || *word == "<none>";
    let status = if words.get(1).is_some_and(is_labels) { words.get(2) } else { words.get(1) };
    status.is_some_and(|word| readiness(word).is_some())
}

/// The headings that a row must have had, by the look of its cells.
fn headings_for<'a>(row: &[Word<'a>]) -> Vec<(&'static str, &'a str)> {
    let mut cells = vec![("NAME", row[0].text), ("STATUS", row[1].text)];
    for (place, Word { text, .. }) in row.iter().enumerate().skip(2) {
        if text.contains('=') {
            cells.push(("LABELS", text));
        } else if text.starts_with("v1.") {
            cells.push(("VERSION", text));
        } else if super::age(text).is_some() {
            cells.push(("AGE", text));
        } else if place == 2 {
            cells.push(("ROLES", text));
        }
    }
    cells
}

/// Says whether the row was dealt with.
pub(super) fn read(
    heading: Option<Line>,
    line: Line,
    command: &Command,
    paste: &mut Paste,
) -> bool {
    let row = words(line.text);
    let heading = heading.filter(|heading| heading.text.len() <= LONGEST_HEADING);
    let headings =
        heading.map(|heading| words(heading.text)).filter(|all| all.len() <= MOST_COLUMNS);
    let by_heading = headings.as_ref().and_then(|headings| {
        Some(headings.iter().map(|it| it.text).zip(cells(headings, &row)?).collect())
    });
    if check_subdomain(row[0].text).is_err() {
        let why = format!("{:?} is not the name of a node", row[0].text);
        paste.skip(line.number, 1, Why::Broken(line.number, why));
        return true;
    }
    let cells: Vec<(&str, &str)> = by_heading.unwrap_or_else(|| headings_for(&row));
    let mut node = Thing::named(Kind::Node, None, row[0].text);
    if cells.iter().any(|(heading, _)| *heading == "LABELS") {
        node.learn(Aspect::Labels);
    }
    for (heading, cell) in cells.into_iter().filter(|(_, cell)| !cell.is_empty()) {
        read_cell(&mut node, heading, cell, &command.text);
    }
    paste.things.push(node);
    true
}

fn read_cell(node: &mut Thing, heading: &str, cell: &str, command: &str) {
    match heading {
        "STATUS" => {
            node.learn(Aspect::State);
            node.push("status.conditions", obj! {"type" => "Ready", "status" => readiness(cell)});
            node.json
                .set("spec.unschedulable", cell.contains("SchedulingDisabled").then_some(true));
        }
        "AGE" => node.age = super::age(cell),
        "VERSION" => node.json.set("status.nodeInfo.kubeletVersion", cell),
        "LABELS" => add_pairs(node.json.at_mut("metadata.labels"), cell),
        _ if node.knows(Aspect::Labels) => {}
        "ROLES" => node.add_roles(cell),
        _ if OWN_COLUMNS.contains(&heading) => {}
        _ => {
            let label = format!("{}={cell}", label_key(heading, command));
            add_pairs(node.json.at_mut("metadata.labels"), &label);
        }
    }
}
