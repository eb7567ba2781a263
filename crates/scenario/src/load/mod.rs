//! From texts to a scenario, and from a scenario to its world.

mod autoscalers;
pub(crate) mod changes;
mod collect;
mod origin;
mod other_kinds;
mod pasted;
mod references;
mod size;
mod spec;
mod template;

use std::borrow::Cow;
use std::sync::Arc;

pub(crate) use origin::{Origin, Remark, locate};
pub(crate) use pasted::as_plain_yaml;
use podyard_engine::{LoadError, LoadNotice, Setup, World};
use podyard_model::{Kind, Ref, SortedSet, ZONE, obj};

use crate::{Object, Problem, ReleaseSource, Scenario, Step};

/// A text, and the name by which messages call it. Pasted text has an empty name.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: &str) -> Source {
        Source { name: name.into(), text: text.into() }
    }

    /// Reads UTF-8, or UTF-16 that starts with its byte order mark.
    pub fn decode(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Source, Problem> {
        let bytes = bytes.into();
        size::check_bytes(bytes.len())?;
        let (text, is_malformed) = decoded(&bytes);
        let bad = if is_malformed { text.find(['\u{fffd}', '\0']) } else { text.find('\0') };
        match bad {
            // A large dump should not be in memory twice.
            None if std::ptr::eq(text.as_bytes(), bytes.as_slice()) => {
                Ok(Source { name: name.into(), text: String::from_utf8(bytes).unwrap_or_default() })
            }
            None => Ok(Source { name: name.into(), text: text.into_owned() }),
            Some(at) => Err(Problem {
                message: "this is not UTF-8 text; save the file as UTF-8".into(),
                file: Some(name.into()).filter(|name: &String| !name.is_empty()),
                line: Some(text[..at].matches('\n').count() + 1),
            }),
        }
    }
}

/// The text, and whether some of the bytes were none.
#[cfg(not(target_arch = "wasm32"))]
fn decoded(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, is_malformed)
}

/// The browser has decoded the page's files, which keeps 130 kB of tables out of the download.
#[cfg(target_arch = "wasm32")]
fn decoded(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    (String::from_utf8_lossy(bytes), str::from_utf8(bytes).is_err())
}

/// A command as it was copied from a terminal, without its prompts.
pub fn clean_command(text: &str) -> Step {
    let Some(typed) = text.trim_start().strip_prefix("$ ") else { return Step::new(text.trim()) };
    let is_continued = typed.lines().skip(1).all(|line| line.starts_with('>'));
    let lines = typed.lines().enumerate().map(|(index, line)| match index {
        0 => line,
        _ if is_continued => line[1..].strip_prefix(' ').unwrap_or(&line[1..]),
        _ => line.strip_prefix("$ ").unwrap_or(line),
    });
    Step::new(lines.collect::<Vec<_>>().join("\n").trim())
}

impl Scenario {
    /// Several texts make one scenario. Its objects are validated when it is played.
    pub fn load(sources: Vec<Source>) -> Result<Scenario, Problem> {
        size::check(&sources)?;
        let mut found = pasted::read(sources)?;
        let has_own_story = !found.scenarios.is_empty() && !found.is_story_supposed;
        let mut scenario = spec::read(&mut found)?;
        found.remarks.extend(other_kinds::remarks(&found.others));
        // What was shared has lost its Secrets and accounts, and carries the notice that it had.
        if scenario.made_with.is_none() {
            found.remarks.extend(references::remarks(&found.objects, &found.others));
        }
        scenario.notices.extend(locate(&found.remarks));
        scenario.is_pasted = found.is_completed;
        scenario.losses = found.losses;
        scenario.objects = Arc::new(found.objects);
        scenario.others = Arc::new(found.others.into_iter().map(|(json, _)| json).collect());
        if !has_own_story {
            scenario.infer_release(found.server_version);
            autoscalers::wait_for_nodes(&mut scenario);
        }
        scenario.notices.extend(scenario.notices_of_controls());
        scenario.notices.extend(autoscalers::notices(&scenario));
        if found.reports_trouble {
            pasted::doubt_an_all_clear(&mut scenario);
        }
        Ok(scenario)
    }

    pub fn parse(text: &str) -> Result<Scenario, Problem> {
        Scenario::load(vec![Source::new("", text)])
    }

    /// Adds the objects of more texts. Each is applied to a live one of its kind and name, and
    /// replaces any other. If they bring a story, it replaces this one's.
    pub fn include(&mut self, sources: Vec<Source>) -> Result<(), Problem> {
        let mut more = Scenario::load(sources)?;
        let both = [&self.objects[..], &more.objects[..]].concat();
        let (_, changes) = changes::split(&both);
        let changed: SortedSet<Ref> = changes.into_iter().map(Object::id).collect();
        let (changes, others) =
            more.objects.iter().cloned().partition(|it| changed.contains(&it.id()));
        self.merge_objects(others);
        Arc::make_mut(&mut self.objects).extend::<Vec<Object>>(changes);
        Arc::make_mut(&mut self.others).extend(more.others.iter().cloned());
        self.notices.append(&mut more.notices);
        self.losses.append(&mut more.losses);
        self.made_with = None;
        if self.release_source == ReleaseSource::Nothing {
            self.release = self.release.at(more.release.version());
            self.release_source = more.release_source;
        }
        if !more.name.is_empty() {
            let Scenario { objects, others, notices, losses, .. } = std::mem::take(self);
            *self = Scenario { objects, others, notices, losses, made_with: None, ..more };
        }
        Ok(())
    }

    /// Adds three Linux nodes of the default size, each in its own zone.
    pub fn add_starter_nodes(&mut self) {
        let nodes = ["a", "b", "c"].into_iter().zip(1..).map(|(zone, number)| {
            let labels = obj! {ZONE => format!("zone-{zone}")};
            let metadata = obj! {"name" => format!("node-{number}"), "labels" => labels};
            Object::new(
                Kind::Node,
                obj! {"apiVersion" => "v1", "kind" => "Node", "metadata" => metadata},
            )
        });
        self.merge_objects(nodes.collect());
        self.made_with = None;
    }
}

/// The world of a scenario that has no variants.
pub(crate) fn build_world(flat: &Scenario) -> Result<(World, Vec<Remark>), Problem> {
    let setup = Setup {
        seed: flat.seed,
        release: flat.release,
        descheduler_interval: flat.descheduler_interval,
    };
    let (given, changes) = changes::split(&flat.objects);
    let objects: Vec<_> = given.iter().map(|object| (object.kind, object.json.clone())).collect();
    let remark = |LoadNotice { object, remark }| {
        let object: &Object = given[object];
        Remark::new(object.origin.as_ref(), subject(object.id()), remark)
    };
    let (mut world, notices) = World::load(&setup, &objects).map_err(|error| match error {
        LoadError::Invalid(notice) => remark(notice).into_problem(),
        LoadError::Limit(message) => Problem::new(message),
    })?;
    let mut remarks: Vec<Remark> = notices.into_iter().map(remark).collect();
    if flat.is_dump() {
        world.note_set_up();
    }
    remarks.extend(changes.into_iter().map(|change| changes::apply(change, &mut world)));
    Ok((world, remarks))
}

fn subject(id: Ref) -> String {
    if id.key.name.is_empty() {
        id.kind.to_string()
    } else {
        id.to_string().chars().take(300).collect()
    }
}
