//! What each kind's file must say, and a few helpers for saying it.

use crate::{Invalid, Json, Parsed};

/// A step that a kind does not need is `None`, so that leaving one out is a decision.
pub(crate) struct Definition {
    pub api_version: &'static str,
    pub plural: &'static str,
    pub short_names: &'static [&'static str],
    pub scope: Scope,
    pub role: Role,
    /// The other API groups that have served it.
    pub old_groups: &'static [&'static str],
    /// Gives an object that was written for another API version the defaults of that version.
    pub convert: Option<fn(version: &str, &mut Json)>,
    /// Fills in what the API server does.
    pub set_defaults: Option<fn(&mut Json)>,
    /// What the object asks for that is not modelled, where `fields.txt` cannot say it.
    pub notices: Option<fn(&Json) -> Vec<Invalid>>,
    /// Refuses a change to what is immutable.
    pub check_update: Option<CheckUpdate>,
}

type CheckUpdate = fn(old: &Json, new: &Json) -> Parsed<()>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    Cluster,
    Namespaced,
}

/// The part that a kind plays in a cluster.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A component's configuration.
    Policy,
    /// What pods and nodes refer to or are held to, such as a class, a claim or a quota.
    Support,
    Node,
    /// What an autoscaler is told to do.
    Scaling,
    /// A controller's record of the past.
    History,
    Pod,
    Workload {
        template_path: &'static str,
        is_scalable: bool,
    },
}

/// The conversion of a configuration file, whose version decides how it is read.
pub(super) fn keep_version(version: &str, json: &mut Json) {
    if !version.is_empty() {
        json.set("apiVersion", version);
    }
}

/// Copies the entries of the map at `from` that the map at `to` lacks.
pub(super) fn fill(json: &mut Json, to: &str, from: &str) {
    if json.at(from).entries().iter().all(|(key, _)| json.at(to).has(key)) {
        return;
    }
    let mut filled = json.at(from).clone();
    filled.extend(json.at(to));
    if !filled.is_empty() {
        json.set(to, filled);
    }
}

pub(super) fn check_unchanged(old: &Json, new: &Json, paths: &[&str]) -> Parsed<()> {
    for path in paths {
        if old.at(path) != new.at(path) {
            return new.invalid(path, "field is immutable");
        }
    }
    Ok(())
}
