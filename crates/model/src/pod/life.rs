//! How a pod's containers behave, as its `podyard/` annotations say.

use super::Template;
use crate::clock::{SECOND, parse_duration, seconds};
use crate::{Invalid, Json, Millis, Parsed, Segment};

const READY_AFTER: &str = "podyard/ready-after";
const RUNS_FOR: &str = "podyard/runs-for";
const CRASHES_AFTER: &str = "podyard/crashes-after";
const EXIT_CODE: &str = "podyard/exit-code";
const STOPS_AFTER: &str = "podyard/stops-after";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Life {
    /// From binding to Ready; `None` for never.
    pub ready_after: Option<Millis>,
    /// `None` for containers that run until they are stopped.
    pub exit: Option<Exit>,
    /// From deletion to gone.
    pub stops_after: Millis,
    /// Whether an annotation gives the time to start or to stop.
    pub is_timed: bool,
    /// Of a crash, and of a stop.
    pub exit_code: Option<i32>,
}

/// How the containers end by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    pub after: Millis,
    pub fails: bool,
}

impl Life {
    pub const ANNOTATIONS: [&str; 5] =
        [READY_AFTER, RUNS_FOR, CRASHES_AFTER, STOPS_AFTER, EXIT_CODE];

    pub(super) fn parse(annotations: &Json) -> Parsed<Life> {
        let success = duration(annotations, RUNS_FOR)?.map(|after| Exit { after, fails: false });
        let exit_code = exit_code(annotations)?;
        let fails = exit_code != Some(0);
        let crash = duration(annotations, CRASHES_AFTER)?.map(|after| Exit { after, fails });
        let exit = success.into_iter().chain(crash).min_by_key(|exit| exit.after);
        let ready_after = if annotations[READY_AFTER].text() == "never" {
            None
        } else {
            Some(duration(annotations, READY_AFTER)?.unwrap_or(SECOND))
        };
        Ok(Life {
            ready_after,
            exit,
            exit_code,
            is_timed: annotations.has(READY_AFTER) || annotations.has(STOPS_AFTER),
            stops_after: duration(annotations, STOPS_AFTER)?.unwrap_or(SECOND),
        })
    }
}

/// Pulling an image and starting a program seldom takes less.
const LIFELIKE_START: Millis = 5 * SECOND;
const LIFELIKE_JOB: Millis = 30 * SECOND;

impl Template {
    /// With times nearer to a real pod's, where no annotation gives them.
    pub fn lifelike(&self, is_of_job: bool) -> Template {
        let mut life = self.life;
        if !self.annotations.has(READY_AFTER) {
            life.ready_after = Some(LIFELIKE_START + probe_delay(&self.spec.json));
        }
        if is_of_job {
            life.exit.get_or_insert(Exit { after: LIFELIKE_JOB, fails: false });
        }
        Template { life, ..self.clone() }
    }
}

/// Both delays count from the container's start.
fn probe_delay(spec: &Json) -> Millis {
    let containers = spec["containers"].items().iter().chain(spec["initContainers"].items());
    let probes = containers.flat_map(|it| [&it["startupProbe"], &it["readinessProbe"]]);
    seconds(probes.filter_map(|probe| probe["initialDelaySeconds"].int()).fold(0, i64::max))
}

pub(super) fn pre_stop(spec: &Json) -> Millis {
    let containers = spec["containers"].items().iter().chain(spec["initContainers"].items());
    let sleeps = containers.filter_map(|it| it.at("lifecycle.preStop.sleep.seconds").int());
    seconds(sleeps.max().unwrap_or(0).max(0))
}

fn exit_code(annotations: &Json) -> Parsed<Option<i32>> {
    let Some(text) = annotations[EXIT_CODE].as_str() else {
        return Ok(None);
    };
    match text.parse::<u8>() {
        Ok(code) => Ok(Some(code.into())),
        Err(_) => {
            let error = Invalid::value(&text.into(), "must be a number from 0 to 255");
            Err(error.under(Segment::Key(EXIT_CODE.into())))
        }
    }
}

fn duration(annotations: &Json, key: &str) -> Parsed<Option<Millis>> {
    let Some(text) = annotations[key].as_str() else {
        return Ok(None);
    };
    match parse_duration(text) {
        Some(duration) => Ok(Some(duration)),
        None => {
            let error = Invalid::value(&text.into(), "must be a duration such as 30s or 5m");
            Err(error.under(Segment::Key(key.into())))
        }
    }
}
