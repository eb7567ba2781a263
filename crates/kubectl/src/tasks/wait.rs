//! `wait`, which `delete` also ends with.

use std::collections::VecDeque;

use podyard_engine::World;
use podyard_model::clock::SECOND;
use podyard_model::{Json, Millis, Ref, limits};

use super::{Deadline, Task, timed_out};
use crate::Output;
use crate::context::{Context, fetch};
use crate::failure::{Outcome, bail, error};
use crate::print::jsonpath::{Path, plain};
use crate::print::{condition, resource_name};
use crate::select::select;

#[derive(Clone, Debug)]
enum Goal {
    Deleted,
    Created,
    Condition { name: String, status: String },
    Field { path: String, value: Option<String> },
}

#[derive(Clone, Debug)]
pub struct Wait {
    goal: Goal,
    /// Each with its uid, since a new object may take a deleted one's name.
    awaited: VecDeque<(Ref, Json)>,
    deadline: Deadline,
    is_quiet: bool,
}

impl Goal {
    fn parse(text: &str) -> Outcome<Goal> {
        let (form, detail) = text.split_once('=').unwrap_or((text, ""));
        Ok(match form.to_lowercase().as_str() {
            "delete" => Goal::Deleted,
            "create" => Goal::Created,
            "condition" if !detail.is_empty() => {
                let (name, status) = detail.split_once('=').unwrap_or((detail, "true"));
                Goal::Condition { name: name.into(), status: status.into() }
            }
            "jsonpath" if detail.is_empty() => bail!("jsonpath expression cannot be empty"),
            "jsonpath" => {
                let path_end = detail.rfind(['}', ']']).unwrap_or(0);
                let (path, value) = detail[path_end..].find('=').map_or((detail, None), |place| {
                    (
                        &detail[..path_end + place],
                        Some(detail[path_end + place + 1..].trim_matches(['"', '\'']).into()),
                    )
                });
                Path::relaxed(path).map_err(error)?;
                Goal::Field { path: path.into(), value }
            }
            _ => bail!("unrecognized condition: {text:?}"),
        })
    }

    fn is_met(&self, object: Outcome<Json>, uid: &Json) -> Outcome<bool> {
        Ok(match self {
            Goal::Deleted => !object.is_ok_and(|json| json.at("metadata.uid") == uid),
            Goal::Created => object.is_ok(),
            Goal::Condition { name, status } => {
                condition(&object?, name)["status"].text().eq_ignore_ascii_case(status)
            }
            Goal::Field { path, value } => {
                let (json, path) = (object?, Path::relaxed(path).map_err(error)?);
                match (&path.find(&json).map_err(error)?[..], value) {
                    ([], _) => false,
                    (_, None) => true,
                    ([found], Some(value)) => plain(found).trim() == value.trim(),
                    _ => bail!("given jsonpath expression matches more than one value"),
                }
            }
        })
    }
}

fn with_uids(world: &mut World, ids: Vec<Ref>) -> VecDeque<(Ref, Json)> {
    let with_uid = |id: Ref| {
        let uid = fetch(world, &id).unwrap_or_default().at("metadata.uid").clone();
        (id, uid)
    };
    ids.into_iter().map(with_uid).collect()
}

pub fn until_gone(world: &mut World, ids: Vec<Ref>, deadline: Deadline) -> Task {
    Task::Wait(Wait {
        goal: Goal::Deleted,
        awaited: with_uids(world, ids),
        deadline,
        is_quiet: true,
    })
}

pub fn wait(cx: &mut Context) -> Outcome {
    let goal = Goal::parse(cx.args.text("for"))?;
    let mut selection = select(cx, &cx.args.words, false)?;
    match goal {
        Goal::Deleted => {}
        _ if selection.found.is_empty() && selection.missing.is_empty() => {
            bail!("no matching resources found")
        }
        Goal::Created => selection.found.append(&mut selection.missing),
        _ => selection.report_missing(cx),
    }
    // A negative timeout stands for a week.
    let timeout = cx
        .args
        .get("timeout")
        .map_or(30 * SECOND, |_| cx.args.duration("timeout").unwrap_or(limits::SIMULATED_TIME));
    let deadline = Deadline { start: cx.world.now(), timeout: Some(timeout) };
    cx.task = Some(Task::Wait(Wait {
        goal,
        awaited: with_uids(cx.world, selection.found),
        deadline,
        is_quiet: false,
    }));
    Ok(())
}

impl Wait {
    pub fn poll(&mut self, world: &mut World, out: &mut Output) -> Option<Millis> {
        while let Some((id, uid)) = self.awaited.front() {
            match self.goal.is_met(fetch(world, id), uid) {
                Ok(true) if self.is_quiet => {}
                Ok(true) => {
                    out.say(format!("{} condition met", resource_name(id.kind, &id.key.name)))
                }
                Ok(false) if !self.deadline.has_passed(world) => {
                    return Some(self.deadline.next_look(world));
                }
                Ok(false) => {
                    out.check(Err(timed_out(&format!(" on {}/{}", id.kind.plural(), id.key.name))))
                }
                Err(failure) => out.check(Err(failure)),
            }
            self.awaited.pop_front();
        }
        if self.deadline.has_passed(world) && out.exit_code != 0 {
            self.deadline.excuse(out);
        }
        None
    }
}
