//! Replays what the real kubectl printed, in `tests/reference/kubectl`.

mod common;

use std::path::Path;

use common::Terminal;
use podyard_model::yaml::documents;
use podyard_model::{Json, Version};

/// Hides what two runs never share: the ages in tables, and in a live cluster generated names.
fn masked(text: &str, is_live: bool) -> String {
    let is_age = |cell: &str| {
        cell.trim().ends_with('s') && cell.trim().replace(['s', 'm'], "").parse::<u32>().is_ok()
    };
    let is_hash = |part: &str| {
        part.len() >= 5 && part.chars().all(|c| "bcdfghjklmnpqrstvwxz2456789".contains(c))
    };
    let mask_name = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        if is_live && is_hash(word) { piece.replace(word, "HASH") } else { piece.into() }
    };
    let mask_line = |line: &str| {
        let line: String =
            line.split_inclusive(|c: char| !c.is_ascii_alphanumeric()).map(mask_name).collect();
        let cells = line
            .split("  ")
            .map(|cell| if is_age(cell) { cell.replace(cell.trim(), "AGE") } else { cell.into() });
        let line = cells.collect::<Vec<_>>().join("  ");
        // What is masked has a width of its own, which moves the columns after it.
        let fixed_width = if is_live { 0 } else { line.find("AGE").unwrap_or(line.len()) };
        let (fixed, moved) = line.split_at(fixed_width);
        fixed.to_owned()
            + &moved.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    text.split_inclusive('\n').map(mask_line).collect()
}

fn drop_null_creation(json: &mut Json) {
    if json.is_map() {
        json.entries_mut().retain(|(key, value)| key != "creationTimestamp" || !value.is_null());
        json.entries_mut().iter_mut().for_each(|(_, value)| drop_null_creation(value));
    }
}

/// The objects in a text, without what Podyard's conditions lack.
fn parsed(text: &str) -> Vec<Json> {
    let mut objects = documents(text).unwrap();
    objects.iter_mut().for_each(drop_null_creation);
    for object in objects.iter_mut().filter(|object| object["status"].has("conditions")) {
        for condition in object["status"].each_mut("conditions") {
            condition
                .entries_mut()
                .retain(|(key, value)| !value.is_null() && key != "lastProbeTime");
        }
    }
    objects
}

/// kubectl lists a drain's warnings and refusals in the order of a map, which is chance.
fn in_any_order(text: &str) -> String {
    let mut parts: Vec<&str> = text.split(['\n', ';', ',', '[', ']']).map(str::trim).collect();
    parts.iter_mut().for_each(|part| *part = part.trim_start_matches("Warning: "));
    let mut parts: Vec<String> = parts.into_iter().map(|part| masked(part, true)).collect();
    parts.sort();
    parts.join("\n")
}

/// Both texts in the form to compare. Each allowance is under "Differences" in `docs/commands.md`.
fn comparable(run: &str, ours: &str, real: &str, version: Version) -> [String; 2] {
    let real = real.replace("Context \"lab\"", "Context \"podyard\"");
    let is_left_out = |line: &str| line.starts_with("Lease:") || line.contains(" reflector.go:");
    let real: String = real.split_inclusive('\n').filter(|line| !is_left_out(line)).collect();
    let has_idle_times = real.contains("lastProbeTime")
        || real.contains("Time: null")
        || real.contains("stamp: null");
    if version < BASE && real.contains("Invalid value: ") {
        let up_to_the_value = |text: &str| {
            text.replacen("\n* ", "", 1).split("Invalid value: ").next().unwrap().into()
        };
        [up_to_the_value(ours), up_to_the_value(&real)]
    } else if run.starts_with("kubectl drain") {
        [ours, &real].map(in_any_order)
    } else if let Some((head, faults)) = real.split_once("\n* ") {
        [ours.into(), format!("{head}{}\n", faults.lines().next().unwrap())]
    } else if run.contains("--list") {
        let mut lines: Vec<&str> = real.split_inclusive('\n').collect();
        lines.sort();
        [ours.into(), lines.concat()]
    } else if has_idle_times || run.contains("--dry-run=client -o json") {
        [ours, &real].map(|text| format!("{:#}", Json::from(parsed(text))))
    } else {
        [ours.into(), real]
    }
}

/// The release on which the sessions were first recorded. The others keep what differs from it.
const BASE: Version = Version::UNSTATED;

fn lines_of(file: &str) -> Vec<Json> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/reference").join(file);
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn replay(name: &str, is_live: bool) {
    let base = lines_of(&format!("kubectl/{name}.jsonl"));
    let mut all = differences(&base, BASE, is_live);
    for version in Version::all().filter(|version| *version != BASE) {
        let again = lines_of(&format!("releases/{version}.jsonl"));
        for line in again.iter().filter(|line| line["name"].text() == format!("kubectl/{name}")) {
            let mut lines = base.clone();
            for (place, result) in line["differs"].entries() {
                lines[place.parse::<usize>().unwrap()].extend(result);
            }
            all += &differences(&lines, version, is_live);
        }
    }
    assert!(all.is_empty(), "{all}");
}

fn differences(lines: &[Json], version: Version, is_live: bool) -> String {
    let mut objects = lines[0]["objects"].items().to_vec();
    if is_live {
        // The recorder's control plane has these before any file is applied.
        let namespace = |name| format!("---\n{{kind: Namespace, metadata: {{name: {name}}}}}\n");
        objects.splice(..0, documents(&["team-a", "team-b"].map(namespace).concat()).unwrap());
    }
    let mut terminal = Terminal::of(&objects, version.into());
    let mut differences = String::new();
    for step in &lines[1..] {
        // The components of a frozen cluster do not run.
        if is_live {
            terminal.pass(3);
        }
        let run = step["run"].text();
        let output = terminal.feed(run, step["stdin"].text());
        for (ours, real) in [
            (output.stdout, step["stdout"].text()),
            (output.stderr, step["stderr"].text()),
            (output.exit_code.to_string(), &step["exitCode"].to_string()),
        ] {
            let [ours, real] =
                comparable(run, &ours, real, version).map(|text| masked(&text, is_live));
            if ours != real {
                let first = ours.lines().zip(real.lines()).take_while(|(a, b)| a == b).count();
                let ours = ours.lines().nth(first).unwrap_or("(nothing)");
                let real = real.lines().nth(first).unwrap_or("(nothing)");
                differences += &format!("{version} $ {run}\n  real: {real}\n  ours: {ours}\n");
            }
        }
    }
    differences
}

#[test]
fn get() {
    replay("get", false);
}

#[test]
fn describe() {
    replay("describe", false);
}

#[test]
fn create() {
    replay("create", true);
}

#[test]
fn change() {
    replay("change", true);
}

#[test]
fn metadata() {
    replay("metadata", true);
}

#[test]
fn drain() {
    replay("drain", true);
}

#[test]
fn admission() {
    replay("admission", true);
}
