//! The table of `kubectl get nodes`, in every layout since Kubernetes 1.0.

use podyard_model::yaml::SyntaxError;
use podyard_model::{Json, ZONE, obj};

use super::{Line, Sighting, add_labels, new_node};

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

/// The words of a line, each with the column at which it starts.
fn words(line: &str) -> Vec<(usize, &str)> {
    let mut column = 0;
    let placed = line.split(char::is_whitespace).map(|word| {
        let start = column;
        column += word.chars().count() + 1;
        (start, word)
    });
    placed.filter(|(_, word)| !word.is_empty()).collect()
}

fn readiness(status: &str) -> Option<&'static str> {
    match status.split(',').next()? {
        "Ready" => Some("True"),
        "NotReady" => Some("False"),
        "Unknown" => Some("Unknown"),
        _ => None,
    }
}

/// A row's cells. Web pages collapse spaces, so the columns' places count only where cells are blank.
fn cells<'a>(headings: &[(usize, &str)], row: &[(usize, &'a str)]) -> Option<Vec<&'a str>> {
    let mut cells: Vec<&str> = row.iter().map(|(_, word)| *word).collect();
    let image = headings.iter().position(|(_, heading)| *heading == "OS-IMAGE");
    let at = |column: &usize| row.iter().find(|(start, _)| start == column).map(|(_, word)| *word);
    let is_aligned = headings.iter().all(|(column, heading)| {
        at(column).is_some() || *heading == "VERSION" || !OWN_COLUMNS.contains(heading)
    });
    match image {
        None if cells.len() == headings.len() => {}
        _ if is_aligned && (image.is_some() || cells.len() < headings.len()) => {
            cells = headings.iter().map(|(column, _)| at(column).unwrap_or("")).collect();
        }
        // The name of an operating system has spaces in it.
        Some(image) => _ = cells.drain(image..image + cells.len().checked_sub(headings.len())?),
        None => return None,
    }
    Some(cells)
}

/// The label behind a column of `-L`, whose heading is only the end of its key.
fn label_key(heading: &str, command: &str) -> String {
    let mut given = command.split([' ', ',', '=']).map(|word| word.trim_start_matches("-L"));
    let named = given
        .find(|key| key.rsplit('/').next().is_some_and(|end| end.eq_ignore_ascii_case(heading)));
    match (named, heading) {
        (Some(key), _) => key.into(),
        (_, "ZONE") => ZONE.into(),
        (_, "REGION") => "topology.kubernetes.io/region".into(),
        _ => heading.to_lowercase(),
    }
}

/// Reads the rows under a heading line. `command` is the line before it.
pub fn read(block: &[Line], command: &str) -> Result<Vec<Sighting>, SyntaxError> {
    let headings = words(block[0].1);
    let has = |wanted: &str| headings.iter().any(|(_, heading)| *heading == wanted);
    let mut nodes = Vec::new();
    if !has("STATUS") || has("READY") || headings.len() > 64 {
        return Ok(nodes);
    }
    for (line, text) in &block[1..] {
        let row = words(text);
        if !row.iter().take(3).skip(1).any(|(_, word)| readiness(word).is_some()) {
            continue;
        }
        let cells = cells(&headings, &row).ok_or_else(|| SyntaxError {
            line: *line,
            message: format!(
                "this row has {} cells under {} headings; was it wrapped or cut?",
                row.len(),
                headings.len()
            ),
        })?;
        let mut seen = Sighting {
            line: *line,
            node: new_node(cells[0]),
            knows_labels: has("LABELS"),
            ..Sighting::default()
        };
        for ((_, heading), cell) in headings.iter().zip(cells).filter(|(_, cell)| !cell.is_empty())
        {
            match *heading {
                "STATUS" => {
                    seen.node.set(
                        "status.conditions",
                        Json::list([obj! {"type" => "Ready", "status" => readiness(cell)}]),
                    );
                    seen.node.set(
                        "spec.unschedulable",
                        cell.contains("SchedulingDisabled").then_some(true),
                    );
                }
                "ROLES" => seen.roles = cell.split(',').map(String::from).collect(),
                "VERSION" => seen.node.set("status.nodeInfo.kubeletVersion", cell),
                "LABELS" => add_labels(&mut seen.node, cell),
                own if OWN_COLUMNS.contains(&own) || has("LABELS") => {}
                _ => {
                    seen.node.at_mut("metadata.labels")[&label_key(heading, command)] = cell.into()
                }
            }
        }
        nodes.push(seen);
    }
    Ok(nodes)
}
