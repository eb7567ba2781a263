//! What could follow in a half-typed line.

use podyard_engine::World;
use podyard_model::Feature;
use podyard_model::{Kind, Order};

use crate::Shell;
use crate::commands::{self, Spec};
use crate::flags;

const MOST: usize = 200;

fn owned<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(String::from).collect()
}

impl Shell {
    /// What could stand in place of the line's last word.
    pub fn complete(&self, world: &World, line: &str) -> Vec<String> {
        let command = line.rsplit(['|', '&', ';', '\n']).next().unwrap_or("");
        let (before, partial) = command.rsplit_once(' ').unwrap_or(("", command));
        let mut candidates = self.candidates(world, &owned(before.split_whitespace()), partial);
        let is_begun = |candidate: &String| candidate.starts_with(partial);
        if candidates.iter().any(is_begun) {
            candidates.retain(is_begun);
        } else {
            candidates.retain(|candidate| is_a_pod_meant_by(world, candidate, partial));
        }
        candidates.order();
        candidates.dedup();
        candidates.truncate(MOST);
        candidates
    }

    fn candidates(&self, world: &World, words: &[String], partial: &str) -> Vec<String> {
        let Some((program, words)) = words.split_first() else {
            return owned(commands::programs());
        };
        let found = match commands::find(program, words) {
            Ok(found) => found,
            Err(lost) => return owned(lost.choices),
        };
        let flags = found.spec.all_flags();
        if partial.starts_with('-') {
            return flags::spellings(&flags);
        }
        let args = found.args().unwrap_or_default();
        let names = Names { world, namespace: args.get("namespace").unwrap_or(self.namespace()) };
        match found.words.last().map_or("", String::as_str) {
            "-n" | "--namespace" => names.of(Kind::Namespace),
            "-o" | "--output" => {
                owned(["wide", "yaml", "json", "name", "jsonpath=", "custom-columns="])
            }
            "-f" | "--filename" => self.environment.files.keys().cloned().collect(),
            flag if flags::takes_next(&flags, flag) => Vec::new(),
            _ => operands(found.spec, &args.words, partial, &names),
        }
    }
}

/// A pod is also known by its suffix, alone or after its workload's name: `web-wtznq`.
fn is_a_pod_meant_by(world: &World, candidate: &str, typed: &str) -> bool {
    let name = candidate.rsplit('/').next().unwrap_or(candidate);
    let typed = typed.rsplit('/').next().unwrap_or(typed);
    let (workload, suffix) = typed.rsplit_once(['-', '…']).unwrap_or(("", typed));
    let own_suffix = name.rsplit('-').next().unwrap_or(name);
    name.starts_with(workload.trim_end_matches(['-', '…']))
        && (own_suffix.starts_with(suffix) || own_suffix.ends_with(suffix))
        && world.cluster().pods().any(|pod| pod.key.name == name)
}

/// The objects that a command could name.
struct Names<'a> {
    world: &'a World,
    namespace: &'a str,
}

impl Names<'_> {
    fn of(&self, kind: Kind) -> Vec<String> {
        let ids = self.world.list(kind, kind.is_namespaced().then_some(self.namespace));
        ids.iter().map(|id| id.key.name.to_string()).collect()
    }
}

fn operands(spec: &Spec, given: &[String], partial: &str, names: &Names) -> Vec<String> {
    match slot(spec.usage, given.len()) {
        "NODE" => names.of(Kind::Node),
        "POD" => names.of(Kind::Pod),
        "PROJECT" => names.of(Kind::Namespace),
        "QUIRK" => owned(Feature::quirks().map(Feature::quirk_name)),
        "TYPE" => types(spec, partial, names),
        "NAME" => match given.first().and_then(|word| Kind::from_resource(word)) {
            Some(kind) => names.of(kind),
            None => Vec::new(),
        },
        words if words.starts_with(char::is_lowercase) => owned(words.split('|')),
        _ => Vec::new(),
    }
}

/// The word of the usage that stands for the operand at this position.
fn slot(usage: &str, position: usize) -> &str {
    let slots: Vec<&str> = usage.split(' ').collect();
    let repeated = slots.last().filter(|slot| slot.contains("..."));
    slots.get(position).or(repeated).map_or("", |slot| slot.trim_matches(['[', ']', '.']))
}

fn types(spec: &Spec, partial: &str, names: &Names) -> Vec<String> {
    if let Some((word, _)) = partial.split_once('/')
        && let Some(kind) = Kind::from_resource(word)
    {
        return names.of(kind).iter().map(|name| format!("{word}/{name}")).collect();
    }
    let mut types = owned(Kind::ALL.iter().map(|kind| kind.plural()));
    if commands::lists_events(spec) {
        types.push("events".into());
    }
    types
}
