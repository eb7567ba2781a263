//! `wait`, which `delete` also ends with.

use std::collections::VecDeque;

use podyard_engine::World;
use podyard_model::{Feature, Json, Millis, Ref, Release};

use super::{Deadline, timed_out};
use crate::Output;
use crate::context::fetch;
use crate::failure::{Outcome, bail, error};
use crate::print::jsonpath::{Path, plain};
use crate::print::{condition, resource_name};

#[derive(Clone, Debug)]
pub enum Goal {
    Deleted,
    Created,
    Condition {
        name: String,
        status: String,
    },
    /// Without a value, the field need only be there.
    Field {
        path: Path,
        value: Option<String>,
    },
}

impl Goal {
    pub fn parse(text: &str, release: Release) -> Outcome<Goal> {
        let (form, detail) = text.split_once('=').unwrap_or((text, ""));
        match form.to_lowercase().as_str() {
            "delete" => Ok(Goal::Deleted),
            "create" if release.has(Feature::WaitForCreate) => Ok(Goal::Created),
            "condition" if !detail.is_empty() => {
                let (name, status) = detail.split_once('=').unwrap_or((detail, "true"));
                Ok(Goal::Condition { name: name.into(), status: status.into() })
            }
            "jsonpath" if detail.is_empty() => bail!("jsonpath expression cannot be empty"),
            "jsonpath" => Goal::parse_field(detail),
            _ => bail!("unrecognized condition: {text:?}"),
        }
    }

    /// Reads `PATH` or `PATH=VALUE`, where a filter in the path may have a `=` of its own.
    fn parse_field(text: &str) -> Outcome<Goal> {
        let last_bracket = text.rfind(['}', ']']).unwrap_or(0);
        let sign = text[last_bracket..].find('=').map(|offset| last_bracket + offset);
        let path = Path::relaxed(&text[..sign.unwrap_or(text.len())]).map_err(error)?;
        let value = sign.map(|sign| text[sign + 1..].trim_matches(['"', '\'']).into());
        Ok(Goal::Field { path, value })
    }

    fn is_met(&self, world: &mut World, awaited: &Awaited) -> Outcome<bool> {
        let object = fetch(world, &awaited.id);
        match self {
            Goal::Deleted => Ok(!object.is_ok_and(|json| *json.at("metadata.uid") == awaited.uid)),
            Goal::Created => Ok(object.is_ok()),
            Goal::Condition { name, status } => {
                Ok(condition(&object?, name)["status"].text().eq_ignore_ascii_case(status))
            }
            Goal::Field { path, value } => has_field(&object?, path, value.as_deref()),
        }
    }
}

fn has_field(json: &Json, path: &Path, value: Option<&str>) -> Outcome<bool> {
    let found = path.find(json).map_err(error)?;
    let Some(value) = value else {
        return Ok(!found.is_empty());
    };
    match found[..] {
        [] => Ok(false),
        [found] => Ok(plain(found).trim() == value.trim()),
        _ => bail!("given jsonpath expression matches more than one value"),
    }
}

#[derive(Clone, Debug)]
struct Awaited {
    id: Ref,
    /// A new object may take a deleted one's name.
    uid: Json,
}

#[derive(Clone, Debug)]
pub struct Wait {
    goal: Goal,
    awaited: VecDeque<Awaited>,
    deadline: Deadline,
    is_quiet: bool,
}

impl Wait {
    pub fn new(world: &mut World, goal: Goal, ids: Vec<Ref>, deadline: Deadline) -> Wait {
        let mut awaited = VecDeque::new();
        for id in ids {
            let uid = fetch(world, &id).unwrap_or_default().at("metadata.uid").clone();
            awaited.push_back(Awaited { id, uid });
        }
        Wait { goal, awaited, deadline, is_quiet: false }
    }

    pub fn until_gone(world: &mut World, ids: Vec<Ref>, deadline: Deadline) -> Wait {
        Wait { is_quiet: true, ..Wait::new(world, Goal::Deleted, ids, deadline) }
    }

    pub fn poll(&mut self, world: &mut World, out: &mut Output) -> Option<Millis> {
        while let Some(awaited) = self.awaited.front() {
            let Ref { kind, key } = &awaited.id;
            match self.goal.is_met(world, awaited) {
                Ok(true) if self.is_quiet => {}
                Ok(true) => out.say(format!("{} condition met", resource_name(*kind, &key.name))),
                Ok(false) if !self.deadline.has_passed(world) => {
                    return Some(self.deadline.next_look(world));
                }
                Ok(false) => out.fail(timed_out(&format!(" on {}/{}", kind.plural(), key.name))),
                Err(failure) => out.fail(failure),
            }
            self.awaited.pop_front();
        }
        if self.deadline.has_passed(world) && out.exit_code != 0 {
            self.deadline.excuse(out);
        }
        None
    }
}
