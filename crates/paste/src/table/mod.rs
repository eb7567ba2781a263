//! The tables of `kubectl get`, with or without their headings.
//!
//! Web pages collapse spaces and people edit rows, so cells are told by their look and not by
//! their place.

mod nodes;
mod pods;
mod storage;
mod workloads;

use podyard_model::clock::{MINUTE, SECOND};
use podyard_model::names::{check_dns_label, check_subdomain};
use podyard_model::{Kind, Millis};

use crate::prompt::{Command, command_in};
use crate::scaling_events::meaning_of_row;
use crate::text::Line;
use crate::thing::Thing;
use crate::{Paste, Why};

/// A heading that only this kind's table has. The first that fits counts.
const TELLING_HEADINGS: [(&str, Kind); 9] = [
    ("RESTARTS", Kind::Pod),
    ("RECLAIM POLICY", Kind::PersistentVolume),
    ("PROVISIONER", Kind::StorageClass),
    ("RECLAIMPOLICY", Kind::PersistentVolume),
    ("VOLUME CAPACITY", Kind::PersistentVolumeClaim),
    ("DISRUPTIONS", Kind::PodDisruptionBudget),
    ("NODE SELECTOR", Kind::DaemonSet),
    ("UP-TO-DATE", Kind::Deployment),
    ("REQUEST LIMIT", Kind::ResourceQuota),
];

/// What a row gives, once its name is known.
struct Row<'a> {
    thing: Thing,
    /// Those after the name.
    cells: &'a [&'a str],
    /// A trouble that it shows, and that the simulation will not.
    trouble: Option<Why>,
}

/// Reads the table or the lone row that starts on the first line, and says how many lines it has.
pub(crate) fn read(lines: &[Line], command: &Command, paste: &mut Paste) -> Option<usize> {
    let headings = lines[0].words();
    let has_namespaces = headings[0] == "NAMESPACE";
    if headings.get(usize::from(has_namespaces)) != Some(&"NAME") {
        return read_lone_row(lines[0], command, paste).then_some(1);
    }
    let is_row = |line: &&Line| {
        let is_heading = matches!(
            line.text.split_whitespace().next(),
            Some("NAME" | "NAMESPACE" | "Name:" | "Events:")
        );
        !(line.is_blank()
            || line.is_fence()
            || is_heading
            || command_in(line.text).is_some()
            || ends_table(**line))
    };
    let length = 1 + lines[1..].iter().take_while(is_row).count();
    let joined = headings.join(" ");
    let told = TELLING_HEADINGS.iter().find(|(heading, _)| joined.contains(heading));
    let is_of_concern = !is_of_no_concern(&joined);
    let mut rows = lines[1..length].to_vec();
    if length == lines.len() {
        drop_cut_cell(&mut rows);
    }
    for line in rows.iter().filter(|line| !line.is_ellipsis()) {
        let is_read = match told.map(|(_, kind)| *kind).or(command.kind) {
            _ if nodes::is_row(&line.words()) => nodes::read(Some(lines[0]), *line, command, paste),
            Some(kind) => read_row(kind, *line, has_namespaces, command, paste),
            None => false,
        };
        if let Some(meaning) = meaning_of_row(&line.words()) {
            paste.skip(line.number, 1, Why::Autoscaler(meaning));
        } else if !is_read && is_of_concern {
            paste.skip(line.number, 1, Why::NotUnderstood);
        }
    }
    Some(length)
}

/// Where the text ends in a row that is shorter than the one above, it may end in mid-word.
fn drop_cut_cell(rows: &mut [Line]) {
    const CELLS_BEFORE_NODE: usize = 6;
    if let [.., whole, last] = rows
        && (CELLS_BEFORE_NODE..whole.words().len()).contains(&last.words().len())
        && pods::are_cells(&last.words()[1..])
        && let Some((rest, _)) = last.text.trim_end().rsplit_once(' ')
    {
        last.text = rest;
    }
}

/// A row starts with a name.
fn ends_table(line: Line) -> bool {
    let first = line.text.split_whitespace().next().unwrap_or("");
    first.ends_with(':')
        || first.starts_with(|c: char| c.is_uppercase() || "*#".contains(c))
        || line.is_prose() && !nodes::is_row(&line.words())
}

/// Services and the like, and the sets, whose pods say all.
fn is_of_no_concern(headings: &str) -> bool {
    ["CLUSTER-IP", "HOSTS", "HOST/PORT", "DESIRED CURRENT READY AGE", "NAME DATA", "NAME TYPE DATA"]
        .iter()
        .any(|it| headings.contains(it))
}

/// A row that has lost its heading, as after `grep`.
fn read_lone_row(line: Line, command: &Command, paste: &mut Paste) -> bool {
    let words = line.words();
    if nodes::is_row(&words) && words.iter().skip(2).any(|word| age(word).is_some()) {
        return nodes::read(None, line, command, paste);
    }
    if let Some(place) = (1..=2).find(|place| words.get(*place..).is_some_and(pods::are_cells)) {
        return read_row(Kind::Pod, line, place == 2, command, paste);
    }
    let is_claim = words.iter().take(4).any(|word| word.starts_with("pvc-"))
        && words.iter().take(3).any(|word| *word == "Bound");
    let kind = command.kind.or(is_claim.then_some(Kind::PersistentVolumeClaim));
    let has_namespace = if is_claim { words[1] != "Bound" } else { command.is_for_all_namespaces };
    let has_age = words.iter().skip(1).any(|word| age(word).is_some());
    kind.is_some_and(|kind| has_age && read_row(kind, line, has_namespace, command, paste))
}

fn read_row(
    kind: Kind,
    line: Line,
    has_namespace: bool,
    command: &Command,
    paste: &mut Paste,
) -> bool {
    let words = line.words();
    let has_namespace = has_namespace && kind.is_namespaced();
    let Some([name, cells @ ..]) = words.get(usize::from(has_namespace)..) else { return false };
    let namespace = if has_namespace { Some(words[0]) } else { command.namespace.as_deref() };
    // `get all` puts the kind before each name.
    let (kind, name) = match name.split_once('/') {
        Some((resource, name)) => (Kind::from_resource(resource).unwrap_or(kind), name),
        None => (kind, *name),
    };
    if check_subdomain(name).is_err() || namespace.is_some_and(|it| check_dns_label(it).is_err()) {
        return false;
    }
    let mut row = Row { thing: Thing::named(kind, namespace, name), cells, trouble: None };
    let read = match kind {
        Kind::Pod => pods::read,
        Kind::PersistentVolumeClaim => storage::claim,
        Kind::PersistentVolume => storage::volume,
        Kind::StorageClass => storage::class,
        Kind::Deployment | Kind::StatefulSet => workloads::replicated,
        Kind::DaemonSet => workloads::daemon_set,
        Kind::PodDisruptionBudget => workloads::budget,
        Kind::ResourceQuota => workloads::quota,
        _ => return false,
    };
    if read(&mut row).is_none() {
        return false;
    }
    if let Some(trouble) = row.trouble {
        paste.skip(line.number, 1, trouble);
    }
    paste.things.push(row.thing);
    true
}

/// `35m`, `3h19m` or `2y298d`.
pub(crate) fn age(word: &str) -> Option<Millis> {
    const HOUR: Millis = 60 * MINUTE;
    const DAY: Millis = 24 * HOUR;
    const LONGEST: usize = 9;
    if word.len() > LONGEST {
        return None;
    }
    let mut total = None;
    for part in word.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let count: u16 = part.strip_suffix(|c: char| c.is_ascii_lowercase())?.parse().ok()?;
        let unit = match part.chars().last()? {
            's' => SECOND,
            'm' => MINUTE,
            'h' => HOUR,
            'd' => DAY,
            'y' if count < 20 => 365 * DAY,
            _ => return None,
        };
        total = Some(total.unwrap_or(0) + Millis::from(count) * unit);
    }
    total
}

/// The two numbers of `1/3`.
fn ratio(word: &str) -> Option<(i64, i64)> {
    let (part, whole) = word.split_once('/')?;
    Some((part.parse::<u16>().ok()?.into(), whole.parse::<u16>().ok()?.into()))
}
